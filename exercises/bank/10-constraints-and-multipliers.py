"""Exercises for lesson 10: constraints and multipliers."""

from collections.abc import Callable

import numpy as np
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
from coursekit.course import lesson10
from coursekit.modelling.notation import t

x, y, theta, alpha = dynamicsymbols("x y theta alpha")
m, g, l, r, a, l_3, chi, tau_L = sp.symbols("m g l r a l_3 chi tau_L", positive=True)
lam, u = sp.symbols("lambda u", real=True)
x_dot, y_dot, x_ddot, y_ddot = x.diff(t), y.diff(t), x.diff(t, 2), y.diff(t, 2)

X, Y = ck.Variable(x, "m", "position to the right"), ck.Variable(y, "m", "height")
MASS, GRAVITY = ck.Variable(m, "kg", "mass"), ck.Variable(g, "m/s^2", "gravity")
SHAPE = ck.Variable(a, "1/m", "wire's coefficient")

closure = sp.Matrix(
    [r * sp.cos(theta) + l * sp.cos(alpha) - x, r * sp.sin(theta) - l * sp.sin(alpha)]
)
jacobian = closure.jacobian([theta, alpha, x])

wire = y - a * x**2
wire_gamma = -wire.diff(t, 2).subs({x_ddot: 0, y_ddot: 0})
steepness = wire.diff(x) ** 2 + wire.diff(y) ** 2
wire_multiplier = m * (g + wire_gamma) / steepness

reach = sp.sqrt(x**2 + y**2)
speed_squared = x_dot**2 + y_dot**2
transmission = chi * sp.pi / 180

Numbers = Callable[..., np.ndarray]


def _bead(damping: float = 2.0, stiffness: float = 1.0, curved: bool = True) -> Numbers:
    """Return the bead's accelerations, with these multiples of βφ̇ and β²φ in the cure."""

    def accelerations(
        x: float, y: float, x_dot: float, y_dot: float, a: float, g: float, beta: float
    ) -> np.ndarray:
        row, weight = np.array([-2 * a * x, 1.0]), np.array([0.0, -g])
        cure = damping * beta * row @ [x_dot, y_dot] + stiffness * beta**2 * (y - a * x**2)
        wanted = curved * 2 * a * x_dot**2 - cure
        return np.asarray(weight + row * (wanted - row @ weight) / (row @ row))

    return accelerations


def _speeds(crank: float = 1.0, rocker: float = -1.0) -> Numbers:
    """Return the coupler's and rocker's speeds, with these signs on two columns of G."""

    def speeds(angles: np.ndarray, lengths: np.ndarray, omega: float) -> np.ndarray:
        G = np.array([-np.sin(angles), np.cos(angles)]) * lengths * [crank, 1.0, rocker]
        return np.asarray(np.linalg.solve(G[:, 1:], -G[:, 0] * omega))

    return speeds


