"""The errors that coursekit raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class CoursekitError(ValueError):
    """Something the user can put right. The message says what, and how."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: a page of library frames would bury the one line that helps.
        return [f"{type(self).__name__}: {self}"]


class ModelError(CoursekitError):
    """A model's description, or a value given for it, makes no sense."""


class SimulationError(CoursekitError):
    """The integration could not reach the end time."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean ...?" if one of `known` is close to `name`, else ""."""
    names = list(known)
    plain = {other.lower().replace("_", ""): other for other in reversed(names)}
    close = get_close_matches(name.lower().replace("_", ""), plain, n=1, cutoff=0.6)
    return f" Did you mean {plain[close[0]]!r}?" if close else ""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no `kind` called `name`, and what there is."""
    names = list(known)
    return (
        f"There is no {kind} called {str(name)!r}.{suggestion(str(name), names)} "
        f"Choose from: {', '.join(names) or '(none)'}."
    )
