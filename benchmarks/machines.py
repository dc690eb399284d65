"""A machine of bodies and joints beside Exudyn, and how the cost of a chain grows."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from statistics import median

import exudyn
import numpy as np
from exudyn import itemInterface as item
from sympy.core.cache import clear_cache

import coursekit as ck
from benchmarks.timing import Row, beside, seconds, shown, side_by_side
from coursekit.modelling import calculus
from tests import machines

EXACT, ALLOWED = 10.862263825, 1e-6  # the engine's crank angle at 0.5 s


def with_exudyn(steps: int) -> float:
    """Return that angle from Exudyn's default integrator."""
    container = exudyn.SystemContainer()
    system, tilt = container.AddSystem(), -np.arcsin(0.25 * np.sin(0.5))
    pin, along = 0.05 * np.exp(0.5j), np.exp(1j * tilt)

    def body(mass: float, inertia: float, at: complex, angle: float) -> tuple[int, int]:
        node = system.AddNode(item.Rigid2D(referenceCoordinates=[at.real, at.imag, angle]))
        made = system.AddObject(item.RigidBody2D(mass=mass, inertia=inertia, nodeNumber=node))
        marker = system.AddMarker(item.MarkerBodyMass(bodyNumber=made))
        system.AddLoad(item.Gravity(markerNumber=marker, loadVector=[0, -9.81, 0]))
        return made, node

    def coordinate(node: int, index: int) -> object:
        return system.AddMarker(item.MarkerNodeCoordinate(nodeNumber=node, coordinate=index))

    ground, fixed = system.AddObject(item.ObjectGround()), system.AddNode(item.NodePointGround())
    crank, shaft = body(2, 0.02, 0j, 0.5)
    rod, _ = body(0.6, 0.004, pin + 0.06 * along, tilt)
    piston, slide = body(0.5, 1, pin + 0.2 * along, 0)
    for ends in (
        ((ground, 0), (crank, 0)),
        ((crank, 0.05), (rod, -0.06)),
        ((rod, 0.14), (piston, 0)),
    ):
        markers = [item.MarkerBodyPosition(bodyNumber=b, localPosition=[x, 0, 0]) for b, x in ends]
        system.AddObject(item.RevoluteJoint2D(markerNumbers=list(map(system.AddMarker, markers))))
    still, angle = coordinate(fixed, 0), coordinate(shaft, 2)
    for index in (1, 2):
        system.AddObject(item.CoordinateConstraint(markerNumbers=[still, coordinate(slide, index)]))
    system.AddObject(item.CoordinateSpringDamper(markerNumbers=[still, angle], damping=0.01))
    system.AddLoad(item.LoadCoordinate(markerNumber=angle, load=2))
    system.Assemble()
    settings = exudyn.SimulationSettings()
    settings.timeIntegration.endTime, settings.timeIntegration.numberOfSteps = 0.5, steps
    settings.timeIntegration.verboseMode = 0
    settings.solution.file.write = False
    exudyn.SolveDynamic(system, settings)
    return float(0.5 + system.GetNodeOutput(shaft, exudyn.OutputVariableType.Coordinates)[2])


def ours() -> float:
    """Return the same angle from `simulate`, at its default settings."""
    return float(ck.simulate(machines.engine(), 0.5, initial={"theta": 0.5})["theta"][-1])


def from_nothing() -> float:
    """Describe the engine and run it, with nothing remembered from before."""
    for memory in (machines.engine, calculus.time_derivative, calculus.slope):
        memory.cache_clear()
    clear_cache()
    return ours()


def rows() -> Iterator[Row]:
    """Yield the results."""
    trials = (round(2000 * 1.2**n) for n in count())
    theirs = partial(with_exudyn, next(n for n in trials if abs(with_exudyn(n) - EXACT) < ALLOWED))
    assert abs(ours() - EXACT) < ALLOWED
    first, again, peer = side_by_side(from_nothing, ours, theirs, rounds=7)
    yield beside("an engine of three bodies, a repeated run", again, "Exudyn", peer)
    yield beside("the same, from its description to its first run", first, "Exudyn", peer)
    for links in (2, 5, 10, 15):

        def build(links: int = links) -> None:
            clear_cache()
            ck.simulate(machines.chain(links), 0.1)

        time = median(seconds(build) for _ in range(3 if links < 10 else 1))
        yield (
            f"a chain of {links} links, from its description to its first run",
            shown(time),
            "",
            "",
        )
