"""Lesson 02, kinematic constraints: pictures and explorer.

Positive directions are blue; the loads are red, and are the notes.
"""

from typing import Any

import numpy as np
import sympy as sp

from coursekit import drawing as d
from coursekit.drawing.scene import Number, Part
from coursekit.explorers import Bar, Curve, Explorer, Options, Plot, Prediction, View
from coursekit.modelling.quantities import Parameter

MM = 1e-3


def _driven_shaft(scene: d.Scene, radius: float, suffix: str = "") -> None:
    """Mark the angle and the torque of a shaft at the origin."""
    scene.add(d.turn_arrow((0, 0), radius, 1.95, 0.75, rf"$\theta{suffix}$", "blue"))
    scene.note(d.turn_arrow((0, 0), radius, 3.0, 0.75, rf"$\tau{suffix}$", "red"))


def screw(lead: float = 12 * MM, theta: Number = 0.0) -> d.Scene:
    """Return a screw that drives a jaw against a load."""
    x = 65 * MM + lead * theta / (2 * np.pi)
    start, stop, floor = 32 * MM, np.max(x) + 55 * MM, -16 * MM
    scene = d.Scene(
        20 * MM,
        "A torque tau turns a screw of lead p by theta. A jaw on the screw moves to the right by "
        "x, and the load pushes back on it with the force F.",
    )
    scene.add(
        d.ground((start, floor), (stop, floor), 3 * MM),
        d.line((0, 0), (start, 0), colour="faint", width=1, dashed=True),
        d.disc((0, 0), 14 * MM, theta),
        d.screw((start, 0), stop - start, 4 * MM, lead, theta),
        d.block((x, 6 * MM), 24 * MM, 44 * MM),
        d.label("end view", (0, floor), (0, -1), "faint"),
        d.label("lead $p$", (stop - 18 * MM, -5 * MM), (0, -1)),
        d.arrow((x - 8 * MM, 34 * MM), (x + 10 * MM, 34 * MM), "$x$", "blue"),
    )
    _driven_shaft(scene, 20 * MM)
    push = d.arrow((x + 34 * MM, 19 * MM), (x + 12 * MM, 19 * MM), "$F$", "red", text_at_tail=True)
    scene.note(push)
    return scene


def rack(r: float = 20 * MM, theta: Number = 0.0) -> d.Scene:
    """Return a pinion that drives a rack against a load."""
    x, teeth, depth = r * theta, 16, 6 * MM + r / 6
    left, right, floor = np.max(x) + 1.6 * r, 1.6 * r, -r - depth
    end, level = x + right, floor + 3 * MM
    scene = d.Scene(
        20 * MM,
        "A torque tau turns a pinion of radius r anticlockwise by theta. The rack under it moves "
        "to the right by x, and the load pushes back on it with the force F.",
    )
    scene.add(
        d.ground((-left, floor), (np.max(end) + 5 * MM, floor), 2.5 * MM),
        d.rack((x, -r), left, right, depth, 2 * np.pi * r / teeth),
        d.gear((0, 0), r, teeth, theta, -np.pi / 2),
        d.dimension((0, 0), (0, -r), "$r$"),
        d.arrow((end - 5 * MM, -0.65 * r), (end + 8 * MM, -0.65 * r), "$x$", "blue"),
    )
    _driven_shaft(scene, 1.35 * r)
    scene.note(d.arrow((end + 18 * MM, level), (end, level), "$F$", "red", text_at_tail=True))
    return scene


def _hang(scene: d.Scene, across: Number, top: Number, height: Number, side: float) -> None:
    """Add a rope from (across, top) down to a load that counts x upward."""
    foot, beside = height - side / 2, across + side
    scene.add(
        d.line((across, top), (across, height), width=2),
        d.block((across, height), side, side),
        d.arrow((beside, foot), (beside, foot + side), "$x$", "blue"),
    )
    scene.note(d.arrow((across, foot), (across, foot - side), "$F$", "red"))


def drum(r: float = 20 * MM, theta: Number = 0.0) -> d.Scene:
    """Return a drum that winds up a rope."""
    scene = d.Scene(
        20 * MM,
        "A torque tau turns a drum of radius r anticlockwise by theta. Its rope rises by x, and "
        "the load pulls down on it with the force F.",
    )
    scene.add(d.disc((0, 0), r, theta), d.dimension((0, 0), (0, -r), "$r$"))
    _hang(scene, r, 0.0, r * (theta - np.max(theta)) - r - 8 * MM, 12 * MM)
    _driven_shaft(scene, r + 6 * MM)
    return scene


