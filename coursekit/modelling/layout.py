"""Where each body stands, in terms of the coordinates: the first step from a description.

The joints that lead outwards from the ground place one body after another. Each further joint
closes a loop, and gives constraints.
"""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Ground, Point
from coursekit.modelling.notation import leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter, Requirement, Variable
from coursekit.modelling.signals import Signal
from coursekit.modelling.symbols import ModelSymbols
from coursekit.modelling.vectors import RIGHT, UP, Vector, heading


@dataclass(frozen=True)
class Action:
    """Where a load of unit size acts on one body.

    Attributes
    ----------
    direction
        That of the force, or None for a pure torque.
    arm
        From the body's origin to the point at which the force acts.
    moment
        The moment about the body's origin, anticlockwise.
    factor
        How many times the load this action is, which its label must show.
    """

    body: Body
    direction: Vector | None
    arm: Vector
    moment: sp.Expr
    factor: sp.Expr = sp.S.One

    @staticmethod
    def force(body: Body, direction: Vector, arm: Vector) -> "Action":
        """Return a force at a point."""
        return Action(body, direction, arm, arm.cross(direction))

    @staticmethod
    def torque(body: Body, sense: Any = 1) -> "Action":
        """Return a torque: anticlockwise if `sense` is 1."""
        return Action(body, None, Vector(), sp.sympify(sense), sp.sympify(sense))

    def scaled(self, factor: Any) -> "Action":
        """Return this action times a factor."""
        direction = self.direction and self.direction * factor
        return Action(self.body, direction, self.arm, self.moment * factor, self.factor * factor)


@dataclass(frozen=True)
class Arrow:
    """A load or a joint's force, with one action on each body that feels it.

    Attributes
    ----------
    kind
        "drive", "spring", "damper", "weight", "friction", "contact" or "constraint".
    name
        That of its symbol, by which a hand-made picture can say where it acts.
    size
        Its label, by which each action is multiplied.
    energy
        The potential energy of a spring or weight, or Rayleigh's function of a damper.
    source
        The load or joint that it comes from.
    """

    kind: str
    name: str
    size: sp.Expr
    actions: Sequence[Action]
    energy: sp.Expr = sp.S.Zero
    source: Any = None


@dataclass(frozen=True)
class Measure:
    """An angle or a length, with the actions of a unit load that would increase it."""

    value: sp.Expr
    unit: str | None
    actions: Sequence[Action]


@dataclass(frozen=True)
class Constraint:
    """An expression that a joint holds at zero. `force` is what its multiplier equals, if known."""

    joint: Any
    gap: sp.Expr
    force: sp.Expr | None = None


def identifier(name: str) -> str:
    """Return a body's or a joint's name as part of a symbol's."""
    return re.sub(r"\W+", "_", name).strip("_")


