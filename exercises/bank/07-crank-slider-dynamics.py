"""Exercises for lesson 07: crank-slider dynamics."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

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
from coursekit.course import lesson07
from coursekit.modelling.notation import t

crank = ck.mechanisms.crank_slider()

theta, x, J_c, m, r, l, b, c, k, tau = crank.symbols("theta x J_c m r l b c k tau")
g, x_0, omega_0, swing, rpm, C_s = sp.symbols("g x_0 omega_0 E N C_s", positive=True)
omega, alpha = theta.diff(t), theta.diff(t, 2)

felt = crank.reflect()
position, gain = crank.position("x"), crank.gain("x")
slope = felt.inertia.diff(theta)
QUARTER_TURN = {theta: sp.pi / 2}


def _yoke_pump() -> ck.Mechanism:
    """Return an upright Scotch yoke, with θ measured from straight down."""
    F = sp.Symbol("F", real=True)
    pin = (r * sp.sin(theta), -r * sp.cos(theta))
    return ck.Mechanism(
        "Yoke pump",
        parameters=[
            ck.Parameter(J_c, "kg m^2", "crank inertia", 0.02),
            ck.Parameter(m, "kg", "mass of yoke and plunger", 6.0),
            ck.Parameter(r, "m", "crank radius", 0.05),
            ck.Parameter(b, "N m s/rad", "shaft damping", 0.02),
            ck.Parameter(c, "N s/m", "plunger damping", 80.0),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
            ck.Parameter(tau, "N m", "motor torque", 3.5),
        ],
        bodies=[
            ck.Rotor(
                "crank",
                ck.Variable(theta, "rad", "crank angle"),
                J_c,
                [ck.Drive(tau), ck.Damper(b), ck.Contact(F, (0, -1), at=pin)],
            ),
            ck.Slider(
                "yoke",
                ck.Variable(x, "m", "yoke height"),
                m,
                [ck.Contact(F, (0, 1)), ck.Weight(g), ck.Damper(c)],
                axis=(0, 1),
            ),
        ],
        follows={x: pin[1]},
        contacts=[ck.Variable(F, "N", "pin force")],
        inverse={theta: sp.acos(-x / r)},
        trial=ck.Trial(t_end=1.0),
    )


def _motion(
    inertia_slope: sp.Expr = slope,
    damping: sp.Expr = felt.damping,
    restoring: sp.Expr = felt.restoring,
) -> sp.Eq:
    """Return the crank-slider's equation of motion, with any one of its parts replaced."""
    moving = felt.inertia * alpha + inertia_slope * omega**2 / 2
    return sp.Eq(moving + damping * omega + restoring, tau)


def _rates(equation: sp.Eq) -> Callable[..., Any]:
    """Return the right-hand side function that an equation of the crank-slider leads to."""

    @cache
    def compiled() -> Any:  # not until it is needed, so that the worksheet opens quickly
        acceleration = (equation.rhs - equation.lhs.subs(alpha, 0)) / felt.inertia
        angle, speed = sp.symbols("angle speed")
        rates = [speed, acceleration.xreplace({omega: speed, theta: angle})]
        return sp.lambdify((t, (angle, speed), tau, J_c, m, r, l, b, c, k), rates)

    return lambda *given: compiled()(*given)


def _torque_to_clear_the_top(m: float, r: float, g: float) -> float:
    """Return the least torque whose work τθ covers the gain in height at every angle."""
    angles = np.linspace(1e-3, np.pi, 4001)
    return float(np.max(m * g * r * (1 - np.cos(angles)) / angles))


pump = _yoke_pump()
pumped = pump.reflect()
pump_slope_term = pumped.inertia.diff(theta) * omega**2 / 2
mean_damping = sp.expand(sp.integrate(pumped.damping, (theta, 0, 2 * sp.pi)) / (2 * sp.pi))
inertia_ratio = J_c / felt.inertia.subs(QUARTER_TURN)
speed_in_radians = rpm * sp.pi / 30

