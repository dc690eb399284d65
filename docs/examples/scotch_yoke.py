"""A Scotch yoke: a crank whose pin slides in a slot, so that x = r cos θ exactly."""

import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import EquationQuestion, NumberQuestion

theta, x = dynamicsymbols("theta x")
J, m, r, b = sp.symbols("J m r b", positive=True)
tau = sp.Symbol("tau", real=True)


ground = ck.Ground(points={"O": (0, 0), "G": (2 * r, 0)})
crank = ck.Body("crank", inertia=J, points={"O": (0, 0), "S": (r, 0)}, angle=theta)
bar = ck.Body("yoke", mass=m, points={"S": (-2 * r, 0), "G": (0, 0)})
yoke = ck.Mechanism(
    "Scotch yoke",
    parameters=[
        ck.Parameter(J, "kg m^2", "crank inertia", 2e-3, (5e-4, 1e-2)),
        ck.Parameter(m, "kg", "yoke mass", 1.5, (0.1, 5.0)),
        ck.Parameter(r, "m", "crank radius", 0.05, (0.02, 0.08)),
        ck.Parameter(b, "N m s/rad", "shaft damping", 5e-3, (1e-3, 2e-2)),
        ck.Parameter(tau, "N m", "motor torque", 0.05, (0.0, 0.2)),
    ],
    bodies=[crank, bar],
    joints=[
        ck.Pin("O", ground, crank),
        ck.Slot("S", bar, crank, along=(0, 1)),
        ck.Guide("G", ground, bar, travel=x),
    ],
    loads=[ck.Torque(crank, tau), ck.Damper(b, along=theta)],
    free=[theta],
    trial=ck.Trial(t_end=3.0, initial={"theta": 0.8}),
)

omega = ck.Parameter(sp.Symbol("omega"), "rad/s", "crank speed", 60.0)
QUESTIONS = [
    EquationQuestion(
        id="yoke-eom",
        title="A Scotch yoke",
        text=r"A crank drives a yoke, with $x = r\cos\theta$. Find the equation of motion in θ.",
        model=yoke,
        figure=yoke,
        symbols="theta J m r b tau",
        reference=yoke.equation("theta"),
        hints=["Which inertia does the crank feel at the angle θ?", "That inertia changes."],
    ),
    NumberQuestion(
        id="yoke-pin-force",
        title="The load on the pin",
        text="The crank turns steadily. What is the greatest force between pin and yoke?",
        given=[yoke.variable("m"), yoke.variable("r"), omega],
        vary="m r omega",
        reference=m * r * omega.symbol**2,
        unit="N",
    ),
]
