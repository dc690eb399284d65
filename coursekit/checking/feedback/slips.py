"""Make every usual slip in a formula, alone and in pairs, and see what comes out."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, permutations, product
from typing import Any

import numpy as np
import sympy as sp

from coursekit.checking.feedback.comparison import Comparison, Finding
from coursekit.checking.reading.vocabulary import pretty
from coursekit.modelling.notation import is_leaf, leaves, name_of

MAX_SLIPS = 350  # their pairs must stay quick
UNIT_SLIPS = {
    180 / math.pi: ("degrees", "This is off by 180/π: degrees and radians are mixed up."),
    2 * math.pi: (
        "hertz",
        "This is off by 2π: cycles and radians are mixed up, as in Hz and rad/s.",
    ),
    60 / (2 * math.pi): ("rpm", "This is off by 60/2π: rev/min and rad/s are mixed up."),
}
TWO_SLIPS = "There are two slips. "
SQUARED = ("square-root", "This is the square of what is asked for. A square root is missing.")
ROOTED = ("square-root", "This has one square root too many.")
INVERTED = ("inverted-ratio", "This is upside down.")
SWAPPED = ("sine-cosine", "Sine and cosine have changed places. Where is the angle measured from?")

Site = tuple[int, ...]  # the step of a calculation, and then the way down its tree
Known = Mapping[str, Any]  # each quantity's values at the sample points
Calculation = Sequence[tuple[str, sp.Expr]]  # named steps; the last gives the result
_NUMPY: dict[str, Any] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "exp", "log", "sign", "tanh")},
    **{"asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "Abs": np.abs, "Pow": np.power},
    "Add": lambda *terms: reduce(operator.add, terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
}


@dataclass(frozen=True)
class Slip:
    """A change to some places in a calculation, from each one's value and the data."""

    sites: tuple[Site, ...]
    change: Callable[[Any, Known], Any]
    finding: Finding
    is_common: bool = True


def _times(sites: Sequence[Site], factor: float, finding: Finding, is_common: bool = True) -> Slip:
    return Slip(tuple(sites), lambda value, *_: value * factor, finding, is_common)


def _raised(sites: Sequence[Site], power: float, finding: Finding, is_common: bool = True) -> Slip:
    return Slip(tuple(sites), lambda value, *_: value**power, finding, is_common)


def _scaled(site: Site, powers: Mapping[str, int], finding: Finding) -> Slip:
    def change(value: Any, known: Known) -> Any:
        return value * math.prod(known[name] ** power for name, power in powers.items())

    return Slip((site,), change, finding, False)


def _nodes(node: sp.Expr, site: Site) -> Iterator[tuple[Site, sp.Expr]]:
    yield site, node
    for i, part in enumerate(() if is_leaf(node) else node.args):
        yield from _nodes(part, (*site, i))


def slips_in(expr: sp.Expr, pair: Comparison, step: int = 0, is_exact: bool = True) -> list[Slip]:
    """List the slips that might be made in `expr`, the likeliest first. `pair` names the parts.

    A formula that is compared exactly can be tried with many more than a single number can.
    """
    nodes = dict(_nodes(expr, (step,)))
    found = [
        *(() if pair.is_equation else _in_the_whole((step,))),
        *_in_angles(nodes),
        *_in_terms(nodes, pair, is_exact),
        *_in_symbols(nodes, pair),
    ]
    return sorted(found, key=lambda slip: not slip.is_common)[:MAX_SLIPS]


def _in_the_whole(site: Site) -> Iterator[Slip]:
    yield _times([site], -1, ("wrong-sign", "The sign of the whole is wrong."))
    for (size, finding), power in product(UNIT_SLIPS.items(), (1, -1)):
        yield _times([site], size**power, finding)
    for root, finding in ((2.0, SQUARED), (0.5, ROOTED), (-1, INVERTED)):
        yield Slip((site,), lambda value, _, p=root: np.sign(value) * abs(value) ** p, finding)  # type: ignore[misc]
    for size in (2, 1 / 2, 4, 1 / 4, 2**0.5, 2**-0.5):
        finding = ("wrong-factor", "This is off by a simple numerical factor.")
        yield _times([site], size, finding, size in (2, 1 / 2))
    for size in (60, 1 / 60):
        yield _times(
            [site], size, ("minutes", "This is off by 60: minutes and seconds are mixed up."), False
        )


