"""Standard problems of a first course, each described by its bodies and joints."""

from functools import cache

import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

t = sp.Symbol("t")
theta, phi, psi, x, y, s, i = dynamicsymbols("theta phi psi x y s i")


def given(**defaults):
    """Return a positive Parameter for each default, and their symbols."""
    symbols = [sp.Symbol(name, positive=True) for name in defaults]
    pairs = zip(symbols, defaults.values(), strict=True)
    return [ck.Parameter(symbol, default=value) for symbol, value in pairs], symbols


@cache
def engine(r=0.05, drive=None):
    ground = ck.Ground({"O": (0, 0), "G": (0, 0)})
    crank = ck.Body("crank", 2, 0.02, {"O": (0, 0), "A": (r, 0)}, angle=theta)
    rod = ck.Body("rod", 0.6, 0.004, {"A": (0, 0), "B": (0.2, 0)}, centre=(0.06, 0), angle=phi)
    piston = ck.Body("piston", 0.5, points={"B": (0, 0), "G": (0, 0)})
    pins = [ck.Pin("O", ground, crank), ck.Pin("A", crank, rod), ck.Pin("B", rod, piston)]
    driven = [ck.Prescribed("motor", theta, drive)] if drive else []
    return ck.Mechanism(
        "Engine",
        bodies=[crank, rod, piston],
        joints=[*pins, ck.Guide("G", ground, piston, travel=x), *driven],
        loads=[ck.Torque(crank, 2 - 0.01 * theta.diff()), ck.Gravity(9.81)],
        free=[theta],
    )


@cache
def quick_return():
    ground = ck.Ground({"O": (0, 0.3), "P": (0, 0)})
    crank = ck.Body("crank", 1, 0.01, {"O": (0, 0), "A": (0.1, 0)}, angle=theta)
    block = ck.Body("block", 0.2, 1e-4, {"A": (0, 0), "S": (0, 0)})
    lever = ck.Body("lever", 2, 0.06, {"P": (0, 0), "S": (0, 0)}, centre=(0.3, 0), angle=psi)
    pins = [ck.Pin("O", ground, crank), ck.Pin("A", crank, block), ck.Pin("P", ground, lever)]
    return ck.Mechanism(
        "Quick-return",
        bodies=[crank, block, lever],
        joints=[*pins, ck.Guide("S", lever, block, travel=s)],
        loads=[ck.Torque(crank, 1.5), ck.Damper(0.05, along=theta), ck.Gravity(9.81)],
        free=[theta],
        guess={"psi": 1.3},
    )


@cache
def four_bar(base=0.4, guess=(0.5, 1.7)):
    ground = ck.Ground(points={"O": (0, 0), "P": (base, 0)})
    crank = ck.Body("crank", 0.3, 2.5e-4, {"O": (0, 0), "A": (0.1, 0)}, (0.05, 0), theta)
    coupler = ck.Body("coupler", 1, 0.35**2 / 12, {"A": (0, 0), "B": (0.35, 0)}, (0.175, 0), phi)
    points = {"P": (0, 0), "C": (0.12, 0), "B": (0.25, 0)}
    rocker = ck.Body("rocker", 0.7, 0.7 * 0.25**2 / 12, points, (0.125, 0), psi)
    chain = zip(
        "OABP", (ground, crank, coupler, ground), (crank, coupler, rocker, rocker), strict=True
    )
    return ck.Mechanism(
        "Four-bar",
        bodies=[crank, coupler, rocker],
        joints=[ck.Pin(*each) for each in chain],
        loads=[ck.Torque(crank, 1.2 - 0.1 * theta.diff()), ck.Gravity(9.81)],
        free=[theta],
        guess=dict(zip(("phi", "psi"), guess, strict=True)),
    )


@cache
def disc_on_a_slope():
    parameters, (m, r, k, g, alpha) = given(m=2.0, r=0.1, k=60.0, g=9.81, alpha=0.4)
    ground, disc = ck.Ground(), ck.Body("disc", m, m * r**2 / 2, angle=theta)
    return ck.Mechanism(
        "Disc on a slope",
        parameters,
        bodies=[disc],
        joints=[ck.Rolling("C", ground, disc, r, along=-alpha, travel=x)],
        loads=[ck.Spring(k, along=x), ck.Gravity(g)],
        free=[x],
    )


