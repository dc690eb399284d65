"""Paint a scene with matplotlib."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path as Curve
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, ScaledTranslation

from coursekit.drawing.palette import light
from coursekit.drawing.scene import Label, Path, Shape, at_frame, extent, pair

TEXT_SIZE = 16  # points
PAGE = (7.5, 3.8)  # inches
Box = tuple[float, float, float, float]


@lru_cache(maxsize=1024)
def glyphs(text: str) -> tuple[Curve, Box]:
    """Return the outline of `text` at size 1, and its (left, right, bottom, top)."""
    # Computer Modern's letters are small for their size.
    size = 100 if re.fullmatch(r"\$[^$]*\$", text) else 80
    font = FontProperties(family="DejaVu Sans", math_fontfamily="cm")
    outline = TextPath((0, 0), text.replace(r"\frac", r"\dfrac"), size=size, prop=font)
    curve = Curve(np.asarray(outline.vertices) / 100, outline.codes)
    corners = np.asarray(curve.vertices)[np.asarray(curve.codes) != Curve.CLOSEPOLY]
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    return curve, (left, right, bottom, top)


def text_offset(box: Box, side: complex) -> complex:
    """Return where text starts, in text sizes, so that it lies clear of its point."""
    left, right, bottom, top = box
    push = side / (max(abs(side.real), abs(side.imag)) or 1)
    x = push.real * ((right - left) / 2 + 0.3) - (left + right) / 2
    return complex(x, push.imag * ((top - bottom) / 2 + 0.3) - (bottom + top) / 2)


def framed(shapes: Sequence[Shape], width: float, height: float) -> Box:
    """Return limits that hold the shapes and their labels, in a space measured in text sizes."""
    box = outlines = extent(shapes)
    labels = [shape for shape in shapes if isinstance(shape, Label)]
    for _ in range(3):  # labels keep their size, so their reach depends on the scale found
        size = max((box[1] - box[0]) / width, (box[3] - box[2]) / height)
        boxes = [outlines]
        for each in labels:
            left, right, bottom, top = glyphs(each.text)[1]
            half = complex(right - left + 0.6, top - bottom + 0.6) / 2 * size
            side = np.asarray(each.side)
            push = side / np.maximum(np.maximum(abs(side.real), abs(side.imag)), 1e-9)
            centre = each.origin + push.real * half.real + 1j * push.imag * half.imag
            low, high = np.atleast_1d(centre - half), np.atleast_1d(centre + half)
            boxes.append((low.real.min(), high.real.max(), low.imag.min(), high.imag.max()))
        (left, _, bottom, _), (_, right, _, top) = np.min(boxes, axis=0), np.max(boxes, axis=0)
        box = (left - size / 2, right + size / 2, bottom - size / 2, top + size / 2)
    return box


def paint(
    ax: Axes, shapes: Sequence[Shape], box: Box, frame: int = 0, size: float = TEXT_SIZE
) -> None:
    """Draw one frame of the shapes, filling `ax` with the limits `box`."""
    ax.set(xlim=box[:2], ylim=box[2:], aspect="equal")
    ax.set_axis_off()
    ax.apply_aspect()
    point = (box[1] - box[0]) / (ax.bbox.width / ax.figure.dpi * 72)  # one point, in metres
    for order, shape in enumerate(shapes):
        alpha = float(at_frame(shape.opacity, frame))
        style = {"alpha": alpha, "zorder": order, "clip_on": False}
        if isinstance(shape, Path):
            _paint_path(ax, shape, frame, point, style)
            continue
        curve, text_box = glyphs(shape.text)
        origin = complex(at_frame(shape.origin, frame))
        start = text_offset(text_box, complex(at_frame(shape.side, frame)))
        place = Affine2D().translate(start.real, start.imag).scale(size / 72)
        anchor = ScaledTranslation(origin.real, origin.imag, ax.transData)  # type: ignore[arg-type]
        transform = place + ax.figure.dpi_scale_trans + anchor
        if shape.stroke not in ("ink", "faint"):  # a force's label may lie over hardware
            left, right, bottom, top = text_box
            ground = FancyBboxPatch((left, bottom), right - left, top - bottom, "round,pad=0.12")
            ground.set(fc="white", lw=0, transform=transform, **style)
            ax.add_artist(ground)
        ax.add_artist(PathPatch(curve, fc=light(shape.stroke), lw=0, transform=transform, **style))


def _paint_path(ax: Axes, path: Path, frame: int, point: float, style: dict[str, Any]) -> None:
    def add(points: np.ndarray, **look: Any) -> None:
        # Unlike plot and fill, add_artist spends no time on limits, which are already set.
        ax.add_artist(PathPatch(Curve(np.column_stack(pair(points))), **look, **style))

    z = path.placed(frame)
    colour = light(path.stroke)
    if path.head and (length := np.abs(np.diff(z)).sum()) > 0:
        reach = min((4 + 3 * path.width) * point, length)
        kept = z[:-1][np.abs(z[:-1] - z[-1]) > reach]
        back = (kept[-1] if len(kept) else z[0]) - z[-1]
        back *= reach / abs(back)
        head = z[-1] + back * np.array([0, 1 + 0.33j, 1 - 0.33j])
        add(np.append(head, head[0]), fc=colour, lw=0)
        z = np.append(kept, z[-1] + 0.9 * back)
    dashes = (0, (5, 3)) if path.dashed and not path.fill else "-"
    ends = "round" if dashes == "-" else "butt"
    add(
        z,
        fc=light(path.fill),
        ec=colour,
        lw=path.width,
        ls=dashes,
        capstyle=ends,
        joinstyle="round",
    )


def bare_figure(size: tuple[float, float]) -> Figure:
    """Return a figure whose axes stay where they are put, whatever the user's style."""
    return Figure(figsize=size, layout="none")  # type: ignore[arg-type]


def figure_of(shapes: Sequence[Shape], width: float = PAGE[0], height: float = PAGE[1]) -> Figure:
    """Return a figure of the shapes' first frame, no larger than `width` by `height` inches."""
    box = framed(shapes, width * 72 / TEXT_SIZE, height * 72 / TEXT_SIZE)
    scale = min(width / (box[1] - box[0]), height / (box[3] - box[2]))
    figure = bare_figure(((box[1] - box[0]) * scale, (box[3] - box[2]) * scale))
    paint(figure.add_axes((0, 0, 1, 1)), shapes, box)
    return figure
