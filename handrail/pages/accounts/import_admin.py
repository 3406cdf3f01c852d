"""The admin site's page for importing people. Between its steps nothing is stored."""

from base64 import b64decode, b64encode
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts import importing
from handrail.accounts.models import User
from handrail.accounts.people_table import Person, read_people
from handrail.accounts.roles import ROLES
from handrail.files import ENCODINGS, MAX_BYTES, UnusableFile
from handrail.pages.admin_parts import EncodingForm, admin_page
from handrail.pages.viewing import signed_in

MAX_SHOWN = 500
# A form without its files may have 2.5 MB. A file too large to go back in one is uploaded again.
MAX_CARRIED = 2_000_000
_PEOPLE, _FILE = "people preview", "people file"


class Upload(EncodingForm):
    file = forms.FileField(label=gettext_lazy("A CSV or XLSX file"))
    role = forms.ChoiceField(
        label=gettext_lazy("Role for rows that name none"),
        choices=[("", "—"), *ROLES.items()],
        required=False,
    )
    field_order = ["file", "role"]


def import_people(request: HttpRequest) -> HttpResponse:
    """Saving stores what the preview showed, which comes back signed in the form."""
    if not request.user.has_perms(["accounts.add_user", "accounts.change_user"]):
        raise PermissionDenied
    try:
        if "people" in request.POST:
            return _store(request)
        context = _read_again(request) if "carried" in request.POST else _read_upload(request)
    except signing.BadSignature:
        messages.error(request, _("Nothing was changed."))
        return redirect("admin:accounts_user_import")
    return admin_page(request, User, "user/import", _("Import people"), **context)


def _read_upload(request: HttpRequest) -> dict[str, Any]:
    form = Upload(request.POST, request.FILES) if request.method == "POST" else Upload()
    if not form.is_valid():
        return {"form": form}
    file, role, encoding = (form.cleaned_data[name] for name in ("file", "role", "encoding"))
    data = file.read(MAX_BYTES + 1)
    try:
        preview = _preview(data, file.name, role, encoding)
    except UnusableFile as error:
        form.add_error("file", str(error).splitlines())
        return {"form": form}
    carried = signing.dumps([b64encode(data).decode(), file.name, role], salt=_FILE, compress=True)
    if preview["encoding"] and len(carried) <= MAX_CARRIED:
        preview |= {"carried": carried, "form": EncodingForm(initial={"encoding": encoding})}
    return preview


def _read_again(request: HttpRequest) -> dict[str, Any]:
    form, carried = EncodingForm(request.POST), request.POST["carried"]
    data, name, role = signing.loads(carried, salt=_FILE)
    context = {"form": form, "carried": carried}
    if form.is_valid():
        try:
            context |= _preview(b64decode(data), name, role, form.cleaned_data["encoding"])
        except UnusableFile as error:
            form.add_error("encoding", str(error).splitlines())
    return context


def _preview(data: bytes, name: str, role: str, encoding: str | None) -> dict[str, Any]:
    reading = read_people(data, name, [role] if role else [], encoding=encoding)
    changes = importing.changes(reading.people)
    # Whoever would become an admin, and each account that would change, must not be cut off.
    changes.sort(key=lambda each: ("admin" not in each.new_roles, not each.alters_account))
    people = [asdict(each) for each in reading.people]
    return {
        "changes": changes[:MAX_SHOWN],
        "total": len(changes),
        "problems": reading.problems,
        "encoding": reading.encoding and ENCODINGS.get(reading.encoding.lower(), reading.encoding),
        "people": signing.dumps(people, salt=_PEOPLE, compress=True),
    }


def _store(request: HttpRequest) -> HttpResponse:
    people = [Person(**each) for each in signing.loads(request.POST["people"], salt=_PEOPLE)]
    counts = importing.store(people, is_demo=signed_in(request).is_demo)
    text = _(
        "Accounts made: %(created)d. Changed: %(changed)d. To let new people in, select them "
        "below, and email or download their password links."
    )
    messages.success(request, text % counts)
    return redirect("admin:accounts_user_changelist")
