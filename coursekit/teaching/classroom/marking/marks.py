"""Turn one student's verdicts into marks, with the late penalty and any marks given by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from coursekit.checking import WrittenQuestion
from coursekit.teaching.classroom.cells import written
from coursekit.teaching.classroom.judging.results import TO_MARK, Judged, Result, Stamp
from coursekit.teaching.classroom.marking.hand_marks import Item, Marking
from coursekit.teaching.classroom.platforms.submissions import Submission
from coursekit.teaching.classroom.setting.assignment import Assignment

TOTAL = "total"


@dataclass(frozen=True)
class Mark:
    """The points for a question, or the total. None awaits review, for the reason `why`.

    `automatic` is what it would be without the hand mark, and `refused` a hand mark that is out
    of range. `note` says what became of a hand mark that no longer fits.
    """

    points: float | None
    out_of: float
    stamp: Stamp
    why: str = ""
    automatic: float | None = None
    is_by_hand: bool = False
    refused: float | None = None
    was_rescaled: bool = False
    note: str = ""
    items: Sequence[Item] = ()
    comment: str = ""


@dataclass(slots=True)
class Row:
    """One student's line of grades.csv. `marks` has the total too."""

    submission: Submission
    marks: dict[str, Mark]
    problem: str
    penalty: float | None
    notes: list[str] = field(default_factory=list)
    is_doubtful: bool = False

    @property
    def student(self) -> str:
        """The row's name."""
        return self.submission.student

    @property
    def total(self) -> float | None:
        """The total, unless it awaits review."""
        return self.marks[TOTAL].points

    def doubt(self, note: str) -> None:
        """Add a note that the lecturer should hear of."""
        self.notes.append(note)
        self.is_doubtful = True

    @property
    def status(self) -> str:
        """The word "graded" or what is to review and why, and then anything else worth knowing."""
        causes = [f"{name} ({mark.why})" for name, mark in self.marks.items() if mark.why]
        head = f"review: {', '.join(causes)}"
        if self.problem:
            head = f"{self.problem}; {head}" if causes else self.problem
        return "; ".join([head if self.total is None else "graded", *self.notes])

    @property
    def only_awaits_marking(self) -> bool:
        """Whether nothing is amiss, but a written answer has no mark yet."""
        causes = {mark.why for mark in self.marks.values()} - {""}
        return causes == {TO_MARK} and self.total is None and not self.is_doubtful

    @property
    def needs_a_look(self) -> bool:
        """Whether the lecturer should hear of this row."""
        return self.is_doubtful or self.total is None


def rubric_of(name: str, assignment: Assignment, marking: Marking) -> dict[str, Item]:
    """Return the rubric by which a question is marked."""
    return marking.rubric(getattr(assignment.questions.get(name), "rubric", {}))


def _automatic(verdict: Judged | None, out_of: float, stamp: Stamp) -> Mark:
    if verdict is None or verdict.review:
        return Mark(None, out_of, stamp, verdict.review if verdict else "")
    points = round(out_of * (1 if verdict.status == "correct" else verdict.credit), 4)
    return Mark(points, out_of, stamp, automatic=points)


def _by_hand(
    mark: Mark, name: str, student: str, marking: Marking, rubric: dict[str, Item]
) -> Mark:
    """Put a person's mark in the place of the grader's, if it still holds."""
    if (hand := marking.marks.get(student)) is None:
        return mark
    if not hand.is_a_mark:
        return replace(mark, comment=hand.comment) if hand.fits(mark.stamp) else mark
    items = [rubric[key] for key in hand.items or ()]
    out_of = mark.out_of if hand.out_of is None or hand.points is None else hand.out_of
    earned = min(max(sum(item.share for item in items), 0), 1) * out_of
    points = earned if hand.points is None else hand.points
    given = f"your mark of {written(points)}"
    if not hand.fits(mark.stamp):
        if mark.points == mark.out_of:
            return replace(mark, note=f"{name} is now right, which replaces {given}")
        return replace(mark, points=None, why=f"the answer has changed since {given}")
    if not 0 <= points <= out_of + 1e-4:
        why = f"{given} is not within 0 to {written(out_of)}"
        return replace(mark, points=None, why=why, refused=points)
    return replace(
        mark,
        points=round(points if out_of == mark.out_of else points / (out_of or 1) * mark.out_of, 4),
        why="",
        is_by_hand=True,
        was_rescaled=out_of != mark.out_of,
        items=items,
        comment=hand.comment,
    )


def row_of(
    submission: Submission,
    result: Result,
    assignment: Assignment,
    lateness: tuple[float | None, str] = (0.0, ""),
    markings: Mapping[str, Marking] = {},
) -> Row:
    """Return the marks that a result earns. `lateness` is what `LateRules.penalty` returned."""

    def final(name: str, mark: Mark) -> Mark:
        marking = markings.get(name, Marking())
        if submission.student not in marking.marks:
            return mark
        rubric = rubric_of(name, assignment, marking)
        return _by_hand(mark, name, submission.student, marking, rubric)

    marks = {
        name: final(name, _automatic(result.verdicts.get(name), out_of, result.stamp(name)))
        for name, out_of in assignment.points.items()
    }
    penalty, late = lateness
    known = [mark.points for mark in marks.values() if mark.points is not None]
    total = None
    if len(known) == len(marks) and penalty is not None:
        total = round(sum(known) * (1 - penalty), 4)
    why = late if penalty is None else ""
    summed = Mark(total, round(assignment.most, 4), result.stamp(TOTAL), why, total)
    row = Row(submission, {TOTAL: final(TOTAL, summed), **marks}, result.problem, penalty)
    row.notes += [late] * bool(late and not why)
    for note in filter(None, [result.note, *(mark.note for mark in row.marks.values())]):
        row.doubt(note)
    if {(v.status, v.review) for v in result.verdicts.values()} == {("unattempted", "")}:
        row.doubt("no answers to these exercises")
    if result.faults:
        row.notes.append(f"{len(result.faults)} cell{'s' * (len(result.faults) > 1)} failed")
    checked = [n for n, q in assignment.questions.items() if not isinstance(q, WrittenQuestion)]
    if row.marks[TOTAL].is_by_hand:
        row.notes.append("total set by hand")
    elif any(marks[name].is_by_hand for name in checked):
        row.notes.append("corrected by hand")
    return row
