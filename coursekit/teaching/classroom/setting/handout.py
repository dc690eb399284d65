"""The one notebook that the whole class gets."""

import ast
from pprint import pformat
from typing import Any

from coursekit.checking import Problem, WrittenQuestion, bank
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.display import literal
from coursekit.teaching.classroom.setting.assignment import Assignment
from coursekit.teaching.classroom.setting.homework import SetExercise, id_of, variable_for
from coursekit.teaching.publishing.answer_cells import blank_answer

IMPORTS = """import numpy as np
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck"""
_TOLD = {
    "full": "whether it is right, and if not, why",
    "verdict": "whether it is right",
    "readable": "whether it is readable and in the right units",
}


def _introduction(assignment: Assignment, name: str) -> str:
    told = [assignment.feedback_on(key) for key in assignment.exercises]
    checks = f"`check` tells you {_TOLD[told[0]]}."
    if len(set(told)) > 1:
        checks = (
            f"Unless a question says otherwise, `check` tells you {_TOLD[assignment.feedback]}."
        )
    return (
        f"# {literal(assignment.title)}\n\nRun the cells in order, and replace each `...` with your "
        f"answer. {checks} What counts is the last answer that the question's own cell passes to "
        "`check`.\n\nThe grader runs this notebook afresh, from the top, with no network. It stops a "
        f"cell after {assignment.seconds_per_cell:g} seconds, so if a result takes long to compute, "
        "type it into the answer and turn the slow lines into comments. To see what the grader "
        f"will read, save the notebook and run `coursekit check {name}` in a terminal. Hand in "
        f"`{name}`, with any files of your own that it reads or imports."
    )


def _worth(points: float) -> str:
    return f"({points:g} point{'s' * (points != 1)})"


def _heading(assignment: Assignment, number: int, question: Question) -> str:
    points = sum(assignment.points[part.id] for part in answered_singly(question))
    lines = [f"## Question {number} {_worth(points)}"]
    if question.id not in assignment.own and (lesson := bank.find(question.id, own=False)[0]):
        lines.append(f"This follows lesson {lesson[:2]}.")
    told = set(map(assignment.feedback_on, assignment.exercises))
    is_exception = len(told) > 1 and assignment.feedback_on(question.id) != assignment.feedback
    if is_exception and not isinstance(question, WrittenQuestion):
        lines.append(f"Here `check` tells you only {_TOLD[assignment.feedback_on(question.id)]}.")
    if assignment.variants and question.varies:
        lines.append("The numbers in this question are your own.")
    return "\n\n".join(lines)


def handout(assignment: Assignment, name: str) -> bytes:
    """Return the notebook's file."""
    import nbformat  # it takes seconds to load, and every process of the grader imports this file

    new: Any = nbformat.v4

    def showing(code: str, shown: SetExercise) -> Any:
        outputs = [new.new_output("display_data", {"text/markdown": shown.statement()})]
        if picture := shown.question.picture:
            data, metadata = picture.bundle(stored=True)
            outputs.append(new.new_output("display_data", data, metadata=metadata))
        return new.new_code_cell(code, outputs=outputs)

    sheet = assignment.sheet(whole=True)
    cells = [new.new_markdown_cell(_introduction(assignment, name)), new.new_code_cell(IMPORTS)]
    student = ", student=STUDENT_ID" if assignment.variants else ""
    if assignment.variants:
        cells.append(
            new.new_code_cell('STUDENT_ID = ""  # type your student id between the quotes')
        )
    set_up = f"ck.homework(\n{pformat(sheet, width=100, sort_dicts=False, compact=True)}{student})"
    folded = {"jupyter": {"source_hidden": True}}
    cells.append(new.new_code_cell(f"# Run this cell as it is.\n{set_up}", metadata=folded))
    for number, entry in enumerate(sheet["exercises"], start=1):
        shown = SetExercise(entry, "full", lambda: "" if assignment.variants else None)
        question, variable = assignment.exercises[key := id_of(entry)], variable_for(key)
        cells.append(new.new_markdown_cell(_heading(assignment, number, question)))
        cells.append(showing(f'ck.homework()\n{variable} = ck.exercise("{key}")', shown))
        for part in answered_singly(question):
            target = variable
            if isinstance(question, Problem):
                label = part.id.partition(".")[2]
                target = f'{variable}.part("{label}")'
                worth = _worth(assignment.points[part.id])
                cells.append(new.new_markdown_cell(f"### Part ({label}) {worth}"))
                cells.append(showing(target, shown.part(label)))
            cells.append(blank_answer(part, target))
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
