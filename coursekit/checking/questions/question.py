"""What every kind of question has: its text, its hints, its known mistakes, and a judgement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.checking.verdict import Undecided, Unreadable, Verdict


@dataclass(frozen=True)
class Mistake:
    """A misconception that the author foresaw.

    Parameters
    ----------
    id
        A few words with hyphens, such as "gravity-sign".
    answer
        What it leads to, in the same form as the question's reference.
    message
        A sentence of physics in plain text, which does not give the answer away.
    section
        The lesson's heading to link to, if not the question's own.
    """

    id: str
    answer: Any
    message: str
    section: str = ""

    def verdict(self) -> Verdict:
        """Return the verdict on an answer that makes this mistake."""
        return Verdict("incorrect", self.message, self.id)


@dataclass(kw_only=True, eq=False, repr=False)
class Question:
    """The part that all questions share.

    Parameters
    ----------
    id
        Words with hyphens. Once released it never changes.
    title, text
        The question, in Markdown with maths between dollars.
    hints
        From a nudge to nearly the last step.
    level
        1 is a warm-up, 2 is standard, and 3 stretches a strong student.
    section
        The heading of the lesson's section that teaches this.
    mistakes
        The misconceptions to recognise.
    """

    id: str
    title: str
    text: str
    hints: Sequence[str] = ()
    level: int = 2
    section: str = ""
    mistakes: Sequence[Mistake] = ()

    def judge(self, answer: Any) -> Verdict:
        """Return the verdict on an answer, without displaying or recording it."""
        if is_blank(answer):
            return Verdict(
                "unattempted", "Replace the ... with your answer, and run the cell again."
            )
        try:
            return self._judge(answer)
        except Unreadable as error:
            return Verdict("unreadable", str(error), error.mistake)
        except Undecided as error:
            return Verdict("undecided", str(error))
        except Exception as error:  # the checker's own failure must never count against a student
            return Verdict(
                "undecided",
                f"The checker could not handle this ({type(error).__name__}). Try a simpler form.",
            )

    def _judge(self, answer: Any) -> Verdict:
        raise NotImplementedError

    def variant(self, student: str) -> "Question":
        """Return this question as one student gets it. Only numbers vary."""
        return self

    def details(self) -> str:
        """Return the Markdown that follows the text: what is given, and how to answer."""
        raise NotImplementedError

    def stated_answer(self) -> str:
        """Return the reference answer, in Markdown."""
        raise NotImplementedError

    def starter(self) -> tuple[str, str]:
        """Return the code for a blank answer, and the name to pass to `check`."""
        return "answer = ...", "answer"

    def __repr__(self) -> str:
        return f"<question {self.id}>"


def is_blank(answer: Any) -> bool:
    """Tell whether an answer is still the worksheet's placeholder."""
    if isinstance(answer, str):
        return not answer.strip(" \t\r\n.…")
    if isinstance(answer, list | tuple):
        return (
            not answer
            or any(part is ... for part in answer)
            or all(part is None for part in answer)
        )
    return answer is None or answer is ...
