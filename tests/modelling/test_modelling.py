"""Newton, reflection and Lagrange agree, and meet equations derived by hand."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import EquationQuestion
from coursekit.modelling.notation import latex

CATALOGUE = [getattr(ck.mechanisms, name)() for name in ck.mechanisms.__all__]
ONE_COORDINATE = [each for each in CATALOGUE if len(each.q) == 1 and not each.elements]
CRANK = ck.mechanisms.crank_slider()
theta, theta_2, x = dynamicsymbols("theta theta_2 x")
J, J_p, J_1, J_2, m, r, r_1, r_2, p, b, c, k, g = sp.symbols("J J_p J_1 J_2 m r r_1 r_2 p b c k g")
tau, F, F_L = sp.symbols("tau F F_L")


def second_order(q, inertia, damping, rest):
    return sp.Eq(inertia * q.diff().diff() + damping * q.diff(), rest)


@pytest.mark.parametrize(
    ("mechanism", "coordinate"),
    [
        (each, body.q)
        for each in ONE_COORDINATE
        for body in each.bodies
        if "heavy" not in each.name or body.pivot  # it gives no inverse
    ],
    ids=str,
)
def test_elimination_reflection_and_lagrange_agree(mechanism, coordinate):
    routes = [
        mechanism.equation(coordinate),
        mechanism.reflect(coordinate).equation(),
        mechanism.in_terms_of(coordinate).lagrange()[0],
    ]
    # Compare where the linkage can be assembled: the rod outreaches the crank, to the right.
    assembled = [each.condition for each in mechanism.requirements]
    assembled += [x > 0] if (mechanism.name, coordinate) == (CRANK.name, x) else []
    newton = EquationQuestion(id="", title="", text="", reference=routes[0], assume=assembled)
    assert [newton.judge(route).status for route in routes[1:]] == ["correct", "correct"]


n, lead = r_2 / r_1, p / (2 * sp.pi)


@pytest.mark.parametrize(
    ("name", "q", "inertia", "damping", "rest"),
    [
        ("rack_and_pinion", theta, J_p + m * r**2, b + c * r**2, tau - k * r**2 * theta),
        ("rack_and_pinion", x, m + J_p / r**2, c + b / r**2, tau / r - k * x),
        ("gear_pair", theta_2, n * J_1 + J_2 / n, (n + 1 / n) * b, tau),
        ("hoist", x, m + J / r**2, b / r**2, tau / r - m * g),
        ("lead_screw", theta, J + m * lead**2, b + c * lead**2, tau - F_L * lead),
    ],
)
def test_the_equations_derived_by_hand(name, q, inertia, damping, rest):
    mechanism = getattr(ck.mechanisms, name)()
    assert ck.equivalent(mechanism.equation(q), second_order(q, inertia, damping, rest))


def test_the_crank_sliders_geometry():
    gain = CRANK.gain("x")
    at = ck.poses(CRANK, theta=[0.5, 0, np.pi])
    assert at["x"][0] == pytest.approx(0.0969749504716, abs=1e-12)
    assert at[gain][0] == pytest.approx(-0.0117074632531, abs=1e-12)
    assert at[gain.diff(theta)] == pytest.approx([-0.0203293107419, -0.025, 0.015], abs=1e-12)
    assert at[CRANK.reflect().inertia][0] == pytest.approx(3.41119408747e-4, abs=1e-14)
    degrees = np.linspace(76, 78, 20001)
    sizes = -ck.poses(CRANK, theta=np.radians(degrees))[gain]
    assert sizes.max() == pytest.approx(0.0206176539702, abs=1e-12)
    assert degrees[sizes.argmax()] == pytest.approx(76.720978, abs=1e-4)


def test_reflected_values():
    rack_model = ck.mechanisms.rack_and_pinion()
    assert ck.equivalent(rack_model.reflect().stiffness, k * r**2)
    hoist = ck.mechanisms.hoist()
    assert ck.poses(hoist)[hoist.reflect("x").inertia] == pytest.approx(12)
    gears = ck.mechanisms.gear_pair()
    transfer = gears.reflect("theta_2").inertia / n
    values = [ck.poses(gears, {"r_2": 0.02 * ratio})[transfer][0] for ratio in (4.9, 5, 5.1)]
    assert values[1] == pytest.approx(1e-3) and min(values) == values[1]


def test_a_free_length_changes_only_the_springs_force():
    relaxed = ck.mechanisms.crank_slider(free_length=0.08)
    change = relaxed.reflect().restoring - CRANK.reflect().restoring
    assert ck.equivalent(change, -k * sp.Symbol("x_0") * CRANK.gain("x"))


def test_equations_display_as_a_textbook_writes_them():
    assert latex(ck.mechanisms.rack_and_pinion().equation()) == (
        r"\left(J_{p} + m r^{2}\right) \ddot{\theta} + \left(b + c r^{2}\right) \dot{\theta}"
        r" + k r^{2} \theta = \tau"
    )
    assert r"J_{\mathrm{eq}}(\theta) \ddot{\theta}" in CRANK.equation()._repr_latex_()
    assert latex(m * g * r) == "m g r"


def test_each_step_of_an_elimination_is_true():
    for mechanism in (CRANK, ck.mechanisms.hoist()):
        run = ck.simulate(mechanism, 0.1, initial={"theta": 0.5}, samples=5)
        named = {sp.Function("x")(theta): mechanism.position("x")}
        named[sp.Function("J_eq")(theta)] = mechanism.reflect().inertia
        for step in mechanism.eliminate().steps:
            for equation in step.equations:
                left, right = (run[side.subs(named).doit()] for side in equation.args)
                assert left == pytest.approx(right, abs=1e-9), step.text


def test_from_energy_explains_a_coordinate_that_is_a_plain_symbol():
    with pytest.raises(ck.ModelError, match="dynamicsymbols"):
        ck.Model.from_energy([sp.Symbol("x")], kinetic=0)
    with pytest.raises(ck.ModelError, match="theta is not a coordinate"):
        ck.Model.from_energy([x], kinetic=theta.diff() ** 2)
