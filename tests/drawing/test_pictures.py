"""Pictures and free-body diagrams: every arrow is there, points the right way, and can be read."""

from itertools import combinations

import machines
import numpy as np
import pytest

import coursekit as ck
from coursekit.drawing import gear, rack, tooth_counts
from coursekit.drawing.free_bodies import free_body_scene, page_for
from coursekit.drawing.labels import label_box, text_size
from coursekit.drawing.painter import TEXT_SIZE
from coursekit.drawing.palette import LOADS
from coursekit.drawing.pictures import TALL_PAGE, posed, scene_of, tidy_still
from coursekit.drawing.posed import Posed, caption
from coursekit.drawing.scene import Label, Path

CATALOGUE = [getattr(ck.mechanisms, name) for name in ck.mechanisms.__all__]
each_machine = pytest.mark.parametrize(
    "make", [*CATALOGUE, *machines.ALL], ids=lambda f: f.__name__
)


def covered_labels(shapes, page):
    size = text_size(shapes, *(inches * 72 / TEXT_SIZE for inches in page))
    boxes = [(s.text, *label_box(s, size)) for s in shapes if isinstance(s, Label)]
    return [
        (first, second)
        for (first, a, b), (second, c, d) in combinations(boxes, 2)
        if a.real < d.real and c.real < b.real and a.imag < d.imag and c.imag < b.imag
    ]


@pytest.mark.slow
@each_machine
def test_a_diagram_has_one_labelled_arrow_for_each_load_and_each_reaction(make):
    machine = make()
    shapes, numbers = free_body_scene(machine).shapes, Posed(posed(machine, None, None))
    idle = {
        v.name for v, value in machine.outputs.items() if v.name.startswith("M_") and value == 0
    }
    loads = [pair for body in machine.bodies for pair in body.actions if pair[0].name not in idle]
    arrows = [s for s in shapes if isinstance(s, Path) and s.head and s.stroke != "faint"]
    labels = [s.text for s in shapes if isinstance(s, Label) and s.stroke in LOADS.values()]
    assert {each.name for each in machine.assembly.reactions} - idle <= {
        each.name for each, _ in loads
    }
    assert [text for text in labels if text not in [b.name for b in machine.bodies]] == [
        caption(*pair) for pair in loads
    ]
    for (_, action), arrow in zip(loads, arrows, strict=True):
        z = arrow.placed(0)
        if action.direction:
            assert np.angle((z[1] - z[0]) / numbers.vector(action.direction)) == pytest.approx(
                0, abs=1e-9
            )
        else:  # the sense in which the arc bends
            assert np.sign(((z[2] - z[1]) / (z[1] - z[0])).imag) == np.sign(
                numbers.number(action.moment)
            )
    assert covered_labels(shapes, page_for(machine)) == []


@pytest.mark.parametrize("make", [machines.engine, machines.quick_return, machines.three_shafts])
def test_a_joints_force_is_equal_and_opposite_on_its_two_bodies(make):
    numbers = Posed(posed(make(), None, None))
    for each in make().assembly.reactions:
        first, second = each.actions
        assert caption(each, first) == caption(each, second)
        forces = [numbers.vector(a.direction) if a.direction else 0j for a in each.actions]
        origins = [numbers.vector(numbers.layout.origin(a.body)) for a in each.actions]
        moments = [
            (np.conj(r) * f).imag + numbers.number(a.moment)
            for r, f, a in zip(origins, forces, each.actions, strict=True)
        ]
        assert (sum(forces), sum(moments)) == pytest.approx((0, 0), abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("make", machines.ALL, ids=lambda f: f.__name__)
@pytest.mark.one_in(2)
def test_a_machine_gets_a_picture_and_an_explorer_with_no_more_code(make):
    machine = make()
    scene = scene_of(posed(machine, None, None))
    assert list(scene.bodies.keys() ^ {body.name for body in machine.bodies}) == []
    assert covered_labels(tidy_still(scene), TALL_PAGE) == []
    for explorer in (ck.explore(machine, t_end=0.5), ck.explore_elimination(machine)):
        assert explorer.error == "" and explorer.view.scene.shapes
        if step := explorer.controls.get("step"):
            for number in range(1, step.max + 1):
                step.value = number
                assert explorer.error == ""
        explorer.close()


def overlap(first, second):
    from matplotlib.path import Path as Outline

    a, b = (np.c_[z.real, z.imag] for z in (first[0].placed(0), second[0].placed(0)))
    return Outline(a).contains_points(b).any() or Outline(b).contains_points(a).any()


@pytest.mark.parametrize("angle", np.linspace(0, 7, 9))
def test_teeth_mesh_without_overlapping(angle):
    few, many = tooth_counts(2, 5)
    mate = (7, 0), 5, many, -0.4 * angle
    assert not overlap(gear((0, 0), 2, few, angle), gear(*mate, np.pi + np.pi / many))
    assert overlap(gear((0, 0), 2, few, angle), gear(*mate, np.pi))
    bar = rack((angle, -1), 9, 2, 1, 2 * np.pi / 16)
    assert not overlap(gear((0, 0), 1, 16, angle, -np.pi / 2), bar)
