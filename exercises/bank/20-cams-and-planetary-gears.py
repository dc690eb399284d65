"""Exercises for lesson 20: cams and planetary gears."""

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
from coursekit.modelling.notation import t

theta, x, theta_s, theta_r, theta_c, theta_p = dynamicsymbols(
    "theta x theta_s theta_r theta_c theta_p"
)
H, beta, omega, alpha, e, x_0, F_0 = sp.symbols("H beta omega alpha e x_0 F_0", positive=True)
J, m, k, g, J_r, J_c, J_p, m_p = sp.symbols("J m k g J_r J_c J_p m_p", positive=True)
r_s, r_p, r_r, r_1, r_2, N_s, N_r = sp.symbols("r_s r_p r_r r_1 r_2 N_s N_r", positive=True)
tau, tau_s, omega_c, omega_r = sp.symbols("tau tau_s omega_c omega_r", real=True)
F_top = sp.Symbol("F_top", positive=True)

SUN = ck.Parameter(r_s, "m", "sun radius", 0.03)
PLANET = ck.Parameter(r_p, "m", "planet radius", 0.02)
RING = ck.Variable(r_r, "m", "ring radius")
TURNED = {"theta_s": 0.0, "theta_c": 2.4}


def _cam(name: str, lift: sp.Expr, pointed: bool, *more: ck.Parameter) -> ck.Mechanism:
    """Return a cam under an upright follower, which a spring and its weight hold down."""
    ground = ck.Ground({"O": (0, 0), "G": (0, 0.04)})
    cam, follower = ck.Body("cam", inertia=J, angle=theta), ck.Body("follower", m)
    return ck.Mechanism(
        name,
        [
            ck.Parameter(J, "kg m^2", "cam inertia", 1e-3),
            ck.Parameter(m, "kg", "follower mass", 0.5),
            ck.Parameter(k, "N/m", "spring stiffness", 2000.0),
            ck.Parameter(x_0, "m", "spring's first squeeze", 0.01),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
            ck.Parameter(tau, "N m", "shaft torque", 1.0),
            *more,
        ],
        bodies=[cam, follower],
        joints=[
            ck.Pin("O", ground, cam),
            ck.Guide("G", ground, follower, along=(0, 1), travel=x),
            ck.Cam("A", cam, follower, lift, pointed=pointed, force=sp.Symbol("N")),
        ],
        loads=[ck.Torque(cam, tau), ck.Spring(k, rest=-x_0, along=x), ck.Gravity(g)],
        free=[theta],
        trial=ck.Trial(t_end=0.2, initial={"theta": 1.0}),
    )


@cache
def pointed_cam() -> ck.Mechanism:
    """Return a cam with one lobe, under a pointed follower."""
    lift = sp.Piecewise((0.01 * (1 - sp.cos(2 * theta)), sp.sin(theta) > 0), (0, True))
    return _cam("Cam and follower", lift, True)


def _gears(name: str, steps: tuple[sp.Expr, sp.Expr], *sizes: ck.Parameter) -> ck.Mechanism:
    """Return a set with its ring held. The planet meets the sun at one radius, the ring at the other."""
    ground = ck.Ground({"O": (0, 0), "C": (0, 0)})
    sun = ck.Body("sun", inertia=1e-4, angle=theta_s)
    pins = {"C": (0, 0), "P": (r_s + steps[0], 0)}
    carrier = ck.Body("carrier", inertia=5e-4, points=pins, angle=theta_c)
    planet = ck.Body("planet", 0.1, 2e-5, angle=theta_p)
    return ck.Mechanism(
        name,
        [SUN, *sizes, ck.Parameter(tau_s, "N m", "motor torque", 0.01)],
        bodies=[sun, carrier, planet],
        joints=[
            ck.Pin("O", ground, sun),
            ck.Pin("C", ground, carrier),
            ck.Pin("P", carrier, planet),
            ck.Gears("S", sun, planet, (r_s, steps[0])),
            ck.Gears("R", ground["O"], planet, (r_s + sum(steps), steps[1]), inside=True),
        ],
        loads=[ck.Torque(sun, tau_s)],
        free=[theta_s],
    )


