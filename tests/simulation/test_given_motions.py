"""A motion that is given to a machine is differentiated properly, or refused."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

t, u = sp.symbols("t u")
x, theta = dynamicsymbols("x theta")
KERB = sp.Piecewise((0, t < 0.2), (0.01, True))
START = sp.Piecewise((0, t < 0.2), (t - 0.2, True))
GENTLE = sp.Piecewise((0, t < 0.2), ((t - 0.2) ** 2, True))


def hung_from(place):
    bar = ck.Body("bar", 1, 0.1, {"O": (0, 0)}, (0.5, 0), theta)
    pin = ck.Pin("O", ck.Ground({"O": place}), bar)
    return ck.Mechanism("Pendulum", bodies=[bar], joints=[pin], loads=[ck.Gravity(9.81)])


def on_a_base(base):
    block = ck.Body("block", 1)
    loads = [ck.Spring(100, rest=base, along=x), ck.Damper(4, other=base, along=x)]
    guide = ck.Guide("G", ck.Ground(), block, travel=x)
    return ck.Mechanism("Block", bodies=[block], joints=[guide], loads=loads)


def slider_on_a_base(base):
    block = ck.Slider("block", ck.Variable(x), 1, [ck.Spring(100, base), ck.Damper(4, base)])
    return ck.Mechanism("Block", [], [block])


def crane(travel):
    trolley, load = ck.Body("trolley", 1), ck.Body("load", 1, 0, {"H": (0, 0)}, (0, -1), theta)
    joints = [ck.Guide("G", ck.Ground(), trolley, travel=x), ck.Pin("H", trolley, load)]
    joints.append(ck.Prescribed("D", x, travel))
    return ck.Mechanism("Crane", bodies=[trolley, load], joints=joints, loads=[ck.Gravity(9.81)])


def test_a_shaken_pivot_adds_its_acceleration_to_gravity():
    def rates(time, state):
        return [state[1], -0.5 * (9.81 - 10 * np.sin(10 * time)) * np.cos(state[0]) / 0.35]

    machine = hung_from((0, 0.1 * sp.sin(10 * t)))
    expected = solve_ivp(rates, (0, 1), [0, 0], rtol=1e-11, atol=1e-12).y[0, -1]
    assert ck.simulate(machine, 1)["theta"][-1] == pytest.approx(expected, abs=1e-7)
    assert ck.equivalent(machine.equation(), machine.lagrange()[0])


@pytest.mark.parametrize(
    "sizes", [{"mass": 2 - t}, {"inertia": 1 + theta**2}, {"points": {"O": (0, 1 - t / 2)}}]
)
def test_a_body_that_is_not_rigid_is_refused(sizes):
    bob = ck.Body("bob", **{"mass": 1, "inertia": 1, "angle": theta} | sizes)
    with pytest.raises(ck.CoursekitError, match="bob's .* changes as it moves"):
        ck.Mechanism("Bob", bodies=[bob], joints=[ck.Pin("O", ck.Ground(), bob)])


@pytest.mark.parametrize(
    "make",
    [
        lambda: on_a_base(KERB),
        lambda: slider_on_a_base(KERB),
        lambda: crane(KERB),
        lambda: crane(START),
        lambda: hung_from((KERB, 0)),
        lambda: hung_from((START, 0)),
    ],
)
def test_a_jump_that_needs_an_impulse_is_refused_at_its_time(make):
    with pytest.raises(ck.CoursekitError, match=r"At t = 0\.2 s .* jumps"):
        ck.simulate(make(), 1)


def test_a_step_under_a_damper_is_refused_at_the_start_too():
    with pytest.raises(ck.CoursekitError, match="jumps at t = 0 s"):
        ck.simulate(on_a_base(u), 1, {"u": ck.step(0.01)})


def test_a_corner_that_needs_no_impulse_is_followed():
    ramp = ck.simulate(on_a_base(u), 1, {"u": ck.ramp(1, at=0.2)})
    assert ck.simulate(on_a_base(START), 1)["x"] == pytest.approx(ramp["x"], abs=1e-8)
    # Under a steady acceleration, the load swings out to twice the tilt of the apparent gravity.
    swing = np.abs(ck.simulate(crane(GENTLE), 2)["theta"]).max()
    assert swing == pytest.approx(2 * np.arctan(2 / 9.81), rel=1e-4)


def test_a_rotor_whose_inertia_changes_still_runs_but_not_in_silence():
    with pytest.warns(RuntimeWarning, match="`equation` lacks a term"):
        skater = ck.Mechanism("Skater", [], [ck.Rotor("skater", ck.Variable(theta), 2 - t)])
    assert ck.simulate(skater, 1, initial={"theta_dot": 1})["theta_dot"][-1] == pytest.approx(2)
