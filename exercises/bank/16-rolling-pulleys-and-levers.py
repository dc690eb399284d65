"""Exercises for lesson 16: rolling, pulleys and levers."""

import math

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

x, y, theta = dynamicsymbols("x y theta")
m, J, r, R, g, alpha, mu = sp.symbols("m J r R g alpha mu", positive=True)
k, k_1, k_2, k_3, c, a, d, l = sp.symbols("k k_1 k_2 k_3 c a d l", positive=True)
E, w, h, v = sp.symbols("E w h v", positive=True)
F, tau, drop = sp.symbols("F tau a_G", real=True)
x_ddot, theta_dot, theta_ddot = x.diff(t, 2), theta.diff(t), theta.diff(t, 2)

MASS = ck.Parameter(m, "kg", "mass", 2.0)
INERTIA = ck.Parameter(J, "kg m^2", "inertia about the centre", 0.01)
RADIUS = ck.Parameter(r, "m", "radius", 0.1)
SLOPE = ck.Parameter(alpha, "rad", "slope", 0.35, (0.05, 1.2))
STIFFNESS = ck.Parameter(k, "N/m", "stiffness", 60.0)
GRAVITY = ck.Parameter(g, "m/s^2", "gravity", 9.81)
RATES = [ck.Parameter(each, "N/m", "stiffness", 300.0) for each in (k_1, k_2, k_3)]


def _ramp() -> ck.Mechanism:
    """Return a wheel that rolls down a ramp."""
    wheel = ck.Body("wheel", m, J, angle=theta)
    return ck.Mechanism(
        "Wheel on a ramp",
        [MASS, INERTIA, RADIUS, SLOPE, GRAVITY],
        [wheel],
        joints=[ck.Rolling("P", ck.Ground(), wheel, r, along=alpha, travel=-x)],
        loads=[ck.Gravity(g)],
        free=[x],
    )


def _sprung_disc() -> ck.Mechanism:
    """Return a uniform disc on a slope, with a spring at its centre."""
    disc = ck.Body("disc", m, m * r**2 / 2, angle=-theta)
    return ck.Mechanism(
        "Disc on a slope",
        [MASS, RADIUS, STIFFNESS, SLOPE, GRAVITY],
        [disc],
        joints=[ck.Rolling("P", ck.Ground(), disc, r, along=-alpha, travel=x)],
        loads=[ck.Spring(k, along=x), ck.Gravity(g)],
        free=[x],
    )


def _spool() -> ck.Mechanism:
    """Return a spool on the floor, pulled by a cable from the underside of its hub."""
    ground = ck.Ground({"P": (0, 0), "G": (3 * R, R - r)})
    spool, handle = ck.Body("spool", m, J, angle=-theta), ck.Body("handle")
    return ck.Mechanism(
        "Spool",
        [
            MASS,
            INERTIA,
            ck.Parameter(r, "m", "hub radius", 0.045),
            ck.Parameter(R, "m", "rim radius", 0.15),
            ck.Parameter(F, "N", "pull", 2.0),
        ],
        [spool, handle],
        joints=[
            ck.Rolling("P", ground, spool, R, travel=x),
            ck.Guide("G", ground, handle),
            ck.Rope("cable", [ck.Pulley(spool, r), handle]),
        ],
        loads=[ck.Force(handle, F)],
        free=[x],
    )


def _tackle() -> ck.Mechanism:
    """Return a winch that lifts a block on four falls of rope."""
    s = sp.Rational(1, 10)  # the sheaves' radius
    ground = ck.Ground({"tie": (-3 * s, 0.6), "B": (0, 0.6), "O": (3 * s + r, 0.6), "G": (0, -0.2)})
    block = ck.Body("block", m, points={"G": (0, -0.2), "A": (-2 * s, 0), "C": (2 * s, 0)})
    left, top, right = (ck.Body(f"sheave {n}") for n in (1, 2, 3))
    drum = ck.Body("drum", 0, J, angle=-theta)
    path = [
        ground["tie"],
        ck.Pulley(left, s),
        ck.Pulley(top, s, clockwise=True),
        ck.Pulley(right, s),
        ck.Pulley(drum, r, clockwise=True),
    ]
    return ck.Mechanism(
        "Block and tackle",
        [
            ck.Parameter(m, "kg", "mass of block and load", 200.0),
            ck.Parameter(J, "kg m^2", "drum inertia", 0.2),
            ck.Parameter(r, "m", "drum radius", 0.13),
            ck.Parameter(tau, "N m", "motor torque", 70.0),
            GRAVITY,
        ],
        [block, drum, left, top, right],
        joints=[
            ck.Guide("G", ground, block, (0, 1), x),
            ck.Pin("A", block, left),
            ck.Pin("B", ground, top),
            ck.Pin("C", block, right),
            ck.Pin("O", ground, drum),
            ck.Rope("rope", path),
        ],
        loads=[ck.Torque(drum, -tau), ck.Gravity(g)],
        free=[x],
    )


