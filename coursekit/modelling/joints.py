"""Joints that hold one body against another: pins, guides, slots, light rods and rolling.

Each says two things separately: how it lets the bodies move, and which forces it can exert.
Lagrange's route reads only the first, and Newton's needs both.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Point, point_of
from coursekit.modelling.layout import Action, Arrow, Constraint, Layout, Measure, identifier
from coursekit.modelling.vectors import RIGHT, UP, Vector

Connection = tuple[list[Constraint], list[Arrow]]


@dataclass(frozen=True, eq=False)
class Joint:
    """What all joints share. A joint's force is that on its second body."""

    places: ClassVar[bool] = False  # whether it fixes where one body is, given the other
    holds_angle: ClassVar[bool] = False
    name: str

    @property
    def bodies(self) -> list[Body]:
        """The bodies that it joins."""
        raise NotImplementedError

    @property
    def travel_unit(self) -> str | None:
        """The unit of the coordinate that it brings along, if it has one."""
        return None

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The centre and radius of each round part."""
        return []

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        raise NotImplementedError

    def motion(self, layout: Layout) -> Measure:
        """Return the motion that it allows, along which friction or a drive can act."""
        raise ModelError(
            f'"{self.name}" has no single motion. Name a coordinate or a body instead.'
        )

    def reaction(
        self, layout: Layout, letter: str, words: str, actions: list[Action], given: Any = None
    ) -> Arrow:
        """Return one of its forces. The symbol is `given`, or else the letter with its name."""
        unit = "N" if any(action.direction for action in actions) else "N m"
        name = letter.format(identifier(self.name))
        symbol = layout.force(given, name, unit, f"{self.name} {words}")
        return Arrow("constraint", symbol.name, symbol, actions, source=self)


@dataclass(frozen=True, eq=False)
class PlacingJoint(Joint):
    """A joint that holds a point of the second body at an `offset` from one of the first."""

    places = True
    first: Body | Point
    second: Body | Point

    def __post_init__(self) -> None:
        try:
            _ = self.ends
        except ModelError as error:
            raise ModelError(f'Joint "{self.name}": {error}') from None

    @property
    def ends(self) -> tuple[Point, Point]:
        """The two points."""
        return point_of(self.first, self.name), point_of(self.second, self.name)

    @property
    def bodies(self) -> list[Body]:
        """The first body and the second."""
        return [end.body for end in self.ends]

    @property
    def travel_words(self) -> str:
        """What its coordinate is called."""
        return (
            f"{self.bodies[1].name} position" if self.travel_unit == "m" else f"{self.name} angle"
        )

    def offset(self, layout: Layout) -> Vector:
        """Return the vector from the first point to the second."""
        return Vector()

    def axis(self, layout: Layout) -> Vector:
        """Return the direction along which the second body's forces are best resolved."""
        return RIGHT

    def pair(self, layout: Layout, direction: Vector, beside: Vector | None = None) -> list[Action]:
        """Return a force on the second body at its point or `beside` it, and its opposite."""
        (first, second), beside = self.ends, beside or Vector()
        return [
            Action.force(first.body, -direction, layout.arm(first) + self.offset(layout) + beside),
            Action.force(second.body, direction, layout.arm(second) + beside),
        ]

    def closure(self, layout: Layout, along: Vector, forces: tuple[Any, Any]) -> list[Constraint]:
        """Return the two constraints by which it closes a loop, if it does."""
        if self not in layout.closing:
            return []
        first, second = map(layout.place, self.ends)
        gap = second - first - self.offset(layout)
        ways = (along, along.normal)
        return [Constraint(self, gap.dot(w), f) for w, f in zip(ways, forces, strict=True)]

    def loop_axis(self, layout: Layout) -> Vector:
        """Return the direction of a fixed guide at either end, along which its loop solves best."""
        slides = [j for j in layout.joints if isinstance(j, Slot) and j.bodies[1] in self.bodies]
        return next(
            (axis for j in slides if not (axis := j.axis(layout)).has(*layout.coordinates)), RIGHT
        )


