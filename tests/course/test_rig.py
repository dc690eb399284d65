"""The virtual test rig: its physics, its noise, its limits, and the exercises that rest on it."""

from functools import cache

import numpy as np
import pytest
from scipy.signal import find_peaks

import coursekit as ck
from coursekit.checking import bank
from coursekit.course.rig import slow_reversal
from coursekit.errors import ModelError

pytestmark = pytest.mark.slow

WRIST = ck.hidden_joint("wrist 2894")
TRUE = WRIST.reveal()
UNITS = {"stiffness": "N m/rad", "damping": "N m s/rad", "gap": "rad", "friction": "N m"}


def lead(record):
    return record["theta_m"] / 50 - record["theta_l"]


@cache
def resting_angle(load):
    return WRIST.measure(hold="motor", load=load, duration=5)["theta_l"][-100:].mean()


def assert_accepted(**values):
    for name, value in values.items():
        verdict = bank.find(f"wrist-{name}")[1].judge((float(value), UNITS[name]))
        assert verdict.status == "correct", f"{name} = {value}: {verdict.message}"


def test_the_lessons_own_joint_answers_none_of_the_exercises():
    elbow = ck.hidden_joint("elbow").reveal()
    for name, key in zip(UNITS, ("k", "b_j", "delta", "tau_c"), strict=True):
        verdict = bank.find(f"wrist-{name}")[1].judge((elbow[key], UNITS[name]))
        assert verdict.status == "incorrect", name


def test_a_name_fixes_the_hidden_values_and_the_repr_keeps_them_hidden():
    assert TRUE == {"k": 783.0, "b_j": 1.6, "delta": 0.00641, "b": 0.000411, "tau_c": 0.0301}
    assert ck.hidden_joint("Wrist 2894").reveal() != TRUE
    assert "783" not in repr(WRIST) and "synthetic" in repr(WRIST)
    assert "synthetic" in repr(WRIST.measure())


def test_the_noise_is_repeatable_independent_and_of_the_stated_size():
    first, again, other = (WRIST.measure(duration=10, repeat=repeat) for repeat in (0, 0, 1))
    for name, size in WRIST.noise.items():
        assert np.array_equal(first[name], again[name])
        assert first[name].std() == pytest.approx(size, rel=0.06)
        assert abs(np.corrcoef(first[name], other[name])[0, 1]) < 0.1
    assert abs(np.corrcoef(first["theta_m"], first["theta_l"])[0, 1]) < 0.1


def test_a_ring_down_on_one_flank_is_a_damped_cosine():
    record = WRIST.measure(hold="motor", load=-15, deflection=-0.03)
    t, rest, sigma = record["t"], -TRUE["delta"] - 15 / TRUE["k"], TRUE["b_j"] / (2 * 0.5)
    omega = np.sqrt(TRUE["k"] / 0.5 - sigma**2)
    shape = np.exp(-sigma * t) * (np.cos(omega * t) + sigma / omega * np.sin(omega * t))
    miss = record["theta_l"] - rest - (-0.03 - rest) * shape
    assert np.sqrt(np.mean(miss**2)) < 1.2 * WRIST.noise["theta_l"]


def test_the_motor_sticks_below_its_friction():
    assert np.abs(WRIST.measure(torque=0.95 * TRUE["tau_c"])["theta_m"]).max() < 0.01
    assert WRIST.measure(torque=1.1 * TRUE["tau_c"])["theta_m"][-1] > 1


def test_the_explorers_slow_limit_matches_the_rig():
    record = WRIST.measure(ck.sine(0.3, np.pi / 8), 16, hold="arm")
    drive = 50 * record["tau"]
    limit = slow_reversal(drive, TRUE["k"], TRUE["delta"], 50 * TRUE["tau_c"])
    assert np.abs(limit - lead(record))[np.abs(drive) > 7].max() < 3e-4


