"""Machines of bodies and joints, against closed forms and independently computed values.

The engine's and the quick-return's values come from a Newton-Euler DAE in NumPy, with which Exudyn
agrees. The cart's and the motor's data are from the Control Tutorials for MATLAB and Simulink.
"""

import random

import machines
import numpy as np
import pytest
import sympy as sp
from machines import phi, psi, t, theta, x, y
from scipy.integrate import solve_ivp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

CATALOGUE = [getattr(ck.mechanisms, name) for name in ck.mechanisms.__all__]


def last(run, names):
    return [run[name][-1] for name in names.split()]


def assert_newtons_laws_hold(machine, run):
    """The run came from Lagrange's equations, which know nothing of the joints' forces."""
    for law in machine.newton():
        scale = max(np.abs(run[term]).max() for term in sp.Add.make_args(law.lhs - law.rhs))
        assert run[law.lhs] == pytest.approx(run[law.rhs], abs=1e-7 * scale + 1e-9), law


def test_the_engine():
    run = ck.simulate(machines.engine(), 0.5, initial={"theta": 0.5})
    assert last(run, "theta theta_dot") == pytest.approx([10.862263825, 40.09194442], rel=1e-8)
    forces = [26.787236, 60.479644, 26.787236, 40.859644, 15.981956, 1.594297, 3.310703]
    assert last(run, "O_x O_y A_x A_y B_x B_y N_G") == pytest.approx(forces, abs=2e-6)


def test_the_quick_return():
    run = ck.simulate(machines.quick_return(), 1.0)
    assert last(run, "theta theta_dot") == pytest.approx([16.222922454, 34.32309524], rel=1e-8)
    forces = [408.4236, 171.1192, 408.4236, 161.3092, -136.1964, -31.0888]
    assert last(run, "O_x O_y A_x A_y P_x P_y") == pytest.approx(forces, abs=2e-4)
    assert abs(run["N_S"][-1]) == pytest.approx(417.1795, abs=2e-4)
    assert np.hypot(run["S_x"], run["S_y"]) == pytest.approx(abs(run["N_S"]))


def test_a_disc_on_a_slope():
    disc = machines.disc_on_a_slope()
    m, k, g, alpha = disc.symbols("m k g alpha")
    assert disc.equation().args == (3 * m / 2 * x.diff(t, 2) + k * x, m * g * sp.sin(alpha))
    forces = disc.eliminate().forces
    assert forces == {"N_C": m * g * sp.cos(alpha), "F_C": -m * x.diff(t, 2) / 2}


def test_a_ball_in_a_bowl():
    (mode,) = ck.linearise(machines.ball_in_a_bowl()).modes()
    assert mode.frequency == pytest.approx(np.sqrt(5 * 9.81 / (7 * 0.25)))


@pytest.mark.parametrize("free", [x, y, theta])
def test_a_movable_pulley_in_any_coordinate(free):
    hoist = machines.movable_pulley(free)
    M, m, J, r, g = hoist.symbols("M m J r g")
    expected = sp.Eq((M + m / 4 + J / (4 * r**2)) * y.diff(t, 2), (M - m / 2) * g)
    assert ck.equivalent(hoist.equation("y"), expected)
    run, falling = ck.simulate(hoist, 0.2), (3 - 2) * 9.81 / (3 + 1 + 0.01 / 0.0256)
    assert last(run, "y_ddot x_ddot T_R2") == pytest.approx(
        [falling, falling / 2, 3 * (9.81 - falling)]
    )


def test_a_planetary_set_and_its_equal_shares():
    gears = machines.planetary()
    assert float(1 / gears.gain("phi")) == pytest.approx(10 / 3)
    assert float(gears.reflect().inertia) == pytest.approx(2.4625e-4)
    share = (0.01 - 1e-4 * 0.01 / 2.4625e-4) / 0.03 / 3
    assert last(ck.simulate(gears, 0.1), "F_S1 F_S2 F_S3") == pytest.approx([share] * 3)


