"""Evaluate a SymPy expression at high precision, with no generated code and bounded work."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy as sp

from coursekit.checking.arithmetic import COARSE, COMPLEX, FINE, REAL, Arithmetic, NoValue
from coursekit.checking.verdict import Undecided
from coursekit.modelling.notation import is_leaf, name_of

MAX_NODES, MAX_DEPTH = 20_000, 60
MAX_POWER, MAX_DIGITS = 100, 400

Values = Mapping[str, Any]
Step = Callable[..., Any]  # takes an arithmetic, and then its arguments

_SMOOTH = "tan cot sec csc exp log sinh cosh tanh coth sech csch re im".split()  # noqa: SIM905
_GROWING = {"exp", "sinh", "cosh", "tanh", "coth", "sech", "csch"}
_KINKED: dict[str, Callable[..., Any]] = {
    **{
        name: lambda context, *args, name=name: getattr(context, name)(*args)
        for name in "asin acos atan acot atan2 asinh acosh atanh sign floor".split()  # noqa: SIM905
    },
    "ceiling": lambda context, x: context.ceil(x),
    "Abs": lambda _, x: abs(x),
    "Min": lambda _, *xs: min(xs),
    "Max": lambda _, *xs: max(xs),
    "Mod": lambda _, a, b: a % b,
    "Heaviside": lambda _, x, middle: middle if x == 0 else int(x > 0),
}
_RELATIONS = {
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Equality": operator.eq,
    "Unequality": operator.ne,
}
_LOGIC: dict[str, Step] = {
    "And": lambda _, *xs: all(xs),
    "Or": lambda _, *xs: any(xs),
    "Not": lambda _, *xs: not xs[0],
}
_NAMED = {
    sp.pi: "pi",
    sp.E: "e",
    sp.I: "j",
    sp.oo: "inf",
    -sp.oo: "ninf",
    sp.zoo: "nan",
    sp.nan: "nan",
}
FUNCTIONS = ("sin", "cos", *_SMOOTH, *_KINKED, *_RELATIONS, *_LOGIC)


class OutOfReach(NoValue):
    """The value at this point is too extreme to trust."""


def audit(expr: sp.Basic, powers: bool = True) -> None:
    """Raise Undecided if `expr` is too large or too deep to work on quickly."""
    stack, count = [(expr, 0)], 0
    while stack:
        node, depth = stack.pop()
        count += 1
        if count > MAX_NODES or depth > MAX_DEPTH:
            raise Undecided("This is too long or too deeply nested to check. Simplify it first.")
        if powers and node.is_Pow and node.exp.is_Number and abs(node.exp) > MAX_POWER:
            raise Undecided(f"Powers above {MAX_POWER} are too large to check.")
        if node.is_Rational and max(abs(node.p), node.q).bit_length() > MAX_DIGITS * 3.33:
            raise Undecided(f"Numbers of more than {MAX_DIGITS} digits are too large to check.")
        stack += [(arg, depth + 1) for arg in node.args]


def _constant(number: sp.Expr) -> Step:
    """Return the step for a number. A float such as 0.1*3 means the nearby simple value."""
    if number.is_Rational:
        return _fixed(lambda context: context.mpf(number.p) / number.q)
    if not math.isfinite(value := float(number)) or (value == 0) != bool(number.is_zero):
        raise Undecided("A number in this is too large or too small to check.")
    for simple in (Fraction(f"{value:.10g}"), Fraction(value).limit_denominator(1000)):
        if abs(simple - Fraction(value)) <= 1e-15 * abs(value):
            return _constant(sp.Rational(simple.numerator, simple.denominator))
    nudge = 1e-13 * (1 + abs(math.frexp(value)[0]) * 1e6 % 1)
    return _fixed(lambda context: value * (1 + context.mpf(nudge if context is FINE else 0)))


def _fixed(value: Callable[[Any], Any]) -> Step:
    """Return a step with no arguments, which works out its value once for each arithmetic."""
    known: dict[Arithmetic, Any] = {}

    def step(numbers: Arithmetic) -> Any:
        if numbers not in known:
            known[numbers] = numbers.apply(value)
        return known[numbers]

    return step


def _general_power(context: Any, base: Any, exponent: Any) -> Any:
    if abs(exponent) > 1e4 or (base and abs(context.mag(base)) > 1e6):
        raise OutOfReach
    return base**exponent


def _simple_power(exponent: sp.Rational) -> Step:
    """Return x² or 1/√x and the like, which are most powers, without the general one's cost."""
    top, is_root = int(exponent.p), exponent.q == 2

    def step(numbers: Arithmetic, base: Any) -> Any:
        if abs(numbers.bits(base)) > 1e6:
            raise OutOfReach
        base = numbers.root(base) if is_root else base
        return base if top == 1 else numbers.power(base, top) if top else numbers.take(1)

    return step


def _smooth(name: str) -> Callable[..., Any]:
    limit = math.inf if name == "log" else 40 if name in _GROWING else 10**15

    def function(context: Any, argument: Any) -> Any:
        if abs(argument) > limit:
            raise OutOfReach
        return getattr(context, name)(argument)

    return function


@lru_cache(maxsize=8)
def _cos_sin(numbers: Arithmetic, angle: Any) -> tuple[Any, ...]:
    """Return both for the price of one. An equation also meets each angle several times over."""
    if numbers.bits(angle) > 50:
        raise OutOfReach
    return tuple(map(numbers.take, numbers.context.cos_sin(numbers.give(angle))))


