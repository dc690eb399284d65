"""Drawings for lesson 11."""

import numpy as np

from coursekit import drawing as d


def cross_spring() -> d.Scene:
    """Return a carriage on a rail, held by a spring from a pin above the rail."""
    pin, carriage = (0.0, 1.5), (0.9, 0.2)
    scene = d.Scene(
        unit=0.5,
        description="A force F pushes a carriage of mass m to the right along a rail, the "
        "direction of x. A spring k joins it to a pin, which is a distance l above it when x is zero.",
    )
    scene.add(
        d.ground((-1.1, 0), (2.2, 0), 0.08),
        d.pivot(pin, 0.2, hanging=True),
        d.block(carriage, 0.9, 0.4),
        d.spring(pin, carriage, 0.16),
        d.pin(carriage, 0.03),
    )
    scene.note(
        d.line(pin, (0, -0.45), colour="faint", width=0.9, dashed=True),
        d.line(carriage, (0.9, -0.45), colour="faint", width=0.9, dashed=True),
        d.line(pin, (-0.7, 1.5), colour="faint", width=0.9, dashed=True),
        d.line((0.45, 0.2), (-0.7, 0.2), colour="faint", width=0.9, dashed=True),
        d.dimension((-0.6, 0.2), (-0.6, 1.5), "$l$"),
        d.dimension((0, -0.35), (0.9, -0.35), "$x$", side=-1),
        d.arrow((1.35, 0.2), (1.95, 0.2), "$F$", "blue"),
        d.label("$m$", (1.15, 0.2)),
        d.label("$c$", (1.25, -0.1), (0, -1)),
        d.label(r"$k,\ l_0$", (0.55, 0.95), (1, 0)),
    )
    return scene


def levitator() -> d.Scene:
    """Return a steel ball that hangs in the air below an electromagnet."""
    scene = d.Scene(
        unit=0.5,
        description="An electromagnet with the current i pulls a ball of mass m upward, against "
        "its weight. The gap x is measured downward from the magnet to the ball.",
    )
    scene.add(
        d.ground((0.7, 1.0), (-0.7, 1.0), 0.07),
        d.block((0, 0.5), 0.4, 1.0, fill="metal"),
        d.block((0, 0.55), 0.75, 0.6, fill="driver"),
        *(d.line((-0.375, y), (0.375, y), width=0.9) for y in np.linspace(0.35, 0.75, 5)),
        d.disc((0, -1.0), 0.22, fill="driven"),
    )
    scene.note(
        d.line((-0.2, 0), (-0.65, 0), colour="faint", width=0.9, dashed=True),
        d.line((0, -0.78), (-0.65, -0.78), colour="faint", width=0.9, dashed=True),
        d.dimension((-0.55, 0), (-0.55, -0.78), "$x$", side=-1),
        d.arrow((0.85, 0.75), (0.375, 0.75), "$i$", "blue", text_at_tail=True),
        d.arrow((0, -0.78), (0, -0.35), colour="red"),
        d.label("$k_m i^2/x^2$", (0.05, -0.5), (1, 0), "red"),
        d.arrow((0, -1.22), (0, -1.6), "$mg$"),
        d.label("$m$", (0, -1.0)),
    )
    return scene


def crane() -> d.Scene:
    """Return a trolley on a level rail, with a load swinging below it."""
    swing = 0.4
    load = (1.2 * np.sin(swing), -1.2 * np.cos(swing))
    scene = d.Scene(
        unit=0.4,
        description="A force F pushes a trolley of mass m1 to the right, the direction of x. A load "
        "m2 hangs from it on a rope of length l, swung to the right by theta from straight down.",
    )
    scene.add(
        d.line((-1.1, -0.13), (1.1, -0.13), colour="faint", width=3.0),
        d.block((0, 0.08), 0.6, 0.3, fill="driver"),
        d.disc((-0.2, -0.06), 0.06, fill="metal"),
        d.disc((0.2, -0.06), 0.06, fill="metal"),
        d.line((0, -0.03), load),
        d.pin((0, -0.03), 0.02),
        d.disc(load, 0.12, fill="driven"),
    )
    scene.note(
        d.line((0, -0.05), (0, -1.1), colour="faint", width=0.9, dashed=True),
        d.line((0, 0.23), (0, 0.42), colour="faint", width=0.9, dashed=True),
        d.line((-1.0, -0.13), (-1.0, 0.42), colour="faint", width=0.9, dashed=True),
        d.dimension((-1.0, 0.36), (0, 0.36), "$x$"),
        d.angle_mark((0, -0.03), 0.65, -np.pi / 2, swing - np.pi / 2, r"$\theta$"),
        d.arrow((0.3, 0.1), (0.75, 0.1), "$F$", "blue"),
        d.arrow((-0.6, -0.5), (-0.6, -0.85), "$g$"),
        d.label("$m_1$", (0, 0.11)),
        d.label("$m_2$", load),
        d.label("$l$", (0.55 * load[0] + 0.02, 0.55 * load[1]), (1, 0)),
    )
    return scene
