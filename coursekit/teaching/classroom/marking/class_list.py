"""Make every student's row, and check each against the rest: ids, groups and lateness."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from coursekit.teaching.classroom.judging.results import Results
from coursekit.teaching.classroom.marking.hand_marks import HandMarks
from coursekit.teaching.classroom.marking.marks import TOTAL, Row, row_of
from coursekit.teaching.classroom.names import is_known_as, letters
from coursekit.teaching.classroom.platforms.gradebook import Gradebook
from coursekit.teaching.classroom.platforms.submissions import Submission
from coursekit.teaching.classroom.setting.assignment import Assignment
from coursekit.teaching.classroom.setting.lateness import Arrival


def names_of(submission: Submission, gradebook: Gradebook | None) -> list[str]:
    """Return everything by which a sender, or any member of their group, is known."""
    listed = gradebook.names_of(submission) if gradebook else []
    words = submission.id.replace("_", " ").split() if submission.platform == "plain" else []
    own = [submission.student, submission.id, submission.name]
    return [*own, *words, *submission.members, *listed]


def rows_of(
    submissions: Sequence[Submission],
    results: Results,
    hand_marks: HandMarks,
    assignment: Assignment,
    gradebook: Gradebook | None,
) -> tuple[list[Row], list[str]]:
    """Return every student's row, and what the lecturer should be told."""
    markings = {name: hand_marks.load(name) for name in (TOTAL, *assignment.questions)}
    groups = {letters(name): members for name, members in assignment.groups.items()}
    rules, rows, typed, fitting = assignment.lateness, [], [], []
    bearers: dict[str, list[str]] = {name: [] for name in sorted(rules.named)}
    for submission in submissions:
        called = (submission.name, *(submission.last.rival or ())[:1])
        submission.members = next((groups[n] for n in map(letters, called) if n in groups), ())
        result, names = results.load(submission.student), names_of(submission, gradebook)
        for name, found in bearers.items():
            found += [submission.student] * is_known_as(name, names)
        arrival = Arrival(result.late, datetime.fromisoformat(result.time) if result.time else None)
        if gradebook and gradebook.platform == "Moodle":
            arrival = gradebook.arrival(submission)
        rows.append(row_of(submission, result, assignment, rules.penalty(names, arrival), markings))
        typed.append(result.typed_id)
        fitting.append(is_known_as(result.typed_id, names))
    told = [*_on_lateness(bearers, submissions, assignment, gradebook), *_on_rescaling(rows)]
    if assignment.variants:
        # These platforms' file names hold an internal number, which students do not know.
        internal = all(each.platform not in ("plain", "Blackboard") for each in submissions)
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


def _on_lateness(
    bearers: dict[str, list[str]],
    submissions: Sequence[Submission],
    assignment: Assignment,
    gradebook: Gradebook | None,
) -> Iterator[str]:
    if unused := [name for name, found in bearers.items() if not found]:
        yield f"The rules on lateness name these, who handed nothing in: {', '.join(unused)}."
    for name, found in bearers.items():
        if len(found) > 1:
            yield f"The rule on lateness for {name} fits each of {', '.join(found)}. Use an id."
    rules = assignment.lateness
    for platform in sorted({each.platform for each in submissions}) if rules.costs else ():
        untimed = [s.student for s in submissions if s.platform == platform and not s.last.time]
        if platform == "Moodle" and not (gradebook and gradebook.tells_lateness):
            need = "give --gradebook, with a worksheet in English"
            yield f"Moodle's file names do not say who was late. For the penalty, {need}."
        elif platform in ("Blackboard", "Brightspace") and not rules.due:
            yield f"{platform}'s file names do not say who was late. For the penalty, set due."
        elif platform in ("Blackboard", "Brightspace") and untimed:
            yield f"No time could be read for these, who count as on time: {', '.join(untimed)}."
        elif platform == "Canvas" and (rules.per_day or rules.grace or rules.extensions):
            yield "Canvas's file names say who was late, but give no time. Use [handed_in] for that."
        elif platform == "plain" and (rules.due or not rules.named):
            yield "Plain files give no time of handing in. List the late under late or [handed_in]."


def _on_rescaling(rows: Sequence[Row]) -> Iterator[str]:
    for name, mark in rows[0].marks.items():
        if scaled := [row.student for row in rows if row.marks[name].was_rescaled]:
            yield (
                f"{name} is now out of {mark.out_of:g}, so your marks are scaled to match for "
                f"{', '.join(scaled)}."
            )
