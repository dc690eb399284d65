"""The evaluator behind every verdict, against SymPy's own evaluation."""

import random

import mpmath
import pytest
import sympy as sp

import coursekit as ck
from coursekit.checking.formula import Formula, OutOfReach
from coursekit.checking.precision import COARSE, FINE, NoValue

x, y, z = sp.symbols("x y z", real=True)
n = sp.Symbol("n", integer=True)
UNARY = [sp.sin, sp.cos, sp.tan, sp.atan, sp.asin, sp.exp, sp.log, sp.sqrt, sp.Abs, sp.tanh]
POWERS = [2, 3, -1, -2, sp.Rational(-1, 2), sp.Rational(3, 2), sp.Rational(1, 3)]


def random_expression(rng, depth):
    if depth == 0:
        return rng.choice([x, y, z, sp.pi, sp.Rational(rng.randint(-9, 9) or 1, rng.randint(1, 7))])
    a, b = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            lambda: a + b,
            lambda: a - b,
            lambda: a * b * x,
            lambda: (a + y) ** rng.choice(POWERS),
            lambda: rng.choice(UNARY)(a + z),
        ]
    )()


def test_values_agree_with_sympy_to_all_but_the_last_digits():
    rng, compared, unreal = random.Random(3), 0, 0
    for _ in range(400):
        expr = random_expression(rng, 5)
        point = {name: rng.choice([-1, 1]) * 10 ** rng.uniform(-1, 1) for name in "xyz"}
        exact = {symbol: sp.Float(point[symbol.name], 200) for symbol in (x, y, z)}
        parts = [part.xreplace(exact).evalf(200) for part in sp.postorder_traversal(expr)]
        if expr.has(sp.I):
            continue
        try:
            values = {digits: Formula(expr)(point, c) for c, digits in ((COARSE, 42), (FINE, 112))}
        except OutOfReach:
            continue
        except NoValue:
            unreal += 1
            assert not all(part.is_real for part in parts), (expr, point)
            continue
        compared += 1
        for digits, value in values.items():
            miss = abs(sp.Float(value, 200) - parts[-1])
            assert miss <= abs(parts[-1]) * sp.Rational(1, 10**digits), (expr, point)
    assert compared > 250
    assert unreal > 20


@pytest.mark.parametrize(
    ("expr", "at"), [(1 / x, 0.0), (1 / sp.sqrt(x), 0.0), (sp.sqrt(x), -1.0), (sp.log(x), 0.0)]
)
def test_a_pole_or_an_imaginary_root_has_no_value(expr, at):
    with pytest.raises(NoValue):
        Formula(expr)({"x": at})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sp.Mod(x, 3), x - 3 * sp.floor(x / 3)),
        (sp.floor((n + 1) / 2) + sp.floor(n / 2), n),
        (sp.Max(x, y) + sp.Min(x, y), x + y),
        (sp.Piecewise((1, sp.Abs(x * y) <= x * y), (-1, True)), sp.sign(x * y)),
        (sp.Piecewise((x, x < sp.Symbol("y")), (y, True)), sp.Min(x, y)),
        (sp.Abs(1 / (1 + sp.I * sp.sin(x)), evaluate=False), 1 / sp.sqrt(1 + sp.sin(x) ** 2)),
        (sp.exp(sp.I * x) - sp.I * sp.sin(x), sp.cos(x)),
    ],
)
def test_kinks_and_complex_steps(first, second):
    assert ck.equivalent(first, second)
    assert ck.equivalent(second, first)
    assert not ck.equivalent(first, second * (1 + sp.Rational(1, 10**25)))


def test_a_students_own_precision_settings_change_no_verdict():
    with mpmath.workdps(3):
        assert ck.equivalent(sp.sin(2 * x) / 7, 2 * sp.sin(x) * sp.cos(x) / 7)
        assert not ck.equivalent(sp.sin(x) + x**2 / 10**25, sp.sin(x))
