"""Exercises for lesson 18: forced vibration."""

import cmath
import math
from functools import cache

import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import (
    ChoiceQuestion,
    DiagramQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FreeBodyQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
    Problem,
)
from coursekit.modelling.notation import t

x, x_1, x_2, s, u, theta = dynamicsymbols("x x_1 x_2 s u theta")
m, M, m_0, m_1, m_2, J, r, l = sp.symbols("m M m_0 m_1 m_2 J r l", positive=True)
k, k_1, k_2, k_t, c, b = sp.symbols("k k_1 k_2 k_t c b", positive=True)
omega, N, v, F_0, tau_0, U, X = sp.symbols("omega N v F_0 tau_0 U X", positive=True)

UP = (0, 1)
SPRING = ck.Parameter(k, "N/m", "stiffness", 26e3)
DAMPER = ck.Parameter(c, "N s/m", "damping", 1900.0)
FREQUENCY = ck.Parameter(omega, "rad/s", "forcing frequency", 15.0)
FORCE = ck.Parameter(F_0, "N", "force amplitude", 100.0)
WAVE = ck.Parameter(U, "m", "base amplitude", 0.025)
WIDTH = {"G": (0, 0), "L": (-0.25, 0), "R": (0.25, 0)}


def _stacked(*blocks: tuple[ck.Body, sp.Expr]) -> list[ck.Guide]:
    """Return the guides of some blocks, each with its rise, from the lowest up."""
    rails = ck.Ground({name: (0, 0.6 * level) for level, name in enumerate("GHI"[: len(blocks)])})
    return [
        ck.Guide(name, rails, block.origin, UP, rise)
        for name, (block, rise) in zip(rails.points, blocks, strict=True)
    ]


def _base(name: str) -> ck.Body:
    """Return a moving base. As a body it shows its rise u in the figure, and u has a rate.

    No question asks for its own law, so its mass is arbitrary.
    """
    return ck.Body(name, 1e6, points=WIDTH)


@cache
def _mounted(name: str) -> ck.Mechanism:
    """Return a block on a mount, under a force that swings."""
    block = ck.Body(name, m, points={"G": (0, 0), "L": (-0.3, -0.15), "R": (0.3, 0.15)})
    push = ck.Force(block, F_0 * sp.sin(omega * t), UP)
    return ck.Mechanism(
        f"A {name} on its mount",
        [ck.Parameter(m, "kg", "mass", 360.0), SPRING, DAMPER, FORCE, FREQUENCY],
        [block],
        joints=[ck.Guide("G", ck.Ground(), block, UP, x)],
        loads=[ck.Spring(k, along=x), ck.Damper(c, along=x), push],
    )


@cache
def _carried(name: str, base_name: str) -> ck.Mechanism:
    """Return a block on a mount, whose base moves."""
    base, block = _base(base_name), ck.Body(name, m, points=WIDTH)
    return ck.Mechanism(
        f"A {name} on a moving {base_name}",
        [ck.Parameter(m, "kg", "mass", 360.0), SPRING, DAMPER],
        [base, block],
        joints=_stacked((base, u), (block, x)),
        loads=[ck.Spring(k, along=x - u), ck.Damper(c, along=x - u)],
    )


@cache
def _unbalanced(name: str, is_damped: bool = True) -> ck.Mechanism:
    """Return a machine of whole mass m, in which a lump goes round. Undamped, it has four springs."""
    corners = {"L": (-0.42, -0.3), "R": (0.42, 0.3)}
    frame = ck.Body(name, m - m_0, points={"O": (0, 0), "G": (0, 0), **corners})
    lump = ck.Body("lump", m_0, points={"O": (0, 0)}, centre=(r, 0), angle=theta)
    mounts = (
        [ck.Spring(k, along=x), ck.Damper(c, along=x)] if is_damped else [ck.Spring(4 * k, along=x)]
    )
    return ck.Mechanism(
        f"An unbalanced {name}",
        [
            ck.Parameter(m, "kg", "whole mass", 75.0),
            ck.Parameter(m_0, "kg", "lump's mass", 0.15),
            ck.Parameter(r, "m", "lump's radius", 0.25),
            *([SPRING, DAMPER] if is_damped else [SPRING]),
            FREQUENCY,
        ],
        [frame, lump],
        joints=[
            ck.Guide("G", ck.Ground(), frame, UP, x),
            ck.Pin("O", frame, lump),
            ck.Prescribed("motor", theta, omega * t, force=sp.Symbol("tau")),
        ],
        loads=mounts,
    )