def _closed(angles: list[float], crank: float, coupler: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the angles and the lengths, with a rocker that closes the loop on a level base."""
    sines = np.sin(angles)
    return np.array(angles), np.array([crank, coupler, sines[:2] @ [crank, coupler] / sines[2]])


QUESTIONS = [
    ChoiceQuestion(
        id="five-bar-freedoms",
        title="How many motors?",
        level=1,
        section="Minimal and redundant coordinates",
        text="""
        A drawing robot has four moving bars in a plane. With the base they form one loop, joined
        by five pins. A program gives every moving bar three coordinates: the $x$ and $y$ of its
        centre, and its angle. No constraint follows from the others. How many multipliers are
        there, and how many degrees of freedom?
        """,
        options=[
            Option(
                "5 multipliers and 7 degrees of freedom.",
                "A pin makes two points agree both across and up, which is more than one equation.",
            ),
            Option(
                "2 multipliers and 2 degrees of freedom.",
                "That would be so with one angle a bar. Here the coordinates hold no pin together.",
            ),
            Option(
                "10 multipliers and 2 degrees of freedom.",
                "Twelve coordinates, less two constraints for each pin, leave two: it needs two motors.",
                correct=True,
            ),
            Option(
                "10 multipliers and 1 degree of freedom.",
                "One loop does not always mean one freedom. Count the coordinates, and subtract.",
            ),
        ],
        hints=[
            "How many equations does it take to say that two points in a plane coincide?",
            "Each constraint has one multiplier, and takes away one freedom.",
        ],
    ),
    NumberQuestion(
        id="rod-tension-from-multiplier",
        title="From multiplier to tension",
        level=1,
        section="The multiplier is a force",
        text=r"""
        A colleague models a pendulum in $x$ and $y$, measured from the pivot, and writes its rod
        as $\varphi = 1 - (x^2 + y^2)/l^2$. The force on the bob is $+G^\mathsf{T}\lambda$, as in
        the lesson. At one instant the program reports the multiplier below. What is the tension
        in the rod? Count a compression as negative.
        """,
        given=[
            ck.Parameter(l, "m", "rod length", 0.75),
            ck.Parameter(lam, "N m", "multiplier", 13.5),
        ],
        vary="l lambda",
        reference=2 * lam / l,
        unit="N",
        positive="tension",
        mistakes=[
            Mistake(
                "multiplier-is-force",
                lam,
                "This multiplier is not in newtons. The force is the multiplier times the row of G.",
            ),
            Mistake(
                "other-scaling",
                -2 * l * lam,
                "That rule belongs to the lesson's way of writing φ. Find G for this one.",
            ),
            Mistake(
                "other-scaling-size",
                2 * l * lam,
                "The factor 2l belongs to the lesson's way of writing φ. Find G for this one.",
            ),
            Mistake(
                "pushes-outwards",
                -2 * lam / l,
                "A positive multiplier pushes the way φ increases. Is that outwards for this φ?",
            ),
        ],
        hints=[
            r"Find $G = \partial\varphi/\partial(x, y)$. Does it point inwards or outwards?",
            r"The size of the force is $|\lambda|$ times the length of $G$, and $(x, y)$ has length $l$.",
        ],
    ),
    ExpressionQuestion(
        id="slider-loop-jacobian",
        title="The crank-slider's Jacobian",
        figure=lesson10.tilted_rod,
        level=1,
        section="The constraint and its derivatives",
        text=r"""
        Describe a crank-slider by $q = (\theta, \alpha, x)$, as drawn. The rod's tilt, $\phi$ in
        lesson 06, is called $\alpha$ here to keep it apart from the constraints. The loop closes when
        $\varphi_1 = r\cos\theta + l\cos\alpha - x$ and $\varphi_2 = r\sin\theta - l\sin\alpha$
        are both zero. Give $G = \partial\varphi/\partial q$ for these constraints as they stand,
        with its rows and columns in that order.
        """,
        symbols=[
            ck.Variable(theta, "rad", "crank angle"),
            ck.Variable(alpha, "rad", "rod angle"),
            ck.Variable(r, "m", "crank radius"),
            ck.Variable(l, "m", "rod length"),
        ],
        reference=jacobian,
        mistakes=[
            Mistake(
                "slider-left-out",
                jacobian * sp.diag(1, 1, 0),
                "The slider's position is a coordinate too, and one constraint depends on it.",
            ),
            Mistake(
                "speeds-included",
                jacobian * sp.diag(theta.diff(t), alpha.diff(t), 1),
                "G holds derivatives with respect to the coordinates, not time. The speeds come "
                "in only when G multiplies them.",
            ),
        ],
        hints=[
            "There is a row for each constraint, and a column for each coordinate.",
            r"For the first column, differentiate with respect to $\theta$, holding $\alpha$ and $x$ fixed.",
            'As text, a matrix is a list of its rows: `"[[1, 2, 3], [4, 5, 6]]"`.',
        ],
    ),
    FunctionQuestion(
        id="four-bar-starting-speeds",
        title="A consistent start",
        figure=ck.mechanisms.four_bar,
        section="The four-bar linkage",
        text=r"""
        A simulation of the lesson's four-bar is to start with the crank already turning at
        $\dot\theta_1$ = `omega`. Write a function that returns the speeds
        $[\dot\theta_2, \dot\theta_3]$ that the coupler and the rocker must have. It gets the arrays
        `angles` $= [\theta_1, \theta_2, \theta_3]$, each anticlockwise from the horizontal and
        such that the loop is closed, and `lengths` $= [l_1, l_2, l_3]$.
        """,
        signature="loop_speeds(angles, lengths, omega)",
        reference=_speeds(),
        cases=[
            (*_closed([1.0, 0.5, 1.7], 0.1, 0.35), 10.0),
            (*_closed([3.0, 0.5, 2.3], 0.1, 0.4), -4.0),
            (*_closed([-1.2, 0.9, 2.0], 0.15, 0.5), 2.5),
        ],
        mistakes=[
            Mistake(
                "rocker-added",
                _speeds(rocker=1.0),
                "The rocker is subtracted in the loop, so its column of G has the other sign.",
            ),
            Mistake(
                "crank-not-moved-across",
                _speeds(crank=-1.0),
                "The crank's term changes sign when it moves to the other side of the equation.",
            ),
        ],
        hints=[
            r"The speeds must satisfy $G\dot q = 0$: two equations, with two speeds unknown.",
            "Move the crank's column of $G$, times its known speed, to the right-hand side.",
            "What is left is a 2 by 2 system for `np.linalg.solve`.",
        ],
    ),
    NumberQuestion(
        id="crusher-pin-force",
        title="A poor transmission angle",
        section="Conditioning",
        text=r"""
        In a rock crusher the four-bar's rocker carries the jaw, and the rock resists it with the torque
        $\tau_L$ about its pivot. The machine moves slowly, so leave out the weight and inertia of
        every bar. How large is the force in the top pin at the transmission angle
        $\chi = \theta_3 - \theta_2$ below?
        """,
        given=[
            ck.Parameter(tau_L, "N m", "load torque", 900.0),
            ck.Parameter(l_3, "m", "rocker length", 0.45),
            ck.Parameter(chi, "deg", "transmission angle", 168.0),
        ],
        vary="tau_L l_3",
        reference=tau_L / (l_3 * sp.sin(transmission)),
        unit="N",
        positive="any",
        mistakes=[
            Mistake(
                "full-lever-arm",
                tau_L / l_3,
                "That would do if the force were at right angles to the rocker. Which way must "
                "the force in a light coupler point?",
            ),
            Mistake(
                "cosine-for-sine",
                -tau_L / (l_3 * sp.cos(transmission)),
                "The part of the force along the rocker has no moment. It is the part across it "
                "that holds the load.",
            ),
            Mistake(
                "arm-multiplied",
                tau_L * sp.sin(transmission) / l_3,
                "A shorter lever arm needs a larger force for the same moment, not a smaller one.",
            ),
            Mistake(
                "degrees-in-sine",
                tau_L / (l_3 * sp.sin(chi)),
                "The angle is given in degrees, and Python's sine takes radians.",
            ),
        ],
        hints=[
            r"With no mass, the coupler's equation says that its entry of $G^\mathsf{T}\lambda$ is zero.",
            r"So the force lies along the coupler, and $\lambda = F(\cos\theta_2, \sin\theta_2)$.",
            r"Put that into the rocker's entry of $G^\mathsf{T}\lambda$, which must balance the load.",
        ],
    ),
    ChoiceQuestion(
        id="door-hinge-shares",
        title="Which hinge carries the door?",
        section="Break it on purpose",
        text="""
        A rigid door hangs on two hinges, one exactly above the other. A model makes each hinge
        hold one point of the door fixed in all three directions. That is six constraints on the
        six coordinates of a body in space. What can this model tell you?
        """,
        options=[
            Option(
                "That the door cannot move, since $6 - 6 = 0$.",
                "The count holds only for independent constraints. Does the second hinge say "
                "anything new about the door's height?",
            ),
            Option(
                "How the door swings, and that each hinge carries half its weight.",
                "An upward force at one hinge with an equal downward force at the other has no "
                "effect on a rigid door, so nothing picks out equal shares.",
            ),
            Option(
                "Nothing, because the constraints are contradictory.",
                "The hinges are the right distance apart, so there are positions that satisfy both.",
            ),
            Option(
                "How the door swings, and the total vertical force, but not each hinge's share.",
                "Both hinges fix the height, so one constraint is redundant. The shares depend on "
                "how the parts flex and fit.",
                correct=True,
            ),
        ],
        hints=[
            "If one hinge were free to slide up and down its pin, would the door move differently?",
            r"Look for hinge forces that cancel in $G^\mathsf{T}\lambda$, with no net force and no net moment.",
        ],
    ),
    ExpressionQuestion(
        id="wire-gamma",
        title="A bead on a wire: the constraint",
        figure=lesson10.bead_on_a_wire,
        level=1,
        section="The constraint and its derivatives",
        text=r"""
        A bead slides on a fixed wire, so that $\varphi = y - a x^2 = 0$, with $q = (x, y)$.
        Differentiate this $\varphi$ twice, and write the result as $G\ddot q = \gamma$, where
        $G = \partial\varphi/\partial q$. What is $\gamma$?
        """,
        symbols=[X, SHAPE],
        reference=wire_gamma,
        mistakes=[
            Mistake(
                "not-moved-across",
                -wire_gamma,
                "That is the term as it stands in the second derivative of φ. γ is on the other "
                "side of the equation.",
            ),
            Mistake(
                "acceleration-included",
                wire_gamma + 2 * a * x * x_ddot,
                "Every term with an acceleration belongs on the left, with G.",
            ),
        ],
        hints=[
            r"The first derivative is $\dot y - 2a x\dot x$. Its second term needs the product rule.",
            r"Keep the terms in $\ddot x$ and $\ddot y$ on the left, and move the rest to the right.",
        ],
    ),
    EquationQuestion(
        id="wire-equations",
        title="A bead on a wire: the equations",
        figure=lesson10.bead_on_a_wire,
        section="The multiplier is a force",
        text=r"""
        A bead slides on the wire $y = a x^2$.
        It has mass $m$, the wire is smooth, and gravity acts against $y$. With
        $\varphi = y - a x^2$ exactly as written, and the constraint force $+G^\mathsf{T}\lambda$,
        give one equation for $\ddot x$ and one for $\ddot y$. Keep $\lambda$ in both.
        As text, write $\lambda$ as `lambda`.
        """,
        symbols=[X, Y, MASS, GRAVITY, SHAPE, ck.Variable(lam, "N", "multiplier")],
        constraints={y: a * x**2},
        reference=[
            sp.Eq(m * x_ddot, lam * wire.diff(x)),
            sp.Eq(m * y_ddot, lam * wire.diff(y) - m * g),
        ],
        mistakes=[
            Mistake(
                "other-convention",
                [sp.Eq(m * x_ddot, 2 * a * x * lam), sp.Eq(m * y_ddot, -lam - m * g)],
                "This multiplier has the opposite sign to ours. A positive λ must push the way φ "
                "increases.",
            ),
            Mistake(
                "vertical-force",
                [sp.Eq(m * x_ddot, 0), sp.Eq(m * y_ddot, lam - m * g)],
                "The wire pushes at right angles to itself, so on a slope it pushes sideways too.",
            ),
            Mistake(
                "pushed-uphill",
                [sp.Eq(m * x_ddot, 2 * a * x * lam), sp.Eq(m * y_ddot, lam - m * g)],
                "Here a wire that holds the bead up also pushes it away from the bottom. Check "
                "the sign of ∂φ/∂x.",
            ),
        ],
        hints=[
            "Without the wire the bead is a projectile. Write those two equations first.",
            r"Add $\lambda\,\partial\varphi/\partial x$ to the forces along $x$, and likewise for $y$.",
        ],
    ),
    ExpressionQuestion(
        id="wire-normal-force",
        title="A bead on a wire: the force",
        figure=lesson10.bead_on_a_wire,
        section="Solve for both at once",
        text=r"""
        A bead of mass $m$ slides on a wire, and gravity acts against $y$.
        How hard does the smooth wire $y = a x^2$ push on the bead? Give the whole force at right
        angles to the wire, positive towards the inside of the curve, in terms of $x$, $\dot x$
        and the constants.
        """,
        symbols=[X, MASS, GRAVITY, SHAPE],
        reference=m * (g + wire_gamma) / sp.sqrt(steepness),
        mistakes=[
            Mistake(
                "multiplier-is-force",
                wire_multiplier,
                "That is λ, which here is only the vertical part of the force. The row of G does "
                "not have length 1.",
                "The multiplier is a force",
            ),
            Mistake(
                "bead-at-rest",
                m * g / sp.sqrt(steepness),
                "That holds for a bead at rest. The wire must also bend the path of a moving one.",
            ),
            Mistake(
                "level-wire",
                m * (g + wire_gamma),
                "That holds at the bottom. On a slope, only part of the weight presses on the wire.",
            ),
            Mistake(
                "gamma-sign",
                m * (g - wire_gamma) / sp.sqrt(steepness),
                "A bead that rushes through the bottom presses harder on the wire, not less hard.",
            ),
        ],
        hints=[
            r"Put $\ddot x$ and $\ddot y$ from your equations into $G\ddot q = \gamma$. Solve for $\lambda$.",
            r"The force is the vector $G^\mathsf{T}\lambda$. How long is $G$?",
            r"Test your result: at rest on a slope, the force is $mg$ times the cosine of the slope's angle.",
        ],
    ),
    FunctionQuestion(
        id="wire-baumgarte",
        title="A bead on a wire: the cure",
        figure=lesson10.bead_on_a_wire,
        level=3,
        section="Drift and its cure",
        text=r"""
        A bead slides on the smooth wire $y = a x^2$, and gravity acts against $y$.
        Write a function that returns the bead's accelerations $[\ddot x, \ddot y]$ under
        Baumgarte's method, so that $\varphi = y - a x^2$ obeys
        $\ddot\varphi + 2\beta\dot\varphi + \beta^2\varphi = 0$. The state that it gets may have
        drifted off the wire. The mass cancels, so take $m = 1$.
        """,
        signature="bead_accelerations(x, y, x_dot, y_dot, a, g, beta)",
        reference=_bead(),
        cases=[
            (0.5, 0.5, 1.0, 2.0, 2.0, 9.81, 10.0),
            (0.5, 0.52, 1.0, 2.0, 2.0, 9.81, 10.0),
            (-0.3, 0.09, 2.0, -1.0, 1.0, 9.81, 20.0),
            (0.8, 0.3, -1.5, -1.1, 0.5, 1.62, 5.0),
        ],
        mistakes=[
            Mistake(
                "no-cure",
                _bead(0.0, 0.0),
                "This is right on the wire, but it does nothing to bring a bead back to it.",
            ),
            Mistake(
                "cure-reversed",
                _bead(-2.0, -1.0),
                "These terms push an error further out. They change sign on moving to γ's side.",
            ),
            Mistake(
                "undamped-cure",
                _bead(damping=0.0),
                "With a spring and no damper, the error would swing for ever.",
            ),
            Mistake(
                "gamma-left-out",
                _bead(curved=False),
                "The cure is added to γ, and does not replace it: the wire is still curved.",
            ),
        ],
        hints=[
            r"Work out $\varphi$ and $\dot\varphi$ from the state. Do not assume that they are zero.",
            r"The two equations of motion stay as they are. Only the right side of $G\ddot q = \gamma$ changes.",
            r"Solve the 3 by 3 system for $\ddot x$, $\ddot y$ and $\lambda$, and return the first two.",
        ],
    ),
    ExpressionQuestion(
        id="winched-cable-tension",
        title="Winding in a swinging load",
        figure=lesson10.winched_load,
        level=3,
        section="A constraint that moves",
        text=r"""
        A crane's load of mass $m$ swings on a light cable, while a winch pulls the cable in through
        a fixed eye at the constant speed $u$. So $l = l_0 - ut$ of it hangs below. With $x$ and
        $y$ measured to the right and upward from the eye, find the cable's tension. Give it in
        terms of the position, the velocity, $u$ and the present length $l$, with no acceleration.
        """,
        symbols=[X, Y, MASS, GRAVITY],
        # The constraint ties l and u to the state, so an answer may use them or do without.
        shorthand={
            ck.Variable(l, "m", "hanging length"): reach,
            ck.Variable(u, "m/s", "winding speed"): -reach.diff(t),
        },
        reference=m * (speed_squared - u**2 - g * y) / l,
        mistakes=[
            Mistake(
                "length-frozen",
                m * (speed_squared - g * y) / l,
                "That is the tension for a fixed length. A load wound straight up at a steady "
                "speed should need only its weight.",
            ),
            Mistake(
                "multiplier-is-force",
                -m * (speed_squared - u**2 - g * y) / (2 * l**2),
                "That is the multiplier of a squared length, which is not yet a force.",
                "The multiplier is a force",
            ),
            Mistake(
                "winding-sign",
                m * (speed_squared + u**2 - g * y) / l,
                "Only the speed across the cable bends the load's path. Check the sign of the "
                "term that comes from the changing length.",
            ),
            Mistake(
                "gravity-sign",
                m * (speed_squared - u**2 + g * y) / l,
                "The height counts upward from the eye, so it is negative for a hanging load.",
            ),
        ],
        hints=[
            r"Take $\varphi = x^2 + y^2 - (l_0 - ut)^2$. Its Jacobian is the pendulum's, but its $\gamma$ is not.",
            r"Put the two equations of motion into $\ddot\varphi = 0$, and use $x^2 + y^2 = l^2$.",
            r"Turn $\lambda$ into a tension. Test it on a load that rises straight up at the speed $u$.",
        ],
    ),
]
