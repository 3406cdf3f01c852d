"""Making a backup. It neither waits for writers nor makes them wait, and never migrates."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from handrail.backup import archive, schema
from handrail.backup.archive import Manifest, Table, Unusable
from handrail.server import site_key
from handrail.server.models import Worker


def save(path: Path) -> Manifest:
    database = connection.settings_dict["NAME"]
    if (connection.vendor == "sqlite" and not Path(database).exists()) or not schema.applied():
        raise Unusable(
            f"There is no site in {database}: set HANDRAIL_DATA and DATABASE_URL as for `serve`."
        )
    with archive.writing(path) as file, _one_moment():
        migrations = sorted(schema.applied())
        tables = schema.tables_after(migrations, "The database")
        # Heartbeats, which mean nothing on a restored site.
        tables.pop(Worker._meta.db_table, None)
        manifest = Manifest(
            release=version("handrail"),
            made_at=timezone.now(),
            secret_key=site_key.in_force(),
            migrations=migrations,
            tables={name: _save_table(file, model) for name, model in sorted(tables.items())},
        )
        file.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _save_table(file: ZipFile, model: type[Model]) -> Table:
    fields = model._meta.local_concrete_fields
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    count = archive.write_rows(file, model._meta.db_table, rows.iterator(chunk_size=100))
    columns = [str(field.column) for field in fields]
    return Table(columns=columns, rows=count, last_id=schema.last_id(model))


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every query inside sees the database as the first one did."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), _server_side_cursors(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock.
        try:
            yield
        finally:
            connection.connection.rollback()


@contextmanager
def _server_side_cursors() -> Iterator[None]:
    """So that no table is held in memory. Within a transaction they work behind a pooler too."""
    usual = connection.settings_dict
    connection.settings_dict = {**usual, "DISABLE_SERVER_SIDE_CURSORS": False}
    try:
        yield
    finally:
        connection.settings_dict = usual
