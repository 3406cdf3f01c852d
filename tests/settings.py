"""Settings for tests that call the site in this process. `tests/site.py` starts a real one."""

import atexit
import os
import shutil
import tempfile

os.environ["HANDRAIL_DATA"] = _data = tempfile.mkdtemp(prefix="handrail-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
# pytest's first process sets it and the others inherit it, so it is one folder for the whole run.
os.environ.setdefault("TEST_RUN_FOLDER", _data)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, INSTALLED_APPS, MIDDLEWARE, WORKBENCHES  # noqa: E402

WORKBENCHES = [*WORKBENCHES, "tests.notebook"]
INSTALLED_APPS = [*INSTALLED_APPS, "tests.notebook"]
MIDDLEWARE = ["tests.open_panel.middleware", *MIDDLEWARE]

# A job runs as soon as its call commits, through the same claim and landing as in a worker.
CELERY_TASK_ALWAYS_EAGER = True
CELERY_TASK_EAGER_PROPAGATES = True
CALLS_A_MINUTE = 0  # One test's people have the same ids as the last one's.
MODEL_URL = ""  # Whatever the environment names. Tests start a stand-in of their own.
SANDBOX_READERS = False  # A process for each upload is slow. Real sites in tests have it on.
WHITENOISE_AUTOREFRESH = True  # Or each new test client would list every static file.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads meet real locks.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/tests.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
    )
