"""Real processes, on SQLite with the file broker and on PostgreSQL with Redis."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest

from tests import services
from tests.site import Site, wait_for
from tests.support import rules

POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.exhaustive)
on_postgresql = pytest.mark.parametrize("own", [POSTGRESQL], indirect=True)


@pytest.fixture(scope="module", params=["sqlite", POSTGRESQL])
def own(request, tmp_path_factory):
    """A site that these tests may break. It has no demo data, so it starts quickly."""
    with ExitStack() as stack:
        servers = {}
        if request.param == "postgresql":
            servers["DATABASE_URL"] = stack.enter_context(services.postgresql())
            servers["REDIS_URL"] = stack.enter_context(services.redis_server())
        urls = {name: server.url for name, server in servers.items()}
        site = Site(tmp_path_factory.mktemp("own"), demo=False, HANDRAIL_JOB_LEASE="3", **urls)
        site.servers = servers
        yield stack.enter_context(site)


@pytest.fixture
def notes(own):
    notes = own.person("student").create("notebook")
    notes.ok("add_line", text="three short words")
    return notes


def children(site):
    """The supervisor's children, as {pid: command line}."""
    columns = ["-o", "pid=", "-o", "ppid=", "-o", "args="]
    listing = subprocess.check_output(["ps", "-A", "-ww", *columns], text=True)
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    return {int(pid): command for pid, parent, command in rows if int(parent) == site.process.pid}


def kill(site, name):
    (pid,) = (pid for pid, command in children(site).items() if f"child {name}" in command)
    os.kill(pid, signal.SIGKILL)


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def job(notes):
    code = "result = Job.objects.filter(document=id).values('status', 'attempt').get()"
    return notes.person.site.python(code, id=notes.id)


def start_counting(notes, seconds):
    parked = notes.post("count_words", f'{{"seconds": {seconds}}}', prefer="wait=0")
    wait_for(lambda: job(notes)["status"] == "running")
    return parked


def health(site):
    return site.request("GET", "/healthz").status


def test_a_first_start_prints_the_link_that_makes_the_admin(own):
    (link,) = (word for word in own.log.read_text().split() if "/accounts/setup/" in word)
    assert b"Create the admin" in own.request("GET", link.removeprefix(own.url)).body


def test_a_job_whose_worker_is_killed_runs_again_and_lands_once(own, notes):
    parked = start_counting(notes, 3)
    kill(own, "worker quick")
    assert notes.finish(parked).data["words"] == 3
    assert job(notes) == {"status": "done", "attempt": 2}
    assert notes.ok("read_notes").version == 2


def test_cancel_frees_the_worker_and_changes_nothing(notes):
    parked = start_counting(notes, 600)
    notes.cancel(parked)
    assert notes.finish(parked).status != "ok"
    assert job(notes)["status"] == "cancelled"
    assert notes.ok("count_words").version == 2


def test_long_jobs_give_way_to_pages_and_quick_jobs(own):
    pids = {command.split("child ")[1]: pid for pid, command in children(own).items()}
    long = pids.pop("worker long")
    # Linux weighs `nice` only among processes that no setsid has parted.
    assert {os.getsid(pid) for pid in pids.values()} == {os.getsid(long)}
    others = max(os.getpriority(os.PRIO_PROCESS, pid) for pid in pids.values())
    threads = partial(os.listdir, f"/proc/{long}/task") if sys.platform == "linux" else None
    priority = partial(os.getpriority, os.PRIO_PROCESS)
    wait_for(lambda: max(map(priority, map(int, threads() if threads else [long]))) > others)


def start_elsewhere(notes, queue, seconds):
    """Returns the call of a count that is put on that queue."""
    code = """
        from dataclasses import replace
        from unittest.mock import patch
        from handrail.actions.run import run
        from tests.notebook import actions
        document = Document.objects.get(pk=id)
        with patch.object(actions, "count", replace(actions.count, queue=queue)):
            run(actions.notebook, id, "count_words", f'{{"seconds": {seconds}}}',
                user=document.members.get().user, origin="api", wait=0)
        result = document.jobs.get().call_id
    """
    return notes.person.site.python(code, id=notes.id, queue=queue, seconds=seconds)


