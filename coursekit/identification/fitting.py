"""Fit a model's parameters to measurements by least squares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from coursekit.display import literal
from coursekit.errors import CoursekitError, ModelError
from coursekit.identification.experiments import Data, Experiment, Replay, Trace
from coursekit.modelling.model import Model
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import pretty_unit
from coursekit.modelling.signals import finite_number
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled

MAX_EVALUATIONS = 60


@dataclass(frozen=True, repr=False)
class Fit:
    """The result of `fit`.

    Attributes
    ----------
    values, errors
        Each fitted quantity, and its standard error: infinite if the data does not fix it. The
        errors hold if the model is right and the noise is independent from sample to sample.
    correlation
        The matrix of correlations between the estimates, in the order of `values`.
    traces
        The measurements and the fitted curves.
    warnings
        Reasons not to trust the result, in plain text.
    """

    model: Model
    values: dict[str, float]
    errors: dict[str, float]
    correlation: np.ndarray
    traces: list[Trace]
    warnings: list[str]

    @property
    def rms(self) -> dict[str, float]:
        """The root-mean-square residual of each measured quantity."""
        return _rms(self.traces)

    def plot(self) -> None:
        """Show each measurement with its fitted curve, above its residual."""
        from matplotlib.figure import Figure

        from coursekit.drawing.figures import show_figure
        from coursekit.drawing.palette import light

        for first in range(0, len(self.traces), 2):
            traces = self.traces[first : first + 2]
            figure = Figure(figsize=(7.5, 3.9), layout="constrained")
            axes = figure.subplots(
                2, len(traces), sharex="col", squeeze=False, height_ratios=(2, 1)
            )
            for (top, bottom), trace in zip(axes.T, traces, strict=True):
                variable = self.model.variable(trace.name)
                top.plot(trace.t, trace.measured, ".", ms=2.5, c=light("faint"), label="measured")
                top.plot(trace.t, trace.fitted, "-", lw=1.5, c=light("blue"), label="fitted")
                top.set_ylabel(variable.label)
                bottom.plot(trace.t, trace.residual, "-", lw=0.8, c=light("red"))
                unit = f" ({pretty_unit(variable.unit)})" if variable.unit else ""
                bottom.set(xlabel="time $t$ (s)", ylabel=f"residual{unit}")
            figure.legend(*top.get_legend_handles_labels(), loc="outside upper right", ncols=2)
            names = " and ".join(trace.name for trace in traces)
            show_figure(f"Measured and fitted {names} against time, above the residual.", figure)

    def _estimate(self, name: str) -> str:
        value, error = self.values[name], self.errors[name]
        if not np.isfinite(error):
            return "not fixed by this data"
        digits = np.floor(np.log10(abs(value) or 1)) - np.floor(np.log10(error or 1e-300)) + 1
        return f"{value:.{int(np.clip(digits, 2, 5))}g} ± {error:.1g}"

    def __repr__(self) -> str:
        return "\n".join(
            [*(f"{name} = {self._estimate(name)}" for name in self.values), *self.warnings]
        )

    def _repr_markdown_(self) -> str:
        rows = ["| | estimate ± standard error | unit |", "|---|---|---|"]
        for name in self.values:
            variable = self.model.variable(name)
            rows.append(
                f"| ${latex(variable.symbol)}$ | {self._estimate(name)} | {pretty_unit(variable.unit or '')} |"
            )
        return "\n\n".join(["\n".join(rows), *(f"⚠️ {literal(text)}" for text in self.warnings)])


def fit(
    model: Model,
    data: Data | Experiment | Sequence[Experiment],
    guess: Mapping[Any, float],
    values: Mapping[Any, Any] | None = None,
    initial: Mapping[Any, float] | None = None,
    *,
    noise: Mapping[str, float] | None = None,
    start: float | None = None,
) -> Fit:
    """Adjust parameters until the model's motion is closest to the measurements.

    The search is local: from a poor guess it may end in a poor fit, which a warning and the
    residuals then show.

    Parameters
    ----------
    model, values, initial
        As for `simulate`, for all that is known.
    data
        Arrays by name, as `read_measurements` returns: the time "t", and quantities of the
        model. One that is an input, such as a logged torque, drives the model. Or give several
        `Experiment` objects to fit together.
    guess
        The parameters, or initial positions and speeds, to find, each with a rough value.
    noise
        The standard deviation of each measured quantity. By default the residuals tell.
    start
        When the initial state held, by the log's clock, if that was before the first sample. By
        default it belongs to the first sample, or to 0 if the log starts within a sample of 0.
        The times of signals, tables and formulas are all read on the log's clock.
    """
    data = Experiment(data) if isinstance(data, Mapping) else data
    listed = [data] if isinstance(data, Experiment) else data
    parameters = [p.name for p in model.parameters]
    adjustable = [*parameters, *compiled(model).state_names]
    guesses = by_name(guess, "guess", "parameter, position or speed", adjustable)
    names = list(guesses)
    rough = np.array([finite_number(f"The guess for {k}", v) for k, v in guesses.items()])
    if not names or not listed or not all(isinstance(each, Experiment) for each in listed):
        raise ModelError(
            'Give data by name, such as {"t": times, "x": positions}, and at least one guess.'
        )
    if zero := [name for name in names if name in parameters and guesses[name] == 0]:
        raise ModelError(
            f"The guess for {zero[0]} also sets its scale, so make it a rough size, not 0."
        )
    runners = [Replay(model, each, values, initial, start) for each in listed]
    x, scales = np.sign(rough), np.where(rough == 0, 1.0, np.abs(rough))

    def traces(scaled: np.ndarray) -> list[Trace]:
        trial = dict(zip(names, (scaled * scales).tolist(), strict=True))
        return [trace for runner in runners for trace in runner(trial)]

    found = traces(x)
    count = sum(len(trace.t) for trace in found)
    if count <= len(names):
        raise ModelError(f"{count} measurements cannot fix {len(names)} unknowns. Measure more.")
    given = by_name(noise, "noise", "measured quantity", sorted({trace.name for trace in found}))
    spreads = {trace.name: float(np.std(trace.measured)) or 1.0 for trace in found} | given

    def residuals(scaled: np.ndarray) -> np.ndarray:
        try:
            return np.concatenate(
                [trace.residual / spreads[trace.name] for trace in traces(scaled)]
            )
        except CoursekitError:  # a trial value that the model refuses is simply a very bad one
            return np.full(count, 1e6)

    floors = [
        0 if name in parameters and model.variable(name).symbol.is_nonnegative else -np.inf
        for name in names
    ]
    slopes = partial(_slopes, residuals)
    # Quantities of different kinds are weighed by their noise, which the first pass reveals.
    for _ in range(2 if len(spreads) > 1 and not given else 1):
        result = least_squares(
            residuals, x, slopes, (floors, np.inf), xtol=1e-7, ftol=1e-7, max_nfev=MAX_EVALUATIONS
        )
        x, found = result.x, traces(result.x)
        spreads |= {} if given else {name: size or 1.0 for name, size in _rms(found).items()}

    errors, correlation, warnings = _uncertainty(
        result.jac, 2 * result.cost / (count - len(names)), names
    )
    warnings += dict.fromkeys(doubt for runner in runners for doubt in runner.doubts)
    if result.status == 0:
        warnings.append(
            f"The search had not settled after {MAX_EVALUATIONS} tries. Improve the guess."
        )
    if patterned := sorted({trace.name for trace in found if _has_pattern(trace)}):
        warnings.append(
            f"The residual of {' and '.join(patterned)} has a pattern, so the model lacks something "
            "or the guess was too far off. The true errors are larger than those shown."
        )
    estimates, spread = (
        dict(zip(names, (each * scales).tolist(), strict=True)) for each in (x, errors)
    )
    return Fit(model, estimates, spread, correlation, found, warnings)


def _slopes(residuals: Callable[[np.ndarray], np.ndarray], x: np.ndarray) -> np.ndarray:
    """Return the Jacobian, with a step far above the simulation's own error."""
    base, steps = residuals(x), 1e-4 * np.maximum(np.abs(x), 0.1)
    return np.transpose([(residuals(x + step) - base) / step.sum() for step in np.diag(steps)])


