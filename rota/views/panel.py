"""The shared panel, with the names of accounts kept out when names are hidden."""

from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from handrail.pages.panel import Panel, TimelineEntry


@dataclass
class RotaPanel(Panel):
    hidden: bool

    @cached_property
    def timeline(self) -> list[TimelineEntry]:
        """An account's name often says who someone is."""
        moments = super().timeline
        return [replace(each, author=None) for each in moments] if self.hidden else moments
