"""Newton's laws for each body cut free, and the joints' forces that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import null_space

from coursekit.errors import ModelError
from coursekit.modelling.bodies import Body, Ground, Point
from coursekit.modelling.joints import Guide, Pin, PlacingJoint
from coursekit.modelling.kinematics import listed
from coursekit.modelling.layout import Action, Arrow, Layout
from coursekit.modelling.notation import Equation, leaves, t
from coursekit.modelling.quantities import Variable
from coursekit.modelling.transmissions import Gears
from coursekit.modelling.vectors import RIGHT, Vector


@dataclass(frozen=True, eq=False)
class Law:
    """One equation, and the speed whose change it governs. `body` is None for a side condition."""

    body: "FreeBody | None"
    equation: Equation
    speed: sp.Expr = sp.S.Zero

    @cached_property
    def residual(self) -> sp.Expr:
        """Left side minus right side."""
        return self.equation.lhs - self.equation.rhs


class FreeBody:
    """One body with all that acts on it.

    Attributes
    ----------
    name, body
        Which it is.
    loads, actions
        The arrows on it; and each of them with its action on this body.
    slides
        Whether it runs on a guide.
    pivot
        Its pin to a still point of the ground, if it has one. Moments are taken there, and else
        at the centre.
    """

    def __init__(self, body: Body, layout: Layout, arrows: Sequence[Arrow]) -> None:
        self.name, self.body, self._layout = body.name, body, layout
        self.actions = [(a, action) for a in arrows for action in a.actions if action.body is body]
        self.loads = [arrow for arrow, _ in self.actions]
        own = [j for j in layout.joints if isinstance(j, PlacingJoint) and body in j.bodies]
        fixed = [j for j in own if any(isinstance(each, Ground) for each in j.bodies)]
        still = [j for j in fixed if not any(map(layout.is_shaken, j.ends))]
        pins = [end for j in still if isinstance(j, Pin) for end in j.ends if end.body is body]
        self.pivot: Point | None = pins[0] if pins else None
        self._guide = next((joint for joint in fixed if isinstance(joint, Guide)), None)
        self.slides = any(isinstance(j, Guide) and j.bodies[1] is body for j in own)
        carrying = [j for j in (*fixed, *own) if j.travel_unit and j.bodies[1] is body]
        is_dot = not layout.angle(body).has(t)
        slides = [j for j in carrying if j.wheels or j.travel_unit == "m" or is_dot]
        self._axis = slides[0].axis(layout) if slides and not pins else RIGHT

    def __getitem__(self, name: str) -> Point:
        return self.body[name]

    def __repr__(self) -> str:
        return f"<{self.name}, cut free>"

    @cached_property
    def velocity(self) -> Vector:
        """That of the centre of mass."""
        return self._layout.place(self._layout.centre(self.body)).diff(t)

    @cached_property
    def mass(self) -> sp.Expr:
        """The mass."""
        return self._layout.adopt(self.body.mass)

    @cached_property
    def inertia(self) -> sp.Expr:
        """What resists its motion: the mass on a fixed guide, else the inertia for its moments."""
        if self._guide:
            return self.mass
        layout = self._layout
        centre = layout.centre(self.body)
        away = layout.arm(centre) - layout.arm(self.pivot or centre)
        return layout.adopt(self.body.inertia) + self.mass * away.dot(away)

    @cached_property
    def coordinate(self) -> Variable | None:
        """The coordinate that describes it best: its travel on a fixed guide, or else its angle."""
        layout = self._layout
        slid = [layout.travels[j] for j in layout.travels if j.bodies[1] is self.body]
        own = [
            *([layout.travels[self._guide]] if self._guide else []),
            layout.angle(self.body),
            *slid,
        ]
        found = [q for value in own for q in reversed(layout.coordinates) if value.has(q)]
        return layout.coordinates[found[0]] if found else None

    @property
    def q(self) -> Any:
        """The symbol of `coordinate`."""
        return self.coordinate and self.coordinate.symbol

    @cached_property
    def kinetic(self) -> sp.Expr:
        """The kinetic energy."""
        layout = self._layout
        spin = layout.angle(self.body).diff(t)
        if self.pivot:
            return self.inertia * spin**2 / 2
        moving = self.mass * self.velocity.dot(self.velocity) / 2
        return moving + layout.adopt(self.body.inertia) * spin**2 / 2

    def effect(self, action: Action, by: sp.Expr) -> sp.Expr:
        """Return the virtual work of a unit load for each unit of the coordinate `by`."""
        work = action.moment * self._layout.angle(self.body).diff(by)
        if action.direction:
            work += action.direction.dot(self._layout.origin(self.body).diff(by))
        return work

    def inertial(self, by: sp.Expr) -> sp.Expr:
        """Return the virtual work of m·a and J·α for each unit of the coordinate `by`."""
        layout = self._layout
        angle = layout.angle(self.body)
        turning = angle.diff(t, 2) * angle.diff(by)
        if self.pivot:
            return self.inertia * turning
        shift = layout.place(layout.centre(self.body)).diff(by)
        moving = self.mass * self.velocity.diff(t).dot(shift)
        return moving + layout.adopt(self.body.inertia) * turning

    @cached_property
    def laws(self) -> list[Law]:
        """The forces along two axes, and then the moments."""
        layout, found = self._layout, []
        acceleration = self.velocity.diff(t)
        for way in (self._axis, self._axis.normal):
            forces = (a.size * act.direction.dot(way) for a, act in self.actions if act.direction)
            equation = Equation.of(self.mass * acceleration.dot(way), sp.Add(*forces))
            found.append(Law(self, equation, sp.S.Zero if self.pivot else self.velocity.dot(way)))
        about, angle = layout.arm(self.pivot or layout.centre(self.body)), layout.angle(self.body)
        sense = -1 if angle.could_extract_minus_sign() else 1  # as its coordinate counts
        moments = []
        for arrow, action in self.actions:
            arm = action.moment
            if action.direction and about.parts:
                arm = (action.arm - about).cross(action.direction)
            moments.append(sense * arm * arrow.size)
        inertia = self.inertia if self.pivot else layout.adopt(self.body.inertia)
        equation = Equation.of(inertia * (sense * angle).diff(t, 2), sp.Add(*moments))
        return [*found, Law(self, equation, sense * angle.diff(t))]

    @property
    def governing(self) -> list[Law]:
        """The laws that its motion needs. The others only give the ground's reactions."""
        if self.pivot or self._guide:
            return [self.laws[0 if self._guide else 2]]
        return [law for law in self.laws if law.residual != 0]

    def equation(self) -> Equation | list[Equation]:
        """Return the one equation that governs a pivoted or guided body, or else all of them."""
        found = [law.equation for law in self.governing]
        return found[0] if len(found) == 1 else found


