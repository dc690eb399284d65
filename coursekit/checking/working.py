"""Find the first line of a derivation that does not follow."""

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
from coursekit.checking.question import Question, is_blank
from coursekit.checking.symbolic import (
    SymbolicQuestion,
    flat,
    is_new_name,
    read,
    split_label,
    write_out,
)
from coursekit.checking.tokens import FUNCTIONS
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.checking.vocabulary import UnknownSymbol, Vocabulary, pretty, spelled_out
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import is_leaf, latex, leaves, name_of, t, time_order

MAX_LINES = 40
UNEXPLAINED = "does-not-follow"


def judge_working(question: Question, lines: str | Sequence[Any]) -> Verdict:
    """Return a verdict whose `line` is the first that does not follow, if there is one."""
    if is_blank(lines):
        return question.judge(None)
    if not isinstance(question, SymbolicQuestion) or isinstance(question.reference, sp.MatrixBase):
        return Verdict(
            "undecided", "Working is checked only for an equation or a single expression."
        )
    listed = lines.splitlines() if isinstance(lines, str) else lines
    if not isinstance(listed, Sequence) or len(listed) > MAX_LINES:
        return Verdict("unreadable", f"Give a list of at most {MAX_LINES} lines.")
    steps = [line for line in listed if not is_blank(line)]
    page = _Page(question)
    faults: list[Verdict] = []
    for number, line in enumerate(steps, start=1):
        try:
            fault = page.add(line, number)
            is_final = fault is not None and page.premises.is_complete
        except Unreadable as error:
            fault, is_final = Verdict("unreadable", f"cannot be read. {error}", error.mistake), True
        except Exception as error:  # the checker's own failure must never count against a student
            why = error if isinstance(error, Undecided) else ""
            fault, is_final = Verdict("undecided", f"cannot be checked. {why}"), True
        if fault is not None:
            fault.message, fault.line = f"Line {number} {fault.message}".strip(), number
            faults.append(fault)
        if is_final:
            return faults[-1]
    return _summary(page, faults, is_answered=bool(question.judge(page.conclusion())))


def _summary(page: "_Page", faults: list[Verdict], is_answered: bool) -> Verdict:
    """Judge working that the checker's knowledge of the machine may not cover."""
    if faults and not is_answered:
        return faults[0]
    if faults:
        text = (
            f"The last line answers the question, but line {faults[0].line} does not follow from "
            "what the checker knows. That is fine if it is a special case or an approximation."
        )
        return Verdict("undecided", text, reading=faults[0].reading, line=faults[0].line)
    follow = "Every line follows"
    if page.on_trust:
        follow = f"The checker has to take {_lines(page.on_trust)} on trust. The rest follows"
    if is_answered:
        return Verdict("correct", f"{follow}, and the last line answers the question.")
    suspects = {"a line taken on trust": page.on_trust, "a line that defines a name": page.defined}
    suspect = " or ".join(words for words, found in suspects.items() if found)
    doubt = f" If you meant it to, {suspect} is wrong." if suspect else ""
    text = f"{follow}, but the last line does not answer the question yet.{doubt}"
    return Verdict("incorrect", text, "unfinished")


def _lines(numbers: Sequence[int]) -> str:
    *first, last = map(str, numbers)
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


