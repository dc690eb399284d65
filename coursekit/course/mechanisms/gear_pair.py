"""Two spur gears in mesh, with a torque on the first."""

from functools import cache

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Damper, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.transmissions import Gears


@cache
def gear_pair() -> Mechanism:
    """Return the gear pair: r₁θ₁ = r₂θ₂, with θ₁ anticlockwise and θ₂ clockwise."""
    theta_1, theta_2 = dynamicsymbols("theta_1 theta_2")
    J_1, J_2, b = sp.symbols("J_1 J_2 b", nonnegative=True)
    r_1, r_2 = sp.symbols("r_1 r_2", positive=True)
    tau, F = sp.symbols("tau F", real=True)
    ground = Ground({"O": (0, 0), "P": (r_1 + r_2, 0)})
    first = Body("input gear", inertia=J_1, angle=Variable(theta_1, "rad", "input angle"))
    second = Body("output gear", inertia=J_2, angle=-theta_2)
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
        bodies=[first, second],
        joints=[
            Pin("O", ground, first),
            Pin("P", ground, second),
            Gears("mesh", first, second, (r_1, r_2), force=Variable(F, "N", "tooth force")),
        ],
        loads=[Torque(first, tau), Damper(b, along=theta_1), Damper(b, along=theta_2)],
        variables=[Variable(theta_2, "rad", "output angle")],
        trial=Trial(t_end=3.0),
    )
