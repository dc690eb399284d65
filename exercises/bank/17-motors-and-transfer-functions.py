"""Exercises for lesson 17: motors and transfer functions."""

from functools import cache, partial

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

theta, theta_1, theta_2, x, i = dynamicsymbols("theta theta_1 theta_2 x i")
J, J_1, J_2, m, n, r, g = sp.symbols("J J_1 J_2 m n r g", positive=True)
R, R_b, L, k_m, k_p, b, c, s = sp.symbols("R R_b L k_m k_p b c s", positive=True)
omega_0, omega_r, i_0, i_f, t_m, u, u_f = sp.symbols(
    "omega_0 omega_r i_0 i_f t_m u u_f", positive=True
)
v, tau_L, omega_2, F = sp.symbols("v tau_L omega_2 F", real=True)

CURRENT = ck.Variable(i, "A", "current")
LAPLACE = ck.Variable(s, "1/s", "Laplace variable")
PROPORTIONAL = ck.Variable(k_p, "V s/rad", "proportional gain")
COIL = [
    ck.Parameter(v, "V", "voltage", 24.0),
    ck.Parameter(R, "ohm", "resistance", 1.5),
    ck.Parameter(L, "H", "inductance", 0.003),
    ck.Parameter(k_m, "N m/A", "motor constant", 0.2),
]


def _coil(angle: sp.Expr) -> dict[ck.Variable, sp.Expr]:
    """Return the current, with its rate of change in a motor that turns by `angle`."""
    return {CURRENT: (v - R * i - k_m * angle.diff(t)) / L}


@cache
def _motor(is_damped: bool = True) -> ck.Mechanism:
    """Return a motor with all its load on its own shaft."""
    rotor = ck.Body("rotor", inertia=J, angle=theta)
    return ck.Mechanism(
        "DC motor",
        parameters=[
            *COIL,
            ck.Parameter(J, "kg m^2", "inertia", 2e-3),
            *[ck.Parameter(b, "N m s/rad", "damping", 1e-3)] * is_damped,
        ],
        bodies=[rotor],
        joints=[ck.Pin("O", ck.Ground(), rotor)],
        loads=[ck.Torque(rotor, k_m * i), *[ck.Damper(b, along=theta)] * is_damped],
        states=_coil(theta),
    )


@cache
def _door(has_coil: bool = True) -> ck.Mechanism:
    """Return a sliding door, whose rack is driven by a pinion on the motor's shaft.

    Without the coil, the current is a given input, which a diagram's labels may then use.
    """
    ground = ck.Ground()
    given = ck.Parameter(sp.Symbol("i", real=True), "A", "current", 1.0)
    pinion, door = ck.Body("pinion", inertia=J, angle=theta), ck.Body("door", m)
    return ck.Mechanism(
        "Sliding door",
        parameters=[
            *(COIL if has_coil else [COIL[-1], given]),
            ck.Parameter(J, "kg m^2", "inertia of rotor and pinion", 2e-3),
            ck.Parameter(m, "kg", "door mass", 30.0),
            ck.Parameter(r, "m", "pinion radius", 0.015),
            ck.Parameter(c, "N s/m", "door damping", 40.0),
        ],
        bodies=[pinion, door],
        joints=[
            ck.Pin("O", ground, pinion),
            ck.Guide("G", ground, door, travel=x),
            ck.Rack("mesh", pinion, door, r, force=F),
        ],
        loads=[ck.Torque(pinion, k_m * (i if has_coil else given.symbol)), ck.Damper(c, along=x)],
        states=_coil(theta) if has_coil else {},
    )


@cache
def _turntable() -> ck.Mechanism:
    """Return a motor that drives a table through gears, against a constant torque."""
    ground = ck.Ground({"O": (0, 0), "P": (0.01 * (1 + n), 0)})
    rotor = ck.Body("rotor", inertia=J_1, angle=theta_1)
    table = ck.Body("table", inertia=J_2, angle=-theta_2)
    return ck.Mechanism(
        "Turntable",
        parameters=[
            *COIL,
            ck.Parameter(J_1, "kg m^2", "rotor inertia", 1e-4),
            ck.Parameter(J_2, "kg m^2", "table inertia", 0.02),
            ck.Parameter(n, "", "gear ratio", 3.0),
            ck.Parameter(tau_L, "N m", "load torque", 1.0),
        ],
        bodies=[rotor, table],
        joints=[
            ck.Pin("O", ground, rotor),
            ck.Pin("P", ground, table),
            ck.Gears("mesh", rotor, table, (0.01, 0.01 * n)),
        ],
        loads=[ck.Torque(rotor, k_m * i), ck.Torque(table, tau_L)],
        states=_coil(theta_1),
    )


