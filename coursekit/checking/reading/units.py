"""Read a unit, and convert between units."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from coursekit.checking.reading.pasted import tidy
from coursekit.checking.verdict import Unreadable

Unit = dict[str, float]  # Pint's name for each unit, with its power
# What engineers type, where Pint would fail or think of something else (Nm is a yarn count).
_SPELLINGS = {
    **{"Nm": "N m", "kNm": "kN m", "mNm": "mN m", "Nmm": "N mm", "Ncm": "N cm", "Ns": "N s"},
    **{"Nms": "N m s", "kgm": "kg m", "kgcm": "kg cm", "kgmm": "kg mm", "gcm": "g cm"},
    **{"rev": "turn", "revs": "turn", "RPM": "rpm", "hz": "Hz", "HZ": "Hz", "Kg": "kg"},
    **{"Nsm": "N s m", "Nmrad": "N m rad", "Nmsrad": "N m s rad", "kmh": "km h"},
    **{"rads": "rad", "°": "deg", "%": "percent", "Vs": "V s", "Nsec": "N s", "mNms": "mN m s"},
    **{"ftlb": "ft lb", "ftlbf": "ft lbf", "lbft": "lb ft", "inlb": "in lb", "lbin": "lb in"},
    **{"ozin": "oz in", "kgfcm": "kgf cm", "kgfm": "kgf m", "cycles": "turn", "kgs": "kg"},
}
_BY_LOWER_CASE = {
    name.lower(): name
    for name in "N kN Nm kNm Nmm Ncm Ns Nms J kJ W kW Hz kg kgm rad s sec m rpm deg".split()  # noqa: SIM905
}
_WEIGHTS = {
    **{name: f"force_{name}" for name in ("kilogram", "gram", "pound", "ounce")},
    "metric_ton": "force_metric_ton",
}
_IN_WORDS = [
    (r"\^\s*[({](-?[\d.]+)[)}]", r"^\1"),
    (r"(?:^|\s)per\s", "/"),
    (r"\bsquare (\w+)|(\w+)[ -]squared", r"\1\2^2"),
    (r"\b(kilo|milli|micro|centi)[ -]", r"\1"),
    (r"\bmu ?m\b", "um"),
    (r"^(?:r|U|tr)(?= ?/ ?(?:min|s))", "rev"),
    (r"\b(pound|ounce|kilogram)s?[ -]force", r"force_\1"),
    # As schools write them, ms⁻¹ and rads⁻¹ are neither milliseconds nor plurals.
    (r"^([mck]?m|kgm?|rad|deg|rev)s(?=\s*\^?\s*-\d)", r"\1 s"),
]
# With the other prefixes nearly any word is a unit: "amps" would be attometres per second.
_PREFIXES = ("", "giga", "mega", "kilo", "hecto", "deca", "deci", "centi", "milli", "micro", "nano")
_FAMILIAR = re.compile(
    r"(?:meter|gram|second|newton|joule|watt|hertz|radian|pascal|volt|ampere|ohm|henry|liter)$"
    r"|^(?:degree|turn|percent|minute|hour|day|inch|foot|pound|ounce|metric_ton|horsepower)$"
    r"|_per_|^force_"
)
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
    text = tidy(text)
    for pattern, replacement in _IN_WORDS:
        text = re.sub(pattern, replacement, text)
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
                unit[pint_name(name)] += sign * (float(power or 1) if i == len(names) else 1)  # type: ignore[assignment]
        elif mark == "(":
            signs.append(sign)
        elif mark == ")" and len(signs) > 1:
            signs.pop()
        # A hyphen binds tightly: N/m-s is N/(m s).
        divide = mark == "/" or (divide and (mark == "-" or text[at : at + 1] == "-"))
    return {name: power for name, power in unit.items() if power and name}


def pint_name(name: str) -> str:
    """Return Pint's own name for a unit."""
    # Case tells mN from MN, so only a whole word, such as Newtons, may lose its capital.
    for spelling in (name, *([name.lower()] if len(name) > 2 and name.istitle() else [])):
        with suppress(Exception):  # Pint raises several kinds for a name that it does not know
            for prefix, stem, _ in _registry().parse_unit_name(spelling):
                if prefix in _PREFIXES:
                    return str(_registry().get_name(prefix + stem))
    raise Unreadable(f"The unit {name[:40]!r} is not one that the checker knows.")


def strange_part(unit: Unit) -> str | None:
    """Name a part of a unit that nobody uses on machines, and that was most likely misread."""
    return next((name for name in unit if not _FAMILIAR.search(name)), None)


def _in_base_units(unit: Unit) -> tuple[float, Any]:
    registry = _registry()
    whole = registry.Unit(registry.UnitsContainer(unit))
    return float(registry.get_base_units(whole)[0] or 1.0), whole.dimensionality


def in_si(unit: Unit) -> float:
    """Return the factor that converts a value in this unit to SI, with angles in radians."""
    return _in_base_units(unit)[0]


@lru_cache(maxsize=256)
def dimension_of(unit: str, spell: Callable[[str], list[str]] | None = None) -> Any:
    """Return the power of each base dimension in a written unit."""
    return _in_base_units(read_unit(unit, spell))[1]


def write_unit(unit: Unit) -> str:
    """Write a unit in symbols, in the order that it was typed."""
    above: list[str] = []
    below: list[str] = []
    for name, power in unit.items():
        raised = {1: "", 2: "²", 3: "³"}.get(abs(power), f"^{abs(power):g}")  # type: ignore[call-overload]
        symbol = "g" if name == "standard_gravity" else _registry().get_symbol(name)
        (above if power > 0 else below).append(symbol + raised)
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


def fitted(unit: Unit, wanted: Unit) -> tuple[Unit, str] | None:
    """Return what an engineer means by `unit` where `wanted` is asked for, and what that assumes."""
    if convert(1, unit, wanted) is not None:
        is_speed = wanted.get("second") == -1 and any(word in n for n in wanted for word in _ANGLES)
        if unit == {"minute": -1} and (is_speed or "revolutions_per_minute" in wanted):
            return {"turn": 1} | unit, "1/min counts revolutions"
        return unit, ""
    if unit == {"gram": 1} and convert(1, gravity := {"standard_gravity": 1.0}, wanted):
        return gravity, "g is the acceleration of gravity"
    for mass, force in _WEIGHTS.items():
        weight = {force if name == mass else name: power for name, power in unit.items()}
        if unit.get(mass) == 1 and convert(1, weight, wanted) is not None:
            return weight, f"{write_unit({mass: 1})} means the weight of that mass"
    return None


def in_any_case(word: str) -> list[str]:
    """Spell a unit typed with the wrong capitals, such as nm for N·m. It never chooses M or m."""
    word = _BY_LOWER_CASE.get(word.lower(), word)
    return _SPELLINGS.get(word, word).split()
