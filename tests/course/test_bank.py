"""What must hold for every exercise. A new one joins these tests by being in the bank."""

import json
import math
import random
import re
from collections import Counter

import pytest
import sympy as sp
from rewrites import as_typed, mutations, rewrite

from coursekit.checking import (
    ChoiceQuestion,
    EquationQuestion,
    ExpressionQuestion,
    FunctionQuestion,
    NumberQuestion,
    bank,
)
from coursekit.checking.feedback.dimensions import misfit
from coursekit.checking.formula import Formula
from coursekit.checking.judging.function_calls import call
from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.symbolic import flat
from coursekit.checking.working.first_fault import judge_working
from coursekit.syllabus import workbook
from coursekit.teaching.classroom.setting import wire
from coursekit.teaching.classroom.setting.sealed import seal, unsealed

LESSONS = bank.lessons()
WHOLE = [question for questions in LESSONS.values() for question in questions]
QUESTIONS = [part for question in WHOLE for part in answered_singly(question)]
SYMBOLIC = (EquationQuestion, ExpressionQuestion)


def each(*kinds):
    return pytest.mark.parametrize(
        "question",
        [
            pytest.param(question, id=f"{lesson[:2]}-{question.id}")
            for lesson, questions in LESSONS.items()
            for whole in questions
            for question in answered_singly(whole)
            if isinstance(question, kinds or object)
        ],
    )


def as_answer(question, formula):
    if isinstance(question, NumberQuestion):
        return (question.evaluate(formula), question.unit)
    return formula


def test_the_index_is_fresh_and_a_question_outside_it_is_still_found(monkeypatch):
    stored = (workbook() / bank.INDEX).read_text("utf-8")
    assert stored == bank.index(), "run python -m coursekit.teaching.publishing.notebooks"
    monkeypatch.setattr(bank, "_stored_index", dict)
    assert bank.find("rack-eom")[0] == "03-free-body-elimination"


def test_ids_are_unique_words():
    counts = Counter(question.id for question in WHOLE)
    assert [name for name, count in counts.items() if count > 1] == []
    assert all(bank.find(question.id)[1] is question for question in WHOLE)
    assert all(re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) for name in counts)


@pytest.mark.parametrize("lesson", [name for name in LESSONS if not name.startswith("00")])
def test_a_worksheet_is_long_and_varied_enough(lesson):
    questions = LESSONS[lesson]
    derived = [q for q in questions if not isinstance(q, ChoiceQuestion | NumberQuestion)]
    assert len(questions) >= 8
    assert 2 * len(derived) >= len(questions)
    assert {1, 3} <= {question.level for question in questions}
    assert len({type(question) for question in questions}) >= 3


@each()
def test_the_reference_passes_and_a_blank_is_unattempted(question):
    verdict = question.judge(as_answer(question, question.reference))
    assert verdict.status == "correct", verdict.message
    assert {question.judge(blank).status for blank in (..., None, "")} == {"unattempted"}
    assert len(question.hints) >= 2
    assert question.details() and question.stated_answer()


@pytest.mark.slow
@each(*SYMBOLIC, NumberQuestion, FunctionQuestion)
def test_each_known_mistake_fails_and_is_named(question):
    assert question.mistakes
    for mistake in question.mistakes:
        verdict = question.judge(as_answer(question, mistake.answer))
        assert (verdict.status, verdict.mistake) == ("incorrect", mistake.id), verdict.message
        assert "$" not in mistake.message, "a message is plain text"


def test_a_known_mistake_is_named_even_with_its_sign_dropped():
    lever_arm = 0.03 * math.sin(4) * (1 + math.cos(4) / math.sqrt(3**2 - math.sin(4) ** 2))
    press = bank.find("toggle-press-force")[1]
    for force in (40 / lever_arm, abs(40 / lever_arm)):
        assert press.judge((force, "N")).mistake == "degrees-in-sine"
    assert press.judge((-press.value, "N")).mistake == "wrong-sign"


def test_a_sealed_copy_accepts_a_daily_total_per_day():
    sealed = unsealed(seal(bank.find("clock-daily-loss")[1]))
    assert "is readable" in sealed.judge("44.4 seconds per day").message
    assert sealed.judge("44.4 m/day").mistake == "dimension"


@each()
def test_the_reference_passes_through_the_grader_and_a_sealed_copy_accepts_it(question):
    answer = as_answer(question, question.reference)
    sealed = unsealed(json.loads(json.dumps(seal(question))))
    assert "after you hand it in" in sealed.judge(answer).message
    assert sealed.variant("s1").details() == question.variant("s1").details()
    if isinstance(question, FunctionQuestion):
        answer = call(answer, question.signature, question.cases)
    verdict = question.judge(wire.decode(json.loads(json.dumps(wire.encode(answer)))))
    assert verdict.status == "correct", verdict.message
    if isinstance(answer, sp.MatrixBase):
        named = sp.Eq(sp.MatrixSymbol("A", *answer.shape), answer)
        assert (
            question.judge(wire.decode(wire.encode(named))).status == question.judge(named).status
        )


@each(ChoiceQuestion)
def test_each_wrong_option_fails_with_its_reason(question):
    for letter, option in question.lettered.items():
        assert len(option.why) > 20 and "$" not in option.why
        if not option.correct:
            verdict = question.judge(letter)
            assert verdict.status == "incorrect" and option.why in verdict.message


