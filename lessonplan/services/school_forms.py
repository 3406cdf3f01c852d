"""Keeping a school's form, and choosing the one that plans go into."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.db import transaction
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Refusal, Viewer
from handrail.transports.uploads import read_upload
from lessonplan.engine.record import Kind
from lessonplan.engine.text import file_name
from lessonplan.formats import errors
from lessonplan.formats.forms.mapping import Mapping
from lessonplan.models import FormChoice, SchoolForm
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan


def upload(user: User, name: str, content: bytes) -> SchoolForm:
    """Keep a form, with a proposed mapping that has yet to be confirmed. Raises `UnusableFile`."""
    from lessonplan.formats.forms.detection import detect_form

    kept, mapping = read_upload(detect_form, content)
    return SchoolForm.objects.create(
        name=file_name(PurePosixPath(name).stem) or "HWPX",
        owner=user,
        content=kept,
        stored_mapping=mapping.model_dump_json(),
    )


@transaction.atomic
def confirm(form: SchoolForm, mapping: Mapping, kinds: Iterable[Kind]) -> None:
    """Save the mapping, and export its owner's plans of these kinds into it from now on."""
    form.stored_mapping, form.confirmed = mapping.model_dump_json(), True
    form.save(update_fields=["name", "shared", "stored_mapping", "confirmed", "updated_at"])
    form.choices.filter(user=form.owner).delete()
    for kind in kinds:
        choose(form.owner, kind, form)


def save_mapping(form: SchoolForm, mapping: Mapping, name: str) -> None:
    """Keep the teacher's answers so far, which does not confirm the form."""
    mapping.name_boxes()
    form.name, form.stored_mapping = name, mapping.model_dump_json()
    form.save(update_fields=["name", "stored_mapping", "updated_at"])


def for_export(viewer: Viewer[PlanState], kind: str) -> SchoolForm | None:
    """The chosen form. One with several lessons, which release 0.1.0 accepted, is refused."""
    form = chosen(viewer).get(kind)
    if form and form.mapping.has_several_lessons:
        remedy = _("Until then, choose the built-in form.")
        raise Refusal.of("form", _(errors.SEVERAL_LESSONS), remedy)
    return form


def choose(user: User, kind: Kind, form: SchoolForm | None) -> None:
    if form is None:
        FormChoice.objects.filter(user=user, kind=kind).delete()
    else:
        FormChoice.objects.update_or_create(user=user, kind=kind, defaults={"form": form})


def usable(user: User) -> list[SchoolForm]:
    return list(SchoolForm.open_to(user).filter(confirmed=True).defer("stored_mapping"))


def is_author(viewer: Viewer[PlanState]) -> bool:
    return viewer.cached(_author) == viewer.user.pk


def chosen(viewer: Viewer[PlanState]) -> dict[str, SchoolForm]:
    """The form that the plan's author chose for each kind. Other kinds use the built-in form."""
    return viewer.once(_chosen)


def _chosen(viewer: Viewer[PlanState]) -> dict[str, SchoolForm]:
    author = viewer.cached(_author)
    choices = FormChoice.objects.filter(user=author, form__in=SchoolForm.open_to(author))
    rows = choices.select_related("form").defer("form__content", "form__stored_mapping")
    return {choice.kind: choice.form for choice in rows}


def _author(viewer: Viewer[PlanState]) -> int:
    """The id of the plan's first author, whose forms are used whoever exports it."""
    authors = viewer.document.members.filter(role=lessonplan.owner_role).order_by("pk")
    return authors.values_list("user", flat=True).first() or 0
