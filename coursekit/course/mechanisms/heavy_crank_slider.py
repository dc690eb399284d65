"""The crank-slider with a connecting rod that has mass."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms.crank_slider import crank_slider
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin
from coursekit.modelling.loads import Damper, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.quantities import Parameter


@cache
def heavy_crank_slider() -> Mechanism:
    """Return the crank-slider with a uniform rod of mass m_r, moving in a level plane."""
    light = crank_slider()
    theta, x, phi, J_c, m, r, l, b, c, k, tau = light.symbols("theta x phi J_c m r l b c k tau")
    m_r = sp.Symbol("m_r", nonnegative=True)
    ground, slider = Ground(), Body("slider", m)
    crank = Body("crank", inertia=J_c, points={"O": (0, 0), "A": (r, 0)}, angle=theta)
    rod = Body("rod", m_r, m_r * l**2 / 12, {"A": (0, 0), "B": (l, 0)}, (l / 2, 0), angle=-phi)
    return Mechanism(
        "Crank-slider with a heavy rod",
        [*light.parameters, Parameter(m_r, "kg", "rod mass", 0.15, (0.0, 1.0))],
        bodies=[crank, rod, slider],
        joints=[
            Pin("O", ground, crank),
            Pin("A", crank, rod),
            Pin("B", rod, slider),
            Guide("S", ground, slider, travel=x),
        ],
        loads=[Torque(crank, tau), Damper(b, along=theta), Spring(k, along=x), Damper(c, along=x)],
        requirements=light.requirements,
        trial=light.trial,
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    light = crank_slider().picture
    assert light is not None
    scene: d.Scene = light(v)
    pin = (v.r * np.cos(v.theta), v.r * np.sin(v.theta))
    centre = ((pin[0] + v.x) / 2, pin[1] / 2)
    scene.description += " The rod has the mass m_r, with its centre G halfway along."
    scene.add(d.link(pin, (v.x, 0), 0.0045, "driven"), d.disc(centre, 0.0011, fill="ink"))
    scene.note(
        d.label("$G$", (centre[0] - 0.001, centre[1] - 0.002), (0, -1)),
        d.label("$m_r$", (centre[0] + 0.008, centre[1] + 0.0005), (1, 1)),
    )
    scene.bodies.clear()  # the light rod's picture cuts out no rod
    return scene
