"""Write the quickest plain Python for a derivative whose parameters stay constant.

An integrator calls it hundreds of times, so whatever depends on the parameters alone is worked
out beforehand, every number is a float, which Python multiplies faster than an int, and the result
goes into one array, since odeint would otherwise convert a list at every call.
"""

import math
from collections.abc import Callable, Sequence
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
    for name, value in lines:
        if is_moving := not moving.isdisjoint(value.free_symbols):
            moving.add(name)
        (each_time if is_moving else once).append(f"{name} = {write(value)}")
    source = [
        f"def specialise({', '.join(map(str, constants))}):",
        *(f"    {line}" for line in once),
        f"    def derivative({time}, y):",
        *(f"        {line}" for line in each_time),
        *(f"        slots[{i}] = {write(value)}" for i, value in enumerate(results)),
        "        return result",
        "    return derivative",
    ]
    names = dict(vars(math), zeros=np.zeros)
    exec("\n".join(source), names)  # every name in it was made by `Compiled`, none by a user
    return names["specialise"]
