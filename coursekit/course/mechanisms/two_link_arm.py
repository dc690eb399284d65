"""A planar arm with a shoulder and an elbow."""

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
def two_link_arm() -> Model:
    """Return the arm, with a point mass at the end of each light link.

    θ₁ counts anticlockwise from the horizontal, and θ₂ anticlockwise from the upper arm. Each
    joint has the viscous damping b.
    """
    theta_1, theta_2, x, y = dynamicsymbols("theta_1 theta_2 x y")
    m_1, m_2, b, g = sp.symbols("m_1 m_2 b g", nonnegative=True)
    l_1, l_2 = sp.symbols("l_1 l_2", positive=True)
    tau_1, tau_2 = sp.symbols("tau_1 tau_2", real=True)
    upper, lower = theta_1.diff(t), (theta_1 + theta_2).diff(t)
    hand_speed_squared = (
        (l_1 * upper) ** 2 + (l_2 * lower) ** 2 + 2 * l_1 * l_2 * upper * lower * sp.cos(theta_2)
    )
    hand_height = l_1 * sp.sin(theta_1) + l_2 * sp.sin(theta_1 + theta_2)
    return Model.from_energy(
        [Variable(theta_1, "rad", "shoulder angle"), Variable(theta_2, "rad", "elbow angle")],
        kinetic=m_1 * (l_1 * upper) ** 2 / 2 + m_2 * hand_speed_squared / 2,
        potential=m_1 * g * l_1 * sp.sin(theta_1) + m_2 * g * hand_height,
        dissipation=b * (theta_1.diff(t) ** 2 + theta_2.diff(t) ** 2) / 2,
        forces={theta_1: tau_1, theta_2: tau_2},
        parameters=[
            Parameter(m_1, "kg", "elbow mass", 2.0, (0.5, 5.0)),
            Parameter(m_2, "kg", "hand mass", 1.0, (0.2, 5.0)),
            Parameter(l_1, "m", "upper arm", 0.4, (0.2, 0.6)),
            Parameter(l_2, "m", "forearm", 0.3, (0.15, 0.6)),
            Parameter(b, "N m s/rad", "joint damping", 0.1, (0.0, 1.0)),
            Parameter(g, "m/s^2", "gravity", 9.81, (0.0, 15.0)),
            Parameter(tau_1, "N m", "shoulder torque", 0.0, (-5.0, 5.0)),
            Parameter(tau_2, "N m", "elbow torque", 0.0, (-1.5, 1.5)),
        ],
        name="Two-link arm",
        outputs={
            Variable(x, "m", "hand reach"): l_1 * sp.cos(theta_1) + l_2 * sp.cos(theta_1 + theta_2),
            Variable(y, "m", "hand height"): hand_height,
        },
        trial=Trial(t_end=3.0, initial={"theta_1": 0.4, "theta_2": 0.8}),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    elbow, hand = (v.l_1 * np.cos(v.theta_1), v.l_1 * np.sin(v.theta_1)), (v.x, v.y)
    beyond = (elbow[0] * (1 + 0.22 / v.l_1), elbow[1] * (1 + 0.22 / v.l_1))
    scene = d.Scene(
        unit=0.15,
        description="An upper arm of length l1 stands at theta 1 above the horizontal, and a forearm "
        "of length l2 at theta 2 from it. The masses m1 and m2 sit at the elbow and the hand.",
    )
    scene.add(
        d.pivot((0, 0), 0.09),
        d.link((0, 0), elbow, 0.035, "driver"),
        d.link(elbow, hand, 0.03, "driven"),
        d.disc(elbow, 0.035, fill="metal"),
        d.disc(hand, 0.035, fill="metal"),
    )
    scene.force(
        d.torque_arrow((0, 0), 0.1, 2.4, v.tau_1, r"$\tau_1$"),
        d.torque_arrow(elbow, 0.08, 2.4, v.tau_2, r"$\tau_2$"),
    )
    scene.note(
        d.line((0, 0), (0.3, 0), colour="faint", width=0.9, dashed=True),
        d.line(elbow, beyond, colour="faint", width=0.9, dashed=True),
        d.angle_mark((0, 0), 0.22, 0, v.theta_1, r"$\theta_1,\ \tau_1$"),
        d.angle_mark(elbow, 0.16, v.theta_1, v.theta_1 + v.theta_2, r"$\theta_2,\ \tau_2$"),
        d.label("$l_1$", (elbow[0] / 2 - 0.01, elbow[1] / 2 + 0.02), (-1, 1)),
        d.label("$l_2$", ((elbow[0] + v.x) / 2 - 0.02, (elbow[1] + v.y) / 2), (-1, 0)),
        d.label("$m_1$", (elbow[0] + 0.02, elbow[1] - 0.03), (1, -1)),
        d.label("$m_2$", (v.x + 0.035, v.y), (1, 0)),
        d.arrow((0, 0.4), (0, 0.28), "$g$"),
    )
    return scene
