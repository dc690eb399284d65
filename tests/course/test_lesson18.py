"""Lesson 18's phasor results, against motions found step by step in time."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from coursekit.checking import bank
from coursekit.checking.questions.problem import answered_singly

QUESTIONS = {
    part.id: part
    for question in bank.questions_of("18-forced-vibration")
    for part in answered_singly(question)
}


def steady(accelerations, omega, count=1):
    """Return the times, positions and speeds over the one cycle that repeats itself."""
    times = np.linspace(0, 2 * np.pi / omega, 721)

    def cycle(start):
        def rates(t, y):
            return [*y[count:], *np.atleast_1d(accelerations(t, *y))]

        return solve_ivp(rates, times[[0, -1]], start, "DOP853", times, rtol=1e-10, atol=1e-13).y

    # The state after a cycle is linear in the state before it.
    identity, from_rest = np.eye(2 * count), cycle(np.zeros(2 * count))[:, -1]
    carried = np.transpose([cycle(start)[:, -1] - from_rest for start in identity])
    return times, *cycle(np.linalg.solve(identity - carried, from_rest))


def evaluated(name, **values):
    reference = QUESTIONS[name].reference
    return float(reference.subs({each: values[each.name] for each in reference.free_symbols}))


def near(value):
    return pytest.approx(value, rel=1e-4)


@pytest.mark.parametrize("case", QUESTIONS["steady-amplitude-and-lag"].cases)
def test_amplitude_and_lag_give_the_repeating_motion(case):
    force, omega, m, c, k = case
    t, x, _ = steady(lambda t, x, v: (force * np.sin(omega * t) - c * v - k * x) / m, omega)
    size, lag = QUESTIONS["steady-amplitude-and-lag"].reference(*case)
    assert x == pytest.approx(size * np.sin(omega * t - lag), abs=1e-6 * size)


@pytest.mark.parametrize("case", QUESTIONS["stiffest-damped-mount"].cases)
def test_the_chosen_mount_passes_on_just_the_share_allowed(case):
    m, omega, zeta, share = case
    k = QUESTIONS["stiffest-damped-mount"].reference(*case)
    c = 2 * zeta * np.sqrt(k * m)
    _, x, v = steady(lambda t, x, v: (1e3 * np.sin(omega * t) - c * v - k * x) / m, omega)
    assert max(k * x + c * v) == near(1e3 * share)


def test_four_springs_keep_nine_tenths_out_of_the_floor():
    k, omega = 4 * QUESTIONS["mount-for-ninety-percent"].value, 1450 * np.pi / 30
    _, x, _ = steady(lambda t, x, v: (1e3 * np.sin(omega * t) - k * x) / 240, omega)
    assert max(k * x) == near(100)


def test_the_fan_follows_from_the_motion_of_its_centre_of_mass():
    omega, offset = 20 * np.pi, 0.15 * 0.25 / 75

    def pulled(t, y, v):
        x, speed = y - offset * np.sin(omega * t), v - offset * omega * np.cos(omega * t)
        return -(120e3 * x + 900 * speed) / 75

    t, y, _ = steady(pulled, omega)
    assert 1000 * max(y - offset * np.sin(omega * t)) == near(
        QUESTIONS["fan-unbalance-swing"].value
    )


def test_a_body_on_a_wavy_road():
    m, k, c, height, omega = 360, 26e3, 1900, 0.025, 2 * np.pi * 24 / 10

    def pulled(t, x, v):
        return (
            k * (height * np.sin(omega * t) - x) + c * (height * omega * np.cos(omega * t) - v)
        ) / m

    t, x, v = steady(pulled, omega)
    assert max(x) == near(QUESTIONS["car-on-a-wavy-road.d"].value)
    assert max(pulled(t, x, v)) == near(QUESTIONS["car-on-a-wavy-road.e"].value)
    stroke = evaluated("seat-suspension-stroke", m=m, k=k, c=c, U=height, omega=omega)
    assert max(x - height * np.sin(omega * t)) == near(stroke)


@pytest.mark.parametrize(("k", "c"), [(20e3, 1500), (60e3, 400)])
def test_no_suspension_changes_the_quarter_cars_fixed_point(k, c):
    omega = np.sqrt(200e3 / 40)

    def pulled(t, x_1, x_2, v_1, v_2):
        tension = k * (x_2 - x_1) + c * (v_2 - v_1)
        return (tension - 200e3 * (x_1 - 0.01 * np.sin(omega * t))) / 40, -tension / 300

    body = steady(pulled, omega, count=2)[2]
    assert max(body) == near(evaluated("quarter-car-fixed-point", m_1=40, m_2=300, U=0.01))


@pytest.mark.parametrize("omega", [13.0, 20.0, 31.0])
def test_the_absorber_below_at_and_above_its_tuning(omega):
    def pulled(t, x_1, x_2, v_1, v_2):
        tension = 2e3 * (x_2 - x_1)
        return (100 * np.sin(omega * t) - 20e3 * x_1 + tension) / 50, -tension / 5

    t, machine, *_ = steady(pulled, omega, count=2)
    size = evaluated(
        "tuned-absorber-response", F_0=100, m_1=50, m_2=5, k_1=20e3, k_2=2e3, omega=omega
    )
    assert machine == pytest.approx(size * np.sin(omega * t), abs=1e-8)
