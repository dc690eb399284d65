"""Exercises for lesson 19: pin forces and balancing."""

from functools import cache
from typing import Any

import numpy as np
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
    Problem,
)
from coursekit.modelling.notation import t

theta, phi, psi, x, s = dynamicsymbols("theta phi psi x s")
r, l, a, d, r_c, g, omega = sp.symbols("r l a d r_c g omega", positive=True)
m, m_r, m_p, m_c, m_A, m_rec = sp.symbols("m m_r m_p m_c m_A m_rec", positive=True)
J_r, J_c, J_P, beta, U_1, U_2 = sp.symbols("J_r J_c J_P beta U_1 U_2", positive=True)
z_1, z_2, z_R = sp.symbols("z_1 z_2 z_R", positive=True)
F, tau, A_x, A_y, B_x, B_y = sp.symbols("F tau A_x A_y B_x B_y", real=True)

KNOWN = {
    each.name: each
    for each in (
        ck.Parameter(r, "m", "crank radius", 0.05),
        ck.Parameter(l, "m", "rod length", 0.2),
        ck.Parameter(a, "m", "distance from A to the rod's centre of mass", 0.06),
        ck.Parameter(d, "m", "distance between the pivots", 0.1),
        ck.Parameter(r_c, "m", "counterweight radius", 0.04),
        ck.Parameter(m, "kg", "yoke mass", 2.0),
        ck.Parameter(m_r, "kg", "rod mass", 0.6),
        ck.Parameter(m_p, "kg", "piston mass", 0.5),
        ck.Parameter(m_c, "kg", "counterweight mass", 1.0),
        ck.Parameter(J_r, "kg m^2", "rod inertia about its centre of mass", 0.004),
        ck.Parameter(J_c, "kg m^2", "crank inertia", 0.02),
        ck.Parameter(J_P, "kg m^2", "lever inertia about P", 0.1),
        ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ck.Parameter(F, "N", "load", 100.0),
        ck.Parameter(tau, "N m", "shaft torque", 2.0),
    )
}
ANGLE = ck.Variable(theta, "rad", "crank angle")
SPEED = ck.Variable(omega, "rad/s", "crank speed")


def _known(names: str) -> list[ck.Parameter]:
    return [KNOWN[name] for name in names.split()]


def _given(**values: float) -> list[ck.Parameter]:
    return [
        ck.Parameter(KNOWN[name].symbol, KNOWN[name].unit, KNOWN[name].description, value)
        for name, value in values.items()
    ]


@cache
def engine(counterweight: bool = False, weight: bool = False) -> ck.Mechanism:
    """Return a level engine with a heavy rod."""
    ground = ck.Ground({"O": (0, 0), "C": (0, 0)})
    arms: dict[str, Any] = {"O": (0, 0), "A": (r, 0)}
    crank = ck.Body("crank", 0, J_c, arms, angle=theta)
    if counterweight:
        crank = ck.Body("crank", m_c, J_c, arms | {"W": (-r_c, 0)}, (-r_c, 0), theta)
    rod = ck.Body("rod", m_r, J_r, {"A": (0, 0), "B": (l, 0)}, (a, 0), -phi)
    piston = ck.Body("piston", m_p)
    pins = [ck.Pin("O", ground, crank), ck.Pin("A", crank, rod), ck.Pin("B", rod, piston)]
    loads: list[Any] = [ck.Torque(crank, tau), ck.Force(piston, F, along=(-1, 0))]
    return ck.Mechanism(
        "Engine",
        _known("r l a m_r J_r m_p J_c F tau" + " m_c r_c" * counterweight + " g" * weight),
        bodies=[crank, rod, piston],
        joints=[*pins, ck.Guide("C", ground, piston, travel=x)],
        loads=[*loads, ck.Gravity(g)] if weight else loads,
        free=[theta],
    )


def _weighted() -> ck.Mechanism:
    return engine(counterweight=True)


