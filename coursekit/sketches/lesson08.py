"""Lesson 08: block diagrams, and the machines of the worksheet."""

import numpy as np

from coursekit import drawing as d
from coursekit.drawing.scene import Part, Path, Point, spot

_SUM = 0.3  # the radius of a summing junction


def _wire(*points: Point) -> Part:
    return [Path(np.array([spot(point) for point in points]), width=1.4, head=True)]


def _box(text: str, centre: Point, width: float, fill: str = "metal") -> Part:
    return [*d.block(centre, width, 0.9, fill=fill), *d.label(text, centre)]


def _junction(x: float) -> Part:
    """Return a junction that adds what comes from the left and subtracts what comes from below."""
    return [
        *d.pin((x, 0), _SUM),
        *d.label("$+$", (x - 0.5, 0.3)),
        *d.label("$-$", (x - 0.3, -0.55)),
    ]


def _branch(at: Point) -> Part:
    return d.disc(at, 0.05, fill="ink")


def _integrators(x: float, names: tuple[str, str, str]) -> Part:
    """Return two integrators in a row. The wire starts at x, and branches at x + 2.6 and x + 4.8."""
    return [
        *_wire((x, 0), (x + 1.0, 0)),
        *_box(r"$\int$", (x + 1.5, 0), 1.0, "driver"),
        *_wire((x + 2.0, 0), (x + 3.2, 0)),
        *_box(r"$\int$", (x + 3.7, 0), 1.0, "driver"),
        *_wire((x + 4.2, 0), (x + 5.7, 0)),
        *_branch((x + 2.6, 0)),
        *_branch((x + 4.8, 0)),
        *(
            shape
            for name, offset in zip(names, (0.45, 2.6, 5.3), strict=True)
            for shape in d.label(name, (x + offset, 0.05), (0, 1))
        ),
    ]


def integrator_chain() -> d.Scene:
    """Return the block diagram of the crank-slider."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The load torque is subtracted from the motor's torque, and "
        "the result is divided by the equivalent inertia to give the acceleration. Two integrators "
        "in a row give the speed and the angle. Both feed back into the load torque, and the "
        "angle also sets the inertia.",
    )
    load = r"$\frac{1}{2}J_\mathrm{eq}^{\,\prime}\,\omega^2 + b\,\omega + (kx + c\,x^\prime\omega)\,x^\prime$"
    scene.add(
        _wire((-1.5, 0), (-_SUM, 0)),
        d.label(r"$\tau$", (-1.5, 0), (-1, 0)),
        _junction(0),
        _wire((_SUM, 0), (1.2, 0)),
        _box(r"$\div\ J_\mathrm{eq}(\theta)$", (2.2, 0), 2.0),
        _integrators(3.2, (r"$\dot\omega$", r"$\omega$", r"$\theta$")),
        d.label(r"$\omega(0)$", (4.7, -0.5), (0, -1), "blue"),
        d.label(r"$\theta(0)$", (6.9, -0.5), (0, -1), "blue"),
        _wire((8.0, 0), (8.0, 1.2), (2.2, 1.2), (2.2, 0.45)),
        _box(load, (2.95, -1.8), 4.5),
        _wire((5.8, 0), (5.8, -1.6), (5.2, -1.6)),
        _wire((8.0, 0), (8.0, -2.0), (5.2, -2.0)),
        _wire((0.7, -1.8), (0, -1.8), (0, -_SUM)),
        d.label("load", (0, -1.3), (-1, 0)),
    )
    return scene


def pulled_mass_diagram() -> d.Scene:
    """Return the block diagram of a damped mass that is pulled along through a spring."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The output x is subtracted from the input u, and the result "
        "is multiplied by k. From that is subtracted c times the signal between the two "
        "integrators. The result is multiplied by 1/m and integrated twice, to give x.",
    )
    scene.add(
        _wire((-1.2, 0), (-_SUM, 0)),
        d.label("$u$", (-1.2, 0), (-1, 0)),
        _junction(0),
        _wire((_SUM, 0), (0.9, 0)),
        _box("$k$", (1.4, 0), 1.0),
        _wire((1.9, 0), (2.9 - _SUM, 0)),
        _junction(2.9),
        _wire((2.9 + _SUM, 0), (3.8, 0)),
        _box("$1/m$", (4.3, 0), 1.0),
        _integrators(4.8, ("", "", "$x$")),
        _wire((7.4, 0), (7.4, -1.3), (5.7, -1.3)),
        _box("$c$", (5.2, -1.3), 1.0),
        _wire((4.7, -1.3), (2.9, -1.3), (2.9, -_SUM)),
        _wire((9.6, 0), (9.6, -2.2), (0, -2.2), (0, -_SUM)),
    )
    return scene


