"""Lesson 08, simulating with confidence: pictures and explorer."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from scipy.interpolate import CubicHermiteSpline

from coursekit import drawing as d
from coursekit.course.mechanisms import crank_slider
from coursekit.drawing.scene import Part, Path, Point, spot
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, Readout, View
from coursekit.modelling.quantities import Parameter
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate

_SUM = 0.3  # the radius of a summing junction


def _wire(*points: Point) -> Part:
    return [Path(np.array([spot(point) for point in points]), width=1.4, head=True)]


def _box(text: str, centre: Point, width: float, fill: str = "metal") -> Part:
    return [*d.block(centre, width, 0.9, fill=fill), *d.label(text, centre)]


def _junction(x: float) -> Part:
    """Return a junction that adds what comes from the left and subtracts what comes from below."""
    return [
        *d.pin((x, 0), _SUM),
        *d.label("$+$", (x - 0.5, 0.3)),
        *d.label("$-$", (x - 0.3, -0.55)),
    ]


def _branch(at: Point) -> Part:
    return d.disc(at, 0.05, fill="ink")


def _integrators(x: float, names: tuple[str, str, str]) -> Part:
    """Return two integrators in a row. The wire starts at x, and branches at x + 2.6 and x + 4.8."""
    return [
        *_wire((x, 0), (x + 1.0, 0)),
        *_box(r"$\int$", (x + 1.5, 0), 1.0, "driver"),
        *_wire((x + 2.0, 0), (x + 3.2, 0)),
        *_box(r"$\int$", (x + 3.7, 0), 1.0, "driver"),
        *_wire((x + 4.2, 0), (x + 5.7, 0)),
        *_branch((x + 2.6, 0)),
        *_branch((x + 4.8, 0)),
        *(
            shape
            for name, offset in zip(names, (0.45, 2.6, 5.3), strict=True)
            for shape in d.label(name, (x + offset, 0.05), (0, 1))
        ),
    ]


def integrator_chain() -> d.Scene:
    """Return the block diagram of the crank-slider."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The load torque is subtracted from the motor's torque, and "
        "the result is divided by the equivalent inertia to give the acceleration. Two integrators "
        "in a row give the speed and the angle. Both feed back into the load torque, and the "
        "angle also sets the inertia.",
    )
    load = r"$\frac{1}{2}J_\mathrm{eq}^{\,\prime}\,\omega^2 + b\,\omega + (kx + c\,x^\prime\omega)\,x^\prime$"
    scene.add(
        _wire((-1.5, 0), (-_SUM, 0)),
        d.label(r"$\tau$", (-1.5, 0), (-1, 0)),
        _junction(0),
        _wire((_SUM, 0), (1.2, 0)),
        _box(r"$\div\ J_\mathrm{eq}(\theta)$", (2.2, 0), 2.0),
        _integrators(3.2, (r"$\dot\omega$", r"$\omega$", r"$\theta$")),
        d.label(r"$\omega(0)$", (4.7, -0.5), (0, -1), "blue"),
        d.label(r"$\theta(0)$", (6.9, -0.5), (0, -1), "blue"),
        _wire((8.0, 0), (8.0, 1.2), (2.2, 1.2), (2.2, 0.45)),
        _box(load, (2.95, -1.8), 4.5),
        _wire((5.8, 0), (5.8, -1.6), (5.2, -1.6)),
        _wire((8.0, 0), (8.0, -2.0), (5.2, -2.0)),
        _wire((0.7, -1.8), (0, -1.8), (0, -_SUM)),
        d.label("load", (0, -1.3), (-1, 0)),
    )
    return scene


