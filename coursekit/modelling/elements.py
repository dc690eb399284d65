"""The loads that have a name in a run: friction, backlash, stops, impacts and shafts.

Each acts on one expression in the coordinates and time, such as ``theta_m / n - theta_l`` or
``x - v * t``. In a `Mechanism` it may also act on a body, a pin, a guide, or between two points.
A run reports its force under its name, positive if it pushes that expression up.
A level may be a number, a `Parameter`, or an expression in the parameters and the state.
That of dry friction may also hold a joint's force, as μ|N| does.
"""

from collections.abc import Container
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, count
from typing import Any, ClassVar

import sympy as sp

from coursekit.errors import ModelError
from coursekit.modelling.layout import Arrow, Layout
from coursekit.modelling.loads import Load
from coursekit.modelling.notation import t

Level = Any  # a number, a Parameter or an expression


@dataclass(frozen=True)
class Element(Load):
    """What the elements share. `LEVELS` names the fields that hold its constants."""

    LEVELS: ClassVar[tuple[str, ...]] = ()
    KIND: ClassVar[str] = "contact"
    on: Any
    _: KW_ONLY
    name: str = "element"

    @property
    def levels(self) -> dict[str, sp.Expr]:
        """The levels that were given, by name."""
        return {key: value for key in self.LEVELS if (value := getattr(self, key)) is not None}

    @property
    def switched_force(self) -> sp.Symbol:
        """The symbol for the part of its force that the simulation works out from its state."""
        return sp.Symbol(f"F_{self.name}", real=True)

    @property
    def switches(self) -> bool:
        """Whether its force changes rule at events."""
        return True

    @property
    def smooth_force(self) -> sp.Expr:
        """The part of its force that is one formula throughout and stores no energy."""
        return sp.S.Zero

    @property
    def energy(self) -> sp.Expr:
        """The elastic energy that it stores."""
        return sp.S.Zero

    @property
    def force(self) -> sp.Expr:
        """Its whole force."""
        return self.smooth_force + (self.switched_force if self.switches else 0)

    def arrows(self, layout: Layout) -> list[Arrow]:
        """Return its arrow, which is labelled with its name."""
        size, actions = sp.Symbol(self.name, real=True), layout.measure(self.on).actions
        return [Arrow(self.KIND, self.name, size, actions, source=self)]

    def check(self, **levels: float) -> None:
        """Refuse levels that would make energy."""
        for level, value in levels.items():
            if not value >= 0:
                words = level.replace("_", " ")
                raise ModelError(
                    f'The {words} of "{self.name}" cannot be negative, but it is {value:g}.'
                )


@dataclass(frozen=True)
class Shaft(Element):
    """A flexible shaft, or any spring and damper, whose twist is `on`."""

    LEVELS = ("stiffness", "damping")
    KIND = "spring"
    stiffness: Level
    damping: Level = 0
    _: KW_ONLY
    name: str = "shaft"

    @property
    def switches(self) -> bool:
        """A shaft is smooth."""
        return False

    @property
    def smooth_force(self) -> sp.Expr:
        """The damper's force."""
        return -self.damping * self.on.diff(t)

    @property
    def force(self) -> sp.Expr:
        """The spring's force and the damper's."""
        return self.smooth_force - self.stiffness * self.on

    @property
    def energy(self) -> sp.Expr:
        """The spring's energy."""
        return self.stiffness * self.on**2 / 2