@cache
def stepped() -> ck.Mechanism:
    """Return a set whose planet is two gears in one piece."""
    large = ck.Parameter(r_1, "m", "larger planet radius", 0.036)
    small = ck.Parameter(r_2, "m", "smaller planet radius", 0.018)
    return _gears("A stepped planet", (r_1, r_2), large, small)


@cache
def planetary() -> ck.Mechanism:
    """Return a set whose sun, ring and carrier can all turn, with one planet to stand for all."""
    axis = ck.Ground({"O": (0, 0)})["O"]
    sun = ck.Body("sun", inertia=1e-4, angle=theta_s)
    ring = ck.Body("ring", inertia=2e-3, angle=theta_r)
    pins = {"O_c": (0, 0), "P": (r_s + r_p, 0)}
    carrier = ck.Body("carrier", inertia=5e-4, points=pins, angle=theta_c)
    planet = ck.Body("planet", 0.1, 2e-5, angle=theta_p)
    return ck.Mechanism(
        "A planetary set",
        [SUN, PLANET],
        bodies=[sun, carrier, ring, planet],
        joints=[
            ck.Pin("O_s", axis, sun),
            ck.Pin("O_r", axis, ring),
            ck.Pin("O_c", axis, carrier),
            ck.Pin("P", carrier, planet),
            ck.Gears("S", sun, planet, (r_s, r_p)),
            ck.Gears("R", ring, planet, (r_s + 2 * r_p, r_p), inside=True),
        ],
        free=[theta_s, theta_c],
        trial=ck.Trial(initial=TURNED),
    )


def _push(
    theta: float, omega: float, H: float, beta: float, m: float, k: float, F_0: float
) -> float:
    """Return the upward push in a polynomial rise."""
    u = theta / beta
    height, curve = 10 * u**3 - 15 * u**4 + 6 * u**5, 60 * u - 180 * u**2 + 120 * u**3
    return F_0 + k * H * height + m * H * curve * (omega / beta) ** 2


eccentric = _cam(
    "Eccentric cam", e * (1 - sp.cos(theta)), False, ck.Parameter(e, "m", "eccentricity", 0.012)
)
reducer = _gears("A planetary set with its ring held", (r_p, r_p), PLANET)

gain = e * sp.sin(theta)
inertia_term = (J + m * gain**2) * theta.diff(t, 2)
speed_term = m * gain * gain.diff(theta) * theta.diff(t) ** 2
hold_down = k * (x_0 + e * (1 - sp.cos(theta))) + m * g
harmonic_peak = m * H * (sp.pi * omega / beta) ** 2 / 2

ring_radius = r_s + 2 * r_p
carrier_gain, planet_gain = ring_radius / (2 * (r_s + r_p)), ring_radius / (2 * r_p)
rotors = J_r + J_c * carrier_gain**2
orbit = m_p * (ring_radius / 2) ** 2

pump_diagram = DiagramQuestion(
    id="a",
    title="",
    section="Lift-off",
    text="Draw the free-body diagram of the follower. You may leave out what the guide exerts.",
    model=eccentric,
    bodies=["follower"],
    hints=[
        "The follower touches the cam, its guide and the spring. It also has a weight.",
        "A smooth cam pushes at right angles to the flat face. The spring is squeezed by $x_0 + x$.",
    ],
)

