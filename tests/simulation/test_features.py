"""The solver steps over nothing, and a run does not depend on its length or its samples."""

import random
import warnings
from functools import cache

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

t, F, x = sp.Symbol("t"), sp.Symbol("F"), dynamicsymbols("x")
v = x.diff()


@cache
def oscillator(force=F):
    return ck.Model.from_energy([x], v**2 / 2, x**2 / 2, v**2 / 2, {x: force})


@cache
def block(force=F):
    return ck.Model.from_energy([x], v**2 / 2, forces={x: force})


@pytest.mark.parametrize(
    ("force", "given"),
    [
        (sp.Piecewise((20, (t > 6) & (t < 6.05)), (0, True)), None),
        (sp.Piecewise((20, abs(t - 6.025) < 0.025), (0, True)), None),
        (sp.Piecewise((20, sp.expand((t - 6) * (t - 6.05)) < 0), (0, True)), None),
        (20 * (sp.Heaviside(t - 6) - sp.Heaviside(t - 6.05)), None),
        (10 * (sp.sign(t - 6) - sp.sign(t - 6.05)), None),
        (F, lambda time: 20.0 * (6 < time < 6.05)),
        (F, ([6, 6, 6.05, 6.05], [0, 20, 20, 0])),
    ],
)
def test_a_short_pulse(force, given):
    run = ck.simulate(oscillator(force), 10, given and {"F": given})
    assert run["x"].max() == pytest.approx(0.54623105, abs=1e-7)


W = 1e-3


@pytest.mark.parametrize(
    ("force", "impulse"),
    [
        (sp.exp(-(((t - 6.3) / W) ** 2)), W * np.sqrt(np.pi)),
        (((t - 6.3) / W) ** 2 * sp.exp(-(((t - 6.3) / W) ** 2)), W * np.sqrt(np.pi) / 2),
        (sp.exp(-abs(t - 6.3) / W), 2 * W),
        (1 / (1 + ((t - 6.3) / W) ** 2) ** 4, W * np.pi * 5 / 16),
        (sp.tanh((t - 6.3) / 1e-4) - sp.tanh((t - 6.3 - W) / 1e-4), 2 * W),
        (sp.Max(0, 1 - abs(t - 6.3) / W), W),
        (sp.Piecewise((1, sp.Mod(t + 0.3, 1) < W), (0, True)), 10 * W),
        (sp.floor(t + 0.5 + W) - sp.floor(t + 0.5), 10 * W),
        (sp.Heaviside(sp.sin(2 * sp.pi * t) - 0.9999), 10 * np.arccos(0.9999) / np.pi),
        (
            sp.sin(sp.pi * t / 10) ** 10000,
            10 * quad(lambda a: np.sin(np.pi * a) ** 10000, 0.4, 0.6)[0],
        ),
        (sp.sin(100 * sp.pi * t) ** 2, 5),
    ],
    ids=str,
)
def test_a_formula_in_time_gives_its_whole_impulse(force, impulse):
    assert ck.simulate(block(force), 10)["x_dot"][-1] == pytest.approx(impulse, rel=1e-5)


@pytest.mark.parametrize("width", [0.003, 0.01, 0.02, 0.05])
def test_the_far_tail_of_a_bell_curve_does_no_harm(width):
    bell = sp.exp(-(((t - 6.3) / width) ** 2))
    for force, given in ((bell, None), (F, {"F": sp.lambdify(t, bell, "math")})):
        assert ck.simulate(block(force), 10, given)["x_dot"][-1] == pytest.approx(
            width * np.sqrt(np.pi)
        )


def test_a_sweep_sees_it_too():
    swept = ck.sweep(block(F * sp.exp(-(((t - 6.3) / W) ** 2))), 10, {"F": [1, 2]})
    assert swept["x_dot"][:, -1] == pytest.approx(W * np.sqrt(np.pi) * np.array([1, 2]), rel=1e-5)


@pytest.mark.parametrize(
    ("force", "work"),
    [
        (sp.Piecewise((100, (x > 5) & (x < 5.001)), (0, True)), 0.1),
        (100 * sp.exp(-(((x - 5) / W) ** 2)), 0.1 * np.sqrt(np.pi)),
        (sp.Piecewise((1, sp.cos(x - 3) > 0.9999), (0, True)), 4 * np.arccos(0.9999)),
    ],
    ids=str,
)
def test_a_narrow_feature_in_the_position_does_its_work(force, work):
    run = ck.simulate(block(force), 10, initial={"x_dot": 1})
    assert run["x_dot"][-1] == pytest.approx(np.sqrt(1 + 2 * work), rel=1e-6)


