"""Arrange an equation of motion in the usual order."""

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.notation import Equation, leaves, t, time_order


def split_terms(expr: sp.Expr, where: frozenset[sp.Expr] | None = None) -> list[sp.Expr]:
    """Multiply out the brackets of `expr`, but leave powers and functions whole.

    With `where`, open only the brackets that hold one of those quantities as a factor.
    """
    if expr.is_Add:
        return [term for part in expr.args for term in split_terms(part, where)]
    if not expr.is_Mul:
        return [expr]
    terms = [sp.S.One]
    for factor in expr.args:
        parts = split_terms(factor, where) if factor.is_Add else [factor]
        bases = {f.as_base_exp()[0] for part in parts for f in sp.Mul.make_args(part)}
        if where is not None and not bases & where:
            parts = [factor]
        terms = [term * part for term in terms for part in parts]
    return terms


def coefficients(expr: sp.Expr, coordinates: list[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
    """Group `expr` by θ̈, θ̇², θ̇, θ and so on. The key 1 holds the remaining terms."""
    motion = frozenset(q.diff(t, order) for q in coordinates for order in range(3))
    groups: dict[sp.Expr, sp.Expr] = {}
    for term in split_terms(expr, motion):
        key = sp.Mul(*(f for f in sp.Mul.make_args(term) if f.as_base_exp()[0] in motion))
        groups[key] = groups.get(key, sp.S.Zero) + term / key
    return groups


def standard_form(equation: sp.Eq | sp.Expr, leading: sp.Expr | None = None) -> Equation:
    """Group an equation of motion by derivative, with the inputs alone on the right.

    Parameters
    ----------
    equation
        An equation, or an expression that equals zero.
    leading
        The derivative whose coefficient is to be positive. By default the highest.

    Examples
    --------
    >>> m, M, F = sp.symbols("m M F")
    >>> a = sp.Function("x")(t).diff(t, 2)
    >>> standard_form(sp.Eq(m * a, F - M * a))
    Eq((M + m)*Derivative(x(t), (t, 2)), F)
    """
    if not isinstance(equation, sp.Eq | sp.Expr):
        raise ModelError(f"Give an equation made with sp.Eq(left, right), not {equation!r:.60}.")
    residual = (equation.lhs - equation.rhs if isinstance(equation, sp.Eq) else equation).doit()
    rates = [leaf for leaf in leaves(residual) if time_order(leaf) > 0]
    moving = sorted({rate.expr for rate in rates}, key=str)
    groups = coefficients(residual, moving)
    leading = leading or max(rates, key=lambda rate: (time_order(rate), str(rate)), default=None)
    inertia = sp.Add.make_args(groups.get(leading, sp.S.One))
    sign = -1 if all(term.could_extract_minus_sign() for term in inertia) else 1
    rest = sp.Add.make_args(sign * groups.pop(sp.S.One, sp.S.Zero))
    inputs = [term for term in rest if not term.has(*moving)]
    left = [sign * value * key for key, value in groups.items()]
    return Equation.of(sp.Add(*left, *rest) - sp.Add(*inputs), -sp.Add(*inputs))
