"""The record of a student's progress: one JSON file in the workspace."""

import json
import os
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

from filelock import FileLock

from coursekit.display import literal, show_markdown
from coursekit.errors import CoursekitError
from coursekit.files import free_name, replace_whole
from coursekit.syllabus import RECORDS
from coursekit.workspace import enclosing

FORMAT = 2


@dataclass
class Entry:
    """What happened with one exercise or part. Attempts and slips count until it is solved."""

    solved: bool = False
    attempts: int = 0
    hints: int = 0
    saw_solution: bool = False
    slips: list[str] = field(default_factory=list)


def _path(workspace: Path) -> Path:
    return workspace / RECORDS / "progress.json"


def _lock(workspace: Path) -> FileLock:
    return FileLock(_path(workspace).with_suffix(".lock"), timeout=10)


def _read(path: Path) -> dict[str, Entry]:
    try:
        stored = json.loads(path.read_text("utf-8-sig"))
        if stored["format"] <= FORMAT:
            entries = {name: Entry(**fields) for name, fields in stored["exercises"].items()}
            for *counts, slips in map(astuple, entries.values()):
                if not (all(isinstance(n, int) for n in counts) and isinstance(slips, list)):
                    raise ValueError
            return entries
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        aside = path.rename(free_name(path.with_stem("progress-damaged")))
        _tell(
            f"The progress record was damaged. It is kept as {RECORDS}/{aside.name}, and a new one begins."
        )
        return {}
    raise CoursekitError(
        "A newer release wrote the progress record. Upgrade the workbook to use it."
    )


def _tell(text: str) -> None:
    show_markdown(literal(text), text)


def load(workspace: Path) -> dict[str, Entry]:
    """Return the record, by exercise id."""
    try:
        with _lock(workspace):
            return _read(_path(workspace))
    except OSError as error:
        raise CoursekitError(
            f"Cannot open the progress record: {error.strerror or error}"
        ) from None


def note(
    exercise_id: str,
    attempt: str = "",
    hints: int = 0,
    solution: bool = False,
    slip: str | None = None,
) -> None:
    """Add an event, if this runs in a workspace. Running the worked solutions earns nothing."""
    workspace = enclosing(Path.cwd())
    if (
        not workspace
        or os.environ.get("COURSEKIT_PROGRESS") == "off"
        or Path.cwd().name == "solutions"
    ):
        return
    try:
        with _lock(workspace):  # two kernels may be open
            entries = _read(_path(workspace))
            entry = entries.setdefault(exercise_id, Entry())
            if attempt and not entry.solved:
                entry.solved, entry.attempts = attempt == "correct", entry.attempts + 1
                entry.slips = list(dict.fromkeys([*entry.slips, *filter(None, [slip])]))
            entry.hints = max(entry.hints, hints)
            entry.saw_solution |= solution
            stored = {"format": FORMAT, "exercises": {k: asdict(v) for k, v in entries.items()}}
            replace_whole(_path(workspace), json.dumps(stored, indent=1).encode())
    except (OSError, CoursekitError) as error:
        _tell(f"Your progress was not saved: {getattr(error, 'strerror', None) or error}")
