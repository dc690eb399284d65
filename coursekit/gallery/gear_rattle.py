"""Lesson 14: a loose gear that rattles in its backlash.

The contact follows the law of ElastoBacklash in the Modelica Standard Library.
"""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.view import Curve, Plot, View
from coursekit.modelling.elements import Backlash
from coursekit.modelling.model import Model
from coursekit.modelling.notation import functions_of_time, t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate
from coursekit.sketches.lesson14 import rattling_gears

RIPPLE = 50 * np.pi  # rad/s: a four-cylinder engine at 750 rev/min fires 25 times a second
END = 0.08  # two firings
STIFFNESS = 4e3  # N·m/rad: far softer than steel, so that a knock lasts several frames
ZOOM = 80.0  # the close-up's length for one radian of lead


@cache
def _model() -> Model:
    """Return the loose gear in the input's lead ψ = θ₁ − θ₂, where θ̈₁ = α cos ωt."""
    (psi,) = functions_of_time("psi")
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
