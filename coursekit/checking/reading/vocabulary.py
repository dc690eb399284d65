"""The symbols that an answer may use, and the many ways in which students spell them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.pretty.pretty_symbology import greek_unicode

from coursekit.checking.formula import audit
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.errors import suggestion
from coursekit.modelling.notation import leaves, name_of, t, time_order

MAX_ORDER, MAX_DIFFERENTIATED = 3, 600
_GREEK = {letter: name for name, letter in greek_unicode.items()} | {"λ": "lambda", "Λ": "Lambda"}
_MARKS = {"_ddot": "\u0308", "_dot": "\u0307", "_pprime": "″", "_prime": "′"}


def spelled_out(name: str) -> str:
    """Write θ₂ as theta2, and θ̇ as thetadot, with any underscores kept."""
    name = re.sub(r"\\(?:mathrm|text|rm|var)|[\\{} ]", "", unicodedata.normalize("NFKD", name))
    name = re.sub(r"^(d?dot)(.+)", r"\2\1", name)
    name = re.sub(
        "(\u0307|\u0308)(.*)", lambda m: m[2] + ("dot" if m[1] == "\u0307" else "ddot"), name
    )
    return "".join(_GREEK.get(letter, letter) for letter in name).replace("lamda", "lambda")


def key_of(name: str) -> str:
    """Return the form in which two spellings of one name are equal."""
    return spelled_out(name).replace("_", "")


def undotted(name: str) -> str:
    """Return the name whose rate this is: theta for theta_dot or thetaddot."""
    return re.sub("_?d?dot$", "", name)


def pretty(name: str) -> str:
    """Write a name for a plain-text message: theta_2_ddot becomes θ̈_2."""
    suffix = next((suffix for suffix in _MARKS if name.endswith(suffix)), "")
    head, joint, tail = name.removesuffix(suffix).partition("_")
    head, mark = greek_unicode.get(head, head), _MARKS.get(suffix, "")
    return str(head + mark + joint + tail if "dot" in suffix else head + joint + tail + mark)


@lru_cache(maxsize=256)
def differentiate(expr: sp.Expr, variable: sp.Expr, order: int = 1) -> sp.Expr:
    """Differentiate, unless the result could be too large to handle."""
    if order > MAX_ORDER:
        raise Undecided(f"Derivatives above order {MAX_ORDER} are not checked.")
    for _ in range(order):
        audit(expr)
        if sum(1 for _ in sp.preorder_traversal(expr)) > MAX_DIFFERENTIATED:
            raise Undecided("That derivative is too large to work out here. Work it out first.")
        expr = expr.diff(variable)
    return expr


def worked_out(expr: sp.Basic) -> sp.Basic:
    """Carry out pending derivatives and substitutions, but no integral or sum."""
    if isinstance(expr, sp.Eq):
        return sp.Eq(worked_out(expr.lhs), worked_out(expr.rhs), evaluate=False)
    if not expr.has(sp.Derivative, sp.Subs, sp.UnevaluatedExpr):
        return expr
    if expr.has(sp.Integral, sp.Sum, sp.Product, sp.Limit):
        raise Undecided("The checker does no integrals, sums or limits. Work them out first.")

    def carry_out(node: sp.Basic) -> sp.Basic:
        if not isinstance(node, sp.Derivative):
            return node.doit(deep=False)
        result = node.expr
        for variable, order in node.variable_count:
            if not variable.is_Symbol or result.has(variable):
                result = differentiate(result, variable, int(order) if order.is_Integer else 99)
            elif variable.name == "t" and not result.is_number:
                raise collapsed(min(map(name_of, leaves(result))))
            else:
                result = sp.S.Zero
        return result

    pending = sp.Derivative | sp.Subs | sp.UnevaluatedExpr
    return expr.replace(lambda node: isinstance(node, pending) and not _is_named(node), carry_out)


def _is_named(node: sp.Basic) -> bool:
    return leaves(node) == {node}


def collapsed(name: str) -> Unreadable:
    """Explain why a derivative has vanished."""
    return Unreadable(
        f"There is no derivative in this. If {name} is a plain Symbol, SymPy takes it for a "
        f"constant and its derivative collapses to 0. Make it a function of time with "
        f'{name} = dynamicsymbols("{name}"), and use the same t throughout.',
        "collapsed-derivative",
    )


def spellings(name: str, symbol: sp.Expr) -> dict[str, sp.Expr]:
    """Return the keys by which a quantity called `name` is known, with those of its derivatives."""
    head, _, tail = spelled_out(name).partition("_")
    tail = tail.replace("_", "")
    found = {head + tail: symbol}
    if time_order(symbol) == 1:
        found[f"{head}{tail}dot"] = found[f"{head}dot{tail}"] = symbol.diff(t)
    if not isinstance(symbol, AppliedUndef):
        return found
    for order, marks in ((1, ("dot", "d")), (2, ("ddot", "dotdot", "dd"))):
        if rate := symbol.diff(t, order):
            marked = [s for mark in marks for s in (head + tail + mark, head + mark + tail)]
            found |= dict.fromkeys([*marked, marks[-1] + head + tail], rate)
        if symbol.args[0] != t:
            found[f"{head}{tail}{'p' * order}rime"] = symbol.diff(symbol.args[0], order)
    return found


class UnknownSymbol(Unreadable):
    """An answer uses a `name` that the question does not."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message, "unknown-symbol")
        self.name = name


