"""The limits, ticks and styles of a plot, which the player and the stills share."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Locator, LogLocator, MaxNLocator, MultipleLocator

from coursekit.drawing.painter import glyphs
from coursekit.drawing.palette import CURVES, DASHES, light
from coursekit.explorers.view import Curve, Limits, Plot

SIZE = (4.4, 2.45)  # inches
FRAME = (0.15, 0.2, 0.805, 0.66)  # left, bottom, width and height of the axes in the figure


def limits(plot: Plot, extra: Sequence[Curve], held: Sequence[Limits] | None) -> list[Limits]:
    """Return x and y limits. Those `held` stay for as long as the data fits inside them."""
    curves = [curve for curve in [*plot.curves, *extra] if not curve.guide]
    found = []
    for i, (axis, fixed) in enumerate((("x", plot.x_limits), ("y", plot.y_limits))):
        data = np.concatenate([np.ravel(getattr(curve, axis)) for curve in curves] or [np.empty(0)])
        data = data[np.isfinite(data) & ((data > 0) | (axis not in plot.log))]
        low, high = (float(data.min()), float(data.max())) if data.size else (1.0, 1.0)
        if fixed:
            found.append(fixed)
        elif held is None:
            found.append(_rounded(low, high, axis in plot.log))
        else:
            found.append(_widened(held[i], low, high, axis in plot.log))
    return found


def _widened(held: Limits, low: float, high: float, log: bool) -> Limits:
    slack = 0 if log else 1e-6 * (held[1] - held[0])
    below, above = low < held[0] - slack, high > held[1] + slack
    if not (below or above):
        return held
    # Leave room to spare, or the axes would jump at every notch of the slider.
    room = 0 if log else 0.3 * (max(high, held[1]) - min(low, held[0]))
    return _rounded(low - room if below else held[0], high + room if above else held[1], log)


def _rounded(low: float, high: float, log: bool) -> Limits:
    if log:
        bottom = np.floor(np.log10(low))
        return float(10**bottom), float(10 ** max(np.ceil(np.log10(high)), bottom + 1))
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-3):
        half = abs(high) if abs(high) > 1e-12 else 1.0
        low, high = low - half, high + half
    hair = 1e-7 * (high - low)
    ticks = MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]).tick_values(low + hair, high - hair)
    return float(ticks[0]), float(ticks[-1])


def styles(plot: Plot) -> list[tuple[str, tuple[float, ...], float]]:
    """Return the colour role, dashes and width of each curve."""
    found, count = [], 0
    for curve in plot.curves:
        if curve.guide:
            found.append(("faint", (4.0, 3.0), 1.2))
        else:
            found.append((CURVES[count % 6], DASHES[count % 6], 2.4))  # type: ignore[arg-type]
            count += 1
    return found  # type: ignore[return-value]


def _locators(plot: Plot, box: Sequence[Limits]) -> list[Locator]:
    found: list[Locator] = [
        LogLocator(numticks=7) if axis in plot.log else MaxNLocator(5, steps=[1, 2, 2.5, 5, 10])
        for axis in "xy"
    ]
    low, high = box[0]
    if re.search(r"\((°|deg)", plot.x_label) and 180 <= high - low <= 720:
        found[0] = MultipleLocator(90)
    return found


def ticks(plot: Plot, box: Sequence[Limits]) -> list[list[tuple[float, str]]]:
    """Return the place and text of each tick, for the x axis and then for the y axis."""
    found = []
    for axis, locator, (low, high) in zip(
        "xy", _locators(plot, box), map(sorted, box), strict=True
    ):
        places = np.asarray(locator.tick_values(low, high))
        warp = np.log if axis in plot.log else np.asarray
        share = (warp(places) - warp(low)) / (warp(high) - warp(low))
        inside = places[np.abs(share - 0.5) < 0.5 + 1e-9].tolist()
        found.append([(place, _tick_text(place, axis in plot.log)) for place in inside])
    return found


def _tick_text(value: float, log: bool) -> str:
    if log and (power := np.log10(value)) == round(power):
        return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{value + 0.0:.6g}".replace("-", "\u2212")


def _dress(ax: Axes, plot: Plot, box: Sequence[Limits]) -> None:
    """Give `ax` its limits, labels and grid."""
    ink = light("ink")
    ax.set(**{f"{axis}scale": "log" for axis in plot.log})
    for axis, marks in zip((ax.xaxis, ax.yaxis), ticks(plot, box), strict=True):
        axis.set_ticks([place for place, _ in marks], [text for _, text in marks])
    ax.set(xlim=box[0], ylim=box[1], facecolor="none")
    ax.set_xlabel(plot.x_label, color=ink, size=11.5, labelpad=1)
    # Written above the axes, the label can be long and needs no tilt of the head.
    ax.set_title(plot.y_label, color=ink, size=11.5, loc="left", x=-0.13, y=1.0, pad=9)
    ax.minorticks_off()
    ax.tick_params(colors=ink, labelsize=10.5)
    ax.grid(color=ink, alpha=0.13, linewidth=0.8)
    ax.spines[:].set_color(ink)
    ax.spines[["top", "right"]].set_visible(False)


def legend_shape(plot: Plot) -> tuple[int, int]:
    """Return the rows and columns of the legend, which stands under the axes to cover nothing."""
    # In text sizes: each label with its key, and the room for them all.
    widths = [glyphs(curve.label)[1][1] + 3 for curve in plot.curves if curve.label]
    columns = max(1, min(len(widths), int(26 / max(widths, default=1))))
    rows = -(-len(widths) // columns)
    return rows, -(-len(widths) // rows) if rows else 1


def draw_plot(ax: Axes, plot: Plot, box: Sequence[Limits]) -> None:
    """Draw a whole plot with matplotlib, as the player would."""
    for curve, (role, dashes, width) in zip(plot.curves, styles(plot), strict=True):
        style: dict[str, Any] = {"ls": (0, dashes) if dashes else "-", "lw": 0.8 * width}
        marker = "o" if curve.dots else ""
        ax.plot(curve.x, curve.y, c=light(role), marker=marker, ms=5, label=curve.label, **style)
    _dress(ax, plot, box)
    if any(curve.label for curve in plot.curves):
        spacing: Any = {
            "labelspacing": 0.2,
            "columnspacing": 1.0,
            "handletextpad": 0.4,
            "borderpad": 0,
        }
        place: Any = {"loc": "upper center", "bbox_to_anchor": (0.46, -0.25), "frameon": False}
        ax.legend(fontsize=9.5, ncols=legend_shape(plot)[1], **spacing, **place)
