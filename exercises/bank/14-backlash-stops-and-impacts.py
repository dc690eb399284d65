"""Exercises for lesson 14: backlash, stops and impacts."""

import math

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
from coursekit.course import lesson14
from coursekit.modelling.notation import t

theta_1, theta_2 = dynamicsymbols("theta_1 theta_2")
J, J_1, J_2, n, n_1, n_2, k, l = sp.symbols("J J_1 J_2 n n_1 n_2 k l", positive=True)
delta, delta_1, delta_2, tau_0 = sp.symbols("delta delta_1 delta_2 tau_0", positive=True)
m, M, m_1, m_2, g, H, F = sp.symbols("m M m_1 m_2 g H F", positive=True)
e, omega_0, t_1, t_r, A, f = sp.symbols("e omega_0 t_1 t_r A f", positive=True)
tau, psi, v_1, v_2 = sp.symbols("tau psi v_1 v_2", real=True)

INPUT_INERTIA = ck.Variable(J_1, "kg m^2", "input inertia")
OUTPUT_INERTIA = ck.Variable(J_2, "kg m^2", "output inertia")
RATIO = ck.Variable(n, "", "gear ratio")
STIFFNESS = ck.Variable(k, "N m/rad", "contact stiffness")
HALF_GAP = ck.Variable(delta, "rad", "half gap")
GRAVITY = 9.81
lead = theta_1 / n - theta_2


def _gear_laws(on_output: sp.Expr, on_input: sp.Expr) -> list[sp.Eq]:
    return [
        sp.Eq(J_1 * theta_1.diff(t, 2), tau + on_input),
        sp.Eq(J_2 * theta_2.diff(t, 2), on_output),
    ]


def _torque(psi: float, psi_dot: float, delta: float, k: float, b: float, slip: str = "") -> float:
    """Return the tooth torque by the limited law, or with one named slip in it."""
    side, depth = math.copysign(1, psi), abs(psi) - delta
    if depth <= 0:
        return 0.0
    spring = k * (abs(psi) if slip == "no-offset" else depth)
    damper = b * psi_dot * (1 if slip == "rate-sign" else side)
    push = spring + (damper if slip in ("plain", "no-cap") else min(damper, spring))
    push = push if slip in ("plain", "pulls") else max(0.0, push)
    return push if slip == "one-way" else side * push


def _torque_mistake(slip: str, message: str) -> Mistake:
    return Mistake(slip, lambda *arguments: _torque(*arguments, slip), message)  # type: ignore[call-arg]


def _gear_speeds(reflected: sp.Expr, ratio: sp.Expr, bounce: sp.Expr) -> sp.Matrix:
    """Return both speeds after an input of this reflected inertia strikes an output at rest."""
    impulse = (1 + bounce) * reflected * J_2 / (reflected + J_2) * omega_0 / ratio
    return sp.Matrix([omega_0 - ratio * impulse / reflected, impulse / J_2])


def _landing_time(x_0: float, e: float, m: float, c: float, count: int) -> float:
    """Return the time of a landing from the closed form of each flight, with no ODE solver."""
    decay, terminal = c / m, m * GRAVITY / c

    def height(time: float, start: float, speed: float) -> float:
        return start - (speed + terminal) * math.expm1(-decay * time) / decay - terminal * time

    now, start, speed = 0.0, x_0, 0.0
    for _ in range(count):
        top = math.log1p(speed / terminal) / decay
        flight = brentq(height, top, 100.0, args=(start, speed))
        arrival = (speed + terminal) * math.exp(-decay * flight) - terminal
        now, start, speed = now + flight, 0.0, -e * arrival
    return now


