"""A symbolic check, beside SymPy's simplify, on answers about the crank-slider."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

import sympy as sp
from sympy.core.cache import clear_cache

from benchmarks.timing import Row, faster, seconds
from coursekit.checking import bank


def answers() -> Iterator[tuple[Any, sp.Expr, sp.Expr]]:
    """Yield a question, an answer as a student might derive it, and the reference."""
    gain, motion = (bank.find(name)[1] for name in ("crank-gain", "crank-eom"))
    for question, reference in ((gain, gain.entries[0]), (motion, motion.residuals[0])):  # type: ignore[attr-defined]
        names = {variable.name: variable.symbol for variable in question.variables}  # type: ignore[attr-defined]
        theta, r, length = names["theta"], names["r"], names["l"]
        x = r * sp.cos(theta) + length * sp.sqrt(1 - (r / length * sp.sin(theta)) ** 2)
        slope = x.diff(theta)
        right, wrong = slope, -r * sp.sin(theta) - r**2 * sp.sin(2 * theta) / (2 * length)
        if question is motion:
            speed, inertia = theta.diff(), names["J_c"] + names["m"] * slope**2
            load = names["b"] * speed + (names["k"] * x + names["c"] * slope * speed) * slope
            wrong = inertia * speed.diff() + load - names["tau"]
            right = wrong + inertia.diff(theta) * speed**2 / 2
        for answer in (right, sp.together(right), wrong):
            yield question, answer, reference


def rows() -> Iterator[Row]:
    """Yield the result."""
    ours: list[float] = []
    theirs: list[float] = []
    for question, answer, reference in answers():
        question.judge(question.reference)  # loads the libraries, as an earlier check would have
        for times, work in (
            (ours, partial(question.judge, answer)),
            (theirs, partial(sp.simplify, answer - reference)),
        ):
            clear_cache()
            times.append(seconds(work))
    yield faster(
        "a symbolic check with its diagnosis, median of 6",
        median(ours),
        "`simplify(a - b)`",
        median(theirs),
        20,
    )
