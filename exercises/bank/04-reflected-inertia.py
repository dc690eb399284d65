"""Exercises for lesson 04: reflected inertia."""

from collections.abc import Callable, Sequence
from math import prod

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
from coursekit.course import lesson04
from coursekit.modelling.notation import t

rack = ck.mechanisms.rack_and_pinion()
screw = ck.mechanisms.lead_screw()

x, J_p, m, r, b, c, k, tau = rack.symbols("x J_p m r b c k tau")
J, p = screw.symbols("J p")
J_1, J_2, J_3, J_m, J_w, K = sp.symbols("J_1 J_2 J_3 J_m J_w K", positive=True)
r_1, r_2, n, n_1, n_2, g, beta = sp.symbols("r_1 r_2 n n_1 n_2 g beta", positive=True)
v_0, alpha_2 = sp.symbols("v_0 alpha_2", real=True)
theta_3 = dynamicsymbols("theta_3")

at_rack = rack.reflect("x")
ratio = n_1 * n_2
train_inertia = ratio**2 * J_1 + n_2**2 * J_2 + J_3
car_mass = m + (4 * J_w + n**2 * J_m) / r**2
pull, downhill = n * tau / r, m * g * sp.sin(beta)
a = x.diff(t, 2)

Train = Callable[[int, Sequence[float], Sequence[float]], float]


def _train(inertia: sp.Expr, damping: sp.Expr, drive: sp.Expr) -> sp.Eq:
    """Return the two-stage drive's equation in its output angle."""
    return sp.Eq(inertia * theta_3.diff(t, 2) + damping * theta_3.diff(t) + K * theta_3, drive)


def _inertia_at(power: int = 2, always_at_motor: bool = False) -> Train:
    """Return a function that adds up each inertia times its gain to this power."""

    def inertia_at(shaft: int, inertias: Sequence[float], ratios: Sequence[float]) -> float:
        speeds = [1 / prod(ratios[:i]) for i in range(len(inertias))]
        kept = speeds[0 if always_at_motor else shaft]
        return sum(own * (s / kept) ** power for own, s in zip(inertias, speeds, strict=True))

    return inertia_at


