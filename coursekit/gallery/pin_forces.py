"""Lesson 10: the forces in a four-bar's pins, and the gap that a solver opens in its loop."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit.diagrams import scene_of
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, View
from coursekit.mechanisms import four_bar
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate

END = 1.2
START = 1.6  # rad: from here the still catches the pin's force near its peak
SMALLEST = 1e-9  # m: the loop starts closed, and a logarithmic axis has no zero
TIME = "time $t$ (s)"


@cache
def _crank_pin_force() -> sp.Expr:
    """Return the size of the crank's force on the coupler, by Newton's law for the coupler."""
    model = four_bar()
    theta_1, theta_2, l_1, l_2, m_2, g = model.symbols("theta_1 theta_2 l_1 l_2 m_2 g")
    x, y = (l_1 * part(theta_1) + l_2 / 2 * part(theta_2) for part in (sp.cos, sp.sin))
    across, up = model.multipliers
    return sp.sqrt((m_2 * x.diff(t, 2) - across) ** 2 + (m_2 * (y.diff(t, 2) + g) - up) ** 2)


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
    )
    scene, top = scene_of(run), run["F"]
    gap = np.maximum(np.hypot(*(run[bond] for bond in model.constraints)), SMALLEST)
    forces = [Curve(run.t, top, "top pin"), Curve(run.t, run[_crank_pin_force()], "crank pin")]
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
