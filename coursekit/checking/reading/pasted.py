"""Turn what is pasted from LaTeX, Word, MATLAB or Python into one plain notation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.numerals import decimal_marks, is_ambiguous, with_point

MAX_LENGTH = 3000
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅×∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("′’‘´", "'")
    | dict.fromkeys('″”“"', "''")
    | dict.fromkeys("≈≃≅≡≔", "=")
    | dict.fromkeys("⇒⟹→⟶∴", " so ")
    | dict.fromkeys("$`\u200b\u2061\u2062\ufeff", "")
    | {"√": " sqrt ", "˙": "\u0307", "¨": "\u0308", "∂": "d", "〖": "(", "〗": ")", "º": "°"}
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_MATRIX = re.compile(r"\\begin\{([bpB]?matrix|array)\}(?:\{[lcr|]+\})?([^=]*?)\\end\{\1\}")
_STYLE = re.compile(
    r"\\(?:math(?:rm|bf|it|cal|sf)|text(?:rm|bf|it)?|operatorname|boxed|boldsymbol)\s*\{"
)
_OF = r"(?:\s*\\?[^\W\d]\w*\s*[\u0307']?)"  # the x of dx
_SQUARE = r"(?:\^\{?2\}?)?"
_NO_OPERAND = r"(?=\s*(?:[-+*/^=),;]|$))"  # or else the dot belongs to what follows
# Each is a pattern and its replacement. The order matters.
_COMMANDS = [
    (r"\\\\(?:\[\d+\w*\])?", "\n"),
    (r"\\left\\\{(?=\s*\\begin)|\\(?:left|right)\.|\\[][()]|\\(?:tag|label)\{[^{}]*\}", " "),
    (r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr]+\})?|\\no(?:number|tag)", " "),
    (r"(=[^=]*?)\\q?quad(?=[^=]+=)", r"\1, "),
    (r"\\(?:[Rr]ightarrow|Longrightarrow|implies|therefore|to\b)", " so "),
    (r"\\(?:left|right|[Bb]igg?[lrm]?|(?:display|text)style|q?quad|rm\b|[,;:! ])|(?<=\S)~", " "),
    (r"\\(?:cdotp?|times)", "*"),
    (r"\\div", "/"),
    (r"\\(?:approx|simeq|cong|equiv|coloneqq)", "="),
    (r"\\[lr]?vert", "|"),
    (r"\\(?:ge|le|gt|lt)q?\b", lambda found: ">" if "g" in found[0] else "<"),
    (r"\\sim", "~"),
    (r"\\partial\s*", "d"),
    (r"\\ell", " l"),
    (r"\\sum\s*\\?(?=[A-Za-z])", " Σ"),
    (r"\\var(?=[a-z])", r"\\"),
    (r"\^\{?\\circ\}?|\\degree", "°"),
    (r"\^\{((?:\\prime)+)\}|\^(\\prime)", lambda found: "'" * found[0].count("prime")),
    (r"\{,\}", ","),
    (r"\\[dtc]frac", r"\\frac"),
    (r"\\frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (r"\\sqrt\s*\[(\d)\]", r" root{\1}"),
]
_NAMES = [
    (r"_\{\s*([a-z])\s*\+\s*1\s*\}", r"_\1next"),  # the step after, as in E_{n+1}
    (r"_[{(]\s*\\?(\w+)\s*[})]|_\\(\w+)", r"_\1\2"),
    (r"\\dot\s*(?:\{\s*(\\?\w+)\s*\}|(\\[A-Za-z]+|[A-Za-z]))", " \\1\\2\u0307"),
    (r"\\ddot\s*(?:\{\s*(\\?\w+)\s*\}|(\\[A-Za-z]+|[A-Za-z]))", " \\1\\2\u0308"),
    (rf"(?<=\w)[ -](?:double[ -]?dot|dot[ -]dot|ddot){_NO_OPERAND}", "\u0308"),
    (rf"(?<=\w)[ -]dot{_NO_OPERAND}", "\u0307"),
    (r"(Δ|\\Delta) +\\?(?=[^\W\d])", r"\1"),
    (r" +(?=[\u0307\u0308])", ""),
    (r"([\u0307\u0308]|'+)(_[A-Za-z0-9]+|[0-9]+)", r"\2\1"),  # θ̇₂ is θ₂, dotted
    (
        rf"\\frac\{{\s*(d{_SQUARE}{_OF}?)\}}\{{\s*(d(?!elta){_OF}{_SQUARE})\}}",
        lambda found: " " + re.sub(r"[\s\\{}]", "", f"{found[1]}/{found[2]}") + " ",
    ),
]
_CODE = [
    (r"\b(?:sp|sympy|sym|np|numpy|math)\.(?=[A-Za-z])", ""),
    (r"\b(?:array|asarray|float(?:32|64)?)(?=\()", ""),
    (r"(?:#|(?<![\d\s\\])\s+%)\s*([A-Za-z].*)", r" (\1)"),  # a comment is a remark
    (r"\]\s*(?:\^\{?(?:T|\\top)\b\}?|\.T\b|\.')", "]'"),
    (r"\.(?=[*/^])|@\([\w ,]*\)", ""),
    (r"\*\*", "^"),
    (r"[=-]+>", " so "),
    (r"[:~=]=", "="),
    (r"\\", " "),
    (r"&", ""),
]


def tidy(text: str) -> str:
    """Return `text` in the notation of the grammar."""
    if len(text) > MAX_LENGTH:
        raise Undecided(f"Text of more than {MAX_LENGTH} characters is too long to check.")
    if control := re.search(r"[\a\b\f\v]|\t(?=heta|au|imes|frac|ext|an\b)|\r(?=ight|ho)", text):
        raise Unreadable(
            f"Python turned a backslash in this into the character {control[0]!r}. "
            'Put an r before the opening quote, as in r"\\theta".'
        )
    if re.fullmatch(r'\s*\[?\s*r?".*"\s*\]?\s*', text, re.S):  # Python's own quotes, pasted too
        text = re.sub(r'\br"|"', "", text)
    text = re.sub(
        "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda m: f"^{m[0].translate(_RAISED)} ", text.translate(_SIGNS)
    )
    text = re.sub("[¼-¾⅐-⅞]", lambda m: f"({unicodedata.normalize('NFKD', m[0])})", text)
    text = _MATRIX.sub(_matrix, unicodedata.normalize("NFKD", text).translate(_SIGNS))
    return _rewritten(_unstyled(_rewritten(text, _COMMANDS)), [*_NAMES, *_CODE]).strip()


def _rewritten(text: str, rules: Sequence[tuple[str, Any]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _matrix(found: re.Match[str]) -> str:
    rows = [row for row in re.split(r"\\\\(?:\[\d+\w*\])?", found[2]) if row.strip()]
    return "[" + "; ".join(" ".join(row.split()).replace("&", ",") for row in rows) + "]"


def depths(text: str) -> Iterator[int]:
    """Yield for each character how many brackets enclose it. A bracket does not enclose itself."""
    depth = 0
    for character in text:
        depth -= character in ")]}" and depth > 0
        yield depth
        depth += character in "([{"


def closing(text: str, start: int) -> int | None:
    """Return the place of the bracket that closes the one at `start`."""
    inside = list(depths(text[start:]))
    return start + inside.index(0, 1) if 0 in inside[1:] else None


def _unstyled(text: str) -> str:
    r"""Drop \text{}, \boxed{} and the like, and keep what they hold."""
    while (found := _STYLE.search(text)) and (end := closing(text, found.end() - 1)):
        text = text[: found.start()] + text[found.end() : end] + text[end + 1 :]
    return text


def with_commas(text: str) -> str:
    """Put commas in a matrix whose entries are set apart by spaces, as in MATLAB."""
    opened: list[str] = []
    parts = re.split(r"(\s+|[][(){}])", text)
    for i, part in enumerate(parts):
        if part in ("(", "[", "{"):
            opened.append(part)
        elif part in (")", "]", "}"):
            opened = opened[:-1]
        elif part.isspace() and opened[-1:] == ["["]:
            before, after = "".join(parts[:i])[-1:], "".join(parts[i + 1 :])
            if re.match(r"[\w.)\]}'\u0307\u0308]", before) and re.match(r"[-+]?[\w.(\[]", after):
                parts[i] = "; " if "\n" in part and before != "]" else ", "
    return "".join(parts)


def decimal_points(text: str) -> str:
    """Read 0,5 as 0.5. Ask about 1,234, which could be either, unless another number shows which."""
    if re.search(r"\[[^]]*,|(?:atan2|[Mm]in|[Mm]ax|Rational|Eq|diff|Derivative)\s*\([^)]*,", text):
        return text  # here a comma separates entries
    shown = decimal_marks(re.findall(r"[0-9][0-9.,]*[0-9]", text))

    def read(found: re.Match[str]) -> str:
        digits = found[0]
        if is_ambiguous(digits) and len(shown) != 1:
            raise Unreadable(
                f"Does {digits} mean {digits.replace(',', '.')} or {digits.replace(',', '')}? "
                "Write it with a decimal point, or with no comma.",
                "ambiguous-comma",
            )
        marks = decimal_marks([digits]) or shown
        return next(filter(None, (with_point(digits, mark) for mark in marks)), digits)

    return re.sub(r"(?<![\w.^])[0-9][0-9.]*(?:,[0-9][0-9.]*)+", read, text)
