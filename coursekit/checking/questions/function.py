"""Questions that ask for a Python function."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from coursekit.checking.feedback.diagnosis import unit_slip
from coursekit.checking.judging.function_calls import Called, brief, call, call_text
from coursekit.checking.questions.question import Question
from coursekit.checking.verdict import Verdict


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
        The relative error allowed.
    part_marks
        Whether each right case earns its share. For the other fields see `Question`.
    """

    signature: str
    reference: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    tolerance: float = 1e-6
    part_marks: bool = False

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
        called = answer if isinstance(answer, Called) else call(answer, self.signature, self.cases)
        calls = [call_text(self.signature, case) for case in self.cases]
        results = []
        for found, wanted, text in zip(called.results, self._expected, calls, strict=False):
            if found.squeeze().shape != wanted.squeeze().shape:
                why = f"{text} returned the shape {found.shape}, but the shape should be {wanted.shape}."
                return Verdict("incorrect", why, "shape")
            results.append(found.reshape(wanted.shape))
        wrong = called.problem if called.problem is not None else self._compare(results, calls)
        if wrong is None:
            return Verdict("correct", f"It gives the right result in all {len(calls)} test cases.")
        if self.part_marks and wrong.status == "incorrect":
            right = sum(bool(ok.all()) for ok in map(self._close, results, self._expected))
            wrong.credit = max(wrong.credit, min(right, len(calls) - 1) / len(calls))
        return wrong

    def _compare(self, results: list[np.ndarray], calls: list[str]) -> Verdict | None:
        def agreement(expected: list[np.ndarray]) -> list[np.ndarray]:
            pairs = zip(results, expected, strict=True)
            return [self._close(a, b) if a.shape == b.shape else np.array(False) for a, b in pairs]

        agreed = agreement(self._expected)
        if (failing := next((i for i, ok in enumerate(agreed) if not ok.all()), None)) is None:
            return None
        text = f"{calls[failing]} returned {brief(results[failing][()])}, which is wrong"
        if agreed[failing].ndim == 1 and agreed[failing].any():
            text += f" at index {np.argmin(agreed[failing])}"
        for mistake in self.mistakes:
            if all(ok.all() for ok in agreement(self._results(mistake.answer))):
                return replace(mistake.verdict(), message=f"{mistake.message} {text}.")
        found, true = (
            np.concatenate([r.ravel() for r in side]) for side in (results, self._expected)
        )
        wrong = ~np.concatenate([ok.ravel() for ok in agreed]) & (true != 0)
        ratios = found[wrong] / true[wrong]
        if len(ratios) > 1 and ratios[0] and np.allclose(ratios, ratios[0], rtol=1e-6, atol=0):
            sign = ("wrong-sign", "Only the sign is wrong.") if np.isclose(ratios[0], -1) else None
            slip, why = (
                sign or unit_slip(ratios[0]) or ("wrong-factor", "It is off by a constant factor.")
            )
            return Verdict("incorrect", f"{text}. {why}", slip)
        if len(ratios) and np.abs(ratios - 1).max() < 100 * self.tolerance < 0.5:
            why = f"It is close, but not within {self.tolerance:g}. Look for rounding, or a loose solver."
            return Verdict("incorrect", f"{text}. {why}", "near-miss")
        return Verdict("incorrect", f"{text}. Work that case out by hand.")

    def details(self) -> str:
        """Return how to answer."""
        return f"*Answer with a function `{self.signature}`.*"

    def stated_answer(self) -> str:
        """Return one result of the reference."""
        return f"`{call_text(self.signature, self.cases[0])}` returns `{brief(self._expected[0][()])}`."

    def starter(self) -> tuple[str, str]:
        """Return an empty function."""
        return f"def {self.signature}:\n    return ...\n\n", self._name
