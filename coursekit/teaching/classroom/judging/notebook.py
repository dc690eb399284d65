"""Read a handed-in notebook: its cells as the student saved them."""

import json
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.platforms.submissions import NOTEBOOK, File, Submission

MAX_NOTEBOOK, MAX_CODE = 150_000_000, 2_000_000  # bytes
_HANDED_OUT = re.compile(r"cell-\d{1,3}")  # a cell that is added or pasted gets another id
_SHOWN_ID = re.compile(r"These are the numbers for (.{1,200})\.$")
_PASTED = re.compile(r"data:image/\w+;base64,([\w+/=]+)")
_parsing = threading.Lock()  # one large notebook in memory at a time


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell. Of what was stored with it, only pictures and the id on show are kept."""

    source: str
    is_code: bool = True
    was_handed_out: bool = False
    images: tuple[str, ...] = ()  # in base64
    shown_id: str = ""


def cells_of(file: File, with_images: bool = False) -> dict[int, Cell]:
    """Return a notebook's cells, by their place from 1."""
    if file.size > MAX_NOTEBOOK:
        raise CoursekitError("the file is too large (over 150 MB)")
    with _parsing:
        try:
            raw = file.read()
        except Exception as error:  # a damaged zip entry fails in many ways
            raise CoursekitError(f"the file cannot be opened ({error})") from None
        if raw.startswith(b"%PDF") or not raw.strip():
            what = "a PDF, not a notebook" if raw.strip() else "empty"
            raise CoursekitError(f"the file is {what}")
        try:
            try:
                notebook = json.loads(raw)  # which knows UTF-8 and UTF-16, with or without a BOM
            except UnicodeDecodeError:
                notebook = json.loads(raw.decode("cp1252"))
            numbered = enumerate(notebook["cells"], start=1)
            cells = {number: _cell(stored, with_images) for number, stored in numbered}
        except (ValueError, RecursionError):
            raise CoursekitError("the file is not valid JSON (truncated or damaged)") from None
        except (KeyError, TypeError, AttributeError):
            raise CoursekitError("the file is not a notebook") from None
    if sum(len(cell.source) for cell in cells.values() if cell.is_code) > MAX_CODE:
        raise CoursekitError("the notebook is too large (over 2 MB of code)")
    return cells


def _cell(stored: dict[str, Any], with_images: bool) -> Cell:
    source, is_code = "".join(stored.get("source") or ""), stored.get("cell_type") == "code"
    shown = [output.get("data") or {} for output in stored.get("outputs") or ()]
    images = []
    if with_images:
        for bundle in [*shown, *(stored.get("attachments") or {}).values()]:
            images += ["".join(data) for kind, data in bundle.items() if kind.startswith("image/")]
        images += _PASTED.findall(source)
    texts = ("".join(bundle.get("text/plain", "")) for bundle in shown if "homework(" in source)
    ids = [found[1] for text in texts if (found := _SHOWN_ID.match(text))]
    return Cell(
        source if is_code else _PASTED.sub("", source)[:MAX_CODE],
        is_code,
        bool(_HANDED_OUT.fullmatch(str(stored.get("id")))),
        tuple(images),
        "".join(ids[-1:]),
    )


def code_of(cells: dict[int, Cell]) -> dict[int, str]:
    """Return the cells that run."""
    return {number: cell.source for number, cell in cells.items() if cell.is_code}


def latest(submission: Submission, exercises: Sequence[str]) -> tuple[File, str]:
    """Return the notebook to grade, and a note if there was a choice."""
    notebooks = [file for file in submission.files if NOTEBOOK.search(file.name)]
    if not notebooks:
        names = ", ".join(PurePosixPath(file.name).name for file in submission.files[:3])
        raise CoursekitError(f"no notebook, only {names}" if names else "no notebook")
    if len(notebooks) == 1:
        return notebooks[0], ""

    def is_homework(file: File) -> bool:
        try:
            return any(
                name in cell.source for cell in cells_of(file).values() for name in exercises
            )
        except CoursekitError:
            return True  # a damaged last attempt must come to light

    chosen = max(notebooks, key=lambda file: (is_homework(file), file.order, file.name))
    return chosen, f"{len(notebooks)} attempts, used {PurePosixPath(chosen.name).name}"
