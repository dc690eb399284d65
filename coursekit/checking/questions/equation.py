"""Questions that ask for an equation, or a system of equations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import Comparison
from coursekit.checking.feedback.diagnosis import diagnose
from coursekit.checking.feedback.wrong_motion import consequences
from coursekit.checking.judging.equivalence import (
    compare_equations,
    follows,
    residual_of,
    same_value,
    vanishes_with,
)
from coursekit.checking.judging.sample_points import Domain, System, known_system
from coursekit.checking.questions.symbolic import (
    SymbolicQuestion,
    flat,
    refuse_collapsed,
)
from coursekit.checking.reading.definitions import write_out
from coursekit.checking.reading.grammar import Chain
from coursekit.checking.reading.vocabulary import Vocabulary, pretty
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.modelling.notation import latex, leaves, name_of, time_order


def ask_for_equations(count: int) -> str:
    """Return the sentence that says how to answer."""
    kind = "an equation" if count == 1 else f"a list of {count} equations"
    return f"Answer with {kind}, as `sp.Eq` or as text in quotes."


@dataclass(kw_only=True, eq=False, repr=False)
class EquationQuestion(SymbolicQuestion):
    """Asks for an equation, or a list of them, each linear in its unknown.

    Parameters
    ----------
    either_way
        Names of forces whose drawn direction is free; by default the model's constraint forces.
    constraints
        Coordinates that follow from the others, with what each equals; by default the model's.
        An answer may use them or list them.
    part_marks
        Whether each right equation of several earns its share. For the other fields see
        `Question` and `SymbolicQuestion`.
    """

    either_way: Sequence[str] | None = None
    constraints: Mapping[sp.Expr, sp.Expr] | None = None
    part_marks: bool = False

    @cached_property
    def residuals(self) -> list[sp.Expr]:
        """The reference's equations, as expressions that equal zero."""
        return [residual_of(equation) for equation in self.own(self.reference)]

    def systems(self, residuals: Sequence[sp.Expr], domain: Domain) -> list[System]:
        """Return the equations once for each way of drawing the constraint forces."""
        contacts = [contact.name for contact in getattr(self.model, "contacts", ())]
        names = contacts if self.either_way is None else self.either_way
        used = {leaf for residual in residuals for leaf in leaves(residual)}
        forces = sorted((leaf for leaf in used if name_of(leaf) in names), key=str)
        choices = product(*([force, -force] for force in forces))
        swaps = [dict(zip(forces, choice, strict=True)) for choice in choices]
        return [known_system(tuple(r.xreplace(swap) for r in residuals), domain) for swap in swaps]

    def _judge_reading(self, chains: list[Chain], answer: Any, explain: bool) -> Verdict:
        rows = equation_rows(chains)
        reading = typeset_rows(rows)
        theirs = [self.expanded(left - right) for left, right in rows]
        domain = self.domain(*theirs, *self.residuals)
        if len(chains) == 1 == len(chains[0]) and theirs[0].is_number and theirs[0] != 0:
            raise Unreadable("This is a number, and the question asks for an equation.")
        if not any(map(leaves, theirs)) and not any(theirs):
            outcomes, systems = ["incomplete"], []
        else:
            refuse_collapsed(self, answer, theirs)
            systems = self.systems(self.residuals, domain)
            outcomes = [compare_equations(theirs, system) for system in systems]
        if "same" in outcomes or ("false" in outcomes and self._same_when_constrained(theirs)):
            return Verdict("correct", "This says the same as the reference.", reading=reading)
        if not explain:
            return Verdict("incorrect")
        if "false" in outcomes and len(chains) == 1 == len(chains[0]) == len(self.residuals):
            self._refuse_one_side(theirs[0], systems[0])
        verdict = self._explain(theirs, systems, outcomes, domain)
        verdict.reading = reading
        if self.part_marks and verdict.status == "incorrect":
            verdict.credit = max([verdict.credit, *(self._share_right(theirs, s) for s in systems)])
        is_false = verdict.status == "incorrect" and set(outcomes) == {"false"}
        if self.model and is_false and len(theirs) == len(self.residuals):
            text, verdict.draw = consequences(theirs, self.residuals, self.model)
            verdict.message = f"{verdict.message} {text}".strip()
        return verdict

    def _share_right(self, theirs: list[sp.Expr], reference: System) -> float:
        """Return the share of the reference's equations that an answer has. Guesses dilute it."""
        alone = [known_system((each.expr,), reference.domain) for each in reference.formulas]
        right = sum(any(compare_equations([r], one) == "same" for r in theirs) for one in alone)
        return right / max(len(alone), len(theirs), right + 1)

    def result(self, answer: Any) -> Any:
        """Return the highest derivative, as an answer or else the reference gives it."""
        rows = [] if answer is None else equation_rows(next(self.read(answer)))
        (residual,) = [self.expanded(left - right) for left, right in rows] or self.residuals
        unknown = max(leaves(self.residuals[0]), key=time_order)
        return -residual.xreplace({unknown: 0}) / residual.diff(unknown)

    def _same_when_constrained(self, theirs: list[sp.Expr]) -> bool:
        """Tell whether an answer differs from the reference only by a use of the constraints."""
        known = getattr(self.model, "follows", {}) if self.constraints is None else self.constraints
        asked = {
            name_of(symbol)
            for r in self.residuals
            for symbol in Vocabulary.gathered(leaves(r)).symbols
        }
        rules = {
            self.own(coordinate)[0]: self.own(value)[0]
            for coordinate, value in known.items()
            if name_of(coordinate) in asked
            and set(map(name_of, leaves(value))) <= self.described.keys()
        }
        if not rules:
            return False
        theirs, ours = ([write_out(r, rules) for r in side] for side in (theirs, self.residuals))
        domain = self.domain(*theirs, *ours)
        theirs, kept = (
            [r for r in side if not same_value(r, sp.S.Zero, domain)] for side in (theirs, ours)
        )
        if len(kept) < len(ours) or not theirs:  # the constraint itself is asked for
            return False
        return any(compare_equations(theirs, each) == "same" for each in self.systems(ours, domain))

    def _refuse_one_side(self, expr: sp.Expr, reference: System) -> None:
        """Ask for the rest, if a bare expression is one side of a right equation."""
        (equation,) = self.own(self.reference)
        others = [
            reference.domain.leaves[reference.unknowns[0]],
            *(equation.args if equation.is_Equality else ()),
        ]
        if any(follows(expr - other, reference) for other in others):
            raise Unreadable("This is only one side. Write a whole equation, with = or sp.Eq.")

    def _explain(
        self, theirs: list[sp.Expr], systems: list[System], outcomes: list[str], domain: Domain
    ) -> Verdict:
        if "degenerate" in outcomes:
            system = systems[outcomes.index("degenerate")]
            name = pretty(next(filter(None, (vanishes_with(r, system) for r in theirs))))
            text = f"Every term shares a factor in {name}, so at times this says only 0 = 0. Divide it out."
            return Verdict("incorrect", text, "common-factor")
        if "incomplete" in outcomes:
            if len(self.residuals) == 1:
                return Verdict(
                    "incorrect", "This holds for any motion at all, so it says nothing.", "trivial"
                )
            text = f"What you have is true, but {len(self.residuals)} independent equations are needed."
            return Verdict("incorrect", text, "missing-equation")
        for mistake in self.mistakes:
            for system in self.systems([residual_of(e) for e in self.own(mistake.answer)], domain):
                try:
                    if system.unknowns and compare_equations(theirs, system) == "same":
                        return mistake.verdict()
                except Undecided:
                    continue
        holds = [[follows(residual, system) for residual in theirs] for system in systems]
        if all(map(any, zip(*holds, strict=True))):
            text = (
                "Each equation is right for some direction of the constraint force, but not for the "
                "same one. By the third law it acts on the two bodies in opposite directions."
            )
            return Verdict("incorrect", text, "third-law")
        findings = []
        for system, row in zip(systems, holds, strict=True):
            place = row.index(False)
            mine = {name_of(leaf) for leaf in leaves(theirs[place])}
            nearest = min(system.formulas, key=lambda formula: len(formula.names ^ mine))
            slip, text = diagnose(
                Comparison(theirs[place], nearest.expr, domain, self.described, True)
            )
            text = f"Look at equation {place + 1}. {text}" if len(theirs) > 1 else text
            findings.append((-sum(row), slip in (None, "limiting-case", "dimension"), slip, text))
        *_, slip, text = min(findings, key=lambda finding: finding[:2])
        return Verdict("incorrect", text, slip)

    def details(self) -> str:
        """Return the symbols, and how to answer."""
        return f"{self.symbol_table()} *{ask_for_equations(len(self.residuals))}*"

    def stated_answer(self) -> str:
        """Return the reference."""
        equations = (e if e.is_Equality else sp.Eq(e, 0) for e in flat(self.reference))
        return "\n\n".join(f"$${latex(equation)}$$" for equation in equations)


def equation_rows(chains: list[Chain]) -> list[tuple[sp.Expr, sp.Expr]]:
    """Return the two sides of each scalar equation in a reading. A lone side equals zero."""
    sides = [pair for chain in chains for pair in pairwise(chain if chain[1:] else [*chain, 0])]
    return [row for left, right in sides for row in _rows(left, right)]


def typeset_rows(rows: Sequence[tuple[sp.Expr, sp.Expr]]) -> str:
    """Write equations in LaTeX, on one line."""
    return r",\quad ".join(f"{latex(left)} = {latex(right)}" for left, right in rows)


def _rows(left: Any, right: Any) -> list[tuple[sp.Expr, sp.Expr]]:
    """Split an equation between two vectors into its rows."""
    lefts, rights = flat(left), flat(right)
    if rights == [0]:
        rights *= len(lefts)
    if len(lefts) != len(rights):
        raise Unreadable("The two sides of this equation have different numbers of entries.")
    return list(zip(lefts, rights, strict=True))