QUESTIONS = [
    ChoiceQuestion(
        id="harder-end-stop",
        title="A harder end stop",
        level=1,
        section="One-sided stops",
        text="""
        A carriage coasts into an undamped rubber stop. The rubber is replaced by a pad that is 100
        times as stiff, and the carriage arrives at the same speed. Which of these are true?
        """,
        options=[
            Option(
                "The peak force is 100 times as large.",
                "That would need the same depth, but the stiffer pad stores the same energy in less.",
            ),
            Option(
                "The peak force is 10 times as large.",
                "The depth falls to a tenth, so the force, stiffness times depth, grows tenfold.",
                correct=True,
            ),
            Option(
                "The impulse is 10 times as large.",
                "The impulse is the change of momentum, and the carriage rebounds just as before.",
            ),
            Option(
                "The contact lasts a tenth as long.",
                "The contact is half a cycle of a vibration whose frequency goes as √k.",
                correct=True,
            ),
            Option(
                "The carriage rebounds faster.",
                "With no damping, either stop gives back all the energy that it took, and no more.",
            ),
        ],
        hints=[
            r"At the greatest depth, all of $\tfrac12 mv^2$ is in the spring.",
            "While they touch, the carriage and the stop are a mass on a spring. What is its frequency?",
        ],
    ),
    NumberQuestion(
        id="two-mesh-lost-motion",
        title="Play at the end of an arm",
        level=1,
        section="Lost motion",
        text=r"""
        A motor turns an arm through two gear stages. The first, of ratio $n_1$, drives a middle
        shaft, and its half gap $\delta_1$ is an angle of that shaft. The second, of ratio $n_2$,
        drives the arm, and its half gap $\delta_2$ is an angle of the arm. With the motor locked,
        how far can you move the arm's tip, from one extreme to the other, without bending any teeth?
        """,
        given=[
            ck.Parameter(n_1, "", "first ratio", 3.0),
            ck.Parameter(n_2, "", "second ratio", 5.0),
            ck.Parameter(delta_1, "rad", "first half gap", 0.006),
            ck.Parameter(delta_2, "rad", "second half gap", 0.002),
            ck.Parameter(l, "m", "arm length", 0.6),
        ],
        vary="delta_1 delta_2 l",
        reference=2 * l * (delta_1 / n_2 + delta_2),
        unit="m",
        mistakes=[
            Mistake(
                "half-the-gap",
                l * (delta_1 / n_2 + delta_2),
                "That takes the arm from the middle of the play to one end of it.",
            ),
            Mistake(
                "gaps-added",
                2 * l * (delta_1 + delta_2),
                "The two gaps are angles of different shafts. How far does the arm turn while the "
                "middle shaft crosses its gap?",
            ),
            Mistake(
                "wrong-stage",
                2 * l * (delta_1 / n_1 + delta_2),
                "Only the gears between the middle shaft and the arm scale that shaft's play.",
            ),
            Mistake(
                "last-stage-only",
                2 * l * delta_2,
                "The middle shaft is loose too, although the motor is locked.",
            ),
        ],
        hints=[
            "Write each stage's whole gap as an angle of the arm, and add them.",
            r"The arm turns $n_2$ times less than the middle shaft. Its tip moves $l$ times its angle.",
        ],
    ),
    EquationQuestion(
        id="back-flank-equations",
        title="On the back flank",
        figure=lesson14.gear_mesh,
        section="The dead zone",
        text=r"""
        A torque $\tau$ acts on the input of the gear pair in the drawing, along $\theta_1$. There is
        no load, drag or damping. The half gap $\delta$ and the contact stiffness $k$ are measured at
        the output shaft. Write each gear's equation of motion for the time when the *back* flank is
        in contact, so that $\theta_1/n - \theta_2 < -\delta$.
        """,
        symbols=[
            ck.Variable(theta_1, "rad", "input angle"),
            ck.Variable(theta_2, "rad", "output angle"),
            INPUT_INERTIA,
            OUTPUT_INERTIA,
            RATIO,
            STIFFNESS,
            HALF_GAP,
            ck.Variable(tau, "N m", "motor torque"),
        ],
        shorthand={ck.Variable(psi, "rad", "lead"): lead},
        assume=[lead < -delta],
        reference=_gear_laws(k * (lead + delta), -k * (lead + delta) / n),
        mistakes=[
            Mistake(
                "drive-flank",
                _gear_laws(k * (lead - delta), -k * (lead - delta) / n),
                "Your torque is zero where the drive flank touches. It must start from zero at the "
                "other edge of the gap.",
            ),
            Mistake(
                "same-torque",
                _gear_laws(k * (lead + delta), -k * (lead + delta)),
                "The third law makes the forces on the two gears equal, not the torques. They act "
                "at different radii.",
            ),
            Mistake(
                "flank-pulls",
                _gear_laws(-k * (lead + delta), k * (lead + delta) / n),
                "Here the back flank drags the output further in. It should hold the output back.",
            ),
        ],
        hints=[
            r"First write the torque on the output. It is zero at $\theta_1/n - \theta_2 = -\delta$.",
            "Beyond that edge the torque on the output must be negative. Is yours?",
            "The input feels the opposite torque, scaled by the ratio of the radii.",
        ],
    ),
    FunctionQuestion(
        id="backlash-torque-law",
        title="The torque law, on both flanks",
        section="Damping in the contact",
        text=r"""
        Write a function that returns the torque $\tau_t$ on the output gear, from the input's lead
        $\psi$ and its rate $\dot\psi$, which are plain numbers. The torque is zero for
        $|\psi| \le \delta$. At the depth $d = |\psi| - \delta$, a flank pushes with $kd + b\dot d$,
        except that the damper's part is limited to the range from $-kd$ to $kd$. The drive flank,
        at $\psi > \delta$, gives a positive torque, and the back flank a negative one. (This is the
        law of `ElastoBacklash` in the Modelica Standard Library.)
        """,
        signature="tooth_torque(psi, psi_dot, delta, k, b)",
        reference=_torque,
        cases=[
            (0.03, 0.5, 0.01, 100.0, 0.6),
            (0.004, 3.0, 0.01, 100.0, 0.6),
            (-0.008, -2.0, 0.01, 100.0, 0.6),
            (0.012, 2.0, 0.01, 100.0, 0.6),
            (0.012, -2.0, 0.01, 100.0, 0.6),
            (0.02, -0.5, 0.005, 400.0, 2.0),
            (-0.02, -0.5, 0.005, 400.0, 2.0),
            (-0.02, 0.5, 0.005, 400.0, 2.0),
            (-0.006, -3.0, 0.005, 400.0, 2.0),
            (-0.006, 3.0, 0.005, 400.0, 2.0),
        ],
        mistakes=[
            _torque_mistake("plain", "The damper has no limits, so the torque can jump and pull."),
            _torque_mistake("pulls", "A flank that is leaving quickly cannot pull."),
            _torque_mistake(
                "no-cap", "On the way in, the damper may give no more than the spring."
            ),
            _torque_mistake(
                "no-offset", "The spring is squeezed by the depth, not the whole lead."
            ),
            _torque_mistake("rate-sign", "On the back flank, the depth grows as the lead falls."),
            _torque_mistake("one-way", "The back flank pushes the output the other way."),
        ],
        hints=[
            "Deal with the gap first. Then let `side` be 1 on the drive flank and −1 on the back.",
            r"The depth is `side * psi - delta`. Differentiate that to get $\dot d$.",
            "Work out the size of the push, which is never negative, and then give it its direction.",
        ],
    ),
    NumberQuestion(
        id="drag-against-rattle",
        title="Enough drag for silence",
        section="When the teeth part",
        text=r"""
        A sensor shows that the *speed* of a gearbox's input ripples about its mean as
        $A\sin(2\pi f t)$. The input drives an unloaded gear of inertia $J_2$, which turns $n$ times
        more slowly. What is the least steady drag torque on that gear which keeps its stiff teeth
        in contact?
        """,
        given=[
            ck.Parameter(A, "rad/s", "speed ripple", 4.0),
            ck.Parameter(f, "Hz", "firing frequency", 30.0),
            ck.Parameter(J_2, "kg m^2", "gear inertia", 1.5e-3),
            ck.Parameter(n, "", "gear ratio", 2.5),
            ck.Parameter(delta, "rad", "half gap", 0.002),
        ],
        vary="A f J_2 n delta",
        reference=J_2 * 2 * sp.pi * f * A / n,
        unit="N m",
        mistakes=[
            Mistake(
                "input-acceleration",
                J_2 * 2 * sp.pi * f * A,
                "The loose gear has to follow only its own share of the input's acceleration.",
            ),
            Mistake(
                "hertz-for-radians",
                J_2 * f * A / n,
                "Differentiating the sine brings down its frequency in rad/s, not in hertz.",
            ),
            Mistake(
                "reflected-inertia",
                J_2 * 2 * sp.pi * f * A / n**2,
                "That is the torque as the input shaft feels it. The drag acts on the loose gear.",
            ),
        ],
        hints=[
            "Assume that the teeth stay together. What is the loose gear's greatest deceleration?",
            "The drive flank cannot pull, so the drag alone must supply that. Not all the data matter.",
        ],
    ),
    ExpressionQuestion(
        id="take-up-peak-torque",
        title="Taking up the slack",
        level=3,
        section="Free rattle",
        text=r"""
        A gear rests just touching its back flank, and its mate is locked. A constant torque
        $\tau_0$ is switched on. It carries the gear across the whole gap, $2\delta$, and goes on
        acting as the drive flank is squeezed. There is no friction or damping, and $k$ and $\delta$
        are measured at this gear's shaft. Find the size of the greatest torque between the teeth.
        """,
        symbols=[
            ck.Variable(tau_0, "N m", "applied torque"),
            STIFFNESS,
            HALF_GAP,
            ck.Variable(J, "kg m^2", "gear's inertia"),
        ],
        reference=tau_0 + sp.sqrt(tau_0**2 + 4 * k * delta * tau_0),
        mistakes=[
            Mistake(
                "no-work-in-contact",
                sp.sqrt(4 * k * delta * tau_0),
                "The applied torque goes on doing work while the teeth bend.",
            ),
            Mistake(
                "static-plus-knock",
                tau_0 + sp.sqrt(4 * k * delta * tau_0),
                "Try no gap. A torque that comes on suddenly makes a spring overshoot its static "
                "deflection.",
            ),
            Mistake(
                "half-the-gap",
                tau_0 + sp.sqrt(tau_0**2 + 2 * k * delta * tau_0),
                "The gear starts on one flank, not in the middle of the gap.",
            ),
            Mistake(
                "no-run-up",
                2 * tau_0,
                "That holds with no gap. Here the gear is already moving when the teeth meet.",
            ),
        ],
        hints=[
            "Use energy. The gear is at rest at the start, and again at the greatest depth $d$.",
            r"By then the torque has worked through the angle $2\delta + d$. Where has that work gone?",
            "Solve the quadratic for $kd$, and keep the positive root.",
        ],
    ),
    NumberQuestion(
        id="shunted-wagon-velocity",
        title="Shunting",
        figure=lesson14.two_wagons,
        level=1,
        section="Restitution and momentum",
        text="""
        An empty wagon (1) rolls to the right, and meets a loaded one (2) that is rolling to the
        left. Velocities count to the right. What is the *empty* wagon's velocity just afterwards?
        """,
        given=[
            ck.Parameter(m_1, "kg", "empty wagon's mass", 12000.0),
            ck.Parameter(m_2, "kg", "loaded wagon's mass", 36000.0),
            ck.Parameter(v_1, "m/s", "empty wagon's velocity", 1.5),
            ck.Parameter(v_2, "m/s", "loaded wagon's velocity", -0.3),
            ck.Parameter(e, "", "restitution", 0.6),
        ],
        vary="v_1 v_2 e",
        reference=v_1 - (1 + e) * m_2 * (v_1 - v_2) / (m_1 + m_2),
        unit="m/s",
        positive="right forwards",
        mistakes=[
            Mistake(
                "own-speed",
                -e * v_1,
                "That is a rebound from a fixed wall. Restitution applies to the relative velocity.",
            ),
            Mistake(
                "coupled",
                (m_1 * v_1 + m_2 * v_2) / (m_1 + m_2),
                "That is the velocity if the wagons stay together, but these spring apart.",
            ),
            Mistake(
                "same-direction",
                v_1 - (1 + e) * m_2 * (v_1 + v_2) / (m_1 + m_2),
                "The wagons move towards each other, so they approach faster than either moves.",
            ),
            Mistake(
                "other-wagon",
                v_2 + (1 + e) * m_1 * (v_1 - v_2) / (m_1 + m_2),
                "That is the loaded wagon's velocity.",
            ),
        ],
        hints=[
            "There are two unknown velocities. Momentum gives one equation, and restitution the other.",
            r"They approach at $v_1 - v_2$, with $v_2$ negative, and part at $e$ times that.",
        ],
    ),
    ExpressionQuestion(
        id="gear-impact-speeds",
        title="A knock through a gear ratio",
        figure=lesson14.gear_mesh,
        section="Restitution and momentum",
        text=r"""
        The input gear crosses the gap at $\dot\theta_1 = \omega_0$, and strikes the output, which is
        at rest and free to turn. The ratio is $n = r_2/r_1$, and the teeth part at $e$ times the
        speed at which they met. As in the drawing, $\theta_1$ counts anticlockwise and
        $\theta_2$ clockwise. Give the speeds just afterwards, as the list
        $[\dot\theta_1^+,\ \dot\theta_2^+]$.
        """,
        symbols=[
            INPUT_INERTIA,
            OUTPUT_INERTIA,
            RATIO,
            ck.Variable(e, "", "restitution"),
            ck.Variable(omega_0, "rad/s", "input's speed before"),
        ],
        assume=[e < 1],
        reference=_gear_speeds(n**2 * J_1, n, e).applyfunc(sp.factor),
        mistakes=[
            Mistake(
                "one-shaft",
                _gear_speeds(J_1, sp.S.One, e),
                "That is the result for two inertias on one shaft. Here the blow acts at two radii.",
            ),
            Mistake(
                "angular-momentum-kept",
                _gear_speeds(n * J_1, n, e),
                "The gears turn about different axes, and their bearings take a blow too, so "
                "J₁θ̇₁ + J₂θ̇₂ is not conserved. Write each gear's own equation.",
            ),
            Mistake(
                "inertia-not-reflected",
                _gear_speeds(J_1, n, e),
                "You have referred the input's speed to the output shaft, but not its inertia.",
            ),
            Mistake(
                "speed-left-reflected",
                sp.diag(1 / n, 1) * _gear_speeds(n**2 * J_1, n, e),
                "Your first entry is the input's speed as the output shaft sees it. Convert it back.",
            ),
            Mistake(
                "no-rebound",
                _gear_speeds(n**2 * J_1, n, sp.S.Zero),
                "Those are the speeds if the teeth stay together, but they spring apart.",
            ),
        ],
        hints=[
            "Let the output get the angular impulse $I$. What does the input get, at its own radius?",
            r"Restitution applies to the rate of the lead, $\dot\theta_1/n - \dot\theta_2$.",
            r"Or reflect the input: an inertia $n^2 J_1$ at the speed $\omega_0/n$. Convert back at the end.",
        ],
    ),
    ExpressionQuestion(
        id="restitution-by-ear",
        title="Restitution by ear",
        section="Endless bounces",
        text=r"""
        A microphone records a steel ball bouncing on an anvil. Nobody noted the height or the moment
        of its release. The time from the first click to the second is $t_1$, and the time from the
        *first click* until the clicks die out is $t_r$. Find the coefficient of restitution, taking
        it as constant and neglecting the air.
        """,
        symbols=[
            ck.Variable(t_1, "s", "first click to second"),
            ck.Variable(t_r, "s", "first click to rest"),
        ],
        assume=[t_r > t_1],
        reference=1 - t_1 / t_r,
        mistakes=[
            Mistake(
                "timed-from-release",
                (t_r - t_1) / (t_r + t_1),
                "That formula starts with a fall from rest, which is half a flight. This recording "
                "starts with a whole one.",
            ),
            Mistake(
                "heights-for-times",
                sp.sqrt(1 - t_1 / t_r),
                "The heights shrink by e² at each bounce, but a flight's time goes with its speed.",
            ),
            Mistake(
                "first-flight-left-out",
                t_r / (t_r + t_1),
                "The total runs from the first click, so it includes the first flight.",
            ),
        ],
        hints=[
            "A flight's time is proportional to the speed at which it starts. How long is the next one?",
            r"Sum the series of flights that starts with $t_1$, set it equal to $t_r$, and solve for $e$.",
        ],
    ),
    FunctionQuestion(
        id="landing-time-with-drag",
        title="Locate the landings",
        section="Event location",
        text=r"""
        A light ball is released from rest at the height $x_0$, at $t = 0$. In flight,
        $m\ddot x = -mg - c\dot x$, with $x$ upward and $g$ = 9.81 m/s². It leaves the rigid floor at
        $e$ times the speed at which it arrived. Write a function that returns the time of landing
        number `count`, where the first is number 1. It must be right to one part in 10,000, so set
        the solver's tolerances. Every landing that is tested comes within 10 s.
        """,
        signature="landing_time(x_0, e, m, c, count)",
        reference=_landing_time,
        cases=[
            (1.0, 0.8, 0.003, 0.002, 1),
            (1.0, 0.8, 0.003, 0.002, 2),
            (2.0, 0.9, 0.003, 0.004, 5),
            (0.5, 0.6, 0.05, 0.01, 4),
        ],
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "no-drag",
                lambda x_0, e, m, c, count: _landing_time(x_0, e, m, 1e-6 * m, count),
                "These are the times in a vacuum. The air acts on the way up and on the way down.",
            ),
            Mistake(
                "stuck-at-the-first",
                lambda x_0, e, m, c, count: _landing_time(x_0, e, m, c, 1),
                "You never get past the first landing. Each new flight starts at a root of the event "
                "function, so the solver must watch for downward crossings only.",
            ),
            Mistake(
                "one-too-many",
                lambda x_0, e, m, c, count: _landing_time(x_0, e, m, c, count + 1),
                "That is the landing after the one asked for.",
            ),
        ],
        hints=[
            "Call `solve_ivp` once for each flight, with the height as a terminal event.",
            "Set the event's `direction` to −1, and use `rtol=1e-9, atol=1e-12`.",
            "Start each flight at the time of the last event, from zero height, with the new velocity.",
        ],
    ),
    ExpressionQuestion(
        id="pile-driver-set",
        title="A pile driver",
        figure=lesson14.pile_driver,
        level=3,
        section="Restitution and momentum",
        text=r"""
        A hammer of mass $M$ falls from rest through the height $H$ on to a pile of mass $m$, and
        does not rebound ($e = 0$). The two then sink together, while the ground resists with a
        constant force $F$, which is greater than their weight. How far does the pile sink?
        """,
        symbols=[
            ck.Variable(M, "kg", "hammer mass"),
            ck.Variable(m, "kg", "pile mass"),
            ck.Variable(H, "m", "drop"),
            ck.Variable(F, "N", "ground's resistance"),
            ck.Variable(g, "m/s^2", "gravity"),
        ],
        assume=[(M + m) * g < F],
        reference=M**2 * g * H / ((M + m) * (F - (M + m) * g)),
        mistakes=[
            Mistake(
                "energy-through-impact",
                M * g * H / (F - (M + m) * g),
                "An impact with no rebound loses energy. It is momentum that carries through it.",
            ),
            Mistake(
                "weights-forgotten",
                M**2 * g * H / ((M + m) * F),
                "Weight gives no impulse in the blow, but it does work while the two sink.",
            ),
            Mistake(
                "pile-weight-forgotten",
                M**2 * g * H / ((M + m) * (F - M * g)),
                "The pile goes down too, so its own weight also does work.",
            ),
            Mistake(
                "all-energy-to-ground",
                M * g * H / F,
                "Some of the hammer's energy is lost in the blow. Take the fall, the impact and the "
                "sinking one at a time.",
            ),
        ],
        hints=[
            "There are three stages: the fall, the impact and the sinking. Which law suits each?",
            "The impact is too brief for $F$ or the weights to matter, so it keeps the momentum.",
            "The kinetic energy left after it equals the work done against the net upward force.",
        ],
    ),
]
