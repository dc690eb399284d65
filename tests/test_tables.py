"""The one reader of tables, and the one reader of decimal commas."""

import codecs

import openpyxl
import pytest
from classroom_tools import lay_out

import coursekit as ck
from coursekit.numerals import decimal_marks, with_point
from coursekit.tables import Table
from coursekit.teaching.classroom.platforms.gradebook import Gradebook
from coursekit.teaching.classroom.platforms.submissions import Submission


def workbook(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Dvořák", each) for each in ("cp1250", "utf-8", "utf-8-sig", "utf-16")),
        ("Łukasz Wałęsa", "cp1250"),
        ("François Lefèvre", "cp1252"),
        ("Zoë", "cp1252"),
        ("Иванов Иван", "cp1251"),
        ("山田太郎", "cp932"),
    ],
)
def test_a_name_is_read_in_the_encoding_that_it_was_saved_in(tmp_path, name, encoding):
    lay_out(tmp_path, {"roster.csv": f"Student,ID\r\n{name},1\r\n".encode(encoding)})
    assert Table.read(tmp_path / "roster.csv").rows == [["Student", "ID"], [name, "1"]]


def test_the_user_may_name_the_encoding_and_is_told_if_it_does_not_fit(tmp_path):
    path = lay_out(tmp_path, {"log.csv": "t,γωνία\n0,1\n1,2\n".encode("cp1253")}) / "log.csv"
    assert list(ck.read_measurements(path, encoding="cp1253")) == ["t", "γωνία"]
    for encoding in ("utf-8", "klingon"):
        with pytest.raises(ck.CoursekitError, match=f"cannot be read as {encoding}"):
            ck.read_measurements(path, encoding=encoding)


@pytest.mark.parametrize(
    "encode",
    [
        *(lambda text, each=each: text.encode(each) for each in ("cp1250", "mac-latin2", "utf-16")),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_a_gradebook_goes_back_in_the_bytes_that_it_came_in(tmp_path, encode):
    export = 'Student,ID,T (5)\r\n"Novák",1, \n\r\n"Dvořák, Jan",2,{}\r\n"Two\nlines",3,'
    path = lay_out(tmp_path, {"e.csv": encode(export.format(""))}) / "e.csv"
    Gradebook(path, "T").fill([(Submission("j", "Canvas", "2", "j"), 2.5)], 3, tmp_path)
    assert (tmp_path / "e-filled.csv").read_bytes() == encode(export.format("2.5"))


def test_a_log_may_be_a_workbook(tmp_path):
    path = workbook(tmp_path / "log.xlsx", ["Test"], [], ["t (ms)", "x"], [0, 1.234], [500, 1e-7])
    assert ck.read_measurements(path) == {
        "t": pytest.approx([0, 0.5]),
        "x": pytest.approx([1.234, 1e-7]),
    }


def test_a_gradebook_may_be_a_workbook(tmp_path):
    rows = ("Student", "ID", "T (5)", "Sum"), ("Dvořák", 12, None, "=C2"), ("Poe", 13, 1, "=C3")
    gradebook = Gradebook(workbook(tmp_path / "e.xlsx", *rows), "T")
    gradebook.fill([(Submission("d", "Canvas", "12", "d"), 2.5)], 3, tmp_path)
    filled = list(openpyxl.load_workbook(tmp_path / "e-filled.xlsx").active.values)
    assert filled == [rows[0], ("Dvořák", 12, 2.5, "=C2"), rows[2]]


@pytest.mark.parametrize(
    ("text", "mark", "plain"),
    [
        ("0,5", ",", "0.5"),
        ("1.234,5", ",", "1234.5"),
        ("1,234.5", ".", "1234.5"),
        ("1.234.567", ",", "1234567"),
        ("\u22121 234,5e-3", ",", "-1234.5e-3"),
        ("1,2,3", ".", None),
    ],
)
def test_a_numeral_shows_its_decimal_mark(text, mark, plain):
    assert decimal_marks([text, "1,234", "7", "words, too."]) == {mark}
    assert with_point(text, mark) == plain
