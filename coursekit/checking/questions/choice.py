"""Multiple-choice questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Unreadable, Verdict

_FILLING = re.compile(
    r"\b(?:and|options?|choices?|answers?|statements?|the|my|is|are|it['’]?s|it|true|correct|holds?"
    r"|only|both|i (?:think|choose|pick|would say))\b|[\s,;:.()&+=]"
)


@dataclass(frozen=True)
class Option:
    """One choice: its Markdown, and in plain text why it is right or wrong."""

    text: str
    why: str
    correct: bool = False


@dataclass(kw_only=True, eq=False, repr=False)
class ChoiceQuestion(Question):
    """Asks for the letter of the right option, or the letters if several are right.

    Parameters
    ----------
    options
        In the order shown, which never changes. For the other fields see `Question`.
    """

    options: Sequence[Option]

    @property
    def lettered(self) -> dict[str, Option]:
        """The options by letter."""
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def reference(self) -> list[str]:
        """The right letters."""
        return [letter for letter, option in self.lettered.items() if option.correct]

    def read(self, answer: Any) -> set[str]:
        """Return the letters in an answer."""
        parts = answer if isinstance(answer, list | tuple | set) else [answer]
        if all(isinstance(part, str) for part in parts):
            text = " ".join(parts).strip().lower()
            for letter, option in self.lettered.items():
                if (
                    text.rstrip(".") == option.text.lower().rstrip(".")
                    and text not in self.lettered
                ):
                    return {letter}
                words = re.escape(option.text.lower().rstrip("."))
                text = re.sub(rf"\b{letter}[).:]*[\s-]+{words}(?!\w)", f"{letter} ", text)
            choice, *reason = re.split(r"\b(?:because|since)\b", text, maxsplit=1)
            letters = set(_FILLING.sub("", choice))
            is_hedged = re.search(r"\(\w\)|\bor\b", "".join(reason))
            if letters and letters <= self.lettered.keys() and len(choice) < 60 and not is_hedged:
                return letters
        form = "one letter" if len(self.reference) == 1 else 'letters alone, such as "a, b",'
        raise Unreadable(f'Answer with {form} in quotes, from "a" to "{max(self.lettered)}".')

    def _judge(self, answer: Any) -> Verdict:
        chosen, right = self.read(answer), set(self.reference)
        if len(right) == 1 < len(chosen):
            raise Unreadable("Only one option is right, so choose one letter.")
        if wrong := sorted(chosen - right):
            return Verdict(
                "incorrect", f"({wrong[0]}): {self.lettered[wrong[0]].why}", f"option-{wrong[0]}"
            )
        if chosen != right:
            return Verdict("incorrect", "What you chose is true, but so is more.", "missing-option")
        return Verdict("correct", " ".join(self.lettered[letter].why for letter in sorted(right)))

    def details(self) -> str:
        """Return the options, and how to answer."""
        listed = "\n".join(
            f"- **({letter})** {option.text}" for letter, option in self.lettered.items()
        )
        form = "one letter" if len(self.reference) == 1 else "the letters of all that hold"
        return f"{listed}\n\n*Answer with {form}, in quotes.*"

    def stated_answer(self) -> str:
        """Return the right options."""
        return "\n\n".join(
            f"**({letter})** {self.lettered[letter].text}" for letter in self.reference
        )
