"""The picture that any mechanism gets from its description alone."""

from functools import partial

from coursekit.drawing.connectors import Anchors, ropes_and_rods, springs_and_dampers
from coursekit.drawing.hardware import Hardware
from coursekit.drawing.notes import notes_on
from coursekit.drawing.scene import Scene, pair
from coursekit.drawing.supports import supports
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.kinematics import listed
from coursekit.modelling.transmissions import Rack
from coursekit.simulation.run import Run


def picture_of(run: Run) -> Scene:
    """Return the picture of a mechanism, moving as it does in `run`."""
    machine = Hardware(run)
    layout = machine.layout
    scene = Scene(0.22 * machine.size, _description(machine))
    anchors: Anchors = {body: {} for body in layout.bodies}
    springs = list(springs_and_dampers(machine, scene, anchors))
    for each in (a for a in machine.assembly.reactions if isinstance(a.source, Rack)):
        anchors[each.actions[1].body][each.name] = machine.point(each.actions[0])
    scene.add(*supports(machine))
    for body in sorted(layout.bodies, key=partial(_depth, machine)):
        offsets = {key: pair(z - machine.at(body.origin)) for key, z in anchors[body].items()}
        radius = machine.radius(body) + 0.06 * machine.size if machine.radius(body) else 0.0
        scene.body(
            body.name,
            pair(machine.at(body.origin)),
            machine.outlines[body],
            radius=radius,
            anchors=offsets,
        )
    scene.add(*springs, *ropes_and_rods(machine))
    if len(machine.run.t) == 1:  # only a still shows the notes
        scene.notes = [*notes_on(machine, scene), *scene.notes]
    return scene


def _depth(machine: Hardware, body: Body) -> tuple[float, int]:
    """Large wheels go behind, then the blocks on the ground, the bars, and the blocks on those."""
    guide = machine.guide_of(body)
    return -machine.radius(body), 1 if not guide else 0 if isinstance(
        guide.bodies[0], Ground
    ) else 2


def _description(machine: Hardware) -> str:
    """Say in words what the picture shows."""
    layout, told = machine.layout, [f"{machine.run.model.name}."]
    for body in machine.assembly.bodies:
        turning = machine.number(layout.angle(body.body).diff(body.q)) if body.q else 0
        how = f"turns {'anticlockwise' if turning > 0 else 'clockwise'}" if turning else "moves"
        loads = [
            (
                f"load {a.size}".replace("(t)", "") if a.kind == "drive" else f"{a.kind} {a.name}"
            ).strip()
            for a in body.loads
            if a.kind != "constraint"
        ]
        told.append(
            f"The {body.name} {how}" + (f" by {body.coordinate.name}" if body.coordinate else "")
        )
        told[-1] += f", under {listed(loads)}." if loads else "."
    for joint in (joint for joint in layout.joints if joint.bodies):
        kind = type(joint).__name__
        named = (
            f"The {joint.name}" if kind.lower() in joint.name.lower() else f"{kind} {joint.name}"
        )
        told.append(f"{named} joins {listed([f'the {b.name}' for b in joint.bodies])}.")
    return " ".join(told)
