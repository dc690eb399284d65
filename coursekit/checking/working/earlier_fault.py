"""When working goes wrong, look for the cause among the lines that were taken on trust.

A trusted line is never blamed for being unfamiliar. It takes evidence: its units, the machine's own
energies and forces, or being the only line in which one slip would explain everything.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product
from typing import Any

import numpy as np
import sympy as sp

from coursekit.checking.feedback.comparison import Comparison, Finding, as_text
from coursekit.checking.feedback.diagnosis import VAGUE, diagnose
from coursekit.checking.feedback.dimensions import misfit
from coursekit.checking.feedback.slips import Known, at_samples, outcomes, slips_in
from coursekit.checking.feedback.wrong_number import namer
from coursekit.checking.formula import Formula
from coursekit.checking.judging.sample_points import System
from coursekit.checking.precision import NoValue
from coursekit.checking.working.known_physics import KnownPhysics
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import is_leaf, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Variable

Blame = tuple[int, Finding]
Step = tuple[int, str, sp.Expr]  # a line's number, the name that it gives, and the formula
MAX_GUESSES = 5000


@dataclass(frozen=True)
class Trusted:
    """A line that could not be checked: `left` = `right` as written, and `value`, written out.

    If it defines the name on its left, `value` is that name's. Otherwise it should be zero.
    """

    number: int
    left: sp.Expr
    right: sp.Expr
    value: sp.Expr
    defines: bool


def wrong_units(expr: sp.Expr, variables: Mapping[str, Variable]) -> Finding | None:
    """Find terms that cannot be added, among those whose units are known."""
    units = {name: variable.unit for name, variable in variables.items()}
    for node in sp.preorder_traversal(expr):
        terms = [
            term
            for term in (node.args if node.is_Add else ())
            if leaves(term) and all(units.get(name_of(q)) is not None for q in leaves(term))
        ]
        if (odd := misfit(sp.Add(*terms), units)) is not None:
            return (
                "dimension",
                f"The units do not fit: {as_text(odd)} does not match what stands beside it.",
            )
    return None


def only_repair(
    steps: Sequence[Step], known: Known, wanted: Any, margin: Any, variables: Mapping[str, Variable]
) -> Blame | None:
    """Return the line in which one slip, undone, gives the wanted result, if there is just one."""
    slips = [
        (number, slip)
        for place, (number, _, expr) in enumerate(steps)
        for slip in slips_in(expr, namer(expr, variables), place, is_exact=np.size(wanted) > 1)
    ]
    found = outcomes([step[1:] for step in steps], known, [(slip,) for _, slip in slips])
    fits = (np.abs(found - wanted) <= margin).all(axis=1)
    repairs = [each for each, fit in zip(slips, fits, strict=True) if fit]
    if len({number for number, _ in repairs}) != 1:
        return None
    number, slip = repairs[0]
    kind = {"wrong-sign": "a sign", "wrong-factor": "a factor", "sine-cosine": "a sine or cosine"}
    what = kind.get(slip.finding[0], "a power, a ratio or a term")
    return number, (slip.finding[0], f"With {what} put right in it, the working gives the answer.")


class EarlierFault:
    """The evidence against a derivation's trusted lines."""

    def __init__(self, physics: KnownPhysics, lines: Sequence[Trusted]) -> None:
        self._physics, self._lines, self._question = physics, lines, physics.question
        model = physics.model
        self._variables = {**(model.variables if model else {}), **self._question.described}

    def find(self, last: sp.Expr) -> Blame | None:
        """Return the first line that is shown to be wrong. `last` is where things went wrong."""
        found = [self._against_the_forces()]
        for line in self._lines:
            finding = self._against_the_energies(line, last) or wrong_units(
                line.value, self._variables
            )
            found.append((line.number, finding) if finding else None)
        return min(filter(None, found), default=None)

    def _against_the_energies(self, line: Trusted, last: sp.Expr) -> Finding | None:
        """Hold a line that names T, V, L or N to the machine's own."""
        physics = self._physics
        value = physics.on_machine(line.value)
        if not line.defines or any(map(physics.is_invented, leaves(value))):
            return None
        for words, truths, measures in self._meanings(name_of(line.left), value):
            truths = [physics.on_machine(truth) for truth in truths]
            if any(
                all(physics.is_zero(m(value - x), physics.motion) for m in measures) for x in truths
            ):
                return None
            # What one line leaves out, such as the weight, another may bring in.
            if (leaves(truths[0]) - leaves(value)) & leaves(last) and words != "normal force":
                return None
            domain = self._question.domain(value, truths[0])
            slip, text = diagnose(Comparison(value, truths[0], domain, self._variables, False))
            why = "" if slip in VAGUE else f" {text}"
            return slip or "does-not-follow", f"That is not the machine's {words}.{why}"
        return None

    def _meanings(
        self, name: str, value: sp.Expr
    ) -> Iterator[tuple[str, list[sp.Expr], list[Any]]]:
        """Yield what a name customarily means, and the parts of it that cannot depend on a datum."""
        if (model := self._physics.model) is None:
            return
        speeds = {leaf for leaf in leaves(value) if time_order(leaf) == 1}
        is_steady = all(time_order(leaf) < 2 for leaf in leaves(value))
        slopes = [lambda e, by=by: e.diff(by) for q in model.q for by in (q, q.diff(t))]
        if re.fullmatch("T|K|KE|E_?k(in)?", name) and speeds and is_steady:
            if any(value.diff(speed, 2) != 0 for speed in speeds):
                yield "kinetic energy", [model.kinetic], slopes
        elif re.fullmatch("V|U|PE|E_?p(ot)?", name) and not speeds and value.has(*model.q):
            yield "potential energy", [model.potential], slopes
        elif name == "L" and speeds and is_steady:
            yield "Lagrangian", [model.kinetic - model.potential], slopes
        elif name == "N":
            pushes = [x for v, x in model.outputs.items() if v.name.startswith("N_") and x != 0]
            if pushes and any(leaves(value) & leaves(push) for push in pushes):
                yield "normal force", [*pushes, *(-push for push in pushes)], [lambda e: e]

    def _points(self, equations: Sequence[sp.Expr], *parts: sp.Expr) -> list[dict[str, Any]]:
        domain = self._question.domain(*equations, *parts)
        system = System(equations, domain)
        return [dict(system.solve(p) if system.unknowns else p) for p in islice(domain, 3)]

    def _against_the_forces(self) -> Blame | None:
        """Find the first law that is false, whichever of the machine's quantities its names mean."""
        physics = self._physics
        laws = [line for line in self._lines if not line.defines]
        if not (laws and physics.is_complete and isinstance(model := physics.model, Mechanism)):
            return None
        moving = [*model.q, *(x for q, x in physics.facts.items() if q.args)]
        terms = [
            term
            for body in model.assembly.bodies
            for law in body.laws
            for term in sp.Add.make_args(law.residual)
        ]
        quantities = [
            *physics.facts.values(),
            *terms,
            *(q.diff(t, n) for q in moving for n in range(3)),
        ]
        pool = list(dict.fromkeys(map(physics.on_machine, quantities)))
        values = [physics.on_machine(law.value.xreplace(physics.drawings[0])) for law in laws]
        point = self._points([physics.on_machine(e) for e in physics.motion], *pool, *values)[0]
        sizes = {float(Formula(each)(point)) for each in pool}
        signed, guesses = [*sizes, *(-size for size in sizes)], [dict[str, float]()]
        for law, value in zip(laws, values, strict=True):
            fresh = sorted(
                {name_of(q) for q in leaves(value) if physics.is_invented(q)} - guesses[0].keys()
            )
            if len(guesses) * len(signed) ** len(fresh) > MAX_GUESSES:
                return None
            tries = [
                guess | dict(zip(fresh, chosen, strict=True))
                for guess in guesses
                for chosen in product(signed, repeat=len(fresh))
            ]
            known = at_samples([point | each for each in tries])
            parts = [outcomes([("", term)], known, [()])[0] for term in sp.Add.make_args(value)]
            fits = np.abs(sum(parts)) <= 1e-9 * sum(map(np.abs, parts))
            if not (guesses := [each for each, fit in zip(tries, fits, strict=True) if fit]):
                return law.number, ("free-body", "None of the machine's forces would make it true.")
        return None

    def repair(self, result: sp.Expr, number: int) -> Blame | None:
        """Return the only line whose repair makes `result`, from line `number`, right."""
        question, physics = self._question, self._physics
        steps: dict[str, Step] = {}
        for line in self._lines:
            residual = physics.on_machine(question.expanded(line.left - line.right))
            own = [
                q for q in leaves(residual) if physics.is_invented(q) and name_of(q) not in steps
            ]
            if line.defines or (is_leaf(line.left) and line.left in own):
                value = physics.on_machine(question.expanded(line.right))
                steps[name_of(line.left)] = line.number, name_of(line.left), value
            elif own and not (slope := residual.diff(q := min(own, key=str))).has(q) and slope != 0:
                steps[name_of(q)] = line.number, name_of(q), -residual.xreplace({q: 0}) / slope
        steps[""] = number, "", physics.on_machine(question.expanded(result))
        uses = {
            name: set(map(name_of, leaves(step[2]))) & steps.keys() for name, step in steps.items()
        }
        uses[""] = steps.keys() - {""}
        truth = [physics.on_machine(e) for e in getattr(question, "residuals", ())]
        answer = physics.on_machine(getattr(question, "entries", [sp.S.Zero])[0])
        try:
            ordered = [steps[name] for name in TopologicalSorter(uses).static_order()]
            given = [q for s in ordered for q in leaves(s[2]) if name_of(q) in self._variables]
            points = self._points(truth, answer, *given)
            wanted = np.array([float(Formula(answer)(point)) for point in points])
        except (CycleError, NoValue):
            return None
        known = at_samples(points)
        miss = np.abs(outcomes([step[1:] for step in ordered], known, [()])[0] - wanted)
        return only_repair(ordered, known, wanted, 1e-9 * miss, self._variables)
