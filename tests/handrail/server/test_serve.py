from contextlib import suppress
from datetime import timedelta
from functools import partial
from importlib.metadata import version
from io import StringIO
from queue import Empty

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from kombu import Connection

from config import cli
from config.environment import secret_key
from handrail.agents import tokens
from handrail.server.models import Worker
from tests.support import at_once, person


def test_the_version_is_handrails_own(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["handrail", "--version"])
    cli.main()
    assert capsys.readouterr().out.strip() == version("handrail")


def test_racing_first_starts_agree_on_a_private_key(tmp_path):
    keys = at_once(*[partial(secret_key.__wrapped__, tmp_path / "data")] * 8)
    (file,) = (tmp_path / "data").iterdir()
    assert set(keys) == {file.read_text()}
    assert file.stat().st_mode & 0o077 == 0


def test_racing_readers_get_each_message_once_and_pass_over_a_broken_one(tmp_path):
    def channel():
        options = {"folder": tmp_path}
        transport = "handrail.jobs.broker:Transport"
        return Connection(transport=transport, transport_options=options).channel()

    def read():
        reader, found = channel(), []
        with suppress(Empty):
            while True:
                found.append(reader._get("quick")["number"])
        return found

    writer = channel()
    for number in range(200):
        writer._put("quick", {"number": number})
    (tmp_path / "quick" / "0.message").write_text('{"num')
    assert sorted(number for found in at_once(read, read, read) for number in found) == [
        *range(200)
    ]


def test_health_needs_a_living_worker(client, db):
    Worker.objects.create(name="w", queue="quick", seen_at=timezone.now() - timedelta(minutes=1))
    assert client.get("/healthz").status_code == 503
    Worker.objects.update(seen_at=timezone.now())
    assert client.get("/healthz").status_code == 200


def test_pages_carry_the_protective_headers(client, db):
    headers = client.get("/accounts/login/").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Origin-Agent-Cluster"] == "?1"


def test_the_token_command_prints_only_a_working_token(site_db):
    ada, output = person("ada"), StringIO()
    call_command("token", "ada", stdout=output)
    assert tokens.by_personal_token(output.getvalue().strip()).user == ada


def test_migrate_makes_the_data_folder(site_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "new" / "data"
    call_command("migrate", check_unapplied=True, verbosity=0)
    assert settings.DATA_DIR.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("options", ["--web=-1", "--web=0 --quick=0 --long=0", "--demo --long=0"])
def test_serve_refuses_numbers_that_cannot_work(options):
    with pytest.raises(CommandError, match="--long"):
        call_command("serve", *options.split())
