"""Answers and working as students type them: synthetic, and model-labelled."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from coursekit.checking import NumberQuestion, bank
from coursekit.checking.feedback.diagnosis import VAGUE
from coursekit.checking.questions.number import EXAMPLE
from coursekit.checking.working.first_fault import judge_working

TYPED = json.loads(Path(__file__).with_name("typed_answers.json").read_text("utf-8"))
RIGHT, WRONG = ([row for row in TYPED["answers"] if row["right"] is is_] for is_ in (True, False))


def judge(exercise, answer):
    return bank.find(exercise)[1].judge(answer)


def asking(value, unit, **more):
    return NumberQuestion(id="q", title="", text="", reference=value, unit=unit, **more)


@pytest.mark.slow
def test_right_answers_pass_but_for_one_that_is_ambiguous():
    verdicts = {row["answer"]: judge(row["exercise"], row["answer"]) for row in RIGHT}
    assert {text: v.status for text, v in verdicts.items() if not v} == {
        "F = 14,340 N": "unreadable"
    }


@pytest.mark.slow
def test_no_wrong_answer_passes_and_nine_in_ten_get_a_named_slip():
    verdicts = [judge(row["exercise"], row["answer"]) for row in WRONG]
    assert not any(verdicts)
    assert sum(verdict.mistake not in VAGUE for verdict in verdicts) >= 0.9 * len(verdicts)


@pytest.mark.slow
@pytest.mark.parametrize("row", TYPED["working"], ids=lambda row: row["exercise"])
def test_working_is_judged_to_the_line(row):
    verdict = judge_working(bank.find(row["exercise"])[1], row["lines"])
    assert (verdict.status, verdict.line) == (
        "incorrect" if row["bad_line"] else "correct",
        row["bad_line"],
    )


@pytest.mark.parametrize(
    ("value", "unit", "answers"),
    [
        (1.3558, "N*m", ["1 ft-lb", "12 in-lb", "192 oz-in", "13.83 kg-cm", "1.356 J"]),
        (20, "rad/s", ["191 1/min", "191 r/min", "191 min⁻¹", "roughly 20 rad/s (about 191 rpm)"]),
        (0.05, "V*s/rad", ["0.05 Vs/rad"]),
        (530, "N", ["roughly 530 newtons", "at least 530 N", "T = 5.3 × 10^2 N"]),
    ],
)
def test_units_mean_what_an_engineer_means(value, unit, answers):
    assert [answer for answer in answers if not asking(value, unit).judge(answer)] == []


def test_a_torque_in_joules_draws_a_remark():
    assert "keep it for energy" in asking(2, "N*m").judge("2 J").message


def test_a_direction_in_words_counts_only_where_the_question_fixes_it():
    assert asking(-2, "m/s", positive="right").judge("2 m/s to the left")
    assert asking(2, "m/s", positive="right").judge("2 m/s to the left").status == "incorrect"
    assert asking(-2, "m/s").judge("2 m/s to the left").mistake == "direction"


@pytest.mark.parametrize(
    ("exercise", "answer", "status"),
    [
        ("mid-stroke-angle", "rho where rho = r/(2l)", "unreadable"),
        ("mid-stroke-angle", "rho/2 where rho = r/l", "correct"),
        ("mid-stroke-angle", "s where s = r/(2l)", "correct"),
        ("mid-stroke-angle", "s where s = r/l", "incorrect"),
        ("actuator-frequency", "20 or 30 rad/s", "unreadable"),
        ("actuator-frequency", "30 or 20 rad/s", "unreadable"),
        ("actuator-frequency", "between 10 and 20 rad/s", "unreadable"),
        ("actuator-frequency", "not 20 rad/s", "unreadable"),
        ("actuator-frequency", "20 rad/s or 30 rad/s", "unreadable"),
        ("actuator-frequency", "20 rad/s squared", "unreadable"),
        ("actuator-frequency", "20 rad/s thousand", "unreadable"),
        ("actuator-frequency", "±20 rad/s", "unreadable"),
        ("actuator-frequency", "20 bars", "unreadable"),
        ("force-direction", "not b", "unreadable"),
        ("force-direction", "b because (a) is as good", "unreadable"),
    ],
)
def test_no_part_of_an_answer_is_passed_over(exercise, answer, status):
    assert judge(exercise, answer).status == status


def test_the_example_in_a_number_question_gives_nothing_away():
    for questions in bank.lessons().values():
        for question in (q for q in questions if isinstance(q, NumberQuestion) and q.unit):
            assert f"{EXAMPLE} {question.unit}" in question.details()
            assert not question.judge((EXAMPLE, question.unit))


def test_what_would_take_long_is_refused():
    names = "ABCDGHPQUK"
    chained = [f"{b} = ({a} + θ)^9 + sin({a})" for a, b in zip(names, names[1:], strict=False)]
    question = bank.find("crank-gain")[1]
    assert judge_working(question, ["A = θ", *chained]).status == "undecided"
    assert question.judge(f"K where A = θ, {', '.join(chained)}").status == "undecided"
    for exercise in ("crank-gain", "rack-eom", "actuator-frequency"):
        assert judge(exercise, np.ones(10**7)).status in ("unreadable", "undecided")


@pytest.mark.slow
def test_a_garbled_answer_never_breaks_the_reader():
    rng = random.Random(16)
    scraps = [*"()[]{}=,;^_/'\\.-", " where ", " and ", " so ", r"\frac", r"\dot", "&", "\n", "2"]
    for row in rng.choices(TYPED["answers"], k=300):
        text = row["answer"]
        for _ in range(rng.randint(1, 3)):
            cut = rng.randrange(len(text) + 1)
            text = text[:cut] + rng.choice(scraps) + text[cut + rng.randrange(2) :]
        assert "could not handle" not in judge(row["exercise"], text).message, text
