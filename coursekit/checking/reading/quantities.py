"""Read a number with its unit, among the words that people put round it."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp

from coursekit.checking.formula import Formula, audit
from coursekit.checking.precision import NoValue
from coursekit.checking.reading.grammar import readings
from coursekit.checking.reading.pasted import tidy
from coursekit.checking.reading.units import (
    Unit,
    convert,
    fitted,
    in_any_case,
    pint_name,
    read_unit,
    strange_part,
)
from coursekit.checking.reading.vocabulary import Vocabulary
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import leaves, name_of

MAX_LENGTH = 200
# After a unit, these begin a remark. Pint would take several of them for units.
_REMARK = re.compile(
    r"\s(?=(?:to|at|of|on|for|as|by|from|if|when|which|after|before|during|until|over"
    r"|under|above|below|about|is|each|every|in (?:[a-z]{3,}|a)|a(?= [a-z]{3})"
    r"|(?:up|down|left|right|for|back)(?:wards?)?|towards?|away|(?:anti|counter)?-?clockwise|a?c?cw"
    r"|anti|counter|tens(?:ion|ile)|compressi\w+|slow(?:er)?|fast(?:er)?|lost|gained|behind|max\w*"
    r"|teeth|freedoms?|dofs?|degrees? of freedom|minimum|peak|total|exactly|approx\w*|roughly"
    r"|\w+less|\w+damped|needed|required)\b)",
    re.I,
)


@dataclass(frozen=True)
class Quantity:
    """A number as it was given.

    Attributes
    ----------
    rounding
        Half a unit of its last figure, as a share of it.
    fits
        Whether its unit is of the kind asked for.
    remark
        The words after it.
    """

    number: float
    unit: Unit
    fits: bool
    rounding: float = 0.0
    remark: str = ""
    assumed: tuple[str, ...] = ()


def _in_unit(number: float, unit: Unit, wanted: Unit) -> Quantity:
    meant, assumed = (found := fitted(unit, wanted)) or (unit, "")
    return Quantity(number, meant, bool(found), assumed=(assumed,) if assumed else ())


def _with_unit(number: float, text: str, wanted: Unit) -> Quantity:
    with suppress(Unreadable):
        if (as_typed := _in_unit(number, read_unit(text), wanted)).fits:
            return as_typed
    with suppress(Unreadable):
        if (recased := _in_unit(number, read_unit(text, in_any_case), wanted)).fits:
            return replace(recased, assumed=(f'"{text.strip()}" has the wrong capitals',))
    if plain := re.fullmatch(r"(.*?\S)((?: +[a-z]{4,})+)", text):  # 13 cm long
        with suppress(Unreadable):
            short = _in_unit(number, read_unit(plain[1]), wanted)
            if short.fits and short.unit and not any(map(_is_unit, plain[2].split())):
                return replace(short, remark=plain[2])
    found = _in_unit(number, read_unit(text), wanted)
    if wanted and (strange := strange_part(found.unit)):
        raise Unreadable(f"The unit was read as {strange!r}. Write it in SI symbols.")
    return found


def _is_unit(word: str) -> bool:
    try:
        return not strange_part(read_unit(word))
    except Unreadable:
        return False


def rounding_of(numeral: str) -> float:
    """Return half a unit of the last figure of a typed number, as a share of it."""
    if not (found := re.fullmatch(r"[-+ ]*([\d.]+)(?:[eE]\S+| *\* *10 *\^.*)?", numeral.strip())):
        return 0.0
    figures = found[1].replace(".", "") if "." in found[1] else found[1].rstrip("0")
    return 0.5 / int(figures) if figures.strip("0") else 0.0


def with_plain_numerals(text: str) -> str:
    """Read 14 340, 1.4 x 10^4, and a ratio written 45:1 or 45 to 1."""
    text = re.sub(r"(?<=\d) +(?=\d{3}\b)", "", re.sub(r"(?<=\d)\s*[xX]\s*(?=\d)", "*", text))
    return re.sub(r"(?<=\d) *: *(?=\d)|(?<=\d) to (?=1(?![\d.]))", "/", text)


def _cuts(text: str) -> Iterator[int]:
    """Yield where the number might end, the longest first, since it may be a small calculation."""
    for cut in range(len(text), 0, -1):
        if not re.fullmatch(r"[A-Za-z]{2}|[\d.]{2}", text[cut - 1 : cut + 1]):
            yield cut


def from_text(text: str, wanted: Unit) -> Quantity | None:
    """Read tidied text that starts with a number. Return None if it does not."""
    problem = None
    text = re.sub(r"\[([A-Za-z°%][^]]*)\]", r" \1", text)
    for cut in _cuts(text):
        try:
            chains = next(readings(text[:cut], Vocabulary([])))
            if len(chains) > 1:
                raise Unreadable("Give one number.")
            number = plain_number(chains[0][0])
        except Unreadable:
            continue
        unit, *remark = _REMARK.split(text[cut:].rstrip(), maxsplit=1)
        try:
            found = _with_unit(number, unit, wanted)
        except Unreadable as error:
            problem = problem or error
            continue
        words = " ".join([found.remark, *remark]).strip()
        return replace(found, rounding=rounding_of(text[:cut]), remark=words)
    if problem:
        raise problem
    return None


def from_object(answer: Any, wanted: Unit) -> Quantity:
    """Read a number, a pair such as (20, "rad/s"), or a quantity of Pint's or SymPy's."""
    if isinstance(answer, tuple | list) and len(answer) == 2:
        number, unit = answer
        if isinstance(unit, str):
            found = (
                from_text(tidy(number[:MAX_LENGTH]), wanted) if isinstance(number, str) else None
            )
            found = found or from_object(number, wanted)
            if found.unit:
                return found
            return replace(_with_unit(found.number, unit, wanted), rounding=found.rounding)
        if all(type(part) is int for part in answer):
            raise Unreadable("Python reads a comma as a pair of numbers. Use a decimal point.")
    unit = {}
    if hasattr(answer, "unit_items"):  # a Pint quantity, from whichever registry
        answer, unit = answer.magnitude, {pint_name(name): p for name, p in answer.unit_items()}
    elif isinstance(answer, sp.Expr):
        audit(answer)
        number, units = answer.as_independent(*answer.find(is_sympy_unit), as_Add=False)
        if units != 1 and not leaves(number):
            answer, unit = number, read_unit(str(units))
    number = plain_number(answer)
    return replace(_in_unit(number, unit, wanted), rounding=rounding_of(f"{number:.15g}"))


def value_in(quantity: Quantity, wanted: Unit) -> float | None:
    """Return the value in the wanted unit. A bare number is taken to be in it."""
    return convert(quantity.number, quantity.unit, wanted) if quantity.unit else quantity.number


def without_period(quantity: Quantity, per: str, wanted: Unit) -> Quantity:
    """Read 44 s/day as 44 s, where the total over a day is wanted."""
    if quantity.fits or quantity.unit.get(per) != -1:
        return quantity
    unit = {name: power for name, power in quantity.unit.items() if name != per}
    return replace(quantity, unit=unit, fits=convert(1, unit, wanted) is not None)


def is_sympy_unit(node: sp.Basic) -> bool:
    """Tell one of SymPy's own units."""
    from sympy.physics import units

    return isinstance(node, units.Quantity)


def plain_number(value: Any) -> float:
    """Return a finite real number, or say what `value` is instead."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, sp.Expr) and not isinstance(value, sp.MatrixBase):
        if found := sorted(map(name_of, leaves(value))):
            raise Unreadable(f"This still holds {', '.join(found)}. Put in the numbers.")
        try:
            value = float(Formula(value)({}))
        except NoValue:
            raise Unreadable("This is not a finite real number.") from None
    if isinstance(value, bool) or not (
        isinstance(value, Real) or type(value).__name__ == "Decimal"
    ):
        raise Unreadable(f"Give one real number with its unit, not a {type(value).__name__}.")
    if isinstance(value, int) and value.bit_length() > 1000:
        raise Undecided("This number is too large to check.")
    if not math.isfinite(value):
        raise Unreadable(f"This is {value}, not a finite number.")
    return float(value)
