"""Find the slip that turns the reference into a wrong answer, by numbers alone.

Suppose that one term T of the reference was multiplied by an unknown factor. Wherever the
student's answer holds, the reference then misses by (factor − 1)·T. So each term suggests a
factor at each point, and the slip is the term whose factor is the same everywhere, or is a
plain power of some symbols. This does not depend on how the student scaled or arranged things.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, islice
from typing import Any

import sympy as sp

from coursekit.checking.domain import Domain, Point, System
from coursekit.checking.formula import COARSE, Formula, NoValue, Values
from coursekit.checking.units import misfit
from coursekit.checking.vocabulary import pretty
from coursekit.modelling.forms import split_terms
from coursekit.modelling.notation import is_leaf, leaves, name_of, time_order
from coursekit.modelling.quantities import Variable

Finding = tuple[str, str]  # the mistake's id, and a sentence about it
MAX_TERMS = 60
_FACTOR = sp.Dummy("slip")


def whole_factor(factor: float, tolerance: float = 1e-9) -> Finding | None:
    """Recognise a factor on a whole answer that comes from a confusion of units."""
    for constant, finding in (
        (180 / math.pi, ("degrees", "This is off by 180/π: degrees and radians are mixed up.")),
        (
            2 * math.pi,
            ("hertz", "This is off by 2π: cycles and radians are mixed up, as in Hz and rad/s."),
        ),
        (60 / (2 * math.pi), ("rpm", "This is off by 60/2π: rev/min and rad/s are mixed up.")),
    ):
        if any(math.isclose(factor, each, rel_tol=tolerance) for each in (constant, 1 / constant)):
            return finding
    return None


def as_text(expr: sp.Expr) -> str:
    """Write a short piece of the student's own answer in plain text."""
    named = expr.xreplace({leaf: sp.Symbol(pretty(name_of(leaf))) for leaf in leaves(expr)})
    text = str(named).replace("**", "^").replace("*", "·").removeprefix("-")
    return text if len(text) <= 70 else text[:67] + "..."


def _close(a: Any, b: Any) -> bool:
    return bool(abs(a - b) <= 1e-9 * max(abs(a), abs(b), 1e-9))


def _motion(term: sp.Expr) -> sp.Expr:
    """Return the part of a term such as θ̈ or θ̇² by which it is known."""
    factors = sp.Mul.make_args(term)
    return sp.Mul(*(f for f in factors if time_order(f.as_base_exp()[0]) > 0))


def _carried(term: sp.Expr) -> set[sp.Expr]:
    """Return the quantities that are plain factors of a term, not buried in a sum or a root."""
    return {base for f in sp.Mul.make_args(term) if is_leaf(base := f.as_base_exp()[0])}


