"""Find the slip that turns the reference into a wrong answer, and say where it lies."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import (
    MAX_TERMS,
    NUDGE,
    SAMPLES,
    WHOLE,
    Comparison,
    Finding,
    Group,
    as_text,
)
from coursekit.checking.feedback.slips import (
    INVERTED,
    ROOTED,
    SQUARED,
    SWAPPED,
    UNIT_SLIPS,
    one_or_two_slips,
)
from coursekit.checking.feedback.units_and_limits import (
    dimension_fault,
    failing_limit,
    last_clue,
    leftover_rate,
)
from coursekit.checking.formula import Formula, Values
from coursekit.checking.judging.sample_points import System
from coursekit.checking.precision import COARSE, NoValue
from coursekit.checking.reading.vocabulary import pretty, undotted
from coursekit.modelling.notation import time_order
from coursekit.modelling.standard_form import split_terms

ROUNDED, CLOSELY_ROUNDED = "rounded-constant", "closely-rounded-constant"
VAGUE = (None, "limiting-case", "dimension", "leftover-rate", "missing-equation", "trivial")


def diagnose(pair: Comparison) -> tuple[str | None, str]:
    """Return the mistake's id, if it is recognised, and what to tell the student."""
    units = dimension_fault(pair)
    for search in (
        _constant,
        _ratio,
        _whole,
        _power,
        _inner,
        _extra,
        _several_missing,
        one_or_two_slips,
    ):
        try:
            if pair.samples and (finding := search(pair)):
                return finding[0], finding[1] + (
                    " A check of units would show it." if units else ""
                )
        except (NoValue, ZeroDivisionError):
            continue
    return (
        units
        or leftover_rate(pair)
        or failing_limit(pair)
        or (None, f"This does not agree with the model. {last_clue(pair)}")
    )


def unit_slip(factor: float) -> Finding | None:
    """Recognise a factor on a whole answer that comes from a confusion of units."""
    near = (
        v for k, v in UNIT_SLIPS.items() if _close(factor, k, 1e-6) or _close(factor, 1 / k, 1e-6)
    )
    return next(near, None)


def _close(a: Any, b: Any, tolerance: float = 1e-9) -> bool:
    return bool(abs(a - b) <= tolerance * max(abs(a), abs(b)))


def _scaled(pair: Comparison, terms: Sequence[sp.Expr], factor: float) -> Finding:
    name = pair.term_name(terms)
    if abs(factor) < 1e-9 and name == WHOLE:
        return "missing-term", "It is not zero."
    if abs(factor) < 1e-9:
        return "missing-term", f"Something is missing: look for {name}."
    if _close(factor, -1):
        return "wrong-sign", f"Check the sign of {name}."
    if abs(factor - 1) < 0.005 and any(map(_has_endless_decimal, terms)):
        return (
            CLOSELY_ROUNDED if abs(factor - 1) < 2e-4 else ROUNDED,
            f"A number in {name} looks rounded. Write it exactly, as 1/3, sqrt(2) or pi.",
        )
    units = unit_slip(factor) if name == WHOLE else None
    return units or ("wrong-factor", f"The form is right, but {name} is off by a numerical factor.")


def _has_endless_decimal(term: sp.Expr) -> bool:
    number = sp.Mul(*(factor for factor in sp.Mul.make_args(term) if factor.is_number))
    return not (number.is_Float or (number * 10**6).is_Integer)


def _powered(pair: Comparison, terms: Sequence[sp.Expr], names: Sequence[str]) -> Finding:
    return (
        "wrong-power",
        f"Check the power of {' and '.join(map(pretty, names))} in {pair.term_name(terms)}.",
    )


def _steady_factor(pair: Comparison, group: Group) -> float | None:
    first = pair.factor(group, 0)
    same = (_close(pair.factor(group, i) - 1, first - 1) for i in range(1, SAMPLES))
    return float(first) if first != 1 and all(same) else None


def _constant(pair: Comparison) -> Finding | None:
    """Look for a term, or a family of terms, that is multiplied by a plain number."""
    for group in pair.groups:
        if (factor := _steady_factor(pair, group)) is not None:
            return _scaled(pair, [pair.terms[i] for i in group], factor)
    return None


def _several_missing(pair: Comparison) -> Finding | None:
    places = range(len(pair.terms) if len(pair.terms) <= 12 else 0)
    for group in (group for size in (2, 3, 4) for group in combinations(places, size)):
        factor = _steady_factor(pair, group) if len(group) < len(places) else None
        if factor is not None and abs(factor) < 1e-9:
            first = pair.term_name([pair.terms[group[0]]])
            return "missing-term", f"More than one thing is missing: begin with {first}."
    return None


def _powers(pair: Comparison, group: Group) -> dict[str, float] | None:
    """Return the powers of symbols that make up a group's factor, if it is that simple."""
    if not abs(base := pair.factor(group, 0)) > 1e-20:
        return None
    powers: dict[str, float] = {}
    for name in pair.names:
        ratio = float(pair.factor(group, 0, name) / base)
        if not ratio > 0 or abs((twice := 2 * math.log(ratio, NUDGE)) - round(twice)) > 1e-6:
            return None
        powers |= {name: round(twice) / 2} if round(twice) else {}
    rests = [
        pair.factor(group, i) / math.prod(point[name] ** power for name, power in powers.items())
        for i, (point, _) in enumerate(pair.samples)
    ]
    # One term times any number can pass for another, so two symbols must account for it alone.
    is_whole = len(group) == len(pair.terms)
    wanted = rests[0] if is_whole or len(powers) == 1 else 1
    return powers if len(powers) <= 2 and all(_close(rest, wanted) for rest in rests) else None


