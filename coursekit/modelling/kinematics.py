"""Solve the constraints for the coordinates that follow from the free ones, where that can be done.

A constraint that is linear in some coordinate is solved for it. So is one of the kind
l sin φ = r sin θ, if the loop closes at every θ. The rest are left to the simulation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.calculus import substitute
from coursekit.modelling.layout import Constraint, Layout
from coursekit.modelling.notation import leaves, name_of, t
from coursekit.modelling.transmissions import Prescribed

Motion = Mapping[sp.Expr, sp.Expr]


def listed(names: Sequence[str]) -> str:
    """Write "a", "a and b" or "a, b and c", leaving out repeats."""
    *most, last = dict.fromkeys(names)
    return f"{', '.join(most)} and {last}" if most else last


class Kinematics:
    """How all the coordinates move together.

    Attributes
    ----------
    free
        The coordinates that can be chosen at will.
    motion
        Those that were solved for, each in terms of the rest and the time.
    q, unsolved
        The rest, with the free ones first, and the constraints among them.
    reaches
        For each joint whose loop was solved with a root, what must stay positive for it to close.
    """

    def __init__(
        self,
        layout: Layout,
        constraints: Sequence[Constraint],
        free: Sequence[str] | None,
        guess: Mapping[str, float],
    ) -> None:
        self._layout, self._guess = layout, guess
        known = {name_of(q): q for q in layout.coordinates}
        for name in (name for name in free or () if name not in known):
            raise ModelError(
                unknown_name("coordinate", name, known) + " Make each with dynamicsymbols."
            )
        drives = [
            each
            for each in constraints
            if isinstance(each.joint, Prescribed) or t in leaves(each.gap)
        ]
        driven = [
            q
            for q in known.values()
            for each in drives
            if not each.gap.diff(q).has(t) and each.gap.has(q)
        ]
        kept = [known[name] for name in free or ()]
        self.motion: dict[sp.Expr, sp.Expr] = {}
        self.reaches: dict[str, sp.Expr] = {}
        self.unsolved = [each for each in constraints if each not in drives]
        self._solve(kept + driven)
        self.unsolved += [replace(each, gap=self.placed(each.gap)) for each in drives]
        # With no freedom left, the drives stay as constraints, so that there is something to run.
        if len(self._remaining) > len(self.unsolved):
            self._solve(
                [q for q in kept if q not in driven or len(driven) > len(drives)], only_linear=True
            )
        count = len(self._remaining) - len(self.unsolved)
        self.q = sorted(self._remaining, key=lambda q: (kept + list(known.values())).index(q))
        self.free = [q for q in self.q if q in kept or free is None][: max(count, 0)]
        if count == 0 and drives:
            kept = [q for q in kept if q not in driven]
        self._check(
            [q for q in kept if q not in self.motion], count, free is not None, bool(drives)
        )

    @property
    def _remaining(self) -> list[sp.Expr]:
        return [q for q in self._layout.coordinates if q not in self.motion]

    def placed(self, expr: sp.Expr, motion: Motion | None = None) -> sp.Expr:
        """Return an expression in the coordinates that remain, with speeds by the chain rule."""
        motion = self.motion if motion is None else motion
        expr = sp.sympify(expr).xreplace(self._layout.helpers)
        return _whole_roots(substitute(expr, motion)) if motion else expr

    def _solve(self, kept: Sequence[sp.Expr], only_linear: bool = False) -> None:
        while True:
            self.unsolved = [each for each in self.unsolved if not self._always_holds(each.gap)]
            others = [q for q in reversed(self._remaining) if q not in kept]
            found = self._linear(others) or (not only_linear and self._by_arcsine(others))
            if not found:
                return
            solved, q, value = found
            step = {q: value}
            self.motion = {u: self.placed(f, step) for u, f in self.motion.items()} | step
            rest = (each for each in self.unsolved if each is not solved)
            self.unsolved = [replace(each, gap=self.placed(each.gap, step)) for each in rest]

    def _always_holds(self, gap: sp.Expr) -> bool:
        """Tell whether nothing is left of a constraint, as of a second planet's mesh."""
        if gap.has(t) and any(gap.diff(q).has(t) for q in self._remaining if gap.has(q)):
            return False
        terms = [self._layout.sample(term) for term in sp.Add.make_args(sp.expand_mul(gap))]
        return abs(sum(terms)) <= max(1e-9 * sum(map(abs, terms)), 1e-14)

    def _linear(self, others: Sequence[sp.Expr]) -> tuple[Constraint, sp.Expr, sp.Expr] | None:
        for q in others:
            for each in (each for each in self.unsolved if each.gap.has(q)):
                if (
                    not (slope := each.gap.diff(q)).has(t)
                    and abs(self._layout.sample(slope)) > 1e-12
                ):
                    rest = each.gap.xreplace({q: sp.S.Zero})
                    value = sp.Add(*(-term / slope for term in sp.Add.make_args(rest)))
                    is_gearing = not any(value.diff(u).has(t) for u in self._remaining)
                    return (
                        each,
                        q,
                        _collected(value, [*self._remaining, t]) if is_gearing else value,
                    )
        return None

    def _by_arcsine(self, others: Sequence[sp.Expr]) -> tuple[Constraint, sp.Expr, sp.Expr] | None:
        for q in others:
            for each in self.unsolved:
                waves = [f for f in each.gap.atoms(sp.sin, sp.cos) if f.has(q)]
                if len(waves) != 1 or sum(other.gap.has(q) for other in self.unsolved) > 1:
                    continue
                (wave,), unknown = waves, sp.Dummy()
                flat, angle = each.gap.xreplace({wave: unknown}), wave.args[0]
                rest, size, start = (
                    flat.xreplace({unknown: 0}),
                    flat.diff(unknown),
                    angle.xreplace({q: 0}),
                )
                if rest.has(q) or sp.Tuple(size, start, angle.diff(q)).has(t, unknown):
                    continue
                guessed = {q: self._guess.get(name_of(q), 0.0)}
                branch = self._layout.sample(wave.fdiff(), guessed)
                if abs(branch) > 1e-9 and self._always_closes(reach := size**2 - rest**2):
                    if isinstance(wave, sp.sin):
                        value = (
                            sp.asin(-rest / size) if branch > 0 else sp.pi - sp.asin(-rest / size)
                        )
                    else:
                        value = sp.acos(-rest / size) * (1 if branch < 0 else -1)
                    self.reaches[each.joint.name] = reach
                    return each, q, (value - start) / angle.diff(q)
        return None

    def _always_closes(self, reach: sp.Expr) -> bool:
        parameters = self._layout.symbols.parameters
        if any(parameters[s.name].default is None for s in reach.free_symbols - {t}):
            return True  # a run checks it, once there are values
        moving = [*self._remaining, t]
        poses = [dict.fromkeys(moving, angle) for angle in np.arange(-8, 8) * np.pi / 8]
        poses += [
            dict(zip(moving, row, strict=True))
            for row in np.random.default_rng(0).uniform(-4, 4, (8, len(moving)))
        ]
        return all(self._layout.sample(reach, pose, exact=True) > 1e-12 for pose in poses)

    def _check(self, kept: Sequence[sp.Expr], count: int, was_given: bool, is_driven: bool) -> None:
        """Refuse too many constraints or too few, and say where."""
        joints = [f'"{each.joint.name}"' for each in self.unsolved]
        for each in (each for each in self.unsolved if not each.gap.has(*self.q)):
            raise ModelError(
                f'"{each.joint.name}" cannot be met: the other joints already fix what it joins. '
                "Check the lengths, or remove it."
            )
        if count < (0 if is_driven else 1) or count < len(kept):
            where = listed(
                joints or [f'"{joint.name}"' for joint in self._layout.joints] or ["none"]
            )
            raise ModelError(
                f"Too many constraints: the mechanism has {max(count, 0)} freedoms, not "
                f"{max(len(kept), 1)}. Look at the joints {where}, and at `free`."
            )
        if not was_given:
            return
        others = [q for q in self.q if q not in kept]
        slopes = [[self._layout.sample(each.gap.diff(q)) for q in others] for each in self.unsolved]
        _, sizes, axes = np.linalg.svd(
            np.nan_to_num(np.reshape(slopes, (len(slopes), len(others))))
        )
        idle = np.abs(axes[int((sizes > 1e-9).sum()) :]).sum(axis=0)
        if loose := [
            self._layout.coordinates[q] for q, size in zip(others, idle, strict=True) if size > 1e-6
        ]:
            names = listed([f"the {each.description} ({each.name})" for each in loose])
            raise ModelError(
                f"Too few constraints: with `free` held, {names} can still change. Add a joint, "
                "or list another coordinate in `free`."
            )

    @cached_property
    def gains(self) -> dict[sp.Expr, sp.Expr]:
        """For one freedom, how far each coordinate in `q` moves for each unit of the free one."""
        (free,), others = self.free, [q for q in self.q if q not in self.free]
        if not others:
            return {free: sp.S.One}
        slopes = sp.Matrix([each.gap for each in self.unsolved]).jacobian([*others, free])
        square, is_small = slopes[:, :-1], len(others) <= 2

        def tidy(expr: sp.Expr) -> sp.Expr:
            return sp.trigsimp(sp.expand(expr)) if is_small else expr

        tops, bottom = square.adjugate() * -slopes[:, -1], tidy(square.det("berkowitz"))
        return {free: sp.S.One} | {
            q: tidy(top) / bottom for q, top in zip(others, tops, strict=True)
        }


def _collected(value: sp.Expr, coordinates: Sequence[sp.Expr]) -> sp.Expr:
    """Return a linear expression with one factored ratio before each coordinate."""
    moving = [q for q in coordinates if q != t and value.has(q)]
    rest = value.xreplace(dict.fromkeys(moving, sp.S.Zero))
    ratios = [(value.diff(q), q) for q in moving]
    return sp.Add(rest, *(q * (r if r.has(sp.Float) else sp.factor(r)) for r, q in ratios))


def _whole_roots(expr: sp.Expr) -> sp.Expr:
    """Write √(1 − r² sin²θ / l²), which the cosine of an arcsine gives, as √(l² − r² sin²θ) / l."""
    swaps = {}
    for power in expr.atoms(sp.Pow):
        if (2 * power.exp).is_odd and (power.base - 1).is_Mul:
            top, bottom = sp.fraction(power.base - 1)
            if bottom.is_positive and not bottom.is_number:
                swaps[power] = (bottom + top) ** power.exp / bottom**power.exp
    return expr.xreplace(swaps)
