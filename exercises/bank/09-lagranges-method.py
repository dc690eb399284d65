"""Exercises for lesson 09: Lagrange's method."""

from collections.abc import Callable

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
from coursekit.course import lesson09
from coursekit.modelling.notation import t

arm = ck.mechanisms.two_link_arm()
theta_1, theta_2, l_1, l_2, tau_1, tau_2 = arm.symbols("theta_1 theta_2 l_1 l_2 tau_1 tau_2")
theta, x, alpha, beta = dynamicsymbols("theta x alpha beta")
m, m_1, m_2, m_r, l, r, a, J_G = sp.symbols("m m_1 m_2 m_r l r a J_G", positive=True)
b, c, k, g = sp.symbols("b c k g", nonnegative=True)
F, omega_2, alpha_2, bend, theta_0 = sp.symbols("F omega_2 alpha_2 theta_2 theta_0", real=True)
omega, v = theta.diff(t), x.diff(t)
GRAVITY = ck.Parameter(g, "m/s^2", "gravity", 9.81)

mast = ck.Model.from_energy(
    [ck.Variable(theta, "rad", "lean angle")],
    kinetic=m * l**2 * omega**2 / 6,
    potential=m * g * l * sp.cos(theta) / 2 + k * theta**2 / 2,
    dissipation=b * omega**2 / 2,
    forces={theta: F * l * sp.cos(theta)},
    parameters=[
        ck.Parameter(m, "kg", "mast mass", 2.0),
        ck.Parameter(l, "m", "mast length", 1.5),
        ck.Parameter(k, "N m/rad", "hinge stiffness", 40.0),
        ck.Parameter(b, "N m s/rad", "hinge damping", 1.5),
        ck.Parameter(F, "N", "force at the tip", 10.0),
        GRAVITY,
    ],
    name="Sprung mast",
    trial=ck.Trial(t_end=4.0),
)
(mast_motion,) = mast.lagrange()
mast_weight = m * g * l * sp.cos(theta) / 2

crane_cross_term = m_2 * l * sp.cos(theta) * v * omega
crane = ck.Model.from_energy(
    [ck.Variable(x, "m", "trolley position"), ck.Variable(theta, "rad", "swing angle")],
    kinetic=(m_1 + m_2) * v**2 / 2 + crane_cross_term + m_2 * l**2 * omega**2 / 2,
    potential=-m_2 * g * l * sp.cos(theta),
    dissipation=c * v**2 / 2,
    forces={x: F},
    parameters=[
        ck.Parameter(m_1, "kg", "trolley mass", 150.0),
        ck.Parameter(m_2, "kg", "load mass", 400.0),
        ck.Parameter(l, "m", "cable length", 5.0),
        ck.Parameter(c, "N s/m", "trolley damping", 100.0),
        ck.Parameter(F, "N", "drive force", 300.0),
        GRAVITY,
    ],
    name="Gantry crane",
    trial=ck.Trial(t_end=8.0, initial={"theta": 0.5}),
)
trolley_law, load_law = crane.lagrange()
drop = l * (1 - sp.cos(theta_0))


def _rod_arm_mass(own: sp.Expr, cross: int = 1) -> sp.Matrix:
    """Return M for uniform links, each with `own` times m l² as the inertia about its centre."""
    upper = (own + sp.Rational(1, 4)) * m_1 * l_1**2 + m_2 * l_1**2
    fore = (own + sp.Rational(1, 4)) * m_2 * l_2**2
    shared = cross * m_2 * l_1 * l_2 * sp.cos(theta_2) / 2
    return sp.Matrix([[upper + fore + 2 * shared, fore + shared], [fore + shared, fore]])


def _telescope(coriolis: int = 2, centrifugal: int = 1) -> Callable[..., tuple[float, float]]:
    """Return the telescopic arm's accelerations, with these factors on its speed terms."""

    def accelerations(
        r: float, r_dot: float, theta_dot: float, F: float, tau: float, m: float, J: float
    ) -> tuple[float, float]:
        return (
            F / m + centrifugal * r * theta_dot**2,
            (tau - coriolis * m * r * r_dot * theta_dot) / (J + m * r**2),
        )

    return accelerations


coupling_torque = m_2 * l_2 * (l_2 + l_1 * sp.cos(bend)) * alpha_2
centrifugal_torque = -m_2 * l_1 * l_2 * sp.sin(bend) * omega_2**2
pull = sp.Matrix([-F * l_1 * sp.sin(alpha), -F * l_2 * sp.sin(beta)])

