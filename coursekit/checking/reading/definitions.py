"""Names that a student defines, and what they stand for."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

import sympy as sp

from coursekit.checking.reading.grammar import readings
from coursekit.checking.reading.tokens import FUNCTIONS, is_known, pieces, words
from coursekit.checking.reading.vocabulary import (
    Vocabulary,
    differentiate,
    key_of,
    pretty,
    spelled_out,
    spellings,
    undotted,
)
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import leaves, t, time_order

MAX_NAMES = 12
MAX_SIZE = 800  # nodes, once the names are written out; each definition may double the size


def write_out(expr: sp.Basic, meanings: Mapping[sp.Expr, sp.Expr]) -> sp.Basic:
    """Replace named quantities, and their derivatives, by what they stand for."""
    swaps = {}
    for leaf in leaves(expr):
        if isinstance(leaf, sp.Derivative) and leaf.expr in meanings:
            swaps[leaf] = differentiate(meanings[leaf.expr], *leaf.variable_count[0])
        elif leaf in meanings:
            swaps[leaf] = meanings[leaf]
        elif leaf.args and meanings and leaf.has(*meanings):
            swaps[leaf] = leaf  # f(θ) stays whole where θ is written out
    if isinstance(expr, sp.Eq):
        return sp.Eq(expr.lhs.xreplace(swaps), expr.rhs.xreplace(swaps), evaluate=False)
    return expr.xreplace(swaps)


def bounded(expr: sp.Expr) -> sp.Expr:
    """Refuse an expression that has grown too large by substitution."""
    if next(islice(sp.preorder_traversal(expr), MAX_SIZE, None), None) is not None:
        raise Undecided("With its names written out, this is too long to check.")
    return expr


def defined_name(side: str) -> str | None:
    """Return the name that "L", "J_eq(θ)" or "dx/dθ" would define, but none for a rate or a power."""
    found = re.fullmatch(r"([^\W\d]\w*)\s*(?:\(\s*\w+\s*\))?|(d\w+/d\w+)", side.strip())
    if not found or found[1] in FUNCTIONS or "dot" in side:
        return None
    return spelled_out(found[1] or found[2].replace("/", ""))


def is_one_letter(name: str) -> bool:
    """Allow T, theta and r_2. A longer word is more likely a slip than a new quantity."""
    return len(pretty(re.sub(r"_.*|\d+$", "", name))) == 1


def placeholder(name: str, value: sp.Expr, on_machine: sp.Expr | None = None) -> sp.Expr:
    """Return a symbol for `value`, as a function of whatever a prime on it should mean.

    That is θ for a curved function of θ alone, t for other motion, or a lone signed symbol.
    """
    moving = [q for q in leaves(value if on_machine is None else on_machine) if time_order(q) >= 0]
    if len(moving) == 1 and time_order(q := moving[0]) == 0 and value.diff(q).has(q):
        return sp.Function(name)(q)
    signed = [leaf for leaf in leaves(value) if leaf.is_Symbol and not leaf.is_nonnegative]
    if moving or len(signed) == 1:
        return sp.Function(name)(t if moving else signed[0])
    return sp.Symbol(name)


def mentions(text: str, name: str, vocabulary: Vocabulary) -> bool:
    """Tell whether tidied `text` uses `name`, which the vocabulary must know, or its rate."""
    key = key_of(name)
    return any(
        key in (key_of(piece.text), undotted(key_of(piece.text)))
        for word in words(text, vocabulary)
        if is_known(word, vocabulary)
        for piece in pieces(word, vocabulary)
    )


def as_unknowns(names: Any, vocabulary: Vocabulary) -> Vocabulary:
    """Return a vocabulary that also knows these names, as quantities that may move."""
    for name in names:
        vocabulary = vocabulary.extended(
            spellings(name, sp.Function(name)(t))
            | vocabulary.table
            | {key_of(name): sp.Function(name)(t)}
        )
    return vocabulary


def own_letters(text: str, vocabulary: Vocabulary) -> list[str] | None:
    """Return the student's own letters in `text`, or None if it is no mathematics even with them."""
    letters: list[str] = []
    for word in words(text, vocabulary):
        if not is_known(word, vocabulary):
            name = undotted(spelled_out(word))
            is_short = len(word) < 5 and word.isalpha()  # mL, or Jeq
            letters += [name] if is_one_letter(name) or is_short else []
    try:
        next(readings(text, as_unknowns(letters, vocabulary)))
    except Unreadable:
        return None
    return letters


class Definitions:
    """The meanings of a student's own names, which may be given in any order.

    Attributes
    ----------
    vocabulary
        The question's symbols and those names.
    is_doubtful
        Whether a definition holds something like r/2l. With `grouped`, that is r/(2l).
    """

    def __init__(self, texts: Mapping[str, str], vocabulary: Vocabulary, grouped: bool) -> None:
        if len(texts) > MAX_NAMES:
            raise Undecided(f"More than {MAX_NAMES} definitions are too many to follow.")
        self.meanings: dict[sp.Expr, sp.Expr] = {}
        self.is_doubtful = False
        self.vocabulary = vocabulary.extended({})
        self.vocabulary.written_out = self.written_out
        everything, waiting = as_unknowns(texts, vocabulary), dict(texts)
        while waiting:
            ready = (
                name
                for name, text in waiting.items()
                if not any(mentions(text, other, everything) for other in waiting)
            )
            if (name := next(ready, None)) is None:
                raise Unreadable(
                    f"The definition of {pretty(min(waiting))} goes round in a circle."
                )
            ways = [
                r
                for r in islice(readings(waiting.pop(name), self.vocabulary), 2)
                if not r.is_stretched
            ]
            self.is_doubtful |= len(ways) > 1
            self._define(name, ways[-1 if grouped else 0][0][-1])

    def _define(self, name: str, written: Any) -> None:
        if not isinstance(written, sp.Expr) or isinstance(written, sp.MatrixBase):
            raise Unreadable(f"{pretty(name)} must stand for a single quantity.")
        value = self.written_out(written)
        symbol = placeholder(name, value)
        self.meanings[symbol] = value
        known = self.vocabulary.table
        self.vocabulary = self.vocabulary.extended(
            spellings(name, symbol) | known | {key_of(name): symbol}
        )

    def written_out(self, expr: Any) -> Any:
        """Return `expr` in the question's own symbols."""
        return bounded(write_out(expr, self.meanings)) if self.meanings else expr
