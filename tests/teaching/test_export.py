"""Build and run the exported programs."""

import subprocess
import sys

import machines
import numpy as np
import pytest
import sympy as sp
from sympy.physics.vector import dynamicsymbols

import coursekit as ck

pytestmark = pytest.mark.slow

COMMANDS = {
    "python": ("model.py", [[sys.executable, "model.py"]]),
    "cpp": ("model.cpp", [["g++", "model.cpp", "-o", "model"], ["./model"]]),
    "java": ("Model.java", [["javac", "Model.java"], ["java", "-cp", ".", "Model"]]),
    "matlab": ("model.m", [["octave", "--no-gui", "--quiet", "--eval", "model"]]),
}


@pytest.fixture(params=COMMANDS)
def last_row(request, tmp_path, program):
    name, commands = COMMANDS[request.param]

    def run(*arguments):
        (tmp_path / name).write_text(
            ck.export(arguments[0], request.param, *arguments[1:]), "utf-8"
        )
        for tool, *options in commands:
            path = tmp_path / tool if tool.startswith("./") else program(tool)
            done = subprocess.run([path, *options], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        return np.loadtxt(done.stdout.splitlines(), delimiter=",", skiprows=1)[-1]

    return run


def test_the_crank_slider_meets_its_reference_value(last_row):
    row = last_row(ck.mechanisms.crank_slider(), 0.5, None, {"theta": 0.5})
    assert row == pytest.approx([0.5, 7.64525366849, 21.1265281911], abs=1e-6)


def test_a_motors_current_is_exported_too(last_row):
    row = last_row(machines.dc_motor(), 12.0)
    assert row[2:] == pytest.approx([0.0999001, 0.999001], abs=1e-6)


def test_coupled_coordinates_awkward_names_and_every_signal(last_row):
    a, b, c = dynamicsymbols("θ y end")
    lam, E, double, u, v, w = sp.symbols("lambda E double u v w")
    kinetic = (a.diff() ** 2 + (a.diff() * sp.cos(b) + b.diff()) ** 2 + (c + a).diff() ** 2) / 2
    potential = lam * a**2 / 3 + E * sp.sqrt(1 + b**2) + double * c**2 / sp.pi
    model = ck.Model.from_energy(
        [a, b, c], kinetic, potential, forces={a: u, b: v, c: w}, name='x\n*/ *) \\u000a """'
    )
    values = {"lambda": 2, "E": 3, "double": 1e-7}
    values |= {"u": ck.pulse(1, 0.2, 0.3), "v": ck.sine(2, 5), "w": ck.ramp(-1, at=0.4)}
    run = ck.simulate(model, 1.0, values, {"y": 0.4})
    expected = [run[leaf][-1] for leaf in (a, b, c, a.diff(), b.diff(), c.diff())]
    assert last_row(model, 1.0, values, {"y": 0.4})[1:] == pytest.approx(expected, abs=1e-6)


def test_the_wolfram_text_is_balanced_and_has_no_pattern_in_a_name():
    source = ck.export(ck.mechanisms.crank_slider(), "wolfram", 0.5)
    assert all(source.count(a) == source.count(b) for a, b in ("[]", "{}", "()"))
    assert "NDSolve" in source and "J_c" not in source and "e-0" not in source


def test_what_cannot_be_exported_is_refused():
    x, y = dynamicsymbols("x y")
    tied = ck.Model.from_energy([x, y], x.diff() ** 2 + y.diff() ** 2, constraints=[x - y])
    with pytest.raises(ck.ModelError, match="constraints"):
        ck.export(tied, "cpp", 1.0)
    with pytest.raises(ck.ModelError, match="Python function"):
        ck.export(ck.mechanisms.hoist(), "cpp", 1.0, {"tau": lambda t: t})
    with pytest.raises(ck.ModelError, match="'matlab'"):
        ck.export(ck.mechanisms.hoist(), "Matlab", 1.0)