def _in_angles(nodes: Mapping[Site, sp.Expr]) -> Iterator[Slip]:
    trig = {site: node for site, node in nodes.items() if isinstance(node, sp.sin | sp.cos)}
    if not trig:
        return
    in_degrees = ("degrees", "An angle is in degrees where radians are needed, or the other way.")
    for size in (180 / math.pi, math.pi / 180):
        yield _times([(*site, 0) for site in trig], size, in_degrees)
    for sites in dict.fromkeys([tuple(trig), *((site,) for site in trig)]):
        angles = tuple((*site, 0) for site in sites)
        yield Slip(angles, lambda angle, *_: np.pi / 2 - angle, SWAPPED)
    for site in trig:
        yield _raised([site], 0, ("missing-factor", "A sine or a cosine is missing."), False)


def _in_terms(nodes: Mapping[Site, sp.Expr], pair: Comparison, is_exact: bool) -> Iterator[Slip]:
    units = {name: v.unit for name, v in pair.variables.items() if name in pair.ours.names}
    gains = sorted(name for name, unit in units.items() if unit in ("", "m")) if is_exact else []
    for site, node in nodes.items():
        if node.is_Pow and node.base.is_Add and abs(node.exp) in (2, sp.S.Half):
            what = "square" if abs(node.exp) == 2 else "square root"
            yield _raised(
                [site], float(1 / abs(node.exp)), ("wrong-power", f"A {what} is missing.")
            )
        if node.is_Mul and (turns := node.as_powers_dict()[sp.pi]):
            finding = ("hertz", "A factor of 2π is missing: cycles and radians are mixed up.")
            yield _times([site], (2 * math.pi) ** -float(turns), finding)
        if node.is_Add and site[:-1] in nodes and nodes[site[:-1]].is_Mul:
            yield _raised([site], 0, ("missing-factor", "A whole factor is missing."), False)
        for i, term in enumerate(node.args if node.is_Add else ()):
            at, name = (*site, i), pair.term_name([term])
            yield _times([at], 0, ("missing-term", f"Something is missing: look for {name}."))
            yield _times([at], -1, ("wrong-sign", f"Check the sign of {name}."))
            for size in (2, 1 / 2, 4, 1 / 4, 3, 1 / 3) if is_exact else (2, 1 / 2):
                yield _times([at], size, ("wrong-factor", f"Check the number in {name}."), False)
            for gain, power in product(gains if len(site) == 1 else (), (1, -1, 2, -2)):
                finding = ("wrong-power", f"Check the power of {pretty(gain)} in {name}.")
                yield _scaled(at, {gain: power}, finding)
            for a, b in permutations(set(gains) & set(map(name_of, leaves(term))), 2):
                finding = ("wrong-power", f"Check the power of the ratio in {name}.")
                yield from (_scaled(at, {a: power, b: -power}, finding) for power in (1, 2, 4))


