"""A student's and a lecturer's first steps, for .ci/wine-python or for Windows itself."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import coursekit as ck
from coursekit.checking import bank
from coursekit.teaching.publishing.notebooks import executed, read


def coursekit(*arguments: object) -> str:
    """Run a command, and return what it printed."""
    command = [sys.executable, "-m", "coursekit", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


def study(workspace: Path) -> None:
    """Make a workspace, run a lesson, solve an exercise and see that in the record."""
    coursekit("lab", workspace, "--copy-only")
    lesson = workspace / "notebooks" / "03-free-body-elimination.ipynb"
    assert "image/png" in json.dumps(executed(read(lesson), lesson.parent))
    os.chdir(workspace / "exercises")
    hoist = ck.exercise("hoist-eom")
    assert hoist.check("(J + m r^2) x'' = τ r").status == "incorrect"
    assert hoist.check(bank.find("hoist-eom")[1].reference).status == "correct"
    assert " 1 of " in coursekit("progress", workspace)


def teach(folder: Path) -> None:
    """Set homework, and grade a right, a wrong and an endless answer."""
    os.chdir(folder)
    settings = 'title = "T"\nexercises = ["actuator-frequency"]\nseconds_per_cell = 5'
    Path("hw.toml").write_text(settings)
    coursekit("assign", "hw.toml", "--out", ".")
    answers = {
        "Zoë": "from mine import answer",
        "bo": "answer = '3 rad/s'",
        "cy": "while True: pass",
    }
    for student, code in answers.items():
        (home := Path("in", student)).mkdir(parents=True)
        (home / "hw.ipynb").write_bytes(
            Path("hw.ipynb").read_bytes().replace(b"answer = ...", code.encode())
        )
        (home / "mine.py").write_text("answer = '20 rad/s'")
    said = coursekit("grade", "hw.toml", "in")
    with Path("graded/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        totals = {row["student"]: row["total"] for row in csv.DictReader(file)}
    assert totals == {"Zoë": "1", "bo": "0", "cy": ""} and "ran out of time" in said, said
    assert "actuator-frequency: correct" in coursekit("check", "in/Zoë/hw.ipynb")


if __name__ == "__main__":
    assert sys.platform == "win32"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        study(Path(scratch, "my workbook"))
        teach(Path(scratch))
    print("A lesson, the workspace, the checker and a small class work on Windows' Python.")
