"""The lecturer's guide's course: handed out, updated, set as homework, marked by hand, and printed."""

import json
import re
import shutil
import subprocess
import zipfile
from base64 import b64encode

import pytest
from classroom_tools import command, grades, lay_out
from jupyterlab_driver import PATIENCE, chromium, run_all, running_lab
from playwright.sync_api import expect

import coursekit as ck
from coursekit import workspace
from coursekit.checking import bank
from coursekit.checking.exercise import assigned
from coursekit.syllabus import workbook
from coursekit.teaching.classroom.marking_page import MarkingPage
from coursekit.teaching.classroom.setting.assignment import load_assignment
from coursekit.teaching.publishing.notebooks import read

pytestmark = pytest.mark.slow
EXAMPLE = workbook() / "docs/examples/course"
HOSTILE = "<img src=x onerror='window.ran=1'> It would slam. <script>window.ran=1</script>"


def test_students_get_the_chosen_lessons_and_updates_without_losing_work(tmp_path, monkeypatch):
    course = shutil.copytree(EXAMPLE, tmp_path / "course")
    monkeypatch.setattr(workspace, "DEFAULT", tmp_path / "home")
    command("course", course, "--out", handed_out := tmp_path / "dynamics.zip")
    assert not any("homework" in name for name in zipfile.ZipFile(handed_out).namelist())
    command("lab", handed_out, "--copy-only")
    home = tmp_path / "home-dynamics-2"
    command("lab", home, "--copy-only")
    assert [path.stem[:2] for path in sorted(home.glob("notebooks/*"))] == [
        "00",
        "01",
        "03",
        "16",
        "ga",
    ]
    assert "ex_gate_stiffness.check(answer)" in (home / "exercises/garden-gate.ipynb").read_text(
        "utf-8"
    )
    monkeypatch.chdir(home / "exercises")
    monkeypatch.delenv("COURSEKIT_PROGRESS")
    assert (
        ck.exercise("gate-stiffness").check("49 N m/rad")
        and (home / "exercises/swing.csv").exists()
    )
    monkeypatch.chdir(tmp_path)
    solved = re.findall(r"(\S+) +(\d+) of", command("progress", home))
    assert [(name[:2], count) for name, count in solved][2:] == [
        ("03", "0"),
        ("ga", "1"),
        ("16", "0"),
    ]
    lay_out(home, {"exercises/01-elements-and-free-bodies.ipynb": "mine", "data/swing.csv": "mine"})
    lay_out(
        course,
        {
            "course.toml": 'title = "Dynamics 2"\nlessons = ["garden-gate", 2]',
            "data/swing.csv": "t",
        },
    )
    assert "A newer data/swing.csv" in command("lab", course, "--copy-only")
    assert [path.stem[:2] for path in sorted(home.glob("notebooks/*"))] == ["02", "ga"]
    assert (home / "exercises/01-elements-and-free-bodies.ipynb").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('title = "T"\nlessons = ["garden-gat"]', "Did you mean 'garden-gate'"),
        ('title = "T"\nlesson = ["01"]', "Did you mean 'lessons'"),
        ('title = "T"\nlessons = ["01", 1]', "twice"),
        ("title = “T”", "straight quotes"),
    ],
)
def test_a_fault_in_a_course_is_named(tmp_path, text, words):
    course = lay_out(shutil.copytree(EXAMPLE, tmp_path / "course"), {"course.toml": text})
    assert words in command("lab", tmp_path / "home", "--course", course, "--copy-only", code=1)
    assert not (tmp_path / "home").exists()


@pytest.mark.extra
def test_the_book_and_the_slides_follow_the_course(tmp_path, program):
    program("npm")
    course = shutil.copytree(EXAMPLE, tmp_path / "course")
    lay_out(course, {"course.toml": 'title = "Dynamics 2"\nlessons = ["garden-gate", "00"]'})
    assert "WARNING" not in command("book", "--source", course, "--out", book := tmp_path / "book")
    index = (book / "index.html").read_text("utf-8")
    assert (
        "Dynamics 2" in index
        and index.index("garden-gate") < index.index("00-start")
        and "03-free" not in index
    )
    sheet = (book / "exercises/garden-gate.html").read_text("utf-8")
    assert (
        "Download swing.csv" in sheet
        and "The period is 2 s" in sheet
        and "Figure: The gate" in sheet
    )
    assert "opens by 0.4 rad" in (book / "notebooks/garden-gate.html").read_text("utf-8")
    assert list(book.glob("_images/gate*")) and not list(book.rglob("private*"))
    command("slides", "--source", course, "--out", slides := tmp_path / "slides")
    assert 'src="images/gate.png"' in (slides / "garden-gate.html").read_text("utf-8")
    assert (slides / "images/gate.png").exists() and len(list(slides.glob("*.html"))) == 3


