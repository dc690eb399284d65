"""The files around grading: assignments, handouts, and zips."""

import json
import re
import shutil
import zipfile

import nbformat
import numpy as np
import pytest
import scotch_yoke
import sympy as sp
from classroom_tools import RACK, THREE, command, lay_out, notebook

import coursekit as ck
from coursekit.checking import bank
from coursekit.checking.exercise import assigned
from coursekit.syllabus import workbook
from coursekit.teaching.classroom.judging.notebook import latest
from coursekit.teaching.classroom.platforms import submissions
from coursekit.teaching.classroom.setting.assignment import load_assignment
from coursekit.teaching.publishing.notebooks import executed, read

EXAMPLE = workbook() / "docs/examples/hw1.toml"


def assignment(folder, text=THREE):
    return load_assignment(lay_out(folder, {"hw1.toml": text}) / "hw1.toml")


@pytest.fixture
def set_homework(tmp_path):
    yield lambda text, student="": ck.homework(assignment(tmp_path, text).sheet(True), student)
    assigned.clear()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (THREE + "varients = true", "'varients'. Did you mean 'variants'"),
        (THREE.replace("rack-eom", "rak-eom"), "exercises: .*Did you mean 'rack-eom'"),
        (THREE + "points = { rack-oem = 2 }", "points: .*Did you mean 'rack-eom'"),
        (THREE + "points = [1, 2]", "2 numbers for 3"),
        (THREE + "points = -1", "not negative"),
        (THREE + "late_penalty = 10", "fraction"),
        (THREE + 'variants = "yes"', "variants = true"),
        (THREE + 'feedback = "verdicts"', "Did you mean 'verdict'"),
        (THREE + "[points]\nvariants = true", "Move it above"),
        (THREE + "format = 2", "newer release"),
        (THREE + 'bank = "nowhere.py"', "no bank file"),
        (THREE.replace("crank-gain", "rack-eom"), "twice"),
        ('title = "Homework"', "exercises must be given"),
        ("title = “Homework”", "straight quotes"),
    ],
)
def test_a_fault_in_an_assignment_is_named(tmp_path, text, words):
    with pytest.raises(ck.CoursekitError, match=words):
        assignment(tmp_path, text)


def test_the_bank_is_listed_and_a_faulty_one_is_caught(tmp_path):
    listed = command("exercises", "--lesson", 3, "--level", 3)
    assert "lift-eom" in listed and "rack-eom" not in listed
    assert "yoke-eom: ok" in command("test-bank", scotch_yoke.__file__)
    faulty = """from coursekit.checking import *
QUESTIONS = [NumberQuestion(id="q", title="", text="", reference=2, unit="m",
                            mistakes=[Mistake("same", 2.001, "")])]"""
    lay_out(tmp_path, {"faulty.py": faulty, "broken.py": "\n1 / 0"})
    assert "the mistake same is correct" in command("test-bank", tmp_path / "faulty.py", code=1)
    assert "broken.py, line 2" in command("test-bank", tmp_path / "broken.py", code=1)


@pytest.mark.slow
def test_a_handout_runs_untouched_holds_no_reference_and_replaces_no_file(tmp_path):
    command("assign", EXAMPLE, "--out", tmp_path)
    text = (tmp_path / "hw1.ipynb").read_text("utf-8")
    assert "sin(" not in text and "\\\\sin" not in text and "scotch_yoke" not in text
    nbformat.validate(handout := nbformat.reads(text, 4))
    assert json.dumps(executed(handout, tmp_path)).count("unattempted: ") == 4
    (tmp_path / "hw1.ipynb").write_text("edited")
    assert "exists" in command("assign", EXAMPLE, "--out", tmp_path, code=1)


@pytest.mark.parametrize(
    ("feedback", "right", "wrong", "explains"),
    [
        ("full", "correct", "incorrect", True),
        ("verdict", "correct", "incorrect", False),
        ("readable", "undecided", "undecided", False),
    ],
)
def test_feedback_goes_no_further_than_allowed(
    set_homework, capsys, feedback, right, wrong, explains
):
    set_homework(f'{THREE}feedback = "{feedback}"')
    rack, frequency = ck.exercise("rack-eom"), ck.exercise("actuator-frequency")
    verdict = rack.check(RACK.replace("+ k", "- k"))
    assert (rack.check(RACK).status, verdict.status, "sign" in verdict.message) == (
        right,
        wrong,
        explains,
    )
    assert frequency.check("20").mistake == "missing-unit"
    if feedback == "readable":
        assert (
            rack.check(RACK.replace("r^2", "r")).mistake
            == frequency.check("2 m").mistake
            == "dimension"
        )
    rack.hint(), rack.solution()
    shown = capsys.readouterr().out
    assert ("Hint 1" in shown) == explains and "Answer**" not in shown


