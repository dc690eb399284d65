"""A homework notebook's first cell, and its exercises as the student meets them."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import Any

from coursekit.checking import bank
from coursekit.checking.exercise import Exercise, assigned
from coursekit.checking.questions.question import Question, is_blank
from coursekit.checking.verdict import Verdict
from coursekit.display import literal, show_markdown
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.sealed import Outline, Sealed, seal

FORMAT = 1
FEEDBACK = ("full", "verdict", "readable")
_NO_ID = "Your numbers depend on your student id. Type it at the top, and run the cells again."


def normal_id(student: object) -> str:
    """Return a student's id in the form from which their numbers are drawn."""
    return (
        "" if is_blank(student) else unicodedata.normalize("NFKC", str(student)).strip().casefold()
    )


class SetExercise(Exercise):
    """An exercise that counts for marks, so that it tells only as much as the lecturer allows."""

    def __init__(self, entry: str | Outline, feedback: str, student: str | None) -> None:
        lesson, question = bank.find(entry) if isinstance(entry, str) else (None, Sealed.of(entry))
        self._needs_id = student == "" and varies(question)
        if feedback == "readable" and not isinstance(question, Sealed):
            question = Sealed.of(seal(question))
        super().__init__(question.variant(student) if student else question, lesson)
        self._is_full = feedback == "full"

    def judge(self, answer: Any) -> Verdict:
        """Return the verdict, cut down to what the student may see."""
        if self._needs_id and not is_blank(answer):
            return Verdict("unreadable", _NO_ID, "no-id")
        verdict = self.question.judge(answer)
        if self._is_full or verdict.status not in ("correct", "incorrect"):
            return verdict
        return Verdict(verdict.status, reading=verdict.reading)

    def check_working(self, lines: str | Sequence[Any]) -> Verdict:
        """Point to the first line of a derivation that does not follow, if that is allowed."""
        if self._is_full and not isinstance(self.question, Sealed):
            return super().check_working(lines)
        return self._deliver(Verdict("undecided", "This homework does not check working."))

    def hint(self) -> None:
        """Display the next hint, if hints are allowed."""
        return super().hint() if self._is_full else show_markdown("This homework gives no hints.")

    def solution(self) -> None:
        """Say that homework has no solutions."""
        show_markdown("Homework comes without solutions.")

    def _record(self, **event: Any) -> None:
        """Leave the record of self-study alone: it would show a verdict that is withheld."""

    def _details(self) -> str:
        return f"**{_NO_ID}**" if self._needs_id else super()._details()


def varies(question: Question) -> bool:
    """Tell whether a question's numbers depend on the student."""
    facts = question.outline if isinstance(question, Sealed) else vars(question)
    return bool(facts.get("vary"))


def homework(sheet: dict[str, Any], student: object = "") -> None:
    """Set this notebook up as homework. `coursekit assign` writes the call.

    Parameters
    ----------
    sheet
        The title, the exercises and how much feedback they give, as plain data.
    student
        The student's id, from which their own numbers follow.
    """
    if sheet["format"] > FORMAT:
        raise CoursekitError("A newer release made this homework. Upgrade the workbook to use it.")
    who = normal_id(student) if sheet["variants"] else None
    assigned.clear()
    for entry in sheet["exercises"]:
        assigned[id_of(entry)] = partial(SetExercise, entry, sheet["feedback"], who)
    if who is not None:
        text = f"These are the numbers for {who}." if who else _NO_ID
        show_markdown(literal(text), text)


def id_of(entry: str | Outline) -> str:
    """Return the id of one of a sheet's exercises."""
    return entry if isinstance(entry, str) else str(entry["id"])


def variable_for(exercise_id: str) -> str:
    """Return the name under which a handout keeps an exercise."""
    return "ex_" + exercise_id.replace("-", "_")
