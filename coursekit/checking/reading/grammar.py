"""Read typed mathematics by recursive descent. Nothing is ever passed to `eval`.

text    = chain { (";" | "," | newline) chain }
chain   = sum { "=" sum }
sum     = product { ("+" | "-") product }
product = signed { ("*" | "/") signed | power }          a power alone is an implicit product
signed  = ("+" | "-") signed | power
power   = marked [ "^" signed ]
marked  = atom { prime | dot | ".diff" arguments }
atom    = number | name | function | "(" sum ")" | "[" row { ";" row } "]" | "|" sum "|"
row     = sum { "," sum }
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.checking.formula import MAX_POWER, Formula, OutOfReach, audit
from coursekit.checking.precision import NoValue
from coursekit.checking.reading.tokens import FUNCTIONS, Token, tokens
from coursekit.checking.reading.vocabulary import Vocabulary, differentiate, pretty
from coursekit.checking.verdict import Undecided, Unreadable
from coursekit.modelling.notation import is_leaf, leaves, name_of, t, time_order

MAX_NESTING, MAX_STACKED = 25, 6
Chain = list[Any]  # the sides of a = b = c; a side is an expression or a matrix
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_STARTERS = ("name", "function", "(", "{", "[")
_DOTS = {"\u0307": 1, "\u0308": 2, "dot": 1, "ddot": 2}


class Reading(list[Chain]):
    """One way to read an answer.

    Attributes
    ----------
    is_stretched
        Whether it takes "c/2 m" as c/(2m), which is too far-fetched to accept unasked.
    assumed
        What was taken for granted, such as "w is ω", for the student to see.
    restated
        What the answer itself says that the question's shorthand stands for.
    """

    def __init__(
        self, chains: Iterable[Chain], is_stretched: bool = False, assumed: Sequence[str] = ()
    ) -> None:
        super().__init__(chains)
        self.is_stretched, self.assumed = is_stretched, assumed
        self.restated: dict[sp.Expr, sp.Expr] = {}


def readings(text: str, vocabulary: Vocabulary) -> Iterator[Reading]:
    """Read tidied `text`: left to right, then with c/2m as c/(2m) and sin ω t as sin(ωt)."""
    stream = tokens(text, vocabulary)
    for token, following in pairwise(stream):
        if token.value is sp.E and following.kind != "^" and "e" not in vocabulary.table:
            raise vocabulary.unknown("e")
    for spaced in (False, True):
        parser = _Parser(stream, vocabulary, (), spaced)
        plain = parser.text()
        if "t" not in vocabulary.table and any(t in leaves(s) for sides in plain for s in sides):
            raise vocabulary.unknown("t")
        yield from () if spaced else [Reading(plain)]
        for count in range(len(doubtful := parser.doubtful[:4]), 0, -1):
            for grouped in combinations(doubtful, count):
                with suppress(Unreadable):
                    chains = _Parser(stream, vocabulary, grouped, spaced).text()
                    yield Reading(chains, spaced)


class _Parser:
    def __init__(
        self, stream: list[Token], vocabulary: Vocabulary, grouped: Collection[int], spaced: bool
    ) -> None:
        self.vocabulary = vocabulary
        self.stream, self.at, self.depth, self.open_bars = stream, 0, 0, 0
        self.grouped = grouped  # where a divisor or an argument takes in the product after it
        self.spaced = spaced  # whether a divisor does so across spaces
        self.doubtful: list[int] = []

    @property
    def next(self) -> Token:
        return self.stream[self.at]

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        self.at += 1
        return self.stream[self.at - 1]

    def stuck(self, wanted: str) -> Unreadable:
        last = self.stream[max(self.at - 8, 0) : self.at]
        before = "".join(" " * (not token.tight) + token.text[:24] for token in last).strip()
        found = self.next.text if self.next.kind == "end" else repr(self.next.text)
        return Unreadable(
            f"Expected {wanted} {f'after {before!r}' if before else 'first'}, but found {found}."
        )

    def text(self) -> list[Chain]:
        chains = []
        while not self.take("end"):
            if not self.take(";", ",", "\n"):
                chains.append(self.chain())
                if self.next.kind not in (";", ",", "\n", "end"):
                    raise self.stuck("an operator")
        if not chains:
            raise Unreadable("There is no mathematics in this.")
        return chains

    def chain(self) -> Chain:
        sides = [self.sum()]
        while self.take("="):
            sides.append(self.sum())
        return list(sides[0].args) if len(sides) == 1 and isinstance(sides[0], sp.Eq) else sides

    def sum(self) -> Any:
        terms = [self.product()]
        while True:
            if self.next.kind == "\n" and self.stream[self.at + 1].kind == "+":
                self.at += 1  # a long entry of a matrix, continued
            if not (sign := self.take("+", "-")):
                return terms[0] if len(terms) == 1 else sp.Add(*map(_scalar, terms))
            term = _scalar(self.product())
            terms.append(term if sign.kind == "+" else -term)

    def product(self) -> Any:
        factors = [self.signed()]
        while True:
            if self.take("*"):
                factors.append(self.signed())
            elif self.take("/"):
                factors.append(_reciprocal(self.divisor()))
            elif self.implicit():
                factors.append(self.power())
            elif len(factors) == 1:
                return factors[0]
            else:
                matrices = [factor for factor in factors if isinstance(factor, sp.MatrixBase)]
                scale = sp.Mul(
                    *(_scalar(f) for f in factors if not matrices or f is not matrices[0])
                )
                audit(scale)
                return matrices[0] * scale if matrices else scale

    def implicit(self) -> bool:
        if self.next.kind == "number":
            return self.stream[self.at - 1].kind in (")", "}", "]")
        return self.next.kind in _STARTERS or (self.next.kind == "|" and not self.open_bars)

    def divisor(self) -> sp.Expr:
        slash, divisor = self.at, _scalar(self.signed())
        if self.implicit() and (self.next.tight or self.spaced):
            self.doubtful.append(slash)
        while slash in self.grouped and self.implicit() and (self.next.tight or self.spaced):
            divisor *= _scalar(self.power())
        return divisor

    def signed(self) -> Any:
        negative = False
        while sign := self.take("+", "-", "\n"):
            negative ^= sign.kind == "-"
        return -1 * _matrix_or_scalar(self.power()) if negative else self.power()

    def power(self) -> Any:
        base = self.nested(self.marked)
        return _raised(_scalar(base), _scalar(self.nested(self.signed))) if self.take("^") else base

    def marked(self) -> Any:
        result = self.atom()
        while True:
            self.skip_own_argument(result)
            if isinstance(result, sp.MatrixBase) and self.take("'"):
                result = result.T
            elif self.take("'"):
                named = result.expr if isinstance(result, sp.Derivative) else result
                result = _derivative(
                    result, named.args[0] if isinstance(named, AppliedUndef) else t
                )
            elif dots := self.take("\u0307", "\u0308"):
                result = _derivative(result, t, _DOTS[dots.kind])
            elif self.take(".diff"):
                result = _derivative(result, *self.arguments())
            else:
                return result

    def skip_own_argument(self, quantity: Any) -> None:
        """Pass over the "(t)" of x(t) and the "(θ)" of f′(θ), which are not products."""
        ahead = self.stream[self.at : self.at + 3]
        if [token.kind for token in ahead] != ["(", "name", ")"] or not is_leaf(quantity):
            return
        named = quantity.expr if isinstance(quantity, sp.Derivative) else quantity
        moves = isinstance(named, AppliedUndef) or named.name in ("tau", "F")
        is_timeless = "t" not in self.vocabulary.table  # so u(t) cannot be a product
        if ahead[1].value in named.args or (ahead[1].value == t and (moves or is_timeless)):
            self.at += 3

    def atom(self) -> Any:
        if token := self.take("number", "name"):
            return token.value
        if token := self.take("function"):
            return self.call(token.text)
        if self.take("|"):
            self.open_bars += 1
            inside = _scalar(self.sum())
            self.open_bars -= 1
            if not self.take("|"):
                raise self.stuck("a closing |")
            return _applied(sp.Abs, inside)
        if self.next.kind not in _CLOSERS:
            raise self.stuck("a number, a symbol or a bracket")
        entries = self.arguments()
        if len(entries) == 1:
            return entries[0]
        rows = [list(e) if isinstance(e, sp.MatrixBase) else [_scalar(e)] for e in entries]
        if len(set(map(len, rows))) > 1:
            raise Unreadable("Every row of a matrix needs the same number of entries.")
        return sp.ImmutableMatrix(rows)

    def arguments(self) -> list[Any]:
        if not (opener := self.take(*_CLOSERS)):
            raise self.stuck("an opening bracket")
        bars, self.open_bars = self.open_bars, 0
        rows = [self.row()]
        while opener.kind == "[" and self.take(";"):
            rows.append(self.row())
        entries = rows[0] if len(rows) == 1 else [sp.Matrix(list(map(_scalar, r))) for r in rows]
        if not self.take(_CLOSERS[opener.kind]):
            raise self.stuck(f"a closing {_CLOSERS[opener.kind]}")
        self.open_bars = bars
        return entries

    def row(self) -> list[Any]:
        entries: list[Any] = []
        while not entries or self.take(","):
            entries.append(self.sum())
            self.take("\n")
        return entries

    def call(self, name: str) -> Any:
        if name == "ddt":
            return _derivative(self.bracketed_or_bare()[0], t)
        if name in _DOTS:
            if not is_leaf(dotted := _scalar(self.nested(self.atom))):
                raise Unreadable("Put a dot over one symbol, with any power outside it.")
            return _derivative(dotted, t, _DOTS[name])
        if name in ("frac", "root"):
            first, second = (_scalar(self.nested(self.atom)) for _ in range(2))
            return (
                first * _reciprocal(second)
                if name == "frac"
                else _raised(second, _reciprocal(first))
            )
        exponent = sp.S.One
        if self.take("^"):  # sin²θ, and sin⁻¹ for arcsin
            exponent = (-1 if self.take("-") else 1) * _scalar(self.nested(self.atom))
            if exponent == -1 and "arc" + name in FUNCTIONS:
                name, exponent = "arc" + name, sp.S.One
        arguments = self.bracketed_or_bare()
        if name == "Matrix":
            return arguments[0]
        if name in ("diff", "Derivative"):
            return self.slope(*arguments)
        pairs = ("Eq", "Rational", "atan2", "arctan2", "min", "Min", "max", "Max")
        if len(arguments) != (wanted := 2 if name in pairs else 1):
            raise Unreadable(f"{name} takes {wanted} argument{'s' * (wanted > 1)}.")
        arguments = [_scalar(argument) for argument in arguments]
        if name == "Eq":
            return sp.Eq(*arguments, evaluate=False)
        if name == "Rational":
            return arguments[0] * _reciprocal(arguments[1])
        if name == "sqrt":
            return _raised(arguments[0], exponent / 2)
        return _raised(_applied(FUNCTIONS[name], *arguments), exponent)

    def slope(self, expr: Any, *variables: Any) -> sp.Expr:
        """Return a derivative, looking inside a defined name that hides the variable."""
        if variables and is_leaf(variable := variables[0]) and not _scalar(expr).has(variable):
            meaning = self.vocabulary.written_out(expr)
            if meaning.has(variable):
                return _derivative(meaning, *variables)
            if meaning != expr and meaning.has(t):  # a coordinate that a Lagrangian lacks
                return sp.S.Zero
        return _derivative(expr, *variables)

    def nested(self, rule: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Undecided(f"More than {MAX_NESTING} levels of nesting are too deep to check.")
        result = rule()
        self.depth -= 1
        return result

    def bracketed_or_bare(self) -> list[Any]:
        """Read "(θ)", or the bare argument of sin 2θ or cos ωt, which ends with the angle."""
        if self.next.kind in _CLOSERS:
            return self.arguments()
        argument = last = _scalar(self.power())
        while self.next.kind == "name" and not last.has(t):
            if not (last.is_Number or self.next.tight or self.at in self.grouped):
                self.doubtful.append(self.at)
                break
            argument *= (last := _scalar(self.power()))
        return [argument]


def _scalar(value: Any) -> sp.Expr:
    if isinstance(value, sp.MatrixBase) or not isinstance(value, sp.Expr):
        raise Unreadable("A list or an equation stands where a single quantity should.")
    return value


def _matrix_or_scalar(value: Any) -> Any:
    return value if isinstance(value, sp.MatrixBase) else _scalar(value)


def _reciprocal(value: Any) -> sp.Expr:
    if _scalar(value) == 0:
        raise Unreadable("This divides by zero.")
    return 1 / value


def _bounded(expr: sp.Expr) -> sp.Expr:
    """Refuse what SymPy itself might choke on later: towers of functions, and huge constants."""

    def height(node: sp.Expr) -> int:
        stacks = isinstance(node, sp.Function) or (node.is_Pow and not node.exp.is_Integer)
        return 0 if is_leaf(node) else stacks + max(map(height, node.args), default=0)

    audit(expr)
    if height(expr) > MAX_STACKED:
        raise Undecided(f"More than {MAX_STACKED} functions inside one another are not checked.")
    if not leaves(expr):
        try:
            Formula(expr)({})
        except OutOfReach:
            raise Undecided("A number in this is too large to check.") from None
        except NoValue:
            raise Unreadable("Part of this is not a real number.") from None
    return expr


def _applied(function: Any, *arguments: sp.Expr) -> sp.Expr:
    return _bounded(function(*arguments, evaluate=False))


def _raised(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    limit = 300 if base == 10 else MAX_POWER
    if exponent.is_Rational and max(abs(exponent), exponent.q / 10) > limit:
        raise Undecided(f"Powers above {MAX_POWER}, and such long fractions, are not checked.")
    if exponent.is_Integer:
        return _bounded(base**exponent)
    # Left unevaluated, since SymPy would try to factorise a large number under a root.
    return _bounded(sp.Pow(base, exponent, evaluate=False))


def _derivative(expr: Any, *variables: Any) -> sp.Expr:
    """Return expr.diff(*variables), where a number repeats the variable before it."""
    expr = _scalar(expr)
    steps: list[sp.Expr] = []
    for variable in variables or (t,):
        for part in variable if isinstance(variable, sp.MatrixBase) else [sp.sympify(variable)]:
            if steps and part.is_Integer and 0 < part < 10:
                steps += steps[-1:] * (int(part) - 1)
            elif is_leaf(part):
                steps.append(part)
            else:
                raise Unreadable("A derivative must be taken with respect to a symbol.")
    if max(map(time_order, leaves(expr)), default=0) + len(steps) > 4:
        raise Undecided("Derivatives of so high an order are not checked.")
    for variable in steps:
        if not expr.has(variable):
            name = pretty(name_of(expr))[:40]
            raise Unreadable(
                f"In this question {name} takes no prime or dot. "
                f"The answer can be written without its change with {pretty(name_of(variable))}."
            )
        expr = differentiate(expr, variable)
    return expr
