"""Corrections in grades.csv reach the mark that they were meant for, and no other."""

import os
import subprocess

import openpyxl
import pytest
from classroom_tools import THREE, grades, lay_out

FIRST, SECOND = "rack-eom", "actuator-frequency"


def test_corrections_survive_a_spreadsheet_and_every_rerun(course):
    course.hand_in({f"{name}.ipynb": "0?1" for name in ("007", "Zoë", "=x")})
    assert f"Zoë: review: {SECOND} (it is odd)" in course.grade()
    rows = {name: row | {"remark": ""} for name, row in grades(course.out).items()}
    rows["Zoë"] |= {"total": "2", "remark": "seen"}
    rows["007"] |= {"student": "7", SECOND: "0,5"}
    rows["new"] = rows["Zoë"] | {"student": "on paper", "total": "3"}  # a copied row
    course.save(rows, "cp1252", ";")
    for _ in range(2):
        course.grade()
        assert course.column() == {"007": "1.5", "Zoë": "2", "'=x": "", "on paper": "3"}
        assert course.column("remark")["Zoë"] == "seen"
        assert course.column("status")["007"] == "graded; corrected by hand"
    course.correct("007", SECOND, "half")
    edited = (course.out / "grades.csv").read_bytes()
    assert f"{SECOND} of 007 is 'half'" in course.grade(code=1)
    assert (course.out / "grades.csv").read_bytes() == edited
    course.correct("007", SECOND, "")
    course.grade()
    assert course.column()["007"] == ""


@pytest.mark.parametrize("has_keys", [True, False])
def test_an_old_sheet_brings_its_corrections_and_not_its_old_marks(course, has_keys):
    course.hand_in({"ann.ipynb": "100", "bo.ipynb": "100"})
    course.grade()
    left_open = grades(course.out)
    course.hand_in({"ann.ipynb": "111"})
    course.grade()
    left_open["bo"][SECOND] = "0.5"
    for row in () if has_keys else left_open.values():
        del row["row key"]
    for _ in range(2):
        course.save(left_open)
        said = course.grade()
        assert course.column() == {"ann": "3", "bo": "1.5"}
        assert course.column("status")["ann"] == "graded"
        assert ("earlier run's mark" in said) != has_keys


def test_a_correction_in_an_old_sheet_does_not_pass_to_a_newer_answer(course):
    course.hand_in({"ann.ipynb": "100"})
    course.grade()
    left_open = grades(course.out)
    course.hand_in({"ann.ipynb": "1x0"})
    course.grade()
    left_open["ann"][SECOND] = "0.5"
    course.save(left_open)
    assert "the answer has changed since your mark of 0.5" in course.grade()
    assert course.column() == {"ann": ""}


MANGLED = {"202312345678": "2.02312E+11", "202312345679": "2.02312E+11", "李明": "??", "王芳": "??"}


def test_a_mangled_name_still_finds_its_student(course):
    course.hand_in({f"{name}.ipynb": "000" for name in MANGLED})
    course.grade()
    rows = grades(course.out)
    for (name, mangled), mark in zip(MANGLED.items(), ("0.1", "0.2", "0.3", "0.4"), strict=True):
        rows[name] |= {"student": mangled, FIRST: mark}
    course.save(rows, "cp1252")
    course.grade()
    assert course.column() == dict(zip(MANGLED, ("0.1", "0.2", "0.3", "0.4"), strict=True))
    course.save({n: {"student": row["student"], FIRST: "1"} for n, row in rows.items()}, "cp1252")
    assert "Type the name again" in course.grade(code=1)


@pytest.mark.slow
@pytest.mark.parametrize("saved_as", ["csv:Text - txt - csv (StarCalc):59,34,1", "xlsx"])
def test_a_round_trip_through_libreoffice(course, program, saved_as, tmp_path):
    names = ["20231234567890123456", "20231234567890123457", "李明", "007", "x;=1+1;", "1-2"]
    course.hand_in({f"{name}.ipynb": "000" for name in names})
    course.grade()
    for number, name in enumerate(names, start=1):
        course.correct(name, FIRST, f"0.{number}")
    source = (course.out / "grades.csv").rename(tmp_path / "grades.csv")
    options = [
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--infilter=CSV:44,34,76",
    ]
    convert = ["--headless", "--convert-to", saved_as, "--outdir", course.out, source]
    subprocess.run([program("soffice"), *options, *convert], check=True, capture_output=True)
    if saved_as == "xlsx":
        os.utime(source.rename(course.out / "grades.csv"), (0, 0))
    else:
        assert b"E+" in (course.out / "grades.csv").read_bytes()
    course.grade()
    assert course.column() == {name: f"0.{number}" for number, name in enumerate(names, start=1)}


