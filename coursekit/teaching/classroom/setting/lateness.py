"""What lateness costs: the deadline, its grace, the penalty a day, and extensions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from coursekit.teaching.classroom.names import is_known_as

DAY, WAIVED = timedelta(days=1), "waived"


@dataclass(frozen=True)
class Arrival:
    """What a platform tells of a submission: that it was late, or when, or by how much."""

    is_late: bool = False
    time: datetime | None = None
    overdue: timedelta | None = None
    due: datetime | None = None  # the platform's own deadline for this student


@dataclass(frozen=True)
class LateRules:
    """The keys of an assignment file that docs/homework.md lists under lateness.

    An entry of `extensions` or `handed_in` is a time, or a span after the deadline.
    """

    due: datetime | None = None
    grace: timedelta = timedelta()
    flat: float = 0.0
    per_day: float = 0.0
    cap: float = 1.0
    late: Sequence[str] = ()
    extensions: Mapping[str, datetime | timedelta | str] = field(default_factory=dict)
    handed_in: Mapping[str, datetime | timedelta] = field(default_factory=dict)

    @property
    def costs(self) -> bool:
        """Whether lateness takes anything off."""
        return bool(self.flat or self.per_day)

    @property
    def named(self) -> set[str]:
        """The students whom the rules name."""
        return {*self.late, *self.extensions, *self.handed_in}

    def penalty(self, names: Sequence[str], arrival: Arrival) -> tuple[float | None, str]:
        """Return the fraction to take off, or None if that cannot be told, and a note."""
        due = arrival.due or self.due

        def after_due(table: Mapping[str, Any]) -> list[Any]:
            found = [value for name, value in table.items() if is_known_as(name, names)]
            return [_since(due, v) if isinstance(v, datetime) else v for v in found]

        extensions = after_due(self.extensions)
        told = after_due(self.handed_in) or [arrival.overdue or _since(due, arrival.time)]
        overdue = told[0]
        is_listed = any(is_known_as(name, names) for name in self.late)
        if overdue is not None and overdue <= timedelta():
            overdue, arrival = None, Arrival()
        if overdue is None and not (is_listed or arrival.is_late):
            return 0.0, ""
        if WAIVED in extensions:
            return 0.0, "late, waived"
        if overdue is None or None in extensions:
            if self.costs and (self.per_day or self.grace or extensions):
                return None, "late by a time that is not known: give it under [handed_in]"
            return min(self.flat, self.cap), "late"
        beyond = overdue - max([*extensions, timedelta()])
        if beyond <= self.grace:
            return 0.0, f"within the {'extension' if extensions else 'grace period'}"
        days = math.ceil(beyond / DAY)  # a day that has begun counts in full
        note = f"late by {days} day{'s' * (days > 1)}" if self.per_day else "late"
        return round(min(self.flat + self.per_day * days, self.cap), 9), note


def _since(due: datetime | None, time: datetime | None) -> timedelta | None:
    """Return how long after the deadline a time is. If one has no zone, it is in the other's."""
    if not (due and time):
        return None
    if due.tzinfo and time.tzinfo:
        return time - due
    return time.replace(tzinfo=None) - due.replace(tzinfo=None)
