"""Lesson 16's results, each found a second way, and the marks that its pictures need."""

import math

import machines
import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_bvp

import coursekit as ck
from coursekit.checking import bank
from coursekit.drawing.pictures import posed, scene_of
from coursekit.drawing.scene import Label
from coursekit.modelling.notation import t


def question(name):
    return bank.find(name)[1]


def from_energy(x, kinetic, potential, power=0):
    """Return the equation which says that the energy grows by the power supplied."""
    return sp.Eq(sp.expand(((kinetic + potential).diff(t) - power) / x.diff(t)), 0)


def test_the_sprung_disc_keeps_its_energy():
    asked = question("sprung-disc-eom")
    x, m, k, g, alpha = asked.model.symbols("x m k g alpha")
    potential = k * x**2 / 2 - m * g * x * sp.sin(alpha)
    assert asked.judge(from_energy(x, 3 * m * x.diff(t) ** 2 / 4, potential))


def test_the_spool_gains_the_work_of_the_hand():
    asked = question("pulled-spool-eom")
    x, m, J, r, R, F = asked.model.symbols("x m J r R F")
    spin = x.diff(t) / R
    assert asked.judge(from_energy(x, (J + m * R**2) * spin**2 / 2, 0, F * (R - r) * spin))


def test_the_tackle_gains_the_work_of_the_motor():
    asked = question("block-and-tackle-eom")
    x, m, J, r, g, tau = asked.model.symbols("x m J r g tau")
    spin = 4 * x.diff(t) / r
    kinetic = m * x.diff(t) ** 2 / 2 + J * spin**2 / 2
    assert asked.judge(from_energy(x, kinetic, m * g * x, tau * spin))


def test_on_the_steepest_ramp_the_model_needs_all_the_friction_there_is():
    asked = question("tube-steepest-ramp")
    data = {p.name: p.default for p in asked.given}
    mu = data.pop("mu")
    run = ck.simulate(asked.figure(), 0.1, data | {"alpha": asked.value})
    assert run["F_P"] / run["N_P"] == pytest.approx(mu)


def test_rolling_meets_slipping_with_no_jump():
    acceleration = question("roll-or-slip-acceleration").reference
    limit = math.atan(0.3 * 3)  # a disc rolls while tan α ≤ 3μ
    for alpha in (limit - 1e-9, limit + 1e-9):
        assert acceleration(alpha, 0.5, 0.3, 9.81) == pytest.approx(2 / 3 * 9.81 * math.sin(limit))


def test_the_small_angle_lever_is_the_exact_one_linearised():
    asked = question("damped-lever-eom")
    lever = asked.figure()
    theta = lever.symbols("theta")
    left = asked.reference.lhs.subs({p.symbol: p.default for p in lever.parameters})
    s = sp.Symbol("s")
    polynomial = sp.Poly(left.subs({theta.diff(t, 2): s**2, theta.diff(t): s}).subs(theta, 1), s)
    poles = np.linalg.eigvals(ck.linearise(lever).A)
    roots = np.roots([float(each) for each in polynomial.all_coeffs()])
    assert np.sort_complex(poles) == pytest.approx(np.sort_complex(roots), rel=1e-5)


def test_the_blade_bends_as_the_beam_equation_says():
    asked = question("blade-and-spring-frequency")
    m, k, l, w, h, E = (p.default for p in asked.given)
    shear = 12 / (E * w * h**3)  # for one newton at the tip
    beam = solve_bvp(
        lambda _, z: np.vstack([z[1:], 0 * z[0]]),
        lambda clamp, tip: np.array([clamp[0], clamp[1], tip[2], tip[3] + shear]),
        np.linspace(0, l, 5),
        np.zeros((4, 5)),
    )
    assert asked.value == pytest.approx((m * (beam.y[0, -1] + 1 / k)) ** -0.5)


def test_a_wrong_acceleration_of_the_reel_follows_through_to_its_tension():
    verdict = question("falling-reel").judge_part("d", "14.43 N", {"c": "5 m/s^2"})
    assert (verdict.status, verdict.credit) == ("incorrect", 1.0)


def labels(machine):
    notes = scene_of(posed(machine, None, None)).notes
    return {note.text: complex(note.origin) for note in notes if isinstance(note, Label)}


def test_a_picture_names_a_slope_and_each_arm_of_a_lever():
    assert r"$\alpha$" in labels(machines.disc_on_a_slope())
    assert {"$a$", "$l$"} <= labels(machines.lever()).keys()


def test_a_sheave_is_named_on_the_side_away_from_its_block():
    named = labels(question("block-and-tackle-eom").model)
    assert named["sheave 1"].real < -0.2 and named["sheave 3"].real > 0.2


def test_a_slot_shows_beyond_the_wheel_that_runs_in_it():
    scene = scene_of(posed(question("falling-reel").model, None, {"x": 0}))
    lowest = min(np.nanmin(s.placed(0).imag) for s in scene.shapes if not isinstance(s, Label))
    assert lowest < -1.5 * 0.1