def test_a_handout_carries_each_drawing_and_set_up_and_promises_no_more_than_it_gives(tmp_path):
    shutil.copy(scotch_yoke.__file__, tmp_path)
    text = 'title = "T"\nbank = "scotch_yoke.py"\nexercises = ["gear-eom", "wrist-gap", "yoke-eom"]'
    command("assign", assignment(tmp_path, text).path, "--out", tmp_path)
    cells = nbformat.read(tmp_path / "hw1.ipynb", 4).cells
    drawn = [c.source for c in cells if any("image/png" in o.data for o in c.get("outputs", ()))]
    assert len(drawn) == 2 and "gear-eom" in drawn[0] and "yoke-eom" in drawn[1]
    assert any("hidden_joint" in c.source and "ex_wrist_gap.check" in c.source for c in cells)
    assert "Unless a question says otherwise" in cells[0].source and "15 seconds" in cells[0].source
    assert ["tells you only" in c.source for c in cells if "## Q" in c.source] == [0, 0, 1]


def test_a_question_that_speaks_of_a_drawing_has_one():
    speaks = re.compile(
        r"as drawn|(the|in) drawing|the diagram|the same (?!factor|side|speed)", re.I
    )
    for question in (q for questions in bank.lessons().values() for q in questions):
        assert question.figure or not speaks.search(" ".join(question.text.split())), question.id


@pytest.mark.slow
def test_nobody_sees_numbers_that_are_not_their_own(tmp_path):
    text = 'title = "T"\nexercises = ["hoist-tension"]\nvariants = true'
    command("assign", assignment(tmp_path, text).path, "--out", tmp_path)
    _, imports, _, set_up, _, question, _ = (c.source for c in read(tmp_path / "hw1.ipynb").cells)
    value = {s: bank.find("hoist-tension")[1].variant(s).value for s in ("s1", "s2")}
    refused = "try:\n    exec({!r})\nexcept ck.CoursekitError as error:\n    print(error)".format
    check = "print(ex_hoist_tension.check(({}, 'N')).mistake)".format
    cells = [
        imports,
        refused(question),
        "STUDENT_ID = 's1'",
        refused("ck.exercise('hoist-tension')"),  # as an earlier handout has it
        *(set_up, question, check(value["s1"])),
        *("STUDENT_ID = 's2'", check(value["s1"]), check(value["s2"])),
    ]
    ran = executed(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), tmp_path
    )
    said = [json.dumps(cell.outputs) for cell in ran.cells]
    assert "not set up" in said[1] and "not set up" in said[3] and "Given" not in said[1] + said[3]
    assert "For the id s1" in said[5] and '"correct: ' in said[6]
    assert "For the id s2" in said[8] and "new-id" in said[8] and '"correct: ' in said[9]


def test_numbers_follow_from_the_id_however_it_is_typed(set_homework):
    text = 'title = "T"\nexercises = ["hoist-tension"]\nvariants = true'
    shown = []
    for student in ("s0001", " S0001 ", "s0002", ""):
        set_homework(text, student)
        shown.append(ck.exercise("hoist-tension").statement())
    assert shown[0] == shown[1] != shown[2] and "Type it" in shown[3]
    assert ck.exercise("hoist-tension").check("500 N").mistake == "no-id"


def found_in(tmp_path, names):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in names:
            archive.writestr(name, notebook("rack-eom"))
    with submissions.opened(tmp_path / "all.zip", ["Homework 1", "sheet1"]) as found:
        return {each.student: latest(each, ["rack-eom"])[0] for each in found}