@dataclass
class Slip:
    """A wrong answer beside its reference: two expressions, or two residuals of equations."""

    answer: sp.Expr
    reference: sp.Expr
    domain: Domain
    variables: Mapping[str, Variable]
    is_equation: bool

    def diagnose(self) -> tuple[str | None, str]:
        """Return the mistake's id, if it is recognised, and what to tell the student."""
        searches = (self._constant, self._ratio, self._power, self._whole, self._inner, self._extra)
        finding = None
        for search in searches if len(self._samples) == 4 else ():
            try:
                if finding := search():
                    break
            except (NoValue, ZeroDivisionError):
                continue
        units = self._dimension()
        if finding:
            return finding[0], finding[1] + (" A check of units would show it." if units else "")
        return (
            units or self._limit() or (None, "This does not agree with the model. " + self._clue())
        )

    # Sampling

    @cached_property
    def _formulas(self) -> tuple[Formula, Formula]:
        return Formula(self.answer), Formula(self.reference)

    @cached_property
    def _theirs(self) -> System:
        return System([self.answer], self.domain)

    def _sample(self, point: Values) -> tuple[Values, Any]:
        """Return a point where the answer holds, and the value that the reference needs there."""
        if not self.is_equation:
            return point, self._formulas[0](point)
        if not self._theirs.unknowns:
            raise NoValue
        return self._theirs.solve(point), COARSE.zero

    @cached_property
    def _samples(self) -> list[tuple[Values, Any]]:
        found = []
        for point in islice(self.domain, 40):
            try:
                self._formulas[1]((sample := self._sample(point))[0])
            except NoValue:
                continue
            if len(found := [*found, sample]) == 4:
                break
        return found

    def _explains(self, variant: Callable[[Values], Any]) -> bool:
        """Tell whether a changed reference gives the student's answer at every sample."""
        try:
            return all(
                abs(variant(point) - target) <= 1e-9 * abs(self._formulas[1](point) - target) != 0
                for point, target in self._samples
            )
        except (NoValue, ZeroDivisionError):
            return False

    # One term, or one family of terms, times a factor

    @cached_property
    def _terms(self) -> list[sp.Expr]:
        terms = sp.Add.make_args(sp.Add(*split_terms(self.reference)))
        return list(terms if len(terms) <= MAX_TERMS else sp.Add.make_args(self.reference))

    @cached_property
    def _groups(self) -> list[tuple[int, ...]]:
        """Single terms first, then those that share a symbol or a motion, then all."""
        everything = range(len(self._terms))
        marks = [{*_carried(term), ("motion", _motion(term))} for term in self._terms]
        keys = sorted(set().union(*marks), key=str)
        shared = [{key} for key in keys] + [
            {a, b} for a, b in combinations(keys, 2) if isinstance(a, tuple)
        ]
        groups = {tuple(i for i in everything if wanted <= marks[i]) for wanted in shared}
        groups |= {(i,) for i in everything} | {tuple(everything)}
        groups -= {(), tuple(everything)} if self.is_equation else {()}
        return sorted(groups, key=lambda group: (len(group), group))

    @cached_property
    def _factor(self) -> Callable[[tuple[int, ...], int, str | None], Any]:
        """The factor that a group suggests at a sample, perhaps with one quantity moved."""
        formulas = [Formula(term) for term in self._terms]

        @cache
        def values(index: int, moved: str | None) -> tuple[list[Any], Any]:
            point, target = self._samples[index]
            if moved:
                point, target = self._sample({**point, moved: point[moved] * COARSE.mpf(1.001)})
            return [formula(point) for formula in formulas], target

        def factor(group: tuple[int, ...], index: int, moved: str | None) -> Any:
            terms, target = values(index, moved)
            size = sum(terms[i] for i in group)
            return 1 + (target - sum(terms)) / size if size else COARSE.nan

        return factor

    def _name(self, terms: Sequence[sp.Expr]) -> str:
        """Name a group of terms by its motion and its most telling symbol, not by its form."""
        if len(terms) == len(self._terms) and set(terms) == set(self._terms):
            return "the whole expression"
        motions = set(map(_motion, terms))
        kind = (
            f"{as_text(motions.pop())} term" if len(motions) == 1 and 1 not in motions else "term"
        )
        common = set.intersection(*map(_carried, terms)) or set.intersection(*map(leaves, terms))
        shared = [s for s in common if time_order(s) <= 0]
        if not shared:
            return f"the {kind}" if kind != "term" else "one term"
        rarest = min(
            shared,
            key=lambda s: (sum(s in _carried(t) for t in self._terms), bool(s.is_positive), str(s)),
        )
        return f"the {kind} with {self._called(name_of(rarest))}"

    def _called(self, name: str) -> str:
        description = self.variables[name].description if name in self.variables else ""
        return f"the {description} {pretty(name)}" if description else pretty(name)

    def _scaled(self, terms: Sequence[sp.Expr], factor: float) -> Finding:
        name = self._name(terms)
        if abs(factor) < 1e-9:
            return "missing-term", f"Something is missing: look for {name}."
        if _close(factor, -1):
            return "wrong-sign", f"Check the sign of {name}."
        if abs(factor - 1) < 0.005:
            return (
                "rounded-constant",
                f"A number in {name} is slightly off. Keep constants exact, as 1/3 or pi.",
            )
        units = whole_factor(factor) if name == "the whole expression" else None
        return units or (
            "wrong-factor",
            f"The form is right, but {name} is off by a numerical factor.",
        )

    def _constant(self) -> Finding | None:
        for group in self._groups:
            first = self._factor(group, 0, None)
            same = (
                abs(self._factor(group, i, None) - first) <= 1e-9 * abs(first - 1)
                for i in (1, 2, 3)
            )
            if first != 1 and all(same):
                return self._scaled([self._terms[i] for i in group], float(first))
        return None

    def _power(self) -> Finding | None:
        names = sorted(self._formulas[0].names | self._formulas[1].names)
        found = []
        for group in self._groups:
            if not abs(base := self._factor(group, 0, None)) > 1e-20:
                continue
            powers = {}
            for name in names:
                ratio = float(self._factor(group, 0, name) / base)
                power = math.log(ratio) / math.log(1.001) if ratio > 0 else 0.3
                if abs(2 * power - round(2 * power)) > 1e-6:
                    break
                powers |= {name: round(2 * power) / 2} if round(2 * power) else {}
            else:
                rests = [
                    self._factor(group, i, None)
                    / math.prod(point[n] ** p for n, p in powers.items())
                    for i, (point, _) in enumerate(self._samples)
                ]
                if powers and all(_close(rest / rests[0], 1) for rest in rests):
                    found.append((len(powers), len(group), group, powers))
        if not found:
            return None
        *_, group, powers = min(found, key=lambda each: each[:3])
        return self._powered([self._terms[i] for i in group], list(powers))

    def _powered(self, terms: Sequence[sp.Expr], names: Sequence[str]) -> Finding:
        which = " and ".join(map(pretty, names))
        return "wrong-power", f"Check the power of {which} in {self._name(terms)}."

    # Other shapes of slip

    def _ratio(self) -> Finding | None:
        reference = self._formulas[1]
        units = {n: self.variables[n].unit for n in sorted(reference.names) if n in self.variables}
        constants = [name for name in units if time_order(self.domain.leaves[name]) < 0]
        for name in filter(self.domain.is_signed, constants):
            is_ratio = (
                units[name] == "" or sum(t.has(self.domain.leaves[name]) for t in self._terms) > 1
            )
            if is_ratio and self._explains(
                lambda p, n=name: reference({**p, n: 1 / COARSE.mpf(p[n])})
            ):  # type: ignore[misc]
                return (
                    "inverted-ratio",
                    f"The ratio is upside down: look at how {self._called(name)} enters.",
                )
        swapped = None
        for a, b in combinations(constants, 2):
            if units[a] == units[b] and self._explains(
                lambda p, a=a, b=b: reference({**p, a: p[b], b: p[a]})
            ):  # type: ignore[misc]
                point = self._samples[0][0]
                if _close(
                    reference({**point, a: 2 * point[a], b: 2 * point[b]}) - reference(point) + 1, 1
                ):
                    return (
                        "inverted-ratio",
                        f"The ratio of {pretty(a)} to {pretty(b)} is upside down.",
                    )
                swapped = "swapped-symbols", f"{pretty(a)} and {pretty(b)} have changed places."
        return swapped

    def _whole(self) -> Finding | None:
        reference = self._formulas[1]
        if not self.is_equation:
            if self._explains(lambda point: reference(point) ** 2):
                return (
                    "square-root",
                    "This is the square of what is asked for. A square root is missing.",
                )
            if self._explains(lambda point: COARSE.sqrt(abs(reference(point)))):
                return "square-root", "This has one square root too many."
            if self._explains(lambda point: 1 / reference(point)):
                return "inverted-ratio", "This is upside down."
        trig = self.reference.atoms(sp.sin, sp.cos)
        swapped = {f: (sp.cos if isinstance(f, sp.sin) else sp.sin)(*f.args) for f in trig}
        if self._explains(Formula(self.reference.xreplace(swapped))):
            return (
                "sine-cosine",
                "Sine and cosine have changed places. Where is the angle measured from?",
            )
        for scale in (sp.pi / 180, 180 / sp.pi):
            if self._explains(
                Formula(self.reference.xreplace({f: f.func(f.args[0] * scale) for f in trig}))
            ):
                return "degrees", "The angle is in radians already, so it needs no conversion."
        return None

    def _inner(self) -> Finding | None:
        """Try the usual slips on each term of a sum inside a root, a power or a denominator."""
        powers = [node for node in sp.preorder_traversal(self.reference) if node.is_Pow]
        sums = dict.fromkeys(
            s for node in powers for s in sp.preorder_traversal(node.base) if s.is_Add
        )
        for total, term in [(s, part) for s in sums for part in s.args][:20]:
            variant = Formula(self.reference.xreplace({total: total + (_FACTOR - 1) * term}))
            for factor in (0, -1, 2, 0.5):
                if self._explains(lambda p, f=factor, v=variant: v({**p, "slip": f})):  # type: ignore[misc]
                    return self._scaled([term], factor)
            for name, power in (
                (n, k) for n in sorted(Formula(total).names) for k in (-1, 1, -2, 2, -4)
            ):
                if self._explains(
                    lambda p, n=name, k=power, v=variant: v({**p, "slip": COARSE.mpf(p[n]) ** k})
                ):  # type: ignore[misc]
                    return self._powered([term], [name])
        return None

    def _extra(self) -> Finding | None:
        ours = System([self.reference], self.domain)
        points = [ours.solve(p) if self.is_equation else p for p, _ in self._samples]
        answer, reference = self._formulas
        gaps = [answer(point) - (0 if self.is_equation else reference(point)) for point in points]
        for term in dict.fromkeys([*sp.Add.make_args(self.answer), *_few_terms(self.answer)]):
            extra = Formula(term)
            if all(
                gap and _close(extra(point) / gap, 1)
                for point, gap in zip(points, gaps, strict=True)
            ):
                return "extra-term", f"The term {as_text(term)} does not belong."
        return None

    # When no single slip explains it

    def _dimension(self) -> Finding | None:
        units = {name: variable.unit for name, variable in self.variables.items()}
        if misfit(self.reference, units) is not None:
            return None
        odd = misfit(self.answer, units, None if self.is_equation else self.reference)
        if odd is None:
            return None
        if odd == self.answer:
            return "dimension", "This does not have the dimension of the quantity asked for."
        return (
            "dimension",
            f"The units do not fit: {as_text(odd)} does not match what stands beside it.",
        )

    def _agrees_at(self, zeroed: Sequence[str]) -> bool | None:
        """Tell whether the answer is right with these quantities at zero; None if that is void."""
        results = []
        for sample, _ in self._samples:
            point: Point = {**sample, **dict.fromkeys(zeroed, 0.0)}
            try:
                self._formulas[1](point)
                if self.is_equation and set(zeroed) & set(self._theirs.unknowns):
                    return None
                moved, target = self._sample(point)
                size = sum(abs(Formula(term)(moved)) for term in self._terms)
                results.append(abs(self._formulas[1](moved) - target) <= 1e-9 * size)
            except NoValue:
                return None
        return all(results) if results else None

    def _limits(self) -> Iterator[tuple[str, bool | None]]:
        for name in sorted(self._formulas[0].names | self._formulas[1].names):
            if not self.domain.leaves[name].is_positive:
                yield name, self._agrees_at([name])

    def _limit(self) -> Finding | None:
        """Point to a simple case in which the answer already fails."""
        outcomes = dict(self._limits())
        failing = [name for name, agrees in outcomes.items() if agrees is False]
        if not failing:
            return None
        # The case that removes the most terms is the easiest to think about.
        name = max(
            failing, key=lambda n: sum(term.has(self.domain.leaves[n]) for term in self._terms)
        )
        text = f"Try a limiting case: with {self._called(name)} at zero, yours still fails."
        return (
            "limiting-case",
            f"{text} Work that simpler case out on its own. {self._clue()}".strip(),
        )

    def _clue(self) -> str:
        agreeing = [pretty(name) for name, agrees in self._limits() if agrees]
        if agreeing:
            return f"It is right when {agreeing[0]} = 0, so look at what {agreeing[0]} brings in."
        absent = sorted(self._formulas[1].names - self._formulas[0].names)
        return (
            f"Nothing in it depends on {self._called(absent[0])}." if absent else "Ask for a hint."
        )


def _few_terms(expr: sp.Expr) -> list[sp.Expr]:
    """Multiply out a student's brackets, unless that would make too many terms."""

    def count(node: sp.Expr) -> int:
        if is_leaf(node) or not (node.is_Add or node.is_Mul):
            return 1
        return (sum if node.is_Add else math.prod)(map(count, node.args))  # type: ignore[operator,no-any-return]

    return split_terms(expr) if count(expr) <= MAX_TERMS else []
