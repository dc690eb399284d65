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
from coursekit.checking import WrittenQuestion, bank
from coursekit.checking.questions.problem import answered_singly
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.judging.counting import Counting
from coursekit.teaching.classroom.judging.layout import Layout
from coursekit.teaching.classroom.judging.marker import Marker
from coursekit.teaching.classroom.judging.notebook import Cell, cells_of, code_of, latest
from coursekit.teaching.classroom.judging.results import Result, Results
from coursekit.teaching.classroom.judging.written_answers import written_answer
from coursekit.teaching.classroom.platforms.senders import Sender
from coursekit.teaching.classroom.platforms.submissions import Submission
from coursekit.teaching.classroom.running.processes import Launcher
from coursekit.teaching.classroom.running.runner import Runner
from coursekit.teaching.classroom.setting.assignment import Assignment
from coursekit.teaching.classroom.setting.homework import normal_id


def fingerprint(assignment: Assignment) -> str:
    """Return a digest of all that a verdict depends on. Points and penalties come later."""
    settings = assignment.sheet() | {"title": ""}, assignment.data_files()
    files = [bank.file_of(lesson, own=False) for lesson in sorted(assignment.lessons)]
    files += sorted(Path(coursekit.__file__).parent.rglob("*.py"))
    files += [assignment.bank] if assignment.bank else []
    return sha256(b"".join([repr(settings).encode(), *map(Path.read_bytes, files)])).hexdigest()


class Worker:
    """Grades one notebook at a time. It starts its processes when it first needs them."""

    def __init__(self, assignment: Assignment, wrapper: Sequence[str], user: str = "") -> None:
        self._assignment = assignment
        self._launcher = Launcher(wrapper, assignment.built_in, user)
        self.runner = Runner(self._launcher, assignment.sheet())
        self._marker: Marker | None = None

    def grade(self, cells: dict[int, Cell], files: dict[str, bytes], sender: str) -> Result:
        """Run a notebook's cells beside its files, and judge what they hand to `check`."""
        assignment = self._assignment
        self._marker = self._marker or Marker(assignment.path)
        found = self.runner.collect(code_of(cells), files | assignment.data_files())
        student = (found.student or normal_id(sender)) if assignment.variants else ""
        layout = Layout(cells, list(assignment.exercises.values()))
        counting = Counting(layout, found, self._marker.judge, student)
        faults = [f"cell {cell} {text}" for cell, text in sorted(found.faults.items())]
        result = Result(faults=faults[:50], typed_id=found.student)
        for name, exercise in assignment.exercises.items():
            result.asked |= self._marker.asked(name, student) if student and exercise.varies else {}
            for question in answered_singly(exercise):
                result.verdicts[question.id] = (
                    written_answer(question, layout, files)
                    if isinstance(question, WrittenQuestion)
                    else counting.judged(question.id, exercise.varies)
                )
        return result

    def close(self) -> None:
        """Stop the processes."""
        self._launcher.close()
        if self._marker:
            self._marker.close()


def result_of(
    submission: Submission, worker: Worker, assignment: Assignment, known: Result, basis: str
) -> Result:
    """Return a submission's result: the `known` one, if neither the code nor `basis` changed."""
    is_by_hand = any(isinstance(q, WrittenQuestion) for q in assignment.questions.values())
    try:
        file, note = latest(submission, list(assignment.exercises))
        cells = cells_of(file, with_images=is_by_hand)
    except CoursekitError as error:
        return _with_time(Result(problem=f"unreadable: {error}"), submission.last)
    files, left_out = submission.beside(file)
    if left_out:
        too_much = f"{', '.join(left_out[:3])} not copied (damaged, or over 50 MB in all)"
        note = "; ".join(filter(None, [note, too_much]))
    contents = {name: sha256(content).hexdigest() for name, content in files.items()}
    digest = sha256(ascii([basis, cells, contents]).encode()).hexdigest()
    try:
        result = known if known.digest == digest else worker.grade(cells, files, submission.id)
    except InterruptedError:
        raise
    except Exception as error:  # one submission must never stop the batch
        return Result(problem=f"grader failed: {error or type(error).__name__}")
    return _with_time(replace(result, digest=digest, note=note), file.sender)


def _with_time(result: Result, sender: Sender) -> Result:
    return replace(result, late=sender.late, time=sender.time.isoformat() if sender.time else "")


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
        if (
            worker.runner.cancelled.is_set()
        ):  # whatever stopped the grader may have hit the notebook
            raise InterruptedError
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
