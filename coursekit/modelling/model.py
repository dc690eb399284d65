"""A model: coordinates, energies and forces, and the equations that Lagrange makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, count
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.elements import Element, Shaft
from coursekit.modelling.lagrange import Terms, lagrange_terms
from coursekit.modelling.notation import Equation, latex, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Parameter, Requirement, Value, Variable, pretty_unit
from coursekit.modelling.signals import Signal
from coursekit.modelling.standard_form import standard_form
from coursekit.modelling.symbols import ModelSymbols, by_name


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
    elements: Sequence[Element] = ()
    guess: Mapping[str, float] = field(default_factory=dict)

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
        outputs: Mapping[Variable, sp.Expr] | None = None,
        requirements: Sequence[Requirement] = (),
        guess: Mapping[Any, float] | None = None,
        trial: Trial | None = None,
        picture: Callable[[Any], Any] | None = None,
    ) -> "Model":
        """Make a model from its energies.

        Parameters
        ----------
        coordinates
            SymPy dynamicsymbols, or `Variable` objects that give them units.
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
        outputs
            Further results, such as a hand's position, by the `Variable` that names each.
        guess
            Rough positions, which choose between the ways to assemble a constrained linkage.
        requirements, trial, picture
            As for `Mechanism`.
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
        adopt = ModelSymbols(given, parameters)
        multipliers = _multipliers(len(constraints))
        pushes = by_name(forces, "forces", "coordinate", names)
        model = Model(
            name,
            [replace(q, symbol=adopt.coordinates[q.name]) for q in given],
            (),
            adopt(kinetic),
            adopt(potential),
            adopt(dissipation),
            {adopt.coordinates[key]: adopt(force) for key, force in pushes.items()},
            [adopt.position(constraint, "each constraint") for constraint in constraints],
            {variable: adopt(value, multipliers) for variable, value in (outputs or {}).items()},
            requirements,
            trial or Trial(),
            picture,
            guess=by_name(guess, "guess", "coordinate", names),
        )
        return replace(model, parameters=list(adopt.parameters.values()))

    @cached_property
    def q(self) -> list[sp.Expr]:
        """The coordinates' symbols."""
        return [coordinate.symbol for coordinate in self.coordinates]

    @cached_property
    def multipliers(self) -> list[sp.Symbol]:
        """One λ for each constraint."""
        return _multipliers(len(self.constraints))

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
    def raw_terms(self) -> Terms:
        """Lagrange's equations term by term, as the differentiation leaves them."""
        resistances = [-sum(e.smooth_force * e.on.diff(q) for e in self.elements) for q in self.q]
        forces = [self.forces.get(q, 0) for q in self.q]
        energies = (self.kinetic, self.potential, self.dissipation)
        return lagrange_terms(self.q, *energies, resistances, forces, self.constraints)

    @cached_property
    def forcing(self) -> sp.Matrix:
        """The right side of M·q̈ = forcing, without the constraint forces."""
        terms = self.raw_terms
        switched = [
            sum(e.switched_force * e.on.diff(q) for e in self.elements if e.switches)
            for q in self.q
        ]
        return terms.forces + sp.Matrix(switched) - terms.coriolis - terms.damping - terms.potential

    @cached_property
    def residuals(self) -> list[sp.Expr]:
        """Left side minus right side of each equation of motion, without constraint forces."""
        accelerations = sp.Matrix([q.diff(t, 2) for q in self.q])
        return list(self.imposed or self.raw_terms.mass * accelerations - self.forcing)

    def drag(self, q: sp.Expr) -> sp.Expr:
        """Return the smooth dissipative force against the coordinate `q`."""
        return self.raw_terms.damping[self.q.index(q)]

    @cached_property
    def switched(self) -> list[sp.Symbol]:
        """The forces that change rule at events, one for each element that has one."""
        return [element.switched_force for element in self.elements if element.switches]

    def terms(self) -> Terms:
        """Return M(q), and the Coriolis, damping, potential and applied terms."""
        return self.raw_terms.tidied()

    def lagrange(self) -> list[Equation]:
        """Return Lagrange's equation for each coordinate."""
        constraints = sp.Add(
            *(m * phi for m, phi in zip(self.multipliers, self.constraints, strict=True))
        )
        pairs = zip(self.residuals, self.q, strict=True)
        return [standard_form(residual - constraints.diff(q)) for residual, q in pairs]

    def with_equation(self, *equations: sp.Eq | sp.Expr) -> "Model":
        """Return a model that moves by other equations but keeps these energies.

        If the equations are wrong, the energy audit of a run shows it.
        """
        if len(equations) != len(self.q) or self.constraints:
            raise ModelError(
                "Give one equation for each coordinate of a model with no constraints."
            )
        adopt = ModelSymbols(self.coordinates, self.parameters)
        imposed = [adopt(equation) for equation in equations]
        allowed = [variable.name for variable in [*self.coordinates, *self.parameters]]
        for name in sorted(adopt.parameters.keys() - allowed):
            raise ModelError(unknown_name("symbol", name, allowed))
        return self._changed(imposed=imposed)

    def attach(self, *elements: Element) -> "Model":
        """Return a model with these elements added: `Friction`, `Backlash`, `Stop` and so on.

        Examples
        --------
        >>> import coursekit as ck
        >>> block = ck.mechanisms.mass_spring_damper()
        >>> rough = block.attach(ck.Friction(block.symbols("x"), coulomb=3.0))
        >>> ck.simulate(rough, t_end=2.0).events[-1].kind
        'stick'
        """
        adopt = ModelSymbols(self.coordinates, self.parameters, self.outputs)
        added, outputs, potential = list(self.elements), dict(self.outputs), self.potential
        for element in elements:
            if not isinstance(element, Element) or self.imposed:
                raise ModelError(
                    "Attach elements such as ck.Friction, to a model with no imposed equation."
                )
            levels = {key: adopt(level) for key, level in element.levels.items()}
            on = adopt.position(element.on, f'what "{element.name}" acts on')
            taken = {*self.variables, *adopt.parameters, *(each.name for each in added)}
            numbered = (f"{element.name}_{number}" for number in count(2))
            name = next(n for n in chain([element.name], numbered) if n not in taken)
            added.append(element := replace(element, on=on, name=name, **levels))
            force = element.smooth_force
            if element.switches:
                force += element.switched_force
            elif isinstance(element, Shaft):
                potential += element.energy
                force -= element.stiffness * on
            outputs[Variable(sp.Symbol(name, real=True), self._force_unit(on))] = force
        parameters = list(adopt.parameters.values())
        return self._changed(
            elements=added, outputs=outputs, potential=potential, parameters=parameters
        )

    def _force_unit(self, on: sp.Expr) -> str | None:
        """Return the unit of a force along `on`, if it is a plain sum of like coordinates."""
        slopes = [(q.unit, slope) for q in self.coordinates if (slope := on.diff(q.symbol)) != 0]
        units = {p.symbol: p.unit for p in self.parameters}
        if len({unit for unit, _ in slopes}) > 1 or any(
            units.get(s) != "" for _, slope in slopes for s in leaves(slope)
        ):
            return None
        return {"m": "N", "rad": "N m"}.get(slopes[0][0] or "")

    def with_feedback(
        self, laws: Mapping[Any, sp.Expr], parameters: Sequence[Parameter] = ()
    ) -> "Model":
        """Return a model in which inputs follow from the state, as under a controller.

        Parameters
        ----------
        laws
            For each input, an expression in the positions, speeds, parameters and time, such as
            ``{"tau": k_p * (target - theta) - k_d * theta.diff(t)}``. It stays readable in a run.
        parameters
            Units, defaults and ranges for the new symbols. A target may be given a signal.
        """
        named = by_name(laws, "laws", "parameter", [p.name for p in self.parameters])
        adopt = ModelSymbols(self.coordinates, [*self.parameters, *parameters], self.outputs)
        swaps = {self.variable(name).symbol: adopt(law) for name, law in named.items()}
        pushes = {name_of(leaf) for force in self.forces.values() for leaf in leaves(force)}
        held = [self.potential, self.dissipation, *self.imposed]
        held += [level for element in self.elements for level in element.levels.values()]
        others = self._structural | {name_of(leaf) for part in held for leaf in leaves(part)}
        for name, law in zip(named, swaps.values(), strict=True):
            if name not in pushes - others:
                raise ModelError(
                    f"{name} is not purely an applied force, so it cannot be fed back."
                )
            if law.has(*swaps, *self.switched) or max(map(time_order, leaves(law)), default=0) > 1:
                raise ModelError(
                    f"The law for {name} may use positions and speeds, but no force or acceleration."
                )
        fed = {
            Variable(p.symbol, p.unit, p.description): p.symbol
            for p in self.parameters
            if p.name in named
        }
        return self._changed(
            forces={q: force.xreplace(swaps) for q, force in self.forces.items()},
            outputs={key: value.xreplace(swaps) for key, value in {**self.outputs, **fed}.items()},
            parameters=[p for name, p in adopt.parameters.items() if name not in named],
        )

    def _changed(self, **changes: Any) -> "Model":
        """Return a plain Model: a Mechanism's bodies would no longer tell the whole story."""
        return Model(**{f.name: getattr(self, f.name) for f in fields(Model)} | changes)

    def resolve(self, values: Mapping[Any, Any] | None = None) -> dict[str, Value]:
        """Return a checked value for every parameter, taking defaults where none is given."""
        given = by_name(values, "values", "parameter", [p.name for p in self.parameters])
        chosen: dict[str, Any] = {p.name: given.get(p.name, p.default) for p in self.parameters}
        if missing := [name for name, value in chosen.items() if value is None]:
            example = ", ".join(f'"{name}": 1.0' for name in missing)
            raise ModelError(f"No value for {', '.join(missing)}. Add values={{{example}}}.")
        return self.checked(chosen, self.parameters, self.requirements)

    def checked(
        self,
        chosen: dict[str, Any],
        unchecked: Iterable[Parameter],
        requirements: Iterable[Requirement],
    ) -> dict[str, Value]:
        """Check these parameters' values in place, and then these requirements."""
        for p in unchecked:
            if isinstance(chosen[p.name], sp.Basic) or not callable(chosen[p.name]):
                chosen[p.name] = p.checked(chosen[p.name])
            elif p.name in self._structural:
                raise ModelError(
                    f"{p.name} sets the inertia or the geometry, so it must be a constant. If it "
                    "really changes, write it as an expression in t in Model.from_energy."
                )
        for requirement in requirements:
            requirement.check(chosen)
        return chosen

    @cached_property
    def _structural(self) -> set[str]:
        """The parameters whose rate of change would add terms to the equations."""
        parts = [self.kinetic, *self.constraints, *(r.condition for r in self.requirements)]
        for element in self.elements:
            parts += [element.on, element.energy]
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


def _multipliers(count: int) -> list[sp.Symbol]:
    return [sp.Symbol(f"lambda_{number}", real=True) for number in range(1, count + 1)]
