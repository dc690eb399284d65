"""Names for symbols and their derivatives, and equations printed as a textbook prints them."""

import re
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.physics.vector import dynamicsymbols
from sympy.printing.latex import LatexPrinter

from coursekit.display import publish

t = sp.Symbol("t")  # the same symbol as SymPy's dynamicsymbols use


def functions_of_time(names: str) -> list[sp.Expr]:
    """Return SymPy's dynamicsymbols, always as a list. Released banks import this."""
    return list(dynamicsymbols(names, seq=True))


def is_leaf(expr: sp.Basic) -> bool:
    """Tell whether `expr` is one named quantity: r, θ(t), θ̈ or f′(θ)."""
    if isinstance(expr, sp.Derivative):
        return isinstance(expr.expr, AppliedUndef) and set(expr.variables) == {expr.expr.args[0]}
    return isinstance(expr, sp.Symbol | AppliedUndef)


def leaves(expr: sp.Basic) -> set[sp.Expr]:
    """Return the named quantities in `expr`. θ̇ counts as itself, not as θ and t."""
    found, seen, stack = set(), set(), [expr]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            if is_leaf(node):
                found.add(node)
            else:
                stack.extend(node.args)
    return found


@lru_cache(maxsize=4096)
def time_order(leaf: sp.Basic) -> int:
    """Return 2 for θ̈, 1 for θ̇, 0 for θ(t), and -1 for anything else."""
    if isinstance(leaf, sp.Derivative):
        return int(leaf.derivative_count) if is_leaf(leaf) and time_order(leaf.expr) == 0 else -1
    is_motion = isinstance(leaf, AppliedUndef) and [getattr(a, "name", "") for a in leaf.args] == [
        "t"
    ]
    return 0 if is_motion else -1


def name_of(leaf: Any) -> str:
    """Return the name used in code: "r", "theta", "theta_dot", "theta_ddot", "f_prime"."""
    if isinstance(leaf, sp.Derivative):
        letter, mark = ("d", "dot") if time_order(leaf) > 0 else ("p", "prime")
        return f"{name_of(leaf.expr)}_{letter * (int(leaf.derivative_count) - 1)}{mark}"
    return str(getattr(leaf, "name", leaf))


def _motion_rank(expr: sp.Expr) -> int:
    """Rank a factor by what it multiplies: θ̈ over θ̇² over θ̇ over θ over a coefficient."""
    base, power = expr.as_base_exp()
    if not (power.is_Integer and power > 0) or time_order(base) < 0:
        return 0
    return 10 * time_order(base) + min(int(power), 9)


def _length(expr: sp.Basic) -> int:
    """Count the names, numbers and operations in `expr`."""
    return 1 + sum(map(_length, expr.args))


