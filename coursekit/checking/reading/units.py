"""Read a number with its unit, and convert it."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp

from coursekit.checking.formula import Formula, audit
from coursekit.checking.precision import NoValue
from coursekit.checking.reading.grammar import readings
from coursekit.checking.reading.tokens import decimal_points, tidy
from coursekit.checking.reading.vocabulary import Vocabulary
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import leaves, name_of

Unit = dict[str, float]  # Pint's name for each unit, with its power
# What engineers type, where Pint would fail or think of something else (Nm is a yarn count).
_SPELLINGS = {
    **{"Nm": "N m", "kNm": "kN m", "mNm": "mN m", "Nmm": "N mm", "Ncm": "N cm", "Ns": "N s"},
    **{"Nms": "N m s", "kgm": "kg m", "kgcm": "kg cm", "kgmm": "kg mm", "gcm": "g cm"},
    **{"rev": "turn", "revs": "turn", "RPM": "rpm", "hz": "Hz", "HZ": "Hz", "Kg": "kg"},
    **{"Nsm": "N s m", "Nmrad": "N m rad", "Nmsrad": "N m s rad", "kmh": "km h"},
    **{"rads": "rad", "°": "deg", "%": "percent"},
}
_ANGLES = ("radian", "degree", "turn", "revolutions_per")
_PART = re.compile(
    r"\s*(?:([^\W\d_][^\W\d]*|[°%])\s*(?:\^\s*[({]?)?(-?\d(?:\.5)?)?[)}]??|([/*.()-]|1))"
)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def read_unit(text: str, spell: Callable[[str], list[str]] | None = None) -> Unit:
    """Read a unit such as "N m s/rad", "kg·m²" or "Nm". Pint only looks up single names.

    `spell` gives Pint's names for one word, where a reading must be stricter than a student's.
    """
    text = re.sub(r"\^\s*[({](-?[\d.]+)[)}]", r"^\1", tidy(text)).replace(" per ", "/")
    # As schools write them, ms⁻¹ and rads⁻¹ are neither milliseconds nor plurals.
    text = re.sub(r"^([mck]?m|kgm?|rad|deg|rev)s(?=\s*\^?\s*-)", r"\1 s", text)
    unit: Counter[str] = Counter()
    signs, divide, at = [1], False, 0
    while at < len(text):
        if not (part := _PART.match(text, at)):
            raise Unreadable(f"Cannot read the unit {text[:40]!r}.")
        at, (word, power, mark) = part.end(), part.groups()
        sign = signs[-1] * (-1 if divide else 1)
        if word:
            names = spell(word) if spell else _SPELLINGS.get(word, word).split()
            for i, name in enumerate(names, start=1):
                unit[_known(name)] += sign * (float(power or 1) if i == len(names) else 1)  # type: ignore[assignment]
        elif mark == "(":
            signs.append(sign)
        elif mark == ")" and len(signs) > 1:
            signs.pop()
        divide = mark == "/"
    return {name: power for name, power in unit.items() if power and name}


def _known(name: str) -> str:
    if name in ("to", "left", "right", "upward", "upwards", "downward", "downwards"):
        raise Unreadable("Give the direction by the sign of the number, and not in words.")
    # Case tells mN from MN, so only a whole word, such as Newtons, may lose its capital.
    for spelling in (name, *([name.lower()] if len(name) > 2 and name.istitle() else [])):
        with suppress(Exception):  # Pint raises several kinds for a name that it does not know
            return str(_registry().get_name(spelling))
    raise Unreadable(f"The unit {name[:40]!r} is not one that the checker knows.")


def _in_base_units(unit: Unit) -> tuple[float, Any]:
    registry = _registry()
    whole = registry.Unit(registry.UnitsContainer(unit))
    return float(registry.get_base_units(whole)[0] or 1.0), whole.dimensionality


def in_si(unit: Unit) -> float:
    """Return the factor that converts a value in this unit to SI, with angles in radians."""
    return _in_base_units(unit)[0]


def dimension_of(unit: str, spell: Callable[[str], list[str]] | None = None) -> Any:
    """Return the power of each base dimension in a written unit."""
    return _in_base_units(read_unit(unit, spell))[1]


def write_unit(unit: Unit) -> str:
    """Write a unit in symbols, in the order that it was typed."""
    above: list[str] = []
    below: list[str] = []
    for name, power in unit.items():
        raised = {1: "", 2: "²", 3: "³"}.get(abs(power), f"^{abs(power):g}")  # type: ignore[call-overload]
        (above if power > 0 else below).append(_registry().get_symbol(name) + raised)
    return "/".join(["·".join(above) or "1" * bool(below), *below])


def convert(value: float, given: Unit, wanted: Unit) -> float | None:
    """Convert a value, or return None if the dimensions differ.

    Pint takes a radian and a cycle both as 1. Here a hertz is 2π rad/s, and a turn counts as 1
    where the wanted unit has no angle, so that a lead may be given in mm/rev.
    """
    (scale, dimension), (wanted_scale, wanted_dimension) = map(_in_base_units, (given, wanted))
    if dimension != wanted_dimension:
        return None

    def power(unit: Unit, *words: str) -> float:
        return sum(p for name, p in unit.items() if any(word in name for word in words))

    cycles = 0.0
    if power(wanted, *_ANGLES):
        cycles = power(given, "hertz")
    elif power(wanted, "hertz"):
        cycles = -power(given, *_ANGLES)
    elif power(given, "turn"):
        cycles = -power(given, "turn")
    return float(value * scale / wanted_scale * (2 * math.pi) ** cycles)


def is_sympy_unit(node: sp.Basic) -> bool:
    """Tell one of SymPy's own units."""
    from sympy.physics.units import Quantity

    return isinstance(node, Quantity)


