"""A planar arm with a shoulder and an elbow."""

from functools import cache

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Damper, Gravity, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable


@cache
def two_link_arm() -> Mechanism:
    """Return the arm, with a point mass at the end of each light link.

    θ₁ counts anticlockwise from the horizontal, and θ₂ anticlockwise from the upper arm. Each
    joint has the viscous damping b.
    """
    theta_1, theta_2, x, y = dynamicsymbols("theta_1 theta_2 x y")
    m_1, m_2, b, g = sp.symbols("m_1 m_2 b g", nonnegative=True)
    l_1, l_2 = sp.symbols("l_1 l_2", positive=True)
    tau_1, tau_2 = sp.symbols("tau_1 tau_2", real=True)
    upper = Body("upper arm", m_1, 0, {"O": (0, 0), "E": (l_1, 0)}, (l_1, 0), theta_1)
    forearm = Body("forearm", m_2, 0, {"E": (0, 0)}, (l_2, 0), theta_1 + theta_2)
    return Mechanism(
        "Two-link arm",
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
        bodies=[upper, forearm],
        joints=[Pin("O", Ground(), upper), Pin("E", upper, forearm)],
        loads=[
            *(Torque(upper, tau_1), Damper(b, along=theta_1)),
            *(Torque(forearm, tau_2, against=upper), Damper(b, along=theta_2)),
            Gravity(g),
        ],
        variables=[
            Variable(theta_1, "rad", "shoulder angle"),
            Variable(theta_2, "rad", "elbow angle"),
        ],
        outputs={
            Variable(x, "m", "hand reach"): l_1 * sp.cos(theta_1) + l_2 * sp.cos(theta_1 + theta_2),
            Variable(y, "m", "hand height"): l_1 * sp.sin(theta_1)
            + l_2 * sp.sin(theta_1 + theta_2),
        },
        trial=Trial(t_end=3.0, initial={"theta_1": 0.4, "theta_2": 0.8}),
    )
