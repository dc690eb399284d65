"""Drawings for lesson 03's worksheet."""

from coursekit import drawing as d


def lift() -> d.Scene:
    """Return a lift car and its counterweight, on a rope over a driven sheave."""
    car, weight = (1.2, -4.0), (-1.2, -2.8)
    scene = d.Scene(
        unit=1.2,
        description="A sheave of radius r turns anticlockwise by theta. Its rope raises a car of "
        "mass m by x on the right, and lowers a counterweight of mass M on the left.",
    )
    scene.add(
        d.pivot((0, 0), 1.9, hanging=True),
        d.line((1.2, 0), car, width=2),
        d.line((-1.2, 0), weight, width=2),
        d.disc((0, 0), 1.2, 0.0),
        d.block(car, 1.5, 1.7),
        d.block(weight, 0.9, 1.3, fill="metal"),
    )
    scene.note(
        d.turn_arrow((0, 0), 1.6, 2.7, 0.8, r"$\theta,\ \tau$", "blue"),
        d.dimension((0, 0), (0, -1.2), "$r$"),
        d.label("$J$", (0, 0.65)),
        d.label("$m$", car),
        d.label("$M$", weight),
        d.arrow((2.5, -4.0), (2.5, -2.8), "$x$", "blue"),
        d.arrow((-2.6, -2.4), (-2.6, -3.5), "$g$"),
    )
    return scene
