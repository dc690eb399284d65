"""Read a whole typed answer: its definitions, its working and what it concludes."""

import re
from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from coursekit.checking.reading.clauses import Clause, Sentence
from coursekit.checking.reading.definitions import (
    Definitions,
    as_unknowns,
    defined_name,
    mentions,
    own_letters,
)
from coursekit.checking.reading.grammar import Reading, readings
from coursekit.checking.reading.near_spellings import with_near_spellings
from coursekit.checking.reading.tokens import is_known, words
from coursekit.checking.reading.vocabulary import Vocabulary, key_of, pretty
from coursekit.checking.verdict import Unreadable
from coursekit.modelling.notation import is_leaf

_NAME = r"[^\W\d][\w'\u0307\u0308]*\*?(?: ?\([\w ,/*°]+\))?"
# J_eq(θ), ω², cos θ, |X/F|, d²x/dt², or some words.
_LABEL = re.compile(
    rf"\|?(?:d\^?2 ?)?(?:(?:sin|cos|tan|Delta|Δ|sum|Σ) ?)?{_NAME}(?: ?/ ?{_NAME})?(?:\^\{{?2\}}?)?\|?"
    rf"|(?:[A-Za-z]{{2,}} +)+{_NAME}|[(\[]{_NAME}(?:[,;] *{_NAME})+[)\]]'?"
)


def read_text(text: str, vocabulary: Vocabulary, is_value: bool) -> Iterator[Reading]:
    """Yield the ways to read `text`. If a value is asked for, and not equations, it may be named."""
    sentence = Sentence(text, vocabulary)
    assumed = sentence.assumed
    clauses = _solved_for_names(_with_primed_names(sentence.clauses, vocabulary), vocabulary)
    defining, clauses = _definitions(clauses, vocabulary, is_value)
    wider = as_unknowns(defining, vocabulary)
    clauses = _conclusion(clauses, wider, assumed)
    chains = _values(clauses, wider) if is_value else [clause.sides for clause in clauses]
    # Only what must be read may call for a guess: a step of working may have letters of its own.
    needed = [side for sides in chains for side in (sides[-1:] if is_value else sides)]
    defining = _in_use(defining, needed, wider, assumed)
    wider = as_unknowns(defining, vocabulary)
    guessed, guesses = with_near_spellings(" ; ".join([*needed, *defining.values()]), wider)
    vocabulary = vocabulary.extended(
        {k: v for k, v in guessed.table.items() if k not in wider.table}
    )
    assumed += guesses
    if is_value:
        chains = [_checkable(sides, guessed, assumed) for sides in chains]
    for grouped in (False, True):
        names = Definitions(defining, vocabulary, grouped)
        for found in readings(";".join(map(" = ".join, chains)), names.vocabulary):
            written = ([names.written_out(side) for side in chain] for chain in found)
            reading = Reading(written, found.is_stretched, assumed)
            reading.restated = {
                given: names.meanings[names.vocabulary.table[key_of(name)]]
                for name in defining
                if (given := vocabulary.table.get(key_of(name))) in vocabulary.shorthand
            }
            yield reading
        if not names.is_doubtful:
            return


def _with_primed_names(clauses: list[Clause], vocabulary: Vocabulary) -> list[Clause]:
    """Take the J′ of "J′ = n² J" for a new name, since a constant has no derivative."""
    for side in [clause.sides[0] for clause in clauses if clause.sides[1:]]:
        if side.endswith("'") and isinstance(vocabulary.table.get(key_of(side[:-1])), sp.Symbol):
            primed = f"{re.escape(side)}(?!')"
            clauses = [
                replace(c, text=re.sub(primed, f"{side[:-1]}_prime ", c.text)) for c in clauses
            ]
    return clauses


def _solved_for_names(clauses: list[Clause], vocabulary: Vocabulary) -> list[Clause]:
    """Turn "ω² = k/m" and "1/m = 1/m₁ + 1/m₂" into definitions, where another clause needs them."""

    def solved(clause: Clause) -> Clause:
        left, *right = clause.sides
        found = re.fullmatch(r"1 */ *([^\W\d]\w*)|([^\W\d]\w*) *\^\{?2\}?", left)
        if not (found and right) or is_known(name := found[1] or found[2], vocabulary):
            return clause
        others = [other.sides for other in clauses if other is not clause]
        uses = " ; ".join(sides[-1] for sides in others)
        if any(sides[1:] and sides[0] == name for sides in others) or not mentions(
            uses, name, as_unknowns([name], vocabulary)
        ):
            return clause
        return replace(clause, text=f"{name} = {'1/' if found[1] else 'sqrt'}({right[-1]})")

    return list(map(solved, clauses))