def lever(r: float = 30 * MM, theta: Number = 0.6) -> d.Scene:
    """Return an arm on a shaft, with a load hanging from its tip."""
    across, x = r * np.cos(theta), r * np.sin(theta)
    scene = d.Scene(
        20 * MM,
        "A torque tau holds a lever of length r at the angle theta above the horizontal. Its tip "
        "is at the height x, and a load hanging from it pulls down with the force F.",
    )
    scene.add(
        d.pivot((0, 0), 0.25 * r),
        d.line((0, 0), (1.15 * r, 0), colour="faint", width=0.9, dashed=True),
        d.link((0, 0), (across, x), 0.1 * r, "driver"),
        d.angle_mark((0, 0), 0.45 * r, 0, theta, r"$\theta$"),
        d.label("$r$", (across / 2 - 0.04 * r, x / 2 + 0.04 * r), (-1, 1)),
    )
    _hang(scene, across, x, x - 0.85 * r, 0.18 * r)
    scene.note(d.turn_arrow((0, 0), 0.22 * r, 2.5, 1.5, r"$\tau$", "red"))
    return scene


def seesaw() -> d.Scene:
    """Return a lever with two arms, pushed down at one end to lift the other."""
    slope = np.array([np.cos(0.2), np.sin(0.2)])
    (a, low), (b, high) = -3 * slope, 1.2 * slope
    scene = d.Scene(
        1.0,
        "A beam on a pivot. The force F1 pushes the end of the long arm l1 down by x1. The end of "
        "the short arm l2 rises by x2, against the force F2.",
    )
    scene.add(
        d.pivot((0, 0), 0.7),
        d.line((a - 0.4, 0), (b + 0.4, 0), colour="faint", width=0.9, dashed=True),
        d.link((a, low), (b, high), 0.14, "driver"),
        d.pin((0, 0), 0.04),
        d.label("$l_1$", (a / 2, low / 2 - 0.1), (0, -1)),
        d.label("$l_2$", (b / 2, high / 2 + 0.1), (0, 1)),
        d.arrow((a - 0.3, 0), (a - 0.3, low), "", "blue"),
        d.label("$x_1$", (a - 0.35, low / 2), (-1, 0), "blue"),
        d.arrow((b + 0.3, 0), (b + 0.3, high), "", "blue"),
        d.label("$x_2$", (b + 0.35, high / 2), (1, 0), "blue"),
    )
    scene.note(
        d.arrow((a, low + 0.9), (a, low + 0.08), "$F_1$", "red", text_at_tail=True),
        d.arrow((b, high + 0.9), (b, high + 0.08), "$F_2$", "red", text_at_tail=True),
    )
    return scene


def _mesh(r_1: float, r_2: float, theta: Number) -> Part:
    """Return two gears in mesh, with the first at the origin and turned by `theta`."""
    teeth_1, teeth_2 = d.tooth_counts(r_1, r_2)
    phase = np.pi + np.pi / teeth_2
    return [
        *d.gear((0, 0), r_1, teeth_1, theta),
        *d.gear((r_1 + r_2, 0), r_2, teeth_2, -theta * r_1 / r_2, phase, "driven"),
        *d.dimension((0, 0), (0, -r_1), "$r_1$"),
        *d.dimension((r_1 + r_2, 0), (r_1 + r_2, -r_2), "$r_2$"),
    ]


def gears(r_1: float = 20 * MM, r_2: float = 40 * MM, theta: Number = 0.0) -> d.Scene:
    """Return a gear pair that drives a load, with each angle counted the way its gear turns."""
    hub, clear = (r_1 + r_2, 0), 1.25 * r_2
    scene = d.Scene(
        20 * MM,
        "A torque tau 1 turns a gear anticlockwise by theta 1. Its mate turns clockwise by "
        "theta 2, and the load resists with the torque tau 2.",
    )
    scene.add(_mesh(r_1, r_2, theta), d.turn_arrow(hub, clear, 0.6, -0.5, r"$\theta_2$", "blue"))
    _driven_shaft(scene, 1.2 * r_1 + 4 * MM, "_1")
    scene.note(d.turn_arrow(hub, clear, -0.5, 0.5, r"$\tau_2$", "red"))
    return scene