QUESTIONS = [
    ExpressionQuestion(
        id="crank-equivalent-inertia",
        title="The inertia that the motor feels",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": np.pi / 3},
        level=1,
        section="An inertia that depends on position",
        text=r"""
        The slider in the drawing is at $x = r\cos\theta + \sqrt{l^2 - r^2\sin^2\theta}$, and the
        rod has no mass. Write out the equivalent inertia $J_\mathrm{eq}(\theta)$ at the crank in
        full, with no $x$ or $x'$ left in it.
        """,
        model=crank,
        symbols="theta J_c m r l",
        reference=felt.inertia,
        mistakes=[
            Mistake(
                "constant-radius",
                J_c + m * r**2,
                "That is a rack on a pinion. This slider's speed is not always r times the "
                "crank's: at the dead centres it stands still.",
            ),
            Mistake(
                "position-for-gain",
                J_c + m * position**2,
                "The slider does not circle the axis at the distance x. Its kinetic energy "
                "depends on how fast x changes.",
            ),
            Mistake(
                "endless-rod",
                J_c + m * r**2 * sp.sin(theta) ** 2,
                "That holds for a very long rod. The square root changes with θ as well.",
            ),
        ],
        hints=[
            r"Write the kinetic energy of both bodies, and take out $\tfrac12\dot\theta^2$.",
            r"The slider's speed is $x'\dot\theta$. In SymPy, `.diff(theta)` gives $x'$.",
        ],
    ),
    NumberQuestion(
        id="crank-coasting-speed",
        title="Slower, with nothing to slow it",
        section="The term in the speed squared",
        text=r"""
        A crank-slider coasts, with no motor, no spring and no friction. It passes the dead centre
        $\theta = 0$ at the speed $\omega_0$. How fast does the crank turn at $\theta = \pi/2$?
        """,
        given=[
            ck.Parameter(J_c, "kg m^2", "crank inertia", 2e-3),
            ck.Parameter(m, "kg", "slider mass", 1.5),
            ck.Parameter(r, "m", "crank radius", 0.04),
            ck.Parameter(l, "m", "rod length", 0.14),
            ck.Parameter(omega_0, "rad/s", "speed at the dead centre", 60.0),
        ],
        vary="J_c m r omega_0",
        reference=omega_0 * sp.sqrt(inertia_ratio),
        unit="rad/s",
        mistakes=[
            Mistake(
                "constant-speed",
                omega_0,
                "The slider was at rest and is now moving. Its energy came from somewhere.",
            ),
            Mistake(
                "momentum-kept",
                omega_0 * inertia_ratio,
                "Keeping J_eq θ̇ constant would lose kinetic energy, and nothing in this machine "
                "can take energy away.",
            ),
        ],
        hints=[
            "You need not solve the equation of motion. What stays constant?",
            r"Find the gain $x'$, and so $J_\mathrm{eq}$, at each of the two angles.",
            r"$\tfrac12 J_\mathrm{eq}\dot\theta^2$ is the same at both.",
        ],
    ),
    DiagramQuestion(
        id="crank-diagrams",
        title="The crank and the slider, cut free",
        section="The machine",
        text=r"""
        A torque $\tau$ drives the crank against the shaft damping $b$. A light rod joins it to the
        slider, whose guide is smooth. The spring force $kx$ and the damper force $c\dot x$ act on the
        slider towards smaller $x$. Draw the free-body diagrams of the crank and of the slider.
        """,
        model=crank,
        pose={"theta": np.pi / 3},
        hints=[
            "A light rod with a pin at each end can push or pull only along itself.",
            "The rod pushes the slider at a slant, so the guide has something to hold.",
        ],
    ),
    EquationQuestion(
        id="crank-eom",
        title="The equation of motion, in full",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": np.pi / 3},
        section="The power balance",
        text=r"""
        A torque $\tau$ drives the crank in the direction of $\theta$, against the shaft damping
        $b$. The slider is at $x = r\cos\theta + \sqrt{l^2 - r^2\sin^2\theta}$. The spring force
        $kx$ and the damper force $c\dot x$ both act on it towards smaller $x$. Give the equation
        of motion in $\theta$ alone, with no $x$ or $x'$ left in it. It is long, so let SymPy do the
        differentiating.
        """,
        model=crank,
        symbols="theta J_c m r l b c k tau",
        reference=crank.reflect().equation(),
        mistakes=[
            Mistake(
                "dropped-inertia-slope",
                _motion(inertia_slope=sp.S.Zero),
                "This treats the inertia as a constant. It changes with θ, so the kinetic energy "
                "changes even at a steady crank speed, and that takes a torque.",
                "The term in the speed squared",
            ),
            Mistake(
                "doubled-inertia-slope",
                _motion(inertia_slope=2 * slope),
                "The term in θ̇² is twice too large, as if the torque were the rate of change of "
                "J_eq θ̇. Differentiate the kinetic energy instead.",
                "The term in the speed squared",
            ),
            Mistake(
                "damper-gain-once",
                _motion(damping=b + c * gain),
                "The gain enters the damper's term twice: once for the slider's speed, and once "
                "to turn its force into a torque.",
            ),
            Mistake(
                "spring-as-rack",
                _motion(restoring=k * gain**2 * theta),
                "The spring's force follows x, and x is not the gain times θ unless the gain is "
                "constant.",
            ),
            Mistake(
                "loads-reversed",
                _motion(damping=b - c * gain**2, restoring=-felt.restoring),
                "Here the slider's damper feeds energy in. The gain carries its own sign, so it "
                "needs no extra minus.",
            ),
        ],
        hints=[
            r"Give the slider's position a name in SymPy. Then `.diff(theta)` is the gain $x'$.",
            r"Write $T$ and $V$. Their sum grows at the motor's power, less what the two dampers take.",
            r"$J_\mathrm{eq}$ depends on time through $\theta$, so $\dot T$ has two terms. "
            r"At the end, divide every term by $\dot\theta$.",
        ],
    ),
    FunctionQuestion(
        id="crank-right-hand-side",
        title="The equation, ready for a solver",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": np.pi / 3},
        section="Simulate it",
        text=r"""
        A torque $\tau$ drives the crank against the shaft damping $b$. The slider is at
        $x = r\cos\theta + \sqrt{l^2 - r^2\sin^2\theta}$, and the forces $kx$ and $c\dot x$ act on it
        towards smaller $x$. Write the function that a solver would call. It gets the
        time, the state `y` $= [\theta, \dot\theta]$ and a constant torque, and returns
        $[\dot\theta, \ddot\theta]$. Work with plain numbers; `np` is imported.
        """,
        signature="crank_rhs(t, y, tau, J_c, m, r, l, b, c, k)",
        reference=_rates(felt.equation()),
        cases=[
            (0.0, np.array([0.5, 0.0]), 0.02, 3e-4, 0.3, 0.02, 0.08, 2e-4, 3.0, 50.0),
            (0.1, np.array([2.2, 30.0]), 0.05, 5e-4, 1.2, 0.03, 0.07, 4e-4, 6.0, 80.0),
            (0.2, np.array([4.0, -18.0]), 0.0, 2e-4, 0.8, 0.025, 0.1, 1e-3, 2.0, 120.0),
            (0.3, np.array([0.0, 12.0]), 0.03, 4e-4, 0.5, 0.02, 0.06, 3e-4, 5.0, 40.0),
        ],
        mistakes=[
            Mistake(
                "dropped-inertia-slope",
                _rates(_motion(inertia_slope=sp.S.Zero)),
                "The inertia changes with θ, and that takes a torque even at a steady speed.",
                "The term in the speed squared",
            ),
            Mistake(
                "doubled-inertia-slope",
                _rates(_motion(inertia_slope=2 * slope)),
                "The term in θ̇² is twice too large. Look for a lost half.",
                "The term in the speed squared",
            ),
            Mistake(
                "damper-gain-once",
                _rates(_motion(damping=b + c * gain)),
                "The damper's force depends on the slider's speed, and must then become a torque.",
                "The power balance",
            ),
            Mistake(
                "spring-force-as-torque",
                _rates(_motion(restoring=k * position)),
                "The spring's force is added to torques here. It needs its lever arm first.",
                "The power balance",
            ),
            Mistake(
                "spring-reversed",
                _rates(_motion(restoring=-felt.restoring)),
                "The spring's torque has the wrong sign. The gain carries its own sign, so it "
                "needs no extra minus.",
                "The power balance",
            ),
        ],
        hints=[
            r"Work out $x$, $x'$ and $x''$ first, each on a line of its own.",
            r"With $s = \sqrt{l^2 - r^2\sin^2\theta}$, the gain is "
            r"$x' = -r\sin\theta - r^2\sin\theta\cos\theta/s$. Differentiate once more.",
            r"$\tfrac12 J_\mathrm{eq}' = m x' x''$. Take every other torque from $\tau$, and "
            r"divide by $J_\mathrm{eq}$.",
        ],
    ),
    NumberQuestion(
        id="crank-free-length-torque",
        title="A spring with a free length",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": np.pi / 3},
        section="The spring and its free length",
        text=r"""
        A crank-slider's spring is relaxed when the slider is at $x_0$, with $x$ measured from the
        crank's axis as drawn. What motor torque holds the crank at rest at $\theta = \pi/2$? Count
        it positive in the direction of $\theta$.
        """,
        given=[
            ck.Parameter(r, "m", "crank radius", 0.03),
            ck.Parameter(l, "m", "rod length", 0.1),
            ck.Parameter(k, "N/m", "spring stiffness", 400.0),
            ck.Parameter(x_0, "m", "free length", 0.11),
        ],
        vary="r k",
        reference=(k * (position - x_0) * gain).subs(QUARTER_TURN),
        unit="N m",
        positive="anticlockwise",
        mistakes=[
            Mistake(
                "zero-free-length",
                felt.restoring.subs(QUARTER_TURN),
                "The force k·x belongs to a spring that relaxes with the slider on the crank's "
                "axis. This one relaxes somewhere else.",
            ),
            Mistake(
                "level-rod",
                -k * (l - x_0) * r,
                "At a quarter turn the rod is tilted, so the slider is nearer than l to the axis.",
            ),
        ],
        hints=[
            r"At rest only the spring is left. Its energy is $V = \tfrac12 k (x - x_0)^2$.",
            r"The holding torque is $V'(\theta)$. Find $x$ and $x'$ at $\pi/2$, each with its sign.",
        ],
    ),
    ChoiceQuestion(
        id="crank-start-at-dead-centre",
        title="Is a dead centre singular?",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": np.pi / 3},
        level=1,
        section="Dead centres are not singular",
        text=r"""
        You are advised: "Never start a simulation of a crank-slider at a dead centre, since the
        model is singular there." You start one at rest at $\theta = 0$ all the same, using the
        equation in $\theta$, with $J_c > 0$, a preloaded spring and a torque $\tau > 0$. What
        happens in the first instant?
        """,
        options=[
            Option(
                "The acceleration is infinite, because the gain $x'$ is zero.",
                "The equation in θ multiplies by the gain and never divides by it. What is left "
                "of the inertia when the gain is zero?",
            ),
            Option(
                "The crank stays at rest until the torque overcomes the spring's preload.",
                "The spring pushes straight through the crank's axis here, so it has no lever arm.",
            ),
            Option(
                r"The crank accelerates at $\tau/(J_c + m r^2)$.",
                "That inertia would need the slider to move at r times the crank's speed. How "
                "fast does it move at a dead centre?",
            ),
            Option(
                r"The crank accelerates at $\tau/J_c$, as if there were no slider.",
                "Every term from the slider carries the gain, which is zero here. Only the "
                "equation in x is singular.",
                correct=True,
            ),
        ],
        hints=[
            r"Put $x' = 0$ and $\dot\theta = 0$ into the equation of motion.",
            r"Which terms survive? Is the coefficient of $\ddot\theta$ zero?",
        ],
    ),
    NumberQuestion(
        id="compressor-flywheel",
        title="Size a flywheel",
        section="The flywheel",
        text=r"""
        In each turn of a compressor, the rotating parts give up the energy $E$ between their
        fastest and their slowest moment. The greatest speed less the least may be at most the
        fraction $C_s$ of the mean speed. What is the least total inertia of the rotating parts?
        """,
        given=[
            ck.Parameter(swing, "J", "energy swing", 45.0),
            ck.Parameter(rpm, "rpm", "mean speed", 600.0),
            ck.Parameter(C_s, "", "allowed fluctuation", 0.04),
        ],
        vary="E N C_s",
        reference=swing / (C_s * speed_in_radians**2),
        unit="kg m^2",
        mistakes=[
            Mistake(
                "speed-in-rpm",
                swing / (C_s * rpm**2),
                "A kinetic energy in joules needs the speed in rad/s.",
            ),
            Mistake(
                "energy-as-speed",
                2 * swing / (C_s * speed_in_radians**2),
                "Energy goes with the square of the speed, so it swings by a larger fraction "
                "than the speed does.",
            ),
            Mistake(
                "full-stop",
                2 * swing / speed_in_radians**2,
                "That wheel would have to stop dead to give up this energy.",
            ),
        ],
        hints=[
            r"Write $E$ as the difference of two kinetic energies, and factorise it.",
            r"The sum of the two speeds is twice the mean, and their difference is $C_s$ times the mean.",
        ],
    ),
    EquationQuestion(
        id="yoke-pump-eom",
        title="A pump with a Scotch yoke",
        figure=lesson07.yoke_pump,
        section="The power balance",
        text=r"""
        In the upright pump of the drawing, the crank's pin slides without friction in the slot of
        a yoke. The angle $\theta$ counts from straight down, so the yoke's height is
        $x = -r\cos\theta$. The yoke and plunger have the mass $m$, and move against gravity and a
        damper $c$. The crank is balanced, has the inertia $J_c$ and the shaft damping $b$, and is
        driven by $\tau$ in the direction of $\theta$. Give the equation of motion in $\theta$.
        """,
        model=pump,
        symbols="theta J_c m r b c g tau",
        reference=pump.equation("theta"),
        mistakes=[
            Mistake(
                "dropped-inertia-slope",
                sp.Eq(pumped.equation().lhs - pump_slope_term, tau),
                "The yoke speeds up and slows down even when the crank turns steadily. Where is "
                "the torque for that?",
                "The term in the speed squared",
            ),
            Mistake(
                "doubled-inertia-slope",
                sp.Eq(pumped.equation().lhs + pump_slope_term, tau),
                "The term in θ̇² is twice too large. Look for a lost half.",
                "The term in the speed squared",
            ),
            Mistake(
                "gravity-sign",
                pumped.equation().subs(g, -g),
                "With the motor off, your plunger would settle at the top of its stroke.",
            ),
        ],
        hints=[
            r"Find the gain $x'$, and from it $J_\mathrm{eq}(\theta)$.",
            r"The weight's energy $V = mgx$ takes the place of the spring's.",
            r"There are four terms on the left: in $\ddot\theta$, in $\dot\theta^2$, in "
            r"$\dot\theta$, and $V'(\theta)$.",
        ],
    ),
    ExpressionQuestion(
        id="yoke-pump-mass",
        title="The same pump, seen from the plunger",
        figure=lesson07.yoke_pump,
        section="Dead centres are not singular",
        text=r"""
        In the upright pump of the drawing, a crank of inertia $J_c$ and radius $r$ lifts a
        plunger of mass $m$, and $\theta$ counts from straight down.
        Keep the height $x = -r\cos\theta$ as the pump's coordinate, so that the kinetic
        energy of the whole machine is $\tfrac12 m_\mathrm{eq}\dot x^2$. Find $m_\mathrm{eq}$ in
        terms of $x$, for $-r < x < r$. Then look at what it does at the ends of the stroke.
        """,
        model=pump,
        symbols="x J_c m r",
        assume=[x < r, x > -r],
        reference=m + sp.factor(pump.reflect("x").inertia - m),
        mistakes=[
            Mistake(
                "constant-radius",
                m + J_c / r**2,
                "That holds only at mid-stroke. Elsewhere the crank must turn faster for the same "
                "plunger speed.",
            ),
            Mistake(
                "inertia-at-crank",
                J_c + m * (r**2 - x**2),
                "That is the inertia felt at the crank. The question asks for a mass.",
            ),
        ],
        hints=[
            r"Put $\dot\theta = \dot x / x'$ into the kinetic energy.",
            r"Use $\sin^2\theta + \cos^2\theta = 1$ to write $x'^2$ in terms of $x$.",
        ],
    ),
    ExpressionQuestion(
        id="yoke-pump-mean-speed",
        title="How fast does the pump run?",
        figure=lesson07.yoke_pump,
        level=3,
        section="Steady running and run-away",
        text=r"""
        In the upright pump of the drawing, the plunger is at $x = -r\cos\theta$. It has the
        damping $c$, and the crank has $b$.
        The pump gets a flywheel so large that its speed hardly changes within a turn. At
        what speed $\dot\theta$ does it run in the end, under a constant torque $\tau$? You may not
        need every symbol.
        """,
        model=pump,
        symbols="J_c m r b c g tau",
        reference=tau / mean_damping,
        mistakes=[
            Mistake(
                "peak-damping",
                tau / (b + c * r**2),
                "The damper resists that strongly only at mid-stroke. Average over a turn.",
            ),
            Mistake(
                "weight-as-load",
                (tau - m * g * r) / mean_damping,
                "What the weight takes on the way up, it gives back on the way down.",
            ),
            Mistake(
                "damper-cancels",
                tau / b,
                "Unlike the weight, the damper takes energy on both strokes.",
            ),
        ],
        hints=[
            "Over one whole turn of steady running, which stores of energy end where they began?",
            r"The motor supplies $2\pi\tau$ in a turn. Integrate the damping torque over that turn.",
            r"The mean of $\sin^2\theta$ over a turn is $\tfrac12$.",
        ],
    ),
    NumberQuestion(
        id="yoke-pump-starting-torque",
        title="Will the pump start?",
        figure=lesson07.yoke_pump,
        level=3,
        section="Equilibria and stall",
        text=r"""
        The upright pump of the drawing has its plunger at $x = -r\cos\theta$.
        It is dry, so nothing damps it.
        It rests with its plunger at the bottom,
        $\theta = 0$. What is the least constant torque that carries it over the top on its first
        swing? You will need a numerical search or a plot.
        """,
        given=[
            ck.Parameter(m, "kg", "mass of yoke and plunger", 6.0),
            ck.Parameter(r, "m", "crank radius", 0.05),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        vary="m r",
        reference=_torque_to_clear_the_top,
        unit="N m",
        positive="any",
        mistakes=[
            Mistake(
                "no-run-up",
                m * g * r,
                "That torque could creep past the hardest point. But the crank arrives there "
                "with some speed, so less will do.",
            ),
            Mistake(
                "top-only",
                2 * m * g * r / sp.pi,
                "That pays for the whole lift by θ = π, but the crank would stop before it got "
                "there. The work must be enough at every angle on the way.",
            ),
        ],
        hints=[
            r"With no friction, the kinetic energy is the motor's work $\tau\theta$ less the gain in $V$.",
            r"The crank turns back if that reaches zero at *any* angle, and not only at the top.",
            r"So $\tau$ must exceed $[V(\theta) - V(0)]/\theta$ for all $\theta$. Find its greatest value.",
        ],
    ),
]
