"""Find the positions at which a model can rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import root

from coursekit.errors import ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled
from coursekit.simulation.initial_state import steady_values


def require_smooth(model: Model, purpose: str) -> None:
    """Refuse a model whose forces have no slope."""
    if compiled(model).switched:
        raise ModelError(
            f"Sticking, backlash and stops have no slope, so {purpose} needs the model without "
            "them. Use a Shaft for a closed contact, or give Friction a `smoothing`."
        )


def equilibria(
    model: Model,
    values: Mapping[Any, Any] | None = None,
    between: Mapping[Any, tuple[float, float]] | None = None,
) -> list[dict[str, float]]:
    """Return the positions, and any first-order states, at which the forces balance with everything at rest.

    The search starts from many seeded points, so it may miss one of two that nearly coincide.

    Parameters
    ----------
    model, values
        As for `simulate`. A signal counts as a constant of its size.
    between
        Where to look, as (low, high) for each coordinate; `high` itself is left out. By default
        one turn, from −π/2, for a coordinate inside a sine or cosine, and else anywhere.

    Examples
    --------
    >>> import coursekit as ck
    >>> [round(rest["theta"], 3) for rest in ck.equilibria(ck.mechanisms.pendulum())]
    [0.0, 3.142]
    """
    require_smooth(model, "a search for equilibria")
    code, parameters = compiled(model), list(steady_values(model, values).values())
    names = [*code.state_names[: code.n], *code.state_names[2 * code.n :]]
    n = len(names)  # positions, and first-order states
    given = by_name(between, "between", "coordinate", names)
    if not all(np.shape(ends) == (2,) and ends[0] < ends[1] for ends in given.values()):
        raise ModelError('Give each range as (low, high), such as between={"theta": (0, 6.28)}.')

    def make() -> tuple[Any, Any, list[bool]]:
        balance = [*code.forcing, *map(code.plain, model.states.values()), *code.constraints]
        multipliers = [code.plain(symbol) for symbol in model.multipliers]
        unknowns = [*map(code.plain, [*code.q, *code.states]), *multipliers]
        for i in range(code.n):
            balance[i] += sum(
                m * constraint.diff(unknowns[i])
                for m, constraint in zip(multipliers, code.constraints, strict=True)
            )
        slopes = [entry.diff(unknown) for entry in balance for unknown in unknowns]
        turns = [
            any(f.has(q) for e in balance for f in e.atoms(sp.sin, sp.cos)) for q in unknowns[:n]
        ]
        return (
            code.generate(balance, "numpy", True, cse=True),
            code.generate(slopes, "numpy", True, cse=True),
            turns,
        )

    balance, slopes, turns = code.cached("equilibria", make)

    def at(function: Any, x: np.ndarray) -> np.ndarray:
        rest = np.zeros(code.n)
        point = (0.0, *x[: code.n], *rest, *x[code.n : n], *parameters)
        return np.array(function(*point, *rest, *x[n:]), dtype=float)

    def jacobian(x: np.ndarray) -> np.ndarray:
        return at(slopes, x).reshape(len(x), -1)

    one_turn, anywhere = (-np.pi / 2, 3 * np.pi / 2), (-np.inf, np.inf)
    ranges = [
        given.get(name, one_turn if turn else anywhere)
        for name, turn in zip(names, turns, strict=True)
    ]
    low, high = np.array(ranges, dtype=float).T
    first, last = np.where(np.isfinite(low), low, -2), np.where(np.isfinite(high), high, 2)
    rng = np.random.default_rng(0)
    starts = np.c_[
        rng.uniform(first, last, (80 * min(n, 4), n)), rng.normal(size=(80 * min(n, 4), code.m))
    ]
    found: list[np.ndarray] = []
    with np.errstate(all="ignore"):
        scale = np.nanmedian(np.abs([at(balance, x) for x in starts]), axis=0)
        for start in starts:
            x = root(lambda x: at(balance, x), start, jac=jacobian, tol=1e-13).x
            balanced = (np.abs(at(balance, x)) <= 1e-10 * scale).all()
            inside = (x[:n] >= low - 1e-9).all() and (x[:n] < high - 1e-9).all()
            if (
                balanced
                and inside
                and not any(np.allclose(x[:n], other, 1e-4, 1e-4) for other in found)
            ):
                found.append(x[:n])
    if len(found) > len(starts) // 3:
        raise ModelError(
            "This model can rest in a whole range of positions, since some motion has no spring "
            "or weight against it. Choose one of them yourself."
        )
    rests = sorted(tuple((np.round(x, 14) + 0.0).tolist()) for x in found)
    return [dict(zip(names, rest, strict=True)) for rest in rests]
