"""An explorer: controls, presets and a prediction, wired to the player."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from coursekit.display import shell, stills_only
from coursekit.drawing.figures import figure_bundle
from coursekit.drawing.painter import Box, framed
from coursekit.errors import CoursekitError, ModelError, unknown_name
from coursekit.explorers import axes, still
from coursekit.explorers.controls import Control, Furniture, Options, at_notch, widget_for
from coursekit.explorers.payload import ghost_curves, pack
from coursekit.explorers.view import View
from coursekit.files import free_name, write_new
from coursekit.modelling.signals import finite_number

STILL_OF = "A still of the explorer"


def web_source(*names: str) -> str:
    """Return some of the browser's files, joined."""
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


class Player(anywidget.AnyWidget):
    """The browser's half: it animates a packed view with no further help from Python."""

    # Text, not paths: given a path, anywidget watches the file from a thread.
    _esm = web_source("paint.js", "player.js", "widget.js")
    _css = web_source("player.css")
    view = traitlets.Dict().tag(sync=True)
    stale = traitlets.Bool(False).tag(sync=True)


@dataclass(frozen=True)
class Prediction:
    """A question to commit to before seeing the result.

    Parameters
    ----------
    question, choices
        Plain text, about a change to the explorer's starting values.
    answer
        The right one of the choices.
    because
        A sentence or two of physics, shown afterwards.
    change
        The controls' values that settle it. The starting run stays as a ghost.
    """

    question: str
    choices: Sequence[str]
    answer: str
    because: str
    change: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.answer not in self.choices:
            raise ModelError(unknown_name("choice", self.answer, self.choices))


