"""Find the one number that a sentence gives as its answer, and account for the rest."""

import math
import re
from dataclasses import replace

from coursekit.checking.reading.clauses import DIRECTIONS, Clause, last_bracket, passed_over, split
from coursekit.checking.reading.pasted import decimal_points, tidy
from coursekit.checking.reading.quantities import (
    MAX_LENGTH,
    Quantity,
    from_text,
    value_in,
    with_plain_numerals,
    without_period,
)
from coursekit.checking.reading.units import Unit, in_si
from coursekit.checking.verdict import Undecided, Unreadable

_HEDGE = (
    r"approx(?:imately|\.)?|about|around|roughly|nearly|almost|circa|ca?\.|just|only|exactly|say|some"
    r"|at (?:least|most)|up to|above|below|over|under|(?:more|less|greater) than|max\w*|min\w*|or"
)
_HEDGES = re.compile(rf"(?:(?:{_HEDGE})(?![A-Za-z])\s*|[~<>≤≥=]\s*)*", re.I)
_WORDS = re.compile(r"(?:\(?[a-f1-9]\) +)?(?:(?!pi\b|sqrt\b)[^\W\d][\w'.-]*:?\s+|[^\W\d]\w*:)*")
_SENSES = DIRECTIONS | {
    "slow": (r"slow(?:er)?|los(?:es?|t|s)|behind", r"fast(?:er)?|gain(?:s|ed)?")
}
_COUNTS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
SLACK = 0.01  # what rounding along the way may add to the gap between two forms of one number


