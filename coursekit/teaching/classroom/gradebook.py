"""Fill one column of a lecturer's export from Canvas, Moodle or Blackboard."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, unknown_name
from coursekit.numerals import decimal_marks
from coursekit.tables import Table
from coursekit.teaching.classroom.cells import as_number, written
from coursekit.teaching.classroom.submissions import Submission

_PARTICIPANT = re.compile(r"[^\W\d][^\d]*?\s*(\d+)")  # "Participant 123", in any language
_GRADE = ("grade", "bewertung", "note", "calificacion", "valutazione", "cijfer", "nota")
_DECORATION = re.compile(r"\s*(\(\d+\)|(\[.*\])?\s*\|\s*\d+)$")  # "(123)", "[Total Pts: 3] |123"


def letters(text: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def spellings(name: str) -> set[str]:
    """Return the `letters` of a name with any of its words first, as in Jane Doe and Doe, Jane."""
    words = re.split(r"[\s,]+", name.strip())[:8]
    return {letters("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}


class Gradebook:
    """An exported gradebook.

    Parameters
    ----------
    path
        The export, which is never changed.
    title
        The assignment's, by which its column is found.
    column
        The column's heading, where that does not do.
    encoding
        The file's, where the guess is wrong.
    """

    def __init__(
        self, path: Path, title: str, column: str | None = None, encoding: str | None = None
    ) -> None:
        self.path, self._table = path, Table.read(path, encoding)
        self.platform, top, self._key = self._recognise()
        self._header, self._body = self._table.rows[top], self._table.rows[top + 1 :]
        self._column = self._find(column or title, is_title=not column)
        self._by_id: dict[str, list[list[str]]] = defaultdict(list)
        self._by_name: dict[str, list[list[str]]] = defaultdict(list)
        self._students = [row for row in self._body if self._id(row)]
        for row in self._students:
            self._by_id[self._id(row)].append(row)
            for name in set().union(*map(spellings, self._names(row))):
                self._by_name[name].append(row)

    def _recognise(self) -> tuple[str, int, int]:
        """Return the platform, the header's row and the column that identifies a student."""
        rows = self._table.rows
        for top, row in enumerate(rows[:10]):
            names = [letters(cell) for cell in row]
            below = [each[0].strip() for each in rows[top + 1 :] if each and each[0].strip()]
            if {"student", "id"} <= set(names):
                return "Canvas", top, names.index("id")
            if "username" in names and "identifier" not in names:
                return "Blackboard", top, names.index("username")
            if "identifier" in names:
                return "Moodle", top, names.index("identifier")
            if sum(map(bool, names)) > 2 and below and all(map(_PARTICIPANT.fullmatch, below)):
                return "Moodle", top, 0
        raise CoursekitError(
            f"{self.path.name} is not a Canvas gradebook, a Moodle grading worksheet or a Blackboard "
            "Grade Center file. Export it again, with its header."
        )

    def _find(self, wanted: str, is_title: bool) -> int:
        keys = _GRADE if is_title and self.platform == "Moodle" else (letters(wanted),)
        found = [
            i for i, name in enumerate(self._header) if name.strip() == wanted and not is_title
        ]
        found = found or [
            i
            for i, name in enumerate(self._header)
            if letters(_DECORATION.sub("", name.strip())) in keys
        ]
        if len(found) > 1:
            names = " and ".join(repr(self._header[i]) for i in found)
            raise CoursekitError(f"{self.path.name} has both {names}. Choose one with --column.")
        if not found:
            problem = unknown_name("column", wanted, self._header)
            raise CoursekitError(
                f"{self.path.name}: {problem} Name the one for the marks with --column."
            )
        return found[0]

    def _id(self, row: Sequence[str]) -> str:
        cell = row[self._key].strip().lstrip("'") if len(row) > self._key else ""
        if self.platform == "Moodle":
            return found[1] if (found := _PARTICIPANT.fullmatch(cell)) else ""
        return re.sub(r"(?<=\d)\.0$", "", cell).casefold()

    def _names(self, row: Sequence[str]) -> list[str]:
        """Return the cells that name a student, which all three platforms put first."""
        cells = [
            cell.strip()
            for i, (cell, name) in enumerate(zip(row[:6], self._header, strict=False))
            if i != self._column
            and letters(name) not in ("section", "status", "availability")
            and not _DECORATION.search(name)
        ]
        return cells + [cell.partition("@")[0] for cell in cells if "@" in cell]

    def _row(self, submission: Submission) -> list[str] | None:
        if submission.platform == self.platform:
            # Blackboard's file names may leave a piece of the title on the username.
            pieces = submission.id.casefold().split("_")
            ends = ("_".join(pieces[i:]) for i in range(len(pieces)))
            rows = next((self._by_id[end] for end in ends if end in self._by_id), [])
        else:  # one platform's numbers mean nothing on another
            rows = self._by_name.get(letters(submission.name), [])
        return rows[0] if len(rows) == 1 else None

    def sender_called(self, student: str) -> Submission:
        """Return the sender for whom a row of grades.csv stands, from its name alone."""
        name, _, number = student.rpartition("_")
        is_keyed = name and self.platform != "Blackboard" and number.casefold() in self._by_id
        return Submission(
            student, *((self.platform, number, name) if is_keyed else ("plain", student, student))
        )

    def names_of(self, submission: Submission) -> list[str]:
        """Return the names and ids under which a sender stands here."""
        return self._names(self._row(submission) or [])

    def is_late(self, submission: Submission) -> bool:
        """Tell whether Moodle's status, in English, calls a submission late."""
        cells = dict(zip(map(letters, self._header), self._row(submission) or [], strict=False))
        return self.platform == "Moodle" and bool(re.search(r"\blate\b", cells.get("status", "")))

    def _maximum(self) -> float | None:
        """Return the most that the platform allows for this assignment, if the export says."""
        if self.platform == "Blackboard":
            found = re.search(r"Total Pts:\D*([\d.,]+)", self._header[self._column])
            return as_number(found[1]) if found else None
        if self.platform == "Moodle":
            cells = [cell for row in self._students[:1] for cell in row[self._column + 1 :]]
        else:
            points = [row for row in self._body if "pointspossible" in map(letters, row)]
            cells = [cell for row in points for cell in row[self._column :]]
        return as_number(cells[0]) if cells else None

    def fill(
        self, totals: Sequence[tuple[Submission, float | None]], most: float, path: Path
    ) -> list[str]:
        """Write a copy with the marks in it, and return what the lecturer should be told."""
        marks = decimal_marks(cell for row in self._body for cell in row[self._key + 1 :])
        delimiter = self._table.delimiter
        uses_commas = bool(delimiter) and ("," in marks or (delimiter == ";" and not marks))
        matched = defaultdict(list)
        lists: dict[str, list[str]] = defaultdict(list)
        for submission, total in totals:
            if (row := self._row(submission)) is None:
                lists["Handed in, but not matched in the gradebook"].append(submission.student)
            else:
                matched[id(row)].append((submission.student, total))
        for row in self._students:
            row += [""] * (self._column + 1 - len(row))
            match matched[id(row)]:
                case []:
                    lists["In the gradebook, with no submission"].append(" ".join(row[:2]))
                case [(student, _)] if row[self._column].strip().upper() == "EX":
                    lists["Excused, so left as they were"].append(student)
                case [(student, None)]:
                    lists["Still to review, so left as they were"].append(student)
                case [(_, total)]:
                    row[self._column] = written(total).replace(".", "," if uses_commas else ".")
                case several:
                    lists["Matched to one row, so left out"] += [student for student, _ in several]
        self._table.write(path)
        told = [f"{heading}: {'; '.join(names)}." for heading, names in lists.items()]
        if (maximum := self._maximum()) is not None and abs(maximum - most) > 1e-6:
            told.append(
                f"The marks are out of {most:g}, but {self.platform} counts this out of {maximum:g}. "
                "Change one of the two before you upload."
            )
        return told
