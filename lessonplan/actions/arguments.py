"""Arguments that several actions share."""

from functools import partial
from typing import Annotated

from pydantic import Field

from handrail.actions import Input
from lessonplan.engine.sections import MAX_MINUTES, Section
from lessonplan.workbench import lessonplan

Short = Annotated[str, Field(max_length=300)]
Text = Annotated[str, Field(max_length=4000)]
Minutes = Annotated[int, Field(ge=1, le=MAX_MINUTES)]
LineId = Annotated[int, Field(ge=0, description="The line's id, as the page has it.")]

edit_action = partial(lessonplan.action, writes=True, untrusted=True, text_says_all=True)


class WhichSection(Input):
    section: Annotated[Section, Field(description="The section.")]


def given(arguments: Input, *fields: str) -> dict[str, str]:
    """Those of the fields that were sent, as text."""
    sent = arguments.model_dump(include=set(fields), exclude_none=True)
    return {field: str(value) for field, value in sent.items()}
