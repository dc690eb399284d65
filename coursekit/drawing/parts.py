"""The hardware of a mechanism drawing. Each function returns a part, for `Scene.add`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coursekit.drawing.scene import Number, Part, Path, Point, spot

PRESSURE_ANGLE = np.radians(20)
LIFT = complex(np.nan, np.nan)


def _circle(radius: float, corners: int = 48) -> np.ndarray:
    return radius * np.exp(2j * np.pi * np.arange(corners + 1) / corners)


def _chain(points: Sequence[Any]) -> np.ndarray:
    """Stack complex points, still or moving, along the last axis."""
    return np.stack(np.broadcast_arrays(*points), axis=-1)


def _between(start: Point, end: Point) -> tuple[Any, Any, Any]:
    """Return the start, length and direction of a line."""
    a, span = spot(start), spot(end) - spot(start)
    angle = np.angle(span)
    return a, np.abs(span), np.unwrap(angle) if np.ndim(angle) else angle


def line(*points: Point, colour: str = "ink", width: float = 1.4, dashed: bool = False) -> Part:
    """Return a line through the points: a rope, a shaft or a centre line."""
    return [Path(_chain([spot(p) for p in points]), stroke=colour, width=width, dashed=dashed)]


def polygon(*corners: Point, at: Point = (0, 0), angle: Number = 0.0, fill: str = "driven") -> Part:
    """Return a filled outline, turned by `angle` and then moved to `at`."""
    return [Path(_chain([spot(p) for p in (*corners, corners[0])]), spot(at), angle, fill=fill)]


def block(
    centre: Point, width: float, height: float, angle: Number = 0.0, fill: str = "driven"
) -> Part:
    """Return a rectangle."""
    x, y = width / 2, height / 2
    return polygon((-x, -y), (x, -y), (x, y), (-x, y), at=centre, angle=angle, fill=fill)


def pin(centre: Point, radius: float) -> Part:
    """Return a pin joint."""
    return [Path(_circle(radius, 20), spot(centre), fill="paper", width=1.2)]


def _spoke(centre: Point, radius: float, angle: Number) -> Part:
    mark = Path(np.array([0.1, 0.72]) * radius + 0j, spot(centre), angle, stroke="faint")
    return [mark, *pin(centre, 0.1 * radius)]


def disc(centre: Point, radius: float, angle: Number | None = None, fill: str = "driver") -> Part:
    """Return a wheel. Given an angle, it has a hub and a spoke that shows it turning."""
    rim = Path(_circle(radius, 72), spot(centre), fill=fill)
    return [rim] if angle is None else [rim, *_spoke(centre, radius, angle)]


def gear(
    centre: Point,
    radius: float,
    teeth: int,
    angle: Number = 0.0,
    phase: float = 0.0,
    fill: str = "driver",
) -> Part:
    """Return an involute spur gear with this pitch radius.

    At angle 0 a tooth points in the direction `phase`. Two gears mesh if their teeth are in
    the ratio of their radii, and one points a tooth where the other has a gap: for a mate on
    the right, that is phase 0 here and π + π/teeth there.
    """
    module = 2 * radius / teeth
    base = radius * np.cos(PRESSURE_ANGLE)
    reach = radius + module * np.array([-1.15, -0.6, 0.0, 0.45, 0.85])
    pressure = np.arccos(np.minimum(base / reach, 1))
    involute = np.tan(PRESSURE_ANGLE) - PRESSURE_ANGLE - (np.tan(pressure) - pressure)
    flank = reach * np.exp(-1j * (0.47 * np.pi / teeth + involute))
    tooth = np.concatenate([flank, flank[::-1].conj()])
    rim = np.outer(np.exp(1j * (phase + 2 * np.pi * np.arange(teeth) / teeth)), tooth).ravel()
    outline = Path(np.append(rim, rim[0]), spot(centre), angle, fill=fill, width=1.1)
    return [outline, *_spoke(centre, radius - module, angle)]


def tooth_counts(radius_1: float, radius_2: float) -> tuple[int, int]:
    """Return numbers of teeth, as nearly as possible in the ratio of the radii."""
    ratio = max(radius_1, radius_2) / min(radius_1, radius_2)
    few = min(range(12, 41), key=lambda n: round(abs(n * ratio - round(n * ratio)) / n, 9))
    many = min(round(few * ratio), 1000)
    return (few, many) if radius_1 <= radius_2 else (many, few)


def rack(gap: Point, left: float, right: float, depth: float, pitch: float) -> Part:
    """Return a rack with its teeth up. `gap` is a point of its pitch line between two teeth.

    It reaches `left` and `right` from there. `pitch` is the mating gear's 2π·radius/teeth.
    """
    heights = pitch / np.pi * np.array([-1.15, 0.85])
    flank = -0.235 * pitch + heights * (np.tan(PRESSURE_ANGLE) + 1j)
    tooth = np.concatenate([flank, -flank[::-1].conj()])
    centres = pitch * (np.arange(-np.floor(left / pitch), np.floor(right / pitch)) + 0.5)
    root, floor = 1j * heights[0], -1j * depth
    ends = [right + root, right + floor, floor - left, root - left]
    outline = np.concatenate([[root - left], (centres[:, None] + tooth).ravel(), ends])
    return [Path(outline, spot(gap), fill="driven", width=1.1)]


def screw(start: Point, length: float, radius: float, lead: float, angle: Number = 0.0) -> Part:
    """Return a level screw seen from the side, whose thread moves one lead a turn."""
    advance = np.asarray(angle)[..., None, None] / (2 * np.pi) % 1
    crests = (np.arange(-1, min(np.ceil(length / lead), 80) + 1)[:, None] + advance) * lead
    along = np.clip(crests + np.array([0.5, 0.0]) * lead, 0, length)
    strokes = along + 1j * radius * (1 - 4 * (along - crests) / lead).clip(-1, 1)
    strokes = np.concatenate([strokes, np.full_like(strokes[..., :1], LIFT)], axis=-1)
    thread = Path(strokes.reshape(*np.shape(angle), -1), spot(start), width=1.0)
    return [*block((start[0] + length / 2, start[1]), length, 2 * radius, fill="driver"), thread]


def link(start: Point, end: Point, width: float, fill: str = "metal") -> Part:
    """Return a rigid bar with round ends and a pin at each."""
    origin, length, angle = _between(start, end)
    cap = width / 2 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 9))
    outline = np.concatenate([np.mean(length) + cap, -cap, np.mean(length) + cap[:1]])
    return [Path(outline, origin, angle, fill=fill), *pin(start, width / 4), *pin(end, width / 4)]


def spring(start: Point, end: Point, width: float, coils: int = 6) -> Part:
    """Return a zigzag spring."""
    origin, length, angle = _between(start, end)
    along = np.concatenate(
        [[0, 0.12], 0.12 + 0.76 * (np.arange(2 * coils) + 0.5) / (2 * coils), [0.88, 1]]
    )
    across = np.concatenate([[0, 0], np.resize([0.5, -0.5], 2 * coils), [0, 0]])
    return [Path(np.asarray(length)[..., None] * along + 1j * width * across, origin, angle)]


def spiral(centre: Point, radius: float, angle: Number = 0.0, anchor: float = -np.pi / 2) -> Part:
    """Return a clock spring. Its inner end turns by `angle`; its outer end stays at `anchor`."""
    s = np.linspace(0, 1, 110)
    turn = anchor - (1 - s) * (5 * np.pi - np.asarray(angle)[..., None])
    return [Path(radius * (0.15 + 0.85 * s) * np.exp(1j * turn), spot(centre), width=1.2)]


def dashpot(start: Point, end: Point, width: float) -> Part:
    """Return a damper, with its cylinder fixed to `start` and its piston to `end`."""
    origin, length, angle = _between(start, end)
    shortest, travel = np.min(length), np.ptp(length)
    cylinder = min(travel + 1.6 * width, 0.8 * shortest)
    closed, half = (shortest - cylinder) / 2, 0.5j * width
    # Where the travel is longer than a cylinder that fits, the piston moves to a smaller scale.
    piston = closed + cylinder * (0.2 + 0.65 * (length - shortest) / travel if travel else 0.55)
    mouth = closed + cylinder
    cup = np.array([0, closed, LIFT, mouth + half, closed + half, closed - half, mouth - half])
    rod = _chain([piston + 0.7 * half, piston - 0.7 * half, LIFT, piston, length])
    return [Path(cup, origin, angle), Path(rod, origin, angle)]


def ground(start: Point, end: Point, depth: float) -> Part:
    """Return a fixed surface, hatched on the right as you walk from `start` to `end`."""
    origin, length, angle = _between(start, end)
    feet = np.linspace(depth, length, int(np.clip(length / depth, 2, 150)))
    hatch = _chain([feet, feet - depth * (1 + 1j), LIFT]).ravel()
    return [
        Path(hatch, origin, angle, stroke="faint", width=0.9),
        Path(np.array([0j, length]), origin, angle),
    ]


def pivot(centre: Point, height: float, hanging: bool = False) -> Part:
    """Return a bearing on a stand that reaches `height` down to the ground, or up to a ceiling."""
    x, y = centre
    down = -1 if hanging else 1
    half, base = 0.35 * height * down, y - down * height
    stand = polygon((x, y), (x - half, base), (x + half, base), fill="metal")
    return [*stand, *ground((x - 1.7 * half, base), (x + 1.7 * half, base), 0.11 * height)]
