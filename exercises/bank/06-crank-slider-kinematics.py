"""Exercises for lesson 06: crank-slider kinematics."""

import numpy as np
import sympy as sp

import coursekit as ck
from coursekit.checking import (
    ChoiceQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)
from coursekit.course import lesson06
from coursekit.modelling.notation import t

crank = ck.mechanisms.crank_slider()
theta, r, l, m, tau = crank.symbols("theta r l m tau")
omega, a, rho, N, x_min, x_max, beta = sp.symbols("omega a rho N x_min x_max beta", positive=True)

position, gain = crank.position("x"), crank.gain("x")
bend = gain.diff(theta)
sin, cos = sp.sin(theta), sp.cos(theta)
root = sp.sqrt(l**2 - r**2 * sin**2)
speed, acceleration = theta.diff(t), theta.diff(t, 2)
STATE = (theta, speed, acceleration, r, l)
OFFSET = ck.Variable(a, "m", "offset")
ROD_RATIO = {ck.Variable(rho, "", "rod ratio"): r / l}


def _peak_speed(r: float, l: float, N: float) -> float:
    """Return the slider's greatest speed, with the crank at N revolutions a minute."""
    turn = ck.poses(crank, {"r": r, "l": l}, theta=np.linspace(0, np.pi, 3601))
    return float(np.abs(turn[gain]).max() * N * np.pi / 30)


def _press_force(slope: sp.Expr) -> sp.Expr:
    """Return the load that the torque balances, β degrees before the outer dead centre."""
    return tau / slope.subs(theta, -beta * sp.pi / 180)


