"""Draw a model: its labelled picture, its free-body diagrams, and its forces in motion."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from coursekit.drawing import Scene, arrow, label, turn_arrow
from coursekit.drawing.annotations import visibility
from coursekit.drawing.figures import show_figure
from coursekit.drawing.painter import figure_of, framed
from coursekit.drawing.palette import LOADS
from coursekit.drawing.scene import Outline, Part, extent, pair, shifted
from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Load, Vector
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Model
from coursekit.modelling.notation import latex
from coursekit.simulation.initial_state import poses
from coursekit.simulation.run import Run

# Where the arcs of each kind of torque go, as directions from the body's centre.
_TORQUE_PLACES = {"drive": 2.35, "damper": 0.8, "spring": 3.7, "constraint": 5.5}


class Values:
    """What a picture function reads: ``v.r`` is a number, ``v.theta`` has one entry a frame."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __getattr__(self, name: str) -> Any:
        constant = self._run.values.get(name)
        return constant if isinstance(constant, float) else self._run[name]


def scene_of(run: Run) -> Scene:
    """Return the model's picture, moving as it does in `run`."""
    if run.model.picture is None:
        raise ModelError(f"{run.model.name} has no picture. Give its Mechanism a `picture`.")
    scene: Scene = run.model.picture(Values(run))
    return scene


def _posed(model: Model, values: Any, pose: Any) -> Run:
    return poses(model, values, **(model.trial.initial if pose is None else pose))


def draw(
    subject: Model | Scene,
    values: Mapping[Any, Any] | None = None,
    pose: Mapping[str, float] | None = None,
) -> None:
    """Show a labelled drawing with its positive directions.

    Parameters
    ----------
    subject
        A mechanism, or a `Scene` that you built from parts.
    values
        Parameters that differ from the defaults.
    pose
        The position to draw, such as ``{"theta": 1.0}``.
    """
    scene = subject if isinstance(subject, Scene) else scene_of(_posed(subject, values, pose))
    show_figure(scene.description, figure_of([*scene.shapes, *scene.notes]))


def draw_free_bodies(
    mechanism: Mechanism,
    values: Mapping[Any, Any] | None = None,
    pose: Mapping[str, float] | None = None,
) -> None:
    """Show each body alone, with the very loads that its equation adds up.

    The reactions of bearings and guides are left out, since they do not enter those equations.

    Parameters
    ----------
    mechanism, values, pose
        As for `draw`.
    """
    scene = free_body_scene(mechanism, values, pose)
    show_figure(
        scene.description,
        figure_of(scene.shapes, width=4.3 * min(len(mechanism.bodies), 2), height=3.4),
    )


def free_body_scene(
    mechanism: Mechanism, values: Any = None, pose: Any = None, stressed: Collection[str] = ()
) -> Scene:
    """Return the free-body diagrams side by side. With `stressed`, the other bodies fade."""
    if not isinstance(mechanism, Mechanism):
        raise ModelError("Only a Mechanism knows its bodies. A model made from energies has none.")
    run = _posed(mechanism, values, pose)
    whole = scene_of(run)
    scene, unit, edge, told = Scene(whole.unit), whole.unit, 0.0, []
    panels = []
    for body in mechanism.bodies:
        outline = _outline(whole, body)
        arrows = [shape for load in body.loads for shape in _arrow(run, outline, load, unit, 1.0)]
        panels.append(shifted([*outline.shapes, *arrows], -outline.centre))
        told.append(f"On the {body.name}: {', '.join(f'{x.kind} {x.name}' for x in body.loads)}.")
    floor = min(extent(panel)[2] for panel in panels) - 0.9 * unit
    for body, panel in zip(mechanism.bodies, panels, strict=True):
        middle = sum(extent(panel)[:2]) / 2
        panel += label(body.name, (middle - 0.15 * unit, floor), side=(-1, 0))
        panel += _positive_direction(body, complex(middle + 0.5 * unit, floor), unit)
        if stressed and body.name not in stressed:
            panel = [replace(shape, opacity=0.22) for shape in panel]
        left, right, _, _ = framed(panel, 34 / len(panels), 15)
        scene.add(shifted(panel, edge - left))
        edge += right - left + 0.3 * unit
    scene.description = f"Free-body diagrams. {' '.join(told)}"
    return scene


