"""Make this release's fixtures, from the demo data: `uv run python -m tests.releases.make`.

It replaces the folder named after the current version, and touches no other release's.
"""

import json
import lzma
import os
import sys
from importlib.metadata import version
from pathlib import Path

import django


def make(folder):
    from django.conf import settings
    from django.db import connection
    from django.test import Client

    from handrail.backup.saving import save
    from handrail.evals.sandbox import Sandbox
    from handrail.history.access import documents_of
    from handrail.pages.accounts import password_links
    from tests.support import Agent, token

    users = Sandbox().users
    student, manager = users["student"], users["manager"]
    plan = Agent(student, documents_of(student, "planner")[0], page=True)
    cafe = Agent(manager, documents_of(manager, "rota")[0], page=True)
    cafe.ok("solve_roster")
    receipt = cafe.client.get(f"/rota/{cafe.document.pk}/export/roster.json").content
    (visitor := Client()).force_login(student)
    known = {
        "secret_key": str(settings.SECRET_KEY),
        "session": visitor.cookies["sessionid"].value,
        "token": token(student),
        "password_link": password_links.link(users["admin"]),
        "share_link": plan.ok("share_plan").data["url"],
        "shared_courses": plan.state.terms,
    }
    folder.mkdir(exist_ok=True)
    (folder / "demo-secrets.json").write_text(json.dumps(known, indent=1) + "\n")
    (folder / "receipt.json").write_bytes(receipt)
    save(folder / "site.backup")
    copy = settings.DATA_DIR / "copy.sqlite3"
    connection.connection.execute("VACUUM INTO ?", [str(copy)])
    (folder / "handrail.sqlite3.xz").write_bytes(lzma.compress(copy.read_bytes()))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox

    if not sandbox.is_inside():
        sys.exit(sandbox.run_inside(["-m", "tests.releases.make"]))
    from django.test.utils import setup_test_environment

    setup_test_environment()
    make(Path(__file__).parent / version("handrail"))
