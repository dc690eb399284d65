"""Judge answers in a process that holds the references and never runs a student's code."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from coursekit.checking.verdict import Verdict
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom import wire
from coursekit.teaching.classroom.assignment import load_assignment
from coursekit.teaching.classroom.processes import START_SECONDS, Channel, module_command

JUDGING_SECONDS = 60


def judge_data(judge: Callable[[Any], Verdict], data: Any) -> Verdict:
    """Return the verdict on an answer that `wire.encode` made."""
    try:
        answer = wire.decode(data)
    except Exception:
        return Verdict("undecided", "The grader could not rebuild this answer.")
    return answer if isinstance(answer, Verdict) else judge(answer)


class Marker:
    """The grader's end. A process, because only a process can be stopped in any computation."""

    def __init__(self, assignment: Path) -> None:
        self._command = [*module_command("marker"), str(assignment.resolve())]
        self._start()

    def _start(self) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process: Any = subprocess.Popen(self._command, start_new_session=True, **pipes)
        self._process, self._ready = process, False
        self._channel = Channel(process.stdout, process.stdin)

    def judge(self, exercise: str, student: str | None, data: Any) -> Verdict:
        """Return the verdict on one answer, with a student's own numbers if an id is given."""
        try:
            self._ready = self._ready or self._channel.receive(START_SECONDS)
            self._channel.send([exercise, student, data])
            return Verdict(*self._channel.receive(JUDGING_SECONDS))
        except (TimeoutError, EOFError):
            was_ready = self._ready
            self.close()
            self._start()
            if not was_ready:
                raise CoursekitError("The process that judges answers did not start.") from None
            return Verdict("undecided", "The checker could not settle this answer in time.")

    def close(self) -> None:
        """Stop the process."""
        self._process.kill()
        self._process.wait()
        self._channel.close()


def serve(path: Path) -> None:
    """Answer each line of the standard input."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # whatever a bank prints must not pass for a reply
    questions = load_assignment(path).questions
    print("true", file=replies, flush=True)
    for line in sys.stdin:
        name, student, data = json.loads(line)
        question = questions[name].variant(student) if student else questions[name]
        verdict = judge_data(question.judge, data)
        print(
            json.dumps([verdict.status, verdict.message, verdict.mistake]), file=replies, flush=True
        )


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