class NumberInWords:
    """Reads a typed answer to a question whose unit is `wanted`.

    `positive` and `per` are as for `NumberQuestion`.
    """

    def __init__(self, wanted: Unit, positive: str, per: str) -> None:
        self._wanted, self._positive, self._per = wanted, positive.split(), per
        self._words: list[str] = []  # all that might hold a direction
        self._assumed: list[str] = []

    def read(self, text: str) -> Quantity:
        """Return the answer's number."""
        if len(text) > MAX_LENGTH:
            raise Undecided("This is too long for a number with a unit.")
        text = re.sub(r"(?<=\d)\s*(?:or more|or less|or so)\b", "", tidy(text))
        text = re.sub("[<>≤≥]=?", "=", with_plain_numerals(decimal_points(text)))
        first, _, rest = text.lower().rstrip(".").partition(" ")
        if first in _COUNTS and re.fullmatch(r"(?:freedoms?|teeth)?", rest):
            text = f"{_COUNTS.index(first)} {rest}"
        if "any" in self._positive:  # an amplitude, as in ±2 mm
            text = re.sub(r"(?:^|(?<==)|(?<=[a-z]{2} ))\s*(?:±|\+/?-|pm\b)", " ", text)
        clauses = list(split(text))
        said = [self._clause(clause) for clause in clauses]
        # After "so" comes the conclusion, and after "where" the data.
        ends = [i for i, clause in enumerate(clauses) if clause.joiner == "so" and said[i]]
        kept = [
            i
            for i, clause in enumerate(clauses)
            if said[i] and i >= max(ends, default=0) and (clause.joiner != "where" or i == 0)
        ]
        # In "20 or 30 rad/s" the bare number shares the unit, so it is a second answer.
        if kept[1:] and any(
            not said[i][-1].unit and self._wanted and "=" not in clauses[i].text for i in kept
        ):
            raise Unreadable("This gives more than one value. Give one number.", "unequal-sides")
        kept = [i for i in kept if self._fits(said[i][-1])] or kept[-1:]
        if not kept:
            if "±" in text:
                raise Unreadable("Give one value, with its sign, and leave out the ±.")
            raise Unreadable(f"Cannot find a number in {text[:40]!r}.")
        for i in (i for i in range(len(clauses)) if said[i] and i not in kept):
            self._assumed.append(f'"{clauses[i].text[:60]}" is working, and is not checked')
        answer = self._agreed([quantity for i in kept for quantity in said[i]])
        if not answer.fits and answer.unit and (self._assumed or self._words):
            raise Unreadable(
                "The unit does not fit, or was misread. Give the number and its unit alone."
            )
        number = self._signed(answer.number)
        return replace(answer, number=number, assumed=(*answer.assumed, *self._assumed))

    def _fits(self, quantity: Quantity) -> bool:
        return quantity.fits and bool(quantity.unit or not self._wanted)

    def _remark(self, words: str) -> None:
        if words.strip():
            self._assumed.append(passed_over(words))
            self._words.append(words)

    def _clause(self, clause: Clause) -> list[Quantity]:
        """Return the forms in which a clause gives its number."""
        text, others = clause.text, []
        while (bracket := last_bracket(text)) and re.search(r"[\w%°)]$", bracket[0]):
            before, inside = bracket
            if (other := self._other_form(inside)) is not None:
                others.append(other)
            elif re.search(
                r"[A-Za-z]{3}.* |[a-z]{5}|[sd]\.? ?[fp]\b|=|^(?:left|up|down|max|min|a?c?cw|ish)$|^\d\S* [A-Za-z]",
                inside,
                re.I,
            ):
                self._remark(inside)
            else:
                break
            text = before
        *steps, last = Clause(text).sides
        if (found := self._quantity(last)) is None:
            if not steps and not re.search(r"\d", last):
                self._remark(last)
                return []
            if clause.joiner == "where" or not re.match(r"[-+.(]*\d", last):
                self._assumed.append(f'"{text[:60]}" is working, and is not checked')
                return []
            raise Unreadable(f"Cannot read {last[:40]!r} as a number with its unit.")
        for place, step in enumerate(steps):
            others += self._step(step, found, is_first=place == 0)
        return [*others, found]

    def _other_form(self, text: str) -> Quantity | None:
        """Read the "about 236 rpm" that follows a speed in rad/s."""
        try:
            found = from_text(
                _HEDGES.sub("", re.sub(r"^i\.?e\.?,? *", "", text), count=1), self._wanted
            )
        except Unreadable:
            return None
        if found is None or not self._fits(found):
            return None
        self._remark(found.remark)
        return found

    def _quantity(self, text: str) -> Quantity | None:
        opening = _WORDS.match(text)
        words = opening[0] if opening else ""
        if not re.search("[A-Za-z]{2}|:|\\)", words):
            words = ""  # the m of "m 9.81" is no word
        if (found := from_text(_HEDGES.sub("", text[len(words) :], count=1), self._wanted)) is None:
            return None
        if words:
            passed_over(words)
            self._words.append(words)
        self._remark(found.remark)
        return without_period(found, self._per, self._wanted)

    def _step(self, text: str, result: Quantity, is_first: bool) -> list[Quantity]:
        """Account for what stands before an equals sign: a name, a formula, a sum or another form."""
        if is_first and re.fullmatch(r"\|?(?:\(?\w\) +)?(?:[^\W\d][^-+*]*\*?)?", text):
            passed_over(text)
            self._words.append(text)
            return []
        try:
            found = from_text(text, self._wanted)
        except Unreadable:
            found = None
        if found and found.unit and found.fits and not found.remark:
            return [found]
        # An angle in a sum may be in degrees, and its lengths in millimetres.
        if found and not found.unit and not re.search("sin|cos|tan", text):
            values = (result.number, result.number * in_si(result.unit))
            shifts = (math.log10(abs(found.number / v)) for v in values if v and found.number)
            margin = math.log10(1 + 2 * SLACK + result.rounding)
            if found.number != result.number and all(abs(s - round(s)) > margin for s in shifts):
                raise Unreadable(
                    f"{text[:40]} is {found.number:.4g}, not {result.number:.4g}. Give the one that you mean.",
                    "unequal-sides",
                )
        else:
            self._assumed.append(f'"{text[:60]}" is working, and is not checked')
        return []

    def _agreed(self, forms: list[Quantity]) -> Quantity:
        """Return the most precise of several forms of one number."""
        if (
            not self._fits(forms[-1])
            and not (forms := list(filter(self._fits, forms)) or forms[-1:])[1:]
        ):
            return forms[0]
        best = min(reversed(forms), key=lambda form: form.rounding)
        for form in forms:
            a, b = (value_in(each, self._wanted) or 0.0 for each in (form, best))
            if abs(a - b) > (form.rounding + SLACK) * abs(a):
                raise Unreadable(
                    "This gives two different values. Give one number.", "unequal-sides"
                )
        return best

    def _signed(self, number: float) -> float:
        """Apply a direction given in words."""
        words = " ; ".join(self._words)
        for sense, pair in _SENSES.items():
            along, against = (re.search(rf"\b(?:{each})\b", words, re.I) for each in pair)
            if "any" in self._positive or not (found := along or against):
                continue
            if sense not in self._positive and (sense == "slow" or (sense == "tension" and along)):
                continue
            if sense not in self._positive or (along and against and number > 0):
                raise Unreadable(
                    f'Does "{found[0]}" change the sign? Give the direction by the sign of the '
                    "number, and not in words.",
                    "direction",
                )
            # "−2 m/s, to the left" says one thing twice, but "with left positive" turns the axis.
            if against and not along and (number > 0 or re.search(r"positive|\+ve", words)):
                self._assumed.append(f'"{against[0]}" is the negative direction')
                return -number
        return number
