"""A Scotch yoke: a crank whose pin slides in a slot, so that x = r cos θ exactly."""

from typing import Any

import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit import drawing as d
from coursekit.checking import EquationQuestion, NumberQuestion

theta, x = dynamicsymbols("theta x")
J, m, r, b = sp.symbols("J m r b", positive=True)
tau, F = sp.symbols("tau F", real=True)


def picture(v: Any) -> d.Scene:
    """Draw it. `v` has each quantity by name, as an array over time where it moves."""
    pin, reach = (v.x, v.r * np.sin(v.theta)), 1.25 * v.r
    scene = d.Scene(unit=v.r, description="A crank's pin slides in the upright slot of a yoke.")
    scene.body("crank", (0, 0), d.disc((0, 0), reach, v.theta), radius=1.15 * reach)
    bar = d.block((v.x + 1.7 * v.r, 0), 3 * v.r, 0.3 * v.r)
    scene.body("yoke", (v.x, 0), bar, d.block((v.x, 0), 0.4 * v.r, 2 * reach))
    scene.add(d.line((v.x, -v.r), (v.x, v.r), width=3), d.pin(pin, 0.12 * v.r))
    scene.note(d.angle_mark((0, 0), 0.4 * v.r, 0, v.theta, r"$\theta$"))
    scene.note(d.dimension((0, -1.2 * reach), (v.x, -1.2 * reach), "$x$"))
    return scene


on_crank = [ck.Drive(tau), ck.Damper(b), ck.Contact(F, (-1, 0), at=(x, r * sp.sin(theta)))]
yoke = ck.Mechanism(
    "Scotch yoke",
    parameters=[
        ck.Parameter(J, "kg m^2", "crank inertia", 2e-3, (5e-4, 1e-2)),
        ck.Parameter(m, "kg", "yoke mass", 1.5, (0.1, 5.0)),
        ck.Parameter(r, "m", "crank radius", 0.05, (0.02, 0.08)),
        ck.Parameter(b, "N m s/rad", "shaft damping", 5e-3, (1e-3, 2e-2)),
        ck.Parameter(tau, "N m", "motor torque", 0.05, (0.0, 0.2)),
    ],
    bodies=[
        ck.Rotor("crank", ck.Variable(theta, "rad", "crank angle"), J, on_crank),
        ck.Slider("yoke", ck.Variable(x, "m", "yoke position"), m, [ck.Contact(F, (1, 0))]),
    ],
    follows={x: r * sp.cos(theta)},
    contacts=[ck.Variable(F, "N", "pin force")],
    trial=ck.Trial(t_end=3.0, initial={"theta": 0.8}),
    picture=picture,
)

omega = ck.Parameter(sp.Symbol("omega"), "rad/s", "crank speed", 60.0)
QUESTIONS = [
    EquationQuestion(
        id="yoke-eom",
        title="A Scotch yoke",
        text=r"A crank drives a yoke, with $x = r\cos\theta$. Find the equation of motion in θ.",
        model=yoke,
        symbols="theta J m r b tau",
        reference=yoke.equation("theta"),
        hints=["Which inertia does the crank feel at the angle θ?", "That inertia changes."],
    ),
    NumberQuestion(
        id="yoke-pin-force",
        title="The load on the pin",
        text="The crank turns steadily. What is the greatest force between pin and yoke?",
        given=[yoke.variable("m"), yoke.variable("r"), omega],
        vary="m r omega",
        reference=m * r * omega.symbol**2,
        unit="N",
    ),
]
