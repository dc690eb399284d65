"""What stands in for a student's own machine until their id is known."""

from dataclasses import dataclass
from typing import Any

from coursekit.checking.questions.diagram import STARTER
from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Unreadable, Verdict


@dataclass(kw_only=True, eq=False, repr=False)
class Pending(Question):
    """A part of a problem whose machine is not chosen yet."""

    def _judge(self, answer: Any) -> Verdict:
        raise Unreadable("There is no machine without a student id.", "no-id")

    def details(self) -> str:
        """Return nothing, since all of it depends on the machine."""
        return ""

    def starter(self) -> tuple[str, str]:
        """Return the blank answer that the real part has."""
        return STARTER if self.id.endswith("diagrams") else super().starter()
