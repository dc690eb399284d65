"""Lesson 03, free-body elimination: pictures and explorer."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import rack_and_pinion
from coursekit.drawing.annotations import visibility
from coursekit.drawing.free_bodies import force_arrows
from coursekit.drawing.palette import LOADS
from coursekit.drawing.pictures import scene_of
from coursekit.drawing.scene import Part, Path
from coursekit.explorers import Explorer, Prediction, View
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate
from coursekit.simulation.run import Run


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


# The explorer: how much of the motor's torque reaches the rack.

COLOUR = LOADS["constraint"]
UNIT = 0.012  # a typical arrow's length in metres, enough to reach past the pinion


def _tooth_arrows(run: Run) -> Part:
    """Return the force on each body, bold enough to be read against the teeth."""
    force, r = run["F"], run["r"][0]
    # The scale of `force_arrows`, so that F can be compared with the spring's and damper's forces.
    largest = np.abs([force, run["k"] * run["x"], run["c"] * run["x_dot"]]).max()
    strength = 1.3 * force / (largest or 1.0)
    span, opacity = UNIT * strength, visibility(strength)
    shaft = np.outer(span, [0j, 1])
    on_pinion = Path(-shaft, -1j * r, stroke=COLOUR, width=3.0, head=True, opacity=opacity)
    on_rack = replace(on_pinion, points=shaft, origin=-1.6j * r)
    way = np.where(force < 0, -1, 1)
    labels = [
        *d.label("$F$ on pinion", (-1.1 * r * way, -0.55 * r), (-way, 0), COLOUR),
        *d.label("$F$ on rack", (0, -1.6 * r), (-way, 0), COLOUR),
    ]
    return [on_pinion, on_rack, *(replace(label, opacity=opacity) for label in labels)]


def tooth_force() -> Explorer:
    """Return the rack and pinion with its tooth force plotted."""
    rack = rack_and_pinion()
    parameters = {p.name: p for p in rack.parameters}

    def compute(chosen: dict[str, Any]) -> View:
        values = {**chosen, "tau": step(chosen["tau"], at=0.02)}
        run = simulate(rack, 2.0, values, rtol=1e-8, samples=FRAMES)
        view = view_of(run, ["x", "F"])
        usual = force_arrows(run, replace(scene_of(run), unit=UNIT))
        others = [shape for shape in usual if shape.stroke != COLOUR]
        return replace(view, forces=[*others, *_tooth_arrows(run)])

    return Explorer(
        "The force between the teeth",
        [parameters[name] for name in ("J_p", "m", "c", "tau")],
        compute,
        presets={
            "Light pinion, heavy rack": {"J_p": 2e-5, "m": 4.0},
            "Heavy pinion, no rack mass": {"J_p": 1e-3, "m": 0.0},
            "Near critical damping": {"c": 41.0},
        },
        prediction=Prediction(
            "The motor's torque divided by the radius is 5 N. With a very light pinion and a "
            "heavy rack, what does the tooth force do once the motor starts?",
            ["It jumps to about 5 N", "It builds up slowly", "It swings far beyond 5 N"],
            answer="It jumps to about 5 N",
            because="A light pinion keeps almost none of the torque for its own acceleration, so "
            "it passes nearly all of it on, whatever the rack does.",
            change={"J_p": 2e-5, "m": 4.0},
        ),
    )
