"""What the classroom commands do, from the files that they read to the lines that they print."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from coursekit.checking import bank
from coursekit.checking.exercise import LEVELS
from coursekit.errors import CoursekitError
from coursekit.files import write_new
from coursekit.teaching.classroom import homework, sandbox, submissions
from coursekit.teaching.classroom.assignment import LIMITS, Assignment, load_assignment
from coursekit.teaching.classroom.corrections import Grades
from coursekit.teaching.classroom.gradebook import Gradebook
from coursekit.teaching.classroom.grading import grade_all
from coursekit.teaching.classroom.handout import handout, sheet_in
from coursekit.teaching.classroom.marker import judge_data
from coursekit.teaching.classroom.marks import Row, rows_of
from coursekit.teaching.classroom.own_bank import faults, load_bank
from coursekit.teaching.classroom.processes import Launcher
from coursekit.teaching.classroom.reports import write_pages
from coursekit.teaching.classroom.results import RECORDS, Results
from coursekit.teaching.classroom.running import UNFINISHED, Runner

Say = Callable[[str], None]
NO_SANDBOX = (
    "No sandbox: bubblewrap does not work here, so students' code can read your files and use the "
    "network. Grade only notebooks that you would open and run yourself."
)


def list_exercises(lesson: int | None, level: int | None, own: Path | None) -> Iterator[str]:
    """Yield the bank's exercises, by lesson and difficulty."""
    groups = {own.name: list(load_bank(own).values())} if own else bank.lessons()
    chosen = {name: q for name, q in groups.items() if lesson is None or name[:2] == f"{lesson:02}"}
    if not chosen:
        raise CoursekitError(f"There is no lesson {lesson}.")
    for name, questions in chosen.items():
        yield name
        for q in sorted((q for q in questions if level in (None, q.level)), key=lambda q: q.level):
            kind = type(q).__name__.removesuffix("Question").lower() + "*" * homework.varies(q)
            yield f"  {q.id:<34}{LEVELS[q.level]:<10}{kind:<12}{q.title}"
    yield "* With variants = true, each student gets their own numbers."


def try_bank(path: Path, say: Say) -> None:
    """Test each question of a bank file."""
    found = {name: faults(question) for name, question in load_bank(path).items()}
    for name, problems in found.items():
        say(f"{name}: {'; '.join(problems) or 'ok'}")
    if failed := sum(map(bool, found.values())):
        raise CoursekitError(f"{failed} of {len(found)} questions failed.")


def sound_assignment(path: Path) -> Assignment:
    """Read an assignment file, and refuse it if one of the lecturer's own questions is faulty."""
    assignment = load_assignment(path)
    for name in sorted(assignment.own):
        if problems := faults(assignment.questions[name]):
            raise CoursekitError(f"{name}: {'; '.join(problems)}. Mend it in {assignment.bank}.")
    return assignment


def assign(path: Path, out: Path, say: Say) -> None:
    """Write the notebook to hand out."""
    assignment, target = sound_assignment(path), out / f"{path.stem}.ipynb"
    content = handout(assignment, target.name)
    out.mkdir(parents=True, exist_ok=True)
    if not (target.is_file() and target.read_bytes() == content):
        write_new(target, content)
    say(f"Hand out {target}. It is worth {assignment.most:g} points.")
    if public := assignment.built_in:
        say(f"The worked solutions of {', '.join(public)} are public: every workspace has them.")
    if assignment.variants and not any(map(homework.varies, assignment.questions.values())):
        say(
            "None of these exercises has numbers that vary. `coursekit exercises` marks those that do."
        )