QUESTIONS = [
    ChoiceQuestion(
        id="reflected-ratio-doubled",
        title="Twice the ratio",
        level=1,
        section="A gear pair, from either shaft",
        text="""
        A motor drives a turntable through a reducer whose own inertia is negligible. The reducer
        is swapped for one with twice the ratio. What happens to the turntable's inertia, as
        reflected to the motor?
        """,
        options=[
            Option(
                "It is halved.",
                "The turntable's speed is halved, but its energy is not proportional to its speed.",
            ),
            Option(
                "It stays the same.",
                "Its own inertia does, but what the motor feels depends on how fast it must turn.",
            ),
            Option(
                "It falls to a quarter.",
                "At the same motor speed it turns half as fast, and holds a quarter of the energy.",
                correct=True,
            ),
            Option(
                "It is four times as large.",
                "That happens to the motor's inertia, as reflected to the turntable.",
            ),
        ],
        hints=[
            "Keep the motor's speed the same. How fast does the turntable turn now?",
            "What does that do to the turntable's kinetic energy?",
        ],
    ),
    ExpressionQuestion(
        id="conveyor-equivalent-mass",
        title="A conveyor",
        figure=lesson04.conveyor,
        level=1,
        section="Seen from the other side",
        text=r"""
        A light belt runs over two rollers, as drawn, and carries a parcel. Nothing slips, so
        $x = r_1\theta_1 = r_2\theta_2$. Find the equivalent mass of the whole conveyor, as felt by
        someone who pulls the belt along.
        """,
        symbols=[
            ck.Variable(m, "kg", "parcel mass"),
            ck.Variable(J_1, "kg m^2", "first roller's inertia"),
            ck.Variable(J_2, "kg m^2", "second roller's inertia"),
            ck.Variable(r_1, "m", "first roller's radius"),
            ck.Variable(r_2, "m", "second roller's radius"),
        ],
        reference=m + J_1 / r_1**2 + J_2 / r_2**2,
        mistakes=[
            Mistake(
                "gain-not-squared",
                m + J_1 / r_1 + J_2 / r_2,
                "Kinetic energy holds the square of each speed. Check the units of your terms.",
            ),
            Mistake(
                "ratio-inverted",
                m + J_1 * r_1**2 + J_2 * r_2**2,
                "At a given belt speed a larger roller turns more slowly, so it counts for less.",
            ),
            Mistake(
                "one-speed",
                m + (J_1 + J_2) / r_1**2,
                "The rollers have different radii, so they turn at different speeds.",
            ),
            Mistake(
                "seen-from-roller",
                m * r_1**2 + J_1 + J_2 * r_1**2 / r_2**2,
                "That is the inertia felt at the first roller. Keep the belt's speed instead.",
            ),
        ],
        hints=[
            "Add up the kinetic energy of the three bodies.",
            r"Write each speed in terms of $\dot x$, and compare with $\tfrac12 m_\mathrm{eq}\dot x^2$.",
        ],
    ),
    NumberQuestion(
        id="geared-screw-mass",
        title="A lead screw with a geared motor",
        figure=ck.mechanisms.lead_screw,
        section="A lead screw",
        text="""
        A motor turns a lead screw through a reducer, so that it makes $n$ turns for each turn of
        the screw. The gears' inertia and all friction are negligible. What is the equivalent mass
        of the whole drive, seen from the table?
        """,
        given=[
            ck.Parameter(m, "kg", "table mass", 60.0),
            ck.Parameter(J, "kg m^2", "screw inertia", 1.5e-4),
            ck.Parameter(J_m, "kg m^2", "motor inertia", 4e-5),
            ck.Parameter(n, "", "gear ratio", 3.0),
            ck.Parameter(p, "m", "lead", 0.008),
        ],
        vary="m J J_m p",
        reference=screw.reflect("x").inertia.subs(J, J + n**2 * J_m),
        unit="kg",
        mistakes=[
            Mistake(
                "lead-as-radius",
                m + (J + n**2 * J_m) / p**2,
                "The lead is the travel in one turn, and a turn is not one radian.",
            ),
            Mistake(
                "ratio-inverted",
                m + (J + J_m / n**2) * (2 * sp.pi / p) ** 2,
                "The motor turns faster than the screw, so it counts for more, not for less.",
            ),
            Mistake(
                "gain-not-squared",
                m + (J + n * J_m) * (2 * sp.pi / p) ** 2,
                "The gear ratio is part of the motor's speed, and energy holds that speed squared.",
            ),
            Mistake(
                "table-left-out",
                (J + n**2 * J_m) * (2 * sp.pi / p) ** 2,
                "That is what the turning parts add. The table has to be moved as well.",
            ),
        ],
        hints=[
            "Let the table move at 1 m/s. How many radians a second does the screw turn?",
            "The motor turns $n$ times as fast as that. Multiply each inertia by its gain squared.",
        ],
    ),
    ExpressionQuestion(
        id="free-rack-travel",
        title="A free rack, already moving",
        figure=ck.mechanisms.rack_and_pinion,
        section="The limit of a free rack",
        text=r"""
        A rack and pinion, with $x = r\theta$, has no spring and no damping. At $t = 0$ the rack
        passes $x = 0$ with the velocity $v_0$. From then on a constant torque $\tau$ acts on the
        pinion, in the direction of $\theta$. Find $x$ as a function of time.
        """,
        model=rack,
        symbols=[
            *("J_p", "m", "r", "tau"),
            ck.Variable(v_0, "m/s", "initial velocity"),
            ck.Variable(t, "s", "time"),
        ],
        reference=v_0 * t + at_rack.drive / at_rack.inertia * t**2 / 2,
        mistakes=[
            Mistake(
                "pinion-left-out",
                v_0 * t + tau * t**2 / (2 * m * r),
                "The torque has to speed up the pinion as well as the rack.",
            ),
            Mistake(
                "torque-as-force",
                v_0 * t + tau * t**2 / (2 * at_rack.inertia),
                "The torque must be reflected to the rack too, where it becomes a force.",
            ),
            Mistake(
                "from-rest",
                at_rack.drive / at_rack.inertia * t**2 / 2,
                "That rack starts from rest. This one would keep moving even with no torque.",
            ),
        ],
        hints=[
            "Reflect everything to the rack. What is its acceleration, and does that change?",
            r"Integrate twice, and fix the two constants from $x$ and $\dot x$ at $t = 0$.",
        ],
    ),
    ExpressionQuestion(
        id="rack-critical-damper",
        title="No more overshoot",
        figure=ck.mechanisms.rack_and_pinion,
        section="The step response",
        text=r"""
        The lesson's rack and pinion overshoots after a step in torque. Find the rack damping $c$
        that makes it critically damped, so that $\zeta = 1$. The shaft's damping $b$ is still
        there, but is too small to do the job alone.
        """,
        model=rack,
        symbols="J_p m r b k",
        reference=2 * sp.sqrt(k * at_rack.inertia) - at_rack.damping.subs(c, 0),
        mistakes=[
            Mistake(
                "bearing-left-out",
                2 * sp.sqrt(k * at_rack.inertia),
                "That is all the damping needed. The shaft's bearing already supplies some of it.",
            ),
            Mistake(
                "pinion-left-out",
                2 * sp.sqrt(k * m) - b / r**2,
                "The damper has to stop the pinion as well as the rack.",
            ),
            Mistake(
                "bearing-not-reflected",
                2 * sp.sqrt(k * at_rack.inertia) - b,
                "The bearing's damping is on the shaft. Reflect it before you set it beside c.",
            ),
        ],
        hints=[
            r"Write $\zeta$ in terms of the equivalent mass, damping and stiffness at the rack.",
            r"Set $\zeta = 1$ to find $c_\mathrm{eq}$. How much of that must come from $c$?",
        ],
    ),
    ChoiceQuestion(
        id="mixed-coefficient-paradox",
        title="Inertia that seems to vanish",
        figure=ck.mechanisms.gear_pair,
        section="A coefficient that is not an inertia",
        text=r"""
        A torque $\tau$ drives shaft 1 of a frictionless gear pair, with $\theta_1 = 3\theta_2$,
        $J_1 = 1$ kg·m² and $J_2 = 18$ kg·m². A classmate rightly derives
        $(nJ_1 + J_2/n)\,\ddot\theta_2 = \tau$, and finds that the bracket is 9 kg·m². They are
        puzzled, since $J_1 + J_2$ is 19 kg·m². Which of these statements are true?
        """,
        options=[
            Option(
                "The motor feels an inertia of 9 kg·m².",
                "What the motor feels links its torque to its own acceleration, not the output's.",
            ),
            Option(
                "A torque of 9 N·m on shaft 1 accelerates shaft 2 at 1 rad/s².",
                "The bracket is the input torque for each unit of output acceleration.",
                correct=True,
            ),
            Option(
                "When shaft 2 turns at 1 rad/s, the pair holds 4.5 J of kinetic energy.",
                "Gear 2 alone holds more than that. Add up the energy of each gear at its own speed.",
            ),
            Option(
                "With the motor off, it takes 27 N·m on shaft 2 to accelerate it at 1 rad/s².",
                "With torque and acceleration on the same shaft, you get its inertia: n²J₁ + J₂.",
                correct=True,
            ),
            Option(
                "The inertia felt at either shaft must be at least 19 kg·m².",
                "The plain sum applies to bodies with one speed. A slower body counts for less.",
            ),
        ],
        hints=[
            "For each statement, ask which shaft has the torque and which has the motion.",
            "Find the inertia at shaft 1 and at shaft 2 from the kinetic energy. Is either 9 kg·m²?",
        ],
    ),
    NumberQuestion(
        id="measured-output-inertia",
        title="A test on a sealed drive",
        figure=ck.mechanisms.gear_pair,
        section="A coefficient that is not an inertia",
        text=r"""
        A drive has a reducer of ratio $n$ and negligible friction. You apply a torque $\tau$ to
        its *input* shaft, and measure the acceleration $\alpha_2$ of its *output* shaft. What is
        the equivalent inertia of the whole drive at the output shaft?
        """,
        given=[
            ck.Parameter(tau, "N m", "input torque", 0.6),
            ck.Parameter(alpha_2, "rad/s^2", "output acceleration", 25.0),
            ck.Parameter(n, "", "gear ratio", 8.0),
        ],
        vary="tau alpha_2 n",
        reference=n * tau / alpha_2,
        unit="kg m^2",
        mistakes=[
            Mistake(
                "mixed-coefficient",
                tau / alpha_2,
                "That divides the torque on one shaft by the acceleration of another, so it is "
                "the inertia at neither.",
            ),
            Mistake(
                "seen-from-input",
                tau / (n * alpha_2),
                "That is the inertia which the motor feels, at the input shaft.",
            ),
            Mistake(
                "torque-gain-squared",
                n**2 * tau / alpha_2,
                "Power holds the speed only once, so a torque does not cross the gears as an "
                "inertia does.",
            ),
        ],
        hints=[
            "An inertia is a torque divided by an acceleration, both at the same shaft.",
            r"Which torque on the output would supply the same power as $\tau$ on the input?",
        ],
    ),
    NumberQuestion(
        id="geared-throttle-frequency",
        title="An engine's throttle",
        section="The step response",
        text="""
        A small motor opens a throttle plate through a reducer, making $n$ turns for each turn of
        the plate. A torsion spring on the *plate's* shaft pulls it back. With the motor switched
        off but still in mesh, what is the undamped natural frequency, in rad/s?
        """,
        given=[
            ck.Parameter(J_1, "kg m^2", "motor inertia", 3e-6),
            ck.Parameter(J_2, "kg m^2", "plate inertia", 2e-4),
            ck.Parameter(n, "", "gear ratio", 18.0),
            ck.Parameter(K, "N m/rad", "spring stiffness", 0.35),
        ],
        vary="J_1 J_2 n K",
        reference=sp.sqrt(K / (n**2 * J_1 + J_2)),
        unit="rad/s",
        mistakes=[
            Mistake(
                "spring-not-reflected",
                sp.sqrt(K / (J_1 + J_2 / n**2)),
                "You have the inertia at the motor's shaft, but the stiffness at the plate's.",
            ),
            Mistake(
                "mixed-coefficient",
                sp.sqrt(K / (n * J_1 + J_2 / n)),
                "The coefficient nJ₁ + J₂/n is not the inertia at either shaft.",
                "A coefficient that is not an inertia",
            ),
            Mistake(
                "motor-too-small",
                sp.sqrt(K / (J_1 + J_2)),
                "The motor looks negligible, but it turns much faster than the plate.",
            ),
        ],
        hints=[
            "Choose one shaft, and bring both the inertia and the stiffness to it.",
            "The plate's shaft is the easier one, since the spring is there already.",
        ],
    ),
    EquationQuestion(
        id="two-stage-drive-eom",
        title="A two-stage drive",
        figure=lesson04.two_stage,
        section="Trains with several stages",
        text=r"""
        In the drawing, $\theta_1 = n_1\theta_2$ and $\theta_2 = n_2\theta_3$. A torque $\tau$
        drives shaft 1 in its positive direction. Shaft 1 alone has viscous damping $b$, and shaft
        3 is tied to the frame by a torsion spring $K$, relaxed at $\theta_3 = 0$. Give the equation
        of motion in the output angle $\theta_3$.
        """,
        symbols=[
            ck.Variable(theta_3, "rad", "output angle"),
            ck.Variable(J_1, "kg m^2", "inertia of shaft 1"),
            ck.Variable(J_2, "kg m^2", "inertia of shaft 2"),
            ck.Variable(J_3, "kg m^2", "inertia of shaft 3"),
            ck.Variable(n_1, "", "first ratio"),
            ck.Variable(n_2, "", "second ratio"),
            ck.Variable(b, "N m s/rad", "damping"),
            ck.Variable(K, "N m/rad", "stiffness"),
            ck.Variable(tau, "N m", "motor torque"),
        ],
        reference=_train(train_inertia, ratio**2 * b, ratio * tau),
        mistakes=[
            Mistake(
                "torque-not-reflected",
                _train(train_inertia, ratio**2 * b, tau),
                "The left side is seen from shaft 3, but the torque is still on shaft 1.",
            ),
            Mistake(
                "damper-not-reflected",
                _train(train_inertia, b, ratio * tau),
                "The damper is on the fast shaft. Work out the power that it takes.",
            ),
            Mistake(
                "inertias-added",
                _train(J_1 + J_2 + J_3, b, tau),
                "That would be right if everything sat on one shaft. These turn at three speeds.",
            ),
            Mistake(
                "wrong-stage",
                _train(ratio**2 * J_1 + n_1**2 * J_2 + J_3, ratio**2 * b, ratio * tau),
                "Check the middle shaft's speed. Which stage lies between it and the output?",
            ),
        ],
        hints=[
            r"Write the speed of each shaft as a multiple of $\dot\theta_3$. Those are the gains.",
            "Inertias, dampers and springs take the gain squared of the shaft that they are on.",
            r"The motor's power is $\tau\dot\theta_1$. Write that in terms of $\dot\theta_3$ too.",
        ],
    ),
    FunctionQuestion(
        id="train-inertia-at-shaft",
        title="Any train, from any shaft",
        level=3,
        section="Trains with several stages",
        text="""
        Write a function that returns the equivalent inertia of a gear train at the shaft with the
        number `shaft`. The shafts are numbered from 0, as in Python, and the list `inertias` has
        one entry for each. The list `ratios` is one shorter: `ratios[i]` is the speed of shaft `i`
        divided by the speed of shaft `i + 1`.
        """,
        signature="inertia_at(shaft, inertias, ratios)",
        reference=_inertia_at(),
        cases=[
            (0, [1e-4, 25e-4], [2.0]),
            (1, [1e-4, 25e-4], [2.0]),
            (1, [5e-5, 2e-4, 3e-3], [3.0, 4.0]),
            (2, [2e-5, 1e-4, 6e-4, 8e-3], [2.5, 0.5, 6.0]),
            (3, [2e-5, 1e-4, 6e-4, 8e-3], [2.5, 0.5, 6.0]),
            (0, [3e-3], []),
        ],
        mistakes=[
            Mistake(
                "gain-not-squared",
                _inertia_at(power=1),
                "Kinetic energy holds the square of each shaft's speed.",
            ),
            Mistake(
                "ratio-inverted",
                _inertia_at(power=-2),
                "A shaft that turns faster than the chosen one must count for more, not for less.",
            ),
            Mistake(
                "always-at-motor",
                _inertia_at(always_at_motor=True),
                "That is the inertia at shaft 0, whichever shaft is asked for.",
            ),
        ],
        hints=[
            "Let shaft 0 turn at 1 rad/s, and build a list of every shaft's speed.",
            "A shaft's gain is its speed divided by the chosen shaft's speed.",
            "Test your function on the lesson's gear pair, from both sides.",
        ],
    ),
    EquationQuestion(
        id="car-on-a-hill-eom",
        title="An electric car on a hill",
        figure=lesson04.car_on_a_hill,
        level=3,
        section="The energy argument",
        text=r"""
        A car of total mass $m$, wheels and motor included, climbs a slope of angle $\beta$. Each of
        its *four* wheels has the inertia $J_w$ about its axle, and rolls without slipping. The
        motor's rotor turns $n$ times as fast as the wheels, and a positive torque $\tau$ on it
        drives the car uphill. There are no losses. Give the equation of motion in $x$, the
        distance up the slope.
        """,
        symbols=[
            ck.Variable(x, "m", "position"),
            ck.Variable(m, "kg", "total mass"),
            ck.Variable(J_w, "kg m^2", "inertia of one wheel"),
            ck.Variable(J_m, "kg m^2", "rotor inertia"),
            ck.Variable(r, "m", "wheel radius"),
            ck.Variable(n, "", "gear ratio"),
            ck.Variable(beta, "rad", "slope"),
            ck.Variable(g, "m/s^2", "gravity"),
            ck.Variable(tau, "N m", "motor torque"),
        ],
        assume=[beta < sp.pi / 2],
        reference=sp.Eq(car_mass * a, pull - downhill),
        mistakes=[
            Mistake(
                "equivalent-mass-weighed",
                sp.Eq(car_mass * a, pull - car_mass * g * sp.sin(beta)),
                "The equivalent mass stands for kinetic energy. Spinning a wheel does not make "
                "it weigh more.",
                "Seen from the other side",
            ),
            Mistake(
                "one-wheel",
                sp.Eq((car_mass - 3 * J_w / r**2) * a, pull - downhill),
                "Every wheel spins, whether it is driven or not.",
            ),
            Mistake(
                "torque-not-geared",
                sp.Eq(car_mass * a, tau / r - downhill),
                "The torque acts on the rotor, so it passes through the reducer too.",
            ),
            Mistake(
                "gain-not-squared",
                sp.Eq((m + (4 * J_w + n * J_m) / r**2) * a, pull - downhill),
                "The gear ratio is part of the rotor's speed, and energy holds that speed squared.",
            ),
        ],
        hints=[
            r"A rolling wheel has the energy of its mass moving at $\dot x$, which $m$ already "
            "covers, plus the energy of its spin.",
            r"Find the wheels' and the rotor's speeds in terms of $\dot x$, and the height in "
            "terms of $x$.",
            r"Set $d(T + V)/dt$ equal to the motor's power, and divide by $\dot x$.",
        ],
    ),
]
