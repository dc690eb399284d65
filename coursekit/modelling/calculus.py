"""Derivatives of positions and energies, and their substitution by the chain rule."""

from collections.abc import Mapping
from functools import lru_cache

import sympy as sp

from coursekit.modelling.notation import t


@lru_cache(maxsize=4096)
def derivative(expr: sp.Expr, by: sp.Expr) -> sp.Expr:
    """Return ``expr.diff(by)``, where `by` is a symbol, a coordinate or a speed.

    SymPy tries to prove that each partial result is zero, which is most of the time that a model
    takes to build. So the everyday rules stand here, and SymPy gets the rest.

    >>> r, angle = sp.symbols("r angle")
    >>> derivative(r * sp.sin(angle) ** 2, angle)
    2*r*sin(angle)*cos(angle)
    """
    parts = expr.args
    if expr == by:
        return sp.S.One
    if not expr.has(by):
        return sp.S.Zero
    if expr.is_Add:
        return sp.Add(*(derivative(part, by) for part in parts))
    if expr.is_Mul:
        moving = [i for i, part in enumerate(parts) if part.has(by)]
        return sp.Add(
            *(sp.Mul(*parts[:i], derivative(parts[i], by), *parts[i + 1 :]) for i in moving)
        )
    if expr.is_Pow and expr.exp.is_Number:
        return expr * (derivative(expr.base, by) * expr.exp / expr.base)
    if isinstance(expr, sp.sin | sp.cos):
        return expr.fdiff() * derivative(parts[0], by)
    return expr.diff(by)


@lru_cache(maxsize=256)
def time_derivative(position: sp.Expr, order: int) -> sp.Expr:
    """Return f, f′q̇ or f′q̈ + f″q̇², keeping f′ and f″ whole."""
    moving = [f for f in position.atoms(sp.Function) if f.args == (t,)]
    if order == 0 or len(moving) != 1 or position in moving:
        return position.diff(t, order)
    q = moving[0]
    gain, speed = derivative(position, q), time_derivative(q, 1)
    bend = derivative(gain, q) * speed**2 if order == 2 else 0
    return gain * time_derivative(q, order) + bend


def substitute(expr: sp.Expr, motion: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """Replace coordinates, and their speeds and accelerations, by the chain rule."""
    swaps = {}
    for coordinate, position in motion.items():
        for order in range(3):
            if expr.has(leaf := time_derivative(coordinate, order)):
                swaps[leaf] = time_derivative(position, order)
    return expr.xreplace(swaps)
