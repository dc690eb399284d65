"""Exercises for lesson 03: free-body elimination."""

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
from coursekit.course import lesson03
from coursekit.modelling.notation import t

rack = ck.mechanisms.rack_and_pinion()
gears = ck.mechanisms.gear_pair()
hoist = ck.mechanisms.hoist()

theta, x, J_p, m, r, b, c, k, tau, F = rack.symbols("theta x J_p m r b c k tau F")
theta_2, J_1, J_2, r_1, r_2 = gears.symbols("theta_2 J_1 J_2 r_1 r_2")
J, g = hoist.symbols("J g")
omega, alpha, v, a = theta.diff(t), theta.diff(t, 2), x.diff(t), x.diff(t, 2)
n = r_2 / r_1


def _lift() -> ck.Mechanism:
    """Return a lift whose rope passes over a driven sheave to a counterweight."""
    y = dynamicsymbols("y")
    M = sp.Symbol("M", nonnegative=True)
    F_1, F_2 = sp.symbols("F_1 F_2", real=True)
    ropes = [ck.Contact(F_1, (0, -1), at=(r, 0)), ck.Contact(F_2, (0, -1), at=(-r, 0))]
    return ck.Mechanism(
        "Lift",
        parameters=[
            ck.Parameter(J, "kg m^2", "sheave inertia", 8.0),
            ck.Parameter(m, "kg", "car mass", 900.0),
            ck.Parameter(M, "kg", "counterweight mass", 700.0),
            ck.Parameter(r, "m", "sheave radius", 0.3),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
            ck.Parameter(tau, "N m", "motor torque", 1000.0),
        ],
        bodies=[
            ck.Rotor(
                "sheave", ck.Variable(theta, "rad", "sheave angle"), J, [ck.Drive(tau), *ropes]
            ),
            ck.Slider(
                "car",
                ck.Variable(x, "m", "car height"),
                m,
                [ck.Contact(F_1, (0, 1)), ck.Weight(g)],
                axis=(0, 1),
            ),
            ck.Slider(
                "counterweight",
                ck.Variable(y, "m", "counterweight height"),
                M,
                [ck.Contact(F_2, (0, 1)), ck.Weight(g)],
                axis=(0, 1),
            ),
        ],
        follows={x: r * theta, y: -r * theta},
        contacts=[ck.Variable(F_1, "N", "car's tension"), ck.Variable(F_2, "N", "other tension")],
        trial=ck.Trial(t_end=2.0),
    )


@cache
def _solved(mechanism: ck.Mechanism, force: str) -> sp.Expr:
    """Return a constraint force in the position and speed alone."""
    done = mechanism.eliminate()
    (acceleration,) = sp.solve(done.equation, alpha, simplify=False, check=False)
    return sp.factor(done.forces[force].subs(alpha, acceleration))


lift = _lift()
M = lift.symbols("M")
tooth_force = _solved(rack, "F")
tension = _solved(hoist, "F").subs(b, 0)
STATE = (theta, omega, tau, J_p, m, r, b, c, k)

rise = sp.Symbol("a", real=True)
hoist_diagrams = DiagramQuestion(
    id="a",
    title="",
    section="A rope hoist",
    text="Draw the free-body diagrams of the drum and of the load.",
    model=hoist,
    hints=[
        "The load touches only the rope. The drum touches the rope, its bearing and the motor.",
        "A rope pulls on both of its ends, with one tension. That is not the load's weight.",
    ],
)

