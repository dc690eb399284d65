"""Read and check a lecturer's assignment file."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from coursekit.checking import WrittenQuestion, bank
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.errors import CoursekitError, suggestion, unknown_name
from coursekit.syllabus import read_toml
from coursekit.teaching.classroom.setting import homework
from coursekit.teaching.classroom.setting.lateness import DAY, WAIVED, LateRules
from coursekit.teaching.classroom.setting.own_bank import packed
from coursekit.teaching.classroom.setting.sealed import seal

FORMAT = 1
LIMITS = (15, 1000)  # seconds for a cell, and megabytes
# Each key's type, its default (... if it is required), and an example for messages.
_KEYS: dict[str, tuple[Any, Any, str]] = {
    "format": (int, FORMAT, "1"),
    "title": (str, ..., '"Homework 1"'),
    "exercises": (list, ..., '["rack-eom", "hoist-eom"]'),
    "points": (dict | list | int | float, {}, "{ rack-eom = 2 }"),
    "feedback": (str, "full", '"verdict"'),
    "variants": (bool, False, "true"),
    "bank": (str, "", '"my_bank.py"'),
    "reveal_own": (bool, False, "true"),
    "groups": (dict, {}, '{ "Team A" = ["jdoe", "aroe"] }'),
    "late_penalty": (int | float, 0, "0.1, which takes a tenth off"),
    "due": (date, None, "2026-10-05T17:00:00, with no quotes"),
    "grace_minutes": (int | float, 0, "15"),
    "penalty_per_day": (int | float, 0, "0.1, which takes a tenth off for each day begun"),
    "max_penalty": (int | float, 1, "0.5"),
    "extensions": (dict, {}, '{ jdoe = 2026-10-08T17:00:00, aroe = 2, epoe = "waived" }'),
    "handed_in": (dict, {}, "{ jdoe = 2026-10-06T09:30:00, aroe = 1.5 }"),
    "late": (list, [], '["jdoe"]'),
    "seconds_per_cell": (int | float, LIMITS[0], "30"),
    "memory_mb": (int, LIMITS[1], "2000"),
}


@dataclass(frozen=True)
class Assignment:
    """What docs/homework.md describes, with the exercises looked up.

    `points` has an entry for each of `questions`, in which a problem's parts stand singly.
    """

    path: Path
    title: str
    exercises: dict[str, Question]
    own: frozenset[str]
    bank: Path | None
    points: dict[str, float]
    feedback: str
    reveal_own: bool
    variants: bool
    groups: dict[str, list[str]]
    lateness: LateRules
    seconds_per_cell: float
    memory_mb: int
    keys_given: frozenset[str]

    @cached_property
    def questions(self) -> dict[str, Question]:
        """All that gets a mark of its own, by id."""
        return {q.id: q for each in self.exercises.values() for q in answered_singly(each)}

    @property
    def most(self) -> float:
        """The full marks."""
        return sum(self.points.values())

    @property
    def built_in(self) -> list[str]:
        """The ids of the exercises that come from the workbook."""
        return [name for name in self.exercises if name not in self.own]

    @property
    def lessons(self) -> set[str]:
        """The lessons from whose banks those come."""
        return {bank.find(name, own=False)[0] for name in self.built_in} - {""}

    def feedback_on(self, name: str) -> str:
        """Return how much `check` tells about an exercise. It cannot judge a private one."""
        return "readable" if name in self.own and not self.reveal_own else self.feedback

    def data_files(self) -> dict[str, bytes]:
        """Return the files that come with the questions."""
        return {n: raw for each in self.exercises.values() for n, raw in each.data_files().items()}

    def sheet(self, whole: bool = False) -> dict[str, Any]:
        """Return what students may know, as `coursekit.homework` takes it. See `seal`."""
        revealed = {"bank": packed(self.bank)} if self.reveal_own and self.bank and whole else {}

        def outline(question: Question) -> dict[str, Any]:
            is_judged = not isinstance(question, WrittenQuestion)
            return seal(question, self.feedback == "full", whole) | (revealed if is_judged else {})

        return {
            "format": homework.FORMAT,
            "title": self.title,
            "feedback": self.feedback,
            "variants": self.variants,
            "limits": [self.seconds_per_cell, self.memory_mb],
            "exercises": [
                outline(question) if name in self.own else name
                for name, question in self.exercises.items()
            ],
        }


def load_assignment(path: Path) -> Assignment:
    """Read an assignment file. A fault names its key."""
    written = read_toml(path)
    try:
        return _checked(path, _filled(written), frozenset(written))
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
        kind = _KEYS[key][0]
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise _bad(key)
        if isinstance(value, dict) and (stray := sorted(value.keys() & _KEYS.keys())):
            raise CoursekitError(f"{stray[0]} stands under [{key}]. Move it above that line.")
    settings = {key: written.get(key, default) for key, (_, default, _) in _KEYS.items()}
    for key, value in settings.items():
        if value is ... or (_KEYS[key][1] is ... and not value):
            raise _bad(key, "be given, like this")
    return settings


def _checked(path: Path, settings: dict[str, Any], keys: frozenset[str]) -> Assignment:
    for key in ("exercises", "late"):
        if not all(isinstance(name, str) for name in settings[key]):
            raise _bad(key)
    if settings["feedback"] not in homework.FEEDBACK:
        raise CoursekitError(unknown_name("feedback", settings["feedback"], homework.FEEDBACK))
    for key, least, most in (("seconds_per_cell", 0.1, 3600), ("memory_mb", 100, 100_000)):
        if not least <= settings[key] <= most:
            raise _bad(key, f"lie between {least} and {most}")
    bank_path = path.parent / settings["bank"] if settings["bank"] else None
    own = bank.load(bank_path) if bank_path else {}
    names = settings["exercises"]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CoursekitError(f"exercises lists {twice[0]!r} twice.")
    for members in settings["groups"].values():
        if not (isinstance(members, list) and all(isinstance(name, str) for name in members)):
            raise _bad("groups")
    exercises = {name: _find(name, own) for name in names}
    if levels := [name for name in names if name.startswith("level-") and name not in own]:
        if "variants" in keys and not settings["variants"]:
            raise CoursekitError(
                f"{levels[0]} gives each student their own machine. Remove variants = false."
            )
        settings["variants"] = True
    same = (
        "title",
        "feedback",
        "reveal_own",
        "variants",
        "groups",
        "seconds_per_cell",
        "memory_mb",
    )
    return Assignment(
        path=path,
        exercises=exercises,
        own=frozenset(own.keys() & names),
        bank=bank_path,
        points=_points(settings["points"], exercises),
        lateness=_late_rules(settings),
        keys_given=keys,
        **{key: settings[key] for key in same},
    )


def _late_rules(settings: dict[str, Any]) -> LateRules:
    for key in ("late_penalty", "penalty_per_day", "max_penalty"):
        if not 0 <= settings[key] <= 1:
            raise _bad(key, "be a fraction from 0 to 1")
    if not 0 <= settings["grace_minutes"] <= 100_000:
        raise _bad("grace_minutes", "be a number of minutes")

    def when(key: str, value: Any) -> Any:
        if isinstance(value, date):  # a day alone lasts until its end
            if not settings["due"]:
                raise _bad("due", f"be given too, since {key} has a date")
            return value if isinstance(value, datetime) else datetime.combine(value, time.max)
        if type(value) in (int, float) and 0 <= value <= 1000:
            return value * DAY
        if key == "extensions" and str(value).lower() == WAIVED:
            return WAIVED
        raise _bad(key, "give each student a time with no quotes, or a number of days")

    tables = {
        key: {name: when(key, value) for name, value in _flat(settings[key]).items()}
        for key in ("extensions", "handed_in")
    }
    return LateRules(
        due=settings["due"] and when("due", settings["due"]),
        grace=timedelta(minutes=settings["grace_minutes"]),
        flat=settings["late_penalty"],
        per_day=settings["penalty_per_day"],
        cap=settings["max_penalty"],
        late=settings["late"],
        **tables,
    )


def _flat(table: dict[str, Any]) -> dict[str, Any]:
    """Undo the nesting that TOML makes of a key with a dot, such as jane.doe or disc.a."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        inner = _flat(value) if isinstance(value, dict) else None
        flat |= {name: value} if inner is None else {f"{name}.{k}": v for k, v in inner.items()}
    return flat


