"""Find the workbook's questions. Each lesson's are in one file, loaded when first needed."""

import json
import re
import runpy
from functools import cache
from pathlib import Path

from coursekit.checking.questions.question import Question
from coursekit.errors import CoursekitError, suggestion
from coursekit.workspace import workbook

INDEX = "exercises/bank/index.json"
_MADE_UP = re.compile(r"practice-([123])-(\d{1,30})|level-([123])(?:-[a-z0-9-]+)?")


def _files() -> list[Path]:
    return sorted((workbook() / "exercises" / "bank").glob("[0-9]*.py"))


def names() -> list[str]:
    """Return the lessons that have questions, in the order of the course."""
    return [path.stem for path in _files()]


def file_of(lesson: str) -> Path:
    """Return the file that holds a lesson's questions."""
    return workbook() / "exercises" / "bank" / f"{lesson}.py"


@cache
def questions_of(lesson: str) -> list[Question]:
    """Return the questions of a lesson, such as "03-free-body-elimination"."""
    return list(runpy.run_path(str(file_of(lesson)))["QUESTIONS"])


def lessons() -> dict[str, list[Question]]:
    """Return every question, by lesson, in the order of the course."""
    return {name: questions_of(name) for name in names()}


def index() -> str:
    """Return the text of the index, which spares `find` from building every lesson's models."""
    listed = {question.id: lesson for lesson, found in lessons().items() for question in found}
    return json.dumps(listed, indent=1) + "\n"


@cache
def _stored_index() -> dict[str, str]:
    return dict(json.loads((workbook() / INDEX).read_bytes()))


def find(question_id: str) -> tuple[str, Question]:
    """Return the lesson and the question with this id. A made-up machine has no lesson."""
    if made_up := _MADE_UP.fullmatch(str(question_id)):
        from coursekit.checking.practice.problems import made_up_problem

        level, seed = made_up[1] or made_up[3], made_up[2]
        return "", made_up_problem(question_id, int(level), seed and int(seed))
    known = _stored_index()
    # A question that an author has just written is not in the index yet.
    for lesson in sorted(names(), key=lambda name: name != known.get(question_id)):
        for question in questions_of(lesson):
            if question.id == question_id:
                return lesson, question
    raise CoursekitError(
        f"There is no exercise {question_id!r}.{suggestion(str(question_id), known)} "
        "`coursekit exercises` lists them all."
    )
