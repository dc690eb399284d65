"""Arithmetic at two precisions, which tells a real difference from rounding noise.

Two quantities differ only if their difference survives a second evaluation, made with more
digits and with every inexact float nudged. Rounding noise changes; a real difference does not.
"""

from collections.abc import Callable
from typing import Any

import mpmath

COARSE, FINE = mpmath.mp.clone(), mpmath.mp.clone()
COARSE.dps, FINE.dps = 50, 120
_CANCELLED = {COARSE: 136, FINE: 330}  # bits; a sum that loses more than this is zero


class NoValue(ArithmeticError):
    """The expression is not a finite real number at this point."""


def total(context: Any, *terms: Any) -> Any:
    """Return a sum, or exactly zero if nothing but noise is left of it."""
    result = context.fsum(terms)
    if result and context.mag(result) < max(map(context.mag, terms)) - _CANCELLED[context]:
        return context.zero
    return result


def difference(a: Any, b: Any, context: Any) -> Any:
    """Return a − b, or exactly zero if they agree to the precision of `context`."""
    return total(context, a, -b)


def is_zero(measure: Callable[[Any], Any]) -> bool:
    """Tell whether a quantity, given as a function of the precision, is zero but for noise."""
    if not (rough := measure(COARSE)):
        return True
    exact = measure(FINE)
    return bool(abs(exact - rough) > 0.25 * abs(exact))