QUESTIONS = [
    ChoiceQuestion(
        id="cam-law-with-a-jump",
        title="A gentle law that knocks",
        figure=pointed_cam,
        level=1,
        section="Three laws for a rise",
        text=r"""
        A cam lifts its follower from one dwell to another by the harmonic law,
        $f = \tfrac12 H\,(1 - \cos(\pi\theta/\beta))$. At speed the follower rings. A cycloidal cam with the same
        $H$ and $\beta$ runs more quietly. Why?
        """,
        options=[
            Option(
                "The cycloidal law has a lower peak acceleration.",
                "Its peak is higher, by the factor 4/π. Look at the ends of the rise.",
            ),
            Option(
                "The harmonic law makes the follower's speed jump as the rise begins.",
                "The harmonic speed is a sine, which starts from zero. Differentiate once more.",
            ),
            Option(
                "The harmonic law makes the follower's acceleration jump as the rise begins.",
                "A jump in acceleration is a jump in force, which sets a springy follower ringing.",
                correct=True,
            ),
            Option(
                "The cycloidal law has a lower peak speed.",
                "Its peak speed is higher, and it is a change of force that starts a vibration.",
            ),
        ],
        hints=[
            "In a dwell, the follower's speed and acceleration are both zero.",
            r"Find $f'$ and $f''$ at $\theta = 0$, and compare them with the dwell's.",
        ],
    ),
    ExpressionQuestion(
        id="cubic-rise-acceleration",
        title="A cubic rise",
        figure=pointed_cam,
        level=1,
        section="Three laws for a rise",
        text=r"""
        A cam turns at the steady speed $\omega$. It lifts its follower by $x = H\,(3u^2 - 2u^3)$, where
        $u = \theta/\beta$ goes from 0 to 1. Find the acceleration $\ddot x$ just after the rise begins.
        """,
        symbols=[
            ck.Variable(H, "m", "lift"),
            ck.Variable(beta, "rad", "angle of the rise"),
            ck.Variable(omega, "rad/s", "shaft speed"),
        ],
        reference=6 * H * omega**2 / beta**2,
        mistakes=[
            Mistake(
                "rise-angle-left-out",
                6 * H * omega**2,
                "The same lift in a shorter angle must take more acceleration. How fast does u change?",
            ),
            Mistake(
                "rise-angle-once",
                6 * H * omega**2 / beta,
                "Each of the two derivatives brings out the whole rate of change of u.",
            ),
            Mistake(
                "derivative-by-angle",
                6 * H / beta**2,
                "That is the second derivative by the angle. An acceleration is one by time.",
            ),
        ],
        hints=[
            r"At a steady speed, $u = \omega t/\beta$.",
            "Differentiate twice by $t$, and only then put $u = 0$.",
        ],
    ),
    NumberQuestion(
        id="cam-base-radius",
        title="How small a cam?",
        figure=pointed_cam,
        section="The pressure angle",
        text=r"""
        A pointed follower slides on a line through its cam's axis. Its rise is cycloidal:
        $f = H\,(u - \sin(2\pi u)/2\pi)$, with $u = \theta/\beta$. What radius of base circle gives the
        pressure angle $\alpha$ halfway through the rise?
        """,
        given=[
            ck.Parameter(H, "m", "lift", 0.024),
            ck.Parameter(beta, "rad", "angle of the rise", 1.6),
            ck.Parameter(alpha, "rad", "pressure angle", 0.44),
        ],
        vary="H beta",
        reference=2 * H / (beta * sp.tan(alpha)) - H / 2,
        unit="m",
        mistakes=[
            Mistake(
                "radius-at-the-tip",
                2 * H / (beta * sp.tan(alpha)),
                "That is the cam's radius under the tip, and the follower has already risen part of the way.",
            ),
            Mistake(
                "mean-slope",
                H / (beta * sp.tan(alpha)) - H / 2,
                "That uses the mean slope of the rise. The middle is its steepest part.",
            ),
            Mistake(
                "sine-for-tangent",
                2 * H / (beta * sp.sin(alpha)) - H / 2,
                "The lift and the sideways travel are the two short sides of the ramp's triangle.",
            ),
        ],
        hints=[
            r"Find $f$ and $f' = df/d\theta$ at $u = \tfrac12$.",
            r"The tip rises by $f'\,d\theta$, while $(r_b + f)\,d\theta$ of cam passes under it.",
        ],
    ),
    FunctionQuestion(
        id="polynomial-cam-push",
        title="The push, as a function",
        figure=pointed_cam,
        section="Lift-off",
        text=r"""
        A cam turns at the steady speed $\omega$, and lifts a follower of mass $m$ by
        $x = H\,(10u^3 - 15u^4 + 6u^5)$, with $u = \theta/\beta$. The spring and the weight together press
        down with $F_0 + kx$. Write a function that returns the upward push which the follower needs from the
        cam, for $0 \le \theta \le \beta$. Let it be negative where the cam would have to pull.
        """,
        signature="push(theta, omega, H, beta, m, k, F_0)",
        reference=_push,
        cases=[
            (0.4, 50.0, 0.02, 2.0, 0.5, 2000.0, 25.0),
            (1.2, 120.0, 0.015, 1.5, 0.3, 3000.0, 20.0),
            (0.9, 0.0, 0.01, 2.4, 1.2, 5000.0, 40.0),
            (1.1, 70.0, 0.03, 1.8, 0.8, 1500.0, 60.0),
        ],
        mistakes=[
            Mistake(
                "static-push",
                lambda theta, omega, H, beta, m, k, F_0: _push(theta, 0, H, beta, m, k, F_0),
                "That is the push at a crawl. The cam must also accelerate the follower.",
            ),
            Mistake(
                "rise-angle-left-out",
                lambda theta, omega, H, beta, m, k, F_0: _push(
                    theta, omega * beta, H, beta, m, k, F_0
                ),
                "The fraction u does not change at the rate ω. Each derivative brings out β too.",
                "Three laws for a rise",
            ),
            Mistake(
                "inertia-sign",
                lambda theta, omega, H, beta, m, k, F_0: _push(theta, omega, H, beta, -m, k, F_0),
                "A follower that accelerates upward needs more push from the cam, not less.",
            ),
        ],
        hints=[
            r"Newton's law for the follower is $m\ddot x = F - F_0 - kx$.",
            r"Differentiate the polynomial twice by $u$. Each derivative by time adds a factor $\omega/\beta$.",
        ],
    ),
    NumberQuestion(
        id="harmonic-cam-preload",
        title="The spring that keeps it on",
        figure=pointed_cam,
        section="The spring that prevents it",
        text=r"""
        A cam turns at the steady speed $\omega$. Its rise is harmonic,
        $x = \tfrac12 H\,(1 - \cos(\pi\theta/\beta))$, and its return is the mirror image. The spring and
        the weight together press down with $F_0 + kx$. What is the least preload $F_0$ that
        keeps the follower on the cam?
        """,
        given=[
            ck.Parameter(H, "m", "lift", 0.012),
            ck.Parameter(beta, "rad", "angle of the rise", 1.4),
            ck.Parameter(omega, "rad/s", "shaft speed", 120.0),
            ck.Parameter(m, "kg", "follower mass", 0.3),
            ck.Parameter(k, "N/m", "spring stiffness", 4000.0),
        ],
        vary="H m k",
        reference=harmonic_peak - k * H,
        unit="N",
        mistakes=[
            Mistake(
                "weight-counted-again",
                harmonic_peak - k * H - 9.81 * m,
                "The preload already includes the weight.",
            ),
            Mistake(
                "spring-not-squeezed",
                harmonic_peak,
                "That is all the force needed at the worst place. By then the spring is squeezed further.",
            ),
            Mistake(
                "spring-sign",
                harmonic_peak + k * H,
                "The extra squeeze of the spring helps to hold the follower down.",
            ),
            Mistake(
                "half-lift",
                harmonic_peak - k * H / 2,
                "Halfway up, this follower has no acceleration. Where does it slow down hardest?",
            ),
        ],
        hints=[
            r"Write the push, $F_0 + kx + m\ddot x$, as a constant plus a multiple of the cosine.",
            "With these numbers it is least at the very end of the rise. Make it zero there.",
        ],
    ),
    EquationQuestion(
        id="eccentric-cam-eom",
        title="A cam with a torque on it",
        figure=eccentric,
        level=3,
        section="Lift-off",
        text=r"""
        A torque $\tau$ turns a round cam that is mounted off centre, so its speed is not steady. Its inertia
        about its axis is $J$, and its weight is negligible. It lifts a flat follower of mass $m$ by
        $x = e\,(1 - \cos\theta)$, against gravity and a spring $k$ that is squeezed by $x_0 + x$. There is no
        friction, and the follower stays on. Give the equation of motion in $\theta$.
        """,
        model=eccentric,
        symbols="theta J m e k x_0 g tau",
        shorthand={ck.Variable(x, "m", "lift"): e * (1 - sp.cos(theta))},
        reference=eccentric.equation("theta"),
        mistakes=[
            Mistake(
                "gain-held-constant",
                sp.Eq(inertia_term + hold_down * gain, tau),
                "The follower accelerates even while the shaft's speed is steady, since the gain changes.",
            ),
            Mistake(
                "steady-shaft",
                sp.Eq(J * theta.diff(t, 2) + speed_term + hold_down * gain, tau),
                "When the shaft speeds up, so does the follower. Its acceleration has a term in θ̈ too.",
            ),
            Mistake(
                "no-first-squeeze",
                sp.Eq(inertia_term + speed_term + hold_down.subs(x_0, 0) * gain, tau),
                "The spring already presses on the follower at its lowest position.",
            ),
        ],
        hints=[
            r"An upward push $F$ on the follower holds the cam back with the torque $F f'$.",
            r"Get $F$ from the follower's law, with $\ddot x = f'\ddot\theta + f''\dot\theta^2$.",
        ],
    ),
    DiagramQuestion(
        id="planet-diagram",
        title="Cut a planet free",
        level=1,
        section="The torque split",
        text=r"""
        A torque $\tau_s$ drives the sun of a planetary set with one planet. The ring is held, and the
        speeds need not be steady. Draw the free-body
        diagrams of the sun and of the planet. Take each tooth force along the tangent.
        """,
        model=reducer,
        bodies=["sun", "planet"],
        pose={"theta_s": 0.0},
        hints=[
            "The planet touches three things: the sun, the ring and the carrier's pin.",
            "A pin gives two components. The force between sun and planet is opposite on the two.",
        ],
    ),
    NumberQuestion(
        id="hub-gear-speed",
        title="A bicycle's hub gear",
        figure=planetary,
        level=1,
        section="Hold each member in turn",
        text="""
        In a bicycle's hub, the sun is fixed to the frame. In top gear the chain turns the carrier, and
        the ring turns the wheel. How fast does the wheel turn? Count the carrier's direction as positive.
        """,
        given=[
            ck.Parameter(N_s, "", "teeth on the sun", 20),
            ck.Parameter(N_r, "", "teeth on the ring", 56),
            ck.Parameter(omega_c, "rad/s", "carrier speed", 15.0),
        ],
        vary="omega_c",
        reference=omega_c * (1 + N_s / N_r),
        unit="rad/s",
        positive="forwards",
        mistakes=[
            Mistake(
                "ratio-upside-down",
                omega_c / (1 + N_s / N_r),
                "The carrier's speed lies between the sun's and the ring's, so the ring is the faster.",
            ),
            Mistake(
                "ring-held",
                omega_c * (1 + N_r / N_s),
                "That is the sun's speed with the ring held. Here it is the sun that stands still.",
            ),
            Mistake(
                "seen-from-the-carrier",
                omega_c * N_s / N_r,
                "That is the ring's speed as the carrier sees it, and the carrier turns too.",
                "Willis's equation",
            ),
        ],
        hints=[
            "Numbers of teeth may stand in for the radii in Willis's equation.",
            r"Put $\omega_s = 0$, and solve for $\omega_r$.",
        ],
    ),
    NumberQuestion(
        id="hybrid-sun-speed",
        title="Nothing held",
        figure=planetary,
        section="Willis's equation",
        text="""
        In a hybrid car, the engine turns the carrier of a planetary set. The ring is geared to the wheels, and the
        sun to a generator. Find the sun's speed, with its sign. All speeds count anticlockwise.
        """,
        given=[
            ck.Parameter(N_s, "", "teeth on the sun", 30),
            ck.Parameter(N_r, "", "teeth on the ring", 78),
            ck.Parameter(omega_c, "rad/s", "carrier speed", 160.0),
            ck.Parameter(omega_r, "rad/s", "ring speed", 390.0),
        ],
        vary="omega_c omega_r",
        reference=omega_c - N_r / N_s * (omega_r - omega_c),
        unit="rad/s",
        positive="anticlockwise",
        mistakes=[
            Mistake(
                "no-reversal",
                omega_c + N_r / N_s * (omega_r - omega_c),
                "Seen from the carrier, the sun and the ring turn opposite ways.",
            ),
            Mistake(
                "fixed-axes",
                -N_r / N_s * omega_r,
                "That holds only while the carrier stands still.",
            ),
            Mistake(
                "seen-from-the-carrier",
                -N_r / N_s * (omega_r - omega_c),
                "That is the sun's speed as the carrier sees it. Now step back to the ground.",
            ),
        ],
        hints=[
            "Ride on the carrier: take its speed away from the other two.",
            "From there the set is an ordinary train, with one outside mesh and one inside.",
        ],
    ),
    NumberQuestion(
        id="ring-holding-torque",
        title="What holds the ring?",
        figure=planetary,
        section="The torque split",
        text="""
        A winch's motor applies an anticlockwise torque to the sun of a planetary set. The carrier turns
        the drum at a steady speed, and the ring is bolted to the housing. There is no friction.
        What torque does the housing apply to the ring? Count anticlockwise as positive.
        """,
        given=[
            ck.Parameter(N_s, "", "teeth on the sun", 18),
            ck.Parameter(N_r, "", "teeth on the ring", 78),
            ck.Parameter(tau_s, "N m", "motor torque", 12.0),
        ],
        vary="tau_s",
        reference=tau_s * N_r / N_s,
        unit="N m",
        positive="anticlockwise",
        mistakes=[
            Mistake(
                "held-means-no-torque",
                sp.S.Zero,
                "A held ring does no work, but it carries a torque.",
            ),
            Mistake(
                "torque-of-the-planets",
                -tau_s * N_r / N_s,
                "That is what the planets do to the ring. The housing must oppose it.",
            ),
            Mistake(
                "output-torque",
                tau_s * (1 + N_r / N_s),
                "That is the torque that the carrier delivers. The motor supplies part of it.",
            ),
            Mistake(
                "balances-the-motor",
                -tau_s,
                "Three torques act on the set from outside. The drum's is one of them.",
            ),
        ],
        hints=[
            "At a steady speed, a planet's two tooth forces are equal.",
            "So one force acts at the sun's radius and at the ring's. The three torques must add up to zero.",
        ],
    ),
    ExpressionQuestion(
        id="inertia-at-the-ring",
        title="The inertia seen at the ring",
        figure=planetary,
        level=3,
        section="The inertia seen at the sun",
        text="""
        The sun of a planetary set is held, and a motor drives the ring, whose inertia is $J_r$. The carrier has
        inertia $J_c$. It has *three* planets like the one drawn, each of mass $m_p$ and of inertia $J_p$
        about its own centre. The radii are $r_s$, $r_p$ and $r_r = r_s + 2r_p$.
        Find the equivalent inertia at the ring.
        """,
        symbols=[
            ck.Variable(J_r, "kg m^2", "ring inertia"),
            ck.Variable(J_c, "kg m^2", "carrier inertia"),
            ck.Variable(J_p, "kg m^2", "planet inertia"),
            ck.Variable(m_p, "kg", "planet mass"),
            SUN,
            PLANET,
        ],
        shorthand={
            RING: ring_radius,
            ck.Variable(sp.Symbol("r_c", positive=True), "m", "radius of the pins"): r_s + r_p,
        },
        reference=rotors + 3 * (orbit + J_p * planet_gain**2),
        mistakes=[
            Mistake(
                "spin-for-a-driven-sun",
                rotors + 3 * (orbit + J_p * (r_s / (2 * r_p)) ** 2),
                "That is the spin when the sun drives. Here the ring moves the planet's far side.",
            ),
            Mistake(
                "no-orbit",
                rotors + 3 * J_p * planet_gain**2,
                "A planet does not only spin. Its centre goes round with the carrier.",
            ),
            Mistake(
                "spin-seen-from-the-carrier",
                rotors + 3 * (orbit + J_p * (planet_gain - carrier_gain) ** 2),
                "Kinetic energy needs a planet's spin as the ground sees it, not its spin on its pin.",
            ),
            Mistake(
                "one-planet",
                rotors + orbit + J_p * planet_gain**2,
                "The drawing shows one planet, but each of the three has kinetic energy.",
            ),
        ],
        hints=[
            r"A planet rolls on the still sun, and the ring moves its far side at $r_r\omega_r$.",
            "That gives its spin, and the speed of its centre, which is also that of the carrier's pin.",
            r"Add up the kinetic energies, and compare with $\tfrac12 J_\mathrm{eq}\,\omega_r^2$.",
        ],
    ),
    ExpressionQuestion(
        id="stepped-planet-ratio",
        title="A stepped planet",
        figure=stepped,
        pose={"theta_s": 0.0},
        level=3,
        section="Willis's equation",
        text=r"""
        This planet is two gears in one piece. The larger, of radius $r_1$, meshes with the sun, of radius $r_s$.
        The smaller, of radius $r_2$, meshes with a held ring, of radius $r_r = r_s + r_1 + r_2$.
        Find the ratio $\omega_s/\omega_c$, with both speeds counted anticlockwise.
        """,
        symbols=[
            SUN,
            ck.Variable(r_1, "m", "larger planet radius"),
            ck.Variable(r_2, "m", "smaller planet radius"),
        ],
        shorthand={RING: r_s + r_1 + r_2},
        reference=1 + r_1 * (r_s + r_1 + r_2) / (r_s * r_2),
        mistakes=[
            Mistake(
                "seen-from-the-carrier",
                -r_1 * (r_s + r_1 + r_2) / (r_s * r_2),
                "That is the ratio of sun to ring, seen from the carrier. Now "
                "hold the ring, and solve for what is asked.",
            ),
            Mistake(
                "plain-planet",
                1 + (r_s + r_1 + r_2) / r_s,
                "A planet's radius drops out only if both meshes use the same one.",
            ),
            Mistake(
                "steps-swapped",
                1 + r_2 * (r_s + r_1 + r_2) / (r_s * r_1),
                "Check which of the planet's two gears meets the sun, and which the ring.",
            ),
            Mistake(
                "no-reversal",
                1 - r_1 * (r_s + r_1 + r_2) / (r_s * r_2),
                "Seen from the carrier, the outside mesh reverses the direction and the inside mesh keeps it.",
            ),
        ],
        hints=[
            "Write one equation for each mesh, with every speed seen from the carrier.",
            r"The planet's gears have the same $\omega_p - \omega_c$. Eliminate it, and put $\omega_r = 0$.",
        ],
    ),
    Problem(
        id="pump-cam",
        title="A pump's cam, from the diagram to the lift-off speed",
        section="Lift-off",
        text=r"""
        A round cam, mounted off centre, lifts a pump's flat follower by
        $x = e\,(1 - \cos\theta)$, against gravity and a spring that is squeezed by $x_0 + x$.
        There is no friction.
        """,
        given=[
            ck.Parameter(m, "kg", "follower mass", 0.8),
            ck.Parameter(e, "m", "eccentricity", 0.012),
            ck.Parameter(k, "N/m", "spring stiffness", 1500.0),
            ck.Parameter(x_0, "m", "spring's first squeeze", 0.015),
            ck.Parameter(g, "m/s^2", "gravity", 9.81),
        ],
        vary="m k x_0",
        parts=[
            pump_diagram,
            FreeBodyQuestion(
                id="b",
                title="",
                text="Write Newton's law for the follower along its guide, from your diagram.",
                diagram=pump_diagram,
                hints=[
                    "Count upward as positive, as $x$ does.",
                    "The guide pushes only sideways, so it does not enter.",
                ],
            ),
            NumberQuestion(
                id="c",
                title="",
                text="With what force do the spring and the weight together press down, at the top of the stroke?",
                reference=k * (x_0 + 2 * e) + m * g,
                unit="N",
                positive="any",
                gives=F_top,
                mistakes=[
                    Mistake(
                        "half-stroke",
                        k * (x_0 + e) + m * g,
                        "The cam's centre goes from below its axis to above it. How long is the stroke?",
                        credit=0.5,
                    ),
                    Mistake(
                        "no-weight",
                        k * (x_0 + 2 * e),
                        "That is the spring alone. The follower's weight presses down too.",
                        credit=0.5,
                    ),
                ],
                hints=[r"The top is at $\theta = \pi$.", "The spring is squeezed by $x_0 + x$."],
            ),
            NumberQuestion(
                id="d",
                title="",
                text="The shaft turns steadily. Above what speed does the follower lift off?",
                reference=sp.sqrt(F_top / (m * e)),
                unit="rad/s",
                mistakes=[
                    Mistake(
                        "stroke-for-amplitude",
                        sp.sqrt(F_top / (2 * m * e)),
                        "The peak acceleration comes from the cosine's amplitude, not from the whole stroke.",
                    )
                ],
                hints=[
                    r"At a steady speed $\ddot x = e\,\omega^2\cos\theta$. Lift-off begins at the top.",
                    "There the force of part (c) must supply all of the downward acceleration.",
                ],
            ),
        ],
    ),
]