@cache
def plotter() -> ck.Mechanism:
    """Return two cranks whose links meet at a pen."""
    ground = ck.Ground({"O": (0, 0), "P": (0.3, 0)})
    angles = dynamicsymbols("theta_1 theta_2 theta_3 theta_4")
    links = [("left crank", "OA", 0.15), ("right crank", "PC", 0.15)]
    links += [("left link", "AB", 0.3), ("right link", "CB", 0.3)]
    left, right, first, second = bodies = [
        ck.Body(name, 0, 0.01, {ends[0]: (0, 0), ends[1]: (length, 0)}, angle=angle)
        for (name, ends, length), angle in zip(links, angles, strict=True)
    ]
    pairs = [(ground, left), (ground, right), (left, first), (right, second), (first, second)]
    return ck.Mechanism(
        "Plotter",
        bodies=bodies,
        joints=[ck.Pin(name, *pair) for name, pair in zip("OPACB", pairs, strict=True)],
        free=angles[:2],
        guess={"theta_1": 2.0, "theta_2": 1.0, "theta_3": 0.7, "theta_4": 2.4},
    )


@cache
def quick_return() -> ck.Mechanism:
    """Return a crank whose light block slides along a lever."""
    ground = ck.Ground({"O": (0, d), "P": (0, 0)})
    crank = ck.Body("crank", 0, J_c, {"O": (0, 0), "A": (r, 0)}, angle=theta)
    lever = ck.Body("lever", 0, J_P, {"P": (0, 0), "T": (0.19, 0)}, angle=psi)
    block = ck.Body("block")
    pins = [ck.Pin("O", ground, crank), ck.Pin("P", ground, lever), ck.Pin("A", crank, block)]
    return ck.Mechanism(
        "Quick-return",
        _known("r d J_c J_P"),
        bodies=[crank, lever, block],
        joints=[*pins, ck.Guide("S", lever["P"], block, travel=s)],
        free=[theta],
        guess={"theta": 0.6, "psi": 1.3, "s": 0.13},
    )


@cache
def scotch_yoke() -> ck.Mechanism:
    """Return a crank whose pin runs in the upright slot of a yoke."""
    ground = ck.Ground({"O": (0, 0), "C": (0.12, 0)})
    crank = ck.Body("crank", 0, J_c, {"O": (0, 0), "A": (r, 0)}, angle=theta)
    yoke = ck.Body("yoke", m, points={"A": (0, 0), "C": (0.12, 0)}, centre=(0.06, 0))
    return ck.Mechanism(
        "Scotch yoke",
        _known("r m J_c F tau"),
        bodies=[crank, yoke],
        joints=[
            ck.Pin("O", ground, crank),
            ck.Guide("C", ground, yoke, travel=x),
            ck.Slot("A", yoke, crank, along=(0, 1)),
        ],
        loads=[ck.Torque(crank, tau), ck.Force(yoke["C"], F, along=(-1, 0))],
        free=[theta],
    )


@cache
def v_twin() -> ck.Mechanism:
    """Return two cylinders at right angles, with both rods on one crank pin."""
    ground = ck.Ground({"O": (0, 0)})
    crank = ck.Body("crank", m_c, 0, {"O": (0, 0), "A": (r, 0), "W": (-r_c, 0)}, (-r_c, 0), theta)
    level, upright = ck.Body("level piston", 0.5), ck.Body("upright piston", 0.5)
    return ck.Mechanism(
        "V-twin",
        _known("r m_c r_c"),
        bodies=[crank, level, upright],
        joints=[
            ck.Pin("O", ground, crank),
            ck.Guide("C", ground["O"], level, travel=x),
            ck.Guide("D", ground["O"], upright, along=(0, 1), travel=dynamicsymbols("y")),
            ck.Rod("B", crank["A"], level, 0.15),
            ck.Rod("E", crank["A"], upright, 0.15),
        ],
        free=[theta],
        guess={"x": 0.18, "y": 0.18},
    )