@pytest.mark.parametrize("written", ["sine", "remainder"])
def test_a_cam_with_a_dwell_from_its_energies(written):
    angle = sp.Mod(x, 2 * sp.pi) if written == "remainder" else x
    rising = angle < sp.pi if written == "remainder" else sp.sin(x) > 0
    lift = sp.Piecewise((0.01 * (1 - sp.cos(2 * angle)), rising), (0, True))
    slope = sp.Piecewise((0.02 * sp.sin(2 * angle), rising), (0, True))
    cam = ck.Model.from_energy([x], (0.01 + 2 * slope**2) * v**2 / 2, 50 * lift**2, forces={x: 0.5})
    run = ck.simulate(cam, 1.0)
    assert [run["x"][-1], run["x_dot"][-1]] == pytest.approx([24.3692241, 49.365194], rel=1e-7)


@pytest.mark.parametrize("at", [0.0123, 3.33333, 6.0, 9.9])
def test_a_millisecond_in_a_plain_function_is_found(at):
    run = ck.simulate(block(), 10, {"F": lambda time: 1000.0 * (at < time < at + 1e-3)})
    assert run["x_dot"][-1] == pytest.approx(1, rel=1e-6)


@pytest.mark.parametrize("help", [{"breaks": [0.61234, 0.61235]}, {"max_step": 5e-6}])
def test_the_user_can_point_to_something_shorter(help):
    run = ck.simulate(block(), 1, {"F": lambda time: 1e5 * (0.61234 < time < 0.61235)}, **help)
    assert run["x_dot"][-1] == pytest.approx(1, rel=1e-5)


def test_a_table_is_joined_by_straight_lines_and_holds_its_ends():
    for given in (([1, 2, 4], [3, 5, -1]), np.array([[1, 2, 4], [3, 5, -1]])):
        run = ck.simulate(block(), 5, {"F": given}, samples=11)
        assert run["F"] == pytest.approx([3, 3, 3, 4, 5, 3.5, 2, 0.5, -1, -1, -1])
        assert run["x_dot"][-1] == pytest.approx(3 + 4 + 4 - 1)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (([0, 1], [1]), "two lists of one length"),
        ([(0, 1), (1, 2), (2, 3)], "two lists of one length"),
        (([1, 0], [1, 2]), "must increase"),
        (([0, 1], [1, np.nan]), "has a gap"),
    ],
)
def test_a_faulty_table_is_explained(given, words):
    with pytest.raises(ck.ModelError, match=words):
        ck.simulate(block(), 1, {"F": given})


ROUGH = block().attach(ck.Friction(x, coulomb=1))


@pytest.mark.slow
@pytest.mark.parametrize("t_end", [1, 10])
def test_a_quick_shake_breaks_a_block_away(t_end):
    first = ck.simulate(ROUGH, t_end, {"F": ck.sine(3, 100 * np.pi)}, rtol=1e-7).events[0]
    assert (first.kind, first.time) == ("slip", pytest.approx(np.arcsin(1 / 3) / (100 * np.pi)))


@pytest.mark.parametrize(("size", "t_end"), [(1.04, 2), (1.04, 10), (1.0001, 2)])
def test_a_shake_that_barely_exceeds_the_friction_slips_twice_a_cycle(size, t_end):
    assert len(ck.simulate(ROUGH, t_end, {"F": ck.sine(size, 20 * np.pi)}).events) == 40 * t_end


