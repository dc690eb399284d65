"""Lesson 06, crank-slider kinematics: pictures and explorer."""

from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms import crank_slider
from coursekit.drawing.scene import Number, Part, Point
from coursekit.explorers import Curve, Dial, Explorer, Options, Plot, Prediction, View
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.initial_state import poses

MM = 1e-3
R, L = 30 * MM, 85 * MM  # a stubbier linkage than the lesson's numbers, to leave room for labels
HALF_WIDTH, HALF_HEIGHT = 9 * MM, 6 * MM  # of the slider


def _joints(r: float, l: float, theta: Number, offset: float = 0.0) -> tuple[Point, Number]:
    """Return where the crank pin is, and the slider's x."""
    pin = (r * np.cos(theta), r * np.sin(theta))
    return pin, pin[0] + np.sqrt(l**2 - (pin[1] - offset) ** 2)


def _dashed(*points: Point) -> Part:
    return d.line(*points, colour="faint", width=0.9, dashed=True)


def linkage(r: float, l: float, theta: Number, description: str, offset: float = 0.0) -> d.Scene:
    """Return the crank, rod and slider, with the slider's line `offset` above the crank's axis."""
    pin, x = _joints(r, l, theta, offset)
    around = np.linspace(0, 2 * np.pi, 61)
    floor = offset - HALF_HEIGHT
    scene = d.Scene(unit=17 * MM, description=description)
    scene.add(
        _dashed(*zip(r * np.cos(around), r * np.sin(around), strict=True)),
        d.ground((l - r - HALF_WIDTH, floor), (l + r + HALF_WIDTH + 2 * MM, floor), 2.5 * MM),
        d.pivot((0, 0), 9 * MM),
        d.block((x, offset), 2 * HALF_WIDTH, 2 * HALF_HEIGHT),
        d.link((0, 0), pin, 6.5 * MM, "driver"),
        d.link(pin, (x, offset), 3 * MM),
    )
    return scene


def _labelled(theta: float, description: str, offset: float = 0.0) -> d.Scene:
    scene = linkage(R, L, theta, description, offset)
    pin, x = _joints(R, L, theta, offset)
    below = -R - 9 * MM
    scene.note(
        _dashed((0, 0), (x, 0)),
        _dashed((0, -11 * MM), (0, below - 2 * MM)),
        _dashed((x, offset), (x, below - 2 * MM)),
        d.dimension((0, below), (x, below), "$x$"),
        d.angle_mark((0, 0), 11 * MM, 0, theta, r"$\theta$"),
        d.label("$r$", (pin[0] / 2 - 3 * MM, pin[1] / 2 + MM), (-1, 1)),
        d.label("$l$", ((pin[0] + x) / 2, (pin[1] + offset) / 2 + 2 * MM), (0, 1)),
    )
    return scene


def geometry() -> d.Scene:
    """Return the linkage with its two right-angled triangles, its load and its torque."""
    theta = 0.9
    scene = _labelled(
        theta,
        "A crank of radius r stands at the angle theta, anticlockwise from the slider's line. A "
        "rod of length l, tilted by phi, joins its pin to a slider at the distance x to the right "
        "of the axis. A torque tau acts anticlockwise, and a load F pushes the slider to the left.",
    )
    pin, x = _joints(R, L, theta)
    face = x + HALF_WIDTH
    scene.note(
        _dashed(pin, (pin[0], 0)),
        d.angle_mark((x, 0), 0.45 * L, np.pi, np.pi - np.arcsin(pin[1] / L), r"$\phi$"),
        d.turn_arrow((0, 0), R + 4 * MM, 2.35, 0.6, r"$\tau$", "blue"),
        d.arrow((face + 18 * MM, 0), (face, 0), "$F$", "red", text_at_tail=True),
        d.label("crank pin", (pin[0] + 2 * MM, pin[1] + 3 * MM), (1, 1), "faint"),
        d.label("slider", (x, HALF_HEIGHT + MM), (0, 1), "faint"),
    )
    return scene


def dead_centres() -> d.Scene:
    """Return the linkage at the two ends of its stroke."""
    scene = d.Scene(
        unit=17 * MM,
        description="At theta = 0 the crank and rod lie stretched out in one line, and x = l + r. "
        "At theta = 180 degrees the rod lies folded over the crank, and x = l - r.",
    )
    for theta, height, name, values in (
        (0.0, 0.0, "outer dead centre", r"$\theta = 0,\ \ x = l + r$"),
        (np.pi, -66 * MM, "inner dead centre", r"$\theta = \pi,\ \ x = l - r$"),
    ):
        pose = linkage(R, L, theta, "")
        beside = L + R + 20 * MM
        pose.note(
            d.label(name, (beside, 7 * MM), (1, 0)), d.label(values, (beside, -7 * MM), (1, 0))
        )
        scene.insert(pose, (0, height))
    return scene


