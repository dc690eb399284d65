"""Turn a model's equations into plain numerical functions, once for each model."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import sympy as sp
from scipy.linalg.lapack import dgesv

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.model import Model
from coursekit.modelling.notation import leaves, name_of, t

Function = Callable[..., Any]


class Compiled:
    """A model's numerical functions.

    Each takes (t, *positions, *speeds, *states, *parameters, *switched forces). The last are the forces
    of friction, backlash and stops, which the integrator works out and which are 0 if left out.
    """

    def __init__(self, model: Model) -> None:
        # No reference to the model is kept, so that this dies with it.
        self.q = model.q
        self.speeds = [q.diff(t) for q in self.q]
        self.states = [state.symbol for state in model.states]
        self.state_names = [name_of(leaf) for leaf in [*self.q, *self.speeds, *self.states]]
        self.unknowns = [*(q.diff(t, 2) for q in self.q), *model.multipliers]
        self.switched = model.switched
        self.arguments = [
            t,
            *self.q,
            *self.speeds,
            *self.states,
            *(p.symbol for p in model.parameters),
        ]
        self.n, self.m = len(self.q), len(model.constraints)
        self._outputs = {variable.name: value for variable, value in model.outputs.items()}
        self._functions: dict[Any, Any] = {}
        # Plain real symbols differentiate much faster than θ(t) does, and make |x|′ = sign x.
        named = [*self.arguments, *self.switched, *self.unknowns]
        self._plain = {leaf: sp.Symbol(f"v{i}", real=True) for i, leaf in enumerate(named)}
        self._q, self._v = ([self._plain[leaf] for leaf in each] for each in (self.q, self.speeds))
        self._accelerations = [self._plain[a] for a in self.unknowns[: self.n]]
        self.constraints = [self.plain(constraint) for constraint in model.constraints]

        self._kinetic, self._potential = self.plain(model.kinetic), self.plain(model.potential)
        self._contacts = self.plain(sp.Add(*(e.energy for e in model.elements if e.switches)))
        terms = model.raw_terms
        self._supply = self._power(self.plain(terms.forces))
        self._loss = self._power(self.plain(terms.damping))
        self._state_rates = [self.plain(rate) for rate in model.states.values()]
        if model.heat is not None and (model.input_rates or t in leaves(model.heat)):
            # What moves a damper's far end does work too.
            dampers = self._power([self.plain(model.dissipation).diff(v) for v in self._v])
            extra = self.plain(model.heat) - dampers
            self._supply, self._loss = self._supply + extra, self._loss + extra
        unsolved = model.assembly.kinematics.unsolved if model.assembly else ()
        self.joints = [constraint.joint.name for constraint in unsolved]
        for element in model.elements:  # a moving belt does work, and it all turns to heat
            belt = self.plain(element.smooth_force) * self.plain(element.on).diff(self._plain[t])
            self._supply, self._loss = self._supply - belt, self._loss - belt
        self.mass, self.forcing = self.plain(terms.mass), self.plain(model.forcing)
        if model.imposed:
            imposed = self.plain(sp.Matrix(model.imposed))
            self.mass = imposed.jacobian(self._accelerations)
            self.forcing = -self._unaccelerated(imposed)
        if self.mass.has(*self._accelerations):
            raise ModelError("An equation of motion must be linear in the accelerations.")
        if self.needs_unknowns(self.forcing):
            raise ModelError(
                "A force depends on an acceleration or on a joint's force. Only the levels of dry "
                "friction may. Put an inertia into the kinetic energy instead."
            )

    @cached_property
    def residuals(self) -> sp.Matrix:
        """M·q̈ − forcing."""
        return self.mass * sp.Matrix(self._accelerations) - self.forcing

    def plain(self, expr: Any) -> Any:
        """Rewrite `expr` in the plain symbols that the generated code uses."""
        return expr.xreplace(self._plain)

    def needs_unknowns(self, plain: Any) -> bool:
        """Tell whether a plain expression holds an acceleration or a multiplier."""
        return any(self._plain[unknown] in plain.free_symbols for unknown in self.unknowns)

    def named(self, expr: Any) -> Any:
        """Undo `plain`."""
        return expr.xreplace({plain: leaf for leaf, plain in self._plain.items()})

    def rate(self, expr: sp.Expr) -> sp.Expr:
        """Differentiate a plain expression with respect to time."""
        pairs = zip([*self._q, *self._v], [*self._v, *self._accelerations], strict=True)
        present = expr.free_symbols
        chain = (expr.diff(leaf) * rate for leaf, rate in pairs if leaf in present)
        return sp.Add(expr.diff(self._plain[t]), *chain)

    def geometry(self, position: sp.Expr) -> list[sp.Expr]:
        """Return s, ṡ, s̈ at zero acceleration, and then ∂s/∂q, for a plain expression s."""
        speed = self.rate(position)
        bias = self._unaccelerated(self.rate(speed))
        return [position, speed, bias, *(position.diff(q) for q in self._q)]

    def _unaccelerated(self, expr: Any) -> Any:
        return expr.xreplace(dict.fromkeys(self._accelerations, sp.S.Zero))

    def _power(self, forces: Sequence[sp.Expr]) -> sp.Expr:
        return sp.Add(*(force * v for force, v in zip(forces, self._v, strict=True)))

    def generate(
        self,
        exprs: Any,
        module: str,
        with_unknowns: bool = False,
        cse: bool = False,
        first: Sequence[sp.Symbol] = (),
    ) -> Function:
        """Return a function for plain expressions, using the "math" or the "numpy" module.

        Finding the common parts of a list, with `cse`, pays only if a solver calls the function.
        It takes the symbols in `first` before the usual arguments.
        """
        parts = sp.Tuple(*exprs) if isinstance(exprs, list) else sp.sympify(exprs)
        for culprit in parts.atoms(sp.DiracDelta, sp.Derivative):
            raise ModelError(
                f"The equations hold a {culprit.func.__name__}, which has no numerical value. If it "
                "comes from a kink or a jump, smooth that, or model it with an element such as "
                "ck.Stop. For a limit on each side, give one element to each, with no abs."
            )
        huge = {n: sp.Float(n) for n in parts.atoms(sp.Integer) if abs(n) > 2**62}  # for NumPy
        parts = parts.xreplace(huge)
        named = [*self.arguments, *self.switched, *(self.unknowns if with_unknowns else [])]
        function: Function = sp.lambdify(
            [*first, *(self._plain[leaf] for leaf in named)],
            list(parts) if isinstance(exprs, list) else parts,
            ["scipy", "numpy"] if module == "numpy" else module,  # NumPy has no erf
            cse=cse,
            docstring_limit=0,
        )
        function.__defaults__ = (0.0,) * len(self.switched)
        return function

    def cached(self, key: Any, make: Callable[[], Any]) -> Any:
        """Return what `make` returns, calling it once for each key."""
        if key not in self._functions:
            self._functions[key] = make()
        return self._functions[key]

    @property
    def is_explicit(self) -> bool:
        """Whether the acceleration is one division, so that no linear system need be solved."""
        return len(self.unknowns) == 1 and not (self.switched or self.states)

    def rates(self, module: str, moving_potential: bool = False) -> Function:
        """Return the function that an integrator needs.

        It returns speed and acceleration if the model is explicit, and otherwise what `unpack`
        takes apart. Then come the states' rates, the power supplied and the power lost. If an input changes the
        potential, the work against it is taken off the supply, for the audit to put back.
        """

        def make() -> Function:
            return self.generate(self.rate_formulas(moving_potential), module, cse=True)

        function: Function = self.cached((module, moving_potential), make)
        return function

    def rate_formulas(self, moving_potential: bool) -> list[sp.Expr]:
        """Return what `rates` evaluates."""
        supply = self._supply - self._kinetic.diff(self._plain[t])
        if moving_potential:
            supply -= self._power([self._potential.diff(q) for q in self._q])
        if self.is_explicit:
            return [self._v[0], self.forcing[0] / self.mass[0], supply, self._loss]
        constraints = [
            part for constraint in self.constraints for part in self.geometry(constraint)
        ]
        return [*self.mass, *self.forcing, *constraints, *self._state_rates, supply, self._loss]

    def unpack(self, numbers: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Split what `rates` returns into M, the forcing, and each constraint's `geometry`."""
        n, flat = self.n, np.asarray(numbers, dtype=float)
        shape = flat.shape[:-1]
        mass, forcing = flat[..., : n * n].reshape(*shape, n, n), flat[..., n * n : n * n + n]
        rows = flat[..., n * n + n : -2 - len(self.states)]
        return mass, forcing, rows.reshape(*shape, self.m, n + 3)

    def state_rates(self, numbers: list[float]) -> list[float]:
        """Pick the rates of the first-order states from what `rates` returns."""
        return numbers[-2 - len(self.states) : -2]

    def system(self, numbers: Any, cure: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the matrix and right side whose solution is the accelerations and multipliers.

        Drift from the constraints decays at the rate `cure` (Baumgarte's method).
        """
        mass, forcing, constraints = self.unpack(numbers)
        n, jacobian = self.n, constraints[..., 3:]
        matrix = np.zeros((*mass.shape[:-2], n + self.m, n + self.m))
        matrix[..., :n, :n], matrix[..., n:, :n] = mass, jacobian
        matrix[..., :n, n:] = -jacobian.swapaxes(-1, -2)
        return matrix, np.concatenate(
            [forcing, constraints[..., :3] @ (-(cure**2), -2 * cure, -1)], axis=-1
        )

    def solve(
        self, numbers: list[float], cure: float, loads: Sequence[Sequence[float]] = ()
    ) -> list[list[float]]:
        """Return the accelerations and multipliers, and then their response to each load."""
        if not self.m and self.n < 3:  # NumPy's overhead would be most of the run's time
            if self.n == 1:
                return [[load[0] / numbers[0]] for load in (numbers[1:2], *loads)]
            a, b, c, d = numbers[:4]
            size = a * d - b * c
            return [
                [(d * f - b * g) / size, (a * g - c * f) / size] for f, g in (numbers[4:6], *loads)
            ]
        matrix, right = self.system(numbers, cure)
        sides = np.array([right, *([*load, *[0.0] * self.m] for load in loads)])
        *_, solution, failed = dgesv(matrix, sides.T)  # a third of numpy.linalg.solve's overhead
        if failed:
            raise ZeroDivisionError("the equations cannot be solved for the accelerations")
        return list(solution.T.tolist())

    def constraint_power(
        self, numbers: list[float], unknowns: Sequence[float], speeds: Sequence[float]
    ) -> float:
        """Return the power of the constraint forces, which is zero unless a constraint moves."""
        if not self._constraints_move:
            return 0.0
        return float(unknowns[self.n :] @ self.unpack(numbers)[2][:, 3:] @ speeds)

    @cached_property
    def _constraints_move(self) -> bool:
        return any(constraint.has(self._plain[t]) for constraint in self.constraints)

    @cached_property
    def inertia(self) -> Function:
        """The function for the entries of the mass matrix."""
        return self.generate(list(self.mass), "numpy")

    @cached_property
    def energies(self) -> Function:
        """The function for T, V, the contacts' energy, and the part of T that a motion pays for."""
        carried = 2 * self._kinetic - self._power([self._kinetic.diff(v) for v in self._v])
        return self.generate([self._kinetic, self._potential, self._contacts, carried], "numpy")

    def potential_moves(self, inputs: Iterable[str]) -> bool:
        """Tell whether time, or one of the changing `inputs`, appears in the potential."""
        return not self._in_potential.isdisjoint({"t", *inputs, *map(name_of, self.states)})

    @cached_property
    def _in_potential(self) -> set[str]:
        present = self._potential.free_symbols
        return {name_of(leaf) for leaf, plain in self._plain.items() if plain in present}

    def by_name(self, expr: sp.Expr) -> sp.Expr:
        """Rewrite a user's expression in the plain symbols, with the outputs written out."""
        known = {name_of(leaf): plain for leaf, plain in self._plain.items()}
        swaps = {}
        for leaf in leaves(ready := expr.doit()):
            name = name_of(leaf)
            if name not in known and name not in self._outputs:
                raise ModelError(unknown_name("quantity", name, [*known, *self._outputs]))
            swaps[leaf] = known[name] if name in known else self.plain(self._outputs[name])
        return ready.xreplace(swaps)

    def function_for(self, expr: sp.Expr) -> tuple[Function, bool]:
        """Return a NumPy function for `expr`, and whether it also takes the `unknowns`."""

        def make() -> tuple[Function, bool]:
            plain = self.by_name(expr)
            needs = self.needs_unknowns(plain)
            return self.generate(plain, "numpy", needs, cse=needs), needs

        found: tuple[Function, bool] = self.cached(expr, make)
        return found


_cache: WeakKeyDictionary[Model, Compiled] = WeakKeyDictionary()


def compiled(model: Model) -> Compiled:
    """Return the model's numerical functions, generating them on first use."""
    if not isinstance(model, Model):
        advice = " Add the brackets that call it." if callable(model) else ""
        raise ModelError(f"Expected a model, but got a {type(model).__name__}.{advice}")
    if model not in _cache:
        _cache[model] = Compiled(model)
    return _cache[model]
