"""Lesson 02: two bodies share one motion, and the power that goes in comes out."""

from typing import Any

import numpy as np
import sympy as sp

from coursekit.explorers import Bar, Curve, Explorer, Options, Plot, Prediction, View
from coursekit.modelling.quantities import Parameter
from coursekit.sketches import lesson02 as sketches

MATE = 0.04  # the radius of the gear pair's output, in metres
LARGEST, HEAVIEST = 0.04, 200.0  # the top ends of the sliders r and F
# How far each input turns, in radians: far enough to see, and no further than it has room for.
SWINGS = {
    "Rack and pinion": np.pi,
    "Gear pair": 2 * np.pi,
    "Lever": 1.2,
    "Drum": np.pi,
    "Lead screw": 4 * np.pi,
}


def _view(chosen: dict[str, Any]) -> View:
    kind, r, load, period = (chosen[name] for name in ("transformer", "r", "F", "t_cycle"))
    t = np.linspace(0, period, 181)
    phase = 2 * np.pi * t / period
    theta = SWINGS[kind] * (1 - np.cos(phase)) / 2
    omega = SWINGS[kind] * np.pi / period * np.sin(phase)

    angle, output = r"input angle $\theta$ (rad)", "output $x$ (m)"
    gain_unit, taken, given = "m/rad", r"in: $\tau\dot\theta$", r"out: $F\dot x$"
    torque, balance = r"\tau", [r"$\tau = F f'(\theta) =$"]
    gain = np.full_like(t, r)
    if kind == "Lever":
        scene, law = sketches.lever(r, theta), r"$x = r\,\sin\theta$"
        x, gain = r * np.sin(theta), r * np.cos(theta)
    elif kind == "Lead screw":
        scene, law = sketches.screw(r, theta), r"$x = p\,\theta/2\pi$"
        gain /= 2 * np.pi
        x = gain * theta
    elif kind == "Gear pair":
        scene, law = sketches.gears(r, MATE, theta), r"$\theta_2 = (r_1/r_2)\,\theta_1$"
        gain /= MATE
        x, load = gain * theta, load * MATE
        angle, output = r"input angle $\theta_1$ (rad)", r"output $\theta_2$ (rad)"
        gain_unit, taken, given = "", r"in: $\tau_1\dot\theta_1$", r"out: $\tau_2\dot\theta_2$"
        torque, balance = r"\tau_1", [r"$\tau_2 = F r_2 =$", load, r"N·m,  $\tau_1 =$"]
    else:
        scene = (sketches.drum if kind == "Drum" else sketches.rack)(r, theta)
        x, law = r * theta, r"$x = r\,\theta$"

    tau, speed = load * gain, gain * omega
    power_in, power_out, time = tau * omega, load * speed, "time $t$ (s)"
    # One scale for every setting of the sliders, so that a constant torque is seen to move.
    limits = (0.0, 1.05 * tau.max() * (LARGEST / r) * (HEAVIEST / chosen["F"]))
    return View(
        t,
        scene,
        plots=[
            Plot(angle, output, [Curve(theta, x)]),
            Plot(time, f"torque ${torque}$ (N·m)", [Curve(t, tau)], y_limits=limits),
            Plot(time, "power (W)", [Curve(t, power_in, taken), Curve(t, power_out, given)]),
        ],
        bars=[Bar("power in", power_in, "W"), Bar("power out", power_out, "W", "red")],
        readouts=[
            [f"{law},  gain", gain, *([gain_unit] if gain_unit else [])],
            [*balance, tau, "N·m"],
        ],
        forces=scene.notes,
    )


def equal_power() -> Explorer:
    """Return an ideal transformer of the reader's choice, driven out and back against a load."""
    r, F, t_cycle = sp.symbols("r F t_cycle", positive=True)
    return Explorer(
        "Two bodies, one motion, equal power",
        [
            Options("transformer", "transformer", list(SWINGS)),
            Parameter(r, "m", "lead p or radius", 0.02, (0.01, LARGEST)),
            Parameter(F, "N", "load", 100.0, (20.0, HEAVIEST)),
            Parameter(t_cycle, "s", "out and back", 4.0, (3.0, 10.0)),
        ],
        _view,
        presets={
            "Large pinion": {"r": 0.04},
            "Fine screw": {"transformer": "Lead screw", "r": 0.01},
            "4:1 reducer": {"transformer": "Gear pair", "r": 0.01},
            "A gain that changes": {"transformer": "Lever", "r": 0.04},
        },
        prediction=Prediction(
            "The pinion is swapped for one of half the radius. Its shaft turns just as before, and "
            "the rack pushes the same load. What happens to the power that the motor supplies?",
            ["It halves", "It stays the same", "It doubles"],
            answer="It halves",
            because="The rack now moves half as fast against the same force, so it delivers half "
            "the power. The motor supplies just that: half the torque, at the same speed.",
            change={"r": 0.01},
        ),
    )
