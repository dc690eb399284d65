"""Joints that tie one motion to another: gears, racks, ropes, cams, screws and prescribed motion.

None of them holds a body in place, so each body needs a pin or a guide as well. Where a joint
can be put together in any position, as gears can, it is so with every coordinate at zero.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Point, point_of
from coursekit.modelling.calculus import differentiable
from coursekit.modelling.joints import Connection, Joint
from coursekit.modelling.layout import Action, Arrow, Constraint, Layout
from coursekit.modelling.notation import t
from coursekit.modelling.vectors import Vector


@dataclass(frozen=True, eq=False)
class Transmission(Joint):
    """A joint with one constraint and one force, between a point of each of two bodies."""

    first: Body | Point
    second: Body | Point
    _: KW_ONLY
    force: Any = None

    @property
    def ends(self) -> tuple[Point, Point]:
        """The two points: the bodies' origins, unless points were given."""
        return point_of(self.first), point_of(self.second)

    @property
    def bodies(self) -> list[Body]:
        """The first body and the second."""
        return [end.body for end in self.ends]

    def span(self, layout: Layout) -> Vector:
        """Return the vector from the first point to the second."""
        return layout.place(self.ends[1]) - layout.place(self.ends[0])

    def contact(self, layout: Layout, direction: Vector, at: Vector) -> list[Action]:
        """Return a force on the second body, `at` some way from the first point, and its opposite."""
        first, second = self.ends
        return [
            Action.force(first.body, -direction, layout.arm(first) + at),
            Action.force(second.body, direction, layout.arm(second) - self.span(layout) + at),
        ]

    def tied(self, layout: Layout, gap: sp.Expr, force: Arrow) -> Connection:
        """Return the connection that holds `gap` at its value where the coordinates are zero."""
        return [Constraint(self, gap - layout.at_zero(gap), force.size)], [force]


@dataclass(frozen=True, eq=False)
class Gears(Transmission):
    """Two gears in mesh. Their axes may move, as a planet's does.

    For mesh M, a run reports the tangential tooth force "F_M", positive when the first gear
    drives anticlockwise. Identical planets share their load equally.

    Parameters
    ----------
    name
        Such as "mesh".
    first, second
        The gears, or the points at their centres. A ring that is held is a point of the ground.
    radii
        Their pitch radii.
    inside
        Whether the first is a ring, with the second inside it.
    force
        Another symbol for the tooth force.
    """

    radii: tuple[Any, Any]
    inside: bool = False

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The two gears."""
        return list(zip(self.ends, self.radii, strict=True))

    def line_of_centres(self, layout: Layout) -> tuple[sp.Expr, Vector]:
        """Return the angle of what carries both axes, and the direction from one to the other."""
        big, small = map(layout.adopt, self.radii)
        apart, span = big - small if self.inside else big + small, self.span(layout)
        if len(span.parts) != 1 or sp.Tuple(*next(iter(span.parts.values()))).has(t):
            raise ModelError(
                f'The gears of "{self.name}" must turn on two pins of one body, at their centres.'
            )
        ((carrier, (a, b)),) = span.parts.items()
        layout.require_zero(
            a**2 + b**2 - apart**2,
            apart**2,
            f'The gears of "{self.name}" mesh only if their centres are {apart} apart.',
        )
        return carrier, Vector.of(1, 0, carrier + layout.heading((a, b)))

    def connect(self, layout: Layout) -> Connection:
        """Return its constraint, and its force."""
        (first, second), (carrier, outward) = self.ends, self.line_of_centres(layout)
        r_1, r_2 = map(layout.adopt, self.radii)
        r_2 = r_2 if self.inside else -r_2  # from the second centre to the teeth, outwards
        actions = [
            Action.force(first.body, -outward.normal, layout.arm(first) + outward * r_1),
            Action.force(second.body, outward.normal, layout.arm(second) + outward * r_2),
        ]
        turn_1, turn_2 = (layout.angle(body) - carrier for body in self.bodies)
        force = self.reaction(layout, "F_{}", "tooth force", actions, self.force)
        return self.tied(layout, r_2 * turn_2 - r_1 * turn_1, force)


@dataclass(frozen=True, eq=False)
class Rack(Transmission):
    """A pinion, the first body, in mesh with a rack. The force is as for `Gears`.

    Parameters
    ----------
    name, first, second, force
        As for `Gears`.
    radius
        The pinion's pitch radius.
    side
        The direction from the pinion's centre to the rack, in the rack's axes: below by default.
    """

    radius: Any
    side: Any = (0, -1)

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The pinion."""
        return [(self.ends[0], self.radius)]

    def connect(self, layout: Layout) -> Connection:
        """Return its constraint, and its force."""
        outward, radius = layout.direction(self.side, self.bodies[1]), layout.adopt(self.radius)
        actions = self.contact(layout, outward.normal, outward * radius)
        force = self.reaction(layout, "F_{}", "tooth force", actions, self.force)
        turn = layout.measure(self.bodies).value
        return self.tied(layout, outward.cross(self.span(layout)) + radius * turn, force)