QUESTIONS = [
    ChoiceQuestion(
        id="force-direction",
        title="The arrow drawn the wrong way",
        figure=ck.mechanisms.rack_and_pinion,
        level=1,
        section="The drawn direction is free",
        text="""
        A classmate draws the tooth force $F$ pointing *left* on the rack and *right* on the
        pinion, the opposite of the lesson. They make no other change and no slip. What do they get?
        """,
        options=[
            Option(
                "A different equation of motion, in which the rack runs backwards.",
                "Both arrows turned round together, so F still cancels when the equations are combined.",
            ),
            Option(
                "The same equation of motion, and an $F$ of the opposite sign.",
                "Turning both arrows round only renames F as −F.",
                correct=True,
            ),
            Option(
                "The same equation of motion, and the same $F$.",
                "The real push is the same, but it is now measured along the opposite arrow.",
            ),
            Option(
                "Equations with no solution, since teeth can only push.",
                "An arrow is a positive direction, not a claim. A negative F means the other flank pushes.",
            ),
        ],
        hints=[
            "Write $-F$ for $F$ in both of the lesson's free-body equations.",
            "Now eliminate. Does the sign that you changed survive in the result?",
        ],
    ),
    DiagramQuestion(
        id="rack-diagrams",
        title="Pull the rack and pinion apart",
        level=1,
        section="One diagram for each body",
        text=r"""
        A torque $\tau$ turns the pinion against the shaft friction $b$. The rack slides on a smooth
        guide, against a spring $k$ and a damper $c$. Draw the free-body diagram of each.
        """,
        model=rack,
        hints=[
            "The pinion is cut from its bearing, which gives two components, and from the rack.",
            "The tooth force has one name, and opposite arrows on the two bodies.",
            "The spring and the damper touch only the rack, and the motor only the pinion.",
        ],
    ),
    EquationQuestion(
        id="rack-free-bodies",
        title="One equation for each body",
        figure=ck.mechanisms.rack_and_pinion,
        level=1,
        section="Friction on the shaft",
        text=r"""
        The pinion in the drawing has a torque $\tau$ on it, and its bearing resists with a viscous
        torque of coefficient $b$. Write Newton's law for the pinion and for the rack, keeping the
        tooth force $F$ in both. You may draw $F$ either way.
        """,
        model=rack,
        symbols="theta x J_p m r b c k tau F",
        reference=[rack.free_body("pinion"), rack.free_body("rack")],
        mistakes=[
            Mistake(
                "force-for-torque",
                [sp.Eq(J_p * alpha, tau - b * omega - F), rack.free_body("rack")],
                "The pinion's equation adds torques, and a force needs a lever arm to be one.",
            ),
        ],
        hints=[
            "Three things act on each body. Which of them touches both?",
            "For the pinion, add the torques about its axis. The tooth force acts at the radius $r$.",
            "If $F$ drives the rack forwards, its reaction holds the pinion back.",
        ],
    ),
    EquationQuestion(
        id="rack-eom",
        title="The rack and pinion, in θ",
        figure=ck.mechanisms.rack_and_pinion,
        section="Friction on the shaft",
        text=r"""
        A torque $\tau$ turns a pinion against the shaft friction $b$. The pinion drives a rack,
        with $x = r\theta$, against a spring $k$ and a damper $c$. Eliminate the tooth force and $x$
        from the two bodies' equations, and give the equation of motion in $\theta$.
        """,
        model=rack,
        symbols="theta J_p m r b c k tau",
        reference=rack.equation("theta"),
        mistakes=[
            Mistake(
                "reflected-by-r",
                sp.Eq((J_p + m * r) * alpha + (b + c * r) * omega + k * r * theta, tau),
                "The radius enters twice: once to turn the pinion's motion into the rack's, and "
                "once more to turn the rack's force into a torque.",
                "Eliminate the force",
            ),
            Mistake(
                "third-law",
                sp.Eq((J_p - m * r**2) * alpha + (b - c * r**2) * omega - k * r**2 * theta, tau),
                "Here the rack helps the pinion along. If the tooth force drives the rack, its "
                "reaction must hold the pinion back.",
                "The drawn direction is free",
            ),
        ],
        hints=[
            "Solve the rack's equation for $F$, and put that into the pinion's.",
            r"Differentiate $x = r\theta$ twice, to replace $\dot x$ and $\ddot x$ as well as $x$.",
            "Every term must be a torque. Does $b$, which is already on the shaft, need any $r$?",
        ],
    ),
    EquationQuestion(
        id="rack-eom-x",
        title="The rack and pinion, in x",
        figure=ck.mechanisms.rack_and_pinion,
        section="Keep the other coordinate",
        text=r"""
        For the rack and pinion with its torque $\tau$, shaft friction $b$, spring $k$ and damper $c$,
        give the equation of motion in the rack's position $x = r\theta$.
        """,
        model=rack,
        symbols="x J_p m r b c k tau",
        reference=rack.equation("x"),
        mistakes=[
            Mistake(
                "torque-as-force",
                sp.Eq(rack.equation("x").lhs, tau),
                "The left side is made of forces now, and the motor's torque is not one yet.",
            ),
            Mistake(
                "reflected-by-r",
                sp.Eq((m + J_p / r) * a + (c + b / r) * v + k * x, tau / r),
                "The radius enters twice: once to turn the rack's motion into the pinion's, and "
                "once more to turn the pinion's torque into a force.",
            ),
        ],
        hints=[
            "This time solve the pinion's equation for $F$, and put that into the rack's.",
            r"Replace $\dot\theta$ and $\ddot\theta$ with the help of $\theta = x/r$.",
            "Every term must be a force. Check the one with $b$, and the one on the right.",
        ],
    ),
    EquationQuestion(
        id="gear-eom",
        title="A gear pair with friction",
        figure=ck.mechanisms.gear_pair,
        section="A gear pair",
        text=r"""
        A torque $\tau$ drives shaft 1 of a gear pair, and *each* shaft has viscous damping $b$.
        The positive directions are as drawn, so $r_1\theta_1 = r_2\theta_2$. Give the equation of
        motion in the output angle $\theta_2$.
        """,
        model=gears,
        symbols="theta_2 J_1 J_2 r_1 r_2 b tau",
        shorthand={ck.Variable(sp.Symbol("n", positive=True), "", "gear ratio"): n},
        reference=gears.equation("theta_2"),
        mistakes=[
            Mistake(
                "inertias-added",
                sp.Eq((J_1 + J_2) * theta_2.diff(t, 2) + 2 * b * theta_2.diff(t), tau),
                "Inertias add plainly only on one shaft. These two turn at different speeds.",
            ),
            Mistake(
                "one-damper",
                sp.Eq((n**2 * J_1 + J_2) * theta_2.diff(t, 2) + b * theta_2.diff(t), n * tau),
                "The input shaft has a bearing too, and it turns at a different speed.",
            ),
            Mistake(
                "torque-not-geared",
                sp.Eq(
                    (n**2 * J_1 + J_2) * theta_2.diff(t, 2) + (n**2 + 1) * b * theta_2.diff(t), tau
                ),
                "Your left side is made of torques on shaft 2, but the motor acts on shaft 1.",
            ),
            Mistake(
                "input-angle",
                sp.Eq(
                    (J_1 + J_2 / n**2) * theta_2.diff(t, 2) + (1 + 1 / n**2) * b * theta_2.diff(t),
                    tau,
                ),
                "Those coefficients belong with the input's angle. The output turns at another speed.",
            ),
        ],
        hints=[
            r"Write one equation for each gear. Each bearing resists its *own* shaft's speed.",
            "The same tooth force $F$ acts at $r_1$ on one gear and at $r_2$ on the other.",
            r"Solve the input gear's equation for $F$, with $\theta_1$ written in terms of $\theta_2$.",
        ],
    ),
    EquationQuestion(
        id="hoist-eom",
        title="A hoist with a damped drum",
        figure=ck.mechanisms.hoist,
        section="A rope hoist",
        text=r"""
        The hoist's drum has viscous damping $b$ and is driven by $\tau$. With $x$ measured
        upward, give the equation of motion in $x$.
        """,
        model=hoist,
        symbols="x J m r b g tau",
        reference=hoist.equation("x"),
        mistakes=[
            Mistake(
                "gravity-sign",
                hoist.equation("x").subs(g, -g),
                "With the motor off, your load would rise. The height counts upward, and the "
                "weight acts downward.",
            ),
            Mistake(
                "tension-is-weight",
                sp.Eq(J / r**2 * a + b / r**2 * v, tau / r - m * g),
                "The rope's tension equals the weight only when the load does not accelerate.",
                "Recover the constraint force",
            ),
        ],
        hints=[
            "Cut the rope. Its tension pulls up on the load, and down on the drum's rim.",
            r"Solve the drum's equation for the tension, and replace $\theta$ by $x/r$.",
            r"Test your result: with $\tau = 0$ the load must start to fall, more slowly than at $g$.",
        ],
    ),
    NumberQuestion(
        id="hoist-tension",
        title="How strong a rope?",
        figure=ck.mechanisms.hoist,
        section="Recover the constraint force",
        text="A hoist with no friction lifts a crate. What is the tension in its rope?",
        given=[
            ck.Parameter(m, "kg", "load mass", 40.0),
            ck.Parameter(J, "kg m^2", "drum inertia", 0.45),
            ck.Parameter(r, "m", "drum radius", 0.15),
            ck.Parameter(tau, "N m", "motor torque", 90.0),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        vary="m J",
        reference=tension,
        unit="N",
        positive="tension up",
        mistakes=[
            Mistake(
                "tension-is-weight", m * g, "That would hold the crate still, but it accelerates."
            ),
            Mistake(
                "massless-drum",
                tau / r,
                "Part of the torque goes into speeding up the drum itself.",
            ),
            Mistake(
                "net-force",
                tension - m * g,
                "Mass times acceleration is the net force on the crate. The rope must carry the weight as well.",
            ),
        ],
        hints=[
            "Find the acceleration first, from the equation of motion.",
            "Then go back to the load's own free-body equation, where the tension still appears.",
        ],
    ),
    FunctionQuestion(
        id="rack-tooth-force",
        title="The tooth force, as a function",
        figure=ck.mechanisms.rack_and_pinion,
        section="Recover the constraint force",
        text=r"""
        Write a function that returns the force with which the pinion pushes the rack to the right,
        with the shaft friction $b$ included. It gets the angle $\theta$ and the speed $\dot\theta$, but
        not the acceleration.
        """,
        signature="tooth_force(theta, theta_dot, tau, J_p, m, r, b, c, k)",
        reference=sp.lambdify(STATE, tooth_force),
        cases=[
            (0.0, 0.0, 0.05, 2e-4, 0.2, 0.01, 1e-4, 5.0, 200.0),
            (1.5, -8.0, 0.02, 5e-4, 1.2, 0.02, 3e-4, 9.0, 150.0),
            (-0.7, 20.0, 0.0, 1e-4, 3.0, 0.015, 1e-3, 2.0, 400.0),
            (2.0, 5.0, -0.1, 3e-4, 0.0, 0.01, 2e-4, 7.0, 90.0),
        ],
        mistakes=[
            Mistake(
                "massless-rack",
                sp.lambdify(STATE, r * (c * omega + k * theta)),
                "The teeth must also accelerate the rack.",
            ),
            Mistake(
                "massless-pinion",
                sp.lambdify(STATE, (tau - b * omega) / r),
                "Part of the torque goes into speeding up the pinion itself.",
            ),
        ],
        hints=[
            r"Two steps: first $\ddot\theta$, then $F$.",
            r"The equation of motion gives $\ddot\theta$. Either body's own equation then gives $F$.",
        ],
    ),
    EquationQuestion(
        id="lift-eom",
        title="A lift with a counterweight",
        figure=lesson03.lift,
        level=3,
        section="Count equations and unknowns",
        text=r"""
        A light rope passes without slipping over a driven wheel, the *sheave*, of inertia $J$ and
        radius $r$. A lift car of mass $m$ hangs on one side, and a counterweight $M$ on the other.
        A positive torque $\tau$ raises the car, and the bearing has no friction.
        Give the equation of motion in the car's height $x$.
        """,
        model=lift,
        symbols="x J m M r g tau",
        reference=lift.equation("x"),
        mistakes=[
            Mistake(
                "masses-subtract",
                sp.Eq((m - M + J / r**2) * a, tau / r - (m - M) * g),
                "The counterweight offsets the car's weight, but not its inertia: it has to be "
                "accelerated too.",
            ),
            Mistake(
                "weights-add",
                sp.Eq((m + M + J / r**2) * a, tau / r - (m + M) * g),
                "The counterweight falls as the car rises, so its weight helps the motor.",
            ),
        ],
        hints=[
            "There are three bodies, so expect three free-body equations and two constraints.",
            "The sheave grips the rope, so the tensions on its two sides differ. Name both.",
            r"If the car accelerates upward at $\ddot x$, what does the counterweight do?",
        ],
    ),
    ExpressionQuestion(
        id="lift-coasting-tension",
        title="The brake fails",
        figure=lesson03.lift,
        level=3,
        section="Recover the constraint force",
        text=r"""
        The lift in the drawing has a car and a counterweight on one rope, over a sheave.
        It loses its motor and its brake, so $\tau = 0$. Find the tension in the rope
        that holds the car.
        """,
        model=lift,
        symbols="J m M r g",
        reference=_solved(lift, "F_1").subs(tau, 0),
        mistakes=[
            Mistake(
                "tension-is-weight", m * g, "That holds only while the car does not accelerate."
            ),
            Mistake(
                "massless-sheave",
                2 * m * M * g / (m + M),
                "That is the result for a sheave with no inertia, where both tensions are equal.",
            ),
            Mistake(
                "other-rope",
                _solved(lift, "F_2").subs(tau, 0),
                "That is the tension on the counterweight's side.",
            ),
            Mistake(
                "acceleration-sign",
                2 * m * g - _solved(lift, "F_1").subs(tau, 0),
                "A car that accelerates downward needs less than its weight from the rope. "
                "Check which way your acceleration counts.",
            ),
        ],
        hints=[
            r"Get $\ddot x$ from the previous exercise, then return to the car's own equation.",
            "Test your result: with $M = m$ nothing accelerates, and with $M = J = 0$ the car falls freely.",
        ],
    ),
    Problem(
        id="site-hoist",
        title="A builder's hoist, from the diagram to the number",
        section="A rope hoist",
        text=r"""
        A motor's torque $\tau$ turns a drum by $\theta$, against the bearing's damping $b$. Its rope
        lifts a load by $x = r\theta$.
        """,
        given=[
            ck.Parameter(m, "kg", "load mass", 120.0),
            ck.Parameter(J, "kg m^2", "drum inertia", 2.4),
            ck.Parameter(r, "m", "drum radius", 0.16),
            ck.Parameter(tau, "N m", "motor torque", 330.0),
            ck.Parameter(b, "N m s/rad", "drum damping", 9.0),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        vary="J b",
        parts=[
            hoist_diagrams,
            FreeBodyQuestion(
                id="b",
                title="",
                text="Write Newton's law for each body, from your diagrams.",
                diagram=hoist_diagrams,
                hints=[
                    "Take moments about the drum's axis, so that the bearing's force drops out.",
                    "Count anticlockwise and upward as positive, as the coordinates do.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                text="Find the load's acceleration as it starts from rest.",
                reference=(tau / r - m * g) / (m + J / r**2),
                unit="m/s^2",
                positive="up",
                gives=rise,
                mistakes=[
                    Mistake(
                        "massless-drum",
                        tau / r / m - g,
                        "Part of the torque goes into speeding up the drum itself.",
                        credit=0.5,
                    )
                ],
                hints=[
                    r"At rest the damping does nothing. Replace $\ddot\theta$ by $\ddot x/r$.",
                    "Solve the load's equation for the tension, and put that into the drum's.",
                ],
            ),
            NumberQuestion(
                id="d",
                title="",
                text="Find the rope's tension at that moment.",
                reference=m * (g + rise),
                unit="N",
                positive="tension",
                mistakes=[
                    Mistake(
                        "tension-is-weight", m * g, "That would hold the load, and not lift it."
                    )
                ],
                hints=[
                    "The load's own equation is enough.",
                    "The rope carries the weight, and more.",
                ],
            ),
        ],
    ),
]