def preview(path: Path, say: Say) -> None:
    """Run a student's saved notebook as the grader will, and say what it reads."""
    if not path.is_file():
        raise CoursekitError(f"There is no notebook called {path}.")
    try:
        cells = submissions.cells_of(submissions.File("", path.stat().st_size, path.read_bytes, ()))
    except CoursekitError as error:
        raise CoursekitError(f"The grader could not read {path.name}: {error}.") from None
    named = re.findall(r"""exercise\(\s*["']([\w-]+)["']""", "\n".join(cells.values()))
    plain = {"exercises": list(dict.fromkeys(named)), "feedback": "full", "variants": False}
    sheet: dict[str, Any] = {"limits": LIMITS} | (sheet_in(list(cells.values())) or plain)
    if not sheet["exercises"]:
        raise CoursekitError(f"{path.name} holds no exercise. Is it the homework?")
    built_in = [bank.find(entry)[1].id for entry in sheet["exercises"] if isinstance(entry, str)]
    with closing(Launcher(sandbox.bubblewrap([]), built_in)) as launcher:
        found = Runner(launcher, sheet).collect(cells)
    student = found.student if sheet["variants"] else None
    if student is not None:
        say(f"Student id: {student or 'none. Type it at the top of the notebook.'}")
    for entry in sheet["exercises"]:
        if (answer := found.answers.get(name := homework.id_of(entry))) is None:
            say(f"{name}: unattempted. No answer reaches check.")
            continue
        verdict = judge_data(
            homework.SetExercise(entry, sheet["feedback"], student).judge, answer.data
        )
        say(f"{name}: {verdict.status}. {verdict.message}")
        for line in f"from cell {answer.cell}: {answer.text}".splitlines():
            say(f"    {line}")
    for cell, fault in sorted(found.faults.items()):
        say(f"Cell {cell} {fault}.")
    if not found.finished:
        say(UNFINISHED)


def _locked(out: Path) -> AbstractContextManager[object]:
    (out / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(out / RECORDS / "lock").acquire(blocking=False)
    except Timeout:
        raise CoursekitError(f"Another command is grading into {out}. Wait for it.") from None


def _marks_out_of_range(rows: list[Row], grades: Grades, assignment: Assignment) -> Iterator[str]:
    most = assignment.points | {"total": assignment.most}
    for student in (row.submission.student for row in rows):
        for name, mark in grades.of(student).items():
            if name in most and not 0 <= mark <= most[name]:
                yield f"Your mark of {mark:g} for {student}, {name}, is not within 0 to {most[name]:g}."


def grade(
    path: Path,
    source: Path,
    out: Path,
    export: Path | None,
    column: str | None,
    say: Say,
    encoding: str | None = None,
) -> None:
    """Grade a class, and write grades.csv, the gradebook and the pages."""
    assignment = load_assignment(path)
    gradebook = Gradebook(export, assignment.title, column, encoding) if export else None
    secrets = [each for each in (path, source, out, export, assignment.bank) if each]
    made = [out / name for name in ("feedback", "report.html")]
    filled = [out / f"{export.stem}-filled{export.suffix}"] if export else []
    with submissions.opened(source, assignment.title, [*secrets, *made, *filled]) as handed_in:
        if not (out / RECORDS).is_dir() and (there := [p for p in [*made, *filled] if p.exists()]):
            raise CoursekitError(f"{there[0]} exists. Choose another folder for --out.")
        grades, results = Grades(out, encoding), Results(out)
        with _locked(out):
            if not (wrapper := sandbox.bubblewrap(secrets)):
                say(NO_SANDBOX)
            with closing(grade_all(assignment, handed_in, results, wrapper)) as updates:
                changed = sum(
                    tqdm(updates, "Grading", len(handed_in), unit=" students", mininterval=0.5)
                )
            rows, told = rows_of(handed_in, results, assignment, gradebook)
            others = grades.update(rows, list(assignment.questions))
            told += _marks_out_of_range(rows, grades, assignment)
            if gradebook:
                totals = [
                    (r.submission, r.cells(grades.of(r.submission.student))["total"]) for r in rows
                ]
                totals += [(gradebook.sender_called(name), total) for name, total in others.items()]
                told += gradebook.fill(totals, assignment.most, filled[0])
            write_pages(out, assignment, rows, results, grades, told)
    say(f"{len(rows)} submissions: {changed} graded now, {len(rows) - changed} unchanged.")
    for row in rows:
        if row.needs_a_look(corrected := grades.of(row.submission.student)):
            say(f"  {row.submission.student}: {row.status(corrected)}")
    for line in told:
        say(line)
    say(f"Wrote {', '.join(str(each) for each in (grades.path, *filled, *made))}.")
