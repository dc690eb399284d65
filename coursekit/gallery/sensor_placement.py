"""Lesson 12: one PD controller, with its sensor at either end of a flexible shaft."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import expm

from coursekit import drawing as d
from coursekit.diagrams import scene_of
from coursekit.explorers import Curve, Explorer, Options, Plot, Prediction, View
from coursekit.mechanisms import two_inertia_drive
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.start import poses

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
        _view,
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


def _view(v: dict[str, Any]) -> View:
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
