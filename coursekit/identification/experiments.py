"""A set of measurements, and a model run under the same conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.elements import Element
from coursekit.modelling.model import Model
from coursekit.modelling.notation import leaves, t
from coursekit.modelling.signals import Signal, finite_number, table
from coursekit.modelling.symbols import by_name
from coursekit.simulation.integrate import simulate

Data = Mapping[str, Any]


@dataclass(frozen=True)
class Experiment:
    """Measurements, with the inputs and the initial state under which they were taken.

    `start` is as for `fit`.
    """

    data: Data
    values: Mapping[Any, Any] = field(default_factory=dict)
    initial: Mapping[Any, float] = field(default_factory=dict)
    start: float | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Trace:
    """One measured quantity of one experiment, beside the fitted model."""

    name: str
    t: np.ndarray
    measured: np.ndarray
    fitted: np.ndarray

    @property
    def residual(self) -> np.ndarray:
        """Measured minus fitted."""
        return np.asarray(self.measured - self.fitted)


class Replay:
    """Checks one experiment. Called with trial values, it returns the traces that they give.

    Attributes
    ----------
    doubts
        What the user should be told about how the experiment was read.
    """

    def __init__(
        self, model: Model, experiment: Experiment, values: Any, initial: Any, start: float | None
    ) -> None:
        if "t" not in experiment.data:
            raise ModelError(
                unknown_name("column of times", "t", experiment.data) + " Rename one to t."
            )
        columns = {
            name: np.asarray(column, dtype=float) for name, column in experiment.data.items()
        }
        self._clock = clock = columns.pop("t")
        by_name(columns, "data", "quantity of the model", list(model.variables))
        if clock.ndim != 1 or any(column.shape != clock.shape for column in columns.values()):
            raise ModelError("Every column of the data must be as long as t.")
        if not (len(clock) > 1 and np.isfinite(clock).all() and (np.diff(clock) > 0).all()):
            raise ModelError("The times must increase, with none missing.")
        start = start if experiment.start is None else experiment.start
        origin = _origin(clock, start)
        self._times, self._model = clock - origin, _from_then_on(model, origin)
        self._parameters = parameters = [p.name for p in model.parameters]
        known: dict[str, Any] = {
            p.name: p.default
            for p in model.parameters
            if isinstance(p.default, Signal) and p.name not in columns
        }
        known |= by_name(values, "values", "parameter", parameters)
        known |= by_name(experiment.values, "values", "parameter", parameters)
        present = {name: np.isfinite(column) for name, column in columns.items()}
        for name in columns.keys() & parameters - known.keys():
            known[name] = (clock[present[name]], columns[name][present[name]])
        self._known = {name: _earlier(name, value, origin) for name, value in known.items()}
        self._initial = by_name(initial, "initial", "position or speed", list(model.variables))
        self._initial |= by_name(
            experiment.initial, "initial", "position or speed", list(model.variables)
        )
        self._measured = {
            name: (kept, columns[name][kept])
            for name, kept in present.items()
            if name not in parameters and kept.any()
        }
        if not self._measured:
            raise ModelError("The data holds nothing that the model predicts, such as a position.")
        self.doubts = [
            f"The log starts at t = {origin:.12g} s, after {name} last changes. If the "
            f"run began before the log, give `start`. If {name} counts from the first sample, add that time to it."
            for name, value in self._known.items()
            if start is None
            and origin > 0
            and isinstance(value, Signal)
            and value.breaks
            and value.breaks[-1] < 0
        ]

    def __call__(self, trial: Mapping[str, float]) -> list[Trace]:
        """Simulate the experiment with these parameters and initial values."""
        now = self._known | {k: value for k, value in trial.items() if k in self._parameters}
        first = self._initial | {
            k: value for k, value in trial.items() if k not in self._parameters
        }
        times = self._times
        run = simulate(self._model, times[-1], now, first, rtol=1e-8, samples=times, audit=False)
        return [
            Trace(name, self._clock[kept], column, run[name][kept])
            for name, (kept, column) in self._measured.items()
        ]


def _origin(clock: np.ndarray, start: float | None) -> float:
    """Return the reading of the log's clock at which the initial state holds."""
    if start is None:
        return 0.0 if 0 <= clock[0] <= 1.001 * np.median(np.diff(clock)) else float(clock[0])
    if finite_number("start", start) > clock[0]:
        raise ModelError(
            f"start is {start:g} s, after the first sample. Cut the data to begin there."
        )
    return float(start)


def _earlier(name: str, value: Any, origin: float) -> Any:
    """Return an input on a clock that reads 0 at `origin`."""
    value = table(name, value) if isinstance(value, tuple | list) else value
    if not (origin and callable(value)) or isinstance(value, sp.Basic):
        return value
    return (
        value.delayed(-origin) if isinstance(value, Signal) else lambda time: value(time + origin)
    )


def _from_then_on(model: Model, origin: float) -> Model:
    """Return the model on that clock too, if the time stands in its formulas."""
    changed = []

    def shifted(part: Any) -> Any:
        if isinstance(part, sp.Expr) and t in (present := leaves(part)):
            changed.append(part)
            return part.xreplace({leaf: leaf for leaf in present} | {t: t + origin})
        if isinstance(part, Element):
            return replace(part, on=shifted(part.on), **shifted(part.levels))
        if isinstance(part, dict):
            return {key: shifted(value) for key, value in part.items()}
        return list(map(shifted, part)) if isinstance(part, list) else part

    parts = (
        {each.name: shifted(getattr(model, each.name)) for each in fields(Model)} if origin else {}
    )
    return Model(**parts) if changed else model
