"""Drive every explorer through all that a reader can do to it. nbval sees only the defaults."""

import numpy as np
import pytest

import coursekit as ck
from coursekit.explorers.still import render
from coursekit.syllabus import workbook

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::RuntimeWarning")]


def ends(control):
    if hasattr(control, "options"):
        return control.options
    if type(control).__name__ == "IntSlider" and control.max - control.min < 15:
        return range(control.min, control.max + 1)
    return [10**end if hasattr(control, "base") else end for end in (control.min, control.max)]


def assert_sound(explorer, when):
    assert explorer.error == "", when
    assert explorer.view.description, "no alt text"
    for plot in explorer.view.plots:
        assert all(np.size(curve.x) == np.size(curve.y) for curve in plot.curves), when
        assert any(np.isfinite(curve.y).any() for curve in plot.curves), when


def drive(explorer):
    for name, control in explorer.controls.items():
        start, seen = control.value, set()
        for value in ends(control):
            control.value = value
            assert_sound(explorer, f"{name} = {value}")
            sent = explorer.packed
            seen.add((sent["numbers"], str(sent["readouts"])))
        assert len(seen) > 1, f"{name} changes nothing"
        control.value = start
    for preset, setting in explorer.presets.items():
        explorer.reset(preset)
        assert_sound(explorer, preset)
        assert setting.items() <= explorer.values.items()
    if explorer.prediction:
        explorer.settle()
        assert_sound(explorer, "the prediction")
        assert explorer.ghost is not None
    if explorer.view.plots:
        header = render(explorer.view, ".csv", explorer.on_screen()).splitlines()[0].decode()
        assert "setting" in header and not {*"$\\{"} & {*header}, header
    explorer.close()


@pytest.mark.parametrize("name", ck.gallery.__all__)
def test_a_lessons_explorer(name):
    lessons = "".join(path.read_text("utf-8") for path in workbook().glob("notebooks/*.ipynb"))
    assert f"ck.gallery.{name}(" in lessons
    explorer = getattr(ck.gallery, name)()
    assert explorer.prediction and explorer.presets
    drive(explorer)


@pytest.mark.parametrize("name", ck.mechanisms.__all__)
@pytest.mark.one_in(5)
def test_the_explorer_of_a_catalogue_mechanism(name):
    drive(ck.explore(getattr(ck.mechanisms, name)()))


@pytest.mark.parametrize("name", ["rack_and_pinion", "gear_pair", "hoist", "crank_slider"])
def test_the_elimination_explorer(name):
    drive(ck.explore_elimination(getattr(ck.mechanisms, name)()))
