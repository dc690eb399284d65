"""Collect a notebook's answers, whatever its cells do."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.homework import id_of
from coursekit.teaching.classroom.processes import START_SECONDS, Channel, Launcher

GRACE, WATCH = 3.0, 0.25  # seconds to obey an interrupt, and between looks at the limits
CELLS_OF_TIME = 12  # a whole notebook may take this many times a cell's limit
UNFINISHED = "The notebook ran out of time before its last cell."


@dataclass
class Answer:
    """An answer as `wire.encode` left it, with its text and the number of its cell."""

    data: Any
    text: str
    cell: int


@dataclass
class Collected:
    """What a notebook gave. If it is not `finished`, later cells may hold other answers."""

    answers: dict[str, Answer] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)
    student: str = ""
    finished: bool = False


class Runner:
    """Runs notebooks, one at a time, for one sheet of exercises."""

    def __init__(self, launcher: Launcher, sheet: dict[str, Any]) -> None:
        seconds, memory_mb = sheet["limits"]
        self._launcher, self._wanted = launcher, set(map(id_of, sheet["exercises"]))
        self._job: dict[str, Any] = {"sheet": sheet, "seconds": seconds, "memory_mb": memory_mb}
        self._left = 0.0
        self.cancelled = threading.Event()

    def collect(self, cells: dict[int, str]) -> Collected:
        """Run the cells. One that has to be killed is left out, and the rest run again."""
        found, cells = Collected(), dict(cells)
        self._left = CELLS_OF_TIME * (self._job["seconds"] + GRACE)
        while not found.finished and self._left > 0:
            with self._launcher.fresh() as (channel, folder):
                channel.send(self._job | {"cells": cells, "folder": folder})
                fatal = self._follow(channel, cells, found)
            cells.pop(fatal, None)
        return found

    def _follow(self, channel: Channel, cells: dict[int, str], found: Collected) -> int:
        """Take in one process's events, and return the cell that it ended in."""
        cell, now = 0, time.monotonic()
        deadline, next_look = now + START_SECONDS, now + WATCH
        while self._left > 0:
            fault = None
            try:
                match channel.receive(WATCH):
                    case ["cell", int(number)] if number in cells:
                        cell, deadline = number, time.monotonic() + self._job["seconds"] + GRACE
                    case ["answer", str(name), data, str(text)] if name in self._wanted:
                        if name not in found.answers or found.answers[name].cell <= cell:
                            found.answers[name] = Answer(data, text[:1000], cell)
                    case ["fault", int(number), str(text)] if number in cells:
                        found.faults[number] = text[:300]
                    case ["student", str(student)] if student:
                        found.student = student[:200]
                    case ["typed", str(student)]:
                        found.student = found.student or student[:200]
                    case ["done"]:
                        found.finished = True
                        return 0
            except TimeoutError:
                pass
            except EOFError:
                fault = "killed the interpreter"
            if self.cancelled.is_set():
                raise InterruptedError
            before, now = now, time.monotonic()
            self._left -= (now - before) * bool(cell)
            if not fault and now > next_look:
                next_look, memory_mb = now + WATCH, self._job["memory_mb"]
                fault = "ran out of time" if now > deadline else self._launcher.excess(memory_mb)
            if fault and not cell:
                raise CoursekitError("The process that runs notebooks did not start.")
            if fault:
                found.faults[cell] = fault
                break
        return cell