class _Page:
    """The lines so far, and the names that they define."""

    def __init__(self, question: SymbolicQuestion) -> None:
        self.question, self.premises = question, Premises(question)
        self.meanings = {v.symbol: value for v, value in question.shorthand.items()}
        self.defined = False
        self.on_trust: list[int] = []
        self.history: list[list[sp.Expr]] = []
        self._is_loose = False  # whether a line has gone beyond what later ones can be held to

    def add(self, line: Any, number: int) -> Verdict | None:
        """Take the next line, and return a verdict if it goes against what is known."""
        label, rest = split_label(line)
        is_new = (
            label is not None
            and label.partition("(")[0] not in FUNCTIONS
            and is_new_name(label, Vocabulary(self.premises.symbols))
            and not re.search("['′″\u0307\u0308]|dot", label)
        )
        continues = isinstance(line, str) and line.lstrip().startswith(("=", "≈"))
        text = rest if is_new else line.lstrip(" =≈") if continues else line
        doubts = []
        for written in self._readings(text):
            sides = [write_out(side, self.meanings) for side in written]
            if continues or (len(sides) == 1 and not is_new):
                sides.insert(0, self._previous())
            wrong = [(a, b) for a, b in pairwise(sides) if not self._holds(a, b)]
            doubts.append((written, sides, wrong))
            if not wrong:
                break
        written, sides, wrong = doubts[0] if doubts[-1][2] else doubts[-1]
        fault = self._fault(wrong, isinstance(line, str) and "≈" in line)
        if fault is not None:
            fault.reading = " = ".join(map(latex, written))
        elif wrong:
            self.on_trust.append(number)
        self.history.append(sides)
        if is_new and label:
            self._define(label, sides[-1])
        return fault

    def _readings(self, text: Any) -> Iterator[Chain]:
        """Yield the ways to read a line, in which a short new name is a quantity of its own."""
        while True:
            try:
                next(read(text, vocabulary := Vocabulary(self.premises.symbols)))
                break
            except UnknownSymbol as error:
                name = re.sub("_?d?dot$", "", spelled_out(error.name))
                is_short = len(pretty(re.sub(r"_.*|\d+$", "", name))) == 1
                if not is_short or name in vocabulary.names:  # the latter is a constant's rate
                    raise
                self.premises.invent(name)
        for chains in chain(*(read(each, vocabulary) for each in [text, *self._dotted(text)])):
            if len(chains) > 1 or isinstance(chains[0][0], sp.MatrixBase):
                raise Unreadable("Put one equation or expression on each line.")
            yield chains[0]

    def _holds(self, left: sp.Expr, right: sp.Expr) -> bool:
        # The answer may go under any name that no earlier line has fixed.
        may_be_named = (
            isinstance(question := self.question, ExpressionQuestion)
            and (is_leaf(left) or (leaves(left) and not question.entries[0].has(*leaves(left))))
            and not any(sides[0] == left for sides in self.history)
        )
        return self.premises.holds(left - right) or bool(
            may_be_named and self.question.judge(right)
        )

    def _fault(self, wrong: Sequence[tuple[sp.Expr, sp.Expr]], is_rough: bool) -> Verdict | None:
        """Take on trust what a line adds, and return a verdict on a part that cannot be."""
        for left, right in wrong:
            if self.premises.trust(left - right):
                continue
            fault = self._explain(left, right)
            if self.premises.is_complete:
                return fault
            # With no model of the machine, a constraint looks the same as a wild mistake.
            is_alien = isinstance(self.question, EquationQuestion) and fault.mistake == UNEXPLAINED
            self._is_loose |= is_rough or is_alien
            if not self._is_loose:
                return fault
        return None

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
        if self.history:
            return self.history[-1][-1]
        return (
            self.question.entries[0] if isinstance(self.question, ExpressionQuestion) else sp.S.Zero
        )

    def _define(self, label: str, value: sp.Expr) -> None:
        name = re.sub(r"\(.*\)|\W", "", spelled_out(label))
        moving = sorted(
            (s for s in leaves(write_out(value, self.premises.facts)) if time_order(s) >= 0),
            key=str,
        )
        is_shape = len(moving) == 1 and time_order(moving[0]) == 0 and value.diff(moving[0], 2) != 0
        plain = [s for s in leaves(value) if s.is_Symbol and not s.is_nonnegative]
        argument = moving[0] if is_shape else t if moving else plain[0] if len(plain) == 1 else None
        symbol = sp.Symbol(name) if argument is None else sp.Function(name)(argument)
        self.premises.symbols.append(symbol)
        self.meanings[symbol], self.defined = value, True

    def _explain(self, left: sp.Expr, right: sp.Expr) -> Verdict:
        """Compare a faulty line with the true statement that is most like it."""
        question, premises = self.question, self.premises
        model = question.model if isinstance(question.model, Mechanism) else None
        described = {**(model.variables if model else {}), **question.described}
        uses_trust = premises.reduced(left - right) != premises.reduced(
            left - right, trusting=False
        )
        if isinstance(question, EquationQuestion):
            lines = [left - right, *(a - b for sides in self.history for a, b in pairwise(sides))]
            residual, *truths = (line.xreplace(premises.drawings[0]) for line in lines)
            truths += [b.equation().lhs - b.equation().rhs for b in (model.bodies if model else ())]
            truths += question.residuals
            nearest = min(reversed(truths), key=lambda truth: len(leaves(truth) ^ leaves(residual)))
            pair = Comparison(
                residual, nearest, question.domain(residual, nearest), described, True
            )
        else:
            left, right = map(premises.reduced, (left, right))
            pair = Comparison(right, left, question.domain(left, right), described, False)
        mistake, text = diagnose(pair)
        if uses_trust and self.on_trust:
            mistake = "conflict"
            text = f"The fault may also lie in {_lines(self.on_trust)}, which had to be taken on trust."
        elif mistake in (None, "limiting-case"):
            mistake, text = UNEXPLAINED, ""
        return Verdict("incorrect", f"is the first that does not follow. {text}", mistake)

    def conclusion(self) -> Any:
        """Return the end of the working, as an answer to the question."""
        if isinstance(self.question, EquationQuestion):
            last = self.history[-len(self.question.residuals) :]
            ends = [sides[0] - sides[-1] for sides in last]
        else:
            ends = [self.history[-1][-1]]
        named = {
            symbol: value
            for symbol, value in self.premises.facts.items()
            if time_order(symbol) < 0 and symbol.args
        }
        return [write_out(end, named) for end in ends]
