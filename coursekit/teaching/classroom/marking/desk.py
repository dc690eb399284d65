"""What a marker works through: one question's answers, in piles of those that are the same."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.cells import as_number, written
from coursekit.teaching.classroom.judging.results import Result, Results
from coursekit.teaching.classroom.marking.hand_marks import HandMark, HandMarks, Item, Marking
from coursekit.teaching.classroom.marking.marks import TOTAL, Mark, row_of, rubric_of
from coursekit.teaching.classroom.names import letters
from coursekit.teaching.classroom.platforms.submissions import Submission
from coursekit.teaching.classroom.setting.assignment import Assignment


class Desk:
    """A graded folder, open for marking. Every change is saved as it is made.

    `students` gives for each why the total awaits review for a reason of its own, if it does.
    """

    def __init__(self, out: Path, assignment: Assignment, students: Mapping[str, str]) -> None:
        self.assignment, self._students, self._hand_marks = assignment, students, HandMarks(out)
        results = Results(out)
        # In an order that tells nothing of the names.
        shuffled = sorted(students, key=lambda student: sha256(student.encode()).digest())
        self.results: dict[str, Result] = {student: results.load(student) for student in shuffled}

    def marks(self, name: str, students: Sequence[str] = ()) -> dict[str, Mark]:
        """Return the marks for a question or for the total, as they are now."""
        names = (TOTAL, *self.assignment.questions) if name == TOTAL else (name,)
        markings = {each: self._hand_marks.load(each) for each in names}
        found = {}
        for student in students or self.results:
            sender, why = Submission(student, "", "", ""), self._students[student]
            lateness = (None, why) if why else (0.0, "")
            found[student] = row_of(
                sender, self.results[student], self.assignment, lateness, markings
            ).marks[name]
        return found

    def waiting(self, name: str) -> list[str]:
        """Return the students who await a mark. A total does so only for a reason of its own."""
        marks = self.marks(name).items()
        return [
            student
            for student, mark in marks
            if mark.points is None and (name != TOTAL or mark.why or self.results[student].problem)
        ]

    def piles(self, name: str, everyone: bool = False, called: str = "") -> list[list[str]]:
        """Return the students to look at, grouped by their answer. One who is `called` for is alone."""
        if called.strip():
            return [[s] for s in self.results if letters(called) in letters(s)]
        marks, piles = self.marks(name), defaultdict(list)
        for student in self.results if everyone else self.waiting(name):
            result, mark = self.results[student], marks[student]
            answer: Any = student
            if verdict := result.verdicts.get(name):
                text = " ".join((verdict.answer or verdict.work).split())
                answer = text, verdict.status, verdict.review, *verdict.pictures
                answer += (
                    (verdict.work,)
                    if verdict.review and not verdict.status.startswith("un")
                    else ()
                )
            asked = str(result.asked.get(name.partition(".")[0]))
            piles[answer, asked, mark.points, mark.comment, mark.why].append(student)
        return list(piles.values())

    def rubric(self, name: str) -> dict[str, Item]:
        """Return a question's rubric."""
        return (
            {} if name == TOTAL else rubric_of(name, self.assignment, self._hand_marks.load(name))
        )

    def given(self, name: str, student: str) -> HandMark:
        """Return what was given by hand for a student's present answer, which may be nothing."""
        return self._given(self._hand_marks.load(name), name, student)

    def _given(self, marking: Marking, name: str, student: str) -> HandMark:
        stamp, old = self.results[student].stamp(name), marking.marks.get(student)
        return replace(old, stamp=stamp) if old and old.fits(stamp) else HandMark(stamp)

    def give(self, name: str, pile: Sequence[str], **changes: Any) -> None:
        """Change the hand mark of everyone in a pile."""
        with self._hand_marks.changing(name) as marking:
            marking.items |= {} if name == TOTAL else rubric_of(name, self.assignment, marking)
            for student in pile:
                marking.marks[student] = replace(self._given(marking, name, student), **changes)

    def toggle(self, name: str, pile: Sequence[str], key: str) -> None:
        """Give a pile one of the rubric's items, or take it back."""
        items = self.given(name, pile[0]).items or []
        items = [each for each in items if each != key] if key in items else [*items, key]
        self.give(name, pile, items=items or None, points=None)

    def out_of(self, name: str) -> float:
        """Return the most that a question or the total can earn."""
        return self.assignment.points.get(name, self.assignment.most)

    def set_points(self, name: str, pile: Sequence[str], text: str) -> None:
        """Give a pile a mark that is typed. An empty one hands it back to the grader."""
        points, most = as_number(text), self.out_of(name)
        if text.strip() and (points is None or not 0 <= points <= most):
            raise CoursekitError(f"A mark must be a number from 0 to {written(most)}.")
        self.give(name, pile, points=points, out_of=most, items=None)

    def edit_item(self, name: str, key: str, text: str, points: str) -> None:
        """Reword or reweigh one of the rubric's items, for everyone who has it, or add one."""
        value, most = as_number(points), self.out_of(name)
        if value is None or abs(value) > most or not text.strip() or not most:
            raise CoursekitError(
                f"An item needs words, and points from -{written(most)} to {written(most)}."
            )
        with self._hand_marks.changing(name) as marking:
            marking.items[key or uuid4().hex] = Item(text.strip(), value / most, is_edited=True)
