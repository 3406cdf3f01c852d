"""What the supervisor's children run: `web FD` or `worker KIND`."""

import gc
import os
import resource
import signal
import socket
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

import django
from django.conf import settings

SWITCH_SECONDS = 0.001
"""After each query a thread waits this long for the GIL, if another is busy. Python's is 0.005."""
MAX_OPEN_FILES = 10_240
"""Each browser's stream is one, and the usual limit is 1,024. macOS allows no more than this."""


def main(kind: str, argument: str) -> None:
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A terminal may stop a background writer.
    sys.setswitchinterval(SWITCH_SECONDS)
    if argument in ("long", "short"):
        _set_up_gently()
    else:
        django.setup()
    if kind == "web":
        _web(socket.socket(fileno=int(argument)))
    else:
        _worker(argument)


def _set_up_gently() -> None:
    """A spare starts when the site is busy, and importing takes seconds. See jobs/priority.py."""
    nice = settings.LONG_NICE // 2 if sys.platform == "linux" else 0
    with ThreadPoolExecutor(1, initializer=os.nice, initargs=(nice,)) as thread:
        thread.submit(django.setup).result()


def _die_with_supervisor() -> None:
    """Only the supervisor holds the other end of standard input, so even SIGKILL closes it."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _web(listener: socket.socket) -> None:
    import uvicorn

    from handrail.server.streams.response import end_all

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            end_all()
            await super().shutdown(sockets)

    _allow_many_connections()
    config = uvicorn.Config(
        "config.asgi:application",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.PROXIES,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    config.load()
    import_module(settings.ROOT_URLCONF)
    gc.freeze()  # The collector then never walks what was imported.
    Server(config).run([listener])


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    if 0 <= soft < most:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _worker(kind: str) -> None:
    from celery import current_app, signals

    from handrail.actions import workbenches
    from handrail.jobs import priority
    from handrail.jobs.queues import SERVED_BY, routed
    from handrail.server.health import beat

    def prepare() -> None:
        for workbench in workbenches():
            workbench.on_worker_start(kind)

    def start_beating(**kwargs: object) -> None:
        threading.Thread(target=beat, args=(os.getpid(), kind), daemon=True).start()
        gc.freeze()
        if kind != "quick":
            priority.start(settings.LONG_NICE)  # People's clicks go before a search of minutes.
        priority.run_low(prepare)

    signals.worker_ready.connect(start_beating, weak=False)
    # With any receiver here, Celery leaves the site's logging as it is.
    signals.setup_logging.connect(lambda **kwargs: None, weak=False)
    # Celery's advice to root is its --uid option, which `serve` does not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # The solo pool never forks. HiGHS hangs in a process that forked after it had made threads.
    queues = ",".join(sorted(set(map(routed, SERVED_BY[kind]))))
    options = ["--pool=solo", "--concurrency=1", f"--queues={queues}", f"--hostname={kind}@%h"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    current_app.start(["--quiet", "worker", *options, *alone])


if __name__ == "__main__":
    main(*sys.argv[1:])
