"""Integrate a model from one break in its inputs to the next."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from scipy.integrate import ODEintWarning, odeint

from coursekit.display import warn
from coursekit.errors import CoursekitError, ModelError, SimulationError
from coursekit.modelling.model import Model
from coursekit.modelling.quantities import Parameter, Value
from coursekit.modelling.signals import Piece, Signal, finite_number
from coursekit.simulation.compiled import Compiled, compiled
from coursekit.simulation.constraints import SingularityWatch
from coursekit.simulation.events import EventIntegrator
from coursekit.simulation.features import (
    CELLS,
    NEGLIGIBLE,
    WAVE,
    Stretch,
    features_of,
    rough_stretches,
)
from coursekit.simulation.initial_state import initial_state
from coursekit.simulation.run import Run
from coursekit.simulation.switching import Switching

MAX_SAMPLES, RUNAWAY = 5_000_000, 1e100


def simulate(
    model: Model,
    t_end: float,
    values: Mapping[Any, Any] | None = None,
    initial: Mapping[Any, float] | None = None,
    *,
    rtol: float = 1e-11,
    samples: int | Sequence[float] | np.ndarray = 1001,
    max_steps: int = 2_000_000,
    stabilise: bool = True,
    breaks: Sequence[float] = (),
    max_step: float | None = None,
    audit: bool = True,
) -> Run:
    """Integrate a model's equations of motion from t = 0.

    Parameters
    ----------
    model
        A mechanism from the catalogue, or a model of your own.
    t_end
        The end time, in seconds.
    values
        Parameters that differ from the defaults: numbers, signals such as `step`, tables
        ``(times, values)``, or any function of time. A plain function cannot be seen into, so
        it is probed every 0.5 ms or closer; see `breaks` for anything shorter.
    initial
        Positions, speeds and first-order states at t = 0, such as ``{"theta": 0.5, "theta_dot": 2.0}``.
        One left out is 0, or follows from the constraints.
    rtol
        The relative error allowed in each step.
    samples
        How many evenly spaced times to report, or the times themselves. This does not set
        the accuracy.
    max_steps
        The solver gives up when it needs more than this many steps, shared evenly among the
        samples. A model with switching elements gets a tenth as many, and 20,000 events.
    stabilise
        Whether to hold a model to its constraints. False lets it drift, to show why one must.
    breaks, max_step
        Times at which to restart the solver, and its longest step. Signals, tables and the
        model's own formulas need neither.
    audit
        Whether to say so, unasked, if the energy audit fails.

    Returns
    -------
    Run
        ``run.t``, ``run["theta"]``, ``run.energy`` and ``run.events``.

    Examples
    --------
    >>> import coursekit as ck
    >>> run = ck.simulate(ck.mechanisms.crank_slider(), t_end=0.5, initial={"theta": 0.5})
    >>> round(float(run["theta"][-1]), 4)
    7.6453
    """
    code = compiled(model)
    times = sample_times(t_end, samples, rtol)
    given = model.resolve(values)
    chosen = {p.name: _guarded(p, given[p.name]) for p in model.parameters}
    sampled = {p.name: _sample(p, chosen[p.name], times) for p in model.parameters}
    at_start = [
        value if isinstance(value, float) else _at_zero(chosen[name])
        for name, value in sampled.items()
    ]
    state = [*initial_state(model, initial, at_start), 0.0, 0.0]  # then energy supplied and lost

    end, width = float(times[-1]), len(state)
    inputs = frozenset(name for name, value in chosen.items() if not isinstance(value, float))
    moving, watch = code.potential_moves(inputs), SingularityWatch(code) if code.m else None
    features = features_of(model)
    watched = features.watched(inputs)
    signs = [0.0] * len(watched.is_bump)
    rates = _with_a_look(
        (lambda *point: watched.rates(*signs, *point)) if watched else code.rates("math", moving),
        watch,
    )
    cure = 100 / end if stabilise else 0.0
    switching = Switching(model, rates, cure, rtol, end) if code.switched else None
    stepper = (switching or watched) and EventIntegrator(
        switching, watched, signs, features.phases(), rtol, end, max_steps
    )
    quickest = features.frequency(end, [*state[:-2], *at_start])
    limits = _step_limits(chosen.values(), quickest, end, max_step)
    edges = [*_checked_breaks(breaks), *(at for start, stop, _ in limits for at in (start, stop))]
    table = np.empty((len(times), width + len(code.switched)))
    with _explained(model, watch):
        for start, stop, inside in segments(chosen.values(), times, edges):
            pieces = [_piece(value, start, stop) for value in chosen.values()]
            grid = np.concatenate([[start], times[inside], [stop]])
            longest = min((step for a, b, step in limits if a <= start < b), default=0.0)
            derivative = _derivative(code, rates, pieces, cure)
            if stepper:
                path = stepper.run(derivative, _values_at(pieces), state, grid, longest)
            else:
                path = _integrate(derivative, state, grid, rtol, longest, max_steps / end)
            table[inside], state = path[1:-1], path[-1, :width].tolist()
    table[-1] = path[-1]
    events = sorted(switching.events, key=lambda event: event.time) if switching else []
    run = Run(model, times, table.T[:width], sampled, table.T[width:], events)
    if audit and (failure := run.audit_failure(rtol)):
        warn(failure)
    return run


def _checked_breaks(breaks: Any) -> list[float]:
    listed = breaks if isinstance(breaks, Iterable) else [breaks]
    return [finite_number("Each of the breaks", at) for at in listed]


def _step_limits(
    values: Iterable[Value], frequency: float, end: float, max_step: Any
) -> list[Stretch]:
    """Return the longest step that the inputs and the user allow, stretch by stretch."""
    longest = math.inf if max_step is None else finite_number("max_step", max_step)
    if longest <= 0:
        raise ModelError(f"max_step must be greater than zero, but it is {longest:g}.")
    limits: list[Stretch] = [(0.0, end, longest)] * (max_step is not None)
    for value in values:
        if isinstance(value, Signal):
            frequency = max(frequency, value.frequency)
        elif callable(value):
            limits += [(0.0, end, end / CELLS), *rough_stretches(value, end, longest)]
    if frequency:
        limits.append((0.0, end, WAVE / frequency))
    return limits


def _piece(value: Value, start: float, stop: float) -> Piece:
    """Return an input between two breaks. A plain function is never asked at the breaks themselves."""
    if isinstance(value, Signal):
        return value.piece(start)
    low, high = start + 4 * math.ulp(start), stop - 4 * math.ulp(stop)
    return (lambda time: value(min(max(time, low), high))) if callable(value) else value


def _at_zero(value: Any) -> float:
    piece = value.piece(0.0) if isinstance(value, Signal) else value
    return float(piece(0.0) if callable(piece) else piece)


def _with_a_look(rates: Any, watch: SingularityWatch | None) -> Any:
    if watch is None:
        return rates

    def rates_with_a_look(time: float, *rest: float) -> Any:
        watch.look(time, numbers := rates(time, *rest))
        return numbers

    return rates_with_a_look


@contextmanager
def _explained(model: Model, watch: SingularityWatch | None) -> Iterator[None]:
    """Turn a failure inside the equations into a message about its likely cause."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ModelError:
        raise
    except (ArithmeticError, ValueError, TypeError) as error:
        if watch:
            watch.blame()
        if model.assembly and (loops := list(model.assembly.kinematics.reaches)):
            advice = f'Check that the loop through "{loops[0]}" can close all the way round.'
            cause = error if isinstance(error, SimulationError) else "The motion left the geometry."
            raise SimulationError(f"{cause} {advice}") from error
        if isinstance(error, SimulationError):
            raise
        raise SimulationError(
            f"The equations stopped having a value during the run ({error}). The motion has "
            "probably run away, or reached a position that the geometry does not allow."
        ) from error


