"""`coursekit doctor`, on set-ups that are broken on purpose."""

import json
import venv

from classroom_tools import command, lay_out


def test_a_sound_set_up():
    assert "PROBLEM" not in command("doctor")


def test_a_kernel_of_another_python(tmp_path, monkeypatch):
    venv.create(tmp_path / "other")
    python = next(tmp_path.glob("other/*/python*"))
    kernel = {"argv": [str(python)], "display_name": "Other", "language": "python"}
    monkeypatch.setenv(
        "JUPYTER_PATH", str(lay_out(tmp_path, {"kernels/python3/kernel.json": json.dumps(kernel)}))
    )
    assert "PROBLEM This is the wrong kernel" in command("doctor", code=1)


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
