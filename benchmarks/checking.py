"""A symbolic check, beside SymPy's simplify, on answers about the crank-slider."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

import sympy as sp
from sympy.core.cache import clear_cache

from benchmarks.timing import Row, faster, seconds
from coursekit.checking import bank


def gains(theta: sp.Expr, r: sp.Expr, l: sp.Expr) -> dict[str, sp.Expr]:
    """Return dx/dθ as the lessons' routes leave it, and the usual approximation, which is wrong."""
    sin, cos, rho = sp.sin(theta), sp.cos(theta), r / l
    return {
        "differentiated": (r * cos + l * sp.sqrt(1 - (rho * sin) ** 2)).diff(theta),
        "double angle": -r * (sin + rho * sp.sin(2 * theta) / (2 * sp.sqrt(1 - rho**2 * sin**2))),
        "rod angle": -r * (sin + cos * sp.tan(sp.asin(rho * sin))),
        "two harmonics": -r * (sin + rho * sp.sin(2 * theta) / 2),
    }


def answers() -> Iterator[tuple[Any, sp.Expr, sp.Expr]]:
    """Yield a question, an answer built on each form of the gain, and the reference."""
    for name in ("crank-gain", "crank-equivalent-inertia", "crank-eom"):
        question: Any = bank.find(name)[1]
        known = {variable.name: variable.symbol for variable in question.variables}
        theta, r, l = known["theta"], known["r"], known["l"]
        for gain in gains(theta, r, l).values():
            if name == "crank-gain":
                yield question, gain, question.entries[0]
                continue
            inertia = known["J_c"] + known["m"] * gain**2
            if name == "crank-equivalent-inertia":
                yield question, inertia, question.entries[0]
                continue
            speed, x = theta.diff(), r * sp.cos(theta) + sp.sqrt(l**2 - (r * sp.sin(theta)) ** 2)
            load = known["b"] * speed + (known["k"] * x + known["c"] * gain * speed) * gain
            motion = inertia * speed.diff() + inertia.diff(theta) * speed**2 / 2
            yield question, motion + load - known["tau"], question.residuals[0]


def rows() -> Iterator[Row]:
    """Yield the results."""
    times: dict[str, list[list[float]]] = {}
    for question, answer, reference in answers():
        question.judge(question.reference)  # loads the libraries, as an earlier check would have
        pair = []
        for work in (partial(question.judge, answer), partial(sp.simplify, answer - reference)):
            clear_cache()
            pair.append(seconds(work))
        for group in ("all three questions", f"`{question.id}`"):
            times.setdefault(group, []).append(pair)
    for group, pairs in times.items():
        ours, theirs = map(median, zip(*pairs, strict=True))
        title = f"a symbolic check, median of {len(pairs)}: {group}"
        *figures, verdict = faster(title, ours, "`simplify(a - b)`", theirs, 20)
        yield *figures, verdict if group.startswith("all") else ""  # type: ignore[misc]