@pytest.mark.parametrize("base", [None, sp.sin(50 * t) / 100], ids=["signal", "formula"])
def test_a_base_shakes_through_the_damper_too(base):
    run = ck.simulate(machines.shaken_base(base), 6.0, samples=30_001)
    assert np.abs(run["x"][-3000:]).max() == pytest.approx(2.07993e-3, rel=1e-4)
    heat = np.trapezoid(10 * (run["x_dot"] - 0.5 * np.cos(50 * run.t)) ** 2, run.t)
    assert run.energy.dissipated[-1] == pytest.approx(heat, rel=1e-4) and run.energy.error < 1e-7


def test_a_moving_base_in_a_linear_model_a_sweep_and_with_a_jump():
    shaken = machines.shaken_base()
    for symbolic in (True, False):
        linear = ck.linearise(shaken, values={"u": 0}, inputs=["u"], symbolic=symbolic)
        assert np.ravel(linear.B).tolist() == [10, 0]
    assert abs(linear.frequency_response(50)) == pytest.approx(0.207993, rel=1e-5)
    swept = ck.sweep(shaken, 1.0, {"u": [ck.sine(0.01, 50), ck.sine(0.02, 50)]})
    assert swept["x"][1] == pytest.approx(2 * ck.simulate(shaken, 1.0, samples=101)["x"], abs=1e-8)
    for base, words in ((ck.step(0.01, at=0.5), "jumps at t = 0.5"), (np.sin, "plain function")):
        with pytest.raises(ck.ModelError, match=words):
            ck.simulate(shaken, 1.0, {"u": base})


@pytest.mark.parametrize("name", ["Y", "omega"])
def test_a_signal_cannot_set_the_pace_of_a_motion(name):
    Y, omega = sp.symbols("Y omega")
    values = {"Y": 0.01, "omega": 50} | {name: ck.step(1, at=0.5)}
    with pytest.raises(ck.ModelError, match=f"{name} sets .* a constant"):
        ck.simulate(machines.shaken_base(Y * sp.sin(omega * t)), 1.0, values)
    with pytest.raises(ck.ModelError, match="v sets .* a constant"):
        ck.simulate(ck.mechanisms.stick_slip_block(), 9.0, {"v": ck.step(0.02, at=5)})


@pytest.mark.parametrize("pointed", [False, True])
def test_a_cam_with_a_dwell(pointed):
    run = ck.simulate(machines.cam(pointed), 1.0)
    assert last(run, "theta theta_dot") == pytest.approx([24.3692241, 49.365194], rel=1e-7)
    slope = np.where(np.sin(run["theta"]) > 0, 0.02 * np.sin(2 * run["theta"]), 0)
    assert run["C_y"] == pytest.approx(2 * run["y_ddot"] + 100 * run["y"])
    assert run["C_x"] == pytest.approx(-pointed * run["C_y"] * slope / (0.06 + run["y"]), abs=1e-9)
    assert run["N_C"] == pytest.approx(
        run["C_y"] * np.hypot(1, pointed * slope / (0.06 + run["y"]))
    )


def test_a_cart_with_an_upright_pendulum():
    poles = np.sort(ck.linearise(machines.cart_and_pendulum()).poles.real)
    assert poles == pytest.approx([-5.604094, -0.142832, 0, 5.565108], abs=1e-6)


