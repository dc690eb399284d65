"""Lesson 05, choosing a gear ratio: pictures and explorer."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.explorers import Curve, Explorer, Plot, Prediction, View
from coursekit.modelling.loads import Damper
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.rotors_and_sliders import Contact, Drive, Rotor


@cache
def turntable() -> Mechanism:
    """Return a motor geared to a table: θ₁ = nθ₂, with θ₁ anticlockwise and θ₂ clockwise.

    It is the catalogue's gear pair with n in place of the two radii, so that n can be swept.
    The load torque τ_L is constant and acts against θ₂, whichever way the table turns.
    """
    theta_1, theta_2 = dynamicsymbols("theta_1 theta_2")
    J_1, J_2, b = sp.symbols("J_1 J_2 b", nonnegative=True)
    n = sp.Symbol("n", positive=True)
    tau, tau_L, tau_g = sp.symbols("tau tau_L tau_g", real=True)
    return Mechanism(
        "Turntable",
        parameters=[
            Parameter(n, "", "gear ratio", 3.0, (0.5, 25.0)),
            Parameter(J_1, "kg m^2", "motor inertia", 1e-4, (2e-5, 5e-4)),
            Parameter(J_2, "kg m^2", "table inertia", 25e-4, (2e-4, 4e-2)),
            Parameter(b, "N m s/rad", "shaft damping", 0.0, (0.0, 2e-3)),
            Parameter(tau, "N m", "motor torque", 0.01, (0.0, 0.02)),
            Parameter(tau_L, "N m", "load torque", 0.0, (0.0, 0.02)),
        ],
        bodies=[
            Rotor(
                "motor",
                Variable(theta_1, "rad", "motor angle"),
                J_1,
                [Drive(tau), Damper(b), Contact(tau_g, direction=-1)],
            ),
            Rotor(
                "table",
                Variable(theta_2, "rad", "table angle"),
                J_2,
                [Contact(n * tau_g, direction=-1), Damper(b), Drive(tau_L, against=True)],
                sense=-1,
            ),
        ],
        follows={theta_2: theta_1 / n},
        contacts=[Variable(tau_g, "N m", "torque into the gears")],
        trial=Trial(t_end=1.0),
        picture=_picture,
    )


def _picture(v: Any) -> d.Scene:
    r_1, r_2, clear = 1 / (1 + v.n), v.n / (1 + v.n), 0.12
    teeth_1, teeth_2 = d.tooth_counts(r_1, r_2)
    table = (1.0, 0.0)
    scene = d.Scene(
        unit=0.36,
        description="A motor's gear turns anticlockwise by theta 1 under the torque tau. It drives "
        "a table, n times as large, clockwise by theta 2 against a load torque.",
    )
    scene.body("motor", (0, 0), d.gear((0, 0), r_1, teeth_1, v.theta_1), radius=r_1 + clear)
    scene.body(
        "table",
        table,
        d.gear(table, r_2, teeth_2, -v.theta_2, np.pi + np.pi / teeth_2, "driven"),
        radius=r_2 + clear,
    )
    scene.note(
        d.turn_arrow((0, 0), r_1 + clear, 2.35, 1.2, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow(table, r_2 + clear, 0.6, -0.55, r"$\theta_2$", "blue"),
        d.turn_arrow(table, r_2 + clear, -0.6, 0.55, r"$\tau_L$"),
        d.label("motor $J_1,\\ b$", (-0.2, -r_1 - 0.06), (0, -1)),
        d.label("table $J_2,\\ b$", (1.0, 0.4 * r_2)),
        d.label(r"$\theta_1 = n\,\theta_2$", (1.0, -0.4 * r_2)),
    )
    return scene


def conveyor() -> d.Scene:
    """Return a belt conveyor whose pulley is driven through a gearbox."""
    motor, box, pulley, idler = (-5.0, 0.0), (-2.6, 0.0), (0.0, 0.0), (6.0, 0.0)
    scene = d.Scene(
        unit=1.0,
        description="A motor drives a pulley of radius r through a gearbox. The pulley's belt "
        "carries a mass m to the right by x, against a force F.",
    )
    scene.add(
        d.line(motor, pulley, width=3),
        d.disc(motor, 0.65, 0.6),
        d.block(box, 1.5, 1.1, fill="metal"),
        d.disc(pulley, 0.9, 0.6, "metal"),
        d.disc(idler, 0.9, 0.6, "metal"),
        d.line((0, 0.9), (6, 0.9)),
        d.line((0, -0.9), (6, -0.9)),
        d.block((3, 1.45), 1.7, 1.1),
    )
    scene.note(
        d.turn_arrow(motor, 0.95, 1.57, -1.3, r"$\tau$", "blue"),
        d.label("motor $J_1$", (motor[0], -0.8), (0, -1)),
        d.label(r"$n,\ \eta$", box),
        d.label("gearbox", (box[0], -0.8), (0, -1)),
        d.dimension(pulley, (0, -0.9), "$r$"),
        d.label("$m$", (3, 1.45)),
        d.arrow((2.4, 2.4), (3.6, 2.4), "$x$", "blue"),
        d.arrow((5.1, 1.45), (3.85, 1.45), "$F$", text_at_tail=True),
    )
    return scene


# The explorer: three gear ratios race the same table through the same angle.

TORQUE = 0.01  # N m
RIVALS = (1.0, 20.0)
RATIOS = np.geomspace(0.5, 25, 160)
FRAMES = 301


def ratio_race() -> Explorer:
    """Return a race between the reader's gear ratio and two fixed ones."""
    known = {parameter.name: parameter for parameter in turntable().parameters}
    move = Parameter(sp.Symbol("N", positive=True), "turns", "length of race", 0.25, (0.1, 10.0))
    return Explorer(
        "A race between gear ratios",
        [
            replace(known["n"], description="your ratio"),
            known["J_1"],
            known["J_2"],
            known["b"],
            move,
        ],
        _view,
        presets={
            "Inertia match": {"n": 5.0},
            "Twice the match": {"n": 10.0},
            "Heavy table": {"n": 5.0, "J_2": 4e-2},
            "Long race with friction": {"n": 5.0, "b": 1e-3, "N": 10.0},
        },
        prediction=Prediction(
            "With this table the move time is least at a ratio of 5. A heavy part makes the "
            "table's inertia four times as large. Which ratio is quickest then?",
            ["Still 5", "10", "20"],
            answer="10",
            because="The motor feels the table's inertia divided by the square of the ratio, so "
            "twice the ratio makes up for four times the inertia. At 20, most of the torque goes "
            "into speeding up the motor's own rotor.",
            change={"n": 10.0, "J_2": 1e-2},
        ),
    )


