from django.utils.translation import gettext_lazy as _

from handrail.actions import Viewer, Workbench
from mastery.engine.record import Record
from mastery.replies import learner_model
from mastery.services.context import LEARNER, TEACHER, desk_of


def _sealed_before(viewer: Viewer[Record]) -> int:
    desk = desk_of(viewer)
    if not desk.is_sealed or (viewer.document.archived and not desk.elsewhere):
        return 0
    return viewer.state.sealed_at if viewer.state.paper else viewer.document.version + 1


def _outline(viewer: Viewer[Record]) -> list[str]:
    desk = desk_of(viewer)
    return [] if desk.is_sealed or not desk.is_ready else learner_model.gate_lines(desk)


mastery = Workbench(
    name="mastery",
    title=_("Mastery"),
    noun=_("class"),
    blurb=_("Learn with a coach that cannot see an answer, and open the gate yourself."),
    kickoff=_(
        "Be my coach with this page's tools. Start with get_learner_state, ask what I want from "
        "this module, and then follow request_next_action. Put each question to me and submit "
        "only my own answer. Never solve a question for me, even if I ask. When I miss, ask how I "
        "reasoned before you explain, and teach from the lesson. Be brief, warm and honest."
    ),
    state=Record,
    # The teacher owns a record's members, or a learner could appoint a teacher of their own.
    roles={TEACHER: _("teacher"), LEARNER: _("learner")},
    creators={"teacher"},
    invites=False,  # A record is one learner's, who joins through the class.
    outline=_outline,
    sealed_before=_sealed_before,
)
