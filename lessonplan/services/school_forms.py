"""Keeping a school's form, and choosing the one that plans go into."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from handrail.accounts.models import User
from handrail.history.models import Document, Member
from handrail.queries import Slot, prepared
from handrail.transports.uploads import read_upload
from lessonplan.engine.record import Kind
from lessonplan.formats.forms.mapping import Mapping
from lessonplan.models import FormChoice, SchoolForm
from lessonplan.replies.form_labels import stem
from lessonplan.workbench import lessonplan


def upload(user: User, name: str, content: bytes) -> SchoolForm:
    """Keep a form, with a proposed mapping that has yet to be confirmed. Raises `UnusableFile`."""
    from lessonplan.formats.forms.survey import survey

    kept, mapping = read_upload(survey, content)
    return SchoolForm.objects.create(
        name=stem(name) or "HWPX",
        owner=user,
        content=kept,
        stored_mapping=mapping.model_dump_json(),
    )


@transaction.atomic
def confirm(form: SchoolForm, mapping: Mapping, kinds: Iterable[Kind]) -> None:
    """Its owner's plans of these kinds go into it from now on."""
    form.stored_mapping, form.confirmed = mapping.model_dump_json(), True
    form.save(update_fields=["name", "shared", "stored_mapping", "confirmed", "updated_at"])
    form.choices.filter(user=form.owner).delete()
    for kind in kinds:
        choose(form.owner, kind, form)


def choose(user: User, kind: Kind, form: SchoolForm | None) -> None:
    if form is None:
        FormChoice.objects.filter(user=user, kind=kind).delete()
    else:
        FormChoice.objects.update_or_create(user=user, kind=kind, defaults={"form": form})


def usable(user: User) -> list[SchoolForm]:
    return _usable(user.pk)


def author_of(document: Document) -> int:
    """The id of the person whose form a plan goes into: of several authors, the first."""
    return next((member.user_id for member in _authors(document.pk)), 0)


def of_plan(document: Document, kind: Kind) -> SchoolForm | None:
    """The form that its author chose, whoever exports it. None is the built-in form."""
    return next(iter(_chosen(author_of(document), kind)), None)


@prepared
def _authors(document: Slot) -> QuerySet[Member]:
    return Member.objects.filter(document=document, role=lessonplan.owner_role).order_by("pk")[:1]


@prepared
def _usable(user: Slot) -> QuerySet[SchoolForm]:
    return SchoolForm.open_to(user).filter(confirmed=True).defer("stored_mapping")


@prepared
def _chosen(user: Slot, kind: Slot) -> QuerySet[SchoolForm]:
    return SchoolForm.open_to(user).filter(choices__user=user, choices__kind=kind)
