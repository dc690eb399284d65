"""The marks and comments that people gave, from grades.csv or the marking page.

Each question has a file of its own, so that two markers can work on different ones.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from coursekit.errors import CoursekitError
from coursekit.files import replace_whole
from coursekit.teaching.classroom.judging.results import NEWER, RECORDS, Stamp

FORMAT = 1
USUAL_RUBRIC = {"Right": 1.0, "Partly right": 0.5}


@dataclass
class HandMark:
    """A mark of `points` out of `out_of`, or else for the rubric's `items`, or a comment alone.

    It holds only for the answer that has this `stamp`.
    """

    stamp: Stamp
    points: float | None = None
    out_of: float | None = None
    items: list[str] | None = None
    comment: str = ""

    @property
    def is_a_mark(self) -> bool:
        """Whether this is more than a comment."""
        return self.points is not None or self.items is not None

    def fits(self, stamp: Stamp) -> bool:
        """Tell whether this was given for the answer with that stamp."""
        return all(old in (None, new) for old, new in zip(self.stamp, stamp, strict=True))


@dataclass
class Item:
    """A line of a rubric, and the share of the question's points that it earns."""

    text: str
    share: float
    is_edited: bool = False


@dataclass
class Marking:
    """One question's hand marks by student, and the rubric's items that they may rest on."""

    marks: dict[str, HandMark] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)

    def rubric(self, authored: Mapping[str, float]) -> dict[str, Item]:
        """Return the author's items as the markers left them. One that is in use never goes."""
        whole = sum(weight for weight in authored.values() if weight > 0)
        shares = {text: weight / whole for text, weight in authored.items()} or USUAL_RUBRIC
        used = {key for mark in self.marks.values() for key in mark.items or ()}
        kept = {
            key: item
            for key, item in self.items.items()
            if item.is_edited or (key in used and key not in shares)
        }
        return {text: Item(text, share) for text, share in shares.items()} | kept


class HandMarks:
    """The folder of markings. A hand-set total is kept like the mark for a question."""

    def __init__(self, out: Path) -> None:
        self._folder = out / RECORDS / "marks"

    def load(self, name: str) -> Marking:
        """Return a question's marking as it is now."""
        path = self._folder / f"{name}.json"
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise CoursekitError(NEWER)
            return Marking(
                {student: HandMark(**mark) for student, mark in stored["marks"].items()},
                {key: Item(**item) for key, item in stored["items"].items()},
            )
        except FileNotFoundError:
            return Marking()
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CoursekitError(
                f"{path} is damaged. It holds your marks for {name}: restore it, or delete it and "
                "give them again."
            ) from None

    @contextmanager
    def changing(self, name: str) -> Iterator[Marking]:
        """Yield a question's marking to change, and save it."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / f"{name}.lock", timeout=30):
            yield (marking := self.load(name))
            content = json.dumps({"format": FORMAT, **asdict(marking)}, indent=1)
            replace_whole(self._folder / f"{name}.json", content.encode())
