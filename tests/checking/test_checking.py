"""The checker reads what students write, judges it, and names the mistake."""

import math
import random
import threading
import time

import numpy as np
import pint
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.physics import units as sympy_units
from sympy.physics.vector import dynamicsymbols

import coursekit as ck
from coursekit.checking import (
    ExpressionQuestion,
    FunctionQuestion,
    NumberQuestion,
    bank,
)
from coursekit.checking.judging import function_calls
from coursekit.checking.working.first_fault import judge_working

t = sp.Symbol("t")
a, z = sp.symbols("a z")
k, m = sp.symbols("k m", positive=True)
RACK = "(J_p + m r^2) θ'' + (b + c r^2) θ' + k r^2 θ = τ"
GAIN = "-r sin θ - r^2 sin θ cos θ / sqrt(l^2 - r^2 sin^2 θ)"


def judge(exercise, answer):
    return bank.find(exercise)[1].judge(answer)


def asking(reference, **units):
    symbols = [ck.Variable(s, units.get(s.name)) for s in sorted(reference.free_symbols, key=str)]
    return ExpressionQuestion(id="q", title="", text="", reference=reference, symbols=symbols)


def number(value, unit):
    return NumberQuestion(id="q", title="", text="", reference=value, unit=unit)


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("rack-eom", RACK),
        ("rack-eom", "(Jp+mr²)θ̈ + (b+c·r²)θ̇ = τ − kr²θ"),
        ("rack-eom", "theta_ddot = (tau - (b+c*r**2)*theta_dot - k*r**2*theta)/(J_p+m*r**2)"),
        (
            "rack-eom",
            r"(J_{p}+m r^{2})\ddot{\theta} + \left(b+c r^2\right)\dot\theta = \tau - k r^2\theta",
        ),
        ("rack-eom", "τ/r = (J_p/r + m r) d²θ/dt² + (b/r + c r) dθ/dt + k r θ(t)"),
        ("rack-eom", "(τ - k r^2 θ - (b + c r^2) θ')/θ'' = J_p + m r^2"),
        ("rack-eom-x", "(m + Jₚ/r²) ẍ + (c + b/r²) ẋ + kx − τ/r"),
        ("gear-eom", "(r2/r1 J1 + J2*r1/r2) θ̈₂ + (r₂/r₁ + r₁/r₂) b theta2' = τ"),
        ("crank-gain", GAIN),
        ("crank-gain", "dx/dθ = −r sinθ − r² sin2θ/(2√(l² − r² sin²θ))"),
        ("crank-gain", "diff(r cos θ + sqrt(l^2 - (r sin θ)^2), θ)"),
        ("crank-gain", "-r sin θ (1 + r cos θ/(l cos(asin(r sin θ/l)))) = gain"),
        ("rack-free-bodies", ["m x'' = -F - c x' - k x", "J_p θ'' = τ - b θ' + F r"]),
        ("rack-free-bodies", "J_p θ'' + r (m x'' + c x' + k x) = τ - b θ'; F = m x'' + c x' + k x"),
    ],
)
def test_typed_answers_are_read(exercise, answer):
    verdict = judge(exercise, answer)
    assert verdict.status == "correct", verdict.message
    assert verdict.reading


def test_sympy_in_the_students_own_symbols():
    clock = sp.Symbol("t", positive=True)
    angle = sp.Function("θ", real=True)(clock)
    Jp, r, b, c, tau = sp.symbols("Jp r b c τ", integer=True)
    left = (Jp + m * r**2) * angle.diff(clock, 2) + (b + c * r**2) * sp.Derivative(angle, clock)
    assert judge("rack-eom", sp.Eq(left + k * r**2 * angle, tau)).status == "correct"
    plain = sp.Symbol("theta")
    left = (Jp + m * r**2) * plain.diff(t, 2) + k * r**2 * plain
    assert judge("rack-eom", sp.Eq(left, tau)).mistake == "collapsed-derivative"
    assert judge("rack-eom", left == tau).mistake == "double-equals"


