"""The one notebook that the whole class gets."""

import ast
from pprint import pformat
from typing import Any

from coursekit.checking import bank
from coursekit.display import literal
from coursekit.teaching.classroom.assignment import Assignment
from coursekit.teaching.classroom.homework import SetExercise, variable_for, varies

IMPORTS = """import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck"""
_TOLD = {
    "full": "`check` tells you whether it is right, and if not, why.",
    "verdict": "`check` tells you whether it is right.",
    "readable": "`check` tells you whether it is readable and in the right units.",
}


def handout(assignment: Assignment, name: str) -> bytes:
    """Return the notebook's file."""
    import nbformat  # it takes seconds to load, and every process of the grader imports this file

    new: Any = nbformat.v4
    sheet = assignment.sheet()
    introduction = (
        f"# {literal(assignment.title)}\n\nRun the cells in order, and replace each `...` with "
        f"your answer. {_TOLD[assignment.feedback]} The last answer that you pass to `check` counts."
        "\n\nThe grader runs this notebook afresh, from the top. To see what it will read, save the "
        f"notebook and run `coursekit check` on it in a terminal. Hand in `{name}` alone."
    )
    cells = [new.new_markdown_cell(introduction), new.new_code_cell(IMPORTS)]
    student = ", student=STUDENT_ID" if assignment.variants else ""
    if assignment.variants:
        cells.append(
            new.new_code_cell('STUDENT_ID = ""  # type your student id between the quotes')
        )
    set_up = f"ck.homework(\n{pformat(sheet, width=100, sort_dicts=False, compact=True)}{student})"
    folded = {"jupyter": {"source_hidden": True}}
    cells.append(new.new_code_cell(f"# Run this cell as it is.\n{set_up}", metadata=folded))
    for number, entry in enumerate(sheet["exercises"], start=1):
        shown = SetExercise(entry, assignment.feedback, "" if assignment.variants else None)
        key = shown.question.id
        variable, points = variable_for(key), assignment.points[key]
        code, argument = assignment.questions[key].starter()
        heading = f"## Question {number} ({points:g} point{'s' * (points != 1)})"
        if key not in assignment.own:
            heading += f"\n\nThis follows lesson {bank.find(key)[0][:2]}."
        if key in assignment.own and assignment.feedback != "readable":
            heading += f"\n\nHere {_TOLD['readable'].replace('tells you', 'tells you only')}"
        if assignment.variants and varies(shown.question):
            heading += "\n\nThe numbers in this question are your own."
        stored = new.new_output("display_data", {"text/markdown": shown.statement()})
        cells += [
            new.new_markdown_cell(heading),
            new.new_code_cell(f'{variable} = ck.exercise("{key}")', outputs=[stored]),
            new.new_code_cell(f"{code}\n{variable}.check({argument})"),
        ]
    for number, cell in enumerate(cells, start=1):
        cell.id = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = new.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return f"{new.writes(notebook)}\n".encode()


def sheet_in(cells: list[str]) -> dict[str, Any] | None:
    """Return the sheet that a notebook's set-up cell holds, without running it."""
    for cell in cells:
        try:
            for node in ast.walk(ast.parse(cell)) if "homework(" in cell else ():
                if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("homework"):
                    return dict(ast.literal_eval(node.args[0]))
        except (SyntaxError, ValueError, TypeError, IndexError):
            continue
    return None
