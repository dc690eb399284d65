"""An exercise as a student meets it: the question, then check, hint and solution."""

import copy
import os
import secrets
from collections.abc import Callable, Sequence
from numbers import Integral
from pathlib import Path
from textwrap import dedent
from types import EllipsisType
from typing import Any, Self

from coursekit.checking import bank, progress_record
from coursekit.checking.questions.problem import Problem
from coursekit.checking.questions.question import LEVELS, Question, is_blank
from coursekit.checking.solutions import worked_solution
from coursekit.checking.verdict import Verdict
from coursekit.checking.working.first_fault import judge_working
from coursekit.display import ShownOnce, publish, shell, show_markdown, stills_only, warn
from coursekit.errors import CoursekitError
from coursekit.files import write_new
from coursekit.syllabus import short

# A homework notebook's first cell puts its own versions here, by id.
assigned: dict[str, Callable[[], "Exercise"]] = {}
NOT_SET_UP = (
    "This homework is not set up yet. Run the cells from the top, with the folded one that "
    'begins "Run this cell as it is".'
)


class Exercise(ShownOnce):
    """A question with `check`, `hint` and `solution`. Get one from `exercise`."""

    def __init__(self, question: Question, lesson: str | None = None) -> None:
        self._whole, self._lesson, self._label = question, lesson, ""
        # A problem shares these with its parts, by label.
        self._hints_shown: dict[str, int] = {}
        self._answers: dict[str, Any] = {}

    def _asked(self) -> Question:
        """Return the question, or the whole problem of which this is a part."""
        return self._whole

    @property
    def question(self) -> Question:
        """What this asks."""
        whole = self._asked()
        return whole.part(self._label) if isinstance(whole, Problem) and self._label else whole

    @property
    def model(self) -> Any:
        """The machine that this is about, if the question has one."""
        return getattr(self._asked(), "model", None)

    def part(self, label: str) -> Self:
        """Return one part of a problem, such as "a", as an exercise."""
        if not isinstance(whole := self._asked(), Problem):
            raise CoursekitError(f"{whole.id} has no parts. Pass your answer to its check.")
        whole.part(label)  # which refuses an unknown label
        part = copy.copy(self)
        part._label, part._shown_in = label, None
        return part

    def judge(self, answer: Any) -> Verdict:
        """Return the verdict on an answer, without displaying or recording it."""
        if isinstance(whole := self._asked(), Problem) and self._label:
            return whole.judge_part(self._label, answer, self._answers)
        return whole.judge(answer)

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer, display the feedback, and return the `Verdict`."""
        board = getattr(self.question, "board", None)
        if board and shell() and not stills_only() and isinstance(answer, str | EllipsisType):
            answer = self._open_pad(board, "" if is_blank(answer) else str(answer))
        verdict = self.judge(answer)
        if board and verdict.status == "unattempted":
            verdict.message = "Draw the arrows, and run the cell again."
        if not is_blank(answer):
            self._answers[self._label] = answer
        if verdict.status in ("correct", "incorrect"):
            self._record(attempt=verdict.status, slip=verdict.mistake)
        return self._deliver(verdict)

    def _open_pad(self, board: Any, in_cell: str) -> str:
        """Show the drawing pad, and return the diagram that the cell now holds."""
        from IPython.display import display

        from coursekit.checking.diagrams import drafts, pad

        draft = drafts.settle(self.question.id, in_cell)
        display(pad.Pad(self.question.id, board, draft))  # type: ignore[no-untyped-call]
        return draft.cell

    def check_working(self, lines: str | Sequence[Any]) -> Verdict:
        """Point to the first line of a derivation that does not follow.

        Parameters
        ----------
        lines
            Equations or expressions, as a list or as one text with a line for each. A line such
            as "n = r_2/r_1" defines a new name, and one that starts with "=" continues the last.
            Write an approximation with "≈". For a number question, lines may put numbers into a
            formula, as in "a = F/m = 12/4 = 3 m/s^2".
        """
        return self._deliver(judge_working(self.question.after(self._answers), lines))

    def hint(self) -> None:
        """Display the hints so far, with one more at each call."""
        hints = self.question.hints
        count = min(self._hints_shown.get(self._label, 0) + 1, len(hints))
        self._hints_shown[self._label] = count
        shown = enumerate(hints[:count], start=1)
        lines = [f"💡 **Hint {number} of {len(hints)}.** {hint}" for number, hint in shown]
        self._record(hints=count)
        show_markdown("\n\n".join(lines) or "This exercise has no hints.")

    def solution(self) -> None:
        """Display the worked solution and the answer."""
        self._record(solution=True)
        question = self.question
        worked = question.worked() if callable(question.worked) else dedent(question.worked)
        worked = worked or (worked_solution(self._lesson, question.id) if self._lesson else "")
        parts = ["**Solution**", worked, "**Answer**", question.stated_answer()]
        show_markdown("\n\n".join(filter(None, parts)))
        if question.answer_picture:
            publish(*question.answer_picture.bundle())

    def _record(self, **event: Any) -> None:
        if self._lesson is not None:
            progress_record.note(self.question.id, **event)

    def _deliver(self, verdict: Verdict) -> Verdict:
        known = {mistake.id: mistake.section for mistake in self.question.mistakes}
        section = known.get(verdict.mistake or "") or self.question.section
        if verdict.status == "incorrect" and self._lesson and section:
            target = f"{relative_root()}/notebooks/{self._lesson}.ipynb#{section.replace(' ', '-')}"
            verdict.link = f"See [{section}]({target}) in lesson {short(self._lesson)}."
        verdict.show()
        return verdict

    def statement(self) -> str:
        """Return the question, in Markdown."""
        return self.question.statement()

    def _show(self) -> None:
        show_markdown(self.statement())
        if picture := self.question.picture:
            publish(*picture.bundle())
        if isinstance(problem := self.question, Problem):
            parts = [f'`.part("{label}")`' for label in problem.labels]
            show_markdown(f"*Its parts are {', '.join(parts)}.*")

    def place_files(self) -> None:
        """Put the question's data files in the current folder. One that is there is left alone."""
        for name, content in self._whole.data_files().items():
            if not (path := Path(Path(name).name)).exists():
                write_new(path, content)
            elif path.read_bytes() != content:
                warn(f"Your {name} differs from the question's. Move it away to get that one.")

    def __repr__(self) -> str:
        return f"<exercise {self.question.id}>"


