"""Lesson 14, backlash, stops and impacts: pictures and explorer."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit import drawing as d
from coursekit.drawing.scene import Number, Part, Point
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.view import Curve, Plot, View
from coursekit.modelling.elements import Backlash
from coursekit.modelling.model import Model
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate

_TEETH = 16
_RADIUS = 0.85
_GEARS = -3.9  # where the two gears stand, to the left of the close-up
_LEAN = 0.22  # how far a flank leans for each unit of height
_HALF = 0.5  # half the input tooth's thickness, at the pitch line
_REACH = 0.7  # how far a tooth stands out beyond the pitch line
_ROOT = 0.85


def _flank(side: int, height: float, gap: float = 0.0) -> tuple[float, float]:
    """Return a point of the input tooth's right (1) or left (-1) flank, or of the one facing it."""
    return (side * (_HALF + gap + _LEAN * height), height)


def _close_up(gap: float, lead: Number) -> Part:
    """Return one input tooth, held still, between two output teeth that lag it by `lead`."""
    right = [
        _flank(1, -_ROOT, gap),
        _flank(1, _REACH, gap),
        (2.5 * _HALF + gap, _REACH),
        (2.5 * _HALF + gap + _LEAN * (_REACH + _ROOT), -_ROOT),
        (2.1, -_ROOT),
        (2.1, -1.35),
    ]
    tooth = [_flank(1, -_REACH), _flank(1, _ROOT), (2.1, _ROOT), (2.1, 1.35)]
    return [
        *d.polygon(*right, *((-x, y) for x, y in right[::-1]), at=(-lead, 0), fill="driven"),
        *d.polygon(*tooth, *((-x, y) for x, y in tooth[::-1]), fill="driver"),
        *d.label("input", (0, 1.1)),
        *d.label("output", (-lead, -1.1)),
    ]


def _gears(input_angle: Number, output_angle: Number) -> Part:
    """Return the whole gears, one above the other, with a ring round the teeth in mesh."""
    ring = np.linspace(0, 2 * np.pi, 33)
    gap_up = np.pi / 2 + np.pi / _TEETH
    return [
        *d.gear((_GEARS, _RADIUS), _RADIUS, _TEETH, input_angle, -np.pi / 2),
        *d.gear((_GEARS, -_RADIUS), _RADIUS, _TEETH, -output_angle, gap_up, "driven"),
        *d.line(*zip(_GEARS + 0.3 * np.cos(ring), 0.3 * np.sin(ring), strict=True)),
        *d.dimension((_GEARS + 0.3, 0), (-2.3, 0), ""),
    ]


def rattling_gears(turned: Number, gap: float, lead: Number, pressed: Number) -> d.Scene:
    """Return turning gears and a close-up of their mesh, in which a flank in contact lights up.

    `gap` is the half gap and `lead` the input's lead, both as lengths in the close-up. `pressed`
    is 1 where the drive flank touches, -1 where the back flank does, and 0 in between.
    """
    scene = d.Scene(
        unit=1.0,
        description="Two gears turn. A close-up follows one input tooth, which lies between two "
        "output teeth with a gap. The flank that is in contact is marked and named.",
    )
    scene.add(_gears(turned, turned), _close_up(gap, lead))
    for side, name in ((1, "drive flank"), (-1, "back flank")):
        mark = [
            *d.line(_flank(side, -_REACH), _flank(side, _REACH), colour="red", width=5),
            *d.label(name, (1.2 * side, 1.4), (0, 1), "red"),
        ]
        scene.add([replace(shape, opacity=1.0 * (pressed == side)) for shape in mark])
    free = d.label("in the gap", (0, -1.4), (0, -1), "faint")
    scene.add([replace(shape, opacity=1.0 * (pressed == 0)) for shape in free])
    return scene


def gear_mesh() -> d.Scene:
    """Return a gear pair with its positive directions, and a tooth in the middle of its gap."""
    gap = 0.34
    scene = d.Scene(
        unit=1.0,
        description="An input gear turns anticlockwise by theta 1, above an output gear that turns "
        "clockwise by theta 2. A close-up shows one input tooth between two output teeth, with the "
        "half gap delta on each side. Both move to the right, where the drive flank is.",
    )
    scene.add(
        _gears(0.0, 0.0),
        _close_up(gap, 0.0),
        d.turn_arrow((_GEARS, _RADIUS), 1.15, 2.7, 0.9, r"$\theta_1,\ \tau$", "blue"),
        d.turn_arrow((_GEARS, -_RADIUS), 1.15, 3.6, -0.9, r"$\theta_2$", "blue"),
        d.label("$J_1$", (_GEARS, 1.45 * _RADIUS)),
        d.label("$J_2$", (_GEARS, -1.45 * _RADIUS)),
        d.arrow((2.25, 1.1), (2.9, 1.1), r"$\theta_1/n$", "blue"),
        d.arrow((2.25, -1.1), (2.9, -1.1), r"$\theta_2$", "blue"),
    )
    for side, name in ((1, "drive flank"), (-1, "back flank")):
        scene.add(
            d.dimension(_flank(side, -0.2), _flank(side, -0.2, gap), ""),
            d.label(r"$\delta$", _flank(side, 0.05, gap / 2)),
            d.line(_flank(side, 0.55, -0.02), (1.2 * side, 1.55), colour="faint", width=0.9),
            d.label(name, (1.2 * side, 1.55), (0, 1)),
        )
    return scene


