"""Read an answer in any of its forms: text, a SymPy object, or a list of either."""

import re
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.checking.formula import audit
from coursekit.checking.reading.grammar import Chain, readings
from coursekit.checking.reading.vocabulary import Vocabulary, key_of, worked_out
from coursekit.checking.verdict import Unreadable
from coursekit.modelling.notation import is_leaf, leaves, name_of, t, time_order

MAX_ENTRIES = 100


def read(answer: Any, vocabulary: Vocabulary) -> Iterator[list[Chain]]:
    """Yield the readings of text, of a SymPy object, or of a list of either."""
    if isinstance(answer, list | tuple | set) and all(isinstance(part, str) for part in answer):
        answer = ";".join(answer)
    if isinstance(answer, str):
        for chains in readings(answer, vocabulary):
            if "t" not in vocabulary.table and any(
                t in leaves(side) for chain in chains for side in chain
            ):
                raise vocabulary.unknown("t")
            yield chains
    elif isinstance(answer, dict):  # as sympy.solve returns
        if any(isinstance(part, str) for pair in answer.items() for part in pair):
            raise Unreadable(
                "Give the entries as a list, in the order asked for, not a dictionary."
            )
        yield [[_side(key, vocabulary), _side(value, vocabulary)] for key, value in answer.items()]
    elif isinstance(answer, list | tuple | set) and not any(
        isinstance(p, list | tuple) for p in answer
    ):
        _few(len(answer))
        yield [chain for part in answer for chain in next(read(part, vocabulary))]
    elif isinstance(answer, sp.Eq):
        yield [[_side(answer.lhs, vocabulary), _side(answer.rhs, vocabulary)]]
    elif answer is sp.true or answer is sp.false:
        yield [[sp.S.Zero, sp.S.Zero if answer else sp.S.One]]
    else:
        yield [[_side(answer, vocabulary)]]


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
        thing = thing.tolist()
    if isinstance(thing, list | tuple):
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


_LABEL = re.compile(r"\s*((?:[\w\\{}'′″/^²\u0307\u0308]|\(\w+\)|(?<=d) )+)\s*=(?!=)")


def split_label(answer: Any) -> tuple[str | None, Any]:
    """Separate the name on the left of "J_eq = ..." from the rest."""
    if isinstance(answer, str) and (found := _LABEL.match(answer)):
        return found[1], answer[found.end() :]
    if isinstance(answer, sp.Eq) and is_leaf(answer.lhs):
        return name_of(answer.lhs), answer.rhs
    return None, answer


def is_new_name(side: Any, vocabulary: Vocabulary) -> bool:
    """Tell whether one side of an equation is only a label, such as J_eq, and not a quantity."""
    text = name_of(side) if isinstance(side, sp.Basic) and is_leaf(side) else side
    if not isinstance(text, str) or not _LABEL.fullmatch(f"{text}="):
        return False
    try:
        next(read(text, vocabulary))
    except Unreadable:
        return True
    return False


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
