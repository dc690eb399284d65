"""Arrange a derivative whose parameters stay constant, so that it takes few operations.

An integrator calls it hundreds of times, so whatever depends on the parameters alone is worked
out beforehand, and the result goes into one array, since odeint would otherwise convert a list at
every call.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from struct import Struct

import numpy as np
import sympy as sp

from coursekit.simulation.generation import Function, Line, Writer


def _factors(term: sp.Expr) -> list[sp.Expr]:
    """Return what could be taken out of `term`: r for r², but 1/r and √r as they are."""
    powers = {factor: factor.as_base_exp() for factor in sp.Mul.make_args(term)}
    return [
        base if power.is_Integer and power > 0 else factor
        for factor, (base, power) in powers.items()
        if not factor.is_Number
    ]


def _nested(total: sp.Expr) -> sp.Expr:
    """Write a·b + a·c as a·(b + c), for as long as two terms of a sum share a factor."""
    terms = {term: _factors(term) for term in sp.Add.make_args(total)}
    counts = Counter(factor for factors in terms.values() for factor in factors)
    if max(counts.values(), default=0) < 2:
        return total
    ((shared, _),) = counts.most_common(1)
    inside, outside = sp.sift(terms, lambda term: shared in terms[term], binary=True)
    return shared * _nested(sp.Add(*(term / shared for term in inside))) + _nested(sp.Add(*outside))


@lru_cache(maxsize=1024)
def _factored(expr: sp.Expr) -> sp.Expr:
    """Nest each sum and take out its sign and its number, so that like sums become the same.

    SymPy's `factor_terms` does as much, but takes four times as long.
    """
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow):
        return expr
    parts = tuple(map(_factored, expr.args))
    expr = expr if parts == expr.args else expr.func(*parts)
    if not expr.is_Add:
        return expr
    number, rest = expr.primitive()
    if all(term.could_extract_minus_sign() for term in sp.Add.make_args(rest)):
        number, rest = -number, -rest
    rest = _nested(rest)
    return sp.Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest


class Plan:
    """The steps that lead to some `rates`, of whose symbols only the `moving` ones change.

    Attributes
    ----------
    once, each_time
        The named parts that stay constant, and those that do not, in order.
    results
        The rates in terms of those names.
    """

    def __init__(self, rates: Sequence[sp.Expr], moving: Sequence[sp.Symbol]) -> None:
        self.once: list[Line] = []
        self.each_time: list[Line] = []
        self._moving, self._roots = set(moving), dict[sp.Expr, sp.Symbol]()
        lines, results = sp.cse([_factored(sp.sympify(rate)) for rate in rates], order="none")
        reciprocals: dict[sp.Symbol, sp.Expr] = {}  # dividing twice is quicker than naming 1/x
        for name, written in lines:
            value = written.xreplace(reciprocals)
            if self._moving.isdisjoint(value.free_symbols):
                self.once.append((name, value))
            elif value.is_Pow and value.base.is_Symbol and value.exp == -1:
                reciprocals[name] = value
            else:
                self.each_time.append((name, self._lean(value)))
                self._moving.add(name)
                if value.is_Pow and value.exp is sp.S.Half:
                    self._roots[value.base] = name
        self.results = [self._lean(result.xreplace(reciprocals)) for result in results]

    def _lean(self, expr: sp.Expr) -> sp.Expr:
        if expr.is_Atom:
            return expr
        if self._moving.isdisjoint(expr.free_symbols):
            self.once.append((name := sp.Symbol(f"fixed{len(self.once)}"), expr))
            return name
        if expr.is_Pow and expr.base in self._roots and 2 * expr.exp in (3, -3):
            # x·√x is far quicker than a general power.
            return (expr.base * self._roots[expr.base]) ** sp.sign(expr.exp)
        if not (expr.is_Add or expr.is_Mul):
            return expr
        fixed, rest = sp.sift(
            expr.args, lambda part: self._moving.isdisjoint(part.free_symbols), binary=True
        )
        return _nested(expr.func(self._lean(expr.func(*fixed)), *map(self._lean, rest)))

    def specialiser(self, arguments: Sequence[sp.Symbol]) -> Function:
        """Return a function from the constants to a function (t, y) for the rates.

        The `arguments` are the time, the position, the speed, and then the constants.
        """
        write = Writer("math")
        time, position, speed, *constants = (argument.name for argument in arguments)
        source = [
            f"def generated({', '.join(constants)}):",
            f"    result = zeros({len(self.results)})",
            "    slots = memoryview(result)",
            *write.assignments(self.once, 1),
            f"    def derivative({time}, y):",
            f"        {position}, {speed}, _, _ = y.tolist()",
            *write.assignments(self.each_time, 2),
            f"        store(slots, 0, {write.listed(self.results)})",
            "        return result",
            "    return derivative",
        ]
        return write.define(source, zeros=np.zeros, store=Struct(f"{len(self.results)}d").pack_into)
