"""The stored notebooks: their shape, their links, and the worksheets made from them."""

import re
from urllib.parse import unquote

import matplotlib
import pytest
from matplotlib import pyplot

from coursekit.checking import bank
from coursekit.checking.exercise import Exercise
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.solutions import worked_solution
from coursekit.syllabus import workbook
from coursekit.teaching.publishing.notebooks import as_text, executed, read, worksheet

ROOT = workbook()
LESSONS = sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb"))
FOLDERS = ("notebooks", "exercises", "exercises/solutions")
pytestmark = pytest.mark.parametrize("lesson", LESSONS)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def statuses(notebook):
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs(notebook)]
    pattern = r"(correct|incorrect|unattempted|unreadable|undecided): "
    return [found[1] for text in texts if (found := re.match(pattern, text))]


def in_worksheet(lesson):
    return [question for question in bank.questions_of(lesson) if not question.replaced_by]


def answers_in(lesson):
    return [part for question in in_worksheet(lesson) for part in answered_singly(question)]


def headings(path):
    text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    return re.findall(r"^#+ (.+)$", text, re.M)


def test_stored_outputs_are_clean(lesson):
    for path in (ROOT / folder / f"{lesson}.ipynb" for folder in FOLDERS):
        text, notebook = path.read_text("utf-8"), read(path)
        assert len(text.encode()) < 600_000
        assert text == as_text(notebook), "run python -m coursekit.teaching.publishing.notebooks"
        assert "widget-view" not in text and str(ROOT) not in text
        assert outputs(notebook)
        for output in outputs(notebook):
            assert output.output_type != "error" and output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert len(output.metadata.get("image/png", {}).get("alt", "")) > 20, "no alt text"


def test_links_lead_somewhere(lesson):
    for path in (ROOT / folder / f"{lesson}.ipynb" for folder in FOLDERS):
        prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
        for name, anchor in re.findall(r"\]\(([^)#\s]+\.ipynb)#?([^)]*)\)", prose):
            assert (path.parent / name).exists(), f"{path.name} links to {name}"
            titles = [title.replace(" ", "-") for title in headings(path.parent / name)]
            assert not anchor or unquote(anchor) in titles


def test_exercises_point_to_sections_of_their_lesson(lesson):
    questions = answers_in(lesson)
    wanted = {q.section for q in questions}
    wanted |= {m.section for q in questions for m in q.mistakes if m.section}
    assert wanted <= set(headings(ROOT / "notebooks" / f"{lesson}.ipynb"))
    assert all(re.fullmatch(r"[\w ,'-]+", section) for section in wanted), "keep anchors plain"


def test_the_lesson_has_an_explorer_and_a_summary(lesson):
    path = ROOT / "notebooks" / f"{lesson}.ipynb"
    assert re.search(r"ck\.(gallery\.|explore\()", path.read_text("utf-8"))
    assert "Summary" in headings(path)


def test_every_exercise_has_a_worked_answer_that_passes(lesson):
    # nbval shows that these stored outputs are what the code gives today.
    solutions = read(ROOT / "exercises/solutions" / f"{lesson}.ipynb")
    asked = re.findall(r'ck\.exercise\("(.+?)"\)', "\n".join(c.source for c in solutions.cells))
    assert sorted(asked) == sorted(question.id for question in in_worksheet(lesson))
    assert statuses(solutions) == ["correct"] * len(answers_in(lesson))


@pytest.mark.slow
def test_each_solution_runs_where_it_is_shown(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in read(ROOT / "exercises" / f"{lesson}.ipynb").cells:  # with no answer typed
        if cell.cell_type == "code":
            monkeypatch.setattr(Exercise, "_show", lambda _: None)
            with matplotlib.rc_context():
                exec(cell.source, names)
    verdicts = []
    monkeypatch.setattr(Exercise, "_deliver", lambda _, verdict: verdicts.append(verdict.status))
    for question in answers_in(lesson):
        blocks = re.findall(r"```python\n(.*?)```", worked_solution(lesson, question.id), re.S)
        exec("\n".join(blocks), dict(names))
        assert verdicts.pop() == "correct", question.id
    pyplot.close("all")


def test_the_worksheet_is_fresh(lesson):
    name = f"{lesson}.ipynb"
    expected = as_text(worksheet(read(ROOT / "exercises/solutions" / name), name))
    assert (ROOT / "exercises" / name).read_text("utf-8") == expected


@pytest.mark.slow
@pytest.mark.one_in(7)
def test_an_untouched_worksheet_runs_and_is_unattempted(lesson, tmp_path):
    sheet = executed(read(ROOT / "exercises" / f"{lesson}.ipynb"), tmp_path)
    assert statuses(sheet) == ["unattempted"] * len(answers_in(lesson))