@dataclass(frozen=True)
class Solution:
    """The joints' forces in terms of the motion.

    Attributes
    ----------
    steps
        In order: the laws that were solved, and the forces that they gave.
    left
        The laws that were not needed for that, and so are the equations of motion.
    """

    steps: list[tuple[list[Law], dict[sp.Symbol, sp.Expr]]]
    left: list[Law]

    @cached_property
    def forces(self) -> dict[sp.Symbol, sp.Expr]:
        """Each force."""
        return {force: value for _, found in self.steps for force, value in found.items()}


class Statics:
    """The laws as linear equations in the joints' forces."""

    def __init__(self, layout: Layout, laws: Sequence[Law], reactions: Sequence[Arrow]) -> None:
        self._layout, self.laws = layout, [law for law in laws if law.residual != 0]
        self._joint = {arrow.size: arrow.source for arrow in reactions}
        used = set().union(*(leaves(law.equation.rhs) for law in self.laws))
        self.unknowns = [force for force in self._joint if force in used]
        self._rows: dict[Law, dict[sp.Expr, sp.Expr]] = {}
        for law in self.laws:
            self._add(law)

    def _add(self, law: Law) -> None:
        """Store a law as the factor on each force, with the rest under the key 1."""
        present = leaves(law.equation.rhs)
        forces = [force for force in self.unknowns if force in present]
        rest = law.equation.rhs.xreplace(dict.fromkeys(forces, sp.S.Zero)) - law.equation.lhs
        self._rows[law] = {force: law.equation.rhs.diff(force) for force in forces} | {1: rest}

    def _numbers(self, laws: Sequence[Law]) -> np.ndarray:
        table = [[self._rows[law].get(force, 0) for force in self.unknowns] for law in laws]
        numbers = [[self._layout.sample(entry) if entry else 0.0 for entry in row] for row in table]
        return np.asarray(np.nan_to_num(numbers)).reshape(len(laws), len(self.unknowns))

    def solve(self, kept: Sequence[sp.Expr], known: Sequence[Equation] = ()) -> Solution:
        """Solve for the forces, leaving over the laws that belong to the coordinates `kept`.

        `known` equates some forces with the multipliers, which a simulation finds anyway.
        """
        laws = [*self.laws, *self.load_sharing()]
        for equation in known:
            self._add(law := Law(None, equation))
            laws.insert(0, law)
        numbers = dict(zip(laws, self._numbers(laws), strict=True))
        # A law is safe to leave over if its speed keeps a fixed ratio to a kept one.
        owned = [
            law
            for q in kept
            for law in sorted(self.laws, key=lambda law: law.body is None or law.body.q != q)
            if (ratio := law.speed.diff(q.diff(t))) != 0 and not ratio.has(t)
        ]
        left = []
        for law in dict.fromkeys([*owned, *reversed(self.laws)]):
            rest = [each for each in laws if each is not law]
            if len(laws) > len(self.unknowns) and _rank([numbers[each] for each in rest]) == len(
                self.unknowns
            ):
                laws = rest
                left.append(law)
        return Solution(self._eliminate(laws), left)

    def load_sharing(self) -> list[Law]:
        """Return the laws by which gears share a load. Refuse any other redundant joints."""
        if not self.unknowns:
            return []
        numbers = self._numbers(self.laws)
        idle = null_space(
            numbers / np.maximum(np.abs(numbers).max(axis=1, keepdims=True), 1e-12), 1e-9
        )
        teeth = [
            i for i, force in enumerate(self.unknowns) if isinstance(self._joint[force], Gears)
        ]
        if _rank(idle[teeth]) < idle.shape[1]:
            weights = zip(self.unknowns, np.abs(idle).sum(axis=1), strict=True)
            names = listed([f'"{self._joint[force].name}"' for force, w in weights if w > 1e-6])
            raise ModelError(
                f"Too many constraints: the joints {names} hold the same motion twice, so their "
                "forces have no single value. Remove one, or change a Guide or a Pin to a Slot."
            )
        # Teeth that are equally stiff carry no set of forces that only balance each other.
        sets = (
            sp.Matrix(idle[teeth].T).rref(lambda x: abs(x) < 1e-9)[0].tolist() if idle.size else []
        )
        forces = [self.unknowns[i] for i in teeth]
        laws = []
        for weights in sets:
            pairs = zip(weights, forces, strict=True)
            total = sp.Add(
                *(sp.nsimplify(round(w, 12), tolerance=1e-10, rational=True) * f for w, f in pairs)
            )
            self._add(law := Law(None, Equation.of(sp.S.Zero, total)))
            laws.append(law)
        return laws

    def _eliminate(self, laws: Sequence[Law]) -> list[tuple[list[Law], dict[sp.Symbol, sp.Expr]]]:
        """Solve a law with one unknown force while there is one, and then the rest together."""
        rows = {law: dict(self._rows[law]) for law in laws}
        steps: list[tuple[list[Law], dict[sp.Symbol, sp.Expr]]] = []
        while rows:
            alone = [law for law, row in rows.items() if len(row) == 2]
            taken = alone[:1] or list(rows)
            found = self._together([rows.pop(law) for law in taken])
            for row in rows.values():
                row[1] += sp.Add(*(row.pop(f) * value for f, value in found.items() if f in row))
            steps.append((taken, found))
        return steps

    def _together(self, rows: list[dict[sp.Expr, sp.Expr]]) -> dict[sp.Symbol, sp.Expr]:
        """Solve by Gaussian elimination, dividing by nothing that could pass through zero."""
        forces = [force for force in self.unknowns if any(force in row for row in rows)]
        pivots = [
            (len(row) > 2, not row[force].is_number, len(row), i, forces.index(force))
            for i, row in enumerate(rows)
            for force in forces
            if force in row and (len(row) == 2 or not row[force].has(t))
        ]
        if not pivots:  # Cramer's rule divides by the determinant alone
            matrix = sp.Matrix([[row.get(force, 0) for force in forces] for row in rows])
            values = (
                matrix.adjugate() * sp.Matrix([-row[1] for row in rows]) / matrix.det("berkowitz")
            )
            return dict(zip(forces, values, strict=True))
        *_, i, j = min(pivots)
        pivot = dict(rows.pop(i))
        arm = pivot.pop(force := forces[j])
        for row in (row for row in rows if force in row):
            ratio = row.pop(force) / arm
            for other, factor in pivot.items():
                parts = (row.get(other, sp.S.Zero), -ratio * factor)
                row[other] = sp.Add(*parts)
                if other != 1 and self._cancel(parts):
                    del row[other]
        found = self._together(rows) if rows else {}
        rest = sp.Add(*(factor * found.get(other, 1) for other, factor in pivot.items()))
        return {force: -rest / arm if not arm.could_extract_minus_sign() else rest / -arm} | found

    def _cancel(self, parts: Sequence[sp.Expr]) -> bool:
        values = [self._layout.sample(part) for part in parts]
        return abs(sum(values)) <= 1e-10 * sum(map(abs, values))


def _rank(rows: Sequence[np.ndarray] | np.ndarray) -> int:
    table = np.asarray(rows)
    return int(np.linalg.matrix_rank(table, rtol=1e-10)) if table.size else 0
