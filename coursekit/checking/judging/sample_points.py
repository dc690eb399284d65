"""Seeded points that cover the physical domain, and points on which equations hold."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import sympy as sp

from coursekit.checking.formula import Formula, Values
from coursekit.checking.precision import COARSE, FINE, NoValue, difference
from coursekit.modelling.notation import name_of, time_order

DRAWS = 1500
Point = dict[str, float]


@lru_cache(maxsize=512)
def _column(name: str) -> list[tuple[float, float]]:
    """Return pairs of fractions for one name. Each run of 8 puts one in every eighth."""
    rng = random.Random(name)  # seeding by text is the same on every platform

    def spread() -> list[float]:
        return [
            (eighth + rng.random()) / 8 for eighth in sorted(range(8), key=lambda _: rng.random())
        ]

    return [pair for _ in range(DRAWS // 8 + 1) for pair in zip(spread(), spread(), strict=True)]


def _signs(leaf: sp.Expr) -> set[int]:
    if isinstance(leaf, sp.Derivative):
        return {1, -1}
    return {1} if leaf.is_nonnegative else {-1} if leaf.is_nonpositive else {1, -1}


class Domain:
    """Where the quantities may lie: by their symbols' assumptions, and by further conditions."""

    def __init__(self, leaves: Iterable[sp.Expr], conditions: Iterable[sp.Basic] = ()) -> None:
        self.leaves: dict[str, sp.Expr] = {}
        self._signs: dict[str, set[int]] = {}
        self._whole: set[str] = set()
        for leaf in sorted(leaves, key=lambda leaf: (-time_order(leaf), name_of(leaf))):
            self.leaves.setdefault(name := name_of(leaf), leaf)
            self._signs[name] = self._signs.get(name, {1, -1}) & _signs(leaf) or {1}
            self._whole |= {name} if leaf.is_integer else set()
        self._points: list[Point | None] = []  # None where a draw breaks a condition
        formulas = map(Formula, conditions)
        self._conditions = [each for each in formulas if each.names <= self.leaves.keys()]
        self._bound = set().union(*(condition.names for condition in self._conditions))

    def _draw(self, name: str, index: int) -> float:
        size, side = _column(name)[index]
        signs = self._signs[name]
        # Blocks of 8 take turns: modest values, where every term matters, and far-flung ones.
        decades = (0.5, 2.0, 1.0, 5.0)[index // 8 % 4]
        if len(signs) == 2 and decades <= 1:
            value = (2 * size - 1) * 2 * math.pi * (1 if decades < 1 else 2)  # every quadrant
        else:
            value = 10 ** (decades * (2 * size - 1)) * (max(signs) if side < 0.5 else min(signs))
        if name in self._whole:
            value = math.copysign(math.ceil(abs(value) * 3) % 24 + 1, value)
            parity = self.leaves[name].is_odd
            return value if parity is None else 2 * value - math.copysign(parity, value)
        return float(f"{value:.9g}")  # so that no platform's last digit can matter

    def _point(self, index: int) -> Point | None:
        bound = {name: self._draw(name, index) for name in self._bound}
        if not self._meets_conditions(bound):
            return None
        return {name: bound.get(name) or self._draw(name, index) for name in self.leaves}

    def allows(self, point: Values) -> bool:
        """Tell whether a point meets the assumptions and the conditions."""
        if any(
            point[name] * min(signs) < 0 for name, signs in self._signs.items() if len(signs) < 2
        ):
            return False
        return self._meets_conditions(point)

    def _meets_conditions(self, point: Values) -> bool:
        try:
            return all(condition(point) for condition in self._conditions)
        except NoValue:
            return False

    def is_signed(self, name: str) -> bool:
        """Tell whether the quantity keeps to one side of zero."""
        return len(self._signs[name]) < 2

    def __iter__(self) -> Iterator[Point]:
        for i in range(DRAWS):
            if i == len(self._points):
                self._points.append(self._point(i))
            if (point := self._points[i]) is not None:
                yield point


class System:
    """Equations (as expressions that equal zero), solvable for quantities they are linear in.

    Attributes
    ----------
    unknowns
        One name for each independent equation, highest derivatives first; fewer where the
        equations are linear in nothing.
    """

    def __init__(self, residuals: Sequence[sp.Expr], domain: Domain) -> None:
        self.formulas = [Formula(residual) for residual in residuals]
        self.domain = domain
        self.unknowns: list[str] = []
        self._rows: list[int] = []
        self._solved: dict[Any, Values] = {}
        self._probes = list(islice(filter(self._has_value, islice(domain, 200)), 2))
        used = set().union(*(formula.names for formula in self.formulas))
        candidates = sorted((name for name in domain.leaves if name in used), key=domain.is_signed)
        for name in candidates if self._probes else ():
            if len(self.unknowns) < len(residuals) and self.is_linear([*self.unknowns, name]):
                self._try_unknown(name)

    def _has_value(self, point: Values) -> bool:
        try:
            for formula in self.formulas:
                formula(point)
        except NoValue:
            return False
        return True

    def is_linear(self, names: Sequence[str]) -> bool:
        """Tell whether the equations are linear in these quantities together."""
        for point in self._probes:
            steps = [
                {
                    name: point[name] * COARSE.mpf(k * (i + 2) + 4) / 4
                    for i, name in enumerate(names)
                }
                for k in range(3)
            ]
            for formula in self.formulas:
                try:
                    a, b, c = (formula({**point, **moved}) for moved in steps)
                except NoValue:
                    return False
                if abs(a + c - 2 * b) > 1e-30 * (abs(a) + abs(c)):
                    return False
        return True

    def _slopes(
        self, point: Values, rows: Sequence[int], names: Sequence[str], context: Any
    ) -> Any:
        """Return the equations' values at `point`, and their slopes in `names`."""
        base = [self.formulas[row](point, context) for row in rows]
        slopes = context.matrix(len(rows), len(names))
        for j, name in enumerate(names):
            moved = {**point, name: 2 * context.mpf(point[name])}
            for i, row in enumerate(rows):
                slopes[i, j] = (
                    difference(self.formulas[row](moved, context), base[i], context) / point[name]
                )
        return context.matrix(base), slopes

    def _try_unknown(self, name: str) -> None:
        for row in (row for row in range(len(self.formulas)) if row not in self._rows):
            rows, names = [*self._rows, row], [*self.unknowns, name]
            try:
                rough, exact = (
                    c.det(self._slopes(self._probes[0], rows, names, c)[1]) for c in (COARSE, FINE)
                )
            except (NoValue, TypeError):  # mpmath's det fails on a column of zeros
                continue
            if exact and abs(exact - rough) < 0.01 * abs(exact):
                self._rows, self.unknowns = rows, names
                return

    def solve(self, point: Values, context: Any = COARSE) -> Values:
        """Return `point` with the unknowns changed so that the equations hold."""
        if (key := (context, *point.items())) not in self._solved:
            self._solved[key] = self._solve(point, context)
        return self._solved[key]

    def _solve(self, point: Values, context: Any) -> Values:
        try:
            base, slopes = self._slopes(point, self._rows, self.unknowns, context)
            shift = [base[0] / slopes[0, 0]] if len(base) == 1 else context.lu_solve(slopes, base)
        except (ZeroDivisionError, TypeError):
            raise NoValue from None
        moved = zip(self.unknowns, shift, strict=True)
        return {
            **point,
            **{name: difference(context.mpf(point[name]), by, context) for name, by in moved},
        }


# Every attempt at a question meets the same reference at the same points, so keep both.
known_domain = lru_cache(maxsize=32)(Domain)
known_system = lru_cache(maxsize=32)(System)
