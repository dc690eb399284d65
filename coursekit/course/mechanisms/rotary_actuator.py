"""An inertia on a torsion spring, with a viscous bearing."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Damper, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter


@cache
def rotary_actuator() -> Mechanism:
    """Return the rotary actuator: J θ̈ + B θ̇ + K θ = τ, with θ anticlockwise."""
    theta = dynamicsymbols("theta")
    J, B, K = sp.symbols("J B K", nonnegative=True)
    tau = sp.Symbol("tau", real=True)
    rotor = Body("rotor", inertia=J, angle=theta)
    return Mechanism(
        "Rotary actuator",
        parameters=[
            Parameter(J, "kg m^2", "rotor inertia", 0.02, (0.005, 0.1)),
            Parameter(B, "N m s/rad", "bearing damping", 0.1, (0.0, 2.0)),
            Parameter(K, "N m/rad", "torsional stiffness", 10.0, (5.0, 40.0)),
            Parameter(tau, "N m", "motor torque", 5.0, (0.0, 10.0)),
        ],
        bodies=[rotor],
        joints=[Pin("O", Ground(), rotor)],
        loads=[Torque(rotor, tau), Spring(K, along=theta), Damper(B, along=theta)],
        trial=Trial(t_end=2.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    scene = d.Scene(
        unit=0.9,
        description="A rotor of inertia J is turned anticlockwise by theta by a torque tau, "
        "against a spiral spring K and a bearing with damping B.",
    )
    tip = (np.cos(v.theta), np.sin(v.theta))
    pointer = d.line((0.75 * tip[0], 0.75 * tip[1]), tip, width=2.5)
    scene.body("rotor", (0, 0), d.disc((0, 0), 1.0), pointer, radius=1.2)
    scene.add(
        d.spiral((0, 0), 0.6, v.theta),
        d.pin((0, 0), 0.1),
        d.line((0, -0.6), (0, -1.3)),
        d.ground((-0.6, -1.3), (0.6, -1.3), 0.1),
    )
    scene.note(
        d.turn_arrow((0, 0), 1.2, 0.7, 0.8, r"$\theta,\ \tau$", "blue"),
        d.label("$J,\\ B$", (0, 0.75)),
        d.label("$K$", (0, -0.78), (1, 0)),
    )
    return scene
