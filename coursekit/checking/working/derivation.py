"""Hold each line of a derivation to the known physics and to the lines before it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import Comparison, Finding
from coursekit.checking.feedback.diagnosis import diagnose
from coursekit.checking.questions.equation import EquationQuestion
from coursekit.checking.questions.expression import ExpressionQuestion
from coursekit.checking.questions.symbolic import SymbolicQuestion, write_out
from coursekit.checking.reading.answers import split_label
from coursekit.checking.verdict import Verdict
from coursekit.checking.working.known_physics import KnownPhysics
from coursekit.checking.working.line_reader import LineReader
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import is_leaf, latex, leaves, time_order

UNEXPLAINED = "does-not-follow"


def named_lines(numbers: Sequence[int]) -> str:
    """Write "line 2", or "lines 1, 2 and 4"."""
    *first, last = map(str, numbers)
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


class Derivation:
    """A student's working on one question.

    Attributes
    ----------
    fault
        The verdict on the first line that goes against what is known, if one does.
    on_trust
        The numbers of the lines that could not be checked.
    """

    def __init__(self, question: SymbolicQuestion, primes_are_dots: bool) -> None:
        self.question, self.physics = question, KnownPhysics(question)
        self.reader = LineReader(self.physics, primes_are_dots)
        self.fault: Verdict | None = None
        self.on_trust: list[int] = []
        self._history: list[list[sp.Expr]] = []
        self._is_rough = False  # after an approximation, no line can be held to the exact ones

    def add(self, line: Any, number: int) -> None:
        """Take the next line."""
        label, rest = split_label(line)
        new_name = label if label is not None and self.reader.is_new(label) else None
        continues = isinstance(line, str) and line.lstrip().startswith(("=", "≈"))
        self._is_rough |= isinstance(line, str) and "≈" in line
        body = rest if new_name else line.lstrip(" =≈") if continues else line
        tried = []
        for written in self.reader.readings(body):
            sides = list(map(self.reader.expanded, written))
            if continues or (len(sides) == 1 and not new_name and not self._answers(sides[0])):
                sides.insert(0, self._previous())
            wrong = [(a, b) for a, b in pairwise(sides) if not self._holds(a, b)]
            tried.append((written, sides, wrong))
            if not wrong:
                break
        written, sides, wrong = tried[0] if wrong else tried[-1]
        # A line about a defined name is algebra, and not a law of motion.
        fault = self._trust(wrong, is_algebra=self.reader.mentions_defined(label or ""))
        self._history.append(sides)
        if new_name:
            self.reader.define(new_name, sides[0])
        if fault is not None:
            mistake, why = fault
            text = f"Line {number} is the first that does not follow. {why}".strip()
            self.fault = Verdict(
                "incorrect", text, mistake, " = ".join(map(latex, written)), number
            )
        elif wrong:
            self.on_trust.append(number)

    def _previous(self) -> sp.Expr:
        if self._history:
            return self._history[-1][-1]
        return (
            self.question.entries[0] if isinstance(self.question, ExpressionQuestion) else sp.S.Zero
        )

    def _answers(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` is the expression that the question asks for."""
        is_asked = isinstance(self.question, ExpressionQuestion)
        return is_asked and bool(self.question.judge(self._in_given_symbols(expr)))

    def _holds(self, left: sp.Expr, right: sp.Expr) -> bool:
        if self.physics.holds(left - right):
            return True
        # The answer may go under any name that no earlier line has fixed.
        return (
            isinstance(question := self.question, ExpressionQuestion)
            and bool(is_leaf(left) or (leaves(left) and not question.entries[0].has(*leaves(left))))
            and not any(sides[0] == left for sides in self._history)
            and not self.physics.fixes(left)
            and bool(question.judge(right))
        )

    def _trust(self, wrong: Sequence[tuple[sp.Expr, sp.Expr]], is_algebra: bool) -> Finding | None:
        """Take on trust what a line adds, and explain a part that cannot be."""
        for left, right in wrong:
            # Only the first fault is reported, and explaining one is slow.
            if self.physics.trust(left - right) or self.fault is not None:
                continue
            is_law = isinstance(self.question, EquationQuestion) and not (is_algebra and right != 0)
            mistake, why = self._explain(left, right, is_law)
            # With no model of the machine, a constraint looks the same as a wild mistake.
            is_excused = self._is_rough or (is_law and mistake == UNEXPLAINED)
            if self.physics.is_complete or not is_excused:
                return mistake, why
        return None

    def _explain(self, left: sp.Expr, right: sp.Expr, is_law: bool) -> Finding:
        """Compare a faulty law with the true one that is most like it, or else its two sides."""
        question, physics = self.question, self.physics
        if physics.fixes(left - right):
            trusted = named_lines(self.on_trust)
            return "conflict", f"The fault may also lie in {trusted}, taken on trust."
        model = question.model if isinstance(question.model, Mechanism) else None
        if is_law and isinstance(question, EquationQuestion):
            lines = [left - right, *(a - b for sides in self._history for a, b in pairwise(sides))]
            theirs, *truths = (line.xreplace(physics.drawings[0]) for line in lines)
            bodies = model.assembly.bodies if model else ()
            truths += [law.residual for body in bodies for law in body.governing]
            truths += question.residuals
            truth = min(reversed(truths), key=lambda each: len(leaves(each) ^ leaves(theirs)))
        else:
            truth, theirs = map(physics.reduced, (left, right))
        described = {**(model.variables if model else {}), **question.described}
        domain = question.domain(theirs, truth)
        mistake, text = diagnose(Comparison(theirs, truth, domain, described, is_law))
        return (
            (UNEXPLAINED, "") if mistake is None or mistake == "limiting-case" else (mistake, text)
        )

    def conclusion(self) -> Any:
        """Return the end of the working, as an answer to the question."""
        question, physics = self.question, self.physics
        if not isinstance(question, EquationQuestion):
            return [self._in_given_symbols(self._history[-1][-1])]
        residuals = [sides[0] - sides[-1] for sides in self._history]
        if len(question.residuals) == 1:
            return [self._in_given_symbols(residuals[-1])]
        ends = list(map(self._in_given_symbols, residuals))
        # Each equation of a system may have been finished before the next was begun.
        true = [end for end in ends if end != 0 and physics.is_own(end) and physics.holds(end)]
        return true if ends[-1] in true else ends[-len(question.residuals) :]

    def _in_given_symbols(self, expr: sp.Expr) -> sp.Expr:
        facts = self.physics.facts
        shapes = {
            name: value for name, value in facts.items() if time_order(name) < 0 and name.args
        }
        if self.physics.invented & leaves(expr):
            return self.physics.without_invented(expr)
        return expr if is_leaf(expr) else write_out(expr, shapes)  # x′ alone answers nothing
