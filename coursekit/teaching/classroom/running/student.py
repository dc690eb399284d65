"""Run one notebook's cells, in the student's own process, and report what reaches `check`.

Nothing here is trusted or secret: the student's code can change all of it, and gain nothing.
"""

import _thread
import copy
import inspect
import json
import os
import signal
import sys
import threading
import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import IO, Any, Self

import psutil
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import coursekit as ck
from coursekit.checking import FunctionQuestion
from coursekit.checking.exercise import assigned
from coursekit.checking.judging.function_calls import call
from coursekit.checking.questions.problem import Problem
from coursekit.checking.questions.question import is_blank
from coursekit.checking.verdict import Verdict
from coursekit.teaching.classroom.setting import wire
from coursekit.teaching.classroom.setting.handout import IMPORTS
from coursekit.teaching.classroom.setting.homework import (
    SetExercise,
    id_of,
    live_id,
    normal_id,
    out_of_time,
    variable_for,
)
from coursekit.teaching.classroom.setting.sealed import Sealed

MAX_MESSAGE, MAX_FILE = 1_000_000, 50_000_000  # bytes
_KERNEL_MAGICS = ("autosave", "clear", "cls", "connect_info", "matplotlib", "pip", "conda")


class _NoDisplay(DisplayHook):
    def compute_format_data(self, result: Any) -> Any:
        return {}, {}


class _Shell(InteractiveShell):
    """IPython as a kernel has it, with nobody watching."""

    displayhook_class = _NoDisplay

    def ask_exit(self) -> None:
        """Carry on with the next cell."""

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """Spend no time on it."""


@cache
def prepared() -> Any:
    """Return the shell, with everything loaded that a notebook is likely to import."""
    for name in ("matplotlib.pyplot", "scipy.integrate", "scipy.optimize", "ipywidgets"):
        import_module(name)
    shell: Any = _Shell.instance(config=Config(HistoryManager={"enabled": False}))
    for name in _KERNEL_MAGICS:
        shell.register_magic_function(lambda line: None, "line", name)
    shell.run_cell(IMPORTS)  # so that a deleted first cell does no harm
    return shell


class _LazyVerdict:
    """Stands for a verdict, which is worked out only if the notebook looks at it."""

    def __init__(self, judge: Callable[[], Verdict]) -> None:
        self._judge = cache(judge)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._judge(), name)

    def __bool__(self) -> bool:
        return bool(self._judge())


class _Collecting(SetExercise):
    """An exercise that hands each answer to the grader."""

    send: Callable[..., None]
    lacked_a_name: Callable[[], None]

    def part(self, label: str) -> Self:
        """Return a part, without the work of making a student's own problem."""
        part = copy.copy(self)
        part._label = label
        return part

    @property
    def _calling(self) -> tuple[str, Any] | None:
        """The signature and the cases, if this asks for a function."""
        asked = self._whole
        asked = asked.part(self._label) if isinstance(asked, Problem) and self._label else asked
        if isinstance(asked, Sealed) and asked.outline["kind"] == "function":
            return asked.outline["signature"], wire.decode(asked.outline["cases"])
        return (asked.signature, asked.cases) if isinstance(asked, FunctionQuestion) else None

    def check(self, answer: Any = ...) -> Any:
        """Send the answer. A placeholder is none, so that a spare blank cell undoes nothing."""
        if not is_blank(answer):
            text = _as_text(answer)
            answer = call(answer, *self._calling) if self._calling else answer
            problem = getattr(answer, "problem", None) if self._calling else None
            if problem is None or problem.status != "unattempted":
                name = f"{self._whole.id}.{self._label}".rstrip(".")
                self.send("student", self._student() or "")
                self.send("answer", name, wire.encode(answer), text)
                self._answers[self._label] = answer
            if problem is not None and " raised NameError" in problem.message:
                self.lacked_a_name()
        return _LazyVerdict(partial(self.judge, answer))

    def _show(self) -> None:
        """Show nothing."""


def _as_text(answer: Any) -> str:
    with suppress(Exception):
        return (inspect.getsource(answer) if inspect.isfunction(answer) else str(answer))[:1000]
    return f"({type(answer).__name__})"