class Vocabulary:
    """A set of quantities. One that is a function brings its derivatives with it.

    Where some names stand for expressions, `written_out` replaces them, as ∂L/∂θ needs.
    An answer may say for itself what the `shorthand` stands for.
    """

    def __init__(
        self,
        symbols: Iterable[sp.Expr],
        written_out: Callable[[Any], Any] = lambda expr: expr,
        shorthand: Iterable[sp.Expr] = (),
    ) -> None:
        self.written_out, self.shorthand = written_out, set(shorthand)
        self.symbols = list(dict.fromkeys(symbols))
        self.table: dict[str, sp.Expr] = {}
        for symbol in self.symbols:
            self.table |= spellings(name_of(symbol), symbol)
        named = {key_of(name_of(symbol)): symbol for symbol in self.symbols}
        # Python reserves the word lambda, so students shorten it.
        self.table |= {
            re.sub("^lambda", "lam", key): symbol for key, symbol in named.items()
        } | named

    def extended(self, more: Mapping[str, sp.Expr]) -> "Vocabulary":
        """Return a copy that knows more spellings."""
        wider = copy(self)
        wider.table = self.table | dict(more)
        return wider

    @classmethod
    def gathered(cls, found: Iterable[sp.Expr]) -> "Vocabulary":
        """Make one from the quantities in use. Of two with one name, the more specific stays."""
        best: dict[str, sp.Expr] = {}
        bases = {leaf.expr if isinstance(leaf, sp.Derivative) else leaf for leaf in found}
        for leaf in sorted(
            bases, key=lambda s: (not s.is_Symbol, len(s.assumptions0), sp.srepr(s))
        ):
            best[key_of(name_of(leaf))] = leaf.func(t) if time_order(leaf) == 0 else leaf
        rates = cls(best.values())
        for key, leaf in best.items():  # a plain theta_dot is the derivative, if theta moves
            if leaf.is_Symbol and (stem := undotted(key)) != key and stem in best:
                rates.table[key] = best[stem].diff(t, len(key) - len(stem) - 2) or leaf
        return rates

    @property
    def names(self) -> list[str]:
        """The quantities' names, as a student would type them."""
        return [name_of(symbol) for symbol in self.symbols]

    def unknown(self, name: str) -> Unreadable:
        """Explain that `name` is not one of the symbols."""
        allowed = f"Use only: {', '.join(self.names)}." if self.symbols else "Give a number."
        tip = suggestion(name[:40], self.names if len(pretty(name)) > 1 else [])
        message = f"The symbol {name[:40]} is not part of this question.{tip}"
        return UnknownSymbol(f"{message} {allowed}", name)

    def adopt(self, expr: sp.Basic) -> sp.Basic:
        """Rewrite a student's SymPy object in these symbols, matching by name."""
        if isinstance(expr, sp.Eq):
            return sp.Eq(self.adopt(expr.lhs), self.adopt(expr.rhs), evaluate=False)
        swaps: dict[Any, sp.Expr] = {
            leaf: self._find(leaf) for leaf in sorted(leaves(expr), key=str)
        }
        # Text passed through sympify turns an engineer's E and I into SymPy's constants.
        swaps |= {
            c: self.table[name] for c, name in ((sp.E, "E"), (sp.I, "I")) if name in self.table
        }
        return expr.xreplace({old: new for old, new in swaps.items() if old != new})

    def _find(self, leaf: sp.Expr) -> sp.Expr:
        base = leaf.expr if isinstance(leaf, sp.Derivative) else leaf
        found = self.table.get(key_of(name_of(base)))
        if found is None:
            raise self.unknown(name_of(base))
        if isinstance(base, AppliedUndef) and time_order(base) < 0:
            arguments = [self.adopt(argument) for argument in base.args]
            if found.is_Symbol or arguments != list(found.args):
                raise Unreadable(f"{base!s:.60} is a function call. Did you leave out a *?")
        if base is leaf:
            return found
        if found.is_Symbol:
            named = self.table.get(key_of(name_of(leaf)))
            if named is None:
                raise Unreadable(f"{name_of(base)} does not change here, so it has no derivative.")
            return named
        variable = t if time_order(leaf) > 0 else found.args[0]
        return differentiate(found, variable, int(leaf.derivative_count))
