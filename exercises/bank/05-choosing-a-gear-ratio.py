"""Exercises for lesson 05: choosing a gear ratio."""

import math
from collections.abc import Callable
from functools import partial

import sympy as sp
from scipy.optimize import brentq, minimize_scalar

from coursekit.checking import (
    ChoiceQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)
from coursekit.course import lesson05
from coursekit.course.mechanisms import rack_and_pinion
from coursekit.modelling.quantities import Parameter, Variable

n, J_1, J_2, J_p, m, r, d, t_m = sp.symbols("n J_1 J_2 J_p m r d t_m", positive=True)
b, b_1, b_2, omega_2, eta, N = sp.symbols("b b_1 b_2 omega_2 eta N", positive=True)
tau, tau_L, F = sp.symbols("tau tau_L F", positive=True)

LOAD = Variable(tau_L, "N m", "load torque")
STEADY = [
    Variable(b_1, "N m s/rad", "motor's damping"),
    Variable(b_2, "N m s/rad", "table's damping"),
    Variable(omega_2, "rad/s", "table speed"),
    LOAD,
]
belt_acceleration = 4 * d / t_m**2


def _belt_torque(acceleration: sp.Expr) -> sp.Expr:
    return n * J_1 * acceleration / r + (m * acceleration + F) * r / (eta * n)


def _move_time(acceleration: sp.Expr) -> Callable[..., float]:
    """Return the time to turn through an angle from rest, as a function of the drive's data."""
    angle = sp.Symbol("angle", positive=True)
    function: Callable[..., float] = sp.lambdify(
        (angle, n, eta, J_1, J_2, tau, tau_L), sp.sqrt(2 * angle / acceleration)
    )
    return function


def _quickest_ratio(J_1: float, J_2: float, b: float, tau: float, N: float) -> float:
    """Return the ratio that makes N turns soonest, from the exact step response."""

    def finish(ratio: float) -> float:
        drag = b * (ratio + 1 / ratio)
        speed, lag = tau / drag, (ratio * J_1 + J_2 / ratio) / drag
        goal = 2 * math.pi * N
        return float(
            brentq(
                lambda time: speed * (time + lag * math.expm1(-time / lag)) - goal,
                0,
                goal / speed + 2 * lag,
            )
        )

    return float(minimize_scalar(finish, bounds=(0.5, 30), method="bounded").x)


def _window(*data: float, speed_limit: bool = True, torque_limit: bool = True) -> list[float]:
    """Return the least and greatest ratios. The keywords say which limits cap the greatest."""
    acceleration, speed, efficiency, rotor, table, load, most_torque, most_speed = data
    rising, falling = rotor * acceleration, (table * acceleration + load) / efficiency
    root = math.sqrt(most_torque**2 - 4 * rising * falling)
    caps = [(most_torque + root) / (2 * rising)] if torque_limit else []
    caps += [most_speed / speed] if speed_limit else []
    return [(most_torque - root) / (2 * rising), min(caps)]


