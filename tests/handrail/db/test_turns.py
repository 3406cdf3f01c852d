"""SQLite's writers take turns, within a process and between processes."""

import sqlite3

import pytest
from django.db import connection, transaction

from handrail.db.sqlite3.turns import Turns


@pytest.mark.parametrize("same_process", [True, False])
def test_a_writer_waits_for_the_one_before_and_gives_up_at_its_timeout(tmp_path, same_process):
    first = Turns(str(tmp_path / "site"))
    second = first if same_process else Turns(str(tmp_path / "site"))
    first.take(timeout=1)
    with pytest.raises(sqlite3.OperationalError, match="locked"):
        second.take(timeout=0.01)
    first.leave()
    second.take(timeout=0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("end", ["commit", "rollback", "close"])
def test_a_turn_ends_however_its_transaction_does(end):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL queues its writers itself.")
    other = Turns(str(connection.settings_dict["NAME"]))
    with transaction.atomic():
        with pytest.raises(sqlite3.OperationalError):
            other.take(timeout=0)
        transaction.set_rollback(end == "rollback")
        if end == "close":
            connection.close()
    other.take(timeout=0)
    other.leave()
