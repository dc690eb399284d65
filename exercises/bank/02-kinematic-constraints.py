"""Exercises for lesson 02: kinematic constraints."""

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
from coursekit.course import lesson02
from coursekit.modelling.notation import t

theta = dynamicsymbols("theta")
r, e, l, w, p, m, g, N_1, N_2 = sp.symbols("r e l w p m g N_1 N_2", positive=True)
tau, tau_1, F, v = sp.symbols("tau tau_1 F v", real=True)
speed, x, x_dot, x_ddot = sp.symbols("omega x x_dot x_ddot", real=True)
omega, alpha = theta.diff(t), theta.diff(t, 2)
f = sp.Function("f")(theta)
slope, bend = f.diff(theta), f.diff(theta, 2)

ANGLE = ck.Variable(theta, "rad", "shaft angle")
SHAPE = ck.Variable(f, "m", "the constraint, with derivatives `f'` and `f''`")
LOAD = ck.Variable(F, "N", "load")
TEETH = [ck.Variable(N_1, "", "teeth on gear 1"), ck.Variable(N_2, "", "teeth on gear 2")]
RATIO = {ck.Variable(sp.Symbol("n", positive=True), "", "gear ratio"): N_2 / N_1}

follower = r - e * sp.cos(2 * theta)
jack_height = sp.sqrt(4 * l**2 - w**2)
jack_torque = F * jack_height.diff(w) * (-p / (2 * sp.pi))

LEVER_STATE = (x, x_dot, x_ddot, r)
reach = sp.sqrt(r**2 - x**2)  # r cos θ, which is the lever's gain

