"""What questions with a symbolic answer share: their symbols, and reading an answer in them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.checking.domain import Domain, known_domain
from coursekit.checking.formula import audit
from coursekit.checking.grammar import Chain, Stretched, readings
from coursekit.checking.question import Question
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.checking.vocabulary import Vocabulary, key_of, worked_out
from coursekit.errors import ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.notation import is_leaf, latex, leaves, name_of, t, time_order
from coursekit.modelling.quantities import Variable

MAX_ENTRIES = 100


@dataclass(kw_only=True, eq=False, repr=False)
class SymbolicQuestion(Question):
    """A question whose answer is written in symbols.

    Parameters
    ----------
    reference
        The right answer, in SymPy.
    model
        Where the symbols, their units and the requirements on them come from.
    symbols
        What the answer may use: names from the model in one string, or a list of names and
        `Variable` objects. By default, the symbols of the reference.
    shorthand
        Further symbols that the answer may use, with what each stands for.
    assume
        Inequalities that hold, beyond the model's own, such as ``zeta < 1``.
    """

    reference: Any
    model: Model | None = None
    symbols: str | Sequence[str | Variable] = ()
    shorthand: Mapping[Variable, sp.Expr] = field(default_factory=dict)
    assume: Sequence[sp.Basic] = ()

    @cached_property
    def variables(self) -> list[Variable]:
        """The quantities that an answer may use, shorthand aside."""
        listed = self.symbols.split() if isinstance(self.symbols, str) else list(self.symbols)
        known = self.model.variables if self.model else {}
        used = {leaf for part in flat(self.reference) for leaf in leaves(worked_out(part))}
        found = {name_of(s): Variable(s) for s in Vocabulary.gathered(used).symbols} | known
        chosen = listed or sorted(Vocabulary.gathered(used).names)
        if missing := [s for s in chosen if isinstance(s, str) and s not in found]:
            raise ModelError(f"{self.id}: give {missing[0]} as a Variable, or a model that has it.")
        return [found[s] if isinstance(s, str) else s for s in chosen]

    @cached_property
    def described(self) -> dict[str, Variable]:
        """Every quantity by name, derivatives included."""
        found = {}
        for variable in self.variables:
            found[variable.name] = variable
            if time_order(variable.symbol) == 0:
                found |= {rate.name: rate for rate in map(variable.rate, (1, 2))}
        return found

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The spellings that an answer may use."""
        known = Vocabulary(variable.symbol for variable in [*self.variables, *self.shorthand])
        if any(part.has(sp.exp, sp.E) for part in flat(self.reference)):
            known.table.setdefault("e", sp.E)  # elsewhere a lone e is more likely a slip
        return known

    def domain(self, *parts: sp.Basic) -> Domain:
        """Return the physical domain of the question's quantities and any others in `parts`."""
        conditions = [*self.assume, *(r.condition for r in getattr(self.model, "requirements", ()))]
        used = {leaf for part in parts for leaf in leaves(part)} | self._foreseen
        return known_domain(frozenset(v.symbol for v in self.variables) | used, tuple(conditions))

    @cached_property
    def _foreseen(self) -> set[sp.Expr]:
        """The quantities in the known mistakes, which may include rates that the answer lacks."""
        parts = [part for mistake in self.mistakes for part in flat(mistake.answer)]
        rates = [part for part in parts if part.has(sp.Derivative)]
        return {leaf for part in self.own(rates) for leaf in leaves(part)}

    def own(self, thing: Any) -> list[sp.Basic]:
        """Return the parts of the author's reference or mistake, in the question's symbols."""
        return [self.expanded(self.vocabulary.adopt(worked_out(part))) for part in flat(thing)]

    def expanded(self, expr: sp.Basic) -> sp.Basic:
        """Write out the shorthand."""
        return write_out(expr, {v.symbol: value for v, value in self.shorthand.items()})

    def _judge(self, answer: Any) -> Verdict:
        first = None
        for chains in self.read(answer):
            verdict = self._judge_reading(chains, answer, explain=first is None)
            first = verdict if first is None else first
            if verdict and isinstance(chains, Stretched):
                text = "It is not clear how much stands under a /. Put brackets round each divisor."
                return Verdict("unreadable", text, "ambiguous-division", first.reading)
            if verdict:
                return verdict
        assert first is not None
        if isinstance(answer, str) and re.search(r"\b9[.,]8", answer) and "g" in self.described:
            raise Unreadable("Write g for the acceleration of gravity, and not its value.")
        return first

    def _judge_reading(self, chains: list[Chain], answer: Any, explain: bool) -> Verdict:
        raise NotImplementedError

    def read(self, answer: Any) -> Iterator[list[Chain]]:
        """Yield the ways to read an answer, the plainest first."""
        yield from read(answer, self.vocabulary)

    def _symbol_table(self) -> str:
        entries = []
        for variable in [*self.variables, *self.shorthand]:
            meaning = f" = {latex(self.shorthand[variable])}" if variable in self.shorthand else ""
            words = f", {variable.description}" if variable.description else ""
            entries.append(f"${latex(variable.symbol)}{meaning}$ (`{variable.name}`{words})")
        return f"Symbols: {', '.join(entries)}."


def flat(thing: Any) -> list[sp.Basic]:
    """Return the entries of a list or a matrix, or the thing alone."""
    listed = thing if isinstance(thing, list | tuple | sp.MatrixBase) else [thing]
    return [sp.sympify(part, strict=True) for part in listed]


