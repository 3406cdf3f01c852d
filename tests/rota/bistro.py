"""A small restaurant with two roles, made through the tools. S2 and S4 can sign in."""

from handrail.actions import workbench_named
from tests.rota.cast import MON, Cafe
from tests.support import Agent, decide, person

PEOPLE = [("cook", 15), ("cook, server", 12), ("server", 11), ("server", 13)]


class Bistro(Cafe):
    def __init__(self, start=MON, days=2):
        boss = person("boss", "manager")
        self.document = workbench_named("rota").create(boss, "Bistro")
        self.manager, self.page = Agent(boss, self.document), Agent(boss, self.document, page=True)
        self.manager.ok("set_period", start=start, days=days, time_zone="Europe/London")
        self.manager.ok("set_shift", shift="lunch", start="10:00", end="15:00")
        self.manager.ok("set_shift", shift="dinner", start="17:00", end="23:00")
        for number, (skills, pay) in enumerate(PEOPLE, 1):
            details = {"skills": skills, "hourly_pay": pay, "email": f"p{number}@example.org"}
            self.page.ok("edit_staff_details", name=f"Invented {'ABCD'[number - 1]}", **details)
        self.rule(role="cook", min=1, shifts=["dinner"])
        self.rule(role="server", min=1, from_time="12:00", to_time="14:00")

    def rule(self, kind="coverage", **fields):
        return self.manager.ok("set_constraint", rule={"kind": kind, **fields})

    def edit(self, *add, remove=()):
        return self.manager.ok("edit_roster", add=list(add), remove=list(remove))

    def publish(self):
        assert decide(self.manager("publish_roster")).status == "ok"

    def download(self, name, **query):
        return self.page.client.get(f"{self.document.get_absolute_url()}export/{name}", query)
