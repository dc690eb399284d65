"""Lesson 07, crank-slider dynamics: pictures and explorer."""

from dataclasses import replace
from math import pi
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import crank_slider
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import View
from coursekit.modelling.quantities import Parameter
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate


def yoke_pump() -> d.Scene:
    """Return an upright Scotch yoke, with the crank's angle measured from straight down."""
    angle = 2.15
    across, height = np.sin(angle), -np.cos(angle)
    scene = d.Scene(
        unit=0.8,
        description="A crank of radius r stands at the angle theta, anticlockwise from straight "
        "down. Its pin slides in the level slot of a yoke, at the height x above the crank's "
        "axis. The yoke carries a plunger of mass m, with a damper c above it.",
    )
    scene.add(
        d.disc((0, 0), 1.25),
        d.block((0, height + 0.7), 0.22, 1.0),
        d.block((0, height + 1.35), 0.9, 0.6),
        d.block((0, height), 2.9, 0.5),
        d.block((0, height), 2.6, 0.24, fill="paper"),
        d.link((0, 0), (across, height), 0.22),
        d.ground((0.5, height + 0.95), (0.5, height + 1.85), 0.12),
        d.ground((-0.5, height + 1.85), (-0.5, height + 0.95), 0.12),
        d.dashpot((0, height + 2.6), (0, height + 1.65), 0.28),
        d.ground((0.5, height + 2.6), (-0.5, height + 2.6), 0.12),
    )
    scene.note(
        d.line((0, 0), (0, -1.25), colour="faint", width=0.9, dashed=True),
        d.line((0, 0), (-2.0, 0), colour="faint", width=0.9, dashed=True),
        d.line((-1.45, height), (-2.0, height), colour="faint", width=0.9, dashed=True),
        d.dimension((-1.85, 0), (-1.85, height), "$x$"),
        d.angle_mark((0, 0), 0.42, -np.pi / 2, angle - np.pi / 2 - 0.25, r"$\theta$"),
        d.turn_arrow((0, 0), 1.45, -0.7, 0.8, r"$\tau$", "blue"),
        d.arrow((1.85, height + 2.0), (1.85, height + 1.3), "$g$"),
        d.label("$r$", (0.7, 0.13)),
        d.label("$J_c,\\ b$", (-0.55, -0.5)),
        d.label("$m$", (0, height + 1.35)),
        d.label("$c$", (0.16, height + 2.15), (1, 0)),
    )
    return scene


# The explorer: a crank-slider under a steady torque, and where its energy goes.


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
