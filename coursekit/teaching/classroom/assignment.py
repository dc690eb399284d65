"""Read and check a lecturer's assignment file."""

import math
import re
import tomllib
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from coursekit.checking import bank
from coursekit.checking.questions.question import Question
from coursekit.errors import CoursekitError, suggestion, unknown_name
from coursekit.files import decode, read_bytes
from coursekit.teaching.classroom import homework
from coursekit.teaching.classroom.own_bank import load_bank
from coursekit.teaching.classroom.sealed import seal

FORMAT = 1
LIMITS = (15, 1000)  # seconds for a cell, and megabytes
# Each key's type, its default (... if it is required), and an example for messages.
_KEYS: dict[str, tuple[Any, Any, str]] = {
    "format": (int, FORMAT, "1"),
    "title": (str, ..., '"Homework 1"'),
    "exercises": (list, ..., '["rack-eom", "hoist-eom"]'),
    "points": (dict | list | int | float, 1, "{ rack-eom = 2 }"),
    "feedback": (str, "full", '"verdict"'),
    "variants": (bool, False, "true"),
    "bank": (str, "", '"my_bank.py"'),
    "late_penalty": (int | float, 0, "0.1, which takes a tenth off"),
    "due": (date, None, "2026-10-05T17:00:00, with no quotes"),
    "late": (list, [], '["jdoe"]'),
    "seconds_per_cell": (int | float, LIMITS[0], "30"),
    "memory_mb": (int, LIMITS[1], "2000"),
}


@dataclass(frozen=True)
class Assignment:
    """What docs/homework.md describes, with the exercises looked up."""

    path: Path
    title: str
    questions: dict[str, Question]
    own: frozenset[str]
    bank: Path | None
    points: dict[str, float]
    feedback: str
    variants: bool
    late_penalty: float
    due: datetime | None
    late: list[str]
    seconds_per_cell: float
    memory_mb: int

    @property
    def most(self) -> float:
        """The full marks."""
        return sum(self.points.values())

    @property
    def built_in(self) -> list[str]:
        """The ids of the exercises that come from the workbook."""
        return [name for name in self.questions if name not in self.own]

    def sheet(self) -> dict[str, Any]:
        """Return what students may know, as `coursekit.homework` takes it."""
        return {
            "format": homework.FORMAT,
            "title": self.title,
            "feedback": self.feedback,
            "variants": self.variants,
            "limits": [self.seconds_per_cell, self.memory_mb],
            "exercises": [
                seal(question, hints=self.feedback == "full") if name in self.own else name
                for name, question in self.questions.items()
            ],
        }


def load_assignment(path: Path) -> Assignment:
    """Read an assignment file. A fault names its key."""
    text = decode(read_bytes(path), path.name)[0]
    try:
        return _checked(path, _filled(tomllib.loads(re.sub("\r\n?", "\n", text))))
    except tomllib.TOMLDecodeError as error:
        curly = ' Use straight quotes ("), not curly ones.' if re.search("[“”‘’]", text) else ""
        raise CoursekitError(f"{path.name} is not valid TOML: {error}.{curly}") from None
    except CoursekitError as error:
        raise CoursekitError(f"{path.name}: {error}") from None


def _bad(key: str, wanted: str = "look like this") -> CoursekitError:
    return CoursekitError(f"{key} must {wanted}: {key} = {_KEYS[key][2]}.")


def _filled(written: dict[str, Any]) -> dict[str, Any]:
    if isinstance(written.get("format"), int) and written["format"] > FORMAT:
        raise CoursekitError("A newer release made this file. Upgrade the workbook to use it.")
    for key, value in written.items():
        if key not in _KEYS:
            raise CoursekitError(unknown_name("key", key, _KEYS))
        if not isinstance(value, _KEYS[key][0]) or isinstance(value, bool) != (key == "variants"):
            raise _bad(key)
    settings = {key: written.get(key, default) for key, (_, default, _) in _KEYS.items()}
    for key, value in settings.items():
        if value is ... or (_KEYS[key][1] is ... and not value):
            raise _bad(key, "be given, like this")
    return settings


def _checked(path: Path, settings: dict[str, Any]) -> Assignment:
    for key in ("exercises", "late"):
        if not all(isinstance(name, str) for name in settings[key]):
            raise _bad(key)
    if settings["feedback"] not in homework.FEEDBACK:
        raise CoursekitError(unknown_name("feedback", settings["feedback"], homework.FEEDBACK))
    if not 0 <= settings["late_penalty"] <= 1:
        raise _bad("late_penalty", "be a fraction from 0 to 1")
    for key, least, most in (("seconds_per_cell", 0.1, 3600), ("memory_mb", 100, 100_000)):
        if not least <= settings[key] <= most:
            raise _bad(key, f"lie between {least} and {most}")
    bank_path = path.parent / settings["bank"] if settings["bank"] else None
    own = load_bank(bank_path) if bank_path else {}
    names, due = settings["exercises"], settings["due"]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CoursekitError(f"exercises lists {twice[0]!r} twice.")
    return Assignment(
        path=path,
        questions={name: _find(name, own) for name in names},
        own=frozenset(own.keys() & names),
        bank=bank_path,
        points=_points(settings["points"], names),
        due=due if due is None or isinstance(due, datetime) else datetime.combine(due, time.max),
        title=settings["title"],
        feedback=settings["feedback"],
        variants=settings["variants"],
        late_penalty=settings["late_penalty"],
        late=settings["late"],
        seconds_per_cell=settings["seconds_per_cell"],
        memory_mb=settings["memory_mb"],
    )


def _find(name: str, own: dict[str, Question]) -> Question:
    # A lecturer's own id wins, so that a later release can add exercises without harm.
    try:
        return own.get(name) or bank.find(name)[1]
    except CoursekitError as error:
        near = suggestion(name, own)
        text = f"There is no exercise {name!r}.{near}" if near else str(error)
        raise CoursekitError(f"exercises: {text}") from None


def _points(written: Any, names: list[str]) -> dict[str, float]:
    if isinstance(written, list):
        if len(written) != len(names):
            raise CoursekitError(f"points has {len(written)} numbers for {len(names)} exercises.")
        written = dict(zip(names, written, strict=True))
    elif not isinstance(written, dict):
        written = dict.fromkeys(names, written)
    for name, value in written.items():
        if name in _KEYS:
            raise CoursekitError(f"{name} stands under [points]. Move it above that line.")
        if name not in names:
            raise CoursekitError(f"points: {unknown_name('exercise', name, names)}")
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise _bad("points", f"give {name} a number that is not negative")
    return {name: float(written.get(name, 1)) for name in names}