@cache
def ball_in_a_bowl():
    parameters, (m, r, R, g) = given(m=1.0, r=0.05, R=0.3, g=9.81)
    ball = ck.Body("ball", m, 2 * m * r**2 / 5, angle=theta)
    rolling = ck.Rolling("C", ck.Ground(), ball, r, travel=phi, track=-R)
    return ck.Mechanism(
        "Bowl", parameters, [ball], joints=[rolling], loads=[ck.Gravity(g)], free=[phi]
    )


@cache
def movable_pulley(free=y):
    parameters, (M, m, J, r, g) = given(M=3.0, m=4.0, J=0.01, r=0.08, g=9.81)
    ground = ck.Ground(
        {"tie": (-r, 0.6), "eye": (r, 0.6), "over": (0.4, 0.6), "G": (0, 0), "H": (0.4, 0.2)}
    )
    block = ck.Body("block", m, points={"G": (0, -0.18), "A": (0, 0)})
    sheave = ck.Body("sheave", 0, J, {"A": (0, 0)}, angle=theta)
    weight = ck.Body("counterweight", M)
    path = [ground["tie"], ck.Pulley(sheave, r), ground["eye"], ground["over"], weight]
    guides = [ck.Guide("G", ground, block, (0, 1), x), ck.Guide("H", ground, weight, (0, -1), y)]
    return ck.Mechanism(
        "Movable pulley",
        parameters,
        bodies=[weight, block, sheave],
        joints=[*guides, ck.Pin("A", block, sheave), ck.Rope("R", path)],
        loads=[ck.Gravity(g)],
        free=[free],
    )


@cache
def planetary(count=3):
    ground = ck.Ground({"O": (0, 0), "C": (0, 0)})
    turns = [2 * sp.pi * n / count for n in range(count)]
    axles = {f"P{n}": (0.05 * sp.cos(a), 0.05 * sp.sin(a)) for n, a in enumerate(turns, 1)}
    sun = ck.Body("sun", 0, 1e-4, {"O": (0, 0)}, angle=theta)
    carrier = ck.Body("carrier", 0, 5e-4, {"C": (0, 0), **axles}, angle=phi)
    planets = [ck.Body(f"planet {n}", 0.1, 2e-5) for n in range(1, count + 1)]
    joints = [ck.Pin("O", ground, sun), ck.Pin("C", ground, carrier)]
    for n, planet in enumerate(planets, 1):
        joints += [
            ck.Pin(f"P{n}", carrier, planet),
            ck.Gears(f"S{n}", sun, planet, (0.03, 0.02)),
            ck.Gears(f"R{n}", ground["O"], planet, (0.07, 0.02), inside=True),
        ]
    loads = [ck.Torque(sun, 0.01)]
    return ck.Mechanism(
        "Planetary", bodies=[sun, carrier, *planets], joints=joints, loads=loads, free=[theta]
    )


@cache
def shaken_base(base=None):
    u = sp.Symbol("u") if base is None else base
    mass = ck.Body("mass", 1)
    return ck.Mechanism(
        "Base excitation",
        [ck.Parameter(u, "m", "base", ck.sine(0.01, 50))] if base is None else [],
        bodies=[mass],
        joints=[ck.Guide("G", ck.Ground(), mass, travel=x)],
        loads=[ck.Spring(100, rest=u, along=x), ck.Damper(10, other=u, along=x)],
    )


@cache
def cam(pointed=False):
    ground = ck.Ground({"O": (0, 0), "G": (0, 0.06)})
    cam, follower = ck.Body("cam", inertia=0.01, angle=theta), ck.Body("follower", 2)
    lift = sp.Piecewise((0.01 * (1 - sp.cos(2 * theta)), sp.sin(theta) > 0), (0, True))
    supports = [ck.Pin("O", ground, cam), ck.Guide("G", ground, follower, (0, 1), y)]
    return ck.Mechanism(
        "Cam",
        bodies=[cam, follower],
        joints=[*supports, ck.Cam("C", cam, follower, lift, pointed=pointed)],
        loads=[ck.Torque(cam, 0.5), ck.Spring(100, along=y)],
    )


