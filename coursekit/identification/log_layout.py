"""Find the block of numbers in a log, and the header above it.

The data's shape is the commonest set of columns that hold values. A header is a row with words in
all of those columns. Of the headers with data under them, the one that names a time is taken.
"""

import re
from collections import Counter
from dataclasses import dataclass

from coursekit.errors import CoursekitError
from coursekit.identification.lab_units import is_unit
from coursekit.numerals import is_numeral
from coursekit.tables import SPACES, Table

Row = tuple[int, list[str]]  # a line's number, and its cells
MISSING = {"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none"}
CLOCK = re.compile(
    r"(?:(?P<date>\d{1,4}[-./]\d\d?[-./]\d{1,4}),?[T ]+)?(?:(?P<h>\d+):(?=\d\d:))?(?P<m>\d\d?):"
    r"(?P<s>\d\d(?:[.,]\d+)?) ?(?P<half>[AP]M)?(?P<zone>Z|[-+]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(?i:(?<![a-z])(time|timestamp|zeit|temps|tiempo|tijd|tempo)(?![a-z]))|^t(?![^\s(\[/_])"
)
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_STAMP = re.compile(r"^\d\d:\d\d:\d\d\.\d+ -> *")  # what a serial monitor puts before each line


@dataclass
class Layout:
    """The parts of a log. `skipped` has every line that is none of the others."""

    header: list[str]
    unit_row: list[str]
    data: list[Row]
    title: list[Row]
    skipped: list[Row]


def names_a_time(cell: str) -> bool:
    """Tell whether a heading is that of the time."""
    return bool(_TIME.search(cell))


def is_value(cell: str) -> bool:
    """Tell whether a cell holds a number or a time of day."""
    return is_numeral(cell) or bool(CLOCK.fullmatch(cell))


def _shape(row: list[str]) -> frozenset[int]:
    return frozenset(i for i, cell in enumerate(row) if is_value(cell))


def _cleaned(table: Table) -> tuple[list[Row], set[int]]:
    """Return the rows without their stamps and comment marks, and the lines that were comments."""
    rows, comments = [], set()
    for line, cells in table.numbered():
        cells = cells[2:] if cells[1:2] == ["->"] else [_STAMP.sub("", cells[0]), *cells[1:]]
        if (
            cells
            and cells[0].startswith(("#", "%"))
            and not _SHEET_ERROR.match(cells[0])
            and cells[0].lower() not in MISSING
        ):
            comments.add(line)
            bare = cells[0].lstrip("#% ")
            cells = [bare, *cells[1:]][not bare and table.delimiter == SPACES :]
        rows += [(line, cells)] * any(cells)
    return rows, comments


def layout_of(table: Table, file: str, header_line: int | None = None) -> Layout:
    """Return the parts of a log, or say why they cannot be told apart."""
    rows, comments = _cleaned(table)
    shapes = [
        frozenset() if line in comments or line <= (header_line or 0) else _shape(cells)
        for line, cells in rows
    ]
    # A title's rows hold numbers too, but mostly after a word.
    counts = Counter(shape for shape in reversed(shapes) if len(shape) > 1)
    columns = max(counts, key=lambda shape: counts[shape] * (1 + (0 in shape)), default=frozenset())
    is_data = [len(shape & columns) > 1 and min(columns) in shape for shape in shapes]
    if sum(is_data) < 2:
        raise CoursekitError(f"{file} has no rows with a time and a measurement side by side.")

    def is_wordy(cells: list[str]) -> bool:
        words = [cells[i] for i in columns if i < len(cells) and cells[i].lower() not in MISSING]
        return (
            len(words) >= min(2, len(columns) - 1)
            and len(cells) > 1
            and not any(is_value(w) or _SHEET_ERROR.match(w) for w in words)
        )

    last = len(is_data) - is_data[::-1].index(True)
    wordy = [i for i in range(last) if is_wordy(rows[i][1])]
    # A scope numbers its channels, so that only the row of units under them shows a header.
    wordy += [
        i - 1
        for i in wordy
        if i > 0 and i - 1 not in wordy and len(rows[i - 1][1]) == len(rows[i][1])
        if all(map(is_unit, rows[i][1])) and len(set(rows[i][1])) < len(rows[i][1])
    ]
    wordy = [i for i in sorted(wordy) if header_line in (None, rows[i][0])]
    top = _header_among(wordy, rows, is_data, file)
    header, below = rows[top][1], rows[top + 1][1]
    has_units = not is_data[top + 1] and len(below) > 1 and _are_units(below)
    found = Layout(header, below * has_units, [], rows[:top], rows[:top])
    for (line, cells), shape in zip(
        rows[top + 1 + has_units :], shapes[top + 1 + has_units :], strict=True
    ):
        is_spoilt = any(map(_SHEET_ERROR.match, cells))
        if line not in comments and (shape & columns or is_spoilt):
            found.data.append((line, cells))
        elif (
            cells not in (header, found.unit_row)
            and line not in comments
            and is_wordy(cells)
            and any(map(names_a_time, cells))
        ):
            raise CoursekitError(
                f"Line {line} of {file} begins a second table. Give each its own file."
            )
        else:
            found.skipped.append((line, cells))
    _check_widths(found, table.delimiter)
    return found


def _are_units(cells: list[str]) -> bool:
    return any(is_unit(cell.strip("()[]")) for cell in cells) and not any(map(names_a_time, cells))


def _header_among(wordy: list[int], rows: list[Row], is_data: list[bool], file: str) -> int:
    if not wordy:
        raise CoursekitError(
            f'{file} has no header. Add a line that names the columns, such as "t (s),theta (rad)".'
        )
    names = [i for i in wordy if not (i - 1 in wordy and _are_units(rows[i][1]))]
    # Of several rows of words above one block of numbers, the last is its header.
    untimed = list({is_data.index(True, i): i for i in names}.values())
    timed = [i for i in untimed if any(map(names_a_time, rows[i][1]))]
    rivals = [i - 1 for i in untimed[:1] if i - 1 in names and names_a_time(rows[i - 1][1][0])]
    if not timed and len({tuple(rows[i][1]) for i in (*rivals, *untimed)}) > 1:
        first, second = (rows[i][0] for i in [*rivals, *untimed][:2])
        raise CoursekitError(
            f"The header of {file} may be line {first} or line {second}. Choose, as in header={first}."
        )
    top = (timed or untimed)[0]
    if not timed and sum(is_data[:top]) > 1:
        raise CoursekitError(
            f"{file} has numbers above the words on line {rows[top][0]}. If those are its header, "
            f"add header={rows[top][0]}. If not, add a line that names the columns."
        )
    return top


def _check_widths(found: Layout, delimiter: str | None) -> None:
    width = len(found.header)
    for line, cells in found.data:
        if any(cells[width:]):
            raise CoursekitError(
                f"Line {line} has {len(cells)} cells, but the header has {width}. If commas mark "
                "both decimals and columns, save the file with semicolons between the columns."
            )
        if delimiter == SPACES and len(cells) < width:  # nothing shows which cell is missing
            raise CoursekitError(
                f"Line {line} has {len(cells)} cells, but the header has {width} words. Give each "
                "column a name of one word, and write nan for a gap."
            )
