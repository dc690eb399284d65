"""Speeds and accelerations by the chain rule, kept in the form that a textbook gives them."""

from collections.abc import Mapping
from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.modelling.notation import leaves, t


@lru_cache(maxsize=256)
def time_derivative(position: sp.Expr, order: int) -> sp.Expr:
    """Return f, f′q̇ or f′q̈ + f″q̇², keeping f′ and f″ whole."""
    moving = [f for f in position.atoms(AppliedUndef) if f.args == (t,)]
    if order == 0 or position in moving:
        return position.diff(t, order)
    if len(moving) != 1 or t in leaves(position):
        return time_derivative(position, order - 1).diff(t)
    (q,) = moving
    gain = slope(position, q)
    return gain * q.diff(t, order) + (slope(gain, q) * q.diff(t) ** 2 if order == 2 else 0)


@lru_cache(maxsize=256)
def slope(expr: sp.Expr, q: sp.Expr) -> sp.Expr:
    """Return the derivative by a coordinate, which is real, so that |x|′ is sign x."""
    if expr.has(sp.Derivative) or len(expr.atoms(AppliedUndef)) > 1:
        return expr.diff(q)
    real = sp.Dummy(real=True)
    return expr.xreplace({q: real}).diff(real).xreplace({real: q})


def substitute(expr: sp.Expr, motion: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """Replace coordinates, and their speeds and accelerations, by the chain rule."""
    swaps = {}
    for coordinate, position in motion.items():
        for order in range(3):
            if expr.has(leaf := time_derivative(coordinate, order)):
                swaps[leaf] = time_derivative(position, order)
    return expr.xreplace(swaps)


def differentiable(expr: sp.Expr) -> sp.Expr:
    """Write a remainder, as in a cam's Mod(θ, 2π), as an angle, which SymPy can differentiate."""

    def as_angle(value: sp.Expr, period: sp.Expr) -> sp.Expr:
        turn = 2 * sp.pi * value / period
        return period / 2 + period / (2 * sp.pi) * sp.atan2(-sp.sin(turn), -sp.cos(turn))

    return expr.replace(sp.Mod, as_angle) if expr.has(sp.Mod) else expr
