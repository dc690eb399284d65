"""Lesson 09, Lagrange's method: pictures and explorer."""

from dataclasses import replace
from math import pi
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms import two_link_arm
from coursekit.drawing.scene import Part, Point
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.modelling.loads import Spring
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate


def _guide(start: Point, end: Point) -> Part:
    return d.line(start, end, colour="faint", width=0.9, dashed=True)


def _polar(length: float, angle: float, origin: Point = (0, 0)) -> Point:
    return (origin[0] + length * np.cos(angle), origin[1] + length * np.sin(angle))


def forces_on_bob() -> d.Scene:
    """Return a pendulum's bob on its path, with its gain and the forces on it."""
    rod = 0.75 - np.pi / 2
    bob = _polar(1.0, rod)
    scene = d.Scene(
        unit=0.3,
        description="A pendulum's bob moves on a circle. Its gain r prime points along the "
        "circle. The rod's pull R is at right angles to the gain, and the weight F is not.",
    )
    path = [_polar(1.0, angle) for angle in np.linspace(-1.8, -0.15, 40)]
    scene.add(
        d.pivot((0, 0), 0.14, hanging=True),
        d.line(*path, colour="faint", width=0.9, dashed=True),
        d.line((0, 0), bob, colour="faint"),
        d.pin((0, 0), 0.015),
        d.arrow(bob, _polar(-0.45, rod, bob), "", "red"),
        d.arrow(bob, (bob[0], bob[1] - 0.42), r"$\mathbf{F}$, applied"),
        d.arrow(bob, _polar(0.5, rod + np.pi / 2, bob), r"$\mathbf{r}'$, the gain", "blue"),
        d.disc(bob, 0.06, fill="driven"),
    )
    scene.note(
        _guide((0, 0), (0, -1.0)),
        d.angle_mark((0, 0), 0.3, -np.pi / 2, rod, "$q$"),
        d.label(r"$\mathbf{R}$, constraint", _polar(-0.42, rod, bob), (1, 1), "red"),
    )
    return scene


def spring_pendulum() -> d.Scene:
    """Return a mass that hangs on a spring, and can both bounce and swing."""
    rod = 0.6 - np.pi / 2
    bob, aside = _polar(1.0, rod), _polar(0.2, rod + np.pi / 2)
    scene = d.Scene(
        unit=0.3,
        description="A mass m hangs on a spring k of present length r, swung anticlockwise by "
        "theta from straight down.",
    )
    scene.add(
        d.pivot((0, 0), 0.14, hanging=True),
        d.spring((0, 0), bob, 0.09, coils=9),
        d.pin((0, 0), 0.015),
        d.disc(bob, 0.08, fill="driven"),
    )
    scene.note(
        _guide((0, 0), (0, -0.95)),
        _guide((0, 0), aside),
        _guide(_polar(0.08, rod + np.pi / 2, bob), _polar(1.0, rod, aside)),
        d.dimension(aside, _polar(1.0, rod, aside), "$r$"),
        d.angle_mark((0, 0), 0.5, -np.pi / 2, rod - 0.1, r"$\theta$"),
        d.label("$m$", bob),
        d.label("$k$", _polar(0.75, rod - 0.08), (-1, -1)),
        d.arrow((-0.3, -0.4), (-0.3, -0.65), "$g$"),
    )
    return scene


def sprung_mast() -> d.Scene:
    """Return a uniform bar held upright by a torsion spring, with a level force at its tip."""
    lean = np.pi / 2 - 0.5
    tip = _polar(1.0, lean)
    scene = d.Scene(
        unit=0.3,
        description="A uniform mast of mass m and length l leans clockwise by theta from upright. "
        "Its hinge has a torsion spring k and damping b. A level force F pulls its tip to the right.",
    )
    scene.add(d.pivot((0, 0), 0.2), d.link((0, 0), tip, 0.05, "driven"), d.spiral((0, 0), 0.14))
    scene.note(
        _guide((0, 0), (0, 0.95)),
        d.angle_mark((0, 0), 0.6, np.pi / 2, lean + 0.04, r"$\theta$"),
        d.arrow(tip, (tip[0] + 0.3, tip[1]), "$F$", "blue"),
        d.label(r"$m,\ l$", _polar(0.55, lean - 0.06), (1, -1)),
        d.label(r"$k,\ b$", (0.16, 0), (1, 0)),
        d.arrow((-0.3, 0.7), (-0.3, 0.45), "$g$"),
    )
    return scene