def test_own_verdicts_are_revealed_only_on_request_and_with_a_warning(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "course") / "homework"
    for reveal, status in (("false", "undecided"), ("true", "correct")):
        text = f'title = "T"\nbank = "private.py"\nexercises = ["gate"]\nreveal_own = {reveal}'
        said = command(
            "assign", lay_out(folder, {"a.toml": text}) / "a.toml", "--out", tmp_path / reveal
        )
        assert ("holds the whole of private.py" in said) == (reveal == "true")
        ck.homework(load_assignment(folder / "a.toml").sheet(whole=True))
        try:
            exercise = ck.exercise("gate")
            assert (
                exercise.part("a").check("11.52 kg m^2").status == status
                and exercise.question.picture
            )
        finally:
            assigned.clear()


def handed_in(folder, student, words, slip=1):
    """Fill the handout in. A `slip` multiplies the inertia, and is carried through."""
    gate = load_assignment(folder / "hw2.toml").exercises["gate"].variant(student)
    machine = bank.find("level-1")[1].variant(student)
    answers = {
        'ex_gate.part("a")': (gate.part("a").value * slip, "kg m^2"),
        'ex_gate.part("b")': (gate.part("b").value / slip**0.5, "rad/s"),
        'ex_level_1.part("diagrams")': machine.part("diagrams").reference,
        'ex_level_1.part("number")': (machine.part("number").value, "rad/s^2"),
    }
    notebook = read(folder / "hw2.ipynb")
    texts = iter([words, "![](attachment:a.png)", None])
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student}"')
        for target in (each for each in answers if f"{each}.check" in cell.source):
            cell.source = f"{target}.check({answers[target]!r})"
        if "Double-click" in cell.source and (text := next(texts)):
            photo = {
                "a.png": {
                    "image/png": b64encode((EXAMPLE / "images/gate.png").read_bytes()).decode()
                }
            }
            cell.update(source=text, attachments=photo if "attachment" in text else {})
    lay_out(folder, {f"in/{student}.ipynb": json.dumps(notebook)})


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("marked") / "course") / "homework"
    command("assign", folder / "hw2.toml", "--out", folder)
    for student, words, slip in (
        ("ann", "It slams.", 1),
        ("bo", "It  slams.", 3),
        ("cy", HOSTILE, 1),
    ):
        handed_in(folder, student, words, slip)
    said = command("grade", folder / "hw2.toml", folder / "in", "--out", folder / "graded")
    assert "3 have only answers that are to be marked by hand" in said and "coursekit mark" in said
    return folder.parent


@pytest.fixture
def folder(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "course") / "homework"


def test_parts_follow_through_and_each_student_has_a_machine_of_their_own(folder):
    rows = grades(folder / "graded")
    marks = [
        "gate.a",
        "gate.b",
        "gate-damper",
        "03-open-b",
        "level-1.diagrams",
        "level-1.equation",
        "level-1.number",
    ]
    assert [rows["ann"][name] for name in marks] == ["2", "2", "", "0", "1", "0", "1"]
    assert [rows["bo"][name] for name in marks] == ["0", "2", "", "0", "1", "0", "1"]
    pages = [
        (folder / f"graded/feedback/{name}.html").read_text("utf-8") for name in ("ann", "bo", "cy")
    ]
    assert (
        "Follows through" in pages[1] and "&lt;script&gt;" in pages[2] and "<script" not in pages[2]
    )
    assert (
        len({page.partition("A machine of your own")[2].partition("Part (")[0] for page in pages})
        == 3
    )


