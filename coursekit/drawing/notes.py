"""The labels of a mechanism's picture: drives, positive directions and sizes."""

from typing import Any

import numpy as np
import sympy as sp

from coursekit.drawing import parts
from coursekit.drawing.annotations import angle_mark, arrow, dimension, label, turn_arrow
from coursekit.drawing.hardware import Hardware
from coursekit.drawing.names import body_names, clear_side, point_names
from coursekit.drawing.posed import caption, plain_text, unit
from coursekit.drawing.scene import Part, Scene, extent, pair
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Pin, Rod, Rolling
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.newton import FreeBody
from coursekit.modelling.notation import latex
from coursekit.modelling.transmissions import Prescribed, Rack, Rope


def notes_on(machine: Hardware, scene: Scene) -> Part:
    """Return the drives, the positive directions and the names, for a still."""
    size, notes = machine.size, list[Any]()
    torques = {body.body: _occupied(machine, body) for body in machine.assembly.bodies}
    drives = [a for a in machine.assembly.applied if a.kind == "drive"]
    drives += [a for a in machine.assembly.reactions if isinstance(a.source, Prescribed)]
    for each in drives:
        actions = [action for action in each.actions if action.body in torques]
        # One arrow for a force between two bodies would pass for a load from outside.
        if actions and not (actions[-1].direction and len({a.body for a in actions}) > 1):
            notes += _drive(machine, each, actions[-1], torques[actions[-1].body])
    for free in machine.assembly.bodies:
        notes += _positive_directions(machine, free, torques[free.body])
    notes += _dimensions(machine) + _slopes(machine)
    for each in (a for a in machine.assembly.applied if a.kind in ("friction", "contact")):
        at = np.mean([machine.point(action) for action in each.actions if action.body in torques])
        notes += label(plain_text(each.name), pair(at - 0.1j * size), (0, -1), "purple")
    notes += point_names(machine) + body_names(machine, torques)
    if weights := [a for a in machine.assembly.applied if a.kind == "weight"]:
        left, _, _, top = extent(scene.shapes)
        start = complex(left - 0.15 * size, top)
        notes += arrow(
            pair(start),
            pair(start - 0.16j * size),
            f"${latex(sp.Symbol(weights[0].name or 'g'))}$",
        )
    return notes


def _occupied(machine: Hardware, free: FreeBody) -> list[float]:
    """Return the directions from a body's hub in which something leaves its rim."""
    hub, rim = machine.at(machine.hub(free.body)), machine.radius(free.body) + 0.06 * machine.size
    taken = [np.pi / 2 if machine.hangs(complex(hub)) else -np.pi / 2] if free.pivot else []
    for each, action in free.actions:
        if action.direction and each.kind != "weight" and not isinstance(each.source, Pin):
            at, way = machine.point(action) - hub, unit(machine.vector(action.direction))
            if isinstance(each.source, Rope) or each.kind != "constraint":
                at += way * np.sqrt(max(rim**2 - abs(at) ** 2, 0))
            taken.append(float(np.angle(at)))
    return taken


def _dimensions(machine: Hardware) -> Part:
    """Name each radius, and each length of a bar or a rod, that is a symbol."""
    layout, notes = machine.layout, list[Any]()
    wheels = {
        (p.body, layout.adopt(r)): p for j in layout.joints for p, r in j.wheels if r is not None
    }
    for i, ((body, radius), point) in enumerate(wheels.items()):
        if radius.is_Symbol:
            earlier = sum(each is body for each, _ in list(wheels)[:i])
            tip = machine.at(point) + machine.number(radius) * np.exp(-1j * (1.0 + 1.3 * earlier))
            notes += dimension(pair(machine.at(point)), pair(tip), f"${latex(radius)}$")
    spans = [(*map(machine.at, rod.ends), layout.adopt(rod.length)) for rod in machine.joints(Rod)]
    for body in (body for body in layout.bodies if not machine.guide_of(body)):
        hub = machine.hub(body)
        if arms := _lever_arms(machine, body):
            notes += arms
            continue
        far = max(
            [*machine.named_points(body), layout.centre(body)],
            key=lambda p: abs(machine.local(p) - machine.local(hub)),
        )
        way = layout.arm(far) - layout.arm(hub)
        length = next(
            (part for pair_ in way.parts.values() for part in pair_ if 0 in pair_ and part != 0),
            sp.S.Zero,
        )
        spans.append(
            (
                machine.at(hub),
                machine.at(far),
                -length if length.could_extract_minus_sign() else length,
            )
        )
    for a, b, length in spans:
        if length.is_Symbol:
            side = -1j * unit(b - a)
            notes += label(
                f"${latex(length)}$",
                pair(0.4 * a + 0.6 * b + 0.03 * machine.size * side),
                pair(side),
            )
    return notes


def _lever_arms(machine: Hardware, body: Body) -> Part:
    """Measure out each arm of a straight lever that has several, one below the other."""
    layout, hub, notes = machine.layout, machine.hub(body), list[Any]()
    arms: dict[sp.Expr, complex] = {}
    for point in map(body.__getitem__, body.points):
        along, across = (
            layout.adopt(a) - layout.adopt(b) for a, b in zip(point.at, hub.at, strict=True)
        )
        if across != 0:
            return []
        if (length := -along if along.could_extract_minus_sign() else along).is_Symbol:
            arms[length] = machine.at(point)
    if len(arms) < 2 or machine.radius(body):
        return []
    start, down = machine.at(hub), -1j * np.exp(1j * machine.angle(body)) * machine.size
    for row, (length, end) in enumerate(sorted(arms.items(), key=lambda a: abs(a[1] - start))):
        drop = (0.18 + 0.08 * row) * down
        for z in (start, end):
            ends = pair(z + 0.04 * down), pair(z + drop + 0.02 * down)
            notes += parts.line(*ends, colour="faint", width=0.9, dashed=True)
        notes += dimension(pair(start + drop), pair(end + drop), f"${latex(length)}$")
    return notes


