"""Describing tools in the room that a model has. None is ever left out."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from handrail.actions import Action
from handrail.actions.tool_schema import size

Function = dict[str, Any]

_FIRST_SENTENCE = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def functions(tools: Sequence[Action], room: int, in_full: Collection[str] = ()) -> list[Function]:
    """The longest descriptions lose detail first, until all fit in `room` bytes or none can.

    Those named by `in_full` lose it last. A call that breaks an unstated limit is refused with
    the valid range, so the detail is only put off.
    """
    forms = {tool.name: [(size(form), form) for form in _forms(tool)] for tool in tools}
    while sum(each[0][0] for each in forms.values()) > room:
        reducible = [name for name, each in forms.items() if len(each) > 1]
        if not reducible:
            break
        forms[max(reducible, key=lambda name: (name not in in_full, forms[name][0][0]))].pop(0)
    return [each[0][1] for each in forms.values()]


def _forms(tool: Action) -> list[Function]:
    """From the fullest to the briefest."""
    *fuller, briefest = tool.tool_schemas
    brief = _FIRST_SENTENCE.split(tool.description, maxsplit=1)[0]
    forms = [*((tool.description, schema) for schema in fuller), (brief, briefest)]
    return [
        {"name": tool.name, "description": description, "parameters": parameters}
        for description, parameters in forms
    ]
