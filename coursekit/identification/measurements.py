"""Read measurements from a CSV file, as lab software and spreadsheets save them."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from coursekit.checking.reading.units import in_si, read_unit
from coursekit.errors import CoursekitError, unknown_name
from coursekit.files import WESTERN
from coursekit.numerals import decimal_marks, is_ambiguous, is_numeral, with_point
from coursekit.tables import Table

_WITH_UNIT = re.compile(r"[-+]?[0-9][0-9.,]*\s*[^\d\s:.,-]{1,8}")
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_MISSING = {"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none"}
_HEADER = re.compile(r"(.*?)\s*(?:\((.*)\)|\[(.*)\]|/(.*)|\sin\s(.*))")
Row = tuple[int, list[str]]  # a line's number, and its cells


def read_measurements(
    path: str | Path,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> dict[str, np.ndarray]:
    """Return the columns of a CSV or .xlsx file by name, in SI units, ready for `fit`.

    The cells may be separated by commas, semicolons, tabs, bars or spaces. Titles above the
    header and blank rows are skipped, and an empty cell becomes NaN. A unit in the header, as in
    "theta (deg)", or in a row under it, is converted. A column called "time" becomes "t".

    Parameters
    ----------
    path
        A file of at most 20 MB.
    columns
        Which columns to keep, and what to call each: ``{"Time": "t", "Encoder 1": "theta"}``.
    decimal
        "." or ",", for a file in which 1,234 or 1.234 could be read either way.
    encoding
        Such as "cp1251", for a file that is neither Unicode nor in a Western code page.
    """
    if decimal not in (None, ".", ","):
        raise CoursekitError('decimal must be "." or ",".')
    rows = Table.read(Path(path), encoding, WESTERN).numbered()
    names, units, data = _split(rows, Path(path).name)
    wanted = {_key(old): new for old, new in (columns or {}).items()}
    for old in columns or ():
        if _key(old) not in map(_key, names):
            raise CoursekitError(unknown_name("column", old, filter(None, names)))
    kept = {}
    for i, name in enumerate(names):
        new = wanted.get(_key(name)) if columns else "t" if _key(name) in ("t", "time") else name
        cells = [(line, row[i] if i < len(row) else "") for line, row in data]
        if not new and not columns and any(is_numeral(cell) for _, cell in cells) and i > 0:
            raise CoursekitError(f"Column {i + 1} has numbers but no name in the header. Name it.")
        if new in kept:
            raise CoursekitError(f"Two columns are called {name!r}. Rename one of them.")
        # A column of remarks is left out, but one of "0.5 s" must come to the student's notice.
        if new and (columns or any(is_numeral(c) or _WITH_UNIT.fullmatch(c) for _, c in cells)):
            kept[new] = (cells, name, units[i])
    texts = [cell for cells, *_ in kept.values() for _, cell in cells if is_numeral(cell)]
    mark = decimal or _decimal_mark(texts)
    return {
        new: _column(cells, name, mark) * _factor(unit, name)
        for new, (cells, name, unit) in kept.items()
    }


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


def _is_patchy_data(row: list[str]) -> bool:
    """Tell whether a row has a number, and otherwise only gaps and a spreadsheet's errors."""
    rest = [cell for cell in row if not is_numeral(cell)]
    return len(rest) < len(row) and all(
        c.lower() in _MISSING or _SHEET_ERROR.match(c) for c in rest
    )


def _split(rows: list[Row], file: str) -> tuple[list[str], list[str], list[Row]]:
    """Return the columns' names, their units, and the rows of data."""
    is_data = [sum(map(is_numeral, row)) > 1 for _, row in rows]
    # A title may hold numbers too, so the data starts with the first two such rows in a row.
    first = next((i for i in range(len(rows) - 1) if is_data[i] and is_data[i + 1]), None)
    if first is None:
        raise CoursekitError(f"{file} has no rows with a time and a measurement side by side.")
    while first and _is_patchy_data(rows[first - 1][1]):
        first -= 1
    above = [row for _, row in rows[:first] if sum(map(bool, row)) > 1]
    if not above:
        raise CoursekitError(
            f'{file} has no header. Add a line that names the columns, such as "t (s),theta (rad)".'
        )
    header, unit_row = above[-1], []
    if len(above) > 1 and len(above[-2]) == len(header) and _are_units(header):
        header, unit_row = above[-2], header
    names, units = [], []
    for i, cell in enumerate(header):
        cell = cell.lstrip("#").translate(str.maketrans("（）［］", "()[]"))
        parts = _HEADER.fullmatch(cell := " ".join(cell.split()))
        names.append(parts[1] if parts else cell)
        unit = next(filter(None, parts.groups()[1:]), "") if parts else ""
        units.append((unit_row[i].strip("()[]-") if unit_row else "") or unit)
    data = [
        (line, row)
        for line, row in rows[first:]
        if row != header and (_SHEET_ERROR.match(row[0]) or not row[0].startswith("#"))
    ]
    for line, row in data:
        if any(row[len(header) :]):
            raise CoursekitError(
                f"Line {line} has {len(row)} cells, but the header has {len(header)}. If commas mark "
                "both decimals and columns, save the file with semicolons between the columns."
            )
    return names, units, data


def _are_units(row: list[str]) -> bool:
    try:
        units = [read_unit(cell.strip("()[]")) for cell in row if cell != "-"]
    except CoursekitError:
        return False
    return any("second" in name or name == "minute" for unit in units for name in unit)


def _decimal_mark(texts: list[str]) -> str:
    """Tell from the numbers themselves whether the point or the comma marks decimals."""
    marks = decimal_marks(texts)
    if len(marks) == 2:
        raise CoursekitError(
            "Some numbers have a decimal point and some a decimal comma. Use one throughout."
        )
    if marks or not (
        doubtful := next((text for text in texts if "," in text and is_ambiguous(text)), None)
    ):
        return marks.pop() if marks else "."
    raise CoursekitError(
        f'{doubtful} could be a decimal or a number of thousands. Add decimal="," or decimal=".".'
    )


def _column(cells: list[tuple[int, str]], name: str, mark: str) -> np.ndarray:
    values = []
    for line, cell in cells:
        if cell.lower() in _MISSING:
            values.append(np.nan)
        elif plain := with_point(cell, mark):
            values.append(float(plain))
        else:
            raise CoursekitError(
                f"Line {line}, column {name!r}: {cell[:30]!r} is not a number. Mend or delete that line."
            )
    return np.array(values)


def _factor(unit: str, name: str) -> float:
    try:
        return in_si(read_unit("" if unit == "-" else unit))
    except CoursekitError as error:
        raise CoursekitError(
            f"Column {name!r}: {error} Change it in the header, or leave the column out."
        ) from None
