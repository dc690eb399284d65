"""A view without a browser: as a figure, a GIF or a table."""

import csv
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO, StringIO
from itertools import count
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from coursekit.drawing.painter import bare_figure, framed, paint
from coursekit.drawing.palette import light
from coursekit.drawing.scene import Part, at_frame, frozen
from coursekit.errors import CoursekitError
from coursekit.explorers import axes
from coursekit.explorers.payload import ghost_curves, ghost_shapes
from coursekit.explorers.view import View, plain

WIDTH, SCENE_HEIGHT, LINE_HEIGHT, BAR_HEIGHT = 8.8, 2.7, 0.42, 0.22  # inches
FORMATS = (".csv", ".gif", ".pdf", ".png", ".svg")


@dataclass(frozen=True)
class Shown:
    """How a view stands on the screen. `settings` are the controls, and `pinned` the ghost's."""

    frame: int | None = None
    has_forces: bool = True
    ghost: View | None = None
    limits: Sequence[Any] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    pinned: Mapping[str, Any] = field(default_factory=dict)

    @property
    def caption(self) -> list[str]:
        """The settings in words, as lines that fit under a figure."""

        def listed(values: Mapping[str, Any]) -> str:
            return "; ".join(
                f"{n} = {v if isinstance(v, str) else f'{v:.6g}'}" for n, v in values.items()
            )

        other = {name: value for name, value in self.pinned.items() if value != self.settings[name]}
        faint = f"The faint run has {listed(other)}." * bool(other)
        return [*textwrap.wrap(listed(self.settings), 135), *textwrap.wrap(faint, 135)]


_PLAIN = Shown()


