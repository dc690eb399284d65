"""Lesson 11: a pendulum, with its linear model swinging on the same pivot."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.drawing.scene import Path, spot
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.view import Curve, Plot, Readout, View
from coursekit.mechanisms import pendulum
from coursekit.modelling.model import Model
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate

END, FRAMES = 8.0, 401
MASS, GRAVITY = 1.0, 9.81
RING = 0.11 * np.exp(1j * np.linspace(0, 2 * np.pi, 73))  # the outline of the twin's bob


@cache
def _linear() -> Model:
    """Return the linear model, whose θ is the departure from the rest angle."""
    theta, b = pendulum().symbols("theta b")
    J, k = sp.symbols("J k", real=True)
    speed = theta.diff(t)
    return Model.from_energy([theta], J * speed**2 / 2, k * theta**2 / 2, b * speed**2 / 2)


def _departures(rest: float, release: float, l: float, b: float, end: float) -> np.ndarray:
    """Return the true and the linear departure from the rest angle, as two rows."""
    moment = MASS * GRAVITY * l
    held = {"m": MASS, "g": GRAVITY, "l": l, "b": b, "tau": moment * np.sin(rest)}
    tangent = {"J": MASS * l**2, "k": moment * np.cos(rest), "b": b}
    true = simulate(pendulum(), end, held, {"theta": rest + release}, rtol=1e-8, samples=FRAMES)
    linear = simulate(_linear(), end, tangent, {"theta": release}, rtol=1e-8, samples=FRAMES)
    return np.array([true["theta"] - rest, linear["theta"]])


def _scene(rest: float, true: np.ndarray, linear: np.ndarray, l: float) -> d.Scene:
    def tip(angle: Any, reach: float = l) -> tuple[Any, Any]:
        return reach * np.sin(angle), -reach * np.cos(angle)

    scene = d.Scene(
        unit=0.3,
        description="A solid pendulum and the dashed outline of its linear model swing on one "
        "pivot. A faint line marks the rest angle.",
    )
    scene.add(
        d.line((0, 0), tip(rest, 1.15 * l), colour="faint", width=0.9, dashed=True),
        d.pivot((0, 0), 0.16, hanging=True),
        d.link((0, 0), tip(true), 0.045),
        d.disc(tip(true), 0.09),
        d.line((0, 0), tip(linear), colour="red", width=1.8, dashed=True),
        [Path(RING, spot(tip(linear)), stroke="red", width=1.8)],
    )
    return scene


def _verdict(rest: float, l: float, b: float) -> list[Readout]:
    # The cosine of 90° is not exactly zero in floating point.
    stiffness = MASS * GRAVITY * l * (round(float(np.cos(rest)), 12) + 0.0)
    word = "unstable" if stiffness < 0 else "stable" if stiffness > 0 and b > 0 else "marginal"
    return [["slope of the tangent", stiffness, "N·m/rad"], [f"the linear model is {word}"]]


def _view(chosen: dict[str, Any]) -> View:
    rest, release = np.radians([chosen["theta_e"], chosen["Delta_0"]]).tolist()
    l, b, end = chosen["l"], chosen["b"], END
    both = _departures(rest, release, l, b, end)
    # A runaway would dwarf the part worth seeing, so stop half a turn from the rest angle.
    if (gone := np.abs(both).max(axis=0) > np.pi).any():
        end *= int(gone.argmax()) / (FRAMES - 1)
        both = _departures(rest, release, l, b, end)
    times, (true, linear) = np.linspace(0, end, FRAMES), rest + both
    moment, around = MASS * GRAVITY * l, rest + np.linspace(-np.pi, np.pi, 121)
    motion = Plot(
        "time $t$ (s)",
        r"angle $\theta$ (degrees)",
        [Curve(times, np.degrees(true), "true"), Curve(times, np.degrees(linear), "linear")],
    )
    torques = Plot(
        r"angle $\theta$ (degrees)",
        "torque to hold the bob (N·m)",
        [
            Curve(np.degrees(true), moment * np.sin(true), "true"),
            Curve(np.degrees(linear), moment * (np.sin(rest) + np.cos(rest) * both[1]), "linear"),
            Curve(np.degrees(around), moment * np.sin(around), guide=True),
        ],
        x_limits=(chosen["theta_e"] - 180, chosen["theta_e"] + 180),
        y_limits=(-2 * moment, 2 * moment),
    )
    readouts = [["holding torque", round(moment * np.sin(rest), 9), "N·m"], *_verdict(rest, l, b)]
    return View(times, _scene(rest, true, linear, l), [motion, torques], readouts=readouts)


def linear_twin() -> Explorer:
    """Return the pendulum and its linear model, released together near any rest angle."""
    theta_e, release = sp.symbols("theta_e Delta_0", real=True)
    known = {parameter.name: parameter for parameter in pendulum().parameters}
    return Explorer(
        "A pendulum and its linear twin",
        [
            Parameter(release, "deg", "release, from rest angle", 10.0, (-170.0, 170.0)),
            Parameter(theta_e, "deg", "rest angle", 0.0, (0.0, 180.0)),
            known["b"],
            replace(known["l"], range=(0.5, 2.0)),
        ],
        _view,
        presets={
            "Nearly over the top": {"Delta_0": 170.0},
            "Held at 60°": {"theta_e": 60.0, "b": 0.5},
            "Pushed too far": {"theta_e": 60.0, "Delta_0": 65.0, "b": 0.5},
            "Upright": {"theta_e": 180.0, "Delta_0": 1.0},
        },
        prediction=Prediction(
            "Released from 10°, the pendulum and its linear twin keep in step. Now release both "
            "from 90°. Which is first back at the start?",
            ["The true pendulum", "The linear twin", "They arrive together"],
            answer="The linear twin",
            because="The twin's restoring torque grows in proportion to the angle, and the true "
            "one only as its sine, which is less. The twin takes 2.01 s from any angle; the true "
            "pendulum now takes 2.37 s.",
            change={"Delta_0": 90.0},
        ),
    )
