"""Write SymPy expressions as Python functions.

`sympy.lambdify` spends most of its time on safe names and readable code. Here every name is made
by `Compiled` and nobody reads the code, so arithmetic is written directly. SymPy writes the rest.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

import sympy as sp
from sympy.printing.codeprinter import PrintMethodNotImplementedError
from sympy.printing.numpy import SciPyPrinter
from sympy.printing.pycode import PythonCodePrinter

from coursekit.errors import ModelError

Function = Callable[..., Any]
Line = tuple[sp.Symbol, sp.Expr]  # a name, and its value


class Writer:
    """Writes code for single numbers if `module` is "math", or for arrays if it is "numpy"."""

    def __init__(self, module: str) -> None:
        printer = {"math": PythonCodePrinter, "numpy": SciPyPrinter}[module]  # NumPy has no erf
        self._printer = printer({"fully_qualified_modules": False, "order": "none"})
        self._printer.module_imports[module].update(("sqrt", "sin", "cos"))

    def _code(self, expr: sp.Expr) -> str:
        """Return code that binds as tightly as a name does."""
        if expr.is_Symbol:
            return str(expr.name)
        if expr.is_Rational or expr.is_Float:
            return f"({float(expr)!r})"  # floats multiply faster, and NumPy refuses a huge int
        if expr.is_Add:
            taken, added = sp.sift(expr.args, lambda e: sp.Mul.make_args(e)[0] == -1, binary=True)
            less = "".join(f" - {self._product(sp.Mul.make_args(e)[1:])}" for e in taken)
            return f"({' + '.join(map(self._code, added))}{less})"
        if expr.is_Mul or expr.is_Pow:
            return self._product(sp.Mul.make_args(expr))
        if isinstance(expr, sp.sin | sp.cos):
            return f"{expr.func}({self._code(expr.args[0])})"
        return f"({self._printer.doprint(expr)})"

    def _product(self, factors: Sequence[sp.Expr]) -> str:
        above, below = [], []
        for factor in factors:
            if not factor.is_Pow:
                above.append(self._code(factor))
            elif factor.exp.is_Number and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp))
            else:
                above.append(self._power(factor.base, factor.exp))
        return f"({' / '.join([' * '.join(above) or '1.0', *below])})"

    def _power(self, base: sp.Expr, power: sp.Expr) -> str:
        if power == 1 or (power in (2, 3) and base.is_Symbol):
            return f"({' * '.join([self._code(base)] * int(power))})"
        if power is sp.S.Half:
            return f"sqrt({self._code(base)})"
        return f"({self._code(base)} ** {self._code(power)})"

    def listed(self, exprs: Iterable[Any]) -> str:
        """Return the code for some expressions, with commas between."""
        try:
            return ", ".join(self._code(sp.sympify(expr)) for expr in exprs)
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
