"""Parts, scenes and the plot style. A scene is drawn by matplotlib and by the browser alike.

A point is a pair (x, y) in metres. Either number may be an array with one entry a frame,
and then the part moves.
"""

from coursekit.drawing.annotations import (
    angle_mark,
    arrow,
    dimension,
    force_arrow,
    label,
    torque_arrow,
    turn_arrow,
)
from coursekit.drawing.parts import (
    block,
    dashpot,
    disc,
    gear,
    ground,
    line,
    link,
    pin,
    pivot,
    polygon,
    rack,
    screw,
    spiral,
    spring,
    tooth_counts,
)
from coursekit.drawing.scene import Scene

__all__ = [
    "Scene",
    "angle_mark",
    "arrow",
    "block",
    "dashpot",
    "dimension",
    "disc",
    "force_arrow",
    "gear",
    "ground",
    "label",
    "line",
    "link",
    "pin",
    "pivot",
    "polygon",
    "rack",
    "screw",
    "spiral",
    "spring",
    "tooth_counts",
    "torque_arrow",
    "turn_arrow",
]
