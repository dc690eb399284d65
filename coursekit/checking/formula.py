"""Evaluate a SymPy expression at high precision, with no generated code and bounded work.

Two quantities differ only if their difference survives a second evaluation, made with more
digits and with every inexact float nudged. Rounding noise changes; a real difference does not.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import mpmath
import sympy as sp

from coursekit.checking.verdict import Undecided
from coursekit.modelling.notation import is_leaf, name_of

MAX_NODES, MAX_DEPTH = 20_000, 60
MAX_POWER, MAX_DIGITS = 100, 400

Values = Mapping[str, Any]
COARSE, FINE = mpmath.mp.clone(), mpmath.mp.clone()
COARSE.dps, FINE.dps = 50, 120
_CANCELLED = {COARSE: 136, FINE: 330}  # bits; a sum that loses more than this is zero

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
    "StrictLessThan": lambda _, a, b: a < b,
    "LessThan": lambda _, a, b: a <= b,
    "StrictGreaterThan": lambda _, a, b: a > b,
    "GreaterThan": lambda _, a, b: a >= b,
    "Equality": lambda _, a, b: a == b,
    "Unequality": lambda _, a, b: a != b,
    "And": lambda _, *xs: all(xs),
    "Or": lambda _, *xs: any(xs),
    "Not": lambda _, x: not x,
}
FUNCTIONS = (*_SMOOTH, *_KINKED)


class NoValue(ArithmeticError):
    """The expression is not a finite real number at this point."""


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


def _constant(number: sp.Expr) -> dict[Any, Any]:
    """Return a number in both precisions. A float such as 0.1*3 means the nearby simple value."""
    if number.is_Rational:
        return {context: context.mpf(number.p) / number.q for context in _CANCELLED}
    if not math.isfinite(value := float(number)) or (value == 0) != bool(number.is_zero):
        raise Undecided("A number in this is too large or too small to check.")
    for simple in (Fraction(f"{value:.10g}"), Fraction(value).limit_denominator(1000)):
        if abs(simple - Fraction(value)) <= 1e-15 * abs(value):
            return _constant(sp.Rational(simple.numerator, simple.denominator))
    nudge = 1e-13 * (1 + abs(math.frexp(value)[0]) * 1e6 % 1)
    return {COARSE: COARSE.mpf(value), FINE: FINE.mpf(value) * (1 + FINE.mpf(nudge))}


def _add(context: Any, *terms: Any) -> Any:
    total = context.fsum(terms)
    if total and context.mag(total) < max(map(context.mag, terms)) - _CANCELLED[context]:
        return context.zero
    return total


def _multiply(_: Any, product: Any, *factors: Any) -> Any:
    for factor in factors:
        product *= factor
    return product


def _power(context: Any, base: Any, exponent: Any) -> Any:
    if abs(exponent) > 1e4 or (base and abs(context.mag(base)) > 1e6):
        raise OutOfReach
    return base**exponent


def _simple_power(exponent: sp.Rational) -> Callable[..., Any]:
    """Return x² or 1/√x and the like, which are most powers, without the general one's cost."""
    top, is_root = int(exponent.p), exponent.q == 2

    def apply(context: Any, base: Any) -> Any:
        if base and abs(context.mag(base)) > 1_000_000:
            raise OutOfReach
        base = context.sqrt(base) if is_root else base
        return base if top == 1 else base**top

    return apply


def _smooth(name: str) -> Callable[..., Any]:
    def apply(context: Any, argument: Any) -> Any:
        if name != "log" and abs(argument) > (40 if name in _GROWING else 10**15):
            raise OutOfReach
        return getattr(context, name)(argument)

    return apply


