"""Friction, backlash, stops and impacts, against closed forms and published results."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.simulation import events

t = sp.Symbol("t")
x, y = dynamicsymbols("x y")
F = sp.Symbol("F")


def body(mass=1, potential=0):
    return ck.Model.from_energy([x], mass * x.diff() ** 2 / 2, potential, forces={x: F})


def run(model, t_end, force=0, **initial):
    result = ck.simulate(model, t_end, {"F": force}, initial)
    assert result.energy.error < 1e-7, "the audit must close through every event"
    return result


def times(result, kind):
    return [event.time for event in result.events if event.kind == kind]


def test_a_block_sticks_for_good_where_the_closed_form_says():
    result = run(body(1, 50 * x**2).attach(ck.Friction(x, 1.5)), 50.0, x=0.1)
    assert [event.kind for event in result.events] == ["reverse", "reverse", "stick"]
    assert result.events[-1].time == pytest.approx(0.3 * np.pi, abs=1e-8)
    stuck = result.t > 1
    assert result["x"][-1] == pytest.approx(-0.01, abs=1e-9)
    assert np.ptp(result["x"][stuck]) < 1e-15, "no creep"
    assert result["friction"][stuck] == pytest.approx(-1.0)


def test_a_ramp_breaks_away_at_the_static_level_and_then_slides_at_the_coulomb_level():
    result = run(body(2).attach(ck.Friction(x, 1, 3)), 2.5, ck.ramp(2))
    assert times(result, "slip") == pytest.approx([1.5], abs=1e-9)
    assert result["x_dot"][-1] == pytest.approx((2.5**2 - 1.5**2 - 1) / 2)


def test_friction_may_differ_by_direction_and_two_frictions_hold_together():
    one_way = body().attach(ck.Friction(x, 1, backward=3))
    assert run(one_way, 1.0, 2)["x_dot"][-1] == pytest.approx(1)
    assert run(one_way, 1.0, -2)["x_dot"][-1] == 0
    both = body().attach(ck.Friction(x, 1), ck.Friction(2 * x, 1))
    assert times(run(both, 4.0, ck.ramp(1)), "slip") == pytest.approx([3, 3], abs=1e-8)


def test_stribeck_friction_follows_its_curve():
    result = run(body().attach(ck.Friction(x, 1, 2, 0.5, stribeck=0.3)), 1.0, 2.5)
    speed = result["x_dot"]
    assert -result["friction"] == pytest.approx(1 + np.exp(-((speed / 0.3) ** 2)) + 0.5 * speed)


def test_regularised_friction_creeps_at_the_speed_that_its_formula_gives():
    result = run(body().attach(ck.Friction(x, 2, smoothing=1e-3)), 1.0, 1)
    assert result.events == []
    assert result["x_dot"][-1] == pytest.approx(1e-3 * np.arctanh(0.5))


def test_the_stick_slip_period_matches_its_closed_form():
    result = ck.simulate(ck.mechanisms.stick_slip_block(), 6.0)
    omega, excess, speed = 10, 0.01, 0.02  # excess: (F_s − F_c)/k
    period = 2 * excess / speed + 2 * (np.pi - np.arctan(omega * excess / speed)) / omega
    assert np.diff(times(result, "slip")) == pytest.approx(period, abs=1e-8)
    assert result.energy.error < 1e-8


def test_a_belt_supplies_the_energy_of_the_block_and_as_much_again_in_heat():
    result = run(body(2).attach(ck.Friction(x - 3 * t, 4)), 2.0)
    assert times(result, "stick") == pytest.approx([1.5])
    assert (result.energy.supplied[-1], result.energy.dissipated[-1]) == pytest.approx((18, 9))


def test_free_rattle_has_its_period_and_peak():
    model = body(0.01).attach(ck.Backlash(x, 0.01, 100))
    result = ck.simulate(model, 0.5, {"F": 0}, {"x_dot": 1}, samples=20001)
    assert np.diff(times(result, "contact")[::2]) == pytest.approx(0.102831853072, abs=1e-9)
    assert result["x"].max() == pytest.approx(0.02, abs=1e-8)


def test_the_published_backlash_example():
    # Modelica Standard Library, Rotational.Examples.Backlash (MAP-LIB_ReferenceResults).
    result = run(body(5).attach(ck.Backlash(x, np.pi / 8, 2e4, 50)), 1.0, x=np.pi / 2)
    assert times(result, "release")[0] == pytest.approx(0.0261592, abs=5e-5)
    assert result["x"][-1] == pytest.approx(-0.155570367, abs=5e-5)
    assert result["x_dot"][-1] == pytest.approx(-7.0229304, abs=5e-5)
    assert (result["backlash"] * result["x"] <= 0).all(), "the contact never pulls"


def test_the_published_gear_and_elastic_shaft_example():
    # Modelica Standard Library, Rotational.Examples.First (MAP-LIB_ReferenceResults).
    kinetic = (0.1 * (10 * x.diff()) ** 2 + 2 * x.diff() ** 2 + 2 * y.diff() ** 2) / 2
    model = ck.Model.from_energy([x, y], kinetic, forces={x: 10 * F})
    model = model.attach(ck.Shaft(x - y, 1e4), ck.Friction(x, viscous=10))
    assert run(model, 1.0, ck.sine(10, 10 * np.pi))["y"][-1] == pytest.approx(0.162860012, abs=1e-5)


def test_endless_bounces_end_at_the_closed_form_time():
    result = run(body(1, 9.81 * x).attach(ck.Impact(x, 0.8)), 6.0, x=1)
    assert times(result, "impact")[0] == pytest.approx(np.sqrt(2 / 9.81), abs=1e-10)
    assert times(result, "rest") == pytest.approx([4.06371276887], abs=1e-6)
    assert result["x"].min() > -1e-10 and result["impact"][-1] == pytest.approx(9.81)


def test_a_resting_body_lifts_off_when_the_pull_exceeds_its_weight():
    result = run(body(1, 10 * x).attach(ck.Impact(x, 0.5)), 3.0, ck.ramp(5))
    assert times(result, "release") == pytest.approx([2.0], abs=1e-8)
    assert result["x"][-1] == pytest.approx(5 / 6)


@pytest.mark.parametrize("e", [0, 0.6, 1])
def test_two_bodies_keep_their_momentum_and_part_by_the_restitution(e):
    pair = ck.Model.from_energy([x, y], x.diff() ** 2 + 1.5 * y.diff() ** 2, forces={x: F})
    result = run(pair.attach(ck.Impact(y - x, e)), 1.0, y=1, x_dot=4, y_dot=-1)
    first, second = result["x_dot"][-1], result["y_dot"][-1]
    assert (2 * first + 3 * second, second - first) == pytest.approx((5, 5 * e))


def test_a_very_stiff_stop_takes_few_steps_and_settles_at_its_static_depth():
    model = body(1, 9.81 * x).attach(ck.Stop(x, 1e10, 1e6))
    result = ck.simulate(model, 5.0, {"F": 0}, {"x": 0.1}, max_steps=50_000)
    assert result["x"][-1] == pytest.approx(-9.81e-10, rel=1e-3)


def test_elements_work_on_a_constrained_model_as_on_a_minimal_one():
    angle = dynamicsymbols("theta")
    minimal = ck.Model.from_energy([angle], angle.diff() ** 2 / 2, -9.81 * sp.cos(angle))
    bob = ck.Model.from_energy(
        [x, y], (x.diff() ** 2 + y.diff() ** 2) / 2, 9.81 * y, constraints=[x**2 + y**2 - 1]
    )
    a = ck.simulate(
        minimal.attach(ck.Impact(angle + 0.2, 0.7), ck.Friction(angle, 0.5)),
        4,
        initial={"theta": 1},
    )
    swing = sp.atan2(x, -y)
    b = ck.simulate(
        bob.attach(ck.Impact(swing + 0.2, 0.7), ck.Friction(swing, 0.5)),
        4,
        initial={"x": np.sin(1)},
    )
    assert [event.kind for event in a.events] == [event.kind for event in b.events]
    assert b["x"] == pytest.approx(np.sin(a["theta"]), abs=1e-6)


def test_a_run_with_too_many_events_or_steps_stops_and_says_why(monkeypatch):
    box = body().attach(ck.Impact(x, 1), ck.Impact(0.01 - x, 1))
    with pytest.raises(ck.SimulationError, match="limit of 100 steps"):
        ck.simulate(box, 100.0, {"F": 0}, {"x_dot": 1}, max_steps=1000)
    monkeypatch.setattr(events, "MAX_EVENTS", 50)
    with pytest.raises(ck.SimulationError, match='limit of 50 events: "impact'):
        ck.simulate(box, 100.0, {"F": 0}, {"x_dot": 1})


@pytest.mark.parametrize(
    ("element", "words"),
    [
        (ck.Friction(x, -1), "cannot be negative"),
        (ck.Friction(x, 2, 1), "below its Coulomb level"),
        (ck.Friction(x, 1, smoothing=0), "greater than zero"),
        (ck.Impact(x, 1.2), "between 0 and 1"),
        (ck.Impact(x - 1, 0.5), "inside the rigid stop"),
        (ck.Backlash(x, -0.1, 1), "half gap"),
        (ck.Stop(x.diff(), 1), "no speeds"),
        (ck.Stop(sp.Symbol("z"), 1), "in the coordinates"),
    ],
)
def test_a_senseless_element_is_refused(element, words):
    with pytest.raises(ck.ModelError, match=words):
        run(body().attach(element), 1.0)


level, e = sp.symbols("level e")
MENU = [
    ck.Friction(x, level),
    ck.Friction(x, level / 2, level),
    ck.Friction(x - y, level, 2 * level, 0.1, stribeck=0.2),
    ck.Friction(y, level, smoothing=0.01),
    ck.Backlash(x - y, 0.1, 300 * level, e),
    ck.Stop(y + 0.3, 500, 5 * e),
    ck.Impact(x + 0.5, e),
    ck.Impact(y - x + 1, e / 2),
    ck.Impact(y + 0.5, e),
    ck.Shaft(x - 2 * y, 5 * level, e),
]


@cache
def mixed(choice):
    kinetic = x.diff() ** 2 + y.diff() ** 2 / 2 + sp.cos(y) * x.diff() * y.diff() / 2
    model = ck.Model.from_energy([x, y], kinetic, level * x**2 + 6 * x + (3 + e) * y + y**2)
    return model.attach(*(MENU[i] for i in choice))


@pytest.mark.slow
@settings(max_examples=30)
@given(
    st.sets(st.integers(0, len(MENU) - 1), min_size=1, max_size=5),
    st.floats(0.1, 4),
    st.floats(0, 0.9),
    st.lists(st.floats(-0.45, 0.45), min_size=4, max_size=4),
)
def test_with_no_input_energy_never_grows(choice, size, bounce, start):
    initial = dict(zip(("x", "y", "x_dot", "y_dot"), np.multiply(start, (1, 1, 8, 8)), strict=True))
    values = {"level": size, "e": bounce}
    result = ck.simulate(mixed(tuple(sorted(choice))), 2.5, values, initial, rtol=1e-8, samples=200)
    energy = result.energy
    assert np.diff(energy.stored).max() < 1e-5
    assert np.diff(energy.dissipated).min() > -1e-5
    assert np.abs(energy.residual).max() < 1e-4
