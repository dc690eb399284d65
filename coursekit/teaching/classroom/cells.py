"""Marks and names as the cells of a spreadsheet hold them."""

import math

from coursekit.numerals import with_point


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a student's words as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell


def as_number(cell: str) -> float | None:
    """Read a mark. None runs into thousands, so a comma in one is a decimal comma."""
    plain = with_point(cell, "," if "," in cell else ".")
    return float(plain) if plain and math.isfinite(float(plain)) else None


def written(mark: float | None) -> str:
    """Write a mark. None, which awaits review, is an empty cell."""
    return "" if mark is None else f"{mark:.4f}".rstrip("0").rstrip(".")