def _rotor() -> ck.Mechanism:
    """Return a rotor on a torsion spring, under a torque that swings."""
    rotor = ck.Body("rotor", inertia=J, angle=theta)
    return ck.Mechanism(
        "A rotor with a torque ripple",
        [
            ck.Parameter(J, "kg m^2", "inertia", 0.02),
            ck.Parameter(b, "N m s/rad", "damping", 0.1),
            ck.Parameter(k, "N m/rad", "stiffness", 10.0),
            ck.Parameter(tau_0, "N m", "torque amplitude", 1.0),
            FREQUENCY,
        ],
        [rotor],
        joints=[ck.Pin("O", ck.Ground(), rotor)],
        loads=[
            ck.Torque(rotor, tau_0 * sp.sin(omega * t)),
            ck.Spring(k, along=theta),
            ck.Damper(b, along=theta),
        ],
    )


def _compressor() -> ck.Mechanism:
    """Return a frame on a mount, along which a piston is driven up and down."""
    frame = ck.Body(
        "frame", M, points={"G": (0, 0), "P": (0, 0.25), "L": (-0.4, -0.1), "R": (0.4, 0.1)}
    )
    piston = ck.Body("piston", m_0)
    return ck.Mechanism(
        "Compressor",
        [
            ck.Parameter(M, "kg", "frame's mass", 60.0),
            ck.Parameter(m_0, "kg", "piston's mass", 4.0),
            ck.Parameter(r, "m", "half the stroke", 0.05),
            SPRING,
            DAMPER,
            FREQUENCY,
        ],
        [frame, piston],
        joints=[
            ck.Guide("G", ck.Ground(), frame, UP, x),
            ck.Guide("P", frame, piston, UP, s),
            ck.Prescribed("drive", s, r * sp.sin(omega * t), force=sp.Symbol("F")),
        ],
        loads=[ck.Spring(k, along=x), ck.Damper(c, along=x)],
    )


def _quarter_car() -> ck.Mechanism:
    """Return a body on a suspension, over a wheel on a tyre."""
    road = _base("road")
    wheel, body = ck.Body("wheel", m_1, points=WIDTH), ck.Body("body", m_2, points=WIDTH)
    return ck.Mechanism(
        "Quarter car",
        [
            ck.Parameter(m_1, "kg", "wheel mass", 40.0),
            ck.Parameter(m_2, "kg", "body mass", 300.0),
            ck.Parameter(k_t, "N/m", "tyre stiffness", 200e3),
            SPRING,
            DAMPER,
        ],
        [road, wheel, body],
        joints=_stacked((road, u), (wheel, x_1), (body, x_2)),
        loads=[
            ck.Spring(k_t, along=x_1 - u),
            ck.Spring(k, along=x_2 - x_1),
            ck.Damper(c, along=x_2 - x_1),
        ],
    )


