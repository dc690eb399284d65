"""What holds a mechanism in its picture: stands, floors, tracks and screws."""

from collections.abc import Iterator

import numpy as np

from coursekit.drawing import parts
from coursekit.drawing.hardware import Hardware
from coursekit.drawing.scene import Part, at_frame, pair
from coursekit.modelling.bodies import Ground
from coursekit.modelling.joints import Guide, Pin, Rod, Rolling, Slot
from coursekit.modelling.transmissions import Cam, Screw


def supports(machine: Hardware) -> Iterator[Part]:
    """Yield the fixed parts: rings, stands, tracks and screws."""
    size, grounds = (
        machine.size,
        {b for j in machine.layout.joints for b in j.bodies if isinstance(b, Ground)},
    )
    yield from map(machine.ring, grounds)
    stands: dict[complex, float] = {}
    for joint in machine.joints(Pin, Rod):
        for end, other in zip(joint.ends, joint.ends[::-1], strict=True):
            if end.body in grounds:
                at = complex(at_frame(machine.at(other if isinstance(joint, Pin) else end), 0))
                height = machine.radius(other.body) * isinstance(joint, Pin) + 0.09 * size
                stands[at] = max(stands.get(at, 0), height)
    rings = [
        at_frame(machine.at(p), 0)
        for j in machine.layout.joints
        for p, _ in j.wheels
        if p.body in grounds
    ]
    for at, height in stands.items():
        if not any(abs(at - ring) < 1e-6 * size for ring in rings):
            yield parts.pivot(pair(at), height, hanging=machine.hangs(at))
    for joint in machine.joints(Slot, Rolling):
        if joint.bodies[0] in grounds:
            yield _track(machine, joint)
    for screw in machine.joints(Screw):
        hub, nut = (machine.at(end) for end in screw.ends)
        along = machine.vector(machine.layout.direction(screw.along, screw.bodies[1]))
        towards = -1 if np.mean(((nut - hub) / along).real) < -1e-6 * size else 1  # the nut's side
        along = along * towards
        length = np.max(((nut - hub) / along).real) + 0.3 * size
        lead = np.clip(abs(machine.number(screw.lead)), length / 40, length / 8)
        turned = machine.angle(screw.bodies[0]) * machine.number(screw.lead) / lead * towards
        for shape in parts.screw((0, 0), length, 0.025 * size, lead, turned):
            yield [
                type(shape)(
                    **vars(shape) | {"origin": hub + shape.origin * along, "angle": np.angle(along)}
                )
            ]


def _track(machine: Hardware, joint: Slot | Rolling) -> Part:
    size, body = machine.size, joint.bodies[1]
    if isinstance(joint, Rolling) and joint.track is not None:
        track, centre = machine.number(joint.track), machine.at(joint.ends[0])
        arc = centre + 1j * track * np.exp(
            1j
            * (
                np.linspace(-1, 1, 17) * min(np.abs(machine.travel(joint, 0.6)).max(), np.pi)
                + machine.number(machine.layout.heading(joint.along))
            )
        )
        arc = arc[::-1] if track > 0 else arc
        return [
            s
            for a, b in zip(arc, arc[1:], strict=False)
            for s in parts.ground(pair(a), pair(b), 0.025 * size)
        ]
    along = machine.vector(joint.axis(machine.layout))
    start = at_frame(machine.at(joint.ends[1]) - machine.vector(joint.offset(machine.layout)), 0)
    if isinstance(joint, Rolling):
        low, high = machine.travel(joint, 2.2 * machine.number(joint.radius))
        return parts.ground(pair(start + low * along), pair(start + high * along), 0.025 * size)
    size, (low, high) = machine.size, machine.travel(joint, 0.17 * machine.size)
    if any(cam.bodies[1] is body for cam in machine.joints(Cam)):  # a sleeve round the stem
        low, high, sides = high - 0.08 * size, high + 0.02 * size, [-0.025 * size, 0.025 * size]
    elif isinstance(joint, Guide):  # a floor under the block
        z = (np.r_[machine.main_outline(body), machine.main_outline(body, -1)] - start) / along
        low, high = min(low, z.real.min()), max(high, z.real.max())
        sides = [z.imag.max() if along.real < -0.1 else z.imag.min()]
    else:
        sides = [-0.02 * size, 0.02 * size]
        if radius := machine.radius(body):  # the slot shows beyond a wheel that runs in it
            first, last = machine.travel(joint, 1.6 * radius)
            low, high = min(low, first), max(high, last)
    shapes: Part = []
    for side in sides:
        a, b = (pair(start + complex(s, side) * along) for s in (low, high))
        shapes += parts.ground(a, b, 0.025 * size) if side < 0 else parts.ground(b, a, 0.025 * size)
    return shapes
