"""`coursekit grade`, from the files that it reads to the lines that it prints."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from coursekit.errors import CoursekitError
from coursekit.files import free_name, replace_whole
from coursekit.teaching.classroom.judging.grading import grade_all
from coursekit.teaching.classroom.judging.results import NEWER, RECORDS, Results
from coursekit.teaching.classroom.marking.class_list import rows_of
from coursekit.teaching.classroom.marking.corrections import Grades
from coursekit.teaching.classroom.marking.hand_marks import HandMarks
from coursekit.teaching.classroom.marking.marks import TOTAL
from coursekit.teaching.classroom.marking.reports import write_pages
from coursekit.teaching.classroom.platforms import submissions
from coursekit.teaching.classroom.platforms.gradebook import Gradebook
from coursekit.teaching.classroom.running import sandbox
from coursekit.teaching.classroom.setting.assignment import load_assignment

FORMAT = 1
NO_SANDBOX = (
    "No sandbox: bubblewrap does not work here, so students' code can read your files and use the "
    "network. Grade only notebooks that you would open and run yourself."
)
_PATHS = ("assignment", "source", "export")


@dataclass
class Job:
    """The command's arguments. They are kept, so that the marking page can run it again."""

    assignment: Path
    source: Path
    out: Path
    export: Path | None = None
    column: str | None = None
    encoding: str | None = None

    def save(self, students: dict[str, str]) -> None:
        """Keep the arguments, with paths from the output folder so that all can move together."""
        stored = {"format": FORMAT, "column": self.column, "encoding": self.encoding}
        for name in _PATHS:
            if path := getattr(self, name):
                stored[name] = str(path := path.resolve())
                with suppress(ValueError):  # on another drive
                    stored[name] = Path(os.path.relpath(path, self.out.resolve())).as_posix()
        content = json.dumps({**stored, "students": students}, indent=1)
        replace_whole(self.out / RECORDS / "job.json", content.encode())

    @classmethod
    def load(cls, out: Path) -> tuple["Job", dict[str, str]]:
        """Return the last job that graded into a folder, and its students."""
        try:
            stored = json.loads((out / RECORDS / "job.json").read_bytes())
        except (OSError, ValueError):
            raise CoursekitError(f"Run `coursekit grade` with --out {out} first.") from None
        if stored["format"] > FORMAT:
            raise CoursekitError(NEWER)
        paths = {name: (out / stored[name]).resolve() for name in _PATHS if name in stored}
        job = cls(out=out, column=stored["column"], encoding=stored["encoding"], **paths)
        return job, stored["students"]


def locked(out: Path) -> AbstractContextManager[object]:
    """Keep a second command out of a folder."""
    (out / RECORDS).mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(out / RECORDS / "lock").acquire(blocking=False)
    except Timeout:
        raise CoursekitError(f"Another command is grading into {out}. Wait for it.") from None


def _put_away_stale(job: Job, current: Sequence[Path]) -> Iterator[str]:
    """Move the gradebooks of earlier runs, so that nobody uploads their marks."""
    for path in sorted([*job.out.glob("*-filled.*"), *job.out.glob("*-upload.*")]):
        if path not in current and not (job.export and path.samefile(job.export)):
            (job.out / "outdated").mkdir(exist_ok=True)
            moved = path.rename(free_name(job.out / "outdated" / path.name))
            yield f"{path.name} held older marks, and is now {moved}. Give --gradebook for a new one."


def grade(job: Job, say: Callable[[str], None], show_progress: bool = True) -> None:
    """Grade a class, and write grades.csv, the gradebook and the pages."""
    assignment, out = load_assignment(job.assignment), job.out
    gradebook = None
    if job.export:
        gradebook = Gradebook(job.export, assignment.title, job.column, job.encoding)
    secrets = [p for p in (job.assignment, job.source, out, job.export, assignment.bank) if p]
    filled = gradebook.outputs(out) if gradebook else ()
    made = [*filled, *(out / name for name in ("feedback", "feedback.zip", "report.html"))]
    ours = [*secrets, *made, out / "outdated", out / "marking.ipynb"]
    with submissions.opened(job.source, [assignment.title, job.assignment.stem], ours) as handed_in:
        if not (out / RECORDS).is_dir() and (there := [path for path in made if path.exists()]):
            raise CoursekitError(f"{there[0]} exists. Choose another folder for --out.")
        if not (out / RECORDS).is_dir():
            Grades(out)  # which refuses somebody else's grades.csv before anything is written
        with locked(out):
            grades, results = Grades(out, job.encoding), Results(out)
            told = grades.take_corrections()
            if not (wrapper := sandbox.bubblewrap(secrets)):
                say(NO_SANDBOX)
            with closing(grade_all(assignment, handed_in, results, wrapper)) as updates:
                bar = {"unit": " students", "mininterval": 0.5, "disable": not show_progress}
                changed = sum(tqdm(updates, "Grading", len(handed_in), **bar))
            told += grades.take_corrections()  # the sheet may have been saved meanwhile
            rows, more = rows_of(handed_in, results, HandMarks(out), assignment, gradebook)
            told = [*dict.fromkeys(told), *more]
            if grades.differs_from(rows):
                told += _put_away_stale(job, filled)
            others = grades.write(rows)
            job.save({row.student: row.marks[TOTAL].why * (row.penalty is None) for row in rows})
            if gradebook:
                totals = [(row.submission, row.total) for row in rows]
                totals += [(gradebook.sender_called(name), total) for name, total in others.items()]
                told += gradebook.fill(totals, assignment.most, out)
            write_pages(out, assignment, rows, results, told)
    say(f"{len(rows)} submissions: {changed} graded now, {len(rows) - changed} unchanged.")
    if by_hand := sum(row.only_awaits_marking for row in rows):
        say(f"  {by_hand} have only answers that are to be marked by hand.")
    for row in rows:
        if row.needs_a_look and not row.only_awaits_marking:
            say(f"  {row.student}: {row.status}")
    for line in told:
        say(line)
    if any(row.total is None for row in rows):
        say(f"To mark what awaits review, run `coursekit mark {out}`.")
    say(f"Wrote {', '.join(str(each) for each in (grades.path, *made))}.")
