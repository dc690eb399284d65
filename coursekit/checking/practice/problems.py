"""Ask five things about a made-up machine, and work each of them out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy as sp

from coursekit.checking.practice.machines import Machine
from coursekit.checking.practice.pending import Pending
from coursekit.checking.practice.plans import Dice, plan_of
from coursekit.checking.questions.diagram import DiagramQuestion
from coursekit.checking.questions.equation import EquationQuestion, equation_rows
from coursekit.checking.questions.free_bodies import FreeBodyQuestion
from coursekit.checking.questions.number import NumberQuestion
from coursekit.checking.questions.problem import Problem
from coursekit.checking.questions.question import Mistake, Question
from coursekit.checking.reading.definitions import write_out
from coursekit.modelling.kinematics import listed
from coursekit.modelling.notation import latex, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter

TITLES = {
    "diagrams": "The free-body diagrams",
    "free-bodies": "Newton's law for each body",
    "constraints": "The constraints",
    "equation": "The equation of motion",
    "number": "The acceleration",
}
_ALPHA = sp.Symbol("acceleration")


@dataclass(kw_only=True, eq=False, repr=False)
class _AnyMachine(Problem):
    """Stands for a level in an assignment. Each student's variant is a machine of their own."""

    @property
    def varies(self) -> bool:
        return True

    def variant(self, student: str) -> Problem:
        return _problem(self.id, self.level, f"{self.id}\n{student}", "A machine of your own")


@dataclass(kw_only=True, eq=False, repr=False)
class _MadeUp(Problem):
    """Its equation of motion also follows through from the student's own laws and constraints."""

    def variant(self, student: str) -> Problem:
        return self

    def carried(
        self, label: str, earlier: Mapping[str, Any]
    ) -> Iterator[tuple[Sequence[str], Question]]:
        yield from super().carried(label, earlier)
        answered = [name for name in ("free-bodies", "constraints") if name in earlier]
        for used in [*zip(answered), answered] if label == "equation" else ():
            with suppress(Exception):  # equations that cannot be read or solved carry nothing
                part: Any = self.part(label)
                residual = self._eliminated(
                    {n: earlier[n] for n in (*used, "diagrams") if n in earlier}
                )
                yield used, replace(part, reference=sp.Eq(residual, 0), mistakes=())

    def _eliminated(self, theirs: Mapping[str, Any]) -> sp.Expr:
        """Return the equation of motion that some of a student's answers lead to."""
        laws: Any = self.part("free-bodies").after(theirs if "free-bodies" in theirs else {})
        ties: Any = self.part("constraints")
        (angle,), residuals, gaps = self.model.q, laws.residuals, ties.residuals
        if "free-bodies" in theirs:
            residuals = laws.needed(next(laws.read(theirs["free-bodies"])))
        if "constraints" in theirs:
            gaps = [a - b for a, b in equation_rows(next(ties.read(theirs["constraints"])))]
        others = ties.own([equation.lhs for equation in ties.reference])
        matrix, right = sp.linear_eq_to_matrix(gaps, others)
        motion = dict(zip(others, matrix.LUsolve(right), strict=True))
        rules = {laws.own(q)[0]: laws.own(value)[0] for q, value in laws.constraints.items()}
        rules |= {laws.own(q)[0]: laws.own(value)[0] for q, value in motion.items()}
        residuals = [write_out(each, rules) for each in residuals]
        known = {each.name for each in self.model.parameters}
        used = {leaf for each in residuals for leaf in leaves(each)}
        forces = [leaf for leaf in used if time_order(leaf) < 0 and name_of(leaf) not in known]
        (acceleration,) = laws.own(angle.diff(t, 2))
        matrix, right = sp.linear_eq_to_matrix(
            [r.xreplace({acceleration: _ALPHA}) for r in residuals], [_ALPHA, *forces]
        )
        if not matrix.is_square:
            raise ValueError
        return acceleration - matrix.LUsolve(right)[0]


