import io
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from handrail.accounts.models import User
from handrail.approvals.models import Passkey
from handrail.backup import archive
from handrail.backup.damage import is_sound
from handrail.server import health, site_key
from handrail.server.models import Worker
from tests import migrated
from tests.site import Site
from tests.support import person


def run(*command):
    call_command(*map(str, command), "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def everything():
    models = apps.get_models(include_auto_created=True)
    return {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}


def altered(path, change):
    """Rewrite a backup after `change(manifest, members)`."""
    with ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    change(manifest := json.loads(members["manifest.json"]), members)
    with ZipFile(path, "w") as file:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            file.writestr(name, content)


@pytest.fixture
def file(agent, tmp_path):
    agent.ok("add_line", text="첫 줄 🙂")
    run("backup", tmp_path / "site.backup")
    return tmp_path / "site.backup"


def test_a_restore_brings_back_every_value_and_gives_out_no_id_twice(agent, tmp_path, settings):
    agent.post("add_line", '{"text": "첫 줄 🙂"}', idempotency_key="once")
    Passkey.objects.create(user=agent.user, name="Key", credential=bytes(range(256)))
    gone = person("gone").pk
    User.objects.filter(pk=gone).delete()
    site_key.agree()  # As any start does.
    before = everything()
    run("backup", path := tmp_path / "site.backup")
    assert path.stat().st_mode & 0o777 == 0o600
    agent.ok("add_line", text="Later")

    settings.DATA_DIR = tmp_path / "elsewhere"
    run("restore", path, "--replace")
    assert everything() == before
    assert (settings.DATA_DIR / "secret-key").read_text() == str(settings.SECRET_KEY)
    assert agent.post("add_line", '{"text": "첫 줄 🙂"}', idempotency_key="once").version == 1
    assert person("new").pk > gone


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(agent, tmp_path, monkeypatch):
    write_rows = archive.write_rows

    def add_line():
        try:
            agent.ok("add_line", text="Meanwhile")
        finally:
            connection.close()

    def interrupted(file, table, rows):
        if table == "history_storedevent":
            with ThreadPoolExecutor() as pool:
                pool.submit(add_line).result()
        return write_rows(file, table, rows)

    monkeypatch.setattr(archive, "write_rows", interrupted)
    run("backup", tmp_path / "site.backup")
    assert agent.document.events.count() == 1
    with ZipFile(tmp_path / "site.backup") as file:
        assert file.read("history_storedevent.jsonl") == b""


@pytest.mark.exhaustive
def test_a_backup_with_older_tables_goes_through_the_later_migrations(agent, tmp_path):
    """allauth's sixth migration puts addresses in lower case."""
    call_command("migrate", "account", "0005", verbosity=0)
    try:
        EmailAddress.objects.create(user=agent.user, email="Ada@Example.org")
        run("backup", tmp_path / "old.backup")
        EmailAddress.objects.update(email="other@example.org")
    finally:
        call_command("migrate", "account", verbosity=0)
    run("restore", tmp_path / "old.backup", "--replace")
    assert EmailAddress.objects.get().email == "ada@example.org"
    assert agent.ok("add_line", text="Still works").version == 1


def test_what_cannot_be_restored_is_explained_and_changes_nothing(file, agent):
    agent.ok("add_line", text="Not in the backup")
    before, good = everything(), file.read_bytes()
    for words, spoil in [
        ("damaged", lambda: file.write_bytes(good[: len(good) // 2])),
        ("damaged", lambda: altered(file, lambda _, m: m.update({"history_member.jsonl": ""}))),
        ("later release", lambda: altered(file, lambda m, _: m.update(version=2))),
        ("later release", lambda: altered(file, lambda m, _: m["migrations"].append(["a", "b"]))),
        ("cannot be used", file.unlink),
    ]:
        file.write_bytes(good)
        spoil()
        with pytest.raises(CommandError, match=words):
            run("restore", file, "--replace")
        assert everything() == before


def test_it_overwrites_no_site_key_or_file_unasked(file, monkeypatch, tmp_path):
    with pytest.raises(CommandError, match="--replace"):
        run("restore", file)
    Worker.objects.create(name="here:1", queue="quick", seen_at=timezone.now())
    with pytest.raises(CommandError, match="is running"):
        run("restore", file, "--replace")
    monkeypatch.setenv("HANDRAIL_SECRET_KEY", "another")
    with pytest.raises(CommandError, match="not the backup's key"):
        run("restore", file, "--replace")
    (tmp_path / "notes.txt").write_text("Mine")
    with pytest.raises(CommandError, match="is not a backup"):
        run("backup", tmp_path / "notes.txt")
    assert run("backup", file)["rows"] > 0


DAMAGE = {
    "zeroed header": lambda data: bytes(100) + data[100:],
    "zeroed pages": lambda data: (
        data[:8192] + bytes(len(data) // 2) + data[8192 + len(data) // 2 :]
    ),
    "cut short": lambda data: data[: len(data) // 3],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_a_sqlite_file_is_found(tmp_path, damage):
    migrated.copy_to(path := tmp_path / "site.sqlite3")
    assert is_sound(path)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert not is_sound(path)


def test_a_damaged_database_is_set_aside_and_replaced(file, tmp_path):
    site = Site(tmp_path)
    migrated.copy_to(database := site.data / "handrail.sqlite3")
    database.write_bytes(damaged := DAMAGE["zeroed pages"](database.read_bytes()))
    assert site.run("restore", str(tmp_path / "absent"), "--replace").returncode == 1
    assert database.read_bytes() == damaged
    restored = json.loads(site.run("restore", str(file), "--replace", "--json").stdout)
    assert Path(restored["damaged"]).read_bytes() == damaged
    with closing(sqlite3.connect(database)) as fresh:
        assert fresh.execute("SELECT username FROM accounts_user").fetchall() == [("owner",)]


def test_it_refuses_under_a_site_that_has_no_workers(file, tmp_path, settings):
    with Site(tmp_path, demo=False, options=["--quick", "0", "--long", "0"]) as site:
        settings.DATA_DIR = site.data
        with pytest.raises(CommandError, match="is running"):
            run("restore", file, "--replace")
    assert run("restore", file, "--replace")["rows"] > 0


def test_it_refuses_while_another_machine_serves_pages(file):
    health.note_alive(1, health.NO_QUEUE)
    assert health.served_queues() == set()
    with pytest.raises(CommandError, match="is running"):
        run("restore", file, "--replace")
