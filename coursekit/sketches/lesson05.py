"""Lesson 05: the turntable, whose gear ratio is a parameter, and the worksheet's conveyor."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.modelling.bodies import Contact, Damper, Drive, Rotor
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.notation import functions_of_time
from coursekit.modelling.quantities import Parameter, Variable


@cache
def turntable() -> Mechanism:
    """Return a motor geared to a table: θ₁ = nθ₂, with θ₁ anticlockwise and θ₂ clockwise.

    It is the catalogue's gear pair with n in place of the two radii, so that n can be swept.
    The load torque τ_L is constant and acts against θ₂, whichever way the table turns.
    """
    theta_1, theta_2 = functions_of_time("theta_1 theta_2")
    J_1, J_2, b = sp.symbols("J_1 J_2 b", nonnegative=True)
    n = sp.Symbol("n", positive=True)
    tau, tau_L, tau_g = sp.symbols("tau tau_L tau_g", real=True)
    return Mechanism(
        "Turntable",
        parameters=[
            Parameter(n, "", "gear ratio", 3.0, (0.5, 25.0)),
            Parameter(J_1, "kg m^2", "motor inertia", 1e-4, (2e-5, 5e-4)),
            Parameter(J_2, "kg m^2", "table inertia", 25e-4, (2e-4, 4e-2)),
            Parameter(b, "N m s/rad", "shaft damping", 0.0, (0.0, 2e-3)),
            Parameter(tau, "N m", "motor torque", 0.01, (0.0, 0.02)),
            Parameter(tau_L, "N m", "load torque", 0.0, (0.0, 0.02)),
        ],
        bodies=[
            Rotor(
                "motor",
                Variable(theta_1, "rad", "motor angle"),
                J_1,
                [Drive(tau), Damper(b), Contact(tau_g, direction=-1)],
            ),
            Rotor(
                "table",
                Variable(theta_2, "rad", "table angle"),
                J_2,
                [Contact(n * tau_g, direction=-1), Damper(b), Drive(tau_L, against=True)],
                sense=-1,
            ),
        ],
        follows={theta_2: theta_1 / n},
        contacts=[Variable(tau_g, "N m", "torque into the gears")],
        trial=Trial(t_end=1.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    r_1, r_2, clear = 1 / (1 + v.n), v.n / (1 + v.n), 0.12
    teeth_1, teeth_2 = d.tooth_counts(r_1, r_2)
    table = (1.0, 0.0)
    scene = d.Scene(
        unit=0.36,
        description="A motor's gear turns anticlockwise by theta 1 under the torque tau. It drives "
        "a table, n times as large, clockwise by theta 2 against a load torque.",
    )
    scene.body("motor", (0, 0), d.gear((0, 0), r_1, teeth_1, v.theta_1), radius=r_1 + clear)
    scene.body(
        "table",
        table,
        d.gear(table, r_2, teeth_2, -v.theta_2, np.pi + np.pi / teeth_2, "driven"),
        radius=r_2 + clear,
    )
    scene.note(
        d.turn_arrow((0, 0), r_1 + clear, 2.35, 1.2, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(table, r_2 + clear, 0.6, -0.55, r"$\theta_2$", "blue"),
        d.turn_arrow(table, r_2 + clear, -0.6, 0.55, r"$\tau_L$"),
        d.label("motor $J_1,\\ b$", (-0.2, -r_1 - 0.06), (0, -1)),
        d.label("table $J_2,\\ b$", (1.0, 0.4 * r_2)),
        d.label(r"$\theta_1 = n\,\theta_2$", (1.0, -0.4 * r_2)),
    )
    return scene


def conveyor() -> d.Scene:
    """Return a belt conveyor whose pulley is driven through a gearbox."""
    motor, box, pulley, idler = (-5.0, 0.0), (-2.6, 0.0), (0.0, 0.0), (6.0, 0.0)
    scene = d.Scene(
        unit=1.0,
        description="A motor drives a pulley of radius r through a gearbox. The pulley's belt "
        "carries a mass m to the right by x, against a force F.",
    )
    scene.add(
        d.line(motor, pulley, width=3),
        d.disc(motor, 0.65, 0.6),
        d.block(box, 1.5, 1.1, fill="metal"),
        d.disc(pulley, 0.9, 0.6, "metal"),
        d.disc(idler, 0.9, 0.6, "metal"),
        d.line((0, 0.9), (6, 0.9)),
        d.line((0, -0.9), (6, -0.9)),
        d.block((3, 1.45), 1.7, 1.1),
    )
    scene.note(
        d.turn_arrow(motor, 0.95, 1.57, -1.3, r"$\tau$", "blue"),
        d.label("motor $J_1$", (motor[0], -0.8), (0, -1)),
        d.label(r"$n,\ \eta$", box),
        d.label("gearbox", (box[0], -0.8), (0, -1)),
        d.dimension(pulley, (0, -0.9), "$r$"),
        d.label("$m$", (3, 1.45)),
        d.arrow((2.4, 2.4), (3.6, 2.4), "$x$", "blue"),
        d.arrow((5.1, 1.45), (3.85, 1.45), "$F$", text_at_tail=True),
    )
    return scene
