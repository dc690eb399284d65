"""Read and write the CSV files that lecturers open in spreadsheets."""

import csv
import re
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.files import read_text, replace_whole


@dataclass
class Table:
    """A file's rows, and how it was saved, so that it can be written back the same way."""

    rows: list[list[str]]
    delimiter: str = ","
    encoding: str = "utf-8-sig"  # the byte-order mark makes Excel read accents rightly
    newline: str = "\r\n"
    quote_all: bool = False

    @classmethod
    def read(cls, path: Path) -> "Table":
        """Read a file, whatever its delimiter and encoding."""
        text, encoding = read_text(path)
        unquoted = re.sub(r'"[^"]*"', "", text[:20_000])
        lines = [line for line in unquoted.splitlines()[:8] if line.strip()] or [""]
        # The true delimiter is in every row, where a decimal comma is only in some.
        delimiter = max(
            "\t;,|", key=lambda mark: (sum(mark in line for line in lines), lines[0].count(mark))
        )
        try:
            rows = list(csv.reader(StringIO(text.rstrip("\x1a"), newline=""), delimiter=delimiter))
        except csv.Error as error:
            raise CoursekitError(f"{path.name} is not a table: {error}.") from None
        newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\r\n")
        quote_all = bool(re.match(rf'"[^"]*"(?:{re.escape(delimiter)}"[^"]*")+[\r\n]', text))
        return cls(rows, delimiter, encoding, newline, quote_all)

    def write(self, path: Path) -> None:
        """Replace a file with these rows."""
        text = StringIO()
        quoting: int = csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL
        options = {"delimiter": self.delimiter, "lineterminator": self.newline, "quoting": quoting}
        csv.writer(text, **options).writerows(self.rows)  # type: ignore[arg-type]
        try:
            replace_whole(path, text.getvalue().encode(self.encoding, "replace"))
        except OSError as error:
            raise CoursekitError(
                f"Cannot write {path}: {error.strerror}. If a spreadsheet has it open, close it and "
                "run the command again; nothing will be graded twice."
            ) from None


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a student's words as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell


def as_number(cell: str) -> float | None:
    """Read a mark, with a decimal point or a decimal comma."""
    plain = cell.strip().lstrip("'").replace(",", ".").replace("\u2212", "-")
    return (
        float(plain) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", plain) else None
    )


def written(mark: float | None) -> str:
    """Write a mark. None, which awaits review, is an empty cell."""
    return "" if mark is None else f"{mark:.4f}".rstrip("0").rstrip(".")
