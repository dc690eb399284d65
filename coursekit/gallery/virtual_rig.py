"""Lesson 15: the mark that friction, backlash and flexibility each leave on an experiment."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, View
from coursekit.mechanisms import robot_joint
from coursekit.rig import DATA_SHEET, HOLDS, slow_reversal, with_noise
from coursekit.simulation.integrate import simulate
from coursekit.sketches.lesson15 import unrolled_joint

REVERSAL, RING, LOADED = "slow reversal", "ring-down", "ring-down under load"
SLIDERS = {
    "k": (800.0, (400.0, 2000.0)),
    "delta": (0.004, (0.0, 0.012)),
    "tau_c": (0.02, (0.0, 0.06)),
}
LOAD = 8.0  # N·m


def _view(chosen: dict[str, Any]) -> View:
    test, k, delta, n = chosen["experiment"], chosen["k"], chosen["delta"], DATA_SHEET["n"]
    if test == REVERSAL:
        hold, t = "arm", np.linspace(0, 100, 501)
        label, torque = r"torque $n\tau$ (N·m)", 10 * np.sin(np.pi * t / 40)
        theta_m, theta_l = n * slow_reversal(torque, k, delta, n * chosen["tau_c"]), 0 * t
    else:
        # Under load the swing is smaller than the wind-up, so the teeth never part.
        start = {"theta_l": delta + (1.7 if test == LOADED else 1.0) * LOAD / k}
        values = {**DATA_SHEET, **HOLDS["motor"], **{name: chosen[name] for name in SLIDERS}}
        values |= {"b_j": 3.0, "tau": 0.0, "tau_l": LOAD if test == LOADED else 0.0}
        run = simulate(robot_joint(), 0.8, values, start, rtol=1e-4, samples=301)
        hold, t, theta_m, theta_l = "motor", run.t, run["theta_m"], run["theta_l"]
        label, torque = r"joint torque $\tau_j$ (N·m)", run["backlash"]
    read = with_noise({"theta_m": theta_m, "theta_l": theta_l}, test)
    output, arm = 1e3 * read["theta_m"] / n, 1e3 * read["theta_l"]
    angles = [Curve(t, output, r"motor $\theta_m/n$"), Curve(t, arm, r"arm $\theta_l$")]
    return View(
        t,
        unrolled_joint(theta_m / n, theta_l, delta, hold),
        [
            Plot(r"lead $\psi$ (mrad)", label, [Curve(output - arm, torque)]),
            Plot("time $t$ (s)", "angle (mrad)", angles),
        ],
        readouts=[["arm clamped:" if hold == "arm" else "motor braked:", "synthetic data"]],
        seconds=6.0,
    )


def virtual_rig() -> Explorer:
    """Return the robot joint on its test rig, with sliders for what the rig would hide."""
    known = {p.name: p for p in robot_joint().parameters}
    sliders = [replace(known[name], default=v, range=ends) for name, (v, ends) in SLIDERS.items()]
    return Explorer(
        "A virtual test rig",
        [Options("experiment", "experiment", [REVERSAL, RING, LOADED]), *sliders],
        _view,
        presets={
            "Worn teeth": {"delta": 0.012},
            "Tight seals": {"tau_c": 0.06},
            "Soft gearbox": {"k": 400.0},
            "Ringing across the gap": {"experiment": RING, "delta": 0.012},
            "Ringing on one flank": {"experiment": LOADED, "delta": 0.012},
        },
        prediction=Prediction(
            "The arm is clamped, and the motor's torque swings slowly to and fro. Torque against "
            "lead makes a loop, with two sloping ends and a flat middle. What does three times "
            "the friction do to it?",
            ["The loop gets thicker", "The flat middle gets longer", "The ends get steeper"],
            answer="The loop gets thicker",
            because="Friction adds to the torque on the way out and takes from it on the way back, "
            "so it moves the two branches apart. The gap sets the length of the middle, and the "
            "stiffness sets the slope of the ends.",
            change={"tau_c": 0.06},
        ),
    )