def test_names_mean_what_an_engineer_means():
    E, I, L, N, zeta, lam, gamma, J1, r2 = sp.symbols(
        "E I L N zeta lambda gamma J_1 r_2", positive=True
    )
    question = asking(E * I / L**3 + N * zeta * lam / gamma + J1 * r2)
    assert question.judge("E*I/L**3 + N zeta lambda/gamma + J1*r2").status == "correct"
    assert question.judge("EI/L³ + Nζλ/γ + J₁r₂").status == "correct"
    assert asking(E * I / L**3).judge(sp.sympify("E*I/L**3")).status == "correct"
    verdict = judge("rack-eom", "J θ'' = τ")
    assert verdict.status == "unreadable" and "J_p, m, r, b, c, k, tau" in verdict.message


def test_what_stands_under_a_slash_or_inside_a_sine():
    assert asking(k / (2 * m)).judge("k/2m").status == "correct"
    assert asking(k * m / 2).judge("1/2 k m").status == "correct"
    assert asking(k / (2 * m)).judge("k/2 m").mistake == "ambiguous-division"
    assert asking(sp.sin(k * m)).judge("sin k m").status == "correct"
    assert asking(k / 2).judge("0,5 k").status == "correct"
    assert asking(k / 3).judge("0.333 k").status == "unreadable"
    assert asking(k / 3).judge(1 / 3 * k).status == "correct"


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake", "words"),
    [
        ("rack-eom", "0 = 0", "trivial", "says nothing"),
        ("rack-eom", "sin(θ)^2 + cos(θ)^2 = 1", "trivial", "says nothing"),
        ("rack-eom", f"θ' ({RACK.replace('=', '-')}) = 0", "common-factor", "θ̇"),
        ("rack-eom", RACK.replace("b + ", ""), "missing-term", "shaft damping"),
        ("rack-eom", RACK.replace("b + c", "b - c"), "wrong-sign", "energy from nothing"),
        ("rack-eom", RACK.replace("m r^2", "m r"), "wrong-power", "power of r"),
        ("rack-eom", RACK.replace("k r", "0.5 k r"), "wrong-factor", "spring stiffness"),
        ("rack-eom", RACK.replace(" r^2", "/r^2"), "inverted-ratio", "upside down"),
        ("rack-eom", RACK + " + 1e-20 k r^2", "extra-term", "does not belong"),
        ("rack-eom", "(J_p + m) θ'' + 2 b θ' + k r^2 θ = τ", "dimension", "units"),
        ("rack-eom", "(2 J_p + m r^2) θ'' + 3 b θ' + k r^2 θ = τ", None, "rack damping"),
        ("rack-eom", RACK.replace("c r^2", "c r^2 (1 + m r^2/J_p)^3"), "limiting-case", "at zero"),
        ("hoist-eom", "(m + J/r^2) x'' + b/r^2 x' = τ/r + m g", "gravity-sign", "would rise"),
        ("rack-free-bodies", "J_p θ'' = τ - b θ' + F r; m x'' = F - c x' - k x", "third-law", ""),
        ("rack-free-bodies", "m x'' = F - c x' - k x", "missing-equation", "2"),
    ],
)
def test_the_mistake_is_named(exercise, answer, mistake, words):
    verdict = judge(exercise, answer)
    assert (verdict.status, verdict.mistake) == ("incorrect", mistake), verdict.message
    assert words in verdict.message
    assert judge(exercise, answer) == verdict


@pytest.mark.parametrize(
    "answer",
    [
        GAIN.replace("cos θ", "sqrt(1 - sin^2 θ)"),
        GAIN.replace("-r sin θ", "-r |sin θ|"),
        GAIN.replace("cos θ", "cos(asin(sin θ))"),
        "-r sin θ - r^2 sin(2θ)/(2 l)",
        GAIN + " + 1e-25 r",
        f"1.0000001 ({GAIN})",
    ],
)
def test_nearly_right_is_wrong(answer):
    assert judge("crank-gain", answer).status == "incorrect"


