"""A class's people: invitations, the roster, and one learner's page."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from handrail.accounts.models import Invitation
from handrail.actions import Reply
from handrail.files import ENCODINGS, MAX_BYTES, UnusableFile
from handrail.pages.viewing import private_form, private_page
from handrail.transports.uploads import read_upload
from mastery.engine import timetable
from mastery.formats.roster import Roster, read_roster
from mastery.models import Classroom, Seat
from mastery.services import answers, assistants, enrolling, mail, marks, roll, rosters, timetables
from mastery.views.class_pages import classroom_for, own_classroom, page_of, render_class, run
from mastery.workbench import mastery


@private_form
def people(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return _invite(request, own_classroom(request, pk))
    classroom = classroom_for(request, pk)
    waiting = sorted(enrolling.absent(classroom), key=lambda e: e.invitation.note.casefold())
    by_link = enrolling.joining_by_link(classroom) if waiting else []
    unused = classroom.seats.filter(invitation__in=Invitation.objects.usable())
    context = {
        "tab": "people",
        "now": timezone.now(),
        "waiting": page_of(request, waiting, "invited"),
        "may_renew": bool(by_link),
        "may_email": mail.has_server() and any(each.email for each in by_link),
        "page": page_of(request, roll.enrolled(classroom)),
        "assistants": assistants.of(classroom),
        "asked": unused.filter(for_assistant=True).select_related("invitation"),
    }
    return render_class(request, classroom, "mastery/class/people.html", context)


def _invite(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if "renew" in request.POST:
        return _links(request, classroom, run(request, classroom, "renew_invitations"))
    names = [line.strip() for line in request.POST.get("names", "").splitlines() if line.strip()]
    helps = "assistants" in request.POST
    reply = run(request, classroom, "invite_to_class", names=names, assistants=helps)
    if reply is None:
        context = {"classroom": classroom, "names": "\n".join(names)}
        return render(request, "mastery/class/invite.html", context, status=422)
    return _links(request, classroom, reply)


def _links(request: HttpRequest, classroom: Classroom, reply: Reply | None) -> HttpResponse:
    """Not a live page, since a refresh would lose what cannot be shown again."""
    if reply is None or not reply.data:
        return redirect("mastery:people", classroom.pk)
    links = reply.data["links"]
    context = {"classroom": classroom, "done": reply.text, "links": links}
    context["left_out"] = reply.data.get("left_out")
    context["may_email"] = mail.has_server() and any(each["email"] for each in links)
    return render(request, "mastery/class/links.html", context)


class RosterForm(forms.Form):
    file = forms.FileField(required=False, allow_empty_file=True)
    text = forms.CharField(required=False, strip=False)
    encoding = forms.CharField(required=False, max_length=40)

    def source(self) -> tuple[bytes, str, str | None]:
        if upload := self.cleaned_data.get("file"):
            return (
                upload.read(MAX_BYTES + 1),
                upload.name,
                self.cleaned_data.get("encoding") or None,
            )
        return self.cleaned_data.get("text", "").encode(), _("The pasted table"), None


@private_form
def roster(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    if "people" in request.POST:
        people, unread = _parsed(request.POST["people"]), _parsed(request.POST.get("unread", "[]"))
        reply = run(request, classroom, "import_roster", people=people, unread=unread)
        return _links(request, classroom, reply)
    form = RosterForm(request.POST, request.FILES)
    context: dict[str, Any] = {"classroom": classroom, "form": form, "encodings": ENCODINGS}
    if request.method == "POST":
        form.full_clean()
        data, name, encoding = form.source()
        try:
            found = read_upload(read_roster, data, name, encoding=encoding)
        except UnusableFile as error:
            context["error"] = str(error)
        else:
            context |= _preview(classroom, found)
    status = 422 if "error" in context else 200
    return render(request, "mastery/class/roster.html", context, status=status)


def _preview(classroom: Classroom, found: Roster) -> dict[str, Any]:
    steps, unlisted = rosters.plan(classroom, found.people)
    sizes = Counter(each.person.section for each in steps if each.outcome != "clash")
    return {
        "found": found,
        "steps": steps,
        "unlisted": unlisted,
        "sections": sorted((name, size) for name, size in sizes.items() if name),
        "listed": json.dumps([asdict(each) for each in found.people]),
        "unread": json.dumps([str(each) for each in found.problems]),
    }


def _parsed(text: str) -> object:
    """The action checks it, and refuses None."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


@private_page
def learner(request: HttpRequest, pk: int, enrolment: int) -> HttpResponse:
    classroom = classroom_for(request, pk)
    row = get_object_or_404(enrolling.present(classroom), pk=enrolment)
    assert row.document is not None
    record, dates = mastery.stream.state_of(row.document), timetables.of(row)
    extended = dict(row.extensions.values_list("module", "due"))
    page = page_of(request, answers.MarkedQuestions(record))
    modules = [
        {
            "module": each,
            "mark": marks.mark(record, each),
            "dates": timetable.sentence(dates.window(each.pk), classroom.zone),
            "is_due": dates.window(each.pk).due is not None,
            "extension": extended.get(each.pk),
        }
        for each in classroom.course.modules.all()
    ]
    context = {
        "tab": "people",
        "learner": row,
        "modules": modules,
        "sections": roll.sections(classroom),
        "page": page,
        "answers": answers.in_words(row.document, page),
    }
    return render_class(request, classroom, "mastery/class/learner.html", context)


@login_required
@never_cache
@require_POST
def email(request: HttpRequest, pk: int) -> HttpResponse:
    if reply := run(request, own_classroom(request, pk), "email_invitations"):
        messages.success(request, reply.text)
    return redirect("mastery:people", pk)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int, invitation: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    if Invitation.objects.filter(seat__classroom=classroom, pk=invitation).revoke():
        enrolling.forget_details(Seat.objects.filter(invitation=invitation))
        messages.success(request, _("That link no longer works."))
    return redirect("mastery:people", pk)


@login_required
@require_POST
def remove(request: HttpRequest, pk: int, enrolment: int) -> HttpResponse:
    row = get_object_or_404(own_classroom(request, pk).enrolments, pk=enrolment)
    enrolling.remove(row)
    text = _("%(name)s was removed. A new invitation brings their record back.")
    messages.success(request, text % {"name": row})
    return redirect("mastery:people", pk)
