"""A site behind a real PgBouncer in transaction mode."""

import psycopg
import pytest

from tests import services
from tests.site import Site

pytestmark = pytest.mark.exhaustive


def test_it_migrates_serves_backs_up_and_restores(tmp_path):
    with services.postgresql(empty=True) as database:
        with psycopg.connect(database.url, autocommit=True) as direct:
            direct.execute("ALTER DATABASE site SET timezone = 'Asia/Seoul'")
        with services.pgbouncer(database) as pooler:
            site = Site(tmp_path, demo=False, options=["--long", "0"], DATABASE_URL=pooler.url)
            with site:
                notes = site.person("student").create("notebook")
                notes.ok("add_line", text="three short words")
                assert notes.ok("count_words").data["words"] == 3
                assert site.python(READ_IN_CHUNKS) == [["Untitled"], ["UTC"] * 10]
                assert site.run("backup", tmp_path / "backup.zip").stderr == ""
                notes.ok("add_line", text="after the backup")
            assert "warning" not in site.log.read_text()
            assert site.run("restore", "--replace", tmp_path / "backup.zip").stderr == ""
            with site:
                assert notes.ok("read_notes").data["lines"] == ["three short words"]
            with psycopg.connect(database.url) as direct:
                held = direct.execute("SELECT * FROM pg_locks WHERE locktype = 'advisory'")
                assert held.fetchall() == []


# Django's admin reads its choices by `iterator`.
READ_IN_CHUNKS = """
    from django.db import connection
    zones = [connection.cursor().execute("SHOW timezone").fetchone()[0] for _ in range(10)]
    result = [each.title for each in Document.objects.iterator(chunk_size=1)], zones
"""