class Layout:
    """The angle and the origin of each body, and the symbols in which they are written.

    Attributes
    ----------
    coordinates
        Every angle and travel, by symbol, with those that the user named first.
    units
        Whether each is in "rad" or in "m", whatever its `Variable` says.
    closing
        The joints that close a loop.
    forces
        The joints' forces, by name.
    helpers
        Further names, each for an expression in the coordinates.
    requirements
        What the joints ask of the parameters.
    far_ends
        The positions of the dampers' moving ends, whose speeds the dampers feel.
    """

    def __init__(
        self,
        bodies: Sequence[Body],
        joints: Sequence[Any],
        parameters: Sequence[Parameter],
        described: Sequence[Variable],
        states: Sequence[Variable],
        helpers: Iterable[sp.Expr],
    ) -> None:
        self.bodies, self.joints = list(bodies), list(joints)
        self.symbols = ModelSymbols(states, parameters)
        self.coordinates: dict[sp.Expr, Variable] = {}
        self.units: dict[sp.Expr, str] = {}
        self.forces: dict[str, Variable] = {}
        self.helpers: dict[sp.Expr, sp.Expr] = {symbol: symbol for symbol in helpers}
        self.requirements: list[Requirement] = []
        self.far_ends: list[sp.Expr] = []
        self.described = {variable.name: variable for variable in described}
        self.travels: dict[Any, sp.Expr] = {}
        self.closing: list[Any] = []
        self._angles: dict[Body, sp.Expr] = {}
        self._origins: dict[Body, Vector] = {}
        self._check_names()
        self._name_coordinates()
        self._check_inertias()
        self._place()

    def adopt(self, given: Any) -> sp.Expr:
        """Return a number, a `Parameter` or an expression in the mechanism's own symbols."""
        others = [*(force.symbol for force in self.forces.values()), *self.helpers]
        expr = self.symbols(given, others)
        # To SymPy, 0.0 is not 0, and 1.0·x is not x.
        return expr.xreplace(
            {n: sp.Integer(n) for n in expr.atoms(sp.Float) if float(n).is_integer()}
        )

    def angle(self, body: Body) -> sp.Expr:
        """Return the angle of a body's axes."""
        return sp.S.Zero if isinstance(body, Ground) else self._angles[self._known(body)]

    def origin(self, body: Body) -> Vector:
        """Return where a body's origin is."""
        return Vector() if isinstance(body, Ground) else self._origins[self._known(body)]

    def arm(self, point: Point) -> Vector:
        """Return the vector from a body's origin to one of its points."""
        return Vector.of(self.adopt(point.at[0]), self.adopt(point.at[1]), self.angle(point.body))

    def place(self, point: Point) -> Vector:
        """Return where a point is."""
        return self.origin(point.body) + self.arm(point)

    def is_shaken(self, point: Point) -> bool:
        """Tell whether a point is one of the ground's that is given a motion."""
        return isinstance(point.body, Ground) and self.arm(point).has(t)

    @staticmethod
    def centre(body: Body) -> Point:
        """Return a body's centre of mass."""
        return Point(body, "", body.centre)

    def heading(self, given: Any) -> sp.Expr:
        """Return the angle of a direction that was given as an angle, or as (x, y)."""
        if isinstance(given, tuple | list | sp.MatrixBase):
            return heading(*map(self.adopt, given))
        return self.adopt(given)

    def direction(self, given: Any, body: Body) -> Vector:
        """Return the unit vector for a direction in a body's axes."""
        return Vector.of(1, 0, self.angle(body) + self.heading(given))

    def force(self, given: Any, default: str, unit: str, description: str) -> sp.Symbol:
        """Return the symbol for one of a joint's forces: the one `given`, or else the default."""
        name = default if given is None else name_of(getattr(given, "symbol", given))
        if (
            name in self.forces
            or name in self.symbols.coordinates
            or name in self.symbols.parameters
        ):
            raise ModelError(f"{name} names the {description} and something else. Rename one.")
        symbol = given if isinstance(given, sp.Symbol) else sp.Symbol(name, real=True)
        known = given if isinstance(given, Variable) else self.described.get(name)
        self.forces[name] = known or Variable(symbol, unit, description)
        return self.forces[name].symbol

    def require_zero(self, misfit: sp.Expr, scale: sp.Expr, reason: str) -> None:
        """Refuse a geometry that does not fit, now or once its parameters have values."""
        if not misfit.free_symbols and abs(misfit) > 1e-6 * abs(self.sample(scale)):
            raise ModelError(reason)
        if misfit.free_symbols and sp.expand(misfit) != 0:
            self.requirements.append(Requirement(abs(misfit) <= 1e-6 * abs(scale), reason))

    def sample(
        self, expr: Any, pose: Mapping[sp.Expr, float] | None = None, exact: bool = False
    ) -> float:
        """Return a value in a `pose`, or else in one with nothing special about it.

        The parameters lie a little off their defaults unless `exact`, so that what holds only
        by a coincidence of those is not taken for a rule.
        """
        expr, numbers = sp.sympify(expr).xreplace(self.helpers), {}
        for leaf in leaves(expr):
            default = getattr(self.symbols.parameters.get(name_of(leaf)), "default", None)
            size = default.size if isinstance(default, Signal) else default
            chance = random.Random(name_of(leaf)).uniform(0.3, 0.9)
            near = size if exact or size is None else size * (1 + chance / 50) or chance / 1000
            numbers[leaf] = sp.Float((pose or {}).get(leaf, chance if near is None else near))
        value = complex(expr.xreplace(numbers))
        return float("nan") if value.imag else value.real

    def at_zero(self, expr: sp.Expr) -> sp.Expr:
        """Return the value where every coordinate is zero."""
        return expr.xreplace(dict.fromkeys([*self.coordinates, t], sp.S.Zero))

    def parallel(self, span: Vector, offset: sp.Expr = sp.S.Zero) -> Vector | None:
        """Return a fixed direction that `span` keeps to, `offset` to its left, if there is one."""
        zero = dict.fromkeys(self.coordinates, 0.0)
        for angle in dict.fromkeys([sp.S.Zero, *span.parts]):
            for along in (Vector.of(1, 0, angle), Vector.of(0, 1, angle)):
                reach = self.sample(span.dot(along), zero) or self.sample(span.dot(along))
                along *= 1 if reach > 0 else -1
                sideways = self.sample(along.cross(span) - offset)
                if not along.has(t) and abs(sideways) < 1e-9 * abs(reach):
                    return along
        return None

    def measure(self, what: Any) -> Measure:
        """Return the measure of a body's angle, a joint's motion, a pair, or an expression.

        Two points give their distance, and two bodies the angle of the second from the first.
        """
        if isinstance(what, Body):
            return Measure(self.angle(what), "rad", [Action.torque(what)])
        if any(what is joint for joint in self.joints):
            found: Measure = what.motion(self)
            return found
        if isinstance(what, tuple | list) and len(what) == 2:
            first, second = what
            if isinstance(first, Point) and isinstance(second, Point):
                return self._distance(first, second)
            if isinstance(first, Body) and isinstance(second, Body):
                actions = [Action.torque(first, -1), Action.torque(second)]
                return Measure(self.angle(second) - self.angle(first), "rad", actions)
            raise ModelError('Give two points, such as (ground["P"], rocker["C"]), or two bodies.')
        value = self.symbols.position(
            self.adopt(what).xreplace(self.helpers), "what a load acts on"
        )
        slopes = {q: slope for q in self.coordinates if (slope := value.diff(q)) != 0}
        actions = [a.scaled(slope) for q, slope in slopes.items() for a in self._conjugates[q]]
        units = {self.units[q] for q in slopes}
        return Measure(value, units.pop() if len(units) == 1 else None, actions)

    def _distance(self, first: Point, second: Point) -> Measure:
        span = self.place(second) - self.place(first)
        if along := self.parallel(span):
            length = span.dot(along)
        else:
            length = sp.sqrt(span.dot(span))
            along = span * (1 / length)
        ends = ((first, -along), (second, along))
        return Measure(length, "m", [Action.force(p.body, way, self.arm(p)) for p, way in ends])

    @cached_property
    def named_measures(self) -> list[Measure]:
        """The angles, travels and positions in which the coordinates were named."""
        found = [self.measure(body) for body in self.bodies]
        found += [joint.motion(self) for joint in self.travels]
        for body in self._roots:
            origin = self.origin(body)
            found += [
                Measure(origin.dot(way), "m", [Action.force(body, way, Vector())])
                for way in (RIGHT, UP)
            ]
        return found

    @cached_property
    def _conjugates(self) -> dict[sp.Expr, list[Action]]:
        """The actions of a unit load along each coordinate: for an elbow's angle, two torques."""
        measures = self.named_measures
        slopes = sp.Matrix([each.value for each in measures]).jacobian(list(self.coordinates))
        chosen = list(slopes.T.rref()[1])
        inverse = slopes[chosen, :].inv()
        return {
            q: [
                a.scaled(w)
                for w, i in zip(row, chosen, strict=True)
                if w
                for a in measures[i].actions
            ]
            for q, row in zip(self.coordinates, inverse.tolist(), strict=True)
        }

    def _known(self, body: Body) -> Body:
        if not any(body is each for each in self.bodies):
            name = getattr(body, "name", body)
            raise ModelError(
                f"The {name!s:.40} is used, but is not among the mechanism's `bodies`."
            )
        return body

    def _check_names(self) -> None:
        for kind, things in (("bodies", self.bodies), ("joints", self.joints)):
            names = [identifier(each.name) for each in things]
            for name in (name for name in names if names.count(name) > 1):
                raise ModelError(f"Two {kind} are called {name!r}. Rename one.")
        for joint in self.joints:
            joined = [
                body if isinstance(body, Ground) else self._known(body) for body in joint.bodies
            ]
            if len(joined) > 1 and len(set(joined)) == 1:
                raise ModelError(f'"{joint.name}" joins the {joined[0].name} to itself.')

    def _check_inertias(self) -> None:
        for body in self.bodies:
            for what, size in (("mass", body.mass), ("inertia", body.inertia)):
                if (value := self.adopt(size)).is_number and not (
                    value.is_nonnegative and value.is_finite
                ):
                    raise ModelError(f"The {body.name}'s {what} is {size}. Make it zero or more.")

    def _coordinate(self, given: Any, default: str, unit: str, description: str) -> sp.Expr:
        """Return what the user gave for an angle or a length, and learn the coordinates in it."""
        if isinstance(given, Variable) and not isinstance(given, Parameter):
            self.described[given.name], given = given, given.symbol
        given = sp.Function(identifier(default))(t) if given is None else given
        for leaf in sorted(leaves(given) if isinstance(given, sp.Expr) else (), key=str):
            if time_order(leaf) == 0 and name_of(leaf) not in self.symbols.coordinates:
                variable = self.described.get(name_of(leaf), Variable(leaf, unit, description))
                symbol = self.symbols.add_coordinate(Variable(leaf))
                self.units[symbol] = unit
                self.coordinates[symbol] = replace(variable, symbol=symbol)
        value = self.adopt(given)
        if value.has(t) and any(value.diff(q).has(t) for q in self.coordinates):
            raise ModelError(f"Write the {description} as a plain sum of coordinates, not {value}.")
        if value.xreplace(dict.fromkeys(self.coordinates, sp.S.Zero)).has(t):
            raise ModelError(f"Give the {description} a symbol, and its motion with ck.Prescribed.")
        return value

    def _name_coordinates(self) -> None:
        placing = [joint for joint in self.joints if joint.travel_unit]

        def name(bodies: Iterable[Body], joints: Iterable[Any]) -> None:
            for body in bodies:
                self._angles[body] = self._coordinate(
                    body.angle, f"theta_{body.name}", "rad", f"{body.name} angle"
                )
            for joint in joints:
                letter = "s" if joint.travel_unit == "m" else "phi"
                self.travels[joint] = self._coordinate(
                    joint.travel, f"{letter}_{joint.name}", joint.travel_unit, joint.travel_words
                )

        name(
            (body for body in self.bodies if body.angle is not None),
            (joint for joint in placing if joint.travel is not None),
        )
        for body in (body for body in self.bodies if body.position):
            self._origins[body] = self._free_origin(body)
        guided = {j.bodies[1]: j.bodies[0] for j in reversed(self.joints) if j.holds_angle}
        wheels = {point.body for joint in self.joints for point, _ in joint.wheels}
        for body in self.bodies:
            chain = [body]
            while chain[-1] not in self._angles and guided.get(chain[-1], body) not in chain:
                chain.append(guided[chain[-1]])
            if (base := chain[-1]) not in self._angles:
                is_particle = base.inertia == 0 and base not in {*wheels, *guided.values()}
                is_particle &= all(tuple(at) == tuple(base.centre) for at in base.points.values())
                if isinstance(base, Ground) or is_particle:
                    self._angles[base] = sp.S.Zero
                else:
                    name([base], [])
            self._angles[body] = self._angles[base]
        name([], (joint for joint in placing if joint.travel is None))

    def _free_origin(self, body: Body) -> Vector:
        x, y = (
            self._coordinate(given, f"{axis}_{body.name}", "m", f"{body.name} {word}")
            for given, axis, word in zip(
                body.position or (None, None), "xy", ("position", "height"), strict=True
            )
        )
        return Vector.of(x, y)

    def _place(self) -> None:
        """Place the bodies outwards from the ground, by the shortest way."""
        self._roots = list(self._origins)
        depths = dict.fromkeys(self._roots, 0)
        self.closing = [joint for joint in self.joints if joint.places]

        def depth(body: Body) -> int | None:
            return 0 if isinstance(body, Ground) else depths.get(body)

        while waiting := [body for body in self.bodies if body not in depths]:
            # A slide between moving bodies comes last: closing a loop, it gives one constraint.
            steps = [
                (bool(joint.travel_unit and near), near, i, joint)
                for i, joint in enumerate(self.closing)
                if (reached := [d for d in map(depth, joint.bodies) if d is not None])
                for near in reached * (len(reached) == 1)
            ]
            if not steps:
                self._origins[waiting[0]], depths[waiting[0]] = self._free_origin(waiting[0]), 0
                self._roots.append(waiting[0])
                continue
            _, near, _, joint = min(steps)
            (first, second), offset = joint.ends, joint.offset(self)
            if depth(first.body) is None:
                first, second, offset = second, first, -offset
            self._origins[second.body] = self.place(first) + offset - self.arm(second)
            depths[second.body] = near + 1
            self.closing.remove(joint)
