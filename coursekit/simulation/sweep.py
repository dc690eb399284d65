"""Simulate one model for many values of one or two parameters."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from scipy.integrate import DOP853
from tqdm import tqdm

from coursekit.display import stills_only, warn
from coursekit.errors import CoursekitError, ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.signals import Signal, table
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled
from coursekit.simulation.features import features_of
from coursekit.simulation.initial_state import initial_state
from coursekit.simulation.integrate import sample_times, segments, simulate
from coursekit.simulation.run import Run

MAX_POINTS = 20_000_000  # runs times samples
BATCH = 2000  # runs integrated together: enough to hide Python, few enough to stay in the cache
BATCH_STEPS = 5000  # beyond this the batch is stiff or wild, and single runs do better


class Sweep(Run):
    """Many runs. ``sweep["theta"][i, j]`` is the run for the i-th and j-th swept values.

    Attributes
    ----------
    over
        The swept values by name. A swept signal is listed by its size.
    """

    over: dict[str, np.ndarray]

    def __repr__(self) -> str:
        grid = " by ".join(f"{len(values)} values of {name}" for name, values in self.over.items())
        return f"<sweep of {self.model.name}: {grid}>"


def sweep(
    model: Model,
    t_end: float,
    over: Mapping[Any, Iterable[Any]],
    values: Mapping[Any, Any] | None = None,
    initial: Mapping[Any, float] | None = None,
    *,
    rtol: float = 1e-9,
    samples: int = 101,
) -> Sweep:
    """Simulate a model for every combination of the values in `over`.

    A model with one coordinate, driven by constants, steps or pulses, is integrated for all
    values at once. Any other is run one value at a time, with the same result.

    Parameters
    ----------
    model, t_end, values, initial, rtol, samples
        As for `simulate`.
    over
        One or two names, each with a list of numbers or signals. A name is a parameter, or a
        coordinate or speed whose initial value is varied.

    Examples
    --------
    >>> import coursekit as ck
    >>> lifts = ck.sweep(ck.mechanisms.hoist(), t_end=1.0, over={"m": [5, 10, 15]})
    >>> lifts["x"][:, -1].round(2)
    array([ 4.05,  0.8 , -0.73])
    """
    code = compiled(model)
    times = sample_times(t_end, samples, rtol)
    parameters = [p.name for p in model.parameters]
    states = code.state_names
    axes = _axes(by_name(over, "over", "parameter, position or speed", [*parameters, *states]))
    shape = tuple(map(len, axes.values()))
    if math.prod(shape) * len(times) > MAX_POINTS:
        raise ModelError(
            f"{math.prod(shape):,} runs of {len(times):,} samples are more than the limit of "
            f"{MAX_POINTS:,} points. Use fewer values, or a smaller `samples`."
        )
    fixed = by_name(values, "values", "parameter", parameters)
    start = by_name(initial, "initial", "position or speed", list(model.variables))
    swept = [p for p in model.parameters if p.name in axes]
    varied = [*swept, *(rate for rate in model.input_rates if rate.input in axes)]
    common = model.resolve(fixed | {p.name: axes[p.name][0] for p in swept})
    affected = [each for each in model.requirements if not axes.keys().isdisjoint(each.names)]
    cases = []
    for combination in product(*axes.values()):
        case = dict(zip(axes, combination, strict=True))
        chosen = model.checked(common | {p.name: case.pop(p.name) for p in swept}, swept, affected)
        cases.append((chosen, start | case))

    paths = np.empty((len(states) + 2 + len(code.switched), len(cases), len(times)))
    inputs: list[Any] = []
    with tqdm(
        total=len(cases), unit="run", delay=3, leave=False, disable=stills_only()
    ) as progress:
        for first in range(0, len(cases), BATCH):
            batch = cases[first : first + BATCH]
            together = _together(model, batch, times, rtol, axes)
            if together is not None:
                paths[:, first : first + BATCH] = together
                inputs += [chosen for chosen, _ in batch]
                progress.update(len(batch))
                continue
            for chosen, begin in batch:
                run = _alone(model, chosen, begin, times, rtol, axes)
                paths[:, len(inputs)] = run.table
                inputs.append(dict(run.values))
                progress.update()
    stacked = paths.reshape(-1, *shape, len(times))
    columns = {name: v(times) if isinstance(v, Signal) else v for name, v in inputs[0].items()}
    columns |= {p.name: _column([row[p.name] for row in inputs], times, shape) for p in varied}
    result = Sweep(model, times, stacked[: len(states) + 2], columns, stacked[len(states) + 2 :])
    result.over = {
        name: np.array([v.size if isinstance(v, Signal) else v for v in listed], dtype=float)
        for name, listed in axes.items()
    }
    if failure := result.audit_failure(rtol):
        warn(failure.replace("this run", "this sweep"))
    return result


def _axes(over: dict[str, Any]) -> dict[str, list[Any]]:
    if len(over) not in (1, 2):
        raise ModelError('Sweep over one or two names, such as over={"m": [1, 2, 3]}.')
    axes = {
        name: [table(name, each) if isinstance(each, tuple) else each for each in v]
        if isinstance(v, Iterable)
        else []
        for name, v in over.items()
    }
    for name, listed in axes.items():
        if not listed or any(callable(v) and not isinstance(v, Signal) for v in listed):
            raise ModelError(f"Give a list of numbers or signals to sweep {name} over.")
    return axes


def _column(values: list[Any], times: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Stack one parameter's values so that they broadcast against the states."""
    signals = {id(value): value for value in values if isinstance(value, Signal)}
    sampled = {key: signal(times) for key, signal in signals.items()}
    if not signals and all(isinstance(value, float) for value in values):
        return np.reshape(values, (*shape, 1))
    rows = np.empty((len(values), len(times)))
    for row, value in zip(rows, values, strict=True):
        row[:] = sampled.get(id(value), value)
    return rows.reshape(*shape, -1)


