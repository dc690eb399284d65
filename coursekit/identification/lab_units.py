"""The unit of a logged column, converted only where the reading is certain.

Pint's prefixes make a unit of nearly any word: Grad is a gigaradian. So a word must be listed here.
"""

import math
import re
import unicodedata

from coursekit.checking.reading.units import dimension_of, in_si, read_unit
from coursekit.errors import CoursekitError

_PREFIXED = {"m": "nuμmcdk", "s": "nuμm", "g": "mk", "rad": "uμm", "l": "m", "L": "m", "bar": "m"}
_PREFIXED |= dict.fromkeys(("N", "V", "A", "W", "J", "Pa", "Hz", "ohm", "Ω", "H"), "nuμmkMG")
_SYMBOLS = {prefix + base for base, prefixes in _PREFIXED.items() for prefix in ("", *prefixes)}
_SYMBOLS |= {
    "min",
    "h",
    "K",
    "T",
    "mT",
    "in",
    "ft",
    "oz",
    "lb",
    "lbf",
    "ozf",
    "kgf",
    "gf",
    "psi",
    "mph",
    "hp",
}
_WORDS = """second minute hour meter metre inch inches foot feet gram pound ounce radian degree newton volt
ampere amp watt joule pascal hertz ohm kelvin percent revolution turn gravity"""
_SPELLINGS = {
    **dict.fromkeys(("sec", "secs"), "s"),
    **dict.fromkeys(("msec", "millis"), "ms"),
    **dict.fromkeys(("usec", "micros"), "us"),
    **dict.fromkeys(("°", "deg", "degs", "Grad"), "degree"),
    **dict.fromkeys(("rev", "revs"), "turn"),
    **dict.fromkeys(("count", "counts", "ticks", "pulses", "steps", "raw", "lsb"), "count"),
    **{
        "rads": "rad",
        "%": "percent",
        "lbs": "lb",
        "hr": "h",
        "rpm": "rpm",
        "rps": "rps",
        "hz": "Hz",
    },
    **{torque: f"{torque[:-1]} m" for torque in ("Nm", "kNm", "mNm")},
    **{"Nmm": "N mm", "Ncm": "N cm", "Ns": "N s", "Nms": "N m s"},
    **{mass + arm: f"{mass} {arm}" for mass in ("kg", "g") for arm in ("m", "cm", "mm")},
    **{"ozin": "oz in", "inlb": "in lb", "lbin": "lb in", "ftlb": "ft lb", "lbft": "lb ft"},
}
_WHOLE = {
    "": "",
    "-": "",
    "1": "",
    "a.u.": "",
    "°c": "",
    "degc": "",
    "dps": "deg/s",
    "u/min": "rpm",
    "r/min": "rpm",
    "tr/min": "rpm",
    "u/s": "rps",
}
# What a column's name says that it measures, where the unit alone does not.
_IS_FORCE = re.compile(r"(?i:force|load|thrust|tension|kraft)|^F(?![a-z])")
_IS_TORQUE = re.compile(r"(?i:^tau|τ|torque|drehmoment|moment(?! of)|couple)")
_IS_MASS = re.compile(r"(?i:mass|unbalance)|^[mM](?![a-z])")
_IS_ACCELERATION = re.compile(r"(?i:^a_?[xyz]?\d*$|acc|beschl|_ddot)")
_IS_TURNING = re.compile(r"(?i:omega|ω|speed|drehzahl|theta_dot|^n\d?$)")
GRAVITY = 9.80665


def _spelled(word: str) -> list[str]:
    if word in _SYMBOLS:
        return [word]
    lower = word.lower()
    if found := _SPELLINGS.get(word) or (
        len(word) > 2 and word[1:] != "Nm" and _SPELLINGS.get(lower)
    ):
        return found.split()
    stem = re.sub("^(micro|milli|centi|kilo)", "", lower)
    if {stem, stem.removesuffix("s")} & set(_WORDS.split()) or lower == "rad":
        return [lower]
    raise CoursekitError(f"{word!r} is not a unit that can be read with certainty.")


def is_unit(text: str) -> bool:
    """Tell whether a text is made of known units, whether or not its meaning is certain."""
    try:
        return text.lower() in _WHOLE.keys() - {"", "-", "1"} or bool(read_unit(text, _spelled))
    except CoursekitError:
        return False


def factor_to_si(unit: str, name: str, is_time: bool) -> float:
    """Return what converts a column to SI, or raise an error that says why that is not certain."""
    text = unicodedata.normalize("NFKC", unit).strip()
    text = _WHOLE.get(text.lower(), text.lower() if is_time else text)
    parts = read_unit(text, _spelled)
    factor, dimension = in_si(parts), dict(dimension_of(text, _spelled))
    if is_time and text and dimension != {"[time]": 1}:
        raise CoursekitError(f"{unit!r} is not a unit of time.")
    if dimension == {"[mass]": 1} and not _IS_MASS.search(name):
        if text in ("g", "mg") and _IS_ACCELERATION.search(name):
            return 1000 * factor * GRAVITY
        if _IS_FORCE.search(name):
            return factor * GRAVITY
        if text not in ("kg", "gram", "grams"):
            raise CoursekitError(f'{unit!r} may be a mass or a weight, and g may be "gravity".')
    if dimension == {"[mass]": 1, "[length]": 1} and not _IS_MASS.search(name):
        if not _IS_TORQUE.search(name):
            raise CoursekitError(f'{unit!r} may be an unbalance, or a torque such as "kgf cm".')
        return factor * GRAVITY
    if parts in ({"minute": -1}, {"hertz": 1}) and _IS_TURNING.search(name):
        return factor * 2 * math.pi
    if parts == {"minute": -1}:
        raise CoursekitError(f'{unit!r} may count revolutions, as "rpm" does, or anything else.')
    return factor


def stated_factor(unit: str) -> float:
    """Return the factor for a unit that the user has named, taken at its word."""
    return in_si(read_unit(_WHOLE.get(unit.lower(), unit), _spelled))
