"""A four-bar linkage, in redundant coordinates with a loop constraint."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin
from coursekit.modelling.loads import Damper, Gravity, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable


@cache
def four_bar() -> Mechanism:
    """Return a crank-rocker of three uniform bars, each angle anticlockwise from the horizontal.

    The two constraints say that the coupler's end meets the rocker's, in x and in y. So λ₁ and
    λ₂ are the force of the rocker on the coupler at that pin, to the right and upward.
    """
    angles = dynamicsymbols("theta_1 theta_2 theta_3")
    l_0, *lengths = sp.symbols("l_0:4", positive=True)
    masses = sp.symbols("m_1:4", nonnegative=True)
    b, g = sp.symbols("b g", nonnegative=True)
    tau, F = sp.symbols("tau F", real=True)
    names = ("crank", "coupler", "rocker")
    crank, coupler, rocker = (
        Body(name, m, m * l**2 / 12, {ends[0]: (0, 0), ends[1]: (l, 0)}, (l / 2, 0), angle)
        for name, m, l, ends, angle in zip(
            names, masses, lengths, ("OA", "AB", "PB"), angles, strict=True
        )
    )
    ground = Ground({"O": (0, 0), "P": (l_0, 0)})
    return Mechanism(
        "Four-bar linkage",
        parameters=[
            Parameter(l_0, "m", "base length", 0.4, (0.3, 0.48)),
            Parameter(lengths[0], "m", "crank length", 0.1, (0.05, 0.18)),
            Parameter(lengths[1], "m", "coupler length", 0.35, (0.28, 0.5)),
            Parameter(lengths[2], "m", "rocker length", 0.25, (0.18, 0.4)),
            *(
                Parameter(m, "kg", f"{name} mass", size, (0.1, 3.0))
                for m, name, size in zip(masses, names, (0.3, 1.0, 0.7), strict=True)
            ),
            Parameter(b, "N m s/rad", "crank damping", 0.1, (0.05, 0.5)),
            Parameter(g, "m/s^2", "gravity", 9.81, (0.0, 15.0)),
            Parameter(tau, "N m", "motor torque", 1.2, (0.0, 2.0)),
        ],
        bodies=[crank, coupler, rocker],
        joints=[
            Pin("O", ground, crank),
            Pin("P", ground, rocker),
            Pin("A", crank, coupler),
            Pin("B", rocker, coupler),
        ],
        loads=[Torque(crank, tau), Damper(b, along=angles[0]), Gravity(g)],
        outputs={
            Variable(F, "N", "pin force"): sp.sqrt(sp.Symbol("B_x") ** 2 + sp.Symbol("B_y") ** 2)
        },
        guess={"theta_1": 1.0, "theta_2": 0.5, "theta_3": 1.8},
        trial=Trial(t_end=1.5, initial={"theta_1": 1.0}),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    def end(start: Any, length: float, angle: Any) -> Any:
        return (start[0] + length * np.cos(angle), start[1] + length * np.sin(angle))

    base, pin = (v.l_0, 0.0), end((0, 0), v.l_1, v.theta_1)
    # Each bar is drawn from its own angle, so that any drift shows as a gap at the top pin.
    coupler, rocker = end(pin, v.l_2, v.theta_2), end(base, v.l_3, v.theta_3)
    scene = d.Scene(
        unit=0.08,
        description="A four-bar linkage: a short crank and a rocker stand on fixed pivots, and a "
        "coupler joins their ends. Each angle counts anticlockwise from the horizontal.",
    )
    scene.add(
        d.pivot((0, 0), 0.045),
        d.pivot(base, 0.045),
        d.link(base, rocker, 0.02, "driven"),
        d.link(pin, coupler, 0.018),
        d.link((0, 0), pin, 0.02, "driver"),  # in front, or the coupler would hide it once a turn
    )
    scene.force(
        d.torque_arrow((0, 0), 0.05, 0.0, v.tau, r"$\tau$"),
        d.force_arrow(coupler, (v.lambda_1, v.lambda_2), 0.08, r"$\lambda$"),
    )
    for number, start, stop, angle, radius in (
        (1, (0, 0), pin, v.theta_1, 0.05),
        (2, pin, coupler, v.theta_2, 0.11),
        (3, base, rocker, v.theta_3, 0.045),
    ):
        middle = ((start[0] + stop[0]) / 2, (start[1] + stop[1]) / 2)
        side = (1, 0) if number == 3 else (-1, 1)
        scene.note(
            d.line(start, end(start, 1.4 * radius, 0), colour="faint", width=0.9, dashed=True),
            d.angle_mark(start, radius, 0, angle, rf"$\theta_{number}$"),
            d.label(f"$l_{number}$", (middle[0] + 0.01 * side[0], middle[1] + 0.006), side),
        )
    scene.note(
        d.dimension((0, -0.07), (v.l_0, -0.07), "$l_0$"),
        d.turn_arrow((0, 0), 0.04, 2.7, 1.4, r"$\tau$", "blue"),
        d.arrow((-0.04, 0.24), (-0.04, 0.18), "$g$"),
        d.label("crank pin", (pin[0] - 0.005, pin[1] + 0.012), (-1, 1), "faint"),
        d.label("top pin", (rocker[0] + 0.015, rocker[1]), (1, 0), "faint"),
    )
    return scene
