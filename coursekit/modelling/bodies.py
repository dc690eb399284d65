"""Rigid bodies that move in a plane, and the points on them."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from coursekit.errors import ModelError, suggestion
from coursekit.modelling.vectors import Pair


@dataclass(frozen=True, eq=False, repr=False)
class Body:
    """A rigid body. ``crank["A"]`` is its point A.

    A number, a SymPy expression or a `Parameter` may stand for any size.

    Parameters
    ----------
    name
        What it is called, such as "crank".
    mass, inertia
        The inertia is about the centre of mass.
    points
        Named points, as (x, y) in the body's own axes. A wheel is round about (0, 0).
    centre
        The centre of mass, in the same axes.
    angle
        By how much those axes are turned, anticlockwise from the ground's: a dynamicsymbol, or a
        sum such as ``-theta`` or ``theta_1 + theta_2``. Left out, it follows from a guide or is
        named for you.
    position
        Two dynamicsymbols for where (0, 0) is, if no joint places the body.
    """

    name: str
    mass: Any = 0
    inertia: Any = 0
    points: Mapping[str, Pair] = field(default_factory=dict)
    centre: Pair = (0, 0)
    angle: Any = None
    _: KW_ONLY
    position: Pair | None = None

    def __post_init__(self) -> None:
        pairs = {f"point {name}": pair for name, pair in self.points.items()}
        for what, pair in (
            pairs | {"centre": self.centre, "position": self.position or (0, 0)}
        ).items():
            if not (hasattr(pair, "__len__") and len(pair) == 2):
                raise ModelError(f"Give the {self.name}'s {what} as (x, y), not {pair!r:.40}.")

    def __getitem__(self, name: str) -> "Point":
        if name not in self.points:
            raise ModelError(
                f"The {self.name} has no point {name!r}.{suggestion(str(name), self.points)} "
                f"Its points are: {', '.join(self.points) or '(none)'}. Add it to `points`."
            )
        return Point(self, name, self.points[name])

    @property
    def origin(self) -> "Point":
        """The point (0, 0) of the body's own axes."""
        return Point(self, "", (0, 0))

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Ground(Body):
    """The body that stands still, with x to the right and y upward.

    Parameters
    ----------
    points
        Named points, as (x, y).
    """

    def __init__(self, points: Mapping[str, Pair] | None = None) -> None:
        super().__init__("ground", points=points or {})


@dataclass(frozen=True, eq=False)
class Point:
    """A point that is fixed in a body, `at` (x, y) in the body's axes."""

    body: Body
    name: str
    at: Pair


def point_of(place: Body | Point, name: str | None = None) -> Point:
    """Return a point as it is. For a body, return its point of this name, or else its origin.

    A body that has named points must have this one, so that a slip of the pen is not taken for
    the origin.
    """
    if isinstance(place, Point):
        return place
    if not isinstance(place, Body):
        raise ModelError(f'Expected a body, or a point such as crank["A"], but got {place!r:.40}.')
    return place[name] if name is not None and place.points else place.origin
