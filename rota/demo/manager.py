"""Setting up a demo rota as its manager would: with a staff file, and the page's forms."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from handrail.accounts.models import User
from handrail.actions.run import perform_or_raise
from rota.services.people import employees
from rota.workbench import rota

Rule = dict[str, Any]
"""As `set_constraint` takes it."""


class Manager:
    def __init__(self, user: User, title: str, start: date, days: int) -> None:
        self.user, self.start, self.document = user, start, rota.create(user, title)
        self._handles: dict[str, str] = {}
        self.submit("set_period", start=self.date(0), days=days, time_zone="Europe/London")

    def submit(self, action: str, /, **arguments: Any) -> None:
        perform_or_raise(self.user, self.document, action, **arguments)

    def date(self, day: int) -> str:
        """Day 0 is the period's first."""
        return str(self.start + timedelta(days=day))

    def add_shifts(self, shifts: Mapping[str, tuple[str, str, int]]) -> None:
        for name, (start, end, minutes) in shifts.items():
            self.submit("set_shift", shift=name, start=start, end=end, break_minutes=minutes)

    def import_staff(self, table: str) -> None:
        self.submit("import_staff", file=b64encode(table.encode()).decode(), filename="staff.csv")
        self._handles = dict(employees(self.document).values_list("name", "handle"))

    def handle(self, name: str) -> str:
        return self._handles[name]

    def handles(self, names: str) -> list[str]:
        return [self.handle(name) for name in names.split()]

    def add_rules(self, rules: Iterable[Rule]) -> None:
        self.submit("set_constraints", rules=list(rules))


def rule(kind: str, **fields: Any) -> Rule:
    return {"kind": kind, **fields}
