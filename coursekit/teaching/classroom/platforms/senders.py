"""Tell from the names of the handed-in files who sent each one.

Two students must never become one, so a name that only resembles a platform's is taken as plain.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

from coursekit.teaching.classroom.names import letters

_MOODLE = re.compile(r"(?:^|/)(([^/]+?)_(\d+)_assignsubmission_(?:file|onlinetext)[_/]*)(.*)")
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})_?(.*)")
_BRIGHTSPACE = re.compile(
    r"(?:^|/)((\d+)-\d+ - ([^/]+?) - ([^/-]*?\d{4},? \d{3,4}(?:\s?[AaPp]\.?[Mm]\.?)?)(?:/| - ))(.*)"
)
_CANVAS = re.compile(r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<file>\d+)_")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_(?P<file>\d+)_")
_COPY = re.compile(r"( ?\(\d+\)| - Copy|-Copy\d+| copy( \d+)?)+$")
_NO_NAME = re.compile(r"(hw|homework|assignment|untitled|notebook|submission|solution|lab)?\d*")


@dataclass(frozen=True, slots=True)
class Sender:
    """Who sent a file. `id` is what the platform's gradebook is keyed on.

    The platform put `prefix` before the name that the student gave it, `own_name`. Where the
    name can be read in a second way, `rival` holds that reading's name and id.
    """

    platform: str
    id: str
    name: str
    own_name: str
    prefix: str = ""
    attempt: int = 0
    late: bool = False
    time: datetime | None = None
    rival: tuple[str, str] | None = None

    @property
    def student(self) -> str:
        """The name of this student's row."""
        return self.id if self.platform in ("plain", "Blackboard") else f"{self.name}_{self.id}"


def senders_of(paths: Sequence[str], titles: Sequence[str], source: str) -> dict[str, Sender]:
    """Return the sender of each file. `source` names the zip, or is "" for a folder."""
    found = {
        path: sender
        for path in paths
        if (sender := _moodle(path) or _blackboard(path, titles[0]) or _brightspace(path))
    }
    found |= _canvas([path for path in paths if path not in found])
    return found | _plain([path for path in paths if path not in found], titles, source)


def _plain(paths: Sequence[str], titles: Sequence[str], source: str) -> dict[str, Sender]:
    wrapper, found = _wrapper([path for path in paths if path.endswith(".ipynb")], source), {}
    copies = defaultdict(set)
    for path in paths:
        head, slash, rest = path.removeprefix(wrapper).partition("/")
        if slash or not head.lower().endswith((".csv", ".xls", ".xlsx", ".toml")):
            who = head if slash else PurePosixPath(head).stem.removesuffix(".ipynb")
            found[path] = Sender("plain", who, who, rest or head)
            copies[_COPY.sub("", who)].add(who)
    # "lee (1)" is lee's second download. But "hw1 (1)" is the next student who kept the name.
    for path, sender in found.items():
        base = _COPY.sub("", sender.id)
        is_a_name = not (_NO_NAME.fullmatch(letters(base)) or letters(base) in map(letters, titles))
        if len(copies[base]) > 1 and (is_a_name or base.isdigit()):
            found[path] = replace(sender, id=base, name=base)
    return found


def _moodle(path: str) -> Sender | None:
    found = _MOODLE.search(path)
    return Sender("Moodle", found[3], found[2], found[4], found[1]) if found else None


def _blackboard(path: str, title: str) -> Sender | None:
    if not (found := _BLACKBOARD.match(PurePosixPath(path).name)):
        return None
    # Both the title and the username may hold underscores, but a username holds no space.
    head, when = found[1], None
    is_titled = head.startswith(f"{title}_")
    who = head[len(title) + 1 :] if is_titled else head.rpartition(" ")[2].partition("_")[2] or head
    with suppress(ValueError):
        when = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
    attempt = int(found[2].replace("-", ""))
    return Sender("Blackboard", who, who, found[3], attempt=attempt, time=when)


def _brightspace(path: str) -> Sender | None:
    if not (found := _BRIGHTSPACE.search(path)):
        return None
    # The hour is not padded, so 159 PM needs its colon back.
    text = re.sub(r" (\d\d?)(\d\d)\s?([AP]M)?$", r" \1:\2\3", re.sub("[.,]", "", found[4].upper()))
    when = None
    for day in ("%b %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y"):
        with suppress(ValueError):
            when = datetime.strptime(text, f"{day} {'%I:%M%p' if text[-1] == 'M' else '%H:%M'}")
    attempt = int(f"{when:%Y%m%d%H%M}") if when else 0
    return Sender("Brightspace", found[2], found[3], found[5], found[1], attempt, time=when)


def _canvas_file(file: str) -> Sender | None:
    # Earlier Canvas wrote anon_LATE_.
    moved = re.sub("^anon_LATE_", "LATE_anon_", file)
    if not (match := _CANVAS_ANONYMOUS.match(moved) or _CANVAS.match(moved)):
        return None
    name, user, attachment, end = match["name"], match["id"], match["file"], match.end()
    rival = None
    # Three numbers in a row: either a group's name ends in one, or the file's begins with one.
    if (third := re.match(r"(\d+)_", file[end:])) and name != "anon" and not match["late"]:
        rival = (f"{name}_{user}", attachment)
        if len(user) < 3 and len(user) < len(attachment) <= len(third[1]):
            (name, user), rival = rival, (name, user)
            attachment, end = third[1], end + third.end()
    late = bool(match["late"])
    return Sender("Canvas", user, name, file[end:], file[:end], int(attachment), late, rival=rival)


def _canvas(paths: Sequence[str]) -> dict[str, Sender]:
    folders: dict[str, dict[str, Sender]] = defaultdict(dict)
    for path in paths:
        folder, _, file = path.rpartition("/")
        if sender := _canvas_file(file):
            folders[folder][path] = sender
    found = {path: sender for folder in folders.values() for path, sender in folder.items()}
    users = {sender.id for sender in found.values()}
    notebooks = [path for path in found if path.endswith(".ipynb")]
    is_canvas = (
        len({sender.student for sender in found.values()}) == len(users)  # not jdoe_2026_10_05
        and (len(users) > 1 or len(notebooks) < 4)  # not hw_1_20231_jdoe
        and not any(re.fullmatch(r"hw|homework", s.name, re.I) for s in found.values())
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