def offset_crank() -> d.Scene:
    """Return a crank-slider whose slider runs on a line that misses the crank's axis."""
    theta, offset = 1.15, 14 * MM
    scene = _labelled(
        theta,
        "A crank of radius r, at the angle theta anticlockwise from the horizontal, drives a "
        "slider through a rod of length l. The slider's line is a distance a above the crank's "
        "axis, and x is measured horizontally from that axis.",
        offset,
    )
    x, right = _joints(R, L, theta, offset)[1], L + R + 20 * MM
    scene.note(
        _dashed((x, 0), (right + 3 * MM, 0)),
        _dashed((x, offset), (right + 3 * MM, offset)),
        d.dimension((right, 0), (right, offset), "$a$", side=-1),
    )
    return scene


# The explorer: the slider's position and gain, with the crank turned by hand.

WHOLE_TURN, LAST_DEGREES = "a whole turn", "the last 20°"
DEGREES = {WHOLE_TURN: np.linspace(0, 360, 361), LAST_DEGREES: np.linspace(340, 360, 201)}


def turn_the_crank() -> Explorer:
    """Return a crank to drag round, with the slider's motion and the torque that holds a load."""
    model = crank_slider()
    gain = model.gain("x")

    def compute(chosen: dict[str, Any]) -> View:
        # Rounded, so that two sliders which show the same length are refused as equal.
        r, l, load = round(chosen["r"], 9), round(chosen["l"], 9), 1000 * chosen["F"]
        degrees = DEGREES[chosen["span"]]
        theta = np.radians(degrees)
        run = poses(model, {"r": r, "l": l}, theta=theta)
        # Rounded, so that a dead centre reads 0 and not 1e-18.
        x, slope = run["x"], run[gain].round(12) + 0.0
        torque = load * slope

        scene = linkage(
            r,
            l,
            theta,
            "A crank that you can drag round moves a slider through a rod. A load F pushes the "
            "slider towards the crank, and a torque tau on the crank holds it.",
        )
        face = x + HALF_WIDTH
        # One radian of arc stands for the torque F r. It fades before its head outgrows it.
        arc = np.clip(slope / r, -1.6, 1.6)
        forces = [
            *d.arrow((face + 16 * MM, 0), (face, 0), "$F$", "red", text_at_tail=True),
            *d.turn_arrow(
                (0, 0), r + 6 * MM, 2.35, arc, r"$\tau$", "blue", np.clip(15 * np.abs(arc), 0, 1)
            ),
        ]

        def plot(label: str, *curves: Curve) -> Plot:
            ends = (float(degrees[0]), float(degrees[-1]))
            return Plot(r"crank angle $\theta$ (degrees)", label, curves, x_limits=ends)

        plots = [
            plot(
                "slider position $x$ (mm)",
                Curve(degrees, x / MM),
                Curve(degrees, (l + r * np.cos(theta)) / MM, guide=True),
            ),
            plot(
                "gain $x'$ (mm/rad)",
                Curve(degrees, slope / MM),
                Curve(degrees, -r * np.sin(theta) / MM, guide=True),
            ),
        ]
        readouts = [
            ["$x =$", x / MM, "mm,", "$x' =$", slope / MM, "mm/rad"],
            [r"torque that holds the load: $\tau =$", torque, "N·m"],
        ]
        return View(
            degrees,
            scene,
            plots,
            readouts=readouts,
            forces=forces,
            dial=Dial((0, 0), theta),
            clock=("θ", "°"),
            seconds=8,
        )

    r, l = model.symbols("r l")
    return Explorer(
        "Turn the crank",
        [
            # The ranges overlap, so that the two together can make the rod too short.
            Parameter(r, "m", "crank radius", 0.02, (0.01, 0.05)),
            Parameter(l, "m", "rod length", 0.08, (0.025, 0.2)),
            Parameter(sp.Symbol("F", positive=True), "kN", "load", 1.0, (0.1, 5.0)),
            Options("span", "crank's travel", list(DEGREES)),
        ],
        compute,
        presets={
            "Toggle press": {"F": 5.0, "span": LAST_DEGREES},
            "Car engine": {"r": 0.045, "l": 0.145},
            "Long rod": {"l": 0.2},
            "Rod barely long enough": {"r": 0.04, "l": 0.042},
        },
        prediction=Prediction(
            "The slider travels 40 mm from end to end. If the rod is cut from 80 mm to 40 mm, "
            "and the crank stays as it is, how far does it travel?",
            ["Less than 40 mm", "Still 40 mm", "More than 40 mm"],
            answer="Still 40 mm",
            because="At both ends the crank and the rod lie in one line, so the travel is the "
            "crank's diameter. The rod changes where the slider is, and how it moves in between.",
            change={"l": 0.04},
        ),
    )
