"""Put bodies, joints and loads together, and add up the energies that make them a `Model`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp
from scipy.optimize import root

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Ground
from coursekit.modelling.calculus import time_derivative
from coursekit.modelling.elements import Element, with_new_name
from coursekit.modelling.joints import Pin, Slot
from coursekit.modelling.kinematics import Kinematics, Motion
from coursekit.modelling.layout import Arrow, Layout, identifier
from coursekit.modelling.loads import Load
from coursekit.modelling.model import Model, multipliers
from coursekit.modelling.newton import FreeBody, Statics
from coursekit.modelling.notation import Equation, leaves, name_of, t
from coursekit.modelling.quantities import InputRate, Variable
from coursekit.modelling.rotors_and_sliders import DrawnContacts, DrawnLoads
from coursekit.modelling.signals import finite_number
from coursekit.modelling.symbols import by_name
from coursekit.modelling.vectors import Vector


class Assembly:
    """All that is known about a mechanism, before its coordinates are reduced.

    Attributes
    ----------
    layout, kinematics
        Where the bodies are, and how their coordinates move together.
    applied, reactions
        The arrows of the loads, and those of the joints.
    bodies
        Each body cut free.
    elements
        The loads that have a name in a run, by the symbol that labels their arrow.
    """

    def __init__(
        self,
        layout: Layout,
        loads: Sequence[Load],
        states: Mapping[Variable, Any],
        helpers: Mapping[Variable, sp.Expr],
        free: Sequence[str] | None,
        guess: Mapping[Any, float] | None,
    ) -> None:
        self.layout, self._helpers = layout, list(helpers)
        connections = [joint.connect(layout) for joint in layout.joints]
        self.reactions = [arrow for _, arrows in connections for arrow in arrows]
        layout.helpers = {each.symbol: layout.adopt(value) for each, value in helpers.items()}
        self.elements: dict[sp.Symbol, Element] = {}
        self.applied = [arrow for load in loads for arrow in self._arrows(load)]
        self.states = {state: layout.adopt(rate) for state, rate in states.items()}
        self._check_loads()
        names = [name_of(q) for q in layout.coordinates]
        given = by_name(guess, "guess", "coordinate", names)
        self.guess = {k: finite_number(f"The guess for {k}", v) for k, v in given.items()}
        arrows = [*self.applied, *self.reactions]
        self.bodies = [FreeBody(body, layout, arrows) for body in layout.bodies]
        self.statics = Statics(layout, [law for b in self.bodies for law in b.laws], self.reactions)
        constraints = [each for found, _ in connections for each in found]
        self.kinematics = Kinematics(layout, constraints, free, self.guess)

    def _arrows(self, load: Load) -> list[Arrow]:
        layout = self.layout
        if isinstance(load, Element):
            known = [*layout.coordinates, *layout.helpers, *self.elements]
            load = with_new_name(
                load, {*map(name_of, known), *layout.forces, *layout.symbols.parameters}
            )
            levels = {key: layout.adopt(level) for key, level in load.levels.items()}
            resolved = replace(load, on=layout.measure(load.on).value, **levels)
            self.elements[sp.Symbol(load.name, real=True)] = resolved
        arrows = load.arrows(layout)
        parameters = layout.symbols.parameters
        for leaf in sorted(
            {leaf for a in arrows if a.kind == "damper" for leaf in leaves(a.size)}, key=str
        ):
            moving = parameters.get(name_of(leaf).removesuffix("_dot"))
            if leaf.is_Symbol and leaf.name.endswith("_dot") and moving:
                parameters[leaf.name] = InputRate(
                    leaf, moving.unit and f"{moving.unit}/s", f"rate of {moving.name}"
                )
        return arrows

    def _check_loads(self) -> None:
        forces = [arrow.size for arrow in self.reactions]
        smooth = [element.force for element in self.elements.values()]
        for size in [*(arrow.size for arrow in self.applied), *smooth, *self.states.values()]:
            if size.xreplace(self.layout.helpers).has(*forces):
                raise ModelError(
                    f"{size!s:.60} depends on a joint's force. Only the dry friction of "
                    "ck.Friction may, with no `smoothing`."
                )

    def is_support(self, arrow: Arrow) -> bool:
        """Tell whether an arrow is the reaction of a bearing or a guide on the ground."""
        joint = arrow.source
        return isinstance(joint, Pin | Slot) and any(isinstance(b, Ground) for b in joint.bodies)

    @cached_property
    def transmitted(self) -> list[Arrow]:
        """The joints' forces that enter the equations which govern the motion."""
        used = {leaf for b in self.bodies for law in b.governing for leaf in leaves(law.residual)}
        return [arrow for arrow in self.reactions if arrow.size in used]

    @cached_property
    def joint_forces(self) -> set[str]:
        """The names under which a run may report the joints' forces."""
        joints = self.layout.joints
        return {
            *self.layout.forces,
            *(f"{identifier(j.name)}_{axis}" for j in joints for axis in "xy"),
        }

    def written_out(self, expr: sp.Expr) -> sp.Expr:
        """Replace each element's label by its force, and each state's rate by its formula."""
        forces = {label: element.force for label, element in self.elements.items()}
        rates = {state.symbol.diff(t): rate for state, rate in self.states.items()}
        return sp.sympify(expr).xreplace(forces).xreplace(rates)

    def generalised(self, arrows: Sequence[Arrow], q: sp.Expr) -> sp.Expr:
        """Return the virtual work of some arrows for each unit of one coordinate."""
        return sp.Add(
            *(
                arrow.size * body.effect(action, q)
                for body in self.bodies
                for arrow, action in body.actions
                if any(arrow is each for each in arrows)
            )
        )

    def _energy(self, *kinds: str) -> sp.Expr:
        return sp.Add(*(arrow.energy for arrow in self.applied if arrow.kind in kinds))

    def model(self, name: str, motion: Motion | None = None) -> Model:
        """Return the model in the coordinates that `motion` leaves, by default the usual ones."""
        layout, kinematics = self.layout, self.kinematics
        motion = kinematics.motion if motion is None else motion
        kept = [q for q in dict.fromkeys([*kinematics.q, *layout.coordinates]) if q not in motion]

        def placed(expr: sp.Expr) -> sp.Expr:
            return kinematics.placed(self.written_out(expr), motion)

        drives = [arrow for arrow in self.applied if arrow.kind == "drive"]
        pushes = {u: placed(self.generalised(drives, u)) for u in layout.coordinates}
        forces = {
            q: sp.Add(*(push * motion.get(u, u).diff(q) for u, push in pushes.items() if push != 0))
            for q in kept
        }
        dissipation = placed(self._energy("damper"))
        model = Model(
            name,
            [layout.coordinates[q] for q in kept],
            list(layout.symbols.parameters.values()),
            kinetic=placed(sp.Add(*(body.kinetic for body in self.bodies))),
            potential=placed(self._energy("spring", "weight")),
            dissipation=dissipation,
            forces=forces,
            constraints=[each.gap for each in kinematics.unsolved],
            outputs={key: placed(value) for key, value in self._outputs(kept, motion).items()},
            guess={key: value for key, value in self.guess.items() if key in map(name_of, kept)},
            heat=2 * dissipation,
            assembly=self,
        ).with_states({state: placed(rate) for state, rate in self.states.items()})
        return model.attach(
            *(
                replace(e, on=placed(e.on), **{key: placed(x) for key, x in e.levels.items()})
                for e in self.elements.values()
            )
        )

    def _outputs(self, kept: Sequence[sp.Expr], motion: Motion) -> dict[Variable, sp.Expr]:
        layout, unsolved = self.layout, self.kinematics.unsolved
        outputs: dict[Variable, sp.Expr] = {}
        for q, variable in layout.coordinates.items():
            if q in motion:
                rates = (variable, variable.rate(1), variable.rate(2))
                outputs |= {v: time_derivative(motion[q], order) for order, v in enumerate(rates)}
        pairs = zip(multipliers(len(unsolved)), unsolved, strict=True)
        known = [Equation.of(multiplier, each.force) for multiplier, each in pairs if each.force]
        solution = self.statics.solve(kept, known)
        if len(solution.left) > len(kept) - len(unsolved) + len(known):
            name = solution.left[-1].body.name  # type: ignore[union-attr]
            raise ModelError(
                f"No joint holds the {name} as its `angle` or `position` says. Give it a "
                "coordinate of its own, or add the joint."
            )
        forces = {
            force.symbol: solution.forces.get(force.symbol, sp.S.Zero)
            for force in layout.forces.values()
        }
        outputs |= {force: forces[force.symbol] for force in layout.forces.values()}
        taken = {*layout.forces, *layout.symbols.parameters, *layout.symbols.coordinates}
        for joint in layout.joints:
            on_second = [
                action.direction * forces[arrow.size]
                for arrow in self.reactions
                for action in arrow.actions
                if arrow.source is joint and action.direction and joint.bodies[1:] == [action.body]
            ]
            for axis, value in zip("xy", sum(on_second, Vector()).xy, strict=True):
                if on_second and (name := f"{identifier(joint.name)}_{axis}") not in taken:
                    words = f"{joint.name} force along {axis}"
                    outputs[Variable(sp.Symbol(name, real=True), "N", words)] = value
        return outputs | {v: layout.helpers[v.symbol].xreplace(forces) for v in self._helpers}

    def telling_pose(self) -> dict[str, float]:
        """Return the free coordinates in a pose for a picture: at zero, a linkage lies flat."""
        is_sprung = any(arrow.kind == "spring" for arrow in self.applied)
        is_linkage = self.kinematics.reaches or self.kinematics.unsolved
        turn = 0.9 if is_linkage else 0.0 if is_sprung else 0.5
        turns = {
            name_of(q): turn * (1 + i % 2 / 2) * (self.layout.units[q] == "rad")
            for i, q in enumerate(self.kinematics.free)
        }
        return turns | {name: value for name, value in self.guess.items() if name in turns}

    def resting_pose(self) -> dict[sp.Expr, float] | None:
        """Return every coordinate in some pose at rest, or None if that needs more values."""
        layout, kinematics = self.layout, self.kinematics
        if any(each.default is None for each in layout.symbols.parameters.values()):
            return None
        still = [t, *(q.diff(t) for q in layout.coordinates), *(s.symbol for s in self.states)]
        pose = dict.fromkeys([*still, *(e.switched_force for e in self.elements.values())], 0.0)
        rough = self.guess | self.telling_pose()
        pose |= {q: rough.get(name_of(q), 0.0) for q in kinematics.q}
        others = [q for q in kinematics.q if q not in kinematics.free]

        def gaps(values: Sequence[float]) -> list[float]:
            pose.update(zip(others, map(float, values), strict=True))
            return [layout.sample(each.gap, pose, exact=True) for each in kinematics.unsolved]

        if others and not max(map(abs, gaps(root(gaps, [pose[q] for q in others]).x))) < 1e-8:
            return None
        return pose | {q: layout.sample(f, pose, exact=True) for q, f in kinematics.motion.items()}

    @cached_property
    def geometry(self) -> set[str]:
        """The names of the parameters that say where things are, and so must be constants."""
        layout = self.layout
        vectors = [*map(layout.origin, layout.bodies)]
        vectors += [action.arm for arrow in self.applied for action in arrow.actions]
        vectors += [
            layout.place(end)
            for arrow in self.applied
            for end in getattr(arrow.source, "between", None) or ()
            if arrow.kind == "damper" and hasattr(end, "at")
        ]
        parts = [sp.Tuple(angle, *pair) for each in vectors for angle, pair in each.parts.items()]
        return {
            name_of(leaf)
            for part in [*parts, *self.kinematics.motion.values()]
            for leaf in leaves(part)
        }

    @cached_property
    def given_motions(self) -> list[tuple[str, sp.Expr]]:
        """The positions outside the machine whose speeds it feels, each with its name in words."""
        layout = self.layout
        ends = [
            end for j in layout.joints for end in getattr(j, "ends", ()) if layout.is_shaken(end)
        ]
        return [
            *(("a damper's far end", position) for position in layout.far_ends),
            *((f"the ground's point {end.name}", layout.adopt(x)) for end in ends for x in end.at),
        ]

    def check_drawn_loads(self, declared: Sequence[str]) -> None:
        """Refuse loads drawn by hand that disagree with the constraints, or with their energies."""
        layout, kinematics = self.layout, self.kinematics
        drawn = [
            a
            for a in [*self.applied, *self.reactions]
            if isinstance(a.source, DrawnLoads | DrawnContacts)
        ]
        parts = [*(a.size for a in drawn), *(act.moment for a in drawn for act in a.actions)]
        parts += [*kinematics.motion.values(), *(body.kinetic for body in self.bodies)]
        for leaf in sorted({leaf for part in parts for leaf in leaves(part)}, key=str):
            parameter = layout.symbols.parameters.get(name_of(leaf))
            if (
                parameter
                and parameter.name not in declared
                and not isinstance(parameter, InputRate)
            ):
                raise ModelError(f"{leaf} is used but not declared. List it as a Parameter.")
        works = [
            (u, part)
            for u in layout.coordinates
            for arrow in drawn
            if arrow.kind != "drive"
            for part in (
                self.generalised([arrow], u),
                arrow.energy.diff(u.diff(t) if arrow.kind == "damper" else u),
            )
            if part != 0
        ]
        for q in kinematics.free:
            values = [
                layout.sample(kinematics.placed(part) * kinematics.placed(u).diff(q), exact=True)
                for u, part in works
            ]
            if abs(sum(values)) > 1e-9 * sum(map(abs, values)):
                forces = ", ".join(arrow.name for arrow in drawn if arrow.kind == "constraint")
                raise ModelError(
                    "The loads inside this mechanism make or destroy energy. Check that each Contact "
                    f"({forces or 'none here'}) has the right direction and lever "
                    "arm on both bodies, and that a spring or damper between bodies is listed on both."
                )
