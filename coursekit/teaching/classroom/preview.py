"""`coursekit check`: run a student's saved notebook as the grader will, and say what it reads."""

import re
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from coursekit import workspace
from coursekit.checking import WrittenQuestion
from coursekit.checking.diagrams.drafts import drafts_in
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.verdict import Verdict
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.judging.counting import Counting
from coursekit.teaching.classroom.judging.layout import Layout
from coursekit.teaching.classroom.judging.marker import judge_data
from coursekit.teaching.classroom.judging.notebook import cells_of, code_of
from coursekit.teaching.classroom.judging.written_answers import written_answer
from coursekit.teaching.classroom.platforms.submissions import MAX_OWN_FILES, on_disk
from coursekit.teaching.classroom.running import sandbox
from coursekit.teaching.classroom.running.processes import Launcher
from coursekit.teaching.classroom.running.runner import UNFINISHED, Runner
from coursekit.teaching.classroom.setting import homework
from coursekit.teaching.classroom.setting.assignment import LIMITS
from coursekit.teaching.classroom.setting.handout import sheet_in


def _found(path: Path) -> Path:
    """Return the notebook. One that is not here is looked for in the workspace."""
    if path.is_file():
        return path
    root = (workspace.enclosing(Path.cwd()) or workspace.DEFAULT).expanduser()
    there = [
        each for each in root.glob("**/*.ipynb") if each.parts[-len(path.parts) :] == path.parts
    ]
    if len(there) != 1:
        which = (
            f"There are several: {', '.join(map(str, there))}" if there else f"It is not in {root}"
        )
        raise CoursekitError(
            f"There is no notebook called {path} here. {which}. Give its whole path."
        )
    return there[0]


def _files_used(folder: Path, text: str) -> dict[str, bytes]:
    """Return the files near a notebook that it names, or that its own modules do."""
    near = [p for pattern in ("*", "*/*") for p in folder.glob(pattern) if p.suffix != ".ipynb"]
    used: dict[str, bytes] = {}
    for _ in range(3):
        for path in near:
            name = path.relative_to(folder).as_posix()
            module = (
                rf"\b(import|from) [\w., ]*\b{re.escape(name.split('/')[0].removesuffix('.py'))}\b"
            )
            is_named = name in text or (path.suffix == ".py" and re.search(module, text))
            if (
                is_named
                and name not in used
                and path.is_file()
                and path.stat().st_size < MAX_OWN_FILES
            ):
                used[name] = path.read_bytes()
                text += used[name].decode("utf-8", "replace") if path.suffix == ".py" else ""
    return used


def preview(path: Path, say: Callable[[str], None]) -> None:
    """Say what the grader will read from a notebook."""
    path = _found(path)
    try:
        cells = cells_of(on_disk(path.resolve(), path.name), with_images=True)
    except CoursekitError as error:
        raise CoursekitError(f"The grader could not read {path.name}: {error}.") from None
    code = code_of(cells)
    named = re.findall(r"""exercise\(\s*["']([\w-]+)["']""", "\n".join(code.values()))
    plain = {"exercises": list(dict.fromkeys(named)), "feedback": "full", "variants": False}
    sheet: dict[str, Any] = {"limits": LIMITS} | (sheet_in(list(code.values())) or plain)
    if not sheet["exercises"]:
        raise CoursekitError(f"{path.name} holds no exercise. Is it the homework?")
    originals = [homework.question_of(entry)[1] for entry in sheet["exercises"]]
    given = {name: raw for each in originals for name, raw in each.data_files().items()}
    files = _files_used(path.parent, "\n".join(cell.source for cell in cells.values()))
    built_in = [entry for entry in sheet["exercises"] if isinstance(entry, str)]
    with closing(Launcher(sandbox.bubblewrap([]), built_in)) as launcher:
        found = Runner(launcher, sheet).collect(code, files | given)
    student = found.student if sheet["variants"] else None
    exercises = {
        homework.id_of(entry): homework.SetExercise(entry, sheet["feedback"], lambda: student)
        for entry in sheet["exercises"]
    }

    def judge(name: str, _: str, data: Any, others: Mapping[str, Any]) -> Verdict:
        exercise = exercises[name.partition(".")[0]]
        if exercise.needs_id:
            return Verdict("unreadable", homework.NO_ID)
        return exercise.allowed(judge_data(exercise.question, name, data, others))

    say(f"Reading {path.resolve()}")
    if student is not None:
        say(f"Student id: {student or 'none. Type it at the top of the notebook.'}")
    counting = Counting(layout := Layout(cells, originals), found, judge, "")
    for question in (part for each in originals for part in answered_singly(each)):
        if isinstance(question, WrittenQuestion):
            judged = written_answer(question, layout, files)
            size = f"{len(judged.work.split())} words and {len(judged.pictures)} pictures"
            say(f"{question.id}: {size}. {judged.message}")
            continue
        judged = counting.judged(question.id, varies=False)
        if (answer := counting.counted(question.id)) is None:
            why = f": {judged.review}" if judged.review else ""
            say(f"{question.id}: unattempted. No answer reaches check{why}.")
            continue
        say(f"{question.id}: {judged.status}. {judged.message}".strip())
        lines = f"from cell {answer.cell}: {answer.text}".splitlines()
        for other in counting.others(question.id):
            lines.append(f"Cell {other.cell} disagrees, and does not count: {other.text[:200]}")
        for line in lines:
            say(f"    {line}")
    for name, draft in drafts_in(path.parent).items():
        answer = counting.counted(name)
        is_unsaved = draft.drawn != draft.cell and draft.drawn != (answer and answer.data)
        if is_unsaved and name.partition(".")[0] in exercises:
            say(f"Your last drawing for {name} is not in the saved notebook. It is: {draft.drawn}")
    for cell, fault in sorted(found.faults.items()):
        say(f"Cell {cell} {fault}.")
    if not found.finished:
        say(f"{UNFINISHED.capitalize()}.")
    if own := sorted(files.keys() - given.keys()):
        say(f"Hand in these too: {', '.join(own)}.")
