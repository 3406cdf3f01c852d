"""Each workbench's demo data."""

from collections.abc import Mapping

from handrail.accounts.models import User
from handrail.actions import workbenches
from handrail.server.models import Seeded


def seed(users: Mapping[str, User]) -> None:
    """Call `<app>.demo.seed(users)` for each workbench where it has not yet run to its end."""
    done = set(Seeded.objects.values_list("workbench", flat=True))
    for workbench in workbenches():
        if workbench.name not in done and (demo := workbench.module("demo")):
            # Not in a transaction: its actions may wait for workers, which must see its rows.
            demo.seed(users)
            Seeded.objects.create(workbench=workbench.name)
