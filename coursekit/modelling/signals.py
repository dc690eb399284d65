"""Inputs that know where they jump, so that a simulation can restart there."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.notation import t

Piece = float | Callable[[float], float]


def finite_number(name: str, value: Any) -> float:
    """Return `value` as a float, or say why `name` cannot have that value."""
    if isinstance(value, float) and math.isfinite(value):
        return float(value)  # the usual case, which a sweep meets thousands of times
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    exact = isinstance(value, sp.Expr) and value.is_number and value.is_extended_real
    if isinstance(value, bool) or not (isinstance(value, Real) or exact):
        raise ModelError(f"{name} must be one plain number in SI units, but it is {value!r:.60}.")
    if not math.isfinite(number := float(value)):
        raise ModelError(f"{name} is {number}. Give it a finite number.")
    return number


@dataclass(frozen=True)
class Signal:
    """A function of time that is smooth between known breaks. Make one with `step` and its kin.

    Attributes
    ----------
    size
        The factor on the whole signal. An explorer's slider changes this.
    breaks
        The times of the jumps and kinks, in order.
    pieces
        The shape before, between and after the breaks, as SymPy expressions in t.
    """

    size: float
    breaks: tuple[float, ...]
    pieces: tuple[sp.Expr, ...]

    def resized(self, size: float) -> "Signal":
        """Return the same shape with another size."""
        return replace(self, size=size)

    def rate(self, name: str) -> "Signal":
        """Return the rate of change of this signal, which stands for the position `name`."""
        for at, before, after in zip(self.breaks, self.pieces, self.pieces[1:], strict=False):
            left, right = (float(piece.subs(t, at)) for piece in (before, after))
            if at > 0 and self.size and not math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12):
                raise ModelError(
                    f"{name} jumps at t = {at:g} s, so a damper on it would feel an infinite force. "
                    "Give it a short ramp instead."
                )
        return replace(self, pieces=tuple(piece.diff(t) for piece in self.pieces))

    def piece(self, start: float) -> Piece:
        """Return the smooth part that begins at `start`: a number where it is constant."""
        shape = self.pieces[bisect_right(self.breaks, start)]
        if not callable(function := _function(shape, "math")):
            return self.size * float(function)
        return lambda time: self.size * function(time)

    def __call__(self, time: Any) -> Any:
        """Return the value at a time, or at an array of times. At a jump it is the new value."""
        times = np.asarray(time, dtype=float)
        functions = (_function(shape, "numpy") for shape in self.pieces)
        first, *later = (each(times) if callable(each) else each for each in functions)
        value = np.full(times.shape, first)
        for start, shape in zip(self.breaks, later, strict=True):
            np.copyto(value, shape, where=times >= start)
        return (self.size * value)[()]


@lru_cache(maxsize=64)
def _function(shape: sp.Expr, module: str) -> Any:
    """Return a function of time, or a plain number if the shape is constant."""
    return float(shape) if shape.is_number else sp.lambdify(t, shape, module)


def step(size: float, at: float = 0.0) -> Signal:
    """Return a signal that is 0 before the time `at`, and `size` from then on.

    >>> float(step(2.0, at=1.0)(1.5))
    2.0
    """
    return Signal(finite_number("size", size), (finite_number("at", at),), (sp.S.Zero, sp.S.One))


def pulse(size: float, at: float, duration: float) -> Signal:
    """Return a signal that is `size` for `duration` seconds from the time `at`, and else 0."""
    start, length = finite_number("at", at), finite_number("duration", duration)
    if length <= 0:
        raise ModelError(f"A pulse's duration must be positive, but it is {length:g}.")
    pieces = (sp.S.Zero, sp.S.One, sp.S.Zero)
    return Signal(finite_number("size", size), (start, start + length), pieces)


def ramp(slope: float, at: float = 0.0) -> Signal:
    """Return a signal that is 0 before the time `at`, and then grows by `slope` each second."""
    start = finite_number("at", at)
    return Signal(finite_number("slope", slope), (start,), (sp.S.Zero, t - start))


def sine(amplitude: float, omega: float) -> Signal:
    """Return the signal amplitude · sin(ω t), with `omega` in rad/s."""
    shape = sp.sin(finite_number("omega", omega) * t)
    return Signal(finite_number("amplitude", amplitude), (), (shape,))
