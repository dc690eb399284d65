"""A crank that drives a slider through a light connecting rod."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin, Rod
from coursekit.modelling.loads import Damper, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Requirement
from coursekit.modelling.signals import step


@cache
def crank_slider(free_length: float | None = None) -> Mechanism:
    """Return the crank-slider. x runs from the crank's axis, and θ = 0 is the outer dead centre.

    Parameters
    ----------
    free_length
        By default the spring's force is k·x: it would relax only with the slider on the crank's
        axis, so it is preloaded everywhere. Give the x at which it should relax instead, and
        the force becomes k·(x − x_0), with a new parameter x_0.
    """
    theta, x, phi = dynamicsymbols("theta x phi")
    J_c, m, b, c, k = sp.symbols("J_c m b c k", nonnegative=True)
    r, l = sp.symbols("r l", positive=True)
    tau, F, x_0 = sp.symbols("tau F x_0", real=True)
    parameters = [
        Parameter(J_c, "kg m^2", "crank inertia", 3e-4, (5e-5, 3e-3)),
        Parameter(m, "kg", "slider mass", 0.3, (0.0, 2.0)),
        Parameter(r, "m", "crank radius", 0.02, (0.01, 0.035)),
        Parameter(l, "m", "rod length", 0.08, (0.04, 0.16)),
        Parameter(b, "N m s/rad", "shaft damping", 2e-4, (0.0, 5e-3)),
        Parameter(c, "N s/m", "slider damping", 3.0, (0.0, 30.0)),
        Parameter(k, "N/m", "spring stiffness", 50.0, (0.0, 200.0)),
        Parameter(tau, "N m", "motor torque", step(0.02, at=0.02), (0.0, 0.15)),
    ]
    if free_length is not None:
        parameters.append(Parameter(x_0, "m", "free length", free_length, (0.0, 0.16)))
    ground, slider = Ground(), Body("slider", m)
    crank = Body("crank", inertia=J_c, points={"O": (0, 0), "A": (r, 0)}, angle=theta)
    spring = Spring(k, rest=0 if free_length is None else x_0, along=x)
    return Mechanism(
        "Crank-slider",
        parameters,
        bodies=[crank, slider],
        joints=[
            Pin("O", ground, crank),
            Guide("G", ground, slider, travel=x),
            Rod("rod", crank["A"], slider, l, angle=-phi, force=F),
        ],
        loads=[Torque(crank, tau), Damper(b, along=theta), spring, Damper(c, along=x)],
        # x fixes θ only within half a turn; this is the half with 0 < θ < π.
        inverse={theta: sp.acos((x**2 + r**2 - l**2) / (2 * r * x))},
        requirements=[
            Requirement(l > r, "The crank can only turn fully if the rod is the longer.")
        ],
        trial=Trial(t_end=1.0, initial={"theta": 0.5}),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    mm = 1e-3
    pin = (v.r * np.cos(v.theta), v.r * np.sin(v.theta))
    face, wall, floor = v.x + 11 * mm, v.l + v.r + 45 * mm, -9 * mm
    rim, below = v.r + 5 * mm, -v.r - 11 * mm
    scene = d.Scene(
        unit=17 * mm,
        description="A crank of radius r stands at the angle theta above the line of the slider. "
        "A rod of length l joins it to a slider at the distance x from the crank's axis, which "
        "works against a spring k and a damper c.",
    )
    scene.add(
        d.ground((max(v.l - v.r - 14 * mm, rim), floor), (wall, floor), 2.5 * mm),
        d.ground((wall, floor), (wall, 13 * mm), 2.5 * mm),
        d.spring((face, 5 * mm), (wall, 5 * mm), 5 * mm),
        d.dashpot((wall, -4 * mm), (face, -4 * mm), 5 * mm),
    )
    scene.body(
        "crank",
        (0, 0),
        d.disc((0, 0), rim),
        d.link((0, 0), pin, 5 * mm, "driver"),
        radius=rim + 4 * mm,
        anchors={"b": (-0.75 * (rim + 4 * mm), -0.66 * (rim + 4 * mm))},
    )
    scene.body(
        "slider",
        (v.x, 0),
        d.block((v.x, 0), 22 * mm, 18 * mm),
        d.pin((v.x, 0), 1.1 * mm),
        anchors={
            "F": (-11 * mm, 11 * mm * np.tan(v.phi)),
            "k": (11 * mm, 5 * mm),
            "c": (11 * mm, -4 * mm),
        },
    )
    scene.add(d.link(pin, (v.x, 0), 4 * mm))
    scene.note(
        d.line((0, 0), (v.x, 0), colour="faint", width=0.9, dashed=True),
        d.line((0, 0), (0, below - 2 * mm), colour="faint", width=0.9, dashed=True),
        d.line((v.x, 0), (v.x, below - 2 * mm), colour="faint", width=0.9, dashed=True),
        d.dimension((0, below), (v.x, below), "$x$"),
        d.angle_mark((0, 0), 0.6 * v.r, 0, v.theta, r"$\theta$"),
        d.angle_mark((v.x, 0), 0.6 * v.l, np.pi, np.pi - v.phi, r"$\phi$"),
        d.turn_arrow((0, 0), rim + 4 * mm, 2.35, 0.8, r"$\tau$", "blue"),
        d.label("$r$", (pin[0] / 2 - 2 * mm, pin[1] / 2 + 2 * mm), (-1, 1)),
        d.label("$l$", ((pin[0] + v.x) / 2, pin[1] / 2 + 2 * mm), (0, 1)),
        d.label("$J_c,\\ b$", (-0.55 * rim, -0.35 * rim)),
        d.label("$m$", (v.x, 9 * mm), (0, 1)),
        d.label("$k$", ((face + wall) / 2, 7.5 * mm), (0, 1)),
        d.label("$c$", (face + 4 * mm, -4 * mm), (0, 1)),
    )
    return scene
