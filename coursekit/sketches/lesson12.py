"""Drawings for lesson 12."""

from coursekit import drawing as d


def feedback_loop() -> d.Scene:
    """Return the block diagram of a PD position loop."""
    scene = d.Scene(
        unit=1.0,
        description="A block diagram. The target enters a controller, whose torque drives the "
        "machine. A sensor returns the machine's angle and speed to the controller.",
    )
    scene.add(
        d.block((0, 0), 4.6, 1.5, fill="driver"),
        d.label("controller", (0, 0.35), colour="faint"),
        d.label(r"$k_p(\theta_\mathrm{ref} - \theta) - k_d\dot\theta$", (0, -0.25)),
        d.block((5.3, 0), 2.6, 1.5),
        d.label("machine", (5.3, 0)),
        d.block((4.0, -1.8), 2.0, 0.9, fill="metal"),
        d.label("sensor", (4.0, -1.8)),
        d.arrow((-3.6, 0), (-2.3, 0), r"$\theta_\mathrm{ref}$", text_at_tail=True),
        d.arrow((2.3, 0), (4.0, 0)),
        d.label(r"$\tau$", (3.1, 0.05), (0, 1)),
        d.arrow((6.6, 0), (8.4, 0), "motion"),
        d.line((7.4, 0), (7.4, -1.8), width=2.0),
        d.arrow((7.4, -1.8), (5.0, -1.8)),
        d.line((3.0, -1.8), (0, -1.8), width=2.0),
        d.arrow((0, -1.8), (0, -0.75)),
        d.label(r"$\theta,\ \dot\theta$", (1.5, -1.75), (0, 1)),
    )
    return scene


def geared_drive() -> d.Scene:
    """Return a motor, a gearbox, a flexible shaft and a load, seen from the side."""
    scene = d.Scene(
        unit=1.0,
        description="Seen from the side, a motor of inertia J1 drives a gearbox of ratio n. The "
        "gearbox's output turns a load of inertia J2 through a shaft of stiffness k.",
    )
    scene.add(
        d.line((0, 0), (3.6, 0), width=3),
        d.spring((3.6, 0), (6.6, 0), 0.45),
        d.block((0, 0), 1.1, 1.3, fill="driver"),
        d.block((2.4, 0), 1.5, 1.6, fill="metal"),
        d.block((7.1, 0), 1.0, 2.4),
        d.label("$J_1$", (0, 0)),
        d.label("$n : 1$", (2.4, 0)),
        d.label("$k$", (5.1, 0.3), (0, 1)),
        d.label("$J_2$", (7.1, 0)),
    )
    for name, x in (("motor", 0.0), ("gearbox", 2.4), ("shaft", 5.1), ("load", 7.1)):
        scene.add(d.label(name, (x, -1.3), (0, -1), "faint"))
    return scene


def absorber() -> d.Scene:
    """Return a machine on a spring, with a small mass sprung from it."""
    scene = d.Scene(
        unit=1.0,
        description="A machine of mass m1 is tied to a wall by a spring k1 and pushed by a force "
        "F. A small mass m2 is tied to it by a spring k2. F, x1 and x2 count to the right.",
    )
    scene.add(
        d.ground((0, 1.9), (0, 0), 0.16),
        d.ground((0, 0), (8.0, 0), 0.16),
        d.spring((0, 0.45), (2.2, 0.45), 0.4),
        d.spring((4.2, 0.45), (6.2, 0.45), 0.3),
        d.block((3.2, 0.8), 2.0, 1.6, fill="driver"),
        d.block((6.7, 0.45), 1.0, 0.9),
        d.label("$m_1$", (3.2, 0.8)),
        d.label("$m_2$", (6.7, 0.45)),
        d.label("$k_1$", (0.7, 0.7), (0, 1)),
        d.label("$k_2$", (5.2, 0.65), (0, 1)),
        d.arrow((1.4, 1.4), (2.2, 1.4), "$F$", "blue", text_at_tail=True),
        d.arrow((3.2, 1.95), (4.0, 1.95), "$x_1$", "blue"),
        d.arrow((6.7, 1.25), (7.5, 1.25), "$x_2$", "blue"),
    )
    return scene
