"""Build the machine that a plan describes, with plausible data and a few sentences about it."""

import math
from typing import Any

import sympy as sp
from sympy.physics.vector import dynamicsymbols

from coursekit.checking.practice.plans import Dice, Plan
from coursekit.modelling.bodies import Body, Ground
from coursekit.modelling.joints import Guide, Pin, Rod, Rolling, Slot
from coursekit.modelling.loads import Damper, Force, Gravity, Spring, Torque
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Trial
from coursekit.modelling.notation import latex
from coursekit.modelling.quantities import Parameter, Requirement, Variable
from coursekit.modelling.transmissions import Cam, Gears, Pulley, Rack, Rope, Screw

G = 9.81
SLOPE = math.radians(25)  # as drawn
_SENSE = {1: "anticlockwise", -1: "clockwise"}
_STEPS = (1.0, 1.2, 1.5, 1.8, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0)
_ENDS = {  # the name of the last wheel, and of what it moves
    "rack": ("pinion", "rack"),
    "lifting rack": ("pinion", "rack"),
    "hoist": ("drum", "load"),
    "cart": ("drum", "cart"),
    "slope": ("drum", "block"),
    "tackle": ("drum", "pulley"),
    "roller": ("drum", "roller"),
    "slope roller": ("drum", "roller"),
    "screw": ("screw", "carriage"),
    "yoke": ("crank", "yoke"),
    "upright yoke": ("crank", "yoke"),
    "cam": ("cam", "follower"),
    "crank": ("crank", "slider"),
    "": ("output", ""),
}
_GEOMETRY = {
    "pinion": "The rack moves as far as the pinion's teeth do.",
    "drum": "The rope's end moves as far as the drum's rim does.",
    "tackle": "Both lengths of rope shorten as the pulley rises, so it rises by half of what the drum "
    "winds in. It rolls up the fixed length.",
    "roller": "The axle moves as far as the drum's rim does, and a rolling rim moves as far as its axle.",
    "screw": r"A turn is $2\pi$ radians, and moves the carriage by the lead.",
    "yoke": "The yoke follows the pin's level motion, and the slot takes up the rest.",
    "upright yoke": "The yoke follows the pin's rise and fall, and the slot takes up the rest.",
    "cam": "The face rises as far as the disc's centre does.",
    "crank": "Add the level parts of the crank and of the rod. Pythagoras gives the rod's.",
}
_GEOMETRY["slope roller"] = _GEOMETRY["roller"]


def rounded_up(value: float) -> float:
    """Return the next round number, such as 1.5 or 400."""
    power = math.floor(math.log10(value) + 1e-9)
    return next(
        float(f"{step}e{power}") for step in _STEPS if step * 10.0**power > value * 0.999999
    )


