"""Made-up machines: sound physics, plausible data, and the same machine in every release."""

import json
import random
from hashlib import sha256
from pathlib import Path

import pytest
import sympy as sp
from rewrites import mutations

import coursekit as ck
from coursekit.checking import bank
from coursekit.checking.formula import Formula
from coursekit.checking.practice.plans import Dice, plan_of
from coursekit.modelling.notation import t
from coursekit.workspace import populate

PINNED = Path(__file__).with_name("practice_seeds.json")


def problem(level, seed):
    return bank.find(f"practice-{level}-{seed}")[1]


def plan(level, seed):
    return plan_of(level, Dice(f"{level}\n{seed}"))


def one_of_each_end():
    firsts = {
        (level, plan(level, seed).end): seed for level in (1, 2, 3) for seed in range(99, -1, -1)
    }
    return sorted((level, seed) for (level, _), seed in firsts.items())


def test_there_are_hundreds_of_structures():
    counts = [len({plan(level, seed) for seed in range(3000)}) for level in (1, 2, 3)]
    assert min(counts) > 70 and sum(counts) > 700, counts


def fingerprint(made):
    data = sorted((p.name, p.default) for p in made.part("number").given)
    return [sha256(repr(data).encode()).hexdigest()[:10], float(f"{made.part('number').value:.6g}")]


@pytest.mark.slow
@pytest.mark.parametrize("level", [1, 2, 3])
class TestSeeds:
    @pytest.mark.parametrize("first", range(0, 100, 20))
    @pytest.mark.one_in(3)
    def test_newton_agrees_with_lagrange_and_the_data_is_plausible(self, level, first):
        pinned = json.loads(PINNED.read_bytes())
        for seed in range(first, first + 20):
            made = problem(level, seed)
            number, model = made.part("number"), made.model
            data = {p.name: p.default for p in number.given}
            (lagrange,), acceleration = model.residuals, model.q[0].diff(t, 2)
            solved = -lagrange.xreplace({acceleration: 0}) / lagrange.diff(acceleration)
            assert number.value == pytest.approx(float(Formula(solved.doit())(data)), rel=1e-9), (
                seed
            )
            assert 2 < number.value < 150 and all(1e-4 < v < 1e6 for v in data.values()), seed
            assert fingerprint(made) == pinned[f"{level}-{seed}"], "a seed's machine never changes"


@pytest.mark.slow
@pytest.mark.parametrize(("level", "seed"), one_of_each_end())
@pytest.mark.one_in(3)
def test_references_pass_and_mutations_fail(level, seed):
    made, answers = problem(level, seed), {}
    for label in made.labels:
        part = made.part(label)
        answers[label] = (part.value, part.unit) if label == "number" else part.reference
        assert made.judge_part(label, answers[label], answers), label
        assert (
            part.statement()
            and part.hints
            and (part.worked() if callable(part.worked) else part.worked)
        )
    equation = made.part("equation")
    assert equation.judge(made.model.lagrange()[0])
    for mistake in equation.mistakes:
        assert equation.judge(mistake.answer).mistake == mistake.id
    for answer, _ in mutations(equation, random.Random(seed), count=1):
        assert equation.judge(answer).status == "incorrect"
    position, speed = (p.default for p in made.part("number").given[-2:])
    name = made.model.variable(made.model.q[0]).name
    run = ck.simulate(made.model, 1e-3, initial={name: position, f"{name}_dot": speed}, samples=3)
    taut = [name for name in run.model.variables if name in ("T", "T_1", "T_2")]
    assert all(run[name][0] > 0 for name in taut), "a rope pushes"


def test_a_slip_in_a_law_or_a_constraint_follows_through_to_the_number():
    seed = next(
        s for s in range(999) if plan(1, s).end == "hoist" and ("damper", 0) in plan(1, s).loads
    )
    made = problem(1, seed)
    b, r, x, theta = made.model.symbols("b r x theta")
    laws, true = made.part("free-bodies").reference, made.part("equation").reference
    undamped = sp.Eq(true.lhs.subs(b, 0), true.rhs)
    answers = {"free-bodies": [law.subs(b, 0) for law in laws], "equation": undamped}
    assert made.judge_part("equation", undamped, answers).mistake == "follow-through"
    assert made.judge_part("equation", undamped, {}).credit == 0
    data = {p.name: p.default for p in made.part("number").given} | {"b": 0}
    value = float(Formula(made.part("number").reference)(data))
    assert made.judge_part("number", (value, "rad/s^2"), answers).mistake == "follow-through"
    doubled = sp.Eq(made._eliminated({"constraints": sp.Eq(x, 2 * r * theta)}), 0)
    assert made.judge_part("equation", doubled, {"constraints": "x = 2 r θ"}).credit == 1


def test_practice_takes_a_level_and_a_seed(capsys):
    exercise = ck.practice(1, 7)
    assert isinstance(exercise.model, ck.Mechanism) and "Machine 7" in capsys.readouterr().out
    exercise.part("equation").hint(), exercise.part("equation").solution()
    assert "Newton's law for the" in capsys.readouterr().out
    for bad in ((4, 1), (1, -1), (1, "a"), (1, 0.5)):
        with pytest.raises(ck.CoursekitError, match="must be"):
            ck.practice(*bad)


def test_progress_offers_a_machine_for_a_slip_that_recurs(tmp_path, monkeypatch, capsys):
    populate(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COURSEKIT_PROGRESS")
    monkeypatch.setattr(bank, "names", lambda: ["03-free-body-elimination"])
    ck.exercise("hoist-eom").check("(m + J/r^2) x'' + b/r^2 x' = τ/r + m g")
    ck.progress()
    assert "ck.practice" not in capsys.readouterr().out
    ck.exercise("site-hoist").part("a").check(
        "drum: tau ccw, b θ' cw, H right at O, V up at O, T down at A; load: T up at A"
    )
    ck.progress()
    offer = capsys.readouterr().out.splitlines()[-1]
    level, seed = map(int, offer.partition("ck.practice(")[2].partition(")")[0].split(","))
    assert "weights in 2 exercises" in offer and "weight" in plan(level, seed).features
