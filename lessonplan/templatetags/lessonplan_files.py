from typing import Any

from django import template

from handrail.actions import Viewer
from handrail.pages.calls import latest_reply
from lessonplan.models import Export
from lessonplan.services import school_forms
from lessonplan.state import Sheet

register = template.Library()


@register.simple_tag
def files_of(viewer: Viewer[Sheet]) -> dict[str, Any]:
    """The forms on offer, and the HWPX file that this person or their agent last made."""
    calls = filter(None, (latest_reply(viewer, t) for t in ("export_hwpx_preview", "export_hwpx")))
    last = max(calls, key=lambda call: call.record.updated_at, default=None)
    made = (last.reply.data or {}) if last else {}
    chosen = school_forms.of_plan(viewer.document, made.get("kind", viewer.state.kind))
    return {
        "forms": school_forms.usable(viewer.user),
        "chosen": school_forms.of_plan(viewer.document, viewer.state.kind),
        "may_choose": school_forms.author_of(viewer.document) == viewer.user.pk,
        "may_upload": viewer.user.has_role(*viewer.workbench.creators),
        "export": made and Export.objects.defer("content").filter(pk=made.get("id", 0)).first(),
        "current": last and last.current and made.get("form") == (chosen and chosen.name),
    }