def test_a_motor_has_a_current():
    motor = machines.dc_motor()
    linear = ck.linearise(motor, values={"v": 0}, outputs=["theta_dot"])
    assert (linear.states, linear.inputs) == (["theta", "theta_dot", "i"], ["v"])
    assert linear.poles == pytest.approx([0, -2.002501, -9.997499], abs=1e-6)
    assert abs(linear.frequency_response(1e-7)) == pytest.approx(0.0999001)
    K, L, R = motor.symbols("K L R")
    assert list(ck.linearise(motor, symbolic=True).A[2, :]) == [0, -K / L, -R / L]
    run = ck.simulate(motor, 12.0, initial={"i": 3.0})
    assert last(run, "theta_dot i i_dot") == pytest.approx([0.0999001, 0.999001, 0], abs=1e-7)
    assert run["i"][0] == 3 and run.energy.error < 1e-8
    swept = ck.sweep(motor, 12.0, {"v": [1, 2]})
    assert swept["i"][:, -1] == pytest.approx([0.999001, 1.998002])
    with pytest.raises(ck.ModelError, match="i changes by 2 a second"):
        ck.linearise(motor)


def test_an_integral_term_removes_the_steady_error():
    z, (m, k, F) = dynamicsymbols("z"), sp.symbols("m k F")
    energies = [x], m * x.diff() ** 2 / 2, k * x**2 / 2, 2 * x.diff() ** 2
    built_in = ck.Model.from_energy(*energies, {x: 3 * z}, states={z: 1 - x})
    fed_back = ck.Model.from_energy(*energies, {x: F}).with_feedback(
        {"F": 3 * z}, states={z: 1 - x}
    )
    for model in (built_in, fed_back):
        values = {"m": 1, "k": 6}
        assert last(ck.simulate(model, 40, values), "x z") == pytest.approx([1, 2])
        (rest,) = ck.equilibria(model, values)
        assert rest == pytest.approx({"x": 1, "z": 2})
        poles = ck.linearise(model, rest, values).poles
        assert np.poly(poles).real == pytest.approx([1, 4, 6, 3])


def test_a_lever_with_its_own_weight():
    (mode,) = ck.linearise(machines.lever()).modes()
    assert mode.frequency == pytest.approx(np.sqrt(900 * 0.6**2 / (3 / 3)))
    weight = 3 * 9.81
    assert ck.poses(machines.lever())["O_y"] == pytest.approx(weight - weight * 0.5 / 0.6)


def test_a_train_of_three_shafts():
    train = machines.three_shafts()
    J_1, J_2, J_3, r_1, r_2, r_3, r_4 = train.symbols("J_1 J_2 J_3 r_1 r_2 r_3 r_4")
    first, both = r_1 / r_2, r_1 * r_3 / (r_2 * r_4)
    assert (train.gain("theta_2"), train.gain("theta_3")) == (-first, both)
    assert ck.equivalent(train.reflect().inertia, J_1 + J_2 * first**2 + J_3 * both**2)


def test_a_quarter_car():
    s = 1j * np.array([2.0, 8.0, 70.0])
    strut = 1500 * s + 2e4
    expected = 2e5 * strut / ((300 * s**2 + strut) * (40 * s**2 + strut + 2e5) - strut**2)
    linear = ck.linearise(machines.quarter_car(), values={"u": 0}, inputs=["u"], outputs=["z_s"])
    assert linear.frequency_response(s.imag) == pytest.approx(expected)


def test_a_prescribed_motion_reports_its_drive():
    run = ck.simulate(machines.engine(drive=40 * t + 0.5), 0.3)
    free = machines.engine()
    felt = free.reflect()
    needed = felt.left_side(felt.inertia).subs(theta.diff(t, 2), 0) - felt.drive
    at = ck.poses(free, theta=40 * run.t + 0.5, theta_dot=40)
    assert run["tau_motor"] == pytest.approx(at[needed], abs=1e-6)
    assert run.energy.error < 1e-7


