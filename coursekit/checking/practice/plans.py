"""Choose a machine's structure from a seed.

What a seed gives is a promise: change no list here, and no order of throws. Add a level instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")
STAGES = ("gears", "belt")
LINEAR = (
    "rack",
    "lifting rack",
    "hoist",
    "cart",
    "slope",
    "tackle",
    "roller",
    "slope roller",
    "screw",
)
VARYING = ("yoke", "upright yoke", "cam", "crank")
_HEAVY = ("lifting rack", "hoist", "slope", "tackle", "slope roller", "upright yoke", "cam")
_ROPED = ("belt", "hoist", "cart", "slope", "tackle", "roller", "slope roller")


class Dice:
    """Random choices from a hash, which no version of Python or NumPy can change."""

    def __init__(self, seed: str) -> None:
        self._seed, self._throws = seed, 0

    def pick(self, options: Sequence[T]) -> T:
        """Return one of the options."""
        self._throws += 1
        digest = sha256(f"{self._seed}\n{self._throws}".encode()).digest()
        return options[int.from_bytes(digest[:8], "big") % len(options)]


@dataclass(frozen=True)
class Plan:
    """A motor's wheel, the `stages` that it drives in turn, and what the last wheel moves.

    Each of the `loads` is a kind and the place of its body in that chain, from 0.
    """

    stages: tuple[str, ...]
    end: str
    loads: frozenset[tuple[str, int]]

    @property
    def features(self) -> set[str]:
        """What a student meets in it."""
        parts = {*self.stages, self.end}
        found = parts | {kind for kind, _ in self.loads}
        found |= {"weight"} if self.end in _HEAVY else set()
        return found | ({"rope"} if parts & {*_ROPED} else set())


def plan_of(level: int, dice: Dice) -> Plan:
    """Return a plan. Those of one level have as many loads, and about as much to eliminate."""
    stages: tuple[str, ...]
    if level == 3:  # a connecting rod is work enough without a stage before it
        end = dice.pick(VARYING)
        stages = () if end == "crank" else (dice.pick(STAGES),)
    else:
        end = dice.pick([*(e for e in LINEAR if e != "tackle" or level == 2), "", ""])
        count = level - bool(end) - (end == "tackle")
        stages = tuple(dice.pick(STAGES) for _ in range(count))
    wheels = range(len(stages) + 1)
    places = [("damper", wheel) for wheel in wheels]
    places += [
        ("spring", wheel) for wheel in wheels if wheel == 0 or (wheel, end) == (wheels[-1], "")
    ]
    places += [(kind, len(wheels)) for kind in ("damper", "spring")[: 2 - (end == "crank")] if end]
    places += [("push", len(stages))] + [("push", len(wheels))] * (end not in ("", "screw", "cam"))
    loads = {("spring", len(wheels))} if end == "cam" else set()  # which holds the follower down
    while len(loads) < (2, 3, 2)[level - 1]:
        kind, place = dice.pick(places)
        there = {kind} | {other for other, at in loads if at == place == len(wheels)}
        if there == {"push"} or "push" not in there:  # or its arrow would lie on the spring
            loads.add((kind, place))
    return Plan(stages, end, frozenset(loads))
