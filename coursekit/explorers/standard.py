"""The explorer that any model gets with no further code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit.drawing.free_bodies import force_arrows
from coursekit.drawing.pictures import scene_of
from coursekit.errors import ModelError, unknown_name
from coursekit.explorers.explorer import Explorer, Prediction
from coursekit.explorers.view import Bar, Curve, Plot, Readout, View
from coursekit.modelling.model import Model
from coursekit.modelling.notation import latex, name_of, t, time_order
from coursekit.modelling.quantities import InputRate, Parameter, pretty_unit
from coursekit.modelling.signals import Signal
from coursekit.modelling.standard_form import coefficients
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled
from coursekit.simulation.integrate import simulate
from coursekit.simulation.run import Run

PlotSpec = str | Sequence[str] | Mapping[str, str]
FRAMES = 601


def explore(
    model: Model,
    t_end: float | None = None,
    values: Mapping[Any, Any] | None = None,
    initial: Mapping[Any, float] | None = None,
    *,
    sliders: Sequence[str | Parameter] | None = None,
    plots: Sequence[PlotSpec] | None = None,
    presets: Mapping[str, Mapping[str, float]] | None = None,
    prediction: Prediction | None = None,
    title: str | None = None,
) -> Explorer:
    """Return sliders, plots and an animation for a model.

    Parameters
    ----------
    model, t_end, values, initial
        As for `simulate`; they set where the sliders start. A parameter with no value starts
        at 1. If the model would just sit still, its first coordinate starts at 0.5.
    sliders
        Names of parameters, or of positions and speeds to vary the initial value. A `Parameter`
        sets its own range. By default every parameter, and each initial value given.
    plots
        Each is a name, a list of names that share the axes, or ``{"x": name, "y": name}``.
    presets, prediction, title
        As for `coursekit.explorers.Explorer`.
    """
    compiled(model)
    given = by_name(values, "values", "parameter", [p.name for p in model.parameters])
    base = model.resolve({p.name: 1.0 for p in model.parameters if p.default is None} | given)
    start = {
        name_of(k): v for k, v in (model.trial.initial if initial is None else initial).items()
    }
    end = model.trial.t_end if t_end is None else t_end
    free = (
        model.assembly.kinematics.free if model.assembly else [] if model.constraints else model.q
    )
    if initial is None and not start and free:
        resting = simulate(model, end, base, samples=11, audit=False)
        if not any(np.ptp(resting[q]) for q in model.q):
            first = model.variable(free[0])
            is_small = model.picture is None and model.assembly and first.unit == "m"
            start = {first.name: 0.02 if is_small else 0.5}
    if sliders is None:
        sliders = [name for name, value in base.items() if isinstance(value, float | Signal)]
        sliders = [name for name in sliders if not isinstance(model.variable(name), InputRate)]
        sliders += [] if model.constraints else start
    controls = [_control(model, slider, base | start) for slider in sliders]

    def compute(chosen: dict[str, Any]) -> View:
        now: dict[str, Any] = dict(base)
        begin: dict[str, Any] = dict(start)
        for name, value in chosen.items():
            held = base.get(name)
            target = now if name in base else begin
            target[name] = held.resized(value) if isinstance(held, Signal) else value
        rtol = 1e-6 if model.switched else 1e-8
        run = simulate(model, end, now, begin, rtol=rtol, samples=FRAMES, audit=False)
        view, failure = view_of(run, plots), run.audit_failure(rtol).partition(",")[0]
        return replace(view, readouts=[*view.readouts, [f"{failure}."]]) if failure else view

    return Explorer(title or model.name, controls, compute, presets, prediction)


def _control(model: Model, slider: str | Parameter, starting: Mapping[str, Any]) -> Parameter:
    variable = model.variable(slider.name if isinstance(slider, Parameter) else slider)
    value = starting.get(variable.name, 0.0)
    if isinstance(slider, Parameter):
        return slider if slider.default is not None else replace(slider, default=value)
    if isinstance(variable, Parameter) and isinstance(value, float | Signal):
        return replace(variable, default=value)
    if time_order(variable.symbol) not in (0, 1):
        raise ModelError(unknown_name("slider", slider, starting))
    reach = np.pi if variable.unit == "rad" else 4 * abs(value) or 1.0
    description = f"initial {variable.description}".strip()
    return Parameter(variable.symbol, variable.unit, description, value, (-reach, reach))


def view_of(run: Run, plots: Sequence[PlotSpec] | None = None) -> View:
    """Return the usual view of a run: machine, force arrows, equation, energy bars and plots.

    Parameters
    ----------
    run
        What `simulate` returned.
    plots
        As for `explore`.
    """
    model, energy = run.model, run.energy
    if plots is None:
        free = model.assembly and model.picture is None and model.assembly.kinematics.free
        names = list(map(name_of, free or model.q))
        plots = (
            [name + end for name in names for end in ("", "_dot")] if len(names) < 3 else names[:6]
        )
        plots = [*plots, *(state.name for state in model.states)][:6]
    scene = scene_of(run) if model.picture or model.assembly else None
    bars = [
        Bar("supplied", energy.supplied, colour="blue"),
        Bar("kinetic", energy.kinetic, colour="orange"),
        Bar("potential gained", energy.potential - energy.potential[0], colour="green"),
        Bar("dissipated", energy.dissipated, colour="purple"),
    ]
    return View(
        run.t,
        scene,
        [_plot(run, spec) for spec in plots],
        bars,
        [_live_equation(run)] if compiled(model).is_explicit else [],
        force_arrows(run, scene) if scene else None,
    )


def _plot(run: Run, spec: PlotSpec) -> Plot:
    across, x = "time $t$ (s)", run.t
    if isinstance(spec, Mapping):
        across, x, spec = run.model.variable(spec["x"]).label, run[spec["x"]], spec["y"]
    shown = [run.model.variable(name) for name in ([spec] if isinstance(spec, str) else spec)]
    if len(shown) == 1:
        return Plot(across, shown[0].label, [Curve(x, run[shown[0].name])])
    symbols = [f"${latex(variable.symbol)}$" for variable in shown]
    units = ", ".join(dict.fromkeys(pretty_unit(v.unit) for v in shown if v.unit))
    curves = [
        Curve(x, run[v.name], f"{v.description} {s}".strip())
        for v, s in zip(shown, symbols, strict=True)
    ]
    return Plot(across, ", ".join(symbols) + (f" ({units})" if units else ""), curves)


@lru_cache(maxsize=16)
def _terms(model: Model) -> tuple[list[tuple[sp.Expr, str]], sp.Expr]:
    """Return the left side as (coefficient, what it multiplies), and the right side."""
    q, code = model.q[0], compiled(model)
    speed = q.diff(t)
    drive = sp.S.Zero if model.imposed else sp.sympify(model.forces.get(q, 0))
    groups = coefficients(code.named(code.residuals[0]) + drive, [q])
    keys = [key for key in (speed.diff(t), speed**2, speed, q) if key in groups]
    terms = [(groups.pop(key), latex(key)) for key in keys]
    rest = sp.Add(*(key * value for key, value in groups.items()))
    return [*terms, *([(rest, "")] if rest != 0 else [])], drive


def _live_equation(run: Run) -> Readout:
    """Return the equation of motion with its coefficients as numbers, in SI units."""
    terms, drive = _terms(run.model)
    line: list[Any] = []
    for coefficient, motion in terms:
        line += [*(["$+$"] if line else []), _without_noise(run[coefficient])]
        line += [f"${motion}$"] * bool(motion)
    return [*line, "$=$", _without_noise(run[drive])]


def _without_noise(values: Any) -> Any:
    """Return zero for what rounding leaves of sin π and the like."""
    return np.where(np.abs(values) < max(1e-9 * np.abs(values).max(), 1e-15), 0.0, values)
