"""Read measurements from a table, as lab software and spreadsheets save them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from coursekit.display import literal
from coursekit.errors import CoursekitError, unknown_name
from coursekit.files import WESTERN
from coursekit.identification.lab_units import factor_to_si, is_unit, stated_factor
from coursekit.identification.log_layout import (
    CLOCK,
    MISSING,
    Row,
    is_value,
    layout_of,
    names_a_time,
)
from coursekit.modelling.signals import finite_number
from coursekit.numerals import decimal_marks, is_ambiguous, is_numeral, with_point
from coursekit.tables import Table

OVERLOAD = 9.9e37  # what a SCPI instrument writes for a reading beyond its range
_WITH_UNIT = re.compile(r"[-+]?[0-9][0-9.,]*\s*[^\d\s:.,-]{1,8}")
_BRACKETS = re.compile(r"(.*?)\s*(?:\((.*)\)|\[(.*)\])\s*(.*)")
_UNBRACKETED = re.compile(r"(.+?)\s*(?:/|\sin\s)(.*)")
_DERIVATIVE = re.compile(r"d\S+\s*/\s*d(?!eg|ps)\S+")


@dataclass
class _Column:
    """One column: its heading as written, its name and unit, and its cells with their lines."""

    heading: str
    name: str
    unit: str
    cells: list[tuple[int, str]]
    is_time: bool = False

    @property
    def is_clock(self) -> bool:
        return any(":" in cell and CLOCK.fullmatch(cell) for _, cell in self.cells[:20])

    @property
    def has_numbers(self) -> bool:
        """A column of remarks has none, but one of "0.5 s" must come to the student's notice."""
        return any(is_value(cell) or _WITH_UNIT.fullmatch(cell) for _, cell in self.cells)


class Measurements(dict[str, np.ndarray]):
    """Columns by name. Displayed, it tells what was read, converted and passed over."""

    read: tuple[tuple[str, str, str], ...] = ()  # each column's name, heading and conversion
    passed_over: tuple[str, ...] = ()

    def _rows(self) -> list[tuple[str, ...]]:
        present = [row for row in self.read if row[0] in self]
        return [
            (*row, f"{len(v := self[row[0]])} from {v[0]:.6g} to {v[-1]:.6g}{_gaps(v)}")
            for row in present
        ]

    def __repr__(self) -> str:
        lines = [
            f"{name}: {heading!r}, {unit}; {values}" for name, heading, unit, values in self._rows()
        ]
        return "\n".join([*lines, *(f"passed over {text}" for text in self.passed_over)])

    def _repr_markdown_(self) -> str:
        rows = [f"| {' | '.join(map(literal, row))} |" for row in self._rows()]
        table = "\n".join(
            ["| name | heading | unit found | values in SI |", "|---|---|---|---|", *rows]
        )
        return "\n\n".join([table, *(literal(f"Passed over {text}") for text in self.passed_over)])