def _limit(memory_mb: int) -> None:
    """Make an excess fail inside the cell. The grader also watches from outside."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE, MAX_FILE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            most = psutil.Process().memory_info().data + memory_mb * 1_000_000
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _move_in(folder: str, files: dict[str, str]) -> None:
    """Work in the scratch folder, beside the student's own modules and data."""
    os.chdir(folder)
    while files:
        name, content = files.popitem()
        with suppress(OSError, ValueError):  # a name that this system does not allow
            if (path := Path(name).resolve()).is_relative_to(Path.cwd().resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b64decode(content))
    sys.path.insert(0, folder)
    invalidate_caches()


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        os.kill(os.getpid(), signal.SIGINT)


def run(source: IO[bytes], sink: IO[bytes]) -> None:
    """Read a job, run its cells, and write one line of JSON for each event."""
    job, shell, owner = json.loads(source.readline()), prepared(), os.getpid()
    sheet, numbers = job["sheet"], list(job["cells"])
    running: list[str] = []
    too_early: set[str] = set()

    def send(*event: Any) -> None:
        line = json.dumps(event)
        if len(line) >= MAX_MESSAGE:
            too_long = wire.encode(Verdict("undecided", "This is too long to check."))
            line = json.dumps([*event[:2], too_long, *event[3:]])
        if os.getpid() == owner:
            sink.write(line.encode() + b"\n")
            sink.flush()

    def collecting(entry: Any) -> _Collecting:
        exercise = _Collecting(entry, sheet["feedback"], lambda: who[-1]())
        exercise.send = send
        exercise.lacked_a_name = lambda: too_early.add(running[-1])
        return exercise

    def homework(notebooks_sheet: Any = None, student: object = "") -> None:
        """Take the id. The exercises are the grader's, whatever the notebook's cell says."""
        if notebooks_sheet and sheet["variants"]:
            who.append(live_id(student, shell.user_ns))

    def typed() -> str | None:
        return normal_id(shell.user_ns.get("STUDENT_ID")) if sheet["variants"] else None

    who: list[Callable[[], str | None]] = [typed]
    assigned.update({id_of(entry): partial(collecting, entry) for entry in sheet["exercises"]})
    vars(ck).update(homework=homework, progress=lambda *_: None)
    shell.user_ns.update({variable_for(name): make() for name, make in assigned.items()})
    _move_in(job["folder"], job["files"])
    _limit(job["memory_mb"])
    process, is_overdue = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def on_interrupt(*_: Any) -> None:
        if is_overdue.is_set():  # and not the lecturer's Ctrl-C
            raise KeyboardInterrupt

    def interrupt() -> None:
        is_overdue.set()
        _interrupt()

    def attempt(number: str) -> BaseException | None:
        running.append(number)
        sizes.append(process.memory_info().rss)
        send("cell", int(number), sizes[-1] - sizes[-2])
        is_overdue.clear()
        signal.signal(signal.SIGINT, on_interrupt)
        alarm = threading.Timer(job["seconds"], interrupt)
        alarm.start()
        result = shell.run_cell(job["cells"][number], store_history=True)
        alarm.cancel()
        if isinstance(error := result.error_before_exec or result.error_in_exec, MemoryError):
            send("memory")  # what it holds would starve the cells after it
            time.sleep(job["seconds"])
        sys.modules["matplotlib.pyplot"].close("all")
        return error  # type: ignore[no-any-return]

    def report(number: str, error: BaseException | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            send("fault", int(number), out_of_time(job["seconds"]))
        elif error is not None and not isinstance(error, SystemExit):
            send("fault", int(number), f"raised {type(error).__name__}: {_as_text(error)[:200]}")

    # A cell that was moved above what it needs gets a second chance at the end. If it then works,
    # so does the next, which may check what it computed.
    errors = {number: attempt(number) for number in numbers}
    too_early |= {number for number, error in errors.items() if isinstance(error, NameError)}
    is_mended = False
    for number in numbers:
        was_stopped = isinstance(errors[number], KeyboardInterrupt)
        if is_again := number in too_early or (is_mended and not was_stopped):
            failed, errors[number] = errors[number], attempt(number)
        is_mended = is_again and failed is not None and errors[number] is None
        report(number, errors[number])
    send("student", who[-1]() or "")
    send("done")


def silence() -> None:
    """Send this process's output nowhere, so that there can never be too much."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


if __name__ == "__main__":  # where there is no fork server
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    run(*pipes)
    pipes[0].read()  # stay until the grader has found this process's children
