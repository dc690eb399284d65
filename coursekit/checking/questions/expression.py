"""Questions that ask for an expression or a matrix."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import WHOLE, Comparison, as_text
from coursekit.checking.feedback.diagnosis import diagnose
from coursekit.checking.feedback.slips import SQUARED
from coursekit.checking.judging.equivalence import (
    same_value,
)
from coursekit.checking.questions.symbolic import (
    SymbolicQuestion,
    flat,
    refuse_collapsed,
)
from coursekit.checking.reading.answers import read
from coursekit.checking.reading.grammar import Chain, Reading
from coursekit.checking.reading.pasted import with_commas
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.modelling.notation import latex


@dataclass(kw_only=True, eq=False, repr=False)
class ExpressionQuestion(SymbolicQuestion):
    """Asks for an expression or a matrix. See `Question` and `SymbolicQuestion` for the fields."""

    @cached_property
    def entries(self) -> list[sp.Expr]:
        """The reference's entries, row by row."""
        return self.own(self.reference)

    @property
    def _shape(self) -> tuple[int, int]:
        return getattr(self.reference, "shape", (len(self.entries), 1))

    def _shape_in_words(self, scalar: str) -> str:
        return scalar if self._shape == (1, 1) else "a {} by {} matrix".format(*self._shape)

    def read(self, answer: Any) -> Iterator[Reading]:
        """Yield the readings of an answer, without a name that it may have on either side."""
        if isinstance(answer, str) and "[" in answer and len(self.entries) > 1:
            # [m g; k x] has two entries or four, and the question says which.
            spaced = with_commas(answer)
            with suppress(Unreadable):
                found = next(read(spaced, self.vocabulary, is_value=True))
                if sum(len(flat(chain[-1])) for chain in found) == len(self.entries):
                    answer = spaced
        return read(answer, self.vocabulary, is_value=True)

    def _judge_reading(self, chains: list[Chain], answer: Any, explain: bool) -> Verdict:
        values = [chain[-1] for chain in chains]
        if len(values) > 1 and any(isinstance(value, sp.MatrixBase) for value in values):
            if {getattr(value, "rows", 0) for value in values} != {self._shape[0]}:
                raise Unreadable("Give one matrix, as a list of its rows.")
            values = [sp.ImmutableMatrix.hstack(*values)]  # A and B, where [A B] is asked for
        value = values[0] if len(values) == 1 else sp.ImmutableMatrix(values)
        shape = getattr(value, "shape", (1, 1))
        if shape != self._shape and not (1 in shape and shape[::-1] == self._shape):
            wanted = self._shape_in_words("one expression")
            raise Unreadable(f"Give {wanted}. This has {shape[0]} by {shape[1]} entries.", "shape")
        entries = [self.expanded(entry) for entry in flat(value)]
        domain, reading = self.domain(*entries, *self.entries), latex(value)

        def wrong_places(expected: Sequence[sp.Expr]) -> list[int]:
            pairs = enumerate(zip(entries, expected, strict=True))
            return [i for i, (theirs, ours) in pairs if not same_value(theirs, ours, domain)]

        if not (places := wrong_places(self.entries)):
            self._refuse_unequal_steps(chains)
            return Verdict("correct", "This equals the reference everywhere.", reading=reading)
        if not explain:
            return Verdict("incorrect")
        if isinstance(answer, sp.Basic) and entries[0].is_zero:
            refuse_collapsed(self, answer, entries)
        for mistake in self.mistakes:
            if not wrong_places(self.own(mistake.answer)):
                return replace(mistake.verdict(), reading=reading)
        if len(chains) > 1 and str(answer).count("=") > 1 and not wrong_places(self.entries[::-1]):
            raise Unreadable("Give the entries in the order that the question asks for.", "order")
        place = places[0]
        size = sp.Abs(entries[place], evaluate=False)
        if size.has(sp.I) and same_value(size, self.entries[place], domain):
            text = "That is the complex phasor. The amplitude is its size."
            return Verdict("incorrect", text, "phasor", reading)
        slip, message = diagnose(
            Comparison(entries[place], self.entries[place], domain, self.described, False)
        )
        if message.startswith(SQUARED[1]) and re.search(r"(\^2|²|\*\*2)\s*=", str(answer)):
            raise Unreadable("This is true of its square. Take the root to finish.", slip)
        if len(entries) > 1:
            row, column = divmod(place, self._shape[1])
            where = f"entry {place + 1}" if 1 in shape else f"row {row + 1}, column {column + 1}"
            message = f"The first difference is in {where}. {message.replace(WHOLE, 'that entry')}"
        return Verdict("incorrect", message, slip, reading)

    def _refuse_unequal_steps(self, chains: list[Chain]) -> None:
        """Hold the a and b of "a = b = c" to c, so that no part of an answer goes unjudged."""
        for *steps, last in chains:
            for step in steps:
                ours, theirs = ([self.expanded(e) for e in flat(side)] for side in (last, step))
                domain = self.domain(*ours, *theirs)
                if len(ours) != len(theirs) or not all(
                    same_value(a, b, domain) for a, b in zip(theirs, ours, strict=True)
                ):
                    raise Unreadable(
                        f"{as_text(step)} does not equal {as_text(last)}. Give the one that you mean.",
                        "unequal-sides",
                    )

    def result(self, answer: Any) -> Any:
        """Return the expression in an answer, or else the reference."""
        ((*_, value),) = [self.entries] if answer is None else next(self.read(answer))
        return self.expanded(value)

    def details(self) -> str:
        """Return the symbols, and how to answer."""
        kind = self._shape_in_words("an expression")
        return f"{self.symbol_table()} *Answer with {kind}, in SymPy or as text in quotes.*"

    def stated_answer(self) -> str:
        """Return the reference."""
        return f"$${latex(self.reference)}$$"