class Explorer(widgets.VBox):  # type: ignore[misc]
    """Controls that recompute a `View`, which plays in the browser.

    Parameters
    ----------
    title
        A heading, and the stem of saved files' names.
    controls
        `Parameter` objects (each becomes a slider), `Options` and `Steps`.
    compute
        A function from the controls' values, by name, to a `View`.
    presets
        Named settings for the telling cases. Controls that one leaves out go to their defaults.
    prediction
        A question that the reader answers first.

    Attributes
    ----------
    controls
        The ipywidgets by name.
    view
        What is on screen.
    error
        Why the present values cannot be shown, or "".
    """

    def __init__(
        self,
        title: str,
        controls: Sequence[Control],
        compute: Callable[[dict[str, Any]], View],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        prediction: Prediction | None = None,
    ) -> None:
        super().__init__()
        self.title, self.presets, self.prediction = title, dict(presets or {}), prediction
        self.controls = {control.name: widget_for(control) for control in controls}
        self.ghost: View | None = None
        self.error = ""
        self._defaults = {name: control.value for name, control in self.controls.items()}
        self._exact, self._compute, self._held = dict(self._defaults), compute, False
        self._cases = [control.name for control in controls if isinstance(control, Options)]
        self._box: Box | None = None
        self._limits: dict[Any, Any] = {}
        self._make = Furniture()
        self._player, self._message = Player(layout=self._make.layout), self._make.html()
        self.children = [self._player, self._message, *self.controls.values()]
        try:
            for setting in [*self.presets.values(), *([prediction.change] if prediction else [])]:
                self._check(setting)
            self.view = compute(self.values)
        except BaseException:
            self.close()
            raise
        self._lay_out()  # first, so that the browser builds the widgets while Python draws
        self._draw()
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._changed(name in self._cases), "value")
        _replace_earlier(self)

    @property
    def values(self) -> dict[str, Any]:
        """The controls' present values."""
        # A preset such as critical damping must stay exact when its slider snaps to a notch.
        return {
            name: self._exact[name] if at_notch(control, self._exact[name]) else control.value
            for name, control in self.controls.items()
        }

    @property
    def packed(self) -> dict[str, Any]:
        """What the browser has been sent."""
        return self._player.view

    def set(self, **values: Any) -> None:
        """Move several controls at once, and fit the axes to the result."""
        self._check(values)
        self._exact |= values
        with self._holding():
            for name, value in values.items():
                self.controls[name].value = value
        self._changed(refit=True)

    def reset(self, preset: str | None = None) -> None:
        """Go back to the starting values, or to a preset."""
        if preset is not None and preset not in self.presets:
            raise ModelError(unknown_name("preset", preset, self.presets))
        self.set(**{**self._defaults, **(self.presets[preset] if preset else {})})

    def pin(self, pinned: bool = True) -> None:
        """Keep the present run on screen as a ghost, or with False remove the ghost."""
        self.ghost = self.view if pinned else None
        self._pin.description = "Unpin" if pinned else "Pin this run"
        self._draw()

    def settle(self) -> None:
        """Show the prediction's outcome, over a ghost of the starting run."""
        self.reset()
        self.pin()
        self.set(**(self.prediction.change if self.prediction else {}))

    def close(self) -> None:
        """Close this and every widget inside it."""
        pending = [*self.children, self.layout, self._make.button_style]
        while pending:
            widget = pending.pop()
            pending += getattr(widget, "children", ())
            pending += [
                part for name in ("layout", "style") if (part := getattr(widget, name, None))
            ]
            widget.close()
        super().close()

    def _check(self, setting: Mapping[str, Any]) -> None:
        for name, value in setting.items():
            if name not in self.controls:
                raise ModelError(unknown_name("control", name, self.controls))
            control = self.controls[name]
            if hasattr(control, "options"):
                if value not in control.options:
                    raise ModelError(unknown_name("option", value, control.options))
                continue
            ends = [control.min, control.max]
            notched = [control.min - 1e-9 * control.step, control.max + 1e-9 * control.step]
            if hasattr(control, "base"):
                ends, notched = [10**end for end in ends], [10**end for end in notched]
            (low, high), value = ends, finite_number(name, value)
            if not notched[0] <= value <= notched[1]:
                raise ModelError(f"{name} = {value:g} is off its slider ({low:g} to {high:g}).")

    @contextmanager
    def _holding(self) -> Iterator[None]:
        self._held = True
        try:
            yield
        finally:
            self._held = False

    def _changed(self, refit: bool) -> None:
        if self._held:
            return
        try:
            self.view, self.error = self._compute(self.values), ""
            if refit:
                self._box, self._limits = None, {}
            self._draw()
        except Exception as error:  # raised from a callback, it would only reach a hidden log
            self.error = str(error) if isinstance(error, CoursekitError) else repr(error)
        self._player.stale = bool(self.error)
        self._say(self.error, "alert")

    def _say(self, text: str, role: str = "status") -> None:
        self._message.value = (
            f'<p role="{role}" class="ck-{role}">{escape(text)}</p>' if text else ""
        )

    def _draw(self) -> None:
        view, limits = self.view, []
        if view.scene:
            left, right, bottom, top = framed([*view.scene.shapes, *(view.forces or [])], 30, 17)
            old = self._box or (left, right, bottom, top)
            self._box = (
                min(left, old[0]),
                max(right, old[1]),
                min(bottom, old[2]),
                max(top, old[3]),
            )
        for i, plot in enumerate(view.plots):
            key = (i, plot.x_label, plot.y_label)
            extra = ghost_curves(self.ghost, i, plot)
            self._limits[key] = axes.limits(plot, extra, self._limits.get(key))
            limits.append(self._limits[key])
        self._player.view = pack(view, self.ghost, self._box if view.scene else None, limits)

    def _lay_out(self) -> None:
        make = self._make
        self._pin = make.button("Pin this run", lambda: self.pin(self.ghost is None))
        presets = [make.button(name, lambda name=name: self.reset(name)) for name in self.presets]
        tools = [
            make.button("Reset", self.reset),
            make.button("Save figure", lambda: self._save(".png")),
        ]
        if self.view.plots:
            tools[1:1] = [self._pin, make.button("Fit axes", self.set)]
            tools.append(make.button("Save CSV", lambda: self._save(".csv")))
        else:
            self._pin.close()
        if len(self.view.t) > 1:
            tools.append(make.button("Save GIF", lambda: self._save(".gif")))
        self.add_class("ck-explorer")
        self.children = [
            make.html(f'<p class="ck-title">{escape(self.title)}</p>'),
            *([self._ask(self.prediction)] if self.prediction else []),
            self._player,
            self._message,
            make.group("ck-controls", list(self.controls.values())),
            *([make.group("ck-presets", [make.html("<p>Try:</p>"), *presets])] if presets else []),
            make.group("ck-tools", tools),
        ]

    def _ask(self, prediction: Prediction) -> Any:
        make = self._make
        outcome = make.html()

        def commit(guess: str) -> None:
            self.settle()
            verdict = "Yes." if guess == prediction.answer else f"Not so: {prediction.answer}."
            text = escape(f"You said: {guess}. {verdict} {prediction.because}")
            outcome.value = f'<p role="status">{text} The faint run is the one from before.</p>'
            for button in self.guesses:
                button.disabled = True

        self.guesses = [make.button(c, lambda c=c: commit(c)) for c in prediction.choices]
        question = make.html(f"<p><b>Predict first.</b> {escape(prediction.question)}</p>")
        return make.group(
            "ck-prediction", [question, make.group("ck-guesses", self.guesses), outcome]
        )

    def _save(self, suffix: str) -> None:
        stem = re.sub(r"\W+", "-", self.title.lower()).strip("-") or "explorer"
        self._say("Saving…")
        try:
            if self.error:
                raise CoursekitError(f"There is no run to save. {self.error}")
            path = write_new(free_name(Path(stem + suffix)), still.render(self.view, suffix))
            self._say(f"Saved {path.name} beside this notebook.")
        except CoursekitError as error:
            self._say(str(error), "alert")

    def __repr__(self) -> str:
        return f"<explorer: {self.title}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if stills_only():
            alt = f"{STILL_OF} “{self.title}”. {self.view.description}"
            return figure_bundle(still.Still(self.view).figure, alt)
        return super()._repr_mimebundle_(**options)


_by_cell: dict[str, tuple[str, list[Explorer]]] = {}


def _replace_earlier(explorer: Explorer) -> None:
    """Close the explorers that an earlier run of this cell made: ipywidgets never frees them."""
    request = shell().get_parent() if shell() else {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    execution = request["header"]["msg_id"]
    earlier, made = _by_cell.get(cell, (execution, []))
    while earlier != execution and made:
        made.pop().close()
    _by_cell[cell] = (execution, [*made, explorer])
