"""Two spur gears in mesh, with a torque on the first."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Contact, Damper, Drive, Rotor
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable


@cache
def gear_pair() -> Mechanism:
    """Return the gear pair: r₁θ₁ = r₂θ₂, with θ₁ anticlockwise and θ₂ clockwise."""
    theta_1, theta_2 = dynamicsymbols("theta_1 theta_2")
    J_1, J_2, b = sp.symbols("J_1 J_2 b", nonnegative=True)
    r_1, r_2 = sp.symbols("r_1 r_2", positive=True)
    tau, F = sp.symbols("tau F", real=True)
    return Mechanism(
        "Gear pair",
        parameters=[
            Parameter(J_1, "kg m^2", "input inertia", 1e-4, (2e-5, 1e-3)),
            Parameter(J_2, "kg m^2", "output inertia", 25e-4, (1e-4, 1e-2)),
            Parameter(r_1, "m", "input radius", 0.02, (0.012, 0.04)),
            Parameter(r_2, "m", "output radius", 0.04, (0.012, 0.1)),
            Parameter(b, "N m s/rad", "shaft damping", 1e-3, (0.0, 5e-3)),
            Parameter(tau, "N m", "motor torque", 0.01, (0.0, 0.02)),
        ],
        bodies=[
            Rotor(
                "input gear",
                Variable(theta_1, "rad", "input angle"),
                J_1,
                [Drive(tau), Damper(b), Contact(F, direction=(0, -1), at=(r_1, 0))],
            ),
            Rotor(
                "output gear",
                Variable(theta_2, "rad", "output angle"),
                J_2,
                [Contact(F, direction=(0, 1), at=(-r_2, 0)), Damper(b)],
                sense=-1,
            ),
        ],
        follows={theta_2: r_1 * theta_1 / r_2},
        contacts=[Variable(F, "N", "tooth force")],
        trial=Trial(t_end=3.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    small, apart = min(v.r_1, v.r_2), v.r_1 + v.r_2
    teeth_1, teeth_2 = d.tooth_counts(v.r_1, v.r_2)
    clear = 0.12 * apart
    scene = d.Scene(
        unit=0.36 * apart,
        description="An input gear of radius r1 turns anticlockwise by theta 1 and drives an "
        "output gear of radius r2 clockwise by theta 2.",
    )
    scene.body(
        "input gear",
        (0, 0),
        d.gear((0, 0), v.r_1, teeth_1, v.theta_1),
        radius=v.r_1 + clear,
        anchors={"b": (-0.7 * (v.r_1 + clear), -0.7 * (v.r_1 + clear))},
    )
    scene.body(
        "output gear",
        (apart, 0),
        d.gear((apart, 0), v.r_2, teeth_2, -v.theta_2, np.pi + np.pi / teeth_2, "driven"),
        radius=v.r_2 + clear,
    )
    scene.note(
        d.turn_arrow((0, 0), v.r_1 + clear, 2.35, 1.0, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow((apart, 0), v.r_2 + clear, 0.6, -small / v.r_2, r"$\theta_2$", "blue"),
        d.dimension((0, 0), (0, -v.r_1), "$r_1$"),
        d.dimension((apart, 0), (apart, -v.r_2), "$r_2$"),
        d.label("$J_1,\\ b$", (0, 0.45 * v.r_1)),
        d.label("$J_2,\\ b$", (apart, 0.45 * v.r_2)),
    )
    return scene
