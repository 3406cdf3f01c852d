"""What workers do for a call. Mail, reports and a class's regrade are in `services`."""

from pydantic import BaseModel

from handrail.actions import Running
from mastery.services import regrading
from mastery.workbench import mastery


class WholeRecord(BaseModel):
    pass


class Misgraded(BaseModel):
    servings: list[int]


@mastery.task("short")
def find_misgraded(question: WholeRecord, job: Running) -> Misgraded:
    return Misgraded(servings=regrading.misgraded(job.document_id))
