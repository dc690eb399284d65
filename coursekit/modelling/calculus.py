"""Speeds and accelerations by the chain rule, kept in the form that a textbook gives them."""

from collections.abc import Mapping

import sympy as sp

from coursekit.modelling.notation import t


def time_derivative(position: sp.Expr, order: int) -> sp.Expr:
    """Return f, f′q̇ or f′q̈ + f″q̇², keeping f′ and f″ whole."""
    moving = [f for f in position.atoms(sp.Function) if f.args == (t,)]
    if order == 0 or len(moving) != 1 or position in moving:
        return position.diff(t, order)
    q = moving[0]
    gain, speed = position.diff(q), q.diff(t)
    bend = gain.diff(q) * speed**2 if order == 2 else 0
    return gain * q.diff(t, order) + bend


def substitute(expr: sp.Expr, motion: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """Replace coordinates, and their speeds and accelerations, by the chain rule."""
    swaps = {}
    for coordinate, position in motion.items():
        for order in range(3):
            if expr.has(leaf := time_derivative(coordinate, order)):
                swaps[leaf] = time_derivative(position, order)
    return expr.xreplace(swaps)
