"""Grace, a penalty a day, a cap, extensions and waivers, with each platform's sense of time."""

import pytest
from classroom_tools import THREE

from coursekit.teaching.classroom import gradescope
from coursekit.teaching.classroom.setting.lateness import LateRules

RULES = f"""{THREE}points = [4, 3, 3]
due = 2026-10-05T17:00:00
grace_minutes = 15
penalty_per_day = 0.1
max_penalty = 0.3
"""


def test_the_penalty_grows_by_the_day_up_to_its_cap(course):
    course.set(RULES + '[extensions]\nf = 2\ng.h = 2026-10-07\ni = "waived"\nnobody = 1')
    deserved = {
        ("a", "05-17-00-00"): "10",
        ("b", "05-17-15-00"): "10",
        ("c", "05-17-16-00"): "9",
        ("d", "06-17-01-00"): "8",
        ("e", "20-09-00-00"): "7",
        ("f", "07-18-00-00"): "9",
        ("g.h", "07-23-59-00"): "10",
        ("i", "20-09-00-00"): "10",
    }
    course.hand_in({f"Homework 1_{n}_attempt_2026-10-{t}_a.ipynb": "111" for n, t in deserved})
    assert "handed nothing in: nobody" in course.grade()
    assert course.column() == {name: total for (name, _), total in deserved.items()}
    assert course.column("status")["d"] == "graded; late by 2 days"


def test_where_canvas_gives_no_time_nothing_is_guessed(course):
    course.set(RULES)
    course.hand_in({"a_1_5_h.ipynb": "111", "b_LATE_2_6_h.ipynb": "111"})
    said = course.grade()
    assert course.column() == {"a_1": "10", "b_2": ""}
    assert "give no time" in said and "late by a time that is not known" in said
    for told, total in (("1.5", "8"), ("2026-10-05T17:10:00", "10")):
        course.set(f"{RULES}[handed_in]\nb = {told}")
        course.grade()
        assert course.column()["b_2"] == total


def test_moodle_says_how_late_and_brightspace_when(course):
    course.set(RULES)
    course.hand_in(
        {f"{name}_{n}_assignsubmission_file/h.ipynb": "111" for n, name in enumerate("ABC")}
    )
    course.hand_in({"7-5 - D - Oct 6, 2026 459 PM/h.ipynb": "111"})
    assert "Moodle's file names do not say who was late" in course.grade()
    assert course.column()["D_7"] == "9"
    late = ["", " - 3 mins 2 secs late", " - 1 day 3 hours late"]
    rows = [f"Participant {n},{'ABC'[n]},Submitted for grading{late[n]},,10" for n in range(3)]
    course.grade("\n".join(["Identifier,Full name,Status,Grade,Maximum Grade", *rows]))
    assert list(course.column().values())[:3] == ["10", "10", "8"]


def test_a_flat_penalty_needs_no_time(course):
    course.set(THREE + 'late_penalty = 0.5\nlate = ["b"]')
    course.hand_in({"a.ipynb": "111", "b.ipynb": "111"})
    course.grade()
    assert course.column() == {"a": "3", "b": "1.5"}


def test_a_gradescope_extension_is_not_penalised():
    facts = {"created_at": "2026-10-06T09:00:00-07:00", "users": [{"name": "A"}]}
    facts["assignment"] = {"due_date": "2026-10-05T17:00:00-07:00"}
    rules = LateRules(flat=0.2)
    assert rules.penalty(["A"], gradescope._arrival(facts)) == (0.2, "late")
    facts["users"].append({"assignment": {"due_date": "2026-10-06T17:00:00.000000Z"}})
    assert rules.penalty(["A"], gradescope._arrival(facts)) == (0, "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("penalty_per_day = 10", "fraction"),
        ("[extensions]\njo = 2026-10-07", "due must be given too"),
        ('[extensions]\njo = "two days"', "a number of days"),
        ("[extensions]\njo = 1\nlate_penalty = 0.1", "Move it above"),
    ],
)
def test_a_faulty_rule_is_named(course, text, words):
    course.set(THREE + text)
    assert words in course.grade(code=1)