def _alone(model: Model, chosen: Any, begin: Any, times: np.ndarray, rtol: float, axes: Any) -> Run:
    try:
        return simulate(model, times[-1], chosen, begin, rtol=rtol, samples=len(times), audit=False)
    except CoursekitError as error:
        case = {name: (chosen | begin)[name] for name in axes}
        which = ", ".join(
            f"{k} = {v.size if isinstance(v, Signal) else v}" for k, v in case.items()
        )
        raise type(error)(f"With {which}: {error}") from error


def _together(
    model: Model, cases: list[Any], times: np.ndarray, rtol: float, axes: Any
) -> np.ndarray | None:
    """Integrate all the cases as one system. Return None if they need to be run singly."""
    code = compiled(model)
    columns = [
        [chosen[name] for chosen, _ in cases] if name in axes else [value]
        for name, value in cases[0][0].items()
    ]
    inputs = {id(v): v for column in columns for v in column if not isinstance(v, float)}
    stepped = all(isinstance(v, Signal) and v.is_stepped for v in inputs.values())
    names = code.state_names
    changing = {
        p.name for p, c in zip(model.parameters, columns, strict=True) if any(map(callable, c))
    }
    signed = any(p.symbol.is_nonnegative for p in model.parameters if p.name in changing)
    if (
        not (code.is_explicit and stepped)
        or signed
        or model.elements
        or model.input_rates
        or features_of(model).has_any(frozenset(changing))
        or not cases[0][1].keys() <= set(names)
    ):
        return None

    @cache
    def constants(start: float) -> list[Any]:
        now = {key: signal.piece(start) for key, signal in inputs.items()}
        rows = [np.array([now.get(id(v), v) for v in column]) for column in columns]
        return [row if np.ptp(row) else row[0] for row in rows]

    initial_state(model, cases[0][1], [np.ravel(value)[0] for value in constants(0.0)])
    state = np.zeros((4, count := len(cases)))
    state[:2] = [[begin.get(name, 0.0) for _, begin in cases] for name in names]
    rates = code.rates("numpy", code.potential_moves(changing))
    path = np.empty((len(times), state.size))  # time first, as the solver gives it
    with np.errstate(all="ignore"):
        inertia = code.inertia(0.0, *state[:2], *constants(0.0))[0]
        if not (np.all(inertia > 0) and np.isfinite(state).all()):
            return None
        for start, stop, inside in segments(inputs.values(), times):
            now = constants(start)

            def derivative(time: float, flat: np.ndarray, now: list[Any] = now) -> np.ndarray:
                result = np.empty((4, count))
                result[0], result[1], result[2], result[3] = rates(
                    time, flat[:count], flat[count : 2 * count], *now
                )
                return result.ravel()

            if not np.isfinite(derivative(start, state.ravel())).all():
                return None
            # Left to choose, the solver starts from rest a thousand times too timidly.
            settings = {"atol": rtol * 1e-3, "first_step": min(stop - start, times[-1] / 50)}
            solver = DOP853(derivative, start, state.ravel(), stop, rtol=rtol, **settings)
            done = inside.start
            for _ in range(BATCH_STEPS):
                solver.step()
                if solver.status == "failed" or not np.abs(solver.y).max() < 1e100:
                    return None
                upto = min(int(np.searchsorted(times, solver.t, side="right")), inside.stop)
                if upto > done:
                    path[done:upto], done = solver.dense_output()(times[done:upto]).T, upto
                if solver.status == "finished":
                    break
            else:
                return None
            state = solver.y.reshape(4, -1)
    path[-1] = state.ravel()
    return path.T.reshape(4, count, -1)
