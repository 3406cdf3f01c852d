"""Each workbench's demo data."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec

from django.conf import settings

from handrail.accounts.models import User
from handrail.server.models import Seeded


def seed(users: Mapping[str, User]) -> None:
    """Call `<app>.demo.seed(users)` for each workbench where it has not yet run to its end."""
    done = {*Seeded.objects.values_list("workbench", flat=True), *settings.WORKBENCHES_OFF}
    for package in settings.WORKBENCHES:
        name = package.rpartition(".")[2]
        if name not in done and find_spec(f"{package}.demo"):
            # Not in a transaction: its actions may wait for workers, which must see its rows.
            import_module(f"{package}.demo").seed(users)
            Seeded.objects.create(workbench=name)
