"""What workers run for a call that waits."""

from pydantic import BaseModel

from handrail.actions import Running
from mastery.services import regrading
from mastery.workbench import mastery


class WhichRecord(BaseModel):
    document: int


class Misgraded(BaseModel):
    servings: list[int]


@mastery.task("quick")
def find_misgraded(question: WhichRecord, job: Running) -> Misgraded:
    return Misgraded(servings=regrading.misgraded(question.document))