def write_out(expr: sp.Basic, meanings: Mapping[sp.Expr, sp.Expr]) -> sp.Basic:
    """Replace named quantities, and their derivatives, by what they stand for."""
    swaps = {}
    for leaf in leaves(expr):
        if isinstance(leaf, sp.Derivative) and leaf.expr in meanings:
            swaps[leaf] = meanings[leaf.expr].diff(*leaf.variables)
        elif leaf in meanings:
            swaps[leaf] = meanings[leaf]
        elif leaf.args and meanings and leaf.has(*meanings):
            swaps[leaf] = leaf  # f(θ) stays whole where θ is written out
    if isinstance(expr, sp.Eq):
        return sp.Eq(expr.lhs.xreplace(swaps), expr.rhs.xreplace(swaps), evaluate=False)
    return expr.xreplace(swaps)


def read(answer: Any, vocabulary: Vocabulary) -> Iterator[list[Chain]]:
    """Yield the readings of text, of a SymPy object, or of a list of either."""
    if isinstance(answer, list | tuple | set) and all(isinstance(part, str) for part in answer):
        answer = ";".join(answer)
    if isinstance(answer, str):
        for chains in readings(answer, vocabulary):
            if "t" not in vocabulary.table and any(
                t in leaves(side) for chain in chains for side in chain
            ):
                raise vocabulary.unknown("t")
            yield chains
    elif isinstance(answer, dict):  # as sympy.solve returns
        if any(isinstance(part, str) for pair in answer.items() for part in pair):
            raise Unreadable(
                "Give the entries as a list, in the order asked for, not a dictionary."
            )
        yield [[_side(key, vocabulary), _side(value, vocabulary)] for key, value in answer.items()]
    elif isinstance(answer, list | tuple | set) and not any(
        isinstance(p, list | tuple) for p in answer
    ):
        _few(len(answer))
        yield [chain for part in answer for chain in next(read(part, vocabulary))]
    elif isinstance(answer, sp.Eq):
        yield [[_side(answer.lhs, vocabulary), _side(answer.rhs, vocabulary)]]
    elif answer is sp.true or answer is sp.false:
        yield [[sp.S.Zero, sp.S.Zero if answer else sp.S.One]]
    else:
        yield [[_side(answer, vocabulary)]]


def _few(count: int) -> None:
    if count > MAX_ENTRIES:
        raise Unreadable(f"This has more than {MAX_ENTRIES} entries, which no answer here needs.")


def _side(thing: Any, vocabulary: Vocabulary) -> Any:
    if isinstance(thing, bool | np.bool_):
        raise Unreadable(
            f"Python has turned this into {thing}, because == compares at once. "
            "Write an equation as sp.Eq(left, right), or as text in quotes.",
            "double-equals",
        )
    if isinstance(thing, sp.MatrixExpr) and not isinstance(thing, sp.MatrixBase):
        thing = thing.as_explicit()
    if isinstance(thing, sp.MatrixBase | np.ndarray):
        thing = thing.tolist()
    if isinstance(thing, list | tuple):
        rows = [row if isinstance(row, list | tuple) else [row] for row in thing]
        _few(sum(map(len, rows)))
        if len(set(map(len, rows))) != 1:
            raise Unreadable("Every row of a matrix needs the same number of entries.")
        return sp.ImmutableMatrix([[next(read(e, vocabulary))[0][-1] for e in row] for row in rows])
    if not isinstance(thing, sp.Expr | Real):
        raise Unreadable(
            f"Give a SymPy expression or text in quotes, not a {type(thing).__name__}."
        )
    expr = sp.sympify(thing, strict=True)
    audit(expr)
    if expr.has(sp.nan, sp.zoo):
        raise Unreadable("This holds NaN or a division by zero.")
    return vocabulary.adopt(worked_out(expr))


_LABEL = re.compile(r"\s*((?:[\w\\{}'′″/^²\u0307\u0308]|\(\w+\)|(?<=d) )+)\s*=(?!=)")


def split_label(answer: Any) -> tuple[str | None, Any]:
    """Separate the name on the left of "J_eq = ..." from the rest."""
    if isinstance(answer, str) and (found := _LABEL.match(answer)):
        return found[1], answer[found.end() :]
    if isinstance(answer, sp.Eq) and is_leaf(answer.lhs):
        return name_of(answer.lhs), answer.rhs
    return None, answer


def is_new_name(side: Any, vocabulary: Vocabulary) -> bool:
    """Tell whether one side of an equation is only a label, such as J_eq, and not a quantity."""
    text = name_of(side) if isinstance(side, sp.Basic) and is_leaf(side) else side
    if not isinstance(text, str) or not _LABEL.fullmatch(f"{text}="):
        return False
    try:
        next(read(text, vocabulary))
    except Unreadable:
        return True
    return False


def plain_coordinate(answer: Any, vocabulary: Vocabulary) -> str | None:
    """Name a coordinate that a student's SymPy answer never made a function of time."""
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(part, sp.Basic) for part in parts):
        return None
    theirs = {leaf for part in parts for leaf in leaves(part)}
    if any(isinstance(leaf, AppliedUndef | sp.Derivative) for leaf in theirs):
        return None
    moving = [name_of(s) for s in vocabulary.symbols if time_order(s) == 0]
    used = {key_of(name_of(leaf)) for leaf in theirs}
    return next((name for name in moving if key_of(name) in used), moving[0] if moving else None)