def pulled_mass_diagram() -> d.Scene:
    """Return the block diagram of a damped mass that is pulled along through a spring."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The output x is subtracted from the input u, and the result "
        "is multiplied by k. From that is subtracted c times the signal between the two "
        "integrators. The result is multiplied by 1/m and integrated twice, to give x.",
    )
    scene.add(
        _wire((-1.2, 0), (-_SUM, 0)),
        d.label("$u$", (-1.2, 0), (-1, 0)),
        _junction(0),
        _wire((_SUM, 0), (0.9, 0)),
        _box("$k$", (1.4, 0), 1.0),
        _wire((1.9, 0), (2.9 - _SUM, 0)),
        _junction(2.9),
        _wire((2.9 + _SUM, 0), (3.8, 0)),
        _box("$1/m$", (4.3, 0), 1.0),
        _integrators(4.8, ("", "", "$x$")),
        _wire((7.4, 0), (7.4, -1.3), (5.7, -1.3)),
        _box("$c$", (5.2, -1.3), 1.0),
        _wire((4.7, -1.3), (2.9, -1.3), (2.9, -_SUM)),
        _wire((9.6, 0), (9.6, -2.2), (0, -2.2), (0, -_SUM)),
    )
    return scene


def swinging_arm() -> d.Scene:
    """Return an arm that hangs from a motor's shaft."""
    angle = 0.7
    tip = (2.0 * np.sin(angle), -2.0 * np.cos(angle))
    scene = d.Scene(
        unit=0.7,
        description="An arm hangs from a pivot, at the angle theta anticlockwise from straight "
        "down. A torque tau acts anticlockwise. The weight m g acts at the distance l from the pivot.",
    )
    scene.add(
        d.line((0, 0), (0, -2.2), colour="faint", width=0.9, dashed=True),
        d.pivot((0, 0), 0.35, hanging=True),
        d.link((0, 0), tip, 0.16, "driver"),
        d.disc(tip, 0.22, fill="driven"),
        d.angle_mark((0, 0), 1.3, -np.pi / 2, angle - np.pi / 2, r"$\theta$"),
        d.turn_arrow((0, 0), 0.6, 3.7, 1.0, r"$\tau$", "blue"),
        d.arrow(tip, (tip[0], tip[1] - 0.8), "$mg$"),
        d.label("$l$", (tip[0] / 2 + 0.1, tip[1] / 2 + 0.1), (1, 1)),
        d.label("$J,\\ b$", (0.35, 0), (1, 0)),
    )
    return scene


def scotch_yoke() -> d.Scene:
    """Return a crank whose pin runs in the upright slot of a slider."""
    angle = 0.9
    x, y = np.cos(angle), np.sin(angle)
    scene = d.Scene(
        unit=0.7,
        description="A Scotch yoke. A crank of radius r stands at the angle theta, anticlockwise "
        "from the right. Its pin runs in the upright slot of a slider, at x to the right of the "
        "crank's axis. The slider works against a spring k and a damper c.",
    )
    scene.add(
        d.disc((0, 0), 1.2),
        d.block((x + 1.2, 0), 2.0, 0.25),
        d.block((x + 2.5, 0), 0.9, 1.1),
        d.block((x, 0), 0.5, 2.7),
        d.block((x, 0), 0.2, 2.35, fill="paper"),
        d.link((0, 0), (x, y), 0.18),
        d.ground((2.0, -0.55), (5.6, -0.55), 0.15),
        d.ground((5.6, -0.55), (5.6, 0.8), 0.15),
        d.spring((x + 2.95, 0.3), (5.6, 0.3), 0.3),
        d.dashpot((5.6, -0.25), (x + 2.95, -0.25), 0.3),
        d.line((0, 0), (0.37, 0), colour="faint", width=0.9),
        d.line((0, 0), (0, -1.8), colour="faint", width=0.9, dashed=True),
        d.line((x, -1.35), (x, -1.8), colour="faint", width=0.9, dashed=True),
        d.dimension((0, -1.7), (x, -1.7), "$x$", -1),
        d.turn_arrow((0, 0), 1.4, 2.5, 0.8, r"$\theta,\ \tau$", "blue"),
        d.label("$r$", (x / 2 - 0.1, y / 2 + 0.05), (-1, 1)),
        d.label("$J_c,\\ b$", (-0.6, -0.3)),
        d.label("$m$", (x + 2.5, 0)),
        d.label("$k$", (4.6, 0.45), (0, 1)),
        d.label("$c$", (x + 3.2, -0.25), (0, 1)),
    )
    return scene


# The explorer: what the size of a solver's step does to its error.

# A state is the complex number θ + iω, which adds and scales as a vector does, but far faster.
Rates = Callable[[float, complex], complex]

END, START, TORQUE = 0.5, 0.5, 0.02
SWITCHES = {"on from the start": 0.0, "switched on at 0.02 s": 0.02}
STEPS = END / np.array([10, 20, 40, 80, 160, 320, 640])
RUNAWAY = 1e4  # rad/s
WORST = 100.0  # rad: where a run that blew up is plotted


def _euler(f: Rates, t: float, y: complex, h: float) -> complex:
    return y + h * f(t, y)


def _midpoint(f: Rates, t: float, y: complex, h: float) -> complex:
    return y + h * f(t + h / 2, y + h / 2 * f(t, y))


def _rk4(f: Rates, t: float, y: complex, h: float) -> complex:
    k1 = f(t, y)
    k2 = f(t + h / 2, y + h / 2 * k1)
    k3 = f(t + h / 2, y + h / 2 * k2)
    k4 = f(t + h, y + h * k3)
    return y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


METHODS = {"RK4": _rk4, "midpoint": _midpoint, "Euler": _euler}


