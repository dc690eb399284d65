"""Follow numerical working: formulas, the numbers put into them, and what they come to."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import sympy as sp

from coursekit.checking.feedback.comparison import Finding
from coursekit.checking.feedback.slips import at_samples, outcomes
from coursekit.checking.feedback.wrong_number import CARRIED
from coursekit.checking.formula import Formula
from coursekit.checking.precision import NoValue
from coursekit.checking.questions.number import NumberQuestion
from coursekit.checking.reading.clauses import Clause, last_bracket, split
from coursekit.checking.reading.definitions import defined_name
from coursekit.checking.reading.grammar import readings
from coursekit.checking.reading.pasted import decimal_points, tidy
from coursekit.checking.reading.quantities import from_text, with_plain_numerals
from coursekit.checking.reading.units import in_si, read_unit
from coursekit.checking.reading.vocabulary import Vocabulary
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.checking.working.derivation import named_lines
from coursekit.checking.working.earlier_fault import Step, only_repair, wrong_units
from coursekit.modelling.notation import leaves, name_of

SLACK = 0.02  # what rounding along the way may account for
_NUMERAL = r"(?<![\w.^])(?<!\^[-({])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_RESULT = re.compile(rf"[-+~ ]*{_NUMERAL}(?: *\* *10 *\^\S+)?(?: *[A-Za-z°%μ].*)?")


@dataclass(frozen=True)
class Side:
    """One side of an equation, with each value that it may be meant to have, in SI first."""

    values: list[float]
    formula: sp.Expr | None = None  # None for a result; its numerals are symbols
    has_names: bool = False
    rounding: float = 0.0

    def root(self) -> "Side":
        """Return the square root of this side."""
        formula = None if self.formula is None else sp.sqrt(self.formula, evaluate=False)
        return replace(self, values=[abs(value) ** 0.5 for value in self.values], formula=formula)


class Calculation:
    """A student's working on a number question."""

    def __init__(self, question: NumberQuestion) -> None:
        self._question = question
        self._variables = {p.name: p for p in question.given}
        scales = {p.name: in_si(read_unit(p.unit or "")) for p in question.given}
        self._data = {p.name: p.default * scales[p.name] for p in question.given}  # type: ignore[operator]
        self._values = dict(self._data)
        # A formula may mean a quantity in the unit in which it was given, or in SI.
        self._doubtful = {name for name, scale in scales.items() if not math.isclose(scale, 1)}
        self._formulas: dict[str, Side] = {}  # given in symbols, and not yet worked out
        self._steps: list[Step] = []
        self._trusted: list[int] = []
        self._name = self._last = ""
        self._fault: tuple[int, Finding] | None = None

    def add(self, line: Any, number: int) -> None:
        """Take the next line."""
        if not isinstance(line, str):
            raise Unreadable("Write numerical working as text in quotes.")
        clauses = split(with_plain_numerals(decimal_points(tidy(line))))
        for clause in sorted(clauses, key=lambda clause: clause.joiner != "where"):
            text = re.sub(
                r"^(?:[^=]*:|\(?\d\) |(?:(?!sin|cos)[A-Za-z]{2,} +)+(?=\w+ *=))", "", clause.text
            )
            if (bracket := last_bracket(text)) and re.search("[a-z]{4}(?!\\()", bracket[1]):
                text = bracket[0]
            if re.search(r"[=\d]", text):
                self._add(Clause(text.strip()).sides, number)

    def _add(self, texts: list[str], number: int) -> None:
        is_squared = bool(texts[1:]) and texts[0].endswith("^2")
        self._last, name = (
            texts[-1],
            self._named(texts[0].removesuffix("^2")) if texts[1:] else "result",
        )
        name = self._name if texts[1:] and not texts[0] else name
        # The 4 u that starts an equation is a product, where at its end it may be a quantity.
        found = [None if name else self._formula(texts[0]), *map(self._side, texts[1:] or texts)]
        sides = [side.root() if name and is_squared else side for side in found if side]
        if name in self._formulas and sides and not sides[0].has_names:
            sides.insert(0, self._formulas.pop(name))
        elif sides and (formula := sides[0].formula) is not None:
            self._steps += [(number, name, formula)] if name else []
            self._trusted += [] if number in self._trusted else [number]
            if finding := wrong_units(formula, self._variables):
                self._fault = self._fault or (number, finding)
        elif not sides or not name:
            self._trusted += [] if number in self._trusted else [number]
        elif name != self._name:
            self._steps.append((number, name, sp.Float(sides[0].values[0])))
        for a, b in pairwise(sides):
            if not self._agree(a, b):
                why = f"One side comes to {a.values[0]:.4g}, and the next to {b.values[0]:.4g}."
                self._fault = self._fault or (number, ("arithmetic", why))
        if name and sides:
            self._name, self._values[name] = name, sides[-1].values[0]
            self._formulas |= {name: sides[-1]} if sides[-1].has_names else {}
            is_plain = sides[-1].formula is None and len(set(sides[-1].values)) == 1
            self._doubtful -= {name}
            self._doubtful |= set() if is_plain or self._is_sure(sides[-1]) else {name}

    def _named(self, text: str) -> str | None:
        """Return the name on the left of a line. J(π/2) is a value of J, and not a product."""
        at = re.fullmatch(r"([^\W\d]\w*)\((?:\w+ *= *)?(?:[\d./° *]|pi|π|deg)+\)", text)
        return defined_name(at[1] if at else text)

    def _is_sure(self, side: Side) -> bool:
        formula = side.formula
        return formula is not None and self._doubtful.isdisjoint(map(name_of, leaves(formula)))

    def _agree(self, a: Side, b: Side) -> bool:
        if any(side.has_names and not self._is_sure(side) for side in (a, b)):
            return True
        # A sum may be in millimetres or kilonewtons without saying so.
        is_bare = any(side.formula is not None and not side.has_names for side in (a, b))
        scales = (1, 1e3, 1e-3, 1e6, 1e-6, 100) if is_bare else (1,)
        margin = SLACK + a.rounding + b.rounding
        return any(
            math.isclose(x * scale, y, rel_tol=margin, abs_tol=1e-12)
            for x in a.values
            for y in b.values
            for scale in scales
        )

    def _side(self, text: str) -> Side | None:
        """Evaluate one side, unless it has names that have no value yet."""
        is_result = _RESULT.fullmatch(text) and not re.search(
            r"pi\b|sqrt|sin|cos|\d *[-+*/] *\d|[-+] ",
            text.partition("10")[2] if "^" in text else text,
        )
        if not is_result and (side := self._formula(text)):
            return side
        with suppress(Unreadable):
            if not re.search(
                r"\* *[A-Za-z]\d*$|[A-Za-z]\d", re.sub(r"[\d.]e|\bN ?\*", "", text)
            ) and (found := from_text(text.lstrip("~ "), {})):
                si = found.number * in_si(found.unit)
                turns = [si * 2 * math.pi] if "hertz" in found.unit else []
                return Side([si, found.number, *turns], rounding=found.rounding)
        return self._formula(text)

    def _formula(self, text: str) -> Side | None:
        numerals: dict[str, float] = {}

        def named(found: re.Match[str]) -> str:
            """Keep each numeral a symbol, so that a slip in the sum can be looked for."""
            numerals[name := f"numeral{len(self._data) + len(numerals)}x"] = float(found[0])
            return f" {name} "

        written = re.sub(_NUMERAL, named, re.sub(r"(?<=\d) *(?:°|deg\b)", "*pi/180", text))
        known = {"g": 9.81} | self._values | numerals
        try:
            ways = readings(written, Vocabulary(map(sp.Symbol, known)))
            formulas = [reading[0][0] for reading in ways if not reading.is_stretched]
            in_degrees = formulas[0].replace(
                lambda node: isinstance(node, sp.sin | sp.cos | sp.tan),
                lambda node: node.func(node.args[0] * sp.pi / 180),
            )
            values = [float(Formula(formula)(known)) for formula in [*formulas, in_degrees]]
        except (Unreadable, NoValue):
            return None
        has_names = bool(set(map(name_of, leaves(formulas[0]))) - numerals.keys())
        # A numeral that repeats an earlier result carries that result's fault.
        carried = {
            sp.Symbol(numeral): sp.Symbol(name)
            for _, name, _ in self._steps
            for numeral, value in numerals.items()
            if math.isclose(value, self._values.get(name, math.nan), rel_tol=2 * CARRIED)
        }
        self._data |= {"g": known["g"]} | numerals
        return Side(values, formulas[0].xreplace(carried), has_names)

    def verdict(self) -> Verdict:
        """Judge the working as a whole."""
        ending = self._question.judge(self._last)
        if ending and self._fault:
            number, (_, why) = self._fault
            text = f"The last line answers the question, but look at line {number}. {why}"
            return Verdict("undecided", text, line=number)
        if ending:
            text = "The arithmetic holds, and the last line answers the question."
            return Verdict("correct", text, reading=ending.reading, assumed=ending.assumed)
        if fault := self._fault or (self._repair() if ending.status == "incorrect" else None):
            number, (mistake, why) = fault
            text = f"Line {number} is the first that does not follow. {why}"
            return Verdict("incorrect", text, mistake, line=number)
        if ending.status != "incorrect" or ending.mistake == "dimension":
            text = "The arithmetic holds, but the last line does not give the answer, with its unit, yet."
            return Verdict("incorrect", text, "unfinished")
        lines = f", so look at the physics in {named_lines(self._trusted)}" if self._trusted else ""
        text = f"The arithmetic holds{lines}. As an answer: {ending.message}"
        only = self._trusted[0] if len(self._trusted) == 1 else None
        return Verdict("incorrect", text, ending.mistake, line=only)

    def _repair(self) -> tuple[int, Finding] | None:
        theirs, _ = self._question.read(self._last)
        if not (theirs and self._steps) or self._steps[-1][2].is_Number:
            return None
        known = at_samples([self._data])
        result = outcomes([step[1:] for step in self._steps], known, [()])[0, 0]
        wanted = result * self._question.value / theirs
        return only_repair(self._steps, known, wanted, 2 * CARRIED * abs(wanted), self._variables)
