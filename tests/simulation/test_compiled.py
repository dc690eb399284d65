"""The numerical functions of a model, against SymPy's own evaluation."""

import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.simulation.compiled import compiled

a, b = sp.symbols("a b", real=True)


def value(expr, point):
    return float(expr.xreplace({name: sp.Float(number, 30) for name, number in point.items()}))


@pytest.mark.parametrize("module", ["math", "numpy"])
def test_the_less_usual_functions_are_written_too(module):
    exprs = [
        *(f(a) for f in (sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.erf, sp.sec, sp.Heaviside)),
        *(f(a, b) for f in (sp.Max, sp.Min, sp.atan2, sp.Mod)),
        sp.Piecewise((a, (a > 0) & (b > 0)), (sp.pi * sp.E, True)),
        sp.log(b) * sp.asinh(a) * sp.acos(a) * b**a * a**-3 * sp.sinc(a),
        sp.sqrt(2**70 + 1) * a,
    ]
    x = dynamicsymbols("x")
    code = compiled(ck.Model.from_energy([x], x.diff() ** 2, a * x + b))
    function = code.generate([code.plain(expr) for expr in exprs], module)
    for point in ({a: -0.3, b: 1.7}, {a: 0.6, b: 0.4}):
        found = function(0.0, 0.0, 0.0, *point.values())
        assert found == pytest.approx([value(expr, point) for expr in exprs])


def test_the_slope_of_a_jump_is_refused_by_name():
    x = dynamicsymbols("x")
    model = ck.Model.from_energy([x], x.diff() ** 2 / 2, sp.Abs(x))
    with pytest.raises(ck.ModelError, match="DiracDelta"):
        ck.linearise(model)
