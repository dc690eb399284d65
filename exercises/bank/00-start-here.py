"""Exercises for lesson 00: one of each kind, and the one that the lesson demonstrates."""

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
from coursekit.modelling.notation import t

x = dynamicsymbols("x")
m, c, k, g, r, v, A, omega = sp.symbols("m c k g r v A omega", positive=True)
F = sp.Symbol("F", real=True)
speed, acceleration = x.diff(t), x.diff(t, 2)
MASS = ck.Variable(m, "kg", "mass")

QUESTIONS = [
    ChoiceQuestion(
        id="first-choice",
        title="A crate on a rope",
        level=1,
        section="The modelling routine",
        text="""
        A crane lifts a crate at a *steady* speed. Air resistance is negligible. How does the rope's
        pull compare with the crate's weight?
        """,
        options=[
            Option(
                "It is larger, or the crate would not rise.",
                "It was larger while the crate got going. A net force changes speed, and is not "
                "needed to keep it.",
            ),
            Option(
                "It is the same.",
                "A steady speed means no acceleration, so the forces balance.",
                correct=True,
            ),
            Option(
                "It is smaller, since the crate's momentum helps.",
                "Momentum is not a force. With a smaller pull the crate would slow down.",
            ),
        ],
        hints=[
            "What is the acceleration of something that moves at a steady speed?",
            "Newton's law says that the pull less the weight is mass times acceleration.",
        ],
    ),
    NumberQuestion(
        id="first-number",
        title="A bicycle's wheel",
        level=1,
        section="Numbers need units",
        text="A bicycle rolls along without skidding. What is the angular speed of its wheels?",
        given=[
            ck.Parameter(v, "km/h", "road speed", 18.0),
            ck.Parameter(r, "m", "wheel radius", 0.35),
        ],
        vary="v r",
        reference=v / 3.6 / r,
        unit="rad/s",
        mistakes=[
            Mistake("not-in-si", v / r, "The road speed is in km/h. Put it into m/s first."),
            Mistake(
                "diameter-for-radius",
                v / 3.6 / (2 * r),
                "In one radian a wheel rolls forward by its radius, not by its diameter.",
            ),
        ],
        hints=[
            "A kilometre is 1000 m, and an hour is 3600 s.",
            r"A rolling wheel has $v = r\omega$, with $\omega$ in rad/s.",
        ],
    ),
    ExpressionQuestion(
        id="first-expression",
        title="A shaking table",
        level=1,
        section="Enough SymPy",
        text=r"""
        A table shakes so that its position is $x = A\sin(\omega t)$. Find its acceleration $\ddot x$
        as a function of time. Do it by hand, or let `diff` do it.
        """,
        symbols=[
            ck.Variable(A, "m", "amplitude"),
            ck.Variable(omega, "rad/s", "angular frequency"),
            ck.Variable(t, "s", "time"),
        ],
        reference=(A * sp.sin(omega * t)).diff(t, 2),
        mistakes=[
            Mistake(
                "speed-only",
                A * omega * sp.cos(omega * t),
                "That is the speed. The acceleration takes one more derivative.",
            ),
            Mistake(
                "no-chain-rule",
                -A * sp.sin(omega * t),
                "Faster shaking must mean more acceleration. Each derivative needs the chain rule.",
            ),
        ],
        hints=[
            "Acceleration is the second derivative of position with respect to time.",
            "By hand, the chain rule brings out a factor each time. In SymPy, `.diff(t, 2)` differentiates twice.",
        ],
    ),
    EquationQuestion(
        id="first-equation",
        title="A mass on a spring",
        level=1,
        section="Checking your answers",
        text="""
        A mass $m$ hangs from a spring of stiffness $k$. Count $x$ *downward* from where the spring
        is relaxed. Write Newton's second law for the mass.
        """,
        symbols=[
            ck.Variable(x, "m", "stretch"),
            MASS,
            ck.Variable(k, "N/m", "stiffness"),
            ck.Variable(g, "m/s^2", "gravity"),
        ],
        reference=sp.Eq(m * acceleration, m * g - k * x),
        mistakes=[
            Mistake(
                "gravity-sign",
                sp.Eq(m * acceleration, -m * g - k * x),
                "A force's sign comes from the positive direction, and here x counts downward.",
            ),
            Mistake(
                "spring-pushes",
                sp.Eq(m * acceleration, m * g + k * x),
                "A stretched spring pulls back, against x.",
            ),
            Mistake(
                "no-weight",
                sp.Eq(m * acceleration, -k * x),
                "At x = 0 the spring is relaxed, so nothing holds the mass up. Would it stay there?",
            ),
        ],
        hints=[
            "Two forces act on the mass. Which way does each point when $x$ is positive?",
            "Mass times acceleration is `m x''`. It equals the downward force less the upward one.",
        ],
    ),
    FunctionQuestion(
        id="first-function",
        title="Braking distance",
        level=1,
        section="Checking your answers",
        text="""
        A car of mass $m$ travels at the speed $v$ on a level road. Its brakes slow it with a constant
        force of size $F$. Write a function that returns the distance in which it stops. Everything is
        in SI units, so return a plain number. Remember that a power in Python is `**`, not `^`.
        """,
        signature="braking_distance(m, v, F)",
        reference=lambda m, v, F: m * v**2 / (2 * F),
        cases=[(1000.0, 20.0, 5000.0), (1500.0, 30.0, 9000.0), (80.0, 7.0, 300.0)],
        mistakes=[
            Mistake(
                "time-for-distance",
                lambda m, v, F: m * v / F,
                "Momentum over force is the time that it takes to stop.",
            ),
            Mistake(
                "no-half",
                lambda m, v, F: m * v**2 / F,
                "The car does not keep its full speed while it brakes.",
            ),
        ],
        hints=[
            "The brakes' work, force times distance, takes away all the kinetic energy.",
            r"The kinetic energy is $\tfrac12 m v^2$. Set the work equal to it, and solve for the distance.",
        ],
    ),
    EquationQuestion(
        id="first-demonstration",
        title="A towed boat",
        level=1,
        section="Checking your answers",
        text=r"""
        A rope pulls a boat of mass $m$ forwards with the force $F$. The water resists with $c$ times
        the boat's speed. With $x$ counted forwards, write Newton's second law for the boat.
        """,
        symbols=[
            ck.Variable(x, "m", "position"),
            MASS,
            ck.Variable(c, "N s/m", "drag coefficient"),
            ck.Variable(F, "N", "pull"),
        ],
        reference=sp.Eq(m * acceleration, F - c * speed),
        mistakes=[
            Mistake(
                "drag-helps",
                sp.Eq(m * acceleration, F + c * speed),
                "Here the water pushes the boat along. Drag acts against the motion.",
            ),
        ],
        hints=[
            "Two forces act along the boat's path. Which way does each point?",
            r"The drag has the size $c\dot x$. Forces along $x$ get a plus, and those against it a minus.",
        ],
    ),
]
