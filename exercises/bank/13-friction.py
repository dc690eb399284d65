"""Exercises for lesson 13: friction."""

import math
from dataclasses import replace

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
from coursekit.course import lesson13
from coursekit.modelling.notation import t

x = dynamicsymbols("x")
m, k, J, r, g, n, v, v_s, k_p = sp.symbols("m k J r g n v v_s k_p", positive=True)
F_c, F_s, tau_c, tau_1, tau_2 = sp.symbols("F_c F_s tau_c tau_1 tau_2", positive=True)
mu, alpha, A_1, A_2, F_0 = sp.symbols("mu alpha A_1 A_2 F_0", positive=True)
omega_n, d = sp.symbols("omega_n d", positive=True)
tau, F, t_h, x_max = sp.symbols("tau F t_h x_max", real=True)
a, drop = x.diff(t, 2), F_s - F_c

MASS = ck.Variable(m, "kg", "mass")
STIFFNESS = ck.Variable(k, "N/m", "stiffness")
LEVELS = [ck.Variable(F_c, "N", "Coulomb friction"), ck.Variable(F_s, "N", "breakaway force")]


def _sign(value: float) -> int:
    return int(value > 0) - int(value < 0)


def _friction(speed: float, F: float, F_c: float, F_s: float, c: float) -> float:
    if speed:
        return -F_c * _sign(speed) - c * speed
    return -F if abs(F) <= F_s else -F_c * _sign(F)


def _resting_place(start: float, k: float, right: float, left: float, grip: float = 1.0) -> float:
    """Return where a released block stays, if it breaks away at `grip` times a sliding level."""
    place = start
    for _ in range(1000):
        if -grip * right <= k * place <= grip * left:
            return place
        place = 2 * (left if place > 0 else -right) / k - place
    raise ValueError("With so little friction the block does not stop.")


def _first_swing_only(x_0: float, k: float, F_right: float, F_left: float) -> float:
    return 2 * (F_left if x_0 > 0 else -F_right) / k - x_0


def _sledge(inertia: sp.Expr, drum: sp.Expr, rubbing: sp.Expr) -> sp.Eq:
    return sp.Eq(inertia * a, drum - m * g * sp.sin(alpha) - rubbing)


def _winch() -> ck.Mechanism:
    """Return the sledge and its winch while it moves uphill, when both frictions are constant."""
    ground = ck.Ground({"O": (0, 0), "G": (r * sp.sin(alpha), -r * sp.cos(alpha))})
    drum, sledge = ck.Body("drum", inertia=J, angle=dynamicsymbols("theta")), ck.Body("sledge", m)
    return ck.Mechanism(
        "Winch and sledge",
        bodies=[drum, sledge],
        joints=[
            ck.Pin("O", ground, drum),
            ck.Guide("G", ground, sledge, along=alpha, travel=x),
            ck.Rack("rope", drum, sledge, r, side=alpha - sp.pi / 2),
        ],
        loads=[ck.Torque(drum, tau - tau_c), ck.Force(sledge, -RUBBING, alpha), ck.Gravity(g)],
        free=[x],
    )


SLEDGE_MASS, NET_PULL, RUBBING = m + J / r**2, (tau - tau_c) / r, mu * m * g * sp.cos(alpha)

BLOCK = NumberQuestion(
    id="where-the-block-stops",
    title="Where the block stops",
    section="Where the block stops",
    text="""
        A block on a level floor is tied to a wall by a spring, which is relaxed at $x = 0$. You pull
        the block towards positive $x$ until the spring's tension is $F_0$, and release it from rest.
        There is no viscous friction, and the static level applies at every halt. At what $x$ does
        it stay for good? Give the sign too.
        """,
    given=[
        ck.Parameter(m, "kg", "mass", 2.0),
        ck.Parameter(k, "N/m", "stiffness", 200.0),
        ck.Parameter(F_c, "N", "Coulomb friction", 3.0),
        ck.Parameter(F_s, "N", "breakaway force", 5.0),
        ck.Parameter(F_0, "N", "tension at release", 34.4),
    ],
    # The forces fix the number of swings, so every variant stops after the same one.
    vary="m k",
    reference=lambda m, k, F_c, F_s, F_0: _resting_place(F_0 / k, k, F_c, F_c, F_s / F_c),
    unit="m",
    mistakes=[
        Mistake(
            "breaks-at-coulomb",
            lambda m, k, F_c, F_s, F_0: _resting_place(F_0 / k, k, F_c, F_c),
            "That is one swing too many. Which level decides whether a halted block stays?",
        ),
        Mistake(
            "edge-of-band",
            -F_s / k,
            "The block does not stop on entering the dead band. Its speed must reach zero.",
        ),
        Mistake(
            "other-edge-of-band",
            F_s / k,
            "That is the edge of the dead band, and the block may halt anywhere inside it.",
        ),
    ],
    hints=[
        "List the turning points. One level sets what each swing loses, and the other the end.",
        r"Start at $F_0/k$. Mirror each turning point in the shifted centre, then test the halt.",
    ],
)

