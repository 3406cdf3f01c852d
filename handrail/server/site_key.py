"""One secret key for all the machines of a site, which share nothing but the database."""

import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import connection

from handrail.server.models import SiteKey


def agree() -> None:
    """The first machine's key goes into the database, and from there into each data folder."""
    if connection.vendor != "postgresql":
        return
    if os.environ.get("HANDRAIL_SECRET_KEY"):
        SiteKey.objects.all().delete()
        return
    own = str(settings.SECRET_KEY)
    shared = SiteKey.objects.get_or_create(pk=1, defaults={"value": own})[0].value
    if shared != own:
        with tempfile.NamedTemporaryFile("w", dir=settings.DATA_DIR, delete=False) as draft:
            draft.write(shared)
        Path(draft.name).replace(settings.DATA_DIR / "secret-key")
        settings.SECRET_KEY = shared


def in_force() -> str:
    """The site's key, even on a machine that has yet to agree on it. It changes no table."""
    has_table = SiteKey._meta.db_table in connection.introspection.table_names()
    shared = has_table and connection.vendor == "postgresql" and SiteKey.objects.first()
    given = os.environ.get("HANDRAIL_SECRET_KEY")
    return given or (shared.value if shared else str(settings.SECRET_KEY))
