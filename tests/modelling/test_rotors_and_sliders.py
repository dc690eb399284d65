"""The shorthand of rotors, sliders and contacts, which runs on the same core."""

import numpy as np
import pytest
import sympy as sp
from machines import given, t, theta, x, y
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.drawing.free_bodies import free_body_scene

PARAMETERS, (J, m, M, r, k, c, g, w, alpha) = given(
    J=0.01, m=1.0, M=3.0, r=0.1, k=100.0, c=10.0, g=9.81, w=50.0, alpha=0.4
)
F, G = sp.symbols("F G")


def described(bodies, follows=None, contacts=(), parameters=PARAMETERS):
    return ck.Mechanism("Test", parameters, bodies, follows, [ck.Variable(f) for f in contacts])


def rack(on_rack=(1, 0), **more):
    wheel = ck.Rotor("wheel", ck.Variable(theta), J, [ck.Contact(F, (-1, 0), at=(0, -r))])
    bar = ck.Slider("bar", ck.Variable(x), m, [ck.Contact(F, on_rack)])
    return described([wheel, bar], **{"follows": {x: r * theta}, "contacts": [F]} | more)


def test_a_description_that_breaks_the_third_law_or_omits_something_is_refused():
    assert rack().reflect().inertia == J + m * r**2
    assert [rack().free_body(b.name) for b in rack().bodies] == [
        b.equation() for b in rack().bodies
    ]
    with pytest.raises(ck.ModelError, match="make or destroy energy"):
        rack((-1, 0))
    with pytest.raises(ck.ModelError, match="r is used but not declared"):
        rack(parameters=PARAMETERS[:3])
    with pytest.raises(ck.ModelError, match="Each constraint needs one force"):
        rack(contacts=[F, G])


def test_the_diagrams_show_the_bearing_and_the_guide_even_with_friction_attached():
    told = free_body_scene(rack().attach(ck.Friction(x, 1.0))).description
    assert all(name in told for name in ("O_x", "O_y", "N_P", "friction"))


@pytest.mark.parametrize("base", [sp.Symbol("u"), sp.sin(w * t) / 100])
def test_a_shaken_base(base):
    mass = ck.Slider("mass", ck.Variable(x), m, [ck.Spring(k, rest=base), ck.Damper(c, other=base)])
    u = ck.Parameter(sp.Symbol("u"), default=ck.sine(0.01, 50))
    run = ck.simulate(described([mass], parameters=[*PARAMETERS, u]), 6.0, samples=30_001)
    assert np.abs(run["x"][-3000:]).max() == pytest.approx(2.07993e-3, rel=1e-4)


@pytest.mark.parametrize("is_drawn", [False, True])
def test_a_rotor_that_is_turned_steadily(is_drawn):
    rotor = ck.Rotor("rotor", ck.Variable(theta), J, [ck.Damper(c), *[ck.Contact(F, 1)] * is_drawn])
    run = ck.simulate(described([rotor], {theta: w * t}, [F] * is_drawn), 1.0)
    assert run["theta"] == pytest.approx(50 * run.t)
    assert run["F" if is_drawn else "tau_theta"] == pytest.approx(500)
    assert run.energy.error < 1e-8


def test_constraints_may_be_chained():
    angles = dynamicsymbols("theta_1:4")
    loads = [[ck.Contact(2 * F, -1)], [ck.Contact(F, 1), ck.Contact(3 * G, -1)], [ck.Contact(G, 1)]]
    rotors = [ck.Rotor(str(a), ck.Variable(a), J, on) for a, on in zip(angles, loads, strict=True)]
    train = described(rotors, {angles[1]: 2 * angles[0], angles[2]: 3 * angles[1]}, [F, G])
    assert train.reflect().inertia == (1 + 4 + 36) * J


@pytest.mark.parametrize("follows", [{x: y / 2, theta: y / (2 * r)}, {y: 2 * x, theta: x / r}])
def test_the_forces_of_a_movable_pulley_are_solved_together(follows):
    up = (0, 1)
    bodies = [
        ck.Slider("weight", ck.Variable(y), M, [ck.Weight(g), ck.Contact(F, up)], axis=(0, -1)),
        ck.Slider(
            "block", ck.Variable(x), m, [ck.Weight(g), ck.Contact(F, up), ck.Contact(G, up)], up
        ),
        ck.Rotor(
            "sheave", ck.Variable(theta), J, [ck.Contact(F, up, (r, 0)), ck.Contact(G, up, (-r, 0))]
        ),
    ]
    hoist = described(bodies, follows, [F, G])
    expected = sp.Eq((M + m / 4 + J / (4 * r**2)) * y.diff(t, 2), (M - m / 2) * g)
    assert ck.equivalent(hoist.equation("y"), expected)
    assert all(hoist.eliminate(q).steps for q in (x, y, theta))
    run = ck.simulate(hoist, 0.1)
    assert run["F"] == pytest.approx(3 * (9.81 - run["y_ddot"]))


def test_a_slope_with_a_symbolic_angle():
    loads = [ck.Weight(g), ck.Spring(k)]
    block = described(
        [ck.Slider("block", ck.Variable(x), m, loads, (sp.cos(alpha), sp.sin(alpha)))]
    )
    assert block.equation().args == (m * x.diff(t, 2) + k * x, -m * g * sp.sin(alpha))
    assert block.free_body("block").rhs == -k * x - m * g * sp.sin(alpha)
    assert ck.poses(block)["N_O"] == pytest.approx(9.81 * np.cos(0.4))
    assert "N_O" in free_body_scene(block).description