@dataclass(frozen=True, eq=False)
class Pin(PlacingJoint):
    """A pin that joins the two bodies' points of its name, and lets them turn.

    A run reports its force on the second body, in the ground's axes: "A_x" and "A_y" for pin A.

    Parameters
    ----------
    name
        Such as "A".
    first, second
        Bodies, or points of any name.
    """

    def motion(self, layout: Layout) -> Measure:
        """Return the angle of the second body from the first."""
        return layout.measure(self.bodies)

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        x, y = (
            self.reaction(layout, f"{{}}_{axis}", f"force along {axis}", self.pair(layout, way))
            for axis, way in (("x", RIGHT), ("y", UP))
        )
        force, along = Vector.of(x.size, y.size), self.loop_axis(layout)
        return self.closure(layout, along, (force.dot(along), along.cross(force))), [x, y]


@dataclass(frozen=True, eq=False)
class Slot(PlacingJoint):
    """A pin of the second body, which slides and turns in a straight slot of the first.

    For slot S, a run reports the normal force "N_S", positive to the left of `along`.

    Parameters
    ----------
    name, first, second
        As for `Pin`. The slot runs through the first body's point.
    along
        Its direction in the first body's axes: (x, y), or an angle.
    travel
        A dynamicsymbol for how far the second point is from the first.
    force
        Another symbol for the normal force.
    """

    along: Any = (1, 0)
    travel: Any = None
    _: KW_ONLY
    force: Any = None

    @property
    def travel_unit(self) -> str:
        """A length."""
        return "m"

    def axis(self, layout: Layout) -> Vector:
        """Return the direction of sliding."""
        return layout.direction(self.along, self.bodies[0])

    def offset(self, layout: Layout) -> Vector:
        """Return the vector from the first point to the second."""
        offset: Vector = self.axis(layout) * layout.travels[self]
        return offset

    def motion(self, layout: Layout) -> Measure:
        """Return the travel."""
        return Measure(layout.travels[self], "m", self.pair(layout, self.axis(layout)))

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        along = self.axis(layout)
        actions = self.pair(layout, along.normal)
        normal = self.reaction(layout, "N_{}", "normal force", actions, self.force)
        return self.closure(layout, along, (None, normal.size)), [normal]


@dataclass(frozen=True, eq=False)
class Guide(Slot):
    """A straight guide on the first body, along which the second slides without turning.

    The arguments are those of `Slot`. For guide G, a run reports the normal force "N_G" and the
    moment "M_G" about the second body's point.
    """

    holds_angle = True

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        (constraints, forces), twist = super().connect(layout), layout.measure(self.bodies)
        moment = self.reaction(layout, "M_{}", "moment", list(twist.actions))
        turned = Constraint(self, twist.value - layout.at_zero(twist.value), moment.size)
        return [*constraints, turned], [*forces, moment]