def test_general_diagnoses_serve_a_new_question():
    question = asking(sp.sqrt(k / m), k="N/m", m="kg")
    assert question.judge("k/m").mistake == "square-root"
    assert question.judge("sqrt(m/k)").mistake == "inverted-ratio"
    assert question.judge("sqrt(k/m)/(2 pi)").mistake == "hertz"
    matrix = asking(sp.Matrix([[k, 0], [m, k * m]]))
    assert matrix.judge("[[k, 0], [m, m k]]").status == "correct"
    assert matrix.judge([[k, 0], [m, k * m]]).status == "correct"
    assert "row 2, column 1" in matrix.judge(sp.Matrix([[k, 0], [-m, k * m]])).message


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (sp.sqrt(k) / sp.sqrt(m), sp.sqrt(k / m), True),
        (sp.sqrt(a) * sp.sqrt(z), sp.sqrt(a * z), True),
        (sp.sqrt(a / z) * sp.sqrt(z / a), 1, True),
        (0.1 * 3 * a, 0.3 * a, True),
        (math.pi * a, sp.pi * a, True),
        (sp.cosh(a) ** 2 - sp.sinh(a) ** 2, 1, True),
        (sp.sqrt(k**2 + 2 * k + 1), k + 1, True),
        (sp.sqrt(a**2), a, False),
        (sp.asin(sp.sin(a)), a, False),
        (sp.Max(a, -50), a, False),
        (a + 1e-20 * z, a, False),
        (sp.sin(a), a - a**3 / 6, False),
        (sp.Eq(2 * k, m), sp.Eq(m / k, 2), True),
        (sp.Eq(a**2 + z**2, 1), sp.Eq(2 * a**2, 2 - 2 * z**2), True),
        (sp.Eq(a, z), sp.Eq(a**2, z**2), False),
        (sp.Eq(a, z), sp.Eq(a, a), False),
        (sp.Eq(a, a), sp.Eq(z, z), False),
        ([sp.Eq(a + z, k), sp.Eq(a - z, m)], [sp.Eq(2 * z, k - m), sp.Eq(2 * a, k + m)], True),
        ([sp.Eq(a + z, k), sp.Eq(a - z, m)], [sp.Eq(a + z, k), sp.Eq(2 * a + 2 * z, 2 * k)], False),
        (sp.Matrix([a, z]), sp.Matrix([[a, z]]), False),
        (dynamicsymbols("x").diff(), sp.Symbol("x"), False),
    ],
    ids=str,
)
def test_equivalent(first, second, same):
    assert ck.equivalent(first, second) is same
    assert ck.equivalent(second, first) is same


PINT = pint.UnitRegistry()


@pytest.mark.parametrize(
    ("answer", "status", "mistake"),
    [
        *(
            (answer, "correct", None)
            for answer in [
                *("20 rad/s", "ω = 20,0 rad·s⁻¹", "2×10¹ 1/s", "sqrt(20/0.05) rad/sec"),
                *("3.183 Hz", "191 rpm", "1146 °/s", "0.02 rad/ms", "3.18 rev/s"),
                *((np.float32(20), "rad/s"), (sp.sqrt(400), "rad/s")),
                *(PINT("20 rad/s"), PINT("3.183 Hz"), 20 * sympy_units.rad / sympy_units.s),
            ]
        ),
        ("20 Hz", "incorrect", "hertz"),
        (PINT("20 Hz"), "incorrect", "hertz"),
        ("400 rad/s", "incorrect", "square-root"),
        ("20 m/s", "incorrect", "dimension"),
        (20, "unreadable", "missing-unit"),
        ("20,000 rad/s", "unreadable", "ambiguous-comma"),
        (float("nan"), "unreadable", None),
        ("20 m^9^9^9", "unreadable", None),
    ],
    ids=str,
)
def test_numbers_in_any_compatible_unit(answer, status, mistake):
    verdict = number(20, "rad/s").judge(answer)
    assert verdict.status == status, verdict.message
    assert verdict.mistake == mistake


