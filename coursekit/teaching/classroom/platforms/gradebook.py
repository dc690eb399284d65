"""Fill one column of a lecturer's export from Canvas, Moodle, Blackboard or Brightspace."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from coursekit.errors import CoursekitError, unknown_name
from coursekit.numerals import decimal_marks
from coursekit.tables import Table
from coursekit.teaching.classroom.cells import as_number, written
from coursekit.teaching.classroom.names import letters, spellings
from coursekit.teaching.classroom.platforms.submissions import Submission
from coursekit.teaching.classroom.setting.lateness import Arrival

Line = list[str]
_PARTICIPANT = re.compile(r"([^\W\d][^\d]*?)\s*(\d+)")  # "Participant 123", in any language
_GRADE = ("grade", "bewertung", "note", "calificacion", "valutazione", "cijfer", "nota")
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep")
# What follows a title: "(123)", "[Total Pts: 3] |123", or "Points Grade <Numeric MaxPoints:3>"
_DECORATION = re.compile(r"\s*(\(\d+\)|(\[.*\])?\s*\|\s*\d+|Points Grade\s*(<.*>)?)$")
_IDENTITY = re.compile(
    r"student|(last|first|user)name|id|sis(user|login)id|integrationid|rootaccount|section"
    r"|studentid|orgdefinedid|endoflineindicator"
)
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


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
        self._headings = [letters(name) for name in self._header]
        self._column = self._find(column or title, is_title=not column)
        self._by_id: dict[str, list[Line]] = defaultdict(list)
        self._by_name: dict[str, list[Line]] = defaultdict(list)
        self._by_group: dict[str, list[Line]] = defaultdict(list)
        self._students = [row for row in self._body if self._id(row)]
        for row in self._students:
            self._by_id[self._id(row)].append(row)
            for name in set().union(*map(spellings, self._names(row))):
                self._by_name[name].append(row)
            for heading, cell in self._cells(row).items() if self.platform == "Moodle" else ():
                if heading in _GROUP and letters(cell):
                    self._by_group[letters(cell)].append(row)

    def _recognise(self) -> tuple[str, int, int]:
        """Return the platform, the header's row and the column that identifies a student."""
        rows = self._table.rows
        for top, row in enumerate(rows[:10]):
            names = [letters(cell) for cell in row]
            below = [each[0].strip() for each in rows[top + 1 :] if each and each[0].strip()]
            if {"student", "id"} <= set(names) or names[:3] == ["lastname", "firstname", "id"]:
                return "Canvas", top, names.index("id")
            keys = [name for name in ("username", "orgdefinedid") if name in names]
            if keys and {"endoflineindicator", "orgdefinedid"} & set(names):
                return "Brightspace", top, names.index(keys[0])
            if "username" in names and "identifier" not in names:
                return "Blackboard", top, names.index("username")
            if "identifier" in names:
                return "Moodle", top, names.index("identifier")
            if sum(map(bool, names)) > 2 and below and all(map(_PARTICIPANT.fullmatch, below)):
                return "Moodle", top, 0
        raise CoursekitError(
            f"{self.path.name} is not a Canvas gradebook, a Moodle grading worksheet, a Blackboard "
            "Grade Center file or Brightspace's grades. Export it again, with its header."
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

    def _id(self, row: Line) -> str:
        cell = row[self._key].strip().lstrip("'#") if len(row) > self._key else ""
        if self.platform == "Moodle":
            return found[2] if (found := _PARTICIPANT.fullmatch(cell)) else ""
        return re.sub(r"(?<=\d)\.0$", "", cell).casefold()

    def _cells(self, row: Line) -> dict[str, str]:
        return {name: cell.strip() for name, cell in zip(self._headings, row, strict=False)}

    def _names(self, row: Line) -> list[str]:
        """Return the cells that name a student, which every platform puts first."""
        cells = [
            cell.strip().lstrip("#")
            for cell, name in zip(row[: min(6, self._column)], self._header, strict=False)
            if letters(name) not in ("section", "status", "availability", *_GROUP)
            and not _DECORATION.search(name)
        ]
        named = self._cells(row)
        if "lastname" in named and "firstname" in named:
            cells.append(f"{named['lastname']}, {named['firstname']}")
        return cells + [cell.partition("@")[0] for cell in cells if "@" in cell]

    def _called(self, name: str) -> list[Line]:
        return self._by_name.get(letters(name), [])

    def _with_both(self, name: str, number: str) -> list[Line]:
        """Return the row that has this id, if it bears this name too."""
        return [row for row in self._by_id.get(number, []) if row in self._called(name)]

    def _rows(self, submission: Submission) -> list[Line]:
        """Return the row of a sender, or the rows of a group's members."""
        if submission.members:
            return [rows[0] for rows in map(self._called, submission.members) if len(rows) == 1]
        name, number = submission.name, submission.id.casefold()
        if letters(name) in self._by_group:
            return self._by_group[letters(name)]
        if submission.platform != self.platform:  # one platform's numbers mean nothing on another
            rows = self._called(name)
        elif (
            self.platform == "Moodle"
        ):  # a group's number is no participant's, so the name must fit
            rows = self._with_both(name, number) or [
                row
                for row in self._by_id.get(number, [])
                if letters(row[self._key]) == letters(name + number)  # marked blind
                or letters(name).endswith(letters(row[self._key + 1]) or "?")  # "Team A-Jane Doe"
            ]
        elif self.platform == "Brightspace":  # the zip's number is not in the export
            login, *rest = name.replace(" - ", " ").split()
            with_login = [
                r for r in self._students if r[self._key].lstrip("#") == login and rest[1:]
            ]
            rows = self._called(name) or with_login
        elif self.platform == "Canvas" and (rival := submission.last.rival):
            plain, group = sorted([(name, number), rival], key=lambda reading: len(reading[0]))
            rows = self._with_both(*plain) or self._by_id.get(group[1], [])
        else:  # Blackboard's file names may leave a piece of the title on the username
            pieces = number.split("_")
            ends = ("_".join(pieces[i:]) for i in range(len(pieces)))
            rows = next((self._by_id[end] for end in ends if end in self._by_id), [])
        return rows if len(rows) == 1 else []

    def sender_called(self, student: str) -> Submission:
        """Return the sender for whom a row of grades.csv stands, from its name alone."""
        name, _, number = student.rpartition("_")
        is_keyed = name and self.platform != "Blackboard" and number.casefold() in self._by_id
        return Submission(
            student, *((self.platform, number, name) if is_keyed else ("plain", student, student))
        )

    def names_of(self, submission: Submission) -> list[str]:
        """Return the names and ids under which a sender stands here."""
        return [name for row in self._rows(submission) for name in self._names(row)]

    @property
    def tells_lateness(self) -> bool:
        """Whether this is a Moodle worksheet in English."""
        return self.platform == "Moodle" and {"identifier", "status"} <= set(self._headings)

    def arrival(self, submission: Submission) -> Arrival:
        """Return what Moodle's status says, as in "Submitted for grading - 2 days 3 hours late"."""
        status = "".join(self._cells(row).get("status", "") for row in self._rows(submission)[:1])
        spans = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", status)
        # It leaves out what is smaller than its two units, so "1 day" is a little more than one.
        seconds = sum(int(count) * _SECONDS[unit] for count, unit in spans) + 0.5
        is_late = bool(re.search(r"\blate\b", status))
        return Arrival(is_late, overdue=timedelta(seconds=seconds) if is_late and spans else None)

    def _points_possible(self) -> list[Line]:
        return [row for row in self._body if "pointspossible" in map(letters, row)]

    def _maximum(self) -> float | None:
        """Return the most that the platform allows for this assignment, if the export says."""
        if self.platform in ("Blackboard", "Brightspace"):
            found = re.search(r"(?:Total Pts|MaxPoints):\D*([\d.,]+)", self._header[self._column])
            return as_number(found[1]) if found else None
        if self.platform == "Moodle":
            cells = [cell for row in self._students[:1] for cell in row[self._column + 1 :]]
        else:
            cells = [cell for row in self._points_possible() for cell in row[self._column :]]
        return as_number(cells[0]) if cells else None

    def outputs(self, out: Path) -> tuple[Path, Path]:
        """Return the paths of the whole export with the marks in it, and of the file to upload."""
        stem, suffix = self.path.stem, self.path.suffix
        as_text = suffix if self._table.delimiter else ".csv"
        return out / f"{stem}-filled{suffix}", out / f"{stem}-upload{as_text}"

    def fill(
        self, totals: Sequence[tuple[Submission, float | None]], most: float, out: Path
    ) -> list[str]:
        """Write the `outputs`, and return what the lecturer should be told."""
        marks = decimal_marks(cell for row in self._body for cell in row[self._key + 1 :])
        delimiter = self._table.delimiter
        uses_commas = bool(delimiter) and ("," in marks or (delimiter == ";" and not marks))
        matched, filled = defaultdict(list), []
        lists: dict[str, list[str]] = defaultdict(list)
        for submission, total in totals:
            for row in (rows := self._rows(submission)):
                matched[id(row)].append((submission.student, total))
            if heading := self._doubt_about(submission, rows):
                lists[heading].append(submission.student)
        for row in self._students:
            row += [""] * (self._column + 1 - len(row))
            match matched[id(row)]:
                case []:
                    lists["In the gradebook, with no submission"].append(" ".join(row[:2]))
                case [(student, _)] if row[self._column].strip().upper() == "EX":
                    lists["Excused, so left as they were"].append(student)
                case [(student, None)]:
                    lists["Still to review, so left as they were"].append(student)
                case [(student, float() | int() as total)] if not 0 <= total <= most + 1e-4:
                    lists[f"Not within 0 to {most:g}, so left as they were"].append(student)
                case [(_, total)]:
                    row[self._column] = written(total).replace(".", "," if uses_commas else ".")
                    filled.append(row)
                case several:
                    lists["Matched to one row, so left out"] += [student for student, _ in several]
        whole, upload = self.outputs(out)
        self._table.write(whole)
        self._write_upload(filled, upload)
        told = [
            f"{heading}: {'; '.join(dict.fromkeys(names))}." for heading, names in lists.items()
        ]
        if (maximum := self._maximum()) is not None and abs(maximum - most) > 1e-6:
            told.append(
                f"The marks are out of {most:g}, but {self.platform} counts this out of {maximum:g}. "
                "Change one of the two before you upload."
            )
        told.append(f"Upload {upload.name}: it holds these marks and no others.")
        if self.platform == "Moodle":
            told[-1] += (
                " Moodle skips rows that were graded after the worksheet was downloaded. So to upload"
                " corrections, download a fresh worksheet and grade again, or tick the box that"
                " allows more recent records to be overwritten."
            )
        return told

    def _doubt_about(self, submission: Submission, rows: list[Line]) -> str:
        if not rows:
            return "Handed in, but not matched in the gradebook"
        if len(rows) < len(submission.members):
            return "Groups of which some member is not in the gradebook"
        is_named = submission.platform == self.platform == "Canvas" and submission.name != "anon"
        readings = [submission.name, *(submission.last.rival or ())[:1]]
        if (
            is_named
            and not submission.members
            and all(rows[0] not in self._called(n) for n in readings)
        ):
            return "Matched by id, but named otherwise. If a group, list its members under [groups]"
        return ""

    def _write_upload(self, filled: list[Line], path: Path) -> None:
        """Write only what is new. A platform takes any other cell, however old, as a change."""
        kept = [
            i
            for i, name in enumerate(self._headings)
            if i == self._column or self.platform == "Moodle" or _IDENTITY.fullmatch(name)
        ]
        rows = [self._header, *self._points_possible(), *filled]
        lines = [[row[i] if i < len(row) else "" for i in kept] for row in rows]
        table = self._table
        (Table(lines, table.delimiter, table.encoding) if table.delimiter else Table(lines)).write(
            path
        )
