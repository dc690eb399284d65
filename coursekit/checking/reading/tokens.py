"""Cut typed or pasted mathematics into tokens."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy as sp

from coursekit.checking.reading.vocabulary import Vocabulary, spelled_out
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import t
from coursekit.numerals import decimal_marks, is_ambiguous, with_point

MAX_LENGTH = 3000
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
FORMS = ("sqrt", "diff", "Derivative", "ddt", "Eq", "Rational", "Matrix", "frac", "dot", "ddot")

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅×∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("′’‘´", "'")
    | dict.fromkeys('″”“"', "''")
    | dict.fromkeys("$&\u200b\u2061\u2062\ufeff", "")
    | {"√": " sqrt ", "˙": "\u0307", "¨": "\u0308", "∂": "d", "≈": "="}
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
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


def tidy(text: str) -> str:
    """Turn pasted Unicode and simple LaTeX into the plain notation of the grammar."""
    if len(text) > MAX_LENGTH:
        raise Undecided(f"Text of more than {MAX_LENGTH} characters is too long to check.")
    if control := re.search(r"[\a\b\f\v]|\t(?=heta|au|imes)|\r(?=ight|ho)", text):
        raise Unreadable(
            f"Python turned a backslash in this into the character {control[0]!r}. "
            'Put an r before the opening quote, as in r"\\theta".'
        )
    if re.search("[<>≤≥]", text):
        raise Unreadable("Leave out the inequality. If a limit is asked for, give it alone.")
    text = re.sub(
        "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda m: f"^{m[0].translate(_RAISED)} ", text.translate(_SIGNS)
    )
    text = re.sub("[¼-¾⅐-⅞]", lambda m: f"({unicodedata.normalize('NFKD', m[0])})", text)
    text = unicodedata.normalize("NFKD", text).translate(_SIGNS)
    text = re.sub(r"\\(?:left|right|big|Big|displaystyle|quad|[,;:! ])", " ", text)
    text = re.sub(r"\\(?:cdot|times)", "*", text).replace("\\\\", "\n")
    text = re.sub(r"\\(?:mathrm|text|operatorname)\{(\w*)\}", r"\1", text)
    text = re.sub(r"_\{\\?(\w+)\}", r"_\1", re.sub(r"\\[dt]frac", r"\\frac", text))
    text = re.sub(r"\\(d?dot)\{\\?(\w+)\}(_\w+)", r"\\\1{\2\3}", text)
    text = re.sub(r"\\frac\{(d[^{}]*)\}\{(d[^{}]*)\}", r"\1/\2", text)
    text = re.sub(r"\b(?:sp|sympy|np|numpy|math)\.(?=[A-Za-z])", "", text)
    text = re.sub("([\u0307\u0308]|'+)(_[A-Za-z0-9]+|[0-9]+)", r"\2\1", text)  # θ̇₂ is θ₂, dotted
    return text.replace("\\", " ").replace("**", "^").replace("==", "=").strip()


def decimal_points(text: str) -> str:
    """Read 0,5 as 0.5, and ask about 1,234, which could be either."""

    def read(found: re.Match[str]) -> str:
        digits = found[0]
        if is_ambiguous(digits):
            raise Unreadable(
                f"Does {digits} mean {digits.replace(',', '.')} or {digits.replace(',', '')}? "
                "Write it with a decimal point, or with no comma.",
                "ambiguous-comma",
            )
        return next(filter(None, (with_point(digits, m) for m in decimal_marks([digits]))), digits)

    if re.search(r"\[|(?:atan2|[Mm]in|[Mm]ax|Rational|Eq|diff|Derivative)\s*\(", text):
        return text  # here a comma separates entries
    return re.sub(r"(?<![\w.^])[0-9][0-9.]*(?:,[0-9][0-9.]*)+", read, text)


def _leibniz(text: str) -> str:
    text = re.sub(r"(?<![\w^])d\s*/\s*dt\b", " ddt ", text)
    text = re.sub(
        rf"(?<![\w^])d\s*\^?2\s*({_NAME})\s*/\s*d({_NAME})\s*\^?2", r" diff(\1, \2, 2)", text
    )
    return re.sub(rf"(?<![\w^])d({_NAME})\s*/\s*d({_NAME}\b['\u0307]?)", r" diff(\1, \2)", text)


def _number(text: str) -> sp.Expr:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > 60 or len(exponent) > 4 or abs(int(exponent or 0)) > 300:
        raise Undecided(f"The number {text[:20]} is too long, too large or too small to check.")
    # Fifteen digits of π are a pasted float, and are forgiven their rounding as a float is.
    is_pasted = "." in digits and len(digits.replace(".", "").strip("0")) >= 15
    return sp.Float(float(text)) if is_pasted else sp.Rational(text)


def _pieces(word: str, vocabulary: Vocabulary) -> list[Token]:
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


def tokens(text: str, vocabulary: Vocabulary) -> list[Token]:
    """Return the tokens of `text`, ending with one of kind "end"."""
    text = decimal_points(tidy(text))
    found: list[Token] = []
    for match in _TOKEN.finditer(text if "d" in vocabulary.table else _leibniz(text).strip()):
        tight = not match["space"]
        if match["number"]:
            found.append(Token("number", match["number"], _number(match["number"]), tight))
        elif match["word"]:
            first, *rest = _pieces(match["word"], vocabulary)
            found += [Token(first.kind, first.text, first.value, tight), *rest]
        elif match["sign"]:
            found.append(Token(match["sign"], match["sign"], None, tight))
        else:
            raise Unreadable(f"The character {match['other']!r} has no meaning here.")
    return [*found, Token("end", "the end")]
