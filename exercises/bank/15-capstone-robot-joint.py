"""Exercises for lesson 15: identifying a robot joint."""

from textwrap import dedent

import numpy as np
import sympy as sp

import coursekit as ck
from coursekit.checking import (
    ChoiceQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)
from coursekit.modelling.notation import t

joint = ck.mechanisms.robot_joint()
theta_m, J_m, J_l, n, b, b_j, tau, tau_c = joint.symbols("theta_m J_m J_l n b b_j tau tau_c")
k, delta, A, J_a, t_1, t_2 = sp.symbols("k delta A J_a t_1 t_2", positive=True)
tau_j, k_p, epsilon, w = sp.symbols("tau_j k_p epsilon w", positive=True)
STIFFNESS = ck.Variable(k, "N m/rad", "joint stiffness")
HALF_GAP = ck.Variable(delta, "rad", "half gap")

wrist = ck.hidden_joint("wrist 2894")
TRUE, SHEET = wrist.reveal(), wrist.data_sheet
# Wide enough for readings taken by hand from noisy data; tests/test_rig.py tries several methods.
MEASURED = 0.09
WRIST = 'wrist = ck.hidden_joint("wrist 2894")'
HOW_TO_MEASURE = """

`wrist` is a synthetic joint with lesson 15's data sheet and other hidden values. Choose your own
experiment: `wrist.measure(...)` takes the motor's `torque`, a `duration`, a part to `hold`
(`"motor"` or `"arm"`), a `load` on the arm and its starting `deflection`."""


def _motor(friction: sp.Expr = tau_c, arm: sp.Expr = 1 / n, flank: int = 1) -> sp.Eq:
    """Return the motor's equation with the arm clamped. The defaults are right."""
    stiffness, gap = joint.symbols("k delta")
    speed = theta_m.diff(t)
    carried = stiffness * (theta_m / n - flank * gap) + b_j * speed / n
    return sp.Eq(J_m * speed.diff(t), tau - b * speed + friction - arm * carried)


def _fit_friction(speeds: np.ndarray, torques: np.ndarray) -> np.ndarray:
    terms = np.column_stack([np.sign(speeds), speeds])
    return np.asarray(np.linalg.lstsq(terms, torques, rcond=None)[0])


def _apparent(crossed: sp.Expr, depth: sp.Expr) -> sp.Expr:
    """Return the stiffness that a period suggests, if each cycle coasts through `crossed`."""
    return k / (1 + crossed / (2 * sp.pi * depth)) ** 2


