"""Exercises for lesson 08: simulating with confidence."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from scipy.integrate import solve_ivp
from sympy.physics.vector import dynamicsymbols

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
from coursekit.course import lesson08
from coursekit.modelling.notation import t

Rates = Callable[[float, Any], Any]

x = dynamicsymbols("x")
m, c, k, h, J, t_s, e_1, e_2 = sp.symbols("m c k h J t_s e_1 e_2", positive=True)
u, tau, x_0, v_0 = sp.symbols("u tau x_0 v_0", real=True)
v, a = x.diff(t), x.diff(t, 2)

MASS, STIFFNESS = ck.Variable(m, "kg", "mass"), ck.Variable(k, "N/m", "stiffness")
STEP = ck.Variable(h, "s", "step")

v_1 = v_0 - h * (c * v_0 + k * x_0) / m
x_1 = x_0 + h * v_0
fast_rate, slow_rate = ((c + sign * sp.sqrt(c**2 - 4 * m * k)) / (2 * m) for sign in (1, -1))


def _arm(
    t: float, y: Any, tau: float, J: float, b: float, m: float, g: float, l: float
) -> list[float]:
    return [y[1], (tau - b * y[1] - m * g * l * np.sin(y[0])) / J]


def _rk4(f: Rates, t0: float, y0: Any, t_end: float, n: int, slip: str = "") -> Any:
    """Return the state after n steps of RK4, made with the named slip."""
    h, y = (t_end - t0) / n, y0
    ahead = 0.0 if slip == "frozen-time" else h
    for i in range(n):
        now = i * h + (0.0 if slip == "clock-from-zero" else t0)
        k1 = f(now, y)
        k2 = f(now + ahead / 2, y + h / 2 * k1)
        k3 = f(now + ahead / 2, y + h / 2 * (k1 if slip == "stale-slope" else k2))
        k4 = f(now + ahead, y + h * k3)
        plain = slip == "equal-weights"
        y = y + h * ((k1 + k2 + k3 + k4) / 4 if plain else (k1 + 2 * k2 + 2 * k3 + k4) / 6)
    return y


def shaken_arm(t: float, y: Any) -> Any:
    """Return the rates of an arm under a torque that varies with time."""
    return np.array([y[1], 4 * np.cos(3 * t) - 0.5 * y[1] - 9 * np.sin(y[0])])


def fan(t: float, y: Any) -> Any:
    """Return the acceleration of a fan whose torque is ramped up."""
    return 5 * t - 0.3 * y**2


def _kicked_rates(t: float, y: Any, torque: Callable[[float], float]) -> list[float]:
    return [y[1], (torque(t) - 0.01 * y[1] - 0.5 * np.sin(y[0])) / 0.002]


def _kicked(t_on: float, t_off: float, **settings: Any) -> float:
    """Return the arm's final angle, restarting the solver at both edges of the pulse."""
    y = [0.3, 0.0]
    for start, stop, torque in ((0.0, t_on, 0.0), (t_on, t_off, 2.0), (t_off, 0.1, 0.0)):
        constant = (lambda _, torque=torque: torque,)
        y = solve_ivp(_kicked_rates, (start, stop), y, args=constant, **settings).y[:, -1]
    return float(y[0])


def _kicked_across(t_on: float, t_off: float, **settings: Any) -> float:
    """Return the arm's final angle, from one call that steps across the pulse."""
    pulse = (lambda time: 2.0 if t_on <= time < t_off else 0.0,)
    return float(solve_ivp(_kicked_rates, (0, 0.1), [0.3, 0.0], args=pulse, **settings).y[0, -1])


def _yoke(share: float) -> Callable[..., list[float]]:
    """Return the Scotch yoke's rates, with the term in ω² multiplied by `share`."""

    def rates(
        t: float, y: Any, tau: float, J_c: float, m: float, r: float, b: float, c: float, k: float
    ) -> list[float]:
        theta, omega = y
        gain, curve = -r * np.sin(theta), -r * np.cos(theta)
        force = k * r * np.cos(theta) + c * gain * omega
        load = share * m * gain * curve * omega**2 + b * omega + force * gain
        return [omega, (tau - load) / (J_c + m * gain**2)]

    return rates


