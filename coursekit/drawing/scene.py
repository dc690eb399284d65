"""A picture as plain data: outlines and labels, each still or with one pose a frame."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

Number = Any  # a float, or an array with one entry a frame
Point = tuple[Number, Number]


def spot(point: Point) -> Any:
    """Return a point as a complex number, which turns and shifts in one operation."""
    return np.asarray(point[0], dtype=float) + 1j * np.asarray(point[1], dtype=float)


def pair(z: Any) -> Point:
    """Return a complex number as a point."""
    return (np.real(z), np.imag(z))


def at_frame(value: Any, frame: int, still_rank: int = 0) -> Any:
    """Pick one frame of a value that may or may not move."""
    return value[min(frame, len(value) - 1)] if np.ndim(value) > still_rank else value


@dataclass(frozen=True)
class Path:
    """A line through `points`, turned by `angle` and moved to `origin`. NaN lifts the pen."""

    points: np.ndarray  # complex: (corners,) if rigid, (frames, corners) if it changes shape
    origin: Any = 0j
    angle: Number = 0.0
    stroke: str | None = "ink"
    fill: str | None = None
    width: float = 1.4
    dashed: bool = False
    head: bool = False
    opacity: Number = 1.0

    def placed(self, frame: int) -> np.ndarray:
        """Return the points on the page at one frame."""
        turn = np.exp(1j * at_frame(self.angle, frame))
        return np.asarray(at_frame(self.points, frame, 1) * turn + at_frame(self.origin, frame))


@dataclass(frozen=True)
class Label:
    """Text, with maths between dollars, set just clear of `origin` towards `side`."""

    text: str
    origin: Any
    side: Any = 0j
    stroke: str = "ink"
    opacity: Number = 1.0


Shape = Path | Label
Part = list[Shape]


def shifted(shapes: Iterable[Shape], offset: Any) -> Part:
    """Return the shapes moved by a complex offset."""
    return [replace(shape, origin=shape.origin + offset) for shape in shapes]


def frozen(shapes: Iterable[Shape], frame: int) -> Part:
    """Return the shapes that show at one frame, as they stand then."""
    still: Part = []
    for shape in shapes:
        now = {name: at_frame(getattr(shape, name), frame) for name in ("origin", "opacity")}
        if isinstance(shape, Label):
            still.append(replace(shape, side=at_frame(shape.side, frame), **now))
        else:
            points, angle = at_frame(shape.points, frame, 1), at_frame(shape.angle, frame)
            still.append(replace(shape, points=points, angle=angle, **now))
    return [shape for shape in still if shape.opacity > 0]


def extent(shapes: Iterable[Shape]) -> tuple[float, float, float, float]:
    """Return (left, right, bottom, top) around the shapes, over all frames."""
    corners = []
    for shape in shapes:
        points = np.asarray(shape.origin)[..., None]
        if isinstance(shape, Path):
            few = shape.points[..., :: 1 + shape.points.shape[-1] // 64 * np.ndim(shape.angle)]
            points = points + few * np.exp(1j * np.asarray(shape.angle))[..., None]
        corners.append(points.ravel())
    z = np.concatenate(corners)
    z = z[np.isfinite(z)]
    return z.real.min(), z.real.max(), z.imag.min(), z.imag.max()


@dataclass(frozen=True)
class Outline:
    """One body in a scene: its shapes, its centre, and the points where its loads act."""

    shapes: Part
    centre: Any
    radius: float
    anchors: Mapping[str, Any]


@dataclass
class Scene:
    """A drawing of a mechanism. Later parts cover earlier ones.

    Parameters
    ----------
    unit
        The length of a typical force arrow, in the drawing's metres.
    description
        What a reader who cannot see the picture should know about it.
    """

    unit: float
    description: str = ""
    shapes: Part = field(default_factory=list)
    notes: Part = field(default_factory=list)
    forces: Part = field(default_factory=list)
    bodies: dict[str, Outline] = field(default_factory=dict)

    def add(self, *parts: Part) -> None:
        """Add parts."""
        self.shapes += [shape for part in parts for shape in part]

    def note(self, *parts: Part) -> None:
        """Add dimensions and positive directions, which only the labelled still drawing shows."""
        self.notes += [shape for part in parts for shape in part]

    def force(self, *parts: Part) -> None:
        """Add force arrows, which only explorers show. A `Mechanism` gets its own with no help."""
        self.forces += [shape for part in parts for shape in part]

    def body(
        self,
        name: str,
        centre: Point,
        *parts: Part,
        radius: float = 0.0,
        anchors: Mapping[str, Point] | None = None,
    ) -> None:
        """Add the parts that make up the mechanism's body called `name`.

        Torque arrows go around `centre` at `radius`. `anchors` says where each force on a
        slider acts, by the name of its symbol and measured from `centre`.
        """
        shapes = [shape for part in parts for shape in part]
        points = {key: spot(point) for key, point in (anchors or {}).items()}
        self.bodies[name] = Outline(shapes, spot(centre), radius, points)
        self.add(shapes)

    def insert(self, other: "Scene", at: Point) -> None:
        """Add another scene with its origin moved to `at`, to show two machines together."""
        self.add(shifted(other.shapes, spot(at)))
        self.note(shifted(other.notes, spot(at)))

    def extent(self) -> tuple[float, float, float, float]:
        """Return (left, right, bottom, top) around everything but the notes, over all frames."""
        return extent(self.shapes)
