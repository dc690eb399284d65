"""Free-body diagrams, and the same arrows on a mechanism in motion."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.drawing.annotations import arrow, label, turn_arrow, visibility
from coursekit.drawing.figures import show_figure
from coursekit.drawing.labels import label_box, spread, text_size
from coursekit.drawing.machines import picture_of
from coursekit.drawing.painter import TEXT_SIZE, figure_of
from coursekit.drawing.palette import LOADS
from coursekit.drawing.pictures import posed, scene_of
from coursekit.drawing.posed import Posed, caption, plain_text
from coursekit.drawing.scene import (
    Label,
    Outline,
    Part,
    Path,
    Scene,
    at_frame,
    extent,
    frozen,
    pair,
    shifted,
)
from coursekit.errors import ModelError
from coursekit.modelling.joints import Pin
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Model
from coursekit.modelling.newton import FreeBody
from coursekit.modelling.notation import latex
from coursekit.simulation.run import Run

# Where the arcs of each kind of torque go if there is room, as directions from the body's axis.
_TORQUE_PLACES = {"drive": 2.35, "damper": 0.8, "spring": 3.7}


def draw_free_bodies(
    mechanism: Mechanism,
    values: Mapping[Any, Any] | None = None,
    pose: Mapping[str, float] | None = None,
) -> None:
    """Show each body alone, with every load and every joint's force on it.

    A joint's force has one label, and points opposite ways on the two bodies. The reactions of
    the ground's bearings and guides are grey.

    Parameters
    ----------
    mechanism, values, pose
        As for `draw`.
    """
    scene = free_body_scene(mechanism, values, pose)
    show_figure(scene.description, figure_of(scene.shapes, *page_for(mechanism)))


def _columns(count: int) -> int:
    return count if count < 4 else 2 if count == 4 else 3


def page_for(mechanism: Model) -> tuple[float, float]:
    """Return the width and the height of a mechanism's free-body diagrams, in inches."""
    count = len(mechanism.assembly.bodies)
    rows = math.ceil(count / _columns(count))
    return (4.6, 8.6, 9.6)[_columns(count) - 1], rows * (
        3.4 if mechanism.picture or rows > 1 else 4.6
    )


def free_body_scene(
    mechanism: Mechanism, values: Any = None, pose: Any = None, stressed: Collection[str] = ()
) -> Scene:
    """Return the free-body diagrams side by side. With `stressed`, the other bodies fade."""
    if getattr(mechanism, "assembly", None) is None:
        raise ModelError("Only a Mechanism knows its bodies. A model made from energies has none.")
    run = posed(mechanism, values, pose)
    bodies, whole, numbers = mechanism.assembly.bodies, scene_of(run), Posed(run)
    if any(body.name not in whole.bodies for body in bodies):
        whole = picture_of(run)
    panels, told = [], []
    for body in bodies:
        drawn = _Arrows(numbers, body, whole.bodies[body.name], whole.unit)
        loads = [load for load in body.actions if not _is_idle_moment(mechanism, *load)]
        arrows = [shape for load in loads for shape in drawn.of(*load)]
        panel = frozen([*drawn.outline.shapes, *arrows], 0)
        left, right, bottom, top = extent(frozen(drawn.outline.shapes, 0))
        panels.append(shifted(panel, -complex(left + right, bottom + top) / 2))
        told.append(
            f"On the {body.name}: {', '.join(f'{each.kind} {each.name}'.strip() for each, _ in loads)}."
        )
    space = [inches * 72 / TEXT_SIZE for inches in page_for(mechanism)]
    size, needed = 0.0, whole.unit / 4
    while needed > size and size < 20 * whole.unit:  # labels take more room as the picture shrinks
        size = 1.04 * needed
        shapes = _arranged(
            [spread(panel, size) for panel in panels], bodies, numbers, size, stressed
        )
        needed = text_size(shapes, *space)
    return Scene(whole.unit, f"Free-body diagrams. {' '.join(told)}", shapes)


def _is_idle_moment(model: Model, each: Arrow, action: Action) -> bool:
    """Tell whether this is a guide's moment on a body whose forces all meet in one point."""
    values = {variable.name: value for variable, value in model.outputs.items()}
    return each.kind == "constraint" and not action.direction and values[each.name] == 0


def _bounds(shapes: Part, size: float) -> tuple[float, float, float, float]:
    corners = [np.array(label_box(shape, size)) for shape in shapes if isinstance(shape, Label)]
    return extent([*shapes, *map(Path, corners)])


