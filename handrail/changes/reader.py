"""Reading each change once, whatever the order in which transactions commit."""

from typing import NamedTuple

from django.db import connection

from handrail.changes.models import Change

MAX_GAP = 1000
GAP_SECONDS = 120
"""After this, an id that has not appeared is taken to have been rolled back."""


class Noted(NamedTuple):
    kind: str
    document_id: int | None
    user_id: int | None
    role: str
    tool: str
    key: str


class Reader:
    """Gives the changes that are committed after it was made.

    PostgreSQL gives out ids before the commit, so a lower one may appear after a higher one. Each
    id that was skipped is therefore asked for again.
    """

    def __init__(self, now: float) -> None:
        latest = list(Change.objects.order_by("-pk").values_list("pk", flat=True)[:MAX_GAP])
        self._last = latest[-1] if latest else 0
        self._gaps: dict[int, float] = {}
        for pk in reversed(latest):
            self._saw(pk, now)

    def read(self, now: float) -> list[Noted]:
        """Without repeats. In plain SQL, since building a query costs more than running it."""
        again = f" OR id IN ({','.join(map(str, self._gaps))})" if self._gaps else ""
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT id, {', '.join(Noted._fields)} FROM {Change._meta.db_table} "
                f"WHERE id > %s{again}",
                [self._last],
            )
            rows = sorted(cursor.fetchall())
        self._gaps = {pk: until for pk, until in self._gaps.items() if until > now}
        for row in rows:
            self._saw(row[0], now)
        return list(dict.fromkeys(Noted(*row[1:]) for row in rows))

    def _saw(self, pk: int, now: float) -> None:
        self._gaps.pop(pk, None)
        skipped = range(max(self._last + 1, pk - MAX_GAP), pk)
        self._gaps |= dict.fromkeys(skipped, now + GAP_SECONDS)
        self._last = max(self._last, pk)
