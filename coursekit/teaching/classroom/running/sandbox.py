"""What a student's process may see: its environment, and a bubblewrap sandbox where that works."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import coursekit
from coursekit.syllabus import workbook

SCRATCH, MAX_SCRATCH = "/scratch", 200_000_000  # bytes
NO_GROUP = 65534
_PACKAGE = Path(coursekit.__file__).parent
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache")
_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT")


def environment(home: str) -> dict[str, str]:
    """Return the variables for a student's process: none of the lecturer's secrets."""
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), home),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PIP_NO_INDEX"), "1"),
        "PYTHONPATH": str(_PACKAGE.parent),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "COURSEKIT_PROGRESS": "off",
    }


def run_as(user: str) -> dict[str, Any]:
    """Return the options that start a process as another user, if one is named."""
    return {"user": user, "group": NO_GROUP, "extra_groups": []} if user else {}


def works(wrapper: Sequence[str], user: str = "") -> bool:
    """Tell whether this package can be imported in a sandbox, or by another user."""
    trial = [*wrapper, sys.executable, "-c", "import coursekit.workspace, psutil"]
    try:
        options = {"env": environment(SCRATCH), "cwd": "/", **run_as(user)}
        return not subprocess.run(trial, capture_output=True, **options).returncode
    except (OSError, KeyError):
        return False


def bubblewrap(secrets: Sequence[Path], user: str = "") -> list[str]:
    """Return the start of a command that runs in a sandbox, or [] if none works here.

    Only the system's programs, Python and this package are there to read. Any of `secrets`
    that lies among those is covered up.
    """
    if sys.platform != "linux" or not (program := shutil.which("bwrap")):
        return []
    python = Path(sys.executable)
    homes = [sys.prefix, sys.base_prefix, site.getusersitepackages()]
    if python.is_symlink():
        homes.append(os.path.normpath(python.parent / python.readlink().parent))
    questions = [workbook() / "exercises" / name for name in ("bank", "solutions")]
    wanted = [*map(Path, (*_SYSTEM, *homes)), _PACKAGE, *questions]
    visible = sorted({path for path in wanted if path.exists()})
    visible = [path for path in visible if not any(other in path.parents for other in visible)]
    command = [program, "--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1"]
    command += ["--cap-drop", "ALL", "--proc", "/proc", "--remount-ro", "/proc"]
    command += ["--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--size", str(MAX_SCRATCH), "--tmpfs", SCRATCH, "--chdir", SCRATCH]
    for path in visible:
        command += ["--ro-bind", str(path), str(path)]
        for secret in (each.resolve() for each in secrets if each.exists()):
            if path.resolve() in secret.parents:
                place = str(path / secret.relative_to(path.resolve()))
                cover = (
                    ["--tmpfs", place, "--remount-ro"]
                    if secret.is_dir()
                    else ["--ro-bind", os.devnull]
                )
                command += [*cover, place]
    if not any(Path("/tmp") in path.parents for path in visible):
        command += ["--symlink", SCRATCH, "/tmp"]
    command += ["--remount-ro", "/"]
    return command if works(command, user) else []
