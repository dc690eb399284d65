"""Lesson 04, reflected inertia: pictures and explorer."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit import drawing as d
from coursekit.course.mechanisms import mass_spring_damper, rack_and_pinion, rotary_actuator
from coursekit.drawing.pictures import scene_of
from coursekit.explorers import Bar, Curve, Explorer, Options, Plot, Prediction, View
from coursekit.explorers.standard import FRAMES
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate
from coursekit.simulation.run import Run


def two_stage() -> d.Scene:
    """Return a train of two gear stages, with each angle counted the way its shaft turns."""
    first, second, third = (0.0, 0.0), (4.0, 0.0), (9.0, 0.0)
    scene = d.Scene(
        unit=1.5,
        description="A small gear on shaft 1 turns anticlockwise and drives a large gear on shaft "
        "2 clockwise. A small gear on shaft 2 drives a large gear on shaft 3 anticlockwise.",
    )
    scene.add(
        d.gear(first, 1.0, 12),
        d.gear(second, 3.0, 36, phase=np.pi + np.pi / 36, fill="metal"),
        d.gear(second, 1.0, 12, fill="metal"),
        d.gear(third, 4.0, 48, phase=np.pi + np.pi / 48, fill="driven"),
    )
    scene.note(
        d.turn_arrow(first, 1.6, 2.2, 1.1, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(second, 3.6, 1.95, -0.55, r"$\theta_2$", "blue"),
        d.turn_arrow(third, 4.6, 0.7, 0.45, r"$\theta_3$", "blue"),
        d.label("$J_1$", (-0.2, -1.2), (0, -1)),
        d.label("$J_2$", (3.4, -1.9)),
        d.label("$J_3$", (9.0, -1.9)),
    )
    for mesh, text in ((1.0, "ratio $n_1$"), (5.0, "ratio $n_2$")):
        scene.note(
            d.line((mesh, -0.3), (mesh, -3.9), colour="faint", width=1, dashed=True),
            d.label(text, (mesh, -3.9), (0, -1)),
        )
    return scene


def conveyor() -> d.Scene:
    """Return a belt that carries a parcel over two rollers of different radii."""
    r_1, r_2, apart = 1.3, 0.8, 8.0
    first, second = (0.0, -r_1), (apart, -r_2)
    # The upper run is level, so the lower one slopes twice as much as the line of centres.
    tilt = 2 * np.arctan((r_1 - r_2) / apart)
    lower = [
        (x + r * np.sin(tilt), y - r * np.cos(tilt)) for (x, y), r in ((first, r_1), (second, r_2))
    ]
    scene = d.Scene(
        unit=1.0,
        description="A belt runs over two rollers of radii r1 and r2, which turn clockwise, and "
        "carries a parcel of mass m to the right by x.",
    )
    scene.add(
        d.disc(first, r_1),
        d.disc(second, r_2),
        d.line((0, 0), (apart, 0), width=2),
        d.line(*lower, width=2),
        d.block((4, 0.55), 1.6, 1.1),
    )
    scene.note(
        d.dimension(first, (0, -2 * r_1), "$r_1$"),
        d.dimension(second, (apart, -2 * r_2), "$r_2$"),
        d.label("$J_1$", (0, -0.55 * r_1)),
        d.label("$J_2$", (apart, -0.5 * r_2)),
        d.label("$m$", (4, 0.55)),
        d.arrow((5.1, 0.55), (6.3, 0.55), "$x$", "blue"),
        d.turn_arrow(first, r_1 + 0.35, 2.5, -0.8, r"$\theta_1$", "blue"),
        d.turn_arrow(second, r_2 + 0.35, 0.5, -1.0, r"$\theta_2$", "blue"),
    )
    return scene


def car_on_a_hill() -> d.Scene:
    """Return a car that climbs a slope, with its motor geared to the rear wheels."""
    slope, r = 0.22, 0.6

    def at(along: float, above: float) -> tuple[float, float]:
        point = complex(along, above) * np.exp(1j * slope)
        return point.real, point.imag

    scene = d.Scene(
        unit=1.0,
        description="A car of mass m climbs by x along a slope of angle beta, on wheels of radius "
        "r. Its motor drives the wheels through a reducer of ratio n.",
    )
    body = [(3.4, r), (9.0, r), (9.0, 1.6), (7.9, 1.8), (7.1, 2.7), (3.7, 2.7), (3.4, 1.8)]
    scene.add(
        d.ground(at(0, 0), at(11, 0), 0.18),
        d.polygon(*body, angle=slope),
        d.line(at(4.6, r), at(4.6, 1.8), width=3),
        d.disc(at(4.6, 1.9), 0.4, slope),
        d.disc(at(4.6, r), r, fill="metal"),
        d.disc(at(7.9, r), r, fill="metal"),
    )
    scene.note(
        d.line((0, 0), (3.6, 0), colour="faint", width=1, dashed=True),
        d.angle_mark((0, 0), 3.0, 0.0, slope, r"$\beta$"),
        d.label(r"$J_m,\ \tau$", at(5.0, 2.0), (1, 0)),
        d.label("$n$", at(4.6, 1.3), (-1, 0)),
        d.label("$J_w$", at(4.6, r)),
        d.dimension(at(7.9, r), at(7.9, 0), "$r$"),
        d.label("$m$", at(6.4, 1.2)),
        d.arrow(at(9.4, 1.2), at(10.6, 1.2), "$x$", "blue"),
    )
    return scene


# The explorer: the rack and pinion beside the single body that moves as it does.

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