def _find(name: str, own: dict[str, Question]) -> Question:
    # A lecturer's own id wins, so that a later release can add exercises without harm.
    try:
        return own.get(name) or bank.find(name, own=False)[1]
    except CoursekitError as error:
        near = suggestion(name, own)
        text = f"There is no exercise {name!r}.{near}" if near else str(error)
        hint = "" if own else ' For one of your own, name its file: bank = "my_bank.py".'
        raise CoursekitError(f"exercises: {text}{hint}") from None


def _points(written: Any, exercises: dict[str, Question]) -> dict[str, float]:
    """Return the points of each question and part. A problem's are shared among its parts."""
    parts = {name: [q.id for q in answered_singly(each)] for name, each in exercises.items()}
    if isinstance(written, list):
        if len(written) != len(parts):
            raise CoursekitError(f"points has {len(written)} numbers for {len(parts)} exercises.")
        written = dict(zip(parts, written, strict=True))
    written = _flat(written) if isinstance(written, dict) else dict.fromkeys(parts, written)
    points = {name: 1.0 for ids in parts.values() for name in ids}
    for name, value in sorted(written.items()):
        if name not in {*parts, *points}:
            raise CoursekitError(f"points: {unknown_name('exercise', name, parts | points)}")
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise _bad("points", f"give {name} a number that is not negative")
        points |= dict.fromkeys(ids := parts.get(name, [name]), value / len(ids))
    return points
