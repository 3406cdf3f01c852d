"""Empty, migrated databases to copy, since migrating takes longer than most tests.

They are kept in .pytest_cache, and made again when a migration changes.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARIES_WITH_MIGRATIONS = ("django", "django-allauth", "django-oauth-toolkit")


def copy_to(target):
    """Make a SQLite file."""
    folder = _cache_folder()
    with locked(folder / "lock"):
        if not (folder / "done").exists():
            _migrate(folder)
            (folder / "done").touch()
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(folder / "handrail.sqlite3", target)


def load_into(url, programs):
    """Fill an empty PostgreSQL database. `programs` is the folder of psql and pg_dump."""
    dump = _cache_folder() / "postgresql.sql"
    with locked(dump.with_suffix(".lock")):
        if dump.exists():
            load = [programs / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "-f", dump, url]
            subprocess.run(load, check=True, stdout=subprocess.DEVNULL)
        else:
            _migrate(dump.parent, url)
            dump.write_bytes(subprocess.check_output([programs / "pg_dump", url]))


@contextmanager
def locked(path):
    """Other test processes wait here, so that only one of them makes what all need."""
    with path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@cache
def _cache_folder():
    digest = hashlib.sha256(" ".join(map(version, LIBRARIES_WITH_MIGRATIONS)).encode())
    for migration in sorted(ROOT.glob("[a-z]*/**/migrations/*.py")):
        digest.update(migration.read_bytes())
    folder = ROOT / ".pytest_cache" / "migrated" / digest.hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _migrate(folder, database_url=""):
    environment = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "tests.site_settings",
        "HANDRAIL_DATA": str(folder),
        "DATABASE_URL": database_url,
    }
    command = [sys.executable, "manage.py", "migrate", "--verbosity=0", "--skip-checks"]
    subprocess.run(command, env=environment, cwd=ROOT, check=True)