def dropped_ball() -> d.Scene:
    """Return a ball above a compliant stop, and the same ball above a rigid one."""
    scene = d.Scene(
        unit=0.7,
        description="Two models of a ball of mass m at the clearance x above a floor, with x "
        "upward. The compliant floor is a massless plate on a spring k and a damper c. The rigid "
        "floor has only a coefficient of restitution e.",
    )
    for x, name in ((0.0, "compliant"), (4.0, "rigid")):
        scene.add(
            d.disc((x, 1.4), 0.35, fill="driven"),
            d.label("$m$", (x, 1.4)),
            d.line((x - 0.85, 1.05), (x, 1.05), colour="faint", width=0.9, dashed=True),
            d.dimension((x - 0.7, 0), (x - 0.7, 1.05), "$x$"),
            d.arrow((x + 0.7, 1.6), (x + 0.7, 0.9), "$g$"),
            d.label(name, (x, -1.35), (0, -1)),
        )
    scene.add(
        d.block((0, -0.04), 2.0, 0.08, fill="metal"),
        d.spring((-0.45, -1.1), (-0.45, -0.08), 0.3, 4),
        d.dashpot((0.45, -1.1), (0.45, -0.08), 0.3),
        d.ground((-1, -1.1), (1, -1.1), 0.15),
        d.label("$k$", (-0.65, -0.6), (-1, 0)),
        d.label("$c$", (0.65, -0.6), (1, 0)),
        d.ground((3, 0), (5, 0), 0.15),
        d.label("$e$", (4, -0.2), (0, -1)),
    )
    return scene


def _wagon(centre: Point, width: float, text: str, fill: str) -> Part:
    x, y = centre
    wheels = [d.disc((x + side * 0.3 * width, y - 0.5), 0.15, fill="metal") for side in (-1, 1)]
    return [*wheels[0], *wheels[1], *d.block(centre, width, 0.8, fill=fill), *d.label(text, centre)]


def two_wagons() -> d.Scene:
    """Return two wagons about to collide, with the impulse that each will get."""
    scene = d.Scene(
        unit=0.7,
        description="A wagon of mass m1 with velocity v1 runs into one of mass m2 with velocity v2. "
        "Both velocities count to the right. The impulse I acts to the left on the first wagon, "
        "and to the right on the second.",
    )
    scene.add(
        d.ground((-3.2, -0.65), (3.4, -0.65), 0.15),
        _wagon((-1.9, 0), 1.6, "$m_1$", "driver"),
        _wagon((2.1, 0), 2.0, "$m_2$", "driven"),
        d.arrow((-2.4, 0.7), (-1.5, 0.7), "$v_1$", "blue"),
        d.arrow((1.6, 0.7), (2.5, 0.7), "$v_2$", "blue"),
        d.arrow((-0.45, 0), (-1.1, 0), "$I$", "red", text_at_tail=True),
        d.arrow((0.45, 0), (1.1, 0), "$I$", "red", text_at_tail=True),
    )
    return scene


def pile_driver() -> d.Scene:
    """Return a hammer above a pile that stands in the ground."""
    scene = d.Scene(
        unit=0.7,
        description="A hammer of mass M is held at the height H above a pile of mass m. The ground "
        "resists the pile with the upward force F. The pile sinks by s, counted downward.",
    )
    scene.add(
        d.ground((-1.6, 0), (1.6, 0), 0.15),
        d.polygon((-0.25, 0.8), (-0.25, -0.8), (0, -1.1), (0.25, -0.8), (0.25, 0.8)),
        d.block((0, 2.2), 0.9, 0.6, fill="driver"),
        d.label("$M$", (0, 2.2)),
        d.label("$m$", (0, 0.35)),
        d.line((-0.85, 0.8), (0.85, 0.8), colour="faint", width=0.9, dashed=True),
        d.line((-0.85, 1.9), (-0.45, 1.9), colour="faint", width=0.9, dashed=True),
        d.dimension((-0.7, 0.8), (-0.7, 1.9), "$H$"),
        d.dimension((0.7, 0.8), (0.7, 0.3), "$s$"),
        d.arrow((0, -1.7), (0, -1.1), "", "red"),
        d.label("$F$", (0.1, -1.45), (1, 0), "red"),
        d.arrow((1.2, 2.4), (1.2, 1.8), "$g$"),
    )
    return scene


