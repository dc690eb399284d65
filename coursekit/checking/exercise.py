"""An exercise as a student meets it: the question, then check, hint and solution."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import dedent
from typing import Any

from coursekit.checking import bank, progress_record
from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Verdict
from coursekit.checking.working.first_fault import judge_working
from coursekit.display import ShownOnce, show_markdown
from coursekit.workspace import workbook

LEVELS = {1: "warm-up", 2: "standard", 3: "stretch"}
# A homework notebook's first cell puts its own versions here, by id.
assigned: dict[str, Callable[[], "Exercise"]] = {}


class Exercise(ShownOnce):
    """A question with `check`, `hint` and `solution`. Get one from `exercise`."""

    def __init__(self, question: Question, lesson: str | None = None) -> None:
        self.question, self._lesson, self._hints_shown = question, lesson, 0

    def judge(self, answer: Any) -> Verdict:
        """Return the verdict on an answer, without displaying or recording it."""
        return self.question.judge(answer)

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer, display the feedback, and return the `Verdict`."""
        verdict = self.judge(answer)
        if verdict.status in ("correct", "incorrect"):
            self._record(attempt=verdict.status)
        return self._deliver(verdict)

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
        return self._deliver(judge_working(self.question, lines))

    def hint(self) -> None:
        """Display the hints so far, with one more at each call."""
        hints = self.question.hints
        self._hints_shown = min(self._hints_shown + 1, len(hints))
        shown = enumerate(hints[: self._hints_shown], start=1)
        lines = [f"💡 **Hint {number} of {len(hints)}.** {hint}" for number, hint in shown]
        self._record(hints=self._hints_shown)
        show_markdown("\n\n".join(lines) or "This exercise has no hints.")

    def solution(self) -> None:
        """Display the worked solution and the answer."""
        self._record(solution=True)
        parts = ["**Solution**", *self._worked(), "**Answer**", self.question.stated_answer()]
        show_markdown("\n\n".join(parts))

    def _record(self, **event: Any) -> None:
        if self._lesson:
            progress_record.note(self.question.id, **event)

    def _deliver(self, verdict: Verdict) -> Verdict:
        known = {mistake.id: mistake.section for mistake in self.question.mistakes}
        section = known.get(verdict.mistake or "") or self.question.section
        if verdict.status == "incorrect" and self._lesson and section:
            target = f"{relative_root()}/notebooks/{self._lesson}.ipynb#{section.replace(' ', '-')}"
            verdict.link = f"See [{section}]({target}) in lesson {self._lesson[:2]}."
        verdict.show()
        return verdict

    def _worked(self) -> list[str]:
        """Return this exercise's cells from the solutions notebook, as Markdown."""
        path = workbook() / "exercises" / "solutions" / f"{self._lesson}.ipynb"
        if not path.exists():
            return []
        parts: list[str] = []
        inside = False
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            source = "".join(cell["source"])
            if "solution" not in cell["metadata"].get("tags", ()):
                inside = f'exercise("{self.question.id}")' in source or (inside and not parts)
            elif inside:
                parts.append(
                    source if cell["cell_type"] == "markdown" else f"```python\n{source}\n```"
                )
                for output in cell.get("outputs", ()):
                    parts.append("".join(output.get("data", {}).get("text/latex", "")))
                    parts.append("".join(f"    {line}" for line in output.get("text", ())))
        return [part for part in parts if part]

    def statement(self) -> str:
        """Return the question, in Markdown."""
        question = self.question
        heading = f"**{question.title}** ({LEVELS[question.level]})"
        return "\n\n".join([heading, dedent(question.text).strip(), self._details()])

    def _details(self) -> str:
        return self.question.details()

    def _show(self) -> None:
        show_markdown(self.statement())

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
        found = Exercise(known, lesson)
    found.show()
    return found
