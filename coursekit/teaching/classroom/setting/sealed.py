"""A question without its answer. It can tell only whether an answer is readable and fits."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import dedent
from typing import Any

import sympy as sp

from coursekit.checking import (
    ChoiceQuestion,
    DiagramQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FreeBodyQuestion,
    FunctionQuestion,
    NumberQuestion,
    Option,
    Problem,
    WrittenQuestion,
)
from coursekit.checking.diagrams.board import read_line
from coursekit.checking.feedback.comparison import as_text
from coursekit.checking.feedback.dimensions import misfit, unit_of
from coursekit.checking.judging.function_calls import Called, call
from coursekit.checking.practice.pending import Pending
from coursekit.checking.questions.equation import equation_rows, typeset_rows
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.checking.questions.symbolic import SymbolicQuestion, flat
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.display import Picture
from coursekit.errors import CoursekitError
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.teaching.classroom.setting import wire

Outline = dict[str, Any]
_SHOWN = ("figure", "pose", "files")


def seal(question: Question, hints: bool = False, whole: bool = False) -> Outline:
    """Return as plain data what a student may know of a question.

    Only if it is wanted `whole` does that include its figure and its files.
    """
    outline = {name: getattr(question, name) for name in ("id", "title", "text", "level")}
    outline |= {"hints": list(question.hints) if hints else [], "details": question.details()}
    if whole and question.picture:
        outline["picture"] = list(question.picture)
    if whole and (files := question.data_files()):
        outline["files"] = {name: b64encode(content).decode() for name, content in files.items()}
    if isinstance(question, Problem):
        parts = [seal(part, hints, whole) for part in answered_singly(question)]
        data = {"given": _data(question.given), "vary": question.vary}
        return outline | data | {"kind": "problem", "parts": parts}
    if isinstance(question, DiagramQuestion):
        return outline | {"kind": "diagram", "board": question.board}
    if isinstance(question, FreeBodyQuestion | Pending):  # what it may say depends on the diagram
        return outline | {"kind": "unchecked"}
    if isinstance(question, WrittenQuestion):
        return outline | {"kind": "written", "form": question.form}
    if isinstance(question, NumberQuestion):
        shown = {name: getattr(question, name) for name in ("unit", "vary", "tolerance")}
        shown |= {name: text for name in ("per", "positive") if (text := getattr(question, name))}
        return outline | shown | {"kind": "number", "given": _data(question.given)}
    if isinstance(question, ChoiceQuestion):
        return outline | {"kind": "choice", "options": [option.text for option in question.options]}
    if isinstance(question, FunctionQuestion):
        cases = wire.encode(list(question.cases))
        if cases[0] != "list":  # they hold a function, which only the workbook's own may
            cases = None
        return outline | {"kind": "function", "signature": question.signature, "cases": cases}
    if not isinstance(question, SymbolicQuestion):
        raise CoursekitError(f"{question.id} is not a kind of question that can be set.")
    symbols = [[wire.encode(v.symbol), v.unit] for v in [*question.variables, *question.shorthand]]
    outline |= {"shorthand": len(question.shorthand)} if question.shorthand else {}
    if not isinstance(question, ExpressionQuestion):
        return outline | {"kind": "equation", "symbols": symbols}
    units = [unit_of(entry, _units(question)) for entry in question.entries]
    return outline | {"kind": "expression", "symbols": symbols, "units": units}


def unsealed(outline: Outline) -> Question:
    """Return the question that an outline describes."""
    common = {name: outline[name] for name in ("id", "title", "text", "level", "hints")}
    common["figure"] = Picture(*outline["picture"]) if "picture" in outline else None
    common["files"] = {name: b64decode(text) for name, text in outline.get("files", {}).items()}
    if outline["kind"] == "problem":
        parts = list(map(unsealed, outline["parts"]))
        return Problem(parts=parts, given=_given(outline), vary=outline["vary"], **common)
    if outline["kind"] == "written":
        return WrittenQuestion(form=outline["form"], **common)
    return Sealed(outline=outline, **common)


def without_answer(question: Question) -> Question:
    """Return a question that looks the same, and tells only whether an answer is readable."""
    if isinstance(question, Problem):
        parts = list(map(without_answer, answered_singly(question)))
        shown = {name: getattr(question, name) for name in ("id", "title", "level", *_SHOWN)}
        text = f"{dedent(question.text).strip()}\n\n{question.details()}"
        return Problem(parts=parts, text=text, **shown)
    if isinstance(question, Sealed):
        return question
    return replace(unsealed(seal(question)), **{name: getattr(question, name) for name in _SHOWN})


def _data(given: Sequence[Parameter]) -> list[list[Any]]:
    def plain(number: Any) -> float:
        return number if isinstance(number, int) else float(number)

    return [[p.name, p.unit, p.description, plain(p.default)] for p in given]


def _given(outline: Outline) -> list[Parameter]:
    return [Parameter(sp.Symbol(name), *rest) for name, *rest in outline["given"]]


def _units(question: SymbolicQuestion) -> dict[str, str | None]:
    return {name: variable.unit for name, variable in question.described.items()}


@dataclass(kw_only=True, eq=False, repr=False)
class Sealed(Question):
    """Stands for a question that the checker judges, with no reference to judge by."""

    outline: Outline
    student: str | None = None

    @property
    def varies(self) -> bool:
        """Whether the data depends on the student."""
        return bool(self.outline.get("vary"))

    @property
    def board(self) -> Any:
        """What to draw on, if this asks for a diagram."""
        return self.outline.get("board")

    @cached_property
    def _reader(self) -> Any:
        """A question of the same kind, whose reference is a mere placeholder."""
        outline = self.outline
        common: dict[str, Any] = {"id": self.id, "title": "", "text": ""}
        if outline["kind"] == "choice":
            options = [Option(text, "") for text in outline["options"]]
            return ChoiceQuestion(options=options, **common)
        if outline["kind"] == "number":
            shown = {name: outline[name] for name in ("unit", "vary", "tolerance")}
            shown |= {name: outline.get(name, "") for name in ("per", "positive")}
            number = NumberQuestion(reference=0, given=_given(outline), **shown, **common)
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
        if kind == "unchecked":
            return Verdict("undecided", "This is read and marked after you hand it in.")
        if kind == "diagram":
            if "?" in [arrow.label for arrow in read_line(answer, self.outline["board"])]:
                raise Unreadable("Give every arrow a label.")
        elif kind == "function":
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
        fits = "" if kind in ("function", "choice", "diagram") else ", and its units fit"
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