@pytest.mark.parametrize(
    ("experiment", "words"),
    [
        ({"torque": 0.31}, "at most 0.3"),
        ({"torque": ck.ramp(1.0)}, "at t = 0.3"),
        ({"torque": ck.pulse(5.0, at=0.5004, duration=1e-4)}, "at most 0.3"),
        ({"torque": lambda t: 1 / t}, "fails at t = 0"),
        ({"torque": "0.1"}, "plain number"),
        ({"duration": 31}, "at most 30"),
        ({"duration": -1}, "at least"),
        ({"load": -16}, "at most 15"),
        ({"deflection": float("nan")}, "finite"),
        ({"hold": "moter"}, "motor"),
        ({"repeat": 1.5}, "whole number"),
    ],
)
def test_an_impossible_experiment_is_refused_with_a_reason(experiment, words):
    with pytest.raises(ModelError, match=words):
        WRIST.measure(**experiment)


def test_a_missing_name_or_measurement_is_refused():
    for name in ("", " ", 7):
        with pytest.raises(ModelError, match="Name the joint"):
            ck.hidden_joint(name)
    with pytest.raises(ModelError, match="theta_l"):
        WRIST.measure()["theta_1"]


@pytest.mark.parametrize("repeat", range(2))
@pytest.mark.parametrize(("load", "start"), [(15, 0.021), (15, 0.04), (10, 0.025), (-12, -0.03)])
def test_reading_peaks_by_hand_passes(load, start, repeat):
    rest = resting_angle(load)
    record = WRIST.measure(hold="motor", load=load, deflection=start, repeat=repeat)
    swing = record["theta_l"] - rest
    peaks = find_peaks(swing, prominence=5e-4)[0]
    for last in (1, 3, -1):
        time = record["t"][peaks[last]] - record["t"][peaks[0]]
        sigma = np.log(swing[peaks[0]] / swing[peaks[last]]) / time
        stiffness = 0.5 * (2 * np.pi * (last % len(peaks)) / time) ** 2
        assert_accepted(stiffness=stiffness, damping=2 * 0.5 * sigma)
    assert_accepted(gap=abs(rest) - abs(load) / stiffness)


def test_resting_angles_under_two_loads_pass():
    loads = [10, 15]
    softness, gap = np.polyfit(loads, [resting_angle(load) for load in loads], 1)
    assert_accepted(stiffness=1 / softness, gap=gap)


@pytest.mark.parametrize("period", [8, 16])
def test_the_lessons_slow_reversal_passes(period):
    record = WRIST.measure(ck.sine(0.3, 2 * np.pi / period), period, hold="arm")
    drive = 50 * record["tau"]
    terms = np.column_stack([drive, np.sign(drive), -np.sign(np.gradient(drive))])
    used = (np.abs(drive) > 7) & (np.abs(drive) < 12)
    softness, gap, offset = np.linalg.lstsq(terms[used], lead(record)[used], rcond=None)[0]
    assert_accepted(stiffness=1 / softness, gap=gap, friction=offset / softness / 50)


def test_steady_running_and_breakaway_pass():
    torques = [0.04, 0.08]
    runs = [WRIST.measure(torque, 4) for torque in torques]
    speeds = [np.polyfit(run["t"][-100:], run["theta_m"][-100:], 1)[0] for run in runs]
    assert_accepted(friction=np.polyfit(speeds, torques, 1)[1])
    ramp = WRIST.measure(ck.ramp(0.005), 8)
    assert_accepted(friction=ramp["tau"][np.argmax(ramp["theta_m"] > 0.01)])


def test_a_fit_passes_and_its_errors_cover_the_truth():
    records = [
        WRIST.measure(hold="motor", load=15, deflection=0.035, duration=0.5),
        WRIST.measure(ck.sine(0.1, 2 * np.pi), 0.8, hold="arm"),
    ]
    guess = {"k": 800, "b_j": 2, "delta": 0.008, "b": 4e-4, "tau_c": 0.03}
    result = ck.fit(ck.mechanisms.robot_joint(), records, guess, noise=WRIST.noise)
    assert result.warnings == []
    assert all(abs(result.values[name] - TRUE[name]) < 3 * result.errors[name] for name in TRUE)
    found = result.values
    assert_accepted(
        stiffness=found["k"], damping=found["b_j"], gap=found["delta"], friction=found["tau_c"]
    )