def sample_times(t_end: Any, samples: Any, rtol: Any) -> np.ndarray:
    """Check the settings of a run, and return the times to report."""
    if (end := finite_number("t_end", t_end)) <= 0:
        raise ModelError(f"t_end must be greater than zero, but it is {end:g}.")
    if not 1e-13 <= finite_number("rtol", rtol) <= 0.1:
        raise ModelError(f"rtol must lie between 1e-13 and 0.1, but it is {rtol:g}.")
    if np.ndim(samples) == 1:
        times = np.array(samples, dtype=float)
        if not (len(times) and times[0] >= 0 and times[-1] == end and (np.diff(times) > 0).all()):
            raise ModelError("The sample times must increase, from 0 or later, and end at t_end.")
        return times
    if not isinstance(samples, Integral) or not 2 <= int(samples) <= MAX_SAMPLES:
        raise ModelError(f"samples must be a whole number from 2 to {MAX_SAMPLES:,}.")
    return np.linspace(0.0, end, int(samples))


def segments(
    values: Iterable[Value], times: np.ndarray, more: Iterable[float] = ()
) -> list[tuple[float, float, slice]]:
    """Cut the run at the signals' breaks: (start, stop, the samples from start up to stop)."""
    end = float(times[-1])
    breaks = {at for value in values if isinstance(value, Signal) for at in value.breaks}.union(
        more
    )
    edges = [0.0, *sorted(at for at in breaks if 0 < at < end), end]
    cuts = pairwise(times.searchsorted(edges).tolist())
    return [(a, b, slice(*cut)) for (a, b), cut in zip(pairwise(edges), cuts, strict=True)]


