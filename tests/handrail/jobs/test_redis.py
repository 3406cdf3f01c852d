"""A Redis whose certificate is wrong, or that has stopped answering."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
import redis
import trustme

from tests.services import PATIENCE, Server, free_port, redis_server
from tests.site import ROOT

WAKE = """
import django, sys
django.setup()
from handrail.jobs.wake import wake
for line in sys.stdin:
    print(wake("quick"), flush=True)
"""


@pytest.fixture
def waker(tmp_path):
    """Starts a process with the real settings, which wakes a worker at each line that it reads."""

    def start(url, **more):
        ours = {"DJANGO_SETTINGS_MODULE": "config.settings", "HANDRAIL_DATA": str(tmp_path)}
        return subprocess.Popen(
            [sys.executable, "-c", WAKE],
            env={**os.environ, **ours, "REDIS_URL": url, **more},
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    return start


def test_rediss_wants_a_trusted_certificate_for_that_host(waker, tmp_path):
    program = shutil.which("redis-server") or pytest.skip("needs redis-server")
    authority, port = trustme.CA(), free_port()
    own, trusted = str(tmp_path / "own.pem"), str(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    authority.cert_pem.write_to_path(trusted)
    options = {"bind": "127.0.0.1", "port": 0, "save": "", "tls-port": port}
    options |= {"tls-cert-file": own, "tls-key-file": own, "tls-auth-clients": "no"}
    command = [program, *(str(x) for name, value in options.items() for x in (f"--{name}", value))]
    url = f"rediss://127.0.0.1:{port}/0"
    server = Server(url, command, lambda url: redis.from_url(url, ssl_ca_certs=trusted).ping())
    server.start()
    try:
        wakers = [
            waker(url),
            waker(url.replace("127.0.0.1", "localhost"), SSL_CERT_FILE=trusted),
            waker(url, SSL_CERT_FILE=trusted),
            waker(f"{url}?ssl_ca_certs={trusted}"),
        ]
        woke = [each.communicate("\n", PATIENCE)[0].strip() for each in wakers]
    finally:
        server.stop()
    assert woke == ["False", "False", "True", "True"]


def test_a_redis_that_falls_silent_is_given_up(waker):
    with redis_server() as server, waker(server.url) as process:
        print(file=process.stdin, flush=True)
        assert process.stdout.readline() == "True\n"
        server.process.send_signal(signal.SIGSTOP)
        try:
            assert process.communicate("\n", PATIENCE)[0] == "False\n"
        finally:
            server.process.send_signal(signal.SIGCONT)
