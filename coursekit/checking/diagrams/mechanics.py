"""Judge a diagram as mechanics: pair each arrow with the force that it stands for, and find fault."""

import cmath
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import sympy as sp
from scipy.optimize import linear_sum_assignment

from coursekit.checking.diagrams.board import Drawn
from coursekit.checking.diagrams.cut_free import CutFree, Expected
from coursekit.modelling.joints import Guide, Pin, Rod, Rolling, Slot
from coursekit.modelling.transmissions import Cam, Gears, Rack, Rope, Screw

SLACK = math.sin(math.radians(6))  # by how much an arrow may be off its direction
_UNPAIRED, _NEVER = 10.0, 1000.0  # costs; a fault costs less, so that it is named
_HINTS = {
    "weight": r"W\w*|[Ww]eight|F_?[gGW]|[mM]_?\d? ?\*? ?g",
    "spring": r"(F|T|M|tau|τ)_?(s|k|spring)\d?|[Ss]pring",
    "damper": r"(F|T|M|tau|τ)_?(d|c|b|damp\w*)\d?|[Dd]amp\w*",
}
_CAN_GIVE = {
    Pin: "A pin without friction gives one force, which is two components, and no torque.",
    Guide: "A smooth guide pushes only at right angles to itself.",
    Slot: "A smooth slot pushes only at right angles to itself, and gives no torque.",
    Rod: "A light rod with a pin at each end pushes or pulls only along itself.",
    Rolling: "The surface gives one force, which is two components: normal force and friction.",
    Gears: "Here the teeth push along the common tangent, and the radial part is left out.",
    Rack: "Here the teeth push along the rack, and the radial part is left out.",
    Screw: "The thread pushes the nut along the screw.",
    Cam: "A smooth cam pushes only at right angles to the face that it touches.",
    Rope: "A rope or a belt pulls only along itself.",
}


@dataclass(eq=False)
class Labelled:
    """An arrow, with its label read: a `name` of the student's own, or a known `size`."""

    drawn: Drawn
    name: str = ""
    size: sp.Expr | None = None
    is_inertial: bool = False
    pair: Expected | None = None

    @property
    def way(self) -> complex:
        """Its unit direction, or its sense."""
        return self.drawn.sense or cmath.rect(1, math.radians(self.drawn.angle))

    def agrees(self, each: Expected) -> int:
        """Return 1 if it points along an expected arrow, -1 if against it, and else 0."""
        turn = self.way / each.way
        return round(math.copysign(1, turn.real)) * (abs(turn.imag) < SLACK)


@dataclass(frozen=True)
class Fault:
    """What is wrong, and where to mark it: on some arrows, or at a point of a body."""

    slip: str
    message: str
    arrows: Sequence[Drawn] = ()
    place: tuple[str, str] | None = None


Ratio = Callable[[sp.Expr, sp.Expr], int]  # 1 if two sizes are equal, -1 if opposite, else 0


