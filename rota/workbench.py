from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from handrail.actions import Workbench
from rota.engine.search.compiling import compile_ahead
from rota.state import RotaState

MANAGER = "manager"
STAFF = "staff"


def _limits(state: RotaState) -> dict[str, str]:
    limits = {
        f"pin:{p.person}:{p.on}:{state.shift_key(p.shift)}:{p.role}:{p.times}": p.sentence()
        for p in state.pins.values()
    }
    return limits | ({"budget": gettext("Wages stay within the budget.")} if state.budget else {})


def _compile_the_search(queue: str) -> None:
    if queue == "long":
        compile_ahead()


rota = Workbench(
    name="rota",
    title=_("Rota"),
    noun=_("rota"),
    blurb=_("Get a roster that is proved best, or the few rules that make one impossible."),
    kickoff=_(
        "Help me with my rota, using this page's tools. Start with describe_roster, or with "
        "my_shifts if I am staff. If rules clash, show me the options and let me choose."
    ),
    state=RotaState,
    bulky=("people", "rules", "drafts", "published", "answers"),
    roles={MANAGER: _("manager"), STAFF: _("staff")},
    creators={"manager"},
    limits=_limits,
    on_worker_start=_compile_the_search,
    on_load=RotaState.loaded_from,
    while_archived={"hide_private_fields", "export_calendar", "revoke_calendar"},
)