def test_tolerance_is_relative_and_zero_needs_no_unit():
    assert number(1e-12, "m").judge("0.001 nm").status == "correct"
    assert number(1e-12, "m").judge("1e-9 m").mistake == "power-of-ten"
    assert number(1e-12, "m").judge(0).status == "incorrect"
    assert {number(0, "N m").judge(zero).status for zero in (0, "0", "0 Nm", "0.0 kN mm")} == {
        "correct"
    }
    assert number(0, "m").judge("1e-12 m").status == "incorrect"
    assert number(0.5, "rad").judge("28.65 rad").mistake == "degrees"
    assert number(0.01, "m").judge("10 mm/rev").status == "correct"
    assert number(20, "rad/s").judge("20 Hz").mistake == "hertz"
    assert {number(45, "").judge(ratio).status for ratio in (45, "45:1", "4500 %")} == {"correct"}


DOUBLE = FunctionQuestion(
    id="q",
    title="",
    text="",
    signature="f(y)",
    reference=lambda y: 2 * y,
    cases=[(np.array([1.0, 3]),)],
)


def in_place(y):
    y *= 2
    return y


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda y: y[5], "raises"),
        (sum, "shape"),
        (in_place, "changes-input"),
        (lambda y: -2 * y, "wrong-sign"),
    ],
)
def test_a_faulty_function_is_shown_its_failing_input(function, mistake):
    verdict = DOUBLE.judge(function)
    assert (verdict.status, verdict.mistake) == ("incorrect", mistake)
    assert "f([1, 3])" in verdict.message
    assert DOUBLE.judge(lambda y: [2 * y[0], 2 * y[1]]).status == "correct"


def test_an_endless_function_is_undecided_and_is_stopped(monkeypatch):
    monkeypatch.setattr(function_calls, "TIME_LIMIT", 0.2)
    running = []

    def endless(y):
        running.append(threading.current_thread())
        while True:
            time.sleep(0.001)

    assert DOUBLE.judge(endless).status == "undecided"
    running[0].join(10)
    assert not running[0].is_alive()


def nested(depth):
    expr = a
    for _ in range(depth):
        expr = sp.Add(sp.Mul(expr, expr, evaluate=False), 1, evaluate=False)
    return expr


@pytest.mark.parametrize(
    "make",
    [
        lambda: "9**9**9",
        lambda: "(r + l)^6000",
        lambda: "((9^99)^99)^99",
        lambda: "exp(exp(exp(exp(9))))",
        lambda: "1e999999",
        lambda: "(" * 500 + "r" + ")" * 500,
        lambda: "sin " * 300 + "r",
        lambda: "r+" * 5000 + "r",
        lambda: "__import__('os').getcwd()",
        lambda: (sp.Symbol("r") + 1) ** 6000,
        lambda: sp.Integral(sp.Symbol("r") ** sp.Symbol("r")),
        lambda: nested(40),
        lambda: object(),
    ],
)
def test_what_cannot_be_settled_is_never_incorrect(make):
    for exercise in ("crank-gain", "rack-eom", "actuator-frequency"):
        status = judge(exercise, make()).status
        assert status in ("undecided", "unreadable")


WORDS = r"""θ θ' θ'' r m k τ J_p 2 0 0.5 1e3 99 + - * / ^ = ( ) ( ) [ ] , ; | ' ² √ − { } \ d/dt
    sin sqrt exp ln abs atan2( diff( Eq( \frac .diff(t) t pi"""
PIECES = [*WORDS.split(), " ", "\n"]


def assert_no_crash(exercise, text):
    verdict = judge(exercise, text)
    assert "could not handle" not in verdict.message, text
    assert verdict.status != "correct", text


@pytest.mark.slow
def test_the_reader_survives_random_mathematics():
    rng = random.Random(0)
    for _ in range(2500):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 9)))
        assert_no_crash(rng.choice(["rack-eom", "crank-gain", "actuator-frequency"]), text)


@pytest.mark.slow
@settings(max_examples=300)
@given(st.text(max_size=30), st.sampled_from(["rack-eom", "actuator-frequency"]))
def test_the_reader_survives_any_text(text, exercise):
    assert_no_crash(exercise, text)


WORKING = [
    "J_p θ'' = τ - b θ' - F r",
    "m x'' = F - c x' - k x",
    "x = r θ",
    "F = m r θ'' + c r θ' + k r θ",
    "J_eq = J_p + m r^2",
    "J_eq θ'' + (b + c r^2) θ' + k r^2 θ = τ",
]