def _absorber() -> ck.Mechanism:
    """Return a shaken machine that carries a second mass on a spring."""
    machine = ck.Body("machine", m_1, points={"G": (0, 0), "F": (-0.25, 0), "R": (0.25, 0)})
    small = ck.Body("absorber", m_2)
    return ck.Mechanism(
        "Tuned absorber",
        [
            ck.Parameter(m_1, "kg", "machine's mass", 50.0),
            ck.Parameter(m_2, "kg", "absorber's mass", 5.0),
            ck.Parameter(k_1, "N/m", "mount's stiffness", 20e3),
            ck.Parameter(k_2, "N/m", "absorber's stiffness", 2e3),
            FORCE,
            FREQUENCY,
        ],
        [machine, small],
        joints=_stacked((machine, x_1), (small, x_2)),
        loads=[
            ck.Spring(k_1, along=x_1),
            ck.Spring(k_2, along=x_2 - x_1),
            ck.Force(machine["F"], F_0 * sp.sin(omega * t), UP),
        ],
    )


def _steady(F_0: float, omega: float, m: float, c: float, k: float) -> tuple[float, float]:
    size, lag = cmath.polar(complex(k - m * omega**2, c * omega))
    return F_0 / size, lag


def _by_arctangent(F_0: float, omega: float, m: float, c: float, k: float) -> tuple[float, float]:
    return _steady(F_0, omega, m, c, k)[0], math.atan(c * omega / (k - m * omega**2))


def _with_a_lead(F_0: float, omega: float, m: float, c: float, k: float) -> tuple[float, float]:
    return cmath.polar(F_0 / complex(k - m * omega**2, c * omega))


def _stiffest(m: float, omega: float, zeta: float, T_R: float) -> float:
    excess = 1 / T_R**2 - 1
    half = 1 + 2 * zeta**2 * excess
    return m * omega**2 / (half + math.sqrt(half**2 + excess))


def _by_the_spring_alone(m: float, omega: float, zeta: float, T_R: float) -> float:
    half = 1 - 2 * zeta**2
    return m * omega**2 / (half + math.sqrt(half**2 + 1 / T_R**2 - 1))


rotor, compressor, car, absorber = _rotor(), _compressor(), _quarter_car(), _absorber()
corner = _carried("body", "road")

Z = sp.sqrt((k - m * omega**2) ** 2 + (c * omega) ** 2)  # the size of the dynamic stiffness
mount_size = sp.sqrt(k**2 + (c * omega) ** 2)
rate = 2 * sp.pi * N / 60
shake = m_0 * r * omega**2
left_side = (M + m_0) * x.diff(t, 2) + c * x.diff(t) + k * x
own_1, own_2 = k_1 + k_2 - m_1 * omega**2, k_2 - m_2 * omega**2

corner_diagram = DiagramQuestion(
    id="a",
    title="",
    section="Base excitation",
    text="Draw the free-body diagram of the body. Keep $u$ as it is.",
    model=corner,
    bodies=["body"],
    hints=[
        "The road does not touch the body. Only the spring and the damper do.",
        "Both ends of each one move, so each answers to the difference between $x$ and $u$.",
    ],
)

