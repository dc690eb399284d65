"""Lesson 17's formulas, against simulations and state-space models that use no transform."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import bank


def question(name):
    return bank.find(name)[1]


def value(expression, **data):
    return complex(expression.subs({s: data[s.name] for s in expression.free_symbols}))


def test_the_time_to_speed_is_that_of_a_simulated_start():
    asked = question("geared-motor-time-to-speed")
    speed, *data = asked.cases[1]
    values = dict(zip(["v", "R", "k_m", "J_1", "J_2", "n", "tau_L"], data, strict=True))
    run = ck.simulate(asked.figure(), 0.1, values | {"L": 5e-5}, rtol=1e-7)
    expected = asked.reference(speed, *data)
    assert run.time_to("theta_2_dot", speed) == pytest.approx(expected, rel=2e-3)


def test_the_winch_moves_as_its_four_answers_say():
    winch = question("battery-winch")
    current, speed, lag, time = (winch.part(label).value for label in "abcd")
    run = ck.simulate(winch.figure(), 0.8, rtol=1e-7)
    found = [run["i"][-1], run["x_dot"][-1]]
    found += [run.time_to("x_dot", level) for level in (speed * (1 - np.exp(-1)), 0.7)]
    assert found == pytest.approx([current, speed, lag, time], rel=5e-3)


@pytest.mark.parametrize(
    ("name", "output"),
    [("motor-current-transfer-function", "i"), ("powered-door-transfer-function", "x")],
)
def test_a_transfer_function_is_the_frequency_response_of_its_machine(name, output):
    asked = question(name)
    data = {p.name: p.default for p in asked.model.parameters}
    linear = ck.linearise(asked.model, values={"v": 0}, inputs=["v"], outputs=[output])
    for omega in (2.0, 40.0, 900.0):
        expected = value(asked.reference, s=1j * omega, **data)
        assert linear.frequency_response(omega) == pytest.approx(expected)


def test_the_slow_pole_is_an_eigenvalue():
    asked = question("motor-slow-pole")
    values = {p.name: p.default for p in asked.given} | {"v": 0}
    assert ck.linearise(asked.figure(), values=values).poles[1] == pytest.approx(asked.value)


def test_the_loop_turns_unstable_at_the_gain_limit():
    theta, i, z = dynamicsymbols("theta i z")
    k_i, speed = sp.Symbol("k_i"), theta.diff()
    rotor = ck.Body("rotor", inertia=1e-4, angle=theta)
    loop = ck.Mechanism(
        "Speed loop",
        bodies=[rotor],
        joints=[ck.Pin("O", ck.Ground(), rotor)],
        loads=[ck.Torque(rotor, 0.05 * i)],
        states={i: (k_i * z - 0.03 * speed - 2 * i - 0.05 * speed) / 0.002, z: -speed},
    )
    limit = value(question("pi-speed-gain-limit").reference, R=2, L=0.002, k_m=0.05, k_p=0.03).real
    for factor in (0.99, 1.01):
        swing = max(ck.linearise(loop, values={"k_i": factor * limit}).poles, key=np.imag)
        assert (swing.real > 0) == (factor > 1)
