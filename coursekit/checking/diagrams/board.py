"""What a student draws on: bodies cut free, with named points. It holds no answer.

A diagram is one line of text, such as "drum: T down at A, tau ccw; load: T up at B".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.checking.verdict import Unreadable
from coursekit.errors import suggestion

MAX_ARROWS, MAX_TEXT = 60, 3000
HEADINGS = {"right": 0, "up": 90, "left": 180, "down": 270}
_WORDS = {word + end: angle for word, angle in HEADINGS.items() for end in ("", "ward", "wards")}
_WORDS |= {"→": 0, "↑": 90, "←": 180, "↓": 270}
_SENSES = dict.fromkeys(("ccw", "acw", "anticlockwise", "counterclockwise", "↺"), 1)
_SENSES |= dict.fromkeys(("cw", "clockwise", "↻"), -1)
_ARROW = re.compile(
    rf"""(?P<label>.+?)(?:\s+|(?=[→↑←↓↺↻]))(?:to\ the\ |at\ )?
    (?: (?P<word>{"|".join([*_WORDS, *_SENSES])}) | (?P<angle>-?\d+(?:\.\d+)?)\s*(?:°|deg(?:rees)?) )
    (?:\s*(?:at|about|@|through)\s*(?P<point>\w+))?\.?""",
    re.X | re.I,
)
_POINT_FIRST = re.compile(r"(.+?)\s+(at\s+[A-Z]\w*)\s+(.+)")

# A body as plain data: its name, outline, points {name: [x, y, description]}, hub and radius,
# and the slanting directions to which an arrow snaps.
Panel = dict[str, Any]


@dataclass(frozen=True)
class Drawn:
    """One arrow: a force at a `point`, at an `angle` in degrees; or a torque with a `sense`."""

    body: str
    label: str
    point: str = ""
    angle: float = 0.0
    sense: int = 0

    def __str__(self) -> str:
        if self.sense:
            return f"{self.label} {'ccw' if self.sense > 0 else 'cw'}"
        words = {angle: word for word, angle in HEADINGS.items()}
        return f"{self.label} {words.get(self.angle, f'{self.angle:g}°')} at {self.point}"  # type: ignore[call-overload]


def as_line(arrows: Sequence[Drawn]) -> str:
    """Write a diagram as its line of text."""
    bodies = dict.fromkeys(arrow.body for arrow in arrows)
    return "; ".join(f"{b}: {', '.join(str(a) for a in arrows if a.body == b)}" for b in bodies)


def read_line(text: Any, board: Sequence[Panel]) -> list[Drawn]:
    """Return the arrows in a line. Every character of it must be accounted for."""
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise Unreadable('Give the diagram as its line of text in quotes, such as "F up at A".')
    panels = {panel["name"].casefold(): panel for panel in board}
    panel, arrows = board[0] if len(board) == 1 else None, []
    for piece in re.split(r"[,;\n]", text):
        name, colon, rest = piece.rpartition(":")
        if colon:
            name = " ".join(name.casefold().split()).removeprefix("the ")
            if (panel := panels.get(name)) is None:
                raise Unreadable(f"There is no body {name!r}. The bodies are: {', '.join(panels)}.")
        if rest.strip() and panel is None:
            raise Unreadable(f'Begin with the name of a body, as in "{board[0]["name"]}: ...".')
        if rest.strip() and panel:
            arrows.append(_arrow(" ".join(rest.split()), panel))
    if len(arrows) > MAX_ARROWS:
        raise Unreadable(f"No diagram here needs more than {MAX_ARROWS} arrows.")
    return arrows


def _arrow(text: str, panel: Panel) -> Drawn:
    points = panel["points"]
    if not (found := _ARROW.fullmatch(_POINT_FIRST.sub(r"\1 \3 \2", text))):
        raise Unreadable(
            f'{text[:60]!r} is not an arrow. Write a force as in "F up at {next(iter(points))}" '
            'or "F 30° at ...", and a torque as in "tau ccw" or "tau cw".'
        )
    word, point = (found["word"] or "").lower(), found["point"] or ""
    if word in _SENSES:
        return Drawn(panel["name"], found["label"], sense=_SENSES[word])
    point = next((name for name in points if name.casefold() == point.casefold()), point)
    if point not in points:
        what = f"has no point {point}.{suggestion(point, points)}" if point else "needs a point."
        whose = f"The {panel['name']}" if point else f"The force {found['label']}"
        raise Unreadable(f"{whose} {what} The points are: {', '.join(points)}.")
    angle = _WORDS[word] if word else float(found["angle"]) % 360
    return Drawn(panel["name"], found["label"], point, angle)
