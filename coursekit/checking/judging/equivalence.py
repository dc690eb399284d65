"""Decide whether two expressions, or two sets of equations, say the same thing."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

import sympy as sp

from coursekit.checking.formula import Formula, OutOfReach, audit
from coursekit.checking.judging.sample_points import Domain, Point, System
from coursekit.checking.precision import COARSE, NoValue, difference, is_zero
from coursekit.checking.reading.vocabulary import Vocabulary, worked_out
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import leaves, time_order

POINTS, KINKED_POINTS, FEWEST_POINTS = 32, 320, 6


class _Mismatch(Exception):
    """The answer has no real value at a point where it should have one."""


def _holds(test: Callable[[Point], bool], domain: Iterable[Point], kinked: bool) -> bool:
    """Tell whether `test` passes at every sampled point where it has a value."""
    passed = 0
    for point in domain:
        try:
            if not test(point):
                return False
        except NoValue:
            continue
        except _Mismatch:
            return False
        if (passed := passed + 1) == (KINKED_POINTS if kinked else POINTS):
            break
    if passed < FEWEST_POINTS:
        raise Undecided("This has a usable real value at too few points to compare.")
    return True


def _answer_value(formula: Callable[..., Any], point: Any, context: Any, strict: bool) -> Any:
    try:
        return formula(point, context)
    except NoValue as error:
        if strict and not isinstance(error, OutOfReach):
            raise _Mismatch from None
        raise


def same_value(answer: sp.Expr, reference: sp.Expr, domain: Domain, strict: bool = True) -> bool:
    """Compare two expressions. If `strict`, the answer must be real wherever the reference is."""
    ours, theirs = Formula(reference), Formula(answer)

    def gap(point: Point, context: Any) -> Any:
        true = ours(point, context)
        return difference(_answer_value(theirs, point, context, strict), true, context)

    return _holds(lambda point: is_zero(partial(gap, point)), domain, ours.kinked or theirs.kinked)


def follows(residual: sp.Expr, equations: System, strict: bool = True) -> bool:
    """Tell whether `residual` is zero wherever the equations hold."""
    formula = Formula(residual)
    signed = any(map(equations.domain.is_signed, equations.unknowns))

    def value(point: Point, context: Any) -> Any:
        solved = equations.solve(point, context)
        if signed and not equations.domain.allows(solved):
            raise NoValue
        return _answer_value(formula, solved, context, strict)

    kinked = formula.kinked or any(equation.kinked for equation in equations.formulas)
    return _holds(lambda point: is_zero(partial(value, point)), equations.domain, kinked)


def vanishes_with(residual: sp.Expr, reference: System) -> str | None:
    """Name a coordinate or speed that was multiplied in, so that the equation can read 0 = 0."""
    formula = Formula(residual)
    for name, leaf in reference.domain.leaves.items():
        if time_order(leaf) not in (0, 1) or name not in formula.names:
            continue
        for special in (0, COARSE.pi / 2):
            try:
                (point,) = islice(reference.domain, 1)
                moved = {**point, name: special}
                if abs(formula(moved)) <= 1e-30 * abs(formula(point)) and all(
                    abs(each(moved)) > 1e-30 * abs(each(point)) for each in reference.formulas
                ):
                    return name
            except NoValue:
                continue
    return None


def compare_equations(answer: Sequence[sp.Expr], reference: System, strict: bool = True) -> str:
    """Return "same", or how the answer falls short: "false", "incomplete" or "degenerate"."""
    if not all(follows(residual, reference, strict) for residual in answer):
        return "false"
    domain = reference.domain
    theirs = System(answer, domain)
    rates = [name for name in reference.unknowns if time_order(domain.leaves[name]) > 0]
    if not theirs.is_linear(rates) or not theirs.unknowns:
        theirs = System([residual.as_numer_denom()[0] for residual in answer], domain)
    if len(theirs.unknowns) < len(reference.unknowns):
        if theirs.is_linear(reference.unknowns):
            return "incomplete"
    elif theirs.is_linear(rates):
        if len(answer) == len(reference.unknowns) and any(
            vanishes_with(r, reference) for r in answer
        ):
            return "degenerate"
        # Linear in the same unknowns, with the same solution: nothing is left to test.
        if theirs.unknowns == reference.unknowns:
            return "same"
        back = all(follows(formula.expr, theirs, strict=False) for formula in reference.formulas)
        return "same" if back else "incomplete"
    raise Undecided(
        "The true motion satisfies this, but other motions may too. "
        "Write it without powers or roots of the unknown."
    )


def _proportional(a: sp.Expr, b: sp.Expr, domain: Domain) -> bool:
    """Tell whether a/b is a non-zero factor that does not involve one of b's quantities."""
    first, second = Formula(a), Formula(b)

    def unchanged(name: str, point: Point) -> bool:
        moved = {**point, name: point[name] * math.e}

        def cross(c: Any) -> Any:
            return difference(
                first(point, c) * second(moved, c), first(moved, c) * second(point, c), c
            )

        return not is_zero(partial(first, point)) and is_zero(cross)

    kinked = first.kinked or second.kinked
    return any(_holds(partial(unchanged, name), domain, kinked) for name in sorted(second.names))


