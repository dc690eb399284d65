"""A shorthand for bodies with one coordinate each, whose contact forces the user draws by hand.

`as_rigid_bodies` turns such a description into bodies, joints and loads, like any other.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Connection, Guide, Joint, Pin
from coursekit.modelling.layout import Action, Arrow, Constraint, Layout
from coursekit.modelling.loads import Damper, Load, Spring, first_name
from coursekit.modelling.notation import Equation, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Variable
from coursekit.modelling.transmissions import Prescribed
from coursekit.modelling.vectors import Vector

Components = tuple[sp.Expr | float, sp.Expr | float]


@dataclass(frozen=True)
class DrawnLoad:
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
    direction: Components | int
    at: Components | None = None
    energy: sp.Expr = sp.S.Zero


@dataclass(frozen=True)
class Drive:
    """An applied force or torque, in the body's positive direction. `against` reverses it."""

    size: sp.Expr
    against: bool = False

    def on(self, body: "SimpleBody") -> DrawnLoad:
        """Return the load on `body`."""
        direction = body.along(-1 if self.against else 1)
        return DrawnLoad("drive", first_name(self.size), self.size, direction)


@dataclass(frozen=True)
class Weight:
    """A slider's weight, straight down the page."""

    g: sp.Expr

    def on(self, body: "SimpleBody") -> DrawnLoad:
        """Return the load on `body`."""
        if not isinstance(body, Slider):
            raise ModelError(f"The {body.name} turns about its centre, so leave its weight out.")
        weight = body.inertia * self.g
        return DrawnLoad(
            "weight", first_name(self.g), weight, (0, -1), None, weight * body.axis[1] * body.q
        )


@dataclass(frozen=True)
class Contact:
    """A constraint force as drawn on this body: its size, its direction and where it acts.

    `direction` is a unit vector, or +1 (anticlockwise) or -1 for a torque. A force on a rotor
    needs `at`, the point of contact measured from the rotor's axis.
    """

    size: sp.Expr
    direction: Components | int
    at: Components | None = None

    def on(self, body: "SimpleBody") -> DrawnLoad:
        """Return the load on `body`."""
        return DrawnLoad("constraint", first_name(self.size), self.size, self.direction, self.at)


@dataclass(frozen=True)
class SimpleBody:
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
        return self.q.diff(t)

    @cached_property
    def loads(self) -> list[DrawnLoad]:
        """The arrows on this body."""
        return [element.on(self) for element in self.elements]

    def linear_load(self, kind: str, rate: sp.Expr, stretch: sp.Expr) -> DrawnLoad:
        """Return the load of a spring or a damper."""
        # An element between two bodies is listed on both, so each end counts half of its energy.
        ends = sum(time_order(leaf) >= 0 for leaf in leaves(stretch))
        energy = rate * stretch**2 / (2 * ends)
        # Both ends get the same label, so that the diagrams show equal and opposite arrows.
        sign = -1 if ends > 1 and not stretch.could_extract_minus_sign() else 1
        return DrawnLoad(
            kind, first_name(rate), rate * (sign * stretch), self.along(-sign), None, energy
        )

    def along(self, sign: int) -> Components | int:
        """Return the coordinate's positive (+1) or negative (-1) direction on the page."""
        raise NotImplementedError

    def effect(self, load: DrawnLoad, tidy: bool = True) -> sp.Expr:
        """Return the part of `load` that drives this body's coordinate, simplified if `tidy`."""
        raise NotImplementedError

    def equation(self) -> Equation:
        """Return Newton's second law for this body alone."""
        return Equation.of(self.inertia * self.q.diff(t, 2), sp.Add(*map(self.effect, self.loads)))


@dataclass(frozen=True)
class Rotor(SimpleBody):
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

    def effect(self, load: DrawnLoad, tidy: bool = True) -> sp.Expr:
        """Return the load's moment about the axis."""
        if isinstance(load.direction, int):
            return self.sense * load.direction * load.size
        if load.at is None:
            raise ModelError(f"Say where {load.size} acts on the {self.name}, with at=(x, y).")
        arm = sp.sympify(load.at[0] * load.direction[1] - load.at[1] * load.direction[0])
        return self.sense * (sp.trigsimp(arm) if tidy and arm.is_Add else arm) * load.size


@dataclass(frozen=True)
class Slider(SimpleBody):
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

    axis: Components = (1, 0)

    def along(self, sign: int) -> Components:
        """Return the direction of sliding on the page."""
        return (sign * self.axis[0], sign * self.axis[1])

    def effect(self, load: DrawnLoad, tidy: bool = True) -> sp.Expr:
        """Return the load's component along the guide."""
        if isinstance(load.direction, int):
            raise ModelError(f"The {self.name} slides, so give {load.size} a direction (x, y).")
        return (load.direction[0] * self.axis[0] + load.direction[1] * self.axis[1]) * load.size


