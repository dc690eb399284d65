"""Decide which answer counts, and whether a verdict against it may stand as a mark.

A 0 means that an answer was judged wrong, or that none was written. All else goes to review.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from coursekit.checking.verdict import Verdict
from coursekit.teaching.classroom.judging.layout import Layout
from coursekit.teaching.classroom.judging.results import Judged
from coursekit.teaching.classroom.running.runner import UNFINISHED, Answer, Collected

# Takes a question's id, the student whose numbers it has, an answer, and the other parts' answers.
Judge = Callable[[str, str, Any, Mapping[str, Any]], Verdict]
MAX_WORK, MAX_TRIES = 20_000, 10
_NOT_THEIR_FAULT = re.compile(
    r" raised (Name|Import|ModuleNotFound|FileNotFound|Permission|OS|URL|Memory)Error"
)


class Counting:
    """One notebook's answers, and the verdicts that they get."""

    def __init__(self, layout: Layout, found: Collected, judge: Judge, student: str) -> None:
        self._layout, self._found, self._judge, self._student = layout, found, judge, student
        self._in_review: list[str] = []

    def counted(self, name: str) -> Answer | None:
        """Return the answer in the question's own cell, or else the last one."""
        tries = self._found.answers.get(name, {})
        return tries.get(self._layout.own_cell(name, tries) or max(tries, default=0))

    def others(self, name: str) -> list[Answer]:
        """Return the answers in other cells that differ from the one that counts."""
        counted, tries = self.counted(name), self._found.answers.get(name, {}).values()
        return [each for each in tries if counted and each.data != counted.data][-MAX_TRIES:]

    def _verdict(self, name: str, answer: Answer, student: str) -> Verdict:
        problem = f"{name.partition('.')[0]}."
        parts = {n: self.counted(n) for n in self._found.answers if n.startswith(problem)}
        others = {n.removeprefix(problem): each.data for n, each in parts.items() if each}
        return self._judge(name, student, answer.data, others)

    def judged(self, name: str, varies: bool) -> Judged:
        """Return the verdict on one question or part, with the cause if it needs a review."""
        judged = Judged("unattempted", "No answer was given.")
        if answer := self.counted(name):
            verdict = self._verdict(name, answer, self._student)
            judged = Judged(verdict.status, verdict.message, verdict.mistake, answer.text)
            judged.reading, judged.credit = verdict.reading, verdict.credit
            judged.is_typed = answer.is_typed
        judged.work = self._layout.work(name)[:MAX_WORK]
        if judged.status != "correct" and judged.credit < 1:
            judged.review = next(self._causes(name, varies, judged, answer), "")
            self._in_review += [name] * bool(judged.review)
        return judged

    def _causes(
        self, name: str, varies: bool, judged: Judged, answer: Answer | None
    ) -> Iterator[str]:
        """Yield the reasons why this verdict is not yet a mark, the likeliest first."""
        layout, faults = self._layout, self._found.faults
        for cell in layout.cells_for(name):
            if cell in faults:
                yield f"cell {cell} {faults[cell]}"
        if not self._found.finished:
            yield UNFINISHED
        if answer is None:
            if judged.work:
                yield "something is written, but no answer reaches check"
            for cell in filter(layout.is_stray, faults):
                yield f"cell {cell} may hold the answer, but {faults[cell]}"
            return
        if failed := layout.failure_behind(answer.cell, faults):
            yield f"the answer needs cell {failed}, which {faults[failed]}"
        if judged.status != "incorrect":
            yield f"the answer is {judged.status}"
        if missing := _NOT_THEIR_FAULT.search(judged.message):
            yield f"the function{missing[0]}"
        if layout.own_cell(name, self._found.answers[name]):
            for other in self.others(name):
                if self._verdict(name, other, self._student):
                    yield f"cell {answer.cell} is wrong, but cell {other.cell} is right"
        if varies and self._student:
            if not self._found.student:
                yield "the notebook holds no student id, so its numbers are not known"
            shown = {cell.shown_id for cell in layout.cells.values()} | {""}
            for student in sorted(shown - {self._student})[:MAX_TRIES]:
                if self._verdict(name, answer, student):
                    whose = f"the numbers of the id {student}" if student else "the default numbers"
                    yield f"the answer is right for {whose}, not for the student's own"
        for earlier in self._in_review:
            if "." in name and earlier.partition(".")[0] == name.partition(".")[0]:
                yield f"it may follow through from {earlier}, which is in review too"