def test_working_is_followed_line_by_line():
    question = bank.find("rack-eom")[1]
    assert judge_working(question, "\n".join(WORKING)).status == "correct"
    assert judge_working(question, WORKING[:4]).mistake == "unfinished"
    for line, wrong in ((2, "m x'' = -F - c x' - k x"), (3, "x = θ/r"), (4, "F = m r θ'' + k r θ")):
        verdict = judge_working(question, [*WORKING[: line - 1], wrong, *WORKING[line:]])
        assert (verdict.status, verdict.line) == ("incorrect", line)
    steps = ["x = r cos θ + sqrt(l^2 - r^2 sin^2 θ)", f"x' = {GAIN}", "= -r sin θ (1 + r cos θ/l)"]
    assert judge_working(bank.find("crank-gain")[1], steps[:2]).status == "correct"
    assert judge_working(bank.find("crank-gain")[1], steps).line == 3


MAST = ["V = m g l cos θ/2 + k θ^2/2", "L = m l^2 θ'^2/6 - V"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("exercise", "lines", "status", "line", "words"),
    [
        # A question's own condition is not in the machine's model.
        ("mid-stroke-angle", ["x = l", "cos θ = r/(2l)"], "correct", None, "line 1 on trust"),
        (
            "mid-stroke-angle",
            ["x = l", "cos θ = r/l"],
            "incorrect",
            None,
            "taken on trust is wrong",
        ),
        (
            "steady-output-acceleration",
            ["v = f' θ̇", "0 = f' θ̈ + f'' θ̇^2", "θ̈ = -f'' θ̇^2/f'", "θ̈ = -f'' v^2/f'^3"],
            "correct",
            None,
            "lines 1 and 2 on trust",
        ),
        (
            "steady-output-acceleration",
            ["v = f' θ̇", "0 = f' θ̈ + f'' θ̇^2", "θ̈ = f'' θ̇^2/f'", "θ̈ = f'' v^2/f'^3"],
            "incorrect",
            3,
            "may also lie in lines 1 and 2",
        ),
        # Names of the student's own.
        ("frequency-from-sag", ["k δ = m g", "k/m = g/δ", "ω = sqrt(g/δ)"], "correct", None, ""),
        ("frequency-from-sag", ["k δ = m g", "k/m = δ/g"], "incorrect", 2, ""),
        (
            "hoist-eom",
            ["J θ'' = τ - b θ' - T r", "m x'' = T + m g"],
            "incorrect",
            2,
            "machine's forces",
        ),
        ("hoist-eom", ["m x'' = weight - m g"], "unreadable", 1, "symbol weight"),
        ("lift-eom", ["m x'' = F_2 - m g", "M x'' = M g - F_1"], "incorrect", None, "Every line"),
        ("lift-eom", ["m x'' = F_2 - m g", "M x'' = M g - F_2"], "incorrect", 2, ""),
        (
            "lift-coasting-tension",
            ["m a = T - m g", "a = (M - m) g/(J/r^2 + m + M)", "T = m (g + a)"],
            "correct",
            None,
            "",
        ),
        # Lagrange's steps, with primes for speeds.
        ("mast-eom", [*MAST, "∂L/∂θ = m g l sin θ/2 - k θ"], "incorrect", None, "Every line"),
        ("mast-eom", [*MAST, "dL/dθ' = m l^2 θ'/6"], "incorrect", 3, "factor"),
        (
            "mast-eom",
            [*MAST, "d/dt(∂L/∂θ̇) - ∂L/∂θ + b θ' = F l cos θ"],
            "correct",
            None,
            "Every line",
        ),
        (
            "gantry-lagrangian",
            [
                "x_2 = x + l sin θ",
                "y_2 = -l cos θ",
                "v^2 = x_2'^2 + y_2'^2",
                "L = m_1 x'^2/2 + m_2 v^2/2 - m_2 g y_2",
            ],
            "correct",
            None,
            "",
        ),
        (
            "wire-equations",
            ["m x'' = -2 a x λ", "x'' = -2 a x λ/m", "m y'' = λ - m g", "y'' = λ/m - g"],
            "correct",
            None,
            "",
        ),
        # The right value under a name that means something else is no answer.
        (
            "crane-sway-shape",
            ["(m_1 + m_2) x + m_2 l θ = 0", "θ/x = -m_2 l/(m_1 + m_2)"],
            "incorrect",
            2,
            "",
        ),
        ("wire-equations", ["y = a x^2", "m x'' = 2 a x λ"], "incorrect", 2, "sign"),
        # An approximation, and a constraint, are no mistakes.
        ("crank-gain", ["x ≈ r cos θ + l"], "incorrect", None, "line 1 on trust"),
        ("crank-gain", ["x = r cos θ + l", f"x' = {GAIN}"], "undecided", 1, "approximation"),
        ("wire-equations", ["y = a x^2"], "incorrect", None, "line 1 on trust"),
        ("crank-gain", [f"u_{i} r = l u_{i + 1}" for i in range(20)], "undecided", 12, "names"),
    ],
)
def test_working_beyond_the_known_physics_is_trusted_and_held_to(
    exercise, lines, status, line, words
):
    verdict = judge_working(bank.find(exercise)[1], lines)
    assert (verdict.status, verdict.line) == (status, line), verdict.message
    assert words in verdict.message


