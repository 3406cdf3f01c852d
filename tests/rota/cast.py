"""The cafe as a document, with its manager and staff."""

from base64 import b64encode
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from handrail.approvals.models import Approval
from rota.demo.documents import add_cafe
from rota.engine.entities import WEEKDAYS
from rota.models import Employee
from rota.services.templates import TEMPLATES
from tests.support import Agent, decide, person

MONDAY = date(2037, 9, 7)  # Far ahead, since days that have passed cannot be changed.
# One of the cafe's optimal rosters: each day's open, mid and close.
LISTED = """
    S4 S9, S6 S8, S2 S5
    S6 S10, S1 S4, S7 S9
    S6 S10, S1 S8, S4 S9
    S2 S10, S1 S5, S6 S7
    S2 S5, S7 S10, S1 S4
    S2 S5, S3 S8, S6 S7
    S4 S9, S3 S10, S1 S7
"""
MON, TUE, WED, THU, FRI, SAT, SUN = (str(MONDAY + timedelta(days=day)) for day in range(7))


def slot(who, day, shift):
    return {"person": who, "date": day, "shift": shift}


SLOTS = [
    slot(who, day, shift)
    for day, line in zip(
        (MON, TUE, WED, THU, FRI, SAT, SUN), LISTED.strip().splitlines(), strict=True
    )
    for shift, crew in zip(("open", "mid", "close"), line.split(","), strict=True)
    for who in crew.split()
]


def template_form(name, **changes):
    """What the page sends if nothing in a template is changed."""
    template = TEMPLATES[name]
    shifts = [
        {"name": str(each.name), "start": f"{each.start:%H:%M}", "end": f"{each.end:%H:%M}"}
        | {"break_minutes": each.break_minutes, "needs": [{"people": n} for n in each.needs]}
        for each in template.shifts
    ]
    return {
        **{"template": name, "start": MON, "time_zone": "Europe/London", "law": "uk_adult"},
        "weekdays": list(WEEKDAYS),
        "jobs": [{"name": str(role)} for role in template.roles],
        "shifts": shifts,
        **changes,
    }


def today():
    return datetime.now(ZoneInfo("Europe/London")).date()


def card(parked):
    return Approval.objects.get(call=parked.data["call"]).card.changes


def upload(content):
    return b64encode(content.encode() if isinstance(content, str) else content).decode()


class Cafe:
    """`manager` and `tom`, who is S2, are agents; `page` is the manager's own page."""

    def __init__(self, start=MONDAY):
        boss, tom = person("boss", "manager"), person("worker", "staff")
        self.document = add_cafe(boss, tom, start)
        self.manager, self.tom = Agent(boss, self.document), Agent(tom, self.document)
        self.page = Agent(boss, self.document, page=True)

    def row(self, handle):
        return Employee.objects.filter(document=self.document, handle=handle)

    def staff(self, handle, **options):
        if (user := self.row(handle).get().account) is None:
            user = person(f"worker-{handle}", "staff")
            self.document.members.create(user=user, role="staff")
            self.row(handle).update(account=user)
        return Agent(user, self.document, **options)

    def html(self, agent=None, **query):
        client = (agent or self.page).client
        return client.get(self.document.get_absolute_url(), query).text

    def show_private(self, agent=None):
        url = f"{self.document.get_absolute_url()}private/"
        return (agent or self.page).client.post(url, {"show": ""})

    def drafted(self):
        ahead = self.manager.state.period.start - MONDAY
        moved = [{**s, "date": str(date.fromisoformat(s["date"]) + ahead)} for s in SLOTS]
        self.manager.ok("edit_roster", add=moved)
        return self

    def published(self):
        assert decide(self.drafted().manager("publish_roster")).status == "ok"
        return self

    def impossible(self):
        self.manager.ok(
            "set_constraint", rule={"kind": "time_off", "people": ["S2"], "days": [FRI]}
        )
        assert self.manager.ok("solve_roster").data["status"] == "infeasible"
        return self
