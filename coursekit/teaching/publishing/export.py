"""Write a model as a stand-alone program in another language."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count, product
from typing import Any

import sympy as sp
from jinja2 import Environment, PackageLoader, StrictUndefined
from sympy.printing.jscode import JavascriptCodePrinter

from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.model import Model
from coursekit.modelling.notation import name_of, t
from coursekit.modelling.quantities import Variable
from coursekit.modelling.signals import Polyline, Signal
from coursekit.simulation.compiled import compiled
from coursekit.simulation.integrate import segments, simulate

STEPS = 20_000
_RESERVED = {*keyword.kwlist, *dir(sp.functions)} - {"beta", "gamma", "zeta"} | set(
    "t y start pi math Math std pow dydt rates piece solution state times auto bool boolean byte "  # noqa: SIM905
    "case catch char const default delete do double end final float function int long native new "
    "load otherwise private public short signed static switch this throw union until void".split()
)


class _JavaPrinter(JavascriptCodePrinter):  # type: ignore[misc]
    """Java shares JavaScript's Math, but divides whole numbers as whole numbers."""

    def _print_Rational(self, expr: sp.Rational) -> str:
        return f"{expr.p}.0/{expr.q}.0"

    def _print_Integer(self, expr: sp.Integer) -> str:
        return f"{expr.p}" if abs(expr.p) < 2**31 else f"{expr.p}.0"

    def _print_sign(self, expr: sp.Expr) -> str:
        return f"Math.signum({self._print(expr.args[0])})"


@dataclass(frozen=True)
class _Language:
    code: Callable[[sp.Expr], str]
    choice: str  # the value `after` if this stretch starts at or after the time `at`
    underscores: bool = True


_PI = {sp.pi: sp.Symbol("pi")}  # M_PI is not standard C++
_LANGUAGES = {
    "python": _Language(sp.pycode, "({after} if start >= {at} else {before})"),
    "cpp": _Language(lambda e: sp.cxxcode(e.xreplace(_PI)), "(start >= {at} ? {after} : {before})"),
    "java": _Language(lambda e: _JavaPrinter().doprint(e), "(start >= {at} ? {after} : {before})"),
    "matlab": _Language(sp.octave_code, "((start >= {at})*({after}) + (start < {at})*({before}))"),
    "wolfram": _Language(sp.mathematica_code, "If[t >= {at}, {after}, {before}]", False),
}


