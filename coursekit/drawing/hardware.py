"""The shape of each body, which its joints suggest: a gear, a wheel, a block, a bar or a bob."""

from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import sympy as sp
from scipy.spatial import ConvexHull

from coursekit.drawing import parts
from coursekit.drawing.posed import Posed, unit
from coursekit.drawing.scene import Part, Path, at_frame, pair, shifted
from coursekit.modelling.bodies import Body, Ground, Point
from coursekit.modelling.joints import Guide, Pin, PlacingJoint, Rolling, Slot
from coursekit.modelling.layout import Action
from coursekit.modelling.notation import name_of, t
from coursekit.modelling.transmissions import Cam, Gears, Rack, Screw

FILLS = ("driver", "driven", "metal")


class Hardware(Posed):
    """The bodies of a mechanism, to one scale."""

    def joints(self, *kinds: Any) -> list[Any]:
        """Return the joints of these kinds."""
        return [joint for joint in self.layout.joints if isinstance(joint, kinds)]

    def angle(self, body: Body) -> Any:
        """Return a body's angle."""
        return self.number(self.layout.angle(body))

    def at(self, point: Point) -> Any:
        """Return where a point is drawn."""
        return self.vector(self.layout.place(point)) + self._shifts.get(point.body, 0)

    def _at_zero(self, point: Point) -> complex:
        return complex(self.vector(self.layout.place(point).mapped(self.layout.at_zero)))

    def named_points(self, body: Body) -> list[Point]:
        """Return a body's named points, and those that its joints use."""
        used = [
            end for joint in self.joints(PlacingJoint) for end in joint.ends if end.body is body
        ]
        return [*map(body.__getitem__, body.points), *used]

    @cached_property
    def size(self) -> float:
        """A length that is typical of the whole machine."""
        bodies = {*self.layout.bodies, *(b for joint in self.layout.joints for b in joint.bodies)}
        points = [
            p
            for body in bodies
            for p in (
                *self.named_points(body),
                *[self.layout.centre(body)] * (body in self.layout.bodies),
            )
        ]
        places = [np.atleast_1d(self.vector(self.layout.place(point))) for point in points]
        first = np.array([z[0] for z in places])
        radii = [
            2.4 * self.number(r)
            for joint in self.layout.joints
            for _, r in joint.wheels
            if r is not None
        ]
        lifts = [8 * np.ptp(self._lift(cam)[1]) for cam in self.joints(Cam)]
        spans = [
            abs(self.local(a) - self.local(b))
            for a, b in product(points, points)
            if a.body is b.body
        ]
        drawn = max([np.ptp(first.real), np.ptp(first.imag), *radii, *lifts, *spans])
        travel = max(np.abs(z - z[0]).max() for z in places)
        is_bare = not any([*radii, *lifts, *spans])  # nothing has a size of its own
        return float(max(drawn, 3 * travel) if is_bare else max(drawn, travel / 6)) or 1.0

    @cached_property
    def _shifts(self) -> dict[Body, complex]:
        """Set apart those bodies that the description leaves on top of each other."""
        shifts: dict[Body, complex] = {}
        taken: list[complex] = []
        for body in self.layout.bodies:
            joints = [
                j for j in self.layout.joints if body in j.bodies and not isinstance(j, Screw | Cam)
            ]
            racks = [j for j in joints if isinstance(j, Rack) and j.bodies[1] is body]
            place, step = self._at_zero(body.origin), 0j
            if (
                len(joints) - len(racks) == 1
                and isinstance(joint := joints[0], Pin | Guide)
                and isinstance(joint.bodies[0], Ground)
            ):
                step = 0.75 * self.size * self.vector(joint.axis(self.layout))
            for rack in racks:  # its teeth go on the pitch line, and the rest behind them
                outward = self.vector(self.layout.direction(rack.side, body))
                gap = (
                    self.number(rack.radius)
                    - ((place - self._at_zero(rack.ends[0])) / outward).real
                )
                shifts[body], step = (
                    (outward * (gap + 0.14 * self.size) if step and np.all(gap > 0) else 0),
                    0j,
                )
            while step and any(
                abs(place + shifts.get(body, 0) - other) < 0.01 * self.size for other in taken
            ):
                shifts[body] = shifts.get(body, 0) + step
            taken.append(place + shifts.get(body, 0))
        return shifts

    @cached_property
    def outlines(self) -> dict[Body, Part]:
        """The shapes of each body."""
        return {body: self._shapes(body, FILLS[i % 3]) for i, body in enumerate(self.layout.bodies)}

    @cached_property
    def middle(self) -> complex:
        """The middle of the bodies, at the first frame."""
        return complex(
            np.mean([at_frame(self.at(self.layout.centre(b)), 0) for b in self.layout.bodies])
        )

    def hangs(self, pin: complex) -> bool:
        """Tell whether a fixed pin's stand is above it, since the machine is below."""
        return self.middle.imag < pin.imag - 0.15 * self.size

    def point(self, action: Action) -> Any:
        """Return where a load acts."""
        return self.at(action.body.origin) + self.vector(action.arm)

    def face(self, body: Body, at: Any, towards: Any) -> Any:
        """Move a point inside a sliding body out to its end, so that a spring is not hidden."""
        if not self.guide_of(body):
            return at
        z = (self.main_outline(body) - at_frame(at, 0)) / at_frame(unit(towards), 0)
        is_inside = z.imag.min() < 0 < z.imag.max()
        return at + max(z.real.max(), 0) * is_inside * unit(towards)

    def hub(self, body: Body) -> Any:
        """Return the point about which a body's torques and its angle are drawn."""
        pins = [
            (not isinstance(j.bodies[0], Ground), j.ends[1])
            for j in self.joints(Pin)
            if j.bodies[1] is body
        ]
        wheels = [
            point for joint in self.layout.joints for point, _ in joint.wheels if point.body is body
        ]
        return [
            *wheels,
            *(end for _, end in sorted(pins, key=lambda each: each[0])),
            self.layout.centre(body),
        ][0]

    def main_outline(self, body: Body, frame: int = 0) -> np.ndarray:
        """Return the outline of a body's main part at one frame."""
        main = self.outlines[body][0]
        assert isinstance(main, Path)
        return main.placed(frame)

    def wall(self, at: Any, facing: Any, half: float) -> Part:
        """Return a piece of ground at a point, whose free side is towards `facing`."""
        along = -1j * at_frame(unit(facing), 0) * half
        return shifted(parts.ground(pair(-along), pair(along), 0.025 * self.size), at)

    def guide_of(self, body: Body) -> Guide | None:
        """Return the guide on which a body slides, if any."""
        return next((joint for joint in self.joints(Guide) if joint.bodies[1] is body), None)

    def block(self, guide: Guide) -> tuple[complex, complex]:
        """Return two corners of a sliding block, from its point and along its guide."""
        body, is_fixed = guide.bodies[1], isinstance(guide.bodies[0], Ground)
        half = self.size * (complex(0.11, 0.075) if is_fixed else complex(0.07, 0.045))
        turn = np.exp(1j * (self.angle(body) - np.angle(self.vector(guide.axis(self.layout)))))
        is_yoke = any(slot.bodies[0] is body for slot in self.joints(Slot))  # which has a stem
        covered = [guide.ends[1]] if is_yoke else self.named_points(body)
        z = np.array([self.local(p) - self.local(guide.ends[1]) for p in covered]) * at_frame(
            turn, 0
        )
        return complex(min(z.real.min(), -half.real), min(z.imag.min(), -half.imag)), complex(
            max(z.real.max(), half.real), max(z.imag.max(), half.imag)
        )

    def travel(self, joint: Slot | Rolling, margin: float) -> tuple[float, float]:
        """Return the ends of a track that is long enough for the whole run."""
        travel = self.number(self.layout.travels[joint])
        return np.min(travel) - margin, np.max(travel) + margin

    def radius(self, body: Body) -> float:
        """Return the radius of a body's largest round part, or 0."""
        given = [
            r for joint in self.layout.joints for point, r in joint.wheels if point.body is body
        ]
        radii = [self.number(r) for r in given if r is not None]
        radii += [
            np.abs(self._cam_profile(cam)).max()
            for cam in self.joints(Cam)
            if cam.bodies[0] is body
        ]
        is_plain_rotor = (
            len(self._corners(body)) == 1
            and self.layout.angle(body).has(t)
            and not self.guide_of(body)
        )
        return float(max(radii, default=0.17 * self.size * is_plain_rotor))

    def _corners(self, body: Body) -> list[complex]:
        """Return the points that a bar or a plate must cover, in the body's axes."""
        named = [self.local(point) for point in self.named_points(body)]
        named += [self.local(p) for j in self.layout.joints for p, _ in j.wheels if p.body is body]
        centre = self.local(self.layout.centre(body))
        corners = [*named, centre]
        if len(set(named)) == 1 and self.number(body.inertia):  # a bar reaches past its centre
            corners.append(2 * centre - named[0])
        for slot in self.joints(Slot, Rolling):
            if slot.bodies[0] is body and slot.travel_unit == "m":
                along = np.exp(1j * self.number(self.layout.heading(slot.along)))
                corners += [
                    self.local(slot.ends[0]) + s * along
                    for s in self.travel(slot, 0.14 * self.size)
                ]
        return list(dict.fromkeys(np.round(np.array(corners) / self.size, 9) * self.size))

    def reach(self, body: Body, start: Point) -> complex:
        """Return the way from one point of a body to its furthest, in the body's axes."""
        points = [self.local(p) for p in self.named_points(body)]
        here = self.local(start)
        ways = [z - here for z in points if abs(z - here) > 1e-6 * self.size] or [
            z - here for z in self._corners(body)
        ]
        return complex(max(ways, key=abs))

    def _shapes(self, body: Body, fill: str) -> Part:
        """Return a body's outline."""
        origin, angle, size = self.at(body.origin), self.angle(body), self.size
        corners, guide = np.array(self._corners(body)), self.guide_of(body)
        shapes = self._wheels(body, fill)
        is_bob = self.number(body.mass) and not self.number(body.inertia) and not (guide or shapes)
        if guide:
            shapes = self._slider(guide, fill) + shapes
        elif len(corners) == 1 and not shapes and (radius := self.radius(body)):
            shapes = parts.disc(pair(self.at(self.layout.centre(body))), radius, angle, fill)
        is_covered = (
            shapes
            and np.abs(corners - corners[-1]).max() <= 1.01 * self.radius(body)
            and len(corners) > 1
        )
        hosts = [j for j in self.joints(Slot) if j.bodies[0] is body]
        if len(corners) > 1 and not is_covered and (hosts or not guide):
            if guide:  # a yoke: its slot reaches as far each way, and a stem joins it to the block
                middle = self.local(hosts[-1].ends[0])
                far = max(corners[-2:] - middle, key=abs)
                corners, stem = middle + np.array([far, -far]), [middle, self.local(guide.ends[1])]
                shapes.insert(
                    1, Path(_rounded(np.array(stem), 0.014 * size), origin, angle, fill=fill)
                )
            shapes += [
                Path(_rounded(piece, size * (0.014 if is_bob else 0.03)), origin, angle, fill=fill)
                for piece in self._pieces(body, corners)
            ]
        for slot in (slot for slot in hosts if not isinstance(slot, Guide)):
            along = self.vector(slot.axis(self.layout))
            reach = self.travel(slot, 0.12 * size)
            reach = (-(most := max(map(abs, reach))), most) if guide else reach
            ends = (pair(self.at(slot.ends[0]) + s * along) for s in reach)
            shapes += parts.line(*ends, colour="faint", width=3)
        centre = pair(self.at(self.layout.centre(body)))
        if is_bob or not shapes:
            shapes += parts.disc(centre, 0.06 * size, fill=fill)
        elif self.number(body.mass) and len(corners) > 1 and not guide:
            shapes += parts.disc(centre, 0.009 * size, fill="ink")
        for pin in self.joints(PlacingJoint):
            if not isinstance(pin, Guide | Rolling):
                own = [e for e in pin.ends[isinstance(pin, Slot) :] if e.body is body]
                shapes += [s for end in own for s in parts.pin(pair(self.at(end)), 0.013 * size)]
        return shapes

    def _pieces(self, body: Body, corners: np.ndarray) -> list[np.ndarray]:
        """Return one plate; or spokes, where a plate would hide the gears that the body carries."""
        geared = {each for mesh in self.joints(Gears) for each in mesh.bodies}
        axles = [pin for pin in self.joints(Pin) if body in pin.bodies and geared & set(pin.bodies)]
        if len(axles) < 2 or len(corners) < 3:
            return [corners]
        hub = corners[np.abs(corners - corners.mean()).argmin()]
        return [np.array([hub, corner]) for corner in corners if corner != hub]

    def _slider(self, guide: Guide, fill: str) -> Part:
        body, (low, high) = guide.bodies[1], self.block(guide)
        at, turn = (
            self.at(guide.ends[1]),
            np.unwrap(np.atleast_1d(np.angle(self.vector(guide.axis(self.layout))))),
        )
        turn = turn if len(turn) > 1 else turn[0]
        shapes: Part = []
        for rack in (joint for joint in self.joints(Rack) if joint.bodies[1] is body):
            outward, radius = (
                self.vector(self.layout.direction(rack.side, body)),
                self.number(rack.radius),
            )
            rolled = radius * (self.angle(rack.bodies[0]) - self.angle(body))
            gap = self.at(rack.ends[0]) + outward * (radius + 1j * rolled)
            depth = float(np.max(((at - gap) / outward).real)) + abs(low.imag)
            left, right = np.max(rolled) + 1.7 * radius, 1.7 * radius - np.min(rolled)
            (teeth,) = parts.rack(
                (0, 0),
                left,
                right,
                max(depth, 0.3 * radius),
                2 * np.pi * radius / self._teeth(radius),
            )
            shapes.append(Path(teeth.points, gap, np.angle(1j * outward), fill=fill, width=1.1))  # type: ignore[union-attr]
        for cam in (joint for joint in self.joints(Cam) if joint.bodies[1] is body):
            along, tip = self.vector(self.layout.direction(cam.along, body)), self.at(cam.ends[1])
            face = (
                0.0
                if cam.pointed
                else np.abs(np.gradient(*self._lift(cam)[::-1])).max() + 0.05 * self.size
            )
            stem = self.size * np.array([0.03, 0.03 + 0.025j, 0.4 + 0.025j])
            half = np.r_[1j * face, [1j * face + 0.03 * self.size] * bool(face), stem[1:]]
            shapes.append(
                Path(np.r_[half, half[::-1].conj(), half[:1]], tip, np.angle(along), fill=fill)
            )
        corners = (low, complex(high.real, low.imag), high, complex(low.real, high.imag))
        return shapes or parts.polygon(*map(pair, corners), at=pair(at), angle=turn, fill=fill)

    def _wheels(self, body: Body, fill: str) -> Part:
        found: dict[tuple[complex, float], Part] = {}
        for joint in self.layout.joints:
            for i, (point, given) in enumerate(joint.wheels):
                if point.body is not body or given is None:
                    continue
                centre, radius, angle = pair(self.at(point)), self.number(given), self.angle(body)
                key = (self.local(point), radius)
                if isinstance(joint, Gears | Rack):
                    gear = parts.gear(
                        centre, radius, self._teeth(radius), angle, self._phases[body, radius], fill
                    )
                    if isinstance(joint, Gears) and joint.inside and i == 0:
                        hole = parts.gear(
                            centre,
                            radius,
                            self._teeth(radius),
                            angle,
                            self._phases[body, radius],
                            "paper",
                        )
                        gear = [
                            *parts.disc(centre, radius * (1 + 6 / self._teeth(radius)), fill=fill),
                            hole[0],
                        ]
                    found[key] = gear
                else:
                    found.setdefault(key, parts.disc(centre, radius, angle, fill))
        shapes = [shape for key in sorted(found, key=lambda key: -key[1]) for shape in found[key]]
        for cam in (joint for joint in self.joints(Cam) if joint.bodies[0] is body):
            shapes.append(
                Path(self._cam_profile(cam), self.at(cam.ends[0]), self.angle(body), fill=fill)
            )
        return shapes

    def ring(self, ground: Body) -> Part:
        """Return the gears that are fixed to the ground."""
        return self._wheels(ground, "metal")

    @cached_property
    def _module(self) -> float:
        """The size of tooth that most nearly gives every gear a whole number of them."""
        radii = np.array([self.number(r) for j in self.joints(Gears, Rack) for _, r in j.wheels])
        counts = {few: few * radii / radii.min() for few in range(16, 37)}
        few = min(
            counts, key=lambda few: round(float(np.abs(counts[few] - counts[few].round()).max()), 6)
        )
        return float(2 * radii.min() / few)

    def _teeth(self, radius: float) -> int:
        return min(round(2 * radius / self._module), 1000)

    @cached_property
    def _phases(self) -> dict[tuple[Body, float], float]:
        """The direction of one tooth of each gear, such that they mesh."""
        phases = {
            (rack.bodies[0], self.number(rack.radius)): self.number(self.layout.heading(rack.side))
            for rack in self.joints(Rack)
        }
        for mesh in self.joints(Gears):
            gears = [(point.body, self.number(radius)) for point, radius in mesh.wheels]
            line = np.angle(self._at_zero(mesh.ends[1]) - self._at_zero(mesh.ends[0]))
            facing = [line, line if mesh.inside else line + np.pi]
            known = int(gears[1] in phases)
            past = (facing[known] - phases.setdefault(gears[known], 0.0)) * self._teeth(
                gears[known][1]
            )
            other = gears[1 - known]
            phases.setdefault(
                other,
                facing[1 - known] - (past if mesh.inside else np.pi - past) / self._teeth(other[1]),
            )
        return phases

    def _lift(self, cam: Cam) -> tuple[np.ndarray, np.ndarray]:
        """Return a full turn of a cam's angles, and its lift at each."""
        layout, angles = self.layout, np.linspace(0, 2 * np.pi, 181)
        lift, turn = layout.adopt(cam.lift), layout.angle(cam.bodies[0])
        (q,) = (q for q in layout.coordinates if lift.has(q))
        numbers = {s: self.number(s) for s in lift.free_symbols if name_of(s) != "t"}
        curve = sp.lambdify(q, lift.xreplace(numbers), "numpy")
        return angles, curve(angles / float(turn.diff(q))) + 0 * angles

    def _cam_profile(self, cam: Cam) -> np.ndarray:
        angles, lift = self._lift(cam)
        along = np.exp(1j * self.number(self.layout.heading(cam.along)))
        start = (
            self._at_zero(cam.ends[1])
            + self._shifts.get(cam.bodies[1], 0)
            - self._at_zero(cam.ends[0])
        )
        slope = 0 if cam.pointed else np.gradient(lift, angles)
        touching = (start / along if cam.pointed else (start / along).real) + lift - 1j * slope
        return np.asarray(touching * along * np.exp(-1j * angles))


def _rounded(corners: np.ndarray, radius: float) -> np.ndarray:
    """Return the closed outline that goes round some points at a distance."""
    circles = np.add.outer(corners, radius * np.exp(2j * np.pi * np.arange(20) / 20)).ravel()
    hull = circles[ConvexHull(np.c_[circles.real, circles.imag]).vertices]
    return np.append(hull, hull[0])
