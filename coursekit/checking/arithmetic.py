"""High-precision arithmetic for the steps of a formula, at two precisions.

Two quantities differ only if their difference survives a second evaluation, made with more
digits and with every inexact float nudged. Rounding noise changes; a real difference does not.

Everything here takes and gives mpmath's numbers at its borders. Inside a real formula the sums and
products, which are most of the work, run on the standard library's decimals at several times the
speed. Every other function is mpmath's, so that it has one meaning.
"""

import decimal
import math
import operator
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial, reduce
from typing import Any

import mpmath

COARSE, FINE = mpmath.mp.clone(), mpmath.mp.clone()
COARSE.dps, FINE.dps = 50, 120
_CANCELLED = {COARSE: 136, FINE: 330}  # bits; a sum that loses more than this is zero
_DIGIT = math.log2(10)


class NoValue(ArithmeticError):
    """The expression is not a finite real number at this point."""


class Complex:
    """Arithmetic on mpmath's own numbers, for the rare formula that holds √−1."""

    def __init__(self, context: Any) -> None:
        self.context = context
        self.negate = operator.neg

    def take(self, number: Any) -> Any:
        """Return any number in the form that this arithmetic works on."""
        return self.context.convert(number)

    def give(self, number: Any) -> Any:
        """Undo `take`."""
        return number

    def real(self, number: Any) -> Any:
        """Return a result, or raise NoValue unless it is finite and real."""
        if not self.context.isfinite(number) or abs(number.imag) > 1e-35 * (1 + abs(number)):
            raise NoValue
        return number.real

    def bits(self, number: Any) -> Any:
        """Return roughly the binary logarithm of a number's size."""
        return self.context.mag(number) if number else 0

    def add(self, *terms: Any) -> Any:
        """Return a sum, or exactly zero if nothing but noise is left of it."""
        context, total = self.context, self.context.fsum(terms)
        if total and context.mag(total) < max(map(context.mag, terms)) - _CANCELLED[context]:
            return context.zero
        return total

    def multiply(self, *factors: Any) -> Any:
        """Return a product."""
        return self.context.fprod(factors)

    def power(self, base: Any, exponent: int) -> Any:
        """Return a whole power."""
        return base**exponent

    def root(self, number: Any) -> Any:
        """Return a square root."""
        return self.context.sqrt(number)

    def apply(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Return the value of a function that takes an mpmath context and its numbers."""
        return self.take(function(self.context, *arguments))


class Real:
    """The same operations on decimals. A step with no real value raises an ArithmeticError."""

    def __init__(self, context: Any) -> None:
        self.context = context
        self._decimals = decimal.Context(
            prec=context.dps + 7,
            rounding=decimal.ROUND_HALF_EVEN,
            Emin=decimal.MIN_EMIN,
            Emax=decimal.MAX_EMAX,
            traps=[decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow],
        )
        self._cancelled = round(_CANCELLED[context] / _DIGIT)
        self.root, self.negate = self._decimals.sqrt, Decimal.copy_negate
        self._two_to = lru_cache(maxsize=1024)(partial(self._decimals.power, 2))

    def take(self, number: Any) -> Decimal:
        """Return any number as a decimal."""
        if type(number) is float:
            return self._decimals.create_decimal_from_float(number)
        if type(number := self.context.convert(number)) is self.context.mpc:
            raise NoValue
        negative, digits, exponent, _ = number._mpf_
        if not digits:  # zero, infinity or NaN
            return self.take(float(number))
        return self._decimals.multiply(int(-digits if negative else digits), self._two_to(exponent))

    def give(self, number: Decimal) -> Any:
        """Undo `take`."""
        if not number:
            return self.context.zero
        if not number.is_finite():
            return self.context.mpf(float(number))
        shift = self.context.prec + 16 - int(self.bits(number))
        return self.context.mpf((int(self._decimals.multiply(number, self._two_to(shift))), -shift))

    def real(self, number: Decimal) -> Decimal:
        """Return a result, or raise NoValue unless it is finite."""
        if not number.is_finite():
            raise NoValue
        return number

    def bits(self, number: Decimal) -> float:
        """Return roughly the binary logarithm of a number's size."""
        if number.is_infinite():
            return math.inf
        return number.adjusted() * _DIGIT if number else 0

    def add(self, *terms: Decimal) -> Decimal:
        """Return a sum, or exactly zero if nothing but noise is left of it."""
        total = reduce(self._decimals.add, terms)
        noise = total.adjusted() + self._cancelled
        for term in terms:
            if term and term.adjusted() > noise and total.is_finite():
                return Decimal(0)
        return total

    def multiply(self, *factors: Decimal) -> Decimal:
        """Return a product."""
        return reduce(self._decimals.multiply, factors)

    def power(self, base: Decimal, exponent: int) -> Decimal:
        """Return a whole power."""
        if exponent < 0 and not base:
            raise NoValue
        return self._decimals.power(base, exponent)

    def apply(self, function: Callable[..., Any], *arguments: Decimal) -> Decimal:
        """Return the value of a function that takes an mpmath context and its numbers."""
        return self.take(function(self.context, *map(self.give, arguments)))


Arithmetic = Real | Complex
REAL = {context: Real(context) for context in (COARSE, FINE)}
COMPLEX = {context: Complex(context) for context in (COARSE, FINE)}


def difference(a: Any, b: Any, context: Any) -> Any:
    """Return a − b, or exactly zero if they agree to the precision of `context`."""
    return COMPLEX[context].add(a, -b)


def is_zero(measure: Callable[[Any], Any]) -> bool:
    """Tell whether a quantity, given as a function of the precision, is zero but for noise."""
    if not (rough := measure(COARSE)):
        return True
    exact = measure(FINE)
    return bool(abs(exact - rough) > 0.25 * abs(exact))
