"""A model: coordinates, energies and forces, and the equations that Lagrange makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.forms import standard_form
from coursekit.modelling.notation import Equation, latex, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter, Requirement, Value, Variable, pretty_unit
from coursekit.modelling.signals import Signal


@dataclass(frozen=True)
class Trial:
    """A telling experiment on a model: what explorers and the checker run unless told otherwise."""

    t_end: float = 10.0
    initial: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A mechanical system, ready to simulate. Make one with `from_energy` or `Mechanism`.

    Attributes
    ----------
    coordinates, parameters
        The quantities that move, and the constants and inputs.
    kinetic, potential, dissipation
        T, V and Rayleigh's D.
    forces
        The generalised force on each coordinate.
    constraints
        Expressions φ(q, t) that stay zero. Each adds the force λ ∂φ/∂q, and a run reports λ
        as "lambda_1", "lambda_2" and so on.
    outputs
        Further results, each an expression in the coordinates and their derivatives.
    """

    name: str
    coordinates: Sequence[Variable]
    parameters: Sequence[Parameter]
    kinetic: sp.Expr
    potential: sp.Expr = sp.S.Zero
    dissipation: sp.Expr = sp.S.Zero
    forces: Mapping[sp.Expr, sp.Expr] = field(default_factory=dict)
    constraints: Sequence[sp.Expr] = ()
    outputs: Mapping[Variable, sp.Expr] = field(default_factory=dict)
    requirements: Sequence[Requirement] = ()
    trial: Trial = Trial()
    picture: Callable[[Any], Any] | None = None
    imposed: Sequence[sp.Expr] = ()  # residuals that stand in for Lagrange's; see with_equation

    @staticmethod
    def from_energy(
        coordinates: Sequence[sp.Expr | Variable],
        kinetic: sp.Expr,
        potential: sp.Expr = sp.S.Zero,
        dissipation: sp.Expr = sp.S.Zero,
        forces: Mapping[sp.Expr, sp.Expr] | None = None,
        constraints: Sequence[sp.Expr] = (),
        *,
        parameters: Sequence[Parameter] = (),
        name: str = "Model",
    ) -> "Model":
        """Make a model from its energies.

        Parameters
        ----------
        coordinates
            SymPy dynamicsymbols, or `Variable`s that give them units.
        kinetic, potential, dissipation
            T, V and Rayleigh's D, which is half the power lost in viscous dampers.
        forces
            The generalised force on each coordinate that has one.
        constraints
            Equations, or expressions that stay zero, in the coordinates and time.
        parameters
            Units, defaults and ranges. Any other symbol becomes a parameter with no default.
        name
            A title for explorers and messages.
        """
        listed = coordinates if isinstance(coordinates, Iterable) else [coordinates]
        given = [q if isinstance(q, Variable) else Variable(q) for q in listed]
        for q in given:
            if time_order(q.symbol) != 0:
                raise ModelError(
                    f"The coordinate {q.symbol} must be a function of time. "
                    f'Make it with dynamicsymbols("{q.name}").'
                )
        names = [q.name for q in given]
        if not names or len(set(names)) < len(names):
            raise ModelError(f"List each coordinate once. You gave {names}.")
        known = {v.name: v.symbol.subs(_clocks(v.symbol)) for v in [*parameters, *given]}
        energies = [_adopt(part, known, names) for part in (kinetic, potential, dissipation)]
        pushes = {}
        for coordinate, force in (forces or {}).items():
            if name_of(coordinate) not in names:
                raise ModelError(unknown_name("coordinate", name_of(coordinate), names))
            pushes[known[name_of(coordinate)]] = _adopt(force, known, names)
        bonds = [_adopt(bond, known, names) for bond in constraints]
        if any(time_order(leaf) > 0 for bond in bonds for leaf in leaves(bond)):
            raise ModelError("Write each constraint between positions, with no speeds in it.")
        declared = {*names, *(p.name for p in parameters), "t"}
        extra = [Parameter(known[key]) for key in sorted(known.keys() - declared)]
        moving = [Variable(known[q.name], q.unit, q.description) for q in given]
        return Model(name, moving, [*parameters, *extra], *energies, pushes, bonds)  # type: ignore[arg-type,call-arg]

    @cached_property
    def q(self) -> list[sp.Expr]:
        """The coordinates' symbols."""
        return [coordinate.symbol for coordinate in self.coordinates]

    @cached_property
    def multipliers(self) -> list[sp.Symbol]:
        """One λ for each constraint."""
        return [sp.Symbol(f"lambda_{i + 1}", real=True) for i in range(len(self.constraints))]

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """Every named quantity, by name."""
        motion = [v for q in self.coordinates for v in (q, q.rate(1), q.rate(2))]
        forces = [Variable(symbol, None, "constraint force") for symbol in self.multipliers]
        return {v.name: v for v in [*motion, *self.outputs, *forces, *self.parameters]}

    def symbols(self, names: str) -> Any:
        """Return the model's own SymPy symbols, as `sympy.symbols` does: ``symbols("m r")``."""
        found = tuple(self.variable(name).symbol for name in names.replace(",", " ").split())
        return found[0] if len(found) == 1 else found

    def variable(self, name: Any) -> Variable:
        """Return the quantity with this name or symbol."""
        if name_of(name) not in self.variables:
            raise ModelError(unknown_name("quantity", name_of(name), self.variables))
        return self.variables[name_of(name)]

    @cached_property
    def residuals(self) -> list[sp.Expr]:
        """Left side minus right side of each equation of motion, without constraint forces."""
        lagrangian = self.kinetic - self.potential
        return list(self.imposed) or [
            lagrangian.diff(q.diff(t)).diff(t)
            - lagrangian.diff(q)
            + self.dissipation.diff(q.diff(t))
            - self.forces.get(q, 0)
            for q in self.q
        ]

    def lagrange(self) -> list[Equation]:
        """Return Lagrange's equation for each coordinate."""
        bonds = sp.Add(
            *(m * phi for m, phi in zip(self.multipliers, self.constraints, strict=True))
        )
        pairs = zip(self.residuals, self.q, strict=True)
        return [standard_form(residual - bonds.diff(q)) for residual, q in pairs]

    def with_equation(self, *equations: sp.Eq | sp.Expr) -> "Model":
        """Return a model that moves by other equations but keeps these energies.

        If the equations are wrong, the energy audit of a run shows it.
        """
        if len(equations) != len(self.q) or self.constraints:
            raise ModelError(
                "Give one equation for each coordinate of a model with no constraints."
            )
        known = {v.name: v.symbol for v in [*self.coordinates, *self.parameters]}
        allowed = [*known, "t"]
        imposed = [_adopt(e, known, [q.name for q in self.coordinates]) for e in equations]
        for name in known.keys() - allowed:
            raise ModelError(unknown_name("symbol", name, allowed))
        return Model(
            **{f.name: getattr(self, f.name) for f in fields(Model)} | {"imposed": imposed}
        )

    def resolve(self, values: Mapping[Any, Any] | None = None) -> dict[str, Value]:
        """Return a checked value for every parameter, taking defaults where none is given."""
        given = by_name(values, "values", "parameter", [p.name for p in self.parameters])
        chosen = {p.name: given.get(p.name, p.default) for p in self.parameters}
        if missing := [name for name, value in chosen.items() if value is None]:
            example = ", ".join(f'"{name}": 1.0' for name in missing)
            raise ModelError(f"No value for {', '.join(missing)}. Add values={{{example}}}.")
        for p in self.parameters:
            if isinstance(chosen[p.name], sp.Basic) or not callable(chosen[p.name]):
                chosen[p.name] = p.checked(chosen[p.name])
            elif p.name in self._structural:
                raise ModelError(
                    f"{p.name} sets the inertia or the geometry, so it must be a constant. If it "
                    "really changes, write it as an expression in t in Model.from_energy."
                )
        for requirement in self.requirements:
            requirement.check(chosen)
        return chosen

    @cached_property
    def _structural(self) -> set[str]:
        """The parameters whose rate of change would add terms to the equations."""
        parts = [self.kinetic, *self.constraints, *(r.condition for r in self.requirements)]
        return {name_of(leaf) for part in parts for leaf in leaves(part)}

    def __repr__(self) -> str:
        return f"<{self.name} in {', '.join(q.name for q in self.coordinates)}>"

    def _repr_markdown_(self) -> str:
        rows = [f"**{self.name}**", "", "| symbol | in code | meaning | default | unit |"]
        rows.append("|---|---|---|---|---|")
        for p in self.parameters:
            size = p.default.size if isinstance(p.default, Signal) else p.default
            default = "" if size is None else f"{size:g}"
            if isinstance(p.default, Signal) and p.default.breaks:
                default += f" from {p.default.breaks[0]:g} s"
            cells = [f"${latex(p.symbol)}$", f"`{p.name}`", p.description, default]
            rows.append(f"| {' | '.join(cells)} | {pretty_unit(p.unit or '')} |")
        return "\n".join(rows)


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