def _action(layout: Layout, simple: SimpleBody, body: Body, load: DrawnLoad) -> Action:
    moment = layout.adopt(simple.effect(replace(load, size=sp.S.One)))  # which checks the load, too
    if isinstance(load.direction, int):
        return Action.torque(body, load.direction)
    x, y = map(layout.adopt, load.direction)
    angle = layout.heading((x, y))
    is_unit = (sp.cos(angle), sp.sin(angle)) == (x, y)
    direction = Vector.of(1, 0, angle) if is_unit else Vector.of(x, y)
    if isinstance(simple, Rotor) and load.at:
        return Action(
            body, direction, Vector.of(*map(layout.adopt, load.at)), simple.sense * moment
        )
    return Action.force(body, direction, Vector())


@dataclass(frozen=True)
class DrawnLoads(Load):
    """The loads that were listed on the bodies, but for the contacts."""

    pairs: Sequence[tuple[SimpleBody, Body]]

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return what they add to the free-body diagrams."""
        listed = [each for simple, _ in self.pairs for each in simple.elements]
        layout.far_ends += [layout.adopt(each.other) for each in listed if isinstance(each, Damper)]
        return [
            Arrow(
                load.kind,
                load.name,
                layout.adopt(load.size),
                [_action(layout, simple, body, load)],
                layout.adopt(load.energy),
                self,
            )
            for simple, body in self.pairs
            for load in simple.loads
            if load.kind != "constraint"
        ]


@dataclass(frozen=True, eq=False)
class DrawnContacts(Joint):
    """The constraints in `follows`, with the forces that were drawn for them."""

    pairs: Sequence[tuple[SimpleBody, Body]]
    follows: Mapping[sp.Expr, sp.Expr]
    contacts: Sequence[Variable]

    @property
    def bodies(self) -> list[Body]:
        """None of its own."""
        return []

    def connect(self, layout: Layout) -> Connection:
        """Return its constraints, and its forces."""
        if len(self.contacts) != len(self.follows):
            raise ModelError(
                f"Cannot solve for the constraint forces: there are {len(self.follows)} constraints "
                f"and {len(self.contacts)} forces. Each constraint needs one force, drawn as a "
                "Contact on both of the bodies that it joins."
            )
        forces = [layout.force(contact, "", "", contact.description) for contact in self.contacts]
        drawn = [
            (layout.adopt(load.size), _action(layout, simple, body, load))
            for simple, body in self.pairs
            for load in simple.loads
            if load.kind == "constraint"
        ]
        for size, _ in drawn:
            if sp.expand(size - sum(size.diff(force) * force for force in forces)) != 0:
                raise ModelError(f"{size} is used but not declared. List the force in `contacts`.")
        arrows = [
            Arrow(
                "constraint",
                force.name,
                force,
                [action.scaled(size.diff(force)) for size, action in drawn if size.has(force)],
                source=self,
            )
            for force in forces
        ]
        return [Constraint(self, layout.adopt(q - f)) for q, f in self.follows.items()], arrows


def as_rigid_bodies(
    simple: Sequence[SimpleBody],
    follows: Mapping[sp.Expr, sp.Expr],
    contacts: Sequence[Variable],
    taken: Collection[str],
) -> tuple[list[Body], list[Joint], Load]:
    """Return the same machine on pins and guides, whose forces avoid the names in `taken`."""
    ground, bodies, joints = Ground(), [], list[Joint]()
    names = (
        name
        for name in chain("OPQRSUVW", (f"O{number}" for number in count(1)))
        if {f"{name}_x", f"{name}_y", f"N_{name}", f"M_{name}"}.isdisjoint(taken)
    )
    for each, name in zip(simple, names, strict=False):
        if isinstance(each, Rotor):
            bodies.append(body := Body(each.name, inertia=each.inertia, angle=each.sense * each.q))
            joints.append(Pin(name, ground, body))
        elif isinstance(each, Slider):
            bodies.append(body := Body(each.name, mass=each.inertia))
            joints.append(Guide(name, ground, body, each.axis, each.q))
    tied = {q: sp.sympify(value) for q, value in follows.items()}
    for q, value in list(tied.items()):
        # A motion that is given in the time alone needs no Contact for its drive.
        if len(tied) > len(contacts) and not value.has(*(each.q for each in simple)):
            joints.append(Prescribed(name_of(q), q, tied.pop(q)))
    pairs = list(zip(simple, bodies, strict=True))
    return bodies, [*joints, DrawnContacts("follows", pairs, tied, contacts)], DrawnLoads(pairs)