WINCH = [
    ck.Parameter(v, "V", "voltage", 24.0),
    ck.Parameter(R, "ohm", "resistance", 0.8),
    ck.Parameter(k_m, "N m/A", "motor constant", 0.12),
    ck.Parameter(J_1, "kg m^2", "rotor inertia", 4e-4),
    ck.Parameter(J_2, "kg m^2", "inertia of drum and gear", 0.012),
    ck.Parameter(n, "", "gear ratio", 6.0),
    ck.Parameter(r, "m", "drum radius", 0.04),
    ck.Parameter(m, "kg", "load mass", 18.0),
    ck.Parameter(g, "m/s^2", "gravity", 9.81),
]


@cache
def _winch() -> ck.Mechanism:
    """Return a motor that turns a drum through gears, and so lifts a load."""
    ground = ck.Ground({"O": (0, 0), "P": (0.012 * (1 + n), 0), "G": (0.012 * (1 + n) - r, -0.125)})
    rotor = ck.Body("rotor", inertia=J_1, angle=theta_1)
    drum, load = ck.Body("drum", inertia=J_2, angle=-theta_2), ck.Body("load", m)
    return ck.Mechanism(
        "Winch",
        parameters=[*WINCH, ck.Parameter(L, "H", "inductance", 1e-4)],
        bodies=[rotor, drum, load],
        joints=[
            ck.Pin("O", ground, rotor),
            ck.Pin("P", ground, drum),
            ck.Guide("G", ground, load, along=(0, 1), travel=x),
            ck.Gears("mesh", rotor, drum, (0.012, 0.012 * n)),
            ck.Rope("rope", [ck.Pulley(drum, r), load]),
        ],
        loads=[ck.Torque(rotor, k_m * i), ck.Gravity(g)],
        states=_coil(theta_1),
    )


def _time_to_speed(final: sp.Expr, time_constant: sp.Expr) -> sp.Expr:
    """Return the time in which a table that tends to the speed `final` reaches omega_2."""
    return time_constant * sp.log(final / (final - omega_2))


motor, door = _motor(), _door()
speed, acceleration = x.diff(t), x.diff(t, 2)
door_mass = m + J / r**2
door_motion = ck.standard_form(door.equation("x").subs(i, (v - k_m * speed / r) / R))
denominator = (L * s + R) * (J * s + b) + k_m**2
door_poles = denominator.subs({J: J + m * r**2, b: c * r**2}, simultaneous=True)

TABLE = (omega_2, v, R, k_m, J_1, J_2, n, tau_L)
table_speed = (v - R * tau_L / (n * k_m)) / (k_m * n)
table_lag = R * (J_1 + J_2 / n**2) / k_m**2

