"""A motor that drives a load through a flexible shaft."""

from functools import cache
from typing import Any

import sympy as sp

from coursekit import drawing as d
from coursekit.modelling.bodies import Damper, Drive, Rotor, Spring
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.notation import functions_of_time
from coursekit.modelling.quantities import Parameter, Variable


@cache
def two_inertia_drive() -> Mechanism:
    """Return the motor and its load, both angles anticlockwise, with the shaft's k and b between."""
    theta_1, theta_2 = functions_of_time("theta_1 theta_2")
    J_1, J_2, k, b = sp.symbols("J_1 J_2 k b", nonnegative=True)
    tau = sp.Symbol("tau", real=True)
    return Mechanism(
        "Two-inertia drive",
        parameters=[
            Parameter(J_1, "kg m^2", "motor inertia", 0.002, (0.001, 0.02)),
            Parameter(J_2, "kg m^2", "load inertia", 0.02, (0.002, 0.05)),
            Parameter(k, "N m/rad", "shaft stiffness", 100.0, (20.0, 400.0)),
            Parameter(b, "N m s/rad", "shaft damping", 0.0, (0.0, 0.2)),
            Parameter(tau, "N m", "motor torque", 5.0, (0.0, 20.0)),
        ],
        bodies=[
            Rotor(
                "motor",
                Variable(theta_1, "rad", "motor angle"),
                J_1,
                [Drive(tau), Spring(k, rest=theta_2), Damper(b, other=theta_2)],
            ),
            Rotor(
                "load",
                Variable(theta_2, "rad", "load angle"),
                J_2,
                [Spring(k, rest=theta_1), Damper(b, other=theta_1)],
            ),
        ],
        trial=Trial(t_end=0.15),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    load = (3.6, 0.0)
    scene = d.Scene(
        unit=0.9,
        description="A small motor disc and a large load disc, both seen end on, are joined by a "
        "flexible shaft. Both angles count anticlockwise.",
    )
    scene.add(d.spring((0.7, 0), (load[0] - 1.1, 0), 0.35))
    scene.body("motor", (0, 0), d.disc((0, 0), 0.7, v.theta_1), radius=0.9)
    scene.body("load", load, d.disc(load, 1.1, v.theta_2, "driven"), radius=1.3)
    scene.note(
        d.turn_arrow((0, 0), 0.9, 2.35, 1.0, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(load, 1.3, 0.8, 0.7, r"$\theta_2$", "blue"),
        d.label("$J_1$", (0, -0.4)),
        d.label("$J_2$", (load[0], -0.55)),
        d.label("$k,\\ b$", (1.6, 0.2), (0, 1)),
        d.label("shaft", (1.6, -0.2), (0, -1), "faint"),
    )
    return scene
