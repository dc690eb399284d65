"""A drawn diagram is judged as mechanics, and the equations against the student's own arrows."""

import random
from dataclasses import replace
from functools import cache

import pytest

import coursekit as ck
from coursekit.checking import DiagramQuestion, bank
from coursekit.checking.diagrams.board import as_line, read_line

DRUM = "drum: tau ccw, b θ' cw, O_x right at O, O_y up at O, T down at A"
HOIST = f"{DRUM}; load: T up at A, m g down at G"


@cache
def question(machine, **pose):
    model = getattr(ck.mechanisms, machine)()
    return DiagramQuestion(id="q", title="", text="", model=model, pose=pose or None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("O_x right at O, O_y up at O", "H left at O, V down at O"),
        ("O_x right at O, O_y up at O", "R1 30° at O, R2 135 deg at O"),
        ("T ", "tension "),
        ("T ", "N "),
        ("m g down", "W down"),
        ("m g down at G", "mg ↓ at A"),
        ("m g down", "-m g up"),
        ("b θ' cw", "-b*theta_dot anticlockwise"),
        ("b θ' cw", "b x'/r clockwise"),
        ("b θ' cw", "tau_b cw"),
        ("tau ccw", "τ ↺, W_d down at O"),
        ("T down at A", "T at A downwards"),
        ("; load", "\nThe Load"),
    ],
)
def test_any_right_way_of_drawing_passes(old, new):
    verdict = question("hoist").judge(HOIST.replace(old, new))
    assert verdict.status == "correct", verdict.message


@pytest.mark.parametrize(
    ("old", "new", "slip"),
    [
        (", m g down at G", "", "missing-weight"),
        ("O_x right at O, ", "", "missing-reaction"),
        ("O_x right", "O_x down", "missing-reaction"),
        ("T up at A, ", "", "missing-reaction"),
        ("b θ' cw, ", "", "missing-load"),
        ("T down at A", "m g down at A", "not-touching"),
        ("load: ", "load: tau ccw, ", "not-touching"),
        ("load: ", "load: N right at G, ", "not-touching"),
        ("T up at A", "m g up at A", "assumed-size"),
        ("load: ", "load: m a up at G, ", "ma-as-force"),
        ("load: ", "load: m x'' down at G, ", "ma-as-force"),
        ("drum: ", "drum: J alpha cw, ", "ma-as-force"),
        ("T up", "T down", "pushing-rope"),
        ("T down at A", "T right at A", "impossible-reaction"),
        ("drum: ", "drum: M ccw, ", "impossible-reaction"),
        ("T down at A", "T down at O", "wrong-point"),
        ("m g down", "m g up", "weight-direction"),
        ("m g down", "W up", "weight-direction"),
        ("b θ' cw", "b θ' ccw", "damper-direction"),
        ("b θ' cw", "b θ cw", "wrong-size"),
        ("tau ccw", "tau cw", "wrong-direction"),
        ("T up", "S up", "two-names"),
        ("O_y", "T", "same-name"),
        ("load: ", "load: m g down at G, ", "drawn-twice"),
        ("; load: T up at A, m g down at G", "", "missing-body"),
    ],
)
def test_a_fault_is_named_as_physics(old, new, slip):
    verdict = question("hoist").judge(HOIST.replace(old, new))
    assert (verdict.status, verdict.mistake) == ("incorrect", slip), verdict.message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("load", "crate", "no body 'crate'"),
        ("at G", "at Z", "no point Z"),
        (" at G", "", "needs a point"),
        ("T up", "T sideways", "not an arrow"),
        ("T up", "? up", "no label"),
        ("T up", "r up", "already has a meaning"),
        ("drum: ", "", "Begin with the name"),
    ],
)
def test_what_cannot_be_read_is_not_judged(old, new, words):
    verdict = question("hoist").judge(HOIST.replace(old, new))
    assert verdict.status == "unreadable" and words in verdict.message


def test_the_third_law_holds_across_a_mesh_and_a_pin():
    gears, linkage = question("gear_pair"), question("four_bar")
    reversed_ = gears.reference.replace("F down", "F UP").replace("F up", "F down")
    assert gears.judge(reversed_)
    assert gears.judge(reversed_.replace("F UP", "F_21 up").replace("F down", "F_12 down"))
    assert gears.judge(gears.reference.replace("F down", "F up")).mistake == "third-law"
    assert linkage.judge(linkage.reference.replace("A_x left", "A_x right")).mistake == "third-law"
    turned = linkage.reference.replace("A_x left", "A_x 225°").replace("A_x right", "A_x 45°")
    assert linkage.judge(turned)
    assert linkage.judge(turned.replace("45°", "20°")).status == "incorrect"
    moved = linkage.reference.replace("m_2 g down at G", "m_2 g down at B")
    assert linkage.judge(moved).mistake == "wrong-point"


@pytest.mark.parametrize("machine", ["rack_and_pinion", "crank_slider", "four_bar", "lead_screw"])
def test_order_does_not_matter_and_every_arrow_does(machine):
    asked, rng = question(machine), random.Random(machine)
    arrows = read_line(asked.reference, asked.board)
    assert asked.judge(as_line(rng.sample(arrows, len(arrows))))
    for arrow in arrows:
        rest = [each for each in arrows if each is not arrow]
        assert asked.judge(as_line(rest)).status == "incorrect", arrow
        if not arrow.label.isidentifier():  # a known load
            turned = replace(arrow, angle=(arrow.angle + 180) % 360, sense=-arrow.sense)
            assert asked.judge(as_line([*rest, turned])).status == "incorrect", arrow


def laws(diagram, *equations):
    return bank.find("site-hoist")[1].judge_part("b", list(equations), {"a": diagram})


def test_the_equations_are_checked_against_the_students_own_arrows():
    mine = HOIST.replace("T ", "P ").replace("m g down", "W down").replace("O_y up", "V down")
    drum, load = "J θ'' = τ - b θ' - r P", "m x'' = P - W"
    assert laws(mine, drum, load) and laws(mine, drum, "m r θ'' + m g = P")
    assert laws(mine, drum, load, "V + P = 0", "O_x = 0")
    assert laws(mine, drum, load, "V = P").status == "incorrect"
    flipped = laws(mine, drum.replace("- r P", "+ r P"), "m x'' = -P - W")
    assert (flipped.status, flipped.credit) == ("incorrect", 0)
    assert laws(mine, drum, "m x'' = P").credit == 0.5
    assert laws(..., drum.replace("P", "F"), "m x'' = F - m g")


def test_a_faulty_diagram_follows_through_and_does_not_hide_right_equations():
    forgot, load = HOIST.replace("b θ' cw, ", ""), "m x'' = T - m g"
    carried = laws(forgot, "J θ'' = τ - r T", load)
    assert (carried.mistake, carried.credit) == ("follow-through", 1)
    assert laws(forgot, "J θ'' = τ - b θ' - r T", load)
    assert laws("drum: tau ccw; load: m g down at G", "J θ'' = τ", "m x'' = -m g").credit == 0


def test_a_force_named_as_the_normal_one_must_be_at_right_angles_to_the_slope():
    question = bank.find("sprung-disc-diagram")[1]
    loads = "disc: m g down at G, k x 160° at G"
    assert question.judge(f"{loads}, N 70° at P, F 160° at P")
    assert question.judge(f"{loads}, P_y up at P, P_x right at P")
    assert question.judge(f"{loads}, N up at P, F 160° at P").mistake == "impossible-reaction"
