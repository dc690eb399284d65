"""Cut a mechanism's bodies free: the points that a student sees, and the forces that belong there."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sympy as sp

from coursekit.checking.diagrams.board import Drawn, Panel
from coursekit.drawing.machines import picture_of
from coursekit.drawing.pictures import posed, scene_of
from coursekit.drawing.posed import Posed
from coursekit.drawing.scene import Path, at_frame, extent, frozen
from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.bodies import Ground
from coursekit.modelling.joints import Guide, Pin, Rod, Rolling, Slot
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.loads import Force
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.newton import FreeBody
from coursekit.modelling.transmissions import Cam, Gears, Rack, Rope, Screw
from coursekit.modelling.vectors import UP, Vector

_JOINTS = {
    Pin: "the pin",
    Guide: "the guide",
    Slot: "the slot",
    Rod: "the rod",
    Rolling: "the surface",
    Gears: "the mesh",
    Rack: "the mesh",
    Screw: "the thread",
    Cam: "the cam's contact",
    Rope: "the rope",
}
_LOADS = {"weight": "the weight", "drive": "the applied load", "friction": "the friction"}


@dataclass
class Spot:
    """A named point: where it is drawn, and its true arm from the body's origin."""

    name: str
    drawn: complex
    arm: Vector
    at: complex
    description: str


@dataclass(eq=False)
class Expected:
    """An arrow that belongs on a body. `way` is a unit direction, or for a torque 1 or -1."""

    body: FreeBody
    arrow: Arrow
    action: Action
    way: complex
    spot: Spot | None = None
    is_optional: bool = False
    partner: "Expected | None" = field(default=None, repr=False)  # a pin's other component

    @property
    def is_unknown(self) -> bool:
        """Whether its size is to be found, so that it may have any name and point either way."""
        return self.arrow.kind in ("constraint", "friction", "contact")

    @property
    def source(self) -> str:
        """What exerts it, in words."""
        source, kind = self.arrow.source, self.arrow.kind
        if isinstance(source, Rope) and "belt" in source.name:
            return "the belt"
        if (
            isinstance(source, Gears)
            and sum(isinstance(a.source, Gears) for a in self.body.loads) > 1
        ):
            (other,) = (each for each in source.bodies if each is not self.body.body)
            return f"the mesh with the {'fixed gear' if isinstance(other, Ground) else other.name}"
        if kind == "damper" and not self.spot:
            return "the damping"
        if kind in ("spring", "damper") and sum(a.kind == kind for a in self.body.loads) > 1:
            return f"the {kind} {self.arrow.name}"
        return _JOINTS.get(type(source)) or _LOADS.get(
            kind, f"the {kind}".replace("constraint", "drive")
        )

    @property
    def scale(self) -> sp.Expr:
        """How many times its load this arrow is, along `way`."""
        factor = self.action.factor
        return -factor if factor.could_extract_minus_sign() else factor


