"""Questions that ask for a Python function."""

import copy
import ctypes
import inspect
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coursekit.checking.diagnosis import unit_slip
from coursekit.checking.question import Question
from coursekit.checking.verdict import Undecided, Unreadable, Verdict

TIME_LIMIT = 4.0  # seconds for all the cases together


class _TimeUp(BaseException):
    """Raised inside a student's function to stop it."""


def _in_time(work: Callable[[], Verdict], doing: Callable[[], str]) -> Verdict:
    """Run `work` in a thread that can be abandoned. Signals would not work on Windows."""
    outcome: list[Any] = []

    def run() -> None:
        try:
            outcome.append(work())
        except BaseException as error:
            outcome.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(TIME_LIMIT)
    if not outcome:
        ident = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_TimeUp))
        raise Undecided(f"{doing()} did not finish in {TIME_LIMIT:g} s. Is there an endless loop?")
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]  # type: ignore[no-any-return]


def _brief(value: Any) -> str:
    if callable(value):
        return str(getattr(value, "__name__", "function"))
    if isinstance(value, np.ndarray | list | tuple) and np.ndim(value) > 0:
        entries = [_brief(entry) for entry in value[:4]] + ["..."] * (len(value) > 4)
        return f"[{', '.join(entries)}]"
    return f"{value:.6g}" if isinstance(value, float | np.floating) else f"{value!s:.200}"


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(
            _unchanged(v, after[k]) for k, v in before.items()
        )
    return callable(before) or bool(np.array_equal(before, after))


def _numbers(result: Any) -> np.ndarray | None:
    try:
        array = np.asarray(result)
        return None if array.dtype.kind in "USc" else array.astype(float)
    except (TypeError, ValueError):
        return None


@dataclass(kw_only=True, eq=False, repr=False)
class FunctionQuestion(Question):
    """Asks for a function, and tries it on some inputs.

    Parameters
    ----------
    signature
        Its name and arguments, such as "rhs(t, y)".
    reference
        A function that returns the right numbers. Each mistake's answer is a function too.
    cases
        The inputs, each a tuple of arguments. They must tell the mistakes from the reference.
    tolerance
        The relative error allowed. For the other fields see `Question`.
    """

    signature: str
    reference: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    tolerance: float = 1e-6

    @property
    def _name(self) -> str:
        return self.signature.partition("(")[0]

    def _results(self, function: Callable[..., Any]) -> list[np.ndarray]:
        return [np.asarray(function(*copy.deepcopy(case)), dtype=float) for case in self.cases]

    @cached_property
    def _expected(self) -> list[np.ndarray]:
        return self._results(self.reference)

    def _close(self, found: np.ndarray, expected: np.ndarray) -> np.ndarray:
        # An entry that should be zero is measured against the usual size of the results.
        usual = np.median([np.abs(result).max() for result in self._expected])
        return np.asarray(
            np.isclose(found, expected, rtol=self.tolerance, atol=1e-4 * self.tolerance * usual)
        )

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer) or type(answer).__module__.startswith("sympy"):
            raise Unreadable(
                f"Pass the function itself, with no brackets after it: check({self._name})."
            )
        try:
            inspect.signature(answer).bind(*self.cases[0])
        except TypeError:
            raise Unreadable(f"The function must take these arguments: {self.signature}.") from None
        except ValueError:
            pass  # a built-in function that does not tell its signature
        calls = [f"{self._name}({', '.join(map(_brief, case))})" for case in self.cases]
        results: list[np.ndarray] = []
        expected = self._expected

        def try_all() -> Verdict:
            for case, call, wanted in zip(self.cases, calls, expected, strict=True):
                if (problem := self._try(answer, case, call, wanted, results)) is not None:
                    return problem
            return Verdict("correct", f"It gives the right result in all {len(calls)} test cases.")

        verdict = _in_time(try_all, lambda: calls[min(len(results), len(calls) - 1)])
        wrong = self._compare(results, calls) if verdict else None
        return verdict if wrong is None else wrong

    def _try(
        self, function: Any, case: Any, call: str, wanted: np.ndarray, results: list[np.ndarray]
    ) -> Verdict | None:
        """Call the function once. Add its result to `results`, or return what is amiss."""
        arguments = copy.deepcopy(case)
        try:
            with np.errstate(all="ignore"):
                result = function(*arguments)
        except NotImplementedError:
            result = ...
        except (Exception, SystemExit) as error:
            return Verdict(
                "incorrect", f"{call} raised {type(error).__name__}: {error!s:.200}", "raises"
            )
        if result is ...:
            return Verdict("unattempted", "Replace the ... with your code, and run the cell again.")
        if result is None:
            return Verdict(
                "incorrect", f"{call} returned nothing. Is a return missing?", "no-return"
            )
        if not all(map(_unchanged, case, arguments)):
            text = f"{call} changed its input, which its caller still needs. Build a new array instead."
            return Verdict("incorrect", text, "changes-input")
        if (numbers := _numbers(result)) is None:
            return Verdict(
                "incorrect", f"{call} must return real numbers, not {result!s:.60}.", "shape"
            )
        if numbers.squeeze().shape != wanted.squeeze().shape:
            text = f"{call} returned the shape {numbers.shape}, but the shape should be {wanted.shape}."
            return Verdict("incorrect", text, "shape")
        results.append(numbers.reshape(wanted.shape))
        return None

    def _compare(self, results: list[np.ndarray], calls: list[str]) -> Verdict | None:
        def agreement(expected: list[np.ndarray]) -> list[np.ndarray]:
            pairs = zip(results, expected, strict=True)
            return [self._close(a, b) if a.shape == b.shape else np.array(False) for a, b in pairs]

        agreed = agreement(self._expected)
        if (failing := next((i for i, ok in enumerate(agreed) if not ok.all()), None)) is None:
            return None
        text = f"{calls[failing]} returned {_brief(results[failing][()])}, which is wrong"
        if agreed[failing].ndim == 1 and agreed[failing].any():
            text += f" at index {np.argmin(agreed[failing])}"
        for mistake in self.mistakes:
            if all(ok.all() for ok in agreement(self._results(mistake.answer))):
                return Verdict("incorrect", f"{mistake.message} {text}.", mistake.id)
        found, true = (
            np.concatenate([r.ravel() for r in side]) for side in (results, self._expected)
        )
        wrong = ~np.concatenate([ok.ravel() for ok in agreed]) & (true != 0)
        ratios = found[wrong] / true[wrong]
        if len(ratios) > 1 and np.allclose(ratios, ratios[0], rtol=1e-6, atol=0):
            sign = ("wrong-sign", "Only the sign is wrong.") if np.isclose(ratios[0], -1) else None
            slip, why = (
                sign or unit_slip(ratios[0]) or ("wrong-factor", "It is off by a constant factor.")
            )
            return Verdict("incorrect", f"{text}. {why}", slip)
        return Verdict("incorrect", f"{text}. Work that case out by hand.")

    def details(self) -> str:
        """Return how to answer."""
        return f"*Answer with a function `{self.signature}`.*"

    def stated_answer(self) -> str:
        """Return one result of the reference."""
        call = f"{self._name}({', '.join(map(_brief, self.cases[0]))})"
        return f"`{call}` returns `{_brief(self._expected[0][()])}`."

    def starter(self) -> tuple[str, str]:
        """Return an empty function."""
        return f"def {self.signature}:\n    return ...\n\n", self._name
