"""Lesson 12: a flexible drive under a sinusoidal torque, beside its Bode plot."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.diagrams import scene_of
from coursekit.explorers import Curve, Explorer, Plot, Prediction, View
from coursekit.mechanisms import two_inertia_drive
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.start import poses

BAND = (10.0, 1000.0)  # rad/s
CYCLES = np.linspace(0, 2, 161)
SWING = 0.8  # rad: the drawn amplitude of whichever body moves more
ANTIRESONANCE, RESONANCE = 70.7, 234.5  # rad/s, at the starting values


def shaken_drive() -> Explorer:
    """Return the steady swing of a motor and its load, at a frequency of the reader's choice."""
    known = {parameter.name: parameter for parameter in two_inertia_drive().parameters}
    omega = Parameter(sp.Symbol("omega", positive=True), "rad/s", "frequency", 30.0, BAND)
    # With no damping at all, the motion from the start would never give way to a steady swing.
    damping = replace(known["b"], default=0.05, range=(0.002, 0.2))
    return Explorer(
        "Shaking a flexible drive",
        [omega, known["k"], known["J_1"], known["J_2"], damping],
        _view,
        presets={
            "Slow": {"omega": 12.0},
            "In the notch": {"omega": ANTIRESONANCE},
            "On the peak": {"omega": RESONANCE},
            "Fast": {"omega": 900.0},
            "Light load": {"J_2": 0.002, "omega": 316.0},
        },
        prediction=Prediction(
            "Near 71 rad/s the motor almost stops, although it is the body that we push. That is "
            "the notch in its curve. We fit a motor with four times the inertia. Where does the "
            "notch go?",
            ["To half the frequency", "It stays where it is", "To twice the frequency"],
            answer="It stays where it is",
            because="In the notch the load swings just far enough for the twisted shaft to cancel "
            "the torque on the motor. The motor stands still, so its inertia cannot matter. Only "
            "the peak has moved.",
            change={"omega": ANTIRESONANCE, "J_1": 0.008},
        ),
    )


def _response(omega: Any, v: dict[str, Any]) -> tuple[Any, Any]:
    """Return the gains, and the phases in radians, of the motor and then the load."""
    shaft, total = v["k"] + 1j * omega * v["b"], v["J_1"] + v["J_2"]
    above = np.array([shaft - v["J_2"] * omega**2, shaft])
    below = total * shaft - v["J_1"] * v["J_2"] * omega**2
    # Each factor stays in the upper half plane, so the phase built from them never jumps by 2π.
    return np.abs(above / below) / omega**2, np.angle(above) - np.angle(below) - np.pi


def _view(v: dict[str, Any]) -> View:
    omega, total = v["omega"], v["J_1"] + v["J_2"]
    notch, peak = np.sqrt(v["k"] / v["J_2"]), np.sqrt(v["k"] * total / (v["J_1"] * v["J_2"]))
    band = np.sort([*np.geomspace(*BAND, 400), notch, peak])
    gains, phases = _response(band, v)
    gain, phase = _response(omega, v)
    torque = np.cos(2 * np.pi * CYCLES)
    angles = (gain / gain.max())[:, None] * np.cos(2 * np.pi * CYCLES + phase[:, None])

    drawn = poses(two_inertia_drive(), theta_1=SWING * angles[0], theta_2=SWING * angles[1])
    across = r"frequency $\omega$ (rad/s)"

    def pair(x: Any, both: Any) -> list[Curve]:
        return [Curve(x, both[0], "motor"), Curve(x, both[1], "load")]

    def bode(name: str, both: Any, rigid: Any, log: str, limits: tuple[float, float]) -> Plot:
        guides = [Curve(band, rigid, "rigid", guide=True), Curve([omega] * 2, limits, guide=True)]
        return Plot(across, name, [*pair(band, both), *guides], log, BAND, limits)

    return View(
        CYCLES,
        scene_of(drawn),
        [
            bode("gain (rad per N·m)", gains, 1 / (total * band**2), "xy", (1e-6, 10.0)),
            bode("phase (degrees)", np.degrees(phases), np.full_like(band, -180), "x", (-380, 20)),
            Plot(
                "time (cycles)",
                "angle (fraction of the larger swing)",
                [*pair(CYCLES, angles), Curve(CYCLES, torque, "torque", guide=True)],
                y_limits=(-1.1, 1.1),
            ),
        ],
        readouts=[
            ["for 1 N·m: motor", 1e3 * gain[0], "mrad, load", 1e3 * gain[1], "mrad"],
            ["notch at", notch, "rad/s, peak at", peak, "rad/s"],
        ],
        forces=d.torque_arrow((0, 0), 0.9, 2.35, torque, r"$\tau$"),
        clock=("t", "cycles"),
        seconds=5.0,
    )
