"""Lagrange's equations, sorted by kind of term. Everything that needs them takes them from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp

from coursekit.modelling.calculus import differentiable
from coursekit.modelling.notation import latex, t


@dataclass(frozen=True, repr=False)
class Terms:
    """The parts of  mass·q̈ + coriolis + damping + potential = forces + jacobianᵀ·λ.

    Attributes
    ----------
    mass
        The matrix M(q).
    coriolis
        The other terms from the kinetic energy: centrifugal and Coriolis.
    damping
        ∂D/∂q̇, with the smooth friction of any attached elements.
    potential
        ∂V/∂q: gravity and springs.
    forces
        The generalised forces.
    jacobian
        ∂φ/∂q, with a row for each constraint.
    """

    mass: sp.Matrix
    coriolis: sp.Matrix
    damping: sp.Matrix
    potential: sp.Matrix
    forces: sp.Matrix
    jacobian: sp.Matrix

    def tidied(self) -> "Terms":
        """Return the same terms, with the inertial ones simplified for the eye."""

        def tidy(matrix: sp.Matrix) -> sp.Matrix:
            # Expanding a root's derivatives makes them longer, not simpler.
            has_root = any(not power.exp.is_Integer for power in matrix.atoms(sp.Pow))
            return matrix if has_root else matrix.applyfunc(lambda e: sp.trigsimp(sp.expand(e)))

        return replace(self, mass=tidy(self.mass), coriolis=tidy(self.coriolis))

    def __repr__(self) -> str:
        return f"<terms of {self.mass.rows} equations>"

    def _repr_markdown_(self) -> str:
        shown = {name: part for name, part in vars(self).items() if any(part)}
        return "\n\n".join(rf"$$\text{{{name}}} = {latex(part)}$$" for name, part in shown.items())


def lagrange_terms(
    coordinates: Sequence[sp.Expr],
    kinetic: sp.Expr,
    potential: sp.Expr,
    dissipation: sp.Expr,
    resistances: Sequence[sp.Expr],
    forces: Sequence[sp.Expr],
    constraints: Sequence[sp.Expr],
) -> Terms:
    """Work out d/dt(∂T/∂q̇) − ∂T/∂q + ∂V/∂q + ∂D/∂q̇ + `resistances` = `forces`, term by term."""
    # As real symbols, q and q̇ are independent of each other and of t, and |x|′ is sign x.
    named = [t, *coordinates, *(q.diff(t) for q in coordinates)]
    real = {leaf: sp.Dummy(real=True) for leaf in named}
    back = {symbol: leaf for leaf, symbol in real.items()}
    time, *motion = real.values()
    q, v = motion[: len(coordinates)], motion[len(coordinates) :]

    def slopes(functions: Sequence[sp.Expr], by: Sequence[sp.Symbol]) -> sp.Matrix:
        return sp.Matrix(len(functions), len(by), lambda i, j: functions[i].diff(by[j]))

    T, V, D, *gaps = (
        differentiable(sp.sympify(each)).xreplace(real)
        for each in (kinetic, potential, dissipation, *constraints)
    )
    momenta = list(slopes([T], v))
    # d/dt of a momentum p is (∂p/∂q̇)·q̈ + (∂p/∂q)·q̇ + ∂p/∂t.
    coriolis = slopes(momenta, [*q, time]) * sp.Matrix([*v, 1]) - slopes([T], q).T
    return Terms(
        mass=slopes(momenta, v).xreplace(back),
        coriolis=coriolis.xreplace(back),
        damping=slopes([D], v).T.xreplace(back) + sp.Matrix(resistances),
        potential=slopes([V], q).T.xreplace(back),
        forces=sp.Matrix(forces),
        jacobian=slopes(gaps, q).xreplace(back),
    )
