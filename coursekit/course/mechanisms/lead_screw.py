"""A screw that drives a table along a guide."""

from functools import cache
from typing import Any

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin
from coursekit.modelling.loads import Damper, Force, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.transmissions import Screw


@cache
def lead_screw() -> Mechanism:
    """Return the lead screw with a frictionless thread: x = pθ/2π, where p is the lead."""
    theta, x = dynamicsymbols("theta x")
    J, m, b, c = sp.symbols("J m b c", nonnegative=True)
    p = sp.Symbol("p", positive=True)
    tau, F, F_L = sp.symbols("tau F F_L", real=True)
    ground, screw, table = Ground(), Body("screw", inertia=J, angle=theta), Body("table", m)
    return Mechanism(
        "Lead screw",
        parameters=[
            Parameter(J, "kg m^2", "screw inertia", 1e-4, (2e-5, 5e-4)),
            Parameter(m, "kg", "table mass", 20.0, (0.0, 100.0)),
            Parameter(p, "m", "lead", 0.01, (0.005, 0.025)),
            Parameter(b, "N m s/rad", "bearing damping", 1e-3, (5e-4, 5e-3)),
            Parameter(c, "N s/m", "guide damping", 50.0, (0.0, 500.0)),
            Parameter(tau, "N m", "motor torque", 0.15, (0.0, 0.3)),
            Parameter(F_L, "N", "cutting force", 50.0, (0.0, 100.0)),
        ],
        bodies=[screw, table],
        joints=[
            Pin("O", ground, screw),
            Guide("G", ground, table, travel=x),
            Screw("thread", screw, table, p, force=Variable(F, "N", "thrust")),
        ],
        loads=[
            Torque(screw, tau),
            Damper(b, along=theta),
            Damper(c, along=x),
            Force(table, F_L, along=(-1, 0)),
        ],
        trial=Trial(t_end=1.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    cm = 0.01
    start, stop = min(v.x.min(), 0) - 7 * cm, max(v.x.max(), 0) + 12 * cm
    hub, floor = (start - 6 * cm, 0.0), -2.5 * cm
    scene = d.Scene(
        unit=3.2 * cm,
        description="A screw of lead p, also shown end on, turns by theta and moves a table of "
        "mass m to the right by x, against a cutting force.",
    )
    scene.add(
        d.ground((start, floor), (stop, floor), 0.6 * cm),
        d.line(hub, (start, 0), colour="faint", width=1, dashed=True),
        d.screw((start, 0), stop - start, 0.7 * cm, v.p, v.theta),
    )
    scene.body("screw", hub, d.disc(hub, 2.2 * cm, v.theta), radius=3 * cm)
    scene.body(
        "table",
        (v.x, 0),
        d.block((v.x, 0.5 * cm), 7 * cm, 6 * cm),
        anchors={
            "F": (-3.5 * cm, 1.6 * cm),
            "c": (3.5 * cm, -1.6 * cm),
            "F_L": (3.5 * cm, 2.4 * cm),
        },
    )
    scene.note(
        d.turn_arrow(hub, 3 * cm, 2.35, 1.0, r"$\theta,\ \tau$", "blue"),
        d.label("$J,\\ b$", (hub[0], -1.1 * cm)),
        d.label("end view", (hub[0], -2.6 * cm), (0, -1), "faint"),
        d.label("$m,\\ c$", (v.x, 0.5 * cm)),
        d.label("lead $p$", (stop - 2.5 * cm, -0.7 * cm), (0, -1)),
        d.arrow((v.x - cm, 4.5 * cm), (v.x + 2 * cm, 4.5 * cm), "$x$", "blue"),
        d.arrow((v.x + 7 * cm, 2.4 * cm), (v.x + 3.5 * cm, 2.4 * cm), "$F_L$", text_at_tail=True),
    )
    return scene
