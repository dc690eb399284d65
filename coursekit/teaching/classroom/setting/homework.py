"""A homework notebook's first cell, and its exercises as the student meets them."""

import copy
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from coursekit.checking import bank
from coursekit.checking.exercise import NOT_SET_UP, Exercise, assigned
from coursekit.checking.questions.question import Question, is_blank
from coursekit.checking.verdict import FOLLOWS_THROUGH, Verdict
from coursekit.display import literal, shell, show_markdown
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.setting.own_bank import unpacked
from coursekit.teaching.classroom.setting.sealed import Outline, Sealed, unsealed, without_answer

FORMAT = 2
FEEDBACK = ("full", "verdict", "readable")
NO_ID = "Your numbers depend on your student id. Type it at the top, and run the cells again."
_NEW_ID = "Your student id has changed, and your numbers with it. Work with those above."


def normal_id(student: object) -> str:
    """Return a student's id in the form from which their numbers are drawn."""
    return (
        "" if is_blank(student) else unicodedata.normalize("NFKC", str(student)).strip().casefold()
    )


def live_id(student: object, names: Mapping[str, Any]) -> Callable[[], str]:
    """Return a function that gives the id. If it came from STUDENT_ID, it follows that variable."""
    if normal_id(student) in ("", normal_id(names.get("STUDENT_ID"))):
        return lambda: normal_id(names.get("STUDENT_ID"))
    return lambda: normal_id(student)


def out_of_time(seconds: float) -> str:
    """Say what befell a slow cell."""
    return f"ran out of time (the limit is {seconds:g} s)"


def question_of(entry: str | Outline) -> tuple[str | None, Question]:
    """Return the lesson and the question for one of a sheet's exercises."""
    if isinstance(entry, str):
        return bank.find(entry, own=False)
    shown = unsealed(entry)
    if "bank" not in entry:
        return None, shown
    whole = unpacked(entry["bank"])[entry["id"]]  # whose images and files are not on this computer
    parts = zip(getattr(whole, "parts", ()), getattr(shown, "parts", ()), strict=True)
    for true, seen in [(whole, shown), *parts]:
        true.files = seen.files
        true.figure = seen.figure if isinstance(true.figure, Path) else true.figure
    return None, whole


class SetExercise(Exercise):
    """An exercise that counts for marks, so that it tells only as much as the lecturer allows.

    `student` gives the id as it is now, or None if all get the same numbers.
    """

    def __init__(
        self, entry: str | Outline, feedback: str, student: Callable[[], str | None]
    ) -> None:
        lesson, question = question_of(entry)
        super().__init__(question, lesson)
        self._student, self._feedback = student, feedback
        self._versions: dict[str | None, Question] = {}
        self._shown_to = [student()]  # in a list, which a problem shares with its parts

    def _asked(self) -> Question:
        if (student := self._student()) not in self._versions:
            question = self._whole.variant(student) if student else self._whole
            is_sealed = self._feedback == "readable"
            self._versions[student] = without_answer(question) if is_sealed else question
        return self._versions[student]

    @property
    def needs_id(self) -> bool:
        """Whether the numbers wait for a student id."""
        return self._student() == "" and self._whole.varies

    def judge(self, answer: Any) -> Verdict:
        """Return the verdict, cut down to what the student may see."""
        if self.needs_id and not is_blank(answer):
            return Verdict("unreadable", NO_ID, "no-id")
        return self.allowed(super().judge(answer))

    def allowed(self, verdict: Verdict) -> Verdict:
        """Return what the student may see of a verdict."""
        is_mark = verdict.status in ("correct", "incorrect") and verdict.mistake != FOLLOWS_THROUGH
        if self._feedback == "full" or not is_mark:
            return verdict
        return Verdict(verdict.status, reading=verdict.reading)

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer, unless the numbers on show are no longer the student's."""
        if self._whole.varies and self._student() != self._shown_to[0] and not self.needs_id:
            whole = copy.copy(self)
            whole._label = ""
            whole.show()
            return self._deliver(Verdict("unreadable", _NEW_ID, "new-id"))
        return super().check(answer)

    def check_working(self, lines: str | Sequence[Any]) -> Verdict:
        """Point to the first line of a derivation that does not follow, if that is allowed."""
        if self._feedback == "full" and not (isinstance(self.question, Sealed) or self.needs_id):
            return super().check_working(lines)
        return self._deliver(Verdict("undecided", "This homework does not check working."))

    def hint(self) -> None:
        """Display the next hint, if hints are allowed."""
        if self._feedback != "full":
            return show_markdown("This homework gives no hints.")
        return super().hint()

    def solution(self) -> None:
        """Say that homework has no solutions."""
        show_markdown("Homework comes without solutions.")

    def _record(self, **event: Any) -> None:
        """Leave the record of self-study alone: it would show a verdict that is withheld."""

    def statement(self) -> str:
        """Return the question, with nobody's numbers but the student's own."""
        question, student = self.question, self._student()
        if self.needs_id and not self._label:
            return f"{question.statement().removesuffix(question.details())}\n\n**{NO_ID}**"
        is_own = student and self._whole.varies and not self._label
        return question.statement() + f"\n\n*For the id {literal(student or '')}.*" * bool(is_own)

    def _show(self) -> None:
        if not self._label:
            self._shown_to[0] = self._student()
        super()._show()


def homework(sheet: dict[str, Any] | None = None, student: object = "") -> None:
    """Set this notebook up as homework. `coursekit assign` writes the calls.

    Parameters
    ----------
    sheet
        The title, the exercises and how much feedback they give, as plain data. With none, this
        only makes sure that the notebook has been set up.
    student
        The student's id, from which their own numbers follow.
    """
    if sheet is None:
        if not assigned:
            raise CoursekitError(NOT_SET_UP)
        return
    if sheet["format"] > FORMAT:
        raise CoursekitError("A newer release made this homework. Upgrade the workbook to use it.")
    who = live_id(student, getattr(shell(), "user_ns", {})) if sheet["variants"] else lambda: None
    assigned.clear()
    for entry in sheet["exercises"]:
        assigned[id_of(entry)] = partial(SetExercise, entry, sheet["feedback"], who)
    if sheet["variants"]:
        text = f"These are the numbers for {who()}." if who() else NO_ID
        show_markdown(literal(text), text)


def id_of(entry: str | Outline) -> str:
    """Return the id of one of a sheet's exercises."""
    return entry if isinstance(entry, str) else str(entry["id"])


def variable_for(exercise_id: str) -> str:
    """Return the name under which a handout keeps an exercise."""
    return "ex_" + exercise_id.replace("-", "_")