def read_measurements(
    path: str | Path,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    *,
    units: Mapping[str, str | float] | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> Measurements:
    """Return the columns of a CSV or .xlsx file by name, in SI units, ready for `fit`.

    The cells may be separated by commas, semicolons, tabs, bars or spaces. Titles, messages and
    blank rows are passed over, and an empty or overloaded cell becomes NaN. A unit in the header,
    in a row under it or in the title is converted where its meaning is certain. A column called
    "time" becomes "t", and times of day become seconds from the first. Display the result to see
    what was read.

    Parameters
    ----------
    path
        A file of at most 20 MB.
    columns
        Which columns to keep, and what to call each: ``{"Time": "t", "Encoder 1": "theta"}``.
    decimal
        "." or ",", for a file in which 1,234 or 1.234 could be read either way.
    units
        For any column, a unit or a factor in place of what the file says: ``{"ax": "gravity"}``.
    header
        The number of the line that names the columns, where that is in doubt.
    encoding
        Such as "cp1251", for a file that is neither Unicode nor in a Western code page.
    """
    if decimal not in (None, ".", ","):
        raise CoursekitError('decimal must be "." or ",".')
    table = Table.read(Path(path), encoding, WESTERN)
    layout = layout_of(table, Path(path).name, header)
    found = [
        _Column(
            heading,
            *_name_and_unit(heading, _at(layout.unit_row, i)),
            [(line, _at(row, i)) for line, row in layout.data],
        )
        for i, heading in enumerate(layout.header)
    ]
    _find_the_time(found)
    kept = {new: _called(old, found) for old, new in columns.items()} if columns else _all_of(found)
    settled = {
        id(kept.get(name) or _called(name, found)): unit for name, unit in (units or {}).items()
    }
    if any(not column.unit and id(column) not in settled for column in kept.values()):
        _units_from_title(layout.title, [column for column in found if column.has_numbers])
    mark = decimal or _decimal_mark([c for c in kept.values() if not c.is_clock], table.delimiter)
    result, read = Measurements(), []
    for name, column in kept.items():
        unit = settled.get(id(column), column.unit)
        factor = (
            1.0 if column.is_clock else _factor(column, unit, id(column) in settled, name == "t")
        )
        result[name] = _seconds(column) if column.is_clock else factor * _numbers(column, mark)
        told = (
            "clock, from its first reading"
            if column.is_clock
            else f"{unit}, times {factor:.6g}"
            if unit
            else "no unit"
        )
        read.append((name, column.heading, told))
    lines = [f"line {line}: {' '.join(filter(None, cells))[:60]}" for line, cells in layout.skipped]
    lines[30:] = [f"{len(lines) - 30} more lines"] * (len(lines) > 30)
    left = [
        f"column {c.heading!r}"
        for c in found
        if c.heading and all(c is not k for k in kept.values())
    ]
    result.read, result.passed_over = tuple(read), (*lines, *left)
    return result


def _gaps(values: np.ndarray) -> str:
    count = np.isnan(values).sum()
    return f", {count} of them empty or overloaded" if count else ""


def _at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _name_and_unit(heading: str, below: str) -> tuple[str, str]:
    name, unit = " ".join(heading.translate(str.maketrans("（）［］", "()[]")).split()), ""
    name = re.sub(r"(?<=\w)\(t\)", "", name)  # x(t) is a function of time
    if parts := _BRACKETS.fullmatch(name):
        name, unit = f"{parts[1]} {parts[4]}".strip() or name, parts[2] or parts[3] or ""
    elif not _DERIVATIVE.fullmatch(name) and (parts := _UNBRACKETED.fullmatch(name)):
        name, unit = parts.groups()
    return name, below.strip("()[]-") or unit


def _find_the_time(found: list[_Column]) -> None:
    """Mark the column of times: by its name, or as the only one that reads like a clock."""
    for test in (
        lambda column: column.name == "t" or column.name.lower() == "time",
        lambda column: names_a_time(column.name) and column.has_numbers,
        lambda column: column.name == "T" and column.unit.lower() in ("", "s", "ms", "sec", "min"),
        lambda column: column.is_clock,
    ):
        if times := sorted(filter(test, found), key=lambda column: column.is_clock):
            times[0].is_time = True
            return


def _all_of(found: list[_Column]) -> dict[str, _Column]:
    kept: dict[str, _Column] = {}
    for place, column in enumerate(found):
        is_plain_time = (
            re.fullmatch(r"t|time(stamp)?( run #?\d+)?", column.name, re.IGNORECASE)
            or column.is_clock
        )
        name = "t" if column.is_time and is_plain_time else column.name
        if not name and column.has_numbers and place > 0:
            raise CoursekitError(
                f"Column {place + 1} has numbers but no name in the header. Name it."
            )
        if name in kept:
            raise CoursekitError(f"Two columns are called {column.name!r}. Rename one of them.")
        if name and (column.has_numbers or column.is_time):
            kept[name] = column
    return kept


def _called(name: str, found: list[_Column]) -> _Column:
    """Return the column with this name or heading, in this very case if there is a choice."""

    def loose(text: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", text).lower().split())

    for key in (str, loose):
        matches = [
            column for column in found if key(name) in map(key, (column.name, column.heading))
        ]
        if len(matches) > 1:
            raise CoursekitError(f"Two columns are called {name!r}. Rename one of them.")
        if matches:
            return matches[0]
    raise CoursekitError(
        unknown_name("column", name, [column.name for column in found if column.name])
    )


def _units_from_title(title: list[Row], found: list[_Column]) -> None:
    """Give the columns the units that a title states, if it is plain which is whose."""
    time, *others = sorted(found, key=lambda column: not column.is_time)
    for line, (label, *cells) in title:
        text, given = " ".join([label, *cells]), [cell for cell in cells if cell]
        if (
            re.search(r"(?i)(?<![a-z])units?(?![a-z]| under)", label)
            and given
            and len(given[0]) < 20
        ):
            is_time = re.match(r"(?i)horiz|time|x(?![a-z])", label)
            if len(given) == len(meant := [time] if is_time else others):
                for column, unit in zip(meant, given, strict=True):
                    column.unit = column.unit or unit
                continue
        stated = re.findall(r"(?i)(?:units?\W+|\bin\s+|[(\[])([^\s,;.)\]]+)", text)
        for unit in (
            unit
            for unit in stated
            if is_unit(unit) and unit not in ("s", "m", "rad", "N", "V", "A")
        ):
            if bare := [column.name for column in found if not column.unit]:
                example = ", ".join(
                    f'"{name}": "{unit if name == bare[-1] else ""}"' for name in bare
                )
                raise CoursekitError(
                    f"Line {line} speaks of {unit!r}, but not for which column. Say what each is in, "
                    f"as in units={{{example}}}."
                )


def _factor(column: _Column, unit: str | float, is_settled: bool, is_time: bool) -> float:
    try:
        if not isinstance(unit, str):
            return finite_number("The factor", unit)
        return (
            stated_factor(unit)
            if is_settled
            else factor_to_si(unit, column.name, is_time or column.is_time)
        )
    except CoursekitError as error:
        raise CoursekitError(
            f"Column {column.name!r}: {error} Give its unit, or its factor to SI, as in "
            f'units={{"{column.name}": "mm"}} or units={{"{column.name}": 0.001}}.'
        ) from None


def _decimal_mark(columns: list[_Column], delimiter: str | None) -> str:
    """Tell from the numbers themselves whether the point or the comma marks decimals."""
    texts = [[cell for _, cell in column.cells if is_numeral(cell)] for column in columns]
    if len(marks := decimal_marks(cell for cells in texts for cell in cells)) == 2:
        raise CoursekitError(
            "Some numbers have a decimal point and some a decimal comma. Use one throughout."
        )
    for cells in () if marks or not delimiter else texts:
        # 1.000 is a decimal, unless it stands among whole numbers, or the file is from a land of commas.
        is_suspect = delimiter == ";" or (
            delimiter != "," and any(re.fullmatch(r"-?\d{2,3}", c) for c in cells)
        )
        for cell in (cell for cell in cells if is_ambiguous(cell) and ("," in cell or is_suspect)):
            raise CoursekitError(
                f'{cell} could be a decimal or a number of thousands. Add decimal="," or decimal=".".'
            )
    return marks.pop() if marks else "."


def _not_a(kind: str, column: _Column, line: int, cell: str) -> CoursekitError:
    return CoursekitError(
        f"Line {line}, column {column.name!r}: {cell[:30]!r} is not a {kind}. Mend or delete that line."
    )


def _numbers(column: _Column, mark: str) -> np.ndarray:
    values = []
    for line, cell in column.cells:
        if not (plain := "nan" if cell.lower() in MISSING else with_point(cell, mark)):
            raise _not_a("number", column, line, cell)
        values.append(np.nan if abs(float(plain)) >= OVERLOAD else float(plain))
    return np.array(values)


def _seconds(column: _Column) -> np.ndarray:
    """Return times of day as seconds from the first."""
    values, first = [], None
    for line, cell in column.cells:
        if not (parts := CLOCK.fullmatch(cell)) or not (
            parts["h"] or re.search("[.,]", parts["s"])
        ):
            raise _not_a("time with hours, minutes and seconds", column, line, cell)
        try:
            first = first or datetime.fromisoformat(cell)
            values.append((datetime.fromisoformat(cell) - first).total_seconds())
        except (ValueError, TypeError):  # 05/10 may be in May or October, so only the time is read
            hours = int(parts["h"] or 0)
            hours = hours % 12 + 12 * (parts["half"].upper() == "PM") if parts["half"] else hours
            values.append(
                3600 * hours
                + 60 * int(parts["m"])
                + float(with_point(parts["s"], "," if "," in parts["s"] else ".") or 0)
            )
    period = 86_400 if parts["h"] else 3600  # type: ignore[index]
    turns = np.r_[0, np.cumsum(np.diff(values) < -period / 2)]
    return np.asarray(np.round(np.array(values) + period * turns - values[0], 9))