def _arranged(
    panels: list[Part],
    bodies: list[FreeBody],
    numbers: Posed,
    size: float,
    stressed: Collection[str],
) -> Part:
    """Set the panels in rows, each above its body's name and positive direction."""
    shapes: Part = []
    columns, ceiling = _columns(len(panels)), 0.0
    for first in range(0, len(panels), columns):
        row = list(zip(panels, bodies, strict=True))[first : first + columns]
        boxes = [_bounds(panel, size) for panel, _ in row]
        floor, top, edge = min(b[2] for b in boxes) - 1.3 * size, max(b[3] for b in boxes), 0.0
        for (panel, body), box in zip(row, boxes, strict=True):
            at = complex((box[0] + box[1]) / 2, floor)
            panel = panel + label(plain_text(body.name), pair(at), side=(-1, 0))
            panel += _positive_direction(body, numbers, at + 1.4 * size, size)
            if stressed and body.name not in stressed:
                panel = [replace(shape, opacity=0.22) for shape in panel]
            left, right, _, _ = _bounds(panel, size)
            shapes += shifted(panel, complex(edge - left, ceiling - top))
            edge += right - left + 1.2 * size
        ceiling += floor - top - 2 * size
    return shapes


def _positive_direction(body: FreeBody, numbers: Posed, at: complex, size: float) -> Part:
    if body.coordinate is None:
        return []
    name = label(f"$+{latex(body.q)}$", pair(at + size), (1, 0), "faint")
    if turning := numbers.number(numbers.layout.angle(body.body).diff(body.q)):
        return [
            *turn_arrow(pair(at), 0.75 * size, np.pi / 2, 4.2 * np.sign(turning), "", "faint"),
            *name,
        ]
    half = (
        0.9
        * size
        * np.exp(1j * np.angle(numbers.vector(numbers.layout.origin(body.body).diff(body.q))))
    )
    return [*arrow(pair(at - half), pair(at + half), "", "faint"), *name]


def force_arrows(run: Run, scene: Scene) -> Part:
    """Return the loads, and the forces between bodies, as arrows that grow and reverse."""
    if not isinstance(run.model, Mechanism):
        return scene.forces
    numbers, assembly = Posed(run), run.model.assembly
    loads = [
        (body, each, action, numbers.number(each.size))
        for body in assembly.bodies
        for each, action in body.actions
        if body.name in scene.bodies
        and not assembly.is_support(each)
        and not _is_idle_moment(run.model, each, action)
        # A pin's opposite arrows would only cover each other.
        and not (isinstance(each.source, Pin) and action.body is each.source.bodies[0])
    ]
    drawn = {
        b: _Arrows(numbers, b, scene.bodies[b.name], scene.unit, is_moving=True) for b, *_ in loads
    }
    arrows = list(scene.forces)
    for is_torque in (False, True):
        alike = [
            (body, each, action, value * np.abs(numbers.number(action.factor)))
            for body, each, action, value in loads
            if (action.direction is None) == is_torque
        ]
        largest = max((np.abs(value).max() for *_, value in alike), default=0.0) or 1.0
        for body, each, action, value in alike:
            arrows += drawn[body].of(each, action, 1.3 * value / largest)
    return arrows


