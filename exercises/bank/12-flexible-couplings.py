"""Exercises for lesson 12: flexible couplings."""

from typing import Any

import numpy as np
import sympy as sp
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
from coursekit.course import lesson12
from coursekit.modelling.notation import t

drive = ck.mechanisms.two_inertia_drive()
theta_1, theta_2, J_1, J_2, k, b, tau = drive.symbols("theta_1 theta_2 J_1 J_2 k b tau")
b_1, n, k_p, k_d, omega, omega_n, zeta = sp.symbols(
    "b_1 n k_p k_d omega omega_n zeta", positive=True
)
m_1, m_2, k_1, k_2, f_a, f_r = sp.symbols("m_1 m_2 k_1 k_2 f_a f_r", positive=True)
tau_L, level = sp.symbols("tau_L H_dB", real=True)
psi = dynamicsymbols("psi")

BEARING = ck.Variable(b_1, "N m s/rad", "motor bearing's damping")
LOAD_TORQUE = ck.Variable(tau_L, "N m", "load torque")
GAINS = [
    ck.Variable(k_p, "N m/rad", "proportional gain"),
    ck.Variable(k_d, "N m s/rad", "derivative gain"),
]

shaft = k * (theta_1 - theta_2) + b * (theta_1 - theta_2).diff(t)
bearing = b_1 * theta_1.diff(t)
pull = k_2 - m_2 * omega**2


def _laws(on_motor: sp.Expr, on_load: sp.Expr) -> list[sp.Eq]:
    return [sp.Eq(J_1 * theta_1.diff(t, 2), on_motor), sp.Eq(J_2 * theta_2.diff(t, 2), on_load)]


def _twist_matrix(spring: sp.Expr, damper: sp.Expr, cross: sp.Expr) -> sp.Matrix:
    """Return A for the state (ψ, θ̇₁, θ̇₂), with `cross` linking each body to the other's speed."""
    return sp.Matrix(
        [
            [0, 1, -1],
            [-spring / J_1, -damper / J_1, cross / J_1],
            [spring / J_2, cross / J_2, -damper / J_2],
        ]
    )


def _response(A: Any, B: Any, C: Any, D: Any, omega: float) -> complex:
    return complex((C @ np.linalg.solve(1j * omega * np.eye(len(A)) - A, B) + D).item())


def _swing(response: complex, omega: float, time: float) -> float:
    return float((response * np.exp(1j * omega * time)).real)


def _system(A: Any, B: Any, C: Any, D: float) -> tuple[np.ndarray, ...]:
    return np.array(A, float), np.array([B], float).T, np.array([C], float), np.array([[D]], float)


SPRUNG = [[0, 1], [-100, -4]]
TWISTING = [[0, 1, -1], [-50000, -30, 25], [5000, 2.5, -2.5]]

