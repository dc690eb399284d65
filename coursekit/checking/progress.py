"""Show what is solved, what needed help, and what to do next."""

from pathlib import Path

from coursekit.checking import bank, progress_record
from coursekit.checking.exercise import relative_root
from coursekit.display import show_markdown
from coursekit.errors import CoursekitError
from coursekit.workspace import enclosing

Place = tuple[str, str]  # a lesson, and an exercise in it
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
    lines, waiting, helped, reached = [], [], [], ""
    for lesson, questions in bank.lessons().items():
        found = {q.id: entries.get(q.id, progress_record.Entry()) for q in questions}
        hinted = [name for name, entry in found.items() if entry.hints]
        shown = [name for name, entry in found.items() if entry.saw_solution]
        stuck = [name for name, entry in found.items() if entry.attempts and not entry.solved]
        solved = f"{sum(entry.solved for entry in found.values())} of {len(found)}"
        notes = [", ".join(names) for names in (hinted, shown, stuck)]
        table.append(f"| {' | '.join([lesson, solved, *notes])} |")
        lines.append(f"{lesson:<34}{solved:>9} solved")
        lines += [f"    {kind}: {note}" for kind, note in zip(_KINDS, notes, strict=True) if note]
        waiting += [(lesson, name) for name, entry in found.items() if not entry.solved]
        helped += [(lesson, name) for name in shown + hinted]
        if found.keys() & entries:
            reached = lesson
    advice, plain_advice = _advice(waiting, helped, reached)
    show_markdown("\n".join([*table, "", advice]), "\n".join([*lines, "", plain_advice]))


def _advice(waiting: list[Place], helped: list[Place], reached: str) -> tuple[str, str]:
    """Say what to do next, in Markdown and in plain text."""
    # Carry on in the last lesson that was touched, before going back for what was skipped.
    ahead = [(lesson, name) for lesson, name in waiting if lesson >= reached]
    if not (upcoming := ahead or waiting or helped):
        return (text := "Everything is solved, with no help."), text
    lesson, name = upcoming[0]
    words = f"Next: {name}" if waiting else f"Everything is solved. Try {name} again with no help"
    path = f"exercises/{lesson}.ipynb"
    return (
        f"{words}, in [worksheet {lesson[:2]}]({relative_root()}/{path}).",
        f"{words}, in {path}.",
    )
