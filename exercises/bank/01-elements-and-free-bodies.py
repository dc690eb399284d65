"""Exercises for lesson 01: elements and free bodies."""

import math

import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import (
    ChoiceQuestion,
    DiagramQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)
from coursekit.course import lesson01
from coursekit.modelling.notation import t

block = ck.mechanisms.mass_spring_damper()

x, x_1, x_2, u = dynamicsymbols("x x_1 x_2 u")
m, m_1, m_2, c, k, k_1, k_2, k_t = sp.symbols("m m_1 m_2 c k k_1 k_2 k_t", positive=True)
J, B, K, R, r, l, g, alpha, delta = sp.symbols("J B K R r l g alpha delta", positive=True)
l_0 = sp.Symbol("l_0", positive=True)
F = sp.Symbol("F", real=True)
v, a = x.diff(t), x.diff(t, 2)

GRAVITY = ck.Variable(g, "m/s^2", "gravity")
INERTIA = ck.Parameter(J, "kg m^2", "rotor inertia", 0.05)
STIFFNESS = ck.Parameter(K, "N m/rad", "torsional stiffness", 20.0)

# What the suspension and the tyre push upward with, beyond their share of the weight.
suspension = k * (x_1 - x_2) + c * (x_1 - x_2).diff(t)
tyre = k_t * (u - x_1)
wheel_law = sp.Eq(m_1 * x_1.diff(t, 2), tyre - suspension)
body_law = sp.Eq(m_2 * x_2.diff(t, 2), suspension)

plug = m * r**2 / R**2


def _ring_down(m: float, period: float, ratio: float) -> tuple[float, float]:
    """Return (c, k) from the period of a free swing and the ratio of successive peaks."""
    decay, omega_d = -math.log(ratio) / period, 2 * math.pi / period
    return 2 * m * decay, m * (omega_d**2 + decay**2)


def _ring_down_at_natural_frequency(m: float, period: float, ratio: float) -> tuple[float, float]:
    return _ring_down(m, period, ratio)[0], m * (2 * math.pi / period) ** 2


def _ring_down_without_the_two(m: float, period: float, ratio: float) -> tuple[float, float]:
    damping, stiffness = _ring_down(m, period, ratio)
    return damping / 2, stiffness


