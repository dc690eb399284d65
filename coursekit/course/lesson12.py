"""Lesson 12, flexible couplings: pictures and explorers."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import expm

from coursekit import drawing as d
from coursekit.course.mechanisms import two_inertia_drive
from coursekit.drawing.pictures import scene_of
from coursekit.explorers import Curve, Explorer, Options, Plot, Prediction, View
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.initial_state import poses


def feedback_loop() -> d.Scene:
    """Return the block diagram of a PD position loop."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The target enters a controller, whose torque drives the "
        "machine. A sensor returns the machine's angle and speed to the controller.",
    )
    scene.add(
        d.block((0, 0), 4.6, 1.5, fill="driver"),
        d.label("controller", (0, 0.35), colour="faint"),
        d.label(r"$k_p(\theta_\mathrm{ref} - \theta) - k_d\dot\theta$", (0, -0.25)),
        d.block((5.3, 0), 2.6, 1.5),
        d.label("machine", (5.3, 0)),
        d.block((4.0, -1.8), 2.0, 0.9, fill="metal"),
        d.label("sensor", (4.0, -1.8)),
        d.arrow((-3.6, 0), (-2.3, 0), r"$\theta_\mathrm{ref}$", text_at_tail=True),
        d.arrow((2.3, 0), (4.0, 0)),
        d.label(r"$\tau$", (3.1, 0.05), (0, 1)),
        d.arrow((6.6, 0), (8.4, 0), "motion"),
        d.line((7.4, 0), (7.4, -1.8), width=2.0),
        d.arrow((7.4, -1.8), (5.0, -1.8)),
        d.line((3.0, -1.8), (0, -1.8), width=2.0),
        d.arrow((0, -1.8), (0, -0.75)),
        d.label(r"$\theta,\ \dot\theta$", (1.5, -1.75), (0, 1)),
    )
    return scene


def geared_drive() -> d.Scene:
    """Return a motor, a gearbox, a flexible shaft and a load, seen from the side."""
    scene = d.Scene(
        unit=1.0,
        description="Seen from the side, a motor of inertia J1 drives a gearbox of ratio n. The "
        "gearbox's output turns a load of inertia J2 through a shaft of stiffness k.",
    )
    scene.add(
        d.line((0, 0), (3.6, 0), width=3),
        d.spring((3.6, 0), (6.6, 0), 0.45),
        d.block((0, 0), 1.1, 1.3, fill="driver"),
        d.block((2.4, 0), 1.5, 1.6, fill="metal"),
        d.block((7.1, 0), 1.0, 2.4),
        d.label("$J_1$", (0, 0)),
        d.label("$n : 1$", (2.4, 0)),
        d.label("$k$", (5.1, 0.3), (0, 1)),
        d.label("$J_2$", (7.1, 0)),
    )
    for name, x in (("motor", 0.0), ("gearbox", 2.4), ("shaft", 5.1), ("load", 7.1)):
        scene.add(d.label(name, (x, -1.3), (0, -1), "faint"))
    return scene


def absorber() -> d.Scene:
    """Return a machine on a spring, with a small mass sprung from it."""
    scene = d.Scene(
        unit=1.0,
        description="A machine of mass m1 is tied to a wall by a spring k1 and pushed by a force "
        "F. A small mass m2 is tied to it by a spring k2. F, x1 and x2 count to the right.",
    )
    scene.add(
        d.ground((0, 1.9), (0, 0), 0.16),
        d.ground((0, 0), (8.0, 0), 0.16),
        d.spring((0, 0.45), (2.2, 0.45), 0.4),
        d.spring((4.2, 0.45), (6.2, 0.45), 0.3),
        d.block((3.2, 0.8), 2.0, 1.6, fill="driver"),
        d.block((6.7, 0.45), 1.0, 0.9),
        d.label("$m_1$", (3.2, 0.8)),
        d.label("$m_2$", (6.7, 0.45)),
        d.label("$k_1$", (0.7, 0.7), (0, 1)),
        d.label("$k_2$", (5.2, 0.65), (0, 1)),
        d.arrow((1.4, 1.4), (2.2, 1.4), "$F$", "blue", text_at_tail=True),
        d.arrow((3.2, 1.95), (4.0, 1.95), "$x_1$", "blue"),
        d.arrow((6.7, 1.25), (7.5, 1.25), "$x_2$", "blue"),
    )
    return scene


# The explorer: a flexible drive under a sinusoidal torque, beside its Bode plot.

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
        _shaken_view,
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


def _shaken_view(v: dict[str, Any]) -> View:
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


# The explorer: one PD controller, with its sensor at either end of a flexible shaft.

