"""Pack a view for the browser: a small description, and all the numbers in one buffer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.path import Path as Outline

from coursekit.drawing.painter import Box, glyphs
from coursekit.drawing.palette import PALETTE
from coursekit.drawing.scene import Label, Path, Shape, spot
from coursekit.explorers import axes
from coursekit.explorers.view import Curve, Limits, Plot, View, describe, plain


@lru_cache(maxsize=1024)
def _glyph(text: str) -> dict[str, Any]:
    outline, box = glyphs(text)
    letters = {Outline.MOVETO: "M", Outline.LINETO: "L", Outline.CURVE3: "Q", Outline.CURVE4: "C"}
    points, codes = (
        np.asarray(outline.vertices).round(3).tolist(),
        np.asarray(outline.codes).tolist(),
    )
    commands = [  # in SVG a letter holds for all the points that follow it
        "Z" if code == Outline.CLOSEPOLY else f"{' ' if code == before else letters[code]}{x} {y}"
        for (x, y), code, before in zip(points, codes, [None, *codes], strict=False)
    ]
    return {"path": "".join(commands), "box": [float(edge) for edge in box], "alt": plain(text)}


class _Packer:
    """Collects the arrays and the text of one view. An array becomes [offset, length]."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.texts: dict[str, Any] = {}
        self._used = 0

    def array(self, values: Any) -> list[int]:
        data = np.ravel(values)
        with np.errstate(over="ignore"):
            flat = data.astype("<c8").view("<f4") if np.iscomplexobj(data) else data.astype("<f4")
        self.arrays.append(flat)
        self._used += len(flat)
        return [self._used - len(flat), len(flat)]

    def text(self, text: str) -> str:
        if text.strip():
            self.texts[text] = _glyph(text)
        return text

    def shape(self, shape: Shape) -> dict[str, Any]:
        packed = {
            "origin": self.array(shape.origin + 0j),
            "opacity": self.array(shape.opacity),
            "stroke": shape.stroke,
        }
        if isinstance(shape, Label):
            return packed | {"text": self.text(shape.text), "side": self.array(shape.side + 0j)}
        style = {name: getattr(shape, name) for name in ("fill", "width", "dashed", "head")}
        points = {"points": self.array(shape.points + 0j), "corners": shape.points.shape[-1]}
        return packed | style | points | {"angle": self.array(shape.angle)}

    def plot(self, plot: Plot, ghosts: Sequence[Curve], box: Sequence[Limits], t: Any) -> Any:
        def curves(listed: Sequence[Curve]) -> list[dict[str, Any]]:
            return [
                {
                    "x": self.array(curve.x),
                    "y": self.array(curve.y),
                    "label": self.text(curve.label),
                    "dots": curve.dots,
                    "rides": np.size(curve.x) == len(t) > 1 and not (curve.dots or curve.guide),
                    "style": style,
                }
                for curve, style in zip(listed, axes.styles(plot), strict=False)
            ]

        return {
            "labels": [self.text(plot.x_label), self.text(plot.y_label)],
            "ticks": axes.ticks(plot, box),
            "limits": box,
            "log": plot.log,
            "timed": any(np.array_equal(curve.x, t) for curve in plot.curves),
            "curves": curves(plot.curves),
            "ghosts": curves(ghosts),
            "alt": describe(plot),
        }


def ghost_curves(ghost: View | None, index: int, plot: Plot) -> Sequence[Curve]:
    """Return the pinned curves that belong on this plot."""
    pinned = ghost.plots[index] if ghost and index < len(ghost.plots) else None
    return pinned.curves if pinned and pinned.y_label == plot.y_label else ()


def ghost_shapes(view: View, ghost: View | None) -> list[Shape]:
    """Return the moving parts of the pinned machine, if it runs on the same clock."""
    pinned = ghost.scene.shapes if ghost and ghost.scene and np.array_equal(ghost.t, view.t) else []
    return [
        shape
        for shape in pinned
        if isinstance(shape, Path) and shape.fill and np.size(shape.origin + shape.angle) > 1
    ]


def pack(view: View, ghost: View | None, box: Box | None, limits: Sequence[Any]) -> dict[str, Any]:
    """Return everything that the player needs to show `view`."""
    packer = _Packer()
    packed = {
        "frames": len(view.t),
        "span": [float(view.t[0]), float(view.t[-1])],
        "clock": view.clock,
        "seconds": view.playing_time,
        "box": box and [float(edge) for edge in box],
        "alt": view.scene.description if view.scene else "",
        "shapes": [packer.shape(shape) for shape in view.scene.shapes] if view.scene else [],
        "forces": [packer.shape(shape) for shape in view.forces or []],
        "ghosts": [packer.shape(shape) for shape in ghost_shapes(view, ghost)],
        "frame": axes.FRAME,
        "aspect": axes.SIZE[0] / axes.SIZE[1],
        "plots": [
            packer.plot(plot, ghost_curves(ghost, i, plot), limits[i], view.t)
            for i, plot in enumerate(view.plots)
        ],
        "bars": [
            {"label": b.label, "unit": b.unit, "colour": b.colour, "values": packer.array(b.values)}
            for b in view.bars
        ],
        "readouts": [
            [packer.text(part) if isinstance(part, str) else packer.array(part) for part in line]
            for line in view.readouts
        ],
        "dial": view.dial
        and {
            "centre": packer.array(spot(view.dial.centre)),
            "angles": packer.array(view.dial.angles),
        },
        "palette": PALETTE,
    }
    numbers = np.concatenate(packer.arrays or [np.zeros(1, "<f4")])
    return packed | {"texts": packer.texts, "numbers": numbers.tobytes()}