@pytest.mark.parametrize(
    "expected",
    [
        {
            "doejane_1234": ["doejane_1234_99_hw1.ipynb", "doejane_LATE_1234_100_hw1-1.ipynb"],
            "anon_ab12": ["anon_ab12_98765_hw1.ipynb"],
            "roe_7": ["roe_7_8_hw_1_2_final.ipynb"],
        },
        {
            "Jane Doe_123": ["Jane Doe_123_assignsubmission_file/hw1.ipynb"],
            "José Ñu_5": ["José Ñu_5_assignsubmission_file_/hw1.ipynb"],
            "Participant_6": ["Participant_6_assignsubmission_file_hw1.ipynb"],
        },
        {
            "j_doe": [
                "Home_work 1_j_doe_attempt_2026-10-05-14-03-22_hw1.ipynb",
                "Home_work 1_j_doe_attempt_2026-10-06-09-00-00.txt",
                "Home_work 1_j_doe_attempt_2026-10-06-09-00-00_a.ipynb",
            ],
            "roe": ["Home_work 1_roe_attempt_2026-10-05-14-03-22_hw1.ipynb"],
        },
        {
            "anon_x1": ["LATE_anon_x1_98765_hw1.ipynb"],
            "team_1_4321": ["team_1_4321_98766_hw1.ipynb"],
            "team_2_4322": ["team_2_LATE_4322_98767_hw1.ipynb"],
            "roe_4323": ["roe_4323_98768_2026_hw1.ipynb"],
        },
        {
            "Jane Doe_41234": [
                "41234-5678 - Jane Doe - Oct 5, 2026 1159 AM/hw1.ipynb",
                "41234-5678 - Jane Doe - Oct 5, 2026 159 PM/a.ipynb",
            ],
            "Jane Doe_9": ["9-5678 - Jane Doe - Oct 12, 2026 1001 PM - hw1 - Copy.ipynb"],
        },
        {"lee": ["lee.ipynb", "lee (1).ipynb"], "kim (2)": ["kim (2).ipynb"]},
        {name: [f"{name}.ipynb"] for name in ("hw1", "hw1 (1)", "Sheet 1", "Sheet 1 (1)")},
        {"jdoe": ["all/jdoe/hw1.ipynb", "all/jdoe/hw1 (1).ipynb"], "roe": ["all/roe.ipynb"]},
        {f"{name}_2026_10_05": [f"{name}_2026_10_05.ipynb"] for name in ("jdoe", "aroe")},
        {f"hw_1_202{n}_x": [f"hw_1_202{n}_x.ipynb"] for n in range(4)},
        {name: [f"{name}/hw_1_{len(name)}_final.ipynb"] for name in ("jo", "ann")},
        {
            "doe_1": ["a/b/doe_1_12_hw.ipynb - Colab.pdf", "a/b/doe_1_11_hw.ipynb"],
            "roe_2": ["a/b/roe_2_13_hw.ipynb"],
            "poe_3": ["late/poe_3_14_hw.ipynb"],
        },
        {f"s_{n}": [f"Homework 1_s_{n}_attempt_2026-10-05-14-03-22_hw.ipynb"] for n in "12"},
    ],
)
def test_each_platforms_names_give_the_student_and_the_last_attempt(tmp_path, expected):
    clutter = [
        "gradebook.csv",
        "__MACOSX/._x.ipynb",
        ".DS_Store",
        "x/.ipynb_checkpoints/hw1-checkpoint.ipynb",
    ]
    found = found_in(tmp_path, [*(name for names in expected.values() for name in names), *clutter])
    assert {student: file.name for student, file in found.items()} == {
        student: names[-1] for student, names in expected.items()
    }
    assert all(file.sender.late == ("LATE" in file.name) for file in found.values())


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_a_zip_whose_paths_leave_the_folder_is_refused(tmp_path, name):
    with pytest.raises(ck.CoursekitError, match="leaves the folder"):
        found_in(tmp_path, ["fine.ipynb", name])


def test_a_zip_that_is_too_large_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.ipynb", "{}")
        archive.infolist()[0].file_size = 2_000_000_000
    lay_out(tmp_path, {"hw1.toml": THREE})
    out = tmp_path / "out"
    assert "too large" in command(
        "grade", tmp_path / "hw1.toml", tmp_path / "all.zip", "--out", out, code=1
    )
    assert not out.exists()


def test_the_scotch_yoke_of_the_guide():
    source = (workbook() / "docs/examples/scotch_yoke.py").read_text("utf-8")
    assert len(source.splitlines()) <= 80 and "._" not in source
    theta, J, m, r, b, tau = scotch_yoke.yoke.symbols("theta J m r b tau")
    inertia, speed = J + m * r**2 * sp.sin(theta) ** 2, theta.diff()
    slope, question = m * r**2 * sp.sin(theta) * sp.cos(theta), scotch_yoke.QUESTIONS[0]
    rest = inertia * speed.diff() + b * speed - tau
    assert question.judge(sp.Eq(rest + slope * speed**2, 0)).status == "correct"
    assert question.judge(sp.Eq(rest, 0)).mistake == "missing-term"
    explorer = ck.explore(scotch_yoke.yoke)
    explorer.controls["m"].value = 5.0
    assert explorer.error == "" and np.ptp(explorer.view.plots[0].curves[0].y) > np.pi
    ck.draw_free_bodies(scotch_yoke.yoke)