def force_arrows(run: Run, scene: Scene) -> Part:
    """Return every load of a mechanism as an arrow that grows and reverses with its value."""
    if not isinstance(run.model, Mechanism):
        return scene.forces
    loads = [(b, load, run[load.size]) for b in run.model.bodies for load in b.loads]
    arrows = list(scene.forces)
    for is_torque in (False, True):
        alike = [each for each in loads if isinstance(each[1].direction, int) == is_torque]
        largest = max((np.abs(value).max() for *_, value in alike), default=0.0) or 1.0
        for body, load, value in alike:
            outline, strength = _outline(scene, body), 1.3 * value / largest
            arrows += _arrow(run, outline, load, scene.unit, strength, load.kind == "spring")
    return arrows


def _outline(scene: Scene, body: Body) -> Outline:
    if body.name not in scene.bodies:
        raise ModelError(f'The picture has no body "{body.name}". Add it with scene.body(...).')
    return scene.bodies[body.name]


def _vector(run: Run, vector: Vector) -> Any:
    x, y = (run[part] if isinstance(part, sp.Expr) else part for part in vector)
    return x + 1j * y


def _arrow(
    run: Run, outline: Outline, load: Load, unit: float, strength: Any, on_spring: bool = False
) -> Part:
    text, colour = f"${latex(load.size)}$", LOADS[load.kind]
    opacity = visibility(strength)
    if isinstance(load.direction, int):
        anchor = outline.anchors.get(load.name)
        middle = _TORQUE_PLACES[load.kind] if anchor is None else float(np.angle(anchor))
        radius = (outline.radius or unit) if anchor is None else float(np.abs(anchor))
        sweep = load.direction * strength * min(1.05, 1.2 * unit / radius)
        return turn_arrow(pair(outline.centre), radius, middle, sweep, text, colour, opacity)
    offset = outline.anchors.get(load.name, 0j) if load.at is None else _vector(run, load.at)
    direction = _vector(run, load.direction)
    span, point = direction * unit * strength, outline.centre + offset
    # An arrow stays outside its body: it ends on the surface when it pushes, and starts
    # there when it pulls.
    inward = np.real(span * np.conj(offset)) < -0.6 * np.abs(span * offset)
    tail = np.where(inward, point - span, point)
    shaft = arrow(pair(tail), pair(tail + span), "", colour, opacity)
    away = np.where(inward, -span, span)
    side = np.exp(1j * np.angle(away))
    if load.at is not None:  # a force on a rim runs along it, so its label leans outwards
        side = np.exp(1j * np.angle(side + 0.9 * np.exp(1j * np.angle(offset + away))))
    place = point + away
    if on_spring:  # among the coils, a label would seem to have dots
        side = np.where(np.abs(np.real(direction)) > 0.5, 1j, 1)
        place = point + 0.5 * unit * np.exp(1j * np.angle(away)) + 0.22 * unit * side
    caption = label(text, pair(place), pair(side), colour)
    return [*shaft, replace(caption[0], opacity=opacity)]


def _positive_direction(body: Body, at: complex, unit: float) -> Part:
    direction = body.along(1)
    name = label(f"$+{latex(body.q)}$", pair(at + 0.35 * unit), (1, 0), "faint")
    if isinstance(direction, int):
        return [*turn_arrow(pair(at), 0.27 * unit, np.pi / 2, 4.2 * direction, "", "faint"), *name]
    half = 0.3 * unit * complex(*map(float, direction))
    return [*arrow(pair(at - half), pair(at + half), "", "faint"), *name]
