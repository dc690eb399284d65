"""Lesson 15, the capstone's robot joint: pictures and explorer.

The joint is laid out along a line, where its tiny gap can be seen.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import robot_joint
from coursekit.course.rig import DATA_SHEET, HOLDS, slow_reversal, with_noise
from coursekit.drawing.scene import Number
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, View
from coursekit.simulation.integrate import simulate

ZOOM = 25.0  # the drawing's length for each radian


def unrolled_joint(
    output: Number = 0.0, arm: Number = 0.0, delta: float = 0.012, hold: str | None = None
) -> d.Scene:
    """Return the joint with its angles drawn as distances to the right.

    Parameters
    ----------
    output, arm
        The angles of the gearbox's output and of the arm.
    delta
        The half gap.
    hold
        "motor" or "arm", to draw a clamp on that body.
    """
    left, right, gap = ZOOM * np.asarray(output), ZOOM * np.asarray(arm), ZOOM * delta
    peg = 1.3 + np.clip(right, left - gap, left + gap)
    inner, outer = gap + 0.08, gap + 0.22
    scene = d.Scene(
        unit=0.8,
        description="The joint drawn along a line. The motor's block rubs on the ground and "
        "carries a fork. A peg lies loose in the fork, and a spring and a damper join it to the "
        "arm's block. Both positions count to the right.",
    )
    fork = [(-0.7, 0.2), (outer, 0.2), (outer, 0.7), (inner, 0.7), (inner, 0.35), (-inner, 0.35)]
    fork += [(-inner, 0.7), (-outer, 0.7), (-outer, 0.35), (-0.7, 0.35)]
    scene.add(
        d.ground((-1.6, 0), (1.6, 0), 0.12),
        d.polygon(*fork, at=(left + 1.3, 0), fill="driver"),
        d.block((left, 0.55), 1.2, 1.1, fill="driver"),
        d.spring((peg, 1.55), (right + 3.9, 1.55), 0.28),
        d.dashpot((peg, 1.05), (right + 3.9, 1.05), 0.26),
        d.block((peg, 1.06), 0.16, 1.28, fill="metal"),
        d.block((right + 4.5, 1.1), 1.2, 1.4),
        d.label("motor", (left, 0.55)),
        d.label("arm", (right + 4.5, 1.1)),
    )
    if hold:
        x, top = (0.0, 1.1) if hold == "motor" else (4.5, 1.8)
        scene.add(
            d.block((x, top + 0.12), 0.5, 0.24, fill="metal"),
            d.ground((x + 0.5, top + 0.24), (x - 0.5, top + 0.24), 0.12),
        )
    scene.note(
        d.arrow((-0.5, 1.4), (0.2, 1.4), "", "blue"),
        d.label(r"$\theta_m/n,\ n\tau$", (-0.15, 1.5), (0, 1), "blue"),
        d.arrow((4.15, 2.05), (4.85, 2.05), r"$\theta_l,\ \tau_l$", "blue"),
        d.label("$k$", (2.6, 1.72), (0, 1)),
        d.label("$b_j$", (2.6, 0.9), (0, -1)),
        d.label(r"$\delta$", (1.3 - gap / 2 - 0.08, 0.56)),
        d.label(r"$\delta$", (1.3 + gap / 2 + 0.08, 0.56)),
        d.label(r"$n^2 J_m,\ n^2 b,\ n\tau_c$", (0, -0.15), (0, -1)),
        d.label("$J_l$", (4.5, 0.35), (0, -1)),
    )
    return scene


# The explorer: the mark that friction, backlash and flexibility each leave on an experiment.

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
