"""Draw a student's diagram, with its faults marked."""

import cmath
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from coursekit.checking.diagrams.board import Drawn, Panel, as_line
from coursekit.checking.diagrams.mechanics import Fault
from coursekit.display import Picture
from coursekit.drawing.annotations import arrow, label, turn_arrow
from coursekit.drawing.figures import picture_from
from coursekit.drawing.labels import spread
from coursekit.drawing.painter import figure_of
from coursekit.drawing.posed import plain_text
from coursekit.drawing.scene import Part, Path, pair, shifted

REACH, LENGTH = 2.45, 0.8  # half a panel's width, and an arrow's length; a body spans -1 to 1
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 25))


def picture_of(
    board: Sequence[Panel],
    arrows: Sequence[Drawn] = (),
    faults: Sequence[Fault] = (),
    typeset: Mapping[str, str] = {},
) -> Picture:
    """Return the bodies side by side. Each fault is red, with its number."""
    shapes: Part = []
    for place, panel in enumerate(board):
        own = [each for each in arrows if each.body == panel["name"]]
        drawn = spread(_panel(panel, own, faults, typeset), 0.33)
        shapes += shifted(drawn, 2 * REACH * complex(place % 3, -0.9 * (place // 3)))
    alt = f"The free-body diagram. {as_line(arrows) or 'It has no arrows yet.'}"
    size = 3.2 * min(len(board), 3), 3.1 * math.ceil(len(board) / 3)
    return picture_from(figure_of(shapes, *size), alt)


def _panel(
    panel: Panel, arrows: Sequence[Drawn], faults: Sequence[Fault], typeset: Mapping[str, str]
) -> Part:
    points = {name: complex(x, y) for name, (x, y, _) in panel["points"].items()}
    frame = np.array([-REACH - 2j, REACH + 1.9j]) * 0.9
    shapes: Part = [Path(frame, stroke=None)]
    shapes += [
        Path(np.array(path) @ [1, 1j], fill=fill, width=1.1) for fill, path in panel["outline"]
    ]
    shapes += label(plain_text(panel["name"]), (0, -1.95), (0, -1), "faint")
    for name, z in points.items():
        shapes += [
            Path(z + 0.04 * _CIRCLE, fill="ink"),
            *label(f"${name}$", pair(z), (-1, 1), "faint"),
        ]
    used: Counter[object] = Counter()
    for each in arrows:
        numbers = [str(n) for n, fault in enumerate(faults, start=1) if each in fault.arrows]
        text = typeset.get(each.label, plain_text(each.label)) + f" ({', '.join(numbers)})" * bool(
            numbers
        )
        colour = "red" if numbers else "blue"
        earlier = used[key := "turn" if each.sense else (each.point, each.angle)]
        used[key] += 1
        if each.sense:
            middle, radius = 2.4 + 1.6 * earlier, panel["radius"] + 0.12
            shapes += turn_arrow(
                tuple(panel["hub"]), radius, middle, 0.9 * each.sense, text, colour
            )
        else:
            way = cmath.rect(LENGTH, math.radians(each.angle))
            start = points[each.point] + 0.25j * way * earlier
            # An arrow that points into its body ends at its point, so that it stays outside.
            out = points[each.point] - complex(*panel["hub"])
            pushes = abs(out) > 0.15 and (way / out).real < -0.6 * abs(way / out)
            start -= way * pushes
            shapes += arrow(pair(start), pair(start + way), text, colour, text_at_tail=pushes)
    for number, fault in enumerate(faults, start=1):
        if fault.place and fault.place[0] == panel["name"]:
            z = points.get(fault.place[1], complex(*panel["hub"]))
            shapes.append(Path(z + 0.2 * _CIRCLE, stroke="red", width=2, dashed=True))
            shapes += label(f"({number})", pair(z + 0.14 - 0.14j), (1, -1), "red")
    return shapes
