"""Collect a notebook's answers, whatever its cells do."""

import threading
import time
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.running.processes import (
    OUT_OF_MEMORY,
    START_SECONDS,
    Channel,
    Launcher,
)
from coursekit.teaching.classroom.setting.homework import id_of, out_of_time

GRACE, WATCH = 3.0, 0.25  # seconds to obey an interrupt, and between looks at the limits
CELLS_OF_TIME = 12  # a whole notebook may take this many times a cell's limit
UNFINISHED = "the notebook ran out of time before its last cell"


@dataclass
class Answer:
    """An answer as `wire.encode` left it, with its text and the number of its cell."""

    data: Any
    text: str
    cell: int

    @property
    def is_typed(self) -> bool:
        """Whether its text is what the student typed, and not how Python prints an object."""
        return not isinstance(self.data, list) or self.data[:1] == ["called"]


@dataclass
class Collected:
    """What a notebook gave, by question and cell. If not `finished`, there may be more."""

    answers: dict[str, dict[int, Answer]] = field(default_factory=dict)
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

    def collect(self, cells: dict[int, str], files: Mapping[str, bytes] = {}) -> Collected:
        """Run the cells beside some files. One that must be killed is left out of a second run."""
        found, cells = Collected(), dict(cells)
        job = self._job | {"files": {name: b64encode(raw).decode() for name, raw in files.items()}}
        self._left = CELLS_OF_TIME * (self._job["seconds"] + GRACE)
        while not found.finished and self._left > 0:
            with self._launcher.fresh() as (channel, folder):
                channel.send(job | {"cells": cells, "folder": folder})
                fatal = self._follow(channel, cells, found)
            cells.pop(fatal, None)
        return found

    def _follow(self, channel: Channel, cells: dict[int, str], found: Collected) -> int:
        """Take in one process's events, and return the cell that is to blame for its end."""
        cell, now = 0, time.monotonic()
        deadline, next_look = now + START_SECONDS, now + WATCH
        taken: dict[int, int] = {}  # the memory that each cell took, in bytes
        while self._left > 0:
            fault = None
            try:
                match channel.receive(WATCH):
                    case ["cell", int(number), int(grown)] if number in cells:
                        taken[cell] = grown
                        cell, deadline = number, time.monotonic() + self._job["seconds"] + GRACE
                    case ["answer", str(name), data, str(text)] if cell and self._wants(name):
                        found.answers.setdefault(name, {})[cell] = Answer(data, text[:1000], cell)
                    case ["fault", int(number), str(text)] if number in cells:
                        found.faults[number] = text[:300]
                    case ["memory"]:
                        fault = OUT_OF_MEMORY
                    case ["student", str(student)]:
                        found.student = student[:200] or found.student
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
                fault = self._overdue if now > deadline else self._launcher.excess(memory_mb)
            if fault and not cell:
                raise CoursekitError("The process that runs notebooks did not start.")
            if fault == OUT_OF_MEMORY:  # the last straw may have been an innocent cell's
                taken.pop(0, None)
                taken[cell] = self._job["memory_mb"] * 1_000_000 - sum(taken.values())
                cell = max(taken, key=taken.__getitem__)
            if fault:
                found.faults[cell] = fault
                break
        return cell

    def _wants(self, name: str) -> bool:
        return name.partition(".")[0] in self._wanted and len(name) < 200

    @property
    def _overdue(self) -> str:
        return out_of_time(self._job["seconds"])
