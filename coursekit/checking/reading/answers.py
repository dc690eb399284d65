"""Read an answer in any of its forms: text, a SymPy object, or a list of either."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.checking.formula import audit
from coursekit.checking.reading.grammar import Reading
from coursekit.checking.reading.text import read_text
from coursekit.checking.reading.vocabulary import Vocabulary, key_of, worked_out
from coursekit.checking.verdict import Unreadable
from coursekit.modelling.notation import is_leaf, leaves, name_of, time_order

MAX_ENTRIES = 100


def read(answer: Any, vocabulary: Vocabulary, is_value: bool = False) -> Iterator[Reading]:
    """Yield the readings of text, of a SymPy object, or of a list of either.

    If a value is asked for, and not equations, its name is left out.
    """
    if isinstance(answer, list | tuple | set):
        _few(len(answer))
        if all(isinstance(part, str) for part in answer):
            answer = ";".join(answer)
    if isinstance(answer, str):
        yield from read_text(answer, vocabulary, is_value)
    elif isinstance(answer, list | tuple | set) and not any(
        isinstance(part, list | tuple) for part in answer
    ):
        parts = [next(read(part, vocabulary, is_value)) for part in answer]
        assumed = [note for part in parts for note in part.assumed]
        yield Reading((chain for part in parts for chain in part), assumed=assumed)
    else:
        chains = (_unnamed(sides, vocabulary) if is_value else sides for sides in _sides(answer))
        yield Reading([_side(side, vocabulary) for side in sides] for sides in chains)


def _sides(answer: Any) -> list[list[Any]]:
    if isinstance(answer, dict):  # as sympy.solve returns
        _few(len(answer))
        if any(isinstance(part, str) for pair in answer.items() for part in pair):
            raise Unreadable(
                "Give the entries as a list, in the order asked for, not a dictionary."
            )
        return list(map(list, answer.items()))
    if answer is sp.true or answer is sp.false:
        return [[sp.S.Zero, sp.S.Zero if answer else sp.S.One]]
    return [list(answer.args) if isinstance(answer, sp.Eq) else [answer]]


def _unnamed(sides: list[Any], vocabulary: Vocabulary) -> list[Any]:
    """Leave out the side of an equation that only names the other."""

    def is_foreign(side: Any) -> bool:
        found = leaves(side) if isinstance(side, sp.Basic) else set()
        return bool(found) and all(key_of(name_of(leaf)) not in vocabulary.table for leaf in found)

    if len(sides) == 2 and is_leaf(sides[1]) and is_foreign(sides[1]):
        return sides[:1]
    is_named = len(sides) == 2 and (
        is_leaf(sides[0]) or isinstance(sides[0], sp.MatrixSymbol) or is_foreign(sides[0])
    )
    return sides[1:] if is_named else sides


def _few(count: int) -> None:
    if count > MAX_ENTRIES:
        raise Unreadable(f"This has more than {MAX_ENTRIES} entries, which no answer here needs.")


def _side(thing: Any, vocabulary: Vocabulary) -> Any:
    if isinstance(thing, bool | np.bool_):
        raise Unreadable(
            f"Python has turned this into {thing}, because == compares at once. "
            "Write an equation as sp.Eq(left, right), or as text in quotes.",
            "double-equals",
        )
    if isinstance(thing, sp.MatrixExpr) and not isinstance(thing, sp.MatrixBase):
        thing = thing.as_explicit()
    if isinstance(thing, sp.MatrixBase | np.ndarray):
        _few(math.prod(thing.shape))
        thing = thing.tolist()
    if isinstance(thing, list | tuple):
        _few(len(thing))
        rows = [row if isinstance(row, list | tuple) else [row] for row in thing]
        _few(sum(map(len, rows)))
        if len(set(map(len, rows))) != 1:
            raise Unreadable("Every row of a matrix needs the same number of entries.")
        return sp.ImmutableMatrix([[next(read(e, vocabulary))[0][-1] for e in row] for row in rows])
    if not isinstance(thing, sp.Expr | Real):
        raise Unreadable(
            f"Give a SymPy expression or text in quotes, not a {type(thing).__name__}."
        )
    expr = sp.sympify(thing, strict=True)
    audit(expr)
    if expr.has(sp.nan, sp.zoo):
        raise Unreadable("This holds NaN or a division by zero.")
    return vocabulary.adopt(worked_out(expr))


def plain_coordinate(answer: Any, vocabulary: Vocabulary) -> str | None:
    """Name a coordinate that a student's SymPy answer never made a function of time."""
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(part, sp.Basic) for part in parts):
        return None
    theirs = {leaf for part in parts for leaf in leaves(part)}
    if any(isinstance(leaf, AppliedUndef | sp.Derivative) for leaf in theirs):
        return None
    moving = [name_of(s) for s in vocabulary.symbols if time_order(s) == 0]
    used = {key_of(name_of(leaf)) for leaf in theirs}
    return next((name for name in moving if key_of(name) in used), moving[0] if moving else None)
