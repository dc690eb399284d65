"""Complete the initial state, and check that the model can move from it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import least_squares

from coursekit.errors import ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.notation import time_order
from coursekit.modelling.signals import Signal, finite_number
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled
from coursekit.simulation.constraints import Closure
from coursekit.simulation.run import Run


def initial_state(
    model: Model,
    initial: Mapping[Any, Any] | None,
    parameters: Sequence[float],
    guess: Mapping[str, float] | None = None,
) -> list[float]:
    """Return positions then speeds. One left out is 0, or follows from the constraints."""
    code = compiled(model)
    names = code.state_names
    driven = {v.name: v.symbol for v in model.outputs if time_order(v.symbol) in (0, 1)}
    given = by_name(initial, "initial", "position or speed", [*names, *driven])
    given = {name: finite_number(f"The initial {name}", value) for name, value in given.items()}
    state = np.array([given.get(name, 0.0) for name in names])

    def potential(trial: np.ndarray) -> float:
        return float(code.energies(0.0, *trial, *parameters)[1])

    for order in (0, 1):
        asked = [name for name in given if name in driven and time_order(driven[name]) == order]
        if not asked and not model.constraints:
            continue
        block = range(order * len(code.q), (order + 1) * len(code.q))

        def errors(trial: np.ndarray, order: int = order, asked: list[str] = asked) -> np.ndarray:
            point = (0.0, *trial, *parameters)
            misses = [code.function_for(driven[name])[0](*point) - given[name] for name in asked]
            constraints: Any = (
                code.unpack(code.rates("numpy")(*point))[2][:, order] if code.m else []
            )
            return np.array([*misses, *constraints], dtype=float)

        free = {
            i: (guess or model.guess).get(names[i], 0.0) for i in block if names[i] not in given
        }
        fits = _satisfy(errors, state, free, potential, ambiguous=order == 0)
        if order == 0 and code.m:
            closure, q = Closure(code, parameters), state[: code.n]
            if fault := closure.dependence(q) if fits else closure.contradiction(q):
                raise ModelError(fault)
        if not fits:
            stated = ", ".join(f"{name} = {value:g}" for name, value in given.items())
            raise ModelError(
                f"No {['position', 'speed'][order]} of the mechanism fits its constraints with "
                f"{stated or 'these values'}. Change an initial value, or leave it out so that it "
                "follows from the others."
            )
    point = (0.0, *state, *parameters)
    _check_inertia(model, point)
    _check_elements(model, point)
    return list(state.tolist())


def _check_elements(model: Model, point: tuple[float, ...]) -> None:
    code = compiled(model)
    for element in model.elements:
        levels = {
            name: code.function_for(level)[0](*point) for name, level in element.levels.items()
        }
        element.check(**levels)


def _satisfy(
    errors: Any, state: np.ndarray, guesses: dict[int, float], height: Any, ambiguous: bool
) -> bool:
    """Adjust some entries of `state`, from their `guesses`, until the errors vanish if they can.

    If the errors are `ambiguous`, then of two solutions equally near the guess, the one with
    the lower `height` wins: a pendulum hangs down.
    """
    free, first = list(guesses), np.array(list(guesses.values()), dtype=float)

    def trial(guess: np.ndarray) -> Any:
        state[free] = guess
        return np.nan_to_num(errors(state), nan=1e6, posinf=1e6, neginf=-1e6)

    def rank(guess: np.ndarray) -> tuple[float, float, float]:
        miss = np.abs(trial(guess)).max()
        return miss * (miss > 1e-12), round(float(np.linalg.norm(guess - first)), 6), height(state)

    with np.errstate(all="ignore"):
        found = [first]
        # Zero is often a dead centre, where no small move helps; hence the other starts.
        for start in (0.0, -0.3, 0.3, -1.5, 1.5) if free and rank(first)[0] else ():
            guess = first + start * np.linspace(1.0, 1.3, len(free))
            found.append(
                least_squares(trial, guess, xtol=1e-15, ftol=1e-15, gtol=None, max_nfev=60).x
            )
            if not rank(found[-1])[0] and (first.any() or start > 0 or not ambiguous):
                break
        # Values typed to nine digits or so are as consistent as a person can make them.
        return bool(np.abs(trial(min(found, key=rank))).max() < 1e-8)


def _check_inertia(model: Model, point: tuple[float, ...]) -> None:
    code = compiled(model)
    with np.errstate(all="ignore"):
        numbers = np.array(point)
        mass = np.array(code.inertia(*numbers), dtype=float).reshape(len(code.q), -1)
        jacobian = code.unpack(code.rates("numpy")(*numbers))[2][:, 3:] if code.m else None
    if mass.size == 1 and jacobian is None and 0 < mass.item() < np.inf:
        return  # the usual case, without the cost of linear algebra
    if not np.isfinite(mass).all() or (jacobian is not None and not np.isfinite(jacobian).all()):
        raise ModelError("The equations have no value at the start. Start from another position.")
    if jacobian is not None:
        freedoms = null_space(jacobian)
        mass = freedoms.T @ mass @ freedoms
    if not mass.size:
        return
    # An imposed equation may be written with either sign, and need not be symmetric.
    inertias = np.linalg.svd(mass)[1] if model.imposed else np.linalg.eigvalsh(mass)
    smallest = 1e-14 * np.abs(inertias).max()
    if inertias.min() < -smallest:
        raise ModelError("The total inertia is negative. Check the sign of each mass and inertia.")
    if inertias.min() <= smallest:
        raise ModelError(
            "The total inertia is zero at the start, so the acceleration has no value. "
            "Give a moving body some mass or inertia."
        )


def poses(model: Model, values: Mapping[Any, Any] | None = None, **motion: Any) -> Run:
    """Put a model through positions of your choice, with no dynamics, to draw or measure it.

    ``poses(crank, theta=angles)["x"]`` is the slider's position at each angle. Speeds are zero
    unless given, and an input keeps the size of its signal.
    """
    code = compiled(model)
    names = code.state_names
    given = by_name(motion, "motion", "position or speed", names)
    rows: Any = np.broadcast_arrays(
        *(np.atleast_1d(given.get(name, 0.0)) for name in names), 0.0, 0.0
    )
    chosen = steady_values(model, values)
    if code.m:  # the coordinates left out follow from the constraints, each pose from the last
        rows, near = np.array(rows, dtype=float), dict(model.guess)
        for column in rows.T:
            known = {name: column[names.index(name)] for name in given}
            column[:-2] = initial_state(model, known, list(chosen.values()), near)
            near = dict(zip(names, column, strict=False))
    return Run(model, np.zeros(len(rows[0])), np.array(rows, dtype=float), chosen)


def steady_values(model: Model, values: Mapping[Any, Any] | None) -> dict[str, float]:
    """Return a number for each parameter: a signal's size, or a function's value at t = 0."""
    return {
        name: value.size if isinstance(value, Signal) else value(0.0) if callable(value) else value
        for name, value in model.resolve(values).items()
    }
