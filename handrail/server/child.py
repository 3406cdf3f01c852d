"""What the supervisor's children run: `web FD` or `worker QUEUE`."""

import gc
import os
import signal
import socket
import sys
import threading
import warnings
from importlib import import_module

import django
from django.conf import settings


def main(kind: str, argument: str) -> None:
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A terminal may stop a background writer.
    django.setup()
    if kind == "web":
        _web(socket.socket(fileno=int(argument)))
    else:
        _worker(argument)


def _die_with_supervisor() -> None:
    """Only the supervisor holds the other end of standard input, so even SIGKILL closes it."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def _web(listener: socket.socket) -> None:
    import uvicorn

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
    uvicorn.Server(config).run([listener])


def _worker(queue: str) -> None:
    from celery import current_app, signals

    from handrail.actions import workbenches
    from handrail.server.health import beat

    def start_beating(**kwargs: object) -> None:
        threading.Thread(target=beat, args=(os.getpid(), queue), daemon=True).start()
        gc.freeze()
        if queue == "long":
            os.nice(settings.LONG_NICE)  # People's clicks go before a search of minutes.
        for workbench in workbenches():
            workbench.on_worker_start(queue)

    signals.worker_ready.connect(start_beating, weak=False)
    # With any receiver here, Celery leaves the site's logging as it is.
    signals.setup_logging.connect(lambda **kwargs: None, weak=False)
    # Celery's advice to root is its --uid option, which `serve` does not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # The solo pool never forks. HiGHS hangs in a process that forked after it had made threads.
    options = ["--pool=solo", "--concurrency=1", f"--queues={queue}", f"--hostname={queue}@%h"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    current_app.start(["--quiet", "worker", *options, *alone])


if __name__ == "__main__":
    main(*sys.argv[1:])
