"""Lesson 04: the rack and pinion beside the single body that moves as it does."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.diagrams import scene_of
from coursekit.explorers import Bar, Curve, Explorer, Options, Plot, Prediction, View
from coursekit.explorers.standard import FRAMES
from coursekit.mechanisms import mass_spring_damper, rack_and_pinion, rotary_actuator
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate
from coursekit.simulation.run import Run

MM = 1e-3
AT_RACK, AT_PINION = "the rack: one mass", "the pinion: one rotor"


def equivalent_machine() -> Explorer:
    """Return the rack and pinion and its equivalent, each simulated on its own."""
    rack, mass, rotor = rack_and_pinion(), mass_spring_damper(), rotary_actuator()
    sliders = [p for p in rack.parameters if p.name in ("J_p", "m", "r", "c", "k")]

    def compute(chosen: dict[str, Any]) -> View:
        J_p, m, r, c, k = (chosen[p.name] for p in sliders)
        b, torque = 1e-4, step(0.05, at=0.02)
        values = {"J_p": J_p, "m": m, "r": r, "b": b, "c": c, "k": k, "tau": torque}
        real = simulate(rack, 2.0, values, rtol=1e-8, samples=FRAMES)
        scene = scene_of(real)
        scene.add(d.label("$J_p$", (0, 1.15 * r), (0, 1)))
        scene.add(d.label("$m$", (real["x"], -r - 5.5 * MM - r / 6)))

        if chosen["side"] == AT_RACK:
            model, name, place = mass, "x", _add_mass
            lumped = {"m": m + J_p / r**2, "c": c + b / r**2, "k": k}
            drive = {"F": torque.resized(torque.size / r)}
            parts = [r"$m_\mathrm{eq} = m + J_p/r^2 =$", m, "$+$", J_p / r**2]
            readout = [*parts, "$=$", lumped["m"], "kg"]
        else:
            model, name, place = rotor, "theta", _add_rotor
            lumped = {"J": J_p + m * r**2, "B": b + c * r**2, "K": k * r**2}
            drive = {"tau": torque}
            parts = [r"$J_\mathrm{eq} = J_p + m r^2 =$", J_p, "$+$", m * r**2]
            readout = [*parts, "$=$", lumped["J"], "kg·m²"]
        twin = simulate(model, 2.0, {**lumped, **drive}, rtol=1e-8, samples=FRAMES)
        place(scene, twin, r)

        time = "time $t$ (s)"
        in_pinion, in_rack = J_p * real["theta_dot"] ** 2 / 2, m * real["x_dot"] ** 2 / 2
        motions = [Curve(real.t, real[name], "machine"), Curve(twin.t, twin[name], "equivalent")]
        shares = [Curve(real.t, in_pinion, "pinion"), Curve(real.t, in_rack, "rack")]
        plots = [
            Plot(time, rack.variable(name).label, motions),
            Plot(time, "kinetic energy $T$ (J)", shares),
        ]
        bars = [
            Bar("kinetic: pinion", in_pinion, colour="blue"),
            Bar("kinetic: rack", in_rack, colour="red"),
            Bar("kinetic: equivalent", twin.energy.kinetic, colour="green"),
        ]
        return View(real.t, scene, plots, bars, [readout])

    return Explorer(
        "The machine and its equivalent",
        [Options("side", "seen from", [AT_RACK, AT_PINION]), *sliders],
        compute,
        presets={
            "Equal shares": {"m": 2.0},
            "No rack mass at all": {"m": 0.0},
            "Light pinion, heavy rack": {"J_p": 2e-5, "m": 4.0},
            "As the motor feels it": {"side": AT_PINION},
        },
        prediction=Prediction(
            "The pinion's radius is doubled, while its inertia, the rack and the spring stay the "
            "same. How does the rack swing now?",
            ["More slowly", "At the same rate", "Faster"],
            answer="Faster",
            because="At a given rack speed the larger pinion turns half as fast, and holds a "
            "quarter of the energy. The spring now feels 0.7 kg in place of 2.2 kg.",
            change={"r": 0.02},
        ),
    )


def _add_mass(scene: d.Scene, twin: Run, r: float) -> None:
    """Draw the equivalent mass under the rack and to its scale, so that the two stay in line."""
    _, right, bottom, _ = scene.extent()
    x, half, wall, floor = twin["x"], 1.6 * r, right - 1.6 * MM, -6 * MM
    other = d.Scene(scene.unit)
    other.add(
        d.ground((-half - 3 * MM, floor), (wall, floor), 1.6 * MM),
        d.ground((wall, floor), (wall, 7 * MM), 1.6 * MM),
        d.spring((x + half, 3 * MM), (wall, 3 * MM), 3 * MM),
        d.dashpot((wall, -2.5 * MM), (x + half, -2.5 * MM), 3 * MM),
        d.block((x, 0), 2 * half, 12 * MM, fill="metal"),
        d.label(r"$m_\mathrm{eq}$", (x, 0)),
    )
    scene.insert(other, (0, bottom - 10 * MM))
    scene.description += " Below it, one mass on a spring and a damper keeps pace with the rack."


def _add_rotor(scene: d.Scene, twin: Run, r: float) -> None:
    """Draw the equivalent rotor level with the pinion, so that their spokes stay parallel."""
    angle, radius = twin["theta"], 1.2 * r
    hand = (radius * np.cos(angle), radius * np.sin(angle))
    other = d.Scene(scene.unit)
    other.add(
        d.disc((0, 0), radius, fill="metal"),
        [replace(coil, stroke="faint") for coil in d.spiral((0, 0), 0.7 * radius, angle)],
        d.line((0, 0), hand, width=2),
        d.pin((0, 0), 0.1 * radius),
        d.line((0, -0.7 * radius), (0, -1.4 * radius)),
        d.ground((-0.6 * radius, -1.4 * radius), (0.6 * radius, -1.4 * radius), 1.6 * MM),
        d.label(r"$J_\mathrm{eq}$", (0, radius), (0, 1)),
    )
    scene.insert(other, (scene.extent()[0] - 1.5 * radius, 0))
    scene.description += " Beside it, one rotor on a spiral spring keeps pace with the pinion."
