"""Find what a solver could step over: switches, narrow bumps and quick waves.

A solver looks at the equations only now and then. From rest, or wherever the motion is simple, its
steps grow until a whole pulse fits between two of them.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.relational import Relational

from coursekit.modelling.elements import Friction, Impact
from coursekit.modelling.model import Model
from coursekit.modelling.notation import t
from coursekit.simulation.compiled import compiled
from coursekit.simulation.jumps import jump_guard, unbroken_quantities

WAVE = math.pi / 4  # how far the argument of a sine may advance unseen, in radians
PROBE, FEWEST_PROBES, MOST_PROBES = 5e-4, 20_000, 400_000  # seconds; and looks at a plain function
NEGLIGIBLE = 1e-100  # LSODA gives NaN if all that it sees is the far tail of a bell curve
MOST_JUMPS = 5000  # that are sought out; the solver must feel its way over any more
SHARP = 12  # a higher power of a position is a narrow bump
CELLS = 1000  # the fewest steps in a run that has a plain function

Stretch = tuple[float, float, float]  # a start, a stop, and the longest step between them


@dataclass(frozen=True)
class Watched:
    """The marks and limits that can change in one run.

    Attributes
    ----------
    values
        A function for the marks, and then the limits.
    is_bump
        For each mark, whether it lies on a smooth bump and not at a switch.
    failures
        For each limit, what it means to turn negative.
    rates
        A function like the model's `rates`, which first takes a sign for each mark. A switch keeps
        to that side, so that a solver meets no jump; 0 leaves it free.
    refuse_a_jump
        Takes a switch's time, state and parameters, and the run's length. See `jumps`.
    """

    values: Callable[..., list[float]]
    is_bump: list[bool]
    failures: list[str]
    rates: Callable[..., list[float]]
    refuse_a_jump: Callable[[list[float], float], None] = lambda *_: None

    def __bool__(self) -> bool:
        return bool(self.is_bump or self.failures)


class Features:
    """What a model's own formulas tell. The functions take the arguments of `Compiled`'s.

    A *mark* passes through zero wherever a formula switches, or on the flank of a bump. A *phase*
    is the argument of a sine or a cosine. A *limit* must stay positive for a level to make sense.
    """

    def __init__(self, model: Model) -> None:
        self._code = code = compiled(model)
        self._time = code.plain(t)
        self._speeds = set(map(code.plain, code.speeds))
        self._motion = {*map(code.plain, [*code.q, *code.states]), *self._speeds}
        # A Stribeck curve is left out: its bump lies where the friction has an event anyway.
        levels = [level for element in model.elements for level in element.levels.values()]
        placed = [*(element.on for element in model.elements), *levels]
        self._unbroken = unbroken_quantities(model)
        formulas = sp.Tuple(
            *self._unbroken.values(),
            *code.mass,
            *code.forcing,
            *code.constraints,
            *map(code.plain, [*model.states.values(), *placed]),
        )
        self._bumps: set[sp.Expr] = set()
        forces = set(map(code.plain, [*code.unknowns, *code.switched]))
        marks = [
            mark
            for mark in dict.fromkeys(self._marks(formulas, set()))
            if not mark.free_symbols & forces
        ]
        phases = {wave.args[0] for wave in sp.Tuple(formulas, *marks).atoms(sp.sin, sp.cos)}
        self._marks_found, self._phases = (
            marks,
            [p for p in sorted(phases, key=str) if not p.free_symbols & forces],
        )
        self._limits = [
            (words, code.plain(limit))
            for words, limit in _limits(model)
            if not code.plain(limit).free_symbols & forces
        ]
        self._names = {code.plain(p.symbol): p.name for p in model.parameters}

    def _marks(self, expr: sp.Basic, seen: set[Any], is_nested: bool = False) -> Iterator[sp.Expr]:
        if not expr.args or (expr, is_nested) in seen:
            return
        seen.add((expr, is_nested))
        own = list(self._own_marks(expr, is_nested))
        yield from own
        for part in expr.args:
            yield from self._marks(part, seen, is_nested or bool(own))

    def _own_marks(self, expr: sp.Basic, is_nested: bool) -> Iterator[sp.Expr]:
        """Yield the marks of one operation. `is_nested` says that it lies inside a switch or bump."""
        inner = expr.args[0]
        if isinstance(expr, Relational):
            yield expr.lhs - expr.rhs
        elif isinstance(expr, sp.Heaviside | sp.sign):
            yield inner
        elif isinstance(expr, sp.Abs) and (is_nested or not inner.free_symbols & self._speeds):
            yield inner  # but not for the |v| of a drag, which hides nothing
        elif isinstance(expr, sp.SingularityFunction):
            yield inner - expr.args[1]
        elif expr.is_Pow and inner.is_number and not expr.exp.is_number:  # 2⁻ˣ is an exponential
            yield from self._own_marks(sp.exp(expr.exp, evaluate=False), is_nested)
        elif expr.is_Pow and expr.exp.is_Number and expr.exp > SHARP and self._places(inner):
            self._bumps.update(slopes := [inner.diff(q) for q in self._places(inner)])
            yield from slopes
        elif isinstance(expr, sp.Min | sp.Max):
            yield from (a - b for a, b in combinations(expr.args, 2))
        elif isinstance(expr, sp.floor | sp.ceiling | sp.frac | sp.Mod):
            yield sp.sin(sp.pi * inner / (expr.args[1] if isinstance(expr, sp.Mod) else 1))
        elif isinstance(expr, sp.atan2) and isinstance(inner.as_coeff_Mul()[1], sp.sin):
            yield inner
        elif isinstance(expr, sp.exp | sp.tanh | sp.erf | sp.atan | sp.cosh | sp.sech):
            is_decay = inner.xreplace({self._time: sp.S.Zero}) == 0 and not inner.diff(
                self._time
            ).has(self._time)
            if inner.free_symbols & {self._time, *self._motion} and not (
                is_decay or inner.free_symbols & self._speeds
            ):
                self._bumps |= (flanks := {inner - 1, inner + 1})  # it may be zero at the middle
                yield from sorted(flanks, key=str)
        elif expr.is_Pow and expr.exp.is_Number and self._time in inner.free_symbols:
            is_sharp = expr.exp < 0 or expr.exp > 4
            if (
                is_sharp
                and not inner.free_symbols & self._motion
                and (slope := inner.diff(self._time)).has(self._time)
            ):
                self._bumps.add(slope)
                yield slope
        if is_nested and expr.is_Pow and expr.exp.is_even:
            yield inner

    def _places(self, expr: sp.Expr) -> list[sp.Expr]:
        return sorted(expr.free_symbols & (self._motion - self._speeds), key=str)

    def _changing(self, exprs: Sequence[sp.Expr], inputs: frozenset[str]) -> list[int]:
        moving = {
            self._time,
            *self._motion,
            *(s for s, name in self._names.items() if name in inputs),
        }
        return [i for i, expr in enumerate(exprs) if expr.free_symbols & moving]

    def watched(self, inputs: frozenset[str]) -> Watched:
        """Return what must be watched in a run where these `inputs` change."""
        found: Watched = self._code.cached(("watched", inputs), lambda: self._watched(inputs))
        return found

    def _watched(self, inputs: frozenset[str]) -> Watched:
        code, moving = self._code, self._code.potential_moves(inputs)
        marks = [self._marks_found[i] for i in self._changing(self._marks_found, inputs)]
        limits = [self._limits[i] for i in self._changing([x for _, x in self._limits], inputs)]
        signs = {mark: sp.Symbol(f"sign{i}", real=True) for i, mark in enumerate(marks)}

        def kept(switch: sp.Basic) -> sp.Basic:
            is_relation = isinstance(switch, Relational)
            if (mark := switch.lhs - switch.rhs if is_relation else switch.args[0]) not in signs:
                return switch
            side = signs[mark] + (1 - signs[mark] ** 2) * mark
            return switch.func(side, *([0] if is_relation else switch.args[1:]))

        if not (marks or limits):
            return Watched(lambda *_: [], [], [], lambda *_: [])
        formulas = sp.Tuple(*code.rate_formulas(moving))
        formulas = formulas.xreplace(
            {s: kept(s) for s in formulas.atoms(Relational, sp.Heaviside, sp.sign)}
        )
        held, free = (
            code.generate(list(formulas), "math", cse=True, first=[*signs.values()]),
            code.rates("math", moving),
        )

        def rates(*arguments: float) -> list[float]:
            # A branch such as √x may have no value beyond its own side.
            with suppress(ArithmeticError, ValueError, TypeError):
                if math.isfinite(sum(numbers := held(*arguments))):
                    return [x if abs(x) > NEGLIGIBLE else 0.0 for x in numbers]
            return list(free(*arguments[len(signs) :]))

        values = code.generate([*marks, *(limit for _, limit in limits)], "math")
        is_bump, failures = [mark in self._bumps for mark in marks], [words for words, _ in limits]
        return Watched(values, is_bump, failures, rates, jump_guard(code, self._unbroken))

    def has_any(self, inputs: frozenset[str]) -> bool:
        """Tell whether a solver must be kept from stepping over anything."""
        return bool(self.watched(inputs)) or any(p.has(self._time) for p in self._phases)

    def phases(self) -> Callable[..., list[float]]:
        """Return the function for the arguments of the sines and cosines."""
        function: Callable[..., list[float]] = self._code.cached(
            "phases", lambda: self._code.generate(self._phases, "math")
        )
        return function

    def frequency(self, end: float, start: Sequence[float]) -> float:
        """Return the rate of the quickest wave in t, from the state and parameters at the `start`."""

        def make() -> Any:
            rates = [p.diff(self._time) for p in self._phases if p.has(self._time)]
            smooth = [rate for rate in rates if not rate.has(sp.Derivative, sp.DiracDelta)]
            return smooth and self._code.generate(smooth, "numpy")

        if not (function := self._code.cached("frequency", make)):
            return 0.0
        with np.errstate(all="ignore"):
            rates = np.abs(np.hstack(function(np.linspace(0, end, 65), *start)))
        return float(rates[np.isfinite(rates)].max(initial=0.0))


def features_of(model: Model) -> Features:
    """Return a model's features, finding them on first use."""
    found: Features = compiled(model).cached("features", lambda: Features(model))
    return found


