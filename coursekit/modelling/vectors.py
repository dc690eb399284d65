"""Vectors in the plane, kept in the axes of the bodies that carry them.

A product of two is then at once in its textbook form, such as l₁l₂ cos(θ₁ − θ₂), with nothing
left for `simplify` to find.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import sympy as sp

from coursekit.errors import ModelError

Pair = tuple[Any, Any]


class Vector:
    """A sum of parts. Each is a pair of components in axes that are turned by some angle."""

    def __init__(self, parts: Mapping[sp.Expr, Pair] | None = None) -> None:
        self.parts = {angle: (a, b) for angle, (a, b) in (parts or {}).items() if a != 0 or b != 0}

    @staticmethod
    def of(a: Any, b: Any = 0, angle: Any = 0) -> "Vector":
        """Return the vector whose components are (a, b) in axes turned anticlockwise by `angle`."""
        a, b, angle = map(sp.sympify, (a, b, angle))
        quarters = 2 * angle.coeff(sp.pi)
        if quarters.is_Integer:  # right angles go into the components, so that like axes match
            angle -= quarters * sp.pi / 2
            for _ in range(quarters % 4):
                a, b = -b, a
        return Vector({angle: (a, b)})

    def __add__(self, other: "Vector") -> "Vector":
        parts = dict(self.parts)
        for angle, (a, b) in other.parts.items():
            c, d = parts.get(angle, (0, 0))
            parts[angle] = (a + c, b + d)
        return Vector(parts)

    def __mul__(self, factor: object) -> "Vector":
        return Vector({angle: (a * factor, b * factor) for angle, (a, b) in self.parts.items()})

    def __neg__(self) -> "Vector":
        return self * -1

    def __sub__(self, other: "Vector") -> "Vector":
        return self + -other

    @property
    def normal(self) -> "Vector":
        """The vector, turned a right angle anticlockwise."""
        return Vector({angle: (-b, a) for angle, (a, b) in self.parts.items()})

    def dot(self, other: "Vector") -> sp.Expr:
        """Return the scalar product."""
        terms = []
        for (first, (a, b)), (second, (c, d)) in product(self.parts.items(), other.parts.items()):
            if (along := a * c + b * d) != 0:
                terms.append(along * sp.cos(second - first))
            if (across := b * c - a * d) != 0:
                terms.append(across * sp.sin(second - first))
        return sp.Add(*terms)

    def cross(self, other: "Vector") -> sp.Expr:
        """Return the vector product, positive anticlockwise: an arm crossed with a force."""
        return self.normal.dot(other)

    def diff(self, by: sp.Expr) -> "Vector":
        """Return the derivative, as the ground sees it."""
        parts = {}
        for angle, (a, b) in self.parts.items():
            turning = angle.diff(by)
            parts[angle] = (sp.diff(a, by) - b * turning, sp.diff(b, by) + a * turning)
        return Vector(parts)

    def mapped(self, change: Callable[[sp.Expr], sp.Expr]) -> "Vector":
        """Return the vector with `change` applied to each of its components and angles."""
        changed = (Vector.of(*map(change, (a, b, angle))) for angle, (a, b) in self.parts.items())
        return sum(changed, Vector())

    def has(self, *quantities: sp.Expr) -> bool:
        """Tell whether the vector depends on any of these."""
        return any(sp.Tuple(angle, *pair).has(*quantities) for angle, pair in self.parts.items())

    @property
    def xy(self) -> tuple[sp.Expr, sp.Expr]:
        """The components in the ground's axes."""
        return self.dot(RIGHT), self.dot(UP)


RIGHT, UP = Vector.of(1, 0), Vector.of(0, 1)


def heading(x: sp.Expr, y: sp.Expr) -> sp.Expr:
    """Return the angle of the direction (x, y): α for (cos α, sin α), and π/2 for (0, 1)."""
    if x.is_zero and y.is_zero:
        raise ModelError("(0, 0) is not a direction.")
    inside = [f.args[0] for f in sp.Tuple(x, y).atoms(sp.sin, sp.cos)]
    for angle, sign, quarters in product(inside, (1, -1), range(4)):
        trial = sign * angle + quarters * sp.pi / 2
        if (sp.cos(trial), sp.sin(trial)) == (x, y):
            return trial
    return sp.atan2(*(sp.S.Zero if part.is_zero else part for part in (y, x)))
