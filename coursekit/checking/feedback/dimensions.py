"""Work out the dimension of an expression, and find the part of it that does not fit."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import sympy as sp

from coursekit.checking.reading.units import dimension_of
from coursekit.modelling.notation import is_leaf, leaves, name_of

Units = Mapping[str, str | None]  # each quantity's unit, by name
_BASE = {"[length]": "m", "[mass]": "kg", "[time]": "s", "[current]": "A", "[temperature]": "K"}


class _Misfit(Exception):
    """Carries the term whose dimension is the odd one out."""


def _dimension(node: sp.Expr, units: Units, wanted: Any = None) -> Any:
    if is_leaf(node):
        return dimension_of(units[name_of(node)] or "")
    pure = dimension_of("")
    inside = [piece.expr for piece in node.args] if node.is_Piecewise else node.args
    parts = [_dimension(arg, units) for arg in inside if isinstance(arg, sp.Expr)]
    if node.is_Mul:
        return math.prod(parts, start=pure)
    if node.is_Pow and node.exp.is_Number:
        return parts[0] ** float(node.exp)
    if node.is_Add:
        usual = wanted if wanted in parts else Counter(parts).most_common(1)[0][0]
        for term, found in zip(node.args, parts, strict=True):
            if found != usual:
                raise _Misfit(term)
        return usual
    if isinstance(node, sp.Abs | sp.Min | sp.Max | sp.Piecewise):
        return max(parts, key=len)
    if not isinstance(node, sp.sign | sp.atan2 | sp.Heaviside) and any(parts):
        raise _Misfit(node)
    return pure


def _has_units(expr: sp.Expr, units: Units) -> bool:
    return all(units.get(name_of(leaf)) is not None for leaf in leaves(expr))


def unit_of(expr: sp.Expr, units: Units) -> str | None:
    """Return the unit of `expr` in base units, or None if it has no single one."""
    if expr == 0 or not _has_units(expr, units):
        return None
    try:
        return " ".join(
            f"{_BASE[name]}^{power:g}" for name, power in _dimension(expr, units).items()
        )
    except (_Misfit, KeyError):
        return None


def misfit(expr: sp.Expr, units: Units, unit: str | None = None) -> sp.Expr | None:
    """Return a part of `expr` with the wrong dimension, or all of it if it is not in `unit`."""
    if not _has_units(expr, units):
        return None
    wanted = None if unit is None else dimension_of(unit)
    try:
        found = _dimension(expr, units, wanted)
    except _Misfit as odd:
        return odd.args[0]
    return expr if unit is not None and expr != 0 and found != wanted else None