def _rms(traces: Sequence[Trace]) -> dict[str, float]:
    pooled = {
        a.name: np.concatenate([b.residual for b in traces if b.name == a.name]) for a in traces
    }
    return {name: float(np.sqrt(np.mean(residual**2))) for name, residual in pooled.items()}


def _has_pattern(trace: Trace) -> bool:
    """Tell whether each residual resembles the one before, as independent noise does not."""
    residual = trace.residual
    matters = len(residual) > 20 and np.abs(residual).max() > 1e-5 * np.ptp(trace.measured)
    return bool(matters and residual[1:] @ residual[:-1] > 0.5 * residual @ residual)


def _uncertainty(
    jacobian: np.ndarray, variance: float, names: list[str]
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return standard errors, correlations, and warnings about what the data cannot separate."""
    lengths = np.linalg.norm(jacobian, axis=0)
    idle = lengths <= 1e-5 * lengths.max()
    lengths = np.where(idle, np.inf, lengths)
    _, sizes, directions = np.linalg.svd(jacobian / lengths, full_matrices=False)
    blind = sizes < 3e-3  # finite differences cannot resolve a smaller one
    tangled = (np.linalg.norm(directions[blind], axis=0) > 0.02) & ~idle
    unit = (directions.T / np.maximum(sizes, 1e-8) ** 2) @ directions
    correlation = unit / np.sqrt(np.outer(np.diag(unit), np.diag(unit)))
    seen = ((directions[~blind] / sizes[~blind, None]) ** 2).sum(axis=0)
    errors = np.where(idle | tangled, np.inf, np.sqrt(variance * seen) / lengths)

    warnings = [f"{name} has no effect on these measurements." for name in np.compress(idle, names)]
    if tangled.any():
        warnings.append(
            f"The data cannot tell {' and '.join(np.compress(tangled, names))} apart: only a "
            "combination of them matters here. Fix one, or add an experiment that separates them."
        )
    for i, j in combinations(np.flatnonzero(~(idle | tangled)), 2):
        if abs(correlation[i, j]) > 0.995:
            warnings.append(
                f"The data can hardly tell {names[i]} and {names[j]} apart: "
                "an error in one hides an error in the other."
            )
    return errors, correlation, warnings
