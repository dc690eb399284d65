"""Read the lines of a derivation, with the names that the student brings in along the way."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import sympy as sp

from coursekit.checking.questions.symbolic import flat
from coursekit.checking.reading.answers import read
from coursekit.checking.reading.definitions import (
    MAX_NAMES,
    bounded,
    defined_name,
    is_one_letter,
    placeholder,
    write_out,
)
from coursekit.checking.reading.grammar import Chain, Reading, readings
from coursekit.checking.reading.tokens import is_known
from coursekit.checking.reading.vocabulary import (
    UnknownSymbol,
    Vocabulary,
    spelled_out,
    undotted,
)
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.checking.working.known_physics import KnownPhysics
from coursekit.modelling.notation import is_leaf, leaves, name_of, time_order

_LABEL = re.compile(r"((?:[\w{}'/^\u0307\u0308]|\(\w+\)|(?<=d) )+)\s*=")


def split_label(line: Any) -> tuple[str | None, Any]:
    """Separate the name on the left of "J_eq = ..." from the rest."""
    if isinstance(line, str) and (found := _LABEL.match(line)):
        return found[1], line[found.end() :]
    if isinstance(line, sp.Eq) and is_leaf(line.lhs):
        return name_of(line.lhs), line.rhs
    return None, line


def _read(line: Any, vocabulary: Vocabulary) -> Iterator[Reading]:
    return (readings if isinstance(line, str) else read)(line, vocabulary)


def _unsquared(label: str) -> str:
    return label.removesuffix("^2")


def _own_name(word: str, vocabulary: Vocabulary) -> str | None:
    """Return the student's own name in a word: the word itself, or the T of Tr and of μT."""
    if is_one_letter(word):
        return word
    # Of the small letters only m is taken, as in mg: any other is more likely a slip.
    for found in re.finditer(r"[A-Z](?:_?\d)?|^m(?=.$)", word):
        rest = f"{word[: found.start()]} {word[found.end() :]}".split()
        if all(is_known(part, vocabulary) for part in rest):
            return found[0]
    return word if re.fullmatch("[A-Z][a-z]{1,2}", word) else None  # Jeq, or Fs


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

    def __init__(
        self, physics: KnownPhysics, primes_are_dots: bool, aliases: dict[str, sp.Expr]
    ) -> None:
        self._aliases = aliases
        self.defined: list[str] = []
        self.has_doubtful_prime = False
        self._physics, self._primes_are_dots = physics, primes_are_dots
        self._meanings = {v.symbol: value for v, value in physics.question.shorthand.items()}

    def expanded(self, expr: sp.Basic) -> sp.Basic:
        """Write out the shorthand and the defined names."""
        return (
            bounded(write_out(expr, self._meanings))
            if self.defined
            else write_out(expr, self._meanings)
        )

    def vocabulary(self) -> Vocabulary:
        """Return the symbols so far, with ω, α, v and a for the machine's rates."""
        known = Vocabulary(self._physics.symbols, self.expanded)
        return known.extended(self._aliases | known.table)

    def is_new(self, label: str) -> bool:
        """Tell whether the left side of a line is a name, or its square, that is not yet in use."""
        if defined_name(name := _unsquared(label)) is None:
            return False
        try:
            next(readings(name, self.vocabulary()))
        except Unreadable:
            return True
        return False

    def mentions_defined(self, label: str) -> bool:
        """Tell whether the left side of a line holds a defined name, as dL/dθ does."""
        return not set(self.defined).isdisjoint(re.findall(r"d?([^\W\d]\w*)", spelled_out(label)))

    def supply_lagrangian(self, line: str) -> None:
        """Take L for T − V in a line that differentiates it, unless it has a meaning already."""
        table = self.vocabulary().table
        potential = next((name for name in "VU" if name in self.defined), None)
        if "L" not in table and "T" in self.defined and potential and re.search(r"d ?L\b", line):
            self.define("L", self.expanded(table["T"] - table[potential]))

    def define(self, label: str, value: sp.Expr) -> sp.Expr:
        """Let later lines use the name in `label`, and return its symbol."""
        value = bounded(value if label == _unsquared(label) else sp.sqrt(value))
        if len(self.defined) == MAX_NAMES:
            raise Undecided(f"More than {MAX_NAMES} definitions are too many to follow.")
        name = defined_name(_unsquared(label)) or label
        symbol = placeholder(name, value, write_out(value, self._physics.facts))
        self._physics.symbols.append(symbol)
        self._meanings[symbol] = value
        self.defined.append(name)
        return symbol

    def readings(self, line: Any) -> Iterator[Chain]:
        """Yield the ways to read a line, the likeliest first."""
        vocabulary = self._vocabulary_for(line)
        spellings = [line, *self._dotted(line)][:: -1 if self._primes_are_dots else 1]
        self.has_doubtful_prime |= len(spellings) > 1
        for chains in chain(*(_read(each, vocabulary) for each in spellings)):
            if len(chains) > 1 or any(isinstance(side, sp.MatrixBase) for side in chains[0]):
                raise Unreadable("A line of working cannot hold a list or a matrix.")
            yield chains[0]

    def _vocabulary_for(self, line: Any) -> Vocabulary:
        """Take each unknown letter in a line for a quantity of the student's own."""
        while True:
            try:
                next(_read(line, vocabulary := self.vocabulary()))
                return vocabulary
            except UnknownSymbol as error:
                name = undotted(spelled_out(error.name))
                is_rate_of_constant = name in vocabulary.names
                if is_rate_of_constant or not (own := _own_name(name, vocabulary)):
                    raise
                self._physics.invent(own)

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