def _motion(n: Any, time: Any, v: dict[str, Any]) -> tuple[Any, Any]:
    """Return the table's angle and speed, from (nJ₁ + J₂/n)θ̈₂ + (n + 1/n)bθ̇₂ = τ."""
    inertia, drag = n * v["J_1"] + v["J_2"] / n, (n + 1 / n) * v["b"]
    if v["b"] < 1e-10:  # the exponential form would lose its digits to cancellation
        return TORQUE * time**2 / (2 * inertia), TORQUE * time / inertia
    speed = -TORQUE / drag * np.expm1(-drag * time / inertia)
    return (TORQUE * time - inertia * speed) / drag, speed


def _finish(n: np.ndarray, goal: float, v: dict[str, Any]) -> np.ndarray:
    """Return the time at which each ratio reaches `goal`."""
    time = np.sqrt(2 * goal * (n * v["J_1"] + v["J_2"] / n) / TORQUE)
    # The angle is convex in time, so Newton's method converges from any positive start.
    for _ in range(8):
        angle, speed = _motion(n, time, v)
        time = time - (angle - goal) / speed
    return np.asarray(time)


def _track(ratios: np.ndarray, angles: np.ndarray, goal: float) -> d.Scene:
    start, end, spacing = 7.4, 17.0, 2.5
    scene = d.Scene(
        unit=1.0,
        description="Three lanes, each with a motor, a gearbox and a table. A marker in each lane "
        "shows how much of the move its table has made.",
    )
    lanes = zip(ratios, angles, ("blue", "red", "green"), strict=True)
    for lane, (n, angle, colour) in enumerate(lanes):
        y, turned = -spacing * lane, np.minimum(angle, goal)
        along = start + (end - start) * turned / goal
        scene.add(
            d.line((0, y), (5.4, y), width=2.5),
            d.disc((0, y), 0.7, n * turned),
            d.block((2.55, y), 2.5, 1.2, fill="metal"),
            d.label(f"{n:.3g} : 1" if lane else "yours", (2.55, y)),
            d.disc((5.4, y), 1.05, -turned, "driven"),
            d.line((start, y), (end, y), colour="faint", width=1, dashed=True),
            d.line((start, y), (along, y), colour=colour, width=4),
            d.disc((along, y), 0.3, fill=colour),
        )
    scene.add(d.line((end, 1.0), (end, -2 * spacing - 1.0), width=2))
    for name, x in (("motor", 0.0), ("table", 5.4), ("finish", end)):
        scene.add(d.label(name, (x, 1.1), (0, 1), "faint"))
    return scene


def _view(v: dict[str, Any]) -> View:
    ratios, goal = np.array([v["n"], *RIVALS]), 2 * np.pi * v["N"]
    times = _finish(ratios, goal, v)
    clock = np.linspace(0, 1.05 * times.max(), FRAMES)
    angles, _ = _motion(ratios[:, None], clock, v)
    names = ["yours", *(f"ratio {n:g}" for n in RIVALS)]
    race = [Curve(clock, angle, name) for angle, name in zip(angles, names, strict=True)]
    race.append(Curve(clock[[0, -1]], [goal, goal], guide=True))
    results = [Curve([n], [time], dots=True) for n, time in zip(ratios, times, strict=True)]
    results.append(Curve(RATIOS, _finish(RATIOS, goal, v)))
    line: list[Any] = []
    for name, time in zip(names, times, strict=True):
        line += [f"{name}:", float(time), "s;"]
    return View(
        clock,
        _track(ratios, angles, goal),
        [
            Plot("time $t$ (s)", r"table angle $\theta_2$ (rad)", race),
            Plot("gear ratio $n$", "move time (s)", results, x_limits=(0, 25)),
        ],
        readouts=[[*line[:-1], "s"]],
        seconds=5.0,
    )
