"""Find the slip behind a wrong number, and keep quiet where chance would explain it as well."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import sympy as sp

from coursekit.checking.feedback.comparison import Comparison, Finding
from coursekit.checking.feedback.slips import (
    TWO_SLIPS,
    Slip,
    at_samples,
    outcomes,
    pairs,
    slips_in,
    told,
)
from coursekit.checking.judging.sample_points import Domain
from coursekit.modelling.notation import leaves
from coursekit.modelling.quantities import Variable

CARRIED = 0.002  # the error that rounding on the way is apt to leave
NEARBY = 0.5  # slips whose results lie this close, in the logarithm, show how crowded the field is
MAX_CHANCE = 0.25


def namer(expr: sp.Expr, variables: Mapping[str, Variable]) -> Comparison:
    """Return a comparison that serves only to name the parts of `expr`."""
    return Comparison(expr, expr, Domain(leaves(expr)), variables, False)


def explain_number(
    value: float,
    margin: float,
    reference: sp.Expr,
    foreseen: Sequence[tuple[sp.Expr, Finding]],
    data: Mapping[str, float],
    variables: Mapping[str, Variable],
) -> Finding | None:
    """Name one slip, or two, that would give `value` to within the share `margin`.

    One of two may be a mistake that the author has `foreseen`, given with its formula.
    """
    known = at_samples([{"": 0.0, **data}])

    def results(expr: sp.Expr, tries: Sequence[Sequence[Slip]]) -> dict[str, tuple[float, Finding]]:
        """Return the tries by their results. Of those with one result, the likeliest stays."""
        found = zip(outcomes([("", expr)], known, tries)[:, 0], tries, strict=True)
        return {f"{x:.9g}": (x, told(slips)) for x, slips in reversed(list(found))}

    def listed(expr: sp.Expr) -> list[Slip]:
        return slips_in(expr, namer(expr, variables), is_exact=False)

    slips = listed(reference)
    common = [slip for slip in slips if slip.is_common]
    for tries in (common, slips):
        if finding := _convincing(value, margin, results(reference, list(zip(tries, strict=True)))):
            return finding[0], f"One slip would give this number. {finding[1]}"
    doubles: dict[str, tuple[float, Finding]] = {}
    for formula, (mistake, message) in foreseen:
        also = results(formula, [(slip,) for slip in listed(formula) if slip.is_common])
        doubles |= {key: (x, (mistake, f"{message} Also: {f[1]}")) for key, (x, f) in also.items()}
    finding = _convincing(value, margin, doubles) or _convincing(
        value, margin, results(reference, pairs(common)) | doubles
    )
    if finding is None:
        return None
    text = finding[1].removeprefix(TWO_SLIPS)
    return finding[0], f"Two slips together would give this number. {text}"


def _convincing(
    value: float, margin: float, results: Mapping[str, tuple[float, Finding]]
) -> Finding | None:
    gaps = {
        abs(math.log(x / value)): finding
        for x, finding in results.values()
        if np.isfinite(x) and x / value > 0
    }
    matches = {finding for gap, finding in gaps.items() if gap <= margin}
    chance = sum(gap < NEARBY for gap in gaps) * margin / NEARBY
    return matches.pop() if len(matches) == 1 and chance < MAX_CHANCE else None