QUESTIONS = [
    NumberQuestion(
        id="camera-matched-ratio",
        title="A camera that must pan quickly",
        figure=lesson05.turntable,
        level=1,
        section="The greatest acceleration",
        text="""
        A motor swings a camera about a vertical axis, through an ideal gearbox. Which ratio $n$,
        motor speed over camera speed, gives the camera its greatest acceleration?
        """,
        given=[
            Parameter(J_1, "kg m^2", "motor inertia", 8e-6),
            Parameter(J_2, "kg m^2", "camera inertia", 0.0162),
        ],
        vary="J_1 J_2",
        reference=sp.sqrt(J_2 / J_1),
        unit="",
        mistakes=[
            Mistake(
                "reflected-by-n",
                J_2 / J_1,
                "The ratio acts twice on a reflected inertia: once on the motion, once on the torque.",
            ),
            Mistake(
                "motor-divided",
                sp.sqrt(J_1 / J_2),
                "That makes the heavy camera turn faster than the light motor. It is the load's "
                "inertia that the gears must make small.",
                "Inertia matching",
            ),
        ],
        hints=[
            "How large is the camera's inertia, as the motor feels it?",
            "At the best ratio, that reflected inertia equals the motor's own.",
        ],
    ),
    ChoiceQuestion(
        id="what-is-matched",
        title="What exactly is matched?",
        level=1,
        section="Inertia matching",
        text=r"""
        A motor of inertia $J_1$ accelerates a load of inertia $J_2$ from rest, through an ideal
        reducer with $n > 1$. Nothing else resists. The drive is *inertia matched*. Which of these
        are true?
        """,
        options=[
            Option(
                "$J_1 = J_2$.",
                "Matching leaves both bodies as they are. It changes how heavy one feels to the other.",
            ),
            Option(
                "$J_1/n^2 = J_2$.",
                "The motor is the fast body, so from the load's shaft it feels heavier, not lighter.",
            ),
            Option(
                "The motor's torque acts on a total inertia of $2J_1$.",
                "The reflected load J₂/n² equals J₁, so the motor feels twice its own inertia.",
                correct=True,
            ),
            Option(
                "The rotor and the load have equal kinetic energies.",
                "The load's energy is ½(J₂/n²)ω₁², which at the match is the rotor's ½J₁ω₁².",
                correct=True,
            ),
            Option(
                "No other ratio would give the *motor* a greater acceleration.",
                "A larger ratio always makes the load feel lighter, so the motor speeds up faster. "
                "It is the load's acceleration that peaks.",
            ),
        ],
        hints=[
            "Reflect the load to the motor's shaft. What does the match make it equal to?",
            r"Write both kinetic energies in terms of the motor's speed $\omega_1$.",
        ],
    ),
    ExpressionQuestion(
        id="quickest-pinion-radius",
        title="The best pinion for a rack",
        section="The greatest acceleration",
        text=r"""
        A motor with a fixed torque drives a carriage of mass $m$ along a level track, by a rack
        and pinion with $x = r\theta$. There is no spring and no friction. The rotor and pinion have
        the inertia $J_p$, which hardly depends on $r$. Which radius $r$ gives the carriage its
        greatest acceleration?
        """,
        model=rack_and_pinion(),
        symbols="J_p m tau",
        reference=sp.sqrt(J_p / m),
        mistakes=[
            Mistake(
                "radius-as-ratio",
                sp.sqrt(m / J_p),
                "A large pinion moves the rack further in each turn, so it acts like a small gear "
                "ratio. Check that your answer is a length.",
            ),
            Mistake(
                "reflected-by-r",
                J_p / m,
                "The radius acts twice on a reflected mass. Check that your answer is a length.",
            ),
        ],
        hints=[
            r"Write the equation of motion in $\theta$, then put $\ddot\theta = \ddot x/r$.",
            r"You should have $\tau = (\dots)\,\ddot x$, with one term that grows with $r$ and one that shrinks.",
            "Make that bracket least. Is the result an inertia match?",
        ],
    ),
    NumberQuestion(
        id="swept-ratio-with-friction",
        title="Neither a sprint nor a marathon",
        figure=lesson05.turntable,
        section="Sweep the ratio",
        setup="from coursekit.course.lesson05 import turntable\n\ndrive = turntable()",
        text=r"""
        The model `drive` is a geared turntable.
        It starts from rest under a constant torque. Each shaft has the damping $b$, and
        there is no load torque. Use `ck.sweep` on `drive` to find the ratio $n$ with which the table
        completes $N$ turns soonest. It need not stop there. The minimum is flat, so use closely
        spaced ratios and about 1000 samples.
        """,
        given=[
            Parameter(J_1, "kg m^2", "motor inertia", 1e-4),
            Parameter(J_2, "kg m^2", "table inertia", 0.01),
            Parameter(b, "N m s/rad", "shaft damping", 5e-4),
            Parameter(tau, "N m", "motor torque", 0.02),
            Parameter(N, "", "number of turns", 2.0),
        ],
        vary="J_2 b tau",
        reference=_quickest_ratio,
        unit="",
        tolerance=0.05,
        mistakes=[
            Mistake(
                "friction-left-out",
                sp.sqrt(J_2 / J_1),
                "That gives the best start, but friction soon limits the speed. Did you set b?",
                "Break it on purpose",
            ),
            Mistake(
                "steady-speed-only",
                sp.Integer(1),
                "That gives the best final speed, but a slow start. It is also what argmin picks "
                "from a list that starts at 1, if every time is infinite.",
                "Break it on purpose",
            ),
            Mistake(
                "turns-as-radians",
                lambda N, **data: _quickest_ratio(N=N / (2 * math.pi), **data),
                "The table's angle is in radians, and the length of the move is given in turns.",
            ),
        ],
        hints=[
            "The answer lies between the best ratio for a steady speed and the best for a start.",
            "Put the data in `values`, and the ratios in `over`, no more than 0.05 apart.",
            'Use `time_to("theta_2", ...)` and `argmin`. If the times are infinite, raise `t_end`.',
        ],
    ),
    ChoiceQuestion(
        id="least-torque-or-least-loss",
        title="A claim in a design report",
        section="Losses and efficiency",
        text=r"""
        An unloaded table must turn at a fixed speed $\omega_2$, and both shafts have the damping
        $b$. A report says: "$b\,(n + 1/n)$ is least at $n = 1$, so that ratio wastes the least
        energy." You change the ratio from 1 to 1/3, and keep $\omega_2$. What happens to the
        motor's torque, and to the power lost in the bearings?
        """,
        options=[
            Option(
                "Both rise, as the report implies.",
                "Power is torque times speed, and the motor's speed has changed as well.",
            ),
            Option(
                "Both fall.",
                "The table's bearing needs the same torque, and the gears now work against the motor.",
            ),
            Option(
                "The torque rises, and the loss falls.",
                "The torque goes from 2 to 10/3 times bω₂, but the loss from 2 to 10/9 times bω₂². "
                "The report minimised a torque and called it an energy.",
                correct=True,
            ),
            Option(
                "The torque rises, and the loss stays the same, since ideal gears conserve power.",
                "The teeth lose nothing, but the bearings do, and one of them has changed its speed.",
            ),
        ],
        hints=[
            r"What are the units of $b\,(n + 1/n)\,\omega_2$?",
            r"A bearing that turns at $\omega$ loses the power $b\omega^2$. Take each bearing in turn.",
        ],
    ),
    ExpressionQuestion(
        id="least-torque-ratio",
        title="Unequal bearings, and a load",
        section="Least torque for a steady speed",
        text=r"""
        The table turns at a steady speed $\omega_2 > 0$ against a constant load torque
        $\tau_L > 0$. The motor's shaft has the viscous damping $b_1$ and the table's has $b_2$. The
        teeth lose nothing. Which ratio $n = \omega_1/\omega_2$ needs the least motor torque?
        """,
        symbols=STEADY,
        reference=sp.sqrt((b_2 * omega_2 + tau_L) / (b_1 * omega_2)),
        mistakes=[
            Mistake(
                "load-left-out",
                sp.sqrt(b_2 / b_1),
                "That is right for an unloaded table. The gears reduce the load torque too.",
            ),
            Mistake(
                "shafts-swapped",
                sp.sqrt((b_1 * omega_2 + tau_L) / (b_2 * omega_2)),
                "Check which bearing turns at the motor's speed, and which acts through the gears.",
            ),
        ],
        hints=[
            "Add up the torques on the table's shaft. What does the motor feel of them?",
            r"The motor's own bearing turns at $n\omega_2$, and its torque does not pass through the gears.",
            r"You should have $\tau = An + B/n$. Set its derivative to zero.",
        ],
    ),
    ExpressionQuestion(
        id="steady-drive-efficiency",
        title="The efficiency of that drive",
        figure=lesson05.turntable,
        section="Losses and efficiency",
        text=r"""
        A motor drives a turntable through gears of ratio $n$.
        The table turns steadily at $\omega_2$ against $\tau_L$, with the dampings $b_1$ on the
        motor's shaft and $b_2$ on its own. For any ratio $n$, what fraction of the motor's
        mechanical power reaches the load?
        """,
        symbols=[Variable(n, "", "gear ratio"), *STEADY],
        reference=tau_L / (tau_L + (n**2 * b_1 + b_2) * omega_2),
        mistakes=[
            Mistake(
                "torque-as-loss",
                tau_L / (tau_L + (n * b_1 + b_2 / n) * omega_2),
                "You multiplied the friction torque at the motor by the table's speed. A power is a "
                "torque times the speed of its own shaft.",
            ),
            Mistake(
                "torque-ratio",
                tau_L / (n * b_1 * omega_2 + (b_2 * omega_2 + tau_L) / n),
                "That compares two torques, and can exceed 1. Efficiency compares two powers.",
            ),
            Mistake(
                "loss-over-output",
                1 - (n**2 * b_1 + b_2) * omega_2 / tau_L,
                "Measure the loss against the power that goes in, not the power that comes out.",
            ),
        ],
        hints=[
            "The power in is the useful power plus what each bearing loses.",
            r"The useful power is $\tau_L\omega_2$, and a bearing at the speed $\omega$ loses $b\omega^2$.",
            "Test your result: it should be 1 with no damping, and should only fall as $n$ grows.",
        ],
    ),
    FunctionQuestion(
        id="lossy-move-time",
        title="The move time, with losses",
        section="Sizing a motor",
        text=r"""
        A motor of inertia $J_1$ gives a constant torque $\tau$. It drives a table $J_2$ through a
        gearbox of ratio $n$ and efficiency $\eta$, against a constant torque $\tau_L$ on the table.
        Write a function that returns the time for the table to turn through `angle` radians from
        rest. It need not stop there, and the motor is always strong enough to start it.
        """,
        signature="move_time(angle, n, eta, J_1, J_2, tau, tau_L)",
        reference=_move_time((eta * n * tau - tau_L) / (eta * n**2 * J_1 + J_2)),
        cases=[
            (1.5, 5.0, 1.0, 1e-4, 25e-4, 0.01, 0.0),
            (3.0, 8.0, 0.8, 2e-4, 0.01, 0.05, 0.0),
            (0.5, 20.0, 0.7, 5e-5, 0.04, 0.2, 1.5),
            (6.0, 3.0, 0.95, 1e-3, 0.002, 0.4, 0.3),
        ],
        mistakes=[
            Mistake(
                "no-losses",
                _move_time((n * tau - tau_L) / (n**2 * J_1 + J_2)),
                "The gearbox passes on only the fraction η of the power that enters it.",
            ),
            Mistake(
                "rotor-through-gearbox",
                _move_time((eta * n * tau - tau_L) / (n**2 * J_1 + J_2)),
                "The torque that speeds up the rotor never enters the gearbox, so it suffers no loss.",
            ),
            Mistake(
                "motor-angle",
                _move_time(n * (eta * n * tau - tau_L) / (eta * n**2 * J_1 + J_2)),
                "That is the time for the motor to turn through the angle, not the table.",
            ),
        ],
        hints=[
            "The motor's torque has two jobs: its own rotor, and whatever lies beyond the gearbox.",
            r"Write $\tau$ in terms of the table's acceleration $\alpha$, and solve for $\alpha$.",
            r"The acceleration is constant, so the angle is $\tfrac12\alpha t^2$.",
        ],
    ),
    NumberQuestion(
        id="conveyor-motor-sizing",
        title="Size a conveyor's motor",
        figure=lesson05.conveyor,
        section="Sizing a motor",
        text=r"""
        A conveyor must move a crate the distance $d$ in the time $t_m$, from rest to rest. It
        accelerates evenly for half of that time, and brakes evenly for the rest. Friction resists
        the belt with a constant force $F$. Nothing slips, and the belt and pulleys are light. What
        torque must the motor give while it accelerates? Add no margin.
        """,
        given=[
            Parameter(d, "m", "distance", 0.6),
            Parameter(t_m, "s", "move time", 0.8),
            Parameter(m, "kg", "crate mass", 30.0),
            Parameter(F, "N", "friction", 40.0),
            Parameter(r, "m", "pulley radius", 0.05),
            Parameter(n, "", "gear ratio", 12.0),
            Parameter(eta, "", "gearbox efficiency", 0.75),
            Parameter(J_1, "kg m^2", "motor inertia", 5e-4),
        ],
        vary="d t_m m F",
        reference=_belt_torque(belt_acceleration),
        unit="N m",
        mistakes=[
            Mistake(
                "no-time-to-brake",
                _belt_torque(belt_acceleration / 2),
                "That acceleration covers the distance only if the crate never brakes.",
            ),
            Mistake(
                "rotor-left-out",
                _belt_torque(belt_acceleration).subs(J_1, 0),
                "The motor must speed up its own rotor too, and that is the fastest part of all.",
            ),
            Mistake(
                "no-losses",
                _belt_torque(belt_acceleration).subs(eta, 1),
                "The gearbox loses some of the power, and the motor must make that up.",
            ),
            Mistake(
                "friction-left-out",
                _belt_torque(belt_acceleration).subs(F, 0),
                "The belt's friction resists all the time, also while the crate speeds up.",
            ),
            Mistake(
                "efficiency-multiplied",
                _belt_torque(belt_acceleration).subs(eta, 1 / eta),
                "Your losses have lowered the torque. While the motor drives, they must raise it.",
                "Losses and efficiency",
            ),
            Mistake(
                "rotor-through-gearbox",
                _belt_torque(belt_acceleration).subs(J_1, J_1 / eta),
                "The torque that speeds up the rotor never enters the gearbox, so it suffers no loss.",
            ),
        ],
        hints=[
            "Start at the crate. It covers half of the distance in half of the time.",
            "Work back: the belt's force, the pulley's torque, the torque into the gearbox.",
            r"Then add the rotor's own torque. Its acceleration is $n\ddot x/r$.",
        ],
    ),
    FunctionQuestion(
        id="usable-ratio-window",
        title="Every ratio that will do",
        level=3,
        section="Sizing a motor",
        text=r"""
        A move needs the table $J_2$ to accelerate at `alpha` up to the speed `omega`, against the
        torque $\tau_L$. The gearbox has the efficiency $\eta$ at any ratio. The motor, of inertia
        $J_1$, may give up to `tau_max` at any speed up to `omega_max`. Write a function that returns
        the smallest and the largest ratio that can make the move, in that order. In every test
        there are such ratios.
        """,
        signature="ratio_window(alpha, omega, eta, J_1, J_2, tau_L, tau_max, omega_max)",
        reference=_window,
        cases=[
            (100.0, 12.5, 0.8, 1e-4, 25e-4, 0.05, 0.15, 100.0),
            (100.0, 12.5, 0.8, 1e-4, 25e-4, 0.05, 0.15, 400.0),
            (20.0, 3.0, 0.7, 5e-5, 0.2, 1.5, 0.4, 300.0),
            (250.0, 8.0, 1.0, 2e-4, 0.01, 0.0, 0.8, 500.0),
        ],
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "no-speed-limit",
                partial(_window, speed_limit=False),
                "At your largest ratio the motor has enough torque, but may have to turn too fast.",
            ),
            Mistake(
                "speed-limit-only",
                partial(_window, torque_limit=False),
                "A large ratio can also fail on torque, since the rotor's share grows with it.",
            ),
        ],
        hints=[
            "Write the torque needed as a function of $n$, and set it equal to `tau_max`.",
            "Multiply by $n$ to get a quadratic. The torque is within its limit between the roots.",
            "The speed sets a second upper limit. Either of the two may be the tighter.",
        ],
    ),
    ExpressionQuestion(
        id="quickest-ratio-under-load",
        title="The match is not always best",
        level=3,
        section="The greatest acceleration",
        text=r"""
        A motor of inertia $J_1$ gives a constant torque $\tau > 0$. Through ideal gears it drives a
        load of inertia $J_2$, which a constant torque $\tau_L > 0$ holds back, as a weight holds
        back a winch. There is no damping. Which ratio $n$ gives the load its greatest forward
        acceleration?
        """,
        symbols=[
            Variable(J_1, "kg m^2", "motor inertia"),
            Variable(J_2, "kg m^2", "load inertia"),
            Variable(tau, "N m", "motor torque"),
            LOAD,
        ],
        reference=tau_L / tau + sp.sqrt((tau_L / tau) ** 2 + J_2 / J_1),
        mistakes=[
            Mistake(
                "load-left-out",
                sp.sqrt(J_2 / J_1),
                "The load torque is constant, but what the motor feels of it depends on the ratio.",
            ),
            Mistake(
                "load-helps",
                -tau_L / tau + sp.sqrt((tau_L / tau) ** 2 + J_2 / J_1),
                "With a very heavy load torque your ratio shrinks, until the motor cannot even hold "
                "it. Check the load's sign.",
            ),
            Mistake(
                "negative-root",
                tau_L / tau - sp.sqrt((tau_L / tau) ** 2 + J_2 / J_1),
                "That root is negative. Only a positive ratio drives the load forwards.",
            ),
        ],
        hints=[
            r"Seen from the load's shaft, the net torque is $n\tau - \tau_L$. What is the inertia?",
            "Differentiate the acceleration with respect to $n$. The numerator is a quadratic.",
            r"Take its positive root, and test it: $\tau_L = 0$ must give the inertia match.",
        ],
    ),
]