def test_a_bead_on_a_rod_that_is_turned_flies_out():
    rod, bead = ck.Body("rod", inertia=1, angle=theta), ck.Body("bead", 2)
    joints = [
        ck.Pin("O", ck.Ground(), rod),
        ck.Slot("S", rod, bead, travel=x),
        ck.Prescribed("D", rod, 3 * t),
    ]
    machine = ck.Mechanism("Bead", bodies=[rod, bead], joints=joints)
    assert ck.equivalent(machine.equation(), sp.Eq(x.diff(t, 2), 9 * x))
    run = ck.simulate(machine, 1.0, initial={"x": 0.1})
    assert run["x"] == pytest.approx(0.1 * np.cosh(3 * run.t))
    assert run["tau_D"] == pytest.approx(2 * 2 * 3 * run["x"] * run["x_dot"])  # Coriolis
    assert run.energy.error < 1e-8


def test_a_rope_may_swing_and_a_body_may_fly():
    ground, bob = ck.Ground({"O": (0, 1)}), ck.Body("bob", 2, position=(x, y))
    rope = ck.Rope("R", [ground["O"], bob])
    swing = ck.Mechanism("Swing", bodies=[bob], joints=[rope], loads=[ck.Gravity()])
    run = ck.simulate(swing, 2.36784194758 / 4, initial={"x": 1, "y": 1})
    assert last(run, "x y T_R") == pytest.approx([0, 0, 3 * 2 * 9.81], abs=1e-6)
    assert_newtons_laws_hold(swing, run)


