"""Integrate a model with switching elements, stopping exactly at each event."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.integrate import LSODA
from scipy.optimize import brentq

from coursekit.errors import SimulationError
from coursekit.simulation.switching import Switching

MAX_EVENTS = 20_000


class EventIntegrator:
    """Steps LSODA, which turns to a stiff method when a hard contact calls for one."""

    def __init__(self, switching: Switching, rtol: float, t_end: float, max_steps: int) -> None:
        self.switching, self._rtol, self._t_end = switching, rtol, t_end
        # A step here costs ten times a smooth model's, so the same patience buys a tenth as many.
        self._max_steps = self._steps_left = max_steps // 10
        self._stops = 0

    def run(self, state: list[float], grid: np.ndarray, longest: float) -> np.ndarray:
        """Return, at each time of `grid`, the state followed by the elements' forces."""
        switching, time, end = self.switching, float(grid[0]), float(grid[-1])
        state = switching.start(state) if time == 0 else switching.settle(time, state, None)
        rows: list[list[float]] = []
        pending = grid.tolist()[::-1]
        while end - time > 1e-13 * self._t_end:
            time, state, trigger = self._until_event(time, state, end, pending, rows, longest)
            if trigger is not None:
                self._count_event(time, trigger)
                state = switching.settle(time, state, trigger)
        return np.array(rows + [[*state, *switching.balance(end, state).forces]] * len(pending))

    def _count_event(self, time: float, trigger: int) -> None:
        self._stops += 1
        if self._stops > MAX_EVENTS:
            raise SimulationError(
                f"The simulation stopped at t = {time:.4g} s, at its limit of {MAX_EVENTS:,} events: "
                f'"{self.switching.elements[trigger].name}" keeps switching. Add some damping, '
                "lower the restitution, or shorten t_end."
            )

    def _until_event(
        self,
        time: float,
        state: list[float],
        end: float,
        pending: list[float],
        rows: list[list[float]],
        longest: float,
    ) -> tuple[float, list[float], int | None]:
        """Integrate in the present modes, moving the `pending` times that pass into `rows`."""
        balance, tiny = self.switching.balance, self.switching.tiny
        solver = LSODA(
            lambda t, y: balance(t, y.tolist()).rates,
            time,
            state,
            end,
            rtol=self._rtol,
            atol=tiny,
            max_step=longest or self._t_end / 100,
        )
        before = balance(time, state)
        while solver.status == "running":
            self._step(solver)
            path = solver.dense_output()
            after = balance(solver.t, solver.y.tolist())
            times = [t for t in reversed(pending[-_due(pending, solver.t) :]) if t <= solver.t]
            # A clearance is least where its speed changes sign, so a graze shows there.
            turns = [
                solver.t_old + (solver.t - solver.t_old) * a[1] / (a[1] - b[1])
                for a, b in zip(before.rows, after.rows, strict=True)
                if a[1] * b[1] < -(tiny**2)
            ]
            safe, checks = solver.t_old, sorted({*times, *turns, solver.t})
            states = path(checks).T.tolist() if len(checks) > 1 else [solver.y.tolist()]
            for moment, at in zip(checks, states, strict=True):
                now = after if moment == solver.t else balance(moment, at)
                if failed := [i for i, guard in enumerate(now.guards) if guard < -tiny]:

                    def guard(t: float, i: int, path: Any = path) -> float:
                        return balance(t, path(t).tolist()).guards[i]

                    when, trigger = min(
                        (_crossing(guard, i, safe, moment, tiny), i) for i in failed
                    )
                    return when, path(when).tolist(), trigger
                while pending and pending[-1] <= moment:
                    pending.pop()
                    rows.append([*at, *now.forces])
                safe = moment
            before = after
        return end, solver.y.tolist(), None

    def _step(self, solver: Any) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a failure is reported below, in plainer words
            solver.step()
        self._steps_left -= 1
        if solver.status == "failed" or not abs(solver.y[:-2]).max() < 1e12:
            cause = (
                "the motion grows without limit. Check the signs of the stiffness and the damping"
            )
        elif self._steps_left < 0:
            cause = (
                f"it reached its limit of {self._max_steps:,} steps. A contact may be far stiffer "
                "than it need be, a force may keep switching, or t_end may be too long"
            )
        else:
            return
        raise SimulationError(f"The simulation stopped near t = {solver.t:.4g} s: {cause}.")


def _due(pending: list[float], time: float) -> int:
    """Count the times at the end of `pending` that have come, or return 1 if none has."""
    count = 1
    while count < len(pending) and pending[-count - 1] <= time:
        count += 1
    return count


def _crossing(
    guard: Callable[[float, int], float], i: int, start: float, stop: float, tiny: float
) -> float:
    """Return the first moment at which guard `i` has just gone negative."""
    # A mode begins with its guard at zero, so look for a moment at which it was clearly positive.
    trials = (start, *(start + (stop - start) / 2**k for k in range(1, 12)))
    left = next((t for t in trials if guard(t, i) > (tiny if t == start else 0)), start)
    level = 0.0 if guard(left, i) > 0 else -tiny
    if guard(left, i) <= level or guard(stop, i) >= level:
        return stop if guard(left, i) > level else left
    when = float(brentq(lambda t: guard(t, i) - level, left, stop, xtol=1e-15 * stop, disp=False))
    nudge = 4e-16 * stop
    while guard(when, i) >= level:
        when, nudge = min(when + nudge, stop), 4 * nudge
    return when
