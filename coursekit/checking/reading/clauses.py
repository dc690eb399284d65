"""Cut an answer into its clauses, and tell the words round them from the mathematics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from coursekit.checking.reading.pasted import closing, decimal_points, depths, tidy
from coursekit.checking.reading.tokens import is_known
from coursekit.checking.reading.vocabulary import Vocabulary
from coursekit.checking.verdict import Unreadable
from coursekit.errors import suggestion

Joiner = Literal["and", "where", "so", "or"]
_JOINERS: dict[Joiner, str] = {
    "where": r"where|with|using|taking|since|because|assuming|given(?! by)|in which",
    "so": r"so|hence|thus|therefore|then|(?:which |this |that )?gives|giving",
    "or": r"or(?: equivalently)?|i\.?e\.?|that is|equivalently",
    "and": r"and|let|also",
}
_BREAK = re.compile(
    "|".join(
        rf"(?P<{name}_>(?<![\w.])(?i:{words})(?![\w'])[,:]?)" for name, words in _JOINERS.items()
    )
    + r"|[;,\n]|(?<!approx)\.(?=\s+[A-Z][a-z]|\s*$)|\s-+\s(?=[A-Za-z]+ [a-z]+ [a-z]{4})"
)
_NUMBERED = r"(?:[Ee]qn?\.? ?)?(?:\d{1,2}[a-z]?|[a-f]|i{1,3}|iv)"
_OPENING = re.compile(
    r"[A-Za-z =]+:|[^=:]*[^\d\s=:][^=:]*:(?!\d)|\d{1,2}:(?= )"
    r"|(?:[A-Za-z][\w'-]* +)*?(?:is|are|equals|becomes|be|get|have|find|given by)\b"
    r"(?: +(?:equal to|given by|just|simply|about|approximately|roughly)\b)*"
    r"|(?i:approx(?:imately|\.)?|about|roughly|finally|now|substituting|rearranging|answer)(?!\w)"
)
_SMALL_WORDS = r"(?i:the|of|for|from|on|in|into|by|to|we|but|put|set|sub|use|at)\b"
_CLOSING = re.compile(
    r"\s(?=(?:for|by|from|which|in|at|about|on|when|after|per|is|are|being)\s|\S*clockwise$)"
    r"|\s(?=\[?(?:rad(?:/s|ians)?|m/s|kg|N ?m)\b[\w /*^]*\]?$)|\s(?=\[[A-Za-z][\w /*^]*\]$)"
)
_SI = r"\[?(?:in )?(?:rad|radians|kg|N|Nm|Ns|Nms|[msJW]|[ /*]|\^-?\d)+\]?"
# Words that would change the value, if they were meant, and so cannot be passed over.
_WEIGHTY = re.compile(
    r"\b(?:not|minus|negative of|plus|times|twice|half|double|squared?|cubed|root|inverse"
    r"|reciprocal|divided|multiplied|thousand|million|rms)\b|n't\b",
    re.I,
)
DIRECTIONS = {
    "right": (r"right(?:wards?)?", r"left(?:wards?)?"),
    "up": (r"up(?! to)(?:wards?)?", r"down(?! to)(?:wards?)?"),
    "anticlockwise": (r"(?:anti|counter)[- ]?clockwise|ccw|acw", r"(?<![ir][- ])clockwise|cw"),
    "forwards": (r"forwards?", r"backwards?|in reverse|opposite"),
    "tension": (r"in tension|tensile", r"compressi(?:on|ve)"),
}
_DIRECTION = re.compile(
    rf"\b(?:{'|'.join(w for pair in DIRECTIONS.values() for w in pair)})\b", re.I
)


@dataclass(frozen=True)
class Clause:
    """A stretch of tidied text, and how it is joined to the one before."""

    text: str
    joiner: Joiner = "and"

    @property
    def sides(self) -> list[str]:
        """What stands between its equals signs."""
        cuts = [i for i, depth in enumerate(depths(self.text)) if (self.text[i], depth) == ("=", 0)]
        return [
            self.text[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, None], strict=True)
        ]


def split(text: str, joiner: Joiner = "and") -> Iterator[Clause]:
    """Yield the clauses of tidied text. A list that follows "where" is all part of it."""
    text = re.sub(r"(?<=[-+*/=])[ \t]*\n|\n(?=\s*[+=])", " ", text).strip()  # a long line goes on
    if (
        text[:1] in ("[", "{", "(")
        and closing(text, 0) == len(text) - 1
        and re.search(r"=|Eq\(", text)
    ):
        text = text[1:-1]
    depth, start = list(depths(text)), 0
    for found in [*(each for each in _BREAK.finditer(text) if not depth[each.start()]), None]:
        if piece := text[start : found.start() if found else None].strip():
            yield Clause(piece, joiner)
            joiner = "where" if joiner == "where" else "and"
        if found:
            start = found.end()
            joiner = next((j for j in ("where", "so", "or") if found[f"{j}_"]), joiner)


def _with_breaks_before_labels(text: str) -> str:
    """Part the equations of "(1) … (2) …", which nothing but their labels sets apart."""
    for first, *rest in map(str.split, ("1 2 3 4 5 6", "a b c d e f", "i ii iii iv")):
        for label in rest if re.match(rf"\(?{first}\)", text) else ():
            text = re.sub(rf"(=[^=]*[\w')\u0307\u0308]) +(?=\(?{label}\) [^=]+=)", r"\1; ", text)
    return text


def last_bracket(text: str) -> tuple[str, str] | None:
    """Split "F = m g (the weight)" into what comes first and what the closing bracket holds."""
    if text[-1:] not in (")", "]"):
        return None
    start = max((i for i, depth in enumerate(depths(text[:-1])) if not depth), default=0)
    is_apart = text[start] in "([" and text[start - 1 : start].isspace()
    return (text[:start].strip(), text[start + 1 : -1].strip()) if is_apart else None


def passed_over(words: str) -> str:
    """Return the note that some words are a mere remark, unless they may change the value."""
    if weighty := _WEIGHTY.search(words):
        raise Unreadable(f'The checker cannot read the word "{weighty[0]}". Put it in symbols.')
    return f'"{words.strip()[:60]}" is a remark'


class Sentence:
    """The mathematics of a symbolic answer, without its labels and remarks.

    In a line of working, unlike an answer, no remark can change what is judged.

    Attributes
    ----------
    clauses
        What is left.
    assumed
        What was left out, for the student to see.
    """

    def __init__(self, text: str, vocabulary: Vocabulary, is_answer: bool = True) -> None:
        self._vocabulary, self._is_answer = vocabulary, is_answer
        self._text = _with_breaks_before_labels(decimal_points(tidy(text)))
        self.assumed: list[str] = []
        self.clauses: list[Clause] = []
        joiner: Joiner | None = None
        for clause in split(self._text):
            # In "so, by Newton, F = m a", the "so" outlives the words that follow it.
            clause = replace(clause, joiner=joiner) if joiner == "so" else clause
            found = list(self._bare(clause))
            self.clauses += found
            joiner = None if found else clause.joiner

    def _is_prose(self, text: str) -> bool:
        if re.search(r"[=+*^<>≤≥]|\w/\w*\(", text):
            return False
        names = self._vocabulary.names
        if re.search(r"\b(?:is|are|the|of)\b", text):
            return True
        return any(
            not is_known(word, self._vocabulary) and not suggestion(word, names)
            for word in re.findall(r"(?<![\w/])[A-Z]?[a-z]{4,}(?![\w/(])", text)
            if word.lower() not in ("omega", "alpha", "theta", "delta", "beta", "gamma")
        )

    def _is_unit(self, text: str) -> bool:
        is_symbols = all(is_known(word, self._vocabulary) for word in re.findall("[A-Za-z]+", text))
        return bool(re.fullmatch(_SI, text)) and not is_symbols

    def _remark(self, words: str) -> None:
        if not self._is_answer:
            return
        if (found := _DIRECTION.search(words)) and not re.search(r"positive|\+ve", words):
            raise Unreadable(
                f'Does "{found[0]}" change the sign? Give the direction by the sign alone.'
            )
        self.assumed.append(passed_over(words))

    def _bare(self, clause: Clause) -> Iterator[Clause]:
        text, asides = self._without_opening(clause.text), list[Clause]()
        while bracket := last_bracket(text):
            before, inside = bracket
            if re.search(r"[-+*/^=]$", before):
                break
            if "=" in inside:
                asides = [*split(inside, "or" if inside[0] == "=" else "where"), *asides]
            elif "=" in before and re.fullmatch(r"(?:[Ee]qn?\.? ?)?\d[a-z]?|i{2,3}", inside):
                self.assumed.append(f"({inside}) is a label")
            elif self._is_prose(inside) or self._is_unit(inside):
                self._remark(inside)
            else:
                break
            text = before.rstrip(" .…")
        for found in _CLOSING.finditer(text):
            rest = text[found.end() :]
            is_word = not is_known(rest.split()[0], self._vocabulary)
            if (is_word and self._is_prose(rest)) or self._is_unit(rest):
                self._remark(rest)
                text = text[: found.start()].strip()
                break
        if (
            re.fullmatch(r"g *= *(?:9\.8\d*|10)(?: *m */ *s *\^? *2)?", text)
            and clause.joiner == "where"
        ):
            pass  # everyone's g
        elif self._is_prose(text) and not re.search(r"[/(]", text):
            self._remark(text)
        elif text:
            yield replace(clause, text=text)
        for aside in asides:
            yield from self._bare(aside)

    def _english(self, text: str) -> re.Match[str] | None:
        """Match the "Substitute into (2)" of "Substitute into (2) F = m a"."""
        found = re.match(
            rf"({_SMALL_WORDS}|[A-Za-z]{{4,}})(?: +(?:{_SMALL_WORDS}|\(\d\)))* +(?=[\w(].*=)", text
        )
        is_small = (
            found
            and re.fullmatch(_SMALL_WORDS, found[1])
            and not is_known(found[1], self._vocabulary)
        )
        return found if found and (is_small or self._is_prose(found[1])) else None

    def _without_opening(self, text: str) -> str:
        label = re.match(
            rf"(?:\(({_NUMBERED})\)[.:]?|({_NUMBERED})[.)])\s+(?![-+*/^=] )(?=.*=)", text
        )
        if label and (not is_known(label[1] or "_", self._vocabulary) or "(a)" in self._text):
            self.assumed.append(f"{label[0].strip()} is a label")
            text = text[label.end() :]
        while opening := _OPENING.match(text) or self._english(text):
            if re.fullmatch(r"\S+ +(?:is|are)", opening[0]) and self._is_prose(text):
                break  # "g is gravity"
            if self._is_answer:
                passed_over(opening[0])
            text = text[opening.end() :].strip()
        return text
