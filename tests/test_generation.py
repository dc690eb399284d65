"""Derivatives and generated code, against SymPy's own, on seeded random expressions."""

import random

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.modelling.calculus import derivative
from coursekit.simulation.generation import function_of
from coursekit.simulation.specialise import Plan

SYMBOLS = time, position, speed, a, b = sp.symbols("v:5", real=True)
SEEDS = range(40)


def random_expression(rng, names, depth=3):
    """Return a real expression in which parts repeat, with either sign, as they do in a model."""
    parts = [*names, sp.Integer(-2), sp.Rational(3, 2), sp.Float(0.7)]
    for _ in range(4 * depth):
        p, q, r = (rng.choice(parts[-6:] if rng.random() < 0.5 else parts) for _ in range(3))
        forms = [
            p * q - 2 * p**2 * r,
            -p - q,
            p * q,
            p / (1 + q**2),
            sp.sin(p) * sp.cos(q),
            sp.sqrt(2 + 2 * p**2) * r + (2 + 2 * p**2) ** sp.Rational(-3, 2),
            sp.sqrt(-(-1 - p**2)) * q,
            sp.tanh(p) + sp.atan(q),
            sp.exp(-(p**2)),
        ]
        parts.append(min(rng.sample(forms, 2), key=lambda form: sp.count_ops(form) > 40))
    return sp.Add(*parts[-3:])


def value(expr, point):
    return float(expr.xreplace({name: sp.Float(number, 30) for name, number in point.items()}))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_derivative_is_sympys(seed):
    rng, theta = random.Random(seed), dynamicsymbols("theta")
    names = [theta.diff(), theta, a, sp.Symbol("t")]
    expr = random_expression(rng, names, depth=2)
    point = {name: rng.uniform(-1, 1) for name in names}
    for name in names[:3]:
        assert value(derivative(expr, name), point) == pytest.approx(value(expr.diff(name), point))
    assert derivative(theta**2 * a, names[3]) == 2 * a * theta * theta.diff()


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_code_gives_the_expressions_value(seed):
    rng = random.Random(seed)
    rates = [random_expression(rng, SYMBOLS, depth=2) for _ in range(2)]
    point = {name: rng.uniform(-1, 1) for name in SYMBOLS}
    numbers, expected = list(point.values()), pytest.approx([value(r, point) for r in rates])
    plan = Plan(rates, SYMBOLS[:3])
    tuned = plan.specialiser(SYMBOLS)(*numbers[3:])
    assert list(tuned(numbers[0], np.array([*numbers[1:3], 0, 0]))) == expected
    for module in ("math", "numpy"):
        assert function_of(SYMBOLS, [], rates, module)(*numbers) == expected
        planned = function_of(SYMBOLS, [*plan.once, *plan.each_time], plan.results, module)
        assert planned(*numbers) == expected


@pytest.mark.parametrize("module", ["math", "numpy"])
def test_the_less_usual_functions_are_written_too(module):
    exprs = [
        *(f(a) for f in (sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.erf, sp.sec, sp.Heaviside)),
        *(f(a, b) for f in (sp.Max, sp.Min, sp.atan2, sp.Mod)),
        sp.Piecewise((a, (a > 0) & (b > 0)), (sp.pi * sp.E, True)),
        sp.log(b) * sp.asinh(a) * sp.acos(a) * b**a * a**-3 * sp.sinc(a),
        sp.sqrt(2**70 + 1) * a,
    ]
    for point in ({a: -0.3, b: 1.7}, {a: 0.6, b: 0.4}):
        found = function_of([a, b], [], exprs, module)(*point.values())
        assert found == pytest.approx([value(expr, point) for expr in exprs])


def test_the_slope_of_a_jump_is_refused_by_name():
    x = dynamicsymbols("x")
    model = ck.Model.from_energy([x], x.diff() ** 2 / 2, sp.Abs(x))
    with pytest.raises(ck.ModelError, match="DiracDelta"):
        ck.linearise(model)
