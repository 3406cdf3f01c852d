import os

import pytest
from django.utils import translation
from hypothesis import settings

from tests import migrated

pytest.register_assert_rewrite("tests.site", "tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The long files start first, so that both processes stay busy to the end.
FIRST = (
    "tests/handrail/actions/test_every_action.py",
    "tests/handrail/server/",
    "tests/evals/",
    "tests/releases/",
    "tests/browser/",
    "tests/access/",
    "tests/handrail/backup/",
)


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="Also run the slow repeats.")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Leave out the slow repeats, add marks, and keep each folder together."""
    if not config.getoption("exhaustive"):
        repeats = [item for item in items if item.get_closest_marker("exhaustive")]
        config.hook.pytest_deselected(items=repeats)
        items[:] = [item for item in items if item not in repeats]

    def place(item):
        file = item.nodeid.partition("::")[0]
        return [not file.startswith(start) for start in FIRST], file

    for item in items:
        if "django_db_setup" in item.fixturenames or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if os.environ.get("CI") and item.nodeid.startswith("tests/browser/"):
            item.add_marker(pytest.mark.flaky(reruns=1))
    result = yield
    items.sort(key=place)
    return result


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, start from a copy that is already migrated."""
    from django.db import connection

    if connection.vendor == "sqlite":
        migrated.copy_to(connection.settings_dict["TEST"]["NAME"])
    return connection.vendor == "sqlite"


@pytest.fixture(autouse=True)
def english():
    """A request leaves its language active, and for lesson plans that is Korean."""
    with translation.override("en"):
        yield
    translation.deactivate()


@pytest.fixture
def site_db(transactional_db):
    """The database with real commits, which jobs and racing calls need."""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A real `handrail serve --demo` that all tests share. See tests/site.py."""
    from tests.site import Site

    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running


def pytest_sessionfinish(session):
    """CI has everything that a test can need, so a skip there is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nNo test may skip in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
