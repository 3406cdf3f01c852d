"""How soon a page should poll again. However many are open, polls get a small share of the site."""

import threading
from dataclasses import dataclass, field

MIN_SECONDS, MAX_SECONDS = 1.0, 10.0
POLLS_A_SECOND = 20
"""What each web process allows, until the interval reaches its maximum."""


@dataclass
class PollSchedule:
    """Spaces polls evenly, so that the interval grows with the number of open pages."""

    _last: float = 0.0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def pause(self, now: float) -> float:
        with self._lock:
            free = self._last + 1 / POLLS_A_SECOND
            self._last = min(max(free, now + MIN_SECONDS), now + MAX_SECONDS)
            return round(self._last - now, 2)


schedule = PollSchedule()
