"""Shifts in real time. Moments are whole minutes since 1970 in UTC."""

from datetime import datetime
from typing import NamedTuple

from rota.engine.entities import Period, Shift


class Stint(NamedTuple):
    """A shift on a day. In another period, the day is negative or past the last."""

    start: int
    end: int
    day: int
    shift: str
    minutes: int
    role: str = ""

    def overlap(self, start: int, end: int) -> int:
        return max(0, min(self.end, end) - max(self.start, start))

    def minutes_within(self, start: int, end: int) -> int:
        """Minutes worked between two moments, with the break spread evenly over the shift."""
        return self.minutes * self.overlap(start, end) // max(1, self.end - self.start)


def stint_on(period: Period, day: int, shift: Shift, role: str = "") -> Stint:
    start, end = map(minute_of, period.span(day, shift.start, shift.end))
    end = max(start, end)  # A short shift can vanish in the hour that a clock change skips.
    return Stint(start, end, day, shift.id, max(0, end - start - shift.break_minutes), role)


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp()) // 60