def _shake(rotating: sp.Expr, reciprocating: sp.Expr, curvature: sp.Expr) -> Any:
    """Return the shake along the cylinder as a function, where `curvature` is the piston's x''."""
    force = omega**2 * (rotating * r * sp.cos(theta) - reciprocating * curvature)
    return sp.lambdify((theta, omega, r, l, a, m_r, m_p), force)


ROD_AT_A, ROD_AT_B = m_r * (l - a) / l, m_r * a / l
CURVATURE = (r * sp.cos(theta) + sp.sqrt(l**2 - r**2 * sp.sin(theta) ** 2)).diff(theta, 2)
TURNING = J_r * phi.diff(t, 2)
SQUARE_A, SQUARE_B = (f * sp.sin(phi) + h * sp.cos(phi) for f, h in ((A_x, A_y), (B_x, B_y)))
ROTATING = m_p + m_r - m_rec  # so that it follows through from the student's own shares
RETURN = sp.acos(r / d)
PLANES = "A rotor in two planes"

QUESTIONS = [
    NumberQuestion(
        id="plotter-freedoms",
        title="How many motors?",
        figure=plotter,
        level=1,
        section="Counting freedoms",
        text="""
        A plotter has two cranks, pinned to the ground at O and P. Each carries a link, at A and
        at C, and the two links are pinned together at the pen B. How many freedoms has it?
        """,
        reference=sp.Integer(2),
        unit="",
        mistakes=[
            Mistake(
                "ground-counted", sp.Integer(5), "The ground cannot move, so it brings no freedoms."
            ),
            Mistake(
                "pin-takes-one",
                sp.Integer(7),
                "A pin makes two points agree both across and up, so it takes more than one freedom.",
            ),
            Mistake(
                "ground-pins-missed",
                sp.Integer(6),
                "A pin to the ground takes freedoms away, just as a pin between two links does.",
            ),
            Mistake(
                "one-loop-one-freedom",
                sp.Integer(1),
                "Hold one crank still. What is left is a four-bar, and that can still move.",
            ),
        ],
        hints=[
            "Count the moving bodies, and then the pins, those on the ground included.",
            "Each moving body brings three freedoms, and each pin takes two.",
        ],
    ),
    ChoiceQuestion(
        id="wiper-full-turn",
        title="A linkage for a wiper",
        level=1,
        section="Full turns",
        text="""
        A wiper's motor turns the input link of a four-bar right round, and the output link must
        only rock. Both are pinned to the base, and the coupler joins them. Which lengths will do?
        """,
        options=[
            Option(
                "Base 200 mm, input 60 mm, coupler 130 mm, output 110 mm.",
                "The input is the shortest link, but 60 + 200 exceeds 130 + 110, so it jams.",
            ),
            Option(
                "Base 50 mm, input 160 mm, coupler 180 mm, output 120 mm.",
                "Grashof's rule holds, but the base is the shortest link, so the output goes round too.",
            ),
            Option(
                "Base 180 mm, input 50 mm, coupler 160 mm, output 120 mm.",
                "50 + 180 is less than 160 + 120, and the shortest link is the input.",
                correct=True,
            ),
            Option(
                "Base 180 mm, input 160 mm, coupler 50 mm, output 120 mm.",
                "Grashof's rule holds, but the link that turns fully is the shortest, here the coupler.",
            ),
        ],
        hints=[
            "Compare the shortest plus the longest with the sum of the other two.",
            "Where the rule holds, it still matters which link is the shortest.",
        ],
    ),
    DiagramQuestion(
        id="heavy-rod-diagram",
        title="Cut the rod free",
        level=1,
        section="The engine, body by body",
        text="""
        This engine turns slowly, so weight matters. Its rod has the mass $m_r$, with its centre of
        mass at G, and its pins A and B are smooth. Draw the free-body diagram of the rod alone.
        """,
        model=engine(weight=True),
        bodies=["rod"],
        hints=[
            "The rod touches only its two pins. The gas and the shaft act on other bodies.",
            "A heavy rod's pin forces need not lie along it, so each pin needs two components.",
            "Add the weight. Mass times acceleration is not a force, and gets no arrow.",
        ],
    ),
    EquationQuestion(
        id="heavy-rod-moments",
        title="What turns the rod",
        figure=engine,
        section="The engine, body by body",
        text=r"""
        The rod AB has the length $l$. Its centre of mass is $a$ from A, and its inertia about that
        centre is $J_r$. Its tilt $\phi$ counts clockwise, so B is below A when $\phi > 0$.
        The crank pushes the rod with $(A_x, A_y)$, and the *rod pushes the piston* with
        $(B_x, B_y)$, all to the right and upward. Write the rod's moment equation about its centre
        of mass.
        """,
        symbols=[
            ck.Variable(phi, "rad", "rod tilt"),
            *_known("J_r a l"),
            *(ck.Variable(force, "N", "pin force") for force in (A_x, A_y, B_x, B_y)),
        ],
        reference=engine(weight=True).newton("rod")[2],
        mistakes=[
            Mistake(
                "third-law",
                sp.Eq(TURNING, a * SQUARE_A - (l - a) * SQUARE_B),
                "Look at the moment from B. The rod feels the opposite of its own push on the "
                "piston, and B is on the other side of the centre from A.",
            ),
            Mistake(
                "anticlockwise",
                sp.Eq(TURNING, -a * SQUARE_A - (l - a) * SQUARE_B),
                "Moments must count the same way as the angle, and this tilt counts clockwise.",
            ),
            Mistake(
                "about-the-pin",
                sp.Eq(TURNING, l * SQUARE_B),
                "These are moments about A, which is accelerating. Take them about the centre of mass.",
            ),
            Mistake(
                "arms-swapped",
                sp.Eq(TURNING, (l - a) * SQUARE_A + a * SQUARE_B),
                "Each force's lever arm runs from the centre of mass to its own pin.",
            ),
        ],
        hints=[
            r"A is $a\cos\phi$ to the left of the centre, and $a\sin\phi$ above it. Where is B?",
            "On the rod, the arrows at B point to the left and downward. Which way does each turn it?",
        ],
    ),
    NumberQuestion(
        id="wrist-pin-dead-centre",
        title="The pull on the piston",
        figure=engine,
        section="Forces at a prescribed speed",
        text=r"""
        An engine turns steadily with no gas force, $F = 0$. How large is the force between the rod
        and the piston at the outer dead centre, $\theta = 0$?
        """,
        given=[
            *_given(r=0.042, l=0.14, a=0.035, m_r=0.64, m_p=0.38),
            ck.Parameter(omega, "rad/s", "crank speed", 520.0),
        ],
        vary="m_p omega",
        reference=-m_p * omega**2 * CURVATURE.subs(theta, 0),
        unit="N",
        positive="any",
        mistakes=[
            Mistake(
                "endless-rod",
                m_p * r * omega**2,
                "The piston's motion is not a pure cosine. The rod's tilt adds to its acceleration here.",
            ),
            Mistake(
                "inner-dead-centre",
                m_p * r * omega**2 * (1 - r / l),
                "The two orders oppose each other at the inner dead centre. This is the outer one.",
            ),
            Mistake(
                "rod-included",
                (m_p + ROD_AT_B) * r * omega**2 * (1 + r / l),
                "Cut the piston free. This pin accelerates the piston, and no part of the rod.",
            ),
        ],
        hints=[
            r"The piston's own equation is enough, with $\ddot x = x''\omega^2$.",
            r"At a dead centre, $x'' = -r(\cos\theta + \rho\cos 2\theta)$ is exact, with $\rho = r/l$.",
        ],
    ),
    NumberQuestion(
        id="shaper-return-time",
        title="How quick is the return?",
        figure=quick_return,
        section="The quick-return",
        text="""
        The crank of this quick-return turns steadily about O, which is the distance $d$ above the
        lever's pivot P. How long does the quicker of the lever's two strokes take?
        """,
        given=[*_given(r=0.09, d=0.24), ck.Parameter(omega, "rad/s", "crank speed", 6.0)],
        vary="r omega",
        reference=2 * RETURN / omega,
        unit="s",
        mistakes=[
            Mistake("cutting-stroke", 2 * (sp.pi - RETURN) / omega, "That is the slower stroke."),
            Mistake(
                "half-the-angle",
                RETURN / omega,
                "That takes the crank from one reversal only as far as straight down.",
            ),
            Mistake(
                "lever-angle",
                2 * sp.asin(r / d) / omega,
                "That uses the angle through which the lever swings. It is the crank that turns steadily.",
            ),
            Mistake(
                "half-a-turn",
                sp.pi / omega,
                "The lever turns back where the crank is square to it, and not where the crank is level.",
            ),
        ],
        hints=[
            "When the lever turns back, OAP is a triangle with a right angle at A.",
            "Find its angle at O. The crank sweeps that angle on each side of straight down.",
        ],
    ),
    ExpressionQuestion(
        id="yoke-steady-torque",
        title="A Scotch yoke at a steady speed",
        figure=scotch_yoke,
        section="Forces at a prescribed speed",
        text=r"""
        A crank's pin runs in the smooth, upright slot of a yoke of mass $m$, so the yoke moves by
        $x = r\cos\theta$. A load $F$ pushes the yoke to the left. Find the anticlockwise torque
        $\tau$ that keeps the crank turning at the steady speed $\omega$. Leave out weight and friction.
        """,
        symbols=[ANGLE, SPEED, *_known("m r F")],
        reference=(m * r * omega**2 * sp.cos(theta) - F) * r * sp.sin(theta),
        mistakes=[
            Mistake(
                "statics-only",
                -F * r * sp.sin(theta),
                "The crank's speed is steady, but the yoke's is not. The pin must accelerate it.",
            ),
            Mistake(
                "acceleration-sign",
                -(m * r * omega**2 * sp.cos(theta) + F) * r * sp.sin(theta),
                "At the right-hand end of its stroke the yoke accelerates to the left.",
            ),
            Mistake(
                "third-law",
                (F - m * r * omega**2 * sp.cos(theta)) * r * sp.sin(theta),
                "If the pin pushes the yoke to the right, the yoke pushes the pin to the left. "
                "The shaft's torque must cancel the moment of that.",
            ),
        ],
        hints=[
            "The slot passes on one horizontal force. Find it from the yoke's equation.",
            r"Its opposite acts on the crank, at the height $r\sin\theta$. The moments about O add up to zero.",
        ],
    ),
    ChoiceQuestion(
        id="shake-under-load",
        title="Open the throttle",
        figure=engine,
        level=1,
        section="First and second order shake",
        text="""
        An engine's load is raised and its throttle opened, so that the gas force $F$ doubles while
        the speed stays the same and steady. What happens to the shaking force on its frame?
        """,
        options=[
            Option(
                "It doubles.",
                "The gas pushes the cylinder's head as hard as it pushes the piston, and both reach the frame.",
            ),
            Option(
                "It changes, because the main bearing's load changes.",
                "The bearing's load does change, but the push on the cylinder's head changes to match.",
            ),
            Option(
                "It falls, because the gas helps to turn the piston round.",
                "That eases the rod at the outer dead centre, but the frame then takes the force at the head.",
            ),
            Option(
                "It stays the same.",
                "The shake is minus the sum of mass times acceleration, and the motion has not changed.",
                correct=True,
            ),
        ],
        hints=[
            "The gas touches more than the piston.",
            "Add the force equations of all the moving parts. What is the total force on them equal to?",
        ],
    ),
    ExpressionQuestion(
        id="second-order-amplitude",
        title="What the counterweight leaves",
        figure=_weighted,
        section="First and second order shake",
        text=r"""
        This engine turns at the steady speed $\omega$, with a counterweight $m_c$ at the radius $r_c$.
        The rod's centre of mass is $a$ from the crank pin A. Take
        $x'' = -r\,(\cos\theta + (r/l)\cos 2\theta)$, and find the amplitude of the second-order
        shaking force. Write it in the symbols below; you may not need them all.
        """,
        symbols=[SPEED, *_known("m_p m_r m_c a r r_c l")],
        reference=(m_p + ROD_AT_B) * r**2 * omega**2 / l,
        mistakes=[
            Mistake(
                "piston-only", m_p * r**2 * omega**2 / l, "Part of the rod goes to and fro too."
            ),
            Mistake(
                "whole-rod",
                (m_p + m_r) * r**2 * omega**2 / l,
                "Part of the rod goes round with the crank pin, and that part has no second order.",
            ),
            Mistake(
                "shares-swapped",
                (m_p + ROD_AT_A) * r**2 * omega**2 / l,
                "The pin nearer to the rod's centre of mass gets the larger share.",
            ),
            Mistake(
                "frequency-doubled-again",
                4 * (m_p + ROD_AT_B) * r**2 * omega**2 / l,
                "The given x″ has been differentiated twice already, so it holds the factor of 4.",
            ),
        ],
        hints=[
            "Replace the rod by two masses. Which masses have a motion that repeats twice a turn?",
            r"Multiply that mass by $\omega^2$, and by the amplitude of the term in $\cos 2\theta$.",
        ],
    ),
    FunctionQuestion(
        id="exact-shake-function",
        title="The shake, as a function",
        figure=engine,
        section="First and second order shake",
        text=r"""
        Write a function that returns the shaking force on the frame of this engine, to the right,
        at the angle $\theta$ and the steady speed $\omega$. The crank has its own centre of mass on
        its axis, and no counterweight. The rod's centre of mass is $a$ from A. Use the exact
        motion, $x = r\cos\theta + \sqrt{l^2 - r^2\sin^2\theta}$, and not its first two orders.
        """,
        signature="shake(theta, omega, r, l, a, m_r, m_p)",
        reference=_shake(ROD_AT_A, m_p + ROD_AT_B, CURVATURE),
        cases=[
            (0.0, 200.0, 0.05, 0.2, 0.05, 0.8, 1.0),
            (np.pi / 2, 150.0, 0.06, 0.12, 0.04, 0.5, 0.7),
            (2.4, 310.0, 0.04, 0.11, 0.03, 0.4, 0.3),
            (5.2, 40.0, 0.2, 0.7, 0.25, 12.0, 9.0),
        ],
        mistakes=[
            Mistake(
                "force-on-the-parts",
                _shake(-ROD_AT_A, -m_p - ROD_AT_B, CURVATURE),
                "That is the force on the moving parts. The frame feels its opposite.",
            ),
            Mistake(
                "two-orders",
                _shake(ROD_AT_A, m_p + ROD_AT_B, -r * (sp.cos(theta) + r / l * sp.cos(2 * theta))),
                "Two orders are close, but not exact. Differentiate the square root itself.",
            ),
            Mistake(
                "no-rotating-mass",
                _shake(sp.S.Zero, m_p + ROD_AT_B, CURVATURE),
                "With no counterweight, the rod's share at the crank pin shakes the frame too.",
            ),
            Mistake(
                "shares-swapped",
                _shake(ROD_AT_B, m_p + ROD_AT_A, CURVATURE),
                "The pin nearer to the rod's centre of mass gets the larger share.",
            ),
        ],
        hints=[
            "The shake is minus the sum of mass times acceleration. Two masses can stand for the rod.",
            r"With $w = \sqrt{l^2 - r^2\sin^2\theta}$, start from $w' = -r^2\sin 2\theta/(2w)$.",
        ],
    ),
    Problem(
        id="compressor-counterweight",
        title="Size a counterweight",
        figure=_weighted,
        section="Counterweights",
        text=r"""
        A compressor turns steadily. Its crank has its own centre of mass on the axis, and is to get
        a counterweight opposite the pin A, at the radius $r_c$. That must offset all the rotating
        mass, and the fraction $\beta$ of the reciprocating mass.
        """,
        given=[
            *_given(r=0.06, l=0.21, a=0.045, m_r=1.4, m_p=1.3, r_c=0.08),
            ck.Parameter(beta, "", "balance factor", 0.55),
            ck.Parameter(omega, "rad/s", "crank speed", 150.0),
        ],
        vary="m_p omega",
        parts=[
            NumberQuestion(
                id="a",
                title="",
                level=1,
                section="The two-mass rod",
                text="Find the reciprocating mass.",
                reference=m_p + ROD_AT_B,
                unit="kg",
                gives=m_rec,
                mistakes=[
                    Mistake("piston-only", m_p, "Part of the rod goes to and fro too."),
                    Mistake(
                        "whole-rod", m_p + m_r, "Part of the rod goes round with the crank pin."
                    ),
                    Mistake(
                        "shares-swapped",
                        m_p + ROD_AT_A,
                        "The pin nearer to the rod's centre of mass gets the larger share.",
                        credit=0.5,
                    ),
                ],
                hints=[
                    "Share the rod between its pins, so that its centre of mass stays where it is.",
                    "Take moments of mass about A to find the share at B. Then add the piston.",
                ],
            ),
            NumberQuestion(
                id="b",
                title="",
                text="Find the counterweight's mass.",
                reference=(ROTATING + beta * m_rec) * r / r_c,
                unit="kg",
                mistakes=[
                    Mistake(
                        "crank-radius",
                        ROTATING + beta * m_rec,
                        "That would do at the crank's radius. What must match is mass times radius.",
                        credit=0.5,
                    ),
                    Mistake(
                        "no-rotating-mass",
                        beta * m_rec * r / r_c,
                        "The rod's share at the crank pin must be offset as well.",
                    ),
                    Mistake(
                        "factor-on-both",
                        beta * (ROTATING + m_rec) * r / r_c,
                        "The rotating mass can be cancelled in full. The factor is for the rest.",
                    ),
                ],
                hints=[
                    "The rotating mass is the part of the rod that you did not give to the piston.",
                    r"$m_c r_c$ must equal $r$ times the mass that is to be offset.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                text="With it fitted, find the amplitude of the shake across the cylinder.",
                reference=beta * m_rec * r * omega**2,
                unit="N",
                positive="any",
                mistakes=[
                    Mistake(
                        "whole-counterweight",
                        (ROTATING + beta * m_rec) * r * omega**2,
                        "The rotating mass cancels part of the counterweight in every direction.",
                    ),
                    Mistake(
                        "along-the-cylinder",
                        (1 - beta) * m_rec * r * omega**2,
                        "That is the first order that is left along the cylinder.",
                    ),
                ],
                hints=[
                    "Which masses move across the cylinder?",
                    "Only the part of the counterweight that was meant for the piston is unopposed.",
                ],
            ),
            NumberQuestion(
                id="d",
                title="",
                text=r"Find the size of the shake at the outer dead centre, $\theta = 0$.",
                reference=(1 - beta + r / l) * m_rec * r * omega**2,
                unit="N",
                positive="any",
                mistakes=[
                    Mistake(
                        "first-order-only",
                        (1 - beta) * m_rec * r * omega**2,
                        "The second order is at its peak here too.",
                        credit=0.5,
                    ),
                    Mistake(
                        "second-order-balanced",
                        (1 - beta) * (1 + r / l) * m_rec * r * omega**2,
                        "A counterweight goes round once a turn, so it leaves the second order alone.",
                    ),
                ],
                hints=[
                    "Here the shake is all along the cylinder, and the two orders add.",
                    r"The counterweight has removed the fraction $\beta$ of the first order only.",
                ],
            ),
        ],
    ),
    NumberQuestion(
        id="overhung-fan-correction",
        title="An unbalance beyond the planes",
        level=3,
        section=PLANES,
        text=r"""
        A fan's rotor can take weights in two planes, at $z = 0$ and $z = z_R$ along its shaft. It
        has the unbalance $U_1$ at 0°, in the plane $z_1$ between them. It also has $U_2$ at 90°,
        in the plane $z_2$ beyond them. For dynamic balance, what mass must go in the plane $z_R$,
        at the radius $r_c$?
        """,
        given=[
            ck.Parameter(U_1, "kg m", "first unbalance", 0.009),
            ck.Parameter(z_1, "m", "its plane", 0.12),
            ck.Parameter(U_2, "kg m", "second unbalance", 0.002),
            ck.Parameter(z_2, "m", "its plane", 0.55),
            ck.Parameter(z_R, "m", "right-hand correction plane", 0.4),
            ck.Parameter(r_c, "m", "radius of the weights", 0.15),
        ],
        vary="U_1 U_2 r_c",
        reference=sp.sqrt((z_1 * U_1) ** 2 + (z_2 * U_2) ** 2) / (z_R * r_c),
        unit="kg",
        mistakes=[
            Mistake(
                "static-only",
                sp.sqrt(U_1**2 + U_2**2) / r_c,
                "That cancels the total force with one weight, and leaves a couple.",
                "Break it on purpose",
            ),
            Mistake(
                "angles-ignored",
                (z_1 * U_1 + z_2 * U_2) / (z_R * r_c),
                "The two unbalances point different ways, so their moments add as vectors.",
            ),
            Mistake(
                "other-plane",
                sp.sqrt(((z_R - z_1) * U_1) ** 2 + ((z_R - z_2) * U_2) ** 2) / (z_R * r_c),
                "Moments about a plane leave out that plane's own weight, so you found the other one.",
            ),
        ],
        hints=[
            "Take moments about the plane $z = 0$, so that its unknown weight drops out.",
            "The two moments are at right angles. Divide their resultant by $z_R$, and then by the radius.",
        ],
    ),
    ExpressionQuestion(
        id="v-twin-counterweight",
        title="Two cylinders at right angles",
        figure=v_twin,
        pose={"theta": 0.6},
        level=3,
        section="Counterweights",
        text=r"""
        A V-twin has one level and one upright cylinder, and both rods share the crank pin at the
        radius $r$. *Each* cylinder has the reciprocating mass $m_{rec}$, and *each* rod adds the
        rotating mass $m_A$. Find the counterweight, opposite the pin at the radius $r_c$, that
        cancels the whole first-order shake at a steady speed.
        """,
        symbols=[
            ck.Variable(m_A, "kg", "rotating mass of one rod"),
            ck.Variable(m_rec, "kg", "reciprocating mass of one cylinder"),
            *_known("r r_c"),
        ],
        reference=(2 * m_A + m_rec) * r / r_c,
        mistakes=[
            Mistake(
                "both-pistons",
                2 * (m_A + m_rec) * r / r_c,
                "Each piston shakes along its own cylinder only, so the two never add in one direction.",
            ),
            Mistake("one-rod", (m_A + m_rec) * r / r_c, "Both rods have a share that goes round."),
            Mistake(
                "peaks-together",
                (2 * m_A + sp.sqrt(2) * m_rec) * r / r_c,
                "The two pistons do not reach their peaks together. One follows a cosine, and the other a sine.",
            ),
            Mistake(
                "crank-radius",
                2 * m_A + m_rec,
                "That would do at the crank's radius. What must match is mass times radius.",
            ),
        ],
        hints=[
            r"To the first order, one piston moves as $r\cos\theta$ and the other as $r\sin\theta$.",
            "Write their two forces as one vector. What single mass on the crank pin would give it?",
        ],
    ),
]