@lru_cache(maxsize=32)
def made_up_problem(name: str, level: int, seed: Any) -> Problem:
    """Return the problem of a seed or, with none, what stands for a student's own."""
    if seed is not None:
        return _problem(name, level, f"{level}\n{seed}", f"Machine {seed} of level {level}")
    parts = [Pending(id=label, title=title, text="") for label, title in TITLES.items()]
    return _AnyMachine(id=name, title="A machine of your own", text="", level=level, parts=parts)


def _displayed(equations: Sequence[Any]) -> str:
    return "\n\n".join(f"$${latex(equation)}$$" for equation in equations)


def _problem(name: str, level: int, seed: str, title: str) -> Problem:
    dice = Dice(seed)
    machine = Machine(plan_of(level, dice), dice)
    diagram = _diagrams(machine)
    parts = [
        diagram,
        _free_bodies(diagram),
        _constraints(machine),
        _equation(machine),
        _number(machine),
    ]
    for part in parts:
        part.title, part.level = TITLES[part.id], level
    return _MadeUp(
        id=name,
        title=title,
        text=" ".join(
            [
                *machine.sentences,
                "" if machine.is_varying else "All the coordinates are zero together.",
            ]
        ),
        level=level,
        parts=parts,
        given=machine.model.parameters,
        pose=machine.pose,
    )


def _diagrams(machine: Machine) -> DiagramQuestion:
    def worked() -> str:
        lines = ["Go round each body, and put an arrow wherever something was cut away from it.\n"]
        for body in question.cut.bodies:
            sources = dict.fromkeys(each.source for each in question.names if each.body is body)
            lines.append(f"- The {body.name} feels {listed(list(sources))}.")
        lines.append(
            "\nDraw springs and dampers for a positive position and speed. A force between two "
            "bodies has one name, and opposite arrows."
        )
        return "\n".join(lines)

    question = DiagramQuestion(
        id="diagrams",
        title="",
        text="Cut each body free, and draw every force and torque that acts on it.",
        model=machine.model,
        pose=machine.pose,
        hints=[
            "Go round the outline of one body. Whatever you had to cut away leaves a force or a torque.",
            "A pin gives two components. Teeth push along the tangent, a rope pulls along itself, and a "
            "smooth guide pushes at right angles.",
            "Imagine every position and speed positive. Springs and dampers then act the negative way.",
        ],
        worked=worked,
    )
    return question


def _free_bodies(diagram: DiagramQuestion) -> FreeBodyQuestion:
    return FreeBodyQuestion(
        id="free-bodies",
        title="",
        text="Write Newton's law along each coordinate. Keep the forces between the bodies in it.",
        diagram=diagram,
        hints=[
            "For a wheel, take moments about its axis, so that the pin's force drops out.",
            "For a body that moves along a line, add up the forces along that line.",
            "An arrow counts as positive if it acts the way in which that body's own coordinate grows.",
        ],
        worked="Take moments about each wheel's axis, and add up the forces along each guide or track. "
        "Each counts the way in which that body's coordinate grows. The names are those in the "
        "solution to the diagrams.",
    )


def _constraints(machine: Machine) -> EquationQuestion:
    model, theta = machine.model, f"${latex(machine.angle)}$"
    wanted = model.symbols(" ".join(machine.asked_for))[1:]
    return EquationQuestion(
        id="constraints",
        title="",
        text=f"Give {listed([f'${latex(q)}$' for q in wanted])} in terms of {theta} and the machine's dimensions.",
        model=model,
        reference=[sp.Eq(q, model.position(q)) for q in wanted],
        symbols=[
            name_of(machine.angle),
            *map(name_of, wanted),
            *(p.name for p in model.parameters if p.unit == "m"),
        ],
        constraints={},
        part_marks=True,
        hints=[
            "Where nothing slips, parts that touch move equally far. A rim moves by radius times angle.",
            f"Start at the motor, and take one joint at a time. {' '.join(machine.geometry)}",
        ],
        worked=f"Take one joint at a time, from the motor. {' '.join(machine.geometry)}",
    )


