"""Drawings for lesson 07."""

import numpy as np

from coursekit import drawing as d


def yoke_pump() -> d.Scene:
    """Return an upright Scotch yoke, with the crank's angle measured from straight down."""
    angle = 2.15
    across, height = np.sin(angle), -np.cos(angle)
    scene = d.Scene(
        unit=0.8,
        description="A crank of radius r stands at the angle theta, anticlockwise from straight "
        "down. Its pin slides in the level slot of a yoke, at the height x above the crank's "
        "axis. The yoke carries a plunger of mass m, with a damper c above it.",
    )
    scene.add(
        d.disc((0, 0), 1.25),
        d.block((0, height + 0.7), 0.22, 1.0),
        d.block((0, height + 1.35), 0.9, 0.6),
        d.block((0, height), 2.9, 0.5),
        d.block((0, height), 2.6, 0.24, fill="paper"),
        d.link((0, 0), (across, height), 0.22),
        d.ground((0.5, height + 0.95), (0.5, height + 1.85), 0.12),
        d.ground((-0.5, height + 1.85), (-0.5, height + 0.95), 0.12),
        d.dashpot((0, height + 2.6), (0, height + 1.65), 0.28),
        d.ground((0.5, height + 2.6), (-0.5, height + 2.6), 0.12),
    )
    scene.note(
        d.line((0, 0), (0, -1.25), colour="faint", width=0.9, dashed=True),
        d.line((0, 0), (-2.0, 0), colour="faint", width=0.9, dashed=True),
        d.line((-1.45, height), (-2.0, height), colour="faint", width=0.9, dashed=True),
        d.dimension((-1.85, 0), (-1.85, height), "$x$"),
        d.angle_mark((0, 0), 0.42, -np.pi / 2, angle - np.pi / 2 - 0.25, r"$\theta$"),
        d.turn_arrow((0, 0), 1.45, -0.7, 0.8, r"$\tau$", "blue"),
        d.arrow((1.85, height + 2.0), (1.85, height + 1.3), "$g$"),
        d.label("$r$", (0.7, 0.13)),
        d.label("$J_c,\\ b$", (-0.55, -0.5)),
        d.label("$m$", (0, height + 1.35)),
        d.label("$c$", (0.16, height + 2.15), (1, 0)),
    )
    return scene
