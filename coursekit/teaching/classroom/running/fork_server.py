"""On Linux: import everything once, then fork a fresh process for each notebook.

The server never sees a notebook or an answer, so no student inherits a trace of another's.
"""

import ctypes
import os
import resource
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from coursekit.checking import bank
from coursekit.teaching.classroom.running import student

_SET_DUMPABLE, _SET_CHILD_SUBREAPER = 4, 36  # from linux/prctl.h


def _clear_up(sandboxed: bool) -> None:
    """Kill every descendant. Orphans come to this process, so that none escapes."""
    with suppress(ChildProcessError):
        while True:
            with suppress(ProcessLookupError, psutil.Error):
                if sandboxed:
                    os.kill(-1, signal.SIGKILL)  # everything else in the sandbox, at one stroke
                else:
                    for child in psutil.Process().children(recursive=True):
                        with suppress(psutil.Error):
                            child.kill()
            os.wait()


def _condition() -> list[object]:
    """Return what a student's process could change about this one, or about the scratch folder."""
    kinds = [value for name, value in vars(resource).items() if name.startswith("RLIMIT_")]
    return [
        *map(resource.getrlimit, kinds),
        os.nice(0),
        os.sched_getaffinity(0),
        Path().stat().st_mode,
    ]


def serve(control: socket.socket, exercises: list[str]) -> None:
    """Fork for each channel that arrives, and clear up when told to."""
    sandboxed, prctl = os.getpid() == 1, ctypes.CDLL(None).prctl
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    prctl(_SET_DUMPABLE, 0, 0, 0, 0)  # no child may read or write this process's memory
    student.prepared()
    for name in exercises:
        bank.find(name, own=False)
    student.silence()
    sound = _condition()
    while _condition() == sound:
        for entry in Path().iterdir() if sandboxed else ():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        control.sendall(b"r")
        if not (received := socket.recv_fds(control, 1, 1)[1]):
            return
        with socket.socket(fileno=received[0]) as channel:
            if os.fork() == 0:
                try:
                    control.close()
                    os.setsid()
                    prctl(_SET_DUMPABLE, 1, 0, 0, 0)
                    channel.set_inheritable(False)
                    student.run(channel.makefile("rb"), channel.makefile("wb"))
                finally:
                    os._exit(0)
        try:
            control.recv(1)  # the grader's word, or its death
        finally:
            _clear_up(sandboxed)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
