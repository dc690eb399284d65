"""The crank-slider with a connecting rod that has mass."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms.crank_slider import crank_slider
from coursekit.modelling.model import Model
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter


@cache
def heavy_crank_slider() -> Model:
    """Return the crank-slider with a uniform rod of mass m_r, moving in a level plane."""
    light = crank_slider()
    theta, r, l = light.symbols("theta r l")
    m_r = sp.Symbol("m_r", nonnegative=True)
    x, tilt = light.position("x"), sp.asin(r * sp.sin(theta) / l)
    centre = sp.Matrix([r * sp.cos(theta) + x, r * sp.sin(theta)]) / 2
    gain = centre.diff(theta)
    rod_inertia = m_r * gain.dot(gain) + m_r * l**2 / 12 * tilt.diff(theta) ** 2
    return Model.from_energy(
        light.coordinates,
        light.kinetic + rod_inertia * theta.diff(t) ** 2 / 2,
        light.potential,
        light.dissipation,
        light.forces,
        parameters=[*light.parameters, Parameter(m_r, "kg", "rod mass", 0.15, (0.0, 1.0))],
        name="Crank-slider with a heavy rod",
        # A rod with mass is pushed across as well as along, so it has no single force F.
        outputs={key: value for key, value in light.outputs.items() if key.name != "F"},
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
    return scene
