"""Bodies and the loads on them. Equations and free-body diagrams both read these loads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.calculus import time_derivative
from coursekit.modelling.notation import Equation, leaves, name_of, t
from coursekit.modelling.quantities import Variable

Vector = tuple[sp.Expr | float, sp.Expr | float]


@dataclass(frozen=True)
class Load:
    """One arrow of a free-body diagram.

    Attributes
    ----------
    kind
        "drive", "spring", "damper", "weight" or "constraint".
    name
        The name of its symbol, by which a picture can say where it acts.
    size
        The arrow's label.
    direction
        A unit vector for a force; +1 (anticlockwise) or -1 for a torque.
    at
        Where a force on a rotor acts, from the rotor's axis.
    energy
        The potential energy of a spring or weight, or Rayleigh's function of a damper.
    """

    kind: str
    name: str
    size: sp.Expr
    direction: Vector | int
    at: Vector | None = None
    energy: sp.Expr = sp.S.Zero


@dataclass(frozen=True)
class Drive:
    """An applied force or torque, in the body's positive direction. `against` reverses it."""

    size: sp.Expr
    against: bool = False

    def on(self, body: "Body") -> Load:
        """Return the load on `body`."""
        direction = body.along(-1 if self.against else 1)
        return Load("drive", _first_name(self.size), self.size, direction)


@dataclass(frozen=True)
class Spring:
    """A spring that is relaxed when the body's coordinate equals `rest`.

    If `rest` holds another body's coordinate, list the spring on that body too.
    """

    stiffness: sp.Expr
    rest: sp.Expr = sp.S.Zero

    def on(self, body: "Body") -> Load:
        """Return the load on `body`."""
        return _linear_load("spring", self.stiffness, body.q - self.rest, body)


@dataclass(frozen=True)
class Damper:
    """A viscous damper to the ground, or to the coordinate `other`, whose body lists it too."""

    damping: sp.Expr
    other: sp.Expr = sp.S.Zero

    def on(self, body: "Body") -> Load:
        """Return the load on `body`."""
        return _linear_load("damper", self.damping, (body.q - self.other).diff(t), body)


@dataclass(frozen=True)
class Weight:
    """A slider's weight, straight down the page."""

    g: sp.Expr

    def on(self, body: "Body") -> Load:
        """Return the load on `body`."""
        if not isinstance(body, Slider):
            raise ModelError(f"The {body.name} turns about its centre, so leave its weight out.")
        weight = body.inertia * self.g
        return Load(
            "weight", name_of(self.g), weight, (0, -1), None, weight * body.axis[1] * body.q
        )


@dataclass(frozen=True)
class Contact:
    """A constraint force as drawn on this body: its size, its direction and where it acts.

    `direction` is a unit vector, or +1 (anticlockwise) or -1 for a torque. A force on a rotor
    needs `at`, the point of contact measured from the rotor's axis.
    """

    size: sp.Expr
    direction: Vector | int
    at: Vector | None = None

    def on(self, body: "Body") -> Load:
        """Return the load on `body`."""
        return Load("constraint", _first_name(self.size), self.size, self.direction, self.at)


def _first_name(expr: sp.Expr) -> str:
    return min(map(name_of, leaves(expr)), default="")


def _linear_load(kind: str, rate: sp.Expr, stretch: sp.Expr, body: "Body") -> Load:
    # An element between two bodies is listed on both, so each end counts half of its energy.
    ends = sum(leaf.has(t) for leaf in leaves(stretch))
    energy = rate * stretch**2 / (2 * ends)
    # Both ends get the same label, so that the diagrams show equal and opposite arrows.
    sign = -1 if ends > 1 and not stretch.could_extract_minus_sign() else 1
    return Load(kind, _first_name(rate), rate * (sign * stretch), body.along(-sign), None, energy)


@dataclass(frozen=True)
class Body:
    """A rigid body with one coordinate: a `Rotor` or a `Slider`."""

    name: str
    coordinate: Variable
    inertia: sp.Expr
    elements: Sequence[Drive | Spring | Damper | Weight | Contact] = ()

    @property
    def q(self) -> sp.Expr:
        """The coordinate's symbol."""
        return self.coordinate.symbol

    @cached_property
    def speed(self) -> sp.Expr:
        """The coordinate's rate of change."""
        return time_derivative(self.q, 1)

    @cached_property
    def loads(self) -> list[Load]:
        """The arrows on this body."""
        return [element.on(self) for element in self.elements]

    def along(self, sign: int) -> Vector | int:
        """Return the coordinate's positive (+1) or negative (-1) direction on the page."""
        raise NotImplementedError

    def effect(self, load: Load, tidy: bool = True) -> sp.Expr:
        """Return the part of `load` that drives this body's coordinate, simplified if `tidy`."""
        raise NotImplementedError

    def equation(self) -> Equation:
        """Return Newton's second law for this body alone."""
        return Equation.of(self.inertia * self.q.diff(t, 2), sp.Add(*map(self.effect, self.loads)))


@dataclass(frozen=True)
class Rotor(Body):
    """A body that turns about a fixed axis through its centre of mass.

    Parameters
    ----------
    name, coordinate, inertia
        What it is called, its angle, and its inertia about the axis.
    elements
        The drives, springs, dampers and contacts that act on it.
    sense
        +1 if the angle counts anticlockwise on the page, -1 if clockwise.
    """

    sense: int = 1

    def along(self, sign: int) -> int:
        """Return the sense of turning on the page."""
        return sign * self.sense

    def effect(self, load: Load, tidy: bool = True) -> sp.Expr:
        """Return the load's moment about the axis."""
        if isinstance(load.direction, int):
            return self.sense * load.direction * load.size
        if load.at is None:
            raise ModelError(f"Say where {load.size} acts on the {self.name}, with at=(x, y).")
        arm = sp.sympify(load.at[0] * load.direction[1] - load.at[1] * load.direction[0])
        return self.sense * (sp.trigsimp(arm) if tidy and arm.is_Add else arm) * load.size


@dataclass(frozen=True)
class Slider(Body):
    """A body that moves along a straight guide.

    Parameters
    ----------
    name, coordinate, inertia
        What it is called, its position, and its mass.
    elements
        The drives, springs, dampers, weight and contacts that act on it.
    axis
        The unit vector along which the position grows.
    """

    axis: Vector = (1, 0)

    def along(self, sign: int) -> Vector:
        """Return the direction of sliding on the page."""
        return (sign * self.axis[0], sign * self.axis[1])

    def effect(self, load: Load, tidy: bool = True) -> sp.Expr:
        """Return the load's component along the guide."""
        if isinstance(load.direction, int):
            raise ModelError(f"The {self.name} slides, so give {load.size} a direction (x, y).")
        return (load.direction[0] * self.axis[0] + load.direction[1] * self.axis[1]) * load.size