@pytest.mark.parametrize("make", [*machines.ALL, *CATALOGUE], ids=lambda f: f.__name__)
def test_newton_agrees_with_lagrange_and_with_energy(make):
    machine = make()
    free = [str(q.func) for q in machine.assembly.kinematics.free]
    start = machine.trial.initial or {free[0]: 0.01, f"{free[-1]}_dot": 0.3}
    run = ck.simulate(machine, 0.4, initial=start, samples=41)
    assert_newtons_laws_hold(machine, run)
    assert run.energy.error < 1e-7
    routes = machine.eliminate().equations
    routes += [machine.reflect().equation()] if len(free) == 1 else []
    for equation in routes:
        scale = (
            np.abs(run[equation.lhs]).max()
            + np.abs(run[equation.lhs - equation.rhs + equation.lhs]).max()
        )
        assert run[equation.lhs] == pytest.approx(run[equation.rhs], abs=1e-7 * scale + 1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_random_chain(seed):
    rng = random.Random(seed)
    chain = machines.chain(rng.randint(2, 4), rng)
    start = {
        name: rng.uniform(-1, 1) for q in chain.coordinates for name in (q.name, f"{q.name}_dot")
    }
    run = ck.simulate(chain, 0.5, initial=start, samples=21)
    assert_newtons_laws_hold(chain, run)
    assert run.energy.error < 1e-8


def test_a_four_bar_is_solved_as_a_linear_system_on_the_branch_that_is_guessed():
    linkage = machines.four_bar()
    steps = linkage.eliminate().steps
    assert "7 equations in 7 unknowns" in steps[3].text and "linear" in steps[-2].text
    still = ck.poses(linkage, theta=0.9)
    for equation in steps[-1].equations:
        assert float(equation.rhs) == pytest.approx(still[equation.lhs][0], rel=1e-3)
    turn = ck.poses(linkage, theta=np.linspace(0, 2 * np.pi, 37))
    tip = linkage.position(linkage.bodies[1]["B"])
    assert np.hypot(turn[tip[0]] - 0.4, turn[tip[1]]) == pytest.approx(0.25)
    assert turn[tip[1]].min() > 0
    for angle in (0, 2, 4):
        assert np.sin(ck.poses(linkage, theta=angle)["psi"]) > 0
        assert np.sin(ck.poses(machines.four_bar(guess=(-0.5, -1.7)), theta=angle)["psi"]) < 0


@pytest.mark.slow
def test_a_six_bar_closes_two_loops():
    first = machines.four_bar()
    rocker, ground = first.bodies[2].body, ck.Ground({"G": (0, 0.3)})
    link = ck.Body(
        "link", 0.4, 0.004, {"C": (0, 0), "D": (0.35, 0)}, (0.17, 0), dynamicsymbols("chi")
    )
    ram = ck.Body("ram", 1.5)
    given = first.assembly.layout
    added = [
        ck.Pin("C", rocker, link),
        ck.Pin("D", link, ram),
        ck.Guide("G", ground, ram, travel=x),
    ]
    press = ck.Mechanism(
        "Six-bar",
        bodies=[*given.bodies, link, ram],
        joints=[*given.joints, *added],
        loads=[ck.Torque(given.bodies[0], 3), ck.Gravity(), ck.Damper(4, along=x)],
        free=[theta],
        guess={"phi": 0.5, "psi": 1.7, "chi": 0.5},
    )
    run = ck.simulate(press, 0.6, initial={"theta": 1.0}, samples=31)
    assert run["theta"][-1] > 7 and run.energy.error < 1e-7
    assert_newtons_laws_hold(press, run)


def rough_slope(mu, angle=0.5):
    block, N = ck.Body("block", 2), sp.Symbol("N")
    guide = ck.Guide("G", ck.Ground(), block, along=-angle, travel=x, force=N)
    smooth = ck.Mechanism("Slope", bodies=[block], joints=[guide], loads=[ck.Gravity()])
    return smooth.attach(ck.Friction(guide, coulomb=mu * abs(N)))


def test_friction_follows_the_normal_force_and_keeps_the_free_bodies():
    sliding = rough_slope(0.3)
    assert ck.simulate(sliding, 1.0)["x_ddot"] == pytest.approx(
        9.81 * (np.sin(0.5) - 0.3 * np.cos(0.5))
    )
    assert "friction" in str(sliding.free_body("block"))
    held = ck.simulate(rough_slope(0.6), 1.0)
    assert not held["x"].any() and held["friction"] == pytest.approx(-2 * 9.81 * np.sin(0.5))


def leaning_rod(mu):
    """Painlevé's rod, whose foot slides on a rough floor."""
    rod = ck.Body("rod", 1, 1 / 3, {"C": (0, 0)}, centre=(1, 0), angle=theta)
    foot = ck.Slot("C", ck.Ground(), rod, travel=x)
    loads = [ck.Gravity(), ck.Friction(foot, coulomb=mu * abs(sp.Symbol("N_C")))]
    return ck.Mechanism("Rod", bodies=[rod], joints=[foot], loads=loads)


def test_a_normal_force_that_depends_on_the_friction():
    def normal(angle, speed):  # for a foot that slides to the left
        return (9.81 - speed**2 * np.sin(angle)) / (
            1 + 3 * np.cos(angle) * (np.cos(angle) - 0.4 * np.sin(angle))
        )

    def rates(_, state):
        angle, speed = state
        return [speed, -3 * normal(angle, speed) * (np.cos(angle) - 0.4 * np.sin(angle))]

    run = ck.simulate(leaning_rod(0.4), 0.3, initial={"theta": 1.0, "x_dot": -5})
    expected = solve_ivp(rates, (0, 0.3), [1.0, 0], t_eval=run.t, rtol=1e-11, atol=1e-12).y
    assert run["theta"] == pytest.approx(expected[0], abs=1e-7)
    assert run["N_C"] == pytest.approx(normal(*expected), rel=1e-6)
    assert run.energy.error < 1e-7


def test_painleves_paradox_is_named():
    with pytest.raises(ck.SimulationError, match='t = 0 s, "friction" has no solution'):
        ck.simulate(leaning_rod(2.0), 0.3, initial={"theta": 1.1, "x_dot": -5})


def refused(words, *, bodies, joints, **more):
    with pytest.raises(ck.ModelError, match=words):
        ck.simulate(ck.Mechanism("Test", bodies=bodies, joints=joints, **more), 0.1)


def test_a_faulty_description_is_refused_by_name():
    ground = ck.Ground({"O": (0, 0), "P": (1, 0), "G": (0, 0)})
    bar = ck.Body("bar", 1, 0.1, {"O": (0, 0), "P": (1, 0), "G": (0, 0)}, (0.5, 0), theta)
    arm = ck.Body("arm", 1, 0.1, {"P": (0, 0)}, (0.5, 0), phi)
    pivot, elbow = ck.Pin("O", ground, bar), ck.Pin("P", bar, arm)
    with pytest.raises(ck.ModelError, match="""Joint "A": The ground has no point 'A'"""):
        ck.Pin("A", ground, bar)
    refused("Too few .* arm angle", bodies=[bar, arm], joints=[pivot, elbow], free=[theta])
    refused('Too many .*"P"', bodies=[bar], joints=[pivot, ck.Pin("P", ground, bar)])
    refused('Too many .*"G"', bodies=[bar], joints=[pivot, ck.Guide("G", ground, bar)])
    refused("The arm is used, but", bodies=[bar], joints=[pivot, elbow])
    refused("Two joints are called 'O'", bodies=[bar], joints=[pivot, pivot])
    refused("joins the bar to itself", bodies=[bar], joints=[ck.Pin("O", bar, bar)])
    refused("no coordinate called 'psi'", bodies=[bar], joints=[pivot], free=[psi])
    refused("`loads` takes", bodies=[bar], joints=[], loads=[pivot])
    refused("Say where the spring acts", bodies=[bar], joints=[pivot], loads=[ck.Spring(3)])
    refused(
        "depends on a joint's force",
        bodies=[bar],
        joints=[pivot],
        loads=[ck.Torque(bar, sp.Symbol("O_x"))],
    )
    refused("bar's mass is -1", bodies=[ck.Body("bar", -1)], joints=[])
    ghost = ck.Body("ghost", points={"P": (0, 0), "Q": (1, 0)}, angle=phi)
    refused(
        "zero at the start for the ghost angle",
        bodies=[bar, ghost],
        joints=[pivot, ck.Pin("P", bar, ghost)],
    )
    level = ck.Body("tray", 1, 0.1, {"P": (0, 0)}, (0.5, 0), angle=0)
    refused(
        "No joint holds the tray",
        bodies=[bar, level],
        joints=[pivot, ck.Pin("P", bar, level)],
        loads=[ck.Gravity()],
    )
    wheels = [ck.Body("small", 0, 1), ck.Body("large", 0, 1)]
    axles = [ck.Pin(name, ground, wheel) for name, wheel in zip("OP", wheels, strict=True)]
    refused('"M" mesh only if', bodies=wheels, joints=[*axles, ck.Gears("M", *wheels, (0.2, 0.5))])
    refused(
        'Too many .* 1 freedom.*"M"',
        bodies=wheels,
        joints=[*axles, ck.Gears("M", *wheels, (0.2, 0.8))],
        free=["theta_small", "theta_large"],
    )


def test_a_loop_that_cannot_close_or_is_singular_is_named():
    with pytest.raises(ck.ModelError, match='loop through "B"'):
        ck.simulate(machines.four_bar(base=0.9), 1.0)
    with pytest.raises(ck.ModelError, match='loop through "B" cannot close'):
        ck.simulate(machines.four_bar(base=0.55), 1.0, initial={"theta": 3})
    with pytest.raises(ck.ModelError, match='singular .* loop through "B"'):
        ck.simulate(
            machines.four_bar(base=0.5), 1.0, initial={"theta": np.pi, "phi": 0, "psi": np.pi}
        )
    r = sp.Symbol("r", positive=True)
    with pytest.raises(ck.ModelError, match='loop through "B" cannot close'):
        ck.simulate(machines.engine(r), 1.0, {"r": 0.3}, {"theta": 1.5})
    with pytest.raises(ck.SimulationError, match='loop through "B"'):
        ck.simulate(machines.engine(r), 1.0, {"r": 0.3})
    assert ck.simulate(machines.engine(0.3), 1.0).energy.error < 1e-6  # as a rocker it runs
