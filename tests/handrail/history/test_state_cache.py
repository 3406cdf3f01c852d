"""A state's large fields are stored apart, and the state still reads as the fold of its events."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from handrail.history import state_cache
from handrail.history.models import CachedField, Document
from rota.workbench import rota
from tests.rota.cast import FRI, Cafe


@pytest.fixture
def cafe(db, monkeypatch):
    monkeypatch.setattr(state_cache, "LARGE", 10)
    return Cafe().published()


def row_of(cafe):
    return Document.objects.get(pk=cafe.document.pk)


def give_a_day_off(cafe, who):
    cafe.manager.ok("set_constraint", rule={"kind": "time_off", "people": [who], "days": [FRI]})


def is_the_fold(row):
    return rota.stream.state_of(row) == rota.stream.fold(row, row.version)


def test_a_write_stores_only_the_fields_that_it_changed(cafe):
    assert '"published"' not in row_of(cafe).cached_state
    with CaptureQueriesContext(connection) as queries:
        give_a_day_off(cafe, "S1")
    (written,) = (q["sql"] for q in queries if 'INTO "history_cachedfield"' in q["sql"])
    assert "'rules'" in written
    assert is_the_fold(row_of(cafe))


def test_changing_a_state_changes_no_later_reading(cafe):
    state = rota.stream.state_of(row := row_of(cafe))
    state.rules.clear()
    state.published.clear()
    assert is_the_fold(row)


def test_a_reader_that_a_write_overtook_gets_the_version_that_it_read(cafe):
    row = row_of(cafe)
    give_a_day_off(cafe, "S1")
    state_cache._parse.cache_clear()
    assert is_the_fold(row)
    assert len(rota.stream.state_of(row).rules) == len(cafe.manager.state.rules) - 1


def test_a_write_that_is_rolled_back_leaves_nothing(cafe):
    before = cafe.manager.state
    with transaction.atomic():
        give_a_day_off(cafe, "S1")
        assert cafe.manager.state != before
        transaction.set_rollback(True)
    assert cafe.manager.state == before


def test_rows_that_were_lost_are_written_again(cafe):
    names = set(CachedField.objects.values_list("name", flat=True))
    CachedField.objects.all().delete()
    state_cache._parse.cache_clear()
    give_a_day_off(cafe, "S1")
    assert set(CachedField.objects.values_list("name", flat=True)) == names
    assert is_the_fold(row_of(cafe))