class CutFree:
    """Some bodies of a mechanism, in one pose."""

    def __init__(self, model: Mechanism, names: Sequence[str], pose: Any) -> None:
        if getattr(model, "assembly", None) is None:
            raise ModelError("A diagram needs a Mechanism, which knows its bodies.")
        known = {body.name: body for body in model.assembly.bodies}
        for name in set(names) - known.keys():
            raise ModelError(unknown_name("body", name, known))
        self.model, self.bodies = model, [known[name] for name in names or known]
        run = posed(model, None, pose)
        self._numbers, self._scene = Posed(run), scene_of(run)
        if known.keys() - self._scene.bodies.keys():
            self._scene = picture_of(run)
        self.spots: dict[str, dict[str, Spot]] = {body.name: {} for body in self.bodies}
        self._letters: dict[Any, str] = {}
        self.expected = [each for body in self.bodies for each in self._cut(body)]

    def _vector(self, vector: Vector) -> complex:
        return complex(at_frame(self._numbers.vector(vector), 0))

    def _cut(self, body: FreeBody) -> list[Expected]:
        layout, outline = self._numbers.layout, self._scene.bodies[body.name]
        values = {variable.name: value for variable, value in self.model.outputs.items()}
        centre = layout.arm(layout.centre(body.body))
        if not (body.pivot and abs(self._vector(centre - layout.arm(body.pivot))) < 1e-12):
            self._spot(body, centre, None, "G", "the centre of mass")
        is_hung = self.model.picture and any(isinstance(a.source, Rope) for a in body.loads)
        found: list[Expected] = []
        for arrow, action in body.actions:
            is_idle = arrow.kind == "constraint" and values.get(arrow.name) == 0
            is_guide = isinstance(arrow.source, Guide)
            if (
                is_idle and is_guide and is_hung
            ):  # such a guide is only a way to say "straight down"
                continue
            if not action.direction:
                sense = np.sign(at_frame(self._numbers.number(action.moment), 0))
                found.append(
                    Expected(body, arrow, action, complex(sense), None, is_guide and body.slides)
                )
                continue
            way = self._vector(action.direction)
            each = Expected(body, arrow, action, way / (abs(way) or 1))
            each.is_optional = is_idle and not isinstance(arrow.source, Pin | Rolling)
            anchor = outline.anchors.get(str(arrow.size), outline.anchors.get(arrow.name))
            if anchor is None and body.slides and (is_guide or isinstance(arrow.source, Rope)):
                anchor = self._on_the_face(body, action, each.way * (-1 if is_guide else 1))
            if arrow.kind == "weight":
                anchor = None
            name = self._letter(arrow, action)
            each.spot = self._spot(body, action.arm, anchor, name, each.source)
            if (
                isinstance(arrow.source, Pin | Rolling)
                and found
                and found[-1].arrow.source is arrow.source
            ):
                each.partner, found[-1].partner = found[-1], each
            found.append(each)
        if not any(each.arrow.kind == "weight" for each in found):
            # A weight that the model leaves out is harmless where it does no work.
            rises = layout.place(layout.centre(body.body)).dot(UP).has(*layout.coordinates)
            weight = Arrow("weight", "", sp.S.Zero, [])
            spot = self._spot(body, centre, None, "G", "the centre of mass")
            idle = Expected(body, weight, Action.force(body.body, -UP, centre), -1j, spot, True)
            found += [idle] * (not rises)
        return found

    def _letter(self, arrow: Arrow, action: Action) -> str:
        """Name a point after its joint, or else give the next letter. Both bodies share it."""
        name = getattr(arrow.source, "name", "")
        is_short = (
            isinstance(arrow.source, Pin | Rolling | Slot) and name[:1].isupper() and len(name) < 4
        )
        if is_short and name != "G":
            return str(name)
        key = (id(arrow), next(i for i, a in enumerate(arrow.actions) if a is action) // 2)
        joints = {joint.name for joint in self._numbers.layout.joints}
        free = [c for c in "ABCDEHKLPQRSUVWYZ" if c not in {*joints, *self._letters.values()}]
        return self._letters.get(key) or self._letters.setdefault(
            key, [*free, f"P{len(self._letters)}"][0]
        )

    def _spot(self, body: FreeBody, arm: Vector, anchor: Any, name: str, what: str) -> Spot:
        outline, spots, at = self._scene.bodies[body.name], self.spots[body.name], self._vector(arm)
        drawn = complex(at_frame(outline.centre + (at if anchor is None else anchor), 0))
        if body.slides and what == "the centre of mass":
            left, right, bottom, top = extent(frozen(outline.shapes[:1], 0))
            drawn = complex(left + right, bottom + top) / 2
        if what == "the weight" and "G" in spots:
            return spots["G"]
        for spot in spots.values():
            is_same = abs(spot.at - at) < 1e-6 * self._scene.unit
            if is_same and not body.slides or abs(spot.drawn - drawn) < 0.1 * self._scene.unit:
                if what not in spot.description + " the weight":
                    spot.description += f" and {what}"
                    if what == "the pin" and name in (j.name for j in self._numbers.layout.joints):
                        spot.description += f" {name}"
                for key in [
                    key for key, letter in self._letters.items() if letter == name != spot.name
                ]:
                    del self._letters[key]
                return spot
        spots[name] = Spot(name, drawn, arm, at, what)
        return spots[name]

    def _on_the_face(self, body: FreeBody, action: Action, towards: complex) -> complex:
        """Return where a line from a block's inside leaves it, from the outline's centre."""
        outline, start = self._scene.bodies[body.name], self._vector(action.arm)
        main = next(shape for shape in outline.shapes if isinstance(shape, Path))
        z = (main.placed(0) - at_frame(outline.centre, 0) - start) / towards
        return complex(start + towards * z.real.max())

    def slants(self, body: str) -> dict[str, int]:
        """Return the angle of each thing on a body that is neither level nor upright."""
        found = {}
        for each in self.expected:
            if each.body.name == body and each.spot and (angle := degrees(each.way)) % 90:
                source, turn = each.source, 0
                if isinstance(each.arrow.source, Slot | Rolling):
                    turn = 90 * each.arrow.name.startswith("N") if each.partner else 90
                elif isinstance(each.arrow.source, Gears):
                    source, turn = "the line of centres", 90
                is_given = isinstance(each.arrow.source, Force)
                found[source] = angle if is_given else (angle - turn) % 180
        return found

    def board(self) -> list[Panel]:
        """Return what the student may see, in units of a typical arrow."""
        panels = []
        for body in self.bodies:
            outline, unit = self._scene.bodies[body.name], self._scene.unit
            paths = [shape for shape in frozen(outline.shapes, 0) if isinstance(shape, Path)]
            left, right, bottom, top = extent(paths)
            middle = complex(left + right, bottom + top) / 2
            scale = max(right - left, top - bottom, 1.2 * unit) / 2

            def place(z: Any, middle: complex = middle, scale: float = scale) -> Any:
                z = (np.asarray(z) - middle) / scale
                return np.round(np.stack([z.real, z.imag], axis=-1), 3).tolist()

            layout = self._numbers.layout
            hub = at_frame(outline.centre, 0) + self._vector(
                layout.arm(body.pivot or layout.centre(body.body))
            )
            spots = self.spots[body.name].values()
            panels.append(
                {
                    "name": body.name,
                    "outline": [[path.fill, place(_finite(path.placed(0)))] for path in paths],
                    "points": {s.name: [*place(s.drawn), s.description] for s in spots},
                    "hub": place(middle if body.slides else hub),
                    "radius": round(min(outline.radius / scale or 0.55, 1.25), 3),
                    "slants": sorted(set(self.slants(body.name).values())),
                }
            )
        return panels

    def drawn(self, each: Expected, label: str) -> Drawn:
        """Return an expected arrow as a student would draw it."""
        if each.spot is None:
            return Drawn(each.body.name, label, sense=round(each.way.real))
        return Drawn(each.body.name, label, each.spot.name, degrees(each.way))


def _finite(points: np.ndarray) -> np.ndarray:
    return np.asarray(points[np.isfinite(points)])


def degrees(way: complex) -> int:
    """Return a direction in whole degrees, anticlockwise from the right."""
    return round(math.degrees(cmath.phase(way))) % 360
