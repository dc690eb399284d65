"""Lesson 09: how each joint of a two-link arm disturbs the other."""

from dataclasses import replace
from math import pi
from typing import Any

import sympy as sp

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import FRAMES, view_of
from coursekit.explorers.view import Curve, Plot, View
from coursekit.mechanisms import two_link_arm
from coursekit.modelling.notation import t
from coursekit.modelling.quantities import Parameter
from coursekit.simulation.integrate import simulate


def coupled_joints() -> Explorer:
    """Return the arm, with a spring at its elbow, and the terms of the shoulder's equation."""
    plain = two_link_arm()
    theta_1, theta_2 = plain.q
    k = Parameter(sp.Symbol("k", nonnegative=True), "N m/rad", "elbow spring", 0.0, (0.0, 3.0))
    arm = replace(
        plain,
        potential=plain.potential + k.symbol * theta_2**2 / 2,
        parameters=[*plain.parameters, k],
    )
    terms = arm.terms()
    shoulder_terms = {
        r"$M_{11}\ddot\theta_1$": terms.mass[0, 0] * theta_1.diff(t, 2),
        r"$M_{12}\ddot\theta_2$": terms.mass[0, 1] * theta_2.diff(t, 2),
        "speeds": terms.coriolis[0],
        "gravity": terms.potential[0],
    }
    known = {parameter.name: parameter for parameter in arm.parameters}
    controls = [
        replace(known["tau_1"], default=0.3, range=(-1.0, 1.0)),
        replace(known["tau_2"], range=(-0.2, 0.2)),
        Parameter(theta_2, "rad", "starting elbow angle", 0.8, (-pi, pi)),
        replace(known["g"], default=0.0, range=(0.0, 10.0)),
        k,
        replace(known["b"], default=0.02, range=(0.0, 0.5)),
    ]

    def compute(chosen: dict[str, Any]) -> View:
        values = dict(chosen)
        start = {"theta_1": 0.4, "theta_2": values.pop("theta_2")}
        run = simulate(arm, 2.5, values, start, rtol=1e-7, samples=FRAMES)
        view = view_of(run, [["theta_1", "theta_2"]])
        curves = [Curve(run.t, run[term], name) for name, term in shoulder_terms.items()]
        M_11, M_12 = (run[entry] for entry in terms.mass[0, :])
        inertias = ["$M_{11}$ =", M_11, "kg·m², $M_{12}$ =", M_12, "kg·m²"]
        turned = (run["theta_1"] - start["theta_1"]) * 180 / pi
        return replace(
            view,
            plots=[*view.plots, Plot("time $t$ (s)", "shoulder's terms (N·m)", curves)],
            readouts=[["upper arm has turned", turned, "degrees anticlockwise"], inertias],
            seconds=6,
        )

    elbow_only = {"tau_1": 0.0, "tau_2": 0.05}
    return Explorer(
        "Two joints that disturb each other",
        controls,
        compute,
        presets={
            "Elbow motor": elbow_only,
            "Elbow motor, arm folded": {"tau_1": 0.0, "tau_2": 0.01, "theta_2": 2.8},
            "Sprung elbow": {"tau_1": 0.0, "k": 1.5, "theta_2": 1.2},
            "Let it fall": {"tau_1": 0.0, "g": 9.81, "b": 0.3},
        },
        prediction=Prediction(
            "The arm lies level, so gravity plays no part. Switch the shoulder's motor off, and let "
            "the elbow's motor turn the forearm anticlockwise. What does the upper arm do at first?",
            ["It stays still", "It turns anticlockwise too", "It turns clockwise"],
            answer="It turns clockwise",
            because="Nothing outside gives the arm a torque about the shoulder. If the hand "
            "starts to go round the shoulder one way, the rest must go the other way.",
            change=elbow_only,
        ),
    )
