"""Read a table as spreadsheets and instruments save it, and write it back the same way."""

import codecs
import csv
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.files import MAX_BYTES, WORLDWIDE, decode, read_bytes, replace_whole
from coursekit.numerals import is_numeral

Record = tuple[int, list[str], str]  # the line on which a row ends, its cells, and its text
SPACES = " "  # as a delimiter: any run of white space


@dataclass
class Table:
    """Rows of text from a CSV or .xlsx file. Change `rows` in place, and `write` them back.

    Attributes
    ----------
    delimiter, encoding
        How the text was saved. A workbook has no delimiter.
    """

    rows: list[list[str]]
    delimiter: str | None = ","
    encoding: str = "utf-8-sig"  # the byte-order mark makes Excel read accents rightly
    _raw: bytes = b""
    _records: list[Record] = field(default_factory=list)

    @classmethod
    def read(
        cls,
        path: Path,
        encoding: str | None = None,
        likely: Sequence[str] = WORLDWIDE,
        heading: str = "",
    ) -> "Table":
        """Read a text file with any usual delimiter, or the sheet at which a workbook opens.

        If one `heading` is known, its line alone decides the delimiter.
        """
        raw, delimiter = read_bytes(path), None
        if raw.startswith(b"PK\x03\x04"):
            records = _sheet_records(raw, path.name)
        else:
            text, encoding = decode(raw, path.name, encoding, likely)
            titles = heading and re.search(rf"(?im)^.*\b{heading}\b.*$", text[:20_000])
            delimiter = _delimiter(titles[0] if titles else text[:20_000])
            records = list(_records(text, delimiter))
        return cls(
            [list(cells) for _, cells, _ in records], delimiter, encoding or "", raw, records
        )

    def numbered(self) -> list[tuple[int, list[str]]]:
        """Return each row that is not blank, with its line in the file and its cells trimmed."""
        trimmed = ((line, [cell.strip() for cell in cells]) for line, cells, _ in self._records)
        return [(line, cells) for line, cells in trimmed if any(cells)]

    def write(self, path: Path) -> None:
        """Replace a file with these rows. A row that has not changed keeps its very bytes."""
        content = self._as_text() if self.delimiter else self._as_workbook()
        try:
            replace_whole(path, content)
        except OSError as error:
            raise CoursekitError(
                f"Cannot write {path}: {error.strerror}. If a spreadsheet has it open, close it and "
                "run the command again; nothing will be graded twice."
            ) from None

    def _as_text(self) -> bytes:
        lines = []
        for i, row in enumerate(self.rows):
            _, was, text = self._records[i] if i < len(self._records) else (0, None, "\r\n")
            if row != was:
                body = text.rstrip("\r\n")
                all_quoted = bool(was) and body == self._joined(was, csv.QUOTE_ALL)
                # Another locale's spreadsheet would start a new cell at a bare semicolon.
                all_quoted |= was is None and bool(re.search("[;\t]", "".join(row)))
                quoting = csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL
                text = self._joined(row, quoting) + text[len(body) :]
            lines.append(text)
        if self._raw.startswith(codecs.BOM_UTF16_BE):  # Python would write the other byte order
            return codecs.BOM_UTF16_BE + "".join(lines).encode("utf-16-be")
        return "".join(lines).encode(self.encoding)

    def _joined(self, row: Any, quoting: Any) -> str:
        csv.writer(text := StringIO(), delimiter=self.delimiter or ",", quoting=quoting).writerow(
            row
        )
        return text.getvalue().removesuffix("\r\n")

    def _as_workbook(self) -> bytes:
        book = _workbook(self._raw, values=False)
        for (line, was, _), row in zip(self._records, self.rows, strict=True):
            for i, cell in enumerate(row):
                if cell != (was[i] if i < len(was) else ""):
                    book.active.cell(line, i + 1, float(cell) if is_numeral(cell) else cell)
        book.save(content := BytesIO())
        return content.getvalue()


def _records(text: str, delimiter: str) -> Iterator[Record]:
    lines = StringIO(text, newline="").readlines()
    if delimiter == SPACES:  # a unit in brackets stays with its name
        for number, line in enumerate(lines, start=1):
            yield number, re.findall(r"\S+(?: +[(\[][^)\]]*[)\]])?", line), line
        return
    reader, done = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            yield reader.line_num, cells, "".join(lines[done : reader.line_num])
            done = reader.line_num
    except csv.Error:
        raise CoursekitError(f"Line {done + 1} has a quotation mark that never closes.") from None


def _delimiter(text: str) -> str:
    """Return the mark that splits the most rows. A comma may be a decimal one, so it comes late."""

    def splits(cells: list[str], mark: str) -> bool:
        return (sum(map(is_numeral, cells)) if mark == SPACES else len(cells)) > 1

    counts = {
        mark: sum(splits(cells, mark) for _, cells, _ in _records(text, mark))
        for mark in ("\t", ";", "|", ",", SPACES)
    }
    return next(mark for mark, count in counts.items() if count >= 0.8 * max(counts.values()))


def _workbook(raw: bytes, values: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles, which are of no use here
        return openpyxl.load_workbook(BytesIO(raw), read_only=values, data_only=values)


def _sheet_records(raw: bytes, name: str) -> list[Record]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(BytesIO(raw)).filelist) > 5 * MAX_BYTES:
            raise CoursekitError(f"{name} unpacks to more than 100 MB. Keep a shorter part of it.")
        sheet = _workbook(raw, values=True).active
        sheet.reset_dimensions()  # some programs state them wrongly
        return [
            (line, ["" if value is None else str(value) for value in values], "")
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1)
        ]
    except CoursekitError:
        raise
    except Exception:  # a damaged or foreign archive fails in many ways
        raise CoursekitError(f"{name} is not an .xlsx workbook. Save it as CSV or .xlsx.") from None