def sign_conventions() -> d.Scene:
    """Return one gear pair twice, with the two usual choices of positive direction."""
    scene = d.Scene(
        1.0,
        "The same gear pair twice. In A, theta 1 counts anticlockwise and theta 2 clockwise, and "
        "r1 theta 1 equals r2 theta 2. In B both count anticlockwise, and a minus sign appears.",
    )
    cases = [
        (-1, "A: each the way it turns", r"$r_1\theta_1 = r_2\theta_2$"),
        (1, "B: both anticlockwise", r"$\theta_2 = -(N_1/N_2)\,\theta_1$"),
    ]
    for place, (sense, title, law) in enumerate(cases):
        panel = d.Scene(1.0)
        panel.add(
            _mesh(1.0, 2.0, 0.0),
            d.turn_arrow((0, 0), 1.45, 1.9, 1.2, r"$\theta_1$", "blue"),
            d.turn_arrow((3, 0), 2.45, np.pi / 2, 0.9 * sense, r"$\theta_2$", "blue"),
            d.label("$N_1$", (0, 0.48)),
            d.label("$N_2$", (3, 0.9)),
            d.label(title, (2, -2.9)),
            d.label(law, (2, -3.7)),
        )
        scene.insert(panel, (8.5 * place, 0))
    return scene


def rack_and_drum() -> d.Scene:
    """Return the two transformers with x = rθ, side by side."""
    scene, other = rack(), drum()
    scene.insert(other, (100 * MM, 10 * MM))
    scene.description += f" {other.description}"
    return scene


def cam() -> d.Scene:
    """Return an oval cam under a flat follower, whose height is r − e cos 2θ."""
    r, e, theta = 1.0, 0.2, 0.55
    # The outline is the envelope of the follower's face, as the cam sees it over one turn.
    turn = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    rim = 1j * np.exp(-1j * turn) * (r - e * np.cos(2 * turn) - 2j * e * np.sin(2 * turn))
    x = r - e * np.cos(2 * theta)
    scene = d.Scene(
        1.0,
        "An oval cam turns anticlockwise by theta. A flat follower rests on top of it, at the "
        "height x above the cam's axis, and slides in a vertical guide.",
    )
    scene.add(
        d.polygon(*zip(rim.real, rim.imag, strict=True), angle=theta, fill="driver"),
        d.block((0, x + 0.65), 0.2, 1.2),
        d.block((0, x + 0.07), 1.6, 0.14),
        d.ground((0.13, x + 0.6), (0.13, x + 1.05), 0.1),
        d.ground((-0.13, x + 1.05), (-0.13, x + 0.6), 0.1),
        d.line((0, 0), (1.7, 0), colour="faint", width=0.9, dashed=True),
        d.line((0.8, x), (1.7, x), colour="faint", width=0.9, dashed=True),
        d.line((0, 0), (1.2 * np.cos(theta), 1.2 * np.sin(theta)), colour="faint", width=0.9),
        d.pin((0, 0), 0.07),
        d.angle_mark((0, 0), 0.65, 0, theta, r"$\theta$"),
        d.dimension((1.55, 0), (1.55, x), "$x$", side=-1),
    )
    return scene


def scissor_jack() -> d.Scene:
    """Return a rhombus of four links, with a screw across it."""
    half, top = 1.3, 1.7
    left, right, foot, head = (-half, top / 2), (half, top / 2), (0, 0), (0, top)
    scene = d.Scene(
        1.0,
        "A scissor jack: a rhombus of four links of length l. A level screw joins its side "
        "corners, which are w apart. The top corner is at the height x and carries the force F.",
    )
    scene.add(
        d.pivot(foot, 0.25),
        d.screw((-half - 0.45, top / 2), 2 * half + 0.7, 0.05, 0.1),
        *(d.link(end, side, 0.12) for end in (foot, head) for side in (left, right)),
        d.label("$l$", (-half / 2 - 0.05, 0.75 * top + 0.05), (-1, 1)),
        d.label(r"screw: $\tau$, lead $p$", (0, top / 2 + 0.08), (0, 1)),
        *(
            d.line(*ends, colour="faint", width=0.9, dashed=True)
            for ends in [
                (left, (-half, -0.6)),
                (right, (half, -0.6)),
                (foot, (2.0, 0)),
                (head, (2.0, top)),
            ]
        ),
        d.dimension((-half, -0.5), (half, -0.5), "$w$", side=-1),
        d.dimension((1.9, 0), (1.9, top), "$x$", side=-1),
    )
    scene.note(d.arrow((0, top + 0.6), (0, top + 0.07), "$F$", "red", text_at_tail=True))
    return scene


# The explorer: two bodies share one motion, and the power that goes in comes out.

