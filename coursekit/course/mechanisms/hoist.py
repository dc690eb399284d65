"""A drum that winds up a rope with a load on it."""

from functools import cache
from typing import Any

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin
from coursekit.modelling.loads import Damper, Gravity, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.transmissions import Pulley, Rope


@cache
def hoist() -> Mechanism:
    """Return the rope hoist: x = rθ, with θ anticlockwise and x upward.

    The rope is taken to stay taut: the model holds while its tension F is positive.
    """
    theta, x = dynamicsymbols("theta x")
    J, m, b, g = sp.symbols("J m b g", nonnegative=True)
    r = sp.Symbol("r", positive=True)
    tau, F = sp.symbols("tau F", real=True)
    ground = Ground({"O": (0, 4 * r), "G": (r, 0)})
    drum, load = Body("drum", inertia=J, angle=theta), Body("load", m)
    return Mechanism(
        "Hoist",
        parameters=[
            Parameter(J, "kg m^2", "drum inertia", 0.02, (0.005, 0.2)),
            Parameter(m, "kg", "load mass", 10.0, (8.0, 14.0)),
            Parameter(r, "m", "drum radius", 0.1, (0.08, 0.14)),
            Parameter(b, "N m s/rad", "drum damping", 0.05, (0.0, 0.5)),
            Parameter(g, "m/s^2", "gravity", 9.81),
            Parameter(tau, "N m", "motor torque", 12.0, (7.0, 14.0)),
        ],
        bodies=[drum, load],
        joints=[
            Pin("O", ground, drum),
            Guide("G", ground, load, along=(0, 1), travel=Variable(x, "m", "load height")),
            Rope("rope", [load, Pulley(drum, r)], force=F),
        ],
        loads=[Torque(drum, tau), Damper(b, along=theta), Gravity(g)],
        trial=Trial(t_end=0.6),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    side = 0.13
    height = v.x - max(v.x.max(), 0) - v.r - 0.2  # of the load's centre, clear of the drum
    scene = d.Scene(
        unit=0.11,
        description="A drum of radius r turns anticlockwise by theta and winds up a rope, which "
        "lifts a load of mass m by x against gravity.",
    )
    scene.add(d.pivot((0, 0), 1.6 * v.r, hanging=True), d.line((v.r, 0), (v.r, height), width=2))
    scene.body(
        "drum",
        (0, 0),
        d.disc((0, 0), v.r, v.theta),
        radius=1.3 * v.r,
        anchors={"tau": (-1.25 * v.r, 0.35 * v.r), "b": (-0.55 * v.r, -1.2 * v.r)},
    )
    scene.body(
        "load",
        (v.r, height),
        d.block((v.r, height), side, side),
        anchors={"F": (0, side / 2), "g": (0, -side / 2)},
    )
    scene.note(
        d.turn_arrow((0, 0), 1.3 * v.r, 2.9, 1.0, r"$\theta,\ \tau$", "blue"),
        d.dimension((0, 0), (0, -v.r), "$r$"),
        d.label("$J,\\ b$", (0, 0.5 * v.r)),
        d.label("$m$", (v.r, height)),
        d.arrow((v.r + 0.11, height), (v.r + 0.11, height + 0.1), "$x$", "blue"),
        d.arrow((-0.1, height + 0.07), (-0.1, height - 0.02), "$g$"),
    )
    return scene