def residual_of(equation: sp.Basic) -> sp.Expr:
    """Return left side minus right side. A bare expression is taken to equal zero."""
    if equation in (sp.true, sp.false):
        return sp.S.Zero if equation else sp.S.One
    return equation.lhs - equation.rhs if isinstance(equation, sp.Eq) else equation


def equivalent(a: Any, b: Any) -> bool:
    """Tell whether two SymPy expressions are equal, or two equations say the same.

    They are compared at seeded points, to 40 digits, wherever both are real and the symbols'
    assumptions hold. Symbols match by name. An equation may be rescaled or rearranged; one that
    always holds, such as 0 = 0, matches nothing.

    Parameters
    ----------
    a, b
        Expressions, matrices, equations or lists of equations.

    Raises
    ------
    CoursekitError
        If they are too large to compare, or hold something that cannot be evaluated.

    Examples
    --------
    >>> k, m = sp.symbols("k m", positive=True)
    >>> equivalent(sp.sqrt(k) / sp.sqrt(m), sp.sqrt(k / m))
    True
    >>> equivalent(sp.Eq(2 * k, m), sp.Eq(m / k, 2))
    True
    """
    sides = [_parts(a), _parts(b)]
    found = {leaf for side in sides for part in side for leaf in leaves(part)}
    vocabulary = Vocabulary.gathered(found)
    first, second = ([vocabulary.adopt(part) for part in side] for side in sides)
    domain = Domain({leaf for part in first + second for leaf in leaves(part)})
    if not any(
        isinstance(part, sp.Eq) or not isinstance(part, sp.Expr) for part in sides[0] + sides[1]
    ):
        if len(first) != len(second) or getattr(a, "shape", 0) != getattr(b, "shape", 0):
            return False
        return all(_equal(x, y, domain) for x, y in zip(first, second, strict=True))
    first, second = ([residual_of(part) for part in side] for side in (first, second))
    if not all(any(map(leaves, side)) for side in (first, second)):
        return False
    system = cache(lambda i: System((first, second)[i], domain))
    if all(system(i).unknowns for i in (0, 1)):
        try:
            return all(
                compare_equations((second, first)[i], system(i), False) == "same" for i in (0, 1)
            )
        except Undecided:
            pass
    return len(first) == len(second) == 1 and _proportional(first[0], second[0], domain)


def _equal(x: sp.Expr, y: sp.Expr, domain: Domain) -> bool:
    if x == y:
        return not x.has(sp.nan)
    if any(side.has(sp.nan, sp.zoo, sp.oo, -sp.oo) for side in (x, y)):
        return False
    return same_value(x, y, domain, strict=False)


def _parts(thing: Any) -> list[sp.Basic]:
    listed = list(thing) if isinstance(thing, list | tuple | sp.MatrixBase) else [thing]
    try:
        parts = [sp.sympify(part, strict=True) for part in listed]
    except sp.SympifyError:
        raise Unreadable(f"equivalent compares SymPy objects, not {thing!r:.60}.") from None
    for part in parts:
        audit(part, powers=False)
        if not isinstance(part, sp.Expr | sp.Eq) and part not in (sp.true, sp.false):
            raise Unreadable(f"equivalent compares expressions or equations, not {part!s:.60}.")
    return [worked_out(part) for part in parts]
