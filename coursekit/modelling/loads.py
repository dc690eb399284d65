"""Forces, torques, gravity, springs and dampers. Friction and contacts are in elements.py."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Point, point_of
from coursekit.modelling.layout import Action, Arrow, Layout, Measure
from coursekit.modelling.notation import leaves, name_of, t, time_order
from coursekit.modelling.vectors import UP, Vector


@dataclass(frozen=True)
class Load:
    """What may stand in a mechanism's `loads`, or be given to `attach`."""

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        raise NotImplementedError


def first_name(expr: sp.Expr) -> str:
    """Return the name by which a load of this size is known."""
    return min(map(name_of, leaves(sp.sympify(expr))), default="")


@dataclass(frozen=True)
class Torque(Load):
    """An anticlockwise torque on a body.

    Parameters
    ----------
    body, size
        The size may hold the time, the positions, the speeds and the states.
    against
        The body that takes the opposite torque, as a motor's housing does. By default the ground.
    """

    body: Body
    size: Any
    against: Body | None = None

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        if not isinstance(self.body, Body):
            raise ModelError("A torque acts on a body: write ck.Torque(crank, tau).")
        on = self.body if self.against is None else (self.against, self.body)
        size = layout.adopt(self.size)
        actions = layout.measure(on).actions
        if size.as_coeff_Mul()[0] < 0:  # drawn clockwise, and not labelled with a minus
            size, actions = -size, [action.scaled(-1) for action in actions]
        return [Arrow("drive", first_name(size), size, actions, source=self)]


@dataclass(frozen=True)
class Force(Load):
    """A force at a point.

    Parameters
    ----------
    at
        A point, or a body for its centre of mass.
    size
        It may hold the time, the positions, the speeds and the states.
    along
        The direction in the ground's axes: (x, y), or an angle. For a force that turns with its
        body, give the body's angle.
    """

    at: Body | Point
    size: Any
    along: Any = (1, 0)

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        if isinstance(self.size, tuple | list):
            raise ModelError("Give a force one size and a direction: ck.Force(point, F, (0, -1)).")
        point = layout.centre(self.at) if isinstance(self.at, Body) else point_of(self.at)
        size, along = layout.adopt(self.size), Vector.of(1, 0, layout.heading(self.along))
        action = Action.force(point.body, along, layout.arm(point))
        return [Arrow("drive", first_name(size), size, [action], source=self)]


@dataclass(frozen=True)
class Gravity(Load):
    """The weight of every body, straight down. The potential energy is zero at y = 0."""

    g: Any = 9.81

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        g, found = layout.adopt(self.g), []
        for body in layout.bodies:
            if (weight := layout.adopt(body.mass) * g) != 0:
                centre = layout.centre(body)
                action = Action.force(body, -UP, layout.arm(centre))
                energy = weight * layout.place(centre).dot(UP)
                found.append(Arrow("weight", first_name(g), weight, [action], energy, self))
        return found


@dataclass(frozen=True)
class Connector(Load):
    """What a spring and a damper share: where they act."""

    _: KW_ONLY
    between: tuple[Any, Any] | None = None
    along: Any = None

    def measure(self, layout: Layout) -> Measure:
        """Return the length or the angle that it feels."""
        if (self.between is None) == (self.along is None):
            raise ModelError(
                f"Say where the {type(self).__name__.lower()} acts, with either "
                'between=(ground["P"], lever["C"]) or along=x.'
            )
        return layout.measure(self.along if self.between is None else self.between)

    def resisting(self, kind: str, rate: sp.Expr, stretch: sp.Expr, measure: Measure) -> Arrow:
        """Return the arrow of a force rate × stretch, against the measure."""
        actions = [action.scaled(-1) for action in measure.actions]
        return Arrow(kind, first_name(rate), rate * stretch, actions, rate * stretch**2 / 2, self)


@dataclass(frozen=True)
class Spring(Connector):
    """A linear spring.

    Parameters
    ----------
    stiffness
        Its force, or torque, for each unit of stretch.
    rest
        The length or the angle at which it is relaxed. It may move, like a shaken base.
    between
        Two points, or two bodies for a torsion spring.
    along
        Instead: a coordinate, an expression in the coordinates, a guide or a pin.

    Notes
    -----
    Listed on a `Rotor` or a `Slider` it needs neither, and acts along that body's coordinate. If
    `rest` then holds another body's coordinate, list the spring on that body too.
    """

    stiffness: Any
    rest: Any = sp.S.Zero

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        measure, rest = self.measure(layout), layout.adopt(self.rest)
        if rest.has(*layout.coordinates):
            measure, rest = layout.measure(measure.value - rest), sp.S.Zero
        return [
            self.resisting("spring", layout.adopt(self.stiffness), measure.value - rest, measure)
        ]

    def on(self, body: Any) -> Any:
        """Return the load on a `Rotor` or a `Slider`."""
        return body.linear_load("spring", self.stiffness, body.q - self.rest)


@dataclass(frozen=True)
class Damper(Connector):
    """A viscous damper.

    Parameters
    ----------
    damping
        Its force, or torque, for each unit of speed.
    other
        The position of its far end, if that moves: an expression in t, or an input.
    between, along
        As for `Spring`. On a `Rotor` or a `Slider`, `other` may be another body's coordinate.
    """

    damping: Any
    other: Any = sp.S.Zero

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what it adds to the free-body diagrams."""
        measure, other = self.measure(layout), layout.adopt(self.other)
        layout.far_ends.append(other)
        if other.has(*layout.coordinates):
            measure, other = layout.measure(measure.value - other), sp.S.Zero
        speed = measure.value.diff(t) - speed_of(other)
        return [self.resisting("damper", layout.adopt(self.damping), speed, measure)]

    def on(self, body: Any) -> Any:
        """Return the load on a `Rotor` or a `Slider`."""
        return body.linear_load("damper", self.damping, body.speed - speed_of(self.other))


def speed_of(position: Any) -> sp.Expr:
    """Return the speed of a damper's far end. A parameter u that stands alone in it gives u̇.

    Any other parameter is a constant, as Y and ω are in Y sin ωt.
    """
    position = sp.sympify(position)
    fixed = sp.Add(*(term for term in sp.Add.make_args(position) if not term.has(t)))
    inputs = sorted((leaf for leaf in leaves(fixed) if time_order(leaf) < 0), key=str)
    rates = (fixed.diff(u) * sp.Symbol(f"{u.name}_dot", real=True) for u in inputs)
    return sp.Add(position.diff(t), *rates)