def arm_in_absolute_angles() -> d.Scene:
    """Return the two-link arm with both links' angles measured from the horizontal."""
    upper, lower = 0.45, 1.2
    elbow = _polar(0.4, upper)
    hand = _polar(0.3, lower, elbow)
    scene = d.Scene(
        unit=0.15,
        description="The upper arm stands at alpha above the horizontal, and the forearm at beta "
        "above the horizontal. A level force F pulls the hand to the right.",
    )
    scene.add(
        d.pivot((0, 0), 0.09),
        d.link((0, 0), elbow, 0.035, "driver"),
        d.link(elbow, hand, 0.03, "driven"),
    )
    scene.note(
        _guide((0, 0), (0.3, 0)),
        _guide(elbow, _polar(0.2, 0, elbow)),
        d.angle_mark((0, 0), 0.22, 0, upper - 0.08, r"$\alpha$"),
        d.angle_mark(elbow, 0.14, 0, lower - 0.1, r"$\beta$"),
        d.turn_arrow((0, 0), 0.07, 2.2, 1.4, r"$\tau_1$", "blue"),
        d.turn_arrow(elbow, 0.06, 2.4, 1.4, r"$\tau_2$", "blue"),
        d.arrow(hand, _polar(0.15, 0, hand), "$F$", "blue"),
        d.label("$l_1$", _polar(0.18, upper + 0.1), (-1, 1)),
        d.label("$l_2$", _polar(0.2, lower + 0.1, elbow), (-1, 0)),
    )
    return scene


def telescopic_arm() -> d.Scene:
    """Return an arm that turns and extends, seen from above."""
    angle = 0.5
    hand, aside = _polar(1.0, angle), _polar(0.16, angle + np.pi / 2)
    scene = d.Scene(
        unit=0.3,
        description="Seen from above, a sleeve of inertia J is turned anticlockwise by theta. A "
        "light rod slides in it, and carries a mass m at the distance r from the axis.",
    )
    scene.add(
        d.disc((0, 0), 0.13),
        d.block(_polar(0.7, angle), 0.6, 0.035, angle, "metal"),
        d.block(_polar(0.3, angle), 0.6, 0.08, angle, "driver"),
        d.pin((0, 0), 0.015),
        d.disc(hand, 0.07, fill="driven"),
    )
    scene.note(
        _guide((0, 0), (0.7, 0)),
        _guide((0, 0), aside),
        _guide(_polar(0.07, angle + np.pi / 2, hand), _polar(1.0, angle, aside)),
        d.dimension(aside, _polar(1.0, angle, aside), "$r$"),
        d.angle_mark((0, 0), 0.45, 0, angle - 0.09, r"$\theta$"),
        d.turn_arrow((0, 0), 0.19, 3.5, 1.3, r"$\tau$", "blue"),
        d.arrow(_polar(1.07, angle), _polar(1.3, angle), "$F$", "blue"),
        d.label("$J$", (0.02, -0.08)),
        d.label("$m$", hand),
    )
    return scene


