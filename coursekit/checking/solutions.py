"""Read worked solutions, and the open questions, out of the solutions notebooks."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from coursekit import syllabus
from coursekit.checking.questions.written import WrittenQuestion

Cell = dict[str, Any]


def _runs(path: Path) -> Iterator[tuple[str, list[Cell]]]:
    """Yield each run of solution cells, with the text of the cells that lead up to it."""
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    runs = groupby(cells, lambda cell: "solution" in cell["metadata"].get("tags", ()))
    for (_, before), (is_solution, run) in pairwise((key, list(group)) for key, group in runs):
        if is_solution:
            yield "\n\n".join("".join(cell["source"]) for cell in before), run


def _as_markdown(cells: list[Cell], with_code: bool) -> str:
    parts = []
    for cell in cells:
        source = "".join(cell["source"])
        parts.append(
            source if cell["cell_type"] == "markdown" else f"```python\n{source}\n```" * with_code
        )
        for output in cell.get("outputs", ()):
            parts.append("".join(output.get("data", {}).get("text/latex", "")))
            parts.append("".join(f"    {line}" for line in output.get("text", ())) * with_code)
    return "\n\n".join(filter(None, parts))


def worked_solution(lesson: str, question_id: str, with_code: bool = True) -> str:
    """Return the cells that solve an exercise or a part, as Markdown."""
    name, course = f"exercises/solutions/{lesson}.ipynb", syllabus.current()
    is_own = (course.root / "exercises" / "bank" / f"{lesson}.py").exists()
    whole, _, label = question_id.partition(".")
    is_reached = False
    for before, cells in _runs(course.find(name) if is_own else syllabus.workbook() / name):
        is_reached |= f'exercise("{whole}")' in before
        if is_reached and (not label or f'.part("{label}")' in before):
            is_a_stand_in = "".join(cells[0]["source"]).endswith(".solution()")
            return "" if is_a_stand_in else _as_markdown(cells, with_code)
    return ""


@cache
def open_questions(lesson: str) -> dict[str, WrittenQuestion]:
    """Return one of our lessons' open questions, by ids such as "03-open-a"."""
    found = {}
    for before, cells in _runs(syllabus.workbook() / "exercises" / "solutions" / f"{lesson}.ipynb"):
        if asked := re.search(r"(?ms)^\*\*([A-Z])\.\*\* (.+)", before):
            name, title = f"{lesson[:2]}-open-{asked[1].lower()}", f"Open question {asked[1]}"
            answer = _as_markdown(cells, with_code=False)
            found[name] = WrittenQuestion(id=name, title=title, text=asked[2], model_answer=answer)
    return found