class Still:
    """A figure of a view: the scene and its readouts, above the plots."""

    def __init__(self, view: View, shown: Shown = _PLAIN) -> None:
        self.view = view
        faint = [replace(shape, opacity=0.25) for shape in ghost_shapes(view, shown.ghost)]
        forces = view.forces if shown.has_forces and view.forces else []
        self._shapes = [*faint, *view.scene.shapes, *forces] if view.scene else []
        foot = 0.18 * (len(shown.caption) + 1) if shown.caption else 0.0
        scene = SCENE_HEIGHT if view.scene else 0.0
        lines = LINE_HEIGHT * len(view.readouts)
        rows = (len(view.plots) + 1) // 2
        bars = BAR_HEIGHT * len(view.bars)
        legend = 0.21 * max((axes.legend_shape(plot)[0] for plot in view.plots), default=0)
        row_height = axes.SIZE[1] + legend
        height = scene + lines + bars + rows * row_height + foot
        self.figure = bare_figure((WIDTH, height))
        self._caption = shown.caption
        self._foot = self.figure.text(
            0.02, 0.05 / height, "", size=8, va="bottom", parse_math=False
        )
        self._stage = self.figure.add_axes((0, 1 - scene / height, 1, max(scene / height, 1e-3)))
        self._stage.set_axis_off()
        self._lines = [
            self.figure.text(0.5, 1 - (scene + (i + 0.6) * LINE_HEIGHT) / height, "", ha="center")
            for i in range(len(view.readouts))
        ]
        self._bars = (
            self._add_bars((0.3, (rows * row_height + foot) / height, 0.45, bars / height))
            if bars
            else []
        )
        self._cursors = []
        for i, plot in enumerate(view.plots):
            left, bottom, wide, tall = axes.FRAME
            column = 0.5 if i == len(view.plots) - 1 and i % 2 == 0 else i % 2
            above = (rows - 1 - i // 2) * row_height + legend + bottom * axes.SIZE[1] + foot
            ax = self.figure.add_axes(
                ((column + left) / 2, above / height, wide / 2, tall * axes.SIZE[1] / height)
            )
            axes.draw_plot(
                ax, plot, shown.limits[i] if shown.limits else axes.limits(plot, (), None)
            )
            for curve, style in zip(
                ghost_curves(shown.ghost, i, plot), axes.styles(plot), strict=False
            ):
                ax.plot(
                    curve.x,
                    curve.y,
                    "o" if curve.dots else "-",
                    c=light(style[0]),
                    alpha=0.3,
                    scalex=False,
                    scaley=False,
                )
            for curve, style in zip(plot.curves, axes.styles(plot), strict=True):
                if np.size(curve.x) == len(view.t) > 1 and not (curve.dots or curve.guide):
                    self._cursors.append((ax.plot([], [], "o", c=light(style[0]))[0], curve))
        frame = len(view.t) // 6 if shown.frame is None else shown.frame
        self._fit(frozen(self._shapes, frame))
        self.seek(frame)

    def _fit(self, shapes: Part) -> None:
        self._box = framed(shapes, WIDTH * 72 / 13, SCENE_HEIGHT * 72 / 13) if shapes else None

    def _add_bars(self, place: tuple[float, float, float, float]) -> list[Any]:
        ax, bars = self.figure.add_axes(place), self.view.bars
        values = np.concatenate([[0], *(np.ravel(bar.values) for bar in bars)])
        low, span = values.min(), np.ptp(values) or 1
        ax.barh(range(len(bars)), span, 0.7, low, color="#eeeeee", ls="-")
        ax.set(xlim=(low, low + span), ylim=(len(bars) - 0.4, -0.6))
        ax.set_axis_off()
        drawn = []
        for i, bar in enumerate(bars):
            ax.text(low - 0.02 * span, i, bar.label, ha="right", va="center", size=10)
            (fill,) = ax.barh(i, 0, 0.7, color=light(bar.colour))
            drawn.append((fill, ax.text(low + 1.02 * span, i, "", va="center", size=10), bar))
        return drawn

    def seek(self, frame: int) -> None:
        """Show one frame."""
        (name, unit), t = self.view.clock, self.view.t
        if self._caption:
            now = [f"At {name} = {t[frame]:.4g} {unit}"] * (len(t) > 1)
            self._foot.set_text("\n".join([*now, *self._caption]))
        if self._box:
            self._stage.clear()
            paint(self._stage, self._shapes, self._box, frame, size=13)
        for text, line in zip(self._lines, self.view.readouts, strict=True):
            parts = [p if isinstance(p, str) else _number(at_frame(p, frame)) for p in line]
            text.set(
                text=" ".join(parts).replace("$+$ \u2212", "$-$ "), size=12, math_fontfamily="cm"
            )
        for fill, number, bar in self._bars:
            fill.set_width(value := at_frame(bar.values, frame))
            is_noise = abs(value) < 1e-7 * np.ptp(fill.axes.get_xlim())
            number.set_text(f"{_number(0 if is_noise else value)} {bar.unit}")
        for marker, curve in self._cursors:
            marker.set_data([curve.x[frame]], [curve.y[frame]])

    def gif(self) -> bytes:
        """Return one pass as a GIF, at 15 frames a second and no longer than 6 seconds."""
        self._fit(self._shapes)  # room for the whole motion
        self.figure.set_dpi(80)
        canvas = FigureCanvasAgg(self.figure)
        moving = [self._stage, self._foot, *self._lines, *(marker for marker, _ in self._cursors)]
        moving += [artist for *artists, _ in self._bars for artist in artists]
        for artist in moving:
            artist.set_animated(True)
        canvas.draw()  # type: ignore[no-untyped-call]
        background = np.array(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        frames = round(15 * min(self.view.playing_time, 6))
        images = []
        for frame in np.linspace(0, len(self.view.t) - 1, frames).round().astype(int):
            self.seek(frame)
            pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
            pixels[:] = background
            for artist in moving:
                self.figure.draw_artist(artist)
            images.append(
                Image.fromarray(pixels).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
            )
        file = BytesIO()
        images[0].save(file, "gif", save_all=True, append_images=images[1:], duration=67, loop=0)
        return file.getvalue()


def _number(value: float) -> str:
    return f"{value + 0.0:.3g}".replace("-", "\u2212")


def table(columns: Mapping[str, Any]) -> bytes:
    """Return columns as CSV. The byte-order mark makes Excel read the units as UTF-8."""
    text = StringIO()
    writer = csv.writer(text)
    # A spreadsheet would run a header that starts like a formula.
    writer.writerow(f"'{name}" if name.startswith(tuple("=+-@")) else name for name in columns)
    data = [np.ravel(column).tolist() for column in columns.values()]
    for i in range(max(map(len, data))):
        writer.writerow(column[i] if i < len(column) else "" for column in data)
    return text.getvalue().encode("utf-8-sig")


def as_columns(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return settings as columns of one entry each."""
    return {f"{prefix}setting {name}": [value] for name, value in settings.items()}


def _columns(view: View, prefix: str = "") -> dict[str, Any]:
    """Return every series that a view shows. Each stands to the right of its own abscissa."""
    series = [
        (
            plot.x_label,
            curve.x,
            f"{plot.y_label}: {curve.label}" if curve.label else plot.y_label,
            curve.y,
        )
        for plot in view.plots
        for curve in plot.curves
        if curve.label or not curve.guide
    ]
    timed = [(name, x) for name, x, *_ in series if np.array_equal(x, view.t)]
    clock = timed[0] if timed else ("{} ({})".format(*view.clock), view.t)
    series += [(*clock, f"{bar.label} ({bar.unit})", bar.values) for bar in view.bars]
    for line in view.readouts:
        if "$=$" in (part for part in line if isinstance(part, str)):  # the live equation
            continue
        for before, values, after in zip(["", *line], line, [*line[1:], ""], strict=False):
            if not isinstance(values, str) and np.size(values) == len(view.t) > 1:
                unit = re.split(r"[,;]|  ", after.strip())[0] if isinstance(after, str) else ""
                name = (
                    re.split(r"[,;]|  ", before.rstrip(" =$:"))[-1]
                    if isinstance(before, str)
                    else ""
                )
                series.append((*clock, f"{name} ({unit})".removesuffix(" ()"), values))
    columns: dict[str, Any] = {}
    last: Any = None
    for across, x, name, y in series:
        is_new = last is None or across != last[0] or not np.array_equal(x, last[1])
        for label, values in [(across, x)] * is_new + [(name, y)]:
            label = heading = prefix + plain(label)
            copies = (f"{heading} [{number}]" for number in count(2))
            while label in columns:
                label = next(copies)
            columns[label] = values
        last = across, x
    return columns


def render(view: View, suffix: str, shown: Shown = _PLAIN) -> bytes:
    """Return the content of a file that ends in `suffix`."""
    if suffix not in FORMATS:
        raise CoursekitError(f"End the file's name with one of {', '.join(FORMATS)}.")
    if suffix == ".csv":
        if not (columns := _columns(view)):
            raise CoursekitError("This explorer plots no numbers. Save it as a figure instead.")
        columns |= _columns(shown.ghost, "pinned ") if shown.ghost else {}
        return table(columns | as_columns(shown.settings) | as_columns(shown.pinned, "pinned "))
    if suffix == ".gif":
        return Still(view, shown).gif()
    file = BytesIO()
    Still(view, shown).figure.savefig(file, format=suffix[1:], dpi=200, facecolor="white")
    return file.getvalue()
