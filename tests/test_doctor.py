"""`coursekit doctor`, on set-ups that are broken on purpose."""

import json
import os
import subprocess
import sys
import venv

import pytest
from classroom_tools import command, lay_out

pytestmark = pytest.mark.slow


def test_a_sound_set_up():
    assert "PROBLEM" not in command("doctor")


@pytest.mark.extra
def test_a_kernel_of_another_python(tmp_path, monkeypatch):
    venv.create(tmp_path / "other")
    python = next(tmp_path.glob("other/*/python*"))
    kernel = {"argv": [str(python)], "display_name": "Other", "language": "python"}
    monkeypatch.setenv(
        "JUPYTER_PATH", str(lay_out(tmp_path, {"kernels/python3/kernel.json": json.dumps(kernel)}))
    )
    assert "PROBLEM This is the wrong kernel" in command("doctor", code=1)


@pytest.mark.extra
def test_missing_widget_support(monkeypatch):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    assert "lacks the widget support" in command("doctor", code=1)


def test_the_namesake_on_pypi_and_a_file_that_hides_a_library(tmp_path, monkeypatch):
    files = {
        "site/coursekit-1.0.dist-info/METADATA": "Name: coursekit\nVersion: 1.0",
        "sympy.py": "",
    }
    monkeypatch.chdir(lay_out(tmp_path, files))
    monkeypatch.syspath_prepend(tmp_path / "site")
    said = command("doctor", code=1)
    assert "pip uninstall coursekit" in said and "sympy.py in this folder" in said


@pytest.mark.parametrize("library", ["pydantic", "numpy", "jsonschema"])
@pytest.mark.one_in(3)
def test_a_library_that_cannot_load(tmp_path, library):
    lay_out(tmp_path, {f"{library}/__init__.py": "raise ImportError('DLL load failed')"})
    done = subprocess.run(
        [sys.executable, "-m", "coursekit", "doctor"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stdout + done.stderr
    assert done.returncode == 1 and f"{library} cannot be loaded" in done.stdout
