"""Explorers: ipywidgets controls, and a player that animates the result in the browser.

`coursekit.explore` makes one for any model. For anything else, give `Explorer` some controls
and a function that returns a `View`.
"""

from coursekit.explorers.controls import Options, Steps
from coursekit.explorers.explorer import Explorer, Prediction
from coursekit.explorers.standard import view_of
from coursekit.explorers.view import Bar, Curve, Dial, Plot, View

__all__ = [
    "Bar",
    "Curve",
    "Dial",
    "Explorer",
    "Options",
    "Plot",
    "Prediction",
    "Steps",
    "View",
    "view_of",
]
