"""Lesson 01: how the damping ratio decides the way in which a mass comes to rest."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.mechanisms import mass_spring_damper
from coursekit.simulation.integrate import simulate

T_END = 3.0


def _damping_class(zeta: float) -> str:
    if zeta == 0:
        return "undamped"
    if math.isclose(zeta, 1):
        return "critically damped"
    return "underdamped" if zeta < 1 else "overdamped"


def damping_classes() -> Explorer:
    """Return the mass-spring-damper with its natural frequency and damping ratio shown live."""
    model = mass_spring_damper()
    # Starting at ζ = 0.4 makes the heavily damped run slower by a margin that nobody can miss.
    changes: dict[str, dict[str, Any]] = {"c": {"default": 16.0}, "F": {"range": (2.0, 12.0)}}
    controls = [replace(p, **changes.get(p.name, {})) for p in model.parameters]

    def compute(values: dict[str, Any]) -> View:
        m, c, k, force = (values[name] for name in ("m", "c", "k", "F"))
        omega_n, zeta = math.sqrt(k / m), c / (2 * math.sqrt(k * m))
        run = simulate(model, T_END, values, rtol=1e-8, samples=FRAMES)
        view = view_of(run, ["x_dot"])
        resting = Curve(np.array([0.0, T_END]), np.full(2, force / k), "$F/k$", guide=True)
        position = Plot(
            "time $t$ (s)", model.variable("x").label, [Curve(run.t, run["x"], "$x$"), resting]
        )
        numbers = [r"$\omega_n =$", omega_n, "rad/s,", r"$\zeta =$", zeta]
        readouts = [*view.readouts, [*numbers, f"({_damping_class(zeta)})"]]
        return replace(view, plots=[position, *view.plots], readouts=readouts)

    return Explorer(
        "Four ways to respond to a push",
        controls,
        compute,
        presets={
            "Undamped": {"c": 0.0},
            "Underdamped": {"c": 8.0},
            "Critically damped": {"c": 40.0},
            "Overdamped": {"c": 120.0},
        },
        prediction=Prediction(
            "The mass overshoots, and takes about 0.8 s to settle. What happens if we fit a much "
            "stronger damper, with c = 120 N·s/m in place of 16?",
            ["It settles sooner", "It settles later", "It stops short of the same place"],
            answer="It settles later",
            because="The overshoot goes, but the damper resists the approach too, and the mass "
            "creeps for 2.3 s. It ends in the same place, as a damper at rest exerts no force.",
            change={"c": 120.0},
        ),
    )
