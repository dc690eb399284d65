"""Tell whether two spellings name the same student."""

import re
import unicodedata
from collections.abc import Iterable


def letters(text: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def spellings(name: str) -> set[str]:
    """Return the `letters` of a name with any of its words first, as in Jane Doe and Doe, Jane."""
    words = re.split(r"[\s,]+", name.strip())[:8]
    return {letters("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}


def is_known_as(text: str, names: Iterable[str]) -> bool:
    """Tell whether `text` is one of these names or ids, or the start of such an email address."""
    known = {letters(form) for name in names for form in (name, name.partition("@")[0])}
    return not known.isdisjoint(spellings(text) | spellings(text.partition("@")[0]))
