"""The workbook's plot style, and figures shown with their alt text."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from coursekit.display import Picture, publish, stills_only
from coursekit.drawing.palette import CURVES, DASHES, light

DPI = 130


def use_style() -> None:
    """Give matplotlib the workbook's look: large type, and curves that differ in more than hue."""
    dashes = [(0, pattern) if pattern else "-" for pattern in DASHES]
    style: Any = {
        "axes.prop_cycle": cycler(color=[light(role) for role in CURVES])
        + cycler(linestyle=dashes),
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": "medium",
        "figure.constrained_layout.use": True,
        "figure.figsize": (7.5, 3.2),
        "font.size": 11,
        "grid.color": "#e6e6e6",
        "legend.edgecolor": "none",
        "lines.linewidth": 2.0,
    }
    mpl.rcParams.update(style)


def picture_from(figure: Figure, alt: str) -> Picture:
    """Return a figure as a small PNG."""
    before = {"dpi": figure.get_dpi(), "facecolor": figure.get_facecolor()}
    figure.set(dpi=DPI, facecolor="white")
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    figure.set(**before)
    image, small = Image.frombytes("RGBA", size, pixels).convert("RGB"), BytesIO()
    # A palette makes line art a third of the size. Stored lessons can wait for the best one.
    if stills_only():
        image = image.quantize(128, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    else:
        image = image.quantize(256, Image.Quantize.FASTOCTREE)
    image.save(small, "png", optimize=stills_only(), compress_level=1)
    return Picture(b64encode(small.getvalue()).decode(), round(figure.get_figwidth() * 96), alt)


def figure_bundle(figure: Figure, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the data and metadata with which a notebook shows `figure`."""
    return picture_from(figure, alt).bundle()


def show_figure(alt: str, figure: Figure | None = None) -> None:
    """Show a figure, by default pyplot's current one, with a description for screen readers.

    Parameters
    ----------
    alt
        A sentence that says what the figure shows.
    figure
        A matplotlib figure.
    """
    if figure is None or figure.canvas.manager is not None:
        from matplotlib import pyplot

        figure = figure or pyplot.gcf()
        pyplot.close(figure)
    publish(*figure_bundle(figure, alt))
