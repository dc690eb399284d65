"""Questions that ask for a number with its unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_EVEN, Context
from functools import cached_property
from hashlib import sha256
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import Finding
from coursekit.checking.feedback.wrong_number import CARRIED, explain_number
from coursekit.checking.formula import Formula
from coursekit.checking.questions.question import Question
from coursekit.checking.reading.number_in_words import NumberInWords
from coursekit.checking.reading.quantities import Quantity, from_object, value_in, without_period
from coursekit.checking.reading.units import read_unit, write_unit
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import Parameter, pretty_unit

EXAMPLE = 1.23  # the same in every question, so that it says nothing of the answer
ZERO = 1e-14  # what is left of sin(π) and the like, when the true answer is zero


def _typeset(value: float, unit: str, digits: int = 6) -> str:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    number = rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
    written = pretty_unit(unit).replace("%", "percent").replace("_", " ")
    written = written.replace("·", r"}{\cdot}\text{")  # KaTeX has no such dot in text
    return rf"{number}\ \text{{{written}}}" if unit else number


def _varied(value: Any, seed: str) -> float:
    """Scale a value by 80% to 120%. A hash and decimals give every platform the same digits."""
    percent = 80 + int.from_bytes(sha256(seed.encode()).digest()[:8], "big") % 41
    if isinstance(value, int):
        return (value * percent + 50) // 100
    digits = Context(prec=3, rounding=ROUND_HALF_EVEN)
    return float(digits.multiply(digits.create_decimal(repr(float(value))), percent).scaleb(-2))


def varied(given: Sequence[Parameter], vary: str, student: str, owner: str) -> list[Parameter]:
    """Return one student's data. The parts of a problem share it."""
    names, chosen = [parameter.name for parameter in given], vary.split()
    if stray := [name for name in chosen if name not in names]:
        raise ModelError(f"{owner}: {unknown_name('given value', stray[0], names)}")
    seed = f"{student}\n{owner.partition('.')[0]}"
    return [
        replace(p, default=_varied(p.default, f"{seed}\n{p.name}"), range=None)
        if p.name in chosen
        else p
        for p in given
    ]


def listed(given: Sequence[Parameter]) -> str:
    """Return the sentence that gives the data."""
    data = [
        f"{p.description} ${latex(p.symbol)} = {_typeset(p.default, p.unit or '')}$".strip()  # type: ignore[arg-type]
        for p in given
    ]
    return f"Given: {', '.join(data)}." if data else ""