def test_columns_that_were_sorted_apart_are_refused(course):
    course.hand_in({"ann.ipynb": "100", "bo.ipynb": "111"})
    course.grade()
    rows = grades(course.out)
    rows["ann"]["row key"], rows["bo"]["row key"] = rows["bo"]["row key"], rows["ann"]["row key"]
    course.save(rows)
    assert "sorted only some" in course.grade(code=1)


def test_a_hand_mark_follows_the_points_and_gives_way_to_a_resubmission(course):
    course.hand_in({"ann.ipynb": "100", "bo.ipynb": "100", "cy.ipynb": "100"})
    course.grade()
    for student in ("ann", "bo", "cy"):
        course.correct(student, SECOND, "0.5")
    course.grade()
    course.set(THREE + "points = 4")
    assert "now out of 4, so your marks are scaled" in course.grade()
    assert course.column() == dict.fromkeys(("ann", "bo", "cy"), "6")
    course.hand_in({"ann.ipynb": "110", "bo.ipynb": "1x0", "cy.ipynb": "101"})
    said = course.grade()
    assert course.column() == {"ann": "8", "bo": "", "cy": "10"}
    assert "is now right, which replaces your mark" in said and "bo: review" in said
    course.correct("bo", SECOND, "0")
    course.grade()
    assert course.column()["bo"] == "4"


@pytest.mark.parametrize(("name", "mark"), [(FIRST, "22"), (FIRST, "-1"), ("total", "4")])
def test_a_mark_out_of_range_stays_out_of_the_gradebook(course, name, mark):
    export = "Student,ID,Homework 1 (5)\nDoe,1,\n"
    course.hand_in({"doe_1_2_hw1.ipynb": "100"})
    course.grade(export)
    course.correct("doe_1", name, mark)
    for _ in range(2):
        assert f"your mark of {mark} is not within 0 to" in course.grade(export)
        assert course.filled() == export and course.column(name) == {"doe_1": mark}


def test_no_locale_finds_a_formula_in_a_students_words(course):
    course.set(THREE + "variants = true")
    course.hand_in({"x;=1+1;.ipynb": "100 y;=2+2;", "z.ipynb": "100 \t=3"})
    course.grade()
    text = (course.out / "grades.csv").read_text("utf-8")
    assert '\n"x;=1+1;",' in text and ";=2" not in text and "\t=" not in text
    course.grade()  # every row has a semicolon, and the file is still read by its commas


def test_corrections_may_be_saved_as_a_workbook(course):
    course.hand_in({"jo.ipynb": "000"})
    course.grade()
    row, book = grades(course.out)["jo"] | {FIRST: 0.5}, openpyxl.Workbook()
    book.active.append(list(row)), book.active.append(list(row.values()))
    os.utime(course.out / "grades.csv", (0, 0))
    book.save(course.out / "grades.xlsx")
    for _ in range(2):
        course.grade()
        assert course.column() == {"jo": "0.5"}


def test_a_page_says_who_set_the_mark_and_no_longer_that_it_is_undecided(course):
    course.hand_in({"jo.ipynb": "1?0"})
    course.grade()
    assert "will look at this:</b> it is odd" in (course.out / "feedback/jo.html").read_text(
        "utf-8"
    )
    course.correct("jo", SECOND, "1")
    course.grade()
    page = (course.out / "feedback/jo.html").read_text("utf-8")
    assert "as set by your lecturer" in page and "ndecided" not in page and "will look" not in page


def test_somebody_elses_grades_file_is_left_alone(course):
    course.hand_in({"jo.ipynb": "000"})
    lay_out(course.out, {"grades.csv": "mine"})
    assert "Move it away" in course.grade(code=1)
    assert [path.name for path in course.out.iterdir()] == ["grades.csv"]


def test_ids_that_cannot_be_checked_against_their_senders(course):
    course.set(THREE + "variants = true")
    course.hand_in(
        {"a_1_5_h.ipynb": "111 s1", "b_2_6_h.ipynb": "111 s2", "c_3_7_h.ipynb": "111 s2"}
    )
    assert "give --gradebook" in course.grade()
    assert ["flagged" in status for status in course.column("status").values()] == [0, 1, 1]
