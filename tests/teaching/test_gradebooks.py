"""Each platform's export: the right mark reaches the right row, and nothing else changes."""

import zipfile

import pytest
from classroom_tools import THREE, lay_out

import coursekit as ck
from coursekit.teaching.classroom.platforms.gradebook import Gradebook
from coursekit.teaching.classroom.platforms.submissions import Submission

MOODLE = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"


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
            "Canvas",
            "utf-8",
            "LastName,FirstName,ID,Homework 1 (5)\nDoé,Jane,12,{}\nPoe,E,14,\n",
            "2.5",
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
        (
            "Brightspace",
            "utf-8-sig",
            "OrgDefinedId,Username,Last Name,First Name,Homework 1 Points Grade <Numeric MaxPoints:3>,"
            "End-of-Line Indicator\r\n#99,#jdoe,Doé,Jane,{},#\r\n#12,#Poe,Poe,Ed,,#\r\n",
            "2.5",
        ),
    ],
)
def test_one_cell_of_an_export_changes_and_nothing_else(tmp_path, platform, encoding, export, mark):
    lay_out(tmp_path, {"export.csv": export.format("").encode(encoding)})
    senders = {12: "Jane Doé", 13: "Roe", 99: "Zed"}
    totals = [(Submission(f"s{n}", platform, str(n), name), 2.5) for n, name in senders.items()]
    told = " ".join(Gradebook(tmp_path / "export.csv", "Homework 1").fill(totals, 3, tmp_path))
    assert (tmp_path / "export-filled.csv").read_bytes() == export.format(mark).encode(encoding)
    assert "s99" in told and "Poe" in told and "s13" in told and "out of" not in told
    upload = (tmp_path / "export-upload.csv").read_text(encoding)
    assert mark in upload and not any(old in upload for old in ("Poe", "Quiz", "Homework 10"))
    assert ("fresh worksheet" in told) == (platform == "Moodle")


def test_a_gradebook_with_another_title_or_maximum_is_questioned(tmp_path):
    lay_out(tmp_path, {"e.csv": "Student,ID,HW one (5)\nPoints Possible,,10\nJane,12,\n"})
    with pytest.raises(ck.CoursekitError, match="--column"):
        Gradebook(tmp_path / "e.csv", "Homework 1")
    told = Gradebook(tmp_path / "e.csv", "Homework 1", "HW one").fill([], 3, tmp_path)
    assert "out of 10" in " ".join(told)


def test_plain_files_and_added_rows_find_their_place_in_a_gradebook(tmp_path):
    export = 'Student,ID,T (5)\n"Poe, Ed",1,{}\n"Doe, Jane",2,{}\nRoe,3,\n'
    gradebook = Gradebook(lay_out(tmp_path, {"e.csv": export.format("", "")}) / "e.csv", "T")
    totals = {"Ed Poe": 1.0, "doejane_2": 2.0, "Roe": 22.0}
    told = gradebook.fill([(gradebook.sender_called(n), t) for n, t in totals.items()], 3, tmp_path)
    assert (tmp_path / "e-filled.csv").read_text() == export.format(1, 2)
    assert told[0] == "Not within 0 to 3, so left as they were: Roe."


def test_a_moodle_groups_mark_reaches_its_members_and_not_the_participant_of_its_number(course):
    rows = "Participant 12,Ann,Submitted,Team B,{},3,-\nParticipant 13,Bo,Submitted,Team A,{},3,-\n"
    rows += "Participant 14,Cy,Submitted,Team A,{},3,-\n"
    course.hand_in({"Team A_12_assignsubmission_file/hw1.ipynb": "111"})
    course.hand_in({"Team B_13_assignsubmission_file/hw1.ipynb": "100"})
    course.grade(MOODLE + rows.format("", "", ""))
    assert course.filled() == MOODLE + rows.format(1, 3, 3)
    ungrouped = (MOODLE + rows.format("", "", "")).replace("Group", "Room")
    assert "not matched in the gradebook: Team A_12; Team B_13" in course.grade(ungrouped)
    assert course.filled() == ungrouped


@pytest.mark.parametrize("name", ["Participant_12", "Team A-Ann Lee_12"])
def test_moodle_marks_blind_or_with_the_group_before_the_name(course, name):
    course.hand_in({f"{name}_assignsubmission_file_/hw1.ipynb": "110"})
    named = "Identifier,Full name,Grade,Maximum Grade\nParticipant 12,Ann Lee,{},3\n"
    export = named if "Ann" in name else named.replace("Full name,", "").replace("Ann Lee,", "")
    course.grade(export.format(""))
    assert course.filled() == export.format(2)


@pytest.mark.parametrize("number", [1, 101])
def test_a_canvas_group_is_not_the_user_whose_number_ends_its_name(course, number):
    export = f'Student,ID,SIS Login ID,Homework 1 (5)\n"Roe, A",{number},roe,\n'
    export += '"Doe, J",4321,doe,{}\n"Poe, E",4322,poe,{}\n'
    course.hand_in({f"team_{number}_4321_98766_hw1.ipynb": "110"})
    assert "list its members under [groups]" in course.grade(export.format("", ""))
    assert course.filled() == export.format(2, "")
    course.set(f'{THREE}[groups]\n"Team {number}" = ["doe", "E Poe"]')
    course.grade(export.format("", ""))
    assert course.filled() == export.format(2, 2)


def test_brightspace_tells_namesakes_apart_only_by_their_usernames(course):
    export = "Username,Last Name,First Name,Homework 1 Points Grade,End-of-Line Indicator\n"
    export += "#jd1,Doe,Jane,{},#\n#jd2,Doe,Jane,,#\n"
    course.hand_in({"7-5 - jd1 Jane Doe - Oct 5, 2026 159 PM/hw1.ipynb": "111"})
    course.hand_in({"8-5 - Jane Doe - Oct 5, 2026 159 PM/hw1.ipynb": "100"})
    assert "not matched in the gradebook: Jane Doe_8" in course.grade(export.format(""))
    assert course.filled() == export.format(3)


@pytest.mark.parametrize(
    ("handed_in", "given_back"),
    [
        ("doejane_LATE_1234_98765_hw1.ipynb", "doejane_LATE_1234_98765_feedback.html"),
        ("Jo Ñu_5_assignsubmission_file/a.ipynb", "Jo Ñu_5_assignsubmission_file/feedback.html"),
        ("jdoe.ipynb", "jdoe.html"),
    ],
)
def test_feedback_goes_back_in_one_zip_under_the_platforms_names(course, handed_in, given_back):
    course.hand_in({handed_in: "101"})
    course.grade()
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        assert archive.namelist() == [given_back] and b"2 out of 3" in archive.read(given_back)


def test_a_gradebook_with_older_marks_does_not_stay_beside_newer_ones(course):
    course.hand_in({"doe_1_2_hw1.ipynb": "100"})
    course.grade("Student,ID,Homework 1 (5)\nDoe,1,\n")
    course.grade()
    assert len(list(course.out.glob("export-*"))) == 2
    course.hand_in({"doe_1_3_hw1.ipynb": "111"})
    assert "held older marks" in course.grade()
    assert not list(course.out.glob("export-*")) and len(list(course.out.glob("outdated/*"))) == 2