class Machine:
    """The `model`, its `sentences`, and the `state` in which its number is asked for.

    The data is in proportion: each load is a fair share of what it takes to speed the machine up.
    """

    def __init__(self, plan: Plan, dice: Dice) -> None:
        self._plan, self._pick = plan, dice.pick
        self._parameters: list[Parameter] = []
        self._bodies: list[Body] = []
        self._joints: list[Any] = []
        self._loads: list[Any] = []
        self._coordinates: list[Variable] = []
        self._more: dict[str, Any] = {}
        self._gains: list[float] = []  # of each coordinate, at most, for each radian of the motor
        self._weight = 0.0  # along the last coordinate
        self._along: Any = (1, 0)
        self.sentences: list[str] = []
        self.geometry: list[str] = []  # the reason for each constraint
        self._wheels()
        if plan.end:
            self._end()
        self._drive()
        self.pose = {self.angle.func.__name__: self.state[0] if self.is_varying else 0.0}
        self.model = Mechanism(
            f"{(_ENDS[plan.end][1] or 'wheel').capitalize()} drive",
            parameters=self._parameters,
            bodies=self._bodies,
            joints=self._joints,
            loads=self._loads,
            variables=self._coordinates,
            free=[self.angle],
            trial=Trial(t_end=0.3, initial=self.pose),
            **self._more,
        )

    @property
    def asked_for(self) -> list[str]:
        """The coordinates whose constraints a student should give. A light rod's angle is a means."""
        return [q.name for q in self._coordinates if q.description != "rod's angle"]

    @property
    def is_varying(self) -> bool:
        """Whether the ratio of speeds changes with the position."""
        return self._plan.end in ("yoke", "upright yoke", "cam", "crank")

    def _given(self, name: str, unit: str, description: str, value: float) -> sp.Symbol:
        symbol = sp.Symbol(name, **{"real" if name[0] in "Ft" else "positive": True})
        self._parameters.append(Parameter(symbol, unit, description, value))
        return symbol

    def _value(self, symbol: sp.Symbol) -> Any:
        return next(each.default for each in self._parameters if each.symbol == symbol)

    def _radius(self, what: str, value: float, letter: str = "r") -> sp.Symbol:
        count = sum(each.name.startswith("r") for each in self._parameters)
        name = f"r_{count + 1}" if letter == "r" and self._plan.stages else letter
        return self._given(name, "m", what, round(value, 4))

    def _wheels(self) -> None:
        """Add the motor's wheel, and each stage with the wheel that it drives."""
        stages, end = self._plan.stages, self._plan.end
        names = [*("input", "middle wheel")[: len(stages)], _ENDS[end][0]]
        names = [f"{name} wheel" if name in ("input", "output") else name for name in names]
        self._sense, self._size = 1, self._pick((0.08, 0.1, 0.12, 0.15))
        self._throw: Any = None
        if end in ("yoke", "upright yoke", "crank"):
            self._throw = self._given("e", "m", "crank radius", round(1.6 * self._size, 4))
        across: Any = sp.S.Zero
        for place, name in enumerate(names):
            tag = f"_{place + 1}" if stages else ""
            is_last, stage = place == len(stages), stages[place - 1] if place else ""
            if stage:
                small = self._radius(
                    f"{names[place - 1]}'s driving radius", self._size * self._pick((0.4, 0.5, 0.6))
                )
                large = self._radius(f"{name}'s driven radius", self._size)
                across += (small + large) * (1 if stage == "gears" else sp.Rational(7, 4))
                self._sense *= -1 if stage == "gears" else 1
            angle = dynamicsymbols(f"theta{tag}")
            inertia = rounded_up(
                self._pick((1, 2, 3)) * self._size**2 * (0.2 if stages and not place else 1)
            )
            points = {"O": (0, 0), "P": self._crank_pin()} if is_last and self._throw else {}
            J = self._given(f"J{tag}", "kg m^2", f"{name}'s inertia", inertia)
            wheel = Body(name, inertia=J, points=points, angle=self._sense * angle)
            self._hub = Ground({"O": (across, 0)})["O"]
            self._joints.append(Pin("OQS"[place], self._hub, wheel.origin))
            self._coordinates.append(Variable(angle, "rad", f"{name}'s angle"))
            turns = f"by ${latex(angle)}$, {_SENSE[self._sense]}"
            if not stage:
                self.angle, self._gains = angle, [1.0]
                self.sentences.append(rf"A motor's torque $\tau$ turns the {name} {turns}.")
            else:
                ends, radii = (
                    (self._bodies[-1].origin, wheel.origin),
                    f"${latex(small)}$ and ${latex(large)}$",
                )
                force = f"{'F' if stage == 'gears' else 'T'}_{place}"
                if stage == "gears":
                    self._joints.append(
                        Gears(
                            f"mesh {place}",
                            *ends,
                            (small, large),
                            force=sp.Symbol(force, real=True),
                        )
                    )
                    self.sentences.append(
                        f"Through gears of radii {radii}, that turns the {name} {turns}."
                    )
                else:  # the side that a positive motion pulls tight
                    path = [
                        Pulley(end, r, self._sense > 0)
                        for end, r in zip(ends, (small, large), strict=True)
                    ]
                    self._joints.append(
                        Rope(f"belt {place}", path, force=sp.Symbol(force, real=True))
                    )
                    self.sentences.append(
                        f"Through a belt on pulleys of radii {radii}, that turns the {name} {turns}. "
                        "Only the belt's tight side is drawn: take the other's tension as zero."
                    )
                before = latex(small * self._coordinates[-2].symbol)
                self.geometry.append(
                    f"The {stage} give{'s' * (stage == 'belt')} ${before} = {latex(large * angle)}$."
                )
                self._gains.append(self._gains[-1] * self._value(small) / self._value(large))
            self._bodies.append(wheel)

    def _crank_pin(self) -> tuple[Any, Any]:
        return (0, -self._throw) if self._plan.end == "upright yoke" else (self._throw, 0)

    def _end(self) -> None:
        """Add what the last wheel moves. It moves the positive way when the motor does."""
        end, wheel, self._name = self._plan.end, self._bodies[-1], _ENDS[self._plan.end][1]
        self._x = dynamicsymbols("x")
        mass = self._pick((0.5, 0.8, 1.2, 2.0) if self.is_varying else (2.0, 3.0, 5.0, 8.0, 12.0))
        self._m = self._given(
            "m", "kg", f"{self._name}'s mass", mass * (5 if end == "screw" else 1)
        )
        build = (
            self._pull
            if _ENDS[end][0] == "drum"
            else self._swing
            if self.is_varying
            else self._push
        )
        self._gains.append(self._gains[-1] * build(wheel))
        self.geometry.append(_GEOMETRY[_ENDS[end][0] if end not in _GEOMETRY else end])
        self._coordinates.append(Variable(self._x, "m", f"{self._name}'s position"))
        if self._weight or "roller" in end:
            self._loads.append(Gravity(self._given("g", "m/s^2", "gravity", G)))

    def _guided(self, at: tuple[Any, Any], along: Any, body: Body | None = None) -> Body:
        """Add a body that slides from a place, which is measured from the last wheel's axis."""
        body, self._along = body or Body(self._name, self._m), along
        start = Ground({"G": (self._hub.at[0] + at[0], at[1])})["G"]
        normal = sp.Symbol("N", real=True)
        self._joints.append(Guide("guide", start, body.origin, along, self._x, force=normal))
        self._bodies.append(body)
        return body

    def _push(self, wheel: Body) -> float:
        """Add a rack or a screw's carriage, and return how far it moves for each radian."""
        end, sense, force = self._plan.end, self._sense, sp.Symbol("F_t", real=True)
        if end == "screw":
            lead = self._given("p", "m", "screw's lead", self._pick((0.02, 0.025, 0.04, 0.05)))
            radii = [each.symbol for each in self._parameters if each.name.startswith("r")]
            carriage = self._guided((2.5 * radii[-1] if radii else 20 * lead, 0), (1, 0))
            self._joints.append(Screw("S", wheel, carriage, lead, (sense, 0), force=force))
            self.sentences.append(
                "The screw is seen end on, and its thread has no friction. Each turn moves a carriage "
                "to the right by the lead $p$, and the carriage's position is $x$."
            )
            return float(self._value(lead) / (2 * math.pi))
        radius = self._radius("pinion's radius", self._size * (0.55 if self._plan.stages else 0.7))
        is_upright = end == "lifting rack"
        side = (sense, 0) if is_upright else (0, -sense)
        rack = self._guided((side[0] * radius, side[1] * radius), (0, 1) if is_upright else (1, 0))
        self._joints.append(Rack("rack mesh", wheel, rack, radius, side, force=force))
        self._weight = self._value(self._m) * G * is_upright
        moves = "lift an upright rack by $x$" if is_upright else "move a rack to the right by $x$"
        self.sentences.append(f"The pinion's teeth, at the radius ${latex(radius)}$, {moves}.")
        return float(self._value(radius))

    def _pull(self, drum: Body) -> float:
        """Add what a drum's rope pulls, and return how far it moves for each radian."""
        end, sense, m = self._plan.end, self._sense, self._value(self._m)
        r = self._radius("drum's radius", self._size * (0.55 if self._plan.stages else 0.7))
        reach = r * (sp.Rational(9, 2) if self._plan.stages else 3)
        winds = f"The drum winds in a rope at the radius ${latex(r)}$"
        tension, gain = sp.Symbol("T", real=True), self._value(r)
        if end == "hoist":
            path: list[Any] = [self._guided((sense * r, -reach), (0, 1))]
            self._weight = m * G
            self.sentences.append(f"{winds}, and so lifts a load by $x$.")
        elif end == "tackle":
            return self._tackle(drum, r, winds)
        else:
            tilt = (
                self._given("alpha", "rad", "slope", round(SLOPE, 2))
                if "slope" in end
                else sp.S.Zero
            )
            towards = sp.pi - tilt  # the load is on the right, and the rope leaves along its track
            cos, sin = sp.cos(towards), sp.sin(towards)
            at = (sense * r * sin - reach * cos, -sense * r * cos - reach * sin)
            self._weight = m * G * math.sin(self._value(tilt)) if tilt else 0.0
            where = r"up a slope of angle $\alpha$" if tilt else "to the left along a level track"
            if "roller" not in end:
                path = [self._guided(at, towards)]
                self.sentences.append(
                    f"{winds}, and so pulls a {self._name} by $x$ {where}, with no friction."
                )
            else:
                path = [self._roller(at, towards, gain)]
                self.sentences.append(
                    f"{winds}. It pulls on the axle of a roller, which rolls by $x$ {where} without "
                    r"slipping, and turns anticlockwise by $\phi$."
                )
        self._joints.append(Rope("rope", [*path, Pulley(drum, r, sense < 0)], force=tension))
        return float(gain)

    def _roller(self, at: tuple[Any, Any], towards: sp.Expr, size: float) -> Body:
        R = self._given("R", "m", "roller's radius", round(1.2 * size, 4))
        inertia = float(f"{0.5 * self._value(self._m) * self._value(R) ** 2:.2g}")
        phi, track = dynamicsymbols("phi"), towards - sp.pi
        roller = Body(
            "roller", self._m, self._given("J_r", "kg m^2", "roller's inertia", inertia), angle=phi
        )
        below = (self._hub.at[0] + at[0] + R * sp.sin(track), at[1] - R * sp.cos(track))
        self._joints.append(Rolling("C", Ground({"C": below}), roller, R, track, -self._x))
        self._bodies.append(roller)
        self._along = towards
        self._coordinates.append(Variable(phi, "rad", "roller's angle"))
        return roller

    def _tackle(self, drum: Body, r: sp.Symbol, winds: str) -> float:
        """Hang a heavy pulley in a loop of the rope."""
        R = self._given("R", "m", "pulley's radius", self._value(r))
        inertia = float(f"{0.5 * self._value(self._m) * self._value(R) ** 2:.2g}")
        phi, normal = dynamicsymbols("phi"), sp.Symbol("N", real=True)
        pulley = Body(
            "pulley", self._m, self._given("J_p", "kg m^2", "pulley's inertia", inertia), angle=-phi
        )
        ground, self._along = Ground({"P": (r + R, -3 * r), "E": (r + 2 * R, r)}), (0, 1)
        path: list[Any] = [ground["E"], Pulley(pulley, R, clockwise=True), Pulley(drum, r)]
        self._bodies.append(pulley)
        self._joints.append(Slot("P", ground, pulley, (0, 1), self._x, force=normal))
        self._joints.append(Rope("rope", path, force=sp.symbols("T_1 T_2", real=True)))
        self._coordinates.append(Variable(phi, "rad", "pulley's angle"))
        self._weight = self._value(self._m) * G
        self.sentences.append(
            f"{winds}. The rope passes under a heavy pulley, on which it does not slip, to a fixed "
            r"end. The pulley rises by $x$, and turns clockwise by $\phi$."
        )
        return float(self._value(r) / 2)

    def _swing(self, wheel: Body) -> float:
        """Add a yoke, a follower or a slider, and return about how far it moves for each radian."""
        end, angle, e = self._plan.end, self._coordinates[-1].symbol, self._throw
        theta, push = f"${latex(angle)}$", sp.Symbol("F_p", real=True)
        self._weight = self._value(self._m) * G * (end in ("cam", "upright yoke"))
        if end == "cam":
            e = self._given("e", "m", "cam's eccentricity", round(0.2 * self._size, 4))
            follower = self._guided((0, 3 * e), (0, 1))
            self._joints.append(Cam("cam", wheel, follower, e * (1 - sp.cos(angle)), force=push))
            self.sentences.append(
                f"The cam is a disc whose centre is $e$ from its axis, and straight below it at {theta} = 0. "
                "It lifts a follower's smooth, flat face by $x$ from there. Neglect the cam's weight."
            )
        elif end == "crank":
            length = self._given("l", "m", "rod's length", round(3 * self._value(e), 4))
            slider, tilt = self._guided((0, 0), (1, 0)), dynamicsymbols("phi")
            self._joints.append(Rod("rod", wheel["P"], slider, length, -tilt, force=push))
            self._coordinates.append(Variable(tilt, "rad", "rod's angle"))
            self._more["requirements"] = [
                Requirement(length > e, "The rod must be longer than the crank.")
            ]
            self.sentences.append(
                f"The crank has the radius $e$, and points to the right at {theta} = 0. A light rod of length $l$ "
                r"joins its pin to a slider at $x$ from the crank's axis. The rod slopes down to it by $\phi$."
            )
        else:
            is_upright = end == "upright yoke"
            along, slot = ((0, 1), (-1, 0)) if is_upright else ((1, 0), (0, 1))
            far = (0, -3 * e / 2) if is_upright else (3 * e / 2, 0)
            yoke = Body("yoke", self._m, points={"G": far, "P": (0, 0)})
            self._guided((0, 0), along, yoke)
            self._joints.append(Slot("P", yoke.origin, wheel["P"], slot, force=push))
            points = "straight down" if is_upright else "to the right"
            self.sentences.append(
                f"The crank's pin is at the radius $e$, {points} at {theta} = 0. "
                "It slides in the smooth slot of a "
                f"yoke. The slot is at $x$ {'above' if is_upright else 'to the right of'} the crank's axis."
            )
        return float(self._value(e))

    def _drive(self) -> None:
        """Add the springs, the dampers and the loads, and a torque that overcomes them."""
        wheels = len(self._plan.stages) + 1
        ends = [
            *zip(self._bodies[:wheels], self._coordinates, strict=False),
            (self._bodies[-1], self._coordinates[-1]),
        ]
        inertias = [
            self._value(body.inertia if i < wheels else body.mass)
            for i, (body, _) in enumerate(ends[: len(self._gains)])
        ]
        inertia = sum(each * gain**2 for each, gain in zip(inertias, self._gains, strict=True))
        self.state = self._pick((0.8, 1.0, 1.2)), self._pick((2.0, 3.0, 4.0, 5.0))
        if self.is_varying:
            self.state = round(self.state[0] * 0.9 / self._gains[wheels - 1], 1), 2 * self.state[1]
        share = inertia * self._pick((8, 12, 16))  # a torque that gives a fair acceleration
        needed, told = share + self._weight * self._gains[-1], []
        if self.is_varying:  # the far end must be turned round at each stroke
            needed += inertias[-1] * self._gains[-1] ** 2 * self._gains[-2] * self.state[1] ** 2
        for kind, place in sorted(self._plan.loads, key=lambda load: load[::-1]):
            (body, q), gain, is_wheel = ends[place], self._gains[place], place < wheels
            tag = (
                f"_{place + 1}"
                if is_wheel and wheels > 1
                else "_t" * (is_wheel and kind == "spring")
            )
            per = {"spring": gain * self.state[0], "damper": gain * self.state[1], "push": 1}[kind]
            size = rounded_up(share * self._pick((0.3, 0.5, 0.8)) / gain / per)
            needed += size * per * gain
            if kind == "spring":
                k = self._given(
                    f"k{tag}", "N m/rad" if is_wheel else "N/m", f"{body.name}'s spring", size
                )
                self._loads.append(Spring(k, along=q.symbol))
                told.append(
                    f"a {'torsion ' * is_wheel}spring ${latex(k)}$ that is relaxed at ${latex(q.symbol)} = 0$"
                )
            elif kind == "damper":
                c = self._given(
                    f"b{tag}" if is_wheel else "c",
                    "N m s/rad" if is_wheel else "N s/m",
                    f"{body.name}'s damping",
                    size,
                )
                self._loads.append(Damper(c, along=q.symbol))
                told.append(
                    f"viscous damping ${latex(c)}$ in its bearing" if is_wheel else "a damper $c$"
                )
            elif is_wheel:
                self._loads.append(
                    Torque(body, -self._sense * self._given("tau_L", "N m", "load torque", size))
                )
                told.append(rf"a load torque $\tau_L$, {_SENSE[-self._sense]}")
            else:
                back = (
                    tuple(-each for each in self._along)
                    if isinstance(self._along, tuple)
                    else self._along + sp.pi
                )
                self._loads.append(
                    Force(body, self._given("F", "N", "resisting force", size), back)
                )
                told.append("a force $F$ towards smaller $x$")
            told[-1] = f"{body.name}\n{told[-1]}"
        for name in dict.fromkeys(each.partition("\n")[0] for each in told):
            own = [each.partition("\n")[2] for each in told if each.startswith(f"{name}\n")]
            self.sentences.append(
                f"On the {name} {'act' if own[1:] else 'acts'} {', and '.join(own)}."
            )
        torque = self._given("tau", "N m", "motor's torque", float(f"{1.1 * needed:.2g}"))
        self._loads.insert(0, Torque(self._bodies[0], torque))