def read_quantity(answer: Any) -> tuple[float, Unit]:
    """Return the number and the unit in a student's answer."""
    if isinstance(answer, str):
        return _from_text(answer)
    if isinstance(answer, tuple | list) and len(answer) == 2:
        if isinstance(answer[1], str):
            value, unit = read_quantity(answer[0])
            return value, unit or read_unit(answer[1])
        if all(type(part) is int for part in answer):
            raise Unreadable("Python reads a comma as a pair of numbers. Use a decimal point.")
    if hasattr(answer, "unit_items"):  # a Pint quantity, from whichever registry
        return _plain_number(answer.magnitude), {_known(n): p for n, p in answer.unit_items()}
    if isinstance(answer, sp.Expr):
        audit(answer)
        number, unit = answer.as_independent(*answer.find(is_sympy_unit), as_Add=False)
        if unit != 1 and not leaves(number):
            return _plain_number(number), read_unit(str(unit))
    return _plain_number(answer), {}


def _plain_number(value: Any) -> float:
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
        raise Unreadable(
            f'Give one real number with its unit, such as "2.5 m/s", not a {type(value).__name__}.'
        )
    if isinstance(value, int) and value.bit_length() > 1000:
        raise Undecided("This number is too large to check.")
    if not math.isfinite(value):
        raise Unreadable(f"This is {value}, not a finite number.")
    return float(value)


def _from_text(text: str) -> tuple[float, Unit]:
    if len(text) > 200:
        raise Undecided("This is too long for a number with a unit.")
    text = tidy(text).rpartition("=")[2].strip().removesuffix(".")
    text = re.sub(r"(?<=\d) (?=\d{3}\b)", "", re.sub(r"(?<=\d)\s*x\s*(?=10\s*\^)", "*", text))
    text = decimal_points(text.replace(":", "/"))  # a ratio may be written 45:1
    problem = None
    # The number may be a small calculation, so take the longest start that reads as one.
    for cut in range(len(text), 0, -1):
        if re.fullmatch(r"[A-Za-z]{2}|[\d.]{2}", text[cut - 1 : cut + 1]):
            continue
        try:
            chains = next(readings(text[:cut], Vocabulary([])))
            if len(chains) > 1:
                raise Unreadable("Give one number.")
            value = _plain_number(chains[0][0])
        except Unreadable:
            continue
        try:
            return value, read_unit(text[cut:])
        except Unreadable as error:
            problem = problem or error
    raise problem or Unreadable(f'Cannot find a number in {text[:40]!r}. Write it like "2.5 m/s".')
