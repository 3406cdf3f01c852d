"""Noticing whether some code changed any row.

The database counts the rows, so the form of a statement does not matter, and neither does a
trigger or a function that writes on its behalf.
"""

from django.db import connection

_ROWS_CHANGED = {
    "sqlite": "SELECT total_changes()",
    # With the system's own tables, so that TRUNCATE counts. NULL where counting is switched off.
    "postgresql": """
        SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_all_tables
        WHERE current_setting('track_counts')::boolean
    """,
}


class WriteWatch:
    """Create it and query it within one transaction."""

    def __init__(self) -> None:
        self._before = _rows_changed()

    def wrote_rows(self) -> bool:
        """Also true if the database cannot say."""
        return self._before is None or _rows_changed() != self._before


def _rows_changed() -> int | None:
    with connection.cursor() as cursor:
        cursor.execute(_ROWS_CHANGED[connection.vendor])
        count: int | None = cursor.fetchone()[0]
    return count
