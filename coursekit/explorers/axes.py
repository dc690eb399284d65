"""Axes for the player: matplotlib draws what stands still, and the browser draws the curves."""

import re
from collections.abc import Sequence
from functools import lru_cache
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, MultipleLocator

from coursekit.drawing.painter import bare_figure
from coursekit.drawing.palette import CURVES, DASHES, light
from coursekit.explorers.view import Curve, Limits, Plot, plain

SIZE = (4.4, 2.45)  # inches
FRAME = (0.15, 0.2, 0.805, 0.66)  # left, bottom, width and height of the axes in the figure
_INK = "#010203"  # stands for the page's text colour until the SVG is written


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


def dress(ax: Axes, labels: tuple[str, str], log: str, box: Sequence[Limits], ink: str) -> None:
    """Give `ax` its limits, labels and grid."""
    ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    ax.set(xlim=box[0], ylim=box[1], facecolor="none")
    ax.set_xlabel(labels[0], color=ink, size=11.5, labelpad=1)
    # Written above the axes, the label can be long and needs no tilt of the head.
    ax.set_title(labels[1], color=ink, size=11.5, loc="left", x=-0.13, y=1.0, pad=9)
    ax.minorticks_off()
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if name not in log:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
            axis.set_major_formatter(lambda value, _: f"{value:.6g}".replace("-", "\u2212"))
    low, high = box[0]
    if re.search(r"\((°|deg)", labels[0]) and 180 <= high - low <= 720:
        ax.xaxis.set_major_locator(MultipleLocator(90))
    ax.tick_params(colors=ink, labelsize=10.5)
    ax.grid(color=ink, alpha=0.13, linewidth=0.8)
    ax.spines[:].set_color(ink)
    ax.spines[["top", "right"]].set_visible(False)


@lru_cache(maxsize=128)
def axes_svg(labels: tuple[str, str], log: str, box: tuple[Limits, ...]) -> str:
    """Return empty axes as an SVG that takes its colour from the page."""
    figure = bare_figure(SIZE)
    dress(figure.add_axes(FRAME), labels, log, box, _INK)
    text = StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    svg = text.getvalue()
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg, flags=re.S)
    return svg[svg.index("<svg") :].replace(_INK, "currentColor")


def legend_shape(plot: Plot) -> tuple[int, int]:
    """Return the rows and columns of the legend, which stands under the axes to cover nothing."""
    lengths = [len(plain(curve.label)) + 8 for curve in plot.curves if curve.label]
    columns = max(1, min(len(lengths), 62 // max(lengths, default=1)))
    return -(-len(lengths) // columns), columns


def draw_plot(ax: Axes, plot: Plot, box: Sequence[Limits]) -> None:
    """Draw a whole plot with matplotlib, as the player would."""
    for curve, (role, dashes, width) in zip(plot.curves, styles(plot), strict=True):
        style: dict[str, Any] = {"ls": (0, dashes) if dashes else "-", "lw": 0.8 * width}
        marker = "o" if curve.dots else ""
        ax.plot(curve.x, curve.y, c=light(role), marker=marker, ms=5, label=curve.label, **style)
    dress(ax, (plot.x_label, plot.y_label), plot.log, box, light("ink"))
    if any(curve.label for curve in plot.curves):
        spacing: Any = {
            "labelspacing": 0.2,
            "columnspacing": 1.0,
            "handletextpad": 0.4,
            "borderpad": 0,
        }
        place: Any = {"loc": "upper center", "bbox_to_anchor": (0.46, -0.25), "frameon": False}
        ax.legend(fontsize=9.5, ncols=legend_shape(plot)[1], **spacing, **place)
