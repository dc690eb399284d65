"""Lesson 20's closed forms, against machines that are described only by bodies and joints."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import bank
from coursekit.modelling.notation import t

theta, x = dynamicsymbols("theta x")
omega = sp.Symbol("omega", positive=True)


def question(name):
    return bank.find(name)[1]


def value(name, **numbers):
    formula = question(name).reference
    return float(formula.subs({s: numbers[s.name] for s in formula.free_symbols}))


def answer(name):
    return question(name).evaluate(question(name).reference)


def steady_cam(lift, m, k, preload, base=0.04, holds=True):
    ground = ck.Ground({"O": (0, 0), "G": (0, base)})
    cam, follower = ck.Body("cam", angle=theta), ck.Body("follower", m)
    stops = [] if holds else [ck.Stop(x - lift, 2e6, 1000, name="F")]
    return ck.Mechanism(
        "Cam",
        bodies=[cam, follower],
        joints=[
            ck.Pin("O", ground, cam),
            ck.Guide("G", ground, follower, (0, 1), x),
            ck.Prescribed("D", theta, omega * t),
            ck.Cam("A", cam, follower, lift, pointed=True, holds=holds),
        ],
        loads=[ck.Spring(k, rest=-preload / k, along=x), *stops],
    )


def cycloid(H, beta):
    return H * (theta / beta - sp.sin(2 * sp.pi * theta / beta) / (2 * sp.pi))


def test_a_loose_follower_leaves_only_above_the_lift_off_speed_and_late_in_the_rise():
    beta = 2 * np.pi / 3
    machine = steady_cam(cycloid(0.02, beta), 0.5, 2000, 24.905, holds=False)
    for speed, leaves in ((64.5, False), (66, True), (80, True)):
        run = ck.simulate(machine, beta / speed, {"omega": speed}, {"x": -24.905 / 2e6})
        free = run["theta"][run["F"] <= 0]
        assert bool(len(free)) == leaves and np.all(free > beta / 2)


def test_the_least_preload_brings_the_push_just_to_zero():
    lift = 0.006 * (1 - sp.cos(sp.pi * theta / 1.4))
    machine = steady_cam(lift, 0.3, 4000, answer("harmonic-cam-preload"))
    assert ck.simulate(machine, 1.4 / 120, {"omega": 120})["N_A"].min() == pytest.approx(
        0, abs=1e-4
    )


def test_the_base_radius_gives_the_pressure_angle():
    machine = steady_cam(cycloid(0.024, 1.6), 1, 100, 10, base=answer("cam-base-radius"))
    run = ck.simulate(machine, 0.8, {"omega": 1})
    assert np.arccos(run["A_y"][-1] / run["N_A"][-1]) == pytest.approx(0.44)


def test_speeds_agree_with_the_meshes():
    stepped = question("stepped-planet-ratio").figure()
    gain = stepped.gain("theta_c")
    sizes = {"r_s": 0.03, "r_1": 0.036, "r_2": 0.018}
    ratio = 1 / float(gain.subs({s: sizes[s.name] for s in gain.free_symbols}))
    assert value("stepped-planet-ratio", **sizes) == pytest.approx(ratio)

    gears = question("hub-gear-speed").figure()
    hub = ck.poses(gears, {"r_s": 0.020, "r_p": 0.018}, theta_s=0, theta_c=15)
    assert hub["theta_r"] == pytest.approx(answer("hub-gear-speed"))
    sun = answer("hybrid-sun-speed")
    car = ck.poses(gears, {"r_s": 0.030, "r_p": 0.024}, theta_s=sun, theta_c=160)
    assert car["theta_r"] == pytest.approx(390)


def test_the_inertia_at_the_ring_is_that_of_three_times_one_planet():
    gears = question("inertia-at-the-ring").figure()
    turn = ck.poses(gears, theta_s=0, theta_c=1)
    ring, planet = np.ravel([turn["theta_r"], turn["theta_p"]])
    twice_energy = 2e-3 * ring**2 + 5e-4 + 3 * (0.1 * 0.05**2 + 2e-5 * planet**2)
    data = {"J_r": 2e-3, "J_c": 5e-4, "J_p": 2e-5, "m_p": 0.1, "r_s": 0.03, "r_p": 0.02}
    assert value("inertia-at-the-ring", **data) == pytest.approx(twice_energy / ring**2)


def test_the_ring_takes_what_the_motor_and_the_load_leave():
    load = -12 * (18 + 78) / 18  # from power: the carrier turns that much more slowly
    assert 12 + load + answer("ring-holding-torque") == pytest.approx(0, abs=1e-9)
