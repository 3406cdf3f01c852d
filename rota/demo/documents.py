"""Demo data: the cafe as a document. Every name, note and wage is invented."""

from base64 import b64encode
from datetime import date
from decimal import Decimal

from handrail.accounts.models import User
from handrail.actions.run import perform_or_raise
from handrail.history.models import Document
from rota.demo.cafe import cafe, next_monday
from rota.engine.problem import Problem
from rota.formats.roster_file import write_roster_file
from rota.services.people import employees
from rota.workbench import STAFF, rota

_CAFE = {
    "S1": ("Amara Okafor", "15.40", ""),
    "S2": ("Tom Reilly", "14.80", ""),
    "S3": ("Mei Tanaka", "12.90", "At college on weekdays."),
    "S4": ("Jonas Berg", "12.70", "School run on Tuesdays and Thursdays."),
    "S5": ("Priya Nair", "12.30", "In training."),
    "S6": ("Luis Ortega", "15.10", "Cares for a parent on Fridays."),
    "S7": ("Hana Novak", "13.20", ""),
    "S8": ("Sam Whitlock", "12.30", "New. No bus home after a close."),
    "S9": ("Farah Aziz", "14.80", "Second job on Thursdays and Fridays."),
    "S10": ("Owen Price", "13.00", ""),
}


def document_of(problem: Problem, manager: User, title: str) -> Document:
    """A new rota that holds this problem, unsolved."""
    document = rota.create(manager, title)
    file = b64encode(write_roster_file(problem).encode()).decode()
    perform_or_raise(manager, document, "import_roster", file=file)
    return document


def add_cafe(manager: User, staff: User, start: date | None = None) -> Document:
    """`staff` is S2, whose Friday off makes the week impossible."""
    document = document_of(cafe(start or next_monday()), manager, "Corner cafe (demo data)")
    for handle, (name, pay, note) in _CAFE.items():
        employees(document).filter(handle=handle).update(name=name, pay=Decimal(pay), note=note)
    document.members.create(user=staff, role=STAFF)
    employees(document).filter(handle="S2").update(account=staff)
    return document