def _clocks(expr: sp.Basic) -> dict[sp.Symbol, sp.Symbol]:
    """Map a user's own t, whatever its assumptions, to ours."""
    return {symbol: t for symbol in expr.atoms(sp.Symbol) if symbol.name == "t"}


def _adopt(part: Any, known: dict[str, sp.Expr], coordinates: Sequence[str]) -> sp.Expr:
    """Rewrite a user's expression in one symbol for each name, and add new names to `known`."""
    if isinstance(part, sp.Eq):
        part = part.lhs - part.rhs
    if isinstance(part, bool) or not isinstance(part, sp.Expr | int | float):
        raise ModelError(f"Expected a SymPy expression, but got {part!r:.60}.")
    expr = sp.sympify(part)
    expr = expr.xreplace(_clocks(expr)).doit()
    swaps = {}
    for leaf in sorted(leaves(expr) - {t}, key=str):
        order = time_order(leaf)
        name = name_of(leaf.expr if order > 0 else leaf)
        if name not in coordinates and (order > 0 or not (order == 0 or leaf.is_Symbol)):
            raise ModelError(
                f"{leaf} appears, but {name} is not a coordinate. List it as one, "
                "or write it out in the coordinates and t."
            )
        symbol = known.setdefault(name, leaf if leaf.is_Symbol else sp.Symbol(name, real=True))
        swaps[leaf] = symbol.diff(t, order) if order > 0 else symbol
    return expr.xreplace(swaps)
