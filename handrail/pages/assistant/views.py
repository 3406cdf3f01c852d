"""The routes behind the panel's conversation. They take a session, so no token reaches them."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from handrail.actions import Viewer
from handrail.agents.models import Level, ceiling
from handrail.assistant import access, answering, conversation
from handrail.assistant.conversation import NotSent
from handrail.assistant.model import Model, site_model
from handrail.assistant.models import Turn
from handrail.pages.assistant.shown import shown
from handrail.pages.viewing import viewer_of

TURNS_SHOWN = 30
MAX_KEY_LENGTH = 100


@never_cache
@require_http_methods(["GET", "POST"])
def assistant(request: HttpRequest, app: str, id: int) -> HttpResponse:
    """Gives the conversation, after doing what a POST asks. `?latest` gives only its last turn."""
    viewer, model = viewer_of(request, app, id), site_model()
    if model is None:
        raise Http404
    if request.method == "POST":
        try:
            _act(request, viewer, model)
        except NotSent as problem:
            return JsonResponse({"problem": str(problem)}, status=HTTPStatus.CONFLICT)
    return JsonResponse(_state(viewer, 1 if "latest" in request.GET else TURNS_SHOWN))


def _act(request: HttpRequest, viewer: Viewer[Any], model: Model) -> None:
    fields = request.POST
    match fields.get("do"):
        case "send" if 0 < len(key := fields.get("key", "")) <= MAX_KEY_LENGTH:
            if turn := conversation.add(viewer, fields.get("text", ""), key):
                answering.start(turn.pk, model)
        case "stop":
            conversation.stop(viewer)
        case "clear":
            conversation.clear(viewer)
        case "set_level" if fields.get("level", "") in map(str, Level.values):
            access.set_level(viewer.user, Level(int(fields["level"])))
        case _:
            raise BadRequest("The assistant's route does not know that request.")


def _state(viewer: Viewer[Any], count: int) -> dict[str, Any]:
    sealed = access.is_sealed(viewer.user)
    turns = [] if sealed else conversation.latest(conversation.turns_of(viewer), count + 1)
    context = {"turns": shown(viewer, turns[-count:]), "has_earlier": len(turns) > count}
    own = access.assistant_of(viewer.user)
    level, highest = access.level_of(own), ceiling(viewer.user, viewer.workbench.name)
    notes = [_("Messages left today: %(count)d.") % {"count": own.left_today}]
    if highest < level:
        notes.append(_("Your institution allows at most: %(level)s.") % {"level": highest.label})
    return {
        "html": render_to_string("handrail/panel/turns.html", context),
        "sealed": sealed,
        "running": any(turn.status == Turn.Status.RUNNING for turn in turns),
        "level": level.value,
        "notes": " ".join(notes),
    }
