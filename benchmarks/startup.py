"""How long it takes to get going."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Row, at_most, seconds, shown, side_by_side
from coursekit.publishing.notebooks import as_text, read
from tests.jupyterlab_driver import running_lab

IMPORTS = "import numpy, scipy.integrate, sympy, matplotlib.pyplot"
LESSON = "notebooks/07-crank-slider-dynamics.ipynb"


def until_shown(lab: Any, name: str, selector: str) -> float:
    """Return the time from "run all", in a fresh kernel, until something is on the screen."""
    with lab.open(name, height=6000) as page:
        page.wait_for_timeout(2000)  # let the page finish starting

        def run() -> None:
            page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
            page.wait_for_function("selector => document.querySelector(selector)", arg=selector)

        return seconds(run)


def rows() -> Iterator[Row]:
    """Yield the results."""
    commands = {
        "`import coursekit`": ["-c", "import coursekit"],
        "`coursekit --help`": ["-m", "coursekit", "--help"],
    }
    runs = [
        partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
        for arguments in (*commands.values(), ["-c", IMPORTS])
    ]
    *times, imports = side_by_side(*runs, rounds=7)
    for name, time in zip(commands, times, strict=True):
        yield at_most(
            name, shown(time), f"the four usual imports: {shown(imports)}", time / imports, 0.2
        )

    with TemporaryDirectory() as folder, running_lab(Path(folder, "workspace")) as lab:
        lesson = read(lab.root / LESSON)
        last = next(i for i, cell in enumerate(lesson.cells) if "ck.gallery." in cell.source)
        lesson.cells = lesson.cells[: last + 1]
        (lab.root / LESSON).write_text(as_text(lesson), "utf-8")
        plain = lab.write("plain.ipynb", IMPORTS, "1")
        pairs = [
            (
                until_shown(lab, LESSON, ".ck-clock:not(:empty)"),
                until_shown(lab, plain, ".jp-OutputArea-output"),
            )
            for _ in range(15)
        ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    ratio = median(a / b for a, b in pairs)  # the machine's speed drifts less within a pair
    work = "lesson 07, from a fresh kernel to its explorer"
    yield at_most(work, shown(ours), f"the same imports there: {shown(theirs)}", ratio, 1.5)
