"""Demo data. The plans are built through the same actions as anyone's."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from handrail.accounts.models import User
from handrail.actions import Status, perform
from handrail.actions.run import NotDone, perform_or_raise
from handrail.history.access import documents_of
from handrail.history.models import Document
from lessonplan.demo import content
from lessonplan.models import Contract, Reviewer, Standard, Template, Unit
from lessonplan.workbench import lessonplan


@transaction.atomic  # No action here starts a job.
def seed(users: Mapping[str, User]) -> None:
    from lessonplan.demo.unit import build_unit  # It loads Pillow.

    teacher = users["teacher"]
    seed_plans(teacher)
    if reviewer := users.get("manager"):
        Reviewer.objects.get_or_create(user=reviewer, defaults={"position": "교감"})
    if not Unit.objects.filter(owner=teacher).exists():
        build_unit(teacher)


@transaction.atomic
def seed_plans(teacher: User) -> None:
    """The two single plans, and their sources."""
    make_contract()
    for code, (subject, course, area, grade_band), text in content.STANDARDS:
        about = {"subject": subject, "area": area, "grade_band": grade_band, "text": text}
        Standard.objects.get_or_create(code=code, course=course, edition="2022", defaults=about)
    template, created = Template.objects.get_or_create(name=content.TEMPLATE_NAME, subject="과학")
    for line in content.TEMPLATE_LINES if created else ():
        template.lines.create(section="activities", **line)
    for title, steps in content.PLANS.items():
        if not documents_of(teacher, lessonplan.name).filter(title=title).exists():
            build(teacher, title, steps)


def make_contract() -> None:
    """The demo school asks for two objectives. A contract that is already there stays."""
    if not Contract.objects.exists():
        Contract.editable().conditions.filter(needs="objectives").update(minimum=2)


def build(teacher: User, title: str, steps: Iterable[content.Step]) -> Document:
    plan = lessonplan.create(teacher, title)
    for action, arguments in steps:
        perform_or_raise(teacher, plan, action, **arguments)
    return plan
