"""Drawings for lesson 13."""

import numpy as np

from coursekit import drawing as d


def block_free_body() -> d.Scene:
    """Return the dragged block alone, with friction drawn in its positive direction."""
    scene = d.Scene(
        unit=1.0,
        description="The block alone. The spring force F and the friction F_f are both drawn to "
        "the right, the positive direction. The weight acts down and the normal force F_n up.",
    )
    scene.add(
        d.block((0, 0), 1.6, 1.1),
        d.label("$m$", (0, 0)),
        d.arrow((0.8, 0.1), (2.0, 0.1), "$F = k(vt - x)$", "green"),
        d.arrow((0.3, -0.63), (1.5, -0.63), "$F_f$", "purple"),
        d.arrow((0, 1.25), (0, 0.55), "$mg$", text_at_tail=True),
        d.arrow((0, -1.25), (0, -0.55), "$F_n$", "red", text_at_tail=True),
        d.arrow((-2.6, 0), (-1.9, 0), "$+x$", "faint"),
    )
    return scene


def sledge_winch() -> d.Scene:
    """Return a winch at the top of a slope, hauling a sledge up it."""
    slope = 0.35

    def at(along: float, above: float) -> tuple[float, float]:
        place = complex(along, above) * np.exp(1j * slope)
        return place.real, place.imag

    drum, radius = at(6.0, 1.0), 0.6
    scene = d.Scene(
        unit=1.0,
        description="A sledge of mass m lies on a slope at the angle alpha, with x counted up the "
        "slope. A rope parallel to the slope runs to a drum of inertia J and radius r, which the "
        "torque tau turns so as to wind the rope in.",
    )
    scene.add(
        d.ground(at(0, 0), at(7.0, 0), 0.15),
        d.polygon(drum, at(5.6, 0), at(6.4, 0), fill="metal"),
        d.block(at(2.6, 0.4), 1.3, 0.8, slope),
        d.disc(drum, radius, 2.6),
        d.line(at(3.25, 0.4), at(6.0, 0.4)),
    )
    scene.note(
        d.line((0, 0), (2.6, 0), colour="faint", width=0.9, dashed=True),
        d.angle_mark((0, 0), 1.9, 0, slope, r"$\alpha$"),
        d.label("$m$", at(2.6, 0.4)),
        d.label(r"$\mu$", at(3.0, -0.4)),
        d.arrow(at(2.2, 1.1), at(3.1, 1.1), "$x$", "blue"),
        d.turn_arrow(drum, radius + 0.2, 1.9, 1.2, r"$\tau$", "blue"),
        d.label(r"$J,\ r,\ \tau_c$", (drum[0] + radius, drum[1] + 0.3), (1, 0)),
        d.arrow((0.2, 2.6), (0.2, 1.8), "$g$"),
    )
    return scene
