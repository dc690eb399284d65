"""Show what is solved, what needed help, and what to do next."""

from pathlib import Path

from coursekit.checking import bank, progress_record
from coursekit.checking.exercise import relative_root
from coursekit.checking.practice.remedies import remedy
from coursekit.checking.questions.question import Question
from coursekit.checking.questions.written import WrittenQuestion
from coursekit.display import show_markdown
from coursekit.errors import CoursekitError
from coursekit.syllabus import following, short
from coursekit.workspace import enclosing

Place = tuple[str, Question]  # a lesson, and an exercise in it
RECENT = 30  # exercises, so that a slip that was outgrown is forgotten
_KINDS = ("needed hints", "saw the solution", "tried, not solved")


def progress(folder: str | Path = ".") -> None:
    """Display your progress through the worksheets.

    Parameters
    ----------
    folder
        The workspace, or any folder inside it.
    """
    workspace = enclosing(Path(folder)) if Path(folder).is_dir() else None
    if workspace is None:
        raise CoursekitError(
            f"{Path(folder).resolve()} is not a workspace, so there is no record of progress. "
            "Make one with `coursekit lab`, or name the one you have."
        )
    entries = progress_record.load(workspace)
    table = ["| lesson | solved | " + " | ".join(_KINDS) + " |", "|---" * (2 + len(_KINDS)) + "|"]
    lines, waiting, helped, reached, order = [], [], [], 0, {}
    with following(workspace):
        lessons = bank.lessons()
    for lesson, questions in lessons.items():
        checked = [q for q in questions if not (q.replaced_by or isinstance(q, WrittenQuestion))]
        # Whoever has worked on an exercise that has since been replaced keeps that record.
        twins = {
            q.replaced_by: entries[q.id] for q in questions if q.replaced_by and q.id in entries
        }
        found = {q: _entry(q, twins | entries) for q in checked}
        hinted = [q for q, entry in found.items() if entry.hints]
        shown = [q for q, entry in found.items() if entry.saw_solution]
        stuck = [q for q, entry in found.items() if entry.attempts and not entry.solved]
        solved = f"{sum(entry.solved for entry in found.values())} of {len(found)}"
        titles = ["; ".join(q.title for q in listed) for listed in (hinted, shown, stuck)]
        table.append(f"| {' | '.join([lesson, solved, *titles])} |")
        lines.append(f"{lesson:<34}{solved:>9} solved")
        for kind, listed in zip(_KINDS, (hinted, shown, stuck), strict=True):
            named = "; ".join(f"{q.id} ({q.title})" for q in listed)
            lines += [f"    {kind}: {named}"] * bool(listed)
        waiting += [(lesson, q) for q, entry in found.items() if not entry.solved]
        helped += [(lesson, q) for q in shown + hinted]
        if any(entry != progress_record.Entry() for entry in found.values()):
            reached = len(table)
        order[lesson] = len(table)
    # Carry on in the last lesson that was touched, before going back for what was skipped.
    ahead = [place for place in waiting if order[place[0]] >= reached]
    advice, plain_advice = _advice(ahead or waiting, helped)
    more = _practice(entries)
    show_markdown(
        "\n".join([*table, "", advice, *more]), "\n".join([*lines, "", plain_advice, *more])
    )


def _entry(question: Question, entries: dict[str, progress_record.Entry]) -> progress_record.Entry:
    """Return an exercise's record. A problem is solved when all its parts are."""
    names = [f"{question.id}.{label}" for label in getattr(question, "labels", ())] or [question.id]
    parts = [entries.get(name, progress_record.Entry()) for name in names]
    return progress_record.Entry(
        all(part.solved for part in parts),
        sum(part.attempts for part in parts),
        sum(part.hints for part in parts),
        any(part.saw_solution for part in parts),
    )


def _practice(entries: dict[str, progress_record.Entry]) -> list[str]:
    """Offer a machine for the slip that keeps coming back."""
    recent = list(entries.values())[-RECENT:]
    if not (found := remedy([entry.slips for entry in recent], entries.keys())):
        return []
    words, times, level, seed = found
    text = f"You slipped over {words} in {times} exercises lately."
    return ["", f"{text} To practise that, run `problem = ck.practice({level}, {seed})`."]


def _advice(waiting: list[Place], helped: list[Place]) -> tuple[str, str]:
    """Say what to do next, in Markdown and in plain text."""
    if not (upcoming := waiting or helped):
        return (text := "Everything is solved, with no help."), text
    lesson, question = upcoming[0]
    words = "Next: {}" if waiting else "Everything is solved. Try {} again with no help"
    path = f"exercises/{lesson}.ipynb"
    return (
        f"{words.format(f'*{question.title}*')}, in [worksheet {short(lesson)}]({relative_root()}/{path}).",
        f"{words.format(f'{question.id} ({question.title})')}, in {path}.",
    )