class _TextbookPrinter(LatexPrinter):  # type: ignore[misc]
    """Dots for time derivatives, primes for others, and the highest derivative first."""

    def _name(self, name: str, accent: str = "") -> str:
        head, _, tail = re.sub(r"^([^\W\d_]+)(\d+)$", r"\1_\2", name).partition("_")
        if tail and (numbered := re.fullmatch(r"(\D+)(\d+)", head)):  # P1_x has one subscript
            head, tail = numbered[1], f"{numbered[2]}{tail}"
        tex = sp.latex(sp.Symbol(head))
        if accent:
            tex = rf"\{accent}{{{tex}}}"
        tail = sp.latex(sp.Symbol(tail)) if tail else ""
        if len(tail) > 1 and tail.isalpha():
            tail = rf"\mathrm{{{tail}}}"
        return f"{tex}_{{{tail}}}" if tail else str(tex)

    def _print_Symbol(self, expr: sp.Symbol, style: str = "plain") -> str:
        if rate := re.fullmatch(r"(.+)_(d?dot)", expr.name):
            return self._name(*rate.groups())
        return self._name(expr.name)

    def _print_Function(self, expr: sp.Function, exp: str | None = None) -> str:
        if not isinstance(expr, AppliedUndef):
            return str(super()._print_Function(expr, exp))
        tex = self._name(expr.name)
        if time_order(expr) < 0:
            tex += f"({', '.join(map(self._print, expr.args))})"
        return tex if exp is None else f"{tex}^{{{exp}}}"

    def _print_Derivative(self, expr: sp.Derivative) -> str:
        if not is_leaf(expr) or expr.derivative_count > 3:
            return str(super()._print_Derivative(expr))
        order = int(expr.derivative_count)
        if time_order(expr) > 0:
            return self._name(expr.expr.name, "d" * order + "ot")
        primes = "'" * order
        return f"{self._name(expr.expr.name)}{primes}({self._print(expr.variables[0])})"

    def _print_Pow(self, expr: sp.Pow) -> str:
        if is_leaf(expr.base) and expr.exp.is_Integer and expr.exp > 0:
            return f"{self._print(expr.base)}^{{{expr.exp}}}"
        return str(super()._print_Pow(expr))

    def _print_MatrixBase(self, matrix: sp.MatrixBase) -> str:
        tex = str(super()._print_MatrixBase(matrix))
        if r"\frac" not in tex:
            return tex
        # Left alone, the fractions would be tiny, and the rows would touch.
        return re.sub(r"(?<!\^\{)\\frac", r"\\dfrac", tex).replace(r"\\", r"\\[2ex]")

    def parenthesize(self, item: Any, *args: Any, **kwargs: Any) -> str:
        return str(
            self._print(item) if is_leaf(item) else super().parenthesize(item, *args, **kwargs)
        )

    def _print_Mul(self, expr: sp.Expr) -> str:
        factors = sp.Mul.make_args(expr)
        motion = sorted(filter(_motion_rank, factors), key=lambda f: (_motion_rank(f), str(f)))
        rest = [factor for factor in factors if factor not in motion]
        if not motion or any(time_order(leaf) > 0 for factor in rest for leaf in leaves(factor)):
            return str(super()._print_Mul(expr))
        coefficient = sp.Mul(*rest)
        if coefficient.is_Add:
            front = rf"\left({self._print(coefficient)}\right)"
        else:
            front = {sp.S.One: "", sp.S.NegativeOne: "-"}.get(coefficient)  # type: ignore[assignment]
            front = self._print(coefficient) if front is None else front
        return " ".join([front, *map(self._print, motion)]).strip()

    def _print_Add(self, expr: sp.Expr, order: str | None = None) -> str:
        def place(term: sp.Expr) -> tuple[bool, int, bool, int]:
            rank = max(map(_motion_rank, sp.Mul.make_args(term)))
            return (term.is_Order, -rank, term.could_extract_minus_sign(), _length(term))

        terms = sorted(expr.as_ordered_terms(), key=place)
        # "τ − b θ̇" reads better than "−b θ̇ + τ".
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        terms.remove(first)
        return str(super()._print_Add(sp.Add(first, *terms, evaluate=False), order="none"))


def latex(expr: Any) -> str:
    r"""Return LaTeX for an expression, equation or matrix, with dots for time derivatives.

    >>> latex(sp.Symbol("m") * sp.Function("x")(t).diff(t, 2))
    'm \\ddot{x}'
    """
    if isinstance(expr, Equation) and expr.shown:
        return expr.shown
    tex = _TextbookPrinter({"inv_trig_style": "full"}).doprint(expr)
    # SymPy sorts factors by the alphabet, but nobody writes a weight as "g l m".
    return re.sub(r"(?<!\w)(g(?: l(?:_\{\w+\})?)?) (m(?:_\{\w+\})?)(?![\w^])", r"\2 \1", tex)


class Equation(sp.Eq):  # type: ignore[misc]
    """A SymPy equation that displays in textbook form, perhaps with named coefficients."""

    shown = ""

    @classmethod
    def of(cls, left: sp.Expr, right: sp.Expr, shown: str = "") -> "Equation":
        """Make the equation left = right, to be displayed as the LaTeX `shown` if given."""
        equation: Equation = cls(left, right, evaluate=False)
        equation.shown = shown
        return equation

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {latex(self)}$"


def show(*maths: Any) -> None:
    """Display expressions, equations or matrices, one a line, as a textbook prints them.

    Parameters
    ----------
    *maths
        SymPy objects. A pair ``("J_eq", expression)`` shows as an equation with that name.
    """
    for item in maths:
        if isinstance(item, tuple):
            name = sp.Symbol(item[0]) if isinstance(item[0], str) else item[0]
            tex = f"{latex(name)} = {latex(item[1])}"
        else:
            tex = latex(item)
        publish({"text/latex": rf"$\displaystyle {tex}$", "text/plain": tex})
