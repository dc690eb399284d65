"""Write grades.csv, and keep whatever the lecturer has changed in it since the last run."""

import codecs
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.files import replace_whole
from coursekit.tables import Table
from coursekit.teaching.classroom.cells import as_number, as_text, written
from coursekit.teaching.classroom.gradebook import letters
from coursekit.teaching.classroom.marks import Row
from coursekit.teaching.classroom.results import FORMAT, RECORDS


class Grades:
    """grades.csv, with a record of what was last written to it: a difference is a correction."""

    def __init__(self, out: Path, encoding: str | None = None) -> None:
        self._encoding = encoding
        self.path, self._record = out / "grades.csv", out / RECORDS / "grades.json"
        self._stored: dict[str, Any] = {
            "format": FORMAT,
            "written": {},
            "corrections": {},
            "digests": {},
        }
        try:
            self._stored = json.loads(self._record.read_bytes())
        except (FileNotFoundError, ValueError):
            if self.path.exists():
                raise CoursekitError(
                    f"{self.path} exists, with no record of which marks in it are yours. "
                    "Move it away, or choose another folder for --out."
                ) from None
        if self._stored["format"] > FORMAT:
            raise CoursekitError("A newer release graded into this folder. Upgrade the workbook.")
        self._edited()  # a fault in it should show before the grading, not after

    def of(self, student: str) -> dict[str, float]:
        """Return a student's corrected cells."""
        return dict(self._stored["corrections"].get(student, {}).get("cells", {}))

    def _edited(self) -> tuple[list[str], dict[str, dict[str, str]]]:
        """Return the file's columns as it is now, and its cells by student and column."""
        if not self.path.exists():
            return [], {}
        # Asked to save a CSV file, a spreadsheet offers to make a workbook of it instead.
        saved = [path for path in (self.path, self.path.with_suffix(".xlsx")) if path.exists()]
        path = max(saved, key=lambda each: each.stat().st_mtime)
        is_ours = path.read_bytes().startswith(codecs.BOM_UTF8)
        rows = [row for _, row in Table.read(path, None if is_ours else self._encoding).numbered()]
        top = next((i for i, row in enumerate(rows) if "student" in map(letters, row)), None)
        if top is None:
            raise CoursekitError(f"{path} has lost its column called student. Put it back.")
        known = self._stored["written"]
        columns = {letters(name): name for cells in known.values() for name in cells}
        columns |= {"student": "student", "status": "status"}
        header = [columns.get(letters(name), name) for name in rows[top]]
        # A spreadsheet may drop leading zeros, and accents that its encoding lacks.
        alike = {letters(student).lstrip("0"): student for student in known}
        found: dict[str, dict[str, str]] = {}
        for row in rows[top + 1 :]:
            cells = dict(zip(header, row, strict=False))
            typed = cells.get("student", "").removeprefix("'")
            student = typed if typed in known else alike.get(letters(typed).lstrip("0"), typed)
            if student in found and found[student] != cells:
                raise CoursekitError(f"{path} has two rows for {student!r}. Keep one.")
            for name in known.get(student, ()):
                if (text := cells.get(name, "")).strip() and as_number(text) is None:
                    raise CoursekitError(
                        f"{path}: {name} of {student} is {text!r}. Make it a number, or empty."
                    )
            found[student] = cells
        return header, found

    def _learn(self, row: Row, cells: dict[str, str]) -> None:
        student, corrected = row.submission.student, self.of(row.submission.student)
        before = dict(corrected)
        last = self._stored["written"].get(student, {})
        for name in (name for name in [*row.marks, "total"] if name in last and name in cells):
            if (mark := as_number(cells[name])) != last[name]:
                corrected.pop(name, None)  # an emptied cell goes back to the grader
                if mark is not None and mark != row.cells(corrected)[name]:
                    corrected[name] = mark
        if corrected != before:
            digest = self._stored["digests"][student]
            self._stored["corrections"][student] = {"cells": corrected, "digest": digest}

    def update(self, rows: Sequence[Row], exercises: Sequence[str]) -> dict[str, float | None]:
        """Write the file. Other columns and rows stay; return the totals of those rows."""
        header, edited = self._edited()
        ours = ["student", "status", "total", *exercises]
        dropped = {name for cells in self._stored["written"].values() for name in cells}
        header = ours + [name for name in header if name not in {*ours, *dropped}]
        for row in rows:
            self._learn(row, edited.get(row.submission.student, {}))
        self._save()
        lines = [header]
        for row in rows:
            student, corrected = row.submission.student, self.of(row.submission.student)
            status, cells = row.status(corrected), row.cells(corrected)
            if corrected and self._stored["corrections"][student]["digest"] != row.digest:
                status += " before it was graded anew"
            line = edited.pop(student, {}) | {name: written(mark) for name, mark in cells.items()}
            line |= {"student": as_text(student), "status": as_text(status)}
            lines.append([line.get(name, "") for name in header])
            self._stored["written"][student] = {name: as_number(line[name]) for name in cells}
            self._stored["digests"][student] = row.digest
        lines += [[cells.get(name, "") for name in header] for cells in edited.values()]
        Table(lines).write(self.path)
        self._save()
        return {
            student: as_number(cells.get("total", ""))
            for student, cells in edited.items()
            if student
        }

    def _save(self) -> None:
        replace_whole(self._record, json.dumps(self._stored).encode())