@dataclass(frozen=True, eq=False)
class Screw(Transmission):
    """A lead screw, the first body, which is seen end on. Its nut is the second.

    The thread has no friction. For screw S, a run reports the thrust "F_S".

    Parameters
    ----------
    name, first, second, force
        As for `Gears`.
    lead
        How far the nut moves in one anticlockwise turn.
    along
        The direction in which it moves, in its own axes.
    """

    lead: Any
    along: Any = (1, 0)

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The screw's end, whose size does not matter."""
        return [(self.ends[0], None)]

    def connect(self, layout: Layout) -> Connection:
        """Return its constraint, and its force."""
        (screw, nut), arm = self.bodies, layout.adopt(self.lead) / (2 * sp.pi)
        along = layout.direction(self.along, nut)
        if along.has(t) or layout.place(self.ends[0]).has(t):
            raise ModelError(f'The axis of "{self.name}" must be fixed to the ground.')
        # Unrolled, the thread is a ramp that rises by the lead in one circumference.
        actions = [Action.torque(screw, -arm), Action.force(nut, along, layout.arm(self.ends[1]))]
        force = self.reaction(layout, "F_{}", "thrust", actions, self.force)
        return self.tied(layout, self.span(layout).dot(along) - arm * layout.angle(screw), force)


@dataclass(frozen=True, eq=False)
class Cam(Transmission):
    """A cam, the first body, that lifts a follower along a guide.

    For cam C, a run reports the push "N_C", at right angles to the surface. Where that is
    negative, a real follower would have left the cam.

    Parameters
    ----------
    name, first, second, force
        As for `Gears`. The second point is the follower's tip, or the middle of its face.
    lift
        How far the follower has risen, as an expression in the cam's angle. It may be `Piecewise`.
    along
        The direction in which it rises, in its own axes.
    pointed
        Whether it has a point or a small roller, which is pushed sideways too, and not a flat face.
    holds
        False lets the follower leave. The cam is then drawn but ties nothing, and has no push
        of its own: add a `Stop` on the follower's travel less the lift.
    """

    lift: Any
    along: Any = (0, 1)
    pointed: bool = False
    holds: bool = True

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The cam, which has no single radius."""
        return [(self.ends[0], None)]

    def connect(self, layout: Layout) -> Connection:
        """Return its constraint, and its force."""
        along, span = layout.direction(self.along, self.bodies[1]), self.span(layout)
        lift, turn = differentiable(layout.adopt(self.lift)), -layout.measure(self.bodies).value
        used = [q for q in layout.coordinates if lift.has(q)]
        if len(used) != 1 or [q for q in layout.coordinates if turn.has(q)] != used:
            raise ModelError(f'Write the lift of "{self.name}" in the angle of its cam alone.')
        if not self.holds:
            return [], []
        slope, height = lift.diff(used[0]) / turn.diff(used[0]), span.dot(along)
        if self.pointed:  # the push leans by the pressure angle
            lean = (slope + along.cross(span)) / height
            cosine = 1 / sp.sqrt(1 + lean**2)
            actions = self.contact(layout, (along + along.normal * lean) * cosine, span)
        else:  # the cam touches the face off centre
            cosine = sp.S.One
            actions = self.contact(layout, along, along * height - along.normal * slope)
        force = self.reaction(layout, "N_{}", "push", actions, self.force)
        gap = height - layout.at_zero(height) - lift
        return [Constraint(self, gap, force.size * cosine)], [force]


@dataclass(frozen=True, eq=False)
class Pulley:
    """A pulley or a drum on a `Rope`'s way, on which the rope does not slip.

    Parameters
    ----------
    wheel, radius
        The body, or the point at its centre, and the radius at which the rope runs.
    clockwise
        Whether the rope goes round it clockwise, as you follow the rope from its first end.
    """

    wheel: Body | Point
    radius: Any
    clockwise: bool = False


@dataclass(frozen=True, eq=False)
class Rope(Joint):
    """A taut rope or belt that does not stretch.

    For rope R, a run reports the tension "T_R". If pulleys divide the rope, the tensions are
    "T_R1", "T_R2" and so on. Where one is negative, a real rope would have gone slack.

    Parameters
    ----------
    name
        Such as "rope".
    path
        From end to end: points, and `Pulley` objects. A point on the way is a smooth eye. A
        pulley at an end is a drum, so a belt is a rope from one pulley to the other, and its
        force is the difference between its two tensions.
    force
        Another symbol for the tension, or a list of them.
    """

    path: Sequence[Body | Point | Pulley]
    _: KW_ONLY
    force: Any = None

    @property
    def points(self) -> list[Point]:
        """The ends, the eyes and the pulleys' centres."""
        return [point_of(each.wheel if isinstance(each, Pulley) else each) for each in self.path]

    @property
    def bodies(self) -> list[Body]:
        """The bodies on its way."""
        return [point.body for point in self.points]

    @property
    def wheels(self) -> list[tuple[Point, Any]]:
        """The pulleys."""
        stops = zip(self.points, self.path, strict=True)
        return [(point, each.radius) for point, each in stops if isinstance(each, Pulley)]

    def stretches(self, layout: Layout) -> list[tuple[sp.Expr, list[Action]]]:
        """Return the rope taken up by each straight stretch, and its tension's two actions."""
        radii = [
            layout.adopt(each.radius) * (-1 if each.clockwise else 1)
            if isinstance(each, Pulley)
            else sp.S.Zero
            for each in self.path
        ]
        found = []
        for (a, r_a), (b, r_b) in pairwise(zip(self.points, radii, strict=True)):
            span, step = layout.place(b) - layout.place(a), r_b - r_a
            if along := layout.parallel(span, step):
                length = span.dot(along)
            else:
                first, apart = span.mapped(layout.at_zero), span.dot(span)
                if not layout.sample(layout.at_zero(apart - step**2)) > 0:
                    raise ModelError(
                        f'"{self.name}" has no straight way from the {a.body.name} to the '
                        f"{b.body.name} where the coordinates are zero. Move them apart."
                    )
                swing = sp.atan2(first.cross(span), first.dot(span)) if span.has(t) else 0
                turn = swing - sp.asin(step / sp.sqrt(apart))
                along = Vector.of(1, 0, layout.heading(first.xy) + turn)
                length = sp.sqrt(apart - step**2) - step * turn
            taken = length + r_b * layout.angle(b.body) - r_a * layout.angle(a.body)
            pulls = [
                Action.force(a.body, along, layout.arm(a) - along.normal * r_a),
                Action.force(b.body, -along, layout.arm(b) - along.normal * r_b),
            ]
            found.append((taken, pulls))
        return found

    def connect(self, layout: Layout) -> Connection:
        """Return a constraint and a tension for each length between two grips."""
        lengths: list[tuple[sp.Expr, list[Action]]] = []
        for start, (taken, pulls) in zip(self.path, self.stretches(layout), strict=False):
            if lengths and not isinstance(start, Pulley):
                before, pulled = lengths.pop()
                taken, pulls = before + taken, pulled + pulls
            lengths.append((taken, pulls))
        given = self.force if isinstance(self.force, list | tuple) else [self.force] * len(lengths)
        if not lengths or len(given) != len(lengths):
            raise ModelError(f'Give "{self.name}" two ends, and one force for each of its lengths.')
        constraints, forces = [], []
        for number, ((taken, pulls), symbol) in enumerate(zip(lengths, given, strict=True), 1):
            letter = f"T_{{}}{number}" if len(lengths) > 1 else "T_{}"
            forces.append(self.reaction(layout, letter, "tension", pulls, symbol))
            constraints.append(Constraint(self, layout.at_zero(taken) - taken, forces[-1].size))
        return constraints, forces


@dataclass(frozen=True, eq=False)
class Prescribed(Joint):
    """A motion that is given. For drive D, a run reports what it takes: "tau_D" or "F_D".

    Parameters
    ----------
    name
        Such as "motor".
    on
        A coordinate, a body for its angle, a guide or a pin, or two points for their distance.
    value
        An expression in the time ``t``, such as ``omega * t``. Its parameters must be constants.
    force
        Another symbol for the drive.
    """

    on: Any
    value: Any
    _: KW_ONLY
    force: Any = None

    @property
    def bodies(self) -> list[Body]:
        """None of its own."""
        return []

    def connect(self, layout: Layout) -> Connection:
        """Return its constraint, and its drive."""
        measure, value = layout.measure(self.on), layout.adopt(self.value)
        if value.has(*layout.symbols.coordinates.values()):
            raise ModelError(f'Write the motion of "{self.name}" in the time t alone.')
        letter = "tau_{}" if measure.unit == "rad" else "F_{}"
        drive = self.reaction(layout, letter, "drive", list(measure.actions), self.force)
        return [Constraint(self, measure.value - value, drive.size)], [drive]