@dataclass(frozen=True)
class Friction(Element):
    """Friction against changes of `on`, with true sticking.

    Parameters
    ----------
    coulomb
        The force while sliding.
    static
        The greatest force while stuck; by default the same.
    viscous
        The further force for each unit of speed.
    stribeck
        A speed v_s. With it, the sliding force falls from `static` to `coulomb` as
        exp(−(v/v_s)²).
    backward
        The factor on the dry friction when `on` decreases.
    smoothing
        A speed ε. With it, tanh(v/ε) stands in for sticking: the model is smooth, but creeps.
    """

    LEVELS = ("coulomb", "static", "viscous", "stribeck", "backward", "smoothing")
    KIND = "friction"
    coulomb: Level = 0
    static: Level = None
    viscous: Level = 0
    _: KW_ONLY
    stribeck: Level = None
    backward: Level = 1
    smoothing: Level = None
    name: str = "friction"

    @property
    def switches(self) -> bool:
        """Only dry friction that is not smoothed can stick."""
        return self.smoothing is None and self.breakaway != 0

    @property
    def breakaway(self) -> sp.Expr:
        """The greatest force while stuck."""
        return self.coulomb if self.static is None else self.static

    @property
    def sliding(self) -> sp.Expr:
        """The size of the dry friction while sliding forwards."""
        if self.stribeck is None:
            return self.coulomb
        dip = sp.exp(-((self.on.diff(t) / self.stribeck) ** 2))
        return self.coulomb + (self.breakaway - self.coulomb) * dip

    @property
    def smooth_force(self) -> sp.Expr:
        """The viscous force, and the dry friction too if it is smoothed."""
        speed = self.on.diff(t)
        if self.smoothing is None:
            return -self.viscous * speed
        sign = sp.tanh(speed / self.smoothing)
        factor = (1 + sign) / 2 + self.backward * (1 - sign) / 2
        return -self.viscous * speed - self.sliding * sign * factor

    def check(self, **levels: float) -> None:
        """Also refuse a static level below the sliding one, and speeds of zero."""
        super().check(**levels)
        if levels.get("static", levels["coulomb"]) < levels["coulomb"]:
            raise ModelError(
                f'The static level of "{self.name}" ({levels["static"]:g}) is below its Coulomb level '
                f"({levels['coulomb']:g}). A body cannot be harder to keep moving than to start."
            )
        for speed in ("stribeck", "smoothing"):
            if levels.get(speed) == 0:
                raise ModelError(f'The {speed} speed of "{self.name}" must be greater than zero.')


@dataclass(frozen=True)
class Backlash(Element):
    """Free play while `on` lies within ±`half_gap`, and a compliant contact beyond.

    At the depth d the contact pushes with kd + min(cḋ, kd), and never pulls. Capping the
    damper at the spring's force lets the force start from zero, as a real contact's does.
    The law is that of ElastoBacklash in the Modelica Standard Library.
    """

    LEVELS = ("half_gap", "stiffness", "damping")
    half_gap: Level
    stiffness: Level
    damping: Level = 0
    _: KW_ONLY
    name: str = "backlash"

    @property
    def energy(self) -> sp.Expr:
        """The contact's energy."""
        return self.stiffness * sp.Max(0, abs(self.on) - self.half_gap, evaluate=False) ** 2 / 2


@dataclass(frozen=True)
class Stop(Element):
    """A compliant stop. `on` is the clearance; below zero it pushes as `Backlash` does."""

    LEVELS = ("stiffness", "damping")
    stiffness: Level
    damping: Level = 0
    _: KW_ONLY
    name: str = "stop"

    @property
    def energy(self) -> sp.Expr:
        """The contact's energy."""
        return self.stiffness * sp.Max(0, -self.on, evaluate=False) ** 2 / 2


@dataclass(frozen=True)
class Impact(Element):
    """A rigid stop. `on` is the clearance, which never goes below zero.

    The bodies part at `restitution` times the speed at which they met. Once the bounces have
    died away they rest on each other, and a run reports the force between them.
    """

    LEVELS = ("restitution",)
    restitution: Level
    _: KW_ONLY
    name: str = "impact"

    def check(self, **levels: float) -> None:
        """Also refuse a restitution above 1."""
        super().check(**levels)
        if levels["restitution"] > 1:
            raise ModelError(f'The restitution of "{self.name}" must lie between 0 and 1.')


def with_new_name(element: Element, taken: Container[str]) -> Element:
    """Return the element under its own name, or else under the first free name_2, name_3, ..."""
    numbered = (f"{element.name}_{number}" for number in count(2))
    return replace(element, name=next(n for n in chain([element.name], numbered) if n not in taken))
