"""What an explorer shows at one setting of its controls, as plain data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.drawing.scene import Part, Point, Scene

Limits = tuple[float, float]
Readout = Sequence[Any]  # mathtext, numbers, and arrays with one number a frame


@dataclass(frozen=True)
class Curve:
    """A line on a plot. If it has one point a frame, the cursor rides on it.

    With `dots`, its points are marked and have no cursor. With `guide` it is thin and grey,
    and may leave the axes.
    """

    x: Any
    y: Any
    label: str = ""
    dots: bool = False
    guide: bool = False


@dataclass(frozen=True)
class Plot:
    """One pair of axes. `log` is "", "x", "y" or "xy". Limits left out follow the data."""

    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log: str = ""
    x_limits: Limits | None = None
    y_limits: Limits | None = None


@dataclass(frozen=True)
class Bar:
    """A bar whose length is a value at each frame. All the bars of a view share one scale."""

    label: str
    values: Any
    unit: str = "J"
    colour: str = "blue"


@dataclass(frozen=True)
class Dial:
    """Lets the reader turn a part by hand: a drag around `centre` seeks the nearest angle."""

    centre: Point
    angles: Any


@dataclass(frozen=True)
class View:
    """A moving scene with its plots, all on one clock.

    Attributes
    ----------
    t
        The evenly spaced value of the clock at each frame. One value makes a still.
    scene, forces
        The machine, and force arrows on it that the reader can switch off.
    plots, bars
        Drawn beside the scene.
    readouts
        Lines under the scene. Each is a list of mathtext and numbers; an array shows its value
        at the current frame.
    clock
        The name and unit of `t`.
    seconds
        How long one pass takes to play at normal speed; by default real time, kept between
        3 and 20 seconds.
    """

    t: Any = (0.0,)
    scene: Scene | None = None
    plots: Sequence[Plot] = ()
    bars: Sequence[Bar] = ()
    readouts: Sequence[Readout] = ()
    forces: Part | None = None
    dial: Dial | None = None
    clock: tuple[str, str] = ("t", "s")
    seconds: float | None = None

    @property
    def playing_time(self) -> float:
        """The seconds that one pass takes."""
        return self.seconds or float(np.clip(self.t[-1] - self.t[0], 3, 20))

    @property
    def description(self) -> str:
        """The alt text."""
        told = [self.scene.description] if self.scene else []
        return " ".join([*told, *map(describe, self.plots)]).strip()


def plain(text: str) -> str:
    """Strip mathtext down to words, for a screen reader or a CSV header."""
    text = re.sub(r"\\(mathrm|text|operatorname|left|right)(?![a-z])|\\[,;!]|\$", "", text)
    for _ in range(4):  # from the innermost braces outwards
        text = re.sub(r"([_^])\{([^{}]*)\}", r"\1\2", text)
        text = re.sub(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", _fraction, text)
        text = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", text)
        text = re.sub(r"\\(d?dot) ?(?:\{([^{}]*)\}|(\\?[A-Za-z]+))", _dotted, text)
    text = re.sub(r"\\(?:cdot|times)(?![a-z])", "*", text)
    text = re.sub(r"(?<=\w)\\(?=[a-z])|\\ |\\q?quad", " ", text)
    return " ".join(re.sub(r"[\\{}]", "", text).split())


def _fraction(found: re.Match[str]) -> str:
    top, bottom = (p if re.fullmatch(r"[\w\\^]+", p) else f"({p})" for p in found.groups())
    return f"{top}/{bottom} "


def _dotted(found: re.Match[str]) -> str:
    return f" {found[2] or found[3]}_{found[1]}"


def describe(plot: Plot) -> str:
    """Return a plot's alt text."""
    return plain(f"A plot of {plot.y_label} against {plot.x_label}.")
