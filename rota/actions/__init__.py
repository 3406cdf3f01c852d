"""Importing these declares the rota's tools."""

from importlib import import_module

from rota.replies.outline import outline
from rota.services.explaining import progress
from rota.services.other_rotas import busy_of, fingerprint
from rota.services.people import display
from rota.services.typed_names import people as named_people
from rota.workbench import rota

rota.outline, rota.display, rota.people = outline, display, named_people
rota.outside_changes = lambda viewer: (fingerprint(busy_of(viewer.state)), progress(viewer))
rota.recheck_seconds = lambda viewer: 60 if busy_of(viewer.state) else None

# Roughly the order in which agents are given them.
for _topic in (
    *("overview", "rules", "rule_kinds", "solving", "repair", "gaps", "why_not", "editing"),
    *("publishing", "setup", "people"),
    *("roles", "pay", "budget", "accounts", "calendar", "privacy", "mail", "importing"),
    *("staff_import", "starting", "grid_import"),
    *("own_shifts", "availability", "time_off", "leave"),
    *("swap_search", "swap_list", "swaps", "open_shifts", "history"),
):
    import_module(f"{__name__}.{_topic}")
