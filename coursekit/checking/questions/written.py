"""Questions that a person marks: an explanation, a plot, or a photo of a sketch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Verdict

BY_HAND = "This is marked by hand."
_HOW = {
    "text": "Answer in words, in the text cell below.",
    "plot": "Answer with a plot. Run its cell, and save the notebook with the plot showing.",
    "photo": "Answer with a photo of your sketch. Paste or drag it into the text cell below.",
}


@dataclass(kw_only=True, eq=False, repr=False)
class WrittenQuestion(Question):
    """Asks for something that no checker can judge.

    Parameters
    ----------
    rubric
        What earns marks, with the weight of each. The weights are scaled to the question's
        points, and a negative one takes marks off. Students see it only with their mark.
    form
        "text", "plot" or "photo".
    model_answer
        In Markdown, for the marker and the answer key. For the other fields see `Question`.
    """

    rubric: Mapping[str, float] = field(default_factory=dict)
    form: str = "text"
    model_answer: str = ""

    def _judge(self, answer: Any) -> Verdict:
        return Verdict("undecided", BY_HAND)

    def details(self) -> str:
        """Return how to answer."""
        return f"*{_HOW[self.form]}*"

    def stated_answer(self) -> str:
        """Return the model answer and the rubric."""
        items = "\n".join(f"- {text} ({weight:g})" for text, weight in self.rubric.items())
        return f"{self.model_answer}\n\n{items}".strip()