class Judgement:
    """The faults of one diagram. Afterwards each arrow knows its `pair`."""

    def __init__(self, arrows: Sequence[Labelled], cut: CutFree, ratio: Ratio) -> None:
        self._arrows, self._cut, self._ratio = arrows, cut, ratio
        faults = [fault for body in cut.bodies for fault in self._on(body.name)]
        self.faults = list({each.message: each for each in [*faults, *self._across()]}.values())

    def _on(self, body: str) -> Iterator[Fault]:
        arrows = [each for each in self._arrows if each.drawn.body == body]
        wanted = [each for each in self._cut.expected if each.body.name == body]
        if not arrows:
            yield Fault("missing-body", f"The {body} has no arrows yet.")
            return
        fits = [[self._fit(arrow, each) for each in wanted] for arrow in arrows]
        # Leaving an arrow or a force unpaired has its cost too, so that is taken off each pair's.
        gains = [
            [
                min(cost - _UNPAIRED * (2 - each.is_optional), 0)
                for (cost, _), each in zip(row, wanted, strict=True)
            ]
            for row in fits
        ]
        for i, j in zip(*linear_sum_assignment(np.array(gains)), strict=True):
            if gains[i][j] < 0:
                arrows[i].pair = wanted[j]
                yield from filter(None, [fits[i][j][1]])
        yield from (self._stray(arrow, wanted) for arrow in arrows if arrow.pair is None)
        paired = {arrow.pair: arrow for arrow in arrows}
        for each in wanted:
            mine, other = paired.get(each), paired.get(each.partner) if each.partner else None
            if mine and other and abs((mine.way / other.way).imag) < 2 * SLACK:
                both = tuple(sorted((mine.drawn, other.drawn), key=str))
                text = f"On the {body}, {both[0].label} and {both[1].label} lie along one line. "
                yield Fault(
                    "missing-reaction",
                    f"{text}{each.source.capitalize()} can push across it too.",
                    both,
                )
            elif mine and other and _is_false_normal(mine, other):
                text = "The normal force is at right angles to the surface"
                yield Fault(
                    "impossible-reaction",
                    f"{mine.drawn.label} on the {body} cannot point that way. {text}, even on a slope.",
                    (mine.drawn,),
                )
            elif not (mine or each.is_optional):
                yield self._missing(each, bool(other))

    def _is_on_line(self, arrow: Labelled, each: Expected) -> bool:
        """Tell whether an arrow is on a force's line of action. On a guided block, any line will do."""
        if each.spot is None or each.body.slides:
            return True
        away = self._cut.spots[arrow.drawn.body][arrow.drawn.point].at - each.spot.at
        way = arrow.way if each.partner else each.way
        return abs((away / way).imag) <= 0.02 * abs(away)

    def _fit(self, arrow: Labelled, each: Expected) -> tuple[float, Fault | None]:
        """Return how badly an arrow stands for a force, and what would then be wrong with it."""
        drawn, kind = arrow.drawn, each.arrow.kind
        if arrow.is_inertial or bool(drawn.sense) == bool(each.spot):
            return _NEVER, None
        where = f"{drawn.label} on the {drawn.body}"

        def fault(cost: float, slip: str, text: str) -> tuple[float, Fault]:
            return cost, Fault(slip, text, (drawn,))

        agrees, is_on_line = arrow.agrees(each), self._is_on_line(arrow, each)
        is_there = not each.spot or each.spot.name == drawn.point
        hint = next((k for k, form in _HINTS.items() if re.fullmatch(form, arrow.name)), "")
        rule = f"A force acts where its source touches the body, and this one's is {each.source}."
        rule = "A weight acts at the centre of mass." if kind == "weight" else rule
        elsewhere = f"{where} is in the wrong place. {rule}"
        if each.is_unknown and arrow.name:
            cost = 0.5 * (not is_there) + 2.5 * each.is_optional + 3 * bool(hint)
            shared = sum(a.name == arrow.name for a in self._arrows) > 1
            cost += 0.3 * (shared != (len(self._bodies_under(each)) > 1))
            if each.partner and is_on_line:
                return cost + 0.1 * (not agrees), None
            if agrees < 0 and is_on_line and isinstance(each.arrow.source, Rope):
                return fault(
                    cost + 1, "pushing-rope", f"{where} pushes, but {each.source} can only pull."
                )
            if agrees and is_on_line:
                return cost, None
            if agrees:
                return fault(cost + 5, "wrong-point", elsewhere)
            if is_there and (can := _CAN_GIVE.get(type(each.arrow.source))):
                return fault(
                    cost + 6, "impossible-reaction", f"{where} cannot point that way. {can}"
                )
            return _NEVER, None
        if each.is_unknown or each.arrow.size == 0 and hint != "weight":
            if (
                not (arrow.size is not None and agrees and is_there and each.is_unknown)
                or each.is_optional
            ):
                return _NEVER, None
            text = (
                f"{where} is a guess. What {each.source} exerts is unknown, so give it a new name."
            )
            return (
                (9, self._foreign(arrow, each))
                if self._owner(arrow)
                else fault(9, "assumed-size", text)
            )
        sign = 1 if arrow.size is None else self._ratio(arrow.size, each.arrow.size * each.scale)
        if arrow.size is not None and not sign:
            if not (agrees and is_on_line) or self._owner(arrow):
                return _NEVER, None
            return fault(
                8 - is_there, "wrong-size", f"{where} is not the size of what {each.source} exerts."
            )
        if arrow.name and hint != kind and not (agrees and is_on_line and not hint):
            return _NEVER, None
        cost = 0.5 * (not is_there) + (arrow.size is None and hint != kind)
        if agrees * sign < 1:
            slip = f"{kind}-direction" if kind in _HINTS else "wrong-direction"
            return fault(
                cost + 2,
                slip,
                f"{where} points the wrong way. {_RULES.get(kind, 'Look at the drawing again.')}",
            )
        return (cost, None) if is_on_line else fault(cost + 2, "wrong-point", elsewhere)

    def _bodies_under(self, each: Expected) -> set[str]:
        return {other.body.name for other in self._cut.expected if other.arrow is each.arrow}

    def _owner(self, arrow: Labelled) -> str:
        """Return the other body on which a load of this size acts, if none does on this one."""
        owners = [
            body.name
            for body in self._cut.model.assembly.bodies
            for load in body.loads
            if arrow.size is not None
            and load.kind != "constraint"
            and self._ratio(arrow.size, load.size)
        ]
        return owners[0] if owners and arrow.drawn.body not in owners else ""

    def _foreign(self, arrow: Labelled, through: Expected | None) -> Fault:
        drawn = arrow.drawn
        text = f"{drawn.label} acts on the {self._owner(arrow)}, and not on the {drawn.body}."
        if through:
            text += f" What the {drawn.body} feels there is {through.source}, whose force is still unknown."
        return Fault("not-touching", text, (drawn,))

    def _stray(self, arrow: Labelled, wanted: Sequence[Expected]) -> Fault:
        """Say why an arrow stands for nothing."""
        drawn, where = arrow.drawn, f"{arrow.drawn.label} on the {arrow.drawn.body}"

        def fault(slip: str, text: str) -> Fault:
            return Fault(slip, text, (drawn,))

        if arrow.is_inertial:
            text = "is what the forces cause, and nothing exerts it. It belongs in the equation, not here."
            return fault("ma-as-force", f"{where} {text}")
        if self._owner(arrow):
            return self._foreign(arrow, None)
        loads = [
            e
            for e in wanted
            if arrow.size is not None and not e.is_unknown and self._ratio(arrow.size, e.arrow.size)
        ]
        if loads and bool(loads[0].spot) == bool(drawn.sense):
            what = "a force, and not a torque" if drawn.sense else "a torque, and not a force"
            return fault("force-for-torque", f"{where} is {what}.")
        if loads:
            return fault("drawn-twice", f"{where} is drawn twice.")
        if re.fullmatch(_HINTS["weight"], arrow.name) and not any(
            e.arrow.kind == "weight" for e in wanted
        ):
            return fault(
                "not-touching", f"Leave out {where}: gravity plays no part in this question."
            )
        if arrow.size is not None:
            text = "Draw each load once and whole, where it acts. Its components and moments come later."
            return fault("not-touching", f"Nothing exerts {where}. {text}")
        joints = [
            e
            for e in wanted
            if e.is_unknown and (e.spot.name == drawn.point if e.spot else drawn.sense)
        ]
        joints += [
            e for e in wanted if isinstance(e.arrow.source, Guide if not drawn.sense else Pin)
        ]
        if joints and (can := _CAN_GIVE.get(type(joints[0].arrow.source))):
            return fault("impossible-reaction", f"Nothing gives {where}. {can}")
        text = "Apart from gravity, only what touches a body can push, pull or turn it."
        return fault("not-touching", f"Nothing exerts {where}. {text}")

    def _missing(self, each: Expected, has_one: bool) -> Fault:
        body, kind = each.body.name, each.arrow.kind
        at = f" at {each.spot.name}" if each.spot else ""
        place = (body, each.spot.name if each.spot else "")
        if kind == "weight":
            return Fault("missing-weight", f"The {body}'s weight is missing.", place=place)
        if has_one:
            text = f"On the {body}, {each.source}{at} can push in two directions, so it needs two arrows."
        elif each.is_unknown:
            text = f"The {body} was cut from {each.source}{at}, whose reaction is missing."
        else:
            text = f"On the {body}, {each.source}{at} has no arrow."
        return Fault("missing-reaction" if each.is_unknown else "missing-load", text, place=place)

    def _across(self) -> Iterator[Fault]:
        """Yield the faults of naming, and those against the third law."""
        named = [each for each in self._arrows if each.name and each.pair]
        for one, other in combinations(named, 2):
            assert one.pair and other.pair
            both, first, second = (one.drawn, other.drawn), one.pair, other.pair
            labels = " and ".join(dict.fromkeys(each.label for each in both))
            bodies = f"the {first.body.name} and the {second.body.name}"
            is_joint = (
                first.arrow.source is second.arrow.source
                and first.partner
                and first.body is not second.body
            )
            is_same_force = first.arrow is second.arrow and bool(first.spot) == bool(second.spot)
            if is_joint:  # a pin's components pair off by their directions
                is_same_force = abs((one.way / other.way).imag) < SLACK
            if one.name == other.name and not is_same_force:
                text = f"{labels} stands for two things that need not be equal. Give each its own name."
                yield Fault("same-name", text, both)
            elif (
                is_same_force
                and first.body is not second.body
                and not isinstance(first.arrow.source, Rope)
            ):
                is_opposite = (
                    (one.way / other.way).real < 0
                    if is_joint
                    else one.agrees(first) * other.agrees(second) >= 0
                )
                if not is_opposite:
                    text = f"{labels} points the same way on {bodies}. The third law makes them opposite."
                    yield Fault("third-law", text, both)
            if is_same_force and first.is_unknown and not are_mirrored(one.name, other.name):
                yield Fault(
                    "two-names",
                    f"{labels} are one force, felt by {bodies}. Give it one name on both.",
                    both,
                )
        for one in (each for each in named if each.pair and each.pair.partner):
            assert one.pair
            others = [
                a
                for a in named
                if a.pair
                and a.pair.arrow.source is one.pair.arrow.source
                and a.pair.body is not one.pair.body
            ]
            if len(others) == 2 and all(abs((one.way / a.way).imag) >= SLACK for a in others):
                text = (
                    f"Give {one.pair.source} the same two components on both bodies, but reversed."
                )
                yield Fault("third-law", text)


_RULES = {
    "weight": "A weight points straight down.",
    "spring": "A spring pulls back towards where it is relaxed.",
    "damper": "Damping opposes the motion.",
}


def _is_false_normal(arrow: Labelled, other: Labelled) -> bool:
    """Tell whether an arrow is named as a surface's normal force, but is askew to its friction."""
    return (
        isinstance(arrow.pair and arrow.pair.arrow.source, Rolling)
        and bool(re.fullmatch(r"N(_?[A-Z\d])?|F_?[Nn]", arrow.name))
        and abs((arrow.way / other.way).real) > 2 * SLACK
    )


def are_mirrored(one: str, other: str) -> bool:
    """Tell whether two names are the same, or a pair such as F_12 and F_21."""
    (head, _, tail), (other_head, _, other_tail) = (
        re.sub(r"^(\w)_?", r"\1_", name).partition("_") for name in (one, other)
    )
    return head == other_head and other_tail in (tail, tail[::-1])
