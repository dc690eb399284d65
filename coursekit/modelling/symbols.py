"""Take over a user's SymPy expressions and dictionaries, matching their symbols by name."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.notation import leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter, Variable
from coursekit.modelling.signals import Signal


def by_name(given: Any, argument: str, kind: str, known: Sequence[str]) -> dict[str, Any]:
    """Key a user's dictionary by name, whether it came with names or with symbols."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise ModelError(f'{argument} must be a dictionary, such as {argument}={{"m": 2.0}}.')
    named = {name_of(key): value for key, value in given.items()}
    for name in named:
        if name not in known:
            raise ModelError(unknown_name(kind, name, known))
    return named


def _with_our_clock(expr: sp.Expr) -> sp.Expr:
    return expr.xreplace({symbol: t for symbol in expr.atoms(sp.Symbol) if symbol.name == "t"})


def _with_whole_exponents(expr: sp.Expr) -> sp.Expr:
    """Undo SymPy's split of exp(1000.0·(y − 1)) into 5e-435·exp(1000.0·y), which no float holds."""
    swaps = {}
    for product in expr.atoms(sp.Mul) if expr.has(sp.exp) else ():
        size, rest = product.as_coeff_Mul()
        powers = [each for each in sp.Mul.make_args(rest) if isinstance(each, sp.exp)]
        if powers and size.is_Float and not 1e-30 < abs(size) < 1e30:
            whole = sp.exp(powers[0].args[0] + sp.Rational(str(sp.log(abs(size)))))
            swaps[product] = sp.sign(size) * whole * (rest / powers[0])
    return expr.xreplace(swaps)


class ModelSymbols:
    """Rewrites expressions in one symbol for each name. A new name becomes a parameter."""

    def __init__(
        self,
        coordinates: Iterable[Variable],
        parameters: Iterable[Parameter],
        outputs: Mapping[Variable, sp.Expr] | None = None,
    ) -> None:
        self.coordinates = {q.name: _with_our_clock(q.symbol) for q in coordinates}
        self.parameters = {p.name: p for p in parameters}
        self._outputs = {variable.name: value for variable, value in (outputs or {}).items()}

    def add_coordinate(self, variable: Variable) -> sp.Expr:
        """Make a function of time known, and return its symbol."""
        if variable.name in self.parameters:
            raise ModelError(f"{variable.name} is both a parameter and a coordinate. Rename one.")
        return self.coordinates.setdefault(variable.name, _with_our_clock(variable.symbol))

    def __call__(self, part: Any, also: Sequence[sp.Symbol] = ()) -> sp.Expr:
        """Return `part` in the model's symbols, or those in `also`. An equation gives left − right."""
        if isinstance(part, Parameter):
            self.parameters[part.name], part = part, part.symbol
        if isinstance(part, sp.Eq):
            part = part.lhs - part.rhs
        if isinstance(part, Signal):
            raise ModelError(
                "A signal cannot stand in a description. Put a symbol there, such as F, and give "
                'it the signal in simulate(..., values={"F": ck.step(1.0)}).'
            )
        if isinstance(part, bool) or not isinstance(part, sp.Expr | Real):
            raise ModelError(f"Expected a SymPy expression, but got {part!r:.60}.")
        expr = _with_whole_exponents(_with_our_clock(sp.sympify(part)).doit())
        others = {name_of(symbol): symbol for symbol in also}
        return expr.xreplace(
            {
                leaf: others[name_of(leaf)] if name_of(leaf) in others else self._own(leaf)
                for leaf in sorted(leaves(expr) - {t}, key=str)
            }
        )

    def _own(self, leaf: sp.Expr) -> sp.Expr:
        order = time_order(leaf)
        name = name_of(leaf.expr if order > 0 else leaf)
        if (moving := self.coordinates.get(name, self._outputs.get(name))) is not None:
            return moving.diff(t, order) if order > 0 else moving
        if order > 0 or not (order == 0 or leaf.is_Symbol):
            raise ModelError(
                f"{leaf} appears, but {name} is not a coordinate. List it as one, "
                "or write it out in the coordinates and t."
            )
        new = Parameter(leaf if leaf.is_Symbol else sp.Symbol(name, real=True))
        return self.parameters.setdefault(name, new).symbol

    def position(self, part: Any, what: str) -> sp.Expr:
        """Adopt an expression that must involve a coordinate, and no speed."""
        orders = set(map(time_order, leaves(expr := self(part))))
        if max(orders, default=-1) != 0:
            raise ModelError(
                f"Write {what} in the coordinates, with no speeds in it, not {expr!s:.60}."
            )
        return expr


def state_variables(states: Any) -> dict[Variable, Any]:
    """Key first-order states by `Variable`, whether they came as such, as symbols or as names."""
    if not isinstance(states or {}, Mapping):
        raise ModelError("Give each state with its rate, such as states={i: (v - R * i) / L}.")
    found = {}
    for key, rate in (states or {}).items():
        given = key if isinstance(key, Variable) else Variable(key)
        is_moving = isinstance(given.symbol, sp.Expr) and time_order(given.symbol) == 0
        symbol = _with_our_clock(given.symbol) if is_moving else sp.Function(given.name)(t)
        found[Variable(symbol, given.unit, given.description)] = rate
    return found