# The explorer: a loose gear that rattles in its backlash.

RIPPLE = 50 * np.pi  # rad/s: a four-cylinder engine at 750 rev/min fires 25 times a second
END = 0.08  # two firings
STIFFNESS = 4e3  # N·m/rad: far softer than steel, so that a knock lasts several frames
ZOOM = 80.0  # the close-up's length for one radian of lead


@cache
def _model() -> Model:
    """Return the loose gear in the input's lead ψ = θ₁ − θ₂, where θ̈₁ = α cos ωt."""
    psi = dynamicsymbols("psi")
    J_2, tau_d, alpha, delta, b = sp.symbols("J_2 tau_d alpha delta b", nonnegative=True)
    push = tau_d + J_2 * alpha * sp.cos(RIPPLE * t)
    free = Model.from_energy([psi], J_2 * psi.diff(t) ** 2 / 2, forces={psi: push})
    return free.attach(Backlash(psi, delta, STIFFNESS, b))


def _view(chosen: dict[str, Any]) -> View:
    delta, drag = chosen["delta"], chosen["tau_d"]
    shake = chosen["J_2"] * chosen["alpha"]
    start = {"psi": delta + (drag + shake) / STIFFNESS}  # already pressed home, so nothing rings
    run = simulate(_model(), END, chosen, start, rtol=1e-5, samples=401)
    lead, torque, ms = run["psi"], -run["backlash"], 1e3 * run.t
    pressed = np.sign(lead) * (np.abs(lead) > delta)
    # Teeth that press on each other are drawn touching: magnified, they would overlap.
    scene = rattling_gears(
        RIPPLE / 2 * run.t, ZOOM * delta, ZOOM * lead.clip(-delta, delta), pressed
    )
    edges = [Curve(ms[[0, -1]], [side * 1e3 * delta] * 2, guide=True) for side in (1, -1)]
    # In steps, so that the axes stay still under a small move of a slider.
    reach = 1.5 ** np.ceil(np.log(1.1e3 * max(np.abs(lead).max(), delta)) / np.log(1.5))
    plots = [
        Plot(
            "time $t$ (ms)",
            r"input's lead $\psi$ (mrad)",
            [Curve(ms, 1e3 * lead), *edges],
            y_limits=(-reach, reach),
        ),
        Plot("time $t$ (ms)", r"tooth torque $\tau_t$ (N·m)", [Curve(ms, torque)]),
    ]
    readout = [r"$J_2\,\alpha =$", shake, r"N·m,  drag $\tau_d =$", drag, "N·m"]
    return View(ms, scene, plots, readouts=[readout], clock=("t", "ms"), seconds=12)


def gear_rattle() -> Explorer:
    """Return a gear with no load but oil drag, driven through a gap by an engine that idles."""
    J_2, tau_d, alpha, delta, b = sp.symbols("J_2 tau_d alpha delta b", nonnegative=True)
    return Explorer(
        "Gear rattle",
        [
            Parameter(delta, "rad", "half gap", 0.002, (0.0002, 0.004)),
            Parameter(alpha, "rad/s^2", "ripple", 300.0, (0.0, 600.0)),
            Parameter(tau_d, "N m", "oil drag", 0.25, (0.05, 0.6)),
            Parameter(J_2, "kg m^2", "output inertia", 1e-3, (6e-4, 2e-3)),
            Parameter(b, "N m s/rad", "contact damping", 1.5, (0.5, 3.0)),
        ],
        _view,
        presets={
            "Thick oil": {"tau_d": 0.4},
            "A lighter gear": {"J_2": 7e-4},
            "A rough engine": {"alpha": 500.0},
            "Bouncy teeth": {"b": 0.5},
        },
        prediction=Prediction(
            "The teeth part once in each firing of the engine, and meet again with a knock. "
            "Better-made gears have a quarter of the gap. What do they do?",
            ["They stay in contact", "They knock just as before", "They knock on both flanks"],
            answer="They knock on both flanks",
            because="The teeth part when the input slows faster than the drag can slow the output, "
            "and the gap has no say in that. A narrower one only brings the back flank within reach.",
            change={"delta": 0.0005},
        ),
    )
