"""A model: coordinates, energies and forces, and the equations that Lagrange makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.elements import Element, Shaft, with_new_name
from coursekit.modelling.lagrange import Terms, lagrange_terms
from coursekit.modelling.loads import Damper, Spring
from coursekit.modelling.notation import Equation, latex, leaves, name_of, t, time_order
from coursekit.modelling.quantities import (
    InputRate,
    Parameter,
    Requirement,
    Value,
    Variable,
    pretty_unit,
)
from coursekit.modelling.signals import Signal, table
from coursekit.modelling.standard_form import standard_form
from coursekit.modelling.symbols import ModelSymbols, by_name, state_variables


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
    states
        First-order states, such as a motor's current, each with its rate of change.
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
    states: Mapping[Variable, sp.Expr] = field(default_factory=dict)
    heat: sp.Expr | None = None  # the dampers' power, where that is known better than from ∂D/∂q̇
    assembly: Any = None  # the bodies and joints behind it, if it came from a Mechanism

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
        states: Mapping[Any, Any] | None = None,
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
        requirements, trial, picture, states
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
        rates = state_variables(states)
        adopt = ModelSymbols([*given, *rates], parameters)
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
            {
                variable: adopt(value, multipliers(len(constraints)))
                for variable, value in (outputs or {}).items()
            },
            requirements,
            trial or Trial(),
            picture,
            guess=by_name(guess, "guess", "coordinate", names),
        )
        rates = {state: adopt(rate) for state, rate in rates.items()}
        return replace(model, parameters=list(adopt.parameters.values())).with_states(rates)

    def with_states(self, states: Mapping[Variable, sp.Expr]) -> "Model":
        """Return the model with further first-order states, whose rates are in its own symbols."""
        for state, rate in states.items():
            if state.name in self.variables:
                raise ModelError(f"{state.name} names a state and something else. Rename one.")
            if sp.Tuple(self.kinetic, *self.constraints).has(state.symbol):
                raise ModelError(f"The state {state.name} cannot set an inertia or the geometry.")
            allowed = {q.diff(t) for q in self.q}
            if any(time_order(leaf) > 0 and leaf not in allowed for leaf in leaves(rate)):
                raise ModelError(
                    f"The rate of {state.name} may use positions, speeds and states, but no "
                    "acceleration and no other state's rate."
                )
        swaps = {state.symbol.diff(t): rate for state, rate in states.items()}
        outputs = {**self.outputs, **{_rate_of(state): rate for state, rate in states.items()}}
        return self._changed(
            states={**self.states, **states},
            forces={q: sp.sympify(force).xreplace(swaps) for q, force in self.forces.items()},
            dissipation=self.dissipation.xreplace(swaps),
            outputs={key: value.xreplace(swaps) for key, value in outputs.items()},
        )

    @cached_property
    def q(self) -> list[sp.Expr]:
        """The coordinates' symbols."""
        return [coordinate.symbol for coordinate in self.coordinates]

    @cached_property
    def multipliers(self) -> list[sp.Symbol]:
        """One λ for each constraint."""
        return multipliers(len(self.constraints))

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """Every named quantity, by name."""
        motion = [v for q in self.coordinates for v in (q, q.rate(1), q.rate(2))]
        forces = [Variable(symbol, None, "constraint force") for symbol in self.multipliers]
        return {
            v.name: v for v in [*motion, *self.states, *self.outputs, *forces, *self.parameters]
        }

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
        adopt = ModelSymbols([*self.coordinates, *self.states], self.parameters)
        imposed = [adopt(equation) for equation in equations]
        allowed = [variable.name for variable in [*self.coordinates, *self.parameters]]
        for name in sorted(adopt.parameters.keys() - allowed):
            raise ModelError(unknown_name("symbol", name, allowed))
        changed = self._changed(imposed=imposed)
        vars(changed)["raw_terms"] = self.raw_terms  # the energies are the same, and these are slow
        return changed

    def attach(self, *elements: Any) -> "Model":
        """Return a model with these elements added: `Friction`, `Backlash`, `Stop` and so on.

        Examples
        --------
        >>> import coursekit as ck
        >>> block = ck.mechanisms.mass_spring_damper()
        >>> rough = block.attach(ck.Friction(block.symbols("x"), coulomb=3.0))
        >>> ck.simulate(rough, t_end=2.0).events[-1].kind
        'stick'
        """
        adopt = ModelSymbols([*self.coordinates, *self.states], self.parameters, self.outputs)
        added, outputs, potential = list(self.elements), dict(self.outputs), self.potential
        for element in elements:
            if isinstance(element, Spring) and element.along is not None:
                element = Shaft(element.along - element.rest, element.stiffness, name="spring")
            elif isinstance(element, Damper) and element.along is not None:
                element = Shaft(element.along - element.other, 0, element.damping, name="damper")
            if not isinstance(element, Element) or self.imposed:
                raise ModelError(
                    "Attach elements such as ck.Friction, to a model with no imposed equation. A "
                    "load on a body or a point needs a Mechanism."
                )
            levels = {key: adopt(level, self.multipliers) for key, level in element.levels.items()}
            on = adopt.position(element.on, f'what "{element.name}" acts on')
            if on.has(*(state.symbol for state in self.states)):
                raise ModelError(f'"{element.name}" must act on coordinates, and not on a state.')
            element = with_new_name(
                replace(element, on=on, **levels),
                {*self.variables, *adopt.parameters, *(each.name for each in added)},
            )
            added.append(element)
            potential += 0 if element.switches else element.energy
            outputs[Variable(sp.Symbol(element.name, real=True), self._force_unit(on))] = (
                element.force
            )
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
        self,
        laws: Mapping[Any, sp.Expr],
        parameters: Sequence[Parameter] = (),
        *,
        states: Mapping[Any, Any] | None = None,
    ) -> "Model":
        """Return a model in which inputs follow from the state, as under a controller.

        Parameters
        ----------
        laws
            For each input, an expression in the positions, speeds, parameters and time, such as
            ``{"tau": k_p * (target - theta) - k_d * theta.diff(t)}``. It stays readable in a run.
        parameters
            Units, defaults and ranges for the new symbols. A target may be given a signal.
        states
            The controller's own states with their rates, such as ``{z: target - theta}``.
        """
        named = by_name(laws, "laws", "parameter", [p.name for p in self.parameters])
        added = state_variables(states)
        moving = [*self.coordinates, *self.states, *added]
        adopt = ModelSymbols(moving, [*self.parameters, *parameters], self.outputs)
        swaps = {self.variable(name).symbol: adopt(law) for name, law in named.items()}
        added = {state: adopt(rate).xreplace(swaps) for state, rate in added.items()}
        driving = [*self.forces.values(), *self.states.values()]
        pushes = {name_of(leaf) for force in driving for leaf in leaves(force)}
        held = [self.potential, self.dissipation, *self.imposed]
        held += [element.force for element in self.elements]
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
            states={state: rate.xreplace(swaps) for state, rate in self.states.items()},
            elements=[
                replace(e, **{k: x.xreplace(swaps) for k, x in e.levels.items()})
                for e in self.elements
            ],
        ).with_states(added)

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
        for p in (p for p in unchecked if not isinstance(p, InputRate)):
            if isinstance(chosen[p.name], tuple | list) or getattr(chosen[p.name], "ndim", 0) == 2:
                chosen[p.name] = table(p.name, chosen[p.name])
            if isinstance(chosen[p.name], sp.Basic) or not callable(chosen[p.name]):
                chosen[p.name] = p.checked(chosen[p.name])
            elif p.name in self._structural:
                raise ModelError(
                    f"{p.name} sets the inertia, the geometry or the pace of a motion, so it must be "
                    "a constant. If it is a motion, write it as an expression in t."
                )
        for rate in self.input_rates:
            moving = chosen[rate.input]
            if callable(moving) and not isinstance(moving, Signal):
                raise ModelError(
                    f"A damper needs the speed of {rate.input}, which a plain function does not "
                    "tell. Give it a signal, such as ck.sine or ck.ramp, or a table."
                )
            chosen[rate.name] = moving.rate(rate.input) if callable(moving) else 0.0
        for requirement in requirements:
            requirement.check(chosen)
        return chosen

    @cached_property
    def input_rates(self) -> list[InputRate]:
        """The parameters that follow from an input, and so are not given."""
        return [p for p in self.parameters if isinstance(p, InputRate)]

    @cached_property
    def _structural(self) -> set[str]:
        """The parameters whose rate of change would add terms to the equations."""
        parts = [self.kinetic, *self.constraints, *(r.condition for r in self.requirements)]
        for element in self.elements:
            parts += [element.on, element.energy]
        found = {name_of(leaf) for part in parts for leaf in leaves(part)}
        found |= _paces(self.potential) | _paces(self.dissipation, amplitudes=True)
        for force in self.forces.values():
            found.update(*(_paces(wave) for wave in sp.sympify(force).atoms(sp.sin, sp.cos)))
        return found | (self.assembly.geometry if self.assembly else set())

    def __repr__(self) -> str:
        return f"<{self.name} in {', '.join(q.name for q in self.coordinates)}>"

    def _repr_markdown_(self) -> str:
        rows = [f"**{self.name}**", "", "| symbol | in code | meaning | default | unit |"]
        rows.append("|---|---|---|---|---|")
        for p in (p for p in self.parameters if not isinstance(p, InputRate)):
            size = p.default.size if isinstance(p.default, Signal) else p.default
            default = "" if size is None else f"{size:g}"
            if isinstance(p.default, Signal) and p.default.breaks:
                default += f" from {p.default.breaks[0]:g} s"
            cells = [f"${latex(p.symbol)}$", f"`{p.name}`", p.description, default]
            rows.append(f"| {' | '.join(cells)} | {pretty_unit(p.unit or '')} |")
        return "\n".join(rows)


def multipliers(count: int) -> list[sp.Symbol]:
    """Return λ₁, λ₂ and so on."""
    return [sp.Symbol(f"lambda_{number}", real=True) for number in range(1, count + 1)]


def _rate_of(state: Variable) -> Variable:
    return replace(state.rate(), description=f"rate of {state.description or state.name}")


def _paces(expr: sp.Expr, amplitudes: bool = False) -> set[str]:
    """Name the parameters that multiply the time, as v does in v·t and ω in sin ωt."""
    found = set()
    for product in expr.atoms(sp.Mul):
        clocks = [
            f for f in product.args if f.as_base_exp()[0] == t or (amplitudes and t in leaves(f))
        ]
        if clocks and all(time_order(leaf) < 0 for f in clocks for leaf in leaves(f)):
            found |= {name_of(leaf) for leaf in leaves(product)}
    return found
