"""A pinion that drives a rack against a spring and a damper."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin
from coursekit.modelling.loads import Damper, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.signals import step
from coursekit.modelling.transmissions import Rack


@cache
def rack_and_pinion() -> Mechanism:
    """Return the rack and pinion: x = rθ, with θ anticlockwise and x to the right."""
    theta, x = dynamicsymbols("theta x")
    J_p, m, b, c, k = sp.symbols("J_p m b c k", nonnegative=True)
    r = sp.Symbol("r", positive=True)
    tau, F = sp.symbols("tau F", real=True)
    ground = Ground({"O": (0, 0), "G": (0, -r)})
    pinion, rack = Body("pinion", inertia=J_p, angle=theta), Body("rack", m)
    return Mechanism(
        "Rack and pinion",
        parameters=[
            Parameter(J_p, "kg m^2", "pinion inertia", 2e-4, (2e-5, 1e-3)),
            Parameter(m, "kg", "rack mass", 0.2, (0.0, 4.0)),
            Parameter(r, "m", "pinion radius", 0.01, (0.008, 0.025)),
            Parameter(b, "N m s/rad", "shaft damping", 1e-4, (0.0, 2e-3)),
            Parameter(c, "N s/m", "rack damping", 5.0, (0.0, 60.0)),
            Parameter(k, "N/m", "spring stiffness", 200.0, (100.0, 800.0)),
            Parameter(tau, "N m", "motor torque", step(0.05, at=0.02), (0.0, 0.06)),
        ],
        bodies=[pinion, rack],
        joints=[
            Pin("O", ground, pinion),
            Guide("G", ground, rack, travel=x),
            Rack("mesh", pinion, rack, r, force=Variable(F, "N", "tooth force")),
        ],
        loads=[Torque(pinion, tau), Damper(b, along=theta), Spring(k, along=x), Damper(c, along=x)],
        trial=Trial(t_end=2.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    mm, teeth = 1e-3, 16
    pitch, depth = 2 * np.pi * v.r / teeth, 9 * mm + v.r / 6
    # The rack is cut long enough to stay in mesh, and the wall stands clear of its travel.
    left, right = max(v.x.max(), 0) + 1.6 * v.r, max(-v.x.min(), 0) + 1.6 * v.r
    end, wall = v.x + right, max(v.x.max(), 0) + right + 22 * mm
    floor = -v.r - depth
    upper, lower = floor + 7.2 * mm, floor + 2.4 * mm
    scene = d.Scene(
        unit=9 * mm,
        description="A pinion of radius r turns anticlockwise by theta and pushes a rack to the "
        "right by x, against a spring k and a damper c that are fixed to a wall.",
    )
    scene.add(
        d.ground((min(v.x.min(), 0) - left - 3 * mm, floor), (wall, floor), 1.6 * mm),
        d.ground((wall, floor), (wall, floor + 14 * mm), 1.6 * mm),
        d.spring((end, upper), (wall, upper), 3 * mm),
        d.dashpot((wall, lower), (end, lower), 3 * mm),
    )
    scene.body(
        "rack",
        (0, -v.r),
        d.rack((v.x, -v.r), left, right, depth, pitch),
        anchors={"F": (0, -0.45 * v.r), "k": (end, upper + v.r), "c": (end, lower + v.r)},
    )
    scene.body("pinion", (0, 0), d.gear((0, 0), v.r, teeth, v.theta, -np.pi / 2), radius=1.35 * v.r)
    scene.note(
        d.turn_arrow((0, 0), 1.35 * v.r, 2.35, 1.0, r"$\theta,\ \tau$", "blue"),
        d.dimension((0, 0), (0, -v.r), "$r$"),
        d.label("$J_p$", (-0.4 * v.r, 0.3 * v.r)),
        d.label("$b$", (0.1 * v.r, 0.1 * v.r), (1, 1)),
        d.label("$m$", (v.x, floor + 4.5 * mm)),
        d.label("$k$", ((end + wall) / 2, upper + 1.5 * mm), (0, 1)),
        d.label("$c$", (end + 3 * mm, lower), (0, 1)),
        d.arrow((end - 3 * mm, 3.5 * mm - v.r), (end + 5 * mm, 3.5 * mm - v.r), "$x$", "blue"),
    )
    return scene
