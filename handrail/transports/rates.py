"""How often one caller may ask. Each web process counts for itself, so counting costs no query."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from http import HTTPStatus

from django.conf import settings
from django.utils.translation import gettext as _

from handrail.actions import Fault, Refusal

MAX_CALLERS = 50_000


class TooOften(Refusal):
    http_status = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, seconds: int) -> None:
        reason = _("Too many requests came in a short time.")
        remedy = _("Wait %(seconds)d s, then send it again.") % {"seconds": seconds}
        super().__init__(Fault(rule="rate", reason=reason, remedy=remedy))
        self.seconds = seconds


class Allowance:
    """A token bucket for each caller: a period's worth may be spent at once, and refills evenly."""

    def __init__(self, setting: str, period_seconds: int) -> None:
        self._setting, self._period = setting, period_seconds
        self._full_at: OrderedDict[Hashable, float] = OrderedDict()
        self._lock = threading.Lock()

    def spend(self, caller: Hashable) -> None:
        """Raises `TooOften`, which costs the caller nothing. A setting of 0 is no limit."""
        if not (most := getattr(settings, self._setting)):
            return
        with self._lock:
            now = time.monotonic()
            owed = max(self._full_at.get(caller, now) - now, 0) + self._period / most
            if owed > self._period:
                raise TooOften(math.ceil(owed - self._period))
            self._full_at[caller] = now + owed
            self._full_at.move_to_end(caller)
            if len(self._full_at) > MAX_CALLERS:
                self._full_at.popitem(last=False)


calls = Allowance("CALLS_A_MINUTE", 60)
"""By person, so that more tokens buy no more calls."""
registrations = Allowance("REGISTRATIONS_AN_HOUR", 3600)
"""By address, since an agent that is registering has no person yet."""
