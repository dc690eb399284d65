"""Lagrange's equations sorted by kind of term, as robotics writes them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import sympy as sp

from coursekit.modelling.notation import latex, t

if TYPE_CHECKING:
    from coursekit.modelling.model import Model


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

    def __repr__(self) -> str:
        return f"<terms of {self.mass.rows} equations>"

    def _repr_markdown_(self) -> str:
        shown = {name: part for name, part in vars(self).items() if any(part)}
        return "\n\n".join(rf"$$\text{{{name}}} = {latex(part)}$$" for name, part in shown.items())


def terms_of(model: "Model") -> Terms:
    """Sort a model's equations into their terms."""
    q = sp.Matrix(model.q)
    speeds, accelerations = q.diff(t), q.diff(t, 2)
    momenta = sp.Matrix([model.kinetic]).jacobian(speeds).T
    inertial = momenta.diff(t) - sp.Matrix([model.kinetic]).jacobian(q).T

    def tidy(matrix: sp.Matrix) -> sp.Matrix:
        # Expanding a root's derivatives makes them longer, not simpler.
        has_root = any(not power.exp.is_Integer for power in matrix.atoms(sp.Pow))
        return matrix if has_root else matrix.applyfunc(lambda e: sp.trigsimp(sp.expand(e)))

    return Terms(
        tidy(momenta.jacobian(speeds)),
        tidy(inertial.xreplace(dict.fromkeys(accelerations, 0))),
        sp.Matrix([model.drag(each) for each in model.q]),
        sp.Matrix([model.potential]).jacobian(q).T,
        sp.Matrix([model.forces.get(each, 0) for each in model.q]),
        sp.Matrix(len(model.constraints), len(q), lambda i, j: model.constraints[i].diff(q[j])),
    )