def test_a_long_job_delays_neither_a_quick_nor_a_short_one(own, notes):
    slow, small = (own.person("student").create("notebook") for _ in range(2))
    call = start_elsewhere(slow, "long", 600)
    wait_for(lambda: job(slow)["status"] == "running")
    assert notes.ok("count_words").data["words"] == 3
    start_elsewhere(small, "short", 0)
    wait_for(lambda: job(small)["status"] == "done")
    assert job(slow) == {"status": "running", "attempt": 1}
    slow.person.request("DELETE", f"/api/notebook/{slow.id}/calls/{call}")


def test_the_site_comes_back_from_losing_its_web_process(own, notes):
    kill(own, "web")
    assert health(own) == 200
    assert notes.ok("count_words").data["words"] == 3


@contextmanager
def away(site, name):
    site.servers[name].stop()
    try:
        assert health(site) == 503
        yield
    finally:
        site.servers[name].start()
    wait_for(lambda: health(site) == 200)


@on_postgresql
def test_with_the_database_away_callers_are_told_to_try_again(own, notes):
    cookie = {"Cookie": f"sessionid={notes.person.session()}"}
    send = partial(notes.post, "add_line", '{"text": "more"}', idempotency_key="one")
    with away(own, "DATABASE_URL"):
        assert (send().http_status, rules(send())) == (503, ["try_again"])
        page = own.request("GET", f"/notebook/{notes.id}/", headers=cookie)
        assert (page.status, page.headers["Retry-After"]) == (503, "5")
        assert b"Try again in a moment" in page.body
        assert b"try_again" in notes.person.request("POST", "/mcp", "{}").body
    assert send().version == 2
    assert notes.ok("count_words").data["words"] == 4


@on_postgresql
def test_with_redis_away_writes_work_and_a_job_waits_for_it(own, notes):
    under_way = start_counting(notes, 1)
    with away(own, "REDIS_URL"):
        assert notes.finish(under_way).data["words"] == 3
        notes.ok("add_line", text="more")
        parked = notes.post("count_words", prefer="wait=0")
        assert "cannot reach its workers" in parked.text
    assert notes.finish(parked).data["words"] == 4


@pytest.mark.parametrize(
    "how",
    [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.exhaustive)],
    ids=lambda how: how.name,
)
def test_stopping_in_mid_job_leaves_no_process_and_loses_nothing(own, notes, how):
    cookie = {"Cookie": f"sessionid={notes.person.session()}"}
    parked, pids = start_counting(notes, 600), children(own)
    assert len(pids) >= 3  # With any spare.
    assert own.stop(how) == (0 if how == signal.SIGINT else -how)
    wait_for(lambda: not any(map(alive, pids)))
    own.start()
    assert own.request("GET", "/api/notebook/", headers=cookie).json()[0]["id"] == notes.id
    assert notes.ok("read_notes").data["lines"] == ["three short words"]
    notes.cancel(parked)
    notes.finish(parked)


def sentence(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line


def test_a_busy_port_gets_one_sentence_and_no_data_folder(tmp_path):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", site.port)):
        assert f"{site.port} is in use" in sentence(site.run("serve", "--port", site.port))
    assert not site.data.exists()


def test_an_unwritable_data_folder_gets_one_sentence(tmp_path):
    (tmp_path / "file").touch()
    result = Site(tmp_path / "file").run("serve", "--port", 0)
    assert "set HANDRAIL_DATA" in sentence(result)


def test_a_bad_setting_gets_one_sentence(tmp_path):
    result = Site(tmp_path, DATABASE_URL="nonsense").run("serve", "--port", 0)
    assert "DATABASE_URL must start with" in sentence(result)


@pytest.mark.exhaustive
def test_a_command_sets_up_a_fresh_data_folder(tmp_path):
    assert "no account named 'ada'" in sentence(Site(tmp_path).run("token", "ada"))
