"""Find the first line of a derivation that does not follow."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from coursekit.checking.feedback.diagnosis import VAGUE
from coursekit.checking.questions.number import NumberQuestion
from coursekit.checking.questions.question import Question, is_blank
from coursekit.checking.questions.symbolic import SymbolicQuestion
from coursekit.checking.reading.pasted import tidy
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.checking.working.calculation import Calculation
from coursekit.checking.working.derivation import Derivation, named_lines

MAX_LINES = 40


def judge_working(question: Question, lines: str | Sequence[Any]) -> Verdict:
    """Return a verdict whose `line` is the first that does not follow, if there is one."""
    if is_blank(lines):
        return question.judge(None)
    is_matrix = isinstance(getattr(question, "reference", None), sp.MatrixBase)
    if not isinstance(question, SymbolicQuestion | NumberQuestion) or is_matrix:
        text = "Working is checked only for an equation, a single expression or a number."
        return Verdict("undecided", text)
    listed = lines.splitlines() if isinstance(lines, str) else lines
    if not isinstance(listed, Sequence) or len(listed) > MAX_LINES:
        return Verdict("unreadable", f"Give a list of at most {MAX_LINES} lines.")
    if not (steps := [line for line in listed if not is_blank(line)]):
        return question.judge(None)
    if isinstance(question, NumberQuestion):
        return _follow_numbers(Calculation(question), steps)
    text = " ; ".join(map(_as_text, steps))
    verdict = _follow(derivation := Derivation(question, False, text), steps)
    if verdict or not derivation.reader.has_doubtful_prime:
        return verdict
    # x′ may be dx/dθ or ẋ, and only later lines show which was meant.
    return max(verdict, _follow(Derivation(question, True, text), steps), key=_progress)


def _as_text(line: Any) -> str:
    try:
        return tidy(line) if isinstance(line, str) else ""
    except (Unreadable, Undecided):
        return ""  # it is reported when its turn comes


def _follow_numbers(calculation: Calculation, steps: Sequence[Any]) -> Verdict:
    for number, line in enumerate(steps, start=1):
        try:
            calculation.add(line, number)
        except Exception as error:  # the checker's own failure must never count against a student
            return _stuck(error, number)
    return calculation.verdict()


def _progress(verdict: Verdict) -> tuple[bool, int, bool]:
    is_named = verdict.mistake not in (*VAGUE, "unfinished")
    return bool(verdict), verdict.line or MAX_LINES + 1, is_named


def _follow(derivation: Derivation, steps: Sequence[Any]) -> Verdict:
    for number, line in enumerate(steps, start=1):
        try:
            derivation.add(line, number)
        except Exception as error:  # the checker's own failure must never count against a student
            return _stuck(error, number) if derivation.fault is None else derivation.fault
        if derivation.fault is not None and (
            derivation.physics.is_complete or number == len(steps) == derivation.fault.line
        ):
            return derivation.fault
    first = derivation.fault
    try:
        ending = derivation.question.judge(derivation.conclusion())
        if first is None and not ending and (cause := derivation.cause_of(ending)) is not None:
            return cause
    except Exception:
        text = "The checker cannot work out the last line."
        return Verdict("undecided", text) if first is None else first
    if first is None:
        return _summary(derivation, ending)
    if not ending:
        return first
    which = f"line {first.line}" if first.line else "a line"
    text = (
        f"The last line answers the question, but {which} does not follow from "
        "what the checker knows. That is fine if it is a special case or an approximation."
    )
    return Verdict("undecided", text, reading=first.reading, line=first.line)


def _stuck(error: Exception, number: int) -> Verdict:
    """Return the verdict on a line that cannot be read or checked."""
    if isinstance(error, Unreadable):
        text = f"Line {number} cannot be read. {error}"
        return Verdict("unreadable", text, error.mistake, line=number)
    why = error if isinstance(error, Undecided) else ""
    return Verdict("undecided", f"Line {number} cannot be checked. {why}".strip(), line=number)


def _summary(derivation: Derivation, ending: Verdict) -> Verdict:
    """Judge working in which no line goes against what is known."""
    follow = "Every line follows"
    if derivation.on_trust:
        follow = (
            f"The checker has to take {named_lines(derivation.on_trust)} on trust. The rest follows"
        )
    if ending:
        return Verdict("correct", f"{follow}, and the last line answers the question.")
    text = f"{follow}, but the last line does not answer the question yet."
    defined = derivation.reader.defined
    suspects = {"a line taken on trust": derivation.on_trust, "a line that defines a name": defined}
    if not (suspect := " or ".join(words for words, found in suspects.items() if found)):
        return Verdict("incorrect", text, "unfinished")
    text += f" If you meant it to, {suspect} is wrong."
    if ending.status == "incorrect" and ending.mistake not in VAGUE:
        return Verdict("incorrect", f"{text} As an answer: {ending.message}", ending.mistake)
    return Verdict("incorrect", text, "unfinished")
