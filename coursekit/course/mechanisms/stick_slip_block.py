"""A block on a rough floor, dragged by a spring."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.elements import Friction
from coursekit.modelling.joints import Guide
from coursekit.modelling.loads import Spring
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter, Variable


@cache
def stick_slip_block() -> Mechanism:
    """Return the block, pulled to the right by a spring whose far end moves at the speed v.

    The dry friction is F_c while it slides and up to F_s while it sticks. A run reports the
    floor's force on the block as "friction", positive to the right.
    """
    x = dynamicsymbols("x")
    m, k, c, F_c, F_s = sp.symbols("m k c F_c F_s", nonnegative=True)
    v, F = sp.symbols("v F", real=True)
    block = Body("block", m)
    return Mechanism(
        "Stick-slip block",
        parameters=[
            Parameter(m, "kg", "block mass", 1.0, (0.5, 4.0)),
            Parameter(k, "N/m", "spring stiffness", 100.0, (40.0, 400.0)),
            Parameter(c, "N s/m", "viscous friction", 0.0, (0.0, 20.0)),
            # The two ranges meet but do not overlap, so no sliders can put F_s below F_c.
            Parameter(F_c, "N", "Coulomb friction", 1.5, (0.0, 2.0)),
            Parameter(F_s, "N", "static friction", 2.5, (2.0, 5.0)),
            Parameter(v, "m/s", "pulling speed", 0.02, (0.0, 0.1)),
        ],
        bodies=[block],
        joints=[Guide("G", Ground(), block, travel=x)],
        loads=[Spring(k, rest=v * t, along=x), Friction(x, coulomb=F_c, static=F_s, viscous=c)],
        outputs={Variable(F, "N", "spring force"): k * (v * t - x)},
        trial=Trial(t_end=5.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    cm = 0.01
    hand, floor = v.x + v.F / (v.k or np.inf) + 16 * cm, -2.5 * cm
    face, largest = v.x + 3.5 * cm, max(np.abs(v.F).max(), np.abs(v.friction).max())
    scene = d.Scene(
        unit=4 * cm,
        description="A block of mass m on a rough floor is pulled to the right by a spring k, "
        "whose far end moves at the steady speed v.",
    )
    scene.add(
        d.ground((v.x.min() - 8 * cm, floor), (hand.max() + 3 * cm, floor), 0.7 * cm),
        d.spring((face, 0), (hand, 0), 1.8 * cm),
        d.block((v.x, 0), 7 * cm, 5 * cm),
        d.block((hand, 0), 0.8 * cm, 3 * cm, fill="driver"),
    )
    scene.force(
        d.force_arrow((face, 1.7 * cm), (v.F, 0), 3.5 * cm, "$F$", "green", largest),
        d.force_arrow(
            (v.x + 2.5 * cm, floor + 0.9 * cm),
            (v.friction, 0),
            3.5 * cm,
            "$F_f$",
            "purple",
            largest,
        ),
    )
    scene.note(
        d.label("$m$", (v.x, 0)),
        d.label("$k$", ((face + hand) / 2, 1 * cm), (0, 1)),
        d.label("$F_s,\\ F_c$", (v.x, floor - 0.8 * cm), (0, -1)),
        d.arrow((v.x, 3.5 * cm), (v.x + 3 * cm, 3.5 * cm), "$x$", "blue"),
        d.arrow((hand + 0.4 * cm, 0), (hand + 3 * cm, 0), "$v$", "blue"),
    )
    return scene
