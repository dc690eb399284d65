"""The lines of a derivation, read one at a time, with the names that they define."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import sympy as sp

from coursekit.checking.algebraic import EquationQuestion, ExpressionQuestion
from coursekit.checking.comparison import Comparison
from coursekit.checking.diagnosis import diagnose
from coursekit.checking.grammar import Chain
from coursekit.checking.premises import Premises
from coursekit.checking.symbolic import (
    SymbolicQuestion,
    flat,
    is_new_name,
    read,
    split_label,
    write_out,
)
from coursekit.checking.tokens import FUNCTIONS
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.checking.vocabulary import UnknownSymbol, Vocabulary, pretty, spelled_out
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import is_leaf, latex, leaves, name_of, t, time_order

UNEXPLAINED = "does-not-follow"
_SQUARED = r"(\^2|²)$"


def named_lines(numbers: Sequence[int]) -> str:
    """Write "line 2", or "lines 1, 2 and 4"."""
    *first, last = map(str, numbers)
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


class Page:
    """A student's working on one question.

    Attributes
    ----------
    defined
        The names that its lines have defined.
    on_trust
        The numbers of the lines that could not be checked.
    has_doubtful_prime
        Whether a line has a prime that may mean d/dθ or d/dt.
    """

    def __init__(self, question: SymbolicQuestion, primes_are_dots: bool) -> None:
        self.question, self.premises = question, Premises(question)
        self.defined: list[str] = []
        self.on_trust: list[int] = []
        self.has_doubtful_prime = False
        self._primes_are_dots = primes_are_dots
        self._meanings = {v.symbol: value for v, value in question.shorthand.items()}
        self._history: list[list[sp.Expr]] = []
        self._has_fault = False
        self._is_rough = False  # after an approximation, no line can be held to the exact ones

    def add(self, line: Any, number: int) -> Verdict | None:
        """Take the next line, and return a verdict if it goes against what is known."""
        label, rest = split_label(line)
        new_name = label if label is not None and self._is_new(label) else None
        continues = isinstance(line, str) and line.lstrip().startswith(("=", "≈"))
        self._is_rough |= isinstance(line, str) and "≈" in line
        tried = []
        for written in self._readings(
            rest if new_name else line.lstrip(" =≈") if continues else line
        ):
            sides = [write_out(side, self._meanings) for side in written]
            if continues or (len(sides) == 1 and not new_name and not self._answers(sides[0])):
                sides.insert(0, self._previous())
            wrong = [(a, b) for a, b in pairwise(sides) if not self._holds(a, b)]
            tried.append((written, sides, wrong))
            if not wrong:
                break
        written, sides, wrong = tried[0] if wrong else tried[-1]
        # A line about a defined name is algebra, and not a law of motion.
        names = re.findall(r"d?([^\W\d]\w*)", spelled_out(label or ""))
        fault = self._fault(wrong, is_algebra=not set(self.defined).isdisjoint(names))
        if fault is not None:
            fault.reading = " = ".join(map(latex, written))
        elif wrong:
            self.on_trust.append(number)
        self._history.append(sides)
        if new_name:
            self._define(new_name, sides[0])
        return fault

    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.premises.symbols, lambda expr: write_out(expr, self._meanings))

    def _is_new(self, label: str) -> bool:
        """Tell whether the left side of a line is a name, or its square, that is not yet in use."""
        name = re.sub(_SQUARED, "", label)
        is_slope = re.fullmatch(r"d\w+/d\w+", name)
        return (
            name.partition("(")[0] not in FUNCTIONS
            and bool(is_slope or not re.search("['′″\u0307\u0308/^]|dot", name))
            and is_new_name(name, self._vocabulary())
        )

    def _readings(self, text: Any) -> Iterator[Chain]:
        """Yield the ways to read a line, in which a short new name is a quantity of its own."""
        while True:
            try:
                next(read(text, vocabulary := self._vocabulary()))
                break
            except UnknownSymbol as error:
                name = re.sub("_?d?dot$", "", spelled_out(error.name))
                is_short = len(pretty(re.sub(r"_.*|\d+$", "", name))) == 1
                if not is_short or name in vocabulary.names:  # the latter is a constant's rate
                    raise
                self.premises.invent(name)
        spellings = [text, *self._dotted(text)][:: -1 if self._primes_are_dots else 1]
        self.has_doubtful_prime |= len(spellings) > 1
        for chains in chain(*(read(each, vocabulary) for each in spellings)):
            if len(chains) > 1 or any(isinstance(side, sp.MatrixBase) for side in chains[0]):
                raise Unreadable("Put one equation or expression on each line, and no list.")
            yield chains[0]

    def _dotted(self, line: Any) -> list[str]:
        """Return the line with x′ read as ẋ, since a keyboard has primes and no dots."""
        asked = {name_of(leaf) for part in flat(self.question.reference) for leaf in leaves(part)}
        shapes = [name_of(s) for s in self.premises.symbols if s.args and time_order(s) < 0]
        names = [name for name in shapes if f"{name}_prime" not in asked]
        if not isinstance(line, str) or not names:
            return []
        marks = {"'": "\u0307", "''": "\u0308"}
        dotted = re.sub(rf"({'|'.join(names)})(''?)", lambda m: m[1] + marks[m[2]], line)
        return [dotted] if dotted != line else []

    def _previous(self) -> sp.Expr:
        if self._history:
            return self._history[-1][-1]
        return (
            self.question.entries[0] if isinstance(self.question, ExpressionQuestion) else sp.S.Zero
        )

    def _define(self, label: str, value: sp.Expr) -> None:
        value = sp.sqrt(value) if re.search(_SQUARED, label) else value
        name = re.sub(r"\(.*\)|\W", "", spelled_out(re.sub(_SQUARED, "", label)))
        moving = sorted(
            (s for s in leaves(write_out(value, self.premises.facts)) if time_order(s) >= 0),
            key=str,
        )
        is_shape = len(moving) == 1 and time_order(moving[0]) == 0 and value.diff(moving[0], 2) != 0
        plain = [s for s in leaves(value) if s.is_Symbol and not s.is_nonnegative]
        argument = moving[0] if is_shape else t if moving else plain[0] if len(plain) == 1 else None
        symbol = sp.Symbol(name) if argument is None else sp.Function(name)(argument)
        self.premises.symbols.append(symbol)
        self._meanings[symbol] = value
        self.defined.append(name)

    def _answers(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` is the expression that the question asks for."""
        is_asked = isinstance(self.question, ExpressionQuestion)
        return is_asked and bool(self.question.judge(self._in_given_symbols(expr)))

    def _holds(self, left: sp.Expr, right: sp.Expr) -> bool:
        if self.premises.holds(left - right):
            return True
        # The answer may go under any name that no earlier line has fixed.
        return (
            isinstance(question := self.question, ExpressionQuestion)
            and bool(is_leaf(left) or (leaves(left) and not question.entries[0].has(*leaves(left))))
            and not any(sides[0] == left for sides in self._history)
            and not self.premises.fixes(left)
            and bool(question.judge(right))
        )

    def _fault(self, wrong: Sequence[tuple[sp.Expr, sp.Expr]], is_algebra: bool) -> Verdict | None:
        """Take on trust what a line adds, and return a verdict on a part that cannot be."""
        for left, right in wrong:
            if self.premises.trust(left - right):
                continue
            if self._has_fault:  # only the first is reported, and explaining one is slow
                continue
            is_law = isinstance(self.question, EquationQuestion) and not (is_algebra and right != 0)
            fault = self._explain(left, right, is_law)
            # With no model of the machine, a constraint looks the same as a wild mistake.
            is_excused = self._is_rough or (is_law and fault.mistake == UNEXPLAINED)
            if self.premises.is_complete or not is_excused:
                self._has_fault = True
                return fault
        return None

    def _explain(self, left: sp.Expr, right: sp.Expr, is_law: bool) -> Verdict:
        """Compare a faulty law with the true one that is most like it, or else its two sides."""
        question, premises = self.question, self.premises
        if premises.fixes(left - right):
            text = f"The fault may also lie in {named_lines(self.on_trust)}, taken on trust."
            return Verdict("incorrect", f"is the first that does not follow. {text}", "conflict")
        model = question.model if isinstance(question.model, Mechanism) else None
        if is_law and isinstance(question, EquationQuestion):
            lines = [left - right, *(a - b for sides in self._history for a, b in pairwise(sides))]
            theirs, *truths = (line.xreplace(premises.drawings[0]) for line in lines)
            truths += [b.equation().lhs - b.equation().rhs for b in (model.bodies if model else ())]
            truths += question.residuals
            truth = min(reversed(truths), key=lambda each: len(leaves(each) ^ leaves(theirs)))
        else:
            truth, theirs = map(premises.reduced, (left, right))
        described = {**(model.variables if model else {}), **question.described}
        domain = question.domain(theirs, truth)
        mistake, text = diagnose(Comparison(theirs, truth, domain, described, is_law))
        if mistake in (None, "limiting-case"):
            mistake, text = UNEXPLAINED, ""
        return Verdict("incorrect", f"is the first that does not follow. {text}", mistake)

    def conclusion(self) -> Any:
        """Return the end of the working, as an answer to the question."""
        question, premises = self.question, self.premises
        if not isinstance(question, EquationQuestion):
            return [self._in_given_symbols(self._history[-1][-1])]
        residuals = [sides[0] - sides[-1] for sides in self._history]
        if len(question.residuals) == 1:
            return [self._in_given_symbols(residuals[-1])]
        ends = list(map(self._in_given_symbols, residuals))
        # Each equation of a system may have been finished before the next was begun.
        true = [end for end in ends if end != 0 and premises.is_own(end) and premises.holds(end)]
        return true if ends[-1] in true else ends[-len(question.residuals) :]

    def _in_given_symbols(self, expr: sp.Expr) -> sp.Expr:
        facts = self.premises.facts
        shapes = {
            name: value for name, value in facts.items() if time_order(name) < 0 and name.args
        }
        if self.premises.invented & leaves(expr):
            return self.premises.without_invented(expr)
        return expr if is_leaf(expr) else write_out(expr, shapes)  # x′ alone answers nothing
