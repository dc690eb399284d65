"""Refuse a motion that jumps. Its derivative holds an impulse, which SymPy drops from a Piecewise."""

from collections.abc import Callable, Mapping

import numpy as np
import sympy as sp

from coursekit.errors import SimulationError
from coursekit.modelling.elements import Shaft
from coursekit.modelling.model import Model
from coursekit.simulation.compiled import Compiled, compiled

_SWITCHES = (sp.Piecewise, sp.Heaviside, sp.sign, sp.floor, sp.ceiling, sp.frac, sp.Mod)
SMALLEST = 1e-3  # of a quantity's size; a smaller jump is the rounding of a typed constant


def unbroken_quantities(model: Model) -> dict[tuple[str, int], sp.Expr]:
    """Return, by their names in words, what has a switch in it and yet must be continuous."""
    code, found = compiled(model), list[tuple[str, sp.Expr]]()
    found += [(f'what "{e.name}" acts on', e.on) for e in model.elements if isinstance(e, Shaft)]
    if assembly := model.assembly:
        places = assembly.layout.coordinates
        found += [(v.name, value) for v, value in model.outputs.items() if v.symbol in places]
        found += assembly.given_motions
    found = [(words, code.by_name(each)) for words, each in found if each.has(*_SWITCHES)]
    for gap in (gap for gap in code.constraints if gap.has(*_SWITCHES)):
        found += [("a constraint", gap), ("a constraint's speed", code.rate(gap))]
    if model.kinetic.has(*_SWITCHES):
        kinetic = code.plain(model.kinetic)
        found += [("a speed", kinetic.diff(code.plain(speed))) for speed in code.speeds]
    return {(words, i): each for i, (words, each) in enumerate(found)}


def jump_guard(
    code: Compiled, quantities: Mapping[tuple[str, int], sp.Expr]
) -> Callable[[list[float], float], None]:
    """Return a function that looks at the quantities on both sides of a switch."""
    if not quantities:
        return lambda *_: None
    values, n = code.generate(list(quantities.values()), "numpy"), code.n

    def refuse_a_jump(point: list[float], t_end: float) -> None:
        time, *rest = point
        shifts = t_end * np.array([-1e-9, 1e-9, -1e-8, 1e-8, -1e-2, 1e-2])
        places = [q + v * shifts for q, v in zip(rest[:n], rest[n : 2 * n], strict=True)]
        seen = np.broadcast_arrays(shifts, *values(time + shifts, *places, *rest[n:]))[1:]
        for (words, _), each in zip(quantities, seen, strict=True):
            near, wider = abs(each[1] - each[0]), abs(each[3] - each[2])
            if near > max(wider / 2, SMALLEST * np.nanmax(np.abs(each)), 1e-12):
                raise SimulationError(
                    f"At t = {time:.4g} s {words} jumps, which would take an infinite force. "
                    "Round off the jump or the corner in the motion that you gave."
                )

    return refuse_a_jump