@each(NumberQuestion)
def test_three_figures_pass_and_ten_percent_off_fails(question):
    assert question.judge(f"{question.value:.3g} {question.unit}").status == "correct"
    assert question.judge((question.value * 1.1 or 1e-9, question.unit)).status == "incorrect"


@pytest.mark.slow
@each(NumberQuestion)
@pytest.mark.one_in(3)
def test_every_variant_is_a_sensible_question(question):
    variants = [question.variant(f"student{number}") for number in range(100)]
    is_part = "." in question.id  # which need not use the data that its problem varies
    assert is_part or not question.vary or len({variant.value for variant in variants}) > 10
    for variant in variants:
        assert 0.2 < variant.value / question.value < 5 if question.value else not variant.value
        assert variant.judge(f"{variant.value:.3g} {variant.unit}").status == "correct"
        for mistake in variant.mistakes:
            verdict = variant.judge(as_answer(variant, mistake.answer))
            assert verdict.status == "incorrect", (mistake.id, [p.default for p in variant.given])


def typical_slips(question):
    """Yield ways to misuse the data: one value for its like, or one left out, doubled or halved."""
    for given in question.given:
        name = given.name
        yield f"no {name}", lambda data, name=name: data | {name: 1e-9 * data[name]}
        yield f"half {name}", lambda data, name=name: data | {name: data[name] / 2}
        if given.unit != "m" or "radius" in given.description:  # nobody doubles another length
            yield f"twice {name}", lambda data, name=name: data | {name: 2 * data[name]}
        for other in (p.name for p in question.given if p.unit == given.unit and p is not given):
            yield f"{other} for {name}", lambda data, a=name, b=other: data | {a: data[b]}


@pytest.mark.slow
@each(NumberQuestion)
def test_no_typical_slip_passes_by_an_accident_of_the_data(question):
    def passes(slip, data):
        try:
            right, slipped = (
                question.reference(**each)
                if callable(question.reference)
                else Formula(formula)(each)
                for each in (data, slip(data))
            )
            return abs(slipped - right) <= question.tolerance * abs(right)
        except Exception:  # the slip leads nowhere
            return False

    formula = None if callable(question.reference) else sp.sympify(question.reference).doit()
    data, rng = {p.name: p.default for p in question.given}, random.Random(question.id)
    others = [
        {name: value * rng.uniform(0.7, 1.4) for name, value in data.items()} for _ in range(8)
    ]
    # A slip that passes with most data changes little or nothing, and is no accident.
    lucky = [
        words
        for words, slip in typical_slips(question)
        if passes(slip, data) and sum(passes(slip, each) for each in others) < 3
    ]
    assert bool(lucky) == bool(question.replaced_by), lucky


@pytest.mark.slow
@each(*SYMBOLIC)
def test_equivalent_rewrites_pass(question):
    rng = random.Random(question.id)
    for attempt in range(4):
        answer = rewrite(question, rng)
        answer = as_typed(answer, rng) if attempt % 2 else answer
        verdict = question.judge(answer)
        assert verdict.status == "correct", f"{answer}: {verdict.message}"


@pytest.mark.slow
@each(*SYMBOLIC)
def test_the_right_answer_is_right_as_the_last_line_of_working(question):
    if isinstance(question, EquationQuestion):
        pages = [flat(question.reference)]
    elif isinstance(question.reference, sp.Expr) and not question.reference.is_Matrix:
        names = (sp.Symbol(name) for name in ("x", "F", "theta_ddot", "result"))
        free = [name for name in names if name.name not in question.described]
        pages = [[sp.Eq(name, question.reference, evaluate=False)] for name in free]
    else:
        pages = [[question.reference]]
    # Working is not checked for a matrix, and the student is told so.
    expected = "undecided" if isinstance(question.reference, sp.MatrixBase) else "correct"
    for lines in pages:
        verdict = judge_working(question, lines)
        assert verdict.status == expected, (lines, verdict.message)


@pytest.mark.slow
def test_single_term_mutations_fail_and_nine_in_ten_are_diagnosed():
    tally, missed = Counter(), []
    for question in (q for q in QUESTIONS if isinstance(q, SYMBOLIC)):
        known = {mistake.id for mistake in question.mistakes}
        for answer, expected in mutations(question, random.Random(question.id), count=3):
            verdict = question.judge(answer)
            assert verdict.status == "incorrect", f"{question.id}: {answer}: {verdict.message}"
            # An exercise's own misconception outranks the general diagnosis, so it is not counted.
            if verdict.mistake not in known:
                tally[verdict.mistake == expected] += 1
                missed += [(question.id, expected, verdict.mistake)] * (verdict.mistake != expected)
    print(f"diagnosed {tally[True]} of {tally.total()}; missed: {missed}")
    assert tally[True] >= 0.9 * tally.total(), missed


@each(*SYMBOLIC)
def test_every_symbol_has_a_unit_and_the_reference_is_consistent(question):
    units = {name: variable.unit for name, variable in question.described.items()}
    assert None not in units.values()
    parts = question.residuals if isinstance(question, EquationQuestion) else question.entries
    assert [misfit(sp.sympify(part), units) for part in parts] == [None] * len(parts)
