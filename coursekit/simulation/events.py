"""Integrate step by step, stopping exactly where an element or a formula changes its rule."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.integrate import LSODA
from scipy.optimize import brentq

from coursekit.errors import SimulationError
from coursekit.simulation.features import WAVE, Watched
from coursekit.simulation.switching import Switching

MAX_EVENTS = 20_000
Look = tuple[float, list[float]]  # a time, and the guards then


class EventIntegrator:
    """Steps LSODA, which turns to a stiff method when a hard contact calls for one.

    The present rules hold while every guard stays positive. The guards are those of the elements,
    then the formulas' marks, each times its present sign, and then the limits on the levels.
    `signs` is shared with the derivative, which keeps each switch to that side.
    """

    def __init__(
        self,
        switching: Switching | None,
        watched: Watched,
        signs: list[float],
        phases: Callable[..., list[float]],
        rtol: float,
        t_end: float,
        max_steps: int,
    ) -> None:
        self._switching, self._rtol, self._tiny, self._t_end = switching, rtol, rtol * 1e-2, t_end
        self._watched, self._signs, self._phases = watched, signs, phases
        self._elements = switching.elements if switching else []
        # A step here costs ten times a smooth model's, so the same patience buys a tenth as many.
        self._max_steps = self._steps_left = max_steps // 10
        self._stops, self._switches = 0, list[float]()
        self._values_at: Callable[[float], list[Any]] = lambda _: []

    def run(
        self, derivative: Any, values_at: Any, state: list[float], grid: np.ndarray, longest: float
    ) -> np.ndarray:
        """Return, at each time of `grid`, the state followed by the elements' forces."""
        switching, time, end = self._switching, float(grid[0]), float(grid[-1])
        self._values_at = values_at
        self._free_switches()
        if switching:
            switching.values_at = values_at
            state = switching.start(state) if time == 0 else switching.settle(time, state, None)
            derivative = switching.derivative
        rows: list[list[float]] = []
        pending = grid.tolist()[::-1]
        bound, has_gone_back = end, False
        while end - time > 1e-13 * self._t_end:
            time, state, trigger = self._until_event(
                derivative, time, state, bound, pending, rows, longest, not has_gone_back
            )
            if isinstance(
                trigger, float
            ):  # the flank of a bump, which the solver is now to land on
                bound, has_gone_back = trigger, True
                continue
            bound = end
            if trigger is not None:
                self._free_switches()
                state, has_gone_back = self._after(time, state, trigger), False
        return np.array(rows + [self._row(end, state)] * len(pending))

    def _free_switches(self) -> None:
        self._signs[:] = [0.0] * len(self._signs)

    def _row(self, time: float, state: list[float]) -> list[float]:
        return [*state, *self._switching.balance(time, state).forces] if self._switching else state

    def _point(self, time: float, state: Sequence[float]) -> list[float]:
        return [time, *state[:-2], *self._values_at(time)]

    def _guards(self, time: float, state: list[float]) -> list[float]:
        watched, count = self._watched.values(*self._point(time, state)), len(self._signs)
        for i, mark in enumerate(watched[:count]):
            if mark and not self._signs[i]:
                self._signs[i] = math.copysign(1, mark)
            watched[i] *= self._signs[i]
        if not self._switching:
            return watched
        now = self._switching.balance(time, state)
        return [*now.guards, *watched, *self._switching.following_levels(now)]

    def _after(self, time: float, state: list[float], trigger: int) -> list[float]:
        """Return the state with which to go on, once guard `trigger` has turned negative."""
        place = trigger - len(self._elements)
        if place >= len(self._signs):
            failures = [
                *self._watched.failures,
                *(self._switching.following_failures if self._switching else ()),
            ]
            raise SimulationError(
                f"At t = {time:.4g} s {failures[place - len(self._signs)]}, which would make energy "
                "from nothing. Bound it, as sp.Max(0, level) does, or end the run sooner."
            )
        if place >= 0:
            self._watched.refuse_a_jump(self._point(time, state), self._t_end)
            self._switches.append(time)
            if len(self._switches) > 200 and time - self._switches[-200] < 1e-5 * time:
                raise SimulationError(
                    f"The simulation stopped near t = {time:.4g} s: a force keeps switching. If it "
                    "is dry friction or a contact, model it with ck.Friction or ck.Stop."
                )
            return self._switching.settle(time, state, None) if self._switching else state
        self._stops += 1
        if self._stops > MAX_EVENTS:
            raise SimulationError(
                f"The simulation stopped at t = {time:.4g} s, at its limit of {MAX_EVENTS:,} events: "
                f'"{self._elements[trigger].name}" keeps switching. Add some damping, '
                "lower the restitution, or shorten t_end."
            )
        assert self._switching
        return self._switching.settle(time, state, trigger)

    def _until_event(
        self,
        derivative: Any,
        time: float,
        state: list[float],
        end: float,
        pending: list[float],
        rows: list[list[float]],
        longest: float,
        may_go_back: bool,
    ) -> tuple[float, list[float], int | float | None]:
        """Integrate by the present rules, moving the `pending` times that pass into `rows`.

        Return the time and the state reached, and the guard that failed there, if one did. If a
        step went over a bump, return its start instead, and the time of the bump's flank.
        """
        largest = min(longest or math.inf, self._t_end / 100)
        solver = LSODA(
            derivative, time, state, end, rtol=self._rtol, atol=self._tiny, max_step=largest
        )
        before, phases = (time, self._guards(time, state)), self._phases(*self._point(time, state))
        for i in range(len(self._elements) + len(self._signs), len(before[1])):
            if before[1][i] < -self._tiny:  # an input has jumped beyond a limit
                return time, state, i
        while solver.status == "running":
            last = solver.t, solver.y.tolist()
            self._step(solver)
            path, event = solver.dense_output(), None

            def look(moment: float, path: Any = path) -> Look:
                return moment, self._guards(moment, path(moment).tolist())

            earlier, phases = phases, self._phases(*self._point(solver.t, solver.y.tolist()))
            turned = max((abs(a - b) for a, b in zip(earlier, phases, strict=True)), default=0.0)
            count = min(math.ceil(turned / WAVE), 10_000) or 1
            for k in range(1, count + 1):
                after = look(solver.t - (solver.t - solver.t_old) * (count - k) / count)
                if event := self._first_failure(look, before, after):
                    break
                before = after
            if (
                event
                and may_go_back
                and self._is_bump(event[1])
                and event[0] - last[0] > 1e-12 * self._t_end
            ):
                return *last, event[0]
            reached = event[0] if event else solver.t
            while pending and (pending[-1] < reached or (pending[-1] == reached and not event)):
                rows.append(self._row(moment := pending.pop(), path(moment).tolist()))
            if event:
                return reached, path(reached).tolist(), event[1]
        return end, solver.y.tolist(), None

    def _is_bump(self, guard: int) -> bool:
        place = guard - len(self._elements)
        return 0 <= place < len(self._signs) and self._watched.is_bump[place]

    def _first_failure(
        self, look: Callable[[float], Look], start: Look, stop: Look
    ) -> tuple[float, int] | None:
        """Return when a guard first turns negative between two looks, and which, if one does."""
        safe = start[0]
        for moment, guards in self._looks_between(look, start, stop, depth=16):
            event = None
            # At one guard's crossing another may prove to have crossed before it.
            while failed := [
                i
                for i, guard in enumerate(guards)
                if guard < -self._tiny and (not event or i != event[1])
            ]:
                first = min(
                    (_crossing(lambda t, i=i: look(t)[1][i], safe, moment, self._tiny), i)  # type: ignore[misc]
                    for i in failed
                )
                if event and first[0] >= event[0]:
                    break
                event = first
                moment, guards = look(event[0])
            if event:
                return event
            safe = moment
        return None

    def _looks_between(
        self, look: Callable[[float], Look], start: Look, stop: Look, depth: int
    ) -> Iterator[Look]:
        """Yield looks up to `stop`, closer together wherever a guard may dip to zero unseen."""
        middle = look((start[0] + stop[0]) / 2)
        may_dip = any(
            # The parabola through the three has its foot near here, and is low for its bend.
            (bend := a - 2 * m + b) > self._tiny and abs(b - a) < 3 * bend and min(a, m, b) < bend
            for a, m, b in zip(start[1], middle[1], stop[1], strict=True)
        )
        if may_dip and depth:
            yield from self._looks_between(look, start, middle, depth - 1)
            yield from self._looks_between(look, middle, stop, depth - 1)
        else:
            yield from (middle, stop)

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


def _crossing(guard: Callable[[float], float], start: float, stop: float, tiny: float) -> float:
    """Return the first moment at which a guard has just gone negative."""
    # A mode begins with its guard at zero, so look for a moment at which it was clearly positive.
    trials = (start, *(start + (stop - start) / 2**k for k in range(1, 12)))
    left = next((t for t in trials if guard(t) > (tiny if t == start else 0)), start)
    level = 0.0 if guard(left) > 0 else -tiny
    if guard(left) <= level or guard(stop) >= level:
        return stop if guard(left) > level else left
    when = float(brentq(lambda t: guard(t) - level, left, stop, xtol=1e-15 * stop, disp=False))
    nudge = 4e-16 * stop
    while guard(when) >= level:
        when, nudge = min(when + nudge, stop), 4 * nudge
    return when
