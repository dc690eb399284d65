"""Start processes for students' code, talk to them in lines of JSON, and stop them for good."""

import json
import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import matplotlib
import psutil

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.running import sandbox

CAN_FORK = sys.platform == "linux"  # on macOS a fork is unsafe once system libraries are loaded
START_SECONDS, MAX_LINE, MAX_PROCESSES = 300, 1_000_001, 50
OUT_OF_MEMORY = "used too much memory"
# Ctrl-C must stop the grader alone, and not pass for a fault in a student's cell.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


class Channel:
    """Lines of JSON to and from a process that may hang, die or write nonsense."""

    def __init__(self, source: IO[bytes], sink: IO[bytes]) -> None:
        self._sink, self._open = sink, True
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=8)
        # A thread, since Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=self._listen, args=(source,), daemon=True).start()

    def _listen(self, source: IO[bytes]) -> None:
        with suppress(OSError, ValueError), source:
            while self._open and (line := source.readline(MAX_LINE)):
                self._lines.put(line)
        self._lines.put(b"")

    def send(self, message: Any) -> None:
        """Write one message. If the process has died, `receive` will tell."""
        with suppress(OSError):
            self._sink.write(json.dumps(message).encode() + b"\n")
            self._sink.flush()

    def receive(self, seconds: float) -> Any:
        """Return the next message. Raise TimeoutError, or EOFError if there can be no more."""
        try:
            return json.loads(self._lines.get(timeout=seconds))
        except queue.Empty:
            raise TimeoutError from None
        except (ValueError, RecursionError):
            raise EOFError from None

    def close(self) -> None:
        """Stop listening."""
        self._open = False
        with suppress(OSError):
            self._sink.close()
        while not self._lines.empty():
            self._lines.get()


def module_command(name: str) -> list[str]:
    """Return the command that runs one of this package's modules, whatever the current folder."""
    return [sys.executable, "-P", "-m", f"coursekit.teaching.classroom.{name}"]


class Launcher:
    """Starts one student's process at a time.

    Parameters
    ----------
    wrapper
        What `sandbox.bubblewrap` returned.
    exercises
        The ids of the workbook's exercises that are worth loading beforehand.
    user
        The account to run as, where the grader is root.
    """

    def __init__(self, wrapper: Sequence[str], exercises: Sequence[str], user: str = "") -> None:
        self._wrapper, self._exercises, self._user = list(wrapper), list(exercises), user
        self._home = TemporaryDirectory(prefix="coursekit-", ignore_cleanup_errors=True)
        self._give(self._home.name)
        self._process: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._seen: set[psutil.Process] = set()
        self._folder = ""

    def _give(self, folder: str) -> None:
        if self._user:
            shutil.chown(folder, self._user)

    def _start(self, command: list[str], **streams: Any) -> subprocess.Popen[bytes]:
        variables = sandbox.environment(sandbox.SCRATCH if self._wrapper else self._home.name)
        if not (
            self._wrapper or self._user
        ):  # or each process would first list the computer's fonts
            variables["MPLCONFIGDIR"] = matplotlib.get_cachedir()
        options = DETACHED | sandbox.run_as(self._user) | streams
        self._process = subprocess.Popen(command, env=variables, cwd=self._home.name, **options)
        return self._process

    def _server(self) -> socket.socket:
        """Return the line to a fork server that is ready, starting a new one if need be."""
        with suppress(OSError):
            if self._control and self._control.recv(1):
                return self._control
        self._stop()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(START_SECONDS)
        with theirs:
            command = [
                *module_command("running.fork_server"),
                str(theirs.fileno()),
                *self._exercises,
            ]
            self._start(
                [*self._wrapper, *command], pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL
            )
        if not self._control.recv(1):
            raise CoursekitError("The process that runs notebooks did not start.")
        return self._control

    @contextmanager
    def fresh(self) -> Iterator[tuple[Channel, str]]:
        """Yield the channel to a new process, and its empty folder. Nothing outlives the block."""
        with TemporaryDirectory(dir=self._home.name, ignore_cleanup_errors=True) as self._folder:
            self._give(self._folder)
            if CAN_FORK:
                ours, theirs = socket.socketpair()
                with ours, theirs:
                    socket.send_fds(control := self._server(), [b"f"], [theirs.fileno()])
                    channel = Channel(ours.makefile("rb"), ours.makefile("wb"))
            else:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                process: Any = self._start(module_command("running.student"), **pipes)
                channel = Channel(process.stdout, process.stdin)
            try:
                yield channel, sandbox.SCRATCH if self._wrapper else self._folder
            finally:
                if not (CAN_FORK and _cleared(control)):
                    self._stop()
                self._seen.clear()
                channel.close()

    def excess(self, memory_mb: int) -> str | None:
        """Say which limit the running notebook has broken, if any."""
        memory, count, size = 0, 0, 0
        for process in self._family():
            with suppress(psutil.Error):
                memory, count = memory + process.memory_info().rss, count + 1
        for path in Path(self._folder).rglob("*"):
            with suppress(OSError):
                size += path.lstat().st_size
        if count > MAX_PROCESSES:
            return "started too many processes"
        if memory > (memory_mb + 400) * 1_000_000:  # Python and its libraries come on top
            return OUT_OF_MEMORY
        return "wrote too much to disk" if size > sandbox.MAX_SCRATCH else None

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process and self._process.poll() is None:
                head = psutil.Process(self._process.pid)
                self._seen |= {head, *head.children(recursive=True)}
        self._seen = {process for process in self._seen if process.is_running()}
        return list(self._seen)

    def _stop(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if self._process:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        if self._control:
            self._control.close()
        self._process = self._control = None

    def close(self) -> None:
        """Stop everything."""
        if self._control and self._process:  # a server that ends by itself clears up best
            self._control.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
        self._stop()
        self._home.cleanup()


def _cleared(control: socket.socket) -> bool:
    """Tell a fork server to clear up, and wait until it has."""
    try:
        control.sendall(b"c")
        return bool(control.recv(1, socket.MSG_PEEK))
    except OSError:
        return False
