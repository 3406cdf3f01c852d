import errno
import os
import signal
import socket
import time
from contextlib import nullcontext, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from handrail.accounts import demo as demo_accounts
from handrail.management.base import HandrailCommand
from handrail.pages.accounts import first_admin
from handrail.server import demo as demo_data
from handrail.server import storage
from handrail.server.supervisor import Supervisor

QUEUES = ("quick", "long")
PROCESSES = {
    "web": "web processes",
    "quick": "workers for quick jobs",
    "long": "workers for long jobs",
}


class Command(HandrailCommand):
    help = "Migrate, then run the site and its workers until Ctrl-C."
    unusable = (demo_accounts.NameTaken,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="Add demo accounts and data.")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one.")
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
        for name, what in PROCESSES.items():
            parser.add_argument(
                f"--{name}", type=int, default=1, metavar="N", help=f"How many {what}; 0 for none."
            )
        parser.add_argument(
            "--spare",
            type=int,
            default=3,
            metavar="N",
            help="How many more workers may start while those for long jobs are all busy.",
        )

    def handle(self, *args: Any, demo: bool, host: str, port: int, **options: Any) -> None:
        counts = {name: options[name] for name in PROCESSES}
        _check(counts, demo=demo)
        if options["spare"] < 0:
            raise CommandError("--spare must be 0 or more.")
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with (
            suppress(KeyboardInterrupt),
            _listen(host, port) if counts["web"] else nullcontext() as listener,
            storage.in_use(),
        ):
            _share_settings(demo=demo, port=listener.getsockname()[1] if listener else port)
            self.need_database()
            self._serve(listener, counts, options["spare"] if counts["long"] else 0)

    def _serve(self, listener: socket.socket | None, counts: dict[str, int], spare: int) -> None:
        users = demo_accounts.switch_on() if settings.DEMO else {}
        # Workers alone sign nobody in, so they leave the demo to the machine that does.
        if listener and not users:
            demo_accounts.switch_off()
        with Supervisor(spare) as supervisor:
            for queue in QUEUES:
                for _ in range(counts[queue]):
                    supervisor.start_worker(queue)
            if users:
                with storage.exclusively():
                    demo_data.seed(users)
                demo_accounts.yield_to_real_admin()
            if listener:
                for _ in range(counts["web"]):
                    supervisor.start_web(listener)
            while not supervisor.workers_ready() or (listener and not _answers(listener)):
                time.sleep(0.2)
            self._announce(with_pages=listener is not None)
            supervisor.wait()

    def _announce(self, *, with_pages: bool) -> None:
        if not with_pages:
            self.report({"url": None}, "Handrail's workers are running (Ctrl-C stops them).")
        else:
            text = f"Handrail is running at {settings.SITE_URL}/ (Ctrl-C stops it)."
            if setup := first_admin.link() if first_admin.is_needed() else None:
                text += f"\nIt has no admin yet. Open this link to create one:\n{setup}"
            self.report({"url": settings.SITE_URL, "setup": setup}, text)
        self.stdout.flush()


def _check(counts: dict[str, int], *, demo: bool) -> None:
    if min(counts.values()) < 0 or not any(counts.values()):
        raise CommandError("--web, --quick and --long must each be 0 or more, and not all 0.")
    if demo and not all(counts[queue] for queue in QUEUES):
        raise CommandError("The demo data needs workers: make --quick and --long 1 or more.")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"There is no port {port}: give --port a number up to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use: choose another with --port.") from None
        raise CommandError(
            f"Handrail cannot listen on {host}, port {port}: choose another --host or --port."
        ) from None


def _share_settings(*, demo: bool, port: int) -> None:
    """Apply the options here, and through the environment in each child."""
    os.environ["HANDRAIL_DEMO"] = "1" if demo else "0"
    settings.DEMO = demo
    if not os.environ.get("HANDRAIL_URL"):
        os.environ["HANDRAIL_URL"] = settings.SITE_URL = f"http://localhost:{port}"


def _answers(listener: socket.socket) -> bool:
    host, port, *_ = listener.getsockname()
    connection = HTTPConnection(host, port, timeout=30)
    try:
        connection.request("HEAD", "/accounts/login/", headers={"Host": "localhost"})
        connection.getresponse()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True
