"""Problems in parts, with one set of data, one drawing, and marks that follow through."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from textwrap import dedent
from typing import Any

import sympy as sp

from coursekit.checking.formula import Formula
from coursekit.checking.questions.diagram import DiagramQuestion
from coursekit.checking.questions.number import NumberQuestion, listed, varied
from coursekit.checking.questions.question import Question, is_blank
from coursekit.checking.questions.symbolic import SymbolicQuestion, flat
from coursekit.checking.verdict import FOLLOWS_THROUGH, Unreadable, Verdict
from coursekit.errors import CoursekitError, unknown_name
from coursekit.modelling.notation import leaves, name_of
from coursekit.modelling.quantities import Parameter


@dataclass(kw_only=True, eq=False, repr=False)
class Problem(Question):
    """Several questions about one machine.

    Parameters
    ----------
    parts
        Questions whose ids are their labels, such as "a". Where one `gives` a symbol, later ones
        may use it in their references. They then follow through from the student's own result.
    given, vary
        The data of all the parts, as for `NumberQuestion`.
    model
        The machine, if there is one. For the other fields see `Question`.
    """

    parts: Sequence[Question]
    given: Sequence[Parameter] = ()
    vary: str = ""
    model: Any = None
    student: str | None = None

    def __post_init__(self) -> None:
        models = [part.model for part in self.parts if isinstance(part, DiagramQuestion)]
        self.model = self.model or next(iter(models), None)
        self.figure = self.figure or next(iter(models), None)

    @property
    def labels(self) -> list[str]:
        """The parts' labels, in order."""
        return [part.id.rpartition(".")[2] for part in self.parts]

    @property
    def varies(self) -> bool:
        """Whether the data depends on the student."""
        return bool(self.vary)

    def variant(self, student: str) -> "Problem":
        """Return this problem with one student's own numbers."""
        return replace(self, student=student)

    def part(self, label: str) -> Question:
        """Return one part, as a question that stands on the right earlier results."""
        if label not in self.labels:
            raise CoursekitError(unknown_name("part", label, self.labels))
        return self._right[label]

    @cached_property
    def _right(self) -> dict[str, Question]:
        return self._worked_from({})

    def _worked_from(self, theirs: Mapping[str, Any]) -> dict[str, Question]:
        """Return the parts as they come out if the results in `theirs` are taken as true."""
        found: dict[str, Question] = {}
        results: dict[str, Any] = {}
        for label, part in zip(self.labels, self.parts, strict=True):
            changes: dict[str, Any] = {"id": f"{self.id}.{label}"}
            changes["section"] = part.section or self.section
            if isinstance(part, NumberQuestion):
                text = f"{dedent(part.text).strip()}\n\n{listed(part.given)}".strip()
                changes |= {"given": [*self.given, *part.given], "vary": self.vary, "text": text}
            if isinstance(part, NumberQuestion | SymbolicQuestion) and results:
                changes["reference"] = _with(results, part.reference)
                changes["mistakes"] = [
                    replace(each, answer=_with(results, each.answer)) for each in part.mistakes
                ]
            if isinstance(part, DiagramQuestion):  # one drawing serves all the parts
                changes["figure"] = None if part.figure is part.model else part.figure
            part = replace(part, **changes)
            found[label] = part = part.variant(self.student) if self.student else part
            if part.gives is not None:
                # A formula in the shared data lets a later part's slips be diagnosed in it.
                is_formula = isinstance(part, NumberQuestion) and len(part.given) == len(self.given)
                formula = getattr(part, "reference", None)
                true = formula if is_formula and isinstance(formula, sp.Expr) else part.result(None)
                results[name_of(part.gives)] = theirs.get(label, true)
        return found

    def judge_part(self, label: str, answer: Any, answers: Mapping[str, Any]) -> Verdict:
        """Return the verdict on one part, given the student's answers to the others by label."""
        part = self.part(label)
        before = self.labels[: self.labels.index(label)]
        earlier = {name: answers[name] for name in before if not is_blank(answers.get(name))}
        verdict = part.after(earlier).judge(answer)
        if verdict.status != "incorrect":
            return verdict
        for used, carried in self.carried(label, earlier):
            if not _is_trivial(carried, part) and carried.judge(answer):
                return self._followed_through(used, earlier, verdict.reading)
        return verdict

    def carried(
        self, label: str, earlier: Mapping[str, Any]
    ) -> Iterator[tuple[Sequence[str], Question]]:
        """Yield a part as it follows from some of the earlier answers, and which those are."""
        yield from self.part(label).following(earlier)
        theirs: dict[str, Any] = {}
        for name, answer in earlier.items():
            with suppress(Exception):  # an answer that cannot be read carries nothing
                if self.part(name).gives is not None:
                    value, true = self.part(name).result(answer), self.part(name).result(None)
                    is_empty = abs(value) in (0, 1, 0.0, 1.0) or value.is_number > true.is_number
                    theirs |= {} if is_empty else {name: value}
        for count in range(1, len(theirs) + 1):
            for used in combinations(theirs, count):
                with suppress(ArithmeticError, TypeError, ValueError, KeyError):
                    yield used, self._worked_from({name: theirs[name] for name in used})[label]

    def _followed_through(
        self, used: Sequence[str], earlier: Mapping[str, Any], reading: str
    ) -> Verdict:
        wrong = [name for name in used if not self.part(name).after(earlier).judge(earlier[name])]
        named = " and ".join(f"({name})" for name in wrong or used)
        if not wrong:
            return Verdict(
                "correct", f"This is right, given your rounding in {named}.", None, reading
            )
        text = f"This is right given your answer to {named}, so it earns its marks. Mend {named} "
        text += "first, and this will change too."
        return Verdict("incorrect", text, FOLLOWS_THROUGH, reading, credit=1.0)

    def _judge(self, answer: Any) -> Verdict:
        raise Unreadable(f'Answer one part at a time, as in .part("{self.labels[0]}").check(...).')

    def details(self) -> str:
        """Return the data."""
        student = self.student
        return listed(varied(self.given, self.vary, student, self.id) if student else self.given)

    def stated_answer(self) -> str:
        """Return the reference of each part."""
        return "\n\n".join(f"**({x})**\n\n{self.part(x).stated_answer()}" for x in self.labels)


def answered_singly(question: Question) -> list[Question]:
    """Return what a student answers one at a time: a problem's parts, or the question itself."""
    return (
        list(map(question.part, question.labels)) if isinstance(question, Problem) else [question]
    )


def _with(results: Mapping[str, Any], formula: Any) -> Any:
    """Put earlier results, by name, into a reference or a mistake."""
    if isinstance(formula, list | tuple):
        return [_with(results, each) for each in formula]
    if callable(formula) and not isinstance(formula, sp.Basic):
        return lambda **data: formula(
            **data, **{name: float(Formula(value)(data)) for name, value in results.items()}
        )
    formula = sp.sympify(formula, strict=True)
    return formula.xreplace({s: results[s.name] for s in formula.free_symbols if s.name in results})


def _is_trivial(carried: Question, true: Question) -> bool:
    """Tell whether an earlier slip has left little or nothing to work out."""
    if isinstance(carried, NumberQuestion):
        try:
            return not 0 < abs(carried.value) < float("inf")
        except (ArithmeticError, TypeError, ValueError, KeyError):
            return True
    if not (isinstance(carried, SymbolicQuestion) and isinstance(true, SymbolicQuestion)):
        return False
    left, whole = ({x for part in flat(q.reference) for x in leaves(part)} for q in (carried, true))
    return 2 * len(left) <= len(whole)
