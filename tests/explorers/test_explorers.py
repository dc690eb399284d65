"""What every explorer does, seen from Python. test_browser.py looks from the other side."""

import csv

import numpy as np
import pytest
import sympy as sp
from PIL import Image
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.explorers import Plot, axes
from coursekit.explorers.still import Still


@pytest.fixture
def spring():
    """An explorer of a model as a student would write it, with no units and no picture."""
    x, (m, k) = dynamicsymbols("x"), sp.symbols("m k", positive=True)
    model = ck.Model.from_energy([x], kinetic=m * x.diff() ** 2 / 2, potential=k * x**2 / 2)
    explorer = ck.explore(model, t_end=5)
    yield explorer
    explorer.close()


def y_limits(explorer):
    return explorer.packed["plots"][1]["limits"][1]


def test_a_students_model_needs_no_further_code(spring):
    assert set(spring.controls) == {"m", "k", "x"}
    spring.controls["k"].value = 4.0
    curve = spring.view.plots[0].curves[0]
    assert curve.y == pytest.approx(0.5 * np.cos(2 * curve.x), abs=1e-6)


def test_axes_stay_still_until_the_data_leaves_them(spring):
    before = y_limits(spring)
    spring.controls["k"].value = 0.5
    assert y_limits(spring) == before
    spring.controls["k"].value = 4.0
    assert y_limits(spring)[1] >= 1.0 > before[1]


def test_a_pinned_run_stays_as_a_ghost(spring):
    first = spring.view
    spring.pin()
    spring.controls["k"].value = 2.0
    assert spring.ghost is first and spring.packed["plots"][0]["ghosts"]
    spring.pin(False)
    assert not spring.packed["plots"][0]["ghosts"]


def test_an_impossible_setting_is_explained_in_place_and_the_controls_go_on():
    explorer, other = ck.gallery.turn_the_crank(), ck.gallery.turn_the_crank()
    untouched = other.values
    explorer.controls["r"].value = 0.05
    explorer.controls["l"].value = 0.03
    assert "rod" in explorer.error and explorer._player.is_alert
    explorer.controls["l"].value = 0.1
    assert explorer.error == explorer._player.message == ""
    assert other.values == untouched and other.view is not explorer.view


@pytest.mark.slow
def test_a_run_saves_as_numbers_a_figure_and_a_gif_and_never_over_a_file(tmp_path):
    run = ck.simulate(ck.mechanisms.hoist(), 0.5, samples=21)
    for suffix in ("csv", "png", "gif"):
        ck.save(run, tmp_path / f"run.{suffix}")
    with (tmp_path / "run.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["x (m)"]) for row in csv.DictReader(file)] == list(run["x"])
    with Image.open(tmp_path / "run.png") as figure, Image.open(tmp_path / "run.gif") as film:
        assert np.asarray(figure).std() > 0 and film.n_frames > 10
    with pytest.raises(ck.CoursekitError, match="exists"):
        ck.save(run, tmp_path / "run.csv")


def test_a_still_is_framed_for_its_own_moment_and_a_gif_for_the_whole_motion():
    times = np.linspace(0, 1, 13)
    scene = ck.drawing.Scene(unit=1.0)
    scene.add(ck.drawing.block((20 * times, 0), 1.0, 1.0))
    still = Still(ck.explorers.View(times, scene, seconds=0.2))
    left, right = still.figure.axes[0].get_xlim()
    assert left < 20 * times[2] - 0.5 < 20 * times[2] + 0.5 < right < left + 2
    still.gif()
    left, right = still.figure.axes[0].get_xlim()
    assert left < -0.5 < 20.5 < right


@pytest.mark.parametrize(
    ("label", "log", "limits", "texts"),
    [
        ("time (s)", "", (-0.2, 0.6), "−0.2 0 0.2 0.4 0.6"),
        ("height (m)", "", (1.0, 0.0), "0 0.2 0.4 0.6 0.8 1"),
        ("angle (degrees)", "", (0.0, 360.0), "0 90 180 270 360"),
        ("step (s)", "x", (1e-3, 0.5), "10⁻³ 10⁻² 10⁻¹"),
    ],
)
def test_ticks_are_round_and_reach_the_ends_of_their_axis(label, log, limits, texts):
    across, _ = axes.ticks(Plot(label, "y", [], log), [limits, (0.0, 1.0)])
    assert [text for _, text in across] == texts.split()
