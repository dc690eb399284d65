"""Drawings for lesson 04 and its worksheet."""

import numpy as np

from coursekit import drawing as d


def two_stage() -> d.Scene:
    """Return a train of two gear stages, with each angle counted the way its shaft turns."""
    first, second, third = (0.0, 0.0), (4.0, 0.0), (9.0, 0.0)
    scene = d.Scene(
        unit=1.5,
        description="A small gear on shaft 1 turns anticlockwise and drives a large gear on shaft "
        "2 clockwise. A small gear on shaft 2 drives a large gear on shaft 3 anticlockwise.",
    )
    scene.add(
        d.gear(first, 1.0, 12),
        d.gear(second, 3.0, 36, phase=np.pi + np.pi / 36, fill="metal"),
        d.gear(second, 1.0, 12, fill="metal"),
        d.gear(third, 4.0, 48, phase=np.pi + np.pi / 48, fill="driven"),
    )
    scene.note(
        d.turn_arrow(first, 1.6, 2.2, 1.1, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(second, 3.6, 1.95, -0.55, r"$\theta_2$", "blue"),
        d.turn_arrow(third, 4.6, 0.7, 0.45, r"$\theta_3$", "blue"),
        d.label("$J_1$", (-0.2, -1.2), (0, -1)),
        d.label("$J_2$", (3.4, -1.9)),
        d.label("$J_3$", (9.0, -1.9)),
    )
    for mesh, text in ((1.0, "ratio $n_1$"), (5.0, "ratio $n_2$")):
        scene.note(
            d.line((mesh, -0.3), (mesh, -3.9), colour="faint", width=1, dashed=True),
            d.label(text, (mesh, -3.9), (0, -1)),
        )
    return scene


def conveyor() -> d.Scene:
    """Return a belt that carries a parcel over two rollers of different radii."""
    r_1, r_2, apart = 1.3, 0.8, 8.0
    first, second = (0.0, -r_1), (apart, -r_2)
    # The upper run is level, so the lower one slopes twice as much as the line of centres.
    tilt = 2 * np.arctan((r_1 - r_2) / apart)
    lower = [
        (x + r * np.sin(tilt), y - r * np.cos(tilt)) for (x, y), r in ((first, r_1), (second, r_2))
    ]
    scene = d.Scene(
        unit=1.0,
        description="A belt runs over two rollers of radii r1 and r2, which turn clockwise, and "
        "carries a parcel of mass m to the right by x.",
    )
    scene.add(
        d.disc(first, r_1),
        d.disc(second, r_2),
        d.line((0, 0), (apart, 0), width=2),
        d.line(*lower, width=2),
        d.block((4, 0.55), 1.6, 1.1),
    )
    scene.note(
        d.dimension(first, (0, -2 * r_1), "$r_1$"),
        d.dimension(second, (apart, -2 * r_2), "$r_2$"),
        d.label("$J_1$", (0, -0.55 * r_1)),
        d.label("$J_2$", (apart, -0.5 * r_2)),
        d.label("$m$", (4, 0.55)),
        d.arrow((5.1, 0.55), (6.3, 0.55), "$x$", "blue"),
        d.turn_arrow(first, r_1 + 0.35, 2.5, -0.8, r"$\theta_1$", "blue"),
        d.turn_arrow(second, r_2 + 0.35, 0.5, -1.0, r"$\theta_2$", "blue"),
    )
    return scene


def car_on_a_hill() -> d.Scene:
    """Return a car that climbs a slope, with its motor geared to the rear wheels."""
    slope, r = 0.22, 0.6

    def at(along: float, above: float) -> tuple[float, float]:
        point = complex(along, above) * np.exp(1j * slope)
        return point.real, point.imag

    scene = d.Scene(
        unit=1.0,
        description="A car of mass m climbs by x along a slope of angle beta, on wheels of radius "
        "r. Its motor drives the wheels through a reducer of ratio n.",
    )
    body = [(3.4, r), (9.0, r), (9.0, 1.6), (7.9, 1.8), (7.1, 2.7), (3.7, 2.7), (3.4, 1.8)]
    scene.add(
        d.ground(at(0, 0), at(11, 0), 0.18),
        d.polygon(*body, angle=slope),
        d.line(at(4.6, r), at(4.6, 1.8), width=3),
        d.disc(at(4.6, 1.9), 0.4, slope),
        d.disc(at(4.6, r), r, fill="metal"),
        d.disc(at(7.9, r), r, fill="metal"),
    )
    scene.note(
        d.line((0, 0), (3.6, 0), colour="faint", width=1, dashed=True),
        d.angle_mark((0, 0), 3.0, 0.0, slope, r"$\beta$"),
        d.label(r"$J_m,\ \tau$", at(5.0, 2.0), (1, 0)),
        d.label("$n$", at(4.6, 1.3), (-1, 0)),
        d.label("$J_w$", at(4.6, r)),
        d.dimension(at(7.9, r), at(7.9, 0), "$r$"),
        d.label("$m$", at(6.4, 1.2)),
        d.arrow(at(9.4, 1.2), at(10.6, 1.2), "$x$", "blue"),
    )
    return scene
