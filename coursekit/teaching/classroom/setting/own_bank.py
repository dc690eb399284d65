"""A lecturer's own questions: test them, and pack them for students who may see their verdicts."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coursekit.checking import ChoiceQuestion, NumberQuestion, WrittenQuestion, bank
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.teaching.classroom.setting.sealed import seal

VARIANTS = 100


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


def packed(path: Path) -> str:
    """Return a bank file as text that a glance does not read. That hides it from nobody who tries."""
    return b64encode(zlib.compress(path.read_bytes())).decode()


@cache
def unpacked(text: str) -> dict[str, Question]:
    """Return the questions of a bank that was packed."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "bank.py")).write_bytes(zlib.decompress(b64decode(text)))
        return bank.load(path)
