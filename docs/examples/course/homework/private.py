"""Questions for marks. This folder is not handed out, so their answers stay with the lecturer."""

import sympy as sp

import coursekit as ck
from coursekit.checking import NumberQuestion, Problem, WrittenQuestion

m, w, k, J = sp.symbols("m w k J", positive=True)

QUESTIONS = [
    Problem(
        id="gate",
        title="A heavier gate",
        text="A uniform gate swings about its edge, against a torsion spring.",
        figure="../images/gate.png",
        given=[
            ck.Parameter(m, "kg", "mass", 24.0),
            ck.Parameter(w, "m", "width", 1.2),
            ck.Parameter(k, "N m/rad", "stiffness", 30.0),
        ],
        vary="m w k",
        parts=[
            NumberQuestion(
                id="a",
                title="",
                text="Find its inertia about the hinge.",
                reference=m * w**2 / 3,
                unit="kg m^2",
                gives=J,
                worked="Seen from above it is a uniform bar, which turns about one end.",
            ),
            NumberQuestion(
                id="b",
                title="",
                text="Find its natural frequency.",
                reference=sp.sqrt(k / J),
                unit="rad/s",
                worked=r"From $J\ddot\theta + k\theta = 0$, $\omega_n = \sqrt{k/J}$.",
            ),
        ],
    ),
    WrittenQuestion(
        id="gate-damper",
        title="Why a damper?",
        text="Explain why a gate's closer has a damper, and how strong it should be.",
        rubric={"Without one, the spring's energy ends in a slam": 1, "Near critical damping": 1},
        model_answer="The damper takes the spring's energy. Critical damping closes it soonest.",
    ),
    WrittenQuestion(
        id="gate-sketch",
        title="Sketch the motion",
        text="Sketch the angle against time, for too little damping and for too much.",
        form="photo",
        rubric={"One overshoots": 1, "The other creeps": 1, "The axes have no labels": -0.5},
    ),
]
