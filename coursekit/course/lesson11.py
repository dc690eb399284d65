"""Lesson 11, linearisation and state space: pictures and explorer."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms import pendulum
from coursekit.drawing.scene import Path, spot
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.view import Curve, Plot, Readout, View
from coursekit.modelling.model import Model
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate


def cross_spring() -> d.Scene:
    """Return a carriage on a rail, held by a spring from a pin above the rail."""
    pin, carriage = (0.0, 1.5), (0.9, 0.2)
    scene = d.Scene(
        unit=0.5,
        description="A force F pushes a carriage of mass m to the right along a rail, the "
        "direction of x. A spring k joins it to a pin, which is a distance l above it when x is zero.",
    )
    scene.add(
        d.ground((-1.1, 0), (2.2, 0), 0.08),
        d.pivot(pin, 0.2, hanging=True),
        d.block(carriage, 0.9, 0.4),
        d.spring(pin, carriage, 0.16),
        d.pin(carriage, 0.03),
    )
    scene.note(
        d.line(pin, (0, -0.45), colour="faint", width=0.9, dashed=True),
        d.line(carriage, (0.9, -0.45), colour="faint", width=0.9, dashed=True),
        d.line(pin, (-0.7, 1.5), colour="faint", width=0.9, dashed=True),
        d.line((0.45, 0.2), (-0.7, 0.2), colour="faint", width=0.9, dashed=True),
        d.dimension((-0.6, 0.2), (-0.6, 1.5), "$l$"),
        d.dimension((0, -0.35), (0.9, -0.35), "$x$", side=-1),
        d.arrow((1.35, 0.2), (1.95, 0.2), "$F$", "blue"),
        d.label("$m$", (1.15, 0.2)),
        d.label("$c$", (1.25, -0.1), (0, -1)),
        d.label(r"$k,\ l_0$", (0.55, 0.95), (1, 0)),
    )
    return scene


def levitator() -> d.Scene:
    """Return a steel ball that hangs in the air below an electromagnet."""
    scene = d.Scene(
        unit=0.5,
        description="An electromagnet with the current i pulls a ball of mass m upward, against "
        "its weight. The gap x is measured downward from the magnet to the ball.",
    )
    scene.add(
        d.ground((0.7, 1.0), (-0.7, 1.0), 0.07),
        d.block((0, 0.5), 0.4, 1.0, fill="metal"),
        d.block((0, 0.55), 0.75, 0.6, fill="driver"),
        *(d.line((-0.375, y), (0.375, y), width=0.9) for y in np.linspace(0.35, 0.75, 5)),
        d.disc((0, -1.0), 0.22, fill="driven"),
    )
    scene.note(
        d.line((-0.2, 0), (-0.65, 0), colour="faint", width=0.9, dashed=True),
        d.line((0, -0.78), (-0.65, -0.78), colour="faint", width=0.9, dashed=True),
        d.dimension((-0.55, 0), (-0.55, -0.78), "$x$", side=-1),
        d.arrow((0.85, 0.75), (0.375, 0.75), "$i$", "blue", text_at_tail=True),
        d.arrow((0, -0.78), (0, -0.35), colour="red"),
        d.label("$k_m i^2/x^2$", (0.05, -0.5), (1, 0), "red"),
        d.arrow((0, -1.22), (0, -1.6), "$mg$"),
        d.label("$m$", (0, -1.0)),
    )
    return scene


def crane() -> d.Scene:
    """Return a trolley on a level rail, with a load swinging below it."""
    swing = 0.4
    load = (1.2 * np.sin(swing), -1.2 * np.cos(swing))
    scene = d.Scene(
        unit=0.4,
        description="A force F pushes a trolley of mass m1 to the right, the direction of x. A load "
        "m2 hangs from it on a rope of length l, swung to the right by theta from straight down.",
    )
    scene.add(
        d.line((-1.1, -0.13), (1.1, -0.13), colour="faint", width=3.0),
        d.block((0, 0.08), 0.6, 0.3, fill="driver"),
        d.disc((-0.2, -0.06), 0.06, fill="metal"),
        d.disc((0.2, -0.06), 0.06, fill="metal"),
        d.line((0, -0.03), load),
        d.pin((0, -0.03), 0.02),
        d.disc(load, 0.12, fill="driven"),
    )
    scene.note(
        d.line((0, -0.05), (0, -1.1), colour="faint", width=0.9, dashed=True),
        d.line((0, 0.23), (0, 0.42), colour="faint", width=0.9, dashed=True),
        d.line((-1.0, -0.13), (-1.0, 0.42), colour="faint", width=0.9, dashed=True),
        d.dimension((-1.0, 0.36), (0, 0.36), "$x$"),
        d.angle_mark((0, -0.03), 0.65, -np.pi / 2, swing - np.pi / 2, r"$\theta$"),
        d.arrow((0.3, 0.1), (0.75, 0.1), "$F$", "blue"),
        d.arrow((-0.6, -0.5), (-0.6, -0.85), "$g$"),
        d.label("$m_1$", (0, 0.11)),
        d.label("$m_2$", load),
        d.label("$l$", (0.55 * load[0] + 0.02, 0.55 * load[1]), (1, 0)),
    )
    return scene


# The explorer: a pendulum, with its linear model swinging on the same pivot.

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
