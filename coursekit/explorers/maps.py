"""Draw one number from each run of a sweep: a curve for one parameter, a map for two."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from coursekit.drawing.figures import show_figure
from coursekit.errors import ModelError
from coursekit.explorers.view import plain
from coursekit.simulation.sweep import Sweep


def draw_map(sweep: Sweep, result: Any, label: str, alt: str | None = None) -> None:
    """Show how a result depends on the swept values. An infinite result is left blank or grey.

    Parameters
    ----------
    sweep
        What `coursekit.sweep` returned.
    result
        One number for each run, such as ``sweep["x"][..., -1]`` or ``sweep.time_to("x", 0.1)``.
    label
        Its name and unit.
    alt
        What the figure shows, for screen readers.
    """
    grids = list(sweep.over.values())
    shape = tuple(map(len, grids))
    if np.shape(result) != shape:
        raise ModelError(
            f"Give one number for each run, an array of shape {shape}, not {np.shape(result)}. "
            "For the final values, add [..., -1]."
        )
    labels = [
        ("" if name in sweep.values else "initial ") + sweep.model.variable(name).label
        for name in sweep.over
    ]
    data = np.ma.masked_invalid(np.asarray(result, dtype=float))
    figure = Figure(figsize=(7.0, 3.8), layout="constrained")
    ax = figure.add_subplot(xlabel=labels[0], ylabel=[*labels, label][1])
    if len(grids) == 1:
        ax.plot(grids[0], data)
    else:
        colours = colormaps["viridis"].with_extremes(bad="#dddddd")
        figure.colorbar(ax.pcolormesh(*grids, data.T, cmap=colours), label=label)
        ax.grid(False)
    show_figure(alt or plain(f"{label} against {' and '.join(labels)}."), figure)