@pytest.mark.slow
def test_random_working_gets_a_verdict():
    rng = random.Random(11)
    names = ["x", "θ", "r", "m", "T", "a", "L", "x'", "θ''", "dL/dθ", "sqrt(a)", "sin θ", "0", "2"]

    def side():
        return " ".join(rng.choice(["+", "-", "*", "/"]) + rng.choice(names) for _ in range(2))[1:]

    for exercise in ("hoist-eom", "crank-gain", "wire-equations", "frequency-from-sag"):
        question = bank.find(exercise)[1]
        assert judge_working(question, ["", " "]).status == "unattempted"
        for _ in range(10):
            lines = [f"{rng.choice([*names, side()])} = {side()}" for _ in range(4)]
            verdict = judge_working(question, lines)
            assert verdict.status != "correct" and verdict.message, lines


BACK_FLANK = "J_1 θ_1'' = τ - ({0})/n; J_2 θ_2'' = {0}"
CLAMPED = "J_m θ_m'' = τ - b θ_m' + τ_c - (k ({}) + b_j θ_m'/n)/n"
SLEDGE = "(m + J/r^2) x'' = τ/r - m g sin α - (τ_c/r + μ m g cos α) sign(x')"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("back-flank-equations", BACK_FLANK.format("-k (|ψ| - δ)")),
        ("back-flank-equations", BACK_FLANK.format("k min(ψ + δ, 0)")),
        ("joint-clamped-motor", CLAMPED.format("|θ_m/n| - δ")),
        ("joint-clamped-motor", CLAMPED.format("ψ - δ")),
        ("sledge-winch-eom", SLEDGE),
        ("door-closer-step", "h <= 3.48 ms"),
        ("shunted-wagon-velocity", "0.66 m/s to the left"),
        ("force-balance", "5 ms⁻²"),
        ("force-balance", "5ms-2"),
        ("first-number", "14.3 rads^-1"),
        ("hoist-tension", "531 Newtons"),
        ("clock-daily-loss", "44.4 seconds per day"),
        ("wire-equations", "[m x'' = -2 a x λ, m y'' = λ - m g]"),
        ("slider-loop-jacobian", "G = [−r sinθ, −l sinα, −1; r cosθ, −l cosα, 0]"),
        ("read-a-block-diagram", "m x''(t) + c x'(t) + k x(t) = k u(t)"),
    ],
)
def test_right_answers_in_the_forms_that_students_type(exercise, answer):
    verdict = judge(exercise, answer)
    assert verdict.status == "correct", verdict.message