def _rocker() -> ck.Mechanism:
    """Return a light lever with a mass at its tip, a spring, and a damper behind its pivot."""
    ground = ck.Ground({"O": (0, 0), "S": (a, 0.25), "D": (-d, 0.25)})
    points = {"O": (0, 0), "A": (a, 0), "B": (l, 0), "C": (-d, 0)}
    lever = ck.Body("mass", m, 0, points, centre=(l, 0), angle=theta)
    return ck.Mechanism(
        "Lever with a spring and a damper",
        [
            MASS,
            STIFFNESS,
            ck.Parameter(c, "N s/m", "damping", 5.0),
            ck.Parameter(a, "m", "spring's arm", 0.3),
            ck.Parameter(d, "m", "damper's arm", 0.2),
            ck.Parameter(l, "m", "mass's arm", 0.55),
        ],
        [lever],
        joints=[ck.Pin("O", ground, lever)],
        loads=[
            ck.Spring(k, 0.25, between=(ground["S"], lever["A"])),
            ck.Damper(c, between=(ground["D"], lever["C"])),
        ],
    )


def _three_springs() -> ck.Mechanism:
    """Return a cart held by one spring in series with a pair."""
    ground = ck.Ground({"W": (0, 0), "G": (1, 0), "H": (0.45, 0)})
    cart, link = ck.Body("cart", 1), ck.Body("link")
    pair = (link.origin, cart.origin)
    return ck.Mechanism(
        "Three springs",
        RATES,
        [cart, link],
        joints=[ck.Guide("G", ground, cart, travel=x), ck.Guide("H", ground, link, travel=y)],
        loads=[
            ck.Spring(k_1, 0.45, between=(ground["W"], link.origin)),
            ck.Spring(k_2, 0.55, between=pair),
            ck.Spring(k_3, 0.55, between=pair),
        ],
    )


def _reel() -> ck.Mechanism:
    """Return a reel that falls as it unwinds from a tape tied to the ceiling."""
    ground = ck.Ground({"S": (0, 0), "tie": (-r, 3 * r)})
    reel = ck.Body("reel", m, J, angle=-theta)
    return ck.Mechanism(
        "Falling reel",
        [MASS, INERTIA, RADIUS, GRAVITY],
        [reel],
        joints=[
            ck.Slot("S", ground, reel, (0, -1), x),
            ck.Rope("tape", [ground["tie"], ck.Pulley(reel, r)], force=sp.Symbol("T")),
        ],
        loads=[ck.Gravity(g)],
        free=[x],
    )


def _rolling(alpha: float, beta: float, mu: float, g: float) -> float:
    return g * math.sin(alpha) / (1 + beta)


def _sliding(alpha: float, beta: float, mu: float, g: float) -> float:
    return g * (math.sin(alpha) - mu * math.cos(alpha))


def _either(alpha: float, beta: float, mu: float, g: float) -> float:
    grips = math.tan(alpha) * beta / (1 + beta) <= mu
    return (_rolling if grips else _sliding)(alpha, beta, mu, g)


def _as_a_block(alpha: float, beta: float, mu: float, g: float) -> float:
    return (_rolling if math.tan(alpha) <= mu else _sliding)(alpha, beta, mu, g)


sprung_disc, spool, tackle, reel = _sprung_disc(), _spool(), _tackle(), _reel()
pull = m * g * sp.sin(alpha)
blade = E * w * h**3 / (4 * l**3)
(reel_acceleration,) = sp.solve(reel.equation(), x_ddot)

reel_diagram = DiagramQuestion(
    id="a",
    title="",
    text="Draw the free-body diagram of the reel.",
    model=reel,
    hints=[
        "Cut the tape. It pulls along itself, at the point where it leaves the reel.",
        "Its tension is unknown, so give it a name. The weight acts at the centre.",
    ],
)

