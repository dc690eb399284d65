"""Lesson 07: a crank-slider under a steady torque, and where its energy goes."""

from dataclasses import replace
from math import pi
from typing import Any

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import View
from coursekit.mechanisms import crank_slider
from coursekit.modelling.quantities import Parameter
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate


def crank_dynamics() -> Explorer:
    """Return the crank-slider with its speed, its phase portrait and its energy bars."""
    crank = crank_slider()
    known = {parameter.name: parameter for parameter in crank.parameters}
    controls = [
        replace(known["tau"], range=(0.0, 0.1)),
        Parameter(crank.symbols("theta"), "rad", "starting angle", 0.5, (0.0, 2 * pi)),
        replace(known["J_c"], range=(1e-4, 3e-3)),
        known["m"],
        known["k"],
        replace(known["b"], range=(0.0, 2e-3)),
        replace(known["c"], range=(0.0, 15.0)),
    ]

    def compute(chosen: dict[str, Any]) -> View:
        values: dict[str, Any] = chosen | {"tau": step(chosen["tau"], at=0.02)}
        start = {"theta": values.pop("theta")}
        run = simulate(crank, 2.0, values, start, rtol=1e-7, samples=FRAMES)
        # In real time the crank makes four turns a second, too fast to follow the bars.
        return replace(view_of(run, ["theta_dot", {"x": "theta", "y": "theta_dot"}]), seconds=16)

    return Explorer(
        "A crank-slider under a steady torque",
        controls,
        compute,
        presets={
            "Dead centre": {"theta": 0.0},
            "Stall": {"tau": 0.01},
            "Run-away": {"b": 0.0, "c": 0.0},
            "Flywheel": {"J_c": 1.5e-3},
            "Heavy slider, no spring": {"m": 2.0, "k": 0.0},
        },
        prediction=Prediction(
            "Started at θ = 0.5 rad, the crank keeps turning. Now start it from rest at the inner "
            "dead centre, θ = π, with the same torque. What does it do?",
            ["It cannot move at all", "It moves off, then stalls", "It keeps turning, as before"],
            answer="It moves off, then stalls",
            because="A dead centre does not stop a torque on the crank. But from there the "
            "spring must be compressed at once, with no run-up, and the motor alone is too weak.",
            change={"theta": pi},
        ),
    )
