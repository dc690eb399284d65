"""A lecturer's own questions: load them from a file, and test them."""

import re
import runpy
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coursekit.checking import ChoiceQuestion, NumberQuestion
from coursekit.checking.exercise import LEVELS
from coursekit.checking.questions.question import Question
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.sealed import seal

VARIANTS = 100
_RESERVED = ("student", "status", "total")  # the other columns of grades.csv


def load_bank(path: Path) -> dict[str, Question]:
    """Run a bank file, and return its `QUESTIONS` by id."""
    if not path.is_file():
        raise CoursekitError(f"There is no bank file {path}.")
    try:
        listed = runpy.run_path(str(path)).get("QUESTIONS")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        where = path.name + "".join(lines[-1:])
        raise CoursekitError(f"{where}: {type(error).__name__}: {error}") from None
    if not isinstance(listed, list | tuple) or not all(isinstance(q, Question) for q in listed):
        raise CoursekitError(f"{path.name} must define QUESTIONS, a list of questions.")
    found: dict[str, Question] = {}
    for question in listed:
        if question.id in (*found, *_RESERVED) or not re.fullmatch(r"[A-Za-z0-9_-]+", question.id):
            raise CoursekitError(
                f"{path.name}: the id {question.id!r} must be plain words with hyphens, used once."
            )
        if question.level not in LEVELS:
            raise CoursekitError(f"{path.name}: the level of {question.id} must be 1, 2 or 3.")
        found[question.id] = question
    return found


def faults(question: Question) -> list[str]:
    """Return what is amiss with a question: its reference must pass, and its mistakes fail."""
    try:
        found = list(_faults(question))
        if seal(question).get("cases", ()) is None:
            found.append("its cases must be numbers, lists or arrays, since a handout carries them")
        for number in range(VARIANTS if getattr(question, "vary", "") and not found else 0):
            variant: Any = question.variant(f"student{number}")
            data = ", ".join(f"{p.name} = {p.default:g}" for p in variant.given)
            if found := [f"with {data}, {fault}" for fault in _faults(variant)]:
                break
    except Exception as error:
        return [f"{type(error).__name__}: {error}"]
    return found


def _faults(question: Any) -> Iterator[str]:
    def judged(formula: Any) -> Any:
        is_number = isinstance(question, NumberQuestion)
        return question.judge((question.evaluate(formula), question.unit) if is_number else formula)

    if (verdict := judged(question.reference)).status != "correct":
        yield f"the reference is {verdict.status}: {verdict.message}"
    if isinstance(question, ChoiceQuestion) and not all(option.why for option in question.options):
        yield "an option has no reason"
    for mistake in question.mistakes:
        if (verdict := judged(mistake.answer)).status != "incorrect":
            yield f"the mistake {mistake.id} is {verdict.status}"
