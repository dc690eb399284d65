"""The result of a simulation: every quantity over time, and the energy audit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from coursekit.errors import SimulationError
from coursekit.modelling.model import Model
from coursekit.simulation.compiled import compiled


@dataclass(frozen=True, repr=False)
class Energy:
    """Where the energy is at each time, in joules.

    Attributes
    ----------
    kinetic, potential
        The energy in the motion, and in springs and height.
    supplied, dissipated
        The work put in by the inputs, and lost in the dampers, since t = 0.
    """

    kinetic: np.ndarray
    potential: np.ndarray
    supplied: np.ndarray
    dissipated: np.ndarray

    @property
    def stored(self) -> np.ndarray:
        """Kinetic plus potential energy."""
        return np.asarray(self.kinetic + self.potential)

    @property
    def residual(self) -> np.ndarray:
        """Energy that came from nowhere: the gain in store, less supplied, plus dissipated."""
        return np.asarray(self.stored - self.stored[..., :1] - self.supplied + self.dissipated)

    @property
    def error(self) -> float:
        """The largest residual, as a fraction of the largest amount of energy that moved."""
        moved = (self.kinetic, self.potential - self.potential[..., :1], self.supplied)
        scale = max(np.abs(part).max() for part in (*moved, self.dissipated))
        scale = max(scale, 1e-8 * np.abs(self.potential).max())  # at rest, only rounding moves
        return float(np.abs(self.residual).max() / scale) if scale else 0.0

    def __repr__(self) -> str:
        gained = self.stored[..., -1] - self.stored[..., 0]
        # Digits below the solver's tolerance differ between machines, so they are not shown.
        verdict = "closes" if self.error < 1e-6 else f"is out by {self.error:.2%}"
        return (
            f"supplied {np.mean(self.supplied[..., -1]):.4g} J, stored {np.mean(gained):+.4g} J, "
            f"dissipated {np.mean(self.dissipated[..., -1]):.4g} J: the audit {verdict}"
        )


@dataclass(frozen=True)
class Event:
    """A moment at which an element changed its behaviour.

    Attributes
    ----------
    time, element
        When it happened, and the element's name.
    kind
        "stick", "slip" or "reverse" for friction; "contact" or "release" for backlash and a
        compliant stop; "impact", "rest" or "release" for a rigid one.
    """

    time: float
    element: str
    kind: str

    def __repr__(self) -> str:
        return f"<{self.element}: {self.kind} at {self.time:.4f} s>"


class Run:
    """A simulated motion.

    ``run["theta"]`` is an array over ``run.t``. So are ``run["theta_dot"]``,
    ``run["theta_ddot"]``, the driven coordinates, the constraint forces, the inputs, and any
    SymPy expression in those: ``run[F * x.diff(t)]``.

    Attributes
    ----------
    model
        What was simulated.
    t
        The times, from 0 to t_end.
    values
        Each parameter: a number, or an array for an input that changes.
    events
        Each `Event` of the model's friction, backlash and stops, in order of time.
    """

    def __init__(
        self,
        model: Model,
        t: np.ndarray,
        states: np.ndarray,
        values: Mapping[str, Any],
        switched: Iterable[np.ndarray] | None = None,
        events: Iterable[Event] = (),
    ) -> None:
        self.model, self.t, self.values = model, t, values
        self._states = states  # positions, speeds, energy supplied, energy lost
        self._code = compiled(model)
        self.events = list(events)
        forces = [0.0] * len(model.switched) if switched is None else switched
        self._point = (t, *states[:-2], *values.values(), *forces)

    @property
    def table(self) -> np.ndarray:
        """The states and then the switched forces, a row each."""
        forces = self._point[len(self._point) - len(self.model.switched) :]
        return np.array([*self._states, *forces])

    @property
    def names(self) -> list[str]:
        """The names that can be looked up."""
        return list(self.model.variables)

    def __contains__(self, name: object) -> bool:
        return name in self.model.variables

    def __getitem__(self, quantity: str | sp.Expr) -> np.ndarray:
        expr = quantity if isinstance(quantity, sp.Expr) else self.model.variable(quantity).symbol
        function, needs_unknowns = self._code.function_for(expr)
        with np.errstate(all="ignore"):
            result = self._filled(
                function(*self._point, *(self._unknowns if needs_unknowns else ()))
            )
        if not np.isfinite(result).all():
            when = self.t[np.nonzero(~np.isfinite(result))[-1].min()]
            raise SimulationError(f"{quantity!s:.80} has no finite value at t = {when:.4g} s.")
        return result

    def _filled(self, value: Any) -> np.ndarray:
        return np.full(self._states.shape[1:], value, dtype=float)

    @cached_property
    def _unknowns(self) -> list[np.ndarray]:
        """The accelerations and multipliers, from the equations and not by differencing."""
        numbers = self._code.rates("numpy")(*self._point)
        if self._code.is_explicit:
            return [numbers[1]]
        matrix, right = self._code.system(np.stack(list(map(self._filled, numbers)), axis=-1), 0.0)
        return list(np.moveaxis(np.linalg.solve(matrix, right[..., None])[..., 0], -1, 0))

    @cached_property
    def energy(self) -> Energy:
        """The energy audit."""
        kinetic, potential, contacts, carried = map(self._filled, self._code.energies(*self._point))
        supplied = self._states[-2] + carried - carried[..., :1]
        changing = {name for name, value in self.values.items() if np.shape(value)[-1:] > (1,)}
        if self._code.potential_moves(changing):
            supplied += potential - potential[..., :1]
        lost = self._states[-1]
        return Energy(
            kinetic, potential + contacts, supplied - supplied[..., :1], lost - lost[..., :1]
        )

    def audit_failure(self, rtol: float) -> str:
        """Say by how much the energy audit fails, if that is more than `rtol` explains."""
        with np.errstate(all="ignore"):
            energy = self.energy
            noise = (
                100
                * rtol
                * (min(1.0, 1e-11 / rtol) + np.abs(energy.potential).max() * (rtol < 1e-7))
            )
            if not (
                energy.error > np.clip(1e4 * rtol, 1e-5, 1e-2)
                and np.abs(energy.residual).max() > noise
            ):
                return ""
        if self.model.imposed:
            cause = "the equation of motion does not fit the model's energies"
        elif self.model.constraints and self.drift.max() > 1e-6:
            cause = "the motion has drifted from its constraints"
        else:
            cause = "try a smaller rtol, and look for a jump in an energy or in the geometry"
        return f"The energy audit is out by {energy.error:.2%}, so do not trust this run: {cause}."

    @property
    def drift(self) -> np.ndarray:
        """The largest error |φ| of any constraint, at each time."""
        errors = [np.abs(self[constraint]) for constraint in self.model.constraints]
        return np.asarray(np.max([self._filled(0.0), *errors], axis=0))

    def time_to(self, quantity: str | sp.Expr, level: float) -> Any:
        """Return the first time at which `quantity` reaches `level`, or infinity if it never does.

        The time is interpolated linearly between two samples.
        """
        gap = self[quantity] - level
        reached = gap * np.sign(gap[..., :1]) <= 0
        after = np.maximum(reached.argmax(axis=-1), 1)
        a, b = (np.take_along_axis(gap, (after - i)[..., None], -1)[..., 0] for i in (1, 0))
        fraction = np.divide(a, a - b, out=np.zeros_like(a), where=a != b)
        crossing = self.t[after - 1] + fraction * (self.t[after] - self.t[after - 1])
        return np.where(reached.any(axis=-1), crossing, np.inf)[()]

    def __repr__(self) -> str:
        return f"<run of {self.model.name}, 0 to {self.t[-1]:g} s>"