def test_marks_by_rubric_reach_everything_and_outlive_reruns(folder):
    page, other = MarkingPage(folder / "graded"), MarkingPage(folder / "graded")
    assert page.view["place"] == "1 of 2" and not re.search(
        r"\b(ann|bo|cy)\b", json.dumps(page.view["card"]["who"])
    )
    other.act("choose", question="gate-sketch")  # a second marker
    assert other.view["card"]["who"] == "3 students" and "<img" in other.view["card"]["html"]
    for number in range(3):
        other.act("item", number=number)
    for _ in range(2):
        page.act("item", number=0)
        page.act("comment", text="How <strong>?")
        page.act("move", by=1)
    page.act("points", text="22")
    assert "from 0 to 2" in page.view["said"]
    page.act("edit", key=page.view["rubric"][0][0], text="Says why", points="1,5")
    page.act("choose", question="gate.a", called="bo")  # a regrade
    page.act("points", text="1")
    page.act("update")
    totals = {name: row["total"] for name, row in grades(folder / "graded").items()}
    assert totals == {"ann": "9", "bo": "8", "cy": "9"}
    feedback = (folder / "graded/feedback/ann.html").read_text("utf-8")
    assert (
        "Says why (+1.5)" in feedback
        and "How &lt;strong&gt;?" in feedback
        and "no labels (-0.5)" in feedback
    )
    handed_in(folder, "ann", "It slams, unless it is critically damped.")
    said = command("grade", folder / "hw2.toml", folder / "in", "--out", folder / "graded")
    assert "ann: review: gate-damper (the answer has changed since your mark of 1.5)" in said
    assert [row["gate-sketch"] for row in grades(folder / "graded").values()] == ["1.5"] * 3


def test_the_marking_page_works_by_keyboard_and_runs_nothing_of_a_students(
    folder, program, tmp_path
):
    program("chromium")
    with (
        running_lab(folder / "graded", "mark") as lab,
        lab.open("marking.ipynb", height=720) as page,
    ):
        run_all(page)
        marking, seen = page.locator(".ck-marking"), []
        marking.locator(".ck-answer").click()
        for place in ("1 of 2", "2 of 2"):
            expect(marking.locator(".ck-place")).to_contain_text(place, timeout=PATIENCE)
            seen.append(marking.locator(".ck-answer").inner_text().strip())
            page.keyboard.type("2cSee me")
            expect(marking.locator(".ck-points")).to_have_value("1")
            page.keyboard.press("Escape")
            page.screenshot(path=tmp_path / "marking.png")
            page.keyboard.press("ArrowRight")
        expect(marking.locator(".ck-said")).to_contain_text("last of them")
        assert HOSTILE in seen and page.evaluate("window.ran") is None and page.errors == []
    command("grade", folder / "hw2.toml", folder / "in", "--out", folder / "graded")
    assert [row["gate-damper"] for row in grades(folder / "graded").values()] == ["1"] * 3
    assert "<blockquote>See me<" in (folder / "graded/feedback/cy.html").read_text("utf-8")


def test_papers_print_with_their_own_data_and_no_word_of_python(tmp_path, program):
    program("chromium")
    folder = shutil.copytree(EXAMPLE, tmp_path / "course") / "homework"
    names = [
        "gate",
        "gate-damper",
        "rack-eom",
        "force-direction",
        "rack-tooth-force",
        "site-hoist",
        "level-2",
    ]
    lay_out(folder, {"exam.toml": f'title = "Exam"\nbank = "private.py"\nexercises = {names}'})
    said = command("paper", folder / "exam.toml", "--out", tmp_path, "--versions", 2)
    assert "left out: rack-tooth-force" in said
    texts = {}
    with chromium() as browser:
        page = browser.new_page(offline=True)
        for path in sorted(tmp_path.glob("*.html")):
            page.goto(path.as_uri())
            assert page.locator("code").count() == 0 and page.locator("img").count() >= 6
            page.pdf(path=(pdf := path.with_suffix(".pdf")), format="A4", prefer_css_page_size=True)
            texts[path.stem] = subprocess.check_output([program("pdftotext"), pdf, "-"]).decode()
            assert not re.search(r"Python|SymPy|\b(sp|ck)\.|quotes|`|\\|\$", texts[path.stem])
    gate = load_assignment(folder / "exam.toml").exercises["gate"]
    for version in (1, 2):
        mine, sheet, key = (
            gate.variant(f"version {version}"),
            texts[f"exam-{version}"],
            texts[f"exam-{version}-key"],
        )
        answer = f"{mine.part('a').value:.5g}"
        assert f"{mine.part('a').given[0].default:g}" in sheet and "14 marks in all" in sheet
        assert (
            answer in key
            and answer not in sheet
            and "Near critical" in key
            and "Near critical" not in sheet
        )