def _limits(model: Model) -> Iterator[tuple[str, sp.Expr]]:
    """Yield what must stay positive for the elements to make sense, each with its failure in words."""
    for element in model.elements:
        levels, name = element.levels, element.name
        for key, level in levels.items():
            yield f'the {key.replace("_", " ")} level of "{name}" turns negative', level
        if isinstance(element, Friction) and "static" in levels:
            yield (
                f'the static level of "{name}" falls below its Coulomb level',
                levels["static"] - levels["coulomb"],
            )
        if isinstance(element, Impact):
            yield f'the restitution of "{name}" rises above 1', 1 - levels["restitution"]


def rough_stretches(
    function: Callable[[float], float], end: float, max_step: float
) -> list[Stretch]:
    """Probe a plain function of time, and return where the solver's usual steps would be too long.

    A stretch ends at each jump.
    """
    probes = max(
        min(max(end / PROBE, FEWEST_PROBES), MOST_PROBES), min(end / max_step, 5 * MOST_PROBES)
    )
    per_cell = math.ceil(probes / CELLS)
    times = np.linspace(0, end, CELLS * per_cell + 1)
    values = np.array([function(time) for time in times.tolist()])
    cells = np.lib.stride_tricks.sliding_window_view(values, per_cell + 1)[::per_cell]
    chords = np.linspace(cells[:, 0], cells[:, -1], per_cell + 1, axis=1)
    bends = np.abs(cells - chords).max(axis=1)
    is_rough = bends > 0.05 * np.ptp(cells, axis=1) + 1e-12 * np.abs(values).max()
    edges = times[::per_cell][np.flatnonzero(np.diff(np.r_[False, is_rough, False]))]
    stretches = [
        (start, stop, float(times[1]) / 2) for start, stop in edges.reshape(-1, 2).tolist()
    ]
    rises = np.pad(np.abs(np.diff(values)), 1)
    is_sudden = (rises[1:-1] > 4 * np.minimum(rises[:-2], rises[2:])) & np.repeat(
        is_rough, per_cell
    )
    jumps = (
        _jump(function, *times[i : i + 2].tolist()) for i in np.flatnonzero(is_sudden)[:MOST_JUMPS]
    )
    return [*stretches, *((at, at, math.inf) for at in jumps if at is not None)]


def _jump(function: Callable[[float], float], early: float, late: float) -> float | None:
    """Return the first time after a jump between two others, or None if there is only a slope."""
    before, after = function(early), function(late)
    rise = abs(after - before)
    while early < (middle := (early + late) / 2) < late and late - early > 1e-20:
        if abs((value := function(middle)) - before) > abs(after - value):
            late, after = middle, value
        else:
            early, before = middle, value
        if abs(after - before) < rise / 2:
            return None
    return late
