"""Simulations and sweeps, against independent numbers and closed forms."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

CRANK, RACK = ck.mechanisms.crank_slider(), ck.mechanisms.rack_and_pinion()
x = dynamicsymbols("x")
m, k, F, t = sp.symbols("m k F t")
SPRING = ck.Model.from_energy([x], m * x.diff() ** 2 / 2, k * x**2 / 2, forces={x: F})
FREE = {"m": 1, "k": 0}


def test_the_crank_slider_example():
    # From RK4 at 25 digits, confirmed by DOP853.
    run = ck.simulate(CRANK, 0.5, {"tau": ck.step(0.02, at=0.02)}, {"theta": 0.5})
    assert run.t[-1] == 0.5
    assert run["theta"][-1] == pytest.approx(7.64525366849, abs=1e-7)
    assert run["theta_dot"][-1] == pytest.approx(21.1265281911, abs=1e-7)
    assert run.energy.error < 1e-8


def test_dropping_the_inertia_slope_term_changes_the_motion_and_breaks_the_audit():
    theta, whole = CRANK.symbols("theta"), CRANK.reflect()
    dropped = whole.equation().lhs - whole.inertia.diff(theta) * theta.diff() ** 2 / 2
    with pytest.warns(RuntimeWarning, match="audit"):
        run = ck.simulate(
            CRANK.with_equation(sp.Eq(dropped, whole.drive)), 0.5, initial={"theta": 0.5}
        )
    assert run["theta"][-1] == pytest.approx(8.37328178928, abs=1e-7)
    assert run.energy.error > 0.05


def test_the_rack_hoist_and_actuator_examples():
    assert ck.simulate(RACK, 0.5)["x"][-1] == pytest.approx(0.02920805408692, rel=1e-7)
    assert ck.simulate(RACK, 20.0)["x"][-1] == pytest.approx(0.025, rel=1e-7)
    assert ck.simulate(ck.mechanisms.hoist(), 60.0)["x_dot"][-1] == pytest.approx(4.38, abs=1e-7)
    actuator = ck.mechanisms.rotary_actuator()
    for model, values, expected in (
        (RACK, {}, (9.534625892, 0.1430193884)),
        (actuator, {}, (22.36068, 0.1118034)),
        (actuator, {"J": 0.05, "K": 20, "B": 0.2}, (20, 0.1)),
    ):
        (mode,) = ck.linearise(model, values=values | {"tau": 0}).modes()
        assert (mode.frequency, mode.damping) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("force", "speed"),
    [
        (ck.pulse(1e6, at=0.7, duration=1e-6), 1),
        (ck.step(2, at=0.5), 1),
        (ck.step(2, at=5), 0),
        (ck.ramp(8, at=0.5), 1),
        (ck.sine(np.pi / 2, np.pi), 1),
        (lambda time: 100 if 0.6 < time < 0.61 else 0, 1),
        (np.exp, np.e - 1),
    ],
)
def test_every_kind_of_input_gives_its_impulse(force, speed):
    assert ck.simulate(SPRING, 1.0, FREE | {"F": force})["x_dot"][-1] == pytest.approx(
        speed, abs=1e-7
    )


def test_the_audit_counts_the_work_of_a_moving_support():
    y = dynamicsymbols("y")
    shaken = ck.Model.from_energy([x], x.diff() ** 2 / 2, 2 * (x - y) ** 2)
    run = ck.simulate(shaken, 3.0, {"y": ck.sine(1, 1)})
    assert run["x"] == pytest.approx((4 * np.sin(run.t) - 2 * np.sin(2 * run.t)) / 3, abs=1e-8)
    assert run.energy.error < 1e-8


def test_a_driven_coordinate_can_set_the_start():
    run = ck.simulate(RACK, 0.1, initial={"x": 0.03, "x_dot": 0.1})
    assert (run["theta"][0], run["theta_dot"][0]) == pytest.approx((3, 10))


@given(
    st.sampled_from([CRANK, RACK, ck.mechanisms.two_link_arm()]), st.randoms(use_true_random=False)
)
def test_the_audit_closes_for_any_sensible_values(model, rng):
    values = {p.name: round(rng.uniform(*p.range), 6) for p in model.parameters}
    run = ck.simulate(model, 0.3, values, {model.coordinates[0].name: rng.uniform(0.2, 3)})
    assert run.energy.error < 1e-6 and np.diff(run.energy.dissipated).min() > -1e-9


@pytest.mark.parametrize(
    ("model", "values", "words"),
    [
        (CRANK, {"l": 0.02}, "needs l > r, but l = 0.02 and r = 0.02"),
        (CRANK, {"m": -1}, "slider mass m cannot be negative"),
        (RACK, {"m": 0, "J_p": 0}, "total inertia is zero"),
        (SPRING, {"m": -1, "k": 1, "F": 0}, "total inertia is negative"),
        (CRANK, {"k": float("nan")}, "k is nan"),
        (CRANK, {"k": "50"}, "one plain number"),
        (CRANK, {"Jc": 1}, "Did you mean 'J_c'"),
        (SPRING, {"m": 1}, "No value for k, F"),
        (CRANK, {"m": lambda time: 1}, "must be a constant"),
        (CRANK, {"tau": lambda time: np.nan if time > 0.1 else 0}, "tau fails at t = 0.10"),
        (ck.mechanisms.hoist, {}, "Add the brackets"),
    ],
)
def test_bad_values_are_explained(model, values, words):
    with pytest.raises(ck.ModelError, match=words):
        ck.simulate(model, 1.0, values)


def test_bad_settings_are_explained():
    for settings, words in (
        ({"t_end": 0}, "greater than zero"),
        ({"t_end": 1, "initial": {"thetadot": 1}}, "Did you mean 'theta_dot'"),
        ({"t_end": 1, "initial": {"x": 1}}, "No position"),
        ({"t_end": 1, "samples": 10**9}, "from 2 to"),
    ):
        with pytest.raises(ck.ModelError, match=words):
            ck.simulate(CRANK, **settings)


@pytest.mark.parametrize(
    "force", [x**3, 1e6 * x, sp.sqrt(2 - x), -5 * sp.sign(x.diff()) + x], ids=str
)
def test_a_failed_integration_is_an_error_and_never_a_short_run(force):
    model = ck.Model.from_energy([x], x.diff() ** 2 / 2, forces={x: force})
    with pytest.raises(ck.SimulationError, match="grows|stopped"):
        ck.simulate(model, 10.0, initial={"x": 1, "x_dot": 1})


def test_a_sweep_gives_what_single_runs_give():
    torques = [ck.step(size, at=0.02) for size in (0.01, 0.02)]
    result = ck.sweep(CRANK, 0.5, {"tau": torques, "theta": [0.3, 0.5, 2]})
    assert result["theta"].shape == (2, 3, 101) and list(result.over["tau"]) == [0.01, 0.02]
    assert result["theta"][1, 1, -1] == pytest.approx(7.64525366849, abs=1e-6)
    single = ck.simulate(CRANK, 0.5, {"tau": torques[0]}, {"theta": 2}, samples=101)
    assert result["F"][0, 2] == pytest.approx(single["F"], abs=1e-5)
    assert result.energy.error < 1e-6


def test_a_sweep_of_a_model_with_events_and_the_time_to_a_level():
    rough = SPRING.attach(ck.Friction(x, 1))
    result = ck.sweep(rough, 2.0, {"F": [0.5, 3, 9]}, FREE, samples=401)
    assert result.time_to("x", 1) == pytest.approx([np.inf, 1, 0.5], abs=1e-4)
    assert result["friction"][:, -1] == pytest.approx([-0.5, -1, -1])


@pytest.mark.parametrize("torque", [0.02, ck.step(0.02, at=0.1), lambda t: 0.04 * t])
def test_a_sweep_carries_the_inputs_that_it_does_not_vary(torque):
    result = ck.sweep(CRANK, 0.5, {"m": [0.1, 0.4], "k": [10, 20, 30]}, {"tau": torque})
    single = ck.simulate(CRANK, 0.5, {"m": 0.4, "k": 10, "tau": torque}, samples=101)
    for name in ("tau", "m", "c", "theta_ddot"):
        assert result[name][1, 0] == pytest.approx(single[name], abs=1e-4)
    assert result.energy.error < 1e-6


def test_a_sweep_checks_every_value_and_not_only_the_first():
    with pytest.raises(ck.ModelError, match="l > r, but l = 0.01"):
        ck.sweep(CRANK, 0.5, {"l": [0.08, 0.01]})
    with pytest.raises(ck.ModelError, match=" m (must|cannot)"):
        ck.sweep(CRANK, 0.5, {"theta": [0, 1], "m": [1, -1]})


def test_a_sweep_names_the_run_that_fails_and_refuses_an_absurd_size():
    with pytest.raises(ck.CoursekitError, match="With k = -1000000"):
        ck.sweep(SPRING, 1.0, {"k": [1, -1e6]}, {"m": 1, "F": 1})
    with pytest.raises(ck.ModelError, match="limit"):
        ck.sweep(CRANK, 1.0, {"m": range(10**4), "k": range(10**4)})


@pytest.mark.parametrize(
    "law",
    [
        lambda x, v: -sp.Abs(v) * v - x**3,
        lambda x, v: -sp.Piecewise((2 * x, x > 0), (x / 3, True)) - sp.tanh(v),
        lambda x, v: -sp.Max(x, 0) - sp.erf(x) / sp.sec(v) - sp.sign(x) * x**2 / sp.pi,
        lambda x, v: -x * sp.Heaviside(x) - x / (1 + x**2) ** sp.Rational(3, 2) - v / sp.E,
    ],
)
def test_constant_and_changing_inputs_take_different_code_to_the_same_motion(law):
    x, (m, F) = dynamicsymbols("x"), sp.symbols("m F")
    model = ck.Model.from_energy([x], m * x.diff() ** 2 / 2, forces={x: law(x, x.diff()) + F})
    steady, general = (
        ck.simulate(model, 5, {"m": 2, "F": force}, {"x": 1}) for force in (0.1, lambda t: 0.1)
    )
    assert steady["x"] == pytest.approx(general["x"], abs=1e-7)
    swept = ck.sweep(model, 5, {"m": [1, 2]}, {"F": 0.1}, {"x": 1})
    assert swept["x"][1] == pytest.approx(general["x"][::10], abs=1e-5)
    assert swept["x_ddot"][1] == pytest.approx(general["x_ddot"][::10], abs=1e-5)


def test_a_sweep_checks_the_requirements_on_what_it_varies():
    with pytest.raises(ck.ModelError, match="rod is the longer"):
        ck.sweep(ck.mechanisms.crank_slider(), 0.1, {"r": [0.02, 0.09]})
