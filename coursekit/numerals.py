"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

_NUMERAL = re.compile(r"[-+]?(?:[0-9][0-9.,]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def _bare(text: str) -> str:
    """Drop spaces after a sign or between thousands, and a spreadsheet's mark for text."""
    ungrouped = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", text.strip())
    return re.sub(r"^([-+]) +", r"\1", ungrouped.replace("\u2212", "-").removeprefix("'"))


def is_numeral(text: str) -> bool:
    """Tell whether a text looks like a number, whichever its decimal mark."""
    return bool(_NUMERAL.fullmatch(_bare(text)))


def is_ambiguous(text: str) -> bool:
    """Tell whether a numeral, such as 1,234, could be a decimal or a number of thousands."""
    return bool(_EITHER_WAY.fullmatch(_bare(text)))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return the decimal marks that these numerals prove: 0,5 and 1.234.567 both prove ","."""
    proved = set()
    for text in texts:
        marks = re.findall("[.,]", text)
        if marks and is_numeral(text) and not is_ambiguous(text):
            is_grouping = marks.count(marks[-1]) > 1
            proved.add(_other(marks[-1]) if is_grouping else marks[-1])
    return proved


def _other(mark: str) -> str:
    return "." if mark == "," else ","


def with_point(text: str, mark: str) -> str | None:
    """Rewrite a numeral whose decimal mark is `mark` as Python reads it. None if it is not one."""
    text, group = _bare(text), _other(mark)
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:\{group}[0-9]{{3}})+"
    fits = re.fullmatch(rf"[-+]?(?:{whole})(?:\{mark}[0-9]*)?(?:[eE][-+]?[0-9]+)?", text)
    return text.replace(group, "").replace(mark, ".") if fits and is_numeral(text) else None
