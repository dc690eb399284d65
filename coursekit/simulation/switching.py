"""The forces of elements that stick, touch or collide, and the rules by which they change mode.

An element is in mode 0 when it is stuck (friction) or apart (the others). Friction slides in
mode ±1, backlash touches in mode ±1, and a stop touches or rests in mode 1. A mode lasts while
its guard stays positive.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any

import numpy as np
import sympy as sp

from coursekit.errors import ModelError, SimulationError
from coursekit.modelling.elements import Backlash, Element, Friction, Impact
from coursekit.modelling.kinematics import listed
from coursekit.modelling.model import Model
from coursekit.simulation.compiled import compiled
from coursekit.simulation.run import Event

Row = list[float]  # s, ṡ, s̈ at zero acceleration, ∂s/∂q, and three levels


def _levels(element: Element) -> list[Any]:
    if isinstance(element, Friction):
        return [element.sliding, element.breakaway, element.backward]
    levels = element.levels
    if isinstance(element, Impact):
        return [0, 0, levels["restitution"]]
    return [levels.get("half_gap", 0), levels["stiffness"], levels["damping"]]


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return float(sum(map(mul, a, b)))


def bounded_forces(
    coupling: list[list[float]], free: list[float], bounds: list[tuple[float, float]]
) -> list[float]:
    """Return forces f within bounds that bring free + coupling·f as near zero as they can.

    This is Gauss's principle of least constraint. It still has an answer when two elements
    hold the same motion, and so cannot be told apart.
    """
    if len(free) == 1:
        (low, high), slope = bounds[0], coupling[0][0]
        return [min(max(-free[0] / slope if slope > 1e-300 else 0.0, low), high)]
    from scipy.optimize import lsq_linear

    sizes, axes = np.linalg.eigh(coupling)
    kept = sizes > 1e-11 * sizes.max()
    root = axes[:, kept].T * np.sqrt(sizes[kept])[:, None]
    target = -(axes[:, kept].T @ free) / np.sqrt(sizes[kept])
    lows, highs = np.array(bounds).T
    forces = np.linalg.lstsq(root, target)[0]
    if (forces < lows).any() or (forces > highs).any():
        scale = np.abs(target).max()
        limits = (lows / scale, np.maximum(highs, lows + 1e-200) / scale)
        forces = scale * lsq_linear(root, target / scale, limits, method="bvls", tol=1e-14).x
    return list(forces.tolist())


@dataclass(slots=True)
class Balance:
    """All that follows from one state: its rates, and each element's force and guard."""

    rates: list[float]
    forces: list[float]
    guards: list[float]
    rows: list[Row]
    responses: list[list[float]]  # the accelerations for a unit force in each element
    escapes: list[float]  # s̈ of each element


