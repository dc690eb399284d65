"""Hold each line of a derivation to the known physics and to the lines before it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import Comparison, Finding
from coursekit.checking.feedback.diagnosis import VAGUE, diagnose
from coursekit.checking.feedback.slips import TWO_SLIPS
from coursekit.checking.questions.equation import EquationQuestion
from coursekit.checking.questions.expression import ExpressionQuestion
from coursekit.checking.questions.symbolic import SymbolicQuestion
from coursekit.checking.reading.clauses import Sentence
from coursekit.checking.reading.definitions import write_out
from coursekit.checking.reading.grammar import Chain
from coursekit.checking.reading.near_spellings import with_near_spellings
from coursekit.checking.reading.vocabulary import Vocabulary, key_of
from coursekit.checking.verdict import Verdict
from coursekit.checking.working.earlier_fault import EarlierFault, Trusted
from coursekit.checking.working.known_physics import KnownPhysics
from coursekit.checking.working.line_reader import LineReader, split_label
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import is_leaf, latex, leaves, name_of, time_order

UNEXPLAINED, CONFLICT = "does-not-follow", "conflict"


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

    def __init__(self, question: SymbolicQuestion, primes_are_dots: bool, text: str) -> None:
        self.question, self.physics = question, KnownPhysics(question)
        symbols = Vocabulary(self.physics.symbols)
        # A line that gives a name a value makes it the student's own, but for the a of "a = F/m".
        given = {key_of(name) for name in re.findall(r"(\w+)(?:\^2)? *=", text)}
        is_one_motion = len(getattr(question, "residuals", ())) == 1
        aliases = {
            key: meaning
            for key, meaning in with_near_spellings(text, symbols)[0].table.items()
            if (time_order(meaning) > 0 and is_one_motion)
            or (key not in given and (len(key) > 1 or time_order(meaning) > 0))
        }
        self.reader = LineReader(self.physics, primes_are_dots, aliases)
        self._trusted: list[Trusted] = []
        self._readings: dict[int, str] = {}
        self.fault: Verdict | None = None
        self.on_trust: list[int] = []
        self._history: list[list[sp.Expr]] = []
        self._is_rough = False  # after an approximation, no line can be held to the exact ones

    def add(self, line: Any, number: int) -> None:
        """Take the next line, which may hold words, and more than one equation."""
        if not isinstance(line, str):
            return self._add(line, number)
        self._is_rough |= bool(re.search(r"≈|\\approx", line))
        clauses = Sentence(line, self.reader.vocabulary(), is_answer=False).clauses
        for clause in sorted(clauses, key=lambda clause: clause.joiner != "where"):
            self.reader.supply_lagrangian(clause.text)
            self._add(clause.text, number)

    def _add(self, line: Any, number: int) -> None:
        label, rest = split_label(line)
        new_name = label if label is not None and self.reader.is_new(label) else None
        continues = isinstance(line, str) and line.startswith("=")
        body = rest if new_name else line.lstrip(" =") if continues else line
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
        is_algebra = self.reader.mentions_defined(label or "") or bool(new_name)
        fault = self._trust(wrong, is_algebra)
        self._history.append(sides)
        reading = " = ".join(map(latex, written))
        self._readings.setdefault(number, reading)
        if fault is not None:
            self.fault = self._blame(number, fault, written, sides, is_algebra)
        elif wrong:
            self.on_trust += [] if number in self.on_trust else [number]
            left, right = written[-2:] if len(written) > 1 else wrong[0]
            self._trusted.append(Trusted(number, left, right, wrong[0][0] - wrong[0][1], False))
        if new_name:
            symbol = self.reader.define(new_name, sides[0])
            value = written[0] if "^" not in new_name else sp.sqrt(written[0])
            self._trusted.append(Trusted(number, symbol, value, self.reader.expanded(symbol), True))

    def _verdict(self, number: int, finding: Finding) -> Verdict:
        text = f"Line {number} is the first that does not follow. {finding[1]}".strip()
        return Verdict("incorrect", text, finding[0], self._readings[number], number)

    def _blame(
        self, number: int, fault: Finding, written: Chain, sides: Chain, is_algebra: bool
    ) -> Verdict:
        """Return the verdict on a line that goes against what is known, or on its cause."""
        residual = sides[0] - sides[-1]
        here = Trusted(number, written[0], written[-1], residual, False)
        if found := EarlierFault(
            self.physics, [*self._trusted, here][: None if fault[0] == CONFLICT else -1]
        ).find(residual):
            return self._verdict(*found)
        causes = self._causes(written[0] - written[-1]) if len(written) > 1 else []
        if is_algebra or not causes or not isinstance(self.question, EquationQuestion):
            return self._verdict(number, fault)
        return self._one_of([*causes, number], written[0] - written[-1], fault)

    def _causes(self, expr: sp.Expr) -> list[int]:
        """Return the numbers of the trusted lines on which `expr` rests."""

        def own(*parts: sp.Expr) -> set[str]:
            found = {getattr(leaf, "expr", leaf) for part in parts for leaf in leaves(part)}
            return {
                name_of(q)
                for q in found
                if q in self.physics.invented or name_of(q) in self.reader.defined
            }

        names, numbers = own(expr), set()
        for line in self._trusted[::-1] * 2:
            if names & own(line.left, *(() if line.defines else [line.right])):
                names |= own(line.left, line.right)
                numbers.add(line.number)
        return sorted(numbers)

    def _one_of(self, numbers: list[int], result: sp.Expr, fault: Finding) -> Verdict:
        """Blame one of several lines if the evidence singles it out, and else name them all."""
        numbers = sorted(set(numbers))
        if len(numbers) == 1:
            return self._verdict(numbers[0], fault)
        if found := EarlierFault(self.physics, self._trusted).repair(result, numbers[-1]):
            return self._verdict(*found)
        clue = "" if fault[0] == CONFLICT else fault[1]
        text = f"One of {named_lines(numbers)} is wrong, and the checker cannot tell which. {clue}"
        return Verdict("incorrect", text.strip(), fault[0])

    def cause_of(self, ending: Verdict) -> Verdict | None:
        """Find the line behind a wrong conclusion, when every line follows from those before."""
        last = self._history[-1]
        if found := EarlierFault(self.physics, self._trusted).find(
            last[-1] - last[0] if isinstance(self.question, EquationQuestion) else last[-1]
        ):
            return self._verdict(*found)
        if ending.status != "incorrect" or ending.mistake in VAGUE:
            return None
        fault = ending.mistake or UNEXPLAINED, f"As an answer: {ending.message}"
        results = [
            line.left
            for line in self._trusted
            if line.defines and self.physics.is_zero(line.value - last[-1], [])
        ]
        return self._one_of(self._causes(results[0]), results[0], fault) if results else None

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
            is_false = is_algebra and right != 0 and self.physics.holds_only_at_rest(left - right)
            if (not is_false and self.physics.trust(left - right)) or self.fault is not None:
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
            return CONFLICT, f"The fault may also lie in {trusted}, taken on trust."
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
        # Any short equation is two slips away from some law.
        is_far = text.startswith(TWO_SLIPS) and is_law and not physics.is_complete
        return (
            (UNEXPLAINED, "")
            if mistake is None or mistake == "limiting-case" or is_far
            else (mistake, text)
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
