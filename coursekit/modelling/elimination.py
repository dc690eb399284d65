"""Newton's route: from the equations of each body to the equations of motion, a step at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.assembly import Assembly
from coursekit.modelling.calculus import substitute, time_derivative
from coursekit.modelling.joints import Rod
from coursekit.modelling.kinematics import listed
from coursekit.modelling.newton import Law, Solution, Statics
from coursekit.modelling.notation import Equation, latex, leaves, name_of, t
from coursekit.modelling.reflection import Viewpoint, aligned, reflect
from coursekit.modelling.standard_form import coefficients, standard_form

LONGEST = 150  # operations in the solved forces; beyond that they would fill a page


@dataclass(frozen=True)
class Step:
    """One move of a derivation: what is done, the equations it gives, and the bodies it uses."""

    text: str
    equations: Sequence[Equation]
    bodies: Sequence[str] = ()


class Elimination:
    """The derivation of a mechanism's equations of motion, which a notebook displays in full."""

    def __init__(self, assembly: Assembly, seen: Viewpoint | None) -> None:
        self._assembly, self._seen, self._kinematics = assembly, seen, assembly.kinematics
        self._motion = seen.motion if seen else self._kinematics.motion
        self._kept = [seen.q] if seen else self._kinematics.free
        self._laws = [law for body in assembly.bodies for law in body.governing]
        layout = assembly.layout
        rods = {
            q for j, value in layout.travels.items() if isinstance(j, Rod) for q in leaves(value)
        }
        # A light rod's angle only helps to resolve its force.
        self._driven = [q for q in layout.coordinates if q in self._motion and q not in rods]
        self._varies = (
            seen is not None
            and not (self._kinematics.unsolved or seen.is_driven)
            and any(seen.gains[q].has(t) for q in self._driven)
        )
        # A gain that varies is shown by name, x′(θ), since written out it would fill the page.
        self._named = {
            q: sp.Function(name_of(q))(seen.q)
            if seen and self._varies and seen.gains[q].has(t)
            else self._motion[q]
            for q in self._driven
        }

    def _placed(self, expr: sp.Expr) -> sp.Expr:
        return self._kinematics.placed(self._assembly.written_out(expr), self._motion)

    @cached_property
    def equations(self) -> list[Equation]:
        """The equation of motion of each free coordinate."""
        assembly, seen = self._assembly, self._seen
        if self._kinematics.unsolved:
            if seen is None or seen.is_driven:
                raise ModelError("These loops have no closed form. Use lagrange(), or simulate.")
            return [self._with_named_inertia(reflect(assembly, seen).equation())]
        # Weighed by the gains, the laws add up to a sum in which no joint's force is left.
        laws = {
            u: sp.Add(*(body.inertial(u) for body in assembly.bodies))
            - assembly.generalised(assembly.applied, u)
            for u in assembly.layout.coordinates
        }
        sums = [
            sp.Add(*(self._motion.get(u, u).diff(q) * self._placed(law) for u, law in laws.items()))
            for q in self._kept
        ]
        found = [
            _tidied(standard_form(each, leading=q.diff(t, 2)), self._kept)
            for each, q in zip(sums, self._kept, strict=True)
        ]
        return [self._with_named_inertia(found[0])] if self._varies else found

    @property
    def equation(self) -> Equation:
        """The equation of motion, where there is one freedom."""
        if len(self.equations) != 1:
            raise ModelError(
                f"There are {len(self.equations)} equations of motion. Use `equations`."
            )
        return self.equations[0]

    def _with_named_inertia(self, equation: Equation) -> Equation:
        return Equation.of(
            equation.lhs, equation.rhs, aligned([latex(line) for line in self._collected])
        )

    @cached_property
    def _collected(self) -> list[Equation]:
        """The equation of motion with its varying inertia kept whole, and then that inertia."""
        seen = self._seen
        assert seen
        others = [
            q for q in self._assembly.layout.coordinates if q != seen.q and seen.gains[q].has(t)
        ]
        reflected = reflect(
            self._assembly, seen, {q: sp.Function(name_of(q))(seen.q) for q in others}
        )
        whole = sp.Function(reflected.names[0])(seen.q)
        return [
            Equation.of(reflected.left_side(whole), reflected.drive),
            Equation.of(whole, reflected.inertia),
        ]

    @cached_property
    def _solution(self) -> Solution:
        assembly = self._assembly
        return Statics(assembly.layout, self._laws, assembly.transmitted).solve(self._kept)

    @cached_property
    def forces(self) -> Mapping[str, sp.Expr]:
        """Each force that had to be eliminated, by name, in terms of the motion."""
        return {
            name_of(force): self._placed(value) for force, value in self._solution.forces.items()
        }

    @cached_property
    def steps(self) -> list[Step]:
        """The derivation."""
        found = [
            Step(
                f"Newton's law for the {body.name}.",
                [law.equation for law in body.governing],
                [body.name],
            )
            for body in self._assembly.bodies
        ]
        found += self._geometry()
        is_long = (
            bool(self._kinematics.unsolved)
            or sp.count_ops(list(self._solution.forces.values())) > LONGEST
        )
        return [*found, *(self._linear_system() if is_long else self._substitution())]

    def _geometry(self) -> Iterator[Step]:
        layout, gaps = self._assembly.layout, [each.gap for each in self._kinematics.unsolved]
        if not (self._motion or gaps):
            return
        helpers = {q: self._placed(q) for q in [*self._motion, *layout.helpers]}
        used = {leaf for law in self._laws for leaf in leaves(law.residual)}
        shown = [*self._driven, *(q for q in helpers if q in used and q not in self._driven)]
        count = len(self._kept) + len(self._driven) + len(gaps) + len(self._assembly.transmitted)
        yield Step(
            f"The geometry completes {count} equations in {count} unknowns.",
            [*(Equation.of(q, helpers[q]) for q in shown), *(Equation.of(gap, 0) for gap in gaps)],
        )
        rates = [
            Equation.of(q.diff(t, order), time_derivative(position, order))
            for q, position in self._named.items()
            for order in (1, 2)
        ]
        rates += [Equation.of(gap.diff(t, 2), 0) for gap in gaps]
        yield Step(
            f"Differentiate the constraint{'s' * (len(shown) + len(gaps) > 2)} twice.", rates
        )

    def _substitution(self) -> Iterator[Step]:
        solution, kept = self._solution, ", ".join(f"${latex(q)}$" for q in self._kept)
        for laws, found in solution.steps:
            forces = listed([f"${latex(force)}$" for force in found])
            text = f"Solve {_owned(laws)} for {forces}{', together' * (len(laws) > 1)}."
            yield Step(text, [Equation.of(*pair) for pair in found.items()], _names(laws))
        are_several = len(solution.forces) > 1
        if solution.forces and solution.left:
            gone = "forces are" if are_several else "force is"
            yield Step(
                f"Put that into {_owned(solution.left)}. The constraint {gone} gone.",
                [
                    Equation.of(law.equation.lhs, law.equation.rhs.xreplace(solution.forces))
                    for law in solution.left
                ],
                _names(solution.left),
            )
        if self._varies and (ratios := self._lever_ratios()):
            yield Step("The lever ratio in that equation is the gain of the constraint.", ratios)
        if self._kept:
            final = self._collected if self._varies else self.equations
            yield Step(f"Write every motion in terms of {kept}, and collect.", final)
        if solution.forces:
            yield Step(
                f"Once the motion is known, recover the constraint force{'s' * are_several}.",
                [
                    Equation.of(f, substitute(value, self._named))
                    for f, value in solution.forces.items()
                ],
            )

    def _lever_ratios(self) -> list[Equation]:
        """Return the factor on each other body's m·ẍ in the kept law, which is that body's gain."""
        (law,), bodies = self._solution.left, self._assembly.bodies
        combined = law.equation.rhs.xreplace(self._solution.forces)
        if any(len(body.governing) > 1 for body in bodies):
            return []
        return [
            Equation.of(
                -combined.diff(b.q.diff(t, 2)) / b.inertia, self._named[b.q].diff(self._kept[0])
            )
            for b in bodies
            if b.q in self._named and b.inertia != 0
        ]

    @cached_property
    def linear_system(self) -> tuple[sp.Matrix, sp.Matrix, sp.Matrix]:
        """Newton's laws and the constraints as (A, x, b), where x holds the accelerations and forces."""
        assembly, kinematics = self._assembly, self._kinematics
        laws = [
            *self._laws,
            *Statics(assembly.layout, self._laws, assembly.transmitted).load_sharing(),
        ]
        rows = [assembly.written_out(law.residual) for law in laws]
        rows += [
            q.diff(t, 2) - time_derivative(position, 2) for q, position in self._motion.items()
        ]
        rows += [each.gap.diff(t, 2) for each in kinematics.unsolved]
        unknowns = [
            *(q.diff(t, 2) for q in assembly.layout.coordinates),
            *(a.size for a in assembly.transmitted),
        ]
        plain = [sp.Dummy() for _ in unknowns]
        system = sp.Matrix(rows).xreplace(dict(zip(unknowns, plain, strict=True)))
        return (
            system.jacobian(plain),
            sp.Matrix(unknowns),
            -system.xreplace(dict.fromkeys(plain, sp.S.Zero)),
        )

    def _linear_system(self) -> Iterator[Step]:
        matrix, unknowns, right = self.linear_system
        names = listed([f"${latex(each)}$" for each in unknowns])
        yield Step(
            f"Solved in symbols, these would fill a page. But they are linear in {names}.",
            [
                Equation.of(
                    sp.Symbol("A") * sp.Symbol("x"),
                    sp.Symbol("b"),
                    f"{latex(matrix)} {latex(unknowns)} = {latex(right)}",
                )
            ],
        )
        if pose := self._assembly.resting_pose():
            yield self._in_numbers(pose)

    def _in_numbers(self, pose: Mapping[sp.Expr, float]) -> Step:
        layout, (matrix, unknowns, right) = self._assembly.layout, self.linear_system
        a, b = (
            np.array([[layout.sample(e, pose, exact=True) for e in row] for row in each.tolist()])
            for each in (matrix, right)
        )
        values = np.linalg.solve(a, b).ravel()
        values[np.abs(values) < 1e-10 * np.abs(values).max()] = 0
        where = listed([f"${latex(q)} = {pose[q]:.4g}$" for q in self._kinematics.q])
        return Step(
            f"So solve them in numbers, at every instant. At rest at {where}, in SI units:",
            [
                Equation.of(name, sp.Float(value, 4))
                for name, value in zip(unknowns, values, strict=True)
            ],
        )

    def __repr__(self) -> str:
        return f"<elimination in {len(self.steps)} steps>"

    def _repr_markdown_(self) -> str:
        return "\n\n".join(
            f"**{number}.** {step.text}\n\n{aligned([latex(e) for e in step.equations], '$$')}"
            for number, step in enumerate(self.steps, start=1)
        )


def _names(laws: Sequence[Law]) -> list[str]:
    return list(dict.fromkeys(law.body.name for law in laws if law.body))


def _owned(laws: Sequence[Law]) -> str:
    """Write "the rack's equation", or "the equations of the sheave and the block"."""
    if len(names := _names(laws)) == 1:
        return f"the {names[0]}'s equation{'s' * (len(laws) > 1)}"
    return (
        f"the equations of {listed([f'the {name}' for name in names])}"
        if names
        else "the equal shares"
    )


def _tidied(equation: Equation, coordinates: list[sp.Expr]) -> Equation:
    """Factor each short coefficient that this makes much shorter, such as a ball's in a bowl."""

    def tidy(factor: sp.Expr) -> sp.Expr:
        if factor.has(sp.Float, t) or (length := sp.count_ops(factor)) > 40:
            return factor
        return shorter if sp.count_ops(shorter := sp.factor(factor)) < 0.6 * length else factor

    terms = coefficients(equation.lhs, coordinates).items()
    return Equation.of(sp.Add(*(tidy(factor) * motion for motion, factor in terms)), equation.rhs)
