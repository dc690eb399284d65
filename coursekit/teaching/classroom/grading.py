"""Run and judge submissions, side by side on every core."""

import os
import queue
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import coursekit
from coursekit.checking import bank
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.assignment import Assignment
from coursekit.teaching.classroom.homework import normal_id, varies
from coursekit.teaching.classroom.marker import Marker
from coursekit.teaching.classroom.processes import Launcher
from coursekit.teaching.classroom.results import Judged, Result, Results
from coursekit.teaching.classroom.running import UNFINISHED, Collected, Runner
from coursekit.teaching.classroom.submissions import File, Submission, cells_of, latest
from coursekit.workspace import workbook


def fingerprint(assignment: Assignment) -> str:
    """Return a digest of all that a verdict depends on. Points and penalties come later."""
    settings = assignment.sheet() | {"title": ""}
    lessons = {bank.find(name)[0] for name in assignment.built_in}
    files = [workbook() / "exercises" / "bank" / f"{lesson}.py" for lesson in sorted(lessons)]
    files += sorted(Path(coursekit.__file__).parent.rglob("*.py"))
    files += [assignment.bank] if assignment.bank else []
    return sha256(b"".join([repr(settings).encode(), *map(Path.read_bytes, files)])).hexdigest()


class Worker:
    """Grades one notebook at a time. It starts its processes when it first needs them."""

    def __init__(self, assignment: Assignment, wrapper: Sequence[str]) -> None:
        self._assignment = assignment
        self._launcher = Launcher(wrapper, assignment.built_in)
        self.runner = Runner(self._launcher, assignment.sheet())
        self._marker: Marker | None = None

    def grade(self, cells: dict[int, str], sender: str) -> Result:
        """Run a notebook's cells, and judge what they hand to `check`."""
        self._marker = self._marker or Marker(self._assignment.path)
        found = self.runner.collect(cells)
        verdicts = {name: self._judge(name, found, sender) for name in self._assignment.questions}
        faults = [f"cell {cell} {text}" for cell, text in sorted(found.faults.items())]
        return Result(verdicts=verdicts, faults=faults[:50], typed_id=found.student)

    def _judge(self, name: str, found: Collected, sender: str) -> Judged:
        answer, assignment = found.answers.get(name), self._assignment
        if answer is None:
            verdict = Judged("unattempted", "No answer reached check.")
        else:
            assert self._marker
            student = (found.student or normal_id(sender)) if assignment.variants else None
            outcome = self._marker.judge(name, student, answer.data)
            verdict = Judged(outcome.status, outcome.message, outcome.mistake, answer.text)
        # Where the grader could not see the whole, a wrong answer is not yet a zero.
        if verdict.status != "correct" and not found.finished:
            return Judged("undecided", UNFINISHED, answer=verdict.answer)
        lacks_id = assignment.variants and not found.student and varies(assignment.questions[name])
        if verdict.status == "incorrect" and lacks_id:
            text = "The notebook holds no student id, so its numbers are not known."
            return Judged("undecided", text, answer=verdict.answer)
        return verdict

    def close(self) -> None:
        """Stop the processes."""
        self._launcher.close()
        if self._marker:
            self._marker.close()


def _is_late(file: File, assignment: Assignment) -> bool:
    due = assignment.due and assignment.due.replace(tzinfo=None)
    return file.late or bool(file.time and due and file.time > due)


def result_of(
    submission: Submission, worker: Worker, assignment: Assignment, known: Result, basis: str
) -> Result:
    """Return a submission's result: the `known` one, if neither the code nor `basis` changed."""
    try:
        file, note = latest(submission, list(assignment.questions))
        cells = cells_of(file)
    except CoursekitError as error:
        return Result(problem=f"unreadable: {error}")
    digest = sha256(ascii([basis, cells]).encode()).hexdigest()
    try:
        result = known if known.digest == digest else worker.grade(cells, submission.id)
    except InterruptedError:
        raise
    except Exception as error:  # one submission must never stop the batch
        return Result(problem=f"grader failed: {error or type(error).__name__}")
    return replace(result, digest=digest, note=note, late=_is_late(file, assignment))


def grade_all(
    assignment: Assignment,
    submissions: Sequence[Submission],
    results: Results,
    wrapper: Sequence[str],
) -> Generator[bool, None, None]:
    """Bring each result up to date, and yield for each whether it had to change."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    basis, idle = fingerprint(assignment), queue.SimpleQueue[Worker]()

    def update(submission: Submission) -> bool:
        known, worker = results.load(submission.student), idle.get()
        try:
            result = result_of(submission, worker, assignment, known, basis)
        finally:
            idle.put(worker)
        if result != known:
            results.save(submission.student, result)
        return result != known

    with ExitStack() as stack:
        count = min(cores or 1, len(submissions))
        workers = [stack.enter_context(closing(Worker(assignment, wrapper))) for _ in range(count)]
        for worker in workers:
            idle.put(worker)
        pool = ThreadPoolExecutor(count)
        try:
            yield from pool.map(update, submissions)
        finally:
            for worker in workers:
                worker.runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
