"""Lesson 13: a steady pull that moves a block in jerks."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.mechanisms import stick_slip_block
from coursekit.simulation.integrate import simulate

T_END = 3.0
TIME = "time $t$ (s)"


def stick_slip() -> Explorer:
    """Return the dragged block with its speed, and the spring's pull beside the friction."""
    block = stick_slip_block()
    known = {parameter.name: parameter for parameter in block.parameters}
    controls = [
        replace(known["v"], range=(0.01, 0.1)),
        replace(known["k"], range=(80.0, 400.0)),
        replace(known["m"], range=(1.0, 4.0)),
        # These two ranges meet, so the levels can be equal but never the wrong way round.
        replace(known["F_c"], range=(0.5, 1.5)),
        replace(known["F_s"], range=(1.5, 3.0)),
        known["c"],
    ]

    def level(height: float, label: str) -> Curve:
        return Curve(np.array([0.0, T_END]), np.full(2, height), label, guide=True)

    def compute(values: dict[str, Any]) -> View:
        run = simulate(block, T_END, values, rtol=1e-5, samples=301)
        speeds = [Curve(run.t, run["x_dot"], "block"), level(values["v"], "pulling speed $v$")]
        forces = [
            Curve(run.t, run["F"], "spring $F$"),
            Curve(run.t, -run["friction"], "friction $-F_f$"),
        ]
        plots = [Plot(TIME, r"speed $\dot x$ (m/s)", speeds), Plot(TIME, "force (N)", forces)]
        return replace(view_of(run, []), plots=plots, seconds=9)

    return Explorer(
        "A steady pull, a jerky motion",
        controls,
        compute,
        presets={
            "Stiff drive": {"k": 400.0},
            "Light damping": {"c": 3.0},
            "Light damping, fast pull": {"c": 3.0, "v": 0.1},
            "Light damping, no static peak": {"c": 3.0, "F_s": 1.5},
            "Heavy damping": {"c": 12.0},
        },
        prediction=Prediction(
            "The block moves in jumps of 27 mm. We fit a spring four times as stiff, and pull at "
            "the same speed. What happens to the jumps?",
            ["They vanish", "They get shorter and more frequent", "They get longer and rarer"],
            answer="They get shorter and more frequent",
            because="The stiffer spring needs less stretch to break the block free, so it is "
            "ready sooner and has less stretch to give back. The jumps shrink to 9 mm. But "
            "friction still drops at each start, and nothing damps the swing, so they do not stop.",
            change={"k": 400.0},
        ),
    )
