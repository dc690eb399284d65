"""What the lines of a derivation may take for granted.

That is the machine's own physics, where the question has a model, and whatever earlier lines have
said about quantities that the answer does not depend on: "x = l" at mid-stroke, or the value of a
tension that the student has named. Such a line cannot be checked, but later ones must agree with it.
"""

from functools import cached_property
from itertools import permutations, product

import sympy as sp

from coursekit.checking.judging.equivalence import follows, same_value
from coursekit.checking.judging.sample_points import System
from coursekit.checking.questions.equation import EquationQuestion
from coursekit.checking.questions.symbolic import SymbolicQuestion
from coursekit.checking.reading.definitions import MAX_NAMES, bounded, write_out
from coursekit.checking.verdict import Undecided
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Model
from coursekit.modelling.notation import leaves, name_of, t, time_order

Swaps = dict[sp.Expr, sp.Expr]


class KnownPhysics:
    """The known physics and the trusted lines, for one question.

    Attributes
    ----------
    symbols
        The quantities that a line may use.
    model, motion
        The machine, if the question is about it as it stands, and its equation of motion.
    facts
        The machine's other coordinates and its constraint forces, in its free coordinate.
    drawings
        The ways of naming and drawing those forces that fit the lines so far.
    """

    def __init__(self, question: SymbolicQuestion) -> None:
        self.question = question
        self.symbols = list(question.vocabulary.symbols)
        self.facts: Swaps = {}
        self.drawings: list[Swaps] = [{}]
        self.invented: set[sp.Expr] = set()
        self.motion: list[sp.Expr] = []
        self._dropped: Swaps = {}  # parameters that this question leaves out of the machine
        self._trusted: list[sp.Expr] = []
        self._solutions: dict[tuple[sp.Expr, ...], list[Swaps]] = {}  # of those, for each drawing
        self.model: Model | None = None
        model = question.model
        # A symbol that the model lacks means that the question is about a changed machine.
        if model and {variable.name for variable in question.variables} <= model.variables.keys():
            self.model = model
            self._learn(model)

    def _learn(self, model: Model) -> None:
        names, q = self.question.vocabulary.names, model.q[0]
        absent = [p.symbol for p in model.parameters if p.name not in names]
        self._dropped = {symbol: sp.S.Zero for symbol in absent if not symbol.is_positive}
        if not isinstance(model, Mechanism) or len(model.q) > 1:
            return
        self.motion = model.residuals
        self.symbols += [] if name_of(q) in names else [q]
        for variable, value in model.outputs.items():
            if time_order(variable.symbol) > 0:
                continue
            symbol = variable.symbol
            if variable.name not in names:
                # Where the gain varies, x′ means dx/dθ, as it does in the lessons.
                varies = time_order(symbol) == 0 and value.diff(q).has(q)
                self.symbols.append(symbol := sp.Function(variable.name)(q) if varies else symbol)
            self.facts[symbol] = value
        forces = [contact.symbol for contact in model.contacts]
        is_named = len(forces) > 3 or any(name_of(force) in names for force in forces)
        self.drawings = [
            dict(zip(forces, signed, strict=True))
            for order in ([forces] if is_named else permutations(forces))
            for signed in product(*([force, -force] for force in order))
        ]

    def invent(self, name: str) -> None:
        """Let the lines use a quantity that the question does not list."""
        if len(self.invented) == MAX_NAMES:
            raise Undecided(f"More than {MAX_NAMES} new names are too many to follow.")
        known = {p.name: p.symbol for p in getattr(self.question.model, "parameters", ())}
        symbol = t if name == "t" else known.get(name) or sp.Function(name, positive=True)(t)
        if self._dropped.pop(symbol, None) is not None:
            self._solutions.clear()
        self.symbols.append(symbol)
        self.invented.add(symbol)

    @cached_property
    def is_complete(self) -> bool:
        """Whether the known physics gives the answer, so that no right line can go against it."""
        return (
            isinstance(self.question, EquationQuestion)
            and bool(self.facts)
            and all(self._follows(residual, {}) for residual in self.question.residuals)
        )

    def is_own(self, expr: sp.Expr) -> bool:
        """Tell whether `expr` uses only the symbols that an answer may."""
        question = self.question
        own = {*question.described, *map(name_of, question.vocabulary.table.values())}
        return set(map(name_of, leaves(expr))) <= own - {v.name for v in question.shorthand}

    def holds(self, residual: sp.Expr) -> bool:
        """Tell whether `residual` must be zero. A force stays as it is first drawn."""

        def stands(drawing: Swaps) -> bool:
            if isinstance(self.question, EquationQuestion) and self.is_own(residual):
                return self.is_zero(residual.xreplace(drawing), self.question.residuals)
            return self._follows(residual, drawing)

        standing = list(filter(stands, self.drawings))
        self.drawings = standing or self.drawings
        return bool(standing)

    def trust(self, residual: sp.Expr) -> bool:
        """Take a line on trust, unless it would restrict the quantities that the question gives."""
        if is_free := bool(self._open(self.reduced(residual))):
            if len(self._trusted) == MAX_NAMES:
                raise Undecided(f"More than {MAX_NAMES} lines cannot be taken on trust.")
            self._trusted.append(residual)
        return is_free

    def holds_only_at_rest(self, residual: sp.Expr) -> bool:
        """Tell whether a line could be true only if its one free quantity were zero."""
        free = self._open(reduced := self.reduced(residual))
        return len(free) == 1 and self.is_zero(_replaced(reduced, {free[0]: sp.S.Zero}), [])

    def fixes(self, expr: sp.Expr) -> bool:
        """Tell whether the trusted lines have any bearing on `expr`."""
        return bool(self.reduced(expr) != self.on_machine(expr.xreplace(self.drawings[0])))

    def reduced(self, expr: sp.Expr, drawing: Swaps | None = None) -> sp.Expr:
        """Write out in `expr` all that the facts and the trusted lines determine."""
        drawing = self.drawings[0] if drawing is None else drawing
        solutions = self._solutions.setdefault(tuple(drawing.values()), [])
        for line in self._trusted[len(solutions) :]:
            solutions.append(
                self._solved(_applied(self.on_machine(line.xreplace(drawing)), solutions))
            )
        return _applied(self.on_machine(expr.xreplace(drawing)), solutions)

    def without_invented(self, expr: sp.Expr) -> sp.Expr:
        """Return `expr` with none of the student's own names, if they all cancel."""
        reduced = self.reduced(expr)
        left = sorted(filter(self.is_invented, leaves(reduced)), key=str)
        filled = _replaced(reduced, {leaf: sp.Integer(i) for i, leaf in enumerate(left, start=2)})
        return filled if self.is_zero(reduced - filled, []) else expr

    def is_invented(self, leaf: sp.Expr) -> bool:
        """Tell one of the student's own quantities, or its rate."""
        return getattr(leaf, "expr", leaf) in self.invented

    def on_machine(self, expr: sp.Expr) -> sp.Expr:
        """Write `expr` in the machine's free coordinate."""
        return write_out(expr, self.facts).xreplace(self._dropped)

    def _open(self, expr: sp.Expr) -> list[sp.Expr]:
        """Return the quantities in `expr` that a line is free to fix, the student's own first."""
        own = set(filter(self.is_invented, leaves(expr)))
        others = set()
        if not isinstance(self.question, EquationQuestion):
            answer = map(self.on_machine, self.question.own(self.question.reference))
            others = leaves(expr) - own - set().union(*map(leaves, answer))
        return sorted(own | others, key=lambda leaf: (leaf in others, -time_order(leaf), str(leaf)))

    def _solved(self, residual: sp.Expr) -> Swaps:
        """Solve for an open quantity in which `residual` is linear, if there is one."""
        unknown = sp.Dummy()
        for leaf in self._open(residual):
            line = _replaced(residual, {leaf: unknown})
            if (slope := line.diff(unknown)) != 0 and not slope.has(unknown):
                return {leaf: -line.xreplace({unknown: 0}) / slope}
        return {}

    def _follows(self, residual: sp.Expr, drawing: Swaps) -> bool:
        motion = self.motion or getattr(self.question, "residuals", [])
        residual, *motion = (self.reduced(each, drawing) for each in [residual, *motion])
        return self.is_zero(residual, motion)

    def is_zero(self, residual: sp.Expr, equations: list[sp.Expr]) -> bool:
        """Tell whether `residual` is zero wherever the equations hold."""
        domain = self.question.domain(residual, *equations)
        if equations and (system := System(equations, domain)).unknowns:
            return follows(residual, system, strict=not self.invented)
        return same_value(residual, sp.S.Zero, domain, strict=not self.invented)


def _applied(expr: sp.Expr, solutions: list[Swaps]) -> sp.Expr:
    for values in solutions:
        if not values.keys().isdisjoint(leaves(expr)):
            expr = bounded(_replaced(expr, values))
    return expr


def _replaced(expr: sp.Expr, values: Swaps) -> sp.Expr:
    """Replace quantities but not their rates: x = l at one moment does not make ẋ zero."""
    return expr.xreplace({leaf: values.get(leaf, leaf) for leaf in leaves(expr)})
