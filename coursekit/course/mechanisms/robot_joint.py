"""A geared robot joint with friction, backlash and a flexible transmission."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.elements import Backlash, Friction
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.signals import sine


@cache
def robot_joint() -> Mechanism:
    """Return an elbow that swings in a level plane, so that gravity plays no part.

    The motor turns n times as far as the gearbox's output. Friction acts on the motor's shaft.
    Between the output and the arm lie a gap of half-width δ and then the stiffness k with the
    damping b_j. A run reports "psi", by which the output leads the arm, "friction" on the motor,
    and "backlash", the torque on the arm.
    """
    theta_m, theta_l = dynamicsymbols("theta_m theta_l")
    J_m, J_l, k, b_j, delta, b, tau_c = sp.symbols("J_m J_l k b_j delta b tau_c", nonnegative=True)
    n = sp.Symbol("n", positive=True)
    tau, tau_l, psi = sp.symbols("tau tau_l psi", real=True)
    lead = theta_m / n - theta_l
    ground = Ground()
    motor, arm = Body("motor", inertia=J_m, angle=theta_m), Body("arm", inertia=J_l, angle=theta_l)
    return Mechanism(
        "Robot joint",
        parameters=[
            Parameter(J_m, "kg m^2", "motor inertia", 1e-4, (5e-5, 4e-4)),
            Parameter(J_l, "kg m^2", "arm inertia", 0.5, (0.2, 1.5)),
            Parameter(n, "", "gear ratio", 50.0, (20.0, 100.0)),
            Parameter(k, "N m/rad", "joint stiffness", 800.0, (200.0, 3000.0)),
            Parameter(b_j, "N m s/rad", "joint damping", 2.0, (0.0, 10.0)),
            Parameter(delta, "rad", "half gap", 0.004, (0.0, 0.02)),
            Parameter(b, "N m s/rad", "viscous friction", 5e-4, (0.0, 2e-3)),
            Parameter(tau_c, "N m", "Coulomb friction", 0.02, (0.0, 0.06)),
            Parameter(tau, "N m", "motor torque", sine(0.08, 2 * np.pi), (0.0, 0.15)),
            Parameter(tau_l, "N m", "load torque", 0.0, (-2.0, 2.0)),
        ],
        bodies=[motor, arm],
        joints=[Pin("O", ground, motor), Pin("P", ground, arm)],
        loads=[
            *(Torque(motor, tau), Friction(theta_m, coulomb=tau_c, viscous=b)),
            *(Torque(arm, tau_l), Backlash(-lead, delta, k, b_j)),
        ],
        outputs={Variable(psi, "rad", "lead"): lead},
        trial=Trial(t_end=2.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    output = v.theta_m / v.n
    hand, motor = (3.6 * np.cos(v.theta_l), 3.6 * np.sin(v.theta_l)), (-1.25, 0.0)
    scene = d.Scene(
        unit=0.8,
        description="Seen from above, a motor drives a gearbox of ratio n, whose output swings an "
        "arm through some free play and a spring.",
    )
    scene.add(
        # The pair of gears stands for the whole gearbox, so the small one turns only to stay in mesh.
        d.gear(motor, 0.25, 12, -4 * output),
        d.gear((0, 0), 1.0, 48, output, np.pi + np.pi / 48, "metal"),
        d.link((0, 0), hand, 0.3, "driven"),
        d.disc(hand, 0.28, fill="driven"),
    )
    scene.force(d.torque_arrow((0, 0), 1.25, 1.9, v.backlash, r"$\tau_j$", "red"))
    scene.note(
        d.turn_arrow(motor, 0.45, 2.3, -1.3, r"$\theta_m,\ \tau$", "blue"),
        d.turn_arrow((0, 0), 2.6, 0.2, 0.22, r"$\theta_l,\ \tau_l$", "blue"),
        d.label(r"$J_m,\ b,\ \tau_c$", (-1.3, -0.3), (-1, -1)),
        d.label(r"$n,\ \delta,\ k,\ b_j$", (0, -0.5)),
        d.label("$J_l$", (hand[0], hand[1] - 0.3), (0, -1)),
    )
    return scene
