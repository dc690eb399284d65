"""Self-study questions for a lesson of one's own. Students get this file, answers and all."""

import sympy as sp

import coursekit as ck
from coursekit.checking import NumberQuestion

J = sp.Symbol("J", positive=True)

QUESTIONS = [
    NumberQuestion(
        id="gate-stiffness",
        title="The gate's spring",
        text="The gate swings freely, as recorded in `swing.csv`. How stiff is its spring?",
        figure="../../images/gate.png",
        files=["../../data/swing.csv"],
        given=[ck.Parameter(J, "kg m^2", "gate's inertia", 5.0)],
        reference=J * sp.pi**2,
        unit="N m/rad",
        tolerance=0.05,
        hints=["Read the period from the record.", r"$\omega_n = \sqrt{k/J}$."],
        worked=r"The period is 2 s, so $\omega_n = \pi$ rad/s, and $k = J\omega_n^2$.",
    )
]
