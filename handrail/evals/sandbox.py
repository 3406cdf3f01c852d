"""A throwaway site with the demo data, so that no eval touches anyone's documents."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from celery import current_app
from django.conf import settings
from django.db import connection

from handrail.accounts import demo as demo_accounts
from handrail.server import demo as demo_data
from handrail.server import storage

_MARK = "HANDRAIL_SANDBOX"


def is_inside() -> bool:
    return os.environ.get(_MARK) == str(settings.DATA_DIR)


def run_inside(python_arguments: Sequence[str]) -> int:
    """Run Python on an empty data folder, with none of this site's settings. Returns its status."""
    ours = ("HANDRAIL_", "DATABASE_URL", "REDIS_URL", "EMAIL_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory(prefix="handrail-sandbox-") as made:
        folder = os.path.realpath(made)
        environment |= {"HANDRAIL_DATA": folder, _MARK: folder, "HANDRAIL_CALLS_A_MINUTE": "0"}
        return subprocess.run([sys.executable, *python_arguments], env=environment).returncode


class Sandbox:
    """Jobs run in this process, as soon as their call commits."""

    def __init__(self) -> None:
        if not is_inside():
            raise RuntimeError("A sandbox overwrites its database. Start it through run_inside().")
        current_app.conf.CELERY_TASK_ALWAYS_EAGER = True
        settings.CALL_WAIT_SECONDS = 0  # Nothing can end while a call waits.
        storage.prepare()
        connection.connection.execute("PRAGMA synchronous=OFF")
        self.users = demo_accounts.switch_on()
        demo_data.seed(self.users)
        self._fresh = sqlite3.connect(":memory:")
        connection.connection.backup(self._fresh)

    def reset(self) -> None:
        """Back to the demo data as it was seeded."""
        connection.ensure_connection()
        self._fresh.backup(connection.connection)
