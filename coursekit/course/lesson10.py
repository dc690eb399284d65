"""Lesson 10, constraints and multipliers: pictures and explorer."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.course.mechanisms import four_bar
from coursekit.drawing.pictures import scene_of
from coursekit.drawing.scene import Part, Point, pair
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, View
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate


def _axes(x: float, y: float) -> Part:
    """Return the positive directions, as arrows of these lengths from the origin."""
    return [*d.arrow((0, 0), (x, 0), "$x$", "faint"), *d.arrow((0, 0), (0, y), "$y$", "faint")]


def _gravity(at: Point) -> Part:
    return d.arrow(at, (at[0], at[1] - 0.22), "$g$")


def _dashed(*points: Point) -> Part:
    return d.line(*points, colour="faint", width=0.9, dashed=True)


def bob_on_a_circle() -> d.Scene:
    """Return the pendulum in x and y, with the rod's force for a positive multiplier."""
    scene = d.Scene(
        unit=0.3,
        description="A bob of mass m on a rod of length l, with x to the right and y upward from "
        "the pivot. The bob's path is the circle on which phi is zero. Phi is negative inside it "
        "and positive outside, and the constraint force for a positive lambda points outwards.",
    )
    bob = np.exp(-0.9j)
    scene.add(
        _dashed(*map(pair, np.exp(1j * np.linspace(-2.0, -0.25, 40)))),
        _axes(0.45, 0.25),
        _dashed((0, 0), (0, -0.6)),
        d.link((0, 0), pair(bob), 0.045),
        d.arrow(pair(bob), pair(1.38 * bob), r"$G^\mathsf{T}\lambda$", "red"),
        d.disc(pair(bob), 0.09, fill="driven"),
    )
    scene.note(
        d.label("$m$", pair(bob)),
        d.label("$l$", pair(0.55 * bob + 0.02 + 0.02j), (1, 1)),
        d.angle_mark((0, 0), 0.4, -np.pi / 2, -0.9, r"$\theta$"),
        d.label(r"$\varphi < 0$", (-0.1, -0.86)),
        d.label(r"$\varphi > 0$", (-0.1, -1.13)),
        d.label(r"$\varphi = 0$", (0.97, -0.23), (0, 1)),
        _gravity((-0.4, -0.2)),
    )
    return scene


def opened_loop() -> d.Scene:
    """Return the four-bar with its top pin taken out, and the multipliers in its place."""
    scene = d.Scene(
        unit=0.08,
        description="The four-bar pulled apart at its top pin. On the coupler's end, lambda 1 acts "
        "to the right and lambda 2 upward. On the rocker's end they act to the left and downward.",
    )
    pin = 0.1 * np.exp(1j)
    coupler, base = pin + 0.35 * np.exp(0.45j), 0.76
    rocker = base + 0.25 * np.exp(1.15j)
    scene.add(
        d.pivot((0, 0), 0.045),
        d.pivot((base, 0), 0.045),
        d.link((0, 0), pair(pin), 0.02, "driver"),
        d.link(pair(pin), pair(coupler), 0.018),
        d.link((base, 0), pair(rocker), 0.02, "driven"),
    )
    for end, sign in ((coupler, 1), (rocker, -1)):
        scene.note(
            d.arrow(pair(end), pair(end + 0.09 * sign), r"$\lambda_1$", "red"),
            d.arrow(pair(end), pair(end + 0.09j * sign), r"$\lambda_2$", "red"),
        )
    scene.note(
        d.label("crank", pair(pin / 2 + 0.015), (1, 0)),
        d.label("coupler", pair((pin + coupler) / 2 + 0.012j), (-1, 1)),
        d.label("rocker", (base + 0.02, 0.08), (-1, 0)),
    )
    return scene


def tilted_rod() -> d.Scene:
    """Return the crank-slider in three coordinates."""
    scene = d.Scene(
        unit=0.3,
        description="A crank-slider. The crank of radius r is at theta anticlockwise from the line "
        "of the slide. The rod of length l slopes down to the slider at the angle alpha, and the "
        "slider is at x to the right of the crank's axis.",
    )
    pin = 0.5 * np.exp(1j)
    tilt = np.arcsin(pin.imag / 1.2)
    x = pin.real + 1.2 * np.cos(tilt)
    scene.add(
        _dashed((0, 0), (x, 0)),
        d.pivot((0, 0), 0.16),
        d.ground((x - 0.3, -0.08), (x + 0.3, -0.08), 0.03),
        d.block((x, 0), 0.26, 0.16),
        d.link((0, 0), pair(pin), 0.05, "driver"),
        d.link(pair(pin), (x, 0), 0.045),
    )
    scene.note(
        d.angle_mark((0, 0), 0.22, 0, 1, r"$\theta$"),
        d.angle_mark((x, 0), 0.5, np.pi, np.pi - tilt, r"$\alpha$"),
        d.label("$r$", pair(pin / 2 - 0.03), (-1, 1)),
        d.label("$l$", pair((pin + x) / 2 + 0.03j), (1, 1)),
        d.dimension((0, -0.26), (x, -0.26), "$x$", -1),
    )
    return scene


