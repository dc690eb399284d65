"""A mechanism described once, by its bodies, from which everything else is computed."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.bodies import Body
from coursekit.modelling.calculus import substitute, time_derivative
from coursekit.modelling.elimination import Elimination, Motion, eliminate, solve_forces
from coursekit.modelling.model import Model, Trial
from coursekit.modelling.notation import Equation, leaves, name_of, t
from coursekit.modelling.quantities import Parameter, Requirement, Variable
from coursekit.modelling.reflection import Reflection, reflect


class Mechanism(Model):
    """Rigid bodies, the loads on them, and the constraints that join them.

    Parameters
    ----------
    name
        A title, such as "Rack and pinion".
    parameters
        Every constant and input.
    bodies
        `Rotor` objects and `Slider` objects, each with its loads.
    follows
        The constraints, as each driven coordinate in terms of the free ones: ``{x: r * theta}``.
    contacts
        The constraint forces that the bodies' `Contact` objects use.
    angles
        Helper quantities that those contacts use, such as a rod's tilt, with their values.
    inverse
        The free coordinate in terms of a driven one, where the constraint is not linear.
    requirements
        Inequalities that the parameters must meet.
    trial
        The experiment that explorers and the checker run.
    picture
        A function from the values (``v.r``, ``v.theta``) to a `coursekit.drawing.Scene`.
    """

    def __init__(
        self,
        name: str,
        parameters: Sequence[Parameter],
        bodies: Sequence[Body],
        follows: Motion | None = None,
        contacts: Sequence[Variable] = (),
        *,
        angles: Mapping[Variable, sp.Expr] | None = None,
        inverse: Motion | None = None,
        requirements: Sequence[Requirement] = (),
        trial: Trial | None = None,
        picture: Callable[[Any], Any] | None = None,
    ) -> None:
        self.bodies = tuple(bodies)
        self.follows = dict(follows or {})
        self.contacts = tuple(contacts)
        self.angles = dict(angles or {})
        self.inverse = dict(inverse or {})
        self._check_declared(parameters)
        free = [body for body in bodies if body.q not in self.follows]
        model = self._model(name, parameters, free, self.follows)
        trial = trial or Trial()
        chosen = replace(model, requirements=requirements, trial=trial, picture=picture)
        super().__init__(**vars(chosen))
        self._check_ideal()

    def free_body(self, body: str) -> Equation:
        """Return Newton's law for the body with this name, constraint forces included."""
        names = [each.name for each in self.bodies]
        if body not in names:
            raise ModelError(unknown_name("body", body, names))
        return self.bodies[names.index(body)].equation()

    def eliminate(self, coordinate: Any = None) -> Elimination:
        """Derive the equation of motion from the free bodies, keeping `coordinate`."""
        body, motion = self._seen_from(coordinate)
        forces = [contact.symbol for contact in self.contacts]
        return eliminate(self.bodies, body, forces, motion, self._angle_values)

    def equation(self, coordinate: Any = None) -> Equation:
        """Return the equation of motion in `coordinate`, by default the free one."""
        return self.eliminate(coordinate).equation

    def reflect(self, coordinate: Any = None) -> Reflection:
        """Return the inertia, damping and stiffness that `coordinate` feels."""
        return reflect(self.bodies, *self._seen_from(coordinate))

    def position(self, coordinate: Any, of: Any = None) -> sp.Expr:
        """Return `coordinate` as a function of the coordinate `of`, by default the free one."""
        return self._seen_from(of)[1][self._body(coordinate).q]

    def gain(self, coordinate: Any, of: Any = None) -> sp.Expr:
        """Return how far `coordinate` moves for each unit of `of`, by default the free one."""
        return self.position(coordinate, of).diff(self._seen_from(of)[0].q)

    def in_terms_of(self, coordinate: Any) -> Model:
        """Return the same system as a model whose one coordinate is `coordinate`."""
        body, motion = self._seen_from(coordinate)
        if body.q in self.q:
            return self
        follows = {q: position for q, position in motion.items() if q != body.q}
        model = self._model(self.name, self.parameters, [body], follows)
        return replace(
            model, requirements=self.requirements, trial=self.trial, picture=self.picture
        )

    @cached_property
    def _angle_values(self) -> Motion:
        return {angle.symbol: value for angle, value in self.angles.items()}

    def _model(
        self, name: str, parameters: Sequence[Parameter], free: Sequence[Body], follows: Motion
    ) -> Model:
        """Add up the energies and outputs in terms of the `free` bodies' coordinates."""
        loads = [(body, load) for body in self.bodies for load in body.loads]

        def reduced(expr: sp.Expr) -> sp.Expr:
            return substitute(sp.sympify(expr).xreplace(self._angle_values), follows)

        def energy(*kinds: str) -> sp.Expr:
            return reduced(sum(load.energy for _, load in loads if load.kind in kinds))

        power = reduced(sum(b.effect(each) * b.speed for b, each in loads if each.kind == "drive"))
        driven = [body for body in self.bodies if body.q in follows]
        outputs = {angle: reduced(value) for angle, value in self.angles.items()}
        for body in driven:
            motion = [body.coordinate, body.coordinate.rate(1), body.coordinate.rate(2)]
            outputs |= {v: time_derivative(follows[body.q], n) for n, v in enumerate(motion)}
        contacts = {contact.symbol: contact for contact in self.contacts}
        for _, force, value in solve_forces(driven, list(contacts)):
            outputs[contacts[force]] = reduced(value)
        return Model(
            name,
            [body.coordinate for body in free],
            parameters,
            kinetic=reduced(sum(body.inertia * body.speed**2 / 2 for body in self.bodies)),
            potential=energy("spring", "weight"),
            dissipation=energy("damper"),
            forces={body.q: sp.diff(power, body.speed) for body in free},
            outputs=outputs,
        )

    def _body(self, coordinate: Any) -> Body:
        bodies = {body.coordinate.name: body for body in self.bodies}
        if name_of(coordinate) not in bodies:
            raise ModelError(unknown_name("coordinate", name_of(coordinate), bodies))
        return bodies[name_of(coordinate)]

    def _seen_from(self, coordinate: Any) -> tuple[Body, Motion]:
        """Return the body that has `coordinate`, and every coordinate as a function of it."""
        if len(self.q) != 1:
            raise ModelError(
                f"This mechanism has {len(self.q)} free coordinates, so no single one describes "
                "it. Use free_body(name) or lagrange()."
            )
        free = self.q[0]
        body = self._body(free if coordinate is None else coordinate)
        motion = {free: free, **self.follows}
        if body.q == free:
            return body, motion
        gain = motion[body.q].diff(free)
        if not gain.has(free):
            back = (body.q - motion[body.q].subs(free, 0)) / gain
        elif free in self.inverse and self.inverse[free].has(body.q):
            back = self.inverse[free]
        else:
            raise ModelError(
                f"One value of {name_of(body.q)} may belong to several of {name_of(free)}. "
                f"Keep {name_of(free)}, or choose a branch with the mechanism's `inverse`."
            )
        return body, {q: f.xreplace({free: back}) for q, f in motion.items()} | {body.q: body.q}

    def _check_declared(self, parameters: Sequence[Parameter]) -> None:
        declared = [*parameters, *self.contacts, *self.angles]
        known = {t, *(variable.symbol for variable in declared)}
        known |= {time_derivative(body.q, order) for body in self.bodies for order in range(3)}
        parts = [*self.follows.values(), *self.follows]
        for body in self.bodies:
            parts += [
                sp.sympify(body.inertia),
                *(body.effect(load, tidy=False) for load in body.loads),
            ]
        if stray := sorted(name_of(leaf) for part in parts for leaf in leaves(part) - known):
            raise ModelError(f"{stray[0]} is used but not declared. List it as a Parameter.")

    def _check_ideal(self) -> None:
        """Refuse a description whose arrows disagree with its constraints or its energies."""
        forces = [contact.symbol for contact in self.contacts]
        stored = sp.Add(*(e.energy for b in self.bodies for e in b.loads if e.kind != "damper"))
        lost = sp.Add(*(e.energy for b in self.bodies for e in b.loads if e.kind == "damper"))
        powers = [
            body.speed * part
            for body in self.bodies
            for part in (
                *(body.effect(load, tidy=False) for load in body.loads if load.kind != "drive"),
                sp.diff(stored, body.q),
                sp.diff(lost, body.speed),
            )
        ]
        powers = [substitute(p.xreplace(self._angle_values), self.follows) for p in powers]
        draw = random.Random(0).uniform
        point = {leaf: draw(0.3, 0.9) for p in powers for leaf in sorted(leaves(p), key=str)}
        point |= {p.symbol: p.default for p in self.parameters if isinstance(p.default, float)}
        numbers = {leaf: sp.Float(value) for leaf, value in point.items()}
        values = [complex(power.xreplace(numbers)) for power in powers]
        if abs(sum(values)) > 1e-9 * sum(map(abs, values)):
            raise ModelError(
                "The loads inside this mechanism make or destroy energy. Check that each Contact "
                f"({', '.join(map(str, forces)) or 'none here'}) has the right direction and lever "
                "arm on both bodies, and that a spring or damper between bodies is listed on both."
            )
