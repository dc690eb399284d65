"""Lesson 13, friction: pictures and explorer."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import stick_slip_block
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.simulation.integrate import simulate


def block_free_body() -> d.Scene:
    """Return the dragged block alone, with friction drawn in its positive direction."""
    scene = d.Scene(
        unit=1.0,
        description="The block alone. The spring force F and the friction F_f are both drawn to "
        "the right, the positive direction. The weight acts down and the normal force F_n up.",
    )
    scene.add(
        d.block((0, 0), 1.6, 1.1),
        d.label("$m$", (0, 0)),
        d.arrow((0.8, 0.1), (2.0, 0.1), "$F = k(vt - x)$", "green"),
        d.arrow((0.3, -0.63), (1.5, -0.63), "$F_f$", "purple"),
        d.arrow((0, 1.25), (0, 0.55), "$mg$", text_at_tail=True),
        d.arrow((0, -1.25), (0, -0.55), "$F_n$", "red", text_at_tail=True),
        d.arrow((-2.6, 0), (-1.9, 0), "$+x$", "faint"),
    )
    return scene


def sledge_winch() -> d.Scene:
    """Return a winch at the top of a slope, hauling a sledge up it."""
    slope = 0.35

    def at(along: float, above: float) -> tuple[float, float]:
        place = complex(along, above) * np.exp(1j * slope)
        return place.real, place.imag

    drum, radius = at(6.0, 1.0), 0.6
    scene = d.Scene(
        unit=1.0,
        description="A sledge of mass m lies on a slope at the angle alpha, with x counted up the "
        "slope. A rope parallel to the slope runs to a drum of inertia J and radius r, which the "
        "torque tau turns so as to wind the rope in.",
    )
    scene.add(
        d.ground(at(0, 0), at(7.0, 0), 0.15),
        d.polygon(drum, at(5.6, 0), at(6.4, 0), fill="metal"),
        d.block(at(2.6, 0.4), 1.3, 0.8, slope),
        d.disc(drum, radius, 2.6),
        d.line(at(3.25, 0.4), at(6.0, 0.4)),
    )
    scene.note(
        d.line((0, 0), (2.6, 0), colour="faint", width=0.9, dashed=True),
        d.angle_mark((0, 0), 1.9, 0, slope, r"$\alpha$"),
        d.label("$m$", at(2.6, 0.4)),
        d.label(r"$\mu$", at(3.0, -0.4)),
        d.arrow(at(2.2, 1.1), at(3.1, 1.1), "$x$", "blue"),
        d.turn_arrow(drum, radius + 0.2, 1.9, 1.2, r"$\tau$", "blue"),
        d.label(r"$J,\ r,\ \tau_c$", (drum[0] + radius, drum[1] + 0.3), (1, 0)),
        d.arrow((0.2, 2.6), (0.2, 1.8), "$g$"),
    )
    return scene


# The explorer: a steady pull that moves a block in jerks.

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
