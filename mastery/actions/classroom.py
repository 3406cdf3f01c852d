"""What every tool on a class shares, and the one that says what the class is."""

from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input
from mastery.engine.record import Record
from mastery.services import enrolling
from mastery.services.documents import classroom_of
from mastery.workbench import CLASS_ROLES, mastery

class_action = partial(mastery.action, roles=CLASS_ROLES)


class ModuleName(BaseModel):
    id: str
    title: str


class ClassOutline(BaseModel):
    title: str
    course: str
    learners: int
    modules: list[ModuleName]


@class_action(gettext_lazy("Read the class"), writes=False)
def get_class(call: Call[Record], args: Input) -> Answer[ClassOutline]:
    """Read which course this class takes, its modules, and how many learners have joined."""
    classroom = classroom_of(call)
    modules = [ModuleName(id=e.slug, title=e.title) for e in classroom.course.modules.all()]
    outline = ClassOutline(
        title=classroom.title,
        course=classroom.course.title,
        learners=enrolling.present(classroom).count(),
        modules=modules,
    )
    head = _("“%(title)s” takes the course “%(course)s”. Learners: %(learners)d.") % dict(outline)
    return Answer("\n".join([head, *(f"{each.id}: {each.title}" for each in modules)]), outline)
