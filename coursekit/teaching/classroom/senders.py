"""Tell from the names of the handed-in files who sent each one.

Two students must never become one, so a name that only resembles a platform's is taken as plain.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_(?:file|onlinetext)")
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})")
_CANVAS = re.compile(r"(?:([^_]+)(_LATE|_late)?_(\d+)|(anon)(_LATE)?_([^_]+))_(\d+)_")


@dataclass(frozen=True, slots=True)
class Sender:
    """Who sent a file. `id` is what the platform's gradebook is keyed on."""

    platform: str
    id: str
    name: str
    attempt: int = 0
    late: bool = False
    time: datetime | None = None

    @property
    def student(self) -> str:
        """The name of this student's row."""
        return f"{self.name}_{self.id}" if self.platform in ("Canvas", "Moodle") else self.id


def senders_of(paths: Sequence[str], title: str, source: str) -> dict[str, Sender]:
    """Return the sender of each file. `source` names the zip, or is "" for a folder."""
    found = {path: s for path in paths if (s := _moodle(path) or _blackboard(path, title))}
    found |= _canvas([path for path in paths if path not in found])
    rest = [path for path in paths if path not in found]
    wrapper = _wrapper([path for path in rest if path.endswith(".ipynb")], source)
    for path in rest:
        head, slash, _ = path.removeprefix(wrapper).partition("/")
        if slash or not head.lower().endswith((".csv", ".xls", ".xlsx", ".toml")):
            who = head if slash else PurePosixPath(head).stem.removesuffix(".ipynb")
            found[path] = Sender("plain", who, who)
    return found


def _moodle(path: str) -> Sender | None:
    return Sender("Moodle", found[2], found[1]) if (found := _MOODLE.search(path)) else None


def _blackboard(path: str, title: str) -> Sender | None:
    if not (found := _BLACKBOARD.match(PurePosixPath(path).name)):
        return None
    # Both the title and the username may hold underscores, but a username holds no space.
    head, when = found[1], None
    is_titled = head.startswith(f"{title}_")
    who = head[len(title) + 1 :] if is_titled else head.rpartition(" ")[2].partition("_")[2] or head
    with suppress(ValueError):
        when = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
    return Sender("Blackboard", who, who, int(found[2].replace("-", "")), time=when)


def _canvas(paths: Sequence[str]) -> dict[str, Sender]:
    folders: dict[str, dict[str, Sender]] = defaultdict(dict)
    for path in paths:
        folder, _, file = path.rpartition("/")
        if match := _CANVAS.match(file):
            name, late, user = match.groups()[:3] if match[1] else match.groups()[3:6]
            folders[folder][path] = Sender("Canvas", user, name, int(match[7]), bool(late))
    found = {path: sender for folder in folders.values() for path, sender in folder.items()}
    users = {sender.id for sender in found.values()}
    is_canvas = (
        len({sender.student for sender in found.values()}) == len(users)  # not jdoe_2026_10_05
        and (len(users) > 1 or len(found) < 4)  # not hw_1_20231_jdoe
        and any(
            not name or len({s.id for s in each.values()}) > 1 for name, each in folders.items()
        )
    )
    return found if is_canvas else {}


def _wrapper(notebooks: Sequence[str], source: str) -> str:
    """Return the folders that hold the whole class, with a slash at the end."""
    parts = [path.split("/") for path in notebooks]
    if not parts or any(len(each) < 2 or each[0] != parts[0][0] for each in parts):
        return ""
    could_be_a_student = all(len(each) == 2 for each in parts) and len(parts) <= (
        1 if source else 2
    )
    if could_be_a_student and parts[0][0] != source:
        return ""
    return f"{parts[0][0]}/" + _wrapper(["/".join(each[1:]) for each in parts], source)
