"""A point mass on a light rod."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.model import Model, Trial
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter, Variable


@cache
def pendulum() -> Model:
    """Return the pendulum, with θ anticlockwise from straight down."""
    theta = dynamicsymbols("theta")
    m, b, g = sp.symbols("m b g", nonnegative=True)
    l, tau = sp.Symbol("l", positive=True), sp.Symbol("tau", real=True)
    return Model.from_energy(
        [Variable(theta, "rad", "swing angle")],
        kinetic=m * l**2 * theta.diff(t) ** 2 / 2,
        potential=m * g * l * (1 - sp.cos(theta)),
        dissipation=b * theta.diff(t) ** 2 / 2,
        forces={theta: tau},
        parameters=[
            Parameter(m, "kg", "bob mass", 1.0, (0.2, 5.0)),
            Parameter(l, "m", "rod length", 1.0, (0.3, 2.0)),
            Parameter(b, "N m s/rad", "pivot damping", 0.0, (0.0, 2.0)),
            Parameter(g, "m/s^2", "gravity", 9.81, (1.0, 25.0)),
            Parameter(tau, "N m", "applied torque", 0.0, (-5.0, 5.0)),
        ],
        name="Pendulum",
        trial=Trial(t_end=8.0, initial={"theta": 0.7}),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    bob = (v.l * np.sin(v.theta), -v.l * np.cos(v.theta))
    scene = d.Scene(
        unit=0.3,
        description="A mass m hangs on a rod of length l, swung anticlockwise by theta from straight down.",
    )
    scene.add(
        d.pivot((0, 0), 0.16, hanging=True),
        d.link((0, 0), bob, 0.045),
        d.disc(bob, 0.09, fill="driven"),
    )
    scene.force(d.force_arrow(bob, (0, -v.m * v.g), 0.25, "$mg$", "ink"))
    scene.note(
        d.line((0, 0), (0, -v.l), colour="faint", width=0.9, dashed=True),
        d.angle_mark((0, 0), 0.45 * v.l, -np.pi / 2, v.theta - np.pi / 2, r"$\theta$"),
        d.turn_arrow((0, 0), 0.22, -2.6, 0.9, r"$\tau$", "blue"),
        d.label("$l$", (0.6 * bob[0] + 0.02, 0.6 * bob[1] + 0.02), (1, 1)),
        d.label("$m$", bob),
        d.arrow((-0.35, -0.55 * v.l), (-0.35, -0.55 * v.l - 0.22), "$g$"),
    )
    return scene
