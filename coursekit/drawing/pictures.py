"""A model's picture: the one that its author made, or else the one that follows from its joints."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from matplotlib.figure import Figure

from coursekit.drawing import Scene
from coursekit.drawing.figures import show_figure
from coursekit.drawing.labels import spread, text_size
from coursekit.drawing.machines import picture_of
from coursekit.drawing.painter import PAGE, TEXT_SIZE, figure_of
from coursekit.drawing.scene import Part
from coursekit.errors import ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.notation import name_of
from coursekit.simulation.initial_state import poses
from coursekit.simulation.run import Run

TALL_PAGE = (7.5, 4.6)  # inches: an automatic picture may be of any shape


class Values:
    """What a picture function reads: ``v.r`` is a number, ``v.theta`` has one entry a frame."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __getattr__(self, name: str) -> Any:
        constant = self._run.values.get(name)
        return constant if isinstance(constant, float) else self._run[name]


def scene_of(run: Run) -> Scene:
    """Return the model's picture, moving as it does in `run`."""
    if run.model.picture is None and run.model.assembly:
        return picture_of(run)
    if run.model.picture is None:
        raise ModelError(
            f"{run.model.name} has no picture. Give it one, or describe it as a Mechanism."
        )
    scene: Scene = run.model.picture(Values(run))
    return scene


def posed(model: Model, values: Any, pose: Any) -> Run:
    """Put a model in a pose: by default that of its trial, with any loop clear of dead centre."""
    if (
        pose is None
        and not (pose := model.trial.initial)
        and model.picture is None
        and model.assembly
    ):
        with suppress(ModelError):
            return poses(model, values, **model.assembly.telling_pose())
    return poses(model, values, **{name_of(key): value for key, value in pose.items()})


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
    show_figure(*still(subject, values, pose))


def still(subject: Model | Scene, values: Any = None, pose: Any = None) -> tuple[str, Figure]:
    """Return what `draw` shows: a description in words, and the figure."""
    scene = subject if isinstance(subject, Scene) else scene_of(posed(subject, values, pose))
    is_automatic = isinstance(subject, Model) and subject.picture is None
    shapes = tidy_still(scene) if is_automatic else [*scene.shapes, *scene.notes]
    return scene.description, figure_of(shapes, *(TALL_PAGE if is_automatic else PAGE))


def tidy_still(scene: Scene) -> Part:
    """Return a scene with its notes, each label clear of the others."""
    shapes, size = [*scene.shapes, *scene.notes], 0.0
    tidy = shapes
    while (needed := text_size(tidy, *(inches * 72 / TEXT_SIZE for inches in TALL_PAGE))) > size:
        tidy = spread(shapes, size := 1.04 * needed)
    return tidy