@cache
def cart_and_pendulum():
    cart = ck.Body("cart", 0.5, points={"G": (0, 0), "A": (0, 0)})
    pole = ck.Body("pendulum", 0.2, 0.006, {"A": (0, 0)}, centre=(0, 0.3), angle=theta)
    F = ck.Parameter(sp.Symbol("F"), "N", "push", 0.0)
    return ck.Mechanism(
        "Cart and pendulum",
        bodies=[cart, pole],
        joints=[ck.Guide("G", ck.Ground(), cart, travel=x), ck.Pin("A", cart, pole)],
        loads=[ck.Force(cart, F), ck.Damper(0.1, along=x), ck.Gravity(9.8)],
        free=[x, theta],
    )


@cache
def dc_motor():
    parameters, (J, b, K, R, L) = given(J=0.01, b=0.1, K=0.01, R=1.0, L=0.5)
    v = ck.Parameter(sp.Symbol("v"), "V", "voltage", 1.0)
    rotor = ck.Body("rotor", inertia=J, angle=theta)
    return ck.Mechanism(
        "DC motor",
        [*parameters, v],
        bodies=[rotor],
        joints=[ck.Pin("O", ck.Ground(), rotor)],
        loads=[ck.Torque(rotor, K * i), ck.Damper(b, along=theta)],
        states={ck.Variable(i, "A", "current"): (v.symbol - R * i - K * theta.diff()) / L},
    )


@cache
def lever():
    parameters, (m, l, a, k, g, h) = given(m=3.0, l=1.0, a=0.6, k=900.0, g=9.81, h=0.4)
    ground = ck.Ground({"O": (0, 0), "P": (a, h)})
    points = {"O": (0, 0), "A": (a, 0), "B": (l, 0)}
    bar = ck.Body("lever", m, m * l**2 / 12, points, centre=(l / 2, 0), angle=theta)
    spring = ck.Spring(k, rest=h - m * g * l / (2 * a * k), between=(ground["P"], bar["A"]))
    push = ck.Force(bar["B"], ck.Parameter(sp.Symbol("F"), "N", "push", 0.0), along=(0, -1))
    return ck.Mechanism(
        "Lever",
        parameters,
        [bar],
        joints=[ck.Pin("O", ground, bar)],
        loads=[spring, push, ck.Gravity(g)],
    )


@cache
def three_shafts():
    parameters, (J_1, J_2, J_3, r_1, r_2, r_3, r_4, tau) = given(
        J_1=1e-4, J_2=8e-4, J_3=6e-3, r_1=0.02, r_2=0.05, r_3=0.02, r_4=0.06, tau=0.1
    )
    ground = ck.Ground({"O": (0, 0), "P": (r_1 + r_2, 0), "Q": (r_1 + r_2 + r_3 + r_4, 0)})
    angles = dynamicsymbols("theta_1:4")
    names = ("motor", "layshaft", "load")
    shafts = [
        ck.Body(n, inertia=J, angle=a)
        for n, J, a in zip(names, (J_1, J_2, J_3), angles, strict=True)
    ]
    joints = [ck.Pin(name, ground, shaft) for name, shaft in zip("OPQ", shafts, strict=True)]
    joints += [ck.Gears("a", *shafts[:2], (r_1, r_2)), ck.Gears("b", *shafts[1:], (r_3, r_4))]
    return ck.Mechanism(
        "Three shafts", parameters, shafts, joints=joints, loads=[ck.Torque(shafts[0], tau)]
    )


@cache
def quarter_car():
    parameters, (m_s, m_u, k_s, c, k_t) = given(m_s=300.0, m_u=40.0, k_s=2e4, c=1500.0, k_t=2e5)
    z_s, z_u = dynamicsymbols("z_s z_u")
    road = ck.Parameter(sp.Symbol("u"), "m", "road", ck.sine(0.02, 10))
    ground, wheel, body = ck.Ground(), ck.Body("wheel", m_u), ck.Body("body", m_s)
    strut = [ck.Spring(k_s, along=z_s - z_u), ck.Damper(c, along=z_s - z_u)]
    return ck.Mechanism(
        "Quarter car",
        [*parameters, road],
        bodies=[wheel, body],
        joints=[
            ck.Guide("G", ground, wheel, (0, 1), z_u),
            ck.Guide("H", ground, body, (0, 1), z_s),
        ],
        loads=[ck.Spring(k_t, rest=road, along=z_u), *strut],
    )