QUESTIONS = [
    ChoiceQuestion(
        id="rolling-race-winner",
        title="Place your bet",
        figure=_ramp,
        level=1,
        section="Who wins the race",
        text="""
        A large solid steel cylinder, a small glass marble and a thin copper pipe start together
        from rest. All roll down the same ramp without slipping. Which has gone furthest after a second?
        """,
        options=[
            Option(
                "The cylinder, since it is the heaviest.",
                "More mass brings more weight, but just as much more inertia. The mass cancels.",
            ),
            Option(
                "The marble, since its mass is nearest its axis, for its size.",
                "Only J/(m r²) counts, and a solid ball's 2/5 is the least of the three.",
                correct=True,
            ),
            Option(
                "The pipe, since it stores the most energy in turning.",
                "Energy that goes into turning is not there for moving along.",
            ),
            Option(
                "None: they stay level, as falling bodies do.",
                "They would if they slid freely. But friction must spin each one up, and holds it back.",
            ),
        ],
        hints=[
            "Each body's weight has to make it turn, as well as move.",
            "Write $J$ as a number times $mr^2$. What is left of $m$ and $r$ in the acceleration?",
        ],
    ),
    NumberQuestion(
        id="tyre-valve-speed",
        title="How fast is the valve?",
        level=1,
        section="The instant centre",
        text="""
        A bicycle's wheel rolls along a level road without slipping. Find the speed of its valve
        over the ground, at the moment when the valve is level with the axle.
        """,
        given=[
            ck.Parameter(v, "m/s", "bicycle's speed", 6.0),
            ck.Parameter(R, "m", "wheel radius", 0.35),
            ck.Parameter(d, "m", "valve's distance from the axle", 0.29),
        ],
        vary="v",
        reference=v * sp.sqrt(R**2 + d**2) / R,
        unit="m/s",
        mistakes=[
            Mistake(
                "valve-on-the-tread",
                sp.sqrt(2) * v,
                "That is for a point on the tread. The valve is nearer to the axle.",
            ),
            Mistake(
                "about-the-axle",
                v * d / R,
                "That is the speed as the rider sees it. The axle moves too.",
            ),
            Mistake(
                "speeds-added",
                v + v * d / R,
                "The axle's velocity and the valve's velocity about it are at right angles here.",
            ),
            Mistake(
                "axle-speed", v, "That is the forward part alone. The valve also rises or falls."
            ),
        ],
        hints=[
            "At this instant the wheel turns about the point where it touches the road.",
            "Find the wheel's angular speed, and the valve's distance from that point.",
        ],
    ),
    DiagramQuestion(
        id="sprung-disc-diagram",
        title="Cut the disc free",
        level=1,
        section="A body that moves and turns",
        text=r"""
        A disc of mass $m$ rolls without slipping on a slope $\alpha$. A spring $k$, parallel to the
        slope, holds its centre. The distance $x$ counts down the slope from where the spring is
        relaxed. Draw the disc's free-body diagram.
        """,
        model=sprung_disc,
        hints=[
            "The disc touches the spring and the slope, and it has a weight.",
            "The slope gives two unknown forces at the contact: one across it, and one along it.",
        ],
    ),
    EquationQuestion(
        id="sprung-disc-eom",
        title="A disc on a slope, with a spring",
        figure=sprung_disc,
        section="Rolling without slipping",
        text=r"""
        A uniform disc, with $J = mr^2/2$, rolls without slipping on a slope $\alpha$. A spring $k$,
        parallel to the slope, holds its centre. Give the equation of motion in $x$, which counts
        down the slope from where the spring is relaxed.
        """,
        model=sprung_disc,
        symbols="x m r k g alpha",
        shorthand={ck.Variable(J, "kg m^2", "inertia about its centre"): m * r**2 / 2},
        reference=sprung_disc.equation(),
        mistakes=[
            Mistake(
                "no-turning",
                sp.Eq(m * x_ddot + k * x, pull),
                "That is a block on a smooth slope. The disc must also be spun up, by friction.",
            ),
            Mistake(
                "centre-inertia-about-contact",
                sp.Eq(m * x_ddot / 2 + k * x, pull),
                "This has the inertia of turning, but not that of moving. Did you take moments "
                "about the contact with the inertia about the centre?",
                "Moments about another point",
            ),
            Mistake(
                "no-gravity",
                sp.Eq(3 * m * x_ddot / 2 + k * x, 0),
                "The weight drops out only if x counts from rest. Here it counts from the "
                "relaxed spring.",
            ),
        ],
        hints=[
            "Add the forces along the slope, and the moments about the centre. Friction is in both.",
            r"Use $x = r\theta$ in the moment equation, and solve it for the friction.",
        ],
    ),
    NumberQuestion(
        id="tube-steepest-ramp",
        title="The steepest ramp",
        figure=_ramp,
        section="When it slips",
        text="""
        A thick-walled tube is let go on a ramp. Find the steepest slope, as an angle from the
        horizontal, on which it rolls without slipping.
        """,
        given=[
            ck.Parameter(m, "kg", "mass", 12.0),
            ck.Parameter(J, "kg m^2", "inertia about its axis", 0.1),
            ck.Parameter(r, "m", "outer radius", 0.1),
            ck.Parameter(mu, "", "coefficient of friction", 0.2),
        ],
        vary="mu",
        reference=sp.atan(mu * (1 + m * r**2 / J)),
        unit="rad",
        mistakes=[
            Mistake(
                "no-arctangent",
                mu * (1 + m * r**2 / J),
                "That is the tangent of the angle. The slope is too steep to take one for the other.",
            ),
            Mistake(
                "as-a-block",
                sp.atan(mu),
                "That is where a block starts to slide. A wheel needs less friction, since it is "
                "not being held still.",
            ),
            Mistake(
                "normal-is-weight",
                sp.asin(mu * (1 + m * r**2 / J)),
                "On a slope the normal force is less than the weight.",
            ),
            Mistake(
                "solid-disc",
                sp.atan(3 * mu),
                "That is for a solid disc. A tube has its mass further out.",
            ),
        ],
        hints=[
            "Assume that it rolls, and find the friction and the normal force that this needs.",
            r"At the limit, their ratio is $\mu$.",
        ],
    ),
    FunctionQuestion(
        id="roll-or-slip-acceleration",
        title="Rolling or slipping",
        figure=_ramp,
        section="When it slips",
        text=r"""
        A wheel with $\beta = J/(mr^2)$ is let go on a slope $\alpha$, in radians. One coefficient
        $\mu$ serves for static and for sliding friction. Write a function that returns the
        acceleration of its centre down the slope, whether it rolls or slips.
        """,
        signature="acceleration(alpha, beta, mu, g)",
        reference=_either,
        cases=[
            (0.2, 0.5, 0.6, 9.81),
            (0.5, 0.4, 0.3, 9.81),
            (0.9, 1.0, 0.3, 9.81),
            (0.6, 1.0, 0.3, 9.81),
            (0.6, 0.5, 0.3, 1.62),
            (0.4, 0.5, 0.0, 9.81),
        ],
        mistakes=[
            Mistake(
                "always-rolls",
                _rolling,
                "The ramp cannot always give the friction that rolling needs.",
            ),
            Mistake(
                "always-slips",
                _sliding,
                "μN is the most that friction can give. A rolling wheel takes only what it needs.",
            ),
            Mistake(
                "as-a-block",
                _as_a_block,
                "Your test for slipping is a block's. A wheel needs less friction than that.",
            ),
        ],
        hints=[
            r"Assume that it rolls, and compare the friction that this needs with $\mu N$.",
            r"If it slips, the friction is $\mu N$, and the force equation alone gives $\ddot x$.",
        ],
    ),
    EquationQuestion(
        id="pulled-spool-eom",
        title="Which way does the spool roll?",
        figure=spool,
        level=3,
        section="Moments about another point",
        text=r"""
        A spool of mass $m$, with the inertia $J$ about its centre, rolls on its rims of radius $R$
        without slipping. A cable leaves the *underside* of its hub, of radius $r$. A light handle
        pulls the cable level and to the right with a force $F$. Give the equation of motion in the
        centre's position $x$, which counts to the right.
        """,
        model=spool,
        symbols="x m J r R F",
        assume=[r < R],
        reference=spool.equation(),
        mistakes=[
            Mistake(
                "pull-at-centre",
                sp.Eq((m + J / R**2) * x_ddot, F),
                "The cable does not pull at the centre, so it has a moment about it.",
            ),
            Mistake(
                "cable-on-top",
                sp.Eq((m + J / R**2) * x_ddot, F * (1 + r / R)),
                "That is for a cable from the top of the hub. Check the sense of its moment.",
            ),
            Mistake(
                "no-friction",
                sp.Eq(m * x_ddot, F),
                "The floor's friction is a horizontal force on the spool too.",
            ),
        ],
        hints=[
            "Take moments about the point of contact, so that the floor's forces drop out.",
            "How high above the floor is the cable? And what is the inertia about that point?",
        ],
    ),
    EquationQuestion(
        id="block-and-tackle-eom",
        title="A block and tackle",
        figure=tackle,
        pose={"x": 0},
        section="Ropes and movable pulleys",
        text=r"""
        A torque $\tau$ turns a winch drum, of inertia $J$ and radius $r$, and winds in the rope. The
        rope runs round three light sheaves, as drawn. The block and its load have the mass $m$, and
        there is no friction. Give the equation of motion in the block's height $x$, which counts upward.
        """,
        model=tackle,
        symbols="x m J r g tau",
        reference=tackle.equation(),
        mistakes=[
            Mistake(
                "ratio-not-squared",
                sp.Eq((m + 4 * J / r**2) * x_ddot, 4 * tau / r - m * g),
                "The number of falls enters twice: in the rope's pull on the block, and in the "
                "drum's acceleration.",
            ),
            *(
                Mistake(
                    f"{word}-falls",
                    sp.Eq((m + n**2 * J / r**2) * x_ddot, n * tau / r - m * g),
                    "Count the lengths of rope that shorten as the block rises, not the sheaves.",
                )
                for word, n in (("two", 2), ("three", 3))
            ),
        ],
        hints=[
            "Cut through all the rope above the block. Light sheaves leave one tension throughout.",
            r"If the block rises by $x$, how much rope must the drum take in? That is $r\theta$.",
        ],
    ),
    EquationQuestion(
        id="damped-lever-eom",
        title="A lever with a spring and a damper",
        figure=_rocker,
        pose={"theta": 0},
        section="Levers at small angles",
        text=r"""
        A light lever, seen from above, carries a point mass $m$ at a distance $l$ from its pivot. A
        spring $k$ acts at $a$, and a damper $c$ at $d$ on the other side. The spring is relaxed at
        $\theta = 0$, and gravity plays no part. Give the equation of motion for small $\theta$.
        """,
        symbols=[
            ck.Variable(theta, "rad", "lever angle"),
            MASS,
            STIFFNESS,
            ck.Variable(c, "N s/m", "damping"),
            ck.Variable(a, "m", "spring's arm"),
            ck.Variable(d, "m", "damper's arm"),
            ck.Variable(l, "m", "mass's arm"),
        ],
        reference=sp.Eq(m * l**2 * theta_ddot + c * d**2 * theta_dot + k * a**2 * theta, 0),
        mistakes=[
            Mistake(
                "arm-not-squared",
                sp.Eq(m * l**2 * theta_ddot + c * d * theta_dot + k * a * theta, 0),
                "Each arm enters twice: to turn the angle into a stretch, and to turn the force "
                "into a moment.",
            ),
            Mistake(
                "far-side-sign",
                sp.Eq(m * l**2 * theta_ddot - c * d**2 * theta_dot + k * a**2 * theta, 0),
                "Behind the pivot the motion and the arm both change sign. A damper resists "
                "wherever it is.",
            ),
            Mistake(
                "uniform-bar",
                sp.Eq(m * l**2 * theta_ddot / 3 + c * d**2 * theta_dot + k * a**2 * theta, 0),
                "That is the inertia of a uniform bar. Here all the mass is at the tip.",
            ),
        ],
        hints=[
            "The pivot is fixed, so take moments about it.",
            r"A point at a distance $a$ moves by $a\theta$. Find each force, and then its moment.",
        ],
    ),
    ExpressionQuestion(
        id="three-springs-stiffness",
        title="Three springs as one",
        figure=_three_springs,
        pose={"x": 0, "y": 0},
        level=1,
        section="Springs in series and in parallel",
        text="""
        A spring $k_1$ joins a wall to a light link. Two more, $k_2$ and $k_3$, each join that link to
        a cart. Find the stiffness of the one spring that could replace all three.
        """,
        symbols=RATES,
        reference=k_1 * (k_2 + k_3) / (k_1 + k_2 + k_3),
        mistakes=[
            Mistake(
                "all-parallel",
                k_1 + k_2 + k_3,
                "Stiffnesses add only where the springs have the same stretch.",
            ),
            Mistake(
                "rules-swapped",
                k_1 + k_2 * k_3 / (k_2 + k_3),
                "The rules are the other way round. A second spring alongside makes a thing stiffer.",
            ),
            Mistake(
                "compliance",
                1 / k_1 + 1 / (k_2 + k_3),
                "That is the stretch for each newton. The stiffness is its reciprocal.",
            ),
        ],
        hints=[
            "Which two springs always have the same stretch? Replace those first.",
            "The two that remain carry the same force, so their stretches add.",
        ],
    ),
    NumberQuestion(
        id="blade-and-spring-frequency",
        title="A mass on a spring on a blade",
        level=3,
        section="A beam as a spring",
        text="""
        A light steel blade is clamped at one end, and sticks out level with its wide face upward.
        A coil spring hangs from its tip, and a mass from the spring. Find the natural frequency
        of the mass's bouncing, in rad/s.
        """,
        given=[
            ck.Parameter(m, "kg", "mass", 2.5),
            ck.Parameter(k, "N/m", "coil spring's stiffness", 2400.0),
            ck.Parameter(l, "m", "blade's length", 0.3),
            ck.Parameter(w, "m", "width", 0.025),
            ck.Parameter(h, "m", "thickness", 0.003),
            ck.Parameter(E, "Pa", "Young's modulus", 2.1e11),
        ],
        vary="m k",
        reference=sp.sqrt(k * blade / (k + blade) / m),
        unit="rad/s",
        mistakes=[
            Mistake(
                "in-parallel",
                sp.sqrt((k + blade) / m),
                "The blade and the spring do not share a stretch. Each carries the whole force.",
                "Springs in series and in parallel",
            ),
            Mistake("rigid-blade", sp.sqrt(k / m), "The blade gives way too."),
            Mistake("no-coil-spring", sp.sqrt(blade / m), "The coil spring gives way too."),
        ],
        hints=[
            "The blade is a cantilever, with $I = wh^3/12$. Find the stiffness at its tip.",
            "Do the blade and the spring have the same stretch, or the same force?",
        ],
    ),
    Problem(
        id="falling-reel",
        title="A falling reel",
        section="Ropes and movable pulleys",
        text=r"""
        A thin tape is wound on a reel, and its free end is tied to the ceiling. The reel is let go, and
        unwinds as it falls, like a yo-yo. Its axle runs in a smooth vertical slot. We count $x$
        downward and $\theta$ clockwise.
        """,
        given=[
            ck.Parameter(m, "kg", "reel mass", 3.0),
            ck.Parameter(J, "kg m^2", "inertia about its centre", 0.006),
            ck.Parameter(r, "m", "radius", 0.08),
            GRAVITY,
        ],
        vary="J",
        parts=[
            reel_diagram,
            FreeBodyQuestion(
                id="b",
                title="",
                text="From your diagram, write the law for the reel's fall and the law for its turning.",
                diagram=reel_diagram,
                hints=[
                    "Add the forces, with downward as positive.",
                    "Take moments about the centre, with clockwise as positive.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                text="Find the downward acceleration of its centre.",
                reference=reel_acceleration,
                unit="m/s^2",
                positive="down",
                gives=drop,
                mistakes=[
                    Mistake(
                        "uniform-disc",
                        2 * g / 3,
                        "That is for a uniform disc. Use the inertia that is given.",
                    ),
                    Mistake("free-fall", g, "The tape holds it back, and makes it turn."),
                    Mistake(
                        "tension-is-weight",
                        m * g * r**2 / J,
                        "That is faster than free fall. The tension is not the weight, and the "
                        "inertia about the tape is not J.",
                    ),
                ],
                hints=[
                    r"The straight tape is at rest, so the reel rolls down it: $x = r\theta$.",
                    "Solve the moment equation for the tension, and put that into the other.",
                ],
            ),
            NumberQuestion(
                id="d",
                title="",
                text="Find the tape's tension.",
                reference=m * (g - drop),
                unit="N",
                positive="tension",
                mistakes=[
                    Mistake("tension-is-weight", m * g, "That would hold the reel still."),
                    Mistake(
                        "acceleration-sign",
                        m * (g + drop),
                        "A body that accelerates downward needs less than its weight from the tape.",
                    ),
                ],
                hints=[
                    "The force equation is enough, now that you have the acceleration.",
                    "The weight less the tension is what accelerates the reel.",
                ],
            ),
        ],
    ),
]
