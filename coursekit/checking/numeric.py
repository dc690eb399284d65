"""Questions that ask for a number with its unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.checking.diagnosis import Finding, whole_factor
from coursekit.checking.formula import Formula
from coursekit.checking.question import Question
from coursekit.checking.units import convert, read_quantity, read_unit, write_unit
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import Parameter, pretty_unit

ZERO = 1e-14  # what is left of sin(π) and the like, when the true answer is zero


def _typeset(value: float, unit: str, digits: int = 6) -> str:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    number = rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
    written = pretty_unit(unit).replace("%", "percent").replace("_", " ")
    return rf"{number}\ \text{{{written}}}" if unit else number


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
        `Parameter`s whose defaults are the question's data. They are shown with the question.
    tolerance
        The relative error allowed. For the other fields see `Question`.
    """

    reference: Any
    unit: str
    given: Sequence[Parameter] = ()
    tolerance: float = 0.01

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

    def _judge(self, answer: Any) -> Verdict:
        number, unit = read_quantity(answer)
        wanted = read_unit(self.unit)
        if wanted and not unit and abs(number) > (0 if self.value else ZERO):
            raise Unreadable(
                f'{number:.6g} what? Add the unit, as in "2.5 m/s" or (speed, "m/s").',
                "missing-unit",
            )
        value = convert(number, unit, wanted) if unit else number
        reading = _typeset(number, write_unit(unit))
        if value is None:
            text = f"{write_unit(unit)} is not a unit of the quantity asked for. Carry the units through."
            return Verdict("incorrect", text, "dimension", reading)
        if self._near(value, self.value):
            return Verdict("correct", f"This is within {self.tolerance * 100:g}%.", reading=reading)
        for mistake in self.mistakes:
            if self._near(value, self.evaluate(mistake.answer)):
                return Verdict("incorrect", mistake.message, mistake.id, reading)
        slip, text = self._diagnose(value) or (
            None,
            "This is not the value. Check your formula first, with its units.",
        )
        return Verdict("incorrect", text, slip, reading)

    def _diagnose(self, value: float) -> Finding | None:
        true = self.value
        if not (true and value):
            return None
        if self._near(-value, true):
            return (
                "wrong-sign",
                "The size is right, but check the sign against the positive direction.",
            )
        if finding := whole_factor(value / true, self.tolerance):
            return finding
        if abs(value / true - 1) < 3 * self.tolerance:
            return (
                "near-miss",
                "Close, but outside the tolerance. Round only at the end, and drop no small term.",
            )
        if self._near(math.copysign(math.sqrt(abs(value)), true), true):
            return "square-root", "This is the square of the answer. A square root is missing."
        if self._near(value * abs(value), true):
            return "square-root", "This has one square root too many."
        if self._near(1 / value, true):
            return "inverted-ratio", "This is upside down."
        if value / true > 0 and self._near(value / 10 ** round(math.log10(value / true)), true):
            return (
                "power-of-ten",
                "The digits are right, but not the power of ten. Check each prefix.",
            )
        if self._near(2 * value, true) or self._near(value / 2, true):
            return "wrong-factor", "This is off by a simple numerical factor."
        return None

    def details(self) -> str:
        """Return the data, and how to answer."""
        data = [
            f"{p.description} ${latex(p.symbol)} = {_typeset(p.default, p.unit or '')}$".strip()  # type: ignore[arg-type]
            for p in self.given
        ]
        form = (
            'a number and its unit, such as `"2.5 m/s"` or `(speed, "m/s")`'
            if self.unit
            else "a number"
        )
        given = f"Given: {', '.join(data)}. " if data else ""
        return f"{given}*Answer with {form}, to within {self.tolerance * 100:g}%.*"

    def stated_answer(self) -> str:
        """Return the reference."""
        return f"$${_typeset(self.value, self.unit, digits=5)}$$"
