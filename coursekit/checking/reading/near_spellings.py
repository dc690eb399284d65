"""Read w as ω, L as l and v as ẋ, where nothing else can be meant."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from coursekit.checking.reading.tokens import is_known, pieces, words
from coursekit.checking.reading.vocabulary import Vocabulary, key_of, pretty, spellings
from coursekit.checking.verdict import Unreadable
from coursekit.modelling.notation import name_of, t, time_order

_LOOKALIKES = {
    **{"omega": "w", "tau": "T", "theta": "th", "mu": "u", "zeta": "z", "delta": "d"},
    **{"alpha": "a", "beta": "b", "J": "I", "I": "J"},
}
MAX_PIECES = 4  # a longer word that needs a guess is more likely English


def _other_names(symbol: sp.Expr) -> Iterator[str]:
    head, _, tail = name_of(symbol).partition("_")
    heads = {head, head.lower(), head.capitalize(), _LOOKALIKES.get(head, head)}
    if time_order(symbol) == 0 or head in ("F", "tau"):  # a deviation, in a linear model
        heads |= {f"Delta{head}", f"delta{head}"}
    return (
        f"{each}_{end}"
        for each in heads
        for end in (tail, tail.swapcase(), tail.replace("0", "o"), "")
    )


def _rate_names(symbol: sp.Expr) -> Iterator[tuple[str, sp.Expr]]:
    head, _, tail = name_of(symbol).partition("_")
    is_angle = len(head) > 1  # angles have Greek names
    for name, order in (("omega", 1), ("w", 1), ("alpha", 2)) if is_angle else (("v", 1), ("a", 2)):
        for end in (tail or head, ""):
            yield f"{name}_{end}", symbol.diff(t, order)


def _candidates(vocabulary: Vocabulary, used: set[sp.Expr]) -> dict[str, sp.Expr]:
    """Return the spellings with one possible meaning. Whoever writes both l and L means two things."""
    near: dict[str, set[sp.Expr]] = defaultdict(set)
    rates: dict[str, set[sp.Expr]] = defaultdict(set)
    for symbol in vocabulary.symbols:
        for name in () if isinstance(symbol, sp.Derivative) else _other_names(symbol):
            for key, meaning in spellings(name, symbol).items():
                near[key].add(meaning)
        for name, rate in _rate_names(symbol) if time_order(symbol) == 0 else ():
            for key, meaning in spellings(name, rate).items():
                rates[key].add(meaning)
    unused = {key: found for key, found in near.items() if len(found) > 1 or not found & used}
    return {
        key: min(found)
        for key, found in (rates | unused).items()
        if len(found) == 1 and key not in vocabulary.table
    }


def with_near_spellings(text: str, vocabulary: Vocabulary) -> tuple[Vocabulary, list[str]]:
    """Return a vocabulary that knows the near spellings in tidied `text`, and what each is taken for."""
    known = {word: is_known(word, vocabulary) for word in words(text, vocabulary)}
    if all(known.values()):
        return vocabulary, []
    used = {piece.value for word in known if known[word] for piece in pieces(word, vocabulary)}
    candidates = _candidates(vocabulary, used)
    if re.search(r"\||[Aa]bs", text):  # the size of a phasor
        candidates = {key: sp.I for key in "ijI" if key not in vocabulary.table} | candidates
    widest, guesses = vocabulary.extended(candidates), dict[str, sp.Expr]()
    for word in (word for word in known if not known[word]):
        with suppress(Unreadable):
            split = pieces(word, widest)
            guessed = {p.text: p.value for p in split if key_of(p.text) in candidates}
            is_english = len(split) > 2 and re.fullmatch("[a-z]+", word) and len(guessed) > 1
            guesses |= {} if is_english or len(split) > MAX_PIECES else guessed
    wider = vocabulary.extended({key_of(name): meaning for name, meaning in guesses.items()})
    return wider, [
        f"{pretty(name)} is {'√−1' if each is sp.I else pretty(name_of(each))}"
        for name, each in guesses.items()
    ]
