"""Arrange a derivative whose parameters stay constant, so that it takes few operations.

An integrator calls it hundreds of times, so whatever depends on the parameters alone is worked
out beforehand, every number is a float, which Python multiplies faster than an int, and the result
goes into one array, since odeint would otherwise convert a list at every call.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from struct import Struct
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.pycode import PythonCodePrinter

Line = tuple[sp.Symbol, sp.Expr]  # a name, and its value


class _Printer(PythonCodePrinter):  # type: ignore[misc]
    def _print_Rational(self, number: sp.Expr) -> str:
        return repr(float(number))

    _print_Integer = _print_Half = _print_Float = _print_Rational

    def _print_Pow(self, power: sp.Expr, rational: bool = False) -> str:
        if power.exp in (2, 3) and power.base.is_Symbol:
            return f"({'*'.join([power.base.name] * int(power.exp))})"
        return str(super()._print_Pow(power, rational))


def _nested(total: sp.Expr) -> sp.Expr:
    """Write a·b + a·c as a·(b + c), for as long as two terms of a sum share a factor."""
    terms = [sp.Mul.make_args(term) for term in sp.Add.make_args(total)]
    counts = Counter(factor for term in terms for factor in term if not factor.is_Number)
    if max(counts.values(), default=0) < 2:
        return total
    ((shared, _),) = counts.most_common(1)
    inside = (sp.Mul(*(f for f in term if f != shared)) for term in terms if shared in term)
    outside = (sp.Mul(*term) for term in terms if shared not in term)
    return shared * _nested(sp.Add(*inside)) + _nested(sp.Add(*outside))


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
        lines, results = sp.cse(list(map(sp.sympify, rates)), optimizations="basic")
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

    def specialiser(self, arguments: Sequence[sp.Symbol]) -> Callable[..., Any]:
        """Return a function from the constants to a function (t, y) for the rates.

        The `arguments` are the time, the position, the speed, and then the constants.
        """
        write = _Printer({"fully_qualified_modules": False}).doprint
        time, position, speed, *constants = arguments
        source = [
            f"def specialise({', '.join(map(str, constants))}):",
            f"    result = zeros({len(self.results)})",
            "    slots = memoryview(result)",
            *(f"    {name} = {write(value)}" for name, value in self.once),
            f"    def derivative({time}, y):",
            f"        {position}, {speed}, _, _ = y.tolist()",
            *(f"        {name} = {write(value)}" for name, value in self.each_time),
            f"        store(slots, 0, {', '.join(map(write, self.results))})",
            "        return result",
            "    return derivative",
        ]
        names = dict(vars(math), zeros=np.zeros, store=Struct(f"{len(self.results)}d").pack_into)
        exec("\n".join(source), names)  # every name in it was made by `Compiled`, none by a user
        return names["specialise"]