QUESTIONS = [
    NumberQuestion(
        id="swing-from-decibels",
        title="Reading a Bode plot",
        level=1,
        section="The Bode plot",
        text=r"""
        An analyser plots the gain from a motor's torque to its load's angle in decibels, where
        0 dB stands for 1 rad per N·m. At one frequency it reads $H_{dB}$. A sinusoidal torque of
        amplitude $\tau$ is applied at that frequency. What is the amplitude of the load's swing?
        """,
        given=[
            ck.Parameter(level, "", "gain in decibels", -46.0),
            ck.Parameter(tau, "N m", "torque amplitude", 3.0),
        ],
        vary="H_dB tau",
        reference=tau * 10 ** (level / 20),
        unit="rad",
        positive="any",
        mistakes=[
            Mistake(
                "power-decibels",
                tau * 10 ** (level / 10),
                "Ten decibels to a factor of ten is the rule for powers. A gain compares amplitudes.",
            ),
            Mistake(
                "gain-alone",
                10 ** (level / 20),
                "That is the swing for a torque of 1 N·m. In a linear system it grows with the input.",
            ),
            Mistake(
                "decibel-sign",
                tau * 10 ** (-level / 20),
                "A negative number of decibels means a gain below 1.",
            ),
        ],
        hints=[
            r"The reading is $20\log_{10}|H|$. Solve that for $|H|$.",
            "The gain is the output's amplitude divided by the input's.",
        ],
    ),
    EquationQuestion(
        id="loaded-two-inertia-model",
        title="The two-inertia model, at work",
        figure=ck.mechanisms.two_inertia_drive,
        level=1,
        section="Two bodies, two equations",
        text=r"""
        The drive in the drawing has a shaft of stiffness $k$ and damping $b$, and both angles
        count anticlockwise. Add two things. The motor's bearing has viscous damping $b_1$ to the
        ground, and the work being done puts a *clockwise* torque $\tau_L$ on the load. Write
        the equation of motion of each body.
        """,
        model=drive,
        symbols=["theta_1", "theta_2", "J_1", "J_2", "k", "b", BEARING, "tau", LOAD_TORQUE],
        shorthand={ck.Variable(psi, "rad", "twist"): theta_1 - theta_2},
        reference=_laws(tau - bearing - shaft, shaft - tau_L),
        mistakes=[
            Mistake(
                "load-torque-on-motor",
                _laws(tau - bearing - shaft - tau_L, shaft),
                "The load torque touches only the load. The motor learns of it through the shaft.",
            ),
            Mistake(
                "load-torque-sign",
                _laws(tau - bearing - shaft, shaft + tau_L),
                "The load torque is clockwise, and the load's angle counts anticlockwise.",
            ),
            Mistake(
                "third-law",
                _laws(tau - bearing - shaft, -shaft - tau_L),
                "Here the shaft holds both bodies back. If it holds the motor back, it must drive "
                "the load.",
            ),
        ],
        hints=[
            r"The shaft's torque depends on the twist $\theta_1 - \theta_2$ and on its rate.",
            "The bearing resists the motor's own speed, whatever the load does.",
            "Add your two equations as a test: the shaft's torque must cancel.",
        ],
    ),
    ExpressionQuestion(
        id="twist-state-matrix",
        title="Three states are enough",
        figure=ck.mechanisms.two_inertia_drive,
        section="States, input and outputs",
        text=r"""
        A drive that runs at speed, such as a pump's, does not care how far it has turned. Take
        the lesson's drive, with no bearing friction and no load torque, and use the state
        $z = (\psi, \dot\theta_1, \dot\theta_2)$ in that order, where $\psi = \theta_1 - \theta_2$.
        Give the matrix $A$ in $\dot z = Az + B\tau$.
        """,
        model=drive,
        symbols="J_1 J_2 k b",
        reference=_twist_matrix(k, b, b),
        mistakes=[
            Mistake(
                "twist-sign",
                _twist_matrix(-k, b, b),
                "A positive twist means that the motor is ahead. Which body does the shaft then "
                "hold back?",
            ),
            Mistake(
                "damper-to-ground",
                _twist_matrix(k, b, sp.S.Zero),
                "These dampers would resist a steady spin. The shaft's damper feels only the "
                "difference of the two speeds.",
            ),
        ],
        hints=[
            r"Each row is the rate of one state. The first says what $\dot\psi$ is.",
            r"The shaft's torque is $k\psi + b(\dot\theta_1 - \dot\theta_2)$.",
            "Divide each body's equation by its inertia, and read off the three coefficients.",
        ],
    ),
    NumberQuestion(
        id="stiffness-from-notch-and-peak",
        title="A stiffness from two frequencies",
        section="Resonance and antiresonance",
        text="""
        You shake a lightly damped two-inertia drive with its own motor, and record the motor's
        angle. The gain has a notch at $f_a$ and a peak at $f_r$. The data sheet gives the motor's
        inertia, but nobody knows the load's. What is the stiffness of the coupling?
        """,
        given=[
            ck.Parameter(J_1, "kg m^2", "motor inertia", 0.004),
            ck.Parameter(f_a, "Hz", "notch", 30.0),
            ck.Parameter(f_r, "Hz", "peak", 80.0),
        ],
        vary="J_1 f_a f_r",
        reference=4 * sp.pi**2 * J_1 * (f_r**2 - f_a**2),
        unit="N m/rad",
        mistakes=[
            Mistake(
                "hertz-for-radians",
                J_1 * (f_r**2 - f_a**2),
                "The formulae need frequencies in rad/s, and these were measured in hertz.",
            ),
            Mistake(
                "load-clamped",
                4 * sp.pi**2 * J_1 * f_r**2,
                "That treats the load as a wall. At the resonance both ends of the shaft move.",
            ),
            Mistake(
                "notch-is-the-motors",
                4 * sp.pi**2 * J_1 * f_a**2,
                "At the notch the motor stands still, so it is not the motor's inertia that swings.",
            ),
        ],
        hints=[
            r"The formulae for $\omega_a$ and $\omega_r$ are two equations for $k$ and $J_2$.",
            r"Square both. The unknown $k/J_2$ appears in each.",
        ],
    ),
    FunctionQuestion(
        id="steady-swing-from-matrices",
        title="The steady swing of any linear model",
        section="Frequency response",
        text=r"""
        A stable model $\dot z = Az + Bu$, $y = Cz + Du$ has been driven by $u = \cos\omega t$ for
        so long that only the steady swing remains. Write a function that returns $y$ at the time
        $t$, with no simulation. The matrices are two-dimensional NumPy arrays, for one input, one
        output and any number of states.
        """,
        signature="steady_output(A, B, C, D, omega, t)",
        reference=lambda A, B, C, D, w, time: _swing(_response(A, B, C, D, w), w, time),
        cases=[
            (*_system(SPRUNG, [0, 50], [1, 0], 0), 8.0, 0.3),
            (*_system(SPRUNG, [0, 0.5], [-100, -4], 0.5), 14.0, 1.1),
            (*_system([[-2]], [3], [1], 0), 2.0, 0.0),
            (*_system(TWISTING, [0, 500, 0], [0, 0, 1], 0), 220.0, 0.05),
        ],
        mistakes=[
            Mistake(
                "phase-dropped",
                lambda A, B, C, D, w, time: _swing(abs(_response(A, B, C, D, w)), w, time),
                "The amplitude is right, but the output is not in step with the input.",
            ),
            Mistake(
                "lag-for-lead",
                lambda A, B, C, D, w, time: _swing(_response(A, B, C, D, -w), w, time),
                "Your output leads where it should lag. The angle of H already carries its sign.",
            ),
            Mistake(
                "no-feedthrough",
                lambda A, B, C, D, w, time: _swing(_response(A, B, C, 0 * D, w), w, time),
                "Some outputs, such as an acceleration, feel the input directly, through D.",
            ),
        ],
        hints=[
            r"First find the complex number $H(i\omega)$. In Python, $i$ is `1j`.",
            "`np.linalg.solve(M, B)` gives $M^{-1}B$, `np.eye(len(A))` is $I$, and `@` multiplies matrices.",
            r"The output is the real part of $He^{i\omega t}$.",
        ],
    ),
    ExpressionQuestion(
        id="geared-shaft-resonance",
        title="A gearbox before the shaft",
        figure=lesson12.geared_drive,
        section="The two modes",
        text=r"""
        In the drawing, a motor drives an ideal gearbox whose output turns $n$ times more slowly
        than the motor. A shaft of stiffness $k$ joins that output to the load. The gears have no
        inertia, and nothing is damped. Find the resonance $\omega_r$, in rad/s.
        """,
        model=drive,
        symbols=["J_1", "J_2", "k", ck.Variable(n, "", "gear ratio")],
        reference=sp.sqrt(k / (n**2 * J_1) + k / J_2),
        mistakes=[
            Mistake(
                "stiffness-not-reflected",
                sp.sqrt(k / J_1 + n**2 * k / J_2),
                "That is a shaft on the fast side of the gearbox. If you reflect the load to the "
                "motor, the spring must go through the gears too.",
            ),
            Mistake(
                "reflected-by-n",
                sp.sqrt(k / (n * J_1) + k / J_2),
                "The ratio enters twice: once in the speed, and once in the torque.",
            ),
            Mistake(
                "reflected-backwards",
                sp.sqrt(n**2 * k / J_1 + k / J_2),
                "Seen from the slow side, a fast motor seems heavier, not lighter.",
            ),
        ],
        hints=[
            "Reflect the motor to the gearbox's output, as in lesson 04.",
            r"When the output turns at $\dot\theta$, what is the motor's kinetic energy?",
            "What remains is the lesson's drive, with a new inertia at one end.",
        ],
    ),
    NumberQuestion(
        id="pd-gain-with-a-bearing",
        title="Tuning a PD controller",
        level=1,
        section="A PD controller",
        text=r"""
        Treat a drive as rigid, with no gearbox, and with viscous damping $b_1$ to the ground. Its
        torque is $\tau = k_p(\theta_\text{ref} - \theta) - k_d\dot\theta$. The loop is to have the
        natural frequency $\omega_n$ and the damping ratio $\zeta$. What must $k_d$ be?
        """,
        given=[
            ck.Parameter(J_1, "kg m^2", "motor inertia", 0.01),
            ck.Parameter(J_2, "kg m^2", "load inertia", 0.04),
            ck.Parameter(b_1, "N m s/rad", "bearing's damping", 0.25),
            ck.Parameter(omega_n, "rad/s", "natural frequency", 15.0),
            ck.Parameter(zeta, "", "damping ratio", 0.8),
        ],
        vary="J_1 J_2 b_1 omega_n zeta",
        reference=2 * zeta * omega_n * (J_1 + J_2) - b_1,
        unit="N m s/rad",
        mistakes=[
            Mistake(
                "bearing-forgotten",
                2 * zeta * omega_n * (J_1 + J_2),
                "That is all the damping that the loop needs, and the bearing supplies some of it.",
            ),
            Mistake(
                "bearing-fought",
                2 * zeta * omega_n * (J_1 + J_2) + b_1,
                "The bearing and the derivative term both brake, so they work together.",
            ),
            Mistake(
                "load-alone",
                2 * zeta * omega_n * J_2 - b_1,
                "The torque has to accelerate the motor's own rotor as well as the load.",
            ),
        ],
        hints=[
            r"Put the controller's torque into $(J_1 + J_2)\,\ddot\theta + b_1\dot\theta = \tau$.",
            r"Divide by the inertia. The coefficient of $\dot\theta$ must then be $2\zeta\omega_n$.",
        ],
    ),
    ExpressionQuestion(
        id="motor-sensor-droop",
        title="What the motor's sensor cannot see",
        section="A PD controller",
        text=r"""
        The flexible drive has its sensor on the motor, so
        $\tau = k_p(\theta_\text{ref} - \theta_1) - k_d\dot\theta_1$. A steady torque $\tau_L$ acts
        on the load, against the positive direction. Once everything is at rest, what is the
        load's error $\theta_\text{ref} - \theta_2$?
        """,
        model=drive,
        symbols=["k", *GAINS, LOAD_TORQUE],
        reference=tau_L / k_p + tau_L / k,
        mistakes=[
            Mistake(
                "rigid-shaft",
                tau_L / k_p,
                "That is the error which the sensor sees. The shaft carries the torque too.",
            ),
            Mistake(
                "motor-on-target",
                tau_L / k,
                "With the motor exactly on target, this controller would give no torque at all.",
            ),
            Mistake(
                "springs-in-parallel",
                tau_L / (k + k_p),
                "The controller and the shaft do not share the torque. Each carries all of it.",
            ),
        ],
        hints=[
            "At rest every speed and acceleration is zero. What torque does the shaft carry?",
            "The motor must supply that torque. How large an error makes the controller do so?",
        ],
    ),
    ChoiceQuestion(
        id="cures-for-a-growling-drive",
        title="Four proposals",
        section="Why the loop fails",
        text=r"""
        A drive has $J_1 = J_2$ = 0.01 kg·m², $k$ = 500 N·m/rad and $b$ = 0.1 N·m·s/rad. Its PD
        controller reads the load, with $k_p$ = 8 N·m/rad and $k_d$ = 0.6 N·m·s/rad, and the loop
        is unstable. Which of these changes, each made alone, would make it stable?
        """,
        options=[
            Option(
                "Double $k_d$, for more damping.",
                "The derivative term damps the rigid-body mode, but it is what feeds the twisting one.",
            ),
            Option(
                "Halve $k_d$.",
                "Halving k_d brings it under the limit of 0.4 N·m·s/rad.",
                correct=True,
            ),
            Option(
                "Double the shaft's stiffness $k$, and keep its $b$.",
                "The ringing gets faster, but the ends still move against each other. Does the "
                "balance of power depend on k?",
            ),
            Option(
                "Move the sensor to the motor.",
                "With the sensor on the motor, the controller is a true spring and damper.",
                correct=True,
            ),
        ],
        hints=[
            "Compare the power that the controller puts into the twisting mode with the shaft's loss.",
            "Work out the lesson's limit on $k_d$ for this drive. Which changes get you under it, "
            "or do away with it?",
        ],
    ),
    ExpressionQuestion(
        id="absorber-frequency-response",
        title="An antiresonance put to work",
        figure=lesson12.absorber,
        level=3,
        section="Resonance and antiresonance",
        text=r"""
        A machine of mass $m_1$ on a mounting $k_1$ is shaken by a force $F = \hat F\cos\omega t$.
        To calm it, a small mass $m_2$ is attached to it by a spring $k_2$, as drawn. There is no
        damping or friction. The machine can swing as $x_1 = H\hat F\cos\omega t$. Find $H$, with
        its sign. (Then look at your result, and see which $k_2$ would stop the machine.)
        """,
        symbols=[
            ck.Variable(m_1, "kg", "machine's mass"),
            ck.Variable(m_2, "kg", "absorber's mass"),
            ck.Variable(k_1, "N/m", "mounting's stiffness"),
            ck.Variable(k_2, "N/m", "absorber's stiffness"),
            ck.Variable(omega, "rad/s", "frequency of the force"),
        ],
        reference=pull / ((k_1 + k_2 - m_1 * omega**2) * pull - k_2**2),
        mistakes=[
            Mistake(
                "absorber-rigid",
                1 / (k_1 - (m_1 + m_2) * omega**2),
                "That bolts the small mass to the machine. On its spring it has a motion of its own.",
            ),
            Mistake(
                "absorber-still",
                1 / (k_1 + k_2 - m_1 * omega**2),
                "That holds the small mass still, as if its spring were fixed to a wall.",
            ),
            Mistake(
                "other-mass",
                k_2 / ((k_1 + k_2 - m_1 * omega**2) * pull - k_2**2),
                "That is the swing of the small mass, not of the machine.",
            ),
        ],
        hints=[
            "Write Newton's law for each mass. Two springs touch the machine, and one the absorber.",
            r"If both masses swing as $\cos\omega t$, each second derivative is a factor $-\omega^2$.",
            r"Use the absorber's equation to eliminate $x_2$. At $\omega = 0$ you should get $1/k_1$.",
        ],
    ),
    ExpressionQuestion(
        id="two-sensor-stability-edge",
        title="Angle from the load, speed from the motor",
        level=3,
        section="Why the loop fails",
        text=r"""
        The lesson's drive, with $b = 0$, gets a sensor at each end:
        $\tau = k_p(\theta_\text{ref} - \theta_2) - k_d\dot\theta_1$, with $k_d > 0$. This loop is
        stable for small positive $k_p$. As $k_p$ rises, a pair of poles reaches $s = \pm i\omega$,
        where the drive swings for ever, and beyond that it is unstable. Find the frequency
        $\omega > 0$ and the gain $k_p$ at this edge, as the list $[\omega, k_p]$.
        """,
        model=drive,
        symbols=["J_1", "J_2", "k", GAINS[1]],
        reference=sp.Matrix([sp.sqrt(k / J_2), k]),
        mistakes=[
            Mistake(
                "edge-at-resonance",
                sp.Matrix([sp.sqrt(k / J_1 + k / J_2), k]),
                "At the resonance the motor moves a great deal, and the derivative term drains "
                "energy from it. Look for a swing that this term cannot feel.",
            ),
            Mistake(
                "frequency-squared",
                sp.Matrix([k / J_2, k]),
                "The first entry is the square of a frequency.",
            ),
        ],
        hints=[
            r"Put $\theta_\text{ref} = 0$, and try $e^{st}$ for both angles. Eliminate one amplitude, "
            "to get a polynomial of degree four in $s$.",
            r"Put $s = i\omega$. The real part and the imaginary part must each be zero.",
            r"The imaginary part gives $\omega$. Put that into the real part.",
        ],
    ),
]
