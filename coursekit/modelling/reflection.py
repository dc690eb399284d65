"""The whole mechanism as one coordinate feels it: reflected inertia, damping and stiffness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from coursekit.modelling.bodies import Body, Rotor
from coursekit.modelling.calculus import substitute
from coursekit.modelling.notation import Equation, latex, name_of, t


@dataclass(frozen=True, repr=False)
class Reflection:
    """The coefficients of  inertia·q̈ + ½ inertia′·q̇² + damping·q̇ + restoring = drive.

    Attributes
    ----------
    inertia, damping
        Each body's share times the square of its gain.
    restoring
        What the springs and weights exert against the coordinate.
    drive
        The applied loads, each times its gain.
    """

    body: Body
    inertia: sp.Expr
    damping: sp.Expr
    restoring: sp.Expr
    drive: sp.Expr

    @property
    def stiffness(self) -> sp.Expr:
        """The slope of the restoring load."""
        return self.restoring.diff(self.body.q)

    @property
    def names(self) -> tuple[str, str, str, str]:
        """What a textbook calls the inertia, damping, stiffness and drive."""
        if isinstance(self.body, Rotor):
            return ("J_eq", "b_eq", "k_eq", "tau_eq")
        return ("m_eq", "c_eq", "k_eq", "F_eq")

    def equation(self) -> Equation:
        """Return the equation of motion."""
        return Equation.of(self.left_side(self.inertia), self.drive)

    def left_side(self, inertia: sp.Expr) -> sp.Expr:
        """Return the equation's left side, with `inertia` written for the inertia."""
        q = self.body.q
        speed = q.diff(t)
        moving = inertia * speed.diff(t) + inertia.diff(q) * speed**2 / 2
        return moving + self.damping * speed + self.restoring

    def __repr__(self) -> str:
        return f"<reflected to {name_of(self.body.q)}>"

    def _repr_latex_(self) -> str:
        values = (self.inertia, self.damping, self.stiffness, self.drive)
        pairs = zip(self.names, values, strict=True)
        return aligned([f"{latex(sp.Symbol(name))} = {latex(value)}" for name, value in pairs], "$")


def aligned(lines: Sequence[str], fence: str = "") -> str:
    """Stack LaTeX equations with their equals signs in line."""
    rows = r" \\[1ex] ".join(line.replace("=", "&=", 1) for line in lines)
    return rf"{fence}\displaystyle \begin{{aligned}} {rows} \end{{aligned}}{fence}"


def reflect(bodies: Sequence[Body], seen: Body, motion: Mapping[sp.Expr, sp.Expr]) -> Reflection:
    """Reflect every body to `seen`, given each coordinate as a function of that body's."""
    q, speed = seen.q, seen.q.diff(t)
    inertia = sp.S.Zero
    totals = dict.fromkeys(("damper", "spring", "weight", "drive"), sp.S.Zero)
    for body in bodies:
        gain = motion[body.q].diff(q)
        inertia += body.inertia * gain**2
        for load in body.loads:
            if load.kind in totals:
                totals[load.kind] += gain * substitute(body.effect(load), motion)
    damping = -totals["damper"].diff(speed)
    restoring = -totals["spring"] - totals["weight"]
    if not any(position.diff(q).has(q) for position in motion.values()):
        restoring = sp.collect(sp.expand(restoring), q)
    return Reflection(seen, inertia, damping, restoring, totals["drive"])