QUESTIONS = [
    NumberQuestion(
        id="rod-from-travel",
        title="Measure it from outside",
        figure=lesson06.geometry,
        level=1,
        section="Stroke and dead centres",
        text="""
        A pump's crank and rod are hidden in its casing. You turn the shaft by hand, and note the
        least and the greatest distance of the slider's pin from the shaft's axis. How long is
        the rod?
        """,
        given=[
            ck.Parameter(x_min, "m", "least distance", 0.095),
            ck.Parameter(x_max, "m", "greatest distance", 0.165),
        ],
        vary="x_min x_max",
        reference=(x_max + x_min) / 2,
        unit="m",
        mistakes=[
            Mistake(
                "stroke-is-radius",
                x_min,
                "At the inner dead centre the rod reaches back past the axis, so it is longer "
                "than this. The stroke is the crank's diameter, not its radius.",
            ),
            Mistake(
                "stroke-for-rod",
                x_max - x_min,
                "That is the stroke, which does not depend on the rod at all.",
            ),
            Mistake("crank-for-rod", (x_max - x_min) / 2, "That is the crank's radius."),
        ],
        hints=[
            "Sketch the linkage at each end of its travel. How do the crank and the rod lie?",
            "Write both distances in terms of $r$ and $l$, and eliminate $r$.",
        ],
    ),
    ExpressionQuestion(
        id="mid-stroke-angle",
        title="Half-way along the stroke",
        figure=lesson06.geometry,
        section="Position from two triangles",
        text=r"""
        The crank starts from the outer dead centre, $\theta = 0$. What is $\cos\theta$ when the
        slider is exactly half-way along its stroke? Give the cosine, not the angle.
        """,
        model=crank,
        symbols="r l",
        shorthand=ROD_RATIO,
        reference=sp.simplify(sp.cos(crank.position("theta", of="x")).subs(crank.symbols("x"), l)),
        mistakes=[
            Mistake(
                "quarter-turn",
                sp.S.Zero,
                "After a quarter turn the rod is tilted, which draws the slider in beyond the middle.",
            ),
            Mistake(
                "rod-square-to-crank",
                r / l,
                "That would need the crank at right angles to the rod. At mid-stroke the triangle "
                "that they make with the slider's line has two equal sides instead.",
            ),
        ],
        hints=[
            "The stroke runs from $x = l - r$ to $x = l + r$. What is $x$ in the middle?",
            "Put that into $x(\\theta)$, get the square root alone on one side, and square.",
        ],
    ),
    ExpressionQuestion(
        id="crank-gain",
        title="The gain",
        figure=lesson06.geometry,
        section="The gain",
        text=r"""
        A crank of radius $r$ drives a slider through a rod of length $l$. As in the drawing,
        $\theta$ runs anticlockwise from the outer dead centre, and $x$ runs from the crank's axis
        to the slider. With the lesson closed, find the exact gain $dx/d\theta$, with no $\phi$
        left in it.
        """,
        model=crank,
        symbols="theta r l",
        shorthand=ROD_RATIO,
        reference=gain,
        mistakes=[
            Mistake(
                "endless-rod",
                -r * sin,
                "That is how the crank pin moves along the line. The rod's tilt changes too, and "
                "with it the length that the rod spans.",
            ),
            Mistake(
                "inner-derivative",
                -r * sin - r**2 * sin / root,
                "The chain rule is not finished: sin²θ is a square of something that itself "
                "changes with θ.",
            ),
            Mistake(
                "tilt-sign",
                -r * sin + r**2 * sin * cos / root,
                "In the first quarter turn the rod tilts more and more, so it spans less and less. "
                "That moves the slider the same way as the pin.",
            ),
            Mistake(
                "second-harmonic-only",
                -r * sin - r**2 * sin * cos / l,
                "That is the approximation for a long rod. The exact gain keeps the square root.",
                "Rod ratio and the second harmonic",
            ),
            Mistake(
                "measured-inwards",
                -gain,
                "That would be right for travel measured inwards from the outer dead centre. Here "
                "x runs from the axis, so it falls as the crank starts to turn.",
            ),
        ],
        hints=[
            r"First find $x(\theta)$: the crank spans $r\cos\theta$, and Pythagoras gives what the rod spans.",
            r"The derivative of $\sqrt{u}$ is $u'/(2\sqrt{u})$. Here $u = l^2 - r^2\sin^2\theta$.",
            "Test your result: it must be zero at both dead centres, and $-r$ after a quarter turn.",
        ],
    ),
    NumberQuestion(
        id="peak-piston-speed",
        title="Peak piston speed",
        section="The gain",
        text="""
        An engine's crankshaft turns at a steady speed. What is the greatest speed of a piston?
        A numerical search will do.
        """,
        given=[
            ck.Parameter(r, "m", "crank radius", 0.045),
            ck.Parameter(l, "m", "rod length", 0.135),
            ck.Parameter(N, "rpm", "engine speed", 6000.0),
        ],
        vary="r l N",
        reference=_peak_speed,
        unit="m/s",
        positive="any",
        mistakes=[
            Mistake(
                "pin-speed",
                r * N * sp.pi / 30,
                "That is the crank pin's speed, which the piston has at 90°. It is faster a "
                "little nearer the outer dead centre.",
            ),
            Mistake(
                "mean-speed",
                4 * r * N / 60,
                "That is the mean speed, two strokes a turn. The piston stops at each end, so its "
                "peak is higher.",
            ),
            Mistake(
                "turns-for-radians",
                lambda r, l, N: _peak_speed(r, l, N) / (2 * np.pi),
                "The gain is in metres for each radian, so the crank's speed must be in rad/s.",
            ),
        ],
        hints=[
            r"The piston's velocity is $x'(\theta)\,\dot\theta$, with $\dot\theta$ in rad/s.",
            r"Evaluate $|x'|$ on a fine grid of angles, and take the largest. It is not at 90°.",
        ],
    ),
    FunctionQuestion(
        id="slider-acceleration",
        title="The slider's acceleration, as a function",
        figure=lesson06.geometry,
        section="The acceleration",
        text=r"""
        Write a function that returns the slider's exact acceleration $\ddot x$, positive away from
        the crank. The angle is in radians from the outer dead centre, and the crank's speed need
        not be steady.
        """,
        signature="slider_acceleration(theta, theta_dot, theta_ddot, r, l)",
        reference=sp.lambdify(STATE, position.diff(t, 2)),
        cases=[
            (0.0, 10.0, 0.0, 0.02, 0.08),
            (0.9, 0.0, 300.0, 0.02, 0.08),
            (2.2, 25.0, -400.0, 0.045, 0.135),
            (4.0, -12.0, 150.0, 0.03, 0.04),
            (-0.6, 8.0, 90.0, 0.1, 0.25),
        ],
        mistakes=[
            Mistake(
                "constant-gain",
                sp.lambdify(STATE, gain * acceleration),
                "The gain changes as the crank turns, so the slider accelerates even when the "
                "crank does not.",
            ),
            Mistake(
                "steady-crank",
                sp.lambdify(STATE, bend * speed**2),
                "This holds only for a steady crank. The crank's own acceleration reaches the "
                "slider too.",
            ),
            Mistake(
                "speed-not-squared",
                sp.lambdify(STATE, gain * acceleration + bend * speed),
                "The crank's speed enters twice: once in the slider's speed, and once more in how "
                "fast the gain changes.",
            ),
            Mistake(
                "second-harmonic-only",
                sp.lambdify(STATE, (r * cos + r**2 / (4 * l) * sp.cos(2 * theta)).diff(t, 2)),
                "This is the approximation with two harmonics. Keep the square root.",
            ),
            Mistake(
                "harmonics-in-one-term",
                sp.lambdify(
                    STATE, gain * acceleration - r * (cos + r / l * sp.cos(2 * theta)) * speed**2
                ),
                "The gain is exact, but its slope is the approximation with two harmonics. "
                "Differentiate the exact gain.",
            ),
        ],
        hints=[
            r"Differentiate $\dot x = x'(\theta)\,\dot\theta$ with respect to time. Both factors change.",
            "SymPy can find $x'$ and $x''$ for you, and `sp.lambdify` turns a formula into a function.",
        ],
    ),
    ChoiceQuestion(
        id="dead-centre-torque",
        title="Holding a load near dead centre",
        level=1,
        section="Mechanical advantage",
        text="""
        A constant load pushes a slider towards its crank. The linkage is rigid, and has no weight
        and no friction. Which of these statements are true?
        """,
        options=[
            Option(
                "The nearer the crank is to a dead centre, the more torque it needs to hold the load.",
                "There the slider hardly moves as the crank turns, so the load does hardly any work. "
                "What does the balance of power then ask of the torque?",
            ),
            Option(
                "Close to a dead centre, a small torque holds a very large load.",
                "The torque is the load times the gain, and the gain tends to zero.",
                correct=True,
            ),
            Option(
                "With the crank at rest exactly on a dead centre, a large enough load will start it.",
                "There the rod's line passes through the crank's axis. What lever arm has the load?",
            ),
            Option(
                "On a dead centre, the rod and the crank's bearing carry the whole load.",
                "The load has no moment about the axis, but it still passes along the rod into the frame.",
                correct=True,
            ),
            Option(
                "Close to a dead centre, the slider delivers more power than the crank takes in.",
                "A rigid linkage has no energy to give. What it gains in force it loses in speed.",
            ),
        ],
        hints=[
            r"Equal power on both sides gives $\tau = F x'$. What does $x'$ do at a dead centre?",
            "Sketch the linkage on a dead centre, and follow the force from the slider to the ground.",
        ],
    ),
    NumberQuestion(
        id="toggle-press-force",
        title="A riveting press",
        section="Mechanical advantage",
        text=r"""
        A torque turns the crank of a press slowly towards the outer dead centre. The slider meets
        a rivet when the crank still has the angle $\beta$ to go. With no friction, how large a
        force can it put on the rivet there?
        """,
        given=[
            ck.Parameter(r, "m", "crank radius", 0.03),
            ck.Parameter(l, "m", "rod length", 0.09),
            ck.Parameter(tau, "N m", "torque", 40.0),
            ck.Parameter(beta, "degrees", "angle to go", 4.0),
        ],
        vary="r l tau beta",
        reference=_press_force(gain),
        unit="N",
        positive="any",
        mistakes=[
            Mistake(
                "radius-for-gain",
                tau / r,
                "That would be a rack and pinion. Near dead centre the lever arm is far shorter "
                "than the crank.",
            ),
            Mistake(
                "endless-rod",
                _press_force(-r * sin),
                "The rod is straightening too, which adds to the slider's travel and so takes away "
                "some force.",
            ),
            Mistake(
                "gain-upside-down",
                _press_force(1 / gain),
                "Multiplying by the gain turns a force into a torque. Here you need the other way.",
            ),
            Mistake(
                "advantage-upside-down",
                _press_force(r**2 / gain),
                "This makes the press weakest at dead centre. But the power is the same on both "
                "sides, so a slower slider pushes harder.",
            ),
            Mistake(
                "degrees-in-sine",
                tau / gain.subs(theta, -beta),
                "The angle is given in degrees, and Python's sine takes radians.",
            ),
        ],
        hints=[
            r"The power put in, $\tau\dot\theta$, equals the power given out, $F\dot x$.",
            r"Evaluate the gain at $\theta = -\beta$, in radians.",
        ],
    ),
    ExpressionQuestion(
        id="four-cylinder-shake",
        title="Why a four-cylinder engine buzzes",
        level=3,
        section="Rod ratio and the second harmonic",
        text=r"""
        Four pistons, each of mass $m$, run side by side in parallel cylinders. Two of their cranks
        are at $\theta$ from the outer dead centre and two at $\theta + \pi$, and the shaft turns at
        the steady speed $\omega$. Find the total force that accelerates the pistons,
        $m(\ddot x_1 + \ddot x_2 + \ddot x_3 + \ddot x_4)$, positive away from the shaft. Use the
        lesson's approximation, which keeps two harmonics and is of first order in $r/l$.
        """,
        model=crank,
        symbols=["theta", "m", "r", "l", ck.Variable(omega, "rad/s", "shaft speed")],
        shorthand=ROD_RATIO | {ck.Variable(theta.diff(), "rad/s"): omega},
        reference=-4 * m * r**2 / l * omega**2 * sp.cos(2 * theta),
        mistakes=[
            Mistake(
                "all-cancels",
                sp.S.Zero,
                "That needs endless rods. Half a turn of the crank is a whole period of the second "
                "harmonic.",
            ),
            Mistake(
                "all-in-step",
                -4 * m * r * omega**2 * (cos + r / l * sp.cos(2 * theta)),
                "Here all four pistons move together, but two go in while two go out.",
            ),
            Mistake(
                "position-amplitude",
                -m * r**2 / l * omega**2 * sp.cos(2 * theta),
                "Count four pistons, and remember that each derivative of cos 2θ brings a factor of 2.",
            ),
        ],
        hints=[
            r"At a steady speed each piston has $\ddot x = x''\omega^2$, at its own crank's angle.",
            r"For one piston, $x'' \approx -r\,(\cos\theta + (r/l)\cos 2\theta)$.",
            r"What does adding $\pi$ to $\theta$ do to $\cos\theta$? And to $\cos 2\theta$?",
        ],
    ),
    ExpressionQuestion(
        id="offset-slider-position",
        title="An offset slider",
        figure=lesson06.offset_crank,
        section="Position from two triangles",
        text=r"""
        In some saws and engines the slider's line misses the crank's axis. Here it is horizontal,
        and lies a distance $a$ *above* the axis. The crank's angle $\theta$ runs anticlockwise from
        the horizontal, and the slider is to the right. Find its horizontal distance $x$ from the axis.
        """,
        model=crank,
        symbols=["theta", "r", "l", OFFSET],
        assume=[l > r + a],
        reference=r * cos + sp.sqrt(l**2 - (r * sin - a) ** 2),
        mistakes=[
            Mistake(
                "offset-below",
                r * cos + sp.sqrt(l**2 - (r * sin + a) ** 2),
                "This puts the slider's line below the axis. The rod should be level when the pin "
                "is as high as the slider.",
            ),
            Mistake(
                "squares-apart",
                r * cos + sp.sqrt(l**2 - r**2 * sin**2 - a**2),
                "The pin's height and the offset are both vertical. Combine them into one side of "
                "the triangle before you square.",
            ),
            Mistake(
                "no-offset", position, "The offset changes how far the rod must climb or fall."
            ),
        ],
        hints=[
            "Write down the coordinates of both ends of the rod.",
            "The distance between them is $l$. How far is the pin above the slider's line?",
        ],
    ),
    ExpressionQuestion(
        id="offset-shortest-rod",
        title="How short a rod?",
        figure=lesson06.offset_crank,
        section="Break it on purpose",
        text="""
        A crank of radius $r$ drives a slider whose line lies a distance $a$ above the crank's axis.
        If the crank is to turn all the way round, the rod must be longer than a certain length.
        Give that length alone, not an inequality.
        """,
        model=crank,
        symbols=["r", OFFSET],
        reference=r + a,
        mistakes=[
            Mistake(
                "no-offset", r, "That is enough only if the slider's line passes through the axis."
            ),
            Mistake(
                "top-of-the-turn",
                r - a,
                "That gets the pin over the top. It must also pass the bottom of its circle.",
            ),
            Mistake(
                "offset-sideways",
                sp.sqrt(r**2 + a**2),
                "When the pin is farthest from the slider's line, the crank and the offset are "
                "parallel, not at right angles.",
            ),
        ],
        hints=[
            "Wherever the crank pin is, the rod must reach from it to the slider's line.",
            "At which point of its circle is the pin farthest from that line?",
        ],
    ),
    ExpressionQuestion(
        id="offset-slider-stroke",
        title="The offset slider's stroke",
        figure=lesson06.offset_crank,
        level=3,
        section="Stroke and dead centres",
        text="""
        The slider's line lies a distance $a$ above the crank's axis, and the rod is long enough for
        the crank to turn fully. Find the exact stroke.
        """,
        model=crank,
        symbols=["r", "l", OFFSET],
        assume=[l > r + a],
        reference=sp.sqrt((l + r) ** 2 - a**2) - sp.sqrt((l - r) ** 2 - a**2),
        mistakes=[
            Mistake(
                "dead-centres-level",
                2 * r,
                "That is the distance moved between θ = 0 and θ = π. With an offset, those are no "
                "longer the angles at which the slider stops.",
            ),
            Mistake(
                "outer-end-only",
                sp.sqrt((l + r) ** 2 - a**2),
                "That is the slider's greatest distance. The stroke is its travel from end to end.",
            ),
        ],
        hints=[
            "You need not solve $x' = 0$. How do the crank and the rod lie when the slider stops?",
            "At each dead centre, how far is the slider from the axis *in a straight line*?",
            "That distance is the hypotenuse of a triangle whose other sides are $x$ and $a$.",
        ],
    ),
]