QUESTIONS = [
    ChoiceQuestion(
        id="damper-units",
        title="The units of c",
        level=1,
        section="Three elements",
        text=r"""
        A damper resists with the force $c\dot x$. Data sheets quote $c$ in several ways. Which of
        these are correct units for it?
        """,
        options=[
            Option("N/m", "That is force for each metre of stretch, which describes a spring."),
            Option("N·s/m", "Force divided by speed is N/(m/s), which is N·s/m.", correct=True),
            Option(
                "N·m·s/rad",
                "That is torque divided by angular speed, which describes a rotary damper.",
            ),
            Option("kg/s", "A newton is a kg·m/s², so N·s/m is also kg/s.", correct=True),
            Option("kg·m/s", "Multiply that by a speed, and you get an energy, not a force."),
        ],
        hints=[
            "The unit of $c$, multiplied by m/s, must give newtons.",
            "More than one is right. Write the newton in kilograms, metres and seconds.",
        ],
    ),
    DiagramQuestion(
        id="block-diagram-of-forces",
        title="Cut the mass free",
        level=1,
        section="The free-body diagram",
        text=r"""
        The force $F$ pulls the mass to the right. The spring is relaxed at $x = 0$, and the floor is
        smooth. Draw the mass's free-body diagram, for a moment when $x$ and $\dot x$ are positive.
        """,
        model=block,
        hints=[
            "Go round the mass. Whatever you had to cut away leaves a force behind.",
            "A spring pulls with `k x` and a damper with `c x'`. Neither is on the side of the motion.",
        ],
    ),
    NumberQuestion(
        id="force-balance",
        title="The forces at one instant",
        figure=ck.mechanisms.mass_spring_damper,
        level=1,
        section="The free-body diagram",
        text=r"""
        A mass on a smooth floor is tied to a wall by a spring and a damper. The position $x$,
        measured from where the spring is relaxed, and the applied force $F$ both count to the
        right. At this instant the mass is moving to the *left*. What is its acceleration $\ddot x$?
        """,
        given=[
            ck.Parameter(m, "kg", "mass", 3.0),
            ck.Parameter(c, "N s/m", "damping", 12.0),
            ck.Parameter(k, "N/m", "stiffness", 400.0),
            ck.Parameter(F, "N", "applied force", 25.0),
            ck.Parameter(x, "m", "position", 0.04),
            ck.Parameter(v, "m/s", "velocity", -0.5),
        ],
        vary="m c k F",
        reference=sp.solve(block.equation(), a)[0],
        unit="m/s^2",
        positive="right",
        mistakes=[
            Mistake(
                "damper-sign",
                (F + c * v - k * x) / m,
                "A damper opposes the velocity. The mass moves to the left, so which way does "
                "the damper push?",
            ),
            Mistake(
                "spring-opposes-motion",
                (F - c * v + k * x) / m,
                "A spring opposes the displacement, whichever way the mass is moving.",
            ),
            Mistake("applied-force-only", F / m, "The spring and the damper act on the mass too."),
        ],
        hints=[
            "Draw the mass alone, and work out the size and direction of each of three forces.",
            r"Put the values into $m\ddot x = F - c\dot x - kx$, with their signs.",
        ],
    ),
    NumberQuestion(
        id="actuator-frequency",
        title="An actuator's natural frequency",
        level=1,
        section="The rotary actuator",
        text=r"""
        A rotary actuator obeys $J\ddot\theta + B\dot\theta + K\theta = \tau$. Find its natural
        frequency $\omega_n$, in rad/s.
        """,
        given=[INERTIA, STIFFNESS],
        vary="J K",
        reference=sp.sqrt(K / J),
        unit="rad/s",
        mistakes=[
            Mistake("no-square-root", K / J, "Stiffness over inertia is in 1/s², not in 1/s."),
            Mistake(
                "upside-down",
                sp.sqrt(J / K),
                "A stiffer spring must make the rotor swing faster, and more inertia slower.",
            ),
            Mistake(
                "hertz",
                sp.sqrt(K / J) / (2 * sp.pi),
                "That number counts cycles a second. Each cycle is 2π radians.",
            ),
        ],
        hints=[
            r"Divide the equation by $J$, so that $\ddot\theta$ stands alone.",
            r"In the standard form, the coefficient of $\theta$ is $\omega_n^2$.",
        ],
    ),
    NumberQuestion(
        id="actuator-damping-ratio",
        title="An actuator's damping ratio",
        level=1,
        section="The rotary actuator",
        text=r"""
        A rotary actuator obeys $J\ddot\theta + B\dot\theta + K\theta = \tau$. Find
        its damping ratio $\zeta$. Before you check, decide whether it will overshoot.
        """,
        given=[INERTIA, STIFFNESS, ck.Parameter(B, "N m s/rad", "bearing damping", 0.2)],
        vary="J K B",
        reference=B / (2 * sp.sqrt(K * J)),
        unit="",
        mistakes=[
            Mistake(
                "missing-two",
                B / sp.sqrt(K * J),
                "Look again at the middle term of the standard form: it is 2ζωₙ, not ζωₙ.",
                "Natural frequency and damping ratio",
            ),
            Mistake(
                "decay-rate",
                B / (2 * J),
                "That is the rate of decay ζωₙ, in 1/s. The damping ratio has no unit.",
            ),
        ],
        hints=[
            r"Divide the equation by $J$. The coefficient of $\dot\theta$ is then $2\zeta\omega_n$.",
            r"Get $\omega_n$ first, from the coefficient of $\theta$.",
        ],
    ),
    EquationQuestion(
        id="spring-free-length-eom",
        title="Measured from the other wall",
        figure=lesson01.between_walls,
        section="Where the spring is relaxed",
        text=r"""
        A block of mass $m$ and negligible width slides on a smooth floor, between two walls a
        distance $l$ apart. Its position $x$ counts to the right from the *left* wall. A spring of
        stiffness $k$ and free length $l_0$ joins it to the *right* wall. Give its equation of motion.
        """,
        symbols=[
            ck.Variable(x, "m", "position"),
            ck.Variable(m, "kg", "mass"),
            ck.Variable(k, "N/m", "stiffness"),
            ck.Variable(l, "m", "distance between the walls"),
            ck.Variable(l_0, "m", "free length"),
        ],
        assume=[l_0 < l],
        reference=sp.Eq(m * a, k * (l - x - l_0)),
        mistakes=[
            Mistake(
                "relaxed-at-the-origin",
                sp.Eq(m * a, -k * x),
                "The force k·x belongs to a spring that is relaxed at x = 0. With the block at the "
                "left wall, is this one?",
            ),
            Mistake(
                "zero-free-length",
                sp.Eq(m * a, k * (l - x)),
                "That spring would be relaxed only when it had no length at all. A spring answers "
                "to its stretch, not to its length.",
            ),
            Mistake(
                "wrong-wall",
                sp.Eq(m * a, -k * (x - l_0)),
                "That is a spring tied to the left wall. How long is this one when the block is at x?",
            ),
            Mistake(
                "spring-pushes",
                sp.Eq(m * a, -k * (l - x - l_0)),
                "A stretched spring pulls the block towards its own wall. Is that along x or against it?",
            ),
        ],
        hints=[
            "How long is the spring when the block is at $x$? By how much is it then stretched?",
            "Imagine it stretched. Which way does it pull the block?",
            "Test your result: the block must be able to rest where the spring has its free length.",
        ],
    ),
    EquationQuestion(
        id="sloping-trolley-eom",
        title="A trolley between two springs",
        figure=lesson01.trolley_on_slope,
        section="Gravity and the equilibrium coordinate",
        text=r"""
        A trolley with light wheels rolls freely on a slope at the angle $\alpha$ to the horizontal.
        A spring $k_1$ and a damper $c$ tie it to a post above, and a spring $k_2$ to a post below.
        Its position $x$ counts *down* the slope, from where both springs are relaxed. Give its
        equation of motion.
        """,
        symbols=[
            ck.Variable(x, "m", "position"),
            ck.Variable(m, "kg", "mass"),
            ck.Variable(c, "N s/m", "damping"),
            ck.Variable(k_1, "N/m", "upper stiffness"),
            ck.Variable(k_2, "N/m", "lower stiffness"),
            GRAVITY,
            ck.Variable(alpha, "rad", "slope"),
        ],
        assume=[alpha < sp.pi / 2],
        reference=sp.Eq(m * a + c * v + (k_1 + k_2) * x, m * g * sp.sin(alpha)),
        mistakes=[
            Mistake(
                "springs-subtract",
                sp.Eq(m * a + c * v + (k_1 - k_2) * x, m * g * sp.sin(alpha)),
                "Move the trolley downhill. One spring is stretched and the other is squashed: "
                "which way does each act?",
                "The free-body diagram",
            ),
            Mistake(
                "springs-in-series",
                sp.Eq(m * a + c * v + k_1 * k_2 / (k_1 + k_2) * x, m * g * sp.sin(alpha)),
                "The springs lie in a line, but they do not share the movement. Each changes its "
                "length by the whole of x.",
                "The free-body diagram",
            ),
            Mistake(
                "wrong-component",
                sp.Eq(m * a + c * v + (k_1 + k_2) * x, m * g * sp.cos(alpha)),
                "On level ground, no part of the weight should act along the track.",
            ),
            Mistake(
                "weight-dropped",
                sp.Eq(m * a + c * v + (k_1 + k_2) * x, 0),
                "The weight drops out only if you measure from equilibrium. Here x starts where "
                "the springs are relaxed.",
            ),
        ],
        hints=[
            r"Draw the trolley alone, with $x$ and $\dot x$ positive. Four forces act along the slope.",
            "A stretched spring pulls, and a squashed one pushes.",
            r"Test the weight's term with $\alpha = 0$, and with a vertical track.",
        ],
    ),
    ExpressionQuestion(
        id="frequency-from-sag",
        title="A frequency from a ruler",
        section="Gravity and the equilibrium coordinate",
        text=r"""
        A pump is lowered on to its mounting springs, and they sink by $\delta$ under its weight.
        You know neither its mass nor their stiffness. Find the natural frequency $\omega_n$, in
        rad/s, at which it will bounce.
        """,
        symbols=[GRAVITY, ck.Variable(delta, "m", "static sag")],
        reference=sp.sqrt(g / delta),
        mistakes=[
            Mistake(
                "upside-down",
                sp.sqrt(delta / g),
                "A large sag means a soft spring, and so a slow bounce.",
            ),
            Mistake(
                "dropped-not-lowered",
                sp.sqrt(2 * g / delta),
                "Equating the weight's work to the spring's energy finds the lowest point after a "
                "sudden release. At rest it is the forces that balance.",
            ),
        ],
        hints=[
            "Call the mass $m$ and the stiffness $k$, and balance the forces on the pump at rest.",
            r"That gives the ratio $k/m$, which is all that $\omega_n$ needs.",
        ],
    ),
    ExpressionQuestion(
        id="drilled-disc-inertia",
        title="A disc with a hole",
        figure=lesson01.drilled_disc,
        section="Inertia of a point and a disc",
        text=r"""
        A uniform disc has radius $R$, and its mass *before drilling* is $m$. A hole of radius $r$
        is drilled right through, with its centre a distance $l$ from the disc's. Find the inertia
        of what is left, about the original axis.
        """,
        symbols=[
            ck.Variable(m, "kg", "mass before drilling"),
            ck.Variable(R, "m", "disc radius"),
            ck.Variable(r, "m", "hole radius"),
            ck.Variable(l, "m", "hole offset"),
        ],
        assume=[l + r < R],
        reference=m * R**2 / 2 - plug * (r**2 / 2 + l**2),
        mistakes=[
            Mistake(
                "hole-on-the-axis",
                m * R**2 / 2 - plug * r**2 / 2,
                "That is right for a hole at the centre. Metal taken from further out had more "
                "inertia.",
            ),
            Mistake(
                "plug-as-a-point",
                m * R**2 / 2 - plug * l**2,
                "The missing piece is not a point. It also had an inertia about its own centre.",
            ),
            Mistake(
                "mass-by-radius",
                m * R**2 / 2 - m * r / R * (r**2 / 2 + l**2),
                "The missing piece's share of the mass is its share of the area, not of the radius.",
            ),
            Mistake(
                "plug-with-whole-mass",
                m * R**2 / 2 - m * (r**2 / 2 + l**2),
                "The missing piece had only a part of the disc's mass.",
            ),
        ],
        hints=[
            "Inertias about one axis add. The whole disc is what is left, plus the missing plug.",
            "The plug is a small disc. What fraction of the area, and so of the mass, did it have?",
            "Move the plug's inertia from its own centre to the axis before you subtract it.",
        ],
    ),
    ExpressionQuestion(
        id="door-closer-damping",
        title="A door that does not swing past",
        section="The rotary actuator",
        text=r"""
        A swing door of mass $m$ and width $l$ hangs on a vertical hinge along one edge. About a
        vertical axis through its *centre*, its inertia is $ml^2/12$. A torsion spring $K$ at the
        hinge pulls it shut. What rotary damping $B$ at the hinge makes it critically damped?
        """,
        symbols=[
            ck.Variable(m, "kg", "door mass"),
            ck.Variable(l, "m", "door width"),
            ck.Variable(K, "N m/rad", "torsional stiffness"),
        ],
        reference=2 * sp.sqrt(K * (m * l**2 / 12 + m * (l / 2) ** 2)),
        mistakes=[
            Mistake(
                "wrong-axis",
                2 * sp.sqrt(K * m * l**2 / 12),
                "Two slips lead here. Is your inertia about the hinge, not the centre? And does "
                "your damping ratio have its factor of 2?",
                "Inertia of a point and a disc",
            ),
            Mistake(
                "shifted-too-far",
                2 * sp.sqrt(K * (m * l**2 / 12 + m * l**2)),
                "The parallel-axis distance runs from the hinge to the centre of mass, not to the "
                "far edge.",
                "Inertia of a point and a disc",
            ),
            Mistake(
                "door-as-a-point",
                2 * sp.sqrt(K * m * l**2 / 4),
                "The door is not a point at its centre. It has an inertia about that centre too.",
                "Inertia of a point and a disc",
            ),
        ],
        hints=[
            "First find the inertia $J$ about the hinge, by parallel axes.",
            r"The door obeys $J\ddot\theta + B\dot\theta + K\theta = 0$. Write its $\zeta$, and set that to 1.",
        ],
    ),
    EquationQuestion(
        id="quarter-car-free-bodies",
        title="One corner of a car",
        figure=lesson01.quarter_car,
        section="Two masses and the third law",
        text=r"""
        A spring $k$ and a damper $c$ join a car's body $m_2$ to its wheel $m_1$. The tyre is a
        spring $k_t$ between the wheel and the road, and never leaves the road, whose height is
        $u(t)$. All three heights count *upward*, from where they are when the car stands at rest
        with $u = 0$. Write Newton's law for the wheel and for the body. Why will you not need $g$?
        """,
        symbols=[
            ck.Variable(x_1, "m", "wheel height"),
            ck.Variable(x_2, "m", "body height"),
            ck.Variable(u, "m", "road height"),
            ck.Variable(m_1, "kg", "wheel mass"),
            ck.Variable(m_2, "kg", "body mass"),
            ck.Variable(k, "N/m", "suspension stiffness"),
            ck.Variable(c, "N s/m", "suspension damping"),
            ck.Variable(k_t, "N/m", "tyre stiffness"),
        ],
        reference=[wheel_law, body_law],
        mistakes=[
            Mistake(
                "third-law",
                [sp.Eq(wheel_law.lhs, tyre + suspension), body_law],
                "When the suspension pushes the body up, it must push the wheel down.",
            ),
            Mistake(
                "third-law-on-body",
                [wheel_law, sp.Eq(body_law.lhs, -body_law.rhs)],
                "The suspension acts on the body and on the wheel in opposite directions. When it "
                "is stretched, which way does it pull the body?",
            ),
            Mistake(
                "no-reaction",
                [sp.Eq(wheel_law.lhs, tyre), body_law],
                "The suspension has two ends, and the lower one acts on the wheel.",
            ),
            Mistake(
                "wheel-as-ground",
                [wheel_law, sp.Eq(body_law.lhs, -k * x_2 - c * x_2.diff(t))],
                "The body stands on the wheel, which moves. The suspension feels only the "
                "difference between their motions.",
            ),
            Mistake(
                "level-road",
                [wheel_law.subs(u, 0), body_law],
                "The tyre's force depends on how far it is squashed, and both of its ends move.",
            ),
        ],
        hints=[
            "The heights are measured from equilibrium, so the weights and the static spring "
            "forces have already cancelled.",
            "The suspension is squashed by a further $x_1 - x_2$. By how much is the tyre?",
            "A squashed spring pushes up on what is above it, and down on what is below.",
        ],
    ),
    ExpressionQuestion(
        id="coupled-wagons-frequency",
        title="Two wagons on one spring",
        level=3,
        section="Two masses and the third law",
        text=r"""
        Two wagons, of masses $m_1$ and $m_2$, roll freely on a level track. A spring $k$ joins
        them, with no damper. They are pulled apart and let go. Find the natural frequency
        $\omega_n$, in rad/s, at which the gap between them swings.
        """,
        symbols=[
            ck.Variable(m_1, "kg", "rear mass"),
            ck.Variable(m_2, "kg", "front mass"),
            ck.Variable(k, "N/m", "stiffness"),
        ],
        reference=sp.sqrt(k / m_1 + k / m_2),
        mistakes=[
            Mistake(
                "masses-add",
                sp.sqrt(k / (m_1 + m_2)),
                "Masses add when they move together. Here they move in opposite directions.",
            ),
            Mistake(
                "one-wagon-held",
                sp.sqrt(k / m_1),
                "That would be right with the front wagon bolted down, but it moves too.",
            ),
            Mistake(
                "other-wagon-held",
                sp.sqrt(k / m_2),
                "That would be right with the rear wagon bolted down, but it moves too.",
            ),
        ],
        hints=[
            "Write Newton's law for each wagon. You want one equation in the stretch $x_2 - x_1$.",
            "Divide each equation by its own mass, and subtract one from the other.",
            "Test your result: as $m_2$ grows without limit, it should act like a wall.",
        ],
    ),
    FunctionQuestion(
        id="ring-down-parameters",
        title="Measure c and k with one tap",
        level=3,
        section="The four damping classes",
        text=r"""
        You tap a machine of known mass $m$, and record it swinging freely about its resting place.
        One positive peak follows another after `period` seconds, and is `ratio` times as high,
        with 0 < `ratio` ≤ 1. Write a function that returns the pair `(c, k)`, in SI units. Do not
        assume that the damping is light.
        """,
        signature="ring_down(m, period, ratio)",
        reference=_ring_down,
        cases=[(2.0, 0.5, 0.3), (150.0, 0.12, 0.8), (0.4, 1.5, 0.02), (5.0, 0.25, 1.0)],
        mistakes=[
            Mistake(
                "damped-as-natural",
                _ring_down_at_natural_frequency,
                "The period that you measure belongs to the damped frequency, which is lower than "
                "the natural one.",
            ),
            Mistake(
                "missing-two",
                _ring_down_without_the_two,
                "The stiffness is right. For the damping, look again at how c/m is related to the "
                "rate of decay ζωₙ.",
            ),
        ],
        hints=[
            r"The swing is $e^{-\zeta\omega_n t}$ times a sinusoid of frequency $\omega_d$.",
            r"The period gives $\omega_d$. Over one period only the exponential changes, so the "
            r"logarithm of the ratio gives $\zeta\omega_n$.",
            r"Then $\omega_n^2 = \omega_d^2 + (\zeta\omega_n)^2$. Go back to the standard form for "
            "$c$ and $k$.",
        ],
    ),
]
