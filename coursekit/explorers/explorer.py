"""An explorer: controls, presets and a prediction, wired to the player."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from coursekit.display import Picture, publish, shell, show_widget, stills_only
from coursekit.drawing.figures import picture_from
from coursekit.drawing.painter import Box, framed
from coursekit.errors import CoursekitError, ModelError, unknown_name
from coursekit.explorers import axes, still
from coursekit.explorers.browser import Buttons, Player
from coursekit.explorers.controls import (
    Control,
    Options,
    at_notch,
    caption_of,
    move_to,
    shown_value,
    widget_for,
)
from coursekit.explorers.payload import ghost_curves, pack
from coursekit.explorers.view import View
from coursekit.files import free_name, write_new
from coursekit.modelling.signals import finite_number
from coursekit.numerals import with_point

STILL_OF = "A still of the explorer"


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
        self._captions = {control.name: caption_of(control) for control in controls}
        self._pinned_values: dict[str, Any] = {}
        self._is_pinned_for_prediction = False
        self.error = ""
        self._defaults = {name: control.value for name, control in self.controls.items()}
        self._exact, self._compute, self._held = dict(self._defaults), compute, False
        self._cases = [control.name for control in controls if isinstance(control, Options)]
        self._box: Box | None = None
        self._limits: dict[Any, Any] = {}
        asked = asdict(prediction) | {"change": None} if prediction else {}
        self._player, self._buttons = Player(title=title, prediction=asked), Buttons(self._heard)
        grid = widgets.Box(list(self.controls.values())).add_class("ck-controls")
        self.add_class("ck-explorer").children = [self._player, grid, self._buttons]
        try:
            for setting in [*self.presets.values(), *([prediction.change] if prediction else [])]:
                self._check(setting)
            self.view = compute(self.values)
        except BaseException:
            self.close()
            raise
        self._offer_buttons()
        self._draw()
        self._player.observe(lambda _: self.settle(), "guess")
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._changed(name in self._cases), "value")
        _replace_earlier(self)

    @property
    def values(self) -> dict[str, Any]:
        """The controls' present values."""
        # A preset such as critical damping must stay exact when its slider snaps to a notch.
        return {
            name: self._exact[name]
            if at_notch(control, self._exact[name])
            else shown_value(control)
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
                move_to(self.controls[name], value)
        self._changed(refit=True)

    def reset(self, preset: str | None = None) -> None:
        """Go back to the starting values, or to a preset. Only a preset keeps a run that you pinned."""
        if preset is not None and preset not in self.presets:
            raise ModelError(unknown_name("preset", preset, self.presets))
        if self.ghost and (preset is None or self._is_pinned_for_prediction):
            self.pin(False)
        self.set(**{**self._defaults, **(self.presets[preset] if preset else {})})

    def pin(self, pinned: bool = True) -> None:
        """Keep the present run on screen as a ghost, or with False remove the ghost."""
        self.ghost, self._pinned_values = (self.view, self.values) if pinned else (None, {})
        self._is_pinned_for_prediction = self._player.has_first_run = False
        self._offer_buttons()
        self._draw()

    def settle(self) -> None:
        """Show the prediction's outcome, over a ghost of the starting run."""
        self.reset()
        self.pin()
        self._is_pinned_for_prediction = self._player.has_first_run = True
        self.set(**(self.prediction.change if self.prediction else {}))

    def on_screen(self) -> still.Shown:
        """Return all that the screen shows besides the view, for a saved file to show too."""
        moment = self._player.moment

        def named(values: Mapping[str, Any]) -> dict[str, Any]:
            return {self._captions[name]: value for name, value in values.items()}

        return still.Shown(
            round(moment["position"] * (len(self.view.t) - 1)) if moment else None,
            moment.get("forces", True),
            self.ghost,
            [self._limits[i, p.x_label, p.y_label] for i, p in enumerate(self.view.plots)],
            named(self.values),
            named(self._pinned_values),
        )

    def _heard(self, message: dict[str, Any]) -> None:
        """Take in where the player stood at a click, or a number that was typed beside a slider."""
        self._player.moment = message.get("moment") or self._player.moment
        if "typed" in message:
            name, text = list(self.controls)[message["control"]], message["typed"].strip()
            try:
                if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
                    raise ModelError(
                        f"{text} could be read in two ways. Leave out the comma, or use a point."
                    )
                if (plain := with_point(text, "," if "," in text else ".")) is None:
                    raise ModelError(f"{text[:30]} is not a number.")
                is_whole = isinstance(self.controls[name].value, int)
                self.set(**{name: round(float(plain)) if is_whole else float(plain)})
            except CoursekitError as error:
                self._say(str(error), is_alert=True)

    def close(self) -> None:
        """Close this and every widget inside it."""
        pending = [*self.children, self.layout]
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
        self._say(self.error, is_alert=bool(self.error))

    def _say(self, text: str, is_alert: bool = False) -> None:
        with self._player.hold_sync():
            self._player.message, self._player.is_alert = text, is_alert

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

    def _offer_buttons(self) -> None:
        tools: dict[str, Callable[[], None]] = {"Reset": self.reset}
        if self.view.plots:
            tools["Unpin" if self.ghost else "Pin this run"] = lambda: self.pin(self.ghost is None)
            tools["Fit axes"] = self.set
        tools["Save figure"] = partial(self._save, ".png")
        if self.view.plots:
            tools["Save CSV"] = partial(self._save, ".csv")
        if len(self.view.t) > 1:
            tools["Save GIF"] = partial(self._save, ".gif")
        self._buttons.offer({name: partial(self.reset, name) for name in self.presets}, tools)

    def _save(self, suffix: str) -> None:
        stem = re.sub(r"\W+", "-", self.title.lower()).strip("-") or "explorer"
        self._say("Saving…")
        try:
            if self.error:
                raise CoursekitError(f"There is no run to save. {self.error}")
            path = write_new(
                free_name(Path(stem + suffix)), still.render(self.view, suffix, self.on_screen())
            )
            self._say(f"Saved {path.name} beside this notebook.")
        except CoursekitError as error:
            self._say(str(error), is_alert=True)

    def __repr__(self) -> str:
        return f"<explorer: {self.title}>"

    def _still(self) -> Picture:
        alt = f"{STILL_OF} “{self.title}”. {self.view.description}"
        return picture_from(still.Still(self.view).figure, alt)

    def _ipython_display_(self) -> None:
        if stills_only():
            publish(*self._still().bundle())
        else:
            show_widget(
                self,
                "This is a still. To use the explorer, choose Run ▸ Run All Cells.",
                self._still,
            )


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