MATE = 0.04  # the radius of the gear pair's output, in metres
LARGEST, HEAVIEST = 0.04, 200.0  # the top ends of the sliders r and F
# How far each input turns, in radians: far enough to see, and no further than it has room for.
SWINGS = {
    "Rack and pinion": np.pi,
    "Gear pair": 2 * np.pi,
    "Lever": 1.2,
    "Drum": np.pi,
    "Lead screw": 4 * np.pi,
}


def _view(chosen: dict[str, Any]) -> View:
    kind, r, load, period = (chosen[name] for name in ("transformer", "r", "F", "t_cycle"))
    t = np.linspace(0, period, 181)
    phase = 2 * np.pi * t / period
    theta = SWINGS[kind] * (1 - np.cos(phase)) / 2
    omega = SWINGS[kind] * np.pi / period * np.sin(phase)

    angle, output = r"input angle $\theta$ (rad)", "output $x$ (m)"
    gain_unit, taken, given = "m/rad", r"in: $\tau\dot\theta$", r"out: $F\dot x$"
    torque, balance = r"\tau", [r"$\tau = F f'(\theta) =$"]
    gain = np.full_like(t, r)
    if kind == "Lever":
        scene, law = lever(r, theta), r"$x = r\,\sin\theta$"
        x, gain = r * np.sin(theta), r * np.cos(theta)
    elif kind == "Lead screw":
        scene, law = screw(r, theta), r"$x = p\,\theta/2\pi$"
        gain /= 2 * np.pi
        x = gain * theta
    elif kind == "Gear pair":
        scene, law = gears(r, MATE, theta), r"$\theta_2 = (r_1/r_2)\,\theta_1$"
        gain /= MATE
        x, load = gain * theta, load * MATE
        angle, output = r"input angle $\theta_1$ (rad)", r"output $\theta_2$ (rad)"
        gain_unit, taken, given = "", r"in: $\tau_1\dot\theta_1$", r"out: $\tau_2\dot\theta_2$"
        torque, balance = r"\tau_1", [r"$\tau_2 = F r_2 =$", load, r"N·m,  $\tau_1 =$"]
    else:
        scene = (drum if kind == "Drum" else rack)(r, theta)
        x, law = r * theta, r"$x = r\,\theta$"

    tau, speed = load * gain, gain * omega
    power_in, power_out, time = tau * omega, load * speed, "time $t$ (s)"
    # One scale for every setting of the sliders, so that a constant torque is seen to move.
    limits = (0.0, 1.05 * tau.max() * (LARGEST / r) * (HEAVIEST / chosen["F"]))
    return View(
        t,
        scene,
        plots=[
            Plot(angle, output, [Curve(theta, x)]),
            Plot(time, f"torque ${torque}$ (N·m)", [Curve(t, tau)], y_limits=limits),
            Plot(time, "power (W)", [Curve(t, power_in, taken), Curve(t, power_out, given)]),
        ],
        bars=[Bar("power in", power_in, "W"), Bar("power out", power_out, "W", "red")],
        readouts=[
            [f"{law},  gain", gain, *([gain_unit] if gain_unit else [])],
            [*balance, tau, "N·m"],
        ],
        forces=scene.notes,
    )


def equal_power() -> Explorer:
    """Return an ideal transformer of the reader's choice, driven out and back against a load."""
    r, F, t_cycle = sp.symbols("r F t_cycle", positive=True)
    return Explorer(
        "Two bodies, one motion, equal power",
        [
            Options("transformer", "transformer", list(SWINGS)),
            Parameter(r, "m", "lead p or radius", 0.02, (0.01, LARGEST)),
            Parameter(F, "N", "load", 100.0, (20.0, HEAVIEST)),
            Parameter(t_cycle, "s", "out and back", 4.0, (3.0, 10.0)),
        ],
        _view,
        presets={
            "Large pinion": {"r": 0.04},
            "Fine screw": {"transformer": "Lead screw", "r": 0.01},
            "4:1 reducer": {"transformer": "Gear pair", "r": 0.01},
            "A gain that changes": {"transformer": "Lever", "r": 0.04},
        },
        prediction=Prediction(
            "The pinion is swapped for one of half the radius. Its shaft turns just as before, and "
            "the rack pushes the same load. What happens to the power that the motor supplies?",
            ["It halves", "It stays the same", "It doubles"],
            answer="It halves",
            because="The rack now moves half as fast against the same force, so it delivers half "
            "the power. The motor supplies just that: half the torque, at the same speed.",
            change={"r": 0.01},
        ),
    )
