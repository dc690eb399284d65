"""What questions with a symbolic answer share: their symbols, and where those may lie."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import sympy as sp

from coursekit.checking.feedback.diagnosis import CLOSELY_ROUNDED, ROUNDED, VAGUE
from coursekit.checking.judging.equivalence import same_value
from coursekit.checking.judging.sample_points import Domain, known_domain
from coursekit.checking.questions.question import Question
from coursekit.checking.reading.answers import plain_coordinate, read
from coursekit.checking.reading.definitions import write_out
from coursekit.checking.reading.grammar import Chain, Reading
from coursekit.checking.reading.vocabulary import Vocabulary, collapsed, pretty, worked_out
from coursekit.checking.verdict import Unreadable, Verdict
from coursekit.errors import ModelError
from coursekit.modelling.model import Model
from coursekit.modelling.notation import latex, leaves, name_of, time_order
from coursekit.modelling.quantities import Variable

_VALUE_OF_G = r"(?<!g=)(?<!g = )\b9[.,]8"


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
        shorthand = [variable.symbol for variable in self.shorthand]
        known = Vocabulary([*(v.symbol for v in self.variables), *shorthand], shorthand=shorthand)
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
            self._refuse_other_meanings(chains)
            verdict = self._judge_reading(chains, answer, explain=first is None)
            verdict.assumed = chains.assumed
            first = verdict if first is None else first
            if verdict and chains.is_stretched:
                text = "It is not clear how much stands under a /. Put brackets round each divisor."
                return Verdict("unreadable", text, "ambiguous-division", first.reading)
            if verdict:
                return verdict
        assert first is not None
        if isinstance(answer, str) and "g" in self.described and re.search(_VALUE_OF_G, answer):
            raise Unreadable("Write g for the acceleration of gravity, and not its value.")
        if first.mistake == CLOSELY_ROUNDED and re.search(r"\d[.,]\d{3}", str(answer)):
            text = (
                "This is right to four figures. An exact form, such as 1/3 or sqrt(2), is better."
            )
            return replace(first, status="correct", message=text, mistake=None)
        if first.mistake in (ROUNDED, CLOSELY_ROUNDED):  # 0.333 for a third is no fault of physics
            return replace(first, status="unreadable", mistake=ROUNDED)
        # A bare J, read as J_p, may have stood for the sum of all the inertias.
        bare = next(
            filter(None, (re.fullmatch(r"(\w+) is \1_\w+", a) for a in first.assumed)), None
        )
        if bare and first.mistake in (*VAGUE, "missing-term"):
            raise self.vocabulary.unknown(bare[1])
        if first.status == "incorrect" and first.assumed and first.mistake in VAGUE:
            text = "As it is read below, this is not right, but the reading may be at fault. "
            text += "Write the result alone, in the question's own symbols."
            return replace(first, status="unreadable", message=text, mistake=None, draw=None)
        return first

    def _refuse_other_meanings(self, reading: Reading) -> None:
        """Refuse an answer in which a symbol has the question's meaning and another as well."""
        for variable, given in self.shorthand.items():
            theirs, ours = reading.restated.get(variable.symbol, given), self.own(given)[0]
            if theirs is not given and not same_value(theirs, ours, self.domain(theirs, ours)):
                raise Unreadable(
                    f"The question gives {pretty(variable.name)} another meaning. Use that one, "
                    "or choose a new letter."
                )

    def _judge_reading(self, chains: list[Chain], answer: Any, explain: bool) -> Verdict:
        raise NotImplementedError

    def read(self, answer: Any) -> Iterator[Reading]:
        """Yield the ways to read an answer, the plainest first."""
        return read(answer, self.vocabulary)

    def symbol_table(self) -> str:
        """Return the sentence that lists the symbols."""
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


def _has_rates(parts: Sequence[sp.Basic]) -> bool:
    return any(time_order(leaf) > 0 for part in parts for leaf in leaves(part))


def refuse_collapsed(question: SymbolicQuestion, answer: Any, parts: Sequence[sp.Basic]) -> None:
    """Refuse an answer whose derivatives vanished because a coordinate was a plain symbol."""
    lost_them = _has_rates(flat(question.reference)) and not _has_rates(parts)
    if lost_them and (name := plain_coordinate(answer, question.vocabulary)):
        raise collapsed(name)