def _equation(machine: Machine) -> EquationQuestion:
    model, angle = machine.model, machine.angle

    def worked() -> str:
        steps = model.eliminate().steps
        return "\n\n".join(f"{step.text}\n\n{_displayed(step.equations)}" for step in steps)

    equation = model.equation()
    return EquationQuestion(
        id="equation",
        title="",
        text=f"Eliminate the unknown forces, and give the equation of motion in ${latex(angle)}$ alone.",
        model=model,
        reference=equation,
        symbols=[name_of(angle), *(each.name for each in model.parameters)],
        gives=_ALPHA,
        mistakes=list(_usual_mistakes(machine, equation)),
        hints=[
            "Start from the far end. Solve its equation for the force that drives it, and put that into the next.",
            "Differentiate the constraints to replace every other speed and acceleration."
            + " Here the ratio changes with the angle, so use the product rule."
            * machine.is_varying,
            "As a check, each inertia, damper and spring reaches the motor multiplied by the square of its ratio.",
        ],
        worked=worked,
    )


def _usual_mistakes(machine: Machine, equation: sp.Eq) -> Iterator[Mistake]:
    model, speed = machine.model, machine.angle.diff(t)
    residual, symbols = equation.lhs - equation.rhs, {p.name: p.symbol for p in model.parameters}

    def mistake(name: str, wrong: sp.Expr, message: str) -> Mistake:
        return Mistake(name, sp.Eq(wrong, 0, evaluate=False), message)

    if "g" in symbols and residual.has(g := symbols["g"]):
        yield mistake("no-weight", residual.subs(g, 0), "The motor also has to lift a weight.")
        yield mistake(
            "gravity-sign",
            residual.subs(g, -g),
            "The weight hinders the motor, and does not help it.",
        )
    if machine.is_varying:
        slope = model.reflect().inertia.diff(machine.angle) * speed**2 / 2
        text = "The ratio changes with the angle, so even a steady motor accelerates the far end."
        yield mistake("dropped-inertia-slope", residual - slope, text)
        return
    last = model.assembly.bodies[-1]
    gain, acceleration = model.gain(last.q), machine.angle.diff(t, 2)
    inertia = model.assembly.layout.adopt(last.body.mass or last.body.inertia)
    yield mistake(
        "gain-not-squared",
        residual + inertia * (gain - gain**2) * acceleration,
        f"The ratio enters twice for the {last.name}: in its acceleration, and in how its load gets back.",
    )


def _number(machine: Machine) -> NumberQuestion:
    angle, (position, speed) = machine.angle, machine.state
    state = [Parameter(angle, "rad", "", position), Parameter(angle.diff(t), "rad/s", "", speed)]

    def worked() -> str:
        equation = machine.model.equation()
        residual, acceleration = equation.lhs - equation.rhs, angle.diff(t, 2)
        numbers = {each.symbol: each.default for each in (*state[::-1], *machine.model.parameters)}
        inertia, rest = residual.diff(acceleration), -residual.xreplace({acceleration: 0})
        a, b = (float(each.xreplace(numbers)) for each in (inertia, rest))
        return (
            "Put the data into the equation of motion, with all but the inertia on the right:\n\n"
            rf"$${a:.4g}\ \text{{kg m²}} \times {latex(acceleration)} = {b:.4g}\ \text{{N m}}$$"
        )

    return NumberQuestion(
        id="number",
        title="",
        text=f"Find ${latex(angle.diff(t, 2))}$ at this instant.",
        reference=_ALPHA,
        unit="rad/s^2",
        given=state,
        hints=[
            "Solve the equation of motion for the acceleration.",
            "Work out the inertia that the motor feels, and then the net torque. Keep four figures until the end.",
        ],
        worked=worked,
    )