def swinging_arm() -> d.Scene:
    """Return an arm that hangs from a motor's shaft."""
    angle = 0.7
    tip = (2.0 * np.sin(angle), -2.0 * np.cos(angle))
    scene = d.Scene(
        unit=0.7,
        description="An arm hangs from a pivot, at the angle theta anticlockwise from straight "
        "down. A torque tau acts anticlockwise. The weight m g acts at the distance l from the pivot.",
    )
    scene.add(
        d.line((0, 0), (0, -2.2), colour="faint", width=0.9, dashed=True),
        d.pivot((0, 0), 0.35, hanging=True),
        d.link((0, 0), tip, 0.16, "driver"),
        d.disc(tip, 0.22, fill="driven"),
        d.angle_mark((0, 0), 1.3, -np.pi / 2, angle - np.pi / 2, r"$\theta$"),
        d.turn_arrow((0, 0), 0.6, 3.7, 1.0, r"$\tau$", "blue"),
        d.arrow(tip, (tip[0], tip[1] - 0.8), "$mg$"),
        d.label("$l$", (tip[0] / 2 + 0.1, tip[1] / 2 + 0.1), (1, 1)),
        d.label("$J,\\ b$", (0.35, 0), (1, 0)),
    )
    return scene


def scotch_yoke() -> d.Scene:
    """Return a crank whose pin runs in the upright slot of a slider."""
    angle = 0.9
    x, y = np.cos(angle), np.sin(angle)
    scene = d.Scene(
        unit=0.7,
        description="A Scotch yoke. A crank of radius r stands at the angle theta, anticlockwise "
        "from the right. Its pin runs in the upright slot of a slider, at x to the right of the "
        "crank's axis. The slider works against a spring k and a damper c.",
    )
    scene.add(
        d.disc((0, 0), 1.2),
        d.block((x + 1.2, 0), 2.0, 0.25),
        d.block((x + 2.5, 0), 0.9, 1.1),
        d.block((x, 0), 0.5, 2.7),
        d.block((x, 0), 0.2, 2.35, fill="paper"),
        d.link((0, 0), (x, y), 0.18),
        d.ground((2.0, -0.55), (5.6, -0.55), 0.15),
        d.ground((5.6, -0.55), (5.6, 0.8), 0.15),
        d.spring((x + 2.95, 0.3), (5.6, 0.3), 0.3),
        d.dashpot((5.6, -0.25), (x + 2.95, -0.25), 0.3),
        d.line((0, 0), (0.37, 0), colour="faint", width=0.9),
        d.line((0, 0), (0, -1.8), colour="faint", width=0.9, dashed=True),
        d.line((x, -1.35), (x, -1.8), colour="faint", width=0.9, dashed=True),
        d.dimension((0, -1.7), (x, -1.7), "$x$", -1),
        d.turn_arrow((0, 0), 1.4, 2.5, 0.8, r"$\theta,\ \tau$", "blue"),
        d.label("$r$", (x / 2 - 0.1, y / 2 + 0.05), (-1, 1)),
        d.label("$J_c,\\ b$", (-0.6, -0.3)),
        d.label("$m$", (x + 2.5, 0)),
        d.label("$k$", (4.6, 0.45), (0, 1)),
        d.label("$c$", (x + 3.2, -0.25), (0, 1)),
    )
    return scene
