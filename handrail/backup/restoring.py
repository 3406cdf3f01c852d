"""Restoring: build the tables as the backup's release had them, fill them, and then upgrade."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice, repeat
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django import db
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from handrail.accounts.models import User
from handrail.backup import archive, damage, schema
from handrail.backup.archive import Manifest, Table, Unusable
from handrail.backup.values import for_database
from handrail.history.models import Document
from handrail.server import health, site_key, storage
from handrail.server.models import Worker

BATCH = 200
_RUNNING = "This site is running, or was a few seconds ago: stop it, and try again."


def restore(path: Path, *, replace: bool = False) -> tuple[Manifest, Path | None]:
    """Also returns where the site's SQLite file was put, if it was damaged."""
    with storage.kept_unused() as unused:
        if not unused:
            raise Unusable(_RUNNING)
        damaged = damage.damaged_file()
        if damaged and not replace:
            raise Unusable(f"{damaged} is damaged. Give --replace to set it aside and restore.")
        with damage.set_aside(damaged) if damaged else nullcontext() as kept:
            return _restore(path, replace=replace), kept


def _restore(path: Path, *, replace: bool) -> Manifest:
    with archive.reading(path) as (file, manifest), storage.exclusively():
        tables = schema.tables_after(manifest.migrations, "The backup")
        _check_key(manifest, path)
        _check_site(replace=replace)
        # One transaction, schema and all, so that a failure leaves the site as it was.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _make_empty(tables, manifest.migrations)
            for name, table in manifest.tables.items():
                _fill(tables.get(name), table, archive.read_rows(file, name, table))
            connection.check_constraints()
        with archive.replacing(settings.DATA_DIR / "secret-key") as key:
            key.write(manifest.secret_key.encode())
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        settings.SECRET_KEY = manifest.secret_key
        site_key.agree()  # Or the first machine to start would impose a key of its own.
    return manifest


def _check_key(manifest: Manifest, path: Path) -> None:
    if (os.environ.get("HANDRAIL_SECRET_KEY") or manifest.secret_key) != manifest.secret_key:
        raise Unusable(
            "HANDRAIL_SECRET_KEY is not the backup's key, so sessions, links and receipts would "
            f"stop working. Unset it, or set it to the secret_key in {archive.MANIFEST} inside "
            f"{path}, which is a zip."
        )


def _check_site(*, replace: bool) -> None:
    present = connection.introspection.table_names()
    if Worker._meta.db_table in present and health.anything_runs():
        raise Unusable(_RUNNING)
    work = (each for each in (User, Document) if each._meta.db_table in present)
    if not replace and any(model._base_manager.exists() for model in work):
        raise Unusable(
            "This site already has accounts or documents. Restore into another HANDRAIL_DATA or "
            "DATABASE_URL, or give --replace to discard all that it holds."
        )


def _make_empty(tables: schema.Tables, migrations: schema.Migrations) -> None:
    if (applied := schema.applied()) != set(migrations):
        if applied:
            _drop(schema.tables_after(applied, "The database"))
        executor = MigrationExecutor(connection)
        executor.recorder.ensure_schema()
        executor.recorder.flush()
        executor.loader.build_graph()
        executor.migrate(schema.latest(migrations, executor.loader))
        connection.check_constraints()  # PostgreSQL empties no table with checks outstanding.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))


def _drop(tables: schema.Tables) -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}")


def _fill(model: type[Model] | None, table: Table, rows: Iterator[list[Any]]) -> None:
    known = model._meta.local_concrete_fields if model else ()
    by_column = {field.column: field for field in known}
    if model is None or set(table.columns) != set(by_column):
        raise Unusable(
            "The backup's tables are not those that its migrations make in this release. "
            "Nothing was changed: restore it with the release that made it."
        )
    fields, database = [by_column[column] for column in table.columns], db.connections["default"]
    name, quote = model._meta.db_table, database.ops.quote_name
    columns, marks = ", ".join(map(quote, table.columns)), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(name)} ({columns}) VALUES ({marks})"
    try:
        with database.cursor() as cursor:
            while batch := list(islice(rows, BATCH)):
                values = [list(map(for_database, fields, row, repeat(database))) for row in batch]
                cursor.executemany(insert, values)
    except db.DataError as error:
        cause = str(error).partition("\n")[0]
        raise Unusable(
            f"This database cannot hold a value in the table {name} ({cause}). Nothing was "
            "changed: correct the value on the old site, and back it up again."
        ) from None
    except (ValidationError, TypeError, ValueError):
        raise BadZipFile from None
    schema.set_last_id(model, table.last_id)
