"""Grading three questions, beside nbgrader, and for a class ten times as large. Linux only."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import psutil

from benchmarks.timing import Row, beside

SET_UP = """import sympy as sp
from sympy.physics.vector import dynamicsymbols
theta, x, theta_2 = dynamicsymbols("theta x theta_2")
J, J_p, J_1, J_2, m, r, r_1, r_2, b, c, k, g, tau = sp.symbols("J J_p J_1 J_2 m r r_1 r_2 b c k g tau")"""
RIGHT = {
    "rack-eom": "(J_p + m*r**2)*theta.diff().diff() + (b + c*r**2)*theta.diff() + k*r**2*theta - tau",
    "hoist-eom": "(m + J/r**2)*x.diff().diff() + b/r**2*x.diff() - tau/r + m*g",
    "gear-eom": "(r_2/r_1*J_1 + r_1/r_2*J_2)*theta_2.diff().diff() + (r_2/r_1 + r_1/r_2)*b*theta_2.diff() - tau",
}
NEW: Any = nbformat.v4


def answer(name: str, student: int) -> str:
    """Return a student's answer. One in three is wrong, each in a way of its own."""
    is_wrong = (student + len(name) + list(RIGHT).index(name)) % 3 == 0
    return f"answer = {RIGHT[name]}" + f" - {student + 1}*tau" * is_wrong


def save(path: Path, cells: list[Any]) -> None:
    """Write a notebook."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(NEW.writes(NEW.new_notebook(cells=cells, metadata=kernel)), "utf-8")


def measured(command: list[Any], folder: Path) -> tuple[float, float, float]:
    """Return a command's CPU time with all its children, its own peak MB, and any process's."""

    # A sandbox's processes are not waited for by their parents, so count the whole machine.
    def busy() -> float:
        times = psutil.cpu_times()
        mine = resource.getrusage(resource.RUSAGE_SELF)
        return float(times.user + times.nice + times.system - mine.ru_utime - mine.ru_stime)

    # nbgrader calls the other programs of its environment by name.
    env = os.environ | {"PATH": f"{Path(command[0]).parent}:{os.environ['PATH']}"}
    start, own, largest = busy(), 0, 0
    with (folder / "log").open("wb") as log:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                own = max(own, process.memory_info().rss)
                largest = max(
                    largest, own, *(p.memory_info().rss for p in process.children(recursive=True))
                )
            time.sleep(0.1)
    said = (folder / "log").read_text("utf-8")
    if process.returncode or "No sandbox" in said or "grader failed" in said:
        sys.exit(said[-2000:])
    return busy() - start, own / 1e6, largest / 1e6


def ours(folder: Path, size: int) -> tuple[float, float, float]:
    """Grade a class, and return the CPU time for each student and the two memory figures."""
    for student in range(size):
        checks = [f'{answer(name, student)}\nck.exercise("{name}").check(answer)' for name in RIGHT]
        sources = [f"{SET_UP}\nimport coursekit as ck", *checks]
        save(folder / f"in/s{student}.ipynb", list(map(NEW.new_code_cell, sources)))
    (folder / "hw.toml").write_text(f'title = "T"\nexercises = {list(RIGHT)}', "utf-8")
    cpu, *memory = measured([sys.executable, "-m", "coursekit", "grade", "hw.toml", "in"], folder)
    return cpu / size, memory[0], memory[1]


def nbgrader(folder: Path, size: int) -> float:
    """Return nbgrader's CPU time for each student. It gets an environment of its own."""

    def graded_cell(source: str, name: str, is_test: bool) -> Any:
        facts = {"grade_id": name, "grade": is_test, "solution": not is_test, "locked": is_test}
        points = {"points": 1} if is_test else {}
        return NEW.new_code_cell(
            source, metadata={"nbgrader": facts | points | {"schema_version": 3}}
        )

    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    packages = ["--compile-bytecode", "--python", str(folder), "nbgrader", "sympy"]
    subprocess.run(["uv", "pip", "install", "--quiet", *packages], check=True)
    cells = [NEW.new_code_cell(SET_UP)]
    for name, right in RIGHT.items():
        cells.append(
            graded_cell(f"### BEGIN SOLUTION\nanswer = {right}\n### END SOLUTION", name, False)
        )
        cells.append(
            graded_cell(f"assert sp.simplify(answer - ({right})) == 0", f"{name}-test", True)
        )
    save(folder / "source/hw/hw.ipynb", cells)
    (folder / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "c"', "utf-8")
    measured([folder / "bin/nbgrader", "generate_assignment", "hw"], folder)
    for student in range(size):
        cells = NEW.reads((folder / "release/hw/hw.ipynb").read_text("utf-8")).cells
        for cell, name in zip(cells[1::2], RIGHT, strict=True):
            cell.source = answer(name, student)
        save(folder / f"submitted/s{student}/hw/hw.ipynb", cells)
    return measured([folder / "bin/nbgrader", "autograde", "hw"], folder)[0] / size


def rows() -> Iterator[Row]:
    """Yield the results."""
    with TemporaryDirectory() as scratch:
        theirs = nbgrader(Path(scratch, "peer"), 30)
        for size in (30, 300):
            time, _, largest = ours(Path(scratch, str(size)), size)
            yield beside(
                f"grading, CPU a submission in a class of {size}", time, "nbgrader", theirs
            )
    yield "the largest process in that class", f"{largest:.0f} MB", "", ""