class Formula:
    """An expression as a list of steps, to be run at many points.

    Parameters
    ----------
    expr
        What to evaluate.
    base
        A formula whose parts this one shares. Each call then needs the `trace` of that one.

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
        self._complex: bool = base._complex if base else False
        self._steps: list[tuple[Callable[..., Any], list[int] | None]] = []
        self._places: dict[sp.Basic, int] = dict(base._places if base else {})
        self._result = self._place(expr)

    def _place(self, node: sp.Basic) -> int:
        if node not in self._places:
            self._steps.append(self._step(node))
            self._places[node] = len(self._places)
        return self._places[node]

    def _step(self, node: sp.Basic) -> tuple[Callable[..., Any], list[int] | None]:
        """Return a function with the places of its arguments, or None if it reads the point."""
        kind = type(node).__name__
        if is_leaf(node):
            self.names.add(name := name_of(node))
            return (lambda context, values: context.convert(values[name])), None
        if node.is_Rational or node.is_Float:
            return _constant(node).__getitem__, []
        if node in (sp.pi, sp.E, sp.I):
            self._complex |= node == sp.I
            attribute = {sp.pi: "pi", sp.E: "e", sp.I: "j"}[node]
            return (lambda context: +getattr(context, attribute)), []
        if node in (sp.true, sp.false):
            return (lambda _: bool(node)), []
        if node in (sp.nan, sp.zoo, sp.oo, -sp.oo):
            return (lambda context: context.nan), []
        if isinstance(node, sp.Piecewise):
            return self._branches(node), None
        if node.is_Pow and node.exp.is_Rational and node.exp.q <= 2 and abs(node.exp) <= MAX_POWER:
            return _simple_power(node.exp), [self._place(node.base)]
        if kind in _KINKED:
            self.kinked, operation = True, _KINKED[kind]
        elif kind in _SMOOTH and len(node.args) == 1:
            operation = _smooth(kind)
        elif node.is_Add or node.is_Mul or node.is_Pow:
            operation = _add if node.is_Add else _multiply if node.is_Mul else _power
        else:
            raise Undecided(f"The checker cannot evaluate {kind}. Work that part out first.")
        return operation, [self._place(arg) for arg in node.args]

    def _branches(self, node: sp.Piecewise) -> Callable[..., Any]:
        branches = [(Formula(value), Formula(condition)) for value, condition in node.args]
        self.kinked = True
        self.names.update(*(formula.names for branch in branches for formula in branch))

        def choose(context: Any, values: Values) -> Any:
            taken = (value(values, context) for value, test in branches if test(values, context))
            return next(taken, context.nan)

        return choose

    def trace(self, values: Values, context: Any, known: Sequence[Any] = ()) -> list[Any]:
        """Return the value of every part, or raise NoValue."""
        results = list(known)
        try:
            for operation, places in self._steps:
                arguments = [values] if places is None else [results[i] for i in places]
                results.append(result := operation(context, *arguments))
                if type(result) is context.mpc and not self._complex:
                    raise NoValue
        except (ZeroDivisionError, ValueError, TypeError):
            raise NoValue from None
        return results

    def __call__(self, values: Values, context: Any = COARSE, known: Sequence[Any] = ()) -> Any:
        """Return the value, or raise NoValue."""
        return self.value_in(self.trace(values, context, known), context)

    def value_in(self, trace: Sequence[Any], context: Any) -> Any:
        """Return the value of the whole, from those of its parts."""
        result = trace[self._result]
        if not context.isfinite(result):
            raise NoValue
        if self._complex and abs(context.im(result)) > 1e-35 * (1 + abs(result)):
            raise NoValue
        return context.re(result)


def difference(a: Any, b: Any, context: Any) -> Any:
    """Return a − b, or exactly zero if they agree to the precision of `context`."""
    return _add(context, a, -b)


def is_zero(measure: Callable[[Any], Any]) -> bool:
    """Tell whether a quantity, given as a function of the precision, is zero but for noise."""
    if not (rough := measure(COARSE)):
        return True
    exact = measure(FINE)
    return bool(abs(exact - rough) > 0.25 * abs(exact))
