"""The two widgets that carry an explorer's JavaScript.

They make their own text and buttons. As ipywidgets those would be some thirty more widgets, all of
which the browser would have to build before it showed the first.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import anywidget
import traitlets

Actions = Mapping[str, Callable[[], None]]


def web_source(*names: str) -> str:
    """Return some of the browser's files, joined."""
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


class Player(anywidget.AnyWidget):
    """The title, the prediction, a packed view that plays with no help from Python, and a message."""

    # Text, not paths: given a path, anywidget watches the file from a thread.
    _esm = web_source("elements.js", "paint.js", "player.js", "widget.js")
    _css = web_source("player.css")
    title = traitlets.Unicode().tag(sync=True)
    prediction = traitlets.Dict().tag(sync=True)
    guess = traitlets.Unicode().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)
    has_first_run = traitlets.Bool(False).tag(sync=True)
    moment = traitlets.Dict().tag(sync=True)
    stale = traitlets.Bool(False).tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)
    is_alert = traitlets.Bool(False).tag(sync=True)


class Buttons(anywidget.AnyWidget):
    """A row of presets and a row of tools. It also passes on what is typed beside a slider."""

    _esm = web_source("elements.js", "buttons.js")
    names = traitlets.Dict().tag(sync=True)

    def __init__(self, listener: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._listener = listener
        self._rows: dict[str, Actions] = {}
        self.on_msg(self._pressed)

    def offer(self, presets: Actions, tools: Actions) -> None:
        """Show a button for each action, by its name."""
        self._rows = {"presets": presets, "tools": tools}
        self.names = {row: list(actions) for row, actions in self._rows.items()}

    def _pressed(self, _: Any, button: dict[str, Any], buffers: Any) -> None:
        self._listener(button)
        if "row" in button:
            list(self._rows[button["row"]].values())[button["place"]]()