@lru_cache(maxsize=1)
def _acceleration() -> Any:
    """Return the crank's acceleration as a function of its angle, speed, torque and damping."""
    model = crank_slider()
    theta, alpha, tau, b = model.symbols("theta theta_ddot tau b")
    angle, speed = sp.symbols("angle speed")
    (residual,) = model.residuals
    fixed = {p.symbol: p.default for p in model.parameters if p.symbol not in (tau, b)}
    solved = (-residual.subs(alpha, 0) / residual.diff(alpha)).xreplace(fixed)
    plain = solved.xreplace({model.symbols("theta_dot"): speed, theta: angle})
    return sp.lambdify((angle, speed, tau, b), plain, "math", cse=True)


@lru_cache(maxsize=32)
def _truth(b: float, switch: float) -> Any:
    """Return the true angle as a function of time."""
    values = {"b": b, "tau": step(TORQUE, at=switch)}
    run = simulate(crank_slider(), END, values, {"theta": START}, rtol=1e-12, samples=2001)
    return CubicHermiteSpline(run.t, run["theta"], run["theta_dot"])


def _march(method: str, h: float, b: float, switch: float) -> tuple[Any, Any, float]:
    """Return the times, the speeds and the largest error in the angle. A runaway stops early."""
    acceleration, advance = _acceleration(), METHODS[method]

    def rates(t: float, y: complex) -> complex:
        return complex(y.imag, acceleration(y.real, y.imag, TORQUE if t >= switch else 0.0, b))

    count, states = math.floor(END / h + 1e-9), [complex(START, 0.0)]
    while len(states) <= count and abs(states[-1].imag) < RUNAWAY:
        states.append(advance(rates, (len(states) - 1) * h, states[-1], h))
    t, y = h * np.arange(len(states)), np.array(states)
    error = np.abs(y.real - _truth(b, switch)(t)).max()
    return t, y.imag, min(float(error), WORST) if len(states) > count else WORST


@lru_cache(maxsize=96)
def _errors(method: str, b: float, switch: float) -> list[float]:
    return [_march(method, h, b, switch)[2] for h in STEPS.tolist()]


def _view(chosen: dict[str, Any]) -> View:
    method, h, b, switch = chosen["method"], chosen["h"], chosen["b"], SWITCHES[chosen["torque"]]
    t, speed, error = _march(method, h, b, switch)
    fine = np.linspace(0.0, END, 251)
    true_speed = _truth(b, switch)(fine, 1)
    top = 1.5 * true_speed.max()
    motion = Plot(
        "time $t$ (s)",
        r"crank speed $\omega$ (rad/s)",
        [Curve(t, speed, method, dots=len(t) <= 60), Curve(fine, true_speed, "true", guide=True)],
        x_limits=(0.0, END),
        y_limits=(float(np.clip(1.2 * speed.min(), -4 * top, -0.2 * top)), top),
    )
    errors = Plot(
        "step $h$ (s)",
        r"largest error in $\theta$ (rad)",
        [
            Curve(STEPS, _errors(method, b, switch), method),
            Curve([h], [error], "this run", dots=True),
        ],
        log="xy",
        x_limits=(4e-4, 0.1),
        y_limits=(1e-10, 1e3),
    )
    outcome: Readout = (
        ["the run has blown up"] if error == WORST else ["largest error", error, "rad"]
    )
    return View(plots=[motion, errors], readouts=[[f"{method}, step", h, "s:", *outcome]])


def step_size() -> Explorer:
    """Return the crank-slider under a fixed-step solver, with its error against the step."""
    h, b = sp.symbols("h b", positive=True)
    return Explorer(
        "Step size against error",
        [
            Options("method", "method", list(METHODS)),
            Options("torque", "torque", list(SWITCHES)),
            Parameter(h, "s", "step", 0.01, (5e-4, 0.06)),
            Parameter(b, "N m s/rad", "shaft damping", 2e-4, (2e-4, 0.1)),
        ],
        _view,
        presets={
            "Midpoint, same work": {"method": "midpoint", "h": 0.005},
            "Only ten steps": {"h": 0.05},
            "A jump in the torque": {"torque": "switched on at 0.02 s"},
            "Thick grease": {"b": 0.1},
        },
        prediction=Prediction(
            "With steps of 0.01 s, the method called RK4 is out by 0.0002 rad. Euler's simpler "
            "method is given steps ten times smaller. How does its error compare?",
            ["It is smaller", "It is about the same", "It is thousands of times larger"],
            answer="It is thousands of times larger",
            because="Euler's error falls only in proportion to the step, and RK4's as the fourth "
            "power. A better method is worth far more than a smaller step.",
            change={"method": "Euler", "h": 0.001},
        ),
    )
