"""What each release stored must open in this one. `make.py` adds a release's folder."""

import io
import json
import lzma
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from tests import services
from tests.site import ROOT, Site

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/site.backup"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
# A migration adds to the first two in no fixed order, and only PostgreSQL fills the third.
MAY_DIFFER = ("auth_permission", "django_content_type", "serving_sitekey")


def test_this_release_has_its_fixtures():
    assert version("handrail") in [each.name for each in RELEASES]


def opened(release, folder, *backup, **environment):
    """Returns a backup of the site as it was opened."""
    site = Site(folder, DJANGO_SETTINGS_MODULE="config.settings", **environment)
    saved = folder / "opened.backup"
    command = [sys.executable, "-m", "tests.releases.opening", release, saved, *backup]
    done = subprocess.run(command, env=site.environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return saved


def tables(backup):
    with ZipFile(backup) as file:
        return {
            name: sorted(
                json.dumps(json.loads(line), sort_keys=True)
                for line in file.read(f"{name}.jsonl").splitlines()
            )
            for name in json.loads(file.read("manifest.json"))["tables"]
            if name not in MAY_DIFFER
        }


@pytest.mark.parametrize(
    "release",
    # Restoring this release's own backup is what tests/handrail/backup does.
    [*RELEASES[:-1], pytest.param(RELEASES[-1], marks=pytest.mark.exhaustive)],
    ids=lambda folder: folder.name,
)
def test_its_database_upgrades_and_its_backup_makes_the_same_site_on_postgresql(release, tmp_path):
    (data := tmp_path / "old" / "data").mkdir(parents=True)
    database = lzma.decompress((release / "handrail.sqlite3.xz").read_bytes())
    (data / "handrail.sqlite3").write_bytes(database)
    known = json.loads((release / "demo-secrets.json").read_text())
    (data / "secret-key").write_text(known["secret_key"])
    upgraded = opened(release, data.parent)

    with services.postgresql(empty=True) as server:
        restored = opened(release, tmp_path, release / "site.backup", DATABASE_URL=server.url)
    assert tables(restored) == tables(upgraded)


@each_release
def test_its_receipt_verifies(release):
    call_command("verify_receipt", release / "receipt.json", stdout=(out := io.StringIO()))
    assert "Verified." in out.getvalue()
