"""The widget on which a student draws, by mouse, touch or keyboard."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from coursekit.checking.diagrams.board import Panel, read_line
from coursekit.checking.diagrams.drafts import Draft, keep
from coursekit.checking.verdict import Unreadable
from coursekit.display import show_widget

_HERE = Path(__file__).parent


class Pad(anywidget.AnyWidget):
    """The browser writes `line` as arrows are drawn. Python reads a line that is `typed`."""

    _esm = (_HERE / "pad.js").read_text("utf-8")
    _css = (_HERE / "pad.css").read_text("utf-8")
    board = traitlets.List(traitlets.Dict()).tag(sync=True)
    arrows = traitlets.List(traitlets.Dict()).tag(sync=True)
    line = traitlets.Unicode().tag(sync=True)
    typed = traitlets.Dict().tag(sync=True)
    in_cell = traitlets.Unicode().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)

    def __init__(self, name: str, board: Sequence[Panel], draft: Draft) -> None:
        super().__init__(board=list(board), in_cell=draft.cell)
        self._name, self._folder = name, Path.cwd()
        self._read(draft.drawn)
        self.observe(lambda change: self._read(change["new"]["line"]), "typed")
        self.observe(self._keep, "line")

    def _read(self, line: str) -> None:
        try:
            arrows = [asdict(arrow) for arrow in read_line(line, self.board)]
        except Unreadable as error:
            self.problem, self.line = str(error), line
        else:
            self.problem, self.line, self.arrows = "", line, arrows

    def _keep(self, _: Any) -> None:
        keep(self._name, Draft(self.in_cell, self.line), self._folder)

    def _ipython_display_(self) -> None:
        show_widget(self, "To go on drawing, run the cells down to this one again.")
