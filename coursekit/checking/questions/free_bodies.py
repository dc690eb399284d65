"""Questions that ask for Newton's laws, in the terms of the student's own diagram."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from coursekit.checking.judging.equivalence import same_value
from coursekit.checking.questions.diagram import DiagramQuestion
from coursekit.checking.questions.equation import (
    EquationQuestion,
    ask_for_equations,
    equation_rows,
    typeset_rows,
)
from coursekit.checking.questions.question import Question
from coursekit.checking.reading.grammar import Chain
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.modelling.layout import Action, Arrow
from coursekit.modelling.newton import FreeBody, Law
from coursekit.modelling.notation import latex, leaves, name_of, time_order
from coursekit.modelling.quantities import Variable
from coursekit.modelling.vectors import Vector

if TYPE_CHECKING:
    from coursekit.checking.diagrams.mechanics import Labelled


@dataclass(kw_only=True, eq=False, repr=False)
class _Laws(EquationQuestion):
    """The laws that the motion needs. Those `aside`, which only give reactions, may be added."""

    aside: Mapping[sp.Expr, sp.Expr] = field(default_factory=dict)

    def needed(self, chains: Sequence[Chain]) -> list[sp.Expr]:
        """Return an answer's residuals, without those that only give a reaction, and rightly."""
        aside = {self.own(force)[0]: self.own(value)[0] for force, value in self.aside.items()}
        found = []
        for left, right in equation_rows(list(chains)):
            plain = (residual := self.expanded(left - right)).xreplace(aside)
            if plain == residual or not same_value(plain, sp.S.Zero, self.domain(plain, residual)):
                found.append(plain)
        return found

    def _judge_reading(self, chains: list[Chain], answer: Any, explain: bool) -> Verdict:
        needed = [[residual, sp.S.Zero] for residual in self.needed(chains)]
        is_plain = len(needed) == len(equation_rows(chains)) and not self.aside
        verdict = super()._judge_reading(
            chains if is_plain or not needed else needed, answer, explain
        )
        verdict.reading, verdict.draw = typeset_rows(equation_rows(chains)), None
        return verdict