def export(
    model: Model,
    language: str,
    t_end: float,
    values: Mapping[Any, Any] | None = None,
    initial: Mapping[Any, float] | None = None,
) -> str:
    """Return the source of a program that simulates the model and prints the motion as CSV.

    Parameters
    ----------
    model, t_end, values, initial
        As for `simulate`. The model must be smooth and have no constraint multipliers, and
        each input must be a number or a signal.
    language
        "python", "cpp" or "java", which use RK4; "matlab", which uses ode45 and also runs in
        Octave; or "wolfram", which uses NDSolve.
    """
    if language not in _LANGUAGES:
        raise ModelError(unknown_name("language", language, _LANGUAGES))
    code, target = compiled(model), _LANGUAGES[language]
    if model.constraints:
        raise ModelError("A model with constraints cannot be exported. Use minimal coordinates.")
    if model.switched:
        raise ModelError(
            "Only a smooth model can be exported, not one that sticks or makes contact."
        )
    chosen = model.resolve(values)
    for name, value in chosen.items():
        if not isinstance(value, float | Signal) or isinstance(value, Polyline):
            raise ModelError(
                f"{name} is a Python function or a table. To export it, use a signal such as step."
            )
    run = simulate(model, t_end, values, initial, rtol=1e-6, samples=101, audit=False)

    taken = set(_RESERVED)

    def fresh(name: str) -> sp.Symbol:
        return sp.Symbol(_identifier(name, taken, target.underscores), real=True)

    speeds = [q.rate() for q in model.coordinates]
    states = [*model.coordinates, *speeds, *model.states]
    named = {v.name: fresh(v.name) for v in [*states, *model.parameters]}
    swaps = {code.plain(v.symbol): named[v.name] for v in [*states, *model.parameters]}
    swaps[code.plain(t)] = t
    accelerations = [fresh(name_of(q.diff(t, 2))) for q in model.q]
    lines = _solution(code.mass.xreplace(swaps), code.forcing.xreplace(swaps), accelerations, fresh)
    further = [
        (fresh(f"{s.name}_dot"), code.plain(rate).xreplace(swaps))
        for s, rate in model.states.items()
    ]
    lines += further

    def text(expr: Any) -> str:
        try:
            written = " ".join(target.code(sp.sympify(expr)).split())
        except NotImplementedError:
            raise ModelError(f"{expr!s:.80} cannot be written in {language}.") from None
        return re.sub(r"\.([*/^])", r"\1", written) if language == "matlab" else written

    def number(value: float) -> str:
        return repr(float(value)).replace("e", "*^" if language == "wolfram" else "e")

    def formula(value: Any) -> str:
        if not isinstance(value, Signal):
            return number(value)
        shapes = [
            number(value.size * float(p)) if p.is_number else f"{number(value.size)}*({text(p)})"
            for p in value.pieces
        ]
        written = shapes[0]
        for at, shape in zip(value.breaks, shapes[1:], strict=True):
            written = target.choice.format(at=number(at), after=shape, before=written)
        return written

    environment = Environment(
        loader=PackageLoader("coursekit.teaching.publishing"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{language}.jinja").render(
        title=_comment(model.name),
        states=[(str(named[v.name]), number(run[v.name][0])) for v in states],
        parameters=[
            (str(named[p.name]), formula(chosen[p.name]), _about(p)) for p in model.parameters
        ],
        lines=[(str(symbol), text(expr)) for symbol, expr in lines],
        rates=[
            str(each) for each in (*(named[v.name] for v in speeds), *accelerations, *dict(further))
        ],
        edges=[number(0), *(number(stop) for _, stop, _ in segments(chosen.values(), run.t))],
        step=number(float(f"{run.t[-1] / STEPS:.3g}")),
    )


def _identifier(name: str, taken: set[str], underscores: bool) -> str:
    """Return an unused name that every language accepts, and mark it as taken."""
    letters = (c if c.isascii() else unicodedata.name(c, "x").split()[-1].lower() for c in name)
    word = re.sub(r"\W", "", "".join(letters))
    word = word if word[:1].isalpha() else f"p{word}"
    if not underscores:  # in Wolfram, _ makes a pattern and the capitals belong to the system
        head, *tails = word.split("_")
        word = "".join([f"p{head}" if head[0].isupper() else head, *map(str.capitalize, tails)])
    word = next(w for n in count(1) if (w := word if n == 1 else f"{word}{n}") not in taken)
    taken.add(word)
    return word


def _comment(text: str) -> str:
    """Keep only what can neither end a comment nor start an escape in any of the languages."""
    return re.sub(r"[^A-Za-z0-9 ,./^+-]+", " ", text).strip()


def _about(variable: Variable) -> str:
    return _comment(", ".join(filter(None, [variable.description, variable.unit]))) or "parameter"


def _solution(
    mass: sp.Matrix,
    forcing: sp.Matrix,
    unknowns: list[sp.Symbol],
    fresh: Callable[[str], sp.Symbol],
) -> list[tuple[sp.Symbol, sp.Expr]]:
    """Return assignments that solve mass·a = forcing by Gaussian elimination, written out.

    A mass matrix is positive definite, so no pivoting is needed.
    """
    n = len(unknowns)
    shared, entries = sp.cse([*mass, *forcing], symbols=(fresh(f"w{i}") for i in count(1)))
    lines = list(shared)

    def assign(name: str, expr: sp.Expr) -> sp.Expr:
        if expr != 0:
            lines.append((fresh(name), expr))
        return lines[-1][0] if expr != 0 else expr

    def label(i: int, j: int) -> str:
        if n == 1:
            return ["inertia", "load"][j]
        return f"load_{i + 1}" if j == n else f"inertia_{i + 1}{j + 1}"

    rows = [[*entries[i * n : (i + 1) * n], entries[n * n + i]] for i in range(n)]
    rows = [
        [assign(label(i, j), entry) for j, entry in enumerate(row)] for i, row in enumerate(rows)
    ]
    for pivot, i in product(range(n), repeat=2):
        if i > pivot and rows[i][pivot] != 0:
            ratio = rows[i][pivot] / rows[pivot][pivot]
            for j in range(pivot + 1, n + 1):
                rows[i][j] = assign(f"{label(i, j)}_reduced", rows[i][j] - ratio * rows[pivot][j])
    for i in reversed(range(n)):
        known = sum(rows[i][j] * unknowns[j] for j in range(i + 1, n))
        lines.append((unknowns[i], (rows[i][n] - known) / rows[i][i]))
    return lines