class Switching:
    """The modes of a model's elements during one run, and the events so far."""

    def __init__(self, model: Model, rates: Any, cure: float, rtol: float, t_end: float) -> None:
        self.code = code = compiled(model)
        self.elements = [element for element in model.elements if element.switches]
        self.modes = [0] * len(self.elements)
        self.events: list[Event] = []
        self.values_at: Callable[[float], list[Any]] = lambda _: []
        self.tiny = rtol * 1e-2
        self._rates, self._cure = rates, cure
        self._creep = 10 / t_end  # the rate at which rounding in a held element's speed decays
        self._brief = min(
            10 * math.sqrt(rtol), 1e-3
        )  # of the time so far; shorter bounces are summed
        self._is_friction = [isinstance(element, Friction) for element in self.elements]
        self._is_impact = [isinstance(element, Impact) for element in self.elements]

        self._geometry, self._levels, self._following = code.cached("elements", self._generate)

    def _generate(self) -> tuple[Any, Any, list[tuple[int, int]]]:
        """Return a function for the rows, and one for the levels that follow a force, with their places."""
        code = self.code
        rows = [
            [*code.geometry(code.plain(e.on)), *(code.plain(sp.sympify(x)) for x in _levels(e))]
            for e in self.elements
        ]
        forces = set(map(code.plain, [*code.unknowns, *code.switched]))
        places = [
            (i, k)
            for i, row in enumerate(rows)
            for k in (-3, -2, -1)
            if row[k].free_symbols & forces
        ]
        levels = code.generate(
            [rows[i][k] for i, k in places], "math", with_unknowns=True, cse=True
        )
        for i, k in places:
            if not self._is_friction[i]:
                raise ModelError(
                    f'A level of "{self.elements[i].name}" depends on an acceleration or a force. '
                    "Only those of dry friction may."
                )
            rows[i][k] = sp.S.Zero
        return (
            code.generate([entry for row in rows for entry in row], "math", cse=True),
            levels,
            places,
        )

    def _is_held(self, i: int) -> bool:
        return (
            self.modes[i] == 0
            if self._is_friction[i]
            else self._is_impact[i] and self.modes[i] == 1
        )

    def derivative(self, time: float, state: np.ndarray) -> list[float]:
        """Return dy/dt in the present modes."""
        return self.balance(time, state.tolist()).rates

    def following_levels(self, now: Balance) -> list[float]:
        """Return the levels that follow a force, which must not turn negative."""
        return [now.rows[i][k] for i, k in self._following]

    @property
    def following_failures(self) -> list[str]:
        """What it means for each of those to do so."""
        return [
            f'the level of "{self.elements[i].name}" turns negative' for i, _ in self._following
        ]

    def balance(self, time: float, state: Sequence[float]) -> Balance:
        """Work out the forces and accelerations in the present modes."""
        code, n = self.code, self.code.n
        point = [time, *state[:-2], *self.values_at(time)]
        numbers, flat = self._rates(*point), self._geometry(*point)
        rows = [flat[i : i + n + 6] for i in range(0, len(flat), n + 6)]
        slopes = [row[3:-3] for row in rows]
        unloaded, *responses = code.solve(numbers, self._cure, slopes)
        if self._following:
            self._settle_levels(point, rows, lambda: self._forces(rows, unloaded, responses))
        unknowns, forces, guards, laws = self._forces(rows, unloaded, responses)
        speeds, supply, loss = state[n : 2 * n], numbers[-2], numbers[-1]
        for force, (_, elastic, _), row, slope in zip(forces, laws, rows, slopes, strict=True):
            if not (force or elastic):
                continue
            supply += force * (_dot(slope, speeds) - row[1])
            loss -= (force - elastic) * row[1]
        if code.m:
            supply += code.constraint_power(numbers, unknowns, speeds)
        escapes = [_dot(slope, unknowns) + row[2] for slope, row in zip(slopes, rows, strict=True)]
        return Balance(
            [*speeds, *unknowns[:n], *code.state_rates(numbers), supply, loss],
            forces,
            guards,
            rows,
            responses,
            escapes,
        )

    def _forces(
        self, rows: list[Row], unknowns: list[float], responses: list[list[float]]
    ) -> tuple[list[float], list[float], list[float], list[tuple[float, float, float]]]:
        """Return the `unknowns` once the elements act, and each element's force, guard and law."""
        slopes = [row[3:-3] for row in rows]
        laws = [self._law(i, row) for i, row in enumerate(rows)]
        forces, guards = [law[0] for law in laws], [law[2] for law in laws]

        def push(which: Any) -> list[float]:
            moved = unknowns
            for i in which:
                moved = [
                    a + forces[i] * change for a, change in zip(moved, responses[i], strict=True)
                ]
            return moved

        unknowns = push(i for i, force in enumerate(forces) if force)
        if held := [i for i in range(len(rows)) if self._is_held(i)]:
            coupling = [[_dot(slopes[i], responses[j]) for j in held] for i in held]
            free = [_dot(slopes[i], unknowns) + rows[i][2] + self._creep * rows[i][1] for i in held]
            bounds = [
                (-rows[i][-2], rows[i][-2] * rows[i][-1]) if self._is_friction[i] else (0, math.inf)
                for i in held
            ]
            holding = bounded_forces(coupling, free, bounds)
            for k, i in enumerate(held):
                forces[i] = holding[k]
                left = free[k] + _dot(coupling[k], holding)
                left = max(
                    0.0, abs(left) - 1e-11 * abs(free[k]) - 1e-3 * self.tiny
                ) * math.copysign(1, left)
                spare = min(holding[k] - bounds[k][0], bounds[k][1] - holding[k])
                # In units of force: what the element has to spare, or by how much it falls short.
                if coupling[k][k] > 1e-300:
                    guards[i] = -abs(left) / coupling[k][k] if left else max(spare, 1e-300)
                else:  # a constraint alone decides this motion
                    guards[i] = self.tiny - abs(rows[i][1])
            unknowns = push(held)
        return unknowns, forces, guards, laws

    def _settle_levels(
        self, point: list[float], rows: list[Row], respond: Callable[[], Any]
    ) -> None:
        """Put into `rows` the levels, such as μ|N|, that the forces which they cause give back."""

        def excess(trial: np.ndarray) -> np.ndarray:
            for (i, k), level in zip(self._following, trial.tolist(), strict=True):
                rows[i][k] = level
            unknowns, forces, *_ = respond()
            return np.asarray(self._levels(*point, *forces, *unknowns) - trial)

        # Newton's method, which is exact on each side of a kink.
        levels = excess(np.zeros(len(self._following)))
        for _ in range(30):
            miss, size = excess(levels), np.abs(levels).max()
            if np.abs(miss).max() <= 1e-12 * size + 1e-15:
                return
            nudges = 1e-6 * max(size, 1e-3) * np.eye(len(levels))
            slopes = (
                np.transpose([excess(levels + nudge) - miss for nudge in nudges]) / nudges[0, 0]
            )
            if np.linalg.det(-slopes) <= 1e-9:  # more friction asks for yet more
                break
            levels = levels - np.linalg.solve(slopes, miss)
        names = listed([f'"{self.elements[i].name}"' for i, _ in self._following])
        raise SimulationError(
            f"At t = {point[0]:.4g} s, {names} has no solution: the friction raises the normal force "
            "faster than it can itself rise. A real joint jams or judders there (Painlevé's "
            "paradox). Lower the coefficient of friction, or change the geometry."
        )

    def _law(self, i: int, row: Row) -> tuple[float, float, float]:
        """Return an element's force, the elastic part of it, and its guard; 0 where it is held."""
        mode, position, speed = self.modes[i], row[0], row[1]
        if self._is_friction[i]:
            return -mode * row[-3] * (row[-1] if mode < 0 else 1), 0.0, mode * speed
        is_gap = isinstance(self.elements[i], Backlash)
        if mode == 0 or self._is_impact[i]:
            return 0.0, 0.0, row[-3] - abs(position) if is_gap else position
        inward = mode if is_gap else -1
        depth = inward * position - row[-3]
        spring = row[-2] * depth
        force = max(0.0, spring + min(row[-1] * inward * speed, spring))
        return -inward * force, -inward * max(spring, 0.0), depth

    def start(self, state: list[float]) -> list[float]:
        """Choose the modes at t = 0."""
        for i, row in enumerate(self.balance(0.0, state).rows):
            if self._is_friction[i]:
                self.modes[i] = int(np.sign(row[1]))
            elif isinstance(self.elements[i], Backlash):
                self.modes[i] = int(np.sign(row[0])) * (abs(row[0]) > row[-3])
            elif self._is_impact[i] and row[0] < -1e-9:
                raise ModelError(
                    f'The clearance of "{self.elements[i].name}" starts at {row[0]:g}, inside the '
                    "rigid stop. Start where it is zero or more."
                )
            elif not self._is_impact[i]:
                self.modes[i] = int(row[0] < 0)
        state = self.settle(0.0, state, None)
        self.events = [event for event in self.events if event.kind == "impact"]
        return state

    def settle(self, time: float, state: list[float], trigger: int | None) -> list[float]:
        """Change modes, and speeds if bodies collide, until every guard holds. Log what changed."""
        before, state, delays = list(self.modes), list(state), {}
        now = self.balance(time, state)
        if trigger is not None and not (self._is_friction[trigger] or self._is_impact[trigger]):
            self._toggle_contact(trigger, now.rows[trigger])
        touching = [
            i
            for i, row in enumerate(now.rows)
            if self._is_impact[i] and (i == trigger or self.modes[i] or row[0] <= self.tiny)
        ]
        if touching:
            delays = self._collide(time, state, touching)
        collided = any(event.time == time and event.kind == "impact" for event in self.events[-9:])
        for i, row in enumerate(self.balance(time, state).rows):
            if self._is_friction[i] and (
                abs(row[1]) <= 10 * self.tiny or (i == trigger and not collided)
            ):
                self.modes[i] = 0
            elif (
                self._is_friction[i] and collided
            ):  # friction is finite, so it cannot hold against a blow
                self.modes[i] = int(np.sign(row[1]))
        if held := [i for i in range(len(before)) if self._is_held(i)]:
            self._strike(time, state, held, bound=-math.inf)
        for _ in held:
            now = self.balance(time, state)
            worst = min(held, key=lambda i: now.guards[i] if self._is_held(i) else math.inf)
            if not self._is_held(worst) or now.guards[worst] >= 0:
                break
            direction = now.escapes[worst] or now.rows[worst][1]
            self.modes[worst] = int(np.sign(direction)) if self._is_friction[worst] else 0
        for i, (old, new) in enumerate(zip(before, self.modes, strict=True)):
            if old != new and (kind := self._kind(i, old, new)):
                self.events.append(Event(time + delays.get(i, 0.0), self.elements[i].name, kind))
        return state

    def _kind(self, i: int, old: int, new: int) -> str:
        if self._is_friction[i]:
            return "stick" if new == 0 else "reverse" if old else "slip"
        return "release" if new == 0 else "rest" if self._is_impact[i] else "contact"

    def _toggle_contact(self, i: int, row: Row) -> None:
        if not isinstance(self.elements[i], Backlash):
            self.modes[i] = 1 - self.modes[i]
        elif self.modes[i]:
            self.modes[i] = -self.modes[i] if row[-3] <= self.tiny else 0
        else:
            self.modes[i] = int(np.sign(row[0] if row[-3] > self.tiny else row[1] or row[0]))

    def _strike(
        self, time: float, state: list[float], which: list[int], bound: float, bounce: float = 0.0
    ) -> None:
        """Apply the impulses that stop these elements, times 1 + `bounce`, and book their energy."""
        now, n = self.balance(time, state), self.code.n
        slopes, speeds = [now.rows[i][3:-3] for i in which], [now.rows[i][1] for i in which]
        if not any(speeds):
            return
        coupling = [[_dot(slope, now.responses[j]) for j in which] for slope in slopes]
        impulses = [
            (1 + bounce) * p
            for p in bounded_forces(coupling, speeds, [(bound, math.inf)] * len(which))
        ]
        for k, (i, impulse) in enumerate(zip(which, impulses, strict=True)):
            state[-2] += impulse * (
                _dot(slopes[k], state[n : 2 * n]) - speeds[k]
            )  # a moving wall's work
            state[-1] -= impulse * (speeds[k] + _dot(coupling[k], impulses) / 2)
            if self.code.m:
                point = [time, *state[:-2], *self.values_at(time)]
                state[-2] += impulse * self.code.constraint_power(
                    self._rates(*point), now.responses[i], state[n : 2 * n]
                )
        for i, impulse in zip(which, impulses, strict=True):
            for j in range(n):
                state[n + j] += impulse * now.responses[i][j]

    def _collide(self, time: float, state: list[float], touching: list[int]) -> dict[int, float]:
        """Resolve impacts one at a time, as each alone can only lose energy.

        Return how much longer each contact that comes to rest would have gone on bouncing.
        """
        struck = set()
        for _ in range(50):
            rows = self.balance(time, state).rows
            i = min(touching, key=lambda each: rows[each][1])
            if rows[i][1] >= -10 * self.tiny:
                break
            self._strike(time, state, [i], bound=0.0, bounce=rows[i][-1])
            if i not in struck:
                self.events.append(Event(time, self.elements[i].name, "impact"))
            struck.add(i)
        else:  # wedged between stops: the endless exchange ends with all of them closed
            self._strike(time, state, touching, bound=0.0)
            if min(self.balance(time, state).rows[i][1] for i in touching) < -1e-6:
                raise SimulationError(
                    f"At t = {time:.4g} s a rigid stop blocks a motion that is prescribed."
                )

        resting = [i for i in touching if self.modes[i] and i not in struck]
        for i in touching:
            self.modes[i] = 0
        delays = {}
        for i in sorted(touching, key=lambda each: each not in resting):
            now = self.balance(time, state)
            speed, pressing, restitution = now.rows[i][1], -now.escapes[i], now.rows[i][-1]
            # The flights shrink in a geometric series, whose sum is the time left.
            left = 2 * speed / pressing / max(1 - restitution, 1e-6) if pressing > 0 else math.inf
            if speed <= 10 * self.tiny or left < self._brief * time:
                self.modes[i], delays[i] = 1, max(left, 0.0) if left < self._brief * time else 0.0
        return delays
