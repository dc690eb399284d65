"""The files around grading: assignments, handouts, zips, gradebooks and corrected marks."""

import json
import zipfile

import nbformat
import numpy as np
import pytest
import scotch_yoke
import sympy as sp
from classroom_tools import RACK, THREE, command, grades, lay_out, notebook

import coursekit as ck
from coursekit.checking.exercise import assigned
from coursekit.teaching.classroom import submissions
from coursekit.teaching.classroom.assignment import load_assignment
from coursekit.teaching.classroom.corrections import Grades
from coursekit.teaching.classroom.gradebook import Gradebook
from coursekit.teaching.classroom.marks import row_of, rows_of
from coursekit.teaching.classroom.results import Judged, Result, Results
from coursekit.teaching.classroom.submissions import Submission
from coursekit.teaching.publishing.notebooks import executed
from coursekit.workspace import workbook

EXAMPLE = workbook() / "docs/examples/hw1.toml"


def assignment(folder, text=THREE):
    return load_assignment(lay_out(folder, {"hw1.toml": text}) / "hw1.toml")


@pytest.fixture
def set_homework(tmp_path):
    yield lambda text, student="": ck.homework(assignment(tmp_path, text).sheet(), student)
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
    assert "sin" not in text.replace("using", "") and "scotch_yoke" not in text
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
    with submissions.opened(tmp_path / "all.zip", "Homework 1") as found:
        return {each.student: submissions.latest(each, ["rack-eom"])[0] for each in found}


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
    assert all(file.late == ("LATE" in file.name) for file in found.values())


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


@pytest.mark.parametrize(
    ("platform", "encoding", "export", "mark"),
    [
        (
            "Canvas",
            "utf-8",
            "Student,ID,SIS User ID,Homework 1 (5),Homework 10 (6)\n    Points Possible,,,3.00,9\n"
            '"Doé, Jane",12,007,{},4\nRoe,13,008,EX,\nPoe,14,009,1.00,\n',
            "2.5",
        ),
        (
            "Canvas",
            "utf-8-sig",
            "Student;ID;Quiz (4);Homework 1 (5)\r\n"
            "Doé, Jane;12;1,5;{}\r\nRoe;13;;EX\r\nPoe;14;;\r\n",
            "2,5",
        ),
        (
            "Moodle",
            "utf-8-sig",
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
            "Participant 12,Jane Doé,Submitted,{},3.00,-\nParticipant 14,Poe,No submission,,3.00,-\n",
            "2.5",
        ),
        (
            "Moodle",
            "cp1252",
            "ID;Vollständiger Name;Bewertung;Bestwertung\n"
            "Teilnehmer/in12;Jane Doé;{};3,00\nTeilnehmer/in14;Poe;;3,00\n",
            "2,5",
        ),
        (
            "Blackboard",
            "utf-16",
            '"Last Name"\t"Username"\t"Homework 1 [Total Pts: 3 Score] |55"\r\n'
            '"Doé"\t"12"\t"{}"\r\n"Poe"\t"14"\t""\r\n',
            "2.5",
        ),
    ],
)
def test_one_cell_of_an_export_changes_and_nothing_else(tmp_path, platform, encoding, export, mark):
    lay_out(tmp_path, {"export.csv": export.format("").encode(encoding)})
    totals = [
        (Submission(f"s{number}", platform, str(number), "x"), 2.5) for number in (12, 13, 99)
    ]
    told = " ".join(
        Gradebook(tmp_path / "export.csv", "Homework 1").fill(totals, 3, tmp_path / "filled.csv")
    )
    assert (tmp_path / "filled.csv").read_bytes() == export.format(mark).encode(encoding)
    assert "s99" in told and "Poe" in told and "s13" in told and "out of" not in told


def test_a_gradebook_with_another_title_or_maximum_is_questioned(tmp_path):
    export = (
        lay_out(tmp_path, {"e.csv": "Student,ID,HW one (5)\nPoints Possible,,10\nJane,12,\n"})
        / "e.csv"
    )
    with pytest.raises(ck.CoursekitError, match="--column"):
        Gradebook(export, "Homework 1")
    assert (
        "out of 10" in Gradebook(export, "Homework 1", "HW one").fill([], 3, tmp_path / "f.csv")[-1]
    )


