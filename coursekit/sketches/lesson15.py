"""Lesson 15: the robot joint laid out along a line, where its tiny gap can be seen."""

import numpy as np

from coursekit import drawing as d
from coursekit.drawing.scene import Number

ZOOM = 25.0  # the drawing's length for each radian


def unrolled_joint(
    output: Number = 0.0, arm: Number = 0.0, delta: float = 0.012, hold: str | None = None
) -> d.Scene:
    """Return the joint with its angles drawn as distances to the right.

    Parameters
    ----------
    output, arm
        The angles of the gearbox's output and of the arm.
    delta
        The half gap.
    hold
        "motor" or "arm", to draw a clamp on that body.
    """
    left, right, gap = ZOOM * np.asarray(output), ZOOM * np.asarray(arm), ZOOM * delta
    peg = 1.3 + np.clip(right, left - gap, left + gap)
    inner, outer = gap + 0.08, gap + 0.22
    scene = d.Scene(
        unit=0.8,
        description="The joint drawn along a line. The motor's block rubs on the ground and "
        "carries a fork. A peg lies loose in the fork, and a spring and a damper join it to the "
        "arm's block. Both positions count to the right.",
    )
    fork = [(-0.7, 0.2), (outer, 0.2), (outer, 0.7), (inner, 0.7), (inner, 0.35), (-inner, 0.35)]
    fork += [(-inner, 0.7), (-outer, 0.7), (-outer, 0.35), (-0.7, 0.35)]
    scene.add(
        d.ground((-1.6, 0), (1.6, 0), 0.12),
        d.polygon(*fork, at=(left + 1.3, 0), fill="driver"),
        d.block((left, 0.55), 1.2, 1.1, fill="driver"),
        d.spring((peg, 1.55), (right + 3.9, 1.55), 0.28),
        d.dashpot((peg, 1.05), (right + 3.9, 1.05), 0.26),
        d.block((peg, 1.06), 0.16, 1.28, fill="metal"),
        d.block((right + 4.5, 1.1), 1.2, 1.4),
        d.label("motor", (left, 0.55)),
        d.label("arm", (right + 4.5, 1.1)),
    )
    if hold:
        x, top = (0.0, 1.1) if hold == "motor" else (4.5, 1.8)
        scene.add(
            d.block((x, top + 0.12), 0.5, 0.24, fill="metal"),
            d.ground((x + 0.5, top + 0.24), (x - 0.5, top + 0.24), 0.12),
        )
    scene.note(
        d.arrow((-0.5, 1.4), (0.2, 1.4), "", "blue"),
        d.label(r"$\theta_m/n,\ n\tau$", (-0.15, 1.5), (0, 1), "blue"),
        d.arrow((4.15, 2.05), (4.85, 2.05), r"$\theta_l,\ \tau_l$", "blue"),
        d.label("$k$", (2.6, 1.72), (0, 1)),
        d.label("$b_j$", (2.6, 0.9), (0, -1)),
        d.label(r"$\delta$", (1.3 - gap / 2 - 0.08, 0.56)),
        d.label(r"$\delta$", (1.3 + gap / 2 + 0.08, 0.56)),
        d.label(r"$n^2 J_m,\ n^2 b,\ n\tau_c$", (0, -0.15), (0, -1)),
        d.label("$J_l$", (4.5, 0.35), (0, -1)),
    )
    return scene
