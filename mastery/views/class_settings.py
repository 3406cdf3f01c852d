"""Each module's gate and dates, and the class's own settings."""

import json
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from handrail.actions import Refusal
from handrail.actions.validation import validate
from handrail.pages.viewing import private_page
from mastery.actions.class_gates import GateSettings, with_settings
from mastery.services import gate_settings, mail, roll
from mastery.views import paper_review
from mastery.views.class_pages import chosen_module, classroom_for, render_class


@private_page
def modules(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = classroom_for(request, pk)
    found = list(classroom.course.modules.all())
    context: dict[str, Any] = {"tab": "modules", "modules": found}
    if module := chosen_module(request, found):
        rows = {each.section: each for each in classroom.dates.filter(module=module)}
        context |= {
            "module": module,
            "paper_reviews": paper_review.switches(classroom, module),
            "odds": gate_settings.sentences(module, gate_settings.odds(module)),
            "dates": [(name, rows.get(name)) for name in ("", *roll.sections(classroom))],
            "shared": classroom.course.classrooms.filter(archived=False).exclude(pk=pk).count(),
        }
    return render_class(request, classroom, "mastery/class/modules.html", context)


@private_page
def odds(request: HttpRequest, pk: int) -> HttpResponse:
    """What the gate's form would come to, asked while it is being filled in."""
    course, asked = classroom_for(request, pk).course, request.GET
    given: dict[str, object] = {
        name: int(asked[name])
        for name in ("size", "pass_mark", "sittings")
        if asked.get(name, "").isdecimal() and len(asked[name]) < 10
    }
    given |= {"module": asked.get("module", ""), "overall": asked.get("overall") == "true"}
    try:
        module = with_settings(course, validate(GateSettings, json.dumps(given)))[0]
        lines = gate_settings.sentences(module, gate_settings.odds(module))
    except Refusal as refusal:
        lines = [fault.for_a_person().text for fault in refusal.faults]
    return render(request, "mastery/class/odds.html", {"odds": lines})


@private_page
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    context = {"tab": "settings", "zones": _zones(), "has_mail": mail.has_server()}
    return render_class(request, classroom_for(request, pk), "mastery/class/settings.html", context)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())
