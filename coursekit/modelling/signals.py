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

    @property
    def is_stepped(self) -> bool:
        """Whether it is constant between its breaks."""
        return all(piece.is_number for piece in self.pieces)

    @property
    def frequency(self) -> float:
        """The rate of its quickest oscillation, in rad/s."""
        return _frequency(self.pieces)

    def delayed(self, delay: float) -> "Signal":
        """Return the same signal, `delay` seconds later."""
        pieces = tuple(piece.subs(t, t - delay) for piece in self.pieces)
        return replace(self, breaks=tuple(at + delay for at in self.breaks), pieces=pieces)

    def rate(self, name: str) -> "Signal":
        """Return the rate of change of this signal, which stands for the position `name`."""
        for at, before, after in zip(self.breaks, self.pieces, self.pieces[1:], strict=False):
            left, right = (float(piece.subs(t, at)) for piece in (before, after))
            if at >= 0 and self.size and not math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12):
                raise _jumps(name, at)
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


def _jumps(name: str, at: float) -> ModelError:
    return ModelError(
        f"{name} jumps at t = {at:g} s, so a damper on it would feel an infinite force. "
        "Give it a short ramp instead, such as the table ([0, 0.001], [0, size])."
    )


@dataclass(frozen=True, repr=False)
class Polyline(Signal):
    """A table of values at the `breaks`, joined by straight lines. It has no formulas."""

    heights: tuple[float, ...] = ()

    @property
    def is_stepped(self) -> bool:
        """Never, as far as a sweep need know."""
        return False

    def piece(self, start: float) -> Piece:
        """Return the straight line that begins at `start`."""
        after = bisect_right(self.breaks, start)
        if after in (0, len(self.breaks)):
            return self.size * self.heights[after and -1]
        (a, b), (low, high) = (
            self.breaks[after - 1 : after + 1],
            self.heights[after - 1 : after + 1],
        )
        first, slope = self.size * low, self.size * (high - low) / (b - a)
        return (lambda time: first + slope * (time - a)) if slope else first

    def rate(self, name: str) -> Signal:
        """Return the slopes, as a table of steps."""
        spans, rises = np.diff(self.breaks), np.diff(self.heights)
        for at in np.compress((spans == 0) & (rises != 0), self.breaks[1:]):
            if at >= 0:
                raise _jumps(name, at)
        slopes = np.divide(rises, spans, out=np.zeros_like(rises), where=spans > 0)
        heights = (0.0, *np.repeat(slopes, 2).tolist(), 0.0)
        return replace(self, breaks=tuple(np.repeat(self.breaks, 2).tolist()), heights=heights)

    def __call__(self, time: Any) -> Any:
        """Return the value at a time, or at an array of times."""
        return self.size * np.interp(time, self.breaks, self.heights)

    def __repr__(self) -> str:
        return f"<table of {len(self.breaks)} points>"


def table(name: str, given: Any) -> Polyline:
    """Return the signal for (times, values). It holds its first and last values beyond its ends."""
    try:
        times, values = np.array(given, dtype=float)
        is_sound = times.ndim == 1 and len(times) > 0
    except (TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise ModelError(
            f"{name} must be one plain number in SI units, a signal, or a table (times, values) of "
            f"two lists of one length, but it is {given!r:.60}."
        )
    if not np.isfinite([times, values]).all():
        raise ModelError(
            f"The table for {name} has a gap or an infinite value. Leave that row out."
        )
    if (np.diff(times) < 0).any():
        raise ModelError(
            f"The times in the table for {name} must increase. Give it as (times, values)."
        )
    level = np.diff(values) == 0  # a point in the middle of a level stretch is no break
    kept = ~np.r_[False, level[:-1] & level[1:], False][: len(times)]
    size = float(values[np.abs(values).argmax()]) or 1.0
    return Polyline(size, tuple(times[kept].tolist()), (), tuple((values[kept] / size).tolist()))


@lru_cache(maxsize=64)
def _frequency(pieces: tuple[sp.Expr, ...]) -> float:
    waves = sp.Tuple(*pieces).atoms(sp.sin, sp.cos)
    return max((abs(float(wave.args[0].diff(t))) for wave in waves), default=0.0)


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