def _definitions(
    clauses: list[Clause], vocabulary: Vocabulary, is_value: bool
) -> tuple[dict[str, str], list[Clause]]:
    """Part the clauses that define a name from the rest."""
    names = [defined_name(c.sides[0]) if len(c.sides) > 1 else None for c in clauses]
    free = [
        name
        if name
        and (
            not is_known(name, vocabulary)
            or vocabulary.table.get(key_of(name)) in vocabulary.shorthand
        )
        else None
        for name in names
    ]
    wider = as_unknowns(filter(None, free), vocabulary)
    defining: dict[str, str] = {}
    rest = []
    for clause, name, own in zip(clauses, names, free, strict=True):
        others = " ; ".join(
            " = ".join(other.sides[1:]) if theirs == name else other.text
            for other, theirs in zip(clauses, names, strict=True)
            if other is not clause
        )
        is_aside = clause.joiner == "where" and clause is not clauses[0]
        if own and (is_aside or mentions(others, own, wider)):
            if own in defining:
                raise Unreadable(f"{pretty(own)} is defined twice. Keep one definition.")
            defining[own] = clause.sides[-1]
        elif is_aside and is_value:
            what = f"{pretty(name)} is given by the question" if name else "It defines no name"
            raise Unreadable(f'{what}, so leave out "{clause.text[:60]}".')
        else:
            rest.append(clause)
    return defining, rest


def _in_use(
    defining: dict[str, str], needed: list[str], vocabulary: Vocabulary, assumed: list[str]
) -> dict[str, str]:
    """Keep the definitions on which the answer rests."""
    kept: dict[str, str] = {}
    while fresh := [
        name
        for name in defining
        if name not in kept and mentions(" ; ".join([*needed, *kept.values()]), name, vocabulary)
    ]:
        kept |= {name: defining[name] for name in fresh}
    for name in (name for name in defining if name not in kept):
        _working(f"{name} = {defining[name]}", vocabulary, assumed)
    return kept


def _working(text: str, vocabulary: Vocabulary, assumed: list[str]) -> None:
    """Account for a step that the answer does not rest on. It must still be mathematics."""
    if own_letters(text, vocabulary) is None:
        next(readings(text, vocabulary))  # which says why not
    assumed.append(f'"{text[:60]}" is working, and is not checked')


def _conclusion(clauses: list[Clause], vocabulary: Vocabulary, assumed: list[str]) -> list[Clause]:
    """Keep what follows the last "so"."""
    start = max((i for i, clause in enumerate(clauses) if clause.joiner == "so"), default=0)
    for clause in clauses[:start]:
        _working(clause.text, vocabulary, assumed)
    return clauses[start:]


def _values(clauses: list[Clause], vocabulary: Vocabulary) -> list[list[str]]:
    """Return for each value the ways in which it is written, without its name."""
    chains: list[list[str]] = []
    labels: list[str | None] = []
    for clause in clauses:
        sides, label = clause.sides, None
        if len(sides) > 1 and (not sides[0] or _is_label(sides[0], vocabulary)):
            label = sides.pop(0)
        elif len(sides) > 1 and defined_name(sides[-1]) and not is_known(sides[-1], vocabulary):
            label = sides.pop()
        elif len(sides) > 1 and own_letters(sides[0], vocabulary):
            raise Unreadable(
                f'"{sides[0][:40]}" is not a name. Solve for what is asked, and give that alone.'
            )
        if chains and (clause.joiner == "or" or (label is not None and label == labels[-1])):
            chains[-1] += sides
        else:
            chains.append(sides)
            labels.append(label)
    return chains


def _is_label(side: str, vocabulary: Vocabulary) -> bool:
    if not _LABEL.fullmatch(side):
        return False
    if not all(is_known(word, vocabulary) for word in words(side, vocabulary)):
        return True
    try:
        value = next(readings(side, vocabulary))[0][0]
    except Unreadable:
        return True
    is_function = value.is_Function and is_leaf(value.args[0])  # cos θ
    return bool(is_leaf(value) or is_function or side.isalnum() and side[0].isupper())


def _checkable(sides: list[str], vocabulary: Vocabulary, assumed: list[str]) -> list[str]:
    """Keep the last side of a chain, and the earlier ones that can be compared with it."""
    kept = []
    for side in sides[:-1]:
        if _is_label(side, vocabulary) and own_letters(side, vocabulary) != []:
            continue
        if own_letters(side, vocabulary) == []:
            kept.append(side)
        else:
            _working(side, vocabulary, assumed)
    return [*kept, sides[-1]]
