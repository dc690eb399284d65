"""A question without its answer. It can tell only whether an answer is readable and fits."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.checking import (
    ChoiceQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    NumberQuestion,
    Option,
)
from coursekit.checking.feedback.comparison import as_text
from coursekit.checking.feedback.dimensions import misfit, unit_of
from coursekit.checking.judging.function_calls import Called, call
from coursekit.checking.questions.equation import equation_rows, typeset_rows
from coursekit.checking.questions.question import Question
from coursekit.checking.questions.symbolic import SymbolicQuestion, flat
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.errors import CoursekitError
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.teaching.classroom import wire

Outline = dict[str, Any]


def seal(question: Question, hints: bool = False) -> Outline:
    """Return as plain data what a student may know of a question."""
    outline = {name: getattr(question, name) for name in ("id", "title", "text", "level")}
    outline |= {"hints": list(question.hints) if hints else [], "details": question.details()}
    if isinstance(question, NumberQuestion):
        given = [[p.name, p.unit, p.description, _plain(p.default)] for p in question.given]
        shown = {name: getattr(question, name) for name in ("unit", "vary", "tolerance")}
        shown |= {name: text for name in ("per", "positive") if (text := getattr(question, name))}
        return outline | shown | {"kind": "number", "given": given}
    if isinstance(question, ChoiceQuestion):
        return outline | {"kind": "choice", "options": [option.text for option in question.options]}
    if isinstance(question, FunctionQuestion):
        cases = wire.encode(list(question.cases))
        if cases[0] != "list":  # they hold a function, which only the workbook's own may
            cases = None
        return outline | {"kind": "function", "signature": question.signature, "cases": cases}
    if not isinstance(question, SymbolicQuestion):
        raise CoursekitError(f"{question.id} is not one of the five kinds of question.")
    symbols = [[wire.encode(v.symbol), v.unit] for v in [*question.variables, *question.shorthand]]
    outline |= {"shorthand": len(question.shorthand)} if question.shorthand else {}
    if not isinstance(question, ExpressionQuestion):
        return outline | {"kind": "equation", "symbols": symbols}
    units = [unit_of(entry, _units(question)) for entry in question.entries]
    return outline | {"kind": "expression", "symbols": symbols, "units": units}


def _plain(number: Any) -> float:
    return number if isinstance(number, int) else float(number)


def _units(question: SymbolicQuestion) -> dict[str, str | None]:
    return {name: variable.unit for name, variable in question.described.items()}


@dataclass(kw_only=True, eq=False, repr=False)
class Sealed(Question):
    """The question that an outline describes."""

    outline: Outline
    student: str | None = None

    @classmethod
    def of(cls, outline: Outline) -> "Sealed":
        """Make one from what `seal` returned."""
        common = {name: outline[name] for name in ("id", "title", "text", "level", "hints")}
        return cls(outline=outline, **common)

    @cached_property
    def _reader(self) -> Any:
        """A question of the same kind, whose reference is a mere placeholder."""
        outline = self.outline
        common: dict[str, Any] = {"id": self.id, "title": "", "text": ""}
        if outline["kind"] == "choice":
            options = [Option(text, "") for text in outline["options"]]
            return ChoiceQuestion(options=options, **common)
        if outline["kind"] == "number":
            given = [Parameter(sp.Symbol(name), *rest) for name, *rest in outline["given"]]
            shown = {name: outline[name] for name in ("unit", "vary", "tolerance")}
            shown |= {name: outline.get(name, "") for name in ("per", "positive")}
            number = NumberQuestion(reference=0, given=given, **shown, **common)
            return number if self.student is None else number.variant(self.student)
        symbols = [Variable(wire.decode(symbol), unit) for symbol, unit in outline["symbols"]]
        kind = EquationQuestion if outline["kind"] == "equation" else ExpressionQuestion
        reader = kind(reference=[0] * len(outline.get("units", [0])), symbols=symbols, **common)
        last = len(symbols) - outline.get("shorthand", 0)
        reader.vocabulary.shorthand = {variable.symbol for variable in symbols[last:]}
        return reader

    def variant(self, student: str) -> "Sealed":
        """Return this question with one student's own numbers."""
        return replace(self, student=student)

    def details(self) -> str:
        """Return what is given, and how to answer."""
        is_number = self.outline["kind"] == "number"
        return str(self._reader.details() if is_number else self.outline["details"])

    def _judge(self, answer: Any) -> Verdict:
        kind, reading, assumed = self.outline["kind"], "", list[str]()
        if kind == "function":
            if (problem := self._called(answer).problem) is not None:
                is_wrong = problem.status == "incorrect"
                return replace(problem, status="unreadable") if is_wrong else problem
        elif kind == "choice":
            reading = rf"\text{{{', '.join(sorted(self._reader.read(answer)))}}}"
        elif kind == "number":
            value, reading = self._reader.read(answer)
            if value is None:
                raise Unreadable("That is not a unit of the quantity asked for.", "dimension")
            assumed += self._reader.quantity(answer).assumed
        else:
            reading = self._symbolic_reading(answer)
            assumed += next(self._reader.read(answer)).assumed
        fits = "" if kind in ("function", "choice") else ", and its units fit"
        text = f"This is readable{fits}. It is marked after you hand it in."
        return Verdict("undecided", text, reading=reading, assumed=assumed)

    def _called(self, answer: Any) -> Called:
        cases = wire.decode(self.outline["cases"])
        if isinstance(answer, Called) or (cases is None and callable(answer)):
            return answer if isinstance(answer, Called) else Called([])
        return call(answer, self.outline["signature"], cases)

    def _symbolic_reading(self, answer: Any) -> str:
        odd_ones = []
        for chains in self._reader.read(answer):
            if self.outline["kind"] == "equation":
                rows = equation_rows(chains)
                parts = [(left - right, None) for left, right in rows]
                reading = typeset_rows(rows)
            else:
                entries = [entry for chain in chains for entry in flat(chain[-1])]
                if len(entries) != len(units := self.outline["units"]):
                    raise Unreadable(f"This has {len(entries)} entries, not {len(units)}.", "shape")
                parts = list(zip(entries, units, strict=True))
                reading = r",\quad ".join(latex(chain[-1]) for chain in chains)
            found = (misfit(part, _units(self._reader), unit) for part, unit in parts)
            if (odd := next((each for each in found if each is not None), None)) is None:
                return reading
            odd_ones.append(odd)
        raise Unreadable(f"The units do not fit: look at {as_text(odd_ones[0])}.", "dimension")
