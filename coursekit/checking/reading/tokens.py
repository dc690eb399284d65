"""Cut typed or pasted mathematics into tokens."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy as sp

from coursekit.checking.reading.vocabulary import Vocabulary, spelled_out
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import t

FUNCTIONS = {
    **{name: getattr(sp, name) for name in "sin cos tan cot sec csc sinh cosh tanh".split()},  # noqa: SIM905
    **{
        arc + name: getattr(sp, "a" + name)
        for arc in ("a", "arc")
        for name in ("sin", "cos", "tan")
    },
    **{"exp": sp.exp, "log": sp.log, "ln": sp.log, "atan2": sp.atan2, "arctan2": sp.atan2},
    **{"abs": sp.Abs, "Abs": sp.Abs, "sign": sp.sign, "sgn": sp.sign},
    **{"min": sp.Min, "Min": sp.Min, "max": sp.Max, "Max": sp.Max},
}
FORMS = (
    "sqrt",
    "diff",
    "Derivative",
    "ddt",
    "Eq",
    "Rational",
    "Matrix",
    "frac",
    "root",
    "dot",
    "ddot",
)

_NAME = r"[^\W\d_]\w*?"
_TOKEN = re.compile(
    r"(?P<space>[ \t\r]*)(?:"
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<word>[^\W\d_]\w*)"
    r"|(?P<sign>\.diff|[-+*/^=()\[\]{}|,;'\n\u0307\u0308])"
    r"|(?P<other>.))"
)


@dataclass(frozen=True)
class Token:
    """A number, name, function or sign. It is `tight` if no space comes before it."""

    kind: str
    text: str
    value: Any = None
    tight: bool = False


def _leibniz(text: str, vocabulary: Vocabulary) -> str:
    """Read d/dt, dx/dθ and d²x/dt². Where d is a quantity, only a derivative in time is one."""
    by = "t" if "d" in vocabulary.table else _NAME
    start, over = r"(?<![\w^])d(?!elta|iff|d?ot)", r"\s*/\s*d(?!elta) ?"
    text = re.sub(rf"{start}{over}t\b", " ddt ", text)
    text = re.sub(rf"{start}\s*\^?2\s*({_NAME}){over}({by})\s*\^?2", r" diff(\1, \2, 2)", text)
    return re.sub(rf"{start} ?({_NAME}){over}({by}\b['\u0307]?)", r" diff(\1, \2)", text)


def _number(text: str) -> sp.Expr:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > 60 or len(exponent) > 4 or abs(int(exponent or 0)) > 300:
        raise Undecided(f"The number {text[:20]} is too long, too large or too small to check.")
    # Fifteen digits of π are a pasted float, and are forgiven their rounding as a float is.
    is_pasted = "." in digits and len(digits.replace(".", "").strip("0")) >= 15
    return sp.Float(float(text)) if is_pasted else sp.Rational(text)


def pieces(word: str, vocabulary: Vocabulary) -> list[Token]:
    """Split a word such as "mr" or "sinθ" into as few known names as possible."""
    spelled = spelled_out(word) if word not in FORMS else word

    def token(part: str) -> Token | None:
        key = part.replace("_", "")
        if part.startswith("_") or part.endswith("_"):
            return None
        if key in vocabulary.table:
            return Token("name", part, vocabulary.table[key], True)
        if part in FUNCTIONS or part == "sqrt" or (part in FORMS and part == spelled):
            return Token("function", part, None, True)
        if part == "pi" or (part in ("t", "e") and part == spelled):
            return Token("name", part, {"pi": sp.pi, "t": t, "e": sp.E}[part], True)
        return None

    @cache
    def split(start: int, after_function: bool) -> tuple[Token, ...] | None:
        if start == len(spelled):
            return ()
        options = []
        for end in range(len(spelled), start, -1):
            part = spelled[start:end]
            is_count = after_function and part.isascii() and part.isdigit()  # sin2θ
            first = Token("number", part, _number(part), True) if is_count else token(part)
            if first and (rest := split(end, first.kind == "function")) is not None:
                options.append((first, *rest))
        return min(options, key=len, default=None)

    if len(spelled) > 60 or (found := split(0, False)) is None:
        raise vocabulary.unknown(word)
    return list(found)


def words(text: str, vocabulary: Vocabulary) -> list[str]:
    """Return the runs of letters in tidied `text`, each of which should be made of names."""
    return [m["word"] for m in _TOKEN.finditer(_leibniz(text, vocabulary)) if m["word"]]


def is_known(word: str, vocabulary: Vocabulary) -> bool:
    """Tell whether a word is made of the vocabulary's names and of functions."""
    try:
        return all(
            piece.text not in ("e", "t") or piece.text in vocabulary.table
            for piece in pieces(word, vocabulary)
        )
    except Unreadable:
        return False


def tokens(text: str, vocabulary: Vocabulary) -> list[Token]:
    """Return the tokens of tidied `text`, ending with one of kind "end"."""
    if re.search("[<>≤≥]", text):
        raise Unreadable("Leave out the inequality. If a limit is asked for, give it alone.")
    text = re.sub(r"(?<![_A-Za-z])max(?!\w|\s*[({])", "m a x", text)
    found: list[Token] = []
    for match in _TOKEN.finditer(_leibniz(text, vocabulary).strip()):
        tight = not match["space"]
        if match["number"]:
            found.append(Token("number", match["number"], _number(match["number"]), tight))
        elif match["word"]:
            first, *rest = pieces(match["word"], vocabulary)
            found += [Token(first.kind, first.text, first.value, tight), *rest]
        elif match["sign"]:
            found.append(Token(match["sign"], match["sign"], None, tight))
        else:
            raise Unreadable(f"The character {match['other']!r} has no meaning here.")
    return [*found, Token("end", "the end")]