QUESTIONS = [
    ChoiceQuestion(
        id="crate-friction-at-rest",
        title="Leaning on a crate",
        level=1,
        section="The sticking rule",
        text="""
        A crate stands at rest on a level floor, with $F_s$ = 200 N and $F_c$ = 150 N. You push it
        sideways, slowly raising your force from zero to 170 N. How large is the friction then?
        """,
        options=[
            Option("0 N", "That is what the sign function says, but then your push would move it."),
            Option("150 N", "That is the friction while sliding. Has the crate broken away?"),
            Option(
                "170 N",
                "The push never reached the breakaway force, so friction just balances it.",
                correct=True,
            ),
            Option(
                "200 N",
                "That is the most that the floor can give. It would push the crate back at you.",
            ),
        ],
        hints=[
            "First decide the mode. Which level must your push pass to start the crate?",
            "If the crate does not accelerate, what does Newton's law say about the two forces?",
        ],
    ),
    FunctionQuestion(
        id="sticking-rule-function",
        title="The sticking rule, as a function",
        level=1,
        section="The sticking rule",
        text=r"""
        Write a function that returns the friction force on a block. `F` is the sum of the other
        forces, and it, `speed` and your result are all positive to the right. There is Coulomb,
        static and viscous friction, but no Stribeck effect. The block is at rest only if `speed` is
        exactly zero. If it is at rest and $|F| > F_s$, return the friction just *after* it has
        broken away, when it slides with a speed too small to count.
        """,
        signature="friction(speed, F, F_c, F_s, c)",
        reference=_friction,
        cases=[
            (0.2, 1.0, 1.5, 2.5, 4.0),
            (-0.1, 6.0, 1.5, 2.5, 4.0),
            (0.0, 1.0, 1.5, 2.5, 4.0),
            (0.0, -2.0, 1.5, 2.5, 4.0),
            (0.0, 7.0, 3.0, 4.0, 2.0),
            (0.0, -5.0, 3.0, 4.0, 0.0),
            (0.5, -9.0, 3.0, 4.0, 0.0),
            (0.0, 2.5, 1.5, 2.5, 4.0),
            (-1e-12, 1.0, 1.5, 2.5, 4.0),
        ],
        mistakes=[
            Mistake(
                "sign-alone",
                lambda speed, F, F_c, F_s, c: -F_c * _sign(speed) - c * speed,
                "This gives no friction at rest, so the lightest push would move the block.",
            ),
            Mistake(
                "breaks-at-coulomb",
                lambda speed, F, F_c, F_s, c: _friction(speed, F, F_c, F_c, c),
                "A block at rest holds more than the force that keeps it sliding.",
            ),
            Mistake(
                "opposes-force",
                lambda speed, F, F_c, F_s, c: (
                    -F_c * _sign(F) - c * speed if speed else _friction(0, F, F_c, F_s, c)
                ),
                "Sliding friction opposes the motion, whichever way the other forces point.",
            ),
            Mistake(
                "static-after-breakaway",
                lambda speed, F, F_c, F_s, c: (
                    _friction(speed, F, F_c, F_s, c) if speed else -max(-F_s, min(F, F_s))
                ),
                "Once the block has broken away it is sliding, and the static level is gone.",
            ),
        ],
        hints=[
            "There are three cases: sliding, stuck, and breaking away. Test the speed first.",
            "At breakaway the speed has no sign yet. Which way is the block about to go?",
        ],
    ),
    replace(
        BLOCK,
        id="where-the-block-rests",
        given=[
            *BLOCK.given[:3],
            ck.Parameter(F_s, "N", "breakaway force", 4.2),
            ck.Parameter(F_0, "N", "tension at release", 21.8),
        ],
        mistakes=[
            *BLOCK.mistakes,
            Mistake(
                "static-throughout",
                lambda m, k, F_c, F_s, F_0: _resting_place(F_0 / k, k, F_s, F_s),
                "The static level holds a block at rest. While it slides, it feels the Coulomb level.",
            ),
        ],
    ),
    # With this data, using the static level throughout happens to give the right answer.
    replace(
        BLOCK,
        replaced_by="where-the-block-rests",
        worked="Each swing loses $2F_c/k$. The block stays at the first turning point within $F_s/k$.",
    ),
    ExpressionQuestion(
        id="dry-friction-from-peaks",
        title="Measure a bearing's friction",
        section="Where the block stops",
        text=r"""
        A rotor swings on a torsion spring of stiffness $k$, with Coulomb friction alone. You
        record two successive peaks of its angle *on the same side*, $A_1$ and then $A_2$, measured
        from where the spring is relaxed. Find the friction torque $\tau_c$.
        """,
        symbols=[
            ck.Variable(k, "N m/rad", "torsional stiffness"),
            ck.Variable(A_1, "rad", "first peak"),
            ck.Variable(A_2, "rad", "next peak"),
        ],
        assume=[A_1 > A_2],
        reference=k * (A_1 - A_2) / 4,
        mistakes=[
            Mistake(
                "one-swing",
                k * (A_1 - A_2) / 2,
                "Between two peaks on the same side the rotor swings there and back.",
            ),
            Mistake(
                "spring-torque-lost",
                k * (A_1 - A_2),
                "That is how much the spring's peak torque falls. Follow one swing about its "
                "shifted centre to see how that relates to the friction.",
            ),
        ],
        hints=[
            r"During one swing the centre of the motion is shifted by $\tau_c/k$.",
            "How much amplitude does one swing lose, and how many swings lie between the peaks?",
        ],
    ),
    FunctionQuestion(
        id="sealed-piston-rest",
        title="A seal that rubs harder one way",
        level=3,
        section="Load, temperature and direction",
        text="""
        A piston on a spring $k$ is released from rest at $x_0$. We count $x$ to the right, from
        where the spring is relaxed. Its seal resists motion to the right with a force of size
        `F_right`, and motion to the left with `F_left`. In each direction the breakaway force
        equals the sliding one, and there is no viscous friction. Return the $x$ at which the
        piston stays for good.
        """,
        signature="resting_place(x_0, k, F_right, F_left)",
        reference=lambda x_0, k, F_right, F_left: _resting_place(x_0, k, F_right, F_left),
        cases=[
            (0.1, 100.0, 1.5, 1.5),
            (0.103, 100.0, 1.0, 2.0),
            (-0.103, 100.0, 1.0, 2.0),
            (0.015, 100.0, 1.0, 2.0),
            (-0.015, 100.0, 1.0, 2.0),
            (0.257, 400.0, 9.0, 2.0),
        ],
        mistakes=[
            Mistake(
                "directions-swapped",
                lambda x_0, k, F_right, F_left: _resting_place(x_0, k, F_left, F_right),
                "The level goes with the direction of motion, not with the side the piston is on.",
            ),
            Mistake(
                "mean-level",
                lambda x_0, k, F_right, F_left: _resting_place(
                    x_0, k, (F_right + F_left) / 2, (F_right + F_left) / 2
                ),
                "An average gives the loss in a whole cycle, but not the dead band, which is "
                "now lopsided.",
            ),
            Mistake(
                "one-swing",
                _first_swing_only,
                "Apply the sticking rule at the start and at every halt, until it holds.",
            ),
        ],
        hints=[
            "You need no solver. Step from one turning point to the next.",
            "From $x > 0$ the spring pulls left. Which level must it beat, and where is the centre?",
            "Mirror the position in the centre of the swing. A short swing may not cross $x = 0$.",
        ],
    ),
    ChoiceQuestion(
        id="chattering-shaft-remedy",
        title="A simulation that grinds to a halt",
        section="Why the sign function chatters",
        text=r"""
        A model of a shaft has the friction torque $-\tau_c \operatorname{sign}\omega$. An adaptive
        solver runs quickly until the shaft comes to rest under a steady load of $0.6\,\tau_c$, and
        then hardly advances. You need to show that the shaft holds its angle. What should you do?
        """,
        options=[
            Option(
                "Tighten the tolerances.",
                "The solver then takes still shorter steps at each flip, and the flips never end.",
            ),
            Option(
                "Change to RK4 with a short fixed step.",
                "The run will finish, but the torque still jumps about and the shaft drifts.",
            ),
            Option(
                r"Replace $\operatorname{sign}\omega$ by $\tanh(\omega/\varepsilon)$.",
                "That ends the chatter, but it gives no torque without speed, so the shaft creeps.",
            ),
            Option(
                r"Stop at $\omega = 0$, and set the friction to balance the load while it can.",
                "Only a stuck mode gives a torque between the two limits at exactly zero speed.",
                correct=True,
            ),
        ],
        hints=[
            "What friction torque does the shaft need, to stay at rest?",
            "Which of the four can give that torque when the speed is exactly zero?",
        ],
    ),
    NumberQuestion(
        id="brake-creep-budget",
        title="A brake that leaks",
        section="Regularised friction",
        text=r"""
        A lift's brake is modelled by the resistance $F_c\tanh(\dot x/\varepsilon)$, and has to hold
        the steady force $F$. The simulated lift may creep by at most $x_{max}$ in the time $t_h$.
        What is the largest $\varepsilon$ that you can use? Ignore the brief start of the creep.
        """,
        given=[
            ck.Parameter(F_c, "N", "brake's friction", 5000.0),
            ck.Parameter(F, "N", "force to hold", 4500.0),
            ck.Parameter(x_max, "m", "creep allowed", 0.002),
            ck.Parameter(t_h, "s", "holding time", 60.0),
        ],
        vary="x_max t_h",
        reference=lambda F_c, F, x_max, t_h: x_max / t_h / math.atanh(F / F_c),
        unit="m/s",
        mistakes=[
            Mistake(
                "straight-line",
                x_max / t_h * F_c / F,
                "The tanh curve is straight only for small forces. This brake is near its limit.",
            ),
            Mistake(
                "creep-is-epsilon",
                x_max / t_h,
                "That is the creep speed allowed. How it compares with ε depends on the load.",
            ),
        ],
        hints=[
            "The creep is steady, so the resistance equals $F$. How fast may it be?",
            r"Solve $F_c\tanh(\dot x/\varepsilon) = F$ for $\varepsilon$. NumPy has `np.arctanh`.",
        ],
    ),
    ExpressionQuestion(
        id="slip-peak-speed",
        title="How fast is the jump?",
        figure=ck.mechanisms.stick_slip_block,
        section="Stick-slip",
        text=r"""
        A block of mass $m$ is dragged from rest through a spring $k$, whose far end moves at the
        steady speed $v$. It breaks away at $F_s$, and then slides against the constant force
        $F_c$. Find its greatest speed over the floor.
        """,
        symbols=[MASS, STIFFNESS, *LEVELS, ck.Variable(v, "m/s", "pulling speed")],
        shorthand={
            ck.Variable(omega_n, "rad/s", "natural frequency"): sp.sqrt(k / m),
            ck.Variable(d, "m", "extra stretch at breakaway"): drop / k,
        },
        assume=[F_s > F_c],
        reference=v + sp.sqrt(v**2 + drop**2 / (k * m)),
        mistakes=[
            Mistake(
                "relative-speed",
                sp.sqrt(v**2 + drop**2 / (k * m)),
                "That is the speed relative to the spring's far end, which is itself moving.",
            ),
            Mistake(
                "swing-from-rest",
                v + drop / sp.sqrt(k * m),
                "At breakaway the block is at rest, but the stretch is already changing.",
            ),
            Mistake(
                "still-drive",
                drop / sp.sqrt(k * m),
                "That is the limit of a very slow pull. The drive keeps moving during the slip.",
            ),
        ],
        hints=[
            r"Use the lesson's extra stretch $y$, for which $\dot x = v - \dot y$.",
            r"During the slip $\dot y^2 + \omega_n^2 y^2$ is constant. Evaluate it at breakaway.",
            r"Test your result: with $F_s = F_c$ the speed swings between 0 and $2v$.",
        ],
    ),
    ExpressionQuestion(
        id="damping-for-every-feed",
        title="Smooth at every speed",
        figure=ck.mechanisms.stick_slip_block,
        level=3,
        section="Is steady sliding stable",
        text=r"""
        A slide is pulled through a spring at the speed $v > 0$, and has the friction curve
        $R(v) = F_c + (F_s - F_c)\,e^{-(v/v_s)^2} + cv$. Above what value of $c$ is steady sliding
        stable against small disturbances at *every* pulling speed? Give that value as an expression,
        and keep its numbers exact with `sqrt` and `exp`.
        """,
        symbols=[*LEVELS, ck.Variable(v_s, "m/s", "Stribeck speed")],
        assume=[F_s > F_c],
        reference=sp.sqrt(2) * sp.exp(-sp.S.Half) * drop / v_s,
        mistakes=[
            Mistake(
                "slope-at-stribeck-speed",
                2 * sp.exp(-1) * drop / v_s,
                "That cancels the slope at the Stribeck speed, but the curve is steeper elsewhere.",
            ),
            Mistake(
                "mean-slope",
                drop / v_s,
                "That is a fair estimate of the slope. Differentiate to find the steepest one.",
            ),
        ],
        hints=[
            "The slope $R'(v)$ is the damping of a small disturbance, so it must stay positive.",
            "The worst speed is where the slope is least. Solve $R''(v) = 0$.",
            "Put that speed into $R'(v) = 0$, and solve for $c$.",
        ],
    ),
    EquationQuestion(
        id="sledge-winch-eom",
        title="A sledge on a slope",
        figure=lesson13.sledge_winch,
        section="Load, temperature and direction",
        text=r"""
        A winch hauls a sledge up a slope at the angle $\alpha$, with its rope parallel to the
        slope. A positive torque $\tau$ winds the rope in. The drum's bearing has the Coulomb torque
        $\tau_c$, and the sledge has the coefficient of friction $\mu$. With $x$ counted up the
        slope, give the equation of motion in $x$ *while the sledge moves uphill*, so that it needs
        no sign function.
        """,
        symbols=[
            ck.Variable(x, "m", "sledge position"),
            ck.Variable(m, "kg", "sledge mass"),
            ck.Variable(J, "kg m^2", "drum inertia"),
            ck.Variable(r, "m", "drum radius"),
            ck.Variable(alpha, "rad", "slope"),
            ck.Variable(mu, "", "coefficient of friction"),
            ck.Variable(g, "m/s^2", "gravity"),
            ck.Variable(tau, "N m", "motor torque"),
            ck.Variable(tau_c, "N m", "bearing's friction"),
        ],
        model=_winch(),
        assume=[alpha < sp.pi / 2, x.diff() > 0],
        reference=_sledge(SLEDGE_MASS, NET_PULL, RUBBING),
        mistakes=[
            Mistake(
                "normal-is-weight",
                _sledge(SLEDGE_MASS, NET_PULL, mu * m * g),
                "On a slope, only part of the weight presses the sledge against the ground.",
            ),
            Mistake(
                "no-drum-inertia",
                _sledge(m, NET_PULL, RUBBING),
                "Part of the motor's torque goes into speeding up the drum, and never reaches the rope.",
            ),
            Mistake(
                "friction-helps",
                _sledge(SLEDGE_MASS, NET_PULL, -RUBBING),
                "Sliding friction opposes the motion, not gravity, and the sledge is going up.",
            ),
            Mistake(
                "reflected-as-damper",
                _sledge(SLEDGE_MASS, tau / r - tau_c / r**2, RUBBING),
                "A damper picks up the radius twice, since its speed is converted too. A Coulomb "
                "torque does not depend on the size of the speed.",
            ),
        ],
        hints=[
            "Draw the sledge alone. The forces across the slope give the normal force.",
            r"Write one equation for each body, and eliminate the tension with $x = r\theta$.",
        ],
    ),
    ExpressionQuestion(
        id="geared-servo-dead-band",
        title="A servo that stops short",
        level=3,
        section="Where the block stops",
        text=r"""
        A motor turns a turntable through a rigid, ideal reducer, and turns $n$ times as fast as the
        table. The motor's torque is $k_p$ times the error in the *table's* angle. The motor's shaft
        has the breakaway torque $\tau_1$, and the table's has $\tau_2$. There is no other load. What
        is the largest size of error, in the table's angle, at which the servo can stay at rest?
        """,
        symbols=[
            ck.Variable(k_p, "N m/rad", "controller's gain"),
            ck.Variable(n, "", "gear ratio"),
            ck.Variable(tau_1, "N m", "motor's breakaway torque"),
            ck.Variable(tau_2, "N m", "table's breakaway torque"),
        ],
        reference=(tau_1 + tau_2 / n) / k_p,
        mistakes=[
            Mistake(
                "torques-added",
                (tau_1 + tau_2) / k_p,
                "These torques act on different shafts. Bring them to one shaft before adding.",
            ),
            Mistake(
                "reflected-as-damper",
                (tau_1 + tau_2 / n**2) / k_p,
                "An inertia or a damper passes through the ratio twice, but a plain torque does not.",
            ),
            Mistake(
                "wrong-shaft",
                (n * tau_1 + tau_2) / k_p,
                "That is the friction seen at the table, but the controller's torque acts on the "
                "motor's shaft.",
            ),
        ],
        hints=[
            "Neither shaft can move alone, so the motor must overcome both limits together.",
            "Use equal power to bring the table's breakaway torque to the motor's shaft.",
        ],
    ),
]