@cache
def scotch_yoke():
    parameters, (J, m, r, tau) = given(J=2e-3, m=1.5, r=0.05, tau=0.05)
    ground = ck.Ground({"O": (0, 0), "G": (0.15, 0)})
    crank = ck.Body("crank", 0, J, {"O": (0, 0), "S": (r, 0)}, angle=theta)
    yoke = ck.Body("yoke", m, points={"S": (-0.15, 0), "G": (0, 0)})
    joints = [
        ck.Pin("O", ground, crank),
        ck.Slot("S", yoke, crank, (0, 1)),
        ck.Guide("G", ground, yoke, travel=x),
    ]
    return ck.Mechanism(
        "Scotch yoke", parameters, [crank, yoke], joints=joints, loads=[ck.Torque(crank, tau)]
    )


@cache
def belt_and_screw():
    parameters, (J_1, J_2, m, p, tau) = given(J_1=1e-4, J_2=4e-4, m=20.0, p=0.01, tau=0.2)
    ground = ck.Ground({"O": (0, 0.15), "P": (0, 0), "G": (0.2, 0)})
    motor, screw = ck.Body("motor", 0, J_1, angle=theta), ck.Body("screw", 0, J_2, angle=phi)
    table = ck.Body("table", m)
    belt = ck.Rope("belt", [ck.Pulley(motor, 0.02), ck.Pulley(screw, 0.04)])
    supports = [
        ck.Pin("O", ground, motor),
        ck.Pin("P", ground, screw),
        ck.Guide("G", ground, table, travel=x),
    ]
    joints = [*supports, belt, ck.Screw("S", screw, table, p)]
    return ck.Mechanism(
        "Feed", parameters, [motor, screw, table], joints=joints, loads=[ck.Torque(motor, tau)]
    )


@cache
def rack_on_a_slope():
    parameters, (J, m, r, tau, alpha) = given(J=2e-3, m=1.0, r=0.05, tau=0.5, alpha=0.3)
    ground, pinion, rack = ck.Ground(), ck.Body("pinion", 0, J, angle=theta), ck.Body("rack", m)
    supports = [ck.Pin("O", ground, pinion), ck.Guide("G", ground, rack, alpha, x)]
    mesh = ck.Rack("M", pinion, rack, r, side=alpha - sp.pi / 2)
    loads = [ck.Torque(pinion, tau), ck.Gravity(9.81), ck.Spring(40, along=x)]
    return ck.Mechanism("Rack", parameters, [pinion, rack], joints=[*supports, mesh], loads=loads)


def chain(links, rng=None):
    """Return an open chain. With `rng`, its shapes are random, and some joints slide."""
    draw = rng.uniform if rng else lambda low, high: (low + high) / 2
    before, bodies, joints, loads = ck.Ground({"J0": (0, 0)}), [], [], [ck.Gravity(9.81)]
    for n in range(links):
        points = {f"J{n}": (0, 0), f"J{n + 1}": (draw(0.2, 0.4), draw(-0.1, 0.1))}
        centre, q = (draw(0.1, 0.2), draw(-0.05, 0.05)), dynamicsymbols(f"q_{n}")
        slides = rng and n and rng.random() < 0.35
        body = ck.Body(
            f"link {n}", draw(0.5, 1.5), draw(0.01, 0.03), points, centre, None if slides else q
        )
        joints.append(
            ck.Guide(f"J{n}", before, body, draw(-1, 1), q)
            if slides
            else ck.Pin(f"J{n}", before, body)
        )
        if rng:
            loads += [
                ck.Spring(draw(20, 50) if slides else draw(1, 3), along=joints[-1]),
                ck.Damper(draw(0, 0.1), along=joints[-1]),
            ]
            loads.append(ck.Force(body[f"J{n + 1}"], draw(-2, 2), along=draw(-3, 3)))
        bodies.append(before := body)
    return ck.Mechanism("Chain", bodies=bodies, joints=joints, loads=loads)


ALL = [
    *(
        engine,
        quick_return,
        four_bar,
        disc_on_a_slope,
        ball_in_a_bowl,
        movable_pulley,
        planetary,
        shaken_base,
    ),
    *(
        cam,
        cart_and_pendulum,
        dc_motor,
        lever,
        three_shafts,
        quarter_car,
        scotch_yoke,
        belt_and_screw,
        rack_on_a_slope,
    ),
]
