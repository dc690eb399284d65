"""What every kind of question has: its text, its hints, its known mistakes, and a judgement."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any

from coursekit.checking.verdict import Undecided, Unreadable, Verdict
from coursekit.display import Picture
from coursekit.errors import CoursekitError
from coursekit.files import read_bytes

LEVELS = {1: "warm-up", 2: "standard", 3: "stretch"}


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
    credit
        The share of the marks, from 0 to 1, that it still earns if it is the only slip.
    """

    id: str
    answer: Any
    message: str
    section: str = ""
    credit: float = 0.0

    def verdict(self) -> Verdict:
        """Return the verdict on an answer that makes this mistake and no other."""
        return Verdict("incorrect", self.message, self.id, credit=self.credit)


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
    figure, pose
        What to show with it: a model, a `Scene`, a function that returns one, or the name of an
        image file. `pose` is as for `coursekit.draw`.
    setup
        Code that the answer needs, which goes above the blank answer.
    files
        The names of data files. They are put beside the student's notebook.
    gives
        In a `Problem`, the symbol by which later parts use this part's result.
    worked
        The worked solution in Markdown, or a function that returns it. The workbook's own stand
        in its solutions notebooks instead.
    replaced_by
        The id of a better twin, which has taken this one's place in the worksheet.
    """

    id: str
    title: str
    text: str
    hints: Sequence[str] = ()
    level: int = 2
    section: str = ""
    mistakes: Sequence[Mistake] = ()
    figure: Any = None
    pose: Mapping[str, float] | None = None
    setup: str = ""
    files: Sequence[str | Path] | Mapping[str, bytes] = ()
    gives: Any = None
    worked: str | Callable[[], str] = ""
    replaced_by: str = ""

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
        """Return this question as one student gets it."""
        return self

    @property
    def varies(self) -> bool:
        """Whether `variant` depends on the student."""
        return False

    def after(self, earlier: Mapping[str, Any]) -> "Question":
        """Return this part of a problem in the terms of a student's earlier answers, by label."""
        return self

    def following(self, earlier: Mapping[str, Any]) -> Iterator[tuple[Sequence[str], "Question"]]:
        """Yield this part as it follows from faulty earlier answers, with their labels."""
        yield from ()

    def result(self, answer: Any) -> Any:
        """Return the value that an answer, or else the reference, gives to later parts."""
        raise CoursekitError(f"{self.id}: only a number, an expression or an equation gives one.")

    def statement(self) -> str:
        """Return the whole question, in Markdown."""
        label = self.id.partition(".")[2]
        heading = f"**{self.title}** ({LEVELS[self.level]})"
        if label:
            heading = f"**({label}) {self.title}**" if self.title else f"**({label})**"
        return "\n\n".join(filter(None, [heading, dedent(self.text).strip(), self.details()]))

    @cached_property
    def picture(self) -> Picture | None:
        """The figure, drawn."""
        subject = self.figure() if callable(self.figure) else self.figure
        if subject is None or isinstance(subject, Picture):
            return subject
        if isinstance(subject, str | Path):
            try:
                return Picture.of_image(read_bytes(Path(subject)), f"Figure: {self.title}")
            except OSError:
                raise CoursekitError(f"{self.id}: save {subject} as PNG or JPEG.") from None
        from coursekit.drawing import figures, pictures  # a grader need not load matplotlib

        alt, drawn = pictures.still(subject, pose=self.pose)
        return figures.picture_from(drawn, alt)

    @property
    def answer_picture(self) -> Picture | None:
        """The reference, if it is a drawing."""
        return None

    def data_files(self) -> dict[str, bytes]:
        """Return the content of the data files, by name."""
        if isinstance(self.files, Mapping):
            return dict(self.files)
        return {Path(path).name: read_bytes(Path(path)) for path in self.files}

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