def _in_symbols(nodes: Mapping[Site, sp.Expr], pair: Comparison) -> Iterator[Slip]:
    places: dict[str, dict[Site, float]] = defaultdict(dict)  # with the power that each has there
    for site, node in nodes.items():
        above = nodes.get(site[:-1])
        if is_leaf(node) and not any(nodes[site[:i]].is_Function for i in range(1, len(site))):
            is_raised = above is not None and above.is_Pow and above.exp.is_Number
            places[name_of(node)][site] = abs(float(above.exp)) if is_raised else 1  # type: ignore[union-attr]
    for a, b in combinations(sorted(places.keys() & pair.variables.keys()), 2):
        squares = tuple(site for name in (a, b) for site in places[name] if places[name][site] == 2)
        if pair.variables[a].unit != pair.variables[b].unit:
            continue
        text = f"The ratio of {pretty(a)} to {pretty(b)} is upside down."
        yield _raised([*places[a], *places[b]], -1, ("inverted-ratio", text), False)
        if squares:
            text = f"Check the power of the ratio of {pretty(a)} to {pretty(b)}."
            yield _raised(squares, 0.5, ("wrong-power", text), False)
    for name, powers in sorted(places.items()):
        called, unit = pair.called(name), getattr(pair.variables.get(name), "unit", None)
        power = ("wrong-power", f"Check the power of {called}.")
        squares = tuple(site for site in powers if powers[site] == 2)
        for sites in dict.fromkeys([squares, *((site,) for site in squares)] if squares else ()):
            yield _raised(sites, 0.5, power)
        upside_down = ("inverted-ratio", f"Look at how {called} enters: it is upside down.")
        for sites in dict.fromkeys([tuple(powers), *((site,) for site in powers)]):
            is_all = len(sites) == len(powers)
            yield _raised(sites, -1, upside_down, is_all and unit == "")
            yield _raised(
                sites, 0, ("missing-factor", f"A factor is missing: look for {called}."), is_all
            )
            yield _raised(sites, 2, power, is_all and unit == "")
        if len(powers) > 1:
            yield _times(list(powers), 0, ("missing-term", f"Nothing in it depends on {called}."))
            yield _times(list(powers), -1, ("wrong-sign", f"Check the sign of {called}."), False)
        for size in (2, 1 / 2) if unit in ("m", "mm") else ():
            finding = (
                "wrong-factor",
                f"It has twice or half {called}, as with a diameter for a radius.",
            )
            yield _times(list(powers), size, finding)


def outcomes(calculation: Calculation, known: Known, tries: Sequence[Sequence[Slip]]) -> Any:
    """Return the result at each sample point, in a row for each set of slips. It may be NaN."""
    rows: dict[Site, dict[int, tuple[Slip, list[int]]]] = defaultdict(dict)
    for row, slips in enumerate(tries):
        for slip in slips:
            for site in slip.sites:
                rows[site].setdefault(id(slip), (slip, []))[1].append(row)
    shape, values = (len(tries), len(next(iter(known.values()), [0]))), dict(known)

    def value(node: sp.Expr, site: Site) -> Any:
        parts = [value(p, (*site, i)) for i, p in enumerate(() if is_leaf(node) else node.args)]
        if parts:
            result = _NUMPY.get(type(node).__name__, lambda *_: np.nan)(*parts)
        else:
            result = values.get(name_of(node), np.nan) if is_leaf(node) else complex(node).real
        result = np.array(np.broadcast_to(result, shape), dtype=float)
        for slip, chosen in rows.get(site, {}).values():
            result[chosen] = slip.change(result[chosen], known)
        return result

    with np.errstate(all="ignore"):
        for step, (name, expr) in enumerate(calculation):
            values[name] = value(expr, (step,))
    return values[calculation[-1][0]]


def pairs(slips: Sequence[Slip]) -> list[tuple[Slip, ...]]:
    """Return every two of the slips, the likeliest first."""
    return sorted(combinations(slips, 2), key=lambda two: -two[0].is_common - two[1].is_common)


def told(slips: Sequence[Slip]) -> Finding:
    """Return what to say of one slip, or of two at once."""
    sentences = " ".join(dict.fromkeys(slip.finding[1] for slip in slips))
    return slips[0].finding[0], (TWO_SLIPS if len(slips) > 1 else "") + sentences


def at_samples(points: Sequence[Mapping[str, Any]]) -> Known:
    """Return each quantity's values at the points, as an array."""
    return {name: np.array([float(point[name]) for point in points]) for name in points[0]}


def one_or_two_slips(pair: Comparison) -> Finding | None:
    """Find the slip, or the two, that turn the reference into a wrong formula."""
    known = at_samples([point for point, _ in pair.samples])
    wanted = np.array([float(target) for _, target in pair.samples])
    forms = dict.fromkeys([sp.Add(*pair.terms), pair.ours.expr][:: 1 if pair.is_equation else -1])
    listed = {form: slips_in(form, pair) for form in forms}
    for count, form in product((1, 2), forms):
        tries = [(), *(pairs(listed[form]) if count == 2 else zip(listed[form], strict=True))]
        misses = np.abs(outcomes([("", form)], known, tries) - wanted)
        if (fits := (misses < 1e-9 * misses[0]).all(axis=1)).any():
            return told(tries[int(fits.argmax())])
    return None
