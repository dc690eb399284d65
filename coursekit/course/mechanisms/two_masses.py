"""Two masses joined by a spring and a damper."""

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
def two_masses() -> Mechanism:
    """Return two free masses joined by a spring and a damper, with a force on the second."""
    x_1, x_2 = dynamicsymbols("x_1 x_2")
    m_1, m_2, c, k = sp.symbols("m_1 m_2 c k", nonnegative=True)
    F = sp.Symbol("F", real=True)
    ground, rear, front = Ground(), Body("rear mass", m_1), Body("front mass", m_2)
    return Mechanism(
        "Two masses",
        parameters=[
            Parameter(m_1, "kg", "rear mass", 2.0, (0.5, 8.0)),
            Parameter(m_2, "kg", "front mass", 3.0, (0.5, 8.0)),
            Parameter(c, "N s/m", "damping", 2.0, (0.0, 40.0)),
            Parameter(k, "N/m", "stiffness", 100.0, (50.0, 400.0)),
            Parameter(F, "N", "applied force", 2.0, (0.0, 4.0)),
        ],
        bodies=[rear, front],
        joints=[
            Guide("G", ground, rear, travel=Variable(x_1, "m", "rear position")),
            Guide("H", ground, front, travel=Variable(x_2, "m", "front position")),
        ],
        loads=[Force(front, F), Spring(k, along=x_2 - x_1), Damper(c, along=x_2 - x_1)],
        trial=Trial(t_end=1.5),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    cm = 0.01
    rear, front = v.x_1, v.x_2 + 30 * cm
    a, b = rear + 6 * cm, front - 6 * cm
    scene = d.Scene(
        unit=7 * cm,
        description="Two masses on a smooth floor are joined by a spring k and a damper c. "
        "A force F pulls the front one. Both positions count to the right.",
    )
    scene.add(
        d.ground((rear.min() - 9 * cm, -5 * cm), (front.max() + 14 * cm, -5 * cm), 1.1 * cm),
        d.spring((a, 2.6 * cm), (b, 2.6 * cm), 2.6 * cm),
        d.dashpot((a, -2.2 * cm), (b, -2.2 * cm), 2.6 * cm),
    )
    for name, centre, side, fill in (("rear", rear, 1, "driven"), ("front", front, -1, "driver")):
        face = side * 6 * cm
        anchors = {"k": (face, 2.6 * cm), "c": (face, -2.2 * cm), "F": (6 * cm, 0)}
        block = d.block((centre, 0), 12 * cm, 10 * cm, fill=fill)
        scene.body(f"{name} mass", (centre, 0), block, anchors=anchors)
    scene.note(
        d.label("$m_1$", (rear, 0)),
        d.label("$m_2$", (front, 0)),
        d.label("$k$", ((a + b) / 2, 4 * cm), (0, 1)),
        d.label("$c$", (b - 3 * cm, -2.2 * cm), (0, 1)),
        d.arrow((front + 6 * cm, 0), (front + 13 * cm, 0), "$F$", "blue"),
        d.arrow((rear, 6.8 * cm), (rear + 5 * cm, 6.8 * cm), "$x_1$", "blue"),
        d.arrow((front, 6.8 * cm), (front + 5 * cm, 6.8 * cm), "$x_2$", "blue"),
    )
    return scene
