"""Fitting to synthetic measurements."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

BLOCK = ck.mechanisms.mass_spring_damper()
T = np.linspace(0, 2, 201)


def ringing(noise, seed=0):
    """The closed form for m = 2, c = 3, k = 150, released from 0.1."""
    decay, omega = 0.75, np.sqrt(75 - 0.75**2)
    x = 0.1 * np.exp(-decay * T) * (np.cos(omega * T) + decay / omega * np.sin(omega * T))
    return {"t": T, "x": x + np.random.default_rng(seed).normal(0, noise, len(T))}


def fitted(data, **guess):
    return ck.fit(BLOCK, data, guess, {"F": 0}, {"x": 0.1})


def test_the_errors_match_the_scatter_between_repeated_experiments():
    fits = [fitted(ringing(2e-3, seed), k=130, c=5) for seed in range(25)]
    for name, truth in (("k", 150), ("c", 3)):
        scores = [(each.values[name] - truth) / each.errors[name] for each in fits]
        assert abs(np.mean(scores)) < 0.7 and 0.6 < np.std(scores) < 1.5
    assert not any(each.warnings for each in fits)
    assert fits[0].rms["x"] == pytest.approx(2e-3, rel=0.15)


def test_a_free_oscillation_cannot_fix_the_mass_but_a_known_force_can():
    tangled = fitted(ringing(1e-3), m=2.2, k=150, c=4)
    assert "cannot tell m and k and c apart" in tangled.warnings[0]
    assert tangled.errors["m"] == np.inf
    pushed = ringing(1e-3, 1)
    pushed["x"] = 0.1 - pushed["x"]
    both = [
        ck.Experiment(ringing(1e-3), {"F": 0}, {"x": 0.1}),
        ck.Experiment(pushed | {"F": 15 + 0 * T}),
    ]
    result = ck.fit(BLOCK, both, {"m": 2.2, "k": 150, "c": 4})
    assert result.values == pytest.approx({"m": 2, "k": 150, "c": 3}, rel=0.02)


def test_a_wrong_model_leaves_a_pattern_and_a_missing_sample_does_no_harm(capsys):
    data = ringing(1e-4)
    data["x"][7] = np.nan
    assert "has a pattern" in fitted(data, k=140).warnings[0]
    result = fitted(data, k=140, c=4, x=0.09)
    assert result.values["x"] == pytest.approx(0.1, rel=1e-3)
    result.plot()
    assert "residual" in capsys.readouterr().out


@pytest.mark.parametrize("clock", [0, 60, -0.5, 1.79e9])
def test_the_initial_state_belongs_to_the_first_sample(clock):
    pendulum = ck.mechanisms.pendulum()
    run = ck.simulate(pendulum, 3, {"l": 0.4, "tau": ck.step(1, at=1)}, {"theta": 0.7}, samples=151)
    data = {"t": run.t + clock, "theta": run["theta"]}
    found = ck.fit(pendulum, data, {"l": 0.42, "theta": 0.6}, {"tau": ck.step(1, at=clock + 1)})
    assert found.values == pytest.approx({"l": 0.4, "theta": 0.7}, rel=1e-4)
    assert found.traces[0].t[0] == clock and not any("start" in text for text in found.warnings)


def test_a_run_may_have_begun_before_its_log():
    run = ck.simulate(BLOCK, 2, {"F": ck.step(10, at=0.1)}, samples=101)
    arguments = {"k": 190}, {"F": ck.step(10, at=0.1)}
    for first, start in ((1, None), (25, 0)):  # within a sample of 0, and told
        data = {"t": run.t[first:], "x": run["x"][first:]}
        assert ck.fit(BLOCK, data, *arguments, start=start).values["k"] == pytest.approx(200)
    assert ck.fit(BLOCK, ck.Experiment(data, start=0), *arguments).values["k"] == pytest.approx(200)
    assert "give `start`" in " ".join(ck.fit(BLOCK, data, *arguments).warnings)
    with pytest.raises(ck.ModelError, match="after the first sample"):
        ck.fit(BLOCK, data, *arguments, start=1)


def test_a_logged_input_and_a_formula_are_on_the_logs_clock():
    x, t, (k, F) = dynamicsymbols("x"), sp.Symbol("t"), sp.symbols("k F")
    model = ck.Model.from_energy([x], x.diff() ** 2 / 2, forces={x: k * (t - 60) + F})
    times = np.linspace(0, 2, 21)
    data = {"t": times + 60, "F": 6 * times, "x": (3 + 6) * times**3 / 6}
    assert ck.fit(model, data, {"k": 1}).values["k"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("data", "guess", "words"),
    [
        ({"x": T}, {"k": 1}, "Rename one to t"),
        ({"t": T, "X": T}, {"k": 1}, "Did you mean 'x'"),
        ({"t": T[::-1], "x": T}, {"k": 1}, "increase"),
        ({"t": T, "x": T[1:]}, {"k": 1}, "as long as t"),
        ({"t": T, "x": T}, {"k": 0}, "not 0"),
    ],
)
def test_bad_data_is_explained(data, guess, words):
    with pytest.raises(ck.ModelError, match=words):
        ck.fit(BLOCK, data, guess)