@dataclass(kw_only=True, eq=False, repr=False)
class FreeBodyQuestion(Question):
    """A problem's part that asks for Newton's law for each body of an earlier diagram.

    Parameters
    ----------
    diagram
        That earlier part. For the other fields see `Question`.
    """

    diagram: DiagramQuestion

    @cached_property
    def laws(self) -> _Laws:
        """The question as it stands with the reference's own diagram."""
        return self._in_true_terms([])

    @property
    def reference(self) -> Any:
        """The equations, with the reference's names for the forces."""
        return self.laws.reference

    def _judge(self, answer: Any) -> Verdict:
        return self.laws.judge(answer)

    def _drawn(self, earlier: Mapping[str, Any]) -> tuple[list["Labelled"], bool]:
        """Return the student's arrows, and whether they are right."""
        with suppress(KeyError, Unreadable, Undecided):
            arrows, judgement = self.diagram.judgement(earlier[self.diagram.id])
            return arrows, not judgement.faults
        return [], False

    def after(self, earlier: Mapping[str, Any]) -> _Laws:
        """Return the true equations, with the student's names and, if all are right, their signs."""
        arrows, is_right = self._drawn(earlier)
        return (
            self._from(arrows) if is_right else self._in_true_terms(arrows) if arrows else self.laws
        )

    def following(self, earlier: Mapping[str, Any]) -> Iterator[tuple[Sequence[str], Question]]:
        """Yield the equations of a faulty diagram, if it has most of what belongs there."""
        arrows, is_right = self._drawn(earlier)
        paired = [each for each in arrows if each.pair and not each.pair.is_optional]
        bodies = {each.drawn.body for each in arrows}
        is_whole = 2 * len(paired) > len(self.diagram.names) and len(bodies) == len(
            self.diagram.board
        )
        if is_whole and not is_right and not any(each.is_inertial for each in arrows):
            yield [self.diagram.id], self._from(arrows)

    def _in_true_terms(self, theirs: Sequence["Labelled"]) -> _Laws:
        """Return the equations of the right diagram, with such of the student's names as fit."""
        true, _ = self.diagram.judgement(self.diagram.reference)
        names: dict[str, str] = {}
        for mine in true:
            for each in theirs:
                is_free = each.name not in {
                    *names.values(),
                    *(t.name for t in true if t.name != mine.name),
                }
                if mine.name and each.name and each.pair is mine.pair and is_free:
                    names.setdefault(mine.name, each.name)
        for mine in true:
            mine.name = names.get(mine.name, mine.name)
        return self._from(true, also=theirs, is_either_way=True)

    def _from(
        self,
        arrows: Sequence["Labelled"],
        also: Sequence["Labelled"] = (),
        is_either_way: bool = False,
    ) -> _Laws:
        """Apply Newton's laws to exactly these arrows."""
        model, sizes = self.diagram.model, self.diagram.sizes
        names: dict[str, Variable] = {}
        shorthand, loads = {}, []
        for each in [*also, *arrows]:
            unit = "N m" if each.drawn.sense else "N"
            names |= (
                {each.name: Variable(sp.Symbol(each.name, real=True), unit)} if each.name else {}
            )
        for each in arrows:
            size = names[each.name].symbol if each.name else each.size
            if each.name and each.pair and not each.pair.is_unknown and each.pair.arrow.size != 0:
                size = shorthand[names[each.name]] = each.pair.arrow.size * each.pair.scale
            loads.append(
                Arrow(
                    "drive",
                    "",
                    sizes.own(size)[0] if each.size is not None else size,
                    [self._action(each)],
                )
            )
        moving, still = list[Law](), list[Law]()
        for body in self.diagram.cut.bodies:
            free = FreeBody(body.body, model.assembly.layout, loads)
            for law in (law for law in free.laws if law.residual != 0):
                has_inertia = any(time_order(leaf) == 2 for leaf in leaves(law.equation.lhs))
                is_needed = law in free.governing and (has_inertia or len(free.governing) == 1)
                (moving if is_needed else still).append(law)
        forces = [variable for variable in names.values() if variable not in shorthand]
        used = {leaf for law in moving for leaf in leaves(law.residual)}
        held = [force.symbol for force in forces if force.symbol not in used]
        residuals = [law.residual for law in still if law.residual.has(*held)]
        solved = sp.solve(residuals, held, dict=True, simplify=False) if residuals else []
        return _Laws(
            id=self.id,
            title=self.title,
            text=self.text,
            section=self.section,
            reference=[law.equation for law in moving],
            symbols=[*sizes.variables, *forces],
            assume=[each.condition for each in model.requirements],
            shorthand=shorthand,
            either_way=[force.name for force in forces if force.symbol in used] * is_either_way,
            constraints={**model.follows, **self.ties(arrows)},
            aside=solved[0] if solved else {},
            part_marks=True,
        )

    def ties(self, arrows: Sequence["Labelled"]) -> dict[sp.Expr, sp.Expr]:
        """Return what a force's second name equals, as F_21 does F_12 or a thread's torque its thrust."""
        first: dict[int, sp.Expr] = {}
        ties = {}
        for each in sorted(arrows, key=lambda each: bool(each.drawn.sense)):
            if (
                each.name
                and each.pair
                and each.pair.is_unknown
                and (sign := each.agrees(each.pair))
            ):
                own, factor = sp.Symbol(each.name, real=True), sign * each.pair.scale
                if (
                    value := first.setdefault(id(each.pair.arrow), own / factor) * factor
                ) != own and not value.has(own):
                    ties[own] = value
        return ties

    def _action(self, arrow: "Labelled") -> Action:
        """Return an arrow's action in symbols, so that it holds in every pose."""
        drawn, cut = arrow.drawn, self.diagram.cut
        body = next(each.body for each in cut.bodies if each.name == drawn.body)
        if drawn.sense:
            return Action.torque(body, drawn.sense)
        alike = [e for e in (arrow.pair, *cut.expected) if e and e.spot and e.body.body is body]
        direction = Vector.of(1, 0, sp.pi * sp.nsimplify(drawn.angle) / 180)
        for each in reversed(alike):
            assert each.action.direction
            along = each.action.direction * (1 / each.scale)
            turn = arrow.way / each.way
            if abs(turn.imag) < 0.105 and (each is arrow.pair or drawn.angle % 90):
                direction = along * round(turn.real)
            elif abs(turn.real) < 0.105 and drawn.angle % 90:
                direction = along.normal * round(turn.imag)
        return Action.force(body, direction, cut.spots[drawn.body][drawn.point].arm)

    def details(self) -> str:
        """Return the symbols, and how to answer."""
        used = {name_of(leaf) for equation in self.reference for leaf in leaves(equation)}
        forces = [
            f"${latex(sp.Symbol(name))}$ (`{name}`) for "
            + ("" if each.spot else "the torque of ")
            + each.source
            for name, each in {name: e for e, name in self.diagram.names.items()}.items()
            if each.is_unknown and name in used
        ]
        names = f" If you have checked no diagram, write {', '.join(forces)}." if forces else ""
        return (
            f"{self.diagram.sizes.symbol_table()} Use the names and the directions of your own "
            f"arrows.{names} *{ask_for_equations(len(self.reference))} "
            "You may add those that only give a support's reaction.*"
        )

    def stated_answer(self) -> str:
        """Return the reference."""
        return self.laws.stated_answer()
