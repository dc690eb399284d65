"""Lesson 19's closed forms, against the joint forces of machines described by their bodies."""

import numpy as np
import pytest
import sympy as sp

import coursekit as ck
from coursekit.checking import bank
from coursekit.checking.questions.problem import answered_singly

ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)


def question(name):
    return bank.find(name)[1]


def data(asked):
    return {each.name: each.default for each in asked.given}


def spun(machine, values, speed, angles=ANGLES):
    """Return poses at a steady speed, which a huge flywheel holds."""
    return ck.poses(machine, values | {"J_c": 1e12}, theta=angles, theta_dot=speed + 0 * angles)


def shake(run):
    return run["F"] - run["O_x"], -run["O_y"] - run["N_C"]


def test_two_masses_give_the_exact_shake_whatever_the_gas_and_the_rods_inertia():
    asked = question("exact-shake-function")
    for angle, speed, *sizes in asked.cases:
        values = dict(zip(("r", "l", "a", "m_r", "m_p"), sizes, strict=True))
        run = spun(asked.figure(), values | {"F": 900, "J_r": 0.03}, speed, np.array([angle]))
        assert shake(run)[0][0] == pytest.approx(asked.reference(angle, speed, *sizes), rel=1e-6)


def test_the_wrist_pin_carries_the_piston_alone():
    asked = question("wrist-pin-dead-centre")
    values = data(asked)
    speed = values.pop("omega")
    assert spun(asked.figure(), values | {"F": 0}, speed)["B_x"][0] == pytest.approx(-asked.value)


def test_the_sized_counterweight_leaves_the_stated_shake():
    problem = question("compressor-counterweight")
    _, weight, across, along = (part.value for part in answered_singly(problem))
    values = data(problem)
    speed, _ = values.pop("omega"), values.pop("beta")
    S_x, S_y = shake(spun(problem.figure(), values | {"m_c": weight}, speed))
    assert (S_x[0], S_y.max()) == pytest.approx((along, across))


def test_the_second_order_is_the_shakes_second_harmonic():
    asked = question("second-order-amplitude")
    run = spun(asked.figure(), {"l": 1.0, "a": 0.3}, 100.0)
    harmonic = 2 * np.mean(shake(run)[0] * np.cos(2 * ANGLES))
    stated = run[asked.reference.subs(sp.Symbol("omega", positive=True), 100)][0]
    assert harmonic == pytest.approx(stated, rel=1e-3)


def test_the_yokes_torque_is_that_of_its_equation_of_motion():
    asked = question("yoke-steady-torque")
    yoke = asked.figure()
    torque = asked.reference.subs(sp.Symbol("omega", positive=True), 30)
    needed = ck.poses(yoke, theta=0.7)[torque][0]
    run = ck.poses(yoke, {"tau": needed}, theta=0.7, theta_dot=30.0)
    assert run["theta_ddot"][0] == pytest.approx(0, abs=1e-8)


def test_the_return_lasts_while_the_pins_bearing_from_the_pivot_falls():
    asked = question("shaper-return-time")
    given, angles = data(asked), np.linspace(0, 2 * np.pi, 20001)
    lever = np.angle(1j * given["d"] + given["r"] * np.exp(1j * angles))
    falling = np.mean(np.diff(lever) < 0)
    assert falling * 2 * np.pi / given["omega"] == pytest.approx(asked.value, rel=1e-3)


def test_the_v_twins_counterweight_leaves_no_first_order():
    asked = question("v-twin-counterweight")
    sizes = {"m_A": 0.0, "m_rec": 0.5, "r": 0.05, "r_c": 0.04}
    weight = float(asked.reference.subs({s: sizes[s.name] for s in asked.reference.free_symbols}))
    run = ck.poses(asked.figure(), theta=ANGLES)
    moment = 0.5 * (run["x"] + 1j * run["y"]) - weight * 0.04 * np.exp(1j * ANGLES)
    assert abs(np.fft.fft(moment)[[1, -1]]).max() < 1e-7


def test_the_fans_correction_cancels_force_and_moment():
    asked = question("overhung-fan-correction")
    given = data(asked)
    faults = np.array([given["U_1"], 1j * given["U_2"]])
    sums = [faults.sum(), faults @ [given["z_1"], given["z_2"]]]
    _, right = np.linalg.solve([[1, 1], [0, given["z_R"]]], sums)
    assert abs(right) / given["r_c"] == pytest.approx(asked.value)
