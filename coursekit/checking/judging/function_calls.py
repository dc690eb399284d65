"""Call a student's function on some inputs, and keep what comes back as plain numbers."""

import copy
import inspect
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import monotonic
from types import FrameType
from typing import Any

import numpy as np

from coursekit.checking.verdict import Verdict

TIME_LIMIT = 4.0  # seconds for all the cases together
_LIBRARIES = ("numpy.", "scipy.", "sympy.", "mpmath.", "coursekit.")


class _TimeUp(BaseException):
    """Raised inside a student's function to stop it."""


def _in_time(work: Callable[[], Verdict | None], doing: Callable[[], str]) -> Verdict | None:
    """Run `work` until the deadline, in a thread, so that a call that blocks can be abandoned."""
    outcome: list[Any] = []
    deadline = monotonic() + TIME_LIMIT

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        if monotonic() > deadline:
            raise _TimeUp
        # To follow a library line by line would slow an honest answer down.
        is_library = str(frame.f_globals.get("__name__")).startswith(_LIBRARIES)
        return None if is_library else watch

    def run() -> None:
        sys.settrace(watch)
        try:
            outcome.append(work())
        except _TimeUp:
            pass
        except BaseException as error:
            outcome.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(TIME_LIMIT)
    if not outcome:
        text = f"{doing()} did not finish in {TIME_LIMIT:g} s. Is there an endless loop?"
        return Verdict("undecided", text)
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]  # type: ignore[no-any-return]


def brief(value: Any) -> str:
    """Write an argument or a result in a few characters."""
    if callable(value):
        return str(getattr(value, "__name__", "function"))
    if isinstance(value, np.ndarray | list | tuple) and np.ndim(value) > 0:
        entries = [brief(entry) for entry in value[:4]] + ["..."] * (len(value) > 4)
        return f"[{', '.join(entries)}]"
    return f"{value:.6g}" if isinstance(value, float | np.floating) else f"{value!s:.200}"


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(
            _unchanged(v, after[k]) for k, v in before.items()
        )
    if callable(before) or np.array_equal(before, after):
        return True
    # Nudging an entry and putting it back leaves only rounding behind.
    old, new = _numbers(before), _numbers(after)
    if old is None or new is None or old.shape != new.shape:
        return False
    return bool(np.allclose(old, new, rtol=1e-12, atol=1e-15))


def _numbers(result: Any) -> np.ndarray | None:
    try:
        array = np.asarray(result)
        return None if array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError):
        return None


@dataclass
class Called:
    """What a function returned for each case in turn, up to the `problem` that stopped it."""

    results: list[np.ndarray]
    problem: Verdict | None = None


def call_text(signature: str, case: Sequence[Any]) -> str:
    """Write one call as a student would type it."""
    return f"{signature.partition('(')[0]}({', '.join(map(brief, case))})"


def call(function: Any, signature: str, cases: Sequence[Sequence[Any]]) -> Called:
    """Try a function on each case. This needs no reference, so a grader can keep that away."""
    if not callable(function) or type(function).__module__.startswith("sympy"):
        name = signature.partition("(")[0]
        text = f"Pass the function itself, with no brackets after it: check({name})."
        return Called([], Verdict("unreadable", text))
    try:
        inspect.signature(function).bind(*cases[0])
    except TypeError:
        text = f"The function must take these arguments: {signature}."
        return Called([], Verdict("unreadable", text))
    except ValueError:
        pass  # a built-in function that does not tell its signature
    results: list[np.ndarray] = []

    def try_all() -> Verdict | None:
        for case in cases:
            outcome = _call_once(function, case, call_text(signature, case))
            if isinstance(outcome, Verdict):
                return outcome
            results.append(outcome)
        return None

    problem = _in_time(
        try_all, lambda: call_text(signature, cases[min(len(results), len(cases) - 1)])
    )
    return Called(list(results), problem)


def _call_once(function: Any, case: Sequence[Any], text: str) -> np.ndarray | Verdict:
    arguments = copy.deepcopy(case)
    try:
        with np.errstate(all="ignore"):
            result = function(*arguments)
    except NotImplementedError:
        result = ...
    except (Exception, SystemExit) as error:
        return Verdict(
            "incorrect", f"{text} raised {type(error).__name__}: {error!s:.200}", "raises"
        )
    if result is ...:
        return Verdict("unattempted", "Replace the ... with your code, and run the cell again.")
    if result is None:
        return Verdict("incorrect", f"{text} returned nothing. Is a return missing?", "no-return")
    if not all(map(_unchanged, case, arguments)):
        why = f"{text} changed its input, which its caller still needs. Build a new array instead."
        return Verdict("incorrect", why, "changes-input")
    if (numbers := _numbers(result)) is None:
        return Verdict(
            "incorrect", f"{text} must return real numbers, not {result!s:.60}.", "shape"
        )
    return numbers
