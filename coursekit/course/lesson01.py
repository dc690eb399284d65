"""Lesson 01, elements and free bodies: pictures and explorer."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import mass_spring_damper
from coursekit.drawing.scene import Part, Point
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.simulation.integrate import simulate


def _ring(centre: Point, radius: float) -> Part:
    turns = [2 * math.pi * i / 60 for i in range(61)]
    points = [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in turns]
    return d.line(*points, colour="blue", width=3.0)


def _reach(start: Point, end: Point) -> Part:
    """Return a dimension's arrow alone, for a label that would not fit at its middle."""
    return d.dimension(start, end, "unused")[:1]


def parcel_scale() -> d.Scene:
    """Return a parcel on a spring scale, with the system boundary around pan and parcel."""
    scene = d.Scene(
        1.0,
        "A parcel lies on a pan, which stands on a spring k and a damper c. A dashed boundary "
        "encloses the pan and the parcel, of total mass m. The position x counts downward.",
    )
    corners = [(-2.2, 2.15), (2.2, 2.15), (2.2, 4.1), (-2.2, 4.1), (-2.2, 2.15)]
    scene.add(
        d.ground((-2.4, 0), (2.4, 0), 0.2),
        d.spring((-0.8, 0), (-0.8, 2.3), 0.55, coils=5),
        d.dashpot((0.8, 0), (0.8, 2.3), 0.55),
        d.block((0, 2.5), 3.8, 0.4, fill="metal"),
        d.block((0, 3.25), 1.8, 1.1),
        d.line(*corners, colour="red", dashed=True),
    )
    scene.note(
        d.label("parcel", (0, 3.25)),
        d.label("pan", (0, 2.5)),
        d.label("$k$", (-1.1, 1.1), (-1, 0)),
        d.label("$c$", (1.1, 1.1), (1, 0)),
        d.label("system boundary,", (2.3, 3.35), (1, 0), "red"),
        d.label("with mass $m$ inside", (2.3, 3.0), (1, 0), "red"),
        d.arrow((-2.8, 3.0), (-2.8, 1.9), "$x$", "blue"),
    )
    return scene


def hanging_mass() -> d.Scene:
    """Return a mass on a spring in three positions, beside its free-body diagram."""
    scene = d.Scene(
        1.0,
        "A hanging mass with its spring relaxed, at rest, and moving. The position x counts down "
        "from the relaxed level, and y from the resting level, which is delta lower. In the "
        "free-body diagram the spring and damper pull up, and the weight pulls down.",
    )
    relaxed, resting, moving = -2.3, -3.3, -4.2
    scene.add(
        d.ground((8.4, 0), (-1.1, 0), 0.2),
        d.line((0, relaxed), (9.3, relaxed), colour="faint", width=0.9, dashed=True),
        d.line((3, resting), (8.5, resting), colour="faint", width=0.9, dashed=True),
        d.line((6.4, moving), (9.3, moving), colour="faint", width=0.9, dashed=True),
    )
    for across, level, name in (
        (0, relaxed, "relaxed"),
        (3, resting, "at rest"),
        (6.4, moving, "moving"),
    ):
        scene.add(
            d.spring((across - 0.4, 0), (across - 0.4, level + 0.4), 0.4),
            d.dashpot((across + 0.4, 0), (across + 0.4, level + 0.4), 0.4),
            d.block((across, level), 1.4, 0.8),
        )
        scene.note(d.label("$m$", (across, level)), d.label(name, (across, 0.25), (0, 1)))
    scene.add(d.block((11.4, -2.6), 1.4, 0.8))
    scene.note(
        d.label("$k$", (-0.6, -0.95), (-1, 0)),
        d.label("$c$", (0.6, -0.95), (1, 0)),
        d.dimension((4.3, relaxed), (4.3, resting), r"$\delta$"),
        d.dimension((7.8, resting), (7.8, moving), "$y$"),
        d.dimension((9.0, relaxed), (9.0, moving), "$x$"),
        d.label("free body", (11.4, 0.25), (0, 1)),
        d.label("$m$", (11.4, -2.6)),
        d.arrow((11.0, -2.2), (11.0, -1.1), "$kx$", "green"),
        d.arrow((11.8, -2.2), (11.8, -1.1), r"$c\dot x$", "purple"),
        d.arrow((11.4, -3.0), (11.4, -4.1), "$mg$"),
    )
    return scene


