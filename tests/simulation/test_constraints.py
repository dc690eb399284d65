"""Models in redundant coordinates, against the same machines in minimal ones."""

import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

t = sp.Symbol("t")
x, y, theta = dynamicsymbols("x y theta")


def bob(*constraints):
    kinetic = x.diff() ** 2 + y.diff() ** 2  # a mass of 2
    return ck.Model.from_energy([x, y], kinetic, 2 * 9.81 * y, constraints=constraints)


ROD = sp.sqrt(x**2 + y**2) - 1


def test_a_pendulum_in_x_and_y_has_the_right_period_and_tension():
    run = ck.simulate(bob(ROD), 2.36784194758, initial={"x": 1.0})
    assert (run["x"][-1], run["y"][-1]) == pytest.approx((1, 0), abs=1e-8)
    # φ grows outwards, so a rod that pulls inwards has a negative multiplier.
    assert -run["lambda_1"] == pytest.approx(-3 * 2 * 9.81 * run["y"], abs=1e-6)
    assert run.energy.error < 1e-8


def test_left_out_positions_and_speeds_follow_from_the_constraints():
    run = ck.simulate(bob(ROD), 0.1, initial={"x": 0.6, "x_dot": 2.0})
    assert (run["y"][0], run["y_dot"][0]) == pytest.approx((-0.8, 1.5))


def test_drift_is_held_to_the_tolerance_unless_it_is_switched_off():
    cured, loose = (
        ck.simulate(bob(ROD), 60.0, initial={"x": 1.0}, rtol=1e-6, stabilise=choice).drift.max()
        for choice in (True, False)
    )
    assert cured < 1e-5 and loose > 50 * cured


def test_a_moving_constraint_does_work_and_agrees_with_minimal_coordinates():
    shake = sp.sin(5 * t) / 10
    across, up = shake + sp.sin(theta), -sp.cos(theta)
    minimal = ck.Model.from_energy([theta], across.diff(t) ** 2 + up.diff(t) ** 2, 2 * 9.81 * up)
    a = ck.simulate(minimal, 3.0)
    b = ck.simulate(bob((x - shake) ** 2 + y**2 - 1), 3.0, initial={"x": 0, "x_dot": 0.5})
    assert b["x"] == pytest.approx(a[across], abs=1e-7)
    assert b.energy.supplied == pytest.approx(a.energy.supplied, abs=1e-6)
    assert max(a.energy.error, b.energy.error) < 1e-7


def bars(lengths, masses, joints, **options):
    """Return uniform bars with x, y and an angle each. A joint is two ends, or an end and a point."""
    q = [dynamicsymbols(f"x_{i} y_{i} a_{i}") for i in range(len(lengths))]

    def place(end):
        if isinstance(end, list):
            return sp.Matrix(end)
        (px, py, a), half = q[end[0]], end[1] * lengths[end[0]] / 2
        return sp.Matrix([px + half * sp.cos(a), py + half * sp.sin(a)])

    kinetic = sum(
        m * (px.diff() ** 2 + py.diff() ** 2 + l**2 * a.diff() ** 2 / 12) / 2
        for (px, py, a), l, m in zip(q, lengths, masses, strict=True)
    )
    weight = sum(m * 9.81 * py for (_, py, _), m in zip(q, masses, strict=True))
    closures = [entry for a, b in joints for entry in place(a) - place(b)]
    return ck.Model.from_energy(sum(q, []), kinetic, weight, constraints=closures, **options)


def test_the_four_bar_in_three_angles_moves_as_in_nine_coordinates():
    joints = [((0, -1), [0, 0]), ((0, 1), (1, -1)), ((1, 1), (2, 1)), ((2, -1), [0.4, 0])]
    full = bars((0.1, 0.35, 0.25), (0.3, 1.0, 0.7), joints, guess={"a_1": 0.5, "a_2": 1.8})
    a = ck.simulate(ck.mechanisms.four_bar(), 1.0, {"tau": 0, "b": 0}, {"theta_1": 1.0})
    b = ck.simulate(full, 1.0, initial={"a_0": 1.0})
    assert b["a_0"] == pytest.approx(a["theta_1"], abs=1e-6)
    assert b["lambda_5"] == pytest.approx(a["lambda_1"], abs=1e-4)