@pytest.mark.parametrize(
    ("exercise", "answer", "status", "words", "absent"),
    [
        ("first-demonstration", "m x'' = F - c x", "incorrect", "dots on x", "power"),
        ("restitution-by-ear", "t_1/t_r", "incorrect", "", "power"),
        ("geared-shaft-resonance", "sqrt(k/(J_1 + J_2))", "incorrect", "", "k = 0"),
        ("geared-shaft-resonance", "ω^2 = k/(n^2 J_1) + k/J_2", "unreadable", "root", "units"),
        ("steady-output-acceleration", "-f'' v θ̇/f'^2", "incorrect", "θ̇", "limiting"),
        ("frequency-from-sag", "sqrt(9.81/δ)", "unreadable", "Write g", "power"),
        ("damping-for-every-feed", "2 v (F_s - F_c)/v_s^2", "unreadable", "symbol v", "mean"),
        ("conveyor-motor-sizing", "1.075 N m", "incorrect", "friction", "gearbox"),
        ("offset-shortest-rod", "l >= r + a", "unreadable", "limit", "symbol"),
        ("hoist-tension", "531 N/day", "incorrect", "not a unit", "within"),
        ("where-the-block-stops", "22 mm to the left", "unreadable", "sign", "'to'"),
        ("two-sensor-stability-edge", {"k_p": "k"}, "unreadable", "list", "not a str"),
    ],
)
def test_feedback_does_not_mislead(exercise, answer, status, words, absent):
    verdict = judge(exercise, answer)
    assert verdict.status == status, verdict.message
    assert words in verdict.message and absent not in verdict.message, verdict.message


def test_check_hint_and_solution_display(capsys):
    exercise = ck.exercise("hoist-eom")
    assert "damped drum" in capsys.readouterr().out
    verdict = exercise.check("(m + J/r^2) x'' + b/r^2 x' = τ/r + m g")
    assert "Read as:" in capsys.readouterr().out
    assert "03-free-body-elimination.ipynb#A-rope-hoist" in verdict.link
    verdict.draw()
    exercise.hint()
    assert "Hint 2" not in capsys.readouterr().out
    exercise.hint()
    exercise.solution()
    shown = capsys.readouterr().out
    assert (
        "Hint 2 of 3" in shown and "drum_law" in shown and "lift" in shown and "sheave" not in shown
    )
    with pytest.raises(ck.CoursekitError, match="Did you mean 'hoist-eom'"):
        ck.exercise("hoist_eom")


PINION = "J_p θ'' = τ - b θ' - F r"


@pytest.mark.parametrize(
    ("exercise", "answer", "status"),
    [
        ("rack-free-bodies", [PINION, "m r θ'' = F - c r θ' - k r θ"], "correct"),
        ("rack-free-bodies", [PINION, "m x'' = F - c x' - k x", "x = r θ"], "correct"),
        ("rack-free-bodies", [PINION, "m θ'' = F - c θ' - k θ"], "incorrect"),
        ("rack-free-bodies", [PINION, "x = r θ"], "incorrect"),
        ("wire-equations", "m x'' = -2 a x lam; m y'' = lam - m g", "correct"),
        (
            "wire-equations",
            "m x'' = -2 a x λ; m y'' = λ - m g; y'' - 2 a x x'' = 2 a x'^2",
            "correct",
        ),
    ],
)
def test_an_answer_may_use_or_list_the_constraints(exercise, answer, status):
    assert judge(exercise, answer).status == status


def test_a_lone_e_is_eulers_number_where_the_answer_has_one():
    assert judge("damping-for-every-feed", "sqrt(2/e) (F_s - F_c)/v_s").status == "correct"
    assert judge("crank-gain", "e r").mistake == "unknown-symbol"


def test_the_entries_of_a_vector_may_be_named():
    a, b = sp.symbols("a b", positive=True)
    question = ExpressionQuestion(id="q", title="", text="", reference=sp.Matrix([a, a * b]))
    for answer in (
        ["Q_1 = a", "Q_2 = a b"],
        "Q_1 = a; Q_2 = b a",
        "Q_1 = a, Q_2 = a b",
        "Q = [a, a b]",
    ):
        assert question.judge(answer).status == "correct", answer
    assert "that entry" in question.judge(["a", "-a b"]).message


def test_working_may_hold_the_slope_of_an_unknown_function():
    assert ck.exercise("power-balance-proof").check_working(["tau = F f'"]).status == "correct"