def _by_mpmath(function: Callable[..., Any]) -> Step:
    return lambda numbers, *arguments: numbers.apply(function, *arguments)


def _relation(holds: Callable[[Any, int], bool]) -> Step:
    """Return a comparison in which two sides that differ by noise alone are equal."""
    return lambda numbers, a, b: holds(numbers.add(a, numbers.negate(b)), 0)


_COMMON: dict[type, Step] = {
    sp.Add: lambda numbers, *terms: numbers.add(*terms),
    sp.Mul: lambda numbers, *factors: numbers.multiply(*factors),
    sp.Pow: _by_mpmath(_general_power),
    sp.cos: lambda *arguments: _cos_sin(*arguments)[0],
    sp.sin: lambda *arguments: _cos_sin(*arguments)[1],
}


class Formula:
    """An expression as a list of steps, to be run at many points.

    Parameters
    ----------
    expr
        What to evaluate.
    base
        A formula whose parts this one shares, to be compared with it by `excess` alone.

    Attributes
    ----------
    names
        The quantities that it reads.
    kinked
        Whether it may change its rule somewhere, as |x| does, so that more points are needed.
    """

    def __init__(self, expr: sp.Basic, base: "Formula | None" = None) -> None:
        self.expr = expr
        self.kinked: bool = base.kinked if base else False
        self.names: set[str] = set(base.names if base else ())
        self._arithmetic: Mapping[Any, Arithmetic] = base._arithmetic if base else REAL
        self._inherited = self._arithmetic  # that of the base's trace
        self._steps: list[tuple[Step, list[int] | None]] = []
        self._places: dict[sp.Basic, int] = dict(base._places if base else {})
        self._result = self._place(expr)

    def _place(self, node: sp.Basic) -> int:
        if node not in self._places:
            self._steps.append(self._step(node))
            self._places[node] = len(self._places)
        return self._places[node]

    def _step(self, node: sp.Basic) -> tuple[Step, list[int] | None]:
        """Return a function with the places of its arguments, or None if it reads the point."""
        kind = type(node).__name__
        if is_leaf(node):
            self.names.add(name := name_of(node))
            return (lambda numbers, values: numbers.take(values[name])), None
        if node.is_Rational or node.is_Float:
            return _constant(node), []
        if node in _NAMED:
            self._arithmetic = COMPLEX if node == sp.I else self._arithmetic
            return _fixed(lambda context: +getattr(context, _NAMED[node])), []
        if node is sp.true or node is sp.false:
            return (lambda _: bool(node)), []
        if isinstance(node, sp.Piecewise):
            return self._branches(node), None
        if (
            node.is_Pow
            and node.exp.is_Rational
            and node.exp.q <= 2
            and abs(node.exp.p) <= MAX_POWER
        ):
            return _simple_power(node.exp), [self._place(node.base)]
        step: Step
        if type(node) in _COMMON:
            step = _COMMON[type(node)]
        elif kind in _SMOOTH and len(node.args) == 1:
            step = _by_mpmath(_smooth(kind))
        elif kind in _KINKED:
            self.kinked, step = True, _by_mpmath(_KINKED[kind])
        elif kind in _RELATIONS or kind in _LOGIC:
            self.kinked, step = True, _LOGIC.get(kind) or _relation(_RELATIONS[kind])
        else:
            raise Undecided(f"The checker cannot evaluate {kind}. Work that part out first.")
        return step, [self._place(arg) for arg in node.args]

    def _branches(self, node: sp.Piecewise) -> Step:
        branches = [(Formula(value), Formula(condition)) for value, condition in node.args]
        self.kinked = True
        self.names.update(*(formula.names for branch in branches for formula in branch))

        def choose(numbers: Arithmetic, values: Values) -> Any:
            context = numbers.context
            taken = (value(values, context) for value, test in branches if test(values, context))
            return numbers.take(next(taken, math.nan))

        return choose

    def trace(self, values: Values, context: Any, known: Sequence[Any] = ()) -> list[Any]:
        """Return the value of every part and last that of the whole, or raise NoValue."""
        numbers, results = self._arithmetic[context], list(known[:-1])
        part = results.__getitem__
        try:
            for step, places in self._steps:
                results.append(
                    step(numbers, values) if places is None else step(numbers, *map(part, places))
                )
        except NoValue:
            raise
        except (ArithmeticError, ValueError, TypeError):
            raise NoValue from None
        whole = results[self._result]
        results.append(whole if isinstance(whole, bool) else numbers.real(whole))
        return results

    def __call__(self, values: Values, context: Any = COARSE) -> Any:
        """Return the value, or raise NoValue."""
        whole = self.trace(values, context)[-1]
        return whole if isinstance(whole, bool) else self._arithmetic[context].give(whole)

    def excess(self, values: Values, context: Any, known: Sequence[Any]) -> Any:
        """Return the value less that of the base, whose trace is `known`, or raise NoValue."""
        numbers = self._arithmetic[context]
        if self._arithmetic is not self._inherited:
            known = [each if isinstance(each, bool) else REAL[context].give(each) for each in known]
        whole = self.trace(values, context, known)[-1]
        return numbers.give(numbers.add(whole, numbers.negate(known[-1])))
