"""Exercises for lesson 11: linearisation and state space."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import brentq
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
from coursekit.course import lesson11
from coursekit.modelling.notation import t

pendulum = ck.mechanisms.pendulum()
crank = ck.mechanisms.crank_slider(free_length=0.08)

theta, m, l, b, g, tau = pendulum.symbols("theta m l b g tau")
r, k, x_0 = crank.symbols("r k x_0")
m_1, m_2, c, l_0 = sp.symbols("m_1 m_2 c l_0", positive=True)
k_m, x_e, i_e, theta_0, theta_1 = sp.symbols("k_m x_e i_e theta_0 theta_1", positive=True)
F, theta_e = sp.symbols("F theta_e", real=True)
x = dynamicsymbols("x")

GRAVITY = ck.Variable(g, "m/s^2", "gravity")
CRANE = [
    ck.Variable(m_1, "kg", "trolley mass"),
    ck.Variable(m_2, "kg", "load mass"),
    ck.Variable(l, "m", "rope length"),
    GRAVITY,
]

held_angle = sp.asin(tau / (m * g * l))
sensor_row = sp.Matrix([[-g * sp.cos(theta_e), -b / (m * l), 1 / (m * l)]])
inner_curvature = r * (1 - r / l)

Rates = Callable[[Any, float], Any]


def _levitator(stiffness: sp.Expr, push: sp.Expr) -> sp.Matrix:
    return sp.Matrix([[0, 1, 0], [stiffness, 0, push]])


def _crane(trolley: sp.Expr, swing: sp.Expr) -> sp.Matrix:
    return sp.Matrix([[0, 0, 1, 0], [0, 0, 0, 1], [0, trolley, 0, 0], [0, swing, 0, 0]])


def _carriage(spring_force: sp.Expr) -> sp.Eq:
    return sp.Eq(m * x.diff(t, 2) + c * x.diff(t) + spring_force, F)


def _within_a_tenth(x_e: float, side: int) -> float:
    """Return how far the ball can move down (1) or up (-1) before the net force is 10% out."""

    def excess(share: float) -> float:
        true, linear = 1 - (1 + side * share) ** -2, 2 * side * share
        return abs(linear / true - 1) - 0.1

    return x_e * float(brentq(excess, 1e-4, 0.5))


def _state_matrix(rates: Rates, state: Any, u: float) -> np.ndarray:
    nudges = 1e-6 * np.eye(len(state))
    return np.transpose([(rates(state + e, u) - rates(state - e, u)) / 2e-6 for e in nudges])


def _held_pendulum(state: Any, u: float) -> np.ndarray:
    return np.array([state[1], u - 0.5 * state[1] - 9.81 * np.sin(state[0])])


def _hardening_spring(state: Any, u: float) -> np.ndarray:
    return np.array([state[1], u - 2 * state[1] - 4 * state[0] - 3 * state[0] ** 3])


def _levitated_ball(state: Any, u: float) -> np.ndarray:
    return np.array([state[1], 9.81 - (u / (1 + state[0])) ** 2])


def _motor_and_pendulum(state: Any, u: float) -> np.ndarray:
    angle, speed, current = state
    return np.array([speed, 2 * current - 8 * np.sin(angle), u - 5 * current - 3 * speed])


QUESTIONS = [
    ChoiceQuestion(
        id="what-poles-promise",
        title="What the poles promise",
        level=1,
        section="Poles and local stability",
        text="""
        A smooth nonlinear machine is linearised about three of its equilibria. The poles, in 1/s,
        are $-1 \\pm 4i$ at P, $-6$ and $+0.5$ at Q, and $\\pm 3i$ at R. Which statements about the
        *nonlinear* machine follow from that?
        """,
        options=[
            Option(
                "After a small enough nudge from P, it swings and returns to P.",
                "Both poles at P have a negative real part, and their imaginary part is a swing.",
                correct=True,
            ),
            Option(
                "It returns to P after a push of any size.",
                "The poles come from the tangent at P, which knows nothing of what lies far away.",
            ),
            Option(
                "Q is stable, because the negative pole is much the larger.",
                "Each pole has a motion of its own. One dying quickly does not stop another growing.",
            ),
            Option(
                "Q is unstable.",
                "One pole with a positive real part is enough, however slow it is.",
                correct=True,
            ),
            Option(
                "After a small nudge from R, it swings for ever at a constant amplitude.",
                "The linear model does. With no real part to outweigh them, the dropped terms "
                "could slowly feed the real swing, or drain it.",
            ),
        ],
        hints=[
            "Each pole $s$ brings a motion $e^{st}$. Which of these motions grow?",
            "The linear model speaks only for small departures, and not at all in the marginal case.",
        ],
    ),
    NumberQuestion(
        id="held-pendulum-frequency",
        title="A pendulum held aside",
        figure=ck.mechanisms.pendulum,
        level=1,
        section="Replace the curve by its tangent",
        text="""
        A constant torque holds an undamped pendulum aside, with its bob below the level of the
        pivot. The bob is given a small nudge. At what angular frequency does it swing?
        """,
        given=[
            ck.Parameter(m, "kg", "bob mass", 2.0),
            ck.Parameter(l, "m", "rod length", 0.5),
            ck.Parameter(tau, "N m", "holding torque", 8.0),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        # The mass and the length stay, or the torque could be more than gravity can balance.
        vary="tau",
        reference=sp.sqrt(g * sp.cos(held_angle) / l),
        unit="rad/s",
        mistakes=[
            Mistake(
                "tangent-at-the-bottom",
                sp.sqrt(g / l),
                "That is the frequency about the bottom. Gravity's torque has another slope where "
                "this bob rests.",
            ),
            Mistake(
                "small-rest-angle",
                sp.sqrt(g * sp.cos(tau / (m * g * l)) / l),
                "Only the departures are small. Find the rest angle from the full equation.",
                "Find the equilibria",
            ),
        ],
        hints=[
            "First find the angle at which gravity balances the torque.",
            r"The stiffness is the slope of $mgl\sin\theta$ at that angle, and the inertia is $ml^2$.",
        ],
    ),
    ExpressionQuestion(
        id="bob-acceleration-output",
        title="An output with a direct term",
        figure=ck.mechanisms.pendulum,
        section="State space",
        text=r"""
        The pendulum obeys $ml^2\ddot\theta + b\dot\theta + mgl\sin\theta = \tau$, and is held at
        $\theta_e$. The state is $z = (\Delta\theta, \Delta\dot\theta)$ and the input is
        $u = \Delta\tau$. A camera follows the bob's horizontal position $x = l\sin\theta$, and
        reports its acceleration, $y = \ddot x$. Linearise this output, and give $C$ and $D$ side
        by side, as one row $[C_1,\ C_2,\ D]$.
        """,
        model=pendulum,
        symbols=["m", "l", "b", "g", ck.Variable(theta_e, "rad", "rest angle")],
        reference=sp.cos(theta_e) * sensor_row,
        mistakes=[
            Mistake(
                "along-the-arc",
                sensor_row,
                "That is the acceleration along the arc. Only part of it is horizontal.",
            ),
            Mistake(
                "no-direct-term",
                sp.cos(theta_e) * sp.Matrix([[*sensor_row[:2], 0]]),
                "A jump in the torque changes an acceleration at once, before the state has moved.",
            ),
            Mistake(
                "position-for-acceleration",
                sp.Matrix([[l * sp.cos(theta_e), 0, 0]]),
                "That output is the position. The camera reports its second derivative.",
            ),
        ],
        hints=[
            r"Differentiate $x$ twice. Which term is a product of two small quantities?",
            r"An output may use only $z$ and $u$. Replace $\Delta\ddot\theta$ by the linear equation of motion.",
        ],
    ),
    NumberQuestion(
        id="clock-daily-loss",
        title="A clock that swings too far",
        section="The small-angle error",
        text=r"""
        A pendulum clock keeps perfect time while it swings to $\theta_0$ on each side of the
        vertical. After a service it swings to $\theta_1$ on each side. How much time does it now
        lose in 24 hours? Give a loss as a positive number.
        """,
        given=[
            ck.Parameter(theta_0, "deg", "old amplitude", 3.0),
            ck.Parameter(theta_1, "deg", "new amplitude", 6.0),
        ],
        vary="theta_0 theta_1",
        reference=86400 * (sp.rad(theta_1) ** 2 - sp.rad(theta_0) ** 2) / 16,
        unit="s",
        positive="slow",
        per="day",
        tolerance=0.02,
        mistakes=[
            Mistake(
                "regulated-at-zero",
                86400 * sp.rad(theta_1) ** 2 / 16,
                "The clock was set right at its old amplitude, and not for a vanishing swing.",
            ),
            Mistake(
                "square-of-the-change",
                86400 * sp.rad(theta_1 - theta_0) ** 2 / 16,
                "Find each period separately. A difference of squares is not the square of the "
                "difference.",
            ),
            Mistake(
                "linear-model",
                sp.S.Zero,
                "Only in the linear model is the period the same for every amplitude.",
            ),
        ],
        hints=[
            "A clock counts swings. If each takes 0.1% longer, it loses 0.1% of the day.",
            "Use the rule of thumb for the period at each amplitude, with the angles in radians.",
        ],
    ),
    ExpressionQuestion(
        id="dead-centre-stiffness",
        title="Stiffness with no gain",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": 1.0},
        section="The crank-slider about a rest point",
        text=r"""
        A crank-slider has $x = r\cos\theta + \sqrt{l^2 - r^2\sin^2\theta}$ and a spring that
        relaxes at $x = x_0$, so that $V = \tfrac12 k(x - x_0)^2$. With no torque it can rest at
        the inner dead centre, $\theta = \pi$. Find the stiffness $k_\mathrm{eq}$ there, in
        $J_\mathrm{eq}\Delta\ddot\theta + b_\mathrm{eq}\Delta\dot\theta + k_\mathrm{eq}\Delta\theta = \Delta\tau$.
        """,
        model=crank,
        symbols="k r l x_0",
        reference=k * (l - r - x_0) * inner_curvature,
        mistakes=[
            Mistake(
                "reflected-only",
                sp.S.Zero,
                "The gain is zero here, but the spring carries a force, and its lever arm changes "
                "as the crank turns.",
            ),
            Mistake(
                "zero-free-length",
                k * (l - r) * inner_curvature,
                "This spring's force is not k·x. Measure its stretch from where it relaxes.",
            ),
            Mistake(
                "outer-dead-centre",
                -k * (l + r - x_0) * r * (1 + r / l),
                "That is the stiffness at the other dead centre, where the slider is furthest out.",
            ),
            Mistake(
                "endless-rod",
                k * (l - r - x_0) * r,
                "The square root has no slope at a dead centre, but it does have curvature.",
            ),
        ],
        hints=[
            r"The spring's torque is $k(x - x_0)\,x'$. Differentiate it with the product rule.",
            r"You need $x$, $x'$ and $x''$ at $\theta = \pi$. One of them is zero.",
        ],
    ),
    FunctionQuestion(
        id="state-matrix-by-differences",
        title="A matrix without algebra",
        section="State space",
        text=r"""
        Often a model exists only as code. Here `rates(state, u)` takes a NumPy array of any length
        and a number, and returns the state's rates of change as an array. Write a function that
        returns the matrix $A$ at the given equilibrium, by nudging one entry of the state at a
        time. Nudge a copy, and leave `state` itself alone. A nudge of $10^{-6}$ suits these models.
        """,
        signature="state_matrix(rates, state, u)",
        reference=_state_matrix,
        cases=[
            (_held_pendulum, np.array([np.pi, 0.0]), 0.0),
            (_held_pendulum, np.array([1.0, 0.0]), 9.81 * np.sin(1.0)),
            (_hardening_spring, np.array([2.0, 0.0]), 32.0),
            (_levitated_ball, np.array([1.0, 0.0]), 2 * np.sqrt(9.81)),
            (_motor_and_pendulum, np.array([np.pi / 6, 0.0, 2.0]), 10.0),
        ],
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "transposed",
                lambda rates, state, u: _state_matrix(rates, state, u).T,
                "Nudging one entry of the state gives a column of A, and not a row.",
            ),
            Mistake(
                "slopes-at-the-origin",
                lambda rates, state, u: _state_matrix(rates, 0 * state, u),
                "These are the slopes at zero. Add each nudge to the equilibrium.",
            ),
        ],
        hints=[
            r"$A_{ij}$ is the change in rate $i$, divided by the nudge in state $j$ that caused it.",
            "The rows of `1e-6 * np.eye(len(state))` are the nudges. Try each forwards and backwards.",
            "`np.column_stack` makes a matrix from a list of its columns.",
        ],
    ),
    EquationQuestion(
        id="cross-spring-linearised",
        title="A spring across the motion",
        figure=lesson11.cross_spring,
        section="The crank-slider about a rest point",
        text=r"""
        A carriage of mass $m$ runs on a level rail, with viscous damping $c$, and a force $F$
        pushes it in the direction of $x$. A spring of stiffness $k$ and free length $l_0$ joins it
        to a fixed pin. At $x = 0$ the spring is at right angles to the rail, and is stretched to
        the length $l$. Derive the equation of motion, and linearise it about $x = 0$, $F = 0$.
        Write plain $x$ and $F$ for the departures.
        """,
        symbols=[
            ck.Variable(x, "m", "position"),
            ck.Variable(m, "kg", "mass"),
            ck.Variable(c, "N s/m", "damping"),
            ck.Variable(k, "N/m", "stiffness"),
            ck.Variable(l, "m", "spring's length at x = 0"),
            ck.Variable(l_0, "m", "free length"),
            ck.Variable(F, "N", "force"),
        ],
        reference=_carriage(k * (1 - l_0 / l) * x),
        mistakes=[
            Mistake(
                "spring-along-the-rail",
                _carriage(k * x),
                "That spring lies along the rail. A small move hardly changes this one's length, "
                "but it does change its direction.",
            ),
            Mistake(
                "preload-dropped",
                _carriage(sp.S.Zero),
                "The spring's length has no slope at x = 0. But it already carries a force, and "
                "that force tilts as the carriage moves.",
            ),
            Mistake(
                "spring-pushes",
                _carriage(k * (l_0 / l - 1) * x),
                "A stretched spring pulls towards its pin. Does that bring the carriage back?",
            ),
            Mistake(
                "not-linearised",
                _carriage(k * (1 - l_0 / sp.sqrt(l**2 + x**2)) * x),
                "That is the true equation. Now replace the curve by its tangent.",
                "Replace the curve by its tangent",
            ),
        ],
        hints=[
            "Find the spring's length at any $x$, and from that its tension.",
            "Only the part of the tension along the rail moves the carriage. Find its slope at $x = 0$.",
            "Test your result: a spring that is relaxed at $x = 0$ should give no stiffness there.",
        ],
    ),
    ExpressionQuestion(
        id="levitator-matrices",
        title="A and B for a floating ball",
        figure=lesson11.levitator,
        section="State space",
        text=r"""
        An electromagnet holds a steel ball in the air. With the gap $x$ measured *downward* and
        the current $i$, the ball obeys $m\ddot x = mg - k_m i^2/x^2$. A positive current $i_e$
        holds it at the gap $x_e$. Take $z = (\Delta x, \Delta\dot x)$ and $u = \Delta i$, and give
        $A$ and $B$ side by side, as $[[A_{11}, A_{12}, B_1],\ [A_{21}, A_{22}, B_2]]$.
        """,
        symbols=[
            ck.Variable(m, "kg", "ball mass"),
            GRAVITY,
            ck.Variable(x_e, "m", "gap at rest"),
            ck.Variable(i_e, "A", "holding current"),
        ],
        # With k_m as shorthand, an answer is right whether or not it uses the balance of forces.
        shorthand={ck.Variable(k_m, "N m^2/A^2", "magnet constant"): m * g * x_e**2 / i_e**2},
        reference=_levitator(2 * g / x_e, -2 * g / i_e),
        mistakes=[
            Mistake(
                "magnet-as-spring",
                _levitator(-2 * g / x_e, -2 * g / i_e),
                "Let the ball sink a little. Does the magnet then pull harder, like a spring, or less?",
            ),
            Mistake(
                "current-pushes-down",
                _levitator(2 * g / x_e, 2 * g / i_e),
                "More current pulls the ball up, and the gap is measured downward.",
            ),
            Mistake(
                "force-for-acceleration",
                _levitator(2 * m * g / x_e, -2 * m * g / i_e),
                "Those are the slopes of the force. The second row must give an acceleration.",
            ),
            Mistake(
                "chord-for-tangent",
                _levitator(g / x_e, -g / i_e),
                "The slope of a square is not its value divided by the variable. Differentiate it.",
            ),
        ],
        hints=[
            r"The first row says only that $\Delta x$ changes at the rate $\Delta\dot x$.",
            r"Differentiate $\ddot x$ with respect to $x$, $\dot x$ and $i$. Then put in $x_e$ and $i_e$.",
        ],
    ),
    NumberQuestion(
        id="levitator-valid-range",
        title="How far can the ball move?",
        figure=lesson11.levitator,
        level=3,
        section="The small-angle error",
        text=r"""
        A ball floats at a gap $x$ below an electromagnet with the fixed current $i_e$. The net
        downward force on it is $mg - k_m i_e^2/x^2$, which is zero at $x_e$.
        We shall trust the linear model while its net
        force differs from the true net force by at most 10% of the true one. How far can the ball
        *rise* from $x_e$ before that fails? Give a positive distance.
        """,
        given=[ck.Parameter(x_e, "m", "gap at rest", 0.012)],
        vary="x_e",
        reference=lambda x_e: _within_a_tenth(x_e, -1),
        unit="m",
        tolerance=0.02,
        mistakes=[
            Mistake(
                "sinking",
                lambda x_e: _within_a_tenth(x_e, 1),
                "That is how far it can sink. The curve is not the same on the magnet's side.",
            ),
            Mistake(
                "tenth-of-the-gap",
                lambda x_e: 0.1 * x_e,
                "A tenth of the gap is not a tenth of the force. Compare the curve with its tangent.",
            ),
            Mistake(
                "whole-pull",
                lambda x_e: x_e * brentq(lambda e: (1 + 2 * e) * (1 - e) ** 2 - 0.9, 0, 0.5),
                "That compares the magnet's whole pull. Most of it only cancels the weight, and the "
                "ball is moved by what is left.",
            ),
        ],
        hints=[
            r"Put $x = x_e(1 - \varepsilon)$, and write both net forces as multiples of $mg$.",
            r"The true upward net force is $mg\,[1/(1 - \varepsilon)^2 - 1]$. What is its tangent?",
            r"The tangent is the smaller. Set their ratio to 0.9, and solve for $\varepsilon$.",
        ],
    ),
    ExpressionQuestion(
        id="crane-state-matrix",
        title="The harbour crane",
        figure=lesson11.crane,
        level=3,
        section="Modes",
        text=r"""
        A force $F$ drives a trolley $m_1$, from which a load $m_2$ hangs on a rope of length $l$.
        Both $x$ and $\theta$ count to the right, and Lagrange's method gives

        $$(m_1 + m_2)\,\ddot x + m_2l\cos\theta\,\ddot\theta - m_2l\sin\theta\,\dot\theta^2 = F, \qquad
        \cos\theta\,\ddot x + l\,\ddot\theta + g\sin\theta = 0.$$

        Linearise about rest, with the load hanging straight down and $F = 0$. Give the matrix $A$
        for the state $z = (x, \theta, \dot x, \dot\theta)$, in that order.
        """,
        symbols=CRANE,
        reference=_crane(m_2 * g / m_1, -(m_1 + m_2) * g / (m_1 * l)),
        mistakes=[
            Mistake(
                "fixed-trolley",
                _crane(sp.S.Zero, -g / l),
                "That is a pendulum on a fixed pivot. This rope pulls the trolley along too.",
            ),
            Mistake(
                "accelerations-not-separated",
                _crane(m_2 * g / (m_1 + m_2), -g / l),
                "Both equations hold both accelerations, so they must be solved together.",
            ),
            Mistake(
                "rope-pushes",
                _crane(-m_2 * g / m_1, -(m_1 + m_2) * g / (m_1 * l)),
                "With the load out to the right, which way does the rope pull the trolley?",
            ),
        ],
        hints=[
            r"Put $\cos\theta \approx 1$ and $\sin\theta \approx \theta$, and drop products of small quantities.",
            r"Solve the two linear equations together for $\ddot x$ and $\ddot\theta$.",
            "Test your result: a very heavy trolley should leave the ordinary pendulum.",
        ],
    ),
    ExpressionQuestion(
        id="crane-sway-shape",
        title="The shape of the sway",
        figure=lesson11.crane,
        level=3,
        section="Modes",
        text=r"""
        A free trolley $m_1$ at $x$ carries a load $m_2$ on a rope of length $l$, at the angle
        $\theta$ from straight down. This crane has one mode that oscillates.
        In that mode, how far does the
        trolley move for each radian of swing? Give the ratio $x/\theta$ in the mode's
        eigenvector, with its sign. Both count to the right.
        """,
        symbols=CRANE,
        reference=-m_2 * l / (m_1 + m_2),
        mistakes=[
            Mistake(
                "same-way",
                m_2 * l / (m_1 + m_2),
                "No outside force acts along the rail, so the two cannot both swing to the right.",
            ),
            Mistake(
                "swing-as-position",
                -m_2 * l / m_1,
                "The load rides with the trolley as well as swinging: lθ is only its position "
                "relative to the trolley.",
            ),
            Mistake(
                "fixed-trolley",
                sp.S.Zero,
                "With no force on it the trolley is free to roll, and the rope pulls on it.",
            ),
        ],
        hints=[
            r"In the mode, $\ddot x = -\omega^2 x$ and $\ddot\theta = -\omega^2\theta$.",
            r"The last row of $A$ gives $\omega^2$. The row above then links $x$ to $\theta$.",
        ],
    ),
]