@dataclass(frozen=True, eq=False)
class Rod(PlacingJoint):
    """A light rod with a pin at each end, which can only push or pull along itself.

    For rod R, a run reports the compression "F_R".

    Parameters
    ----------
    name
        Such as "rod".
    first, second
        The points that it joins.
    length
        The distance between them.
    angle
        A dynamicsymbol for its direction, from the first point to the second.
    force
        Another symbol for the compression.
    """

    length: Any
    angle: Any = None
    _: KW_ONLY
    force: Any = None

    @property
    def travel(self) -> Any:
        """Its coordinate."""
        return self.angle

    @property
    def travel_unit(self) -> str:
        """An angle."""
        return "rad"

    def axis(self, layout: Layout) -> Vector:
        """Return the direction of the rod."""
        return Vector.of(1, 0, layout.travels[self])

    def offset(self, layout: Layout) -> Vector:
        """Return the vector from the first point to the second."""
        offset: Vector = self.axis(layout) * layout.adopt(self.length)
        return offset

    def _at_ends(self, layout: Layout, force: Vector) -> list[Action]:
        ends = zip(self.ends, (-force, force), strict=True)
        return [Action.force(end.body, way, layout.arm(end)) for end, way in ends]

    def motion(self, layout: Layout) -> Measure:
        """Return its angle. A torque on the rod reaches the bodies as a couple."""
        couple = self.axis(layout).normal * (1 / layout.adopt(self.length))
        return Measure(layout.travels[self], "rad", self._at_ends(layout, couple))

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its force."""
        actions = self._at_ends(layout, self.axis(layout))
        push = self.reaction(layout, "F_{}", "compression", actions, self.force)
        return self.closure(layout, self.loop_axis(layout), (None, None)), [push]


@dataclass(frozen=True, eq=False)
class Rolling(PlacingJoint):
    """A wheel, the second body, that rolls on the first without slipping.

    For contact C, a run reports the normal force "N_C" and the friction "F_C". The wheel slips
    in truth if that friction exceeds μN, and lifts off if N is negative: check both.

    Parameters
    ----------
    name, first
        As for `Pin`. The surface runs through the first body's point.
    second, radius
        The wheel, or the point at its centre, and its radius.
    along
        The surface's direction in the first body's axes. The wheel is on its left, so on top of
        (1, 0). The friction counts along it.
    travel
        A dynamicsymbol for how far the wheel has rolled.
    track
        A radius, for a round surface about the first body's point: positive if the wheel rolls
        on its outside, and negative in a bowl. The travel is then the angle through which the
        wheel's centre has gone round, anticlockwise from the top of a hill or the foot of a bowl.
    """

    radius: Any
    along: Any = (1, 0)
    travel: Any = None
    _: KW_ONLY
    track: Any = None

    @property
    def ends(self) -> tuple[Point, Point]:
        """The point of the surface, and the wheel's centre."""
        return point_of(self.first, self.name), point_of(self.second)

    @property
    def travel_unit(self) -> str:
        """A length, or an angle on a round track."""
        return "m" if self.track is None else "rad"

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The wheel."""
        return [(self.ends[1], self.radius)]

    def axis(self, layout: Layout) -> Vector:
        """Return the direction of the surface, where the wheel touches it."""
        if self.track is None:
            return layout.direction(self.along, self.bodies[0])
        return Vector.of(1, 0, layout.heading(self.along) + layout.travels[self])

    def offset(self, layout: Layout) -> Vector:
        """Return the vector from the first point to the wheel's centre."""
        along, radius = self.axis(layout), layout.adopt(self.radius)
        ahead = layout.travels[self] if self.track is None else 0
        offset: Vector = along * ahead + along.normal * (layout.adopt(self.track or 0) + radius)
        return offset

    def motion(self, layout: Layout) -> Measure:
        """Return the travel of the wheel's centre."""
        along, travel = self.axis(layout), layout.travels[self]
        if self.track is None:
            return Measure(travel, "m", self.pair(layout, along))
        couple = along * (-1 / layout.adopt(self.track + self.radius))
        ends = zip(self.ends, (-couple, couple), strict=True)
        return Measure(travel, "rad", [Action.force(p.body, f, layout.arm(p)) for p, f in ends])

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        along, radius, travel = self.axis(layout), layout.adopt(self.radius), layout.travels[self]
        rim = along.normal * -radius
        normal = self.reaction(layout, "N_{}", "normal force", self.pair(layout, along.normal, rim))
        friction = self.reaction(layout, "F_{}", "friction", self.pair(layout, along, rim))
        base, wheel = map(layout.angle, self.bodies)
        if self.track is None:
            slip = travel + radius * (wheel - base)
        else:
            slip = layout.adopt(self.track) * (base - travel) + radius * (wheel - travel)
        rolls = Constraint(self, slip - layout.at_zero(slip))
        return [*self.closure(layout, along, (None, None)), rolls], [normal, friction]
