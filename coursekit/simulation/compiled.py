"""Turn a model's equations into plain numerical functions, once for each model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import sympy as sp

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.model import Model
from coursekit.modelling.notation import leaves, name_of, t

Function = Callable[..., Any]


class Compiled:
    """A model's numerical functions. Each takes (t, *positions, *speeds, *parameters)."""

    def __init__(self, model: Model) -> None:
        # No reference to the model is kept, so that this dies with it.
        self.q = model.q
        self.speeds = [q.diff(t) for q in self.q]
        self.unknowns = [*(q.diff(t, 2) for q in self.q), *model.multipliers]
        self.arguments = [t, *self.q, *self.speeds, *(p.symbol for p in model.parameters)]
        self.constraints = sp.Matrix(len(model.constraints), 1, list(model.constraints))
        self._outputs = {variable.name: value for variable, value in model.outputs.items()}
        self._functions: dict[Any, Function] = {}
        # Plain real symbols differentiate much faster than θ(t) does, and make |x|′ = sign x.
        named = [*self.arguments, *self.unknowns]
        self._plain = {leaf: sp.Symbol(f"v{i}", real=True) for i, leaf in enumerate(named)}

        n = len(self.q)
        self._accelerations = [self._plain[a] for a in self.unknowns[:n]]
        self._kinetic, self._potential = self.plain(model.kinetic), self.plain(model.potential)
        drives = [self.plain(sp.sympify(model.forces.get(q, 0))) for q in self.q]
        drags = [self.plain(model.dissipation).diff(self._plain[v]) for v in self.speeds]
        lagrangian = self._kinetic - self._potential
        residuals = sp.Matrix(
            [self.plain(residual) for residual in model.imposed]
            or [
                self._rate(lagrangian.diff(self._plain[v]))
                - lagrangian.diff(self._plain[q])
                + d
                - f
                for q, v, d, f in zip(self.q, self.speeds, drags, drives, strict=True)
            ]
        )
        self.mass = residuals.jacobian(self._accelerations)
        if self.mass.has(*self._accelerations):
            raise ModelError("An equation of motion must be linear in the accelerations.")
        self.forcing = -residuals.xreplace(dict.fromkeys(self._accelerations, 0))
        self._supply, self._loss = self._power(drives), self._power(drags)

    def plain(self, expr: Any) -> Any:
        """Rewrite `expr` in the plain symbols that the generated code uses."""
        return expr.xreplace(self._plain)

    def _rate(self, expr: Any) -> Any:
        """Differentiate a plain expression with respect to time."""
        chain = [t, *self.q, *self.speeds]
        rates = [expr.diff(self._plain[leaf]) * self.plain(leaf.diff(t)) for leaf in chain]
        return sum(rates[1:], rates[0])

    def _power(self, forces: Sequence[sp.Expr]) -> sp.Expr:
        return sp.Add(*(f * self._plain[v] for f, v in zip(forces, self.speeds, strict=True)))

    def _generate(self, exprs: Any, module: str, with_unknowns: bool = False) -> Function:
        named = [*self.arguments, *(self.unknowns if with_unknowns else [])]
        arguments = [self._plain[leaf] for leaf in named]
        function: Function = sp.lambdify(arguments, exprs, module, cse=True, docstring_limit=0)
        return function

    @property
    def is_explicit(self) -> bool:
        """Whether the acceleration is one division, so that no linear system need be solved."""
        return len(self.unknowns) == 1

    @cached_property
    def _jacobian(self) -> sp.Matrix:
        bonds = self.plain(self.constraints)
        return sp.Matrix(
            len(bonds), len(self.q), lambda i, j: bonds[i].diff(self._plain[self.q[j]])
        )

    def rates(self, module: str, moving_potential: bool = False) -> Function:
        """Return the function that an integrator needs; see `derivative`.

        It ends with the power supplied and the power lost. If an input changes the potential,
        the work done against the potential is taken off the supply, for the audit to put back.
        """
        key = (module, moving_potential)
        if key not in self._functions:
            supply = self._supply - self._kinetic.diff(self._plain[t])
            if moving_potential:
                supply -= self._power([self._potential.diff(self._plain[q]) for q in self.q])
            if self.is_explicit:
                motion = [self._plain[self.speeds[0]], self.forcing[0] / self.mass[0]]
            else:
                bonds = self.plain(self.constraints)
                slip = self._rate(bonds)
                bias = self._rate(slip).xreplace(dict.fromkeys(self._accelerations, 0))
                motion = [*self.mass, *self._jacobian, *self.forcing, *bonds, *slip, *bias]
            self._functions[key] = self._generate([*motion, supply, self._loss], module)
        return self._functions[key]

    def unpack(self, numbers: Sequence[float]) -> list[np.ndarray]:
        """Split what `rates` returns into M, ∂φ/∂q, forcing, φ, φ̇, φ̈ at q̈ = 0, and powers."""
        n, m = len(self.q), len(self.constraints)
        flat, parts, start = np.array(numbers, dtype=float), [], 0
        for size in (n * n, m * n, n, m, m, m, 2):
            parts.append(flat[start : start + size])
            start += size
        return [parts[0].reshape(n, n), parts[1].reshape(m, n), *parts[2:]]

    def solve(self, numbers: Sequence[float], speeds: Any, cure: float) -> tuple[Any, Any]:
        """Return the accelerations followed by the multipliers, and the two powers.

        Drift from the constraints decays at the rate `cure` (Baumgarte's method).
        """
        mass, jacobian, forcing, error, slip, bias, powers = self.unpack(numbers)
        n, m = len(forcing), len(error)
        system = np.zeros((n + m, n + m))
        system[:n, :n], system[:n, n:], system[n:, :n] = mass, -jacobian.T, jacobian
        wanted = -bias - 2 * cure * slip - cure**2 * error
        unknowns = np.linalg.solve(system, np.concatenate([forcing, wanted]))
        powers[0] += unknowns[n:] @ (jacobian @ speeds)  # a constraint that moves does work
        return unknowns, powers

    @cached_property
    def inertia(self) -> Function:
        """The function for the entries of the mass matrix."""
        return self._generate(list(self.mass), "numpy")

    @cached_property
    def energies(self) -> Function:
        """The function for T, V, and the part of T that a prescribed motion pays for."""
        momenta = [self._kinetic.diff(self._plain[v]) for v in self.speeds]
        carried = 2 * self._kinetic - self._power(momenta)
        return self._generate([self._kinetic, self._potential, carried], "numpy")

    def potential_moves(self, inputs: set[str]) -> bool:
        """Tell whether time, or one of the changing `inputs`, appears in the potential."""
        return not self._in_potential.isdisjoint({"t", *inputs})

    @cached_property
    def _in_potential(self) -> set[str]:
        present = self._potential.free_symbols
        return {name_of(leaf) for leaf, plain in self._plain.items() if plain in present}

    def function_for(self, expr: sp.Expr) -> tuple[Function, bool]:
        """Return a NumPy function for `expr`, and whether it also takes the `unknowns`."""
        if expr not in self._functions:
            known = {name_of(leaf): plain for leaf, plain in self._plain.items()}
            swaps = {}
            for leaf in leaves(ready := expr.doit()):
                name = name_of(leaf)
                if name not in known and name not in self._outputs:
                    raise ModelError(unknown_name("quantity", name, [*known, *self._outputs]))
                swaps[leaf] = known[name] if name in known else self.plain(self._outputs[name])
            plain = ready.xreplace(swaps)
            needs = plain.has(*(self._plain[unknown] for unknown in self.unknowns))
            self._functions[expr] = (self._generate(plain, "numpy", needs), needs)  # type: ignore[assignment]
        return self._functions[expr]  # type: ignore[return-value]


_cache: WeakKeyDictionary[Model, Compiled] = WeakKeyDictionary()


def compiled(model: Model) -> Compiled:
    """Return the model's numerical functions, generating them on first use."""
    if not isinstance(model, Model):
        advice = " Add the brackets that call it." if callable(model) else ""
        raise ModelError(f"Expected a model, but got a {type(model).__name__}.{advice}")
    if model not in _cache:
        _cache[model] = Compiled(model)
    return _cache[model]
