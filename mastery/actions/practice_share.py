"""The teacher's choice of how much of a module goes to practice."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input
from mastery.actions.arguments import one_of
from mastery.engine.record import Record
from mastery.models import Module
from mastery.services import dealing
from mastery.services.documents import course_of
from mastery.services.syllabus import Syllabus
from mastery.workbench import AUTHOR, mastery


class Share(Input):
    module: Annotated[str, Field(description="The module's id.")]
    percent: Annotated[
        int | None,
        Field(
            title=gettext_noop("Per cent for practice"),
            ge=1,
            le=100,
            description="Of its questions. Without it, practice gets at least a third.",
        ),
    ] = None


class Pools(BaseModel):
    practice: int
    gate: int
    exam: int
    sittings: int
    """How many sittings of unseen questions the gate can fill."""


@mastery.action(
    gettext_lazy("Deal the questions again"), writes=True, roles=[AUTHOR], approval=True
)
def set_practice_share(call: Call[Record], args: Share) -> Answer[Pools]:
    """Set how much of a module goes to practice, and deal the rest to its gate and exam. Questions
    whose pool someone chose stay there, and so do those that a learner has practised."""
    course = course_of(call)
    slug = one_of(args.module, list(course.modules.values_list("slug", flat=True)), "module")
    module = course.modules.select_for_update().get(slug=slug)
    module.practice_percent = args.percent
    module.save(update_fields=["practice_percent"])
    deal = dealing.deal_again(module)
    sittings = Syllabus(course).sittings_left(Record(), module)
    pools = Pools(
        **{each: deal.pools[each] for each in ("practice", "gate", "exam")}, sittings=sittings
    )
    lines = _lines(module, deal, pools)
    if deal.moved and dealing.is_in_use(module):
        moving = _(
            "Questions that move to practice, where learners can find their keys: %(count)d."
        )
        title = _("Deal “%(module)s” again, while it is in use") % {"module": module.title}
        call.confirm(title, [*lines, moving % {"count": deal.moved["practice"]}])
    return Answer(" ".join(lines), pools)


def _lines(module: Module, deal: dealing.Deal, pools: Pools) -> list[str]:
    lines = [_("Practice: %(practice)d. Gate: %(gate)d. Exam: %(exam)d.") % dict(pools)]
    if not pools.sittings:
        lines.append(_("The gate cannot fill a sitting, so only a teacher can open it."))
    elif pools.sittings < module.sittings:
        text = _("The gate can fill %(filled)d of its %(sittings)d sittings.")
        lines.append(text % {"filled": pools.sittings, "sittings": module.sittings})
    if deal.chosen:
        text = _("Questions that stay where their file or a teacher put them: %(count)d.")
        lines.append(text % {"count": deal.chosen})
    if deal.practised:
        text = _("Questions that stay in practice, since learners have met them: %(count)d.")
        lines.append(text % {"count": deal.practised})
    return lines