QUESTIONS = [
    FunctionQuestion(
        id="arm-first-order-form",
        title="An arm, ready for a solver",
        figure=lesson08.swinging_arm,
        level=1,
        section="First-order form",
        text=r"""
        A motor swings an arm against gravity. With $\theta$ measured from straight down, and $J$
        the whole inertia about the pivot,
        $J\ddot\theta + b\dot\theta + mgl\sin\theta = \tau$. The state is
        $y = [\theta, \dot\theta]$. Write the function that returns $\dot y$.
        """,
        signature="arm_rates(t, y, tau, J, b, m, g, l)",
        reference=_arm,
        cases=[
            (0.0, np.array([0.4, 2.0]), 1.5, 0.2, 0.05, 1.2, 9.81, 0.3),
            (1.0, np.array([2.5, -3.0]), 0.0, 0.5, 0.3, 2.0, 9.81, 0.45),
            (2.0, np.array([-1.0, 0.5]), -0.8, 0.04, 0.01, 0.5, 1.62, 0.2),
        ],
        mistakes=[
            Mistake(
                "rates-swapped",
                lambda *given: _arm(*given)[::-1],
                "The rates must come in the order of the state: first the angle's, then the speed's.",
            ),
            Mistake(
                "angle-for-its-rate",
                lambda t, y, *given: [y[0], _arm(t, y, *given)[1]],
                "The first entry is how fast the angle changes, not the angle itself.",
            ),
            Mistake(
                "torque-for-acceleration",
                lambda t, y, tau, J, *given: _arm(t, y, tau, 1.0, *given),
                "The second entry is a net torque, and the solver needs an acceleration.",
            ),
        ],
        hints=[
            r"Return two numbers: the rate of $\theta$, and the rate of $\dot\theta$.",
            r"The first is already in `y`. For the second, solve the equation for $\ddot\theta$.",
        ],
    ),
    NumberQuestion(
        id="two-euler-steps",
        title="Two steps by hand",
        level=1,
        section="Euler's method",
        text=r"""
        A mass obeys $m\ddot x + c\dot x + kx = 0$, and starts at $x_0$ with the velocity $v_0$.
        Take two steps of Euler's method. What position $x$ do they give?
        """,
        given=[
            ck.Parameter(m, "kg", "mass", 2.0),
            ck.Parameter(c, "N s/m", "damping", 8.0),
            ck.Parameter(k, "N/m", "stiffness", 200.0),
            ck.Parameter(x_0, "m", "position", 0.1),
            ck.Parameter(v_0, "m/s", "velocity", 0.4),
            ck.Parameter(h, "s", "step", 0.05),
        ],
        vary="c x_0",
        reference=x_1 + h * v_1,
        unit="m",
        mistakes=[
            Mistake("one-step", x_1, "That is the position after one step. Take another."),
            Mistake(
                "speed-not-updated",
                x_0 + 2 * h * v_0,
                "The velocity is part of the state, and the first step changes it too.",
            ),
            Mistake(
                "new-speed-used",
                x_0 + 2 * h * v_1 - h**2 * (c * v_1 + k * (x_0 + h * v_1)) / m,
                "You moved the mass with its new velocity. Euler's method takes both rates from "
                "the start of the step.",
            ),
        ],
        hints=[
            "Find the acceleration at the start. One step then updates both $x$ and $v$.",
            "$x_1 = x_0 + h v_0$ and $v_1 = v_0 + h a_0$. The second step moves the mass with $v_1$.",
        ],
    ),
    EquationQuestion(
        id="read-a-block-diagram",
        title="Read a block diagram",
        figure=lesson08.pulled_mass_diagram,
        level=1,
        section="The block diagram",
        text="""
        The block diagram models a mass at $x$, pulled along by a spring whose far end is at $u$.
        Each grey block multiplies its input by what is written on it, and each blue block
        integrates. Write the differential equation that the diagram solves.
        """,
        symbols=[
            ck.Variable(x, "m", "position of the mass"),
            ck.Variable(u, "m", "position of the spring's end"),
            MASS,
            ck.Variable(c, "N s/m", "damping"),
            STIFFNESS,
        ],
        reference=sp.Eq(m * a + c * v + k * x, k * u),
        mistakes=[
            Mistake(
                "input-as-force",
                sp.Eq(m * a + c * v + k * x, u),
                "The input is a position, not a force. Follow it: it passes through a block too.",
            ),
            Mistake(
                "feedback-added",
                sp.Eq(m * a - c * v - k * x, k * u),
                "Both feedback wires enter their junctions with a minus sign.",
            ),
        ],
        hints=[
            "Work backwards from $x$. What goes into an integrator is the rate of what comes out.",
            r"Now work forwards from $u$, labelling each wire, until you reach the one that is $\ddot x$.",
        ],
    ),
    FunctionQuestion(
        id="write-rk4",
        title="Write RK4",
        section="Build RK4",
        text="""
        Close the lesson, and write the classical Runge-Kutta method yourself. Start from the state
        `y0` at the time `t0`, which need not be zero. Take `n` equal steps to `t_end`, and return
        the final state alone. Both `y0` and the result of `f(t, y)` are NumPy arrays. Leave `y0`
        itself unchanged.
        """,
        signature="rk4(f, t0, y0, t_end, n)",
        reference=_rk4,
        cases=[
            (shaken_arm, 0.0, np.array([1.0, 0.5]), 0.4, 1),
            (shaken_arm, 1.0, np.array([-0.5, 2.0]), 3.0, 8),
            (fan, 0.5, np.array([1.0]), 2.0, 5),
        ],
        mistakes=[
            Mistake(slip, partial(_rk4, slip=slip), message)
            for slip, message in {
                "frozen-time": "Each slope belongs to its own time: the start, the middle or the end.",
                "clock-from-zero": "Your clock starts at zero, but this run starts at t0.",
                "stale-slope": "Each trial state is reached along the slope found just before it.",
                "equal-weights": "The four slopes do not count equally.",
            }.items()
        ],
        hints=[
            "The step is `h = (t_end - t0) / n`, and step number `i` starts at `t0 + i * h`.",
            "Take one slope at the start, two in the middle and one at the end, each from the last.",
            "The weights are Simpson's. Write `y = y + ...`, since `+=` would change `y0`.",
        ],
    ),
    NumberQuestion(
        id="step-for-accuracy",
        title="How small a step?",
        section="Measure the order",
        text="""
        RK4 with the step $h$ gives a smooth model the error $e_1$, and halving the step divides
        that by 16. What is the largest step that brings the error down to $e_2$?
        """,
        given=[
            ck.Parameter(h, "s", "step", 0.004),
            ck.Parameter(e_1, "rad", "present error", 5e-4),
            ck.Parameter(e_2, "rad", "wanted error", 1e-6),
        ],
        vary="h e_1 e_2",
        reference=h * (e_2 / e_1) ** sp.Rational(1, 4),
        unit="s",
        mistakes=[
            Mistake(
                "first-order",
                h * e_2 / e_1,
                "That is what a first-order method would need. RK4's error falls much faster.",
            ),
            Mistake(
                "local-error",
                h * (e_2 / e_1) ** sp.Rational(1, 5),
                "The fifth power is for one step. A smaller step also means more of them.",
            ),
            Mistake(
                "whole-halvings",
                h / 8,
                "That step is small enough, but not the largest. You need not go by halves.",
            ),
        ],
        hints=[
            "Write the error as $C h^p$. What is $p$, if halving $h$ divides it by 16?",
            "Divide the equation for the new step by that for the old one, and $C$ cancels.",
        ],
    ),
    ExpressionQuestion(
        id="euler-energy-growth",
        title="Energy from Euler's method",
        section="Stable is not accurate",
        text=r"""
        Euler's method, with the step $h$, is applied to the undamped oscillator
        $m\ddot x + kx = 0$. Each step multiplies the energy $\frac12 m\dot x^2 + \frac12 kx^2$ by
        the same factor. Find that factor.
        """,
        symbols=[MASS, STIFFNESS, STEP],
        reference=1 + h**2 * k / m,
        mistakes=[
            Mistake(
                "energy-conserved",
                sp.S.One,
                "The true motion keeps its energy. Euler's method leaves along the tangent, and does not.",
            ),
            Mistake(
                "amplitude-factor",
                sp.sqrt(1 + h**2 * k / m),
                "That is how the amplitude grows, and the energy goes as its square.",
            ),
            Mistake(
                "gain-alone",
                h**2 * k / m,
                "That is the fraction gained. The question asks for new energy over old.",
            ),
        ],
        hints=[
            "One step takes $(x, v)$ to $(x + hv,\\ v - hkx/m)$.",
            "Put those into the energy and multiply out. The terms in $xv$ cancel.",
        ],
    ),
    NumberQuestion(
        id="door-closer-step",
        title="A stiff door closer",
        section="Stiffness",
        text=r"""
        A door closer behaves as $m\ddot x + c\dot x + kx = 0$, and is heavily overdamped. RK4 is
        stable on a motion $e^{st}$, with $s$ real and negative, while $h|s| < 2.785$. What is the
        largest stable step?
        """,
        given=[
            ck.Parameter(m, "kg", "mass", 0.5),
            ck.Parameter(c, "N s/m", "damping", 400.0),
            ck.Parameter(k, "N/m", "stiffness", 200.0),
        ],
        vary="m c k",
        reference=2.785 / fast_rate,
        unit="s",
        mistakes=[
            Mistake(
                "slow-root",
                2.785 / slow_rate,
                "That suits the slow creep that you can see. The step must suit the other root too.",
            ),
            Mistake(
                "natural-frequency",
                2.785 / sp.sqrt(k / m),
                "An overdamped system does not move at its natural frequency. Find its two roots.",
            ),
            Mistake("euler-limit", 2 / fast_rate, "That is the limit for Euler's method."),
        ],
        hints=[
            "Try $x = e^{st}$. That gives a quadratic for $s$, with two real roots.",
            "The method must be stable for both roots, even one whose motion has died away.",
        ],
    ),
    ChoiceQuestion(
        id="max-step-recipe",
        title="The usual recipe",
        section="Steps in the input",
        text="""
        A motor's torque jumps at a known time. A classmate makes one call to `solve_ivp`, with
        `max_step=1e-4` and the default tolerances, and is out by 0.0003 rad after 5,000 steps.
        Which of these statements are true?
        """,
        options=[
            Option(
                "The error is rounding, which has built up over so many steps.",
                "Rounding costs about one part in 10¹⁶ a step, far too little even after 5,000.",
            ),
            Option(
                "Nearly all of the error is made in one step.",
                "The step that holds the jump gets the impulse wrong, and the rest carry that along.",
                correct=True,
            ),
            Option(
                "A `max_step` ten times smaller would divide the error by 10,000 or more.",
                "A method has its high order only where the input is smooth. Across a jump the "
                "error goes roughly as the step itself.",
            ),
            Option(
                "Restarting at the jump, with tight tolerances, would be more accurate in fewer steps.",
                "After a restart each stretch is smooth, so long steps are accurate again.",
                correct=True,
            ),
            Option(
                "Adding the time of the jump to `t_eval` would remove the error.",
                "t_eval only says where to report. The solver takes the same steps, and interpolates.",
            ),
        ],
        hints=[
            "What does a Runge-Kutta method assume about the slope within one step?",
            "Run the lesson's experiment with each change, and see.",
        ],
    ),
    FunctionQuestion(
        id="kicked-arm",
        title="A short kick",
        section="Steps in the input",
        text=r"""
        An arm obeys $0.002\,\ddot\theta + 0.01\,\dot\theta + 0.5\sin\theta = \tau$ in SI units. It
        is released from rest at $\theta = 0.3$ rad when $t = 0$. The torque is 2 N·m from `t_on` to
        `t_off`, where $0 < t_{on} < t_{off} < 0.1$ s, and zero otherwise. Use `solve_ivp` to
        return $\theta$ at $t = 0.1$ s, right to one part in a million.
        """,
        signature="final_angle(t_on, t_off)",
        reference=partial(_kicked, method="DOP853", rtol=1e-12, atol=1e-14),
        cases=[(0.02, 0.03), (0.04137, 0.04291), (0.06113, 0.06118)],
        mistakes=[
            Mistake(
                "small-max-step",
                partial(_kicked_across, max_step=1e-4),
                "A small max_step still steps across each jump, and can miss a short pulse altogether.",
            ),
            Mistake(
                "straight-across",
                _kicked_across,
                "The solver knows the torque only at the times that it tries. Tell it where the jumps are.",
            ),
            Mistake(
                "pulse-missed",
                partial(_kicked_across, rtol=1e-10, atol=1e-12),
                "Tight tolerances cannot help with a pulse that falls between the times the solver tries.",
            ),
            Mistake(
                "default-tolerances",
                _kicked,
                "The restarts are right, but the default tolerances ask for only three digits.",
                "Adaptive solvers",
            ),
        ],
        hints=[
            "There are three stretches of time, and in each the torque is a constant.",
            "Call `solve_ivp` once for each. The last state of one, `.y[:, -1]`, starts the next.",
            "Give each call its own constant torque, with no `if`, and set `rtol=1e-10, atol=1e-12`.",
        ],
    ),
    ExpressionQuestion(
        id="rk4-across-a-jump",
        title="The price of one bad step",
        level=3,
        section="Steps in the input",
        text=r"""
        A flywheel with no friction is at rest at $t = 0$. At the time $t_s$ the torque on it jumps
        from zero to $\tau$. RK4 takes one step from $0$ to $h$, and the jump falls in the first
        half: $0 < t_s < h/2$. Find the error in the speed at $t = h$, as RK4's value minus the true one.
        """,
        symbols=[
            ck.Variable(tau, "N m", "torque"),
            ck.Variable(J, "kg m^2", "inertia"),
            STEP,
            ck.Variable(t_s, "s", "time of the jump"),
        ],
        assume=[t_s < h / 2],
        reference=tau / J * (t_s - h / 6),
        mistakes=[
            Mistake(
                "second-half",
                tau / J * (t_s - 5 * h / 6),
                "That is for a jump in the second half. Here the two middle slopes see the torque too.",
            ),
            Mistake(
                "speed-for-error",
                5 * h * tau / (6 * J),
                "That is RK4's speed. Now subtract the true one.",
            ),
            Mistake(
                "jump-at-the-end",
                h * tau / (6 * J),
                "That is the lesson's error, for a jump at the very end of the step. Here more "
                "of the slopes see the torque, and so does the true flywheel.",
            ),
            Mistake(
                "torque-all-along",
                -h * tau / (6 * J),
                "The true torque acts for only a part of the step.",
            ),
        ],
        hints=[
            r"Each of the four slopes is either 0 or $\tau/J$. At what times are they taken?",
            r"The true speed is $\tau/J$ times the time for which the torque has acted.",
        ],
    ),
    FunctionQuestion(
        id="planted-yoke-bug",
        title="Find the planted bug",
        figure=lesson08.scotch_yoke,
        level=3,
        section="The energy audit",
        text=r"""
        In a Scotch yoke a crank $J_c$, with the torque $\tau$ and damping $b$, moves a slider $m$ as
        $x = r\cos\theta$. A spring, relaxed at $x = 0$, and a damper act on the slider. The state is
        $[\theta, \dot\theta]$. RK4 converges on the function below with order 4, yet the energy
        audit does not close, unless $m = 0$. Find the one bug, and hand in the mended function.

        ```python
        def yoke_rates(t, y, tau, J_c, m, r, b, c, k):
            theta, omega = y
            x = r * np.cos(theta)
            gain = -r * np.sin(theta)
            inertia = J_c + m * gain**2
            inertia_slope = -2 * m * r**2 * np.sin(theta) * np.cos(theta)
            force = k * x + c * gain * omega
            load = inertia_slope * omega**2 / 2 + b * omega + force * gain
            return [omega, (tau - load) / inertia]
        ```
        """,
        signature="yoke_rates(t, y, tau, J_c, m, r, b, c, k)",
        reference=_yoke(1),
        cases=[
            (0.0, np.array([0.7, 20.0]), 0.02, 3e-4, 0.3, 0.02, 2e-4, 3.0, 50.0),
            (0.5, np.array([2.2, -35.0]), 0.0, 1e-4, 1.1, 0.03, 5e-4, 8.0, 120.0),
            (1.0, np.array([4.0, 9.0]), -0.1, 8e-4, 0.6, 0.05, 0.0, 1.0, 20.0),
        ],
        mistakes=[
            Mistake(
                "bug-still-there",
                _yoke(-1),
                "The bug is still there. Which lines stop mattering when the slider has no mass?",
            ),
            Mistake(
                "term-dropped",
                _yoke(0),
                "The inertia does change with the angle, so the term in ω² has to stay.",
            ),
            Mistake(
                "half-dropped",
                _yoke(2),
                "The term in ω² is now twice too large. The half comes from the kinetic energy.",
            ),
        ],
        hints=[
            "Convergence clears the solver, so the fault is in the equation. Only two lines hold $m$.",
            r"From $\theta = 0$ to $\pi/2$, does the equivalent inertia grow or shrink?",
            "Differentiate `inertia` by hand, and compare.",
        ],
    ),
]
