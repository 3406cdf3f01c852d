"""A web process serves any number of requests with a few database connections."""

import time
from contextlib import ExitStack

import anyio
import pytest
from django.db import DEFAULT_DB_ALIAS, connections

from handrail.db import pool
from handrail.history.models import Document
from handrail.server.handler import Handler
from tests.support import at_once

CROWD = 3 * pool.CONNECTIONS


@pytest.fixture(autouse=True)
def _closed_afterwards(site_db):
    yield
    for lent in filter(None, [*pool._free.queue, *pool._reserved.queue]):
        lent.close()


def test_a_crowd_shares_a_few_connections():
    def request():
        with pool.borrowed():
            Document.objects.exists()
            time.sleep(0.01)
            return connections[DEFAULT_DB_ALIAS].connection

    assert 1 < len(set(at_once(*[request] * CROWD))) <= pool.CONNECTIONS


def test_requests_that_wait_for_jobs_leave_the_connections_to_others():
    inside, deadline = set(), time.monotonic() + 30

    def request():
        with pool.borrowed():
            inside.add(object())
            while len(inside) < CROWD and time.monotonic() < deadline:
                pool.sleep(0.01)
            return len(inside), Document.objects.count()

    assert at_once(*[request] * CROWD) == [(CROWD, 0)] * CROWD


def test_health_answers_when_every_connection_is_lent():
    scope = {"type": "http", "method": "GET", "path": "/healthz", "server": ("localhost", 80)}
    sent = []

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    with ExitStack() as lent:
        for _ in range(pool.CONNECTIONS):
            lent.callback(pool._free.put, pool._free.get())
        anyio.run(Handler(), scope, receive, send)
    assert b'"database": true' in sent[1]["body"]


def test_one_documents_readers_hold_one_connection():
    free = []

    def read():
        time.sleep(0.01)
        free.append(pool._free.qsize())

    async def crowd():
        async with anyio.create_task_group() as group:
            for _ in range(CROWD):
                group.start_soon(lambda: pool.in_thread(read, turn="/rota/1/"))

    anyio.run(crowd)
    assert free == [pool.CONNECTIONS - 1] * CROWD


def test_a_request_that_fails_gives_its_connection_back():
    def request():
        with pytest.raises(Document.DoesNotExist), pool.borrowed():
            Document.objects.get()

    at_once(request)
    assert pool._free.qsize() == pool.CONNECTIONS
