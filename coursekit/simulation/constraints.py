"""Tell what is wrong with a set of constraints, and which of them are to blame."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from coursekit.errors import SimulationError
from coursekit.modelling.kinematics import listed
from coursekit.simulation.compiled import Compiled


def _named(code: Compiled, indices: Iterable[int]) -> str:
    """Name some constraints, counting from 1 as the multipliers do, with their joints if known."""
    indices = list(indices)
    numbers = f"constraint{'s' * (len(indices) > 1)} {listed([str(i + 1) for i in indices])}"
    joints = [f'"{code.joints[i]}"' for i in indices if code.joints]
    return f"{numbers}, of the loop through {listed(joints)}" if joints else numbers


def dependent(jacobian: np.ndarray, usual: np.ndarray, tolerance: float = 1e-6) -> list[int]:
    """Return the rows that take part in a dependence, given the `usual` size of each row."""
    left, sizes, _ = np.linalg.svd(jacobian / np.where(usual > 0, usual, 1)[:, None])
    weights = np.linalg.norm(left[:, int((sizes > tolerance).sum()) :], axis=1)
    return list(np.flatnonzero(weights > max(1e-3, 5 * tolerance)))


class Closure:
    """The constraints at t = 0, as functions of the positions alone."""

    def __init__(self, code: Compiled, parameters: Sequence[float]) -> None:
        self._code, self._parameters = code, parameters

    def _constraints(self, q: np.ndarray) -> Any:
        code = self._code
        with np.errstate(all="ignore"):
            numbers = code.rates("numpy")(np.float64(0), *q, *np.zeros(code.n), *self._parameters)
        return np.nan_to_num(code.unpack(numbers)[2], nan=1e6, posinf=1e6, neginf=-1e6)

    def _nearest(self, q: np.ndarray) -> Any:
        errors, slopes = (
            (lambda x: self._constraints(x)[:, 0]),
            (lambda x: self._constraints(x)[:, 3:]),
        )
        with np.errstate(all="ignore"):
            return least_squares(errors, q, slopes, xtol=1e-15, ftol=1e-15, gtol=None, max_nfev=200)

    def _nudges(self, q: np.ndarray, size: float) -> Any:
        return q + size * np.random.default_rng(0).normal(size=(4, len(q)))

    def contradiction(self, q: np.ndarray) -> str | None:
        """Say which constraints no position at all can meet, if there are such."""
        best = min(map(self._nearest, self._nudges(q, 0.5)), key=lambda found: found.cost)
        misses = np.abs(best.fun)
        if misses.max() < 1e-9:
            return None
        which = _named(self._code, np.flatnonzero(misses > 1e-3 * misses.max()))
        return f"The constraints are contradictory: no position meets {which}. Check the lengths and signs."

    def dependence(self, q: np.ndarray) -> str | None:
        """Say whether the constraints are redundant, or singular at `q`, if they are either."""
        usual = np.abs([self._constraints(x)[:, 3:] for x in self._nudges(q, 0.05)]).max(axis=2)
        usual = np.median(usual, axis=0)
        if not (rows := dependent(self._constraints(q)[:, 3:], usual)):
            return None
        # Redundant constraints are dependent all along the motion; singular ones only here.
        nearby = [self._nearest(start).x for start in self._nudges(q, 0.05)]
        elsewhere = [x for x in nearby if np.abs(x - q).max() > 1e-3] or list(self._nudges(q, 0.05))
        if all(dependent(self._constraints(x)[:, 3:], usual) for x in elsewhere):
            which = _named(self._code, rows)
            return f"The constraints are redundant: among {which}, one follows from the others. Remove it."
        return (
            f"The starting position is singular for {_named(self._code, rows)}, so the "
            "constraint forces have no single value. Start a little away from it."
        )


class SingularityWatch:
    """Stops a run that reaches a singular position, where it could change branch unnoticed."""

    def __init__(self, code: Compiled) -> None:
        self._code = code
        self._before: np.ndarray | None = None
        self._time, self._largest, self._usual = 0.0, 0.0, np.zeros(code.m)

    def look(self, time: float, numbers: Sequence[float]) -> None:
        """Raise if the constraints' Jacobian has lost rank since the last look."""
        if time == self._time and self._before is not None:
            return
        jacobian = self._code.unpack(numbers)[2][:, 3:]
        before, self._before, self._time = self._before, jacobian, time
        self._usual = np.fmax(self._usual, np.abs(jacobian).max(axis=1))
        if before is None:
            return
        volume = np.linalg.det(before @ jacobian.T)
        self._largest = max(self._largest, volume)
        if volume <= 0:  # passing through a loss of rank turns the rows' orientation over
            self.blame(0.03)
        elif volume < 1e-7 * self._largest:  # but a solver may also touch it, and turn a corner
            self.blame()

    def blame(self, tolerance: float = 1e-3) -> None:
        """Raise if the last position seen was close to singular."""
        seen = self._before
        if (
            seen is not None
            and np.isfinite(seen).all()
            and (rows := dependent(seen, self._usual, tolerance))
        ):
            raise SimulationError(
                f"Near t = {self._time:.4g} s the mechanism reaches a position that is singular for "
                f"{_named(self._code, rows)}: it may jam there, or go on in more than one way. Change a "
                "length, or end the run sooner."
            )
