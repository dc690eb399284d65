"""Read the lines of a derivation, with the names that the student brings in along the way."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import sympy as sp

from coursekit.checking.questions.symbolic import flat, write_out
from coursekit.checking.reading.answers import is_new_name, read
from coursekit.checking.reading.grammar import Chain
from coursekit.checking.reading.tokens import FUNCTIONS
from coursekit.checking.reading.vocabulary import (
    UnknownSymbol,
    Vocabulary,
    pretty,
    spelled_out,
    undotted,
)
from coursekit.checking.verdict import Unreadable
from coursekit.checking.working.known_physics import KnownPhysics
from coursekit.modelling.notation import leaves, name_of, t, time_order


def _unsquared(label: str) -> str:
    return re.sub(r"(\^2|²)$", "", label)


def _can_be_defined(name: str) -> bool:
    """Allow L, T(θ) and dx/dθ, but no known function, rate, ratio or power."""
    is_slope = re.fullmatch(r"d\w+/d\w+", name)
    is_marked = re.search("['′″\u0307\u0308/^]|dot", name)
    return name.partition("(")[0] not in FUNCTIONS and bool(is_slope or not is_marked)


def _is_one_letter(name: str) -> bool:
    """Allow T, theta and r_2. A longer word is more likely a slip than a new quantity."""
    return len(pretty(re.sub(r"_.*|\d+$", "", name))) == 1


class LineReader:
    """Reads lines in the symbols of `physics`, and adds the student's own to those.

    Attributes
    ----------
    defined
        The names that lines have defined.
    has_doubtful_prime
        Whether a line has a prime that may mean d/dθ or d/dt. With `primes_are_dots`, d/dt is
        tried first.
    """

    def __init__(self, physics: KnownPhysics, primes_are_dots: bool) -> None:
        self.defined: list[str] = []
        self.has_doubtful_prime = False
        self._physics, self._primes_are_dots = physics, primes_are_dots
        self._meanings = {v.symbol: value for v, value in physics.question.shorthand.items()}

    def expanded(self, expr: sp.Basic) -> sp.Basic:
        """Write out the shorthand and the defined names."""
        return write_out(expr, self._meanings)

    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._physics.symbols, self.expanded)

    def is_new(self, label: str) -> bool:
        """Tell whether the left side of a line is a name, or its square, that is not yet in use."""
        name = _unsquared(label)
        return _can_be_defined(name) and is_new_name(name, self._vocabulary())

    def mentions_defined(self, label: str) -> bool:
        """Tell whether the left side of a line holds a defined name, as dL/dθ does."""
        return not set(self.defined).isdisjoint(re.findall(r"d?([^\W\d]\w*)", spelled_out(label)))

    def define(self, label: str, value: sp.Expr) -> None:
        """Let later lines use the name in `label`, as a function of whatever its value varies with."""
        value = value if label == _unsquared(label) else sp.sqrt(value)
        name = re.sub(r"\(.*\)|\W", "", spelled_out(_unsquared(label)))
        argument = self._argument(value)
        symbol = sp.Symbol(name) if argument is None else sp.Function(name)(argument)
        self._physics.symbols.append(symbol)
        self._meanings[symbol] = value
        self.defined.append(name)

    def _argument(self, value: sp.Expr) -> sp.Expr | None:
        """Return θ for a curved function of θ alone, t for other motion, or a lone signed symbol."""
        on_machine = write_out(value, self._physics.facts)
        if moving := [leaf for leaf in leaves(on_machine) if time_order(leaf) >= 0]:
            is_position = len(moving) == 1 and time_order(moving[0]) == 0
            return moving[0] if is_position and value.diff(moving[0], 2) != 0 else t
        signed = [leaf for leaf in leaves(value) if leaf.is_Symbol and not leaf.is_nonnegative]
        return signed[0] if len(signed) == 1 else None

    def readings(self, line: Any) -> Iterator[Chain]:
        """Yield the ways to read a line, the likeliest first."""
        vocabulary = self._vocabulary_for(line)
        spellings = [line, *self._dotted(line)][:: -1 if self._primes_are_dots else 1]
        self.has_doubtful_prime |= len(spellings) > 1
        for chains in chain(*(read(each, vocabulary) for each in spellings)):
            if len(chains) > 1 or any(isinstance(side, sp.MatrixBase) for side in chains[0]):
                raise Unreadable("Put one equation or expression on each line, and no list.")
            yield chains[0]

    def _vocabulary_for(self, line: Any) -> Vocabulary:
        """Take each unknown letter in a line for a quantity of the student's own."""
        while True:
            try:
                next(read(line, vocabulary := self._vocabulary()))
                return vocabulary
            except UnknownSymbol as error:
                name = undotted(spelled_out(error.name))
                is_rate_of_constant = name in vocabulary.names
                if is_rate_of_constant or not _is_one_letter(name):
                    raise
                self._physics.invent(name)

    def _dotted(self, line: Any) -> list[str]:
        """Return the line with x′ read as ẋ, since a keyboard has primes and no dots."""
        reference = flat(self._physics.question.reference)
        asked = {name_of(leaf) for part in reference for leaf in leaves(part)}
        shapes = [name_of(s) for s in self._physics.symbols if s.args and time_order(s) < 0]
        names = [name for name in shapes if f"{name}_prime" not in asked]
        if not isinstance(line, str) or not names:
            return []
        marks = {"'": "\u0307", "''": "\u0308"}
        dotted = re.sub(rf"({'|'.join(names)})(''?)", lambda m: m[1] + marks[m[2]], line)
        return [dotted] if dotted != line else []