def _slopes(machine: Hardware) -> Part:
    """Mark the angle of each fixed slope that a wheel rolls on, if it is a symbol."""
    notes = list[Any]()
    for joint in machine.joints(Rolling):
        angle = machine.layout.heading(joint.along)
        name = -angle if angle.could_extract_minus_sign() else angle
        if joint.track is None and isinstance(joint.bodies[0], Ground) and name.is_Symbol:
            tilt, radius = machine.number(angle), machine.number(joint.radius)
            low, high = machine.travel(joint, 2.2 * radius)
            foot = machine.at(joint.ends[0]) + (low if tilt > 0 else high) * np.exp(1j * tilt)
            level = 0 if tilt > 0 else np.pi
            far = foot + 1.7 * radius * np.exp(1j * level)
            notes += parts.line(pair(foot), pair(far), colour="faint", width=0.9, dashed=True)
            notes += angle_mark(pair(foot), 1.3 * radius, level, level + tilt, f"${latex(name)}$")
    return notes


def _drive(machine: Hardware, each: Arrow, action: Action, taken: list[float]) -> Part:
    text, body = caption(each, action), action.body
    if action.direction:
        along = unit(machine.vector(action.direction))
        tail = machine.face(body, machine.point(action), along)
        return arrow(pair(tail), pair(tail + 0.2 * machine.size * along), text, "blue")
    radius = (machine.radius(body) or 0.06 * machine.size) + 0.06 * machine.size
    sweep = np.sign(machine.number(action.moment)) * min(1.6, 0.25 * machine.size / radius)
    return turn_arrow(
        pair(machine.at(machine.hub(body))), radius, clear_side(taken, 2.6), sweep, text, "blue"
    )


def _positive_directions(machine: Hardware, free: FreeBody, taken: list[float]) -> Part:
    layout, body, size, notes = machine.layout, free.body, machine.size, list[Any]()

    def own(value: sp.Expr) -> list[sp.Expr]:
        return [q for q in layout.coordinates if value.has(q)][-1:]

    for joint in (j for j in layout.travels if j.bodies[1] is body and j.travel_unit == "m"):
        for q in (
            own(layout.travels[joint])
            if joint.travel is not None
            or own(layout.travels[joint])[0] in machine.assembly.kinematics.free
            else ()
        ):
            along = machine.vector(joint.axis(layout)) * np.sign(
                machine.number(layout.travels[joint].diff(q))
            )
            aside = 1j * along * (1 if along.real > 0.1 or along.imag < -0.9 else -1)
            start = machine.face(body, machine.at(joint.ends[1]), aside) + aside * (
                machine.radius(body) + 0.05 * size
            )
            if racks := [
                j for j in machine.joints(Rack) if j.bodies[1] is body
            ]:  # clear of the pinion
                start += 1.2 * machine.number(racks[0].radius) * along + 0.04 * size * aside
            taken.append(float(np.angle(aside)))
            notes += arrow(pair(start), pair(start + 0.16 * size * along), f"${latex(q)}$", "blue")
    for joint in (j for j in layout.travels if j.bodies[1] is body and j.travel_unit == "rad"):
        for q in own(layout.travels[joint]) if joint.travel is not None else ():
            at, way = machine.at(joint.ends[0]), machine.vector(joint.offset(layout))
            notes += _angle_mark(
                machine, at, way, machine.number(layout.travels[joint].diff(q) * q), q
            )
    angle = layout.angle(body)
    is_named = body.angle is not None or angle in machine.assembly.kinematics.free
    for q in own(angle) if is_named and not machine.guide_of(body) else ():
        hub, text, now = machine.hub(body), f"${latex(q)}$", machine.angle(body)
        at, bar, part = machine.at(hub), machine.reach(body, hub), machine.number(angle.diff(q) * q)
        if machine.radius(body) or not 0.1 < abs(part) < 2.8:
            radius = (
                machine.radius(body) + 0.05 * size
                if machine.radius(body)
                else max(abs(bar) + 0.08 * size, 0.1 * size)
            )
            rolls = any(j.bodies[1] is body for j in machine.joints(Rolling))
            middle = (
                clear_side(taken, 0.1 if rolls else 0.9)
                if machine.radius(body)
                else np.angle(bar) + now
            )
            notes += turn_arrow(
                pair(at),
                radius,
                middle,
                machine.number(angle.diff(q)) * min(0.9, 0.2 * size / radius),
                text,
                "blue",
            )
        else:
            notes += _angle_mark(machine, at, bar * np.exp(1j * now), part, q)
    return notes


def _angle_mark(machine: Hardware, at: complex, bar: complex, turn: float, q: sp.Expr) -> Part:
    """Mark the angle `turn` by which a bar has come round from where `q` is zero."""
    radius, start = min(0.6 * abs(bar), 0.3 * machine.size), np.angle(bar) - turn
    ends = (at + 1.4 * radius * np.exp(1j * start), at, at + bar)
    guide = parts.line(
        *map(pair, ends[: 3 if q not in map(machine.layout.angle, machine.layout.bodies) else 2]),
        colour="faint",
        width=0.9,
        dashed=True,
    )
    return [*guide, *angle_mark(pair(at), radius, start, start + turn, f"${latex(q)}$")]
