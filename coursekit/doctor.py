"""Explain a broken set-up. This imports nothing heavy, since that may be what is broken."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from coursekit.display import publish

Finding = tuple[bool, str]  # whether it is sound, and what was found
_REINSTALL = (
    "In the workbook's folder run `uv sync --reinstall`, or `pip install --force-reinstall .`"
)
_NEEDED = "numpy scipy sympy matplotlib pint ipykernel ipywidgets anywidget jupyterlab"


def _namesake() -> Finding:
    try:
        other = metadata.version("coursekit")
    except metadata.PackageNotFoundError:
        return True, "No other package has taken the name coursekit."
    return False, (
        f"The unrelated PyPI package called coursekit ({other}) is installed, and its files mix with "
        f"the workbook's. Run `pip uninstall coursekit`. {_REINSTALL}."
    )


def _libraries() -> Finding:
    if missing := [name for name in _NEEDED.split() if find_spec(name) is None]:
        return False, f"These are not installed: {', '.join(missing)}. {_REINSTALL}."
    # In another process, since a damaged library may take the interpreter down with it.
    modules = (*_NEEDED.split(), "jupyterlab.labapp", "nbformat", "coursekit.cli")
    loading = "; ".join(f"import {name}" for name in modules)
    # Typer loads more as it runs.
    loading += "; import typer.main; typer.main.get_command(coursekit.cli.app)(['lab', '--help'])"
    done = subprocess.run(
        [sys.executable, "-c", loading], capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        culprit = re.findall(r'File ".*?[/\\](\w+)[/\\]__init__\.py"', done.stderr)[-1:]
        why = "".join(done.stderr.strip().splitlines()[-1:])[:300]
        return False, f"{''.join(culprit) or 'A library'} cannot be loaded ({why}). {_REINSTALL}."
    return True, "The libraries are installed, and load."


def _shadows() -> Finding:
    names = ["coursekit", "random", "math", *_NEEDED.split()]
    if found := [f"{name}.py" for name in names if Path(f"{name}.py").exists()]:
        return False, f"{found[0]} in this folder hides the library of that name. Rename it."
    return True, "No file in this folder hides a library."


def _widgets() -> Finding:
    from jupyter_core.paths import jupyter_path

    extensions = {
        "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
        "anywidget": "anywidget",
    }
    folders = list(map(Path, jupyter_path("labextensions")))
    for package, extension in extensions.items():
        if not any((folder / extension / "package.json").exists() for folder in folders):
            return False, (
                f"JupyterLab lacks the widget support of {package}, so explorers show as text. Run "
                f"`pip install --force-reinstall {package}` where JupyterLab is installed, and restart it."
            )
    return True, "JupyterLab has widget support. If you start another Jupyter, that needs it too."


def _kernel() -> Finding:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    mend = f'Run `"{sys.executable}" -m ipykernel install --sys-prefix`'
    try:
        spec = KernelSpecManager().get_kernel_spec("python3")
    except (NoSuchKernel, json.JSONDecodeError):
        return False, f"Jupyter has no working kernel called python3. {mend}."
    # Jupyter runs a bare "python" with the interpreter that it was itself started by.
    is_bare = spec.argv[0] in ("python", "python3", "python{}.{}".format(*sys.version_info))
    python = sys.executable if is_bare else shutil.which(spec.argv[0]) or spec.argv[0]
    try:
        probe = [python, "-c", "import coursekit, ipykernel; coursekit.exercise"]
        works = subprocess.run(probe, capture_output=True, timeout=120).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        works = False
    if works:
        return (
            True,
            f"The kernel can import the workbook. In VS Code, choose the interpreter {python}",
        )
    return False, (
        f"This is the wrong kernel: python3 runs {python}, which cannot import the workbook. "
        f"Remove the folder {spec.resource_dir}. {mend}."
    )


def _examined(examination: Callable[[], Finding]) -> Finding:
    try:
        return examination()
    except Exception as error:  # which is the very case that this is for
        return False, f"Something fails to load ({type(error).__name__}: {error}). {_REINSTALL}."


def findings() -> list[Finding]:
    """Return the result of each examination."""
    found = list(map(_examined, (_namesake, _shadows, _libraries)))
    return [*found, *map(_examined, (_widgets, _kernel))] if found[-1][0] else found


def report() -> int:
    """Print the findings, and return the command's exit status."""
    found = findings()
    for is_sound, text in found:
        publish({"text/plain": f"{'ok     ' if is_sound else 'PROBLEM'} {text}"})
    return int(not all(is_sound for is_sound, _ in found))
