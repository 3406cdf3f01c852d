"""The workbench. `services.context` adds its `sealed_before`, and `replies` its `outline`."""

from django.utils.translation import gettext_lazy as _

from handrail.actions import Workbench
from mastery.engine.record import Record

TEACHER = "teacher"
LEARNER = "learner"
AUTHOR = "author"
INSTRUCTOR = "instructor"
ASSISTANT = "assistant"

RECORD_ROLES = (TEACHER, LEARNER)
CLASS_ROLES = (INSTRUCTOR, ASSISTANT)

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
    bulky=("archive", "papers", "seen_before_erase"),
    # The teacher owns a record's members, or a learner could appoint a teacher of their own.
    roles={
        TEACHER: _("teacher"),
        LEARNER: _("learner"),
        AUTHOR: _("author"),
        INSTRUCTOR: _("instructor"),
        ASSISTANT: _("teaching assistant"),
    },
    # A course and a class keep their content in rows, so the state of their documents stays empty.
    kinds={"record": RECORD_ROLES, "course": [AUTHOR], "class": CLASS_ROLES},
    assigned_roles={AUTHOR, *CLASS_ROLES},
    creators={"teacher"},
    starter_role=AUTHOR,
    invites=False,  # A record is one learner's, who joins through the class.
)
