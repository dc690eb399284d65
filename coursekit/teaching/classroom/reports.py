"""The feedback page of each student, and the report on the class."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit.teaching.classroom.assignment import Assignment
from coursekit.teaching.classroom.cells import written
from coursekit.teaching.classroom.corrections import Grades
from coursekit.teaching.classroom.marks import Row
from coursekit.teaching.classroom.results import Judged, Results

_PAGES = Environment(
    loader=PackageLoader("coursekit.teaching.classroom"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_PAGES.filters["mark"] = written
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)  # names that Windows refuses


def _page_name(student: str, alike: Counter[str]) -> str:
    plain = re.sub(r"[^\w -]", "_", student)[:50].strip()
    if plain == student and alike[student.casefold()] == 1 and not _DEVICES.fullmatch(plain):
        return f"{plain}.html"
    return f"{plain}-{sha256(student.encode()).hexdigest()[:6]}.html"


def _write(path: Path, template: str, **context: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(_PAGES.get_template(template).render(context).encode("utf-8", "replace"))


class _Tally:
    """How one exercise went. It keeps a few examples, however large the class."""

    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.mistakes: Counter[str] = Counter()
        self.examples: dict[str, dict[str, str]] = defaultdict(dict)

    def add(self, verdict: Judged) -> None:
        self.statuses[verdict.status] += 1
        if verdict.status in ("incorrect", "unreadable"):
            self.mistakes[name := verdict.mistake or "not recognised"] += 1
            if len(self.examples[name]) < 3:
                self.examples[name][verdict.answer] = verdict.message


def _histogram(totals: Sequence[float], most: float) -> list[tuple[str, int]]:
    if most <= 12 and all(float(total).is_integer() and 0 <= total <= most for total in totals):
        return [(str(mark), totals.count(mark)) for mark in range(int(most) + 1)]
    counts = Counter(max(0, min(9, int(10 * total / (most or 1) + 1e-9))) for total in totals)
    return [(f"{10 * tenth}–{10 * tenth + 10}%", counts[tenth]) for tenth in range(10)]


def write_pages(
    out: Path,
    assignment: Assignment,
    rows: Sequence[Row],
    results: Results,
    grades: Grades,
    told: list[str],
) -> None:
    """Write feedback/NAME.html for each student, and report.html."""
    tallies = {name: _Tally() for name in assignment.questions}
    alike = Counter(row.submission.student.casefold() for row in rows)
    totals, attention = [], []
    for row in rows:
        student = row.submission.student
        result, corrected = results.load(student), grades.of(student)
        cells, page = row.cells(corrected), _page_name(student, alike)
        personal = {"row": row, "result": result, "cells": cells, "corrected": corrected}
        _write(out / "feedback" / page, "feedback.html", assignment=assignment, **personal)
        for name, verdict in result.verdicts.items():
            tallies[name].add(verdict)
        if (total := cells["total"]) is not None:
            totals.append(total)
        if row.needs_a_look(corrected):
            attention.append((student, row.status(corrected), page))
    _write(
        out / "report.html",
        "report.html",
        assignment=assignment,
        count=len(rows),
        totals=totals,
        mean=round(statistics.fmean(totals or [0]), 2),
        median=statistics.median(totals or [0]),
        histogram=_histogram(totals, assignment.most),
        tallies=tallies,
        attention=attention,
        told=told,
    )
