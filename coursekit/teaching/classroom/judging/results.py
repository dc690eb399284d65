"""What grading found for one submission, kept on disk so that a rerun need not repeat it."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from coursekit.display import Picture
from coursekit.errors import CoursekitError
from coursekit.files import replace_whole

FORMAT = 2
RECORDS = ".grading"
NEWER = "A newer release graded into this folder. Upgrade the workbook."
TO_MARK = "to be marked by hand"
Stamp = list[str | None]  # digests of an answer and of the work around it; None is unknown


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()[:12]


@dataclass
class Judged:
    """The verdict on one question, with the answer as text and as it was read.

    If `review` gives a cause, the verdict is not a mark. `work` is what its cells hold.
    """

    status: str
    message: str = ""
    mistake: str | None = None
    answer: str = ""
    reading: str = ""
    is_typed: bool = True
    credit: float = 0.0
    review: str = ""
    work: str = ""
    pictures: list[Picture] = field(default_factory=list)


@dataclass
class Result:
    """One submission's verdicts, or the `problem` that prevented them.

    `digest` stands for the code and the questions. It is empty if grading must be tried again.
    `asked` holds the statement and the figure of each question that is this student's own.
    """

    digest: str = ""
    verdicts: dict[str, Judged] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    typed_id: str = ""
    problem: str = ""
    note: str = ""
    late: bool = False
    time: str = ""
    asked: dict[str, list[Any]] = field(default_factory=dict)

    def stamp(self, name: str) -> Stamp:
        """Return what a hand mark for a question, or for the "total", is bound to."""
        chosen = [self.verdicts[n] for n in sorted(self.verdicts) if name in (n, "total")]
        answers = [each.answer for each in chosen]
        work = [each.work + "".join(picture.png for picture in each.pictures) for each in chosen]
        return [_digest(*answers), _digest(*work)]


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
                for verdict in verdicts.values():
                    verdict.pictures = [Picture(*each) for each in verdict.pictures]
                return Result(verdicts=verdicts, **stored)
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return Result()
        raise CoursekitError(NEWER)

    def save(self, student: str, result: Result) -> None:
        """Keep a student's result."""
        replace_whole(
            self._path(student), json.dumps({"format": FORMAT, **asdict(result)}).encode()
        )