def three_inertias() -> d.Scene:
    """Return a point mass, a disc about its centre, and a disc about an offset axis."""
    scene = d.Scene(
        1.0,
        "A point mass at a radius r from an axis; a disc of radius r with a thin ring of radius "
        "rho marked on it; and a body whose centre of mass G is a distance l from the axis.",
    )
    scene.add(
        d.line((0, 0), (2, 0), width=2.0),
        d.disc((2, 0), 0.25),
        d.disc((5.2, 0), 1.5),
        _ring((5.2, 0), 0.95),
        d.disc((10, 0), 1.5),
        d.disc((10, 0), 0.04, fill="ink"),
        _reach((5.2, 0), (6.7, 0)),
        d.dimension((5.2, 0), (5.2, 0.95), r"$\rho$"),
        d.dimension((8.95, 0), (10, 0), "$l$"),
        *(d.pin((across, 0), 0.1) for across in (0, 5.2, 8.95)),
    )
    scene.note(
        d.label("$r$", (1, 0), (0, 1)),
        d.label("$m$", (2, 0.25), (0, 1)),
        d.label("$r$", (6.4, 0), (0, 1)),
        d.label("$G$", (10.05, 0), (1, 0)),
        d.turn_arrow((0, 0), 0.5, math.pi, 2.6, r"$\theta$", "blue"),
        d.label("a point", (1, -1.7), (0, -1)),
        d.label("a disc, made of rings", (5.2, -1.7), (0, -1)),
        d.label("an axis off centre", (10, -1.7), (0, -1)),
    )
    return scene


def trolley_on_slope() -> d.Scene:
    """Return a trolley held on a slope between two springs, with a damper."""
    tilt = 0.33

    def at(along: float, above: float) -> Point:
        cos, sin = math.cos(tilt), math.sin(tilt)
        return (along * cos + above * sin, above * cos - along * sin)

    scene = d.Scene(
        1.0,
        "A trolley of mass m on a slope of angle alpha has a spring k1 and a damper c on its "
        "uphill side, and a spring k2 on its downhill side. The position x counts downhill.",
    )
    foot = at(10.5, 0)
    scene.add(
        d.ground(at(0, 0), foot, 0.18),
        d.ground(at(0, 2.1), at(0, 0), 0.18),
        d.ground(at(8, 0), at(8, 2.1), 0.18),
        d.line((foot[0] - 3.4, foot[1]), foot, colour="faint", dashed=True),
        d.spring(at(0, 1.6), at(3, 1.6), 0.45),
        d.dashpot(at(0, 0.65), at(3, 0.65), 0.45),
        d.spring(at(5, 1.15), at(8, 1.15), 0.45),
        d.block(at(4, 1.15), 2, 1.5, -tilt),
        *(d.disc(at(along, 0.2), 0.2, fill="metal") for along in (3.4, 4.6)),
    )
    scene.note(
        d.label("$m$", at(4, 1.15)),
        d.label("$k_1$", at(1.5, 1.9), (0, 1)),
        d.label("$k_2$", at(6.5, 1.45), (0, 1)),
        d.label("$c$", at(2.5, 0.92)),
        d.arrow(at(4, 2.3), at(5.1, 2.3), "$x$", "blue"),
        d.angle_mark(foot, 2.4, math.pi, math.pi - tilt, r"$\alpha$"),
    )
    return scene


def quarter_car() -> d.Scene:
    """Return one corner of a car: road, tyre, wheel, suspension and body."""
    scene = d.Scene(
        1.0,
        "The road, at height u, carries a tyre spring kt and a wheel m1. A spring k and a damper "
        "c join the wheel to the body m2. The heights u, x1 and x2 all count upward.",
    )
    scene.add(
        d.ground((-1.5, 0), (1.5, 0), 0.18),
        d.spring((0, 0), (0, 1.4), 0.5, coils=3),
        d.block((0, 1.75), 2.0, 0.7, fill="driver"),
        d.spring((-0.6, 2.1), (-0.6, 3.9), 0.5, coils=4),
        d.dashpot((0.6, 2.1), (0.6, 3.9), 0.45),
        d.block((0, 4.4), 3.0, 1.0),
    )
    for name, symbol, height in (("road", "u", 0), ("wheel", "x_1", 1.75), ("body", "x_2", 4.4)):
        scene.note(
            d.label(name, (-1.7, height), (-1, 0)),
            d.line((1.8, height), (2.2, height), colour="blue"),
            d.arrow((2, height), (2, height + 0.7), f"${symbol}$", "blue"),
        )
    scene.note(
        d.label("$m_1$", (0, 1.75)),
        d.label("$m_2$", (0, 4.4)),
        d.label("$k_t$", (-0.3, 0.7), (-1, 0)),
        d.label("$k$", (-0.9, 3), (-1, 0)),
        d.label("$c$", (0.85, 3), (1, 0)),
    )
    return scene


