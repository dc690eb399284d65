"""Lesson 08: what the size of a solver's step does to its error."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from scipy.interpolate import CubicHermiteSpline

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.controls import Options
from coursekit.explorers.view import Curve, Plot, Readout, View
from coursekit.mechanisms import crank_slider
from coursekit.modelling.quantities import Parameter
from coursekit.modelling.signals import step
from coursekit.simulation.integrate import simulate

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
