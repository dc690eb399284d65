"""The named quantities of a model: what each is called, its unit, and the values it may take."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.notation import latex, name_of, t
from coursekit.modelling.signals import Signal, finite_number

Value = float | Signal | Callable[[float], float]


@dataclass(frozen=True)
class Variable:
    """A symbol with its meaning: a coordinate, a constraint force or a derived output.

    Parameters
    ----------
    symbol
        A SymPy symbol, or a dynamicsymbol for a coordinate.
    unit
        Its SI unit, such as "kg m^2" or "N m s/rad". "" is a pure number; None is not known.
    description
        A few words, such as "pinion angle".
    """

    symbol: sp.Expr
    unit: str | None = None
    description: str = ""

    @cached_property
    def name(self) -> str:
        """The name used in `values`, `initial` and results."""
        return name_of(self.symbol)

    @cached_property
    def label(self) -> str:
        """An axis label: description, symbol and unit."""
        unit = f" ({pretty_unit(self.unit)})" if self.unit else ""
        return f"{self.description} ${latex(self.symbol)}${unit}".strip()

    def rate(self, order: int = 1) -> "Variable":
        """Return this variable's speed (order 1) or acceleration (order 2)."""
        unit = None if self.unit is None else f"{self.unit or 1}/s{'^2' * (order - 1)}"
        owner = re.sub(r"\s*\b(angle|position|height|displacement)$", "", self.description)
        description = f"{owner} {['speed', 'acceleration'][order - 1]}".strip()
        return Variable(self.symbol.diff(t, order), unit, description)


@dataclass(frozen=True)
class Parameter(Variable):
    """A constant or an input of a model.

    Parameters
    ----------
    symbol, unit, description
        As for `Variable`. The symbol's assumptions (``positive=True``) say what is allowed.
    default
        The value used when none is given: a number or a signal.
    range
        The sensible values (low, high), for sliders. Other values are allowed.
    """

    default: float | Signal | None = None
    range: tuple[float, float] | None = None

    def checked(self, value: Any) -> float:
        """Return `value` as a float, if this parameter can take it."""
        if isinstance(value, float) and 0 < value < math.inf:
            return float(value)  # which every parameter allows
        name = f"The {self.description} {self.name}" if self.description else self.name
        number = finite_number(name, value)
        if self.symbol.is_positive and number <= 0:
            raise ModelError(f"{name} must be greater than zero, but it is {number:g}.")
        if self.symbol.is_nonnegative and number < 0:
            raise ModelError(f"{name} cannot be negative, but it is {number:g}.")
        return number


@dataclass(frozen=True)
class InputRate(Parameter):
    """How fast an input u changes, which a damper on a moving base feels. It is called u_dot."""

    default: float | Signal | None = 0.0

    @property
    def input(self) -> str:
        """The name of the input."""
        return self.name.removesuffix("_dot")


@dataclass(frozen=True)
class Requirement:
    """An inequality that the parameters must meet, such as l > r, and the reason."""

    condition: sp.Rel
    reason: str = ""

    @cached_property
    def names(self) -> list[str]:
        """The names of the parameters involved."""
        return sorted(map(name_of, self.condition.free_symbols))

    @cached_property
    def _test(self) -> Any:
        return sp.lambdify(sorted(self.condition.free_symbols, key=name_of), self.condition, "math")

    def check(self, values: dict[str, float]) -> None:
        """Raise a ModelError unless `values` meet the condition."""
        if not self._test(*(values[name] for name in self.names)):
            found = " and ".join(f"{name} = {values[name]:g}" for name in self.names)
            raise ModelError(self._refusal(found))

    def _refusal(self, found: str) -> str:
        if self.condition.has(sp.Abs):  # a fit within a tolerance, which the reason says better
            return f"{self.reason} But {found}."
        return f"This needs {self.condition}, but {found}. {self.reason}".strip()


def pretty_unit(unit: str) -> str:
    """Write a unit for the eye.

    >>> pretty_unit("kg m^2")
    'kg·m²'
    """
    return unit.replace("^2", "²").replace("^3", "³").replace("^4", "⁴").replace(" ", "·")
