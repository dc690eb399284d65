"""Newton, reflection and Lagrange agree, and meet equations derived by hand."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import EquationQuestion
from coursekit.drawing import gear, rack, tooth_counts
from coursekit.drawing.pictures import free_body_scene
from coursekit.drawing.scene import Label, Path
from coursekit.modelling.notation import latex

CATALOGUE = [getattr(ck.mechanisms, name)() for name in ck.mechanisms.__all__]
MECHANISMS = [model for model in CATALOGUE if isinstance(model, ck.Mechanism)]
CRANK = ck.mechanisms.crank_slider()
theta, theta_2, x = dynamicsymbols("theta theta_2 x")
J, J_p, J_1, J_2, m, r, r_1, r_2, p, b, c, k, g = sp.symbols("J J_p J_1 J_2 m r r_1 r_2 p b c k g")
tau, F, F_L = sp.symbols("tau F F_L")


def second_order(q, inertia, damping, rest):
    return sp.Eq(inertia * q.diff().diff() + damping * q.diff(), rest)


@pytest.mark.parametrize(
    ("mechanism", "coordinate"),
    [(each, body.q) for each in MECHANISMS if len(each.q) == 1 for body in each.bodies],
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


@pytest.mark.parametrize("mechanism", MECHANISMS, ids=str)
def test_a_simulated_motion_satisfies_every_free_body_equation(mechanism):
    run = ck.simulate(mechanism, 0.3, initial=mechanism.trial.initial)
    for body in mechanism.bodies:
        law = mechanism.free_body(body.name)
        assert run[law.lhs] == pytest.approx(run[law.rhs], abs=1e-9)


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


@pytest.mark.parametrize("mechanism", MECHANISMS, ids=str)
def test_a_free_body_diagram_has_one_labelled_arrow_for_each_load(mechanism):
    shapes = free_body_scene(mechanism).shapes
    loads = [load for body in mechanism.bodies for load in body.loads]
    arrows = [s for s in shapes if isinstance(s, Path) and s.head and s.stroke != "faint"]
    labels = [s.text for s in shapes if isinstance(s, Label) and s.text.startswith("$")]
    assert len(arrows) == len(loads)
    assert {f"${latex(load.size)}$" for load in loads} <= set(labels)
    for load, arrow in zip(loads, arrows, strict=True):
        z = arrow.placed(0)
        if isinstance(load.direction, int):  # the sense in which the arc bends
            assert np.sign(((z[2] - z[1]) / (z[1] - z[0])).imag) == load.direction
        elif all(isinstance(part, int) for part in load.direction):
            assert (z[1] - z[0]) / abs(z[1] - z[0]) == pytest.approx(complex(*load.direction))


def overlap(first, second):
    from matplotlib.path import Path as Outline

    a, b = (np.c_[z.real, z.imag] for z in (first[0].placed(0), second[0].placed(0)))
    return Outline(a).contains_points(b).any() or Outline(b).contains_points(a).any()


@pytest.mark.parametrize("angle", np.linspace(0, 7, 9))
def test_teeth_mesh_without_overlapping(angle):
    few, many = tooth_counts(2, 5)
    mate = (7, 0), 5, many, -0.4 * angle
    assert not overlap(gear((0, 0), 2, few, angle), gear(*mate, np.pi + np.pi / many))
    assert overlap(gear((0, 0), 2, few, angle), gear(*mate, np.pi))
    bar = rack((angle, -1), 9, 2, 1, 2 * np.pi / 16)
    assert not overlap(gear((0, 0), 1, 16, angle, -np.pi / 2), bar)


def described(on_rack, parameters=(J, m, r)):
    return ck.Mechanism(
        "Test",
        [ck.Parameter(symbol) for symbol in parameters],
        [
            ck.Rotor("wheel", ck.Variable(theta), J, [ck.Contact(F, (-1, 0), at=(0, -r))]),
            ck.Slider("bar", ck.Variable(x), m, [ck.Contact(F, on_rack)]),
        ],
        {x: r * theta},
        [ck.Variable(F)],
    )


def test_a_description_that_breaks_the_third_law_or_omits_a_parameter_is_refused():
    assert ck.equivalent(described((1, 0)).reflect().inertia, J + m * r**2)
    with pytest.raises(ck.ModelError, match="make or destroy energy"):
        described((-1, 0))
    with pytest.raises(ck.ModelError, match="r is used but not declared"):
        described((1, 0), (J, m))


def test_from_energy_explains_a_coordinate_that_is_a_plain_symbol():
    with pytest.raises(ck.ModelError, match="dynamicsymbols"):
        ck.Model.from_energy([sp.Symbol("x")], kinetic=0)
    with pytest.raises(ck.ModelError, match="theta is not a coordinate"):
        ck.Model.from_energy([x], kinetic=theta.diff() ** 2)
