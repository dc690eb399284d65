"""Judge answers in a process that holds the references and never runs a student's code."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import sympy as sp

from coursekit.checking.questions.problem import Problem, answered_singly
from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Verdict
from coursekit.errors import CoursekitError
from coursekit.modelling.notation import latex
from coursekit.teaching.classroom.running.processes import (
    DETACHED,
    START_SECONDS,
    Channel,
    module_command,
)
from coursekit.teaching.classroom.setting import wire
from coursekit.teaching.classroom.setting.assignment import load_assignment

JUDGING_SECONDS = 60
_SENT = ("status", "message", "mistake", "reading", "credit")


def judge_data(whole: Question, name: str, data: Any, others: Mapping[str, Any]) -> Verdict:
    """Return the verdict on an answer that `wire.encode` made, given those to the other parts."""
    if isinstance(answer := _rebuilt(data), Verdict):
        return answer
    if isinstance(whole, Problem):
        answers = {label: _rebuilt(each) for label, each in others.items()}
        verdict = whole.judge_part(name.partition(".")[2], answer, answers)
    else:
        verdict = whole.judge(answer)
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if not verdict.reading and all(isinstance(part, sp.Basic) for part in parts):
        with suppress(Exception):  # a page can do without it
            verdict.reading = r",\quad ".join(map(latex, parts))
    return verdict


def _rebuilt(data: Any) -> Any:
    try:
        return wire.decode(data)
    except Exception:
        return Verdict("undecided", "The grader could not rebuild this answer.")


class Marker:
    """The grader's end. A process, because only a process can be stopped in any computation."""

    def __init__(self, assignment: Path) -> None:
        self._command = [*module_command("judging.marker"), str(assignment.resolve())]
        self._start()

    def _start(self) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process: Any = subprocess.Popen(self._command, **DETACHED, **pipes)
        self._process, self._ready = process, False
        self._channel = Channel(process.stdout, process.stdin)

    def judge(self, name: str, student: str, data: Any, others: Mapping[str, Any]) -> Verdict:
        """Return the verdict on one answer, with a student's own numbers if an id is given."""
        if reply := self._ask([name, student, data, others]):
            return Verdict(**reply)
        return Verdict("undecided", "The checker could not settle this answer in time.")

    def asked(self, name: str, student: str) -> dict[str, list[Any]]:
        """Return an exercise and its parts as a student got them: a statement and any own figure."""
        return self._ask([name, student]) or {}

    def _ask(self, request: list[Any]) -> Any:
        try:
            self._ready = self._ready or self._channel.receive(START_SECONDS)
            self._channel.send(request)
            return self._channel.receive(JUDGING_SECONDS)
        except (TimeoutError, EOFError):
            was_ready = self._ready
            self.close()
            self._start()
            if not was_ready:
                raise CoursekitError("The process that judges answers did not start.") from None
            return None

    def close(self) -> None:
        """Stop the process."""
        self._process.kill()
        self._process.wait()
        self._channel.close()


def serve(path: Path) -> None:
    """Answer each line of the standard input."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # whatever a bank prints must not pass for a reply
    exercises = load_assignment(path).exercises

    @lru_cache(maxsize=32)
    def given_to(student: str, name: str) -> Question:
        return exercises[name].variant(student) if student else exercises[name]

    print("true", file=replies, flush=True)
    for line in sys.stdin:
        name, student, *answers = json.loads(line)
        whole = given_to(student, name.partition(".")[0])
        if answers:
            verdict = judge_data(whole, name, *answers)
            reply: Any = {field: getattr(verdict, field) for field in _SENT}
        else:
            reply = {q.id: [q.statement(), None] for q in (whole, *answered_singly(whole))}
            if whole.figure is not exercises[name].figure:
                reply[name][1] = whole.picture
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    serve(Path(sys.argv[1]))