QUESTIONS = [
    ChoiceQuestion(
        id="shaken-above-resonance",
        title="Shaken faster than it likes",
        figure=lambda: _mounted("block"),
        level=1,
        section="Resonance",
        text=r"""
        A lightly damped block is pushed by $F_0\sin\omega t$, with $\omega = 4\omega_n$. How does it
        move once the transient has died away?
        """,
        options=[
            Option(
                r"At $\omega_n$, by less than $F_0/k$.",
                "Only the free motion is near the natural frequency, and that has died away.",
            ),
            Option(
                r"At $\omega$, by about $F_0/k$, and in step with the force.",
                "That is the response to a slow force, which only the spring resists.",
            ),
            Option(
                r"At $\omega$, by much less than $F_0/k$, and nearly opposite to the force.",
                "The mass resists, so the acceleration follows the force and the position opposes it.",
                correct=True,
            ),
            Option(
                r"At $\omega$, by much more than $F_0/k$, and a quarter of a cycle behind the force.",
                "That is resonance, where the spring's term and the mass's cancel. Here they do not.",
            ),
        ],
        hints=[
            r"Compare the sizes of $k$ and $m\omega^2$.",
            r"What is the sign of $k - m\omega^2$, and what does it do to $\hat X = F_0/Z$?",
        ],
    ),
    NumberQuestion(
        id="pump-resonant-speed",
        title="The speed to avoid",
        figure=lambda: _unbalanced("pump", is_damped=False),
        level=1,
        section="Resonance",
        text="""
        A pump with a slightly unbalanced rotor stands on four equal springs, side by side, with almost
        no damping. At what speed of the rotor does it resonate?
        """,
        given=[
            ck.Parameter(m, "kg", "whole mass", 180.0),
            ck.Parameter(k, "N/m", "stiffness of each spring", 45e3),
        ],
        vary="m k",
        reference=sp.sqrt(4 * k / m) * 60 / (2 * sp.pi),
        unit="rpm",
        mistakes=[
            Mistake(
                "one-spring",
                sp.sqrt(k / m) * 60 / (2 * sp.pi),
                "All four springs stretch together, and each adds its force.",
            ),
            Mistake(
                "springs-in-series",
                sp.sqrt(k / (4 * m)) * 60 / (2 * sp.pi),
                "Springs side by side share the load, so together they are stiffer than one.",
            ),
        ],
        hints=[
            "The unbalance pushes up once in each turn, so the forcing frequency is the rotor's speed.",
            r"Find $\omega_n$ from the stiffness of all the springs together. One turn is $2\pi$ radians.",
        ],
    ),
    ExpressionQuestion(
        id="torque-ripple-amplitude",
        title="A ripple in the torque",
        figure=rotor,
        level=1,
        section="Steady response by phasors",
        text=r"""
        A rotor of inertia $J$ is held by a torsion spring $k$, and its bearing has the viscous damping $b$.
        A motor applies the torque $\tau_0\sin\omega t$. Find the amplitude of the steady swing in $\theta$.
        """,
        model=rotor,
        symbols="tau_0 J b k omega",
        reference=tau_0 / sp.sqrt((k - J * omega**2) ** 2 + (b * omega) ** 2),
        mistakes=[
            Mistake(
                "parts-added",
                tau_0 / (k - J * omega**2 + b * omega),
                "The damper's term is a quarter turn ahead of the spring's, so they cannot simply be added.",
            ),
            Mistake(
                "inertia-sign",
                tau_0 / sp.sqrt((k + J * omega**2) ** 2 + (b * omega) ** 2),
                "Two derivatives multiply by (iω)², which is negative. Your rotor could never resonate.",
            ),
        ],
        hints=[
            r"Write the equation of motion, and replace each derivative by $i\omega$.",
            "The size of a complex number is the root of the sum of the squares of its two parts.",
        ],
    ),
    FunctionQuestion(
        id="steady-amplitude-and-lag",
        title="Amplitude and lag, as a function",
        figure=lambda: _mounted("block"),
        section="Steady response by phasors",
        text=r"""
        The steady response of $m\ddot x + c\dot x + kx = F_0\sin\omega t$ is $x = X\sin(\omega t - \phi)$.
        Write a function that returns the pair $(X, \phi)$, with $X$ positive and $\phi$ in radians, between
        0 and $\pi$.
        """,
        signature="steady(F_0, omega, m, c, k)",
        reference=_steady,
        cases=[
            (10.0, 4.0, 2.0, 8.0, 200.0),
            (50.0, 19.0, 3.0, 12.0, 1200.0),
            (120.0, 35.0, 5.0, 40.0, 3000.0),
            (800.0, 90.0, 30.0, 250.0, 9000.0),
        ],
        mistakes=[
            Mistake(
                "wrong-quadrant",
                _by_arctangent,
                "Above resonance the lag exceeds a quarter of a cycle, which a plain arctangent cannot give.",
            ),
            Mistake(
                "lead-for-lag",
                _with_a_lead,
                "That is the angle of the motion's phasor. A lag counts the other way.",
            ),
        ],
        hints=[
            "Python writes $i$ as `1j`. Form the dynamic stiffness $Z$ first.",
            "`abs(Z)` is its size, and `np.angle(Z)` its angle.",
        ],
    ),
    EquationQuestion(
        id="compressor-shake-eom",
        title="A piston shakes its frame",
        figure=compressor,
        section="The shaking force",
        text=r"""
        A compressor's frame has the mass $M$, *without* its piston, and stands on a spring $k$ and a damper
        $c$. A drive on the frame moves the piston, of mass $m_0$, so that it rises by $s = r\sin\omega t$
        *relative to the frame*. Give the equation of motion in the frame's rise $x$, counted from its resting
        place.
        """,
        model=compressor,
        symbols=["x", "M", "m_0", "r", "c", "k", "omega", ck.Variable(t, "s", "time")],
        reference=compressor.equation(),
        mistakes=[
            Mistake(
                "piston-not-carried",
                sp.Eq(left_side - m_0 * x.diff(t, 2), shake * sp.sin(omega * t)),
                "The piston rides on the frame, so the frame's acceleration is part of its own.",
            ),
            Mistake(
                "shake-sign",
                sp.Eq(left_side, -shake * sp.sin(omega * t)),
                "At the top of its stroke the piston is being pulled down. Which way does it pull the frame?",
            ),
        ],
        hints=[
            "The drive pushes the piston and the frame equally and oppositely. Write a law for each.",
            r"The piston's rise above the floor is $x + r\sin\omega t$. Differentiate twice, and add the laws.",
        ],
    ),
    NumberQuestion(
        id="fan-unbalance-swing",
        title="A fan with a dirty blade",
        figure=lambda: _unbalanced("fan"),
        section="Rotating unbalance",
        text="""
        A lump of dirt has stuck to one blade of a fan, which can move only vertically on its mounts. Find the
        amplitude of the fan's steady motion.
        """,
        given=[
            ck.Parameter(m, "kg", "whole mass", 75.0),
            ck.Parameter(m_0, "kg", "lump's mass", 0.15),
            ck.Parameter(r, "m", "lump's radius", 0.25),
            ck.Parameter(k, "N/m", "stiffness of all the mounts", 120e3),
            ck.Parameter(c, "N s/m", "damping of all the mounts", 900.0),
            ck.Parameter(N, "rpm", "speed", 600.0),
        ],
        vary="m_0 r c",
        reference=1000 * (shake / Z).subs(omega, rate),
        unit="mm",
        positive="any",
        mistakes=[
            Mistake(
                "static-deflection",
                1000 * m_0 * r * rate**2 / k,
                "That is the deflection under a steady force. The fan's inertia matters at this speed.",
            ),
            Mistake(
                "no-damping",
                1000 * m_0 * r * rate**2 / (m * rate**2 - k),
                "This close to resonance the damper's term still counts.",
            ),
            Mistake(
                "far-above-resonance",
                1000 * m_0 * r / m,
                "That is the swing far above resonance. Turn the speed into rad/s, and compare it with ωₙ.",
            ),
        ],
        hints=[
            r"Turn the speed into rad/s. The shaking force has the amplitude $m_0r\omega^2$.",
            r"Divide it by the size of $k - m\omega^2 + ic\omega$.",
        ],
    ),
    ChoiceQuestion(
        id="quieter-floor",
        title="The neighbours complain",
        figure=lambda: _unbalanced("fan"),
        section="Transmissibility",
        text=r"""
        An unbalanced fan runs steadily at three times its natural frequency, on mounts with $\zeta$ = 0.1.
        Which one change reduces the shaking force on the floor?
        """,
        options=[
            Option(
                "Double the stiffness $k$.",
                "That raises the natural frequency towards the running speed, so more force gets through.",
            ),
            Option(
                "Halve the stiffness $k$.",
                "That lowers the natural frequency, and takes the fan further above resonance.",
                correct=True,
            ),
            Option(
                "Double the damping $c$.",
                "Above β = √2 the damper hardly reduces the motion, and is one more path to the floor.",
            ),
            Option(
                "Bolt the fan rigidly to the floor.",
                "The fan then stands still, but the floor gets the whole of the shaking force.",
            ),
        ],
        hints=[
            r"On which side of $\beta = \sqrt2$ does the fan run?",
            r"Ask what each change does to $\beta$ and to $\zeta$, and read the transmissibility curves.",
        ],
    ),
    NumberQuestion(
        id="mount-for-ninety-percent",
        title="A mount for 90% isolation",
        figure=lambda: _unbalanced("generator", is_damped=False),
        section="Choosing a mount",
        text="""
        A generator is to stand on four equal steel springs, side by side, whose damping you may leave out. Only
        10% of its shaking force may reach the floor. What is the greatest stiffness $k$ of *each* spring?
        """,
        given=[ck.Parameter(m, "kg", "whole mass", 240.0), ck.Parameter(N, "rpm", "speed", 1450.0)],
        vary="m N",
        reference=m * rate**2 / 44,
        unit="N/m",
        mistakes=[
            Mistake(
                "all-four",
                m * rate**2 / 11,
                "That is the stiffness of the four together.",
                credit=0.5,
            ),
            Mistake(
                "spring-term-dropped",
                m * rate**2 / 40,
                "The transmissibility is 1/β² only far above resonance. Keep the spring's term as well.",
            ),
            Mistake(
                "spring-term-sign",
                m * rate**2 / 36,
                "The spring's term and the mass's oppose each other. Check the sign as you solve for β².",
            ),
            Mistake(
                "isolation-for-transmissibility",
                m * rate**2 / (4 + sp.Rational(40, 9)),
                "That lets 90% of the force through. Isolation is the share that is kept out.",
            ),
            Mistake("rpm-for-rate", m * N**2 / 44, "The formulas need the speed in rad/s."),
        ],
        hints=[
            r"With no damping, and above resonance, $T_R = 1/(\beta^2 - 1)$.",
            r"From $\beta$ and the speed in rad/s find $\omega_n$. The springs together give $m\omega_n^2$.",
        ],
    ),
    FunctionQuestion(
        id="stiffest-damped-mount",
        title="A mount with damping",
        figure=lambda: _mounted("machine"),
        level=3,
        section="Choosing a mount",
        text=r"""
        A machine of mass $m$ is shaken at $\omega$ rad/s. Its mount will have the damping ratio $\zeta$,
        whatever its stiffness. Write a function that returns the greatest stiffness $k$ for which the
        transmissibility is no more than a given $T_R$, which is below 1.
        """,
        signature="stiffest(m, omega, zeta, T_R)",
        reference=_stiffest,
        cases=[
            (50.0, 150.0, 0.0, 0.1),
            (120.0, 80.0, 0.05, 0.2),
            (8.0, 300.0, 0.25, 0.05),
            (400.0, 60.0, 0.6, 0.5),
        ],
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "no-damping",
                lambda m, omega, zeta, T_R: _stiffest(m, omega, 0.0, T_R),
                "That is the estimate for no damping. A damper lets more force through.",
            ),
            Mistake(
                "spring-force-only",
                _by_the_spring_alone,
                "The floor feels the damper's force as well as the spring's.",
                "Transmissibility",
            ),
        ],
        hints=[
            r"Square the formula for $T_R$, and clear the fraction. It is a quadratic in $\beta^2$.",
            r"Take the positive root, and use $k = m\omega^2/\beta^2$.",
            r"Test it: with $\zeta = 0$ you should get $\beta^2 = 1 + 1/T_R$.",
        ],
    ),
    ExpressionQuestion(
        id="seat-suspension-stroke",
        title="How much travel for a seat?",
        figure=lambda: _carried("seat", "floor"),
        section="Base excitation",
        text=r"""
        A tractor's seat and driver, of mass $m$, stand on a spring $k$ and a damper $c$. The floor under them
        rises by $u = U\sin\omega t$, and the seat by $x$. The suspension must have room for the *relative*
        motion $y = x - u$. Find its steady amplitude.
        """,
        model=corner,
        symbols=["m", "c", "k", FREQUENCY, WAVE],
        reference=m * omega**2 * U / Z,
        mistakes=[
            Mistake(
                "absolute-motion",
                U * mount_size / Z,
                "That is the seat's own amplitude. On a very slow wave the suspension should not move at all.",
            ),
            Mistake(
                "amplitudes-subtracted",
                U * mount_size / Z - U,
                "The seat and the floor do not peak together. Subtract their phasors, then take the size.",
            ),
        ],
        hints=[
            r"Put $x = y + u$ into the equation of motion, and move the term in $u$ to the right.",
            r"The right side is $-m\ddot u$. What force amplitude $F_0$ does that amount to?",
        ],
    ),
    Problem(
        id="car-on-a-wavy-road",
        title="A car on a wavy road",
        section="Base excitation",
        text=r"""
        One corner of a car's body stands on a spring $k$ and a damper $c$. Its tyre is rigid, so a wavy road
        lifts the feet of both by $u = U\sin\omega t$. The body rises by $x$, counted from rest on a level road.
        """,
        given=[
            ck.Parameter(m, "kg", "body mass", 360.0),
            SPRING,
            DAMPER,
            ck.Parameter(U, "m", "road's amplitude", 0.025),
            ck.Parameter(l, "m", "road's wavelength", 10.0),
            ck.Parameter(v, "m/s", "car's speed", 24.0),
        ],
        vary="c U",
        parts=[
            corner_diagram,
            FreeBodyQuestion(
                id="b",
                title="",
                text=r"Write Newton's law for the body, from your diagram. Keep $u$ and $\dot u$ as they are.",
                diagram=corner_diagram,
                hints=[
                    "Count upward as positive, as $x$ does.",
                    "If the body and the road rise together, neither element should give any force.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                text=r"Find the frequency $\omega$ at which the road shakes the car.",
                reference=2 * sp.pi * v / l,
                unit="rad/s",
                gives=omega,
                mistakes=[
                    Mistake(
                        "cycles-for-radians",
                        v / l,
                        "That is the number of waves each second. Each wave is a whole cycle.",
                        credit=0.5,
                    ),
                    Mistake(
                        "natural-frequency",
                        sp.sqrt(k / m),
                        "That is the car's own frequency. The road's depends on how fast you drive.",
                    ),
                ],
                hints=["How long does one wave take to pass?", r"A whole cycle is $2\pi$ radians."],
            ),
            NumberQuestion(
                id="d",
                title="",
                text="Find the amplitude of the body's steady motion.",
                reference=U * mount_size / Z,
                unit="m",
                positive="any",
                gives=X,
                mistakes=[
                    Mistake(
                        "damper-foot-fixed",
                        U * k / Z,
                        "The road moves the damper's foot too, so it drives the body through both elements.",
                        credit=0.5,
                    ),
                    Mistake(
                        "relative-motion",
                        U * m * omega**2 / Z,
                        "That is the motion of the body relative to the road.",
                    ),
                ],
                hints=[
                    r"Replace each derivative by $i\omega$, in the terms in $u$ as well.",
                    "The ratio of the two amplitudes is the transmissibility.",
                ],
            ),
            NumberQuestion(
                id="e",
                title="",
                text="Find the amplitude of the body's acceleration, which is what a passenger feels.",
                reference=omega**2 * X,
                unit="m/s^2",
                positive="any",
                mistakes=[
                    Mistake(
                        "road-acceleration",
                        omega**2 * U,
                        "That is the wheel's acceleration. The passenger moves with the body.",
                    ),
                    Mistake(
                        "natural-frequency",
                        k / m * X,
                        "The body moves at the road's frequency, and not at its own.",
                    ),
                ],
                hints=[
                    r"Differentiate $X\sin(\omega t - \phi)$ twice.",
                    r"Each derivative multiplies the amplitude by $\omega$.",
                ],
            ),
        ],
    ),
    DiagramQuestion(
        id="quarter-car-diagrams",
        title="Pull the quarter car apart",
        section="The quarter car",
        text="""
        A car's body stands on a spring $k$ and a damper $c$, over a wheel whose tyre is a spring $k_t$. The road
        lifts the foot of the tyre by $u$. The wheel rises by $x_1$ and the body by $x_2$, both from rest on a
        level road, so leave out the weights. Draw the free-body diagrams of the wheel and
        the body.
        """,
        model=car,
        bodies=["wheel", "body"],
        hints=[
            "Three elements touch the wheel, and two touch the body.",
            "Each answers to the difference between the motions of its two ends.",
            "The suspension pulls the wheel and the body equally and oppositely.",
        ],
    ),
    ExpressionQuestion(
        id="quarter-car-fixed-point",
        title="The shake that no suspension can cure",
        figure=car,
        level=3,
        section="The quarter car",
        text=r"""
        A quarter car has a wheel $m_1$ on a tyre $k_t$, and a body $m_2$ on a spring $k$ and a damper $c$. The
        road lifts the foot of the tyre by $U\sin\omega t$, at just the frequency $\omega = \sqrt{k_t/m_1}$.
        Find the amplitude of the body's steady motion, which is positive. It is shorter than you may expect.
        """,
        model=car,
        symbols=["m_1", "m_2", "k_t", "k", "c", WAVE],
        shorthand={ck.Variable(omega, "rad/s", "frequency"): sp.sqrt(k_t / m_1)},
        reference=m_1 * U / m_2,
        mistakes=[
            Mistake(
                "phasor-for-amplitude",
                -m_1 * U / m_2,
                "That is the phasor. Its minus sign is a lag of half a cycle, and an amplitude is its size.",
                credit=0.5,
            ),
            Mistake(
                "rigid-tyre",
                (U * mount_size / Z).subs({m: m_2, omega: sp.sqrt(k_t / m_1)}),
                "That takes the wheel to follow the road, but this frequency is close to wheel hop.",
            ),
        ],
        hints=[
            "Add the two bodies' laws, so that the suspension's force cancels.",
            r"Put in phasors, and use $m_1\omega^2 = k_t$. What becomes of the terms in $\hat X_1$?",
        ],
    ),
    ExpressionQuestion(
        id="tuned-absorber-response",
        title="A second mass that stills the first",
        figure=absorber,
        level=3,
        section="The quarter car",
        text=r"""
        A machine $m_1$ on a spring $k_1$ is pushed upward by $F_0\sin\omega t$. It carries a small mass $m_2$ on a
        spring $k_2$, called an *absorber*. With no damping, the machine's steady rise is
        $x_1 = X_1\sin\omega t$, where $X_1$ may have either sign. Find $X_1$.
        Then see which absorber makes it zero.
        """,
        model=absorber,
        symbols="F_0 m_1 m_2 k_1 k_2 omega",
        reference=F_0 * own_2 / (own_1 * own_2 - k_2**2),
        mistakes=[
            Mistake(
                "absorber-rigid",
                F_0 / (k_1 - (m_1 + m_2) * omega**2),
                "That bolts the two masses together. The absorber has a motion of its own.",
            ),
            Mistake(
                "absorber-still",
                F_0 / own_1,
                "That holds the far end of the absorber's spring still, but it moves.",
            ),
            Mistake(
                "other-mass",
                F_0 * k_2 / (own_1 * own_2 - k_2**2),
                "That is the motion of the absorber, and not of the machine.",
            ),
        ],
        hints=[
            r"The upper spring's tension is $k_2(x_2 - x_1)$. Write a law for each mass.",
            r"Replace each second derivative by $-\omega^2$. The absorber's law gives $X_2$ in terms of $X_1$.",
        ],
    ),
]
