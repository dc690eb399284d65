"""Show what is solved, what needed help, and what to do next."""

from pathlib import Path

from coursekit.checking import bank, record
from coursekit.checking.exercise import relative_root
from coursekit.display import show_markdown
from coursekit.errors import CoursekitError
from coursekit.workspace import enclosing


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
    entries = record.load(workspace)
    rows = [("lesson", "solved", "needed hints", "saw the solution", "tried, not solved")]
    waiting, helped = [], []
    for lesson, questions in bank.lessons().items():
        found = {q.id: entries.get(q.id, record.Entry()) for q in questions}
        hinted = [name for name, entry in found.items() if entry.hints]
        shown = [name for name, entry in found.items() if entry.saw_solution]
        stuck = [name for name, entry in found.items() if entry.attempts and not entry.solved]
        solved = f"{sum(entry.solved for entry in found.values())} of {len(found)}"
        rows.append((lesson, solved, *(", ".join(names) for names in (hinted, shown, stuck))))  # type: ignore[arg-type]
        waiting += [(lesson, name) for name, entry in found.items() if not entry.solved]
        helped += [(lesson, name) for name in shown + hinted]

    # Carry on in the last lesson that was touched, before going back for what was skipped.
    touched = [
        lesson
        for lesson, questions in bank.lessons().items()
        if any(q.id in entries for q in questions)
    ]
    ahead = [each for each in waiting if each[0] >= max(touched, default="")]
    advice = plain_advice = "Everything is solved, with no help."
    if upcoming := ahead or waiting or helped:
        lesson, name = upcoming[0]
        words = (
            f"Next: {name}" if waiting else f"Everything is solved. Try {name} again with no help"
        )
        advice = (
            f"{words}, in [worksheet {lesson[:2]}]({relative_root()}/exercises/{lesson}.ipynb)."
        )
        plain_advice = f"{words}, in exercises/{lesson}.ipynb."

    table = [f"| {' | '.join(row)} |" for row in rows]
    table.insert(1, "|---" * len(rows[0]) + "|")
    lines = []
    for lesson, solved, *notes in rows[1:]:
        lines.append(f"{lesson:<34}{solved:>9} solved")
        lines += [
            f"    {kind}: {names}" for kind, names in zip(rows[0][2:], notes, strict=True) if names
        ]
    show_markdown("\n".join([*table, "", advice]), "\n".join([*lines, "", plain_advice]))
