"""An assignment as a sheet to print, and its answer key."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any

import sympy as sp

from coursekit.checking import (
    ChoiceQuestion,
    DiagramQuestion,
    EquationQuestion,
    FreeBodyQuestion,
    FunctionQuestion,
    NumberQuestion,
    Problem,
    WrittenQuestion,
    bank,
)
from coursekit.checking.diagrams.picture import picture_of
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.checking.solutions import worked_solution
from coursekit.display import Picture
from coursekit.errors import CoursekitError
from coursekit.files import write_new
from coursekit.modelling.notation import latex
from coursekit.teaching.classroom.marking.reports import PAGES
from coursekit.teaching.classroom.setting.assignment import Assignment

_CODE = re.compile(r"`|\b(Python|SymPy|NumPy|SciPy|checker|cells?|notebook)\b")
_NEEDS_A_COMPUTER = re.compile(r"`(ck|np|solve_ivp)\b")


@dataclass
class Printed:
    """A question or a part, as the sheet and the key show it. `room` is in millimetres."""

    label: str
    points: float
    text: str
    picture: Picture | None
    room: int = 0
    board: Picture | None = None
    worked: str = ""
    answer: str = ""
    answer_picture: Picture | None = None


def _without_code(markdown: str) -> str:
    """Drop what is said to somebody at a keyboard: how to type a symbol, and whole sentences."""
    markdown = re.sub(r"\(`\w+`, ", "(", re.sub(r" ?\(`\w+`\)", "", markdown))
    markdown = re.sub(r"\*Answer (with|by|in) [^*]*(\*\w[^*]*)*\*$", "", markdown.strip())
    blocks = [re.split(r"(?<=[.?!])\s+(?=[A-Z`])", block) for block in markdown.split("\n\n")]
    return "\n\n".join(
        " ".join(s for s in block if not _CODE.search(s)) for block in blocks
    ).strip()


def _is_printable(question: Question) -> bool:
    return not any(
        isinstance(each, FunctionQuestion)
        or each.setup
        or each.files
        or _NEEDS_A_COMPUTER.search(each.text)
        for each in (question, *answered_singly(question))
    )


def _text(question: Question) -> str:
    details = question.details()
    if isinstance(question, DiagramQuestion):
        details = details.partition("\n\n")[2]
    if isinstance(question, FreeBodyQuestion):
        details = "Use the names and the directions of your own arrows."
    ask = "Give your answer with its unit." if getattr(question, "unit", "") else ""
    if isinstance(question, ChoiceQuestion):
        ask = "Circle one." if len(question.reference) == 1 else "Circle all that hold."
    return "\n\n".join([_without_code(dedent(question.text)), _without_code(details), ask])


def _worked(question: Question, lesson: str, usual: Question) -> str:
    """Return the way to the answer. Prose that was written for other numbers says so."""
    own = question.worked() if callable(question.worked) else dedent(question.worked)
    text = _without_code(own or (worked_solution(lesson, question.id, False) if lesson else ""))
    model: Any = getattr(question, "model", None)
    if not text and isinstance(question, EquationQuestion):
        with suppress(
            AttributeError, CoursekitError
        ):  # it may be no mechanism, or have two freedoms
            steps = model.eliminate().steps if question.judge(model.equation()) else ()
            text = "\n\n".join(
                f"{s.text} " + " ".join(f"$${latex(e)}$$" for e in s.equations) for s in steps
            )
    text = text or "\n".join(f"1. {hint}" for hint in map(_without_code, question.hints) if hint)
    if isinstance(question, NumberQuestion) and isinstance(usual, NumberQuestion):
        changed = [
            f"${latex(a.symbol)} = {a.default:g}$"
            for a, b in zip(usual.given, question.given, strict=True)
            if a.default != b.default
        ]
        if changed and text:
            note = f"Any numbers in this working are for {', '.join(changed)}."
            text = f"*{note} The answer is this version's.*\n\n{text}"
        if isinstance(question.reference, sp.Expr) and question.reference.free_symbols:
            text += f"\n\nIn symbols, the answer is ${latex(question.reference)}$." * (
                sp.count_ops(question.reference) < 40
            )
    return text


def _printed(assignment: Assignment, name: str, student: str) -> Iterator[Printed]:
    usual = assignment.exercises[name]
    whole = usual.variant(student) if student else usual
    lesson = "" if name in assignment.own else bank.find(name, own=False)[0]
    parts = answered_singly(whole)
    if isinstance(whole, Problem):
        yield Printed(
            "", sum(assignment.points[part.id] for part in parts), _text(whole), whole.picture
        )
    for letter, part, plain in zip(
        "abcdefghijklmnopqrstuvwxyz", parts, answered_singly(usual), strict=False
    ):
        label = (
            "" if part is whole else own if len(own := part.id.partition(".")[2]) < 4 else letter
        )
        points = assignment.points[part.id]
        printed = Printed(label, points, _text(part), part.picture, int(min(45 + 15 * points, 110)))
        printed.worked = "" if isinstance(part, WrittenQuestion) else _worked(part, lesson, plain)
        printed.answer, printed.answer_picture = (
            _without_code(part.stated_answer()),
            part.answer_picture,
        )
        if isinstance(part, DiagramQuestion):
            printed.board, printed.room = picture_of(part.board), 0
        printed.room *= not isinstance(part, ChoiceQuestion)
        yield printed


def write_papers(assignment: Assignment, out: Path, versions: int) -> Iterator[str]:
    """Write each version's sheet and key, and yield what the lecturer should be told."""
    names = [name for name, question in assignment.exercises.items() if _is_printable(question)]
    if left_out := [name for name in assignment.exercises if name not in names]:
        yield f"These need a computer, so they are left out: {', '.join(left_out)}."
    if not names:
        raise CoursekitError("No exercise is left to print.")
    if versions > 1 and not any(assignment.exercises[name].varies for name in names):
        yield "None of these exercises varies, so the versions differ only in their numbers on top."
    pages = {}
    for version in range(1, versions + 1):
        questions = []
        for name in names:
            is_varied = versions > 1 or name.startswith("level-")
            questions.append(list(_printed(assignment, name, f"version {version}" * is_varied)))
        stem = assignment.path.stem + f"-{version}" * (versions > 1)
        for is_key in (False, True):
            pages[out / f"{stem}{'-key' * is_key}.html"] = (
                PAGES.get_template("paper.html")
                .render(
                    title=assignment.title,
                    version=version * (versions > 1),
                    questions=questions,
                    is_key=is_key,
                )
                .encode()
            )
    new = {
        path: page
        for path, page in pages.items()
        if not (path.is_file() and path.read_bytes() == page)
    }
    for path in filter(Path.exists, new):
        raise CoursekitError(f"{path} exists. Choose another --out, or delete it first.")
    out.mkdir(parents=True, exist_ok=True)
    for path, page in new.items():
        write_new(path, page)
    yield f"Open these in a browser, and print them: {', '.join(map(str, pages))}."