def bead_on_a_wire() -> d.Scene:
    """Return a bead on a wire bent into a parabola."""
    scene = d.Scene(
        unit=0.3,
        description="A bead of mass m on a fixed wire in the shape y equals a x squared, with x to "
        "the right and y upward from the wire's lowest point.",
    )
    scene.add(
        _axes(0.95, 0.7),
        d.line(*((x, x**2) for x in np.linspace(-0.85, 0.85, 60)), width=2.2),
        d.disc((0.6, 0.36), 0.07, fill="driven"),
    )
    scene.note(
        d.label("$m$", (0.6, 0.36)),
        d.label("$y = a x^2$", (-0.72, 0.6), (1, 0)),
        _gravity((1.05, 0.65)),
    )
    return scene


def winched_load() -> d.Scene:
    """Return a load that swings while its cable is wound in."""
    scene = d.Scene(
        unit=0.3,
        description="A load of mass m swings on a cable that passes through a fixed eye, and is "
        "pulled in at the speed u. The length below is l, and x and y are measured from the eye, "
        "to the right and upward.",
    )
    load = 0.85 * np.exp(-1.0j)
    scene.add(
        _axes(0.4, 0.25),
        d.line((-0.45, 0), (0, 0), pair(load)),
        d.pin((0, 0), 0.025),
        d.disc(pair(load), 0.08, fill="driven"),
    )
    scene.note(
        d.arrow((-0.45, 0), (-0.7, 0), "$u$", "blue"),
        d.label("$m$", pair(load)),
        d.label("$l$", pair(0.55 * load + 0.01), (1, 1)),
        _gravity((-0.3, -0.35)),
    )
    return scene


# The explorer: the forces in a four-bar's pins, and the gap that a solver opens in its loop.

END = 1.2
START = 1.6  # rad: from here the still catches the pin's force near its peak
SMALLEST = 1e-9  # m: the loop starts closed, and a logarithmic axis has no zero
TIME = "time $t$ (s)"


def _view(chosen: dict[str, Any]) -> View:
    model = four_bar()
    run = simulate(
        model,
        END,
        {name: chosen[name] for name in ("l_0", "m_2", "tau")},
        {"theta_1": START},
        rtol=chosen["rtol"],
        samples=401,
        stabilise=chosen["cure"] == "on",
        audit=False,  # the drift is what this explorer plots
    )
    scene, top = scene_of(run), run["F"]
    gap = np.maximum(np.hypot(*(run[constraint] for constraint in model.constraints)), SMALLEST)
    forces = [
        Curve(run.t, top, "top pin"),
        Curve(run.t, np.hypot(run["A_x"], run["A_y"]), "crank pin"),
    ]
    plots = [
        Plot(TIME, "size of the force (N)", forces),
        Plot(TIME, "gap at the top pin (m)", [Curve(run.t, gap)], "y", y_limits=(SMALLEST, 0.1)),
    ]
    readouts = [
        [
            r"on the coupler: $\lambda_1 =$",
            run["lambda_1"],
            r"N, $\lambda_2 =$",
            run["lambda_2"],
            "N",
        ],
        ["top pin: at most", top.max(), "N, gap at most", 1000 * gap.max(), "mm"],
    ]
    return View(run.t, scene, plots, readouts=readouts, forces=scene.forces, seconds=6.0)


def pin_forces() -> Explorer:
    """Return the four-bar with its pin forces and its drift plotted."""
    known = {parameter.name: parameter for parameter in four_bar().parameters}
    return Explorer(
        "Joint forces and drift",
        [
            replace(known["l_0"], range=(0.3, 0.49)),
            known["m_2"],
            replace(known["tau"], range=(0.0, 1.8)),
            Parameter(sp.Symbol("rtol", positive=True), "", "tolerance", 1e-4, (1e-6, 1e-2)),
            Options("cure", "drift cure", ["on", "off"]),
        ],
        _view,
        presets={
            "Nearly flat": {"l_0": 0.49},
            "Motor off": {"tau": 0.0},
            "Loose solver, no cure": {"l_0": 0.3, "tau": 1.8, "rtol": 1e-2, "cure": "off"},
            "Loose solver, cured": {"l_0": 0.3, "tau": 1.8, "rtol": 1e-2},
        },
        prediction=Prediction(
            "The force in the top pin peaks at 19 N. The rocker's pivot is moved out, so that the "
            "base is 0.49 m long instead of 0.40 m. The bars and the motor stay the same. What "
            "happens to the peak?",
            ["It falls a little", "It rises by about a quarter", "It rises more than tenfold"],
            answer="It rises more than tenfold",
            because="Once a turn the coupler and the rocker now come almost into line. The pin's "
            "force then has hardly any lever arm, just when it must reverse the rocker sharply.",
            change={"l_0": 0.49},
        ),
    )