def test_plain_files_and_added_rows_find_their_place_in_a_gradebook(tmp_path):
    export = 'Student,ID,T (5)\n"Poe, Ed",1,{}\n"Doe, Jane",2,{}\n'
    gradebook = Gradebook(lay_out(tmp_path, {"e.csv": export.format("", "")}) / "e.csv", "T")
    totals = [(gradebook.sender_called("Ed Poe"), 1.0), (gradebook.sender_called("doejane_2"), 2.0)]
    assert gradebook.fill(totals, 3, tmp_path / "filled.csv") == []
    assert (tmp_path / "filled.csv").read_text() == export.format(1, 2)


def test_lateness_from_a_list_and_ids_that_cannot_be_checked(tmp_path):
    homework = assignment(
        tmp_path, f'{THREE}late_penalty = 0.5\nlate = ["b", "zed"]\nvariants = true'
    )
    senders = [Submission(f"{name}_1", "Canvas", "1", name) for name in "abc"]
    for sender, typed in zip(senders, ["s1", "s2", "s2"], strict=True):
        verdicts = dict.fromkeys(homework.questions, Judged("correct"))
        Results(tmp_path).save(sender.student, Result("d", verdicts, typed_id=typed))
    rows, told = rows_of(senders, Results(tmp_path), homework, None)
    assert [row.cells({})["total"] for row in rows] == [3, 1.5, 3]
    assert ["flagged" in row.status({}) for row in rows] == [False, True, True]
    assert [row.needs_a_look({}) for row in rows] == [False, True, True]
    assert "zed" in told[0] and "--gradebook" in told[1]


@pytest.mark.parametrize(
    ("status", "extra", "is_doubtful"),
    [
        ("correct", {"late": True, "faults": ["cell 2 ran out of time"]}, False),
        ("correct", {"note": "2 attempts, used hw1.ipynb"}, True),
        ("unattempted", {}, True),
        ("undecided", {}, True),
    ],
)
def test_the_lecturer_hears_only_of_doubtful_rows(tmp_path, status, extra, is_doubtful):
    homework = assignment(tmp_path)
    result = Result("d", dict.fromkeys(homework.questions, Judged(status)), **extra)
    row = row_of(Submission("a", "plain", "a", "a"), result, homework, late=False)
    assert row.needs_a_look({}) == is_doubtful


def test_corrections_survive_a_spreadsheet_and_every_rerun(tmp_path):
    homework = assignment(tmp_path)

    def rerun(first="incorrect"):
        verdicts = dict(
            zip(homework.questions, map(Judged, [first, "undecided", "correct"]), strict=True)
        )
        senders = [Submission(name, "plain", name, name) for name in ("007", "Zoë", "=x")]
        rows = [row_of(each, Result(first, verdicts), homework, late=False) for each in senders]
        Grades(tmp_path).update(rows, list(homework.questions))
        return grades(tmp_path)

    assert {row["total"] for row in rerun().values()} == {""}
    (tmp_path / "grades.csv").write_bytes(
        "student;status;total;rack-eom;actuator-frequency;crank-gain;remark\r\n"
        "Zoë;x;2;0;;1;seen\r\n7;x;;0;0,5;1;\r\n=x;x;;0;;1;\r\non paper;;3;;;;\r\n".encode("cp1252")
    )
    for _ in range(2):
        rows = rerun()
        assert {name: row["total"] for name, row in rows.items()} == {
            "007": "1.5",
            "Zoë": "2",
            "'=x": "",
            "on paper": "3",
        }
        assert (
            rows["Zoë"]["remark"] == "seen" and rows["007"]["status"] == "graded; corrected by hand"
        )
    rows = rerun("correct")
    assert rows["007"]["total"] == "2.5" and "graded anew" in rows["007"]["status"]
    edited = (tmp_path / "grades.csv").read_bytes().replace(b"0.5", b"half")
    (tmp_path / "grades.csv").write_bytes(edited)
    with pytest.raises(ck.CoursekitError, match="actuator-frequency of 007 is 'half'"):
        rerun()
    assert (tmp_path / "grades.csv").read_bytes() == edited


def test_somebody_elses_grades_file_is_left_alone(tmp_path):
    with pytest.raises(ck.CoursekitError, match="Move it away"):
        Grades(lay_out(tmp_path, {"grades.csv": "mine"}))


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
