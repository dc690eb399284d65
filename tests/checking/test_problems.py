"""Problems in parts: one set of data, follow-through, and part marks."""

import pytest
import sympy as sp

import coursekit as ck
from coursekit.checking import (
    EquationQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Problem,
)

m, r, tau, t, J, alpha = sp.symbols("m r tau t_1 J alpha", positive=True)
BLANK = {"title": "", "text": ""}
DATA = [(m, "kg", 4.0), (r, "m", 0.5), (tau, "N m", 3.0), (t, "s", 2.0)]
DISC = Problem(
    id="disc",
    given=[ck.Parameter(symbol, unit, "", value) for symbol, unit, value in DATA],
    vary="m r",
    parts=[
        ExpressionQuestion(id="a", reference=m * r**2 / 2, gives=J, **BLANK),
        NumberQuestion(id="b", reference=tau / J, unit="rad/s^2", gives=alpha, **BLANK),
        NumberQuestion(
            id="c",
            reference=lambda alpha, t_1, **_: alpha**2 * t_1**2,
            unit="rad^2/s^2",
            mistakes=[Mistake("no-time", alpha**2, "", credit=0.25)],
            **BLANK,
        ),
    ],
    **BLANK,
)


def verdicts(a, b, c):
    answers = {"a": a, "b": b and (b, "rad/s^2"), "c": (c, "rad^2/s^2")}
    found = (DISC.judge_part(label, answer, answers) for label, answer in answers.items())
    return [1 if verdict else verdict.credit or verdict.status for verdict in found]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (("m r^2/2", 6, 144), [1, 1, 1]),
        (("m r^2", 3, 36), ["incorrect", 1.0, 1.0]),
        (("m r^2", 6, 144), ["incorrect", 1, 1]),
        (("m r^2", None, 36), ["incorrect", "unattempted", 1.0]),
        (("m r^2", 5, 100), ["incorrect", "incorrect", 1.0]),
        (("m r^2/2", 6, 36), [1, 1, 0.25]),
        (("m r^2/2", 6.05, 146.4), [1, 1, 1]),  # which rounding has carried beyond 1%
        (("1", 3, 37), ["incorrect", "incorrect", "incorrect"]),
        (("m r^2/2", -1, 4), [1, "incorrect", "incorrect"]),  # the named mistake, and a second
        (("m r^2/2", 1e-300, 0), [1, "incorrect", "incorrect"]),
    ],
)
def test_a_slip_costs_its_own_part_unless_it_leaves_nothing_to_do(answers, expected):
    assert verdicts(*answers) == expected


def test_the_parts_share_one_students_data_and_tell_of_follow_through(capsys):
    mine = DISC.variant("s1")
    assert mine.part("b").given == mine.part("c").given != DISC.part("b").given
    assert mine.part("c").value == pytest.approx(4 * mine.part("b").value ** 2)
    assert f"m = {mine.part('b').given[0].default:g}" in mine.statement()
    exercise = ck.exercise(DISC)
    exercise.part("a").check("m r^2"), exercise.part("b").check("3 rad/s^2")
    assert "right given your answer to (a)" in capsys.readouterr().out
    assert "one part at a time" in exercise.check("3").message
    with pytest.raises(ck.CoursekitError, match="part"):
        exercise.part("z")


def test_part_marks_for_equations_and_cases_are_the_authors_choice():
    x, y, z = sp.symbols("x y z")
    system = {"id": "q", "reference": [sp.Eq(x, 2 * z), sp.Eq(y, 3 * z)], **BLANK}
    function = {
        "id": "f",
        "signature": "f(x)",
        "reference": abs,
        "cases": [(-1,), (1,), (2,), (3,)],
        **BLANK,
    }
    for is_chosen in (False, True):
        equations = EquationQuestion(part_marks=is_chosen, **system)
        assert equations.judge(["x = 2 z", "y = z"]).credit == 0.5 * is_chosen
        assert (
            equations.judge(["x = 2 z", "2 x = 4 z", "y = z", "y = 5 z"]).credit == 0.25 * is_chosen
        )
        assert (
            FunctionQuestion(part_marks=is_chosen, **function).judge(lambda x: x).credit
            == 0.75 * is_chosen
        )
