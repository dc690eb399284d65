"""The page in JupyterLab on which answers are marked by hand."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from coursekit.display import show_widget
from coursekit.errors import CoursekitError
from coursekit.files import write_new
from coursekit.teaching.classroom.cells import written
from coursekit.teaching.classroom.grade_command import Job, grade
from coursekit.teaching.classroom.marking.desk import Desk
from coursekit.teaching.classroom.marking.marks import TOTAL
from coursekit.teaching.classroom.marking.reports import PAGES, Statements
from coursekit.teaching.classroom.setting.assignment import load_assignment
from coursekit.teaching.publishing.notebooks import as_text

_FILES = Path(__file__).parents[1] / "templates"


class MarkingPage(anywidget.AnyWidget):
    """Shows one pile of answers at a time. The browser sends actions, and gets the whole `view`."""

    _esm = (_FILES / "marking.js").read_text("utf-8")
    _css = (_FILES / "marking.css").read_text("utf-8")
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, out: Path) -> None:
        super().__init__()
        self._out = out.resolve()
        self._open()
        waiting = [name for name, count in self._counts.items() if count]
        self._choice = {"question": [*waiting, *self._counts][0], "everyone": False, "called": ""}
        self._has_names, self._turn = False, 0
        self._deal()
        self._show("")
        self.on_msg(lambda _, message, __: self.act(**message))

    def _open(self) -> None:
        self._job, students = Job.load(self._out)
        self._desk = Desk(self._out, assignment := load_assignment(self._job.assignment), students)
        self._statements = Statements(assignment)
        self._counts = {
            name: len(self._desk.waiting(name)) for name in (*assignment.questions, TOTAL)
        }

    def _deal(self) -> None:
        choice: Any = self._choice
        self._piles = self._desk.piles(choice["question"], choice["everyone"], choice["called"])
        self._place, self._turn = 0, self._turn + 1

    def act(self, action: str, **given: Any) -> None:
        """Do what the marker asked for, and show the result."""
        desk, name, said = self._desk, str(self._choice["question"]), "Saved."
        pile = self._piles[self._place] if self._piles else []
        try:
            match action:
                case "choose":
                    self._choice |= given
                    said = ""
                    self._deal()
                case "names":
                    self._has_names, said = given["shown"], ""
                case "move":
                    place = self._place + given["by"]
                    said = "That was the last of them." * (place >= len(self._piles))
                    self._place, self._turn = (
                        max(min(place, len(self._piles) - 1), 0),
                        self._turn + 1,
                    )
                case "item" if pile and given["number"] < len(rubric := list(desk.rubric(name))):
                    desk.toggle(name, pile, rubric[given["number"]])
                case "points" if pile:
                    desk.set_points(name, pile, given["text"])
                case "comment" if pile:
                    desk.give(name, pile, comment=given["text"])
                case "edit":
                    desk.edit_item(name, given["key"], given["text"], given["points"])
                case "update":
                    lines: list[str] = []
                    grade(self._job, lines.append, show_progress=False)
                    self._open()
                    self._deal()
                    said = "\n".join(
                        lines
                        if self._has_names
                        else [lines[-1], "Show the names to see all that it said."]
                    )
                case _:
                    said = ""
        except (CoursekitError, OSError) as error:
            said = f"Not saved. {error}"
        if action in ("item", "points", "edit"):
            self._counts[name] = len(desk.waiting(name))
        self._show(said)

    def _show(self, said: str) -> None:
        desk, name = self._desk, str(self._choice["question"])
        out_of, card, given = desk.out_of(name), {}, None
        if self._piles:
            pile = self._piles[self._place]
            result, given = desk.results[pile[0]], desk.given(name, pile[0])
            mark, whole = desk.marks(name, pile[:1])[pile[0]], name.partition(".")[0]
            asked = [
                self._statements.of(n, result) for n in dict.fromkeys((whole, name)) if n != TOTAL
            ]
            question = desk.assignment.questions.get(name)
            is_general = question and not desk.assignment.exercises[whole].varies
            html = PAGES.get_template("marking.html").render(
                asked=asked,
                reference=question.stated_answer() if question and is_general else "",
                verdict=result.verdicts.get(name),
                why=mark.why
                or (result.problem if self._has_names else result.problem.partition(",")[0]),
            )
            who = (
                ", ".join(pile)
                if self._has_names
                else f"{len(pile)} student{'s' * (len(pile) > 1)}"
            )
            card = {
                "html": html,
                "who": who,
                "points": written(mark.points),
                "comment": given.comment,
            }
        self.view = {
            "choice": dict(self._choice),
            "questions": [
                [each, f"{each}: {count} to mark"] for each, count in self._counts.items()
            ],
            "place": f"{self._place + 1} of {len(self._piles)}" if self._piles else "",
            "turn": self._turn,
            "card": card,
            "out_of": written(out_of),
            "rubric": [
                [
                    key,
                    item.text,
                    written(item.share * out_of),
                    bool(given and key in (given.items or ())),
                ]
                for key, item in desk.rubric(name).items()
            ],
            "said": said,
        }

    def _ipython_display_(self) -> None:
        show_widget(self, "To go on marking, run this cell again. All that you marked is saved.")


def marking_page(folder: str | Path = ".") -> MarkingPage:
    """Return the page on which to mark by hand. `coursekit mark` opens a notebook that shows it.

    Parameters
    ----------
    folder
        What `coursekit grade` wrote to.
    """
    return MarkingPage(Path(folder))


def notebook_in(out: Path) -> Path:
    """Return the notebook that shows a graded folder's page, and write it if it is not there."""
    import nbformat

    Job.load(out)  # which refuses a folder that was not graded
    new: Any = nbformat.v4
    if not (path := out / "marking.ipynb").exists():
        code = "import coursekit as ck  # run this cell, and click on the page\n\nck.marking_page()"
        write_new(path, as_text(new.new_notebook(cells=[new.new_code_cell(code)])).encode())
    return path
