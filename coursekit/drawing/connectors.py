"""What joins the bodies in a mechanism's picture: springs, dampers, ropes and light rods."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from coursekit.drawing import parts
from coursekit.drawing.annotations import arrow, label
from coursekit.drawing.hardware import Hardware
from coursekit.drawing.posed import unit
from coursekit.drawing.scene import Part, Scene, at_frame, pair
from coursekit.modelling.bodies import Body, Ground, Point
from coursekit.modelling.joints import Pin, Rod
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.notation import latex
from coursekit.modelling.transmissions import Rope

Anchors = dict[Body, dict[str, Any]]  # where each load is drawn on each body


def springs_and_dampers(machine: Hardware, scene: Scene, anchors: Anchors) -> Iterator[Part]:
    """Yield the springs and dampers, side by side where they share their ends."""
    groups: dict[Any, list[tuple[Arrow, Any, Any]]] = {}
    for each in (a for a in machine.assembly.applied if a.kind in ("spring", "damper")):
        moving = [action for action in each.actions if not isinstance(action.body, Ground)]
        if ends := _ends(machine, each, moving):
            key = frozenset(np.round(complex(at_frame(z, 0)) / machine.size, 4) for _, z in ends)
            if not any(str(each.size) == str(other.size) for other, *_ in groups.get(key, ())):
                groups.setdefault(key, []).append((each, ends[0], ends[1]))
        elif moving:
            yield _torsion(machine, scene, each, moving[-1].body)
    for group in groups.values():
        width = 0.06 * machine.size
        for place, (each, (first, a), (second, b)) in enumerate(group):
            aside = 1j * unit(b - a) * 1.35 * width * ((len(group) - 1) / 2 - place)
            a, b = machine.face(first, a, b - a) + aside, machine.face(second, b, a - b) + aside
            hubs = a, b
            a, b = (
                z + unit(way) * _rim(machine, body, z - aside)
                for body, z, way in ((first, a, b - a), (second, b, a - b))
            )
            yield [
                s
                for hub, z in zip(hubs, (a, b), strict=True)
                if np.any(hub != z)
                for s in parts.line(pair(hub), pair(z))
            ]
            yield (parts.spring if each.kind == "spring" else parts.dashpot)(
                pair(a), pair(b), width
            )
            for body, end in zip((first, second), hubs, strict=True):
                anchors.get(body, {})[str(each.size)] = end
            side = aside if len(group) > 1 else 1j * unit(b - a)
            scene.note(
                label(
                    _rate(machine, each),
                    pair((a + b) / 2 + unit(side) * width / 2),
                    pair(unit(side)),
                )
            )
        _, (first, a), (second, b) = group[0]
        for body, end, other in ((first, a, b), (second, b, a)):
            if isinstance(body, Ground):
                half = width * (0.5 + 0.8 * len(group))
                yield machine.wall(end, other - end, half)
                scene.note(_base_motion(machine, [each for each, *_ in group], end, half))


def _base_motion(machine: Hardware, group: list[Arrow], wall: Any, half: float) -> Part:
    """Return an arrow beside the foot of a spring and a damper, if it moves, as a road does."""
    for each in group:
        far_end = machine.layout.adopt(getattr(each.source, "other", 0))
        if far_end.is_Symbol and (moved := each.actions[-1]).direction:
            along = -at_frame(unit(machine.vector(moved.direction)), 0)
            tail = wall - 1j * along * (half + 0.05 * machine.size)
            tip = tail + 0.16 * machine.size * along
            return arrow(pair(tail), pair(tip), f"${latex(far_end)}$", "blue")
    return []


def _rim(machine: Hardware, body: Body, end: Any) -> float:
    """Return a wheel's radius if a spring ends at its hub, so that the coils can start outside."""
    if (
        isinstance(body, Ground)
        or np.abs(end - machine.at(machine.hub(body))).max() > 1e-6 * machine.size
    ):
        return 0.0
    return machine.radius(body)


