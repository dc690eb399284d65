"""Step through an elimination beside the free-body diagrams."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from coursekit.drawing.free_bodies import free_body_scene
from coursekit.errors import ModelError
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
        With one freedom, the reader chooses which coordinate to keep.
    pose
        The position in which to draw the bodies.
    """
    assembly, steps, coordinates = mechanism.assembly, {}, {}
    is_single = len(assembly.kinematics.free) == 1
    for q in [body.coordinate for body in assembly.bodies if body.coordinate and is_single]:
        with suppress(ModelError):  # not every coordinate can describe the whole motion
            steps[q.description or q.name] = mechanism.eliminate(q.symbol).steps
            coordinates[q.description or q.name] = q.symbol
    if not steps:
        steps["free coordinates"] = mechanism.eliminate().steps
    count = max(map(len, steps.values()))

    def compute(values: dict[str, Any]) -> View:
        chosen, kept = steps[values["keep"]], coordinates.get(values["keep"])
        step = chosen[min(values["step"], len(chosen)) - 1]
        heading = f"Keeping ${latex(kept)}$, step" if kept else "Step"
        # The player cannot set a matrix or cases; the notebook's own display of the steps can.
        shown = [[f"${tex}$"] for tex in map(latex, step.equations) if r"\begin" not in tex]
        shown += [["For the rest, display machine.eliminate()."]] * (
            len(shown) < len(step.equations)
        )
        lines = [[f"{heading} {values['step']}. {step.text}"], *shown]
        return View(scene=free_body_scene(mechanism, None, pose, step.bodies), readouts=lines)

    controls: list[Any] = [
        Steps("step", "step", count),
        Options("keep", "keep the", list(steps)),
    ]
    return Explorer(f"{mechanism.name}: the elimination, step by step", controls, compute)