QUESTIONS = [
    ChoiceQuestion(
        id="motor-doubled-voltage",
        title="Twice the voltage",
        level=1,
        section="The first-order response",
        text="""
        A DC motor starts a flywheel from rest, against viscous friction alone. Its inductance is
        negligible. The start is repeated at twice the voltage. What happens to the final speed,
        and to the time taken to reach 95% of that final speed?
        """,
        options=[
            Option(
                "The speed doubles, and the time halves.",
                "The acceleration does double, but there is also twice as far to go.",
            ),
            Option(
                "The speed doubles, and so does the time.",
                "There is twice as far to go, but the starting torque has doubled too.",
            ),
            Option(
                "The speed doubles, and the time stays the same.",
                "The voltage scales the whole curve. The time constant belongs to the machine.",
                correct=True,
            ),
            Option(
                "The speed stays the same, and the time halves.",
                "The motor speeds up until its back EMF nearly cancels the supply, which is now larger.",
            ),
        ],
        hints=[
            r"Write the equation as $t_m\dot\omega + \omega = \omega_\infty$.",
            r"Which of $t_m$ and $\omega_\infty$ has the voltage in it?",
        ],
    ),
    NumberQuestion(
        id="drill-stall-current",
        title="The drill jams",
        level=1,
        section="The torque-speed line",
        text=r"""
        A cordless drill's DC motor is running at the speed $\omega_0$ when the bit jams, and holds
        the rotor still. The voltage stays on. At what value does the current settle?
        """,
        given=[
            ck.Parameter(v, "V", "voltage", 18.0),
            ck.Parameter(R, "ohm", "resistance", 0.32),
            ck.Parameter(k_m, "N m/A", "motor constant", 0.009),
            ck.Parameter(omega_0, "rad/s", "speed before the jam", 1450.0),
        ],
        vary="R omega_0",
        reference=v / R,
        unit="A",
        mistakes=[
            Mistake(
                "running-current",
                (v - k_m * omega_0) / R,
                "That is the current before the jam. A rotor at rest generates no back EMF.",
            ),
            Mistake(
                "stall-torque",
                k_m * v / R,
                "That number is the stall torque. The motor constant turns a current into a torque.",
            ),
        ],
        hints=[
            r"Start from $L\,di/dt + Ri + k_m\omega = v$.",
            "Two of its terms vanish when the rotor is still and the current is steady.",
        ],
    ),
    NumberQuestion(
        id="motor-constant-from-data-sheet",
        title="Read a data sheet",
        section="The torque-speed line",
        text=r"""
        With nothing on its shaft, a DC motor runs at the steady speed $\omega_0$. It still draws the
        current $i_0$, because its brushes rub. Find its motor constant $k_m$.
        """,
        given=[
            ck.Parameter(v, "V", "voltage", 6.0),
            ck.Parameter(R, "ohm", "resistance", 3.4),
            ck.Parameter(i_0, "A", "current", 0.22),
            ck.Parameter(omega_0, "rpm", "speed", 7200.0),
        ],
        vary="i_0 omega_0",
        reference=(v - R * i_0) / (omega_0 * sp.pi / 30),
        unit="N m/A",
        mistakes=[
            Mistake(
                "no-resistive-drop",
                v / (omega_0 * sp.pi / 30),
                "A current flows, so the resistance takes some voltage. Only the rest is back EMF.",
            ),
            Mistake(
                "speed-in-rpm",
                (v - R * i_0) / omega_0,
                "The back EMF constant equals the torque constant only with the speed in rad/s.",
            ),
        ],
        hints=[
            "The current is steady. How much of the voltage is left for the back EMF?",
            r"The back EMF is $k_m\omega$, with $\omega$ in rad/s. One V·s/rad is one N·m/A.",
        ],
    ),
    ExpressionQuestion(
        id="shorted-motor-time-constant",
        title="A brake made of wire",
        figure=_motor,
        section="Back EMF as damping",
        text=r"""
        A spinning DC motor has the inertia $J$, the viscous damping $b$ and the resistance $R$. It
        is taken off its supply, and a braking resistor $R_b$ is joined across its terminals.
        Neglect the inductance. Find the time constant with which its speed dies away.
        """,
        model=motor,
        symbols=["J", "b", "R", "k_m", ck.Variable(R_b, "ohm", "braking resistance")],
        reference=J / (b + k_m**2 / (R + R_b)),
        mistakes=[
            Mistake(
                "no-back-emf",
                J / b,
                "That is with the wires cut. Here the back EMF drives a current, which makes a torque.",
            ),
            Mistake(
                "coil-left-out",
                J / (b + k_m**2 / R_b),
                "The braking current has to pass through the motor's own coil as well.",
            ),
            Mistake(
                "resistors-in-parallel",
                J / (b + k_m**2 / R + k_m**2 / R_b),
                "There is one loop, so the same current passes through both resistances in turn.",
            ),
            Mistake(
                "rate-for-time",
                (b + k_m**2 / (R + R_b)) / J,
                "That is the rate of decay, in 1/s. More inertia should mean a longer time.",
            ),
        ],
        hints=[
            "The only source in the loop is the back EMF. What current does it drive, and which way?",
            r"Put that current into $J\dot\omega + b\omega = k_m i$, and collect the terms in $\omega$.",
        ],
    ),
    FunctionQuestion(
        id="geared-motor-time-to-speed",
        title="Time to speed",
        figure=_turntable,
        section="Motor, gearbox and load",
        text=r"""
        A DC motor of inertia $J_1$ drives a table of inertia $J_2$ through gears, and turns $n$ times
        as fast as the table. A constant torque $\tau_L$ on the table opposes its motion. Neglect
        friction and inductance. The voltage $v$ is switched on with everything at rest. Write a
        function that returns the time at which the *table* reaches the speed $\omega_2$. All is in
        SI units, and the motor can always get there.
        """,
        signature="time_to_speed(omega_2, v, R, k_m, J_1, J_2, n, tau_L)",
        reference=sp.lambdify(TABLE, _time_to_speed(table_speed, table_lag), "math"),
        cases=[
            (30.0, 12.0, 2.0, 0.05, 2e-5, 2e-3, 5.0, 0.0),
            (20.0, 24.0, 1.5, 0.2, 1e-4, 0.02, 3.0, 1.0),
            (4.0, 48.0, 0.6, 0.15, 3e-4, 1.5, 40.0, 9.0),
            (100.0, 9.0, 4.0, 0.02, 5e-6, 1e-5, 1.0, 0.01),
        ],
        mistakes=[
            Mistake(
                "constant-torque",
                sp.lambdify(TABLE, table_lag * omega_2 / table_speed, "math"),
                "That keeps up the starting acceleration. But the torque falls as the speed rises.",
                "The first-order response",
            ),
            Mistake(
                "load-left-out",
                sp.lambdify(TABLE, _time_to_speed(v / (k_m * n), table_lag), "math"),
                "The load torque needs a current, so the motor settles below its no-load speed.",
            ),
            Mistake(
                "motor-speed",
                sp.lambdify(TABLE, _time_to_speed(n * table_speed, table_lag), "math"),
                "That is when the motor reaches the given speed. The table turns more slowly.",
            ),
            Mistake(
                "inertia-over-n",
                sp.lambdify(
                    TABLE, _time_to_speed(table_speed, R * (J_1 + J_2 / n) / k_m**2), "math"
                ),
                "The gears scale both the torque and the acceleration, so the ratio acts twice on an inertia.",
            ),
        ],
        hints=[
            r"Work at the motor's shaft. It feels $J_1 + J_2/n^2$ and $\tau_L/n$, and must reach $n\omega_2$.",
            r"Find $\omega_\infty$ and $t_m$, and solve $\omega = \omega_\infty(1 - e^{-t/t_m})$ for $t$.",
        ],
    ),
    ExpressionQuestion(
        id="motor-current-transfer-function",
        title="From voltage to current",
        figure=_motor,
        section="The transfer function",
        text=r"""
        A DC motor with the resistance $R$ and the inductance $L$ turns the inertia $J$ against the
        viscous damping $b$. Find the transfer function $I(s)/V(s)$, from its voltage to its *current*.
        """,
        model=motor,
        symbols=["J", "b", "R", "L", "k_m", LAPLACE],
        reference=(J * s + b) / denominator,
        mistakes=[
            Mistake(
                "no-back-emf",
                1 / (L * s + R),
                "That holds with the rotor clamped. A rotor that turns generates a back EMF.",
            ),
            Mistake(
                "speed-for-current",
                k_m / denominator,
                "That leads from the voltage to the speed. Eliminate the speed, and keep the current.",
            ),
            Mistake(
                "back-emf-sign",
                (J * s + b) / (denominator - 2 * k_m**2),
                "The back EMF opposes the supply. With your sign it would help the motor to run away.",
            ),
        ],
        hints=[
            "Write the shaft's equation and the coil's, with $s$ for each $d/dt$.",
            r"Solve the shaft's equation for $\Omega$, and put that into the coil's.",
        ],
    ),
    ChoiceQuestion(
        id="motor-poles-read",
        title="Read the poles",
        level=1,
        section="Poles",
        text=r"""
        The transfer function from a motor's voltage (V) to its speed (rad/s) is

        $$H(s) = \frac{40\,000}{(s + 5)(s + 400)}.$$

        A step of 1 V is applied at rest. What does the speed do?
        """,
        options=[
            Option(
                "It rises to 20 rad/s, and is 95% of the way there after about 7.5 ms.",
                "The fast pole's motion is over by then, but the slow pole's has hardly begun.",
            ),
            Option(
                "It rises to 20 rad/s, and is 95% of the way there after about 0.6 s.",
                "H(0) is 20, and the slow pole dominates with a time constant of 0.2 s.",
                correct=True,
            ),
            Option(
                "It rises to 20 rad/s, and is 95% of the way there after about 15 s.",
                "A pole is a rate, in 1/s. Its time constant is one over its size.",
            ),
            Option(
                "It overshoots 20 rad/s and swings about it, since there are two poles.",
                "A swing needs a complex pair of poles, and these are both real.",
            ),
        ],
        hints=[
            "Each pole $s_1$ gives a motion $e^{s_1t}$. Which of the two lasts longer?",
            "A first-order response covers 95% of a step in three time constants.",
        ],
    ),
    NumberQuestion(
        id="motor-slow-pole",
        title="A motor whose inductance matters",
        figure=partial(_motor, is_damped=False),
        section="When to drop the inductance",
        text=r"""
        A DC motor turns a light load with no friction. The transfer function from its voltage to its
        speed has two real poles. Keep the inductance, and find the pole that is nearer to zero, with
        its sign.
        """,
        given=[
            ck.Parameter(R, "ohm", "resistance", 1.2),
            ck.Parameter(L, "H", "inductance", 0.0045),
            ck.Parameter(k_m, "N m/A", "motor constant", 0.06),
            ck.Parameter(J, "kg m^2", "total inertia", 7.5e-5),
        ],
        vary="J",
        reference=-R / (2 * L) + sp.sqrt((R / (2 * L)) ** 2 - k_m**2 / (L * J)),
        unit="1/s",
        mistakes=[
            Mistake(
                "inductance-dropped",
                -(k_m**2) / (R * J),
                "That is the pole without the inductance. Here the two time constants are too close for that.",
            ),
            Mistake(
                "fast-pole",
                -R / (2 * L) - sp.sqrt((R / (2 * L)) ** 2 - k_m**2 / (L * J)),
                "That is the fast pole, which lies further from zero.",
            ),
        ],
        hints=[
            "The poles are the roots of $(Ls + R)Js + k_m^2$.",
            "Multiply out, and use the formula for the roots of a quadratic.",
        ],
    ),
    DiagramQuestion(
        id="powered-door-diagrams",
        title="A sliding door, pulled apart",
        level=1,
        section="The motor's two equations",
        text=r"""
        A DC motor with the constant $k_m$ carries the current $i$, and turns a pinion anticlockwise.
        The pinion drives a rack on a sliding door, whose seals resist with the viscous damping $c$.
        Draw the free-body diagrams of the pinion and of the door.
        """,
        model=_door(has_coil=False),
        hints=[
            "The motor's torque is $k_m i$. The back EMF is a voltage, so it has no arrow.",
            "The tooth force has one name, and opposite arrows on the two bodies.",
        ],
    ),
    EquationQuestion(
        id="powered-door-eom",
        title="The door's equation of motion",
        figure=_door,
        section="Back EMF as damping",
        text=r"""
        A DC motor turns a pinion of radius $r$, which slides a door of mass $m$ by $x = r\theta$
        against the viscous damping $c$. The rotor and the pinion together have the inertia $J$. A
        positive voltage $v$ drives the door towards positive $x$. Neglect the inductance, and give
        the equation of motion in $x$, with no current in it.
        """,
        symbols=[door.variable(name) for name in ("x", "J", "m", "r", "c", "R", "k_m", "v")],
        reference=door_motion,
        mistakes=[
            Mistake(
                "no-back-emf",
                sp.Eq(door_mass * acceleration + c * speed, k_m * v / (R * r)),
                "The current is v/R only at stall. Once the motor turns, its back EMF reduces it.",
            ),
            Mistake(
                "back-emf-reflected-once",
                sp.Eq(door_mass * acceleration + (c + k_m**2 / (R * r)) * speed, k_m * v / (R * r)),
                "The radius acts twice on the back EMF's damping: on the speed, and on the torque.",
            ),
            Mistake(
                "back-emf-sign",
                sp.Eq(
                    door_mass * acceleration + (c - k_m**2 / (R * r**2)) * speed, k_m * v / (R * r)
                ),
                "The back EMF opposes the supply, so it adds to the damping.",
            ),
        ],
        hints=[
            "First find the door's equation with the torque $k_m i$ on the pinion.",
            r"The coil gives $i = (v - k_m\dot\theta)/R$, and $\dot\theta = \dot x/r$.",
        ],
    ),
    ExpressionQuestion(
        id="powered-door-transfer-function",
        title="From voltage to position",
        figure=_door,
        level=3,
        section="The transfer function",
        text=r"""
        A DC motor turns a pinion of radius $r$, which slides a door of mass $m$ by $x = r\theta$
        against the viscous damping $c$. The rotor and the pinion together have the inertia $J$. A
        positive voltage drives the door towards positive $x$. *Keep* the inductance $L$, and find
        the transfer function $X(s)/V(s)$, from the voltage to the door's position.
        """,
        model=door,
        symbols=["J", "m", "r", "c", "R", "L", "k_m", LAPLACE],
        reference=k_m * r / (s * door_poles),
        mistakes=[
            Mistake(
                "speed-for-position",
                k_m * r / door_poles,
                "That leads to the door's speed. Its position is the integral of that.",
            ),
            Mistake(
                "angle-for-position",
                k_m / (s * door_poles),
                "That leads to the pinion's angle, and not to the door's position.",
            ),
            Mistake(
                "inductance-dropped",
                k_m * r / (s * door_poles.subs(L, 0)),
                "The inductance is to stay, so the coil takes a voltage for any change of current.",
            ),
        ],
        hints=[
            r"Reflect the door to the motor's shaft, and find $\Omega/V$ there.",
            r"The door's speed is $r\omega$, and to integrate is to divide by $s$.",
        ],
    ),
    ExpressionQuestion(
        id="proportional-speed-droop",
        title="Control without an integrator",
        figure=_motor,
        section="Speed control with an integrator",
        text=r"""
        A DC motor turns a load against the viscous damping $b$. A *proportional* controller sets its
        voltage to $v = k_p(\omega_r - \omega)$, where $\omega_r$ is the wanted speed and is constant.
        At what speed $\omega$ does the motor settle?
        """,
        model=motor,
        symbols=["b", "R", "k_m", PROPORTIONAL, ck.Variable(omega_r, "rad/s", "wanted speed")],
        reference=k_m * k_p * omega_r / (R * b + k_m**2 + k_m * k_p),
        mistakes=[
            Mistake(
                "no-error",
                omega_r,
                "With no error this controller gives no voltage, and the motor cannot keep turning.",
            ),
            Mistake(
                "loop-left-open",
                k_m * k_p * omega_r / (R * b + k_m**2),
                "The voltage follows the error, which shrinks as the motor speeds up.",
            ),
            Mistake(
                "no-back-emf",
                k_m * k_p * omega_r / (R * b + k_m * k_p),
                "The voltage must overcome the back EMF as well as the resistance.",
            ),
        ],
        hints=[
            r"When all is steady, $b\omega = k_m i$ and $Ri + k_m\omega = v$.",
            r"Put in the controller's $v$, eliminate $i$, and collect the terms in $\omega$.",
        ],
    ),
    ExpressionQuestion(
        id="pi-speed-gain-limit",
        title="How much gain will it stand?",
        figure=partial(_motor, is_damped=False),
        level=3,
        section="Break it on purpose",
        text=r"""
        A DC motor with the resistance $R$ and the inductance $L$ turns the inertia $J$. Neglect friction,
        so that $b = 0$. Its controller has a proportional and an integral part:

        $$v = k_p(\omega_r - \omega) + k_i\int_0^t(\omega_r - \omega)\,dt.$$

        Find the value of $k_i$ above which the loop is unstable.
        """,
        model=motor,
        symbols=["J", "R", "L", "k_m", PROPORTIONAL],
        reference=R * (k_m + k_p) / L,
        mistakes=[
            Mistake(
                "integrator-alone",
                R * k_m / L,
                "That is the limit for an integrator alone. The proportional part adds to the damping.",
            ),
            Mistake(
                "no-back-emf",
                R * k_p / L,
                "The back EMF also lowers the current as the speed rises, just as the proportional part does.",
            ),
        ],
        hints=[
            r"The controller is $V = (k_p + k_i/s)(\Omega_r - \Omega)$. Find the cubic that gives the poles.",
            "On the edge of stability, $a_3s^3 + a_2s^2 + a_1s + a_0$ has $a_0a_3 = a_1a_2$.",
        ],
    ),
    Problem(
        id="battery-winch",
        title="A battery winch, from the current to the time",
        figure=_winch,
        level=3,
        section="Motor, gearbox and load",
        text=r"""
        A DC motor drives a drum through gears, and turns $n$ times as fast as the drum. The drum's rope
        lifts a load by $x = r\theta_2$. Neglect friction and inductance. The load hangs at rest on a
        brake, which lets go just as the voltage is switched on.
        """,
        given=WINCH,
        vary="J_1 J_2 m",
        parts=[
            NumberQuestion(
                id="a",
                title="",
                section="The torque-speed line",
                text="Find the current once the load is rising at a steady speed.",
                reference=m * g * r / (n * k_m),
                unit="A",
                gives=i_f,
                mistakes=[
                    Mistake(
                        "stall-current",
                        v / R,
                        "That is the current at stall. At a steady speed the load decides the current.",
                    ),
                    Mistake(
                        "gears-left-out",
                        m * g * r / k_m,
                        "That would need the motor on the drum's own shaft. The gears multiply its torque.",
                    ),
                ],
                hints=[
                    "Nothing accelerates, so the rope carries just the weight.",
                    "Reflect the weight's torque to the motor, and set it equal to $k_m i$.",
                ],
            ),
            NumberQuestion(
                id="b",
                title="",
                section="The torque-speed line",
                text="Find that steady speed of the load.",
                reference=(v - R * i_f) / k_m * r / n,
                unit="m/s",
                positive="up",
                gives=u_f,
                mistakes=[
                    Mistake(
                        "no-load-speed",
                        v / k_m * r / n,
                        "That is the speed with no load. The current takes some voltage in the resistance.",
                    ),
                    Mistake(
                        "gears-left-out",
                        (v - R * i_f) / k_m * r,
                        "The drum turns more slowly than the motor.",
                        credit=0.5,
                    ),
                ],
                hints=[
                    "What the resistance leaves of the voltage is back EMF, which gives the motor's speed.",
                    r"The load rises at $r\omega/n$.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                section="The first-order response",
                text="Find the time constant of the start.",
                reference=R * (J_1 + (J_2 + m * r**2) / n**2) / k_m**2,
                unit="s",
                gives=t_m,
                mistakes=[
                    Mistake(
                        "load-has-no-inertia",
                        R * (J_1 + J_2 / n**2) / k_m**2,
                        "The load has to be accelerated too, so its mass adds to the inertia.",
                        credit=0.5,
                    ),
                    Mistake(
                        "rotor-left-out",
                        R * (J_2 + m * r**2) / n**2 / k_m**2,
                        "The motor must also speed up its own rotor.",
                        credit=0.5,
                    ),
                ],
                hints=[
                    "Reflect the drum and the load to the motor's shaft.",
                    "The only damping is that of the back EMF, $k_m^2/R$.",
                ],
            ),
            NumberQuestion(
                id="d",
                title="",
                section="The first-order response",
                text="How long after the start does the load rise at the speed $u$?",
                given=[ck.Parameter(u, "m/s", "speed", 0.7)],
                reference=t_m * sp.log(u_f / (u_f - u)),
                unit="s",
                mistakes=[
                    Mistake(
                        "constant-torque",
                        t_m * u / u_f,
                        "That keeps up the starting acceleration. But the torque falls as the speed rises.",
                    ),
                    Mistake(
                        "common-logarithm",
                        t_m * sp.log(u_f / (u_f - u)) / sp.log(10),
                        "To undo a power of e, take the natural logarithm, not the one to base 10.",
                        credit=0.5,
                    ),
                ],
                hints=[
                    "The load's speed is a first-order response, which tends to your answer to (b).",
                    "The gap to the steady speed shrinks by the factor $e^{-t/t_m}$.",
                ],
            ),
        ],
    ),
]
