"""A virtual test rig: a robot joint with hidden values, which gives synthetic measurements."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from statistics import NormalDist
from typing import Any

import numpy as np

from coursekit.course.mechanisms import robot_joint
from coursekit.errors import ModelError, unknown_name
from coursekit.identification.experiments import Experiment
from coursekit.modelling.signals import finite_number
from coursekit.simulation.integrate import simulate

DATA_SHEET = {"J_m": 1e-4, "J_l": 0.5, "n": 50.0}
NOISE = {"theta_m": 2e-3, "theta_l": 3e-5}  # each encoder's standard deviation, in rad
RATE = 200  # samples a second
SHORTEST = 0.05  # s
LIMITS = {
    "torque": (0.3, "N·m"),
    "duration": (30.0, "s"),
    "deflection": (0.05, "rad"),
    "load": (15.0, "N·m"),
}
# A held body is bolted to the Earth. Saying so by its inertia lets one model serve every test.
HOLDS: dict[str, dict[str, float]] = {"motor": {"J_m": 1e9}, "arm": {"J_l": 1e9}}
# Worksheets depend on these ranges and on their order, so neither may ever change.
_RANGES = {
    "k": (400.0, 2500.0),
    "b_j": (1.5, 3.0),
    "delta": (0.001, 0.012),
    "b": (3e-4, 8e-4),
    "tau_c": (0.01, 0.05),
    "twice a turn": (3e-4, 6e-4),
    "five times a turn": (1e-4, 2e-4),
}


@dataclass(frozen=True, repr=False)
class Record(Experiment):
    """Synthetic measurements from `HiddenJoint.measure`, which `fit` takes as they are.

    ``record["t"]``, ``record["tau"]``, ``record["theta_m"]`` and ``record["theta_l"]`` are arrays
    in SI units. `values` and `initial` repeat the test in `simulate`. They give a held body an
    enormous inertia, so do not fit that body's inertia to this record.
    """

    source: str = ""

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.data:
            raise ModelError(unknown_name("measurement", name, self.data))
        return np.asarray(self.data[name])

    def __repr__(self) -> str:
        return f"<synthetic data from {self.source}: {len(self['t'])} samples of {', '.join(self.data)}>"


@dataclass(frozen=True, repr=False)
class HiddenJoint:
    """A joint on the test rig. Make one with `hidden_joint`."""

    name: str

    @property
    def data_sheet(self) -> dict[str, float]:
        """The values that the maker states: J_m, J_l and n. On this rig they are exact."""
        return dict(DATA_SHEET)

    @property
    def noise(self) -> dict[str, float]:
        """The standard deviation of each encoder's noise in rad, for `fit`."""
        return dict(NOISE)

    def reveal(self) -> dict[str, float]:
        """Return the hidden k, b_j, delta, b and tau_c. No real joint will do this for you."""
        return {
            name: value for name, value in self._drawn().items() if name in robot_joint().variables
        }

    def _drawn(self) -> dict[str, float]:
        draw = random.Random(self.name).random
        return {
            name: float(f"{low * (high / low) ** draw():.3g}")
            for name, (low, high) in _RANGES.items()
        }

    def measure(
        self,
        torque: Any = 0.0,
        duration: float = 1.0,
        *,
        deflection: float = 0.0,
        hold: str | None = None,
        load: float = 0.0,
        repeat: int = 0,
    ) -> Record:
        """Run one experiment from rest, and return what the two encoders read, 200 times a second.

        The motor starts at zero, where the arm's zero is the middle of the gap. The same call
        always gives the same noise.

        Parameters
        ----------
        torque
            The motor's torque, within ±0.3 N·m: a number, a signal such as `sine`, or a function
            of time.
        duration
            From 0.05 to 30 s.
        deflection
            The angle at which the arm is let go, or clamped, within ±0.05 rad.
        hold
            "motor" to brake the motor, "arm" to clamp the arm, or None to leave both free.
        load
            A steady torque on the arm, within ±15 N·m, positive the way that the angles count.
        repeat
            Another whole number runs the same experiment with fresh noise.
        """
        duration, deflection, load = (
            _within_limit(name, value)
            for name, value in (("duration", duration), ("deflection", deflection), ("load", load))
        )
        if duration < SHORTEST:
            raise ModelError(
                f"The duration must be at least {SHORTEST:g} s, but it is {duration:g}."
            )
        if hold not in (None, *HOLDS):
            raise ModelError(unknown_name("part to hold", hold, HOLDS))
        if not isinstance(repeat, Integral):
            raise ModelError(f"repeat must be a whole number, but it is {repeat!r:.60}.")
        t = np.arange(math.floor(duration * RATE + 1e-9) + 1) / RATE
        values = {**DATA_SHEET, **HOLDS.get(hold or "", {}), "tau": torque, "tau_l": load}
        initial = {"theta_l": deflection} if deflection else {}
        tau = _commanded(torque, t)
        run = simulate(robot_joint(), t[-1], values | self.reveal(), initial, rtol=1e-9, samples=t)

        true = {"theta_m": run["theta_m"], "theta_l": run["theta_l"] + self._ripple(run["theta_l"])}
        settings = (np.abs(tau).max(), t[-1], deflection, load)
        seed = f"{self.name} {hold} {int(repeat)} " + " ".join(f"{x + 0.0:.6f}" for x in settings)
        source = f"joint {self.name!r}" + (f", {hold} held" if hold else "")
        return Record({"t": t, "tau": tau, **with_noise(true, seed)}, values, initial, source)

    def _ripple(self, angle: np.ndarray) -> np.ndarray:
        """Return the gears' transmission error, which `robot_joint` leaves out on purpose.

        It is flat at zero, so that it does not disturb the tests that stay near there.
        """
        drawn = self._drawn()
        return np.asarray(
            drawn["twice a turn"] * (1 - np.cos(2 * angle))
            - drawn["five times a turn"] * (1 - np.cos(5 * angle))
        )

    def __repr__(self) -> str:
        sheet = ", ".join(f"{name} = {value:g}" for name, value in DATA_SHEET.items())
        limits = ", ".join(f"{name} {size:g} {unit}" for name, (size, unit) in LIMITS.items())
        return (
            f"Joint {self.name!r} on a virtual test rig. All its data is synthetic.\n"
            f"data sheet (SI units): {sheet}\n"
            f"hidden: {', '.join(self.reveal())}\n"
            f"limits: {limits}"
        )


