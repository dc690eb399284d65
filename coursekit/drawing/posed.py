"""A mechanism's geometry in numbers, for every frame of a run."""

from typing import Any

import numpy as np
import sympy as sp

from coursekit.modelling.assembly import Assembly
from coursekit.modelling.bodies import Point
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.notation import latex
from coursekit.modelling.vectors import Vector
from coursekit.simulation.run import Run

LONGEST_LABEL = 8  # operations


class Posed:
    """Evaluates a description. Points are complex numbers, and arrays over the frames if they move."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.assembly: Assembly = run.model.assembly
        self.layout = self.assembly.layout
        self._numbers: dict[Any, Any] = {}

    def number(self, given: Any) -> Any:
        """Return the value of a size from the description."""
        if given not in self._numbers:
            expr = given if isinstance(given, sp.Expr) else self.layout.adopt(given)
            value = np.array([float(expr)]) if expr.is_number else self.run[expr]
            self._numbers[given] = value if np.ptp(value) else float(value[0])
        return self._numbers[given]

    def vector(self, vector: Vector) -> Any:
        """Return a vector."""
        parts = vector.parts.items()
        return sum(
            (
                (self.number(a) + 1j * self.number(b)) * np.exp(1j * self.number(angle))
                for angle, (a, b) in parts
            ),
            0j,
        )

    def local(self, point: Point) -> complex:
        """Return a point in its body's own axes."""
        return complex(*map(self.number, point.at))


def caption(arrow: Arrow, action: Action) -> str:
    """Return the label of an arrow on one body. The arrow's direction carries any minus sign."""
    factor = -action.factor if action.factor.could_extract_minus_sign() else action.factor
    size = arrow.size * factor
    if getattr(arrow.source, "name", None) == str(arrow.size) and factor == 1:
        return (
            str(arrow.size).replace("_", " ")
            if len(arrow.name) > 3 and arrow.kind != "constraint"
            else f"${latex(size)}$"
        )
    if sp.count_ops(size.replace(sp.Derivative, lambda *_: sp.Dummy())) > LONGEST_LABEL or size.has(
        sp.Piecewise, sp.sign, sp.Heaviside, sp.Min, sp.Max
    ):
        letter = "F" if action.direction else r"\tau"
        return rf"${letter}_\mathrm{{{arrow.kind}}}$"
    return f"${latex(size.xreplace({n: sp.Float(n, 4) for n in size.atoms(sp.Float)}))}$"


def plain_text(name: str) -> str:
    """Keep a user's name for something from being read as mathematics."""
    return name.replace("$", r"\$")


def unit(z: Any) -> Any:
    """Return the direction of a complex number, which for zero is to the right."""
    return np.exp(1j * np.angle(z))