@dataclass(kw_only=True, eq=False, repr=False)
class NumberQuestion(Question):
    """Asks for a number. Any compatible unit is accepted.

    Parameters
    ----------
    reference
        The value in `unit`: a SymPy expression in the given symbols, or a function that takes
        them as keyword arguments. Each mistake's answer has the same form.
    unit
        The reference's unit, or "" for a pure number.
    given
        `Parameter` objects whose defaults are the question's data. They are shown with the question.
    vary
        The names of the given values that each student's variant may change, by up to a fifth.
        One given as an int stays whole. Once released, neither these nor their values change.
    per
        For a total over one period, Pint's name of that period: "day" lets 44 s pass as 44 s/day.
    positive
        The directions that count as positive, so that an answer may give one in words: any of
        "right", "up", "anticlockwise", "forwards", "tension" and "slow". "any" asks for a size.
    tolerance
        The relative error allowed. For the other fields see `Question`.
    """

    reference: Any
    unit: str
    given: Sequence[Parameter] = ()
    vary: str = ""
    per: str = ""
    positive: str = ""
    tolerance: float = 0.01

    def variant(self, student: str) -> "NumberQuestion":
        """Return this question with one student's own numbers."""
        return replace(self, given=varied(self.given, self.vary, student, self.id))

    @property
    def varies(self) -> bool:
        """Whether the data depends on the student."""
        return bool(self.vary)

    def result(self, answer: Any) -> Any:
        """Return an answer's value in `unit`, or else the reference's."""
        return sp.Float(self.value if answer is None else self.read(answer)[0])

    def evaluate(self, formula: Any) -> float:
        """Return the value of the reference, or of a mistake, for the given data."""
        data = {parameter.name: parameter.default for parameter in self.given}
        if callable(formula) and not isinstance(formula, sp.Basic):
            return float(formula(**data))
        return float(Formula(sp.sympify(formula).doit())(data))

    @cached_property
    def value(self) -> float:
        """The right answer, in `unit`."""
        value = self.evaluate(self.reference)
        return 0.0 if abs(value) < 1e-40 else value

    def _near(self, found: float, expected: float) -> bool:
        return abs(found - expected) <= (self.tolerance * abs(expected) if expected else ZERO)

    def read(self, answer: Any) -> tuple[float | None, str]:
        """Return an answer's value in `unit`, or None if it has none, and how it was read."""
        quantity = self.quantity(answer)
        return self._value_of(quantity), _typeset(quantity.number, write_unit(quantity.unit))

    def quantity(self, answer: Any) -> Quantity:
        """Return the number that an answer gives, in the student's own unit."""
        wanted = read_unit(self.unit)
        reader = NumberInWords(wanted, self.positive, self.per)
        found = reader.read(answer) if isinstance(answer, str) else from_object(answer, wanted)
        if wanted and not found.unit and abs(found.number) > (0 if self.value else ZERO):
            raise Unreadable(
                f"{found.number:.6g} what? Add the unit, as in {self._examples('')}.",
                "missing-unit",
            )
        return found

    def _examples(self, quote: str) -> str:
        return f'{quote}"{EXAMPLE} {self.unit}"{quote} or {quote}(value, "{self.unit}"){quote}'

    def _value_of(self, quantity: Quantity) -> float | None:
        return value_in(
            without_period(quantity, self.per, read_unit(self.unit)), read_unit(self.unit)
        )

    def _judge(self, answer: Any) -> Verdict:
        quantity = self.quantity(answer)
        verdict = self._verdict(self._value_of(quantity), quantity.rounding)
        if verdict and "joule" in quantity.unit and "newton" in read_unit(self.unit):
            verdict.message += " A joule has the same dimension, but keep it for energy: write N·m."
        verdict.reading = _typeset(quantity.number, write_unit(quantity.unit))
        verdict.assumed = quantity.assumed
        return verdict

    def _verdict(self, value: float | None, rounding: float) -> Verdict:
        if value is None:
            text = "That is not a unit of the quantity asked for. Carry the units through."
            return Verdict("incorrect", text, "dimension")
        if self._near(value, self.value):
            return Verdict("correct", f"This is within {self.tolerance * 100:g}%.")
        outcomes = [(self.evaluate(mistake.answer), mistake) for mistake in self.mistakes]
        # A student whose mistake makes a size come out negative is apt to drop the sign.
        outcomes += [(-wrong, mistake) for wrong, mistake in outcomes if wrong < 0 < self.value]
        for foreseen, mistake in sorted(outcomes, key=lambda outcome: abs(outcome[0] - value)):
            if self._near(value, foreseen) or (
                value == float(f"{foreseen:.2g}") != float(f"{self.value:.2g}")
            ):
                return mistake.verdict()
        slip, text = self._diagnose(value, rounding) or (
            None,
            "This is not the value. Check your formula first, with its units.",
        )
        return Verdict("incorrect", text, slip)

    def _diagnose(self, value: float, rounding: float) -> Finding | None:
        true = self.value
        if not (true and value):
            return None
        if abs(value / true - 1) < 3 * self.tolerance:
            return (
                "near-miss",
                "Close, but not close enough. Look for early rounding, or a small effect left out.",
            )
        if self._near(-value, true):
            return "wrong-sign", "The size is right, but the sign is not."
        if self._near(value, true * 10.0 ** round(math.log10(abs(value / true)))):
            return "power-of-ten", "The digits are right, but not the power of ten."
        return explain_number(
            value,
            min(max(rounding, CARRIED), self.tolerance),
            self._formula(self.reference),
            [(self._formula(m.answer), (m.id, m.message)) for m in self.mistakes],
            {p.name: float(p.default) for p in self.given},  # type: ignore[arg-type]
            {p.name: p for p in self.given},
        )

    def _formula(self, answer: Any) -> sp.Expr:
        """Return the reference or a mistake as a formula, or as its value if it is a function."""
        return answer.doit() if isinstance(answer, sp.Expr) else sp.Float(self.evaluate(answer))

    def details(self) -> str:
        """Return the data, and how to answer."""
        form = (
            f"a number and its unit, in the form {self._examples('`')}" if self.unit else "a number"
        )
        given = "" if "." in self.id else listed(self.given)  # a problem gives its data once
        return f"{given} *Answer with {form}, to within {self.tolerance * 100:g}%.*".lstrip()

    def stated_answer(self) -> str:
        """Return the reference."""
        return f"$${_typeset(self.value, self.unit, digits=5)}$$"