def relative_root() -> str:
    """Return the way from the running notebook to the folder that holds notebooks/."""
    here = Path.cwd()
    root = next(
        (each for each in (here, *here.parents) if (each / "notebooks").is_dir()), here.parent
    )
    return Path(os.path.relpath(root, here)).as_posix()


def exercise(question: str | Question) -> Exercise:
    """Display an exercise and return it.

    Parameters
    ----------
    question
        An id from the workbook, such as "rack-eom", or a question of your own.
    """
    if isinstance(question, Question):
        found = Exercise(question)
    elif question in assigned:
        found = assigned[question]()
    else:
        lesson, known = bank.find(question)
        if known.varies and not assigned and "STUDENT_ID" in getattr(shell(), "user_ns", ()):
            raise CoursekitError(NOT_SET_UP)  # or the student would see numbers not their own
        found = Exercise(known, lesson)
    found.place_files()
    found.show()
    return found


def practice(level: int = 1, seed: int | None = None) -> Exercise:
    """Display a machine that is made up for you, as a problem in parts, and return it.

    Its parts are "diagrams", "free-bodies", "constraints", "equation" and "number". `.model` is
    its `Mechanism`.

    Parameters
    ----------
    level
        1 has two bodies, 2 has three, and 3 has a crank, a yoke or a cam.
    seed
        A whole number, which gives the same machine in every release. With none, you get a new one.
    """
    seed = secrets.randbelow(10_000) if seed is None else seed
    if level not in LEVELS or isinstance(level, bool):
        raise CoursekitError(f"The level must be 1, 2 or 3, not {level!r:.30}.")
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 10**30:
        raise CoursekitError(
            f"The seed must be a whole number that is not negative, not {seed!r:.30}."
        )
    return exercise(f"practice-{int(level)}-{int(seed)}")