ON_LOAD, ON_MOTOR = "on the load", "on the motor"
TARGET = 0.1  # rad
ZETA = 0.7
TIMES = np.linspace(0, 0.6, 601)
MAGNIFIED = 5.0
RUNAWAY = 1.0  # rad: the picture freezes once an angle passes this


def sensor_placement() -> Explorer:
    """Return the step response and the poles of a PD loop that was tuned on the rigid model."""
    known = {parameter.name: parameter for parameter in two_inertia_drive().parameters}
    omega_n = sp.Symbol("omega_n", positive=True)
    return Explorer(
        "Where to put the sensor",
        [
            Options("sensor", "sensor", (ON_LOAD, ON_MOTOR)),
            Parameter(omega_n, "rad/s", "design frequency", 30.0, (5.0, 100.0)),
            known["k"],
            replace(known["b"], default=0.05),
        ],
        _sensor_view,
        presets={
            "Load, gentle": {"omega_n": 12.0},
            "Load, more damping": {"b": 0.15},
            "Motor, same gains": {"sensor": ON_MOTOR},
            "Motor, very high gains": {"sensor": ON_MOTOR, "omega_n": 100.0},
        },
        prediction=Prediction(
            "With the sensor on the load, the drive shakes harder and harder. We fit a shaft four "
            "times as stiff, with the same damping, and keep the gains. What does the shaking do?",
            ["It dies away", "It grows at a quarter of the rate", "It grows at the same rate"],
            answer="It grows at the same rate",
            because="The shaft rings twice as fast and starts with a smaller swing, but its ends "
            "still move against each other. A torque meant to brake the load still pushes the "
            "motor along, and the poles stay just as far to the right.",
            change={"k": 400.0},
        ),
    )


def _states(matrix: np.ndarray) -> np.ndarray:
    """Return the departures from the target, positions then speeds, after a start from rest."""
    states = np.tile([-TARGET, -TARGET, 0.0, 0.0], (len(TIMES), 1))
    advance = expm(matrix * TIMES[1])
    for i in range(1, len(TIMES)):
        states[i] = advance @ states[i - 1]
    return states.T


def _sensor_view(v: dict[str, Any]) -> View:
    drive, sensed = two_inertia_drive(), (ON_MOTOR, ON_LOAD).index(v["sensor"])
    values: dict[str, Any] = drive.resolve()
    inertias, omega_n = np.array([[values["J_1"]], [values["J_2"]]]), v["omega_n"]
    k_p, k_d = inertias.sum() * omega_n**2, 2 * ZETA * omega_n * inertias.sum()
    coupling = np.array([[1.0, -1.0], [-1.0, 1.0]])
    torques = -np.hstack([v["k"] * coupling, v["b"] * coupling])
    torques[0, [sensed, sensed + 2]] -= k_p, k_d
    matrix = np.vstack([np.eye(2, 4, 2), torques / inertias])

    angles = TARGET + _states(matrix)[:2]
    last = np.flatnonzero(np.maximum.accumulate(np.abs(angles).max(axis=0)) < RUNAWAY)[-1]
    drawn = MAGNIFIED * angles[:, np.minimum(np.arange(len(TIMES)), last)]
    angles[:, last + 1 :] = np.nan
    scene = scene_of(poses(drive, theta_1=drawn[0], theta_2=drawn[1]))
    body = scene.bodies[("motor", "load")[sensed]]
    below = (body.centre.real, body.centre.imag - body.radius)
    scene.add(
        d.block(below, 0.5, 0.25, fill="green"),
        d.label("sensor", (below[0] + 0.3, below[1]), (1, 0), "green"),
    )

    poles = np.linalg.eigvals(matrix)
    growth = float(poles.real.max())
    # The gaps keep the marks from being joined by a line.
    marks = np.column_stack([poles, np.full(4, complex(np.nan, np.nan))]).ravel()
    motion = [Curve(TIMES, angles[0], "motor"), Curve(TIMES, angles[1], "load")]
    return View(
        TIMES,
        scene,
        [
            Plot(
                "time $t$ (s)",
                "angle (rad)",
                [*motion, Curve(TIMES[[0, -1]], [TARGET, TARGET], "target", guide=True)],
                x_limits=(0.0, TIMES[-1]),
                y_limits=(-0.1, 0.3),
            ),
            Plot(
                "real part (1/s)",
                "poles: imaginary part (rad/s)",
                [Curve(marks.real, marks.imag, dots=True), Curve([0, 0], [-600, 600], guide=True)],
                x_limits=(-100, 100),
                y_limits=(-600, 600),
            ),
        ],
        readouts=[
            ["$k_p$ =", k_p, "N·m/rad, $k_d$ =", k_d, "N·m·s/rad"],
            ["stable:" if growth < 0 else "unstable:", "largest real part", growth, "per second"],
        ],
        seconds=8.0,
    )
