"""What a check concludes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from coursekit.display import ShownOnce, literal, shell, show_markdown
from coursekit.errors import CoursekitError

Status = Literal["correct", "incorrect", "unattempted", "unreadable", "undecided"]
FOLLOWS_THROUGH = "follow-through"
_HEADINGS = {
    "correct": "✅ **Correct.**",
    "incorrect": "❌ **Not yet.**",
    "unattempted": "⬜ **Unattempted.**",
    "unreadable": "✏️ **Unreadable.**",
    "undecided": "❔ **Undecided.**",
}


@dataclass
class Verdict(ShownOnce):
    """The outcome of a check.

    Attributes
    ----------
    status
        "correct", "incorrect", "unattempted", "unreadable" or "undecided".
    message
        The feedback, in plain text.
    mistake
        A short id where the mistake is recognised, else None.
    reading
        How the answer was read, in LaTeX.
    assumed
        What the reading took for granted, such as "w is ω", in plain text.
    line
        After `check_working`, the number of the first line at fault.
    credit
        The share of the marks that an incorrect answer still earns.
    """

    status: Status
    message: str = ""
    mistake: str | None = None
    reading: str = field(default="", repr=False)
    line: int | None = field(default=None, repr=False)
    link: str = field(default="", repr=False)
    draw: Callable[[], None] | None = field(default=None, repr=False, compare=False)
    assumed: Sequence[str] = field(default=(), repr=False)
    credit: float = field(default=0.0, repr=False)

    def __bool__(self) -> bool:
        return self.status == "correct"

    def _show(self) -> None:
        heading, message = _HEADINGS[self.status], self.message
        if self.mistake == FOLLOWS_THROUGH:
            heading = "☑️ **Follows through.**"
        elif self.credit:
            message += f" As it stands, this earns {self.credit:.0%} of the marks."
        parts = [f"{heading} {literal(message)} {self.link}".strip()]
        plain = f"{self.status}: {message}"
        if self.reading:
            assumed = f", assuming that {'; '.join(self.assumed)}." if self.assumed else ""
            parts.append(rf"Read as: $\displaystyle {self.reading}${literal(assumed)}")
            plain += f"\nRead as: {self.reading}{assumed}"
        show_markdown("\n\n".join(parts), plain)
        if self.draw and shell():
            self.draw()


class Unreadable(CoursekitError):
    """The answer is not yet something that can be right or wrong."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


class Undecided(CoursekitError):
    """The answer cannot be settled within the checker's limits."""
