"""Exercises that check themselves: reading an answer, judging it, and saying what went wrong.

Students need only `coursekit.exercise`. The names here are for writing new questions.
"""

from coursekit.checking.exercise import Exercise
from coursekit.checking.questions.choice import ChoiceQuestion, Option
from coursekit.checking.questions.diagram import DiagramQuestion
from coursekit.checking.questions.equation import EquationQuestion
from coursekit.checking.questions.expression import ExpressionQuestion
from coursekit.checking.questions.free_bodies import FreeBodyQuestion
from coursekit.checking.questions.function import FunctionQuestion
from coursekit.checking.questions.number import NumberQuestion
from coursekit.checking.questions.problem import Problem
from coursekit.checking.questions.question import Mistake
from coursekit.checking.questions.written import WrittenQuestion
from coursekit.checking.verdict import Verdict

__all__ = [
    "ChoiceQuestion",
    "DiagramQuestion",
    "EquationQuestion",
    "Exercise",
    "ExpressionQuestion",
    "FreeBodyQuestion",
    "FunctionQuestion",
    "Mistake",
    "NumberQuestion",
    "Option",
    "Problem",
    "Verdict",
    "WrittenQuestion",
]
