"""Find the workbook's questions. Each lesson's are in one file, loaded when first needed."""

import re
import runpy
from functools import cache
from pathlib import Path

from coursekit.checking.question import Question
from coursekit.errors import CoursekitError, suggestion
from coursekit.workspace import workbook


def _files() -> list[Path]:
    return sorted((workbook() / "exercises" / "bank").glob("[0-9]*.py"))


def names() -> list[str]:
    """Return the lessons that have questions, in the order of the course."""
    return [path.stem for path in _files()]


@cache
def questions_of(lesson: str) -> list[Question]:
    """Return the questions of a lesson, such as "03-free-body-elimination"."""
    return list(
        runpy.run_path(str(workbook() / "exercises" / "bank" / f"{lesson}.py"))["QUESTIONS"]
    )


def lessons() -> dict[str, list[Question]]:
    """Return every question, by lesson, in the order of the course."""
    return {name: questions_of(name) for name in names()}


@cache
def _lesson_by_id() -> dict[str, str]:
    """Read the ids from the files' text, since loading a file builds its models."""
    return {
        name: path.stem
        for path in _files()
        for name in re.findall(r'\bid="([\w-]+)"', path.read_text("utf-8"))
    }


def find(question_id: str) -> tuple[str, Question]:
    """Return the lesson and the question with this id."""
    known = _lesson_by_id()
    for question in questions_of(known[question_id]) if question_id in known else ():
        if question.id == question_id:
            return known[question_id], question
    raise CoursekitError(
        f"There is no exercise {question_id!r}.{suggestion(str(question_id), known)} "
        "`coursekit exercises` lists them all."
    )
