"""Take over a user's SymPy expressions and dictionaries, matching their symbols by name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.notation import leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter, Variable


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

    def __call__(self, part: Any, also: Sequence[sp.Symbol] = ()) -> sp.Expr:
        """Return `part` in the model's symbols, or those in `also`. An equation gives left − right."""
        if isinstance(part, Parameter):
            self.parameters[part.name], part = part, part.symbol
        if isinstance(part, sp.Eq):
            part = part.lhs - part.rhs
        if isinstance(part, bool) or not isinstance(part, sp.Expr | int | float):
            raise ModelError(f"Expected a SymPy expression, but got {part!r:.60}.")
        expr = _with_our_clock(sp.sympify(part)).doit()
        others = {symbol.name: symbol for symbol in also}
        return expr.xreplace(
            {
                leaf: others.get(name_of(leaf)) or self._own(leaf)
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
