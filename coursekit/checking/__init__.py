"""Exercises that check themselves: reading an answer, judging it, and saying what went wrong.

Students need only `coursekit.exercise`. The names here are for writing new questions.
"""

from coursekit.checking.algebraic import EquationQuestion, ExpressionQuestion
from coursekit.checking.choice import ChoiceQuestion, Option
from coursekit.checking.functions import FunctionQuestion
from coursekit.checking.numeric import NumberQuestion
from coursekit.checking.question import Mistake
from coursekit.checking.verdict import Verdict

__all__ = [
    "ChoiceQuestion",
    "EquationQuestion",
    "ExpressionQuestion",
    "FunctionQuestion",
    "Mistake",
    "NumberQuestion",
    "Option",
    "Verdict",
]