QUESTIONS = [
    NumberQuestion(
        id="screw-feed-speed",
        title="How fast does the table move?",
        level=1,
        section="Lead screw",
        text="A motor turns the lead screw of a milling table. How fast does the table move?",
        given=[
            ck.Parameter(p, "mm", "lead", 5.0),
            ck.Parameter(speed, "rad/s", "motor speed", 150.0),
        ],
        vary="p omega",
        reference=p / 1000 * speed / (2 * sp.pi),
        unit="m/s",
        mistakes=[
            Mistake(
                "lead-per-radian",
                p / 1000 * speed,
                "The lead is the advance in a whole turn, and this speed is in radians a second.",
            ),
        ],
        hints=[
            "The lead is the distance that the table moves in one turn of the screw.",
            r"One turn is $2\pi$ rad. How many turns does the screw make in a second?",
        ],
    ),
    ChoiceQuestion(
        id="gear-sign-conventions",
        title="Two books disagree",
        level=1,
        section="Gears and their signs",
        text=r"""
        A gear of 20 teeth meshes with one of 60, side by side. One book writes
        $\theta_2 = \theta_1/3$ for them, and another $\theta_2 = -\theta_1/3$. Both count $\theta_1$
        anticlockwise. Gear 1 now makes three turns anticlockwise. Which statements are true?
        """,
        options=[
            Option(
                "The first book is wrong, because meshing gears turn in opposite directions.",
                "They do turn in opposite directions, but a book is free to count either as positive.",
            ),
            Option(
                r"The first book is right if it counts $\theta_2$ clockwise.",
                "Counted the way that it really turns, gear 2 has a positive angle.",
                correct=True,
            ),
            Option(
                r"The second book is right if it counts $\theta_2$ clockwise.",
                "A negative clockwise angle is anticlockwise, so both gears would turn the same way.",
            ),
            Option(
                "Each with its own positive direction, both say that gear 2 makes one turn clockwise.",
                "One turn clockwise and minus one turn anticlockwise are the same motion.",
                correct=True,
            ),
            Option(
                "The minus sign says that gear 2 takes power in, where gear 1 gives it out.",
                "The sign is geometry alone. It is the same whichever gear drives, and with no load.",
            ),
        ],
        hints=[
            "Forget the formulas for a moment. Which way does gear 2 really turn, and how far?",
            "Write that motion as a number twice: once counting clockwise, and once anticlockwise.",
        ],
    ),
    ChoiceQuestion(
        id="ideal-transformer-claims",
        title="Claims for a gearbox",
        level=1,
        section="What ideal assumes",
        text="A gearbox with the ratio $n = 10$ is ideal. Which of these claims are true of it?",
        options=[
            Option(
                "The output torque is ten times the input torque.",
                "A tenth of the speed at the same power means ten times the torque.",
                correct=True,
            ),
            Option(
                "The output power is ten times the input power.",
                "A gearbox has no source of energy. What happens to the speed as the torque rises?",
            ),
            Option(
                "With its input let go, it stops a load from turning its output.",
                "With no torque at one end there is none at the other. Holding would take friction.",
            ),
            Option(
                "Driven from its output, it turns the input ten times as fast.",
                "The constraint does not say which end drives.",
                correct=True,
            ),
            Option(
                "With its input clamped, its output gives a little under a large torque.",
                "A real one does, but then its teeth and shafts are springs, and store energy.",
            ),
        ],
        hints=[
            "An ideal transformer keeps its constraint exactly, and neither stores nor loses energy.",
            r"Test each claim against $\theta_1 = n\theta_2$ and $\tau_1\dot\theta_1 = \tau_2\dot\theta_2$.",
        ],
    ),
    EquationQuestion(
        id="power-balance-proof",
        title="Prove the torque law",
        section="Power in equals power out",
        text=r"""
        An ideal mechanism has the constraint $x = f(\theta)$. A motor applies $\tau$ along
        $+\theta$, and a load pushes back with $F$ along $-x$. With the lesson closed, start from the
        power at each end, and derive a relation between $\tau$ and $F$ that has no speed in it.
        Put your steps through `check_working([...])`. Type the speeds as `theta_dot` and `x_dot`,
        since a prime on $f$ or $x$ means $d/d\theta$ here.
        """,
        symbols=[ANGLE, SHAPE, ck.Variable(tau, "N m", "motor torque"), LOAD],
        shorthand={ck.Variable(sp.Function("x")(theta), "m", "output position"): f},
        reference=sp.Eq(tau, F * slope),
        mistakes=[
            Mistake(
                "gain-inverted",
                sp.Eq(tau * slope, F),
                "The gain takes speed from the input to the output, but force the other way.",
            ),
            Mistake(
                "ratio-for-slope",
                sp.Eq(tau, F * f / theta),
                "Power depends on the speeds now, not on the distances travelled so far. The two "
                "ratios agree only if the gain is constant.",
            ),
            Mistake(
                "load-helps",
                sp.Eq(tau, -F * slope),
                "Here the load would help the motor. It pushes against x, so it takes power out.",
            ),
        ],
        hints=[
            "Power is torque times angular speed at one end, and force times speed at the other.",
            r"Write $\dot x$ with the chain rule. How does $x$ depend on time?",
            "The balance holds at any speed, so a factor common to both sides can go.",
        ],
    ),
    ExpressionQuestion(
        id="geared-winch-torque",
        title="A geared winch",
        section="Transformers in a chain",
        text=r"""
        A motor turns gear 1, which drives gear 2. On the shaft of gear 2 is a drum of radius $r$,
        whose rope lifts a mass $m$ at a steady speed. Everything is ideal. Find the motor's torque,
        counted positive in the direction that lifts.
        """,
        symbols=[
            *TEETH,
            ck.Variable(r, "m", "drum radius"),
            ck.Variable(m, "kg", "load mass"),
            ck.Variable(g, "m/s^2", "gravity"),
        ],
        shorthand=RATIO,
        reference=m * g * r * N_1 / N_2,
        mistakes=[
            Mistake(
                "teeth-inverted",
                m * g * r * N_2 / N_1,
                "A small gear driving a large one slows the drum, and so should ease the motor's job.",
            ),
            Mistake("gears-left-out", m * g * r, "That is the torque on the drum's own shaft."),
            Mistake(
                "gain-squared",
                m * g * r * N_1**2 / N_2**2,
                "Power holds the speed only once, so a torque crosses the gears with their gain once.",
            ),
        ],
        hints=[
            "How far does the load rise when the motor turns by one radian?",
            "That distance is the gain of the whole chain. At a steady speed the rope carries the weight.",
        ],
    ),
    ExpressionQuestion(
        id="gear-holding-torque",
        title="Both anticlockwise",
        figure=lesson02.sign_conventions,
        section="Gears and their signs",
        text=r"""
        Count angles *and torques* anticlockwise on both gears, as in drawing B. One hand applies
        the torque $\tau_1$ to gear 1. What torque must the other hand apply **to** gear 2, to hold
        the ideal pair in balance? Mind the sign.
        """,
        symbols=[*TEETH, ck.Variable(tau_1, "N m", "torque on gear 1")],
        shorthand=RATIO,
        reference=tau_1 * N_2 / N_1,
        mistakes=[
            Mistake(
                "delivered-torque",
                -tau_1 * N_2 / N_1,
                "That is the torque of gear 2 on the hand. Which way does gear 2 try to turn, and "
                "which way must the hand twist to stop it?",
            ),
            Mistake(
                "teeth-inverted",
                tau_1 * N_1 / N_2,
                "The same tooth force acts on both gears, so the larger has the larger torque.",
            ),
            Mistake(
                "torques-cancel",
                -tau_1,
                "The torques need not cancel, as the bearings push too. It is the powers that cancel.",
            ),
        ],
        hints=[
            "Let the pair turn slowly. Both hands now put power *in*, and none is stored or lost.",
            r"So the two powers add up to zero. Write $\dot\theta_2$ with the sign of drawing B.",
        ],
    ),
    ExpressionQuestion(
        id="cam-follower-acceleration",
        title="A cam's follower",
        figure=lesson02.cam,
        section="Speed and acceleration",
        text=r"""
        An oval cam holds its follower at the height $x = r - e\cos 2\theta$. The shaft's speed need
        not be constant. Find $\ddot x$ in terms of $\theta$, $\dot\theta$ and $\ddot\theta$.
        """,
        symbols=[ANGLE, ck.Variable(r, "m", "mean height"), ck.Variable(e, "m", "half lift")],
        reference=follower.diff(t, 2),
        mistakes=[
            Mistake(
                "gain-held-constant",
                follower.diff(theta) * alpha,
                "This follower would not accelerate on a steadily turning cam, yet it goes up and "
                "down. The gain changes with time too.",
            ),
            Mistake(
                "steady-shaft",
                follower.diff(theta, 2) * omega**2,
                "That holds at a constant shaft speed. This shaft may also be speeding up.",
            ),
            Mistake(
                "speed-not-squared",
                follower.diff(theta) * alpha + follower.diff(theta, 2) * omega,
                "The gain depends on time through θ, so its derivative brings another θ̇.",
            ),
        ],
        hints=[
            r"Find $\dot x$ first. The chain rule brings out a 2 as well as $\dot\theta$.",
            r"$\dot x$ is a product of two things that both change with time.",
            r"You should have one term in $\ddot\theta$ and one in $\dot\theta^2$.",
        ],
    ),
    NumberQuestion(
        id="cam-lift-off-speed",
        title="When the follower flies",
        figure=lesson02.cam,
        level=3,
        section="What ideal assumes",
        text=r"""
        The cam with $x = r - e\cos 2\theta$ turns at a constant speed. Its follower has no spring:
        only its weight keeps it on the cam, and its guide has no friction. Above what shaft speed
        does it lose contact?
        """,
        given=[
            ck.Parameter(r, "m", "mean height", 0.02),
            ck.Parameter(e, "m", "half lift", 0.004),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        vary="e",
        reference=sp.sqrt(g / (4 * e)),
        unit="rad/s",
        mistakes=[
            Mistake(
                "one-lobe",
                sp.sqrt(g / e),
                "The follower goes up and down twice in each turn of this cam.",
            ),
            Mistake(
                "one-factor-of-two",
                sp.sqrt(g / (2 * e)),
                "Each of the two derivatives brings a factor out of the cosine.",
            ),
        ],
        hints=[
            "The cam can push the follower up, but cannot pull it down. Only gravity can.",
            r"Put $\ddot\theta = 0$ in your $\ddot x$, and find its most negative value in a turn.",
        ],
    ),
    FunctionQuestion(
        id="lever-shaft-acceleration",
        title="The constraint run backwards",
        section="Speed and acceleration",
        text=r"""
        The tip of a lever is at the height $x = r\sin\theta$, with $\theta$ between $-90°$ and $90°$.
        A controller knows the $x$, $\dot x$ and $\ddot x$ that it wants. Write a function that
        returns the $\ddot\theta$ that the shaft must have.
        """,
        signature="shaft_acceleration(x, x_dot, x_ddot, r)",
        reference=sp.lambdify(LEVER_STATE, x_ddot / reach + x * x_dot**2 / reach**3),
        cases=[
            (0.0, 0.3, 2.0, 0.5),
            (0.3, 0.4, 0.0, 0.5),
            (-0.1, 0.6, 1.5, 0.25),
            (0.7, -1.2, -3.0, 0.8),
        ],
        mistakes=[
            Mistake(
                "gain-held-constant",
                sp.lambdify(LEVER_STATE, x_ddot / reach),
                "Accelerations are not simply in the ratio of the gain, because the gain changes.",
            ),
            Mistake(
                "curvature-sign",
                sp.lambdify(LEVER_STATE, x_ddot / reach - x * x_dot**2 / reach**3),
                "As the lever rises its gain falls, so it must speed up to keep the tip's speed.",
            ),
        ],
        hints=[
            r"Three steps: $\theta$ from $x$, then $\dot\theta$ from $\dot x$, and only then $\ddot\theta$.",
            r"Start with `np.arcsin(x / r)`. Solve $\ddot x = f'\ddot\theta + f''\dot\theta^2$ last.",
        ],
    ),
    ExpressionQuestion(
        id="steady-output-acceleration",
        title="A steady output from any mechanism",
        level=3,
        section="Speed and acceleration",
        text=r"""
        A mechanism with $x = f(\theta)$ must move its output at the constant speed $\dot x = v$.
        Find the $\ddot\theta$ that this takes, in terms of $v$ and the derivatives of $f$, with no
        $\dot\theta$ left in it. Take the gain not to be zero.
        """,
        symbols=[ANGLE, SHAPE, ck.Variable(v, "m/s", "output speed")],
        reference=-bend * v**2 / slope**3,
        mistakes=[
            Mistake(
                "steady-shaft",
                sp.S.Zero,
                "A steady shaft gives a steady output only if the gain is constant.",
            ),
            Mistake(
                "speeds-confused",
                -bend * v**2 / slope,
                "The speed that is squared in the acceleration form is the shaft's, and v is the output's.",
            ),
            Mistake(
                "curvature-sign",
                bend * v**2 / slope**3,
                "If a positive gain is growing, the shaft must slow down to keep the output steady.",
            ),
        ],
        hints=[
            r"Write the velocity and acceleration forms, with $\dot x = v$ and $\ddot x = 0$.",
            r"Solve the first for $\dot\theta$, and put that into the second.",
        ],
    ),
    ExpressionQuestion(
        id="scissor-jack-torque",
        title="A scissor jack",
        figure=lesson02.scissor_jack,
        level=3,
        section="Transformers in a chain",
        text=r"""
        A car's jack is a rhombus of four links, each of length $l$. A screw joins the two side
        corners, which are $w$ apart, and each turn brings them *closer* by its lead $p$. The car
        presses down on the top corner with $F$. If the jack is ideal, what torque on the screw
        lifts the car slowly? Count it positive in the direction that lifts, and leave no $x$ in it.
        """,
        symbols=[
            LOAD,
            ck.Variable(l, "m", "link length"),
            ck.Variable(w, "m", "width"),
            ck.Variable(p, "m", "lead"),
        ],
        assume=[w < 2 * l],
        reference=jack_torque,
        mistakes=[
            Mistake(
                "screw-alone",
                F * p / (2 * sp.pi),
                "That is a screw lifting the car directly. The rhombus has a gain of its own.",
            ),
            Mistake(
                "half-height",
                jack_torque / 2,
                "The top corner rises twice as far as the screw does: both pairs of links straighten.",
            ),
            Mistake(
                "rhombus-inverted",
                F * p * jack_height / (2 * sp.pi * w),
                "A jack is hardest to turn when it is nearly flat, and yours is easiest there.",
            ),
            Mistake(
                "lead-per-radian",
                2 * sp.pi * jack_torque,
                "The lead is the travel in a whole turn, and a gain is the travel for each radian.",
                "Lead screw",
            ),
        ],
        hints=[
            "Each link is the hypotenuse of a triangle with sides $w/2$ and $x/2$. Find $x$ from $w$.",
            r"The gain is $dx/d\theta = (dx/dw)\,(dw/d\theta)$, and both factors are negative.",
        ],
    ),
]
