"""Move labels until they cover neither each other nor the lines of a picture."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from coursekit.drawing.painter import framed, glyphs, text_offset
from coursekit.drawing.scene import Label, Part, Path, Shape, at_frame

_SIDES = np.exp(1j * np.pi / 4 * np.arange(8))
_STEPS = (0.0, 0.5, 1.2, 2.2)  # how far a label may stand off, in text sizes


def text_size(shapes: Sequence[Shape], width: float, height: float) -> float:
    """Return the size of text, in the picture's metres, in a space measured in text sizes."""
    left, right, bottom, top = framed(shapes, width, height)
    return max((right - left) / width, (top - bottom) / height)


def label_box(label: Label, size: float) -> tuple[complex, complex]:
    """Return the lower left and upper right corners of a label's text, at its first frame."""
    left, right, bottom, top = box = glyphs(label.text)[1]
    start = at_frame(label.origin, 0) + size * text_offset(box, complex(at_frame(label.side, 0)))
    return start + size * complex(left, bottom), start + size * complex(right, top)


def _ink(shapes: Sequence[Shape], spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Return points along every line, each with how much it would matter to cover it."""
    points, weights = [np.zeros(0, complex)], [np.zeros(0)]
    for path in (shape for shape in shapes if isinstance(shape, Path)):
        z = path.placed(0)
        for stroke in np.split(z, np.flatnonzero(~np.isfinite(z))):
            stroke = stroke[np.isfinite(stroke)]
            if len(stroke) > 1:
                along = np.r_[0, np.abs(np.diff(stroke)).cumsum()]
                points.append(
                    np.interp(
                        np.linspace(0, along[-1], min(int(along[-1] / spacing), 999) + 2),
                        along,
                        stroke,
                    )
                )
                weights.append(
                    np.full(
                        len(points[-1]),
                        3.0 if path.head else 0.4 if path.stroke == "faint" else 1.0,
                    )
                )
    return np.concatenate(points), np.concatenate(weights)


def spread(shapes: Sequence[Shape], size: float) -> Part:
    """Return the shapes with each label in the best place near its own. Earlier ones choose first."""
    ink, weights = _ink(shapes, size / 4)
    margin, taken = 0.18 * size * (1 + 1j), list[tuple[complex, complex]]()

    def cost(label: Label) -> float:
        low, high = label_box(label, size)
        low, high = low - margin, high + margin
        inside = (
            (low.real < ink.real)
            & (ink.real < high.real)
            & (low.imag < ink.imag)
            & (ink.imag < high.imag)
        )
        clashes = sum(
            a.real < high.real and low.real < b.real and a.imag < high.imag and low.imag < b.imag
            for a, b in taken
        )
        return float(1000 * clashes + weights[inside].sum())

    def placed(label: Label) -> Label:
        wanted = complex(at_frame(label.side, 0))
        options = [(cost(label), label)]
        for step, side in product(_STEPS, _SIDES) if options[0][0] else ():
            moved = replace(label, origin=label.origin + step * size * side, side=side)
            options.append((cost(moved) + 1 + 5 * step + abs(side - wanted), moved))
        best = min(options, key=lambda option: option[0])[1]
        taken.append(label_box(best, size))
        return best

    return [placed(shape) if isinstance(shape, Label) else shape for shape in shapes]
