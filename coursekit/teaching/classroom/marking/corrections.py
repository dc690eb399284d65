"""Write grades.csv, and take in whatever the lecturer has changed in it.

Each row carries a key that stands for the student and for the marks as they were written. So a
correction is a difference from that very version, however old the sheet is, and it finds its
student even if a spreadsheet has mangled the name.
"""

import codecs
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from secrets import choice
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.files import replace_whole
from coursekit.tables import Table
from coursekit.teaching.classroom.cells import as_number, as_text, written
from coursekit.teaching.classroom.judging.results import NEWER, RECORDS, Results
from coursekit.teaching.classroom.marking.hand_marks import HandMark, HandMarks
from coursekit.teaching.classroom.marking.marks import Row
from coursekit.teaching.classroom.names import letters

FORMAT = 2
KEY = "row key"
_MANGLED = re.compile(r"[?\ufffd]|^\d([.,]\d+)?E\+\d+$", re.I)
Cells = dict[str, str]
Version = dict[str, Any]  # the student, and by column: shown, automatic, out_of and stamp


class Grades:
    """grades.csv, with a record of every version of every row that was written to it."""

    def __init__(self, out: Path, encoding: str | None = None) -> None:
        self.path, self._record = out / "grades.csv", out / RECORDS / "grades.json"
        self._encoding, self._hand_marks = encoding, HandMarks(out)
        self._versions: dict[str, Version] = {}  # by key, oldest first
        try:
            stored = json.loads(self._record.read_bytes())
            if stored["format"] > FORMAT:
                raise CoursekitError(NEWER)
            if stored["format"] == 1:
                self._migrate(stored, Results(out))
            else:
                self._versions = stored["versions"]
        except (FileNotFoundError, ValueError, KeyError):
            if self.path.exists():
                raise CoursekitError(
                    f"{self.path} exists, with no record of which marks in it are yours. "
                    "Move it away, or choose another folder for --out."
                ) from None

    def _migrate(self, stored: dict[str, Any], results: Results) -> None:
        """Take over format 1, which knew neither the points nor the work behind a mark."""
        for student, marks in stored["written"].items():
            result = results.load(student)
            stamps = {name: [result.stamp(name)[0], None] for name in marks}
            columns = {name: [mark, None, None, stamps[name]] for name, mark in marks.items()}
            self._versions[_new_key()] = {"student": student, "columns": columns, "taken": {}}
            for name, mark in stored["corrections"].get(student, {}).get("cells", {}).items():
                with self._hand_marks.changing(name) as marking:
                    marking.marks[student] = HandMark(stamps.get(name, [None, None]), mark)
        self._save()

    def _keys_of(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key, version in self._versions.items():
            keys[version["student"]].append(key)
        return dict(keys)

    def _sheet(self) -> tuple[list[str], dict[str, Cells]]:
        """Return the file's columns as it is now, and its cells by student and column."""
        if not self.path.exists():
            return [], {}
        # Asked to save a CSV file, a spreadsheet offers to make a workbook of it instead.
        saved = [path for path in (self.path, self.path.with_suffix(".xlsx")) if path.exists()]
        path = max(saved, key=lambda each: each.stat().st_mtime)
        encoding = None if path.read_bytes().startswith(codecs.BOM_UTF8) else self._encoding
        rows = [row for _, row in Table.read(path, encoding, heading="student").numbered()]
        top = next((i for i, row in enumerate(rows) if "student" in map(letters, row)), None)
        if top is None:
            raise CoursekitError(f"{path} has lost its column called student. Put it back.")
        ours = {name for version in self._versions.values() for name in version["columns"]}
        ours |= {"student", "status", KEY}
        alike = {letters(name): name for name in ours}
        header = [name if name in ours else alike.get(letters(name), name) for name in rows[top]]
        lines = [dict(zip(header, row, strict=False)) for row in rows[top + 1 :]]
        known, found = self._keys_of(), dict[str, Cells]()
        # The rows whose names are whole come first, since another may be a copy of one of them.
        for cells in sorted(lines, key=lambda each: _name_in(each) not in known):
            student = self._student_of(cells, known, found, path)
            if student in found and found[student] != cells:
                raise CoursekitError(f"{path} has two rows for {student!r}. Keep one.")
            for name in ours & cells.keys() - {"student", "status", KEY}:
                if student in known and cells[name] and as_number(cells[name]) is None:
                    raise CoursekitError(
                        f"{path}: {name} of {student} is {cells[name]!r}. Make it a number, or empty."
                    )
            found[student] = cells
        return header, found

    def _student_of(
        self, cells: Cells, known: dict[str, list[str]], found: dict[str, Cells], path: Path
    ) -> str:
        name, key = _name_in(cells), cells.get(KEY, "")
        if key and key not in self._versions:
            raise CoursekitError(
                f"{path}: the {KEY} of {name} was not written by this grading. Undo the change to "
                "it. If the sheet is another assignment's, move it away."
            )
        owner = self._versions[key]["student"] if key else ""
        if owner and name != owner and name in known and not name.isdigit():
            raise CoursekitError(
                f"{path}: the row of {name} has the {KEY} of {owner}. If you sorted only some of "
                "the columns, undo that."
            )
        if owner and (name == owner or owner not in found):
            return str(owner)
        cells.pop(KEY, None)  # a row that was copied to add somebody
        # Without a key, a name can be followed only through lost zeros and accents.
        alike = [each for each in known if letters(each).lstrip("0") == letters(name).lstrip("0")]
        if name in known or (len(alike) == 1 and letters(name) and not _MANGLED.search(name)):
            return name if name in known else alike[0]
        if _MANGLED.search(name) and known.keys() - found.keys():
            raise CoursekitError(
                f"{path}: a spreadsheet has turned somebody's name into {name!r}, and the row has "
                f"no {KEY}. Type the name again, with an apostrophe before it."
            )
        return name

    def take_corrections(self) -> list[str]:
        """Keep the sheet's changed marks as hand marks, and return what is to be said of them."""
        known, told = self._keys_of(), []
        changes: dict[str, dict[str, Any]] = defaultdict(dict)
        for student, cells in self._sheet()[1].items():
            versions = [self._versions[key] for key in known.get(student, ())]
            if not versions:
                continue
            version = self._versions.get(cells.get(KEY, ""), versions[-1])
            for name, (shown, automatic, out_of, stamp) in version["columns"].items():
                typed = as_number(cells[name]) if name in cells else shown
                if typed in (shown, version["taken"].get(name, shown)):
                    continue
                earlier = [each["columns"][name][0] for each in versions if name in each["columns"]]
                if not cells.get(KEY) and typed in earlier:
                    told.append(
                        f"{name} of {student} has an earlier run's mark, in a row with no {KEY}, so "
                        "it was not taken as a correction. If it is one, type it again."
                    )
                    continue
                version["taken"][name] = typed
                # An emptied cell goes back to the grader.
                changes[name][student] = stamp, None if typed == automatic else typed, out_of
        for name, students in changes.items():
            with self._hand_marks.changing(name) as marking:
                for student, (stamp, points, out_of) in students.items():
                    old = marking.marks.get(student)
                    comment = old.comment if old and old.fits(stamp) else ""
                    marking.marks[student] = HandMark(stamp, points, out_of, comment=comment)
        self._save()
        return told

    def differs_from(self, rows: Sequence[Row]) -> bool:
        """Tell whether any total has changed since the sheet was last written."""
        last = {v["student"]: v["columns"]["total"][0] for v in self._versions.values()}
        return any(last.get(row.student, ...) != row.total for row in rows)

    def write(self, rows: Sequence[Row]) -> dict[str, float | None]:
        """Write the file. Other columns and rows stay; return the totals of those rows."""
        (header, sheet), known = self._sheet(), self._keys_of()
        ours = ["student", "status", *rows[0].marks, KEY]
        dropped = {name for version in self._versions.values() for name in version["columns"]}
        header = ours + [name for name in header if name not in {*ours, *dropped}]
        lines = [header]
        for row in rows:
            cells = sheet.pop(row.student, {}) | {"student": as_text(row.student)}
            cells["status"] = re.sub(r"([;\t]\s*)([=+@-])", r"\1'\2", as_text(row.status))
            columns = {}
            for name, mark in row.marks.items():
                cells[name] = written(mark.points if mark.refused is None else mark.refused)
                columns[name] = [as_number(cells[name]), mark.automatic, mark.out_of, mark.stamp]
            version = {"student": row.student, "columns": columns, "taken": {}}
            key = known.get(row.student, [""])[-1]
            cells[KEY] = key if self._versions.get(key) == version else _new_key()
            self._versions[cells[KEY]] = version
            lines.append([cells.get(name, "") for name in header])
        for student, cells in sheet.items():
            lines.append([(cells | {"student": as_text(student)}).get(n, "") for n in header])
        self._save()  # first, so that no key is ever unknown
        Table(lines).write(self.path)
        return {name: as_number(cells.get("total", "")) for name, cells in sheet.items() if name}

    def _save(self) -> None:
        content = json.dumps({"format": FORMAT, "versions": self._versions})
        replace_whole(self._record, content.encode())


def _name_in(cells: Cells) -> str:
    return cells.get("student", "").removeprefix("'")


def _new_key() -> str:
    """Return consonants, which no spreadsheet takes for a number, a date or a word."""
    return "".join(choice("bcdfghjkmnpqrstvwxz") for _ in range(10))
