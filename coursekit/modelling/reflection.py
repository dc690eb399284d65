"""The whole mechanism as one coordinate feels it: reflected inertia, damping and stiffness."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.assembly import Assembly
from coursekit.modelling.kinematics import Motion
from coursekit.modelling.notation import Equation, latex, leaves, name_of, t


class Viewpoint:
    """A mechanism with one freedom, as the coordinate `q` sees it.

    Attributes
    ----------
    motion
        Each other coordinate that has a closed form, as a function of `q`.
    """

    def __init__(self, assembly: Assembly, q: sp.Expr, inverse: Motion) -> None:
        self.q, self.unit = q, assembly.layout.units[q]
        self._assembly, self._kinematics = assembly, assembly.kinematics
        self.motion, (free,) = dict(self._kinematics.motion), self._kinematics.free
        if q == free:
            return
        position = self.motion.get(q, q)
        if (gain := position.diff(free)) != 0 and not (gain.has(t) or self._kinematics.unsolved):
            back = (q - position.subs(free, 0)) / gain
        elif free in inverse and inverse[free].has(q):
            back = inverse[free]
        else:
            raise ModelError(
                f"One value of {name_of(q)} may belong to several of {name_of(free)}. "
                f"Keep {name_of(free)}, or choose a branch with the mechanism's `inverse`."
            )
        others = {
            u: self._kinematics.placed(f, {free: back}) for u, f in self.motion.items() if u != q
        }
        self.motion = {free: back} | others

    def placed(self, expr: sp.Expr) -> sp.Expr:
        """Return an expression in `q`, and in any angles that have no closed form."""
        return self._kinematics.placed(self._assembly.written_out(expr), self.motion)

    def slope(self, expr: sp.Expr) -> sp.Expr:
        """Return the derivative of a placed expression along `q`."""
        gains = self._kinematics.gains if self._kinematics.unsolved else {self.q: sp.S.One}
        return sp.Add(*(expr.diff(u) * gain for u, gain in gains.items()))

    @cached_property
    def gains(self) -> dict[sp.Expr, sp.Expr]:
        """How far each coordinate moves for each unit of `q`."""
        return {u: self.slope(self.motion.get(u, u)) for u in self._assembly.layout.coordinates}

    @property
    def is_driven(self) -> bool:
        """Whether part of the motion is prescribed, so that it depends on the time as well."""
        gaps = [each.gap for each in self._kinematics.unsolved]
        return any(t in leaves(each) for each in [*self.motion.values(), *gaps])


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

    seen: Viewpoint
    inertia: sp.Expr
    damping: sp.Expr
    restoring: sp.Expr
    drive: sp.Expr

    @property
    def stiffness(self) -> sp.Expr:
        """The slope of the restoring load."""
        return self.seen.slope(self.restoring)

    @property
    def names(self) -> tuple[str, str, str, str]:
        """What a textbook calls the inertia, damping, stiffness and drive."""
        if self.seen.unit != "m":
            return ("J_eq", "b_eq", "k_eq", "tau_eq")
        return ("m_eq", "c_eq", "k_eq", "F_eq")

    def equation(self) -> Equation:
        """Return the equation of motion."""
        return Equation.of(self.left_side(self.inertia), self.drive)

    def left_side(self, inertia: sp.Expr) -> sp.Expr:
        """Return the equation's left side, with `inertia` written for the inertia."""
        speed = self.seen.q.diff(t)
        moving = inertia * speed.diff(t) + self.seen.slope(inertia) * speed**2 / 2
        return moving + self.damping * speed + self.restoring

    def __repr__(self) -> str:
        return f"<reflected to {name_of(self.seen.q)}>"

    def _repr_latex_(self) -> str:
        values = (self.inertia, self.damping, self.stiffness, self.drive)
        pairs = zip(self.names, values, strict=True)
        return aligned([f"{latex(sp.Symbol(name))} = {latex(value)}" for name, value in pairs], "$")


def aligned(lines: Sequence[str], fence: str = "") -> str:
    """Stack LaTeX equations with their equals signs in line."""
    rows = r" \\[1ex] ".join(line.replace("=", "&=", 1) for line in lines)
    return rf"{fence}\displaystyle \begin{{aligned}} {rows} \end{{aligned}}{fence}"


def reflect(assembly: Assembly, seen: Viewpoint, named: Motion | None = None) -> Reflection:
    """Reflect every body and load to one coordinate. Those in `named` are kept as x(θ)."""
    if seen.is_driven:
        raise ModelError("Part of this motion is prescribed, so it has no one reflected inertia.")
    q, speed = seen.q, seen.q.diff(t)
    gains = seen.gains | {u: position.diff(q) for u, position in (named or {}).items()}

    def felt(expr: sp.Expr, pace: sp.Expr) -> sp.Expr:
        # The speeds wait as dummies, since placing must not reach into the gains.
        waiting = {u.diff(t): sp.Dummy() for u in gains}
        expr = assembly.written_out(expr).xreplace(waiting)
        expr = assembly.kinematics.placed(expr, {**seen.motion, **(named or {})})
        return expr.xreplace({waiting[u.diff(t)]: gain * pace for u, gain in gains.items()})

    def total(*kinds: str) -> sp.Expr:
        arrows = [arrow for arrow in assembly.applied if arrow.kind in kinds]
        return sp.Add(*(g * felt(assembly.generalised(arrows, u), speed) for u, g in gains.items()))

    inertia = sp.Add(*(felt(2 * body.kinetic, sp.S.One) for body in assembly.bodies))
    passive = total("spring", "weight", "damper", "friction")
    dampers, restoring = total("damper", "friction"), -total("spring", "weight").subs(speed, 0)
    at_rest = dampers.subs(speed, 0)  # the pull of a moving base, or dry friction
    damping = -passive.diff(speed)
    if damping.has(speed):
        damping = (at_rest - restoring - passive) / speed
    if not any(gain.has(t) for gain in gains.values()):
        restoring = sp.collect(sp.expand(restoring), q)
    return Reflection(seen, inertia, damping, restoring, total("drive", "contact") + at_rest)
