"""What grading found for one submission, kept on disk so that a rerun need not repeat it."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.files import replace_whole

FORMAT = 1
RECORDS = ".grading"


@dataclass
class Judged:
    """The verdict on one exercise, and the answer as text."""

    status: str
    message: str = ""
    mistake: str | None = None
    answer: str = ""


@dataclass
class Result:
    """One submission's verdicts, or the `problem` that prevented them.

    `digest` stands for the code and the questions. It is empty if grading must be tried again.
    """

    digest: str = ""
    verdicts: dict[str, Judged] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    typed_id: str = ""
    problem: str = ""
    note: str = ""
    late: bool = False


class Results:
    """A folder of results, one file a student."""

    def __init__(self, out: Path) -> None:
        self._folder = out / RECORDS / "results"

    def _path(self, student: str) -> Path:
        return self._folder / f"{sha256(student.encode()).hexdigest()[:32]}.json"

    def load(self, student: str) -> Result:
        """Return a student's result. A missing or damaged one is empty, and so is made anew."""
        try:
            stored = json.loads(self._path(student).read_bytes())
            if stored.pop("format") <= FORMAT:
                verdicts = {name: Judged(**each) for name, each in stored.pop("verdicts").items()}
                return Result(verdicts=verdicts, **stored)
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return Result()
        raise CoursekitError("A newer release graded into this folder. Upgrade the workbook.")

    def save(self, student: str, result: Result) -> None:
        """Keep a student's result."""
        replace_whole(
            self._path(student), json.dumps({"format": FORMAT, **asdict(result)}).encode()
        )