QUESTIONS = [
    ChoiceQuestion(
        id="choose-generalised-coordinates",
        title="Other coordinates for the arm",
        level=1,
        section="Generalised coordinates",
        text="""
        A two-link arm moves in a plane, and both its joints can turn all the way round. Which of
        these is a set of generalised coordinates that serves for *all* its poses?
        """,
        options=[
            Option(
                "The $x$ and $y$ of the elbow, and the $x$ and $y$ of the hand.",
                "These fix the pose, but are not independent: change one alone and a link stretches.",
            ),
            Option(
                "The $x$ and $y$ of the hand.",
                "The count is right, but most places can be reached in two ways: elbow up or down.",
            ),
            Option(
                "The angle of each link from the horizontal.",
                "They fix every part, and either can change while the other is held.",
                correct=True,
            ),
            Option(
                "The shoulder's angle, and the height of the elbow.",
                "The first decides the second, and neither says where the forearm points.",
            ),
        ],
        hints=[
            "There are two tests. Do the numbers fix every part? Can each change by itself?",
            "Hold your shoulder and your hand in place. Is there another place for your elbow?",
        ],
    ),
    ExpressionQuestion(
        id="mast-lagrangian",
        title="The Lagrangian of a sprung mast",
        figure=lesson09.sprung_mast,
        level=1,
        section="The pendulum",
        text=r"""
        A mast is a uniform bar of mass $m$ and length $l$, hinged at its foot. It leans by $\theta$
        from upright. A torsion spring $k$ at the hinge is relaxed at $\theta = 0$. Give $L = T - V$,
        measuring heights from the hinge. A uniform bar has the inertia $ml^2/12$ about its centre.
        """,
        model=mast,
        symbols="theta m l k g",
        reference=mast.kinetic - mast.potential,
        mistakes=[
            Mistake(
                "energies-added",
                mast.kinetic + mast.potential,
                "That is the total energy. The Lagrangian is a difference.",
            ),
            Mistake(
                "hanging-mast",
                mast.kinetic - mast.potential + 2 * mast_weight,
                "This mast stands above its hinge, so it loses potential energy as it leans.",
            ),
            Mistake(
                "turning-only",
                m * l**2 * omega**2 / 24 - mast.potential,
                "The bar turns about its centre, but that centre is moving too.",
                "A connecting rod with mass",
            ),
            Mistake(
                "travelling-only",
                m * l**2 * omega**2 / 8 - mast.potential,
                "The bar's centre moves, but the bar also turns about it.",
                "A connecting rod with mass",
            ),
            Mistake(
                "mass-at-tip",
                m * l**2 * omega**2 / 2 - mast.potential - mast_weight,
                "That is a point mass at the tip. This mast's mass is spread along its length.",
                "A connecting rod with mass",
            ),
            Mistake(
                "other-datum",
                mast.kinetic - mast.potential + m * g * l / 2,
                "This gives the right motion, but it measures the height from where the centre "
                "is when upright. The question measures it from the hinge.",
            ),
        ],
        hints=[
            "The bar's centre travels on a circle, and the bar also turns about its centre.",
            "$V$ has two parts: the spring's, and the weight times the height of the centre.",
        ],
    ),
    EquationQuestion(
        id="mast-eom",
        title="The mast, pulled sideways",
        figure=lesson09.sprung_mast,
        section="Generalised forces",
        text=r"""
        A mast is a uniform bar of mass $m$ and length $l$, hinged at its foot, with a torsion
        spring $k$ that is relaxed when it is upright. The hinge has viscous damping $b$.
        A force $F$ pulls its tip to the right,
        and stays horizontal. With $\theta$ positive for a lean to the right, give the equation of
        motion. Do not assume that $\theta$ is small.
        """,
        model=mast,
        symbols="theta m l k b g F",
        reference=mast_motion,
        mistakes=[
            Mistake(
                "force-across-mast",
                sp.Eq(mast.residuals[0] + mast.forces[theta], F * l),
                "The force stays horizontal, so it has less leverage the more the mast leans.",
            ),
            Mistake(
                "force-for-torque",
                sp.Eq(mast.residuals[0] + mast.forces[theta], F),
                "The generalised force on an angle is a torque. Find it from the force's power.",
            ),
            Mistake(
                "height-for-reach",
                sp.Eq(mast.residuals[0] + mast.forces[theta], F * l * sp.sin(theta)),
                "A horizontal pull has its greatest leverage when the mast is upright.",
            ),
            Mistake(
                "gravity-restores",
                mast_motion.subs(g, -g),
                "Gravity tips this mast further over. Only the spring brings it back.",
            ),
            Mistake(
                "rayleigh-without-half",
                mast_motion.subs(b, 2 * b),
                "Rayleigh's function is only half of the power lost.",
            ),
        ],
        hints=[
            "You have $L$ already. What is left to find is $D$ and $Q$.",
            r"The tip is $l\sin\theta$ to the right of the hinge. Write the power of $F$, and read "
            r"off the coefficient of $\dot\theta$.",
        ],
    ),
    ExpressionQuestion(
        id="uneven-rod-inertia",
        title="A real connecting rod",
        figure=ck.mechanisms.crank_slider,
        pose={"theta": 1.2},
        section="A connecting rod with mass",
        text=r"""
        A real connecting rod is thicker at the crank's end. It has the mass $m_r$ and the length $l$
        between its pins. Its centre of mass $G$ lies on the line between them, at the distance $a$
        from the *crank* pin, and its inertia about $G$ is $J_G$. The crank's radius is $r$. How much
        does the rod add to $J_\mathrm{eq}$ at a dead centre?
        """,
        symbols=[
            ck.Variable(m_r, "kg", "rod mass"),
            ck.Variable(J_G, "kg m^2", "rod inertia about G"),
            ck.Variable(l, "m", "rod length"),
            ck.Variable(a, "m", "crank pin to G"),
            ck.Variable(r, "m", "crank radius"),
        ],
        assume=[a < l, r < l],
        reference=(m_r * (l - a) ** 2 + J_G) * r**2 / l**2,
        mistakes=[
            Mistake(
                "wrong-end",
                (m_r * a**2 + J_G) * r**2 / l**2,
                "It is the slider's end that stands still at a dead centre. How far is G from that?",
            ),
            Mistake(
                "no-turning",
                m_r * (l - a) ** 2 * r**2 / l**2,
                "That is the travel of G alone. At a dead centre the rod is also turning.",
            ),
            Mistake(
                "turns-with-crank",
                m_r * (l - a) ** 2 * r**2 / l**2 + J_G,
                "The rod does not turn as fast as the crank, so its inertia must be reflected too.",
            ),
        ],
        hints=[
            r"At a dead centre one end of the rod is at rest, and the other moves across it at $r\dot\theta$.",
            r"Find $\dot\phi$ and $v_G$, and write the rod's $T$ as $\tfrac12(\ldots)\dot\theta^2$.",
            "Test your result on the lesson's uniform rod, with $a = l/2$ and $J_G = m_rl^2/12$.",
        ],
    ),
    ExpressionQuestion(
        id="absolute-angle-forces",
        title="The same motors, in other coordinates",
        figure=lesson09.arm_in_absolute_angles,
        section="Generalised forces",
        text=r"""
        Describe the arm by the angles $\alpha$ of the upper arm and $\beta$ of the forearm, *both*
        anticlockwise from the horizontal. The shoulder's motor acts between the ground and the upper
        arm with $\tau_1$. The elbow's acts between the two links, and turns the forearm with
        $\tau_2$. Both count anticlockwise. A horizontal force $F$ pulls the hand to the right. Give the
        generalised forces from these three as a list of two expressions, $[Q_\alpha, Q_\beta]$.
        """,
        model=arm,
        symbols=[
            ck.Variable(alpha, "rad", "upper arm's angle"),
            ck.Variable(beta, "rad", "forearm's angle"),
            "l_1",
            "l_2",
            "tau_1",
            "tau_2",
            ck.Variable(F, "N", "force on the hand"),
        ],
        reference=sp.Matrix([tau_1 - tau_2, tau_2]) + pull,
        mistakes=[
            Mistake(
                "no-reaction",
                sp.Matrix([tau_1, tau_2]) + pull,
                "If α grows while β is held, the elbow's motor is turned too, and so it does work.",
            ),
            Mistake(
                "whole-lever",
                sp.Matrix([tau_1 - tau_2 + pull[1], tau_2]) + pull,
                "If α grows while β is held, the forearm keeps its direction. The hand then moves "
                "only as far as the elbow does.",
            ),
            Mistake(
                "pull-sign",
                sp.Matrix([tau_1 - tau_2, tau_2]) - pull,
                "In the drawn pose, turning either link anticlockwise moves the hand against F.",
            ),
        ],
        hints=[
            r"Write the total power in terms of $\dot\alpha$ and $\dot\beta$, and collect the two.",
            "A motor's power is its torque times the speed of one side *relative to* the other.",
            r"The hand is $l_1\cos\alpha + l_2\cos\beta$ to the right of the shoulder.",
        ],
    ),
    NumberQuestion(
        id="hold-the-shoulder",
        title="Keeping the shoulder still",
        figure=ck.mechanisms.two_link_arm,
        section="Reading the terms",
        text=r"""
        The lesson's arm, with point masses at the elbow and the hand, works in a level plane. Its
        elbow is making a fast move, with the speed $\omega_2 = \dot\theta_2$ and the acceleration
        $\alpha_2 = \ddot\theta_2$. What torque $\tau_1$ keeps the shoulder perfectly still at this
        instant? Angles and torques count anticlockwise, and $\theta_2$ from the upper arm.
        """,
        given=[
            ck.Parameter(m_1, "kg", "elbow mass", 4.0),
            ck.Parameter(m_2, "kg", "hand mass", 2.5),
            ck.Parameter(l_1, "m", "upper arm", 0.5),
            ck.Parameter(l_2, "m", "forearm", 0.35),
            ck.Parameter(bend, "rad", "elbow angle", 1.0),
            ck.Parameter(omega_2, "rad/s", "elbow speed", 5.0),
            ck.Parameter(alpha_2, "rad/s^2", "elbow acceleration", 8.0),
        ],
        vary="m_1 m_2 l_1 alpha_2",
        reference=coupling_torque + centrifugal_torque,
        unit="N m",
        positive="anticlockwise",
        mistakes=[
            Mistake(
                "no-speed-term",
                coupling_torque,
                "Even at a steady speed the circling hand pulls on the elbow, and that pull has a "
                "moment about the shoulder.",
            ),
            Mistake(
                "no-coupling",
                centrifugal_torque,
                "The elbow's acceleration is felt at the shoulder too, through the mass matrix.",
            ),
            Mistake(
                "speed-term-sign",
                coupling_torque - centrifugal_torque,
                "The circling hand pulls outwards along the forearm. Which way does that turn the "
                "upper arm, and which way must the motor answer?",
            ),
        ],
        hints=[
            r"Take the first row of the arm's equations, with $\dot\theta_1 = \ddot\theta_1 = 0$ and $g = 0$.",
            r"Two terms survive: one in $\ddot\theta_2$, and one in $\dot\theta_2^2$.",
        ],
    ),
    ExpressionQuestion(
        id="uniform-links-mass-matrix",
        title="An arm made of bars",
        figure=ck.mechanisms.two_link_arm,
        level=3,
        section="Reading the terms",
        text=r"""
        Take the point masses off the arm, and make its links uniform bars: the upper arm of mass
        $m_1$ and length $l_1$, and the forearm of mass $m_2$ and length $l_2$. As in the lesson,
        $\theta_1$ counts from the horizontal and $\theta_2$ from the upper arm, both anticlockwise.
        Give the matrix $M$ for which $T = \tfrac12\dot q^\mathsf{T}M\dot q$, with
        $q = (\theta_1, \theta_2)$.
        """,
        model=arm,
        symbols=[
            "theta_1",
            "theta_2",
            "l_1",
            "l_2",
            ck.Variable(m_1, "kg", "upper arm's mass"),
            ck.Variable(m_2, "kg", "forearm's mass"),
        ],
        reference=_rod_arm_mass(sp.Rational(1, 12)),
        mistakes=[
            Mistake(
                "points-at-centres",
                _rod_arm_mass(sp.S.Zero),
                "You have put each bar's mass at its centre. A bar also turns about that centre.",
                "A connecting rod with mass",
            ),
            Mistake(
                "travel-counted-twice",
                _rod_arm_mass(sp.Rational(1, 3)),
                "If you count the travel of a bar's centre, use its inertia about that centre. "
                "The inertia about its end already includes some travel.",
                "A connecting rod with mass",
            ),
            Mistake(
                "no-cross-term",
                _rod_arm_mass(sp.Rational(1, 12), cross=0),
                "The shoulder must feel more inertia with the arm stretched out than folded. Add "
                "the velocities first, and square afterwards.",
                "Break it on purpose",
            ),
            Mistake(
                "half-kept",
                _rod_arm_mass(sp.Rational(1, 12)) / 2,
                "The factor of a half in T stays outside the matrix.",
            ),
        ],
        hints=[
            r"Each bar has $\tfrac12 mv_G^2 + \tfrac12 J_G\omega^2$, with $J_G = ml^2/12$.",
            r"The forearm turns at $\dot\theta_1 + \dot\theta_2$. Its centre moves like the "
            r"lesson's hand, with $l_2/2$ for $l_2$.",
            r"$M_{ij} = \partial^2T/\partial\dot q_i\,\partial\dot q_j$, which `sp.hessian(T, speeds)` works out.",
        ],
    ),
    FunctionQuestion(
        id="telescopic-arm-accelerations",
        title="An arm that extends",
        figure=lesson09.telescopic_arm,
        section="A model of your own",
        text=r"""
        An arm turns in a level plane, driven by a torque $\tau$ in the direction of $\theta$. Its
        sleeve has the inertia $J$ about the axis. A ram pushes a point mass $m$ outwards along the
        arm with the force $F$, and $r$ is that mass's distance from the axis. There is no friction.
        Write a function that returns the pair $(\ddot r, \ddot\theta)$.
        """,
        signature="accelerations(r, r_dot, theta_dot, F, tau, m, J)",
        reference=_telescope(),
        cases=[
            (0.5, 0.0, 0.0, 6.0, 2.0, 3.0, 0.25),
            (0.8, 0.0, 3.0, 0.0, 0.0, 2.0, 0.4),
            (0.6, -0.7, 2.0, -10.0, 0.0, 4.0, 0.3),
            (1.1, 0.9, -1.5, 5.0, 3.0, 1.5, 0.8),
        ],
        mistakes=[
            Mistake(
                "no-coriolis",
                _telescope(coriolis=0),
                "The inertia about the axis changes as the arm extends, and d/dt acts on it too.",
            ),
            Mistake(
                "half-coriolis",
                _telescope(coriolis=1),
                "Look again at the rate at which r² changes.",
            ),
            Mistake(
                "no-centrifugal",
                _telescope(centrifugal=0),
                "The kinetic energy depends on r itself, so ∂L/∂r is not zero.",
            ),
            Mistake(
                "centrifugal-sign",
                _telescope(centrifugal=-1),
                "With the ram off, a mass on a spinning arm slides outwards.",
            ),
        ],
        hints=[
            r"The mass moves at $\dot r$ along the arm and at $r\dot\theta$ across it. There is no $V$.",
            r"In $\frac{d}{dt}(\partial T/\partial\dot\theta)$, remember that $r$ changes with time.",
        ],
    ),
    ExpressionQuestion(
        id="gantry-lagrangian",
        title="The Lagrangian of a crane",
        figure=lesson09.gantry_crane,
        section="The two-link arm",
        text=r"""
        A trolley of mass $m_1$ runs on a level rail, at the position $x$ to the right. A point mass
        $m_2$ hangs from it on a light, taut cable of fixed length $l$. The cable's angle $\theta$
        counts from straight down, and is positive with the load to the right. Give $L = T - V$, with
        $V = 0$ when the load is level with the top of its cable.
        """,
        model=crane,
        symbols="x theta m_1 m_2 l g",
        reference=crane.kinetic - crane.potential,
        mistakes=[
            Mistake(
                "no-cross-term",
                crane.kinetic - crane_cross_term - crane.potential,
                "The load has the trolley's velocity plus that of its swing. Add them first, and "
                "square afterwards.",
                "Break it on purpose",
            ),
            Mistake(
                "speeds-added",
                m_1 * v**2 / 2 + m_2 * (v + l * omega) ** 2 / 2 - crane.potential,
                "The trolley's velocity and the swing's are parallel only with the cable "
                "vertical. Add them as vectors.",
            ),
            Mistake(
                "fixed-pivot",
                m_1 * v**2 / 2 + m_2 * l**2 * omega**2 / 2 - crane.potential,
                "The load is carried along by the trolley, even when it does not swing.",
            ),
            Mistake(
                "gravity-sign",
                crane.kinetic + crane.potential,
                "The load hangs below the level where V = 0, and L is T minus V. Check both signs.",
            ),
            Mistake(
                "other-datum",
                crane.kinetic - crane.potential - m_2 * g * l,
                "This gives the right motion, but it has V = 0 at the load's lowest point. The "
                "question puts it at the top of the cable.",
            ),
        ],
        hints=[
            "Write the load's position in fixed axes first, and then differentiate it.",
            r"The load is at $(x + l\sin\theta,\ -l\cos\theta)$.",
        ],
    ),
    EquationQuestion(
        id="gantry-eom",
        title="The crane's equations of motion",
        figure=lesson09.gantry_crane,
        section="The two-link arm",
        text=r"""
        A trolley of mass $m_1$ at $x$ carries a load $m_2$ on a cable of length $l$, as drawn.
        A force $F$ drives the trolley to the right, and the rail resists it with viscous damping
        $c$. The cable swings freely. Give the two equations of motion, for swings of any size.
        """,
        model=crane,
        symbols="x theta m_1 m_2 l c g F",
        reference=[trolley_law, load_law],
        mistakes=[
            Mistake(
                "no-centrifugal",
                [sp.Eq(trolley_law.lhs + m_2 * l * sp.sin(theta) * omega**2, F), load_law],
                "In the trolley's equation, d/dt acts on cos θ as well as on the speeds.",
            ),
            Mistake(
                "no-position-derivative",
                [trolley_law, sp.Eq(load_law.lhs - m_2 * l * sp.sin(theta) * v * omega, 0)],
                "A steady travel of the trolley cannot affect the swing. T depends on θ, so it "
                "has a share in ∂L/∂θ.",
            ),
            Mistake(
                "pivot-at-rest",
                [trolley_law, sp.Eq(load_law.lhs - m_2 * l * sp.cos(theta) * v.diff(t), 0)],
                "That is a pendulum on a fixed pivot. When the trolley accelerates, the load is "
                "left behind: coupling works both ways.",
                "Reading the terms",
            ),
            Mistake(
                "force-on-load",
                [trolley_law, sp.Eq(load_law.lhs, F * l * sp.cos(theta))],
                "F acts on the trolley. If only θ changes, it does no work.",
                "Generalised forces",
            ),
        ],
        hints=[
            r"Here $D = \tfrac12 c\dot x^2$. The power of $F$ gives both generalised forces.",
            r"In the equation for $\theta$, two terms in $\dot x\dot\theta$ should cancel.",
            r"Test your result: with $\ddot x = 0$, the second equation must be the pendulum's.",
        ],
    ),
    NumberQuestion(
        id="gantry-recoil-speed",
        title="The trolley's brake is off",
        figure=lesson09.gantry_crane,
        level=3,
        section="Why one joint moves the other",
        text=r"""
        The crane's trolley in the drawing rolls freely, with no drive or damping. The load is pulled aside to
        $\theta_0$, and everything is released from rest. What is the greatest speed that the trolley
        reaches? Find it from two conserved quantities, or build the crane with
        `ck.Model.from_energy` and simulate it. Better still, do both.
        """,
        given=[
            ck.Parameter(m_1, "kg", "trolley mass", 150.0),
            ck.Parameter(m_2, "kg", "load mass", 400.0),
            ck.Parameter(l, "m", "cable length", 5.0),
            ck.Parameter(theta_0, "rad", "starting angle", 0.6),
            GRAVITY,
        ],
        vary="m_1 m_2 l theta_0",
        reference=m_2 * sp.sqrt(2 * g * drop / (m_1 * (m_1 + m_2))),
        unit="m/s",
        positive="any",
        mistakes=[
            Mistake(
                "load-takes-all",
                m_2 / m_1 * sp.sqrt(2 * g * drop),
                "The load cannot have all the energy of its fall. The trolley takes a share.",
            ),
            Mistake(
                "trolley-takes-all",
                sp.sqrt(2 * m_2 * g * drop / m_1),
                "The trolley cannot have all the energy. The load is moving too, the other way.",
            ),
            Mistake(
                "speed-of-load",
                sp.sqrt(2 * g * drop * m_1 / (m_1 + m_2)),
                "That is the load's speed at the bottom. The lighter trolley moves faster.",
            ),
            Mistake(
                "fixed-pivot-swing",
                m_2 / (m_1 + m_2) * sp.sqrt(2 * g * drop),
                "The cable does not swing as it would from a fixed pivot. Find its speed from the "
                "energy of the whole crane.",
            ),
        ],
        hints=[
            "Which coordinate is missing from $L$? Its momentum starts at zero, and stays there.",
            "The trolley is fastest as the load passes under it. There both move horizontally.",
            "Write the momentum and the energy at that instant, with two unknown speeds.",
        ],
    ),
]
