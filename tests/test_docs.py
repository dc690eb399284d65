"""The documentation's code runs, and its links, ids and counts are true."""

import re

import pytest

from coursekit.checking import bank
from coursekit.syllabus import workbook

ROOT = workbook()
IDS = {question.id for questions in bank.lessons().values() for question in questions}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_a_page(page):
    text = page.read_text("utf-8")
    for name, anchor in re.findall(r"\]\(([^)#:]+)#?([^)]*)\)", text):
        assert (page.parent / name).exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.+)", (page.parent / name).read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.S))
    exec(compile(f"import coursekit as ck\n{code}", page.name, "exec"), {})


def test_the_readme_lists_every_page_and_counts_the_exercises():
    readme = (ROOT / "README.md").read_text("utf-8")
    pages = [*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    assert [path.name for path in pages if path.name not in readme] == []
    assert f"{len(IDS)} checked exercises" in readme


def test_the_course_plans_name_real_exercises():
    rows = re.findall(r"^\|.*", (ROOT / "docs/lecturer.md").read_text("utf-8"), re.M)
    named = set(re.findall(r"`(.+?)`", "".join(rows)))
    assert named and named <= IDS
