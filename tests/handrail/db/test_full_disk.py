"""With no room left, a write is refused whole, and the same call works once there is room."""

import errno
import json
from contextlib import contextmanager

import pytest
from django.db import connection

from handrail.actions.sweep import sweep
from handrail.actions.worker import work
from handrail.jobs.models import Job
from tests.handrail.jobs.test_jobs import go_quiet, start
from tests.support import rules

POSTGRESQL_FULL = """
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_room BEFORE INSERT ON history_callrecord EXECUTE FUNCTION no_room();
"""


@contextmanager
def full_database():
    """SQLite may not grow its file. PostgreSQL raises its own error at a call's last insert."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            fill, free = "PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000"
        else:
            fill, free = POSTGRESQL_FULL, "DROP FUNCTION no_room CASCADE"
        cursor.execute(fill)
        try:
            yield
        finally:
            cursor.execute(free)


def test_a_full_database_says_try_again_and_keeps_nothing_of_the_call(agent):
    agent.ok("add_line", text="kept")
    # The spaces make the log's entry, which is written after the event, need new pages.
    body = json.dumps({"text": "later"}, indent=10_000)
    with full_database():
        refused = agent.post("add_line", body, idempotency_key="one")
        assert (refused.http_status, rules(refused)) == (503, ["try_again"])
        assert (agent.state.lines, agent.document.events.count()) == (["kept"], 1)
    assert agent.post("add_line", body, idempotency_key="one").data["lines"] == ["kept", "later"]


def test_a_job_that_meets_a_full_disk_runs_again(agent, no_worker, monkeypatch):
    def no_room(**fields):
        raise OSError(errno.ENOSPC, "No space left on device")

    parked = start(agent)
    with monkeypatch.context() as patch:
        patch.setattr("tests.notebook.actions.Count", no_room)
        with pytest.raises(OSError, match="No space"):
            work("quick")
    go_quiet()
    sweep()
    work("quick")
    assert (agent.follow(parked).status, Job.objects.get().attempt) == ("ok", 2)
