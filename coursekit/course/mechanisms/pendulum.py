"""A point mass on a light rod."""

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
def pendulum() -> Mechanism:
    """Return the pendulum, with θ anticlockwise from straight down."""
    theta = dynamicsymbols("theta")
    m, b, g = sp.symbols("m b g", nonnegative=True)
    l, tau = sp.Symbol("l", positive=True), sp.Symbol("tau", real=True)
    bob = Body(
        "pendulum",
        m,
        points={"O": (0, 0)},
        centre=(0, -l),
        angle=Variable(theta, "rad", "swing angle"),
    )
    return Mechanism(
        "Pendulum",
        parameters=[
            Parameter(m, "kg", "bob mass", 1.0, (0.2, 5.0)),
            Parameter(l, "m", "rod length", 1.0, (0.3, 2.0)),
            Parameter(b, "N m s/rad", "pivot damping", 0.0, (0.0, 2.0)),
            Parameter(g, "m/s^2", "gravity", 9.81, (1.0, 25.0)),
            Parameter(tau, "N m", "applied torque", 0.0, (-5.0, 5.0)),
        ],
        bodies=[bob],
        joints=[Pin("O", Ground({"O": (0, l)}), bob)],  # so that V is zero at the bottom
        loads=[Torque(bob, tau), Damper(b, along=theta), Gravity(g)],
        trial=Trial(t_end=8.0, initial={"theta": 0.7}),
    )