def _guarded(parameter: Parameter, function: Any) -> Value:
    """Wrap a user's function of time, so that a bad result names the input and the time."""
    if isinstance(function, float | Signal):
        return function

    def value_at(time: float) -> float:
        try:
            value = parameter.checked(function(time))
            return value if abs(value) > NEGLIGIBLE else 0.0
        except Exception as error:
            cause = error if isinstance(error, CoursekitError) else repr(error)
            message = f"The function given for {parameter.name} fails at t = {time:.4g} s: {cause}"
            raise ModelError(message) from error

    return value_at


def _sample(parameter: Parameter, value: Value, times: np.ndarray) -> Any:
    if isinstance(value, float):
        return value
    if not isinstance(value, Signal):
        return np.array([value(time) for time in times.tolist()])
    sampled = value(times)
    parameter.checked(min([sampled.min(), *value(np.clip(value.breaks, 0, times[-1]))]))
    return sampled


def _values_at(pieces: Sequence[Piece]) -> Callable[[float], list[Any]]:
    """Return a function for the parameters' values at a time. It reuses one list, for speed."""
    values: list[Any] = list(pieces)
    changing = [(i, piece) for i, piece in enumerate(pieces) if callable(piece)]

    def at(time: float) -> list[Any]:
        for i, piece in changing:
            values[i] = piece(time)
        return values

    return at


def _derivative(code: Compiled, rates: Any, pieces: Sequence[Piece], cure: float) -> Any:
    """Return dy/dt as a function of (t, y), on a stretch where every input is smooth."""
    n, values_at = code.n, _values_at(pieces)
    if code.is_explicit and not any(map(callable, pieces)):
        return lambda time, state: rates(time, *state.tolist()[:2], *pieces)

    def general(time: float, state: np.ndarray) -> Any:
        motion = state[:-2].tolist()
        numbers = rates(time, *motion, *values_at(time))
        if code.is_explicit:
            return numbers
        speeds = motion[n : 2 * n]
        (unknowns,) = code.solve(numbers, cure)
        supply = numbers[-2] + code.constraint_power(numbers, unknowns, speeds)
        return [*speeds, *unknowns[:n], *code.state_rates(numbers), supply, numbers[-1]]

    return general


def _integrate(
    derivative: Any,
    state: Any,
    grid: np.ndarray,
    rtol: float,
    longest: float,
    steps_a_second: float,
) -> np.ndarray:
    """Return the state at each time of `grid`, or say why the integration cannot get there."""
    # LSODA refuses to start towards a time that only rounding separates from the start.
    grid[: grid.searchsorted(grid[0] + 1e-13 * grid[-1])] = grid[0]
    if grid[-1] == grid[0]:
        return np.tile(state, (len(grid), 1))
    widest = (grid[1:] - grid[:-1]).max()
    steps = max(500, round(steps_a_second * widest)) + (
        round(min(widest / longest, 1e6)) if longest else 0
    )
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always", ODEintWarning)
        path, report = odeint(
            derivative,
            state,
            grid,
            tfirst=True,
            rtol=rtol,
            atol=rtol * 1e-2,
            tcrit=grid[-1:],
            hmax=longest,
            mxstep=steps,
            full_output=True,
        )
    is_bounded = all(abs(value) < RUNAWAY for value in path[-1].tolist())  # which NaN is not
    if is_bounded and not any(each.category is ODEintWarning for each in complaints):
        return np.asarray(path)
    finite = (np.abs(path) < RUNAWAY).all(axis=1)
    arrived = finite[1:] & ((report["tcur"] >= grid[1:]) | (grid[1:] == grid[0]))
    last = int(np.argmin(arrived))
    if np.abs(path[last, :-2]).max() > 1e12 or not finite[last + 1]:
        cause = "the motion grows without limit. Check the signs of the stiffness and the damping"
    else:
        cause = (
            f"the solver took its limit of {steps:,} steps between two samples. "
            "The motion may be running away, a force may keep "
            "switching, or t_end may be far too long for so fast a system"
        )
    raise SimulationError(f"The simulation stopped near t = {grid[last]:.4g} s: {cause}.")