def hidden_joint(name: str) -> HiddenJoint:
    """Return a `robot_joint` on a test rig, with hidden stiffness, damping, gap and friction.

    The hidden values follow from the name alone, and are the same on every platform and in every
    release: they come from ``random.Random(name).random()``, whose sequence Python guarantees,
    rounded to three figures. Like a real joint, it also has a small flaw that the model lacks.

    Parameters
    ----------
    name
        Any text. Each name is another joint, and capitals count.

    Examples
    --------
    >>> import coursekit as ck
    >>> ck.hidden_joint("elbow").measure(duration=0.5, deflection=0.02, hold="motor")
    <synthetic data from joint 'elbow', motor held: 101 samples of t, tau, theta_m, theta_l>
    """
    if not isinstance(name, str) or not name.strip():
        raise ModelError('Name the joint with some text, as in ck.hidden_joint("elbow").')
    return HiddenJoint(name)


def slow_reversal(drive: np.ndarray, k: float, delta: float, friction: float) -> np.ndarray:
    """Return the lead with the arm clamped, in the limit where inertia and damping play no part.

    `drive` is the history of the motor's torque and `friction` its Coulomb level, both as the arm
    feels them. The motor sticks until the joint's torque differs from the drive by that level.
    """
    carried = np.zeros(len(drive))
    for i in range(1, len(drive)):
        carried[i] = min(max(carried[i - 1], drive[i] - friction), drive[i] + friction)
    return np.asarray(carried / k + delta * np.sign(carried))


def with_noise(angles: Mapping[str, np.ndarray], seed: str) -> dict[str, np.ndarray]:
    """Return "theta_m" and "theta_l" as the encoders read them."""
    # Only random() is promised never to change: gauss() and NumPy's generators are not.
    draw, normal = random.Random(seed).random, NormalDist().inv_cdf
    return {
        name: angle + NOISE[name] * np.array([normal(draw() or 0.5) for _ in angle])
        for name, angle in angles.items()
    }


def _within_limit(name: str, value: Any, when: str = "") -> float:
    number, (limit, unit) = finite_number(f"The {name}{when}", value), LIMITS[name]
    if abs(number) > limit * (1 + 1e-9):
        raise ModelError(
            f"The rig allows a {name} of at most {limit:g} {unit} in size, "
            f"but this one is {number:g} {unit}{when}."
        )
    return number


def _commanded(torque: Any, t: np.ndarray) -> np.ndarray:
    """Return the torque at the times `t`, once it has passed the limit at and between them."""
    if not callable(torque):
        return np.full(len(t), _within_limit("torque", torque))

    def at(time: float) -> float:
        when = f" at t = {time:.4g} s"
        try:
            value = torque(time)
        except Exception as error:
            raise ModelError(f"The function for the torque fails{when}: {error!r}") from error
        return _within_limit("torque", value, when)

    # A pulse may be shorter than a sample, but a signal tells where it jumps.
    jumps = [time for time in getattr(torque, "breaks", ()) if 0 < time < t[-1]]
    for time in sorted([*jumps, *np.linspace(0, t[-1], 3 * len(t) - 2).tolist()]):
        at(time)
    return np.array([at(time) for time in t.tolist()])
