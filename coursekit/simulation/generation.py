"""Write SymPy expressions as Python functions.

This is the core of `sympy.lambdify`, whose care over names and the order of terms takes three
quarters of its time. Here every name is made by `Compiled`, and none by a user.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

import sympy as sp
from sympy.printing.codeprinter import CodePrinter, PrintMethodNotImplementedError
from sympy.printing.numpy import SciPyPrinter
from sympy.printing.pycode import PythonCodePrinter

from coursekit.errors import ModelError

Function = Callable[..., Any]
Line = tuple[sp.Symbol, sp.Expr]  # a name, and its value


class _InFloats(CodePrinter):  # type: ignore[misc]
    """Floats multiply faster than ints, which NumPy refuses if huge; and x*x beats x**2."""

    def _print_Rational(self, number: sp.Expr) -> str:
        return repr(float(number))

    _print_Integer = _print_Half = _print_Float = _print_Rational

    def _print_Pow(self, power: sp.Expr, rational: bool = False) -> str:
        if power.exp in (2, 3) and power.base.is_Symbol:
            return f"({'*'.join([power.base.name] * int(power.exp))})"
        return str(super()._print_Pow(power, rational))


class _ScalarPrinter(_InFloats, PythonCodePrinter):  # type: ignore[misc]
    pass


class _ArrayPrinter(_InFloats, SciPyPrinter):  # type: ignore[misc]
    pass


class Writer:
    """Writes code for single numbers if `module` is "math", or for arrays if it is "numpy"."""

    def __init__(self, module: str) -> None:
        printer = {"math": _ScalarPrinter, "numpy": _ArrayPrinter}[module]  # NumPy alone has no erf
        self._printer = printer({"fully_qualified_modules": False, "order": "none"})

    def listed(self, exprs: Iterable[Any]) -> str:
        """Return the code for some expressions, with commas between."""
        try:
            return ", ".join(self._printer.doprint(sp.sympify(expr)) for expr in exprs)
        except PrintMethodNotImplementedError as error:
            culprit = str(error).splitlines()[0].rpartition(": ")[2]
            raise ModelError(
                f"The equations hold {culprit}, which has no numerical value. If it comes from a "
                "kink or a jump, smooth that, or model it with an element such as ck.Stop."
            ) from error

    def assignments(self, lines: Iterable[Line], depth: int) -> list[str]:
        """Return a statement for each line, indented `depth` times."""
        return [f"{'    ' * depth}{name.name} = {self.listed([value])}" for name, value in lines]

    def define(self, source: Sequence[str], **helpers: Any) -> Function:
        """Return the function called `generated` in `source`, which this has helped to write."""
        for module, names in self._printer.module_imports.items():
            helpers |= {name: getattr(import_module(module), name) for name in names}
        exec("\n".join(source), helpers)
        function: Function = helpers["generated"]
        return function


def function_of(
    arguments: Sequence[sp.Symbol], lines: Iterable[Line], results: Any, module: str
) -> Function:
    """Return a function that works through `lines`, and returns one result or a list of them."""
    write = Writer(module)
    returned = (
        f"[{write.listed(results)}]" if isinstance(results, list) else write.listed([results])
    )
    head = f"def generated({', '.join(argument.name for argument in arguments)}):"
    return write.define([head, *write.assignments(lines, 1), f"    return {returned}"])