def _ends(machine: Hardware, each: Arrow, moving: list[Action]) -> list[tuple[Body, Any]]:
    """Return the two ends of a spring or damper that is drawn as a line, or nothing."""
    between = getattr(each.source, "between", None) or getattr(each.source, "on", None)
    if isinstance(between, tuple | list) and all(hasattr(end, "at") for end in between):
        return [(end.body, machine.at(end)) for end in between]
    joined = [b.body for b in machine.assembly.bodies if b.q is not None and each.size.has(b.q)]
    bodies = list(dict.fromkeys([*(action.body for action in moving), *joined]))
    if len(bodies) == 2:
        ends = [(body, machine.at(machine.layout.centre(body))) for body in bodies]
        is_coaxial = np.abs(at_frame(ends[0][1] - ends[1][1], 0)) < 0.01 * machine.size
        is_hinged = any(set(pin.bodies) == set(bodies) for pin in machine.joints(Pin))
        return [] if is_coaxial or is_hinged else ends
    if len(moving) != 1 or not moving[0].direction:
        return []
    at, along = machine.point(moving[0]), at_frame(unit(machine.vector(moving[0].direction)), 0)
    fixed = [
        at_frame(machine.at(b.body.origin), 0)
        for b in machine.assembly.bodies
        if b.pivot or b.slides
    ]
    beyond = (
        (at_frame(at, 0) - np.mean(fixed or [machine.middle])) / along
    ).real  # the wall goes on the free side
    along *= -1 if beyond < -1e-6 * machine.size else 1
    travel = ((machine.face(moving[0].body, at, along) - at_frame(at, 0)) / along).real
    wall = at_frame(at, 0) + along * (
        np.max(travel) + machine.radius(moving[0].body) + 0.42 * machine.size
    )
    rest = machine.number(getattr(each.source, "rest", getattr(each.source, "other", 0)))
    shaken = (rest - at_frame(rest, 0)) * -at_frame(unit(machine.vector(moving[0].direction)), 0)
    return [(Ground(), wall + shaken), (moving[0].body, at)]


def _rate(machine: Hardware, each: Arrow) -> str:
    rate = getattr(each.source, "stiffness", getattr(each.source, "damping", None))
    expr = sp.Symbol(each.name) if rate is None else machine.layout.adopt(rate)
    return f"${latex(expr)}$" if expr.free_symbols - {sp.Symbol("")} else ""


def _torsion(machine: Hardware, scene: Scene, each: Arrow, body: Body) -> Part:
    hub, radius = machine.at(machine.hub(body)), 0.6 * machine.radius(body) or 0.1 * machine.size
    side = -1 + 1j if each.kind == "spring" else -1 - 1j
    scene.note(
        label(
            _rate(machine, each),
            pair(hub + unit(side) * radius * (each.kind == "spring" or 0.8)),
            pair(side),
        )
    )
    return parts.spiral(pair(hub), radius, machine.angle(body)) if each.kind == "spring" else []


def ropes_and_rods(machine: Hardware) -> Iterator[Part]:
    """Yield the light rods, and the ropes with their eyes and anchors."""
    for rod in machine.joints(Rod):
        yield parts.link(
            pair(machine.at(rod.ends[0])), pair(machine.at(rod.ends[1])), 0.035 * machine.size
        )
    for rope in machine.joints(Rope):
        pulls = [
            a for each in machine.assembly.reactions if each.source is rope for a in each.actions
        ]
        for first, second in zip(pulls[::2], pulls[1::2], strict=True):
            a, b = machine.point(first), machine.point(second)
            ends = (machine.face(first.body, a, b - a), machine.face(second.body, b, a - b))
            yield parts.line(*map(pair, ends), width=2.2)
        for eye in (each for each in rope.path[1:-1] if isinstance(each, Point)):
            yield parts.pin(pair(machine.at(eye)), 0.013 * machine.size)
        for end, other in ((pulls[0], pulls[1]), (pulls[-1], pulls[-2])):
            if isinstance(end.body, Ground):
                yield machine.wall(
                    machine.point(end),
                    machine.point(other) - machine.point(end),
                    0.06 * machine.size,
                )
