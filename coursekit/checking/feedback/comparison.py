"""A wrong answer beside its reference, sampled so that guesses at the slip can be tested.

Suppose that one term T of the reference was multiplied by an unknown factor. Wherever the
student's answer holds, the reference then misses by (factor − 1)·T. So each term suggests a
factor at each point, however the student scaled or arranged things.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import sympy as sp

from coursekit.checking.formula import Formula, Values
from coursekit.checking.judging.sample_points import Domain, System
from coursekit.checking.precision import COARSE, NoValue
from coursekit.checking.reading.vocabulary import pretty
from coursekit.modelling.notation import is_leaf, leaves, name_of, time_order
from coursekit.modelling.quantities import Variable
from coursekit.modelling.standard_form import split_terms

Finding = tuple[str, str]  # the mistake's id, and a sentence about it
Group = tuple[int, ...]  # places in the reference's terms
MAX_TERMS, SAMPLES, NUDGE = 60, 4, 1.001
WHOLE = "the whole expression"


def as_text(expr: sp.Expr) -> str:
    """Write a short piece of the student's own answer in plain text."""
    named = expr.xreplace({leaf: sp.Symbol(pretty(name_of(leaf))) for leaf in leaves(expr)})
    text = str(named).replace("**", "^").replace("*", "·").removeprefix("-")
    return text if len(text) <= 70 else text[:67] + "..."


def _motion(term: sp.Expr) -> sp.Expr:
    """Return the part of a term, such as θ̈ or θ̇², by which it is known."""
    return sp.Mul(*(f for f in sp.Mul.make_args(term) if time_order(f.as_base_exp()[0]) > 0))


def _carried(term: sp.Expr) -> set[sp.Expr]:
    """Return the quantities that are plain factors of a term, not buried in a sum or a root."""
    return {base for f in sp.Mul.make_args(term) if is_leaf(base := f.as_base_exp()[0])}


class Comparison:
    """Two expressions, or the residuals of two equations."""

    def __init__(
        self,
        answer: sp.Expr,
        reference: sp.Expr,
        domain: Domain,
        variables: Mapping[str, Variable],
        is_equation: bool,
    ) -> None:
        self.theirs, self.ours = Formula(answer), Formula(reference)
        self.domain, self.variables, self.is_equation = domain, variables, is_equation
        self.names = sorted(self.theirs.names | self.ours.names)
        terms = sp.Add.make_args(sp.Add(*split_terms(reference)))
        self.terms = list(terms if len(terms) <= MAX_TERMS else sp.Add.make_args(reference))
        self.term_formulas = [Formula(term) for term in self.terms]
        self._values: dict[tuple[int, str | None], tuple[list[Any], Any]] = {}

    @cached_property
    def system(self) -> System:
        """The student's equation."""
        return System([self.theirs.expr], self.domain)

    def sample(self, point: Values) -> tuple[Values, Any]:
        """Return a point where the answer holds, and the value that the reference needs there."""
        if not self.is_equation:
            return point, self.theirs(point)
        if not self.system.unknowns:
            raise NoValue
        return self.system.solve(point), COARSE.zero

    @cached_property
    def samples(self) -> list[tuple[Values, Any]]:
        """A few samples at which both have a value, or none."""
        found = []
        for point in islice(self.domain, 40):
            try:
                self.ours((sample := self.sample(point))[0])
            except NoValue:
                continue
            found.append(sample)
            if len(found) == SAMPLES:
                return found
        return []

    def explains(self, variant: Callable[[Values], Any]) -> bool:
        """Tell whether a changed reference gives the student's answer at every sample."""
        try:
            misses = [(variant(p) - target, self.ours(p) - target) for p, target in self.samples]
        except (NoValue, ZeroDivisionError):
            return False
        return any(old for _, old in misses) and all(
            abs(new) <= 1e-9 * abs(old) for new, old in misses
        )

    @cached_property
    def groups(self) -> list[Group]:
        """Single terms first, then those that share a symbol or a motion, then all."""
        everything = tuple(range(len(self.terms)))
        marks = [{*_carried(term), ("motion", _motion(term))} for term in self.terms]
        keys = sorted(set().union(*marks), key=str)
        shared = [{key} for key in keys]
        shared += [{a, b} for a, b in combinations(keys, 2) if isinstance(a, tuple)]
        groups = {tuple(i for i in everything if wanted <= marks[i]) for wanted in shared}
        groups |= {(i,) for i in everything} | {everything}
        groups -= {(), everything} if self.is_equation else {()}
        return sorted(groups, key=lambda group: (len(group), group))

    def factor(self, group: Group, index: int, nudged: str | None = None) -> Any:
        """Return the factor that a group suggests at a sample, perhaps with one quantity nudged."""
        if (index, nudged) not in self._values:
            point, target = self.samples[index]
            if nudged:
                point, target = self.sample({**point, nudged: point[nudged] * COARSE.mpf(NUDGE)})
            self._values[index, nudged] = [formula(point) for formula in self.term_formulas], target
        terms, target = self._values[index, nudged]
        size = sum(terms[i] for i in group)
        return 1 + (target - sum(terms)) / size if size else COARSE.nan

    def called(self, name: str) -> str:
        """Name a quantity in words and by its symbol."""
        description = self.variables[name].description if name in self.variables else ""
        return f"the {description} {pretty(name)}" if description else pretty(name)

    def term_name(self, terms: Sequence[sp.Expr]) -> str:
        """Name a group of terms by its motion and its most telling symbol, never by its form."""
        if set(terms) == set(self.terms):
            return WHOLE
        motions = set(map(_motion, terms))
        kind = "term" if len(motions) > 1 or 1 in motions else f"{as_text(motions.pop())} term"
        common = set.intersection(*map(_carried, terms)) or set.intersection(*map(leaves, terms))
        if not (shared := [leaf for leaf in common if time_order(leaf) <= 0]):
            return "one term" if kind == "term" else f"the {kind}"

        def commonness(leaf: sp.Expr) -> tuple[int, bool, str]:
            return sum(leaf in _carried(t) for t in self.terms), bool(leaf.is_positive), str(leaf)

        return f"the {kind} with {self.called(name_of(min(shared, key=commonness)))}"
