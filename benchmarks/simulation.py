"""The crank-slider example: single runs and sweeps."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from scipy.integrate import odeint, solve_ivp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from benchmarks.timing import Row, beside, side_by_side

CRANK = ck.mechanisms.crank_slider()
START = {"theta": 0.5}
EXACT = np.array([7.64525366849, 21.1265281911])  # θ and θ̇ at 0.5 s, from RK4 in 25 digits
J_C, M, R, L, B, C, K = VALUES = 3e-4, 0.3, 0.02, 0.08, 2e-4, 3.0, 50.0
TIMES = np.linspace(0, 0.5, 1001)


def ours(**settings: Any) -> Any:
    """Return the final angle and speed."""
    run = ck.simulate(CRANK, 0.5, initial=START, **settings)
    return run["theta"][-1], run["theta_dot"][-1]


def textbook() -> Any:
    """Follow the usual recipe: RK45 with a small largest step, and a differenced x″."""

    def gain(theta: float) -> Any:
        root = np.sqrt(L**2 - R**2 * np.sin(theta) ** 2)
        return -R * np.sin(theta) - R**2 * np.sin(theta) * np.cos(theta) / root

    def rates(t: float, y: Any) -> Any:
        theta, speed = y
        x = R * np.cos(theta) + np.sqrt(L**2 - R**2 * np.sin(theta) ** 2)
        slope, bend = gain(theta), (gain(theta + 1e-6) - gain(theta - 1e-6)) / 2e-6
        load = B * speed + (K * x + C * slope * speed) * slope + M * slope * bend * speed**2
        return [speed, ((0.02 if t >= 0.02 else 0.0) - load) / (J_C + M * slope**2)]

    return solve_ivp(rates, (0, 0.5), [0.5, 0.0], max_step=1e-4, t_eval=TIMES).y[:, -1]


def with_pydy(arrays: bool) -> Callable[..., Any]:
    """Return a run on PyDy's compiled right-hand side, under odeint and restarted at the step.

    PyDy's own System passes the constants in a dictionary. Arrays are its quickest way.
    """
    from pydy.codegen.ode_function_generators import generate_ode_function

    theta, speed, tau = dynamicsymbols("theta speed tau")
    J, m, r, length, b, c, k = constants = sp.symbols("J m r l b c k")
    x = r * sp.cos(theta) + sp.sqrt(length**2 - r**2 * sp.sin(theta) ** 2)
    slope = x.diff(theta)
    force = tau - b * speed - (k * x + c * slope * speed + m * slope.diff(theta) * speed**2) * slope
    rates = generate_ode_function(
        sp.Matrix([force]),
        [theta],
        [speed],
        constants,
        mass_matrix=sp.Matrix([J + m * slope**2]),
        coordinate_derivatives=sp.Matrix([speed]),
        specifieds=[tau],
        generator="cython",
        **(dict.fromkeys(("constants_arg_type", "specifieds_arg_type"), "array") if arrays else {}),
    )

    def run(rtol: float) -> Any:
        state = [0.5, 0.0]
        for times, torque in ((TIMES[:41], 0.0), (TIMES[40:], 0.02)):
            named = ({tau: torque}, dict(zip(constants, VALUES, strict=True)))
            arguments = (np.array([torque]), np.array(VALUES)) if arrays else named
            state = odeint(rates, state, times, arguments, rtol=rtol, atol=rtol / 100)[-1]
        return state

    return run


def error(state: Any) -> float:
    """Return the larger error of the angle and the speed."""
    return float(np.abs(np.asarray(state) - EXACT).max())


def loosest(run: Callable[..., Any]) -> Callable[[], Any]:
    """Return the run at the loosest tolerance, of ten a decade, that is as accurate as ours."""
    allowed = error(ours())
    rtol = next(rtol for rtol in np.logspace(-6, -13, 71) if error(run(rtol=rtol)) <= allowed)
    return partial(run, rtol=rtol)


def rows() -> Iterator[Row]:
    """Yield the results."""
    peers = {
        "textbook recipe": textbook,
        "PyDy with Cython, its default arguments": loosest(with_pydy(arrays=False)),
        "PyDy with Cython, tuned with arrays": loosest(with_pydy(arrays=True)),
    }
    time, *others = side_by_side(ours, *peers.values(), rounds=11, calls=5)
    work = f"`simulate` at default settings (error {error(ours()):.0e})"
    for (name, run), theirs in zip(peers.items(), others, strict=True):
        yield beside(work, time, f"{name} (error {error(run()):.0e})", theirs)

    def sweep(count: int) -> Any:
        return ck.sweep(CRANK, 0.5, {"m": np.linspace(0.1, 1, count)}, initial=START)

    def one_by_one() -> None:
        for mass in np.linspace(0.1, 1, 1000):
            ck.simulate(CRANK, 0.5, {"m": mass}, START, rtol=1e-9, samples=101)

    together, apart = side_by_side(partial(sweep, 1000), one_by_one, rounds=3)
    yield beside("a sweep of 1,000 crank-sliders", together, "1,000 single runs", apart)
