"""Equilibria, linear models, the terms of Lagrange's equations, and feedback."""

import numpy as np
import pytest
import sympy as sp
from scipy import signal
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

pendulum, drive = ck.mechanisms.pendulum(), ck.mechanisms.two_inertia_drive()


def test_the_pendulum_has_its_two_periods():
    (mode,) = ck.linearise(pendulum).modes()
    assert 2 * np.pi / mode.frequency == pytest.approx(2.00606668071)
    run = ck.simulate(pendulum, 2.36784194758, initial={"theta": np.pi / 2})
    assert (run["theta"][-1], run["theta_dot"][-1]) == pytest.approx((np.pi / 2, 0), abs=1e-7)


def test_equilibria_and_their_stability():
    values = {"tau": 9.81 / 2, "b": 0.1}
    rests = ck.equilibria(pendulum, values)
    assert [rest["theta"] for rest in rests] == pytest.approx([np.pi / 6, 5 * np.pi / 6])
    assert [ck.linearise(pendulum, rest, values).stability for rest in rests] == [
        "stable",
        "unstable",
    ]
    assert ck.linearise(pendulum).stability == "marginal"
    assert ck.equilibria(pendulum, {"tau": 10}) == []
    assert len(ck.equilibria(ck.mechanisms.two_link_arm())) == 4
    assert ck.equilibria(ck.mechanisms.rack_and_pinion()) == [{"theta": pytest.approx(2.5)}]
    with pytest.raises(ck.ModelError, match="whole range"):
        ck.equilibria(drive, {"tau": 0})


def test_the_symbolic_matrices_are_the_textbooks():
    m, l, b, g = pendulum.symbols("m l b g")
    linear = ck.linearise(pendulum, {"theta": sp.pi}, symbolic=True)
    assert ck.equivalent(linear.A, sp.Matrix([[0, 1], [g / l, -b / (m * l**2)]]))
    assert ck.equivalent(linear.B, sp.Matrix([0, 1 / (m * l**2)]))


def test_two_inertias_have_their_resonance_and_antiresonance():
    linear = ck.linearise(drive, values={"tau": 0})
    assert linear.modes()[-1].frequency == pytest.approx(234.5207880)
    assert linear.modes()[-1].shape == pytest.approx({"theta_1": 1, "theta_2": -0.1})
    assert abs(linear.frequency_response(70.7106781)) < 1e-10
    s = 1j * np.array([10.0, 300.0])
    expected = 100 / (s**2 * (0.002 * 0.02 * s**2 + 100 * 0.022))
    assert linear.frequency_response(s.imag, "theta_2") == pytest.approx(expected)
    assert linear.to_control()(10j)[1, 0] == pytest.approx(expected[0])


def test_a_small_step_of_the_crank_slider_follows_its_linear_model():
    crank, values = ck.mechanisms.crank_slider(), {"tau": 0.02}
    rest = next(
        r
        for r in ck.equilibria(crank, values)
        if ck.linearise(crank, r, values).stability == "stable"
    )
    run = ck.simulate(crank, 1.0, {"tau": 0.02 + 1e-6}, rest)
    for name in ("x", "F"):  # the rod's force depends on the acceleration, so D is not zero
        _, response = signal.step(
            ck.linearise(crank, rest, values, outputs=[name]).to_scipy(), T=run.t
        )
        before = ck.poses(crank, values, **rest)[name][0]
        assert (run[name] - before) / 1e-6 == pytest.approx(
            response, abs=1e-3 * np.abs(response).max()
        )


def test_a_constrained_pendulum_linearises_to_the_same_frequency():
    x, y = dynamicsymbols("x y")
    bob = ck.Model.from_energy(
        [x, y], (x.diff() ** 2 + y.diff() ** 2) / 2, 9.81 * y, constraints=[x**2 + y**2 - 4]
    )
    assert sorted(rest["y"] for rest in ck.equilibria(bob)) == pytest.approx([-2, 2])
    linear = ck.linearise(bob, {"x": 0, "y": -2})
    assert linear.states == ["x", "x_dot"]
    assert linear.modes()[0].frequency == pytest.approx(np.sqrt(9.81 / 2))


def test_linearising_refuses_what_it_cannot_do():
    with pytest.raises(ck.ModelError, match="not an equilibrium"):
        ck.linearise(pendulum, {"theta": 0.3})
    with pytest.raises(ck.ModelError, match="no slope"):
        ck.linearise(ck.mechanisms.stick_slip_block())


def test_the_arm_has_the_textbook_terms():
    arm = ck.mechanisms.two_link_arm()
    a, e, m_1, m_2, l_1, l_2, g = arm.symbols("theta_1 theta_2 m_1 m_2 l_1 l_2 g")
    terms, h = arm.terms(), m_2 * l_1 * l_2
    corner = m_2 * l_2**2 + h * sp.cos(e)
    mass = [[(m_1 + m_2) * l_1**2 + corner + h * sp.cos(e), corner], [corner, m_2 * l_2**2]]
    assert ck.equivalent(terms.mass, sp.Matrix(mass))
    spin = sp.Matrix([-2 * a.diff() * e.diff() - e.diff() ** 2, a.diff() ** 2])
    assert ck.equivalent(terms.coriolis, h * sp.sin(e) * spin)
    assert ck.equivalent(terms.potential[1], m_2 * g * l_2 * sp.cos(a + e))


def test_a_pd_loop_gives_the_second_order_response():
    angle, (k_p, k_d, target) = dynamicsymbols("theta"), sp.symbols("k_p k_d target")
    loop = pendulum.with_feedback({"tau": k_p * (target - angle) - k_d * angle.diff()})
    run = ck.simulate(loop, 2.0, {"g": 0, "k_p": 25, "k_d": 10, "target": ck.step(1.0)})
    assert run["theta"] == pytest.approx(1 - (1 + 5 * run.t) * np.exp(-5 * run.t), abs=1e-8)
    assert run["tau"][0] == 25 and run.energy.error < 1e-8
    with pytest.raises(ck.ModelError, match="not purely an applied force"):
        pendulum.with_feedback({"l": angle})
