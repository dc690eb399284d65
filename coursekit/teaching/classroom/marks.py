"""Turn verdicts into marks, with late penalties, flags and the lecturer's corrections."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coursekit.teaching.classroom.assignment import Assignment
from coursekit.teaching.classroom.gradebook import Gradebook, letters, spellings
from coursekit.teaching.classroom.results import Result, Results
from coursekit.teaching.classroom.submissions import Submission

Cells = dict[str, float | None]  # by exercise id, and "total"; None awaits review


@dataclass(slots=True)
class Row:
    """One student's line of grades.csv, before any correction."""

    submission: Submission
    digest: str
    marks: Cells
    problem: str
    penalty: float
    notes: list[str] = field(default_factory=list)
    is_doubtful: bool = False

    def doubt(self, note: str) -> None:
        """Add a note that the lecturer should hear of."""
        self.notes.append(note)
        self.is_doubtful = True

    def cells(self, corrections: Mapping[str, float]) -> Cells:
        """Return the total and the marks. A total follows its marks unless it was set by hand."""
        marks = {name: corrections.get(name, mark) for name, mark in self.marks.items()}
        known = [mark for mark in marks.values() if mark is not None]
        total = round(sum(known) * (1 - self.penalty), 4) if len(known) == len(marks) else None
        return {"total": corrections.get("total", total), **marks}

    def status(self, corrections: Mapping[str, float]) -> str:
        """Return "graded" or what is to review, and then anything else worth knowing."""
        cells = self.cells(corrections)
        head, waiting = "graded", [name for name in self.marks if cells[name] is None]
        if cells["total"] is None:
            head = self.problem or f"review: undecided {', '.join(waiting)}"
        edited = "total set by hand" if "total" in corrections else "corrected by hand"
        return "; ".join([head, *self.notes, *([edited] if corrections else [])])

    def needs_a_look(self, corrections: Mapping[str, float]) -> bool:
        """Tell whether the lecturer should hear of this row."""
        return self.is_doubtful or self.cells(corrections)["total"] is None


def row_of(submission: Submission, result: Result, assignment: Assignment, late: bool) -> Row:
    """Return the marks that a result earns."""
    marks: Cells = dict.fromkeys(assignment.points)
    for name, verdict in result.verdicts.items():
        if verdict.status != "undecided":
            marks[name] = assignment.points[name] if verdict.status == "correct" else 0.0
    late = late or result.late
    row = Row(submission, result.digest, marks, result.problem, late * assignment.late_penalty)
    if late:
        row.notes.append("late")
    if result.note:
        row.doubt(result.note)
    if {verdict.status for verdict in result.verdicts.values()} == {"unattempted"}:
        row.doubt("no answers to these exercises")
    if result.faults:
        row.notes.append(f"{len(result.faults)} cell{'s' * (len(result.faults) > 1)} failed")
    return row


def is_known_as(text: str, names: Sequence[str]) -> bool:
    """Tell whether `text` is one of these names or ids, or the start of such an email address."""
    known = {letters(form) for name in names for form in (name, name.partition("@")[0])}
    return not known.isdisjoint(spellings(text) | spellings(text.partition("@")[0]))


def names_of(submission: Submission, gradebook: Gradebook | None) -> list[str]:
    """Return everything by which a sender is known."""
    listed = gradebook.names_of(submission) if gradebook else []
    words = submission.id.replace("_", " ").split() if submission.platform == "plain" else []
    return [submission.student, submission.id, submission.name, *words, *listed]


def rows_of(
    submissions: Sequence[Submission],
    results: Results,
    assignment: Assignment,
    gradebook: Gradebook | None,
) -> tuple[list[Row], list[str]]:
    """Return every student's row, and what the lecturer should be told."""
    rows, typed, fitting, told = [], [], [], []
    unused = set(assignment.late)
    for submission in submissions:
        result, names = results.load(submission.student), names_of(submission, gradebook)
        listed = {name for name in assignment.late if is_known_as(name, names)}
        unused -= listed
        late = bool(listed or (gradebook and gradebook.is_late(submission)))
        rows.append(row_of(submission, result, assignment, late))
        typed.append(result.typed_id)
        fitting.append(is_known_as(result.typed_id, names))
    if unused:
        told.append(f"These are listed as late but handed nothing in: {', '.join(sorted(unused))}.")
    platforms = {submission.platform for submission in submissions}
    for platform, has_it, need in (
        ("Moodle", gradebook, "give --gradebook"),
        ("Blackboard", assignment.due, "set due"),
    ):
        if assignment.late_penalty and platform in platforms and not has_it:
            told.append(
                f"{platform}'s file names do not say who was late. For the penalty, {need}."
            )
    if assignment.variants:
        # These platforms' file names hold an internal number, which students do not know.
        internal = all(each.platform in ("Canvas", "Moodle") for each in submissions)
        if blind := internal and not gradebook and not any(fitting):
            told.append("To check each student's id against its sender, give --gradebook.")
        counts = Counter(typed)
        for row, student, fits in zip(rows, typed, fitting, strict=True):
            if not (row.problem or student):
                row.doubt("flagged: no id")
            elif not (row.problem or fits) and (not blind or counts[student] > 1):
                why = "is in another notebook too" if blind else "does not fit the sender"
                row.doubt(f"flagged: the id {student} {why}")
    return rows, told