def drilled_disc() -> d.Scene:
    """Return a disc with one hole drilled off centre."""
    scene = d.Scene(
        1.0,
        "A disc of radius R turns about its centre. A hole of radius r has its own centre a "
        "distance l from that axis.",
    )
    scene.add(
        d.disc((0, 0), 2.0),
        d.disc((1.2, 0), 0.6, fill="paper"),
        d.dimension((0, 0), (-1.414, 1.414), "$R$"),
        _reach((0, 0), (1.2, 0)),
        d.dimension((1.2, 0), (1.2, 0.6), "$r$", side=-1),
        d.pin((0, 0), 0.08),
    )
    scene.note(d.label("$l$", (0.38, 0), (0, -1)))
    return scene


def between_walls() -> d.Scene:
    """Return a small block whose position counts from one wall, with a spring to the other."""
    scene = d.Scene(
        1.0,
        "A small block of mass m is a distance x from the left wall. A spring k joins it to the "
        "right wall, and the walls are a distance l apart.",
    )
    scene.add(
        d.ground((0, 0), (9, 0), 0.18),
        d.ground((0, 1.6), (0, 0), 0.18),
        d.ground((9, 0), (9, 1.6), 0.18),
        d.spring((4.2, 0.5), (9, 0.5), 0.45),
        d.block((4, 0.5), 0.4, 1.0),
    )
    scene.note(
        d.label("$m$", (4, 1.0), (0, 1)),
        d.label("$k$, free length $l_0$", (6.6, 0.8), (0, 1)),
        d.dimension((0, 0.5), (3.8, 0.5), "$x$"),
        d.dimension((0, -0.9), (9, -0.9), "$l$"),
    )
    return scene


# The explorer: how the damping ratio decides the way in which a mass comes to rest.

T_END = 3.0


def _damping_class(zeta: float) -> str:
    if zeta == 0:
        return "undamped"
    if math.isclose(zeta, 1):
        return "critically damped"
    return "underdamped" if zeta < 1 else "overdamped"


def damping_classes() -> Explorer:
    """Return the mass-spring-damper with its natural frequency and damping ratio shown live."""
    model = mass_spring_damper()
    # Starting at ζ = 0.4 makes the heavily damped run slower by a margin that nobody can miss.
    changes: dict[str, dict[str, Any]] = {"c": {"default": 16.0}, "F": {"range": (2.0, 12.0)}}
    controls = [replace(p, **changes.get(p.name, {})) for p in model.parameters]

    def compute(values: dict[str, Any]) -> View:
        m, c, k, force = (values[name] for name in ("m", "c", "k", "F"))
        omega_n, zeta = math.sqrt(k / m), c / (2 * math.sqrt(k * m))
        run = simulate(model, T_END, values, rtol=1e-8, samples=FRAMES)
        view = view_of(run, ["x_dot"])
        resting = Curve(np.array([0.0, T_END]), np.full(2, force / k), "$F/k$", guide=True)
        position = Plot(
            "time $t$ (s)", model.variable("x").label, [Curve(run.t, run["x"], "$x$"), resting]
        )
        numbers = [r"$\omega_n =$", omega_n, "rad/s,", r"$\zeta =$", zeta]
        readouts = [*view.readouts, [*numbers, f"({_damping_class(zeta)})"]]
        return replace(view, plots=[position, *view.plots], readouts=readouts)

    return Explorer(
        "Four ways to respond to a push",
        controls,
        compute,
        presets={
            "Undamped": {"c": 0.0},
            "Underdamped": {"c": 8.0},
            "Critically damped": {"c": 40.0},
            "Overdamped": {"c": 120.0},
        },
        prediction=Prediction(
            "The mass overshoots, and takes about 0.8 s to settle. What happens if we fit a much "
            "stronger damper, with c = 120 N·s/m in place of 16?",
            ["It settles sooner", "It settles later", "It stops short of the same place"],
            answer="It settles later",
            because="The overshoot goes, but the damper resists the approach too, and the mass "
            "creeps for 2.3 s. It ends in the same place, as a damper at rest exerts no force.",
            change={"c": 120.0},
        ),
    )
