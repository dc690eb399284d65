"""A lecturer's own questions: load them from a file, and test them."""

import re
import runpy
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coursekit.checking import ChoiceQuestion, NumberQuestion, WrittenQuestion
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import LEVELS, Question
from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.setting.sealed import seal

VARIANTS = 100
_RESERVED = ("student", "status", "total", "row-key")  # the other columns of grades.csv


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
        for each in (question, *getattr(question, "parts", ())):  # files lie beside the bank
            if isinstance(each.figure, str | Path):
                each.figure = path.parent / each.figure
            names = [each.files] if isinstance(each.files, str | Path) else each.files
            each.files = [path.parent / name for name in names]
        found[question.id] = question
    return found


def faults(question: Question) -> list[str]:
    """Return what is amiss with a question: its reference must pass, and its mistakes fail."""
    try:
        found = _faults_of_parts(question)
        outline = seal(question, whole=True)  # which reads its figure and its files
        if any(each.get("cases", ()) is None for each in outline.get("parts", [outline])):
            found.append("its cases must be numbers, lists or arrays, since a handout carries them")
        for number in range(VARIANTS if question.varies and not found else 0):
            variant = question.variant(f"student{number}")
            given = (p for part in answered_singly(variant) for p in getattr(part, "given", ()))
            data = ", ".join(dict.fromkeys(f"{p.name} = {p.default:g}" for p in given))
            if found := [f"with {data}, {fault}" for fault in _faults_of_parts(variant, True)]:
                break
    except Exception as error:
        return [f"{type(error).__name__}: {error}"]
    return found


def _faults_of_parts(question: Question, numbers_only: bool = False) -> list[str]:
    return [
        f"in {part.id}, {fault}" if part is not question else fault
        for part in answered_singly(question)
        if isinstance(part, NumberQuestion) or not numbers_only
        for fault in _faults(part)
    ]


def _faults(question: Any) -> Iterator[str]:
    if isinstance(question, WrittenQuestion):
        if question.form not in ("text", "plot", "photo"):
            yield 'its form must be "text", "plot" or "photo"'
        if question.rubric and not max(question.rubric.values()) > 0:
            yield "its rubric needs an item that earns marks"
        return

    def judged(formula: Any) -> Any:
        is_number = isinstance(question, NumberQuestion)
        return question.judge((question.evaluate(formula), question.unit) if is_number else formula)

    if (verdict := judged(question.reference)).status != "correct":
        yield f"the reference is {verdict.status}: {verdict.message}"
    if isinstance(question, ChoiceQuestion) and not all(option.why for option in question.options):
        yield "an option has no reason"
    for mistake in question.mistakes:
        if not 0 <= mistake.credit <= 1:
            yield f"the credit for {mistake.id} must lie between 0 and 1"
        if (verdict := judged(mistake.answer)).status != "incorrect":
            yield f"the mistake {mistake.id} is {verdict.status}"
