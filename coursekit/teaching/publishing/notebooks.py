"""For authors: re-run the notebooks, store their outputs, and derive the worksheets.

python -m coursekit.teaching.publishing.notebooks          everything
python -m coursekit.teaching.publishing.notebooks 03 07    those lessons, with their exercises
"""

import copy
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from coursekit.checking import bank
from coursekit.errors import CoursekitError
from coursekit.files import replace_whole
from coursekit.syllabus import following, workbook
from coursekit.teaching.publishing.answer_cells import blank_answer

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
EXERCISE = re.compile(r"""^(\w+) *= *ck\.exercise\(["']([\w-]+)["']\)""", re.M)
PART = re.compile(r'^(\w+)\.part\("([\w-]+)"\)$', re.M)
_HOW_TO = (
    "Run the first cell, then each question's cell, and replace each `...` with your answer. "
    "When you are stuck, remove the `#` before `hint()`; each run gives one more. "
    "`check_working([...])` finds the first faulty line of a derivation, and `solution()` shows "
    "a worked one. The [solutions notebook](solutions/{name}) also answers the open questions."
)


def as_text(notebook: Any) -> str:
    """Return a notebook's file, free of everything that changes from run to run."""
    notebook.metadata = nbformat.from_dict(_METADATA)  # type: ignore[no-untyped-call]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("tags", "slideshow") and v}
    return str(nbformat.writes(notebook)) + "\n"  # type: ignore[no-untyped-call]


def read(path: Path) -> Any:
    """Read a notebook."""
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, nbformat.ValidationError):
        raise CoursekitError(
            f"{path} is not a whole notebook. Open it and save it again."
        ) from None


def is_solution(cell: Any) -> bool:
    """Tell whether a cell belongs to a worked solution."""
    return "solution" in cell.metadata.get("tags", ())


def executed(notebook: Any, folder: Path) -> Any:
    """Run a notebook in `folder`. Explorers leave a still, since a stored widget cannot work."""
    environment = os.environ | {"COURSEKIT_STILLS": "1", "COURSEKIT_PROGRESS": "off"}
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    return client.execute(cwd=str(folder), env=environment)


def worksheet(solutions: Any, name: str) -> Any:
    """Return the worksheet for a solutions notebook.

    Each run of cells tagged "solution" becomes one blank answer: to the exercise set just
    before it, or else to an open question. The questions keep their stored output.
    """
    new_cell: Any = nbformat.v4
    cells, asked, in_solution = [], None, False
    problems: dict[str, Any] = {}
    for cell in copy.deepcopy(solutions.cells):
        if not is_solution(cell):
            asked = None if in_solution else asked
            if found := EXERCISE.search(cell.source):
                problems[found[1]] = bank.find(found[2])[1]
                asked = problems[found[1]], found[1]
            if (found := PART.search(cell.source)) and found[1] in problems:
                asked = problems[found[1]].part(found[2]), found[0]
            cell.source = cell.source.replace("](../../", "](../")
            if cell.cell_type == "code":
                cell.execution_count = None
                for output in cell.outputs:
                    if "execution_count" in output:
                        output.execution_count = None
            cells.append(cell)
        elif not in_solution:
            cells.append(blank_answer(*asked, hint=True) if asked else blank_answer(None))
        in_solution = is_solution(cell)
    cells[0].source = cells[0].source.replace("# Solutions", "# Worksheet", 1)
    cells.insert(1, new_cell.new_markdown_cell(_HOW_TO.format(name=name)))
    return new_cell.new_notebook(cells=cells)


def refresh(path: Path) -> None:
    """Re-run one lesson or solutions notebook. For solutions, write the worksheet too."""
    try:
        notebook = executed(read(path), path.parent)
    except CellExecutionError as error:
        raise CoursekitError(f"{path} stops at {error.ename}: {error.evalue}") from None
    replace_whole(path, as_text(notebook).encode())
    if path.parent.name == "solutions":
        with following(path.parents[2]):
            sheet = as_text(worksheet(notebook, path.name))
        replace_whole(path.parent.parent / path.name, sheet.encode())


def main(prefixes: list[str]) -> None:
    """Refresh the notebooks whose names start with one of `prefixes`, or all."""
    paths = [
        path
        for folder in ("notebooks", "exercises/solutions")
        for path in sorted((workbook() / folder).glob("*.ipynb"))
        if path.name.startswith(tuple(prefixes or [""]))
    ]
    if not paths:
        sys.exit(f"No notebook starts with {' or '.join(prefixes)}.")
    replace_whole(workbook() / bank.INDEX, bank.index().encode())
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        for path, _ in zip(paths, pool.map(refresh, paths), strict=True):
            print(f"{path.relative_to(workbook()).as_posix()}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
