"""A symbolic check, beside SymPy's simplify, on answers about the crank-slider."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

import sympy as sp
from sympy.core.cache import clear_cache

from benchmarks.timing import Row, beside, seconds
from coursekit.checking import bank
from coursekit.checking.feedback import wrong_motion
from coursekit.checking.judging import sample_points
from coursekit.checking.reading import vocabulary

# What the checker keeps from one attempt at a question to the next.
REMEMBERED = (
    wrong_motion._truth,
    sample_points.known_domain,
    sample_points.known_system,
    vocabulary.differentiate,
)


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


def timed(question: Any, answer: sp.Expr, reference: sp.Expr) -> list[float]:
    """Return the median times of a first attempt, a further one, and simplify."""
    judge, simplify = partial(question.judge, answer), partial(sp.simplify, answer - reference)
    rounds: list[list[float]] = []
    while len(rounds) < 7 and sum(map(sum, rounds)) < 15:
        for memory in REMEMBERED:
            memory.cache_clear()
        rounds.append([])
        for work in (judge, judge, simplify):
            clear_cache()
            rounds[-1].append(seconds(work))
    return [median(column) for column in zip(*rounds, strict=True)]


def rows() -> Iterator[Row]:
    """Yield the results."""
    times = []
    for question, answer, reference in answers():
        question.judge(answer)  # loads the libraries
        times.append(timed(question, answer, reference))
    *ours, theirs = map(median, zip(*times, strict=True))
    for attempt, time in zip(("a first", "a further"), ours, strict=True):
        work = f"the median symbolic check, {attempt} attempt"
        yield beside(work, time, "`simplify(a - b)`", theirs)
