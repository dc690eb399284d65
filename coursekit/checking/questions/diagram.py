"""Questions that ask for a free-body diagram."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from coursekit.checking.diagrams.board import Drawn, Panel, as_line, read_line
from coursekit.checking.judging.equivalence import same_value
from coursekit.checking.questions.expression import ExpressionQuestion
from coursekit.checking.questions.question import Question
from coursekit.checking.reading.definitions import write_out
from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.display import Picture, publish
from coursekit.modelling.notation import latex, leaves, name_of, time_order

if TYPE_CHECKING:  # they load matplotlib and SciPy, which most questions can do without
    from coursekit.checking.diagrams.cut_free import CutFree, Expected
    from coursekit.checking.diagrams.mechanics import Fault, Judgement, Labelled

STARTER = ('diagram = ""  # run this cell, draw, and run it again', "diagram")
MAX_FAULTS = 3
_NAME = re.compile(r"[^\W\d_](?:\w{0,15})")
_INERTIAL = re.compile(
    r"-? ?([mM]\w{0,3}[ *·]*a(_?\w)?|[JI]\w{0,3}[ *·]*(α|alpha)(_?\w)?|[Ii]nertia\w*( force)?)"
)
_GREEK = {"τ": "tau", "λ": "lambda", "μ": "mu"}


@dataclass(kw_only=True, eq=False, repr=False)
class DiagramQuestion(Question):
    """Asks for free-body diagrams. The answer and all the feedback follow from the machine.

    Parameters
    ----------
    model
        A `Mechanism`. It is also the figure, unless another is given.
    bodies
        The names of the bodies to cut free; by default all. For the other fields see `Question`.
    """

    model: Any
    bodies: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.bodies = [self.bodies] if isinstance(self.bodies, str) else self.bodies
        if self.figure is None and "." not in self.id:
            self.figure = self.model

    @cached_property
    def cut(self) -> "CutFree":
        """The bodies, and the forces that belong on them."""
        from coursekit.checking.diagrams.cut_free import CutFree

        return CutFree(self.model, self.bodies, self.pose)

    @cached_property
    def board(self) -> list[Panel]:
        """What the student draws on."""
        return self.cut.board()

    @cached_property
    def sizes(self) -> ExpressionQuestion:
        """A question that knows the symbols in which a load's size may be written."""
        variables = [*self.model.assembly.layout.coordinates.values(), *self.model.parameters]
        loads = [each.size for each in self.model.assembly.applied if each.kind != "friction"]
        return ExpressionQuestion(
            id=self.id,
            title="",
            text="",
            model=self.model,
            reference=[0, *loads],
            symbols=variables,
        )

    def _size(self, label: str) -> sp.Expr | None:
        """Return the known size that a label states. A guess at a spelling makes it a name instead."""
        with suppress(Unreadable, Undecided, ValueError):
            ((*_, size),) = reading = next(self.sizes.read(label))
            if isinstance(size, sp.Expr) and not (reading.assumed and _NAME.fullmatch(label)):
                return size
        return None

    def labelled(self, drawn: Drawn) -> "Labelled":
        """Read an arrow's label."""
        from coursekit.checking.diagrams.mechanics import Labelled

        label, size = drawn.label, self._size(drawn.label)
        name = re.sub(r"[{}\\]", "", "".join(_GREEK.get(letter, letter) for letter in label))
        if size is not None and any(time_order(leaf) > 1 for leaf in leaves(size)):
            return Labelled(drawn, is_inertial=True)
        if _INERTIAL.fullmatch(label) and size is None:
            return Labelled(drawn, is_inertial=True)
        loads = [self.sizes.own(load.size)[0] for load in self.model.assembly.applied]
        if size is not None and size.is_Atom and not any(size in (s, -s) for s in loads):
            raise Unreadable(
                f"{label} already has a meaning here, and it is not a force or a torque. Label a "
                "known load with its whole size, and give an unknown one a new name."
            )
        if size is not None:
            return Labelled(drawn, size=size)
        if re.fullmatch(r"[mM]_?\d? ?\*? ?g", label):  # the weight, where the model has no gravity
            return Labelled(drawn, name=re.sub(r"[ *]", "", label))
        if not _NAME.fullmatch(name):
            what = (
                "has no label" if label == "?" else f"has the label {label}, which cannot be read"
            )
            raise Unreadable(
                f"An arrow on the {drawn.body} {what}. Label a known load with its size, in the "
                "question's symbols. Give an unknown force a name, such as N or F_1."
            )
        return Labelled(drawn, name=name)

    def judgement(self, answer: Any) -> tuple[list["Labelled"], "Judgement"]:
        """Return an answer's arrows, each paired with the force that it stands for, and its faults."""
        from coursekit.checking.diagrams.mechanics import Judgement

        rules = {self.sizes.own(q)[0]: self.sizes.own(f)[0] for q, f in self.model.follows.items()}

        @cache
        def ratio(theirs: sp.Expr, ours: sp.Expr) -> int:
            a, b = write_out(theirs, rules), write_out(self.sizes.own(ours)[0], rules)
            if set(map(name_of, leaves(a))).isdisjoint(map(name_of, leaves(b))) and leaves(b):
                return 0
            return next((s for s in (1, -1) if same_value(a, s * b, self.sizes.domain(a, b))), 0)

        arrows = [self.labelled(drawn) for drawn in read_line(answer, self.board)]
        return arrows, Judgement(arrows, self.cut, ratio)

    def _judge(self, answer: Any) -> Verdict:
        arrows, judgement = self.judgement(answer)
        faults = judgement.faults[:MAX_FAULTS]
        verdict = Verdict("correct", "Everything that acts is there, and nothing else.")
        if faults:
            told = [f"({number}) {fault.message}" for number, fault in enumerate(faults, start=1)]
            more = ["There is more after that."] * (len(judgement.faults) > MAX_FAULTS)
            verdict = Verdict("incorrect", " ".join(told + more), faults[0].slip)
        verdict.draw = lambda: publish(*self._picture(arrows, faults).bundle())
        return verdict

    def _picture(self, arrows: Sequence["Labelled"], faults: Sequence["Fault"] = ()) -> Picture:
        from coursekit.checking.diagrams.picture import picture_of

        typeset = {
            each.drawn.label: f"${latex(sp.Symbol(each.name) if each.size is None else each.size)}$"
            for each in arrows
            if each.size is not None or re.fullmatch(r"[A-Za-z]+(_?[A-Za-z0-9]+)?", each.name)
        }
        return picture_of(self.board, [each.drawn for each in arrows], faults, typeset)

    @cached_property
    def names(self) -> Mapping["Expected", str]:
        """The label of each arrow in the reference."""

        def label(each: "Expected") -> str:
            if each.is_unknown:  # a screw's thread gives a torque as well as its force
                is_other = not each.spot and any(a.direction for a in each.arrow.actions)
                return f"tau_{each.arrow.source.name}" if is_other else each.arrow.name
            size = each.arrow.size * each.scale
            plain = size.xreplace({leaf: sp.Symbol(_typed(leaf)) for leaf in leaves(size)})
            text = str(plain).replace("**", "^").replace("*", " ")
            return re.sub(r"^g (\w+)$", r"\1 g", text)

        return {each: label(each) for each in self.cut.expected if not each.is_optional}

    @cached_property
    def reference(self) -> str:
        """A right answer."""
        return as_line([self.cut.drawn(each, label) for each, label in self.names.items()])

    @cached_property
    def answer_picture(self) -> Picture:
        """The reference, drawn."""
        return self._picture(self.judgement(self.reference)[0])

    def details(self) -> str:
        """Return the points, and how to answer."""
        lines = []
        for panel in self.board:
            points = "; ".join(f"${name}$, {what}" for name, (*_, what) in panel["points"].items())
            slants = self.cut.slants(panel["name"]).items()
            lying = "".join(f" {what.capitalize()} lies at {angle}°." for what, angle in slants)
            lines.append(f"- The {panel['name']} has the points {points}.{lying}")
        has_gravity = any(each.kind == "weight" for each in self.model.assembly.applied)
        example = f"{self.board[0]['name']}: N up at {next(iter(self.board[0]['points']))}, M ccw"
        advice = "" if has_gravity or "weights" in self.text else "Leave the weights out. "
        if any("°" in line for line in lines):
            advice += "Angles count anticlockwise from the right, and a direction may be one, as in `30°`. "
        return "\n".join(lines) + (
            f"\n\n{advice}Label a known load with its size, "
            "and give each unknown one a name of your own. *Answer by drawing, or with a line of "
            f'text in the form `"{example}"`.*'
        )

    def stated_answer(self) -> str:
        """Return the reference."""
        return f"`{self.reference}`"

    def starter(self) -> tuple[str, str]:
        """Return an empty diagram."""
        return STARTER


def _typed(leaf: sp.Expr) -> str:
    order = max(time_order(leaf), 0)
    return name_of(leaf.expr if order else leaf) + "'" * order
