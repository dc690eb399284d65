"""A mass on a spring and a damper, pushed by a force."""

from functools import cache
from typing import Any

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide
from coursekit.modelling.loads import Damper, Force, Spring
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable


@cache
def mass_spring_damper() -> Mechanism:
    """Return the mass-spring-damper, with x to the right from where the spring is relaxed."""
    x = dynamicsymbols("x")
    m, c, k = sp.symbols("m c k", nonnegative=True)
    F = sp.Symbol("F", real=True)
    mass = Body("mass", m)
    return Mechanism(
        "Mass, spring and damper",
        parameters=[
            Parameter(m, "kg", "mass", 2.0, (0.5, 8.0)),
            Parameter(c, "N s/m", "damping", 8.0, (0.0, 120.0)),
            Parameter(k, "N/m", "stiffness", 200.0, (100.0, 800.0)),
            Parameter(F, "N", "applied force", 10.0, (0.0, 12.0)),
        ],
        bodies=[mass],
        joints=[Guide("G", Ground(), mass, travel=Variable(x, "m", "position"))],
        loads=[Force(mass, F), Spring(k, along=x), Damper(c, along=x)],
        trial=Trial(t_end=2.5),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    cm = 0.01
    wall, face, floor = min(v.x.min(), 0) - 24 * cm, v.x - 6 * cm, -5 * cm
    scene = d.Scene(
        unit=7 * cm,
        description="A mass m on a smooth floor is tied to a wall by a spring k and a damper c. "
        "The force F and the position x both count to the right.",
    )
    scene.add(
        d.ground((wall, floor), (max(v.x.max(), 10 * cm) + 9 * cm, floor), 1.1 * cm),
        d.ground((wall, 7 * cm), (wall, floor), 1.1 * cm),
        d.spring((wall, 2.6 * cm), (face, 2.6 * cm), 2.6 * cm),
        d.dashpot((wall, -2.2 * cm), (face, -2.2 * cm), 2.6 * cm),
    )
    anchors = {"F": (6 * cm, 0), "k": (-6 * cm, 2.6 * cm), "c": (-6 * cm, -2.2 * cm)}
    scene.body("mass", (v.x, 0), d.block((v.x, 0), 12 * cm, 10 * cm), anchors=anchors)
    scene.note(
        d.label("$m$", (v.x, 0)),
        d.label("$k$", ((wall + face) / 2, 4 * cm), (0, 1)),
        d.label("$c$", (face - 3 * cm, -2.2 * cm), (0, 1)),
        d.arrow((v.x + 6 * cm, 0), (v.x + 13 * cm, 0), "$F$", "blue"),
        d.arrow((v.x, 6.8 * cm), (v.x + 5 * cm, 6.8 * cm), "$x$", "blue"),
    )
    return scene