def gantry_crane() -> d.Scene:
    """Return a trolley on a level rail, with a load swinging below it."""
    cable = 0.55 - np.pi / 2
    load = _polar(1.0, cable)
    scene = d.Scene(
        unit=0.3,
        description="A trolley of mass m1 is at x along a level rail, pushed to the right by F. A "
        "load m2 hangs from it on a cable of length l, anticlockwise by theta from straight down.",
    )
    scene.add(
        d.ground((-0.95, -0.1), (0.95, -0.1), 0.04),
        d.block((0, 0.03), 0.5, 0.26, fill="driver"),
        d.line((0, 0), load),
        d.pin((0, 0), 0.018),
        d.disc(load, 0.1, fill="driven"),
    )
    scene.note(
        _guide((0, 0), (0, -0.9)),
        _guide((-0.9, -0.1), (-0.9, 0.33)),
        _guide((0, 0.16), (0, 0.33)),
        d.dimension((-0.9, 0.28), (0, 0.28), "$x$"),
        d.angle_mark((0, 0), 0.5, -np.pi / 2, cable, r"$\theta$"),
        d.arrow((0.25, 0.03), (0.6, 0.03), "$F$", "blue"),
        d.label("$m_1$", (-0.13, 0.05)),
        d.label("$m_2$", load),
        d.label("$l$", _polar(0.62, cable), (1, 1)),
        d.arrow((-0.5, -0.4), (-0.5, -0.68), "$g$"),
    )
    return scene


# The explorer: how each joint of a two-link arm disturbs the other.


def coupled_joints() -> Explorer:
    """Return the arm, with a spring at its elbow, and the terms of the shoulder's equation."""
    plain = two_link_arm()
    theta_1, theta_2 = plain.q
    k = Parameter(sp.Symbol("k", nonnegative=True), "N m/rad", "elbow spring", 0.0, (0.0, 3.0))
    arm = plain.attach(Spring(k, along=theta_2))
    terms = arm.terms()
    shoulder_terms = {
        r"$M_{11}\ddot\theta_1$": terms.mass[0, 0] * theta_1.diff(t, 2),
        r"$M_{12}\ddot\theta_2$": terms.mass[0, 1] * theta_2.diff(t, 2),
        "speeds": terms.coriolis[0],
        "gravity": terms.potential[0],
    }
    known = {parameter.name: parameter for parameter in arm.parameters}
    controls = [
        replace(known["tau_1"], default=0.3, range=(-1.0, 1.0)),
        replace(known["tau_2"], range=(-0.2, 0.2)),
        Parameter(theta_2, "rad", "starting elbow angle", 0.8, (-pi, pi)),
        replace(known["g"], default=0.0, range=(0.0, 10.0)),
        k,
        replace(known["b"], default=0.02, range=(0.0, 0.5)),
    ]

    def compute(chosen: dict[str, Any]) -> View:
        values = dict(chosen)
        start = {"theta_1": 0.4, "theta_2": values.pop("theta_2")}
        run = simulate(arm, 2.5, values, start, rtol=1e-7, samples=FRAMES)
        view = view_of(run, [["theta_1", "theta_2"]])
        curves = [Curve(run.t, run[term], name) for name, term in shoulder_terms.items()]
        M_11, M_12 = (run[entry] for entry in terms.mass[0, :])
        inertias = ["$M_{11}$ =", M_11, "kg·m², $M_{12}$ =", M_12, "kg·m²"]
        turned = (run["theta_1"] - start["theta_1"]) * 180 / pi
        return replace(
            view,
            plots=[*view.plots, Plot("time $t$ (s)", "shoulder's terms (N·m)", curves)],
            readouts=[["upper arm has turned", turned, "degrees anticlockwise"], inertias],
            seconds=6,
        )

    elbow_only = {"tau_1": 0.0, "tau_2": 0.05}
    return Explorer(
        "Two joints that disturb each other",
        controls,
        compute,
        presets={
            "Elbow motor": elbow_only,
            "Elbow motor, arm folded": {"tau_1": 0.0, "tau_2": 0.01, "theta_2": 2.8},
            "Sprung elbow": {"tau_1": 0.0, "k": 1.5, "theta_2": 1.2},
            "Let it fall": {"tau_1": 0.0, "g": 9.81, "b": 0.3},
        },
        prediction=Prediction(
            "The arm lies level, so gravity plays no part. Switch the shoulder's motor off, and let "
            "the elbow's motor turn the forearm anticlockwise. What does the upper arm do at first?",
            ["It stays still", "It turns anticlockwise too", "It turns clockwise"],
            answer="It turns clockwise",
            because="Nothing outside gives the arm a torque about the shoulder. If the hand "
            "starts to go round the shoulder one way, the rest must go the other way.",
            change=elbow_only,
        ),
    )