QUESTIONS = [
    EquationQuestion(
        id="joint-clamped-motor",
        title="One branch of the loop, at any speed",
        level=1,
        section="Three suspects",
        text=r"""
        The arm is clamped at $\theta_l = 0$. The teeth are in contact with $\psi > \delta$, and the
        motor is sliding *backwards*, so $\dot\theta_m < 0$. Give the motor's equation of motion in
        $\theta_m$, with its inertia and both dampers kept. Ignore the limit on the damper $b_j$.
        """,
        model=joint,
        symbols="theta_m J_m n k b_j delta b tau_c tau",
        shorthand={ck.Variable(sp.Function("psi")(t), "rad", "lead"): theta_m / n},
        assume=[theta_m.diff(t) < 0, theta_m / n > joint.symbols("delta")],
        reference=_motor(),
        mistakes=[
            Mistake(
                "friction-with-motion",
                _motor(friction=-tau_c),
                "Dry friction opposes the sliding, and this motor is sliding backwards.",
            ),
            Mistake(
                "joint-torque-on-motor",
                _motor(arm=sp.S.One),
                "The joint torque acts at the gearbox's output. The motor feels it through the gears.",
            ),
            Mistake(
                "wrong-flank",
                _motor(flank=-1),
                "The spring's torque must be zero where the teeth first touch, at a lead of +δ.",
            ),
        ],
        hints=[
            r"Write the lead and its rate in terms of $\theta_m$ alone.",
            r"Choose the right line of the law for $\tau_j$. What is $\operatorname{sign}\dot\theta_m$?",
        ],
    ),
    FunctionQuestion(
        id="joint-friction-line",
        title="Friction from runs in both directions",
        section="Steady running gives the friction",
        text=r"""
        A motor has been run at several steady speeds, some forwards and some backwards, and none
        zero. You get the speeds and the noisy torques as two NumPy arrays. Return the pair
        `(tau_c, b)` for which $\tau = \tau_c\operatorname{sign}\omega + b\,\omega$ has the least sum
        of squared residuals in the torque.
        """,
        signature="fit_friction(speeds, torques)",
        reference=_fit_friction,
        cases=[
            (np.array([-90.0, -30.0, 40.0, 120.0]), np.array([-0.066, -0.034, 0.041, 0.079])),
            (np.array([20.0, 50.0, 110.0]), np.array([0.031, 0.040, 0.066])),
            (np.array([-60.0, 2.0, 35.0, 80.0]), np.array([-0.041, -0.004, 0.029, 0.052])),
            (np.array([8.0, -3.0, -12.0, 5.0, -7.0]), np.array([2.1, -1.4, -2.9, 1.8, -2.0])),
        ],
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "one-straight-line",
                lambda speeds, torques: np.polyfit(speeds, torques, 1)[::-1],
                "One straight line cannot serve both directions: dry friction changes sign with "
                "the speed.",
            ),
            Mistake(
                "swapped",
                lambda speeds, torques: _fit_friction(speeds, torques)[::-1],
                "The values are right, but the Coulomb torque comes first.",
            ),
        ],
        hints=[
            "The law is not linear in the speed, but it is linear in the two unknowns.",
            "Build one column for each unknown, as the lesson did for the slow reversal.",
        ],
    ),
    ExpressionQuestion(
        id="joint-added-inertia",
        title="No data sheet",
        section="Free oscillation gives the stiffness",
        text=r"""
        Nobody knows the inertia of a radar dish, so one ring-down cannot give the stiffness of its
        drive. With the motor braked and the teeth kept on one flank, the dish rings with the period
        $t_1$. You bolt on a known inertia $J_a$, and the period grows to $t_2$. The damping is
        negligible. Find $k$.
        """,
        symbols=[
            ck.Variable(J_a, "kg m^2", "added inertia"),
            ck.Variable(t_1, "s", "first period"),
            ck.Variable(t_2, "s", "second period"),
        ],
        assume=[t_2 > t_1],
        reference=4 * sp.pi**2 * J_a / (t_2**2 - t_1**2),
        mistakes=[
            Mistake(
                "periods-subtracted",
                4 * sp.pi**2 * J_a / (t_2 - t_1) ** 2,
                "Inertias add, but periods do not. Which power of the period goes as the inertia?",
            ),
            Mistake(
                "added-inertia-alone",
                4 * sp.pi**2 * J_a / t_2**2,
                "In the second test the dish is still there, and swings with the added inertia.",
            ),
        ],
        hints=[
            "Give the dish's inertia a name, and write an equation for each period.",
            "Square both equations. Then eliminate the inertia that you do not know.",
        ],
    ),
    ExpressionQuestion(
        id="joint-apparent-stiffness",
        title="How wrong is the careless test?",
        level=3,
        section="Break it on purpose",
        text=r"""
        The motor is braked, and there is no load or damping. The arm is released from rest at the
        angle $A > \delta$, measured from the middle of the gap. A careless tester times one whole
        period, and reports $J_l\,(2\pi/\text{period})^2$ as the stiffness. What do they report?
        """,
        symbols=[
            STIFFNESS,
            HALF_GAP,
            ck.Variable(A, "rad", "release angle"),
            ck.Variable(sp.Symbol("J_l", positive=True), "kg m^2", "arm inertia"),
        ],
        assume=[delta < A],
        reference=_apparent(4 * delta, A - delta),
        mistakes=[
            Mistake(
                "angle-as-depth",
                _apparent(4 * delta, A),
                "At the release the spring is squeezed only by the part of the angle beyond the gap.",
            ),
            Mistake(
                "half-the-coasting",
                _apparent(2 * delta, A - delta),
                "In one period the arm crosses the whole gap, from flank to flank, and then crosses back.",
            ),
        ],
        hints=[
            "Split the period into time on the flanks and time in the gap.",
            "The energy in the spring at the release gives the speed in the gap.",
            r"Each visit to a flank is half a cycle at $\sqrt{k/J_l}$. The inertia should cancel.",
        ],
    ),
    NumberQuestion(
        id="wrist-stiffness",
        title="The wrist's stiffness",
        setup=WRIST,
        section="Free oscillation gives the stiffness",
        text="Find the wrist's stiffness $k$, at the arm." + HOW_TO_MEASURE,
        reference=TRUE["k"],
        unit="N m/rad",
        tolerance=MEASURED,
        mistakes=[
            Mistake(
                "hertz-for-radians",
                TRUE["k"] / (2 * np.pi) ** 2,
                "One over the period is a frequency in hertz. The formula needs it in rad/s.",
            ),
            Mistake(
                "motor-torque-at-arm",
                TRUE["k"] / SHEET["n"],
                "The gearbox multiplies the motor's torque before it reaches the spring.",
            ),
            Mistake(
                "gap-as-softness",
                15 / (TRUE["delta"] + 15 / TRUE["k"]),
                "This is too soft, as if the gap had been counted as part of the spring. Does your "
                "value change with the load, or with the size of the swing?",
                "Break it on purpose",
            ),
        ],
        hints=[
            "Which experiment silences both the friction and the gap?",
            "This joint does not rest where the elbow did. Find its resting angle under load first.",
            "Release it a little beyond that angle, and time several periods.",
        ],
    ),
    NumberQuestion(
        id="wrist-damping",
        title="The wrist's damping",
        setup=WRIST,
        section="The decay gives the damping",
        text="Find the wrist's joint damping $b_j$." + HOW_TO_MEASURE,
        reference=TRUE["b_j"],
        unit="N m s/rad",
        tolerance=MEASURED,
        mistakes=[
            Mistake(
                "missing-two",
                TRUE["b_j"] / 2,
                "Look again at how the rate of decay depends on the damping and the inertia.",
            ),
        ],
        hints=[
            "Keep the teeth on one flank, and measure the peaks from the resting angle, not from zero.",
            "Use several peaks that stand well above the noise, and plot their logarithms against time.",
        ],
    ),
    NumberQuestion(
        id="wrist-gap",
        title="The wrist's backlash",
        setup=WRIST,
        section="A slow reversal gives the gap",
        text=r"Find the wrist's half gap $\delta$, as an angle of the arm." + HOW_TO_MEASURE,
        reference=TRUE["delta"],
        unit="rad",
        tolerance=MEASURED,
        mistakes=[
            Mistake(
                "whole-gap",
                2 * TRUE["delta"],
                "This is about the whole play, from one flank to the other.",
            ),
            Mistake(
                "gap-at-motor",
                SHEET["n"] * TRUE["delta"],
                "That is how far the motor turns. The arm's angles are smaller.",
            ),
            Mistake(
                "one-branch",
                TRUE["delta"] - SHEET["n"] * TRUE["tau_c"] / TRUE["k"],
                "This is too small. Friction shifts each branch of the loop sideways, so use the "
                "falling torque as well as the rising one.",
            ),
        ],
        hints=[
            "Any lead that you measure under a torque is part gap and part wind-up.",
            "Measure at more than one torque, and follow the line back to zero torque.",
            "In a slow reversal, plot the loop first. Use only its straight stretches, where the "
            "motor slides: after crossing the gap, this one sticks for a while.",
        ],
    ),
    NumberQuestion(
        id="wrist-friction",
        title="The wrist's friction",
        setup=WRIST,
        section="Steady running gives the friction",
        text=r"Find the wrist's Coulomb friction $\tau_c$, at the motor's shaft." + HOW_TO_MEASURE,
        reference=TRUE["tau_c"],
        unit="N m",
        tolerance=MEASURED,
        mistakes=[
            Mistake(
                "friction-at-arm",
                SHEET["n"] * TRUE["tau_c"],
                "That is the friction as the arm feels it, through the gearbox.",
            ),
            Mistake(
                "whole-thickness",
                2 * TRUE["tau_c"],
                "This is about double. A loop's thickness holds the friction of both directions, and "
                "a steady run's torque holds the viscous part too.",
            ),
        ],
        hints=[
            r"One steady speed cannot tell $\tau_c$ from $b$.",
            "Use torques that really move the motor, and wait until each speed has settled.",
        ],
    ),
    ChoiceQuestion(
        id="wrist-diagnosis",
        title="Name the culprit",
        setup=WRIST,
        section="Control with compensation",
        text=dedent(r"""
        The wrist's job is to hold still against a load that is sometimes +12 N·m and sometimes
        −12 N·m. It has lesson 15's plain controller, with $k_p$ = 1000 N·m/rad and the load fed
        forward, but no compensation. By your measurements, what causes most of the arm's error?
        """)
        + HOW_TO_MEASURE,
        options=[
            Option(
                "Backlash.",
                "That was the elbow's culprit. Work out each suspect's share for this joint, at this load.",
            ),
            Option(
                "Friction.",
                "Friction lets the motor stop short. Turn that into an angle of the arm, and compare.",
            ),
            Option(
                "Flexibility.",
                "At this load the wind-up is over twice the half gap, and ten times friction's share.",
                correct=True,
            ),
            Option(
                "Too low a gain $k_p$.",
                "A higher gain holds the motor nearer its aim, but cannot see what lies beyond the motor.",
            ),
        ],
        hints=[
            "Express each suspect's share as an angle of the arm.",
            r"Two are terms of the lead. For the third, at what error does the controller overcome $n\tau_c$?",
        ],
    ),
    FunctionQuestion(
        id="screw-compensation",
        title="Compensate a milling table",
        section="Control with compensation",
        text=r"""
        A lead screw of lead $p$ moves a table. If it were ideal, the table would be at
        $x = p\theta/2\pi$, and that is still true in the middle of the play. But the nut has a half
        gap $\delta$, in metres, and then a stiffness $k$, in N/m. A cutter pushes on the table with
        a steady force $F$, which is positive along $x$ and never zero. The table has no friction.
        Return the screw's angle, in radians, that holds the table at `x`.
        """,
        signature="screw_angle(x, F, p, k, delta)",
        reference=lambda x, F, p, k, delta: 2 * np.pi / p * (x - F / k - delta * np.sign(F)),
        cases=[
            (0.0, 400.0, 0.005, 2e7, 3e-5),
            (0.02, -900.0, 0.004, 1e7, 5e-5),
            (-0.01, 150.0, 0.01, 5e6, 1e-4),
            (0.003, -60.0, 0.002, 3e6, 0.0),
        ],
        mistakes=[
            Mistake(
                "aims-with-the-load",
                lambda x, F, p, k, delta: 2 * np.pi / p * (x + F / k + delta * np.sign(F)),
                "This doubles the error. The force already carries the table its own way, so the "
                "screw must aim the other way.",
            ),
            Mistake(
                "one-flank",
                lambda x, F, p, k, delta: 2 * np.pi / p * (x - F / k - delta),
                "Which flank carries the table depends on the direction of the force.",
            ),
            Mistake(
                "gap-left-out",
                lambda x, F, p, k, delta: 2 * np.pi / p * (x - F / k),
                "The table crosses the play before the spring carries anything.",
            ),
        ],
        hints=[
            r"Hold the screw at $\theta = 0$. Where does a positive force leave the table? A negative one?",
            "Turn the screw by enough to take that offset away, as well as to reach `x`.",
        ],
    ),
    ExpressionQuestion(
        id="joint-worst-hold",
        title="A promise that you can keep",
        level=3,
        section="Uncertainty and the worst case",
        text=r"""
        The lesson's compensated controller holds an arm at rest. The joint carries a known torque
        $\tau_j > 0$, which is fed forward exactly, and at rest no friction is fed forward. The aim
        is worked out from $k$ and $\delta$. But the true stiffness may be anywhere from
        $(1 - \epsilon)k$ to $(1 + \epsilon)k$, and the true half gap from $\delta$ to $\delta + w$.
        The motor sticks against any torque up to $\tau_c$. Find the largest possible value of the error
        $\theta_\text{ref} - \theta_l$. Do not assume that $\epsilon$ is small.
        """,
        symbols=[
            ck.Variable(tau_j, "N m", "joint torque"),
            STIFFNESS,
            HALF_GAP,
            ck.Variable(epsilon, "", "relative spread of the stiffness"),
            ck.Variable(w, "rad", "wear"),
            "n",
            "tau_c",
            ck.Variable(k_p, "N m/rad", "controller's gain"),
        ],
        model=joint,
        assume=[epsilon < 1],
        reference=w + tau_j * epsilon / (k * (1 - epsilon)) + n * tau_c / k_p,
        mistakes=[
            Mistake(
                "small-spread",
                w + tau_j * epsilon / k + n * tau_c / k_p,
                "That holds only for a small spread. The wind-up goes as one over the stiffness.",
            ),
            Mistake(
                "stiff-corner",
                w + tau_j * epsilon / (k * (1 + epsilon)) + n * tau_c / k_p,
                "Which leaves the arm further behind, a stiffer joint or a softer one?",
            ),
            Mistake(
                "friction-not-reflected",
                w + tau_j * epsilon / (k * (1 - epsilon)) + tau_c / k_p,
                "The gain gives a torque at the gearbox's output, but the friction acts on the motor.",
            ),
        ],
        hints=[
            r"The arm is at $\theta_m/n$ minus the true lead, but the aim allows for the assumed lead.",
            r"How far short of its aim can $\theta_m/n$ be while the motor stays stuck?",
            "Take each uncertain value to the end of its range that leaves the arm furthest behind.",
        ],
    ),
]
