"""Complete the initial state, and check that the model can move from it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import least_squares

from coursekit.errors import ModelError
from coursekit.modelling.kinematics import listed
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
    """Return positions, speeds and states. One left out is 0, or follows from the constraints."""
    code = compiled(model)
    names = code.state_names
    driven = {v.name: v.symbol for v in model.outputs if time_order(v.symbol) in (0, 1)}
    given = by_name(initial, "initial", "position or speed", [*names, *driven])
    given = {name: finite_number(f"The initial {name}", value) for name, value in given.items()}
    state = np.array([given.get(name, 0.0) for name in names])

    freedoms = model.assembly.kinematics.free if model.assembly else []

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

        # A mechanism's free coordinates start at 0, unless something else is to decide them.
        own = [code.state_names[block[model.q.index(q)]] for q in freedoms if q in model.q]
        is_decided = asked or any(names[i] in given and names[i] not in own for i in block)
        held = (
            []
            if is_decided
            else [name for name in own if name not in (guess or model.guess) or order]
        )
        free = {
            i: (guess or model.guess).get(names[i], 0.0)
            for i in block
            if names[i] not in {*given, *held}
        }
        fits = _satisfy(errors, state, free, potential, ambiguous=order == 0)
        if order == 0 and code.m:
            closure, q = Closure(code, parameters), state[: code.n]
            if fault := closure.dependence(q) if fits else closure.contradiction(q):
                raise ModelError(fault)
        if not fits:
            stated = ", ".join(f"{name} = {value:g}" for name, value in given.items())
            loops = (
                listed([f'"{name}"' for name in code.joints]) if code.joints and not order else ""
            )
            raise ModelError(
                f"The loop through {loops} cannot close. "
                * bool(loops)
                + f"No {['position', 'speed'][order]} of the mechanism fits its constraints with "
                f"{stated or 'these values'}. Change an initial value, or leave it out so that it "
                "follows from the others."
            )
    point = (0.0, *state, *parameters)
    _check_reach(model, point)
    _check_inertia(model, point)
    _check_elements(model, point)
    return list(state.tolist())


def _check_reach(model: Model, point: tuple[Any, ...]) -> None:
    reaches = model.assembly.kinematics.reaches if model.assembly else {}
    for joint, reach in reaches.items():
        if (least := np.min(compiled(model).function_for(reach)[0](*point))) <= 0:
            raise ModelError(
                f'The loop through "{joint}" {"cannot close" if least else "is singular"} in this '
                "position. Change a length, or the position."
            )


def _check_elements(model: Model, point: tuple[float, ...]) -> None:
    code = compiled(model)
    for element in model.elements:
        functions = {name: code.function_for(level) for name, level in element.levels.items()}
        # A level that follows a force is checked during the run.
        if not any(follows_a_force for _, follows_a_force in functions.values()):
            element.check(**{name: level(*point) for name, (level, _) in functions.items()})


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
            miss, distance, _ = rank(found[-1])
            # Far from the guess, another way to assemble the loop may be nearer.
            if not miss and (not ambiguous or (distance < 1 if first.any() else start > 0)):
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
    freedoms = np.eye(code.n) if jacobian is None else null_space(jacobian)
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
            f"The total inertia is zero at the start{_idle(model, freedoms @ _weakest(mass))}, "
            "so the acceleration has no value. "
            "Give a moving body some mass or inertia."
        )


def _weakest(mass: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.svd(mass)[2][-1])


def _idle(model: Model, motion: np.ndarray) -> str:
    """Name the coordinate that moves most in a motion which meets no inertia."""
    q = model.coordinates[int(np.abs(motion).argmax())]
    return f" for {f'the {q.description} ' * bool(q.description)}{q.name}"


def poses(model: Model, values: Mapping[Any, Any] | None = None, **motion: Any) -> Run:
    """Put a model through positions of your choice, with no dynamics, to draw or measure it.

    ``poses(crank, theta=angles)["x"]`` is the slider's position at each angle. Speeds are zero
    unless given, and an input keeps the size of its signal.
    """
    code = compiled(model)
    names = code.state_names
    driven = [v.name for v in model.outputs if time_order(v.symbol) in (0, 1)]
    given = by_name(motion, "motion", "position or speed", [*names, *driven])
    *columns, zeros = np.broadcast_arrays(*map(np.atleast_1d, [*given.values(), 0.0]))
    given, zeros = dict(zip(given, columns, strict=True)), zeros * 0.0
    rows: Any = [*(given.get(name, zeros) for name in names), zeros, zeros]
    chosen = steady_values(model, values)
    if code.m or given.keys() - names:  # what is left out follows, each pose from the last
        rows, near = np.array(rows, dtype=float), dict(model.guess)
        for i, column in enumerate(rows.T):
            known = {name: float(values[i]) for name, values in given.items()}
            column[:-2] = initial_state(model, known, list(chosen.values()), near)
            near = dict(zip(names, column, strict=False))
    _check_reach(model, (0.0, *rows[:-2], *chosen.values()))
    return Run(model, np.zeros(len(rows[0])), np.array(rows, dtype=float), chosen)


def steady_values(model: Model, values: Mapping[Any, Any] | None) -> dict[str, float]:
    """Return a number for each parameter: a signal's size, or a function's value at t = 0."""
    return {
        name: value.size if isinstance(value, Signal) else value(0.0) if callable(value) else value
        for name, value in model.resolve(values).items()
    } | {rate.name: 0.0 for rate in model.input_rates}
