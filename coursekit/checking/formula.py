"""Evaluate a SymPy expression at high precision, with no generated code and bounded work."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from coursekit.checking.precision import COARSE, FINE, NoValue, difference, total
from coursekit.checking.verdict import Undecided
from coursekit.modelling.notation import is_leaf, name_of

MAX_NODES, MAX_DEPTH = 20_000, 60
MAX_POWER, MAX_DIGITS = 100, 400

Values = Mapping[str, Any]
Step = Callable[..., Any]  # takes an mpmath context, and then its arguments

_SMOOTH = "sin cos tan cot sec csc exp log sinh cosh tanh coth sech csch re im".split()  # noqa: SIM905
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
FUNCTIONS = (*_SMOOTH, *_KINKED, *_RELATIONS, *_LOGIC)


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
        return cache(lambda context: context.mpf(number.p) / number.q)
    if not math.isfinite(value := float(number)) or (value == 0) != bool(number.is_zero):
        raise Undecided("A number in this is too large or too small to check.")
    for simple in (Fraction(f"{value:.10g}"), Fraction(value).limit_denominator(1000)):
        if abs(simple - Fraction(value)) <= 1e-15 * abs(value):
            return _constant(sp.Rational(simple.numerator, simple.denominator))
    nudge = 1e-13 * (1 + abs(math.frexp(value)[0]) * 1e6 % 1)
    return cache(lambda context: value * (1 + context.mpf(nudge if context is FINE else 0)))


def _power(context: Any, base: Any, exponent: Any) -> Any:
    if abs(exponent) > 1e4 or (base and abs(context.mag(base)) > 1e6):
        raise OutOfReach
    return base**exponent


def _smooth(name: str) -> Callable[..., Any]:
    limit = math.inf if name == "log" else 40 if name in _GROWING else 10**15

    def function(context: Any, argument: Any) -> Any:
        if abs(argument) > limit:
            raise OutOfReach
        return getattr(context, name)(argument)

    return function


def _relation(holds: Callable[[Any, int], bool]) -> Step:
    """Return a comparison in which two sides that differ by noise alone are equal."""
    return lambda context, a, b: holds(difference(a, b, context), 0)


_ARITHMETIC: dict[type, Step] = {
    sp.Add: total,
    sp.Mul: lambda context, *factors: context.fprod(factors),
    sp.Pow: _power,
}


class Formula:
    """An expression as a list of steps, to be run at many points.

    Parameters
    ----------
    expr
        What to evaluate.

    Attributes
    ----------
    names
        The quantities that it reads.
    kinked
        Whether it may change its rule somewhere, as |x| does, so that more points are needed.
    """

    def __init__(self, expr: sp.Basic) -> None:
        self.expr, self.kinked = expr, False
        self.names: set[str] = set()
        self._is_complex = expr.has(sp.I)  # otherwise every part must be real
        self._steps: list[tuple[Step, list[int] | None]] = []
        self._places: dict[sp.Basic, int] = {}
        self._place(expr)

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
            return (lambda context, values: context.convert(values[name])), None
        if node.is_Rational or node.is_Float:
            return _constant(node), []
        if node in _NAMED:
            return cache(lambda context: +getattr(context, _NAMED[node])), []
        if node is sp.true or node is sp.false:
            return (lambda _: bool(node)), []
        if isinstance(node, sp.Piecewise):
            return self._branches(node), None
        step: Step
        if type(node) in _ARITHMETIC:
            step = _ARITHMETIC[type(node)]
        elif kind in _SMOOTH and len(node.args) == 1:
            step = _smooth(kind)
        elif kind in _KINKED:
            self.kinked, step = True, _KINKED[kind]
        elif kind in _RELATIONS or kind in _LOGIC:
            self.kinked, step = True, _LOGIC.get(kind) or _relation(_RELATIONS[kind])
        else:
            raise Undecided(f"The checker cannot evaluate {kind}. Work that part out first.")
        return step, [self._place(arg) for arg in node.args]

    def _branches(self, node: sp.Piecewise) -> Step:
        branches = [(Formula(value), Formula(condition)) for value, condition in node.args]
        self.kinked = True
        self.names.update(*(formula.names for branch in branches for formula in branch))

        def choose(context: Any, values: Values) -> Any:
            taken = (value(values, context) for value, test in branches if test(values, context))
            return next(taken, context.nan)

        return choose

    def __call__(self, values: Values, context: Any = COARSE) -> Any:
        """Return the value, or raise NoValue."""
        results: list[Any] = []
        try:
            for step, places in self._steps:
                arguments = [values] if places is None else [results[i] for i in places]
                results.append(result := step(context, *arguments))
                if isinstance(result, context.mpc) and not self._is_complex:
                    raise NoValue
        except NoValue:
            raise
        except (ArithmeticError, ValueError, TypeError):
            raise NoValue from None
        if isinstance(result, bool):
            return result
        result = context.convert(result)
        if not context.isfinite(result) or (
            result.imag and abs(result.imag) > 1e-35 * (1 + abs(result))
        ):
            raise NoValue
        return result.real
