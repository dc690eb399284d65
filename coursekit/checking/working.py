"""Find the first line of a derivation that does not follow."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, product
from typing import Any

import sympy as sp

from coursekit.checking.algebraic import EquationQuestion, ExpressionQuestion
from coursekit.checking.comparison import Comparison
from coursekit.checking.diagnosis import diagnose
from coursekit.checking.domain import System
from coursekit.checking.equivalence import follows, same_value
from coursekit.checking.question import Question, is_blank
from coursekit.checking.symbolic import (
    SymbolicQuestion,
    flat,
    is_new_name,
    read,
    split_label,
    write_out,
)
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.checking.vocabulary import Vocabulary, spelled_out
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import latex, leaves, name_of, t, time_order

MAX_LINES = 40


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
    for number, line in enumerate(steps, start=1):
        try:
            fault = page.add(line)
        except Unreadable as error:
            fault = Verdict("unreadable", f"cannot be read. {error}", error.mistake)
        except Exception as error:  # the checker's own failure must never count against a student
            fault = Verdict(
                "undecided", f"cannot be checked. {error if isinstance(error, Undecided) else ''}"
            )
        if fault is not None:
            fault.message, fault.line = f"Line {number} {fault.message}".strip(), number
            return fault
    if question.judge(page.conclusion()):
        return Verdict("correct", "Every line follows, and the last one answers the question.")
    doubt = " If you meant it to, a line that defines a name is wrong." if page.defined else ""
    text = f"Every line follows, but the last one does not answer the question yet.{doubt}"
    return Verdict("incorrect", text, "unfinished")


class _Page:
    """The lines so far: the names that they define, and what they may take for granted."""

    def __init__(self, question: SymbolicQuestion) -> None:
        self.question = question
        self.meanings = {v.symbol: value for v, value in question.shorthand.items()}
        self.symbols = list(question.vocabulary.symbols)
        self.defined = False
        self.history: list[list[sp.Expr]] = []
        self.facts: dict[sp.Expr, sp.Expr] = {}
        self.motion: list[sp.Expr] = []
        self.forces: list[sp.Expr] = []
        if isinstance(question.model, Mechanism) and len(question.model.q) == 1:
            self._learn(question.model)
        # Each force may be drawn either way, but must then stay so.
        self.drawings = [
            dict(zip(self.forces, s, strict=True)) for s in product(*([f, -f] for f in self.forces))
        ]

    def _learn(self, model: Mechanism) -> None:
        """Let the lines use the mechanism's other coordinates and its constraint forces."""
        names, (q,) = self.question.vocabulary.names, model.q
        dropped = {
            p.symbol: 0
            for p in model.parameters
            if p.name not in names and not p.symbol.is_positive
        }
        self.forces = [contact.symbol for contact in model.contacts]
        self.motion = [residual.xreplace(dropped) for residual in model.residuals]
        self.symbols += [] if name_of(q) in names else [q]
        for variable, value in model.outputs.items():
            if time_order(variable.symbol) > 0:
                continue
            symbol = variable.symbol
            if variable.name not in names:
                # Where the gain varies, x′ means dx/dθ, as it does in the lessons.
                varies = time_order(symbol) == 0 and value.diff(q).has(q)
                self.symbols.append(symbol := sp.Function(variable.name)(q) if varies else symbol)
            self.facts[symbol] = value.xreplace(dropped)

    def add(self, line: Any) -> Verdict | None:
        """Take the next line, and return a verdict if it does not follow."""
        vocabulary = Vocabulary(self.symbols)
        label, rest = split_label(line)
        is_new = label is not None and is_new_name(label, vocabulary)
        continues = isinstance(line, str) and line.lstrip().startswith("=")
        fault = None
        text = rest if is_new else line.lstrip(" =") if continues else line
        for chains in chain(
            read(text, vocabulary), *(read(other, vocabulary) for other in self._dotted(text))
        ):
            if len(chains) > 1 or isinstance(chains[0][0], sp.MatrixBase):
                raise Unreadable("Put one equation or expression on each line.")
            sides = [write_out(side, self.meanings) for side in chains[0]]
            if continues or (len(sides) == 1 and not is_new):
                sides.insert(0, self._previous())
            wrong = next(
                (pair for pair in pairwise(sides) if not self._holds(pair[0] - pair[1])), None
            )
            if wrong is None:
                self.history.append(sides)
                if is_new and label:
                    self._define(label, sides[-1])
                return None
            if fault is None:
                fault = self._explain(*wrong)
                fault.reading = " = ".join(map(latex, chains[0]))
        return fault

    def _dotted(self, line: Any) -> list[str]:
        """Return the line with x′ read as ẋ, since a keyboard has primes and no dots."""
        asked = {name_of(leaf) for part in flat(self.question.reference) for leaf in leaves(part)}
        shapes = [name_of(s) for s in self.symbols if s.args and time_order(s) < 0]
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
            (s for s in leaves(write_out(value, self.facts)) if time_order(s) >= 0), key=str
        )
        is_shape = len(moving) == 1 and time_order(moving[0]) == 0 and value.diff(moving[0], 2) != 0
        plain = [s for s in leaves(value) if s.is_Symbol and not s.is_nonnegative]
        argument = moving[0] if is_shape else t if moving else plain[0] if len(plain) == 1 else None
        symbol = sp.Symbol(name) if argument is None else sp.Function(name)(argument)
        self.symbols.append(symbol)
        self.meanings[symbol], self.defined = value, True

    def _holds(self, residual: sp.Expr) -> bool:
        question = self.question
        own = {*question.described, *map(name_of, question.vocabulary.table.values())}
        is_own = set(map(name_of, leaves(residual))) <= own - {v.name for v in question.shorthand}
        standing = []
        for drawing in self.drawings:
            drawn = residual.xreplace(drawing)
            if isinstance(question, EquationQuestion) and is_own:
                premises = question.residuals
            else:
                drawn, premises = write_out(drawn, self.facts), self.motion
            domain = question.domain(drawn, *premises)
            system = System(premises, domain) if premises else None
            if (
                follows(drawn, system)
                if system and system.unknowns
                else same_value(drawn, sp.S.Zero, domain)
            ):
                standing.append(drawing)
        self.drawings = standing or self.drawings
        return bool(standing)

    def _explain(self, left: sp.Expr, right: sp.Expr) -> Verdict:
        """Compare a faulty line with the true statement that is most like it."""
        question, residual = self.question, left - right
        model = question.model if isinstance(question.model, Mechanism) else None
        truths = [a - b for sides in self.history for a, b in pairwise(sides)]
        truths += [b.equation().lhs - b.equation().rhs for b in (model.bodies if model else ())]
        truths += question.residuals if isinstance(question, EquationQuestion) else []
        described = {**(model.variables if model else {}), **question.described}
        if isinstance(question, EquationQuestion):
            nearest = min(reversed(truths), key=lambda truth: len(leaves(truth) ^ leaves(residual)))
            pair = Comparison(
                residual, nearest, question.domain(residual, nearest), described, True
            )
        else:
            left, right = (write_out(side, self.facts) for side in (left, right))
            pair = Comparison(right, left, question.domain(left, right), described, False)
        mistake, text = diagnose(pair)
        if mistake in (None, "limiting-case"):
            mistake, text = "does-not-follow", ""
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
            for symbol, value in self.facts.items()
            if time_order(symbol) < 0 and symbol.args
        }
        return [write_out(end, named) for end in ends]
