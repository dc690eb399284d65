"""Labels, arrows and dimensions. Text is matplotlib's mathtext, with maths between dollars."""

import numpy as np

from coursekit.drawing.scene import Label, Number, Part, Path, Point, pair, spot


def label(text: str, at: Point, side: Point = (0, 0), colour: str = "ink") -> Part:
    """Return text centred on a point, or just clear of it towards `side`, such as (0, 1)."""
    return [Label(text, spot(at), spot(side), colour)] if text else []


def arrow(
    tail: Point,
    tip: Point,
    text: str = "",
    colour: str = "ink",
    opacity: Number = 1.0,
    text_at_tail: bool = False,
) -> Part:
    """Return a straight arrow, labelled beyond its tip or behind its tail."""
    a, b = np.broadcast_arrays(spot(tail), spot(tip))
    shaft = Path(np.stack([a, b], axis=-1), stroke=colour, width=2.0, head=True, opacity=opacity)
    near, far = (b, a) if text_at_tail else (a, b)
    caption = Label(text, far, np.exp(1j * np.angle(far - near)), colour, opacity)
    return [shaft, caption] if text else [shaft]


def _arc(radius: float, start: Number, sweep: Number) -> np.ndarray:
    angles = np.asarray(start)[..., None] + np.asarray(sweep)[..., None] * np.linspace(0, 1, 20)
    return np.asarray(radius * np.exp(1j * angles))


def turn_arrow(
    centre: Point,
    radius: float,
    middle: float,
    sweep: Number,
    text: str = "",
    colour: str = "ink",
    opacity: Number = 1.0,
) -> Part:
    """Return an arc about the direction `middle`, pointing anticlockwise if `sweep` is positive."""
    points = _arc(radius, middle - np.asarray(sweep) / 2, sweep)
    arc = Path(points, spot(centre), stroke=colour, width=2.0, head=True, opacity=opacity)
    outward = np.exp(1j * middle)
    caption = Label(text, spot(centre) + radius * outward, outward, colour, opacity)
    return [arc, caption] if text else [arc]


def angle_mark(centre: Point, radius: float, start: Number, end: Number, text: str) -> Part:
    """Return a thin arc that names the angle from the direction `start` to `end`."""
    outward = np.exp(0.5j * (start + end))
    arc = Path(_arc(radius, start, end - start), spot(centre), width=1.0, head=True)
    return [arc, *label(text, pair(spot(centre) + radius * outward), pair(outward))]


def dimension(start: Point, end: Point, text: str, side: int = 1) -> Part:
    """Return a thin arrow that names a length, labelled on its left (1) or right (-1)."""
    a, b = np.broadcast_arrays(spot(start), spot(end))
    shaft = Path(np.stack([a, b], axis=-1), width=1.0, head=True)
    return [shaft, *label(text, pair((a + b) / 2), pair(side * 1j * np.exp(1j * np.angle(b - a))))]


def visibility(strength: Number) -> Number:
    """Return the opacity for an arrow of this relative strength: one near zero is only clutter."""
    return np.clip(np.abs(strength) * 12 - 0.3, 0, 1)


def _strength(value: Number, largest: float | None) -> Number:
    return 1.3 * np.asarray(value) / (largest or np.abs(value).max() or 1)


def force_arrow(
    at: Point,
    force: Point,
    length: float,
    text: str,
    colour: str = "red",
    largest: float | None = None,
) -> Part:
    """Return an arrow from `at` that is about `length` long at the `largest` force of the run."""
    strength = _strength(spot(force), largest)
    return arrow(at, pair(spot(at) + length * strength), text, colour, visibility(strength))


def torque_arrow(
    centre: Point,
    radius: float,
    middle: float,
    torque: Number,
    text: str,
    colour: str = "blue",
    largest: float | None = None,
) -> Part:
    """Return an arc about the direction `middle` that grows with an anticlockwise `torque`."""
    strength = _strength(torque, largest)
    return turn_arrow(centre, radius, middle, strength, text, colour, visibility(strength))