class _Arrows:
    """Draws the arrows on one body, each clear of those before it."""

    def __init__(
        self, numbers: Posed, body: FreeBody, outline: Outline, unit: float, is_moving: bool = False
    ) -> None:
        self.outline, self._numbers, self._body, self._unit = outline, numbers, body, unit
        self._is_moving = is_moving
        self._arcs: list[float] = []
        self._shafts: list[tuple[complex, complex]] = []

    def of(self, each: Arrow, action: Action, strength: Any = 1.0) -> Part:
        """Return an arrow that is `strength` times the usual length."""
        anchors = self.outline.anchors
        anchor = anchors.get(str(each.size), anchors.get(each.name))
        colour = LOADS["support" if self._numbers.assembly.is_support(each) else each.kind]
        draw = self._force if action.direction else self._torque
        return draw(each, action, anchor, strength, caption(each, action), colour)

    def _torque(
        self, each: Arrow, action: Action, anchor: Any, strength: Any, text: str, colour: str
    ) -> Part:
        numbers, body = self._numbers, self._body
        axis = numbers.vector(numbers.layout.arm(body.pivot or numbers.layout.centre(body.body)))
        if anchor is not None and np.ndim(anchor) == 0 and abs(anchor) > 0.1 * self._unit:
            middle, radius = float(np.angle(anchor)), float(np.abs(anchor))
        else:
            places = _TORQUE_PLACES.get(each.kind, 5.5) + np.pi / 2 * np.array(
                [0, 1, 2, 3, 0.5, 1.5, 2.5, 3.5]
            )
            middle = max(
                places,
                key=lambda a: min(
                    [1.3, *(abs(np.angle(np.exp(1j * (a - b)))) for b in self._arcs)]
                ),
            )
            radius = self.outline.radius or 0.6 * self._unit
        self._arcs.append(middle)
        sweep = (
            np.sign(numbers.number(action.moment)) * strength * min(1.05, 1.2 * self._unit / radius)
        )
        centre = pair(self.outline.centre + axis)
        return turn_arrow(centre, radius, middle, sweep, text, colour, visibility(strength))

    def _force(
        self, each: Arrow, action: Action, anchor: Any, strength: Any, text: str, colour: str
    ) -> Part:
        assert action.direction
        numbers, unit, is_slider = self._numbers, self._unit, self._body.slides
        direction = np.exp(1j * np.angle(numbers.vector(action.direction)))
        offset = numbers.vector(action.arm) if anchor is None else anchor
        middle = numbers.vector(numbers.layout.arm(numbers.layout.centre(self._body.body)))
        if (
            anchor is None
            and is_slider
            and each.kind != "weight"
            and not isinstance(each.source, Pin)
        ):
            pushes = each.kind == "constraint" and not hasattr(each.source, "path")
            offset = self._on_the_surface(offset, -direction if pushes else direction)
        span, point, outward = (
            direction * unit * strength,
            self.outline.centre + offset,
            offset - middle,
        )
        # An arrow stays outside its body: it ends on the surface when it pushes, and starts
        # there when it pulls.
        inward = np.real(span * np.conj(outward)) < -0.6 * np.abs(span * outward) - 1e-9 * unit**2
        options = [(False, 0.0), (False, 0.25), (False, -0.25), (True, 0.25)]
        options.insert(3 if is_slider and not isinstance(each.source, Pin) else 1, (True, 0.0))
        for flipped, aside in options:
            centre = point + np.where(inward != flipped, -span, span) / 2 + 1j * aside * span
            shaft_at = complex(at_frame(centre, 0)), complex(at_frame(direction, 0))
            if self._is_moving or not any(self._covers(shaft_at, other) for other in self._shafts):
                break
        self._shafts.append(shaft_at)
        opacity, away = visibility(strength), np.where(inward != flipped, -span, span)
        shaft = arrow(pair(centre - span / 2), pair(centre + span / 2), "", colour, opacity)
        place, side = centre + away / 2, np.exp(1j * np.angle(away))
        if anchor is None and self.outline.radius and np.any(np.abs(offset) > 0.3 * unit):
            # A force on a rim runs along it, so its label leans outwards.
            side = np.exp(1j * np.angle(side + 0.9 * np.exp(1j * np.angle(offset + away))))
        if (
            self._is_moving and each.kind == "spring"
        ):  # among the coils, a label would seem to have dots
            side = np.where(np.abs(np.real(direction)) > 0.5, 1j, 1)
            place = point + 0.5 * unit * np.exp(1j * np.angle(away)) + 0.22 * unit * side
        return [*shaft, replace(label(text, pair(place), pair(side), colour)[0], opacity=opacity)]

    def _covers(self, first: tuple[complex, complex], second: tuple[complex, complex]) -> bool:
        """Tell whether two arrows, each as its middle and its direction, lie along each other."""
        apart = (first[0] - second[0]) / second[1] / self._unit
        return (
            abs((first[1] / second[1]).imag) < 0.25
            and abs(apart.imag) < 0.15
            and abs(apart.real) < 0.9
        )

    def _on_the_surface(self, offset: Any, way: Any) -> Any:
        """Slide a force along its line of action, from inside a block to the block's face."""
        paths = [shape.placed(0) for shape in self.outline.shapes[:1] if isinstance(shape, Path)]
        z = (np.concatenate(paths) - at_frame(self.outline.centre + offset, 0)) / at_frame(way, 0)
        a, b = z[:-1], z[1:]
        cut = (a.imag * b.imag <= 0) & (a.imag != b.imag)
        crossings = a.real[cut] + (b - a).real[cut] * a.imag[cut] / (a - b).imag[cut]
        return offset + way * crossings.max(initial=0)
