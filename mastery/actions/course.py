"""Reading a course."""

from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input
from mastery.actions.classroom import ModuleName
from mastery.engine.record import Record
from mastery.services.documents import course_of
from mastery.workbench import AUTHOR, mastery


class CourseOutline(BaseModel):
    title: str
    modules: list[ModuleName]


@mastery.action(gettext_lazy("Read the course"), writes=False, roles=[AUTHOR])
def get_course(call: Call[Record], args: Input) -> Answer[CourseOutline]:
    """Read the course's modules."""
    course = course_of(call)
    modules = [ModuleName(id=each.slug, title=each.title) for each in course.modules.all()]
    lines = [course.title, *(f"{each.id}: {each.title}" for each in modules)]
    return Answer("\n".join(lines), CourseOutline(title=course.title, modules=modules))