def test_fifteen_coordinates_in_two_loops_swing_as_one_pendulum():
    # Three hanging bars and two level ones form two parallelograms, which only translate.
    hinges = [((i, -1), [i, 0]) for i in range(3)]
    links = [((3 + i, side), (i + (side > 0), 1)) for i in range(2) for side in (-1, 1)]
    guess = {"a_1": -1.0, "a_2": -1.0}
    full = bars([1] * 5, [1] * 5, hinges + links, guess=guess)
    minimal = ck.Model.from_energy([theta], 1.5 * theta.diff() ** 2, 3.5 * 9.81 * sp.sin(theta))
    a = ck.simulate(minimal, 3.0, initial={"theta": -0.8})
    b = ck.simulate(full, 3.0, initial={"a_0": -0.8})
    assert b["a_2"] == pytest.approx(a["theta"], abs=1e-6)
    assert b.drift.max() < 1e-9


def test_the_heavy_rod_agrees_with_a_rod_that_has_coordinates_of_its_own():
    px, py, tilt = dynamicsymbols("p_x p_y tilt")
    kinetic = 3e-4 * theta.diff() ** 2 + 0.3 * x.diff() ** 2
    kinetic += 0.15 * (px.diff() ** 2 + py.diff() ** 2 + 0.08**2 / 12 * tilt.diff() ** 2)
    along, down = 0.04 * sp.cos(tilt), 0.04 * sp.sin(tilt)
    joints = [
        px - along - 0.02 * sp.cos(theta),
        py + down - 0.02 * sp.sin(theta),
        px + along - x,
        py - down,
    ]
    losses = (2e-4 * theta.diff() ** 2 + 3 * x.diff() ** 2) / 2
    full = ck.Model.from_energy(
        [theta, x, px, py, tilt], kinetic / 2, 25 * x**2, losses, {theta: 0.02}, joints
    )
    a = ck.simulate(ck.mechanisms.heavy_crank_slider(), 0.5, {"tau": 0.02}, {"theta": 0.5})
    assert ck.simulate(full, 0.5, initial={"theta": 0.5})["theta"] == pytest.approx(
        a["theta"], abs=1e-6
    )


@pytest.mark.parametrize(
    ("constraints", "initial", "words"),
    [
        ([x - y, 2 * x - 2 * y], {}, "redundant: among constraints 1 and 2"),
        ([x - y, x - y - 1], {}, "contradictory: no position meets constraints 1 and 2"),
        ([x * y], {"x": 0, "y": 0}, "singular for constraint 1"),
        ([ROD], {"x": 2.0}, "No position .* x = 2"),
        ([ROD], {"x": 1.0, "x_dot": 1.0}, "No speed"),
    ],
)
def test_faulty_constraints_are_named(constraints, initial, words):
    with pytest.raises(ck.ModelError, match=words):
        ck.simulate(bob(*constraints), 1.0, initial=initial)


def test_a_linkage_that_folds_flat_stops_the_run():
    parallelogram = {"l_1": 0.2, "l_3": 0.2, "l_2": 0.4, "tau": 0}
    with pytest.raises(ck.SimulationError, match="singular for constraint"):
        ck.simulate(ck.mechanisms.four_bar(), 1.0, parallelogram, {"theta_1": 1.0})


@pytest.mark.parametrize("samples", [11, 1001, 8001])
def test_a_change_point_stops_the_run_however_it_is_sampled(samples):
    with pytest.raises(ck.SimulationError, match="singular"):
        ck.simulate(ck.mechanisms.four_bar(), 1.0, {"l_0": 0.5}, {"theta_1": 1.0}, samples=samples)
