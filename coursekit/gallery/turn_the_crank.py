"""Lesson 06: the slider's position and gain, with the crank turned by hand."""

from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.explorers import Curve, Dial, Explorer, Options, Plot, Prediction, View
from coursekit.mechanisms import crank_slider
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.start import poses
from coursekit.sketches.lesson06 import HALF_WIDTH, MM, linkage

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
