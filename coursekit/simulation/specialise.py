"""Write the quickest plain Python for a derivative whose parameters stay constant.

An integrator calls it hundreds of times, so whatever depends on the parameters alone is worked
out beforehand, every number is a float, which Python multiplies faster than an int, and the result
goes into one array, since odeint would otherwise convert a list at every call.
"""

import math
from collections.abc import Callable, Sequence
from struct import Struct
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.pycode import PythonCodePrinter


class _Printer(PythonCodePrinter):  # type: ignore[misc]
    def _print_Rational(self, number: sp.Expr) -> str:
        return repr(float(number))

    _print_Integer = _print_Half = _print_Float = _print_Rational

    def _print_Pow(self, power: sp.Expr, rational: bool = False) -> str:
        if power.exp in (2, 3) and power.base.is_Symbol:
            return f"({'*'.join([power.base.name] * int(power.exp))})"
        return str(super()._print_Pow(power, rational))


def factorised(exprs: Sequence[sp.Expr]) -> Any:
    """Return the shared parts of `exprs`, and `exprs` in terms of them, with factors drawn out."""
    return sp.cse(list(map(sp.sympify, exprs)), optimizations="basic")


def specialiser(
    rates: Sequence[sp.Expr],
    time: sp.Symbol,
    state: Sequence[sp.Symbol],
    constants: Sequence[sp.Symbol],
) -> Callable[..., Any]:
    """Return a function that takes the constants, and returns the `rates` as a function (t, y)."""
    lines, results = factorised(rates)
    write, moving = _Printer({"fully_qualified_modules": False}).doprint, {time, *state}
    once = [f"result = zeros({len(results)})", "slots = memoryview(result)"]
    each_time = [f"{', '.join(map(str, state))}, _, _ = y.tolist()"]

    roots: dict[sp.Expr, sp.Symbol] = {}

    def hoisted(expr: sp.Expr) -> sp.Expr:
        """Give a name to each part of `expr` that stays constant, and work it out once."""
        if expr.is_Atom or not isinstance(expr, sp.Expr):
            return expr
        if moving.isdisjoint(expr.free_symbols):
            once.append(f"{(name := sp.Symbol(f'fixed{len(once)}'))} = {write(expr)}")
            return name
        if expr.is_Pow and abs(expr.exp) == sp.Rational(3, 2) and expr.base in roots:
            return roots[expr.base] ** expr.exp.p  # a product is far quicker than a power
        if not (expr.is_Add or expr.is_Mul):
            return expr
        fixed, rest = expr.as_independent(*moving, as_Add=expr.is_Add)
        return expr.func(hoisted(fixed), *map(hoisted, expr.func.make_args(rest)))

    for name, value in lines:
        if moving.isdisjoint(value.free_symbols):
            once.append(f"{name} = {write(value)}")
        else:
            each_time.append(f"{name} = {write(hoisted(value))}")
            moving.add(name)
            roots |= {value.base: name} if value.is_Pow and value.exp is sp.S.Half else {}
    each_time.append(f"store(slots, 0, {', '.join(write(hoisted(value)) for value in results)})")
    source = [
        f"def specialise({', '.join(map(str, constants))}):",
        *(f"    {line}" for line in once),
        f"    def derivative({time}, y):",
        *(f"        {line}" for line in each_time),
        "        return result",
        "    return derivative",
    ]
    names = dict(vars(math), zeros=np.zeros, store=Struct(f"{len(results)}d").pack_into)
    exec("\n".join(source), names)  # every name in it was made by `Compiled`, none by a user
    return names["specialise"]
