"""Newton's route: from one equation a body to one equation of motion, a step at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body
from coursekit.modelling.calculus import substitute, time_derivative
from coursekit.modelling.notation import Equation, latex, name_of, t
from coursekit.modelling.reflection import aligned, reflect
from coursekit.modelling.standard_form import standard_form

Motion = Mapping[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class Step:
    """One move of a derivation: what is done, the equations it gives, and the bodies it uses."""

    text: str
    equations: Sequence[Equation]
    bodies: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Elimination:
    """A finished elimination.

    Attributes
    ----------
    steps
        The derivation, which a notebook displays in full.
    equation
        The equation of motion.
    forces
        Each constraint force by name, in terms of the remaining coordinate.
    """

    steps: Sequence[Step]
    equation: Equation
    forces: Mapping[str, sp.Expr]

    def __repr__(self) -> str:
        return f"<elimination in {len(self.steps)} steps>"

    def _repr_markdown_(self) -> str:
        return "\n\n".join(
            f"**{number}.** {step.text}\n\n{aligned([latex(e) for e in step.equations], '$$')}"
            for number, step in enumerate(self.steps, start=1)
        )


def solve_forces(
    others: Sequence[Body], forces: Sequence[sp.Symbol]
) -> list[tuple[Body, sp.Symbol, sp.Expr]]:
    """Work inwards from the far end of the chain, where a body feels one unknown force only."""
    solved: dict[sp.Symbol, sp.Expr] = {}
    order = []
    waiting = {body.name: (body, body.equation()) for body in others}
    while waiting:
        for body, equation in waiting.values():
            residual = (equation.lhs - equation.rhs).xreplace(solved)
            unknown = [force for force in forces if residual.has(force)]
            if len(unknown) == 1:
                force = unknown[0]
                rest, arm = residual.xreplace({force: 0}), residual.diff(force)
                solved[force] = rest / -arm if arm.could_extract_minus_sign() else -rest / arm
                order.append((body, force, solved[force]))
                del waiting[body.name]
                break
        else:
            raise ModelError(
                f"Cannot solve for the constraint forces on: {', '.join(waiting)}. Each constraint "
                "needs one force, drawn as a Contact on both of the bodies that it joins."
            )
    return order


def eliminate(
    bodies: Sequence[Body], kept: Body, forces: Sequence[sp.Symbol], motion: Motion, angles: Motion
) -> Elimination:
    """Remove the constraint forces and every coordinate but that of `kept`."""
    q = kept.q
    others = [body for body in bodies if body is not kept]
    steps = [Step(f"Newton's law for the {b.name}.", [b.equation()], [b.name]) for b in bodies]
    varying = any(motion[body.q].diff(q).has(q) for body in others)
    # A gain that varies is shown by name, x′(θ), since written out it would fill the page.
    named = {b.q: sp.Function(name_of(b.q))(q) if varying else motion[b.q] for b in others}
    named[q] = q
    if others:
        constraints = [Equation.of(b.q, motion[b.q]) for b in others]
        constraints += [
            Equation.of(angle, substitute(value, motion)) for angle, value in angles.items()
        ]
        rates = [
            Equation.of(b.q.diff(t, order), time_derivative(named[b.q], order))
            for b in others
            for order in (1, 2)
        ]
        count = 2 * len(bodies) - 1
        text = f"The geometry completes {count} equations in {count} unknowns."
        steps += [Step(text, constraints), Step("Differentiate the constraint twice.", rates)]

    solved = solve_forces(others, forces)
    for body, force, value in solved:
        text = f"Solve the {body.name}'s equation for ${latex(force)}$."
        steps.append(Step(text, [Equation.of(force, value)], [body.name]))
    newton = kept.equation()
    combined = newton.rhs.xreplace({force: value for _, force, value in solved})
    if others:
        text = f"Put that into the {kept.name}'s equation. The constraint force is gone."
        steps.append(Step(text, [Equation.of(newton.lhs, combined)], [kept.name]))

    def in_q(expr: sp.Expr) -> sp.Expr:
        return substitute(expr.xreplace(angles), motion)

    equation = standard_form(newton.lhs - in_q(combined))
    if varying:
        steps += _named_steps(bodies, kept, combined, named)
        equation.shown = aligned([latex(line) for line in steps[-1].equations])
    else:
        steps.append(Step(f"Write every motion in terms of ${latex(q)}$, and collect.", [equation]))
    if solved:
        shown = [Equation.of(force, substitute(value, named)) for _, force, value in solved]
        steps.append(Step("Once the motion is known, recover the constraint force.", shown))
    return Elimination(steps, equation, {name_of(force): in_q(value) for _, force, value in solved})


def _named_steps(
    bodies: Sequence[Body], kept: Body, combined: sp.Expr, named: Motion
) -> list[Step]:
    """Return the last steps for a varying gain, with the equivalent inertia kept whole."""
    q = kept.q
    gains = [
        Equation.of(-combined.diff(body.q.diff(t, 2)) / body.inertia, named[body.q].diff(q))
        for body in bodies
        if body is not kept and body.inertia != 0
    ]
    reflected = reflect(bodies, kept, named)
    whole = sp.Function(reflected.names[0])(q)
    final = Equation.of(reflected.left_side(whole), reflected.drive)
    return [
        Step("The lever ratio in that equation is the gain of the constraint.", gains),
        Step(
            f"Write every motion in terms of ${latex(q)}$, and collect.",
            [final, Equation.of(whole, reflected.inertia)],
        ),
    ]