def _power(pair: Comparison) -> Finding | None:
    """Look for a term that is multiplied by a power of a symbol or two, such as the ratio."""
    found = [(group, powers) for group in pair.groups if (powers := _powers(pair, group))]
    if not found:
        return None
    group, powers = min(found, key=lambda each: (len(each[1]), len(each[0])))
    terms = [pair.terms[i] for i in group]
    stems = set(map(undotted, powers))
    if sorted(powers.values()) == [-1, 1] and len(stems) == 1:
        return "wrong-derivative", f"Count the dots on {pretty(stems.pop())} in each term."
    return _powered(pair, terms, list(powers))


def _ratio(pair: Comparison) -> Finding | None:
    """Look for a ratio that is upside down, or two symbols that have changed places."""
    domain = pair.domain
    constants = [
        n
        for n in sorted(pair.ours.names & pair.variables.keys())
        if time_order(domain.leaves[n]) < 0
    ]

    def inverted(name: str, point: Values) -> Any:
        return pair.ours({**point, name: 1 / COARSE.mpf(point[name])})

    def swapped(a: str, b: str, point: Values) -> Any:
        return pair.ours({**point, a: point[b], b: point[a]})

    for name in filter(domain.is_signed, constants):
        uses = sum(term.has(domain.leaves[name]) for term in pair.terms)
        if (pair.variables[name].unit == "" or uses > 1) and pair.explains(partial(inverted, name)):
            return (
                "inverted-ratio",
                f"The ratio is upside down: look at how {pair.called(name)} enters.",
            )
    finding, point = None, pair.samples[0][0]
    for a, b in combinations(constants, 2):
        if pair.variables[a].unit == pair.variables[b].unit and pair.explains(
            partial(swapped, a, b)
        ):
            if _close(pair.ours({**point, a: 2 * point[a], b: 2 * point[b]}), pair.ours(point)):
                return "inverted-ratio", f"The ratio of {pretty(a)} to {pretty(b)} is upside down."
            finding = "swapped-symbols", f"{pretty(a)} and {pretty(b)} have changed places."
    return finding


def _whole(pair: Comparison) -> Finding | None:
    """Look for a lost root, a reciprocal, or a slip in every sine and cosine."""
    for power, finding in () if pair.is_equation else ((2, SQUARED), (0.5, ROOTED), (-1, INVERTED)):
        if pair.explains(Formula(sp.Pow(pair.ours.expr, power, evaluate=False))):
            return finding
    reference = pair.ours.expr
    if not (trig := reference.atoms(sp.sin, sp.cos)):
        return None
    swapped = {f: (sp.cos if isinstance(f, sp.sin) else sp.sin)(*f.args) for f in trig}
    if pair.explains(Formula(reference.xreplace(swapped))):
        return SWAPPED
    for scale in (sp.pi / 180, 180 / sp.pi):
        if pair.explains(Formula(reference.xreplace({f: f.func(f.args[0] * scale) for f in trig}))):
            return "degrees", "The angle is in radians already, so it needs no conversion."
    return None


def _inner(pair: Comparison) -> Finding | None:
    """Try the usual slips on each term of a sum inside a root, a power or a denominator."""
    reference, slip = pair.ours.expr, sp.Dummy("slip")
    bases = [node.base for node in sp.preorder_traversal(reference) if node.is_Pow]
    sums = dict.fromkeys(
        node for base in bases for node in sp.preorder_traversal(base) if node.is_Add
    )

    def value(variant: Formula, factor: float, name: str, power: int, point: Values) -> Any:
        return variant({**point, "slip": factor * COARSE.mpf(point.get(name, 1)) ** power})

    for total, term in [(each, part) for each in sums for part in each.args][:20]:
        variant = Formula(reference.xreplace({total: total + (slip - 1) * term}))
        for factor in (0, -1, 2, 0.5):
            if pair.explains(partial(value, variant, factor, "", 0)):
                return _scaled(pair, [term], factor)
        for name, power in product(sorted(Formula(total).names), (-1, 1, -2, 2, -4)):
            if pair.explains(partial(value, variant, 1, name, power)):
                return _powered(pair, [term], [name])
    return None


def _extra(pair: Comparison) -> Finding | None:
    """Look for a term of the student's without which the answer would be right."""
    points, answer = [point for point, _ in pair.samples], pair.theirs.expr
    if pair.is_equation:
        points = list(map(System([pair.ours.expr], pair.domain).solve, points))
    gaps = [pair.theirs(point) - (0 if pair.is_equation else pair.ours(point)) for point in points]
    opened = split_terms(answer) if _term_count(answer) <= MAX_TERMS else []
    for term in dict.fromkeys([*sp.Add.make_args(answer), *opened]):
        extra = Formula(term)
        if all(gap and _close(extra(point), gap) for point, gap in zip(points, gaps, strict=True)):
            return "extra-term", f"The term {as_text(term)} does not belong."
    return None


def _term_count(expr: sp.Expr) -> int:
    """Return how many terms multiplying out the brackets would make."""
    counts = [_term_count(arg) for arg in expr.args] if expr.is_Add or expr.is_Mul else [1]
    return sum(counts) if expr.is_Add else math.prod(counts)