@pytest.mark.parametrize("samples", [2, 1001])
def test_a_graze_on_a_shaking_table(samples):
    ball = block(sp.S.Zero).attach(ck.Impact(x - 0.001 * sp.sin(100 * sp.pi * t), 0.5))
    run = ck.simulate(ball, 10, initial={"x": 0.01, "x_dot": -0.002}, samples=samples)
    assert run.events[0].time == pytest.approx(4.5046, abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_a_runs_first_part_depends_on_neither_its_length_nor_its_samples(seed):
    rng = random.Random(seed)
    at, width, rate = rng.uniform(0.1, 0.8), 10 ** rng.uniform(-3, -1.5), rng.uniform(10, 60)
    formula = rng.choice(
        [
            sp.Piecewise((0.3 / width, abs(t - at) < width), (0, True)),
            sp.exp(-(((t - at) / width) ** 2)) / width,
            sp.Piecewise((3, sp.sin(rate * x) > 0.9), (0, True)) + 0.4,
            1.2 * sp.sin(rate * t),
        ]
    )
    given = rng.choice(
        [
            ck.pulse(0.2 / width, at / 2, width),
            ck.sine(1.1, rate),
            ([at / 3, at / 3 + width, at / 3 + 2 * width], [0, 0.2 / width, 0]),
            lambda time: 0.2 / width * (at / 2 < time < at / 2 + width),
        ]
    )
    elements = [
        ck.Friction(x, 0.8, 1.0),
        ck.Stop(0.05 - x, 1e4, 5),
        ck.Impact(0.05 - x, 0.6),
        ck.Backlash(x, 0.02, 300, 1),
    ]
    model = oscillator(formula + F).attach(*rng.sample(elements, rng.randint(0, 1)))
    short = ck.simulate(model, 1, {"F": given}, samples=5, rtol=1e-9)
    long = ck.simulate(model, 8, {"F": given}, samples=321, rtol=1e-9)
    assert np.ptp(short["x"]) > 0
    assert long["x"][:41:10] == pytest.approx(short["x"], abs=1e-6)
    early = [event for event in long.events if event.time < 1]
    assert [e.kind for e in early] == [e.kind for e in short.events]
    assert [e.time for e in early] == pytest.approx([e.time for e in short.events], abs=1e-5)


@pytest.mark.parametrize(
    ("element", "words"),
    [
        (
            ck.Friction(x, coulomb=5 - 5 * t),
            't = 1 s the coulomb level of "friction" turns negative',
        ),
        (ck.Friction(x, viscous=1 - 2 * t), "t = 0.5 s the viscous level"),
        (ck.Friction(x, coulomb=2 * t, static=3), "t = 1.5 s the static level .* falls below"),
        (ck.Friction(x, coulomb=F), "t = 0.25 s the coulomb level"),
        (ck.Friction(x, coulomb=1 - t + x.diff(t, 2) / 2), 't = 1 s the level of "friction"'),
        (ck.Stop(x + 1, stiffness=7 - 10 * t), "t = 0.7 s the stiffness level"),
        (ck.Impact(x + 1, restitution=t), "t = 1 s the restitution .* above 1"),
    ],
)
def test_a_level_that_stops_making_sense_ends_the_run_and_names_the_time(element, words):
    with pytest.raises(ck.SimulationError, match=words):
        ck.simulate(
            block(0 * x + F / 1e9).attach(element), 3, {"F": ck.step(-1, 0.25)}, {"x_dot": 9}
        )


def test_a_level_may_hold_an_acceleration_only_in_dry_friction():
    a = x.diff(t, 2)
    run = ck.simulate(block().attach(ck.Friction(x, coulomb=abs(a) / 2)), 1, {"F": 3}, {"x_dot": 1})
    assert run["x_ddot"] == pytest.approx(2)
    for element in (ck.Friction(x, viscous=abs(a)), ck.Stop(x + 1, stiffness=1 + a**2)):
        with pytest.raises(ck.ModelError, match="acceleration"):
            ck.simulate(block().attach(element), 1, {"F": 3})


def test_a_force_that_chatters_is_named():
    with pytest.raises(ck.SimulationError, match="keeps switching.*ck.Friction"):
        ck.simulate(block(-sp.sign(v)), 3, initial={"x_dot": 1})


def test_a_failed_audit_is_told_unasked():
    cliff = ck.Model.from_energy([x], v**2 / 2, sp.Piecewise((1, x > 1), (0, True)))
    with pytest.warns(RuntimeWarning, match="audit is out by 100.00%"):
        ck.simulate(cliff, 3, initial={"x_dot": 1})
    with pytest.warns(RuntimeWarning, match="this sweep"):
        ck.sweep(cliff, 3, {"x_dot": [0.1, 1]})
    wrong = oscillator().with_equation(x.diff(t, 2) + x)
    with pytest.warns(RuntimeWarning, match="does not fit"):
        ck.simulate(wrong, 3, {"F": 0}, {"x": 1})
    with warnings.catch_warnings(action="error"):
        assert ck.simulate(wrong, 3, {"F": 0}, {"x": 1}, audit=False).energy.error > 0.1
        ck.simulate(
            ck.mechanisms.pendulum(), 2.36784194758, initial={"theta": np.pi / 2}, samples=2
        )
        ck.simulate(ck.mechanisms.pendulum(), 1, initial={"theta": np.pi})


def triangle(s, half):
    return (abs(s - 3.3 - half) + abs(s - 3.3 + half) - 2 * abs(s - 3.3)) / (2 * half)


@pytest.mark.parametrize(
    "shape",
    [
        lambda s: triangle(s, 0.1),
        lambda s: sp.sin(s) - 0.99 + abs(sp.sin(s) - 0.99),
        lambda s: sp.SingularityFunction(s, 3, 0) - sp.SingularityFunction(s, 3.5, 0),
        lambda s: sp.exp(1000.0 * (sp.sin(s) - 1)),
        lambda s: 2 ** (-(((s - 3.3) / 0.001) ** 2)),
        lambda s: sp.sin(s) ** 2000,
    ],
)
def test_a_pulse_gives_its_impulse_in_time_and_its_work_in_space(shape):
    def area(end):
        near = [1.4, np.pi / 2, 1.75, 3, 3.2, 3.29, 3.3, 3.31, 3.4, 3.5]
        return quad(lambda s: float(shape(sp.Float(s))), 0, end, points=near)[0]

    assert ck.simulate(block(shape(t)), 4)["x_dot"][-1] == pytest.approx(area(4), rel=1e-5)
    run = ck.simulate(block(shape(x)), 3.6, initial={"x_dot": 1})
    assert (run["x_dot"][-1] ** 2 - 1) / 2 == pytest.approx(area(run["x"][-1]), rel=1e-5)
