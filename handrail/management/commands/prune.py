from typing import Any

from handrail.management.base import HandrailCommand
from handrail.server import retention


class Command(HandrailCommand):
    help = "Remove old replies, finished jobs and what has expired. `serve` does this daily."

    def handle(self, *args: Any, **options: Any) -> None:
        self.need_database()
        pruned = retention.prune()
        counts = ", ".join(f"{kind}: {count:,}" for kind, count in pruned.items())
        self.report(pruned, f"Pruned {counts}.")
