"""Step through an elimination beside the free-body diagrams."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from coursekit.drawing.pictures import free_body_scene
from coursekit.explorers.controls import Options, Steps
from coursekit.explorers.explorer import Explorer
from coursekit.explorers.view import View
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.notation import latex


def explore_elimination(mechanism: Mechanism, pose: Mapping[str, float] | None = None) -> Explorer:
    """Return an explorer that steps through the elimination, in either coordinate.

    Parameters
    ----------
    mechanism
        A mechanism with one free coordinate.
    pose
        The position in which to draw the bodies.
    """
    coordinates = {
        body.coordinate.description or body.coordinate.name: body.q for body in mechanism.bodies
    }

    @cache
    def steps_for(name: str) -> Any:
        return mechanism.eliminate(coordinates[name]).steps

    count = len(steps_for(next(iter(coordinates))))

    def compute(values: dict[str, Any]) -> View:
        step = steps_for(values["keep"])[values["step"] - 1]
        heading = f"Keeping ${latex(coordinates[values['keep']])}$, step {values['step']}."
        lines = [[f"{heading} {step.text}"], *([f"${latex(e)}$"] for e in step.equations)]
        return View(scene=free_body_scene(mechanism, None, pose, step.bodies), readouts=lines)

    controls: list[Any] = [
        Steps("step", "step", count),
        Options("keep", "keep the", list(coordinates)),
    ]
    return Explorer(f"{mechanism.name}: the elimination, step by step", controls, compute)
