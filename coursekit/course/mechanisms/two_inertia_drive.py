"""A motor that drives a load through a flexible shaft."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.drawing.scene import Part, Path, pair
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Damper, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter


@cache
def two_inertia_drive() -> Mechanism:
    """Return the motor and its load, both angles anticlockwise, with the shaft's k and b between."""
    theta_1, theta_2 = dynamicsymbols("theta_1 theta_2")
    J_1, J_2, k, b = sp.symbols("J_1 J_2 k b", nonnegative=True)
    tau = sp.Symbol("tau", real=True)
    ground = Ground()
    motor, load = (
        Body("motor", inertia=J_1, angle=theta_1),
        Body("load", inertia=J_2, angle=theta_2),
    )
    return Mechanism(
        "Two-inertia drive",
        parameters=[
            Parameter(J_1, "kg m^2", "motor inertia", 0.002, (0.001, 0.02)),
            Parameter(J_2, "kg m^2", "load inertia", 0.02, (0.002, 0.05)),
            Parameter(k, "N m/rad", "shaft stiffness", 100.0, (20.0, 400.0)),
            Parameter(b, "N m s/rad", "shaft damping", 0.0, (0.0, 0.2)),
            Parameter(tau, "N m", "motor torque", 5.0, (0.0, 20.0)),
        ],
        bodies=[motor, load],
        joints=[Pin("O", ground, motor), Pin("P", ground, load)],
        loads=[
            Torque(motor, tau),
            Spring(k, between=(motor, load)),
            Damper(b, between=(motor, load)),
        ],
        trial=Trial(t_end=0.15),
        picture=_picture,
    )


def _shaft(end: complex, radius: float, near: Any, far: Any) -> Part:
    """Return a shaft that runs into the page, with stripes that are straight when it is relaxed."""
    heading = np.angle(end)
    cap = radius * np.exp(1j * (heading + np.linspace(-np.pi / 2, np.pi / 2, 13)))
    shapes: Part = [*d.polygon(*map(pair, [cap[0], *(end + cap), cap[-1]]), fill="metal")]
    along = np.linspace(0, 1, 17)
    turned = np.multiply.outer(near, 1 - along) + np.multiply.outer(far, along)
    for stripe in np.arange(4) * np.pi / 2:
        facing = np.exp(1j * (turned + stripe + np.pi / 4))
        points = along * end + radius * facing * np.exp(1j * heading)
        shapes.append(Path(np.where(facing.real > 0, points, np.nan), stroke="faint", width=1.1))
    return shapes


def _picture(v: Any) -> d.Scene:
    load = (3.8, 0.7)
    scene = d.Scene(
        unit=0.9,
        description="A small motor disc in front and a large load disc behind are joined by a "
        "flexible shaft, whose stripes show its twist. Both angles count anticlockwise.",
    )
    scene.body("load", load, d.disc(load, 1.1, v.theta_2, "driven"), radius=1.3)
    scene.add(_shaft(complex(*load), 0.24, v.theta_1, v.theta_2))
    scene.body("motor", (0, 0), d.disc((0, 0), 0.7, v.theta_1), radius=0.9)
    scene.note(
        d.turn_arrow((0, 0), 0.9, 2.35, 1.0, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(load, 1.3, 0.8, 0.7, r"$\theta_2$", "blue"),
        d.label("$J_1$", (0, -0.4)),
        d.label("$J_2$", (load[0], 0.05)),
        d.label("$k,\\ b$", (1.7, 0.65), (0, 1)),
        d.label("motor", (0, -0.8), (0, -1), "faint"),
        d.label("shaft", (1.7, 0.0), (0, -1), "faint"),
        d.label("load", (load[0], -0.5), (0, -1), "faint"),
    )
    return scene
