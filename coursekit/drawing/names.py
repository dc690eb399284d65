"""Where the names of a mechanism's bodies and points go in its picture."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from coursekit.drawing import parts
from coursekit.drawing.annotations import label
from coursekit.drawing.hardware import Hardware
from coursekit.drawing.posed import plain_text, unit
from coursekit.drawing.scene import Part, pair
from coursekit.modelling.bodies import Body
from coursekit.modelling.joints import Pin, Rolling
from coursekit.modelling.newton import FreeBody
from coursekit.modelling.notation import latex
from coursekit.modelling.transmissions import Gears


def clear_side(taken: list[float], preferred: float) -> float:
    """Return the free direction nearest to one that is preferred, and count it as taken."""
    options = preferred + np.array([0, *(s * k for k in np.arange(1, 9) * 0.39 for s in (1, -1))])
    best = max(
        options, key=lambda a: min([0.95, *(abs(np.angle(np.exp(1j * (a - b)))) for b in taken)])
    )
    taken.append(best)
    return float(best)


def point_names(machine: Hardware) -> Part:
    """Name the pins, the points where wheels roll, and a centre of mass if only one needs it."""
    size, layout = machine.size, machine.layout
    pins = [(pin.name, machine.at(pin.ends[1])) for pin in machine.joints(Pin)]
    named = [(name, at, 1j - 1) for name, at in pins]
    for each in (a for a in machine.assembly.reactions if isinstance(a.source, Rolling)):
        at = machine.point(each.actions[-1])
        if all(name != each.source.name for name, *_ in named):
            named.append((each.source.name, at, at - machine.at(each.source.ends[1])))
    apart = [
        centre
        for body in layout.bodies
        if machine.number(body.mass) and machine.number(body.inertia) and not machine.guide_of(body)
        for centre in [machine.at(layout.centre(body))]
        if all(abs(centre - at) > 0.05 * size for _, at in pins)
    ]
    if len(apart) == 1 and all(joint.name != "G" for joint in layout.joints):
        named.append(("G", apart[0], 1j - 1))
    return [
        shape
        for name, at, side in named
        if len(name) <= 2
        for shape in label(
            f"${latex(sp.Symbol(name))}$", pair(at + 0.035 * size * unit(side)), pair(unit(side))
        )
    ]


def body_names(machine: Hardware, taken: Mapping[Body, list[float]]) -> Part:
    """Name each body beside it. `taken` has the directions from each hub that are in use."""
    rings = [
        (machine.at(point), machine.number(radius))
        for mesh in machine.joints(Gears)
        if mesh.inside
        for point, radius in mesh.wheels[:1]
    ]
    hub, rim = max(rings, key=lambda ring: ring[1], default=(0j, -1.0))
    notes, round_the_ring = list[Any](), [-np.pi / 2]  # its stand
    for free in sorted(machine.assembly.bodies, key=lambda f: -abs(_middle(machine, f.body) - hub)):
        body = free.body
        sizes = [
            latex(e) for e in map(machine.layout.adopt, (body.mass, body.inertia)) if e.is_Symbol
        ]
        text = plain_text(body.name) + (" $" + r",\ ".join(sizes) + "$" if sizes else "")
        if abs(_middle(machine, body) - hub) < rim:
            start, outward = _lead_out(machine, body, hub, round_the_ring)
            edge = hub + outward * (1.12 * rim + 0.08 * machine.size)
            notes += parts.line(pair(start), pair(edge), colour="faint", width=0.9)
            notes += parts.disc(pair(start), 0.005 * machine.size, fill="ink")
        else:
            edge, outward = _beside(machine, free, taken[body])
        notes += label(text, pair(edge), pair(outward), "faint")
    return notes


def _middle(machine: Hardware, body: Body) -> complex:
    """Return a wheel's hub, a block's centre, or the middle of a bar."""
    if machine.radius(body) or machine.guide_of(body):
        return complex(machine.at(machine.layout.centre(body)))
    hub = machine.hub(body)
    return complex(
        machine.at(hub) + machine.reach(body, hub) * np.exp(1j * machine.angle(body)) / 2
    )


def _lead_out(machine: Hardware, body: Body, hub: complex, taken: list[float]) -> tuple[Any, Any]:
    """Return a point on a body inside a ring gear, and a free direction in which to lead from it."""
    middle, radius = _middle(machine, body), machine.radius(body)
    is_central = abs(middle - hub) < 1e-6 * machine.size
    towards = float(np.angle((machine.middle if is_central else middle) - hub))
    preferred = towards + (np.pi if is_central else 0.4 if radius else 1.4)
    outward = np.exp(1j * clear_side(taken, preferred))
    is_ring = any(mesh.inside and mesh.bodies[0] is body for mesh in machine.joints(Gears))
    return middle + outward * radius * (1.08 if is_ring else 0.7), outward


def _beside(machine: Hardware, free: FreeBody, taken: list[float]) -> tuple[Any, Any]:
    """Return a point at a body's edge, and the direction away from it."""
    body, size = free.body, machine.size
    middle, radius = _middle(machine, body), machine.radius(body)
    if radius and free.pivot:  # beyond its stand, where nothing else goes
        outward = 1j if machine.hangs(hub := complex(machine.at(free.pivot))) else -1j
        return hub + outward * (1.1 * radius + 0.12 * size), outward
    if radius:
        outward = np.exp(1j * clear_side(taken, _off_its_block(machine, body)))
        return middle + outward * radius, outward
    if machine.guide_of(body):
        away = middle - machine.middle
        outward = unit(away) if abs(away) > 1e-3 * size else -1
        return machine.face(body, middle, outward), outward
    outward = 1j * unit(middle - machine.at(machine.hub(body)))
    others = [_middle(machine, each) for each in machine.layout.bodies if each is not body]
    away = sum(middle - other for other in others) + 1e-3j * size  # or else upward
    outward *= -1 if (away / outward).real < 0 else 1
    if not machine.number(body.inertia) and machine.number(body.mass):  # the mass is in its bob
        return machine.at(machine.layout.centre(body)) + outward * 0.065 * size, outward
    return middle + outward * 0.035 * size, outward


def _off_its_block(machine: Hardware, wheel: Body) -> float:
    """Return the best direction for a wheel's name: away from a block that carries it, or up."""
    for block in (pin.bodies[0] for pin in machine.joints(Pin) if pin.bodies[1] is wheel):
        away = machine.at(machine.hub(wheel)) - machine.at(machine.layout.centre(block))
        if machine.guide_of(block) and abs(away) > 1e-6 * machine.size:
            return float(np.angle(away))
    return 1.6
