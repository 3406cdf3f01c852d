"""The boxes of the school's own that a plan can fill."""

from dataclasses import dataclass

from handrail.actions import Viewer
from lessonplan.engine.contract import Condition
from lessonplan.engine.text import fold
from lessonplan.models import Contract
from lessonplan.services import school_forms
from lessonplan.state import Line, PlanState


@dataclass(frozen=True)
class OwnBox:
    name: str
    columns: tuple[str, ...] = ()
    """If it is a table."""


def line_of(state: PlanState, name: str) -> Line | None:
    lines = state.lines("form_boxes")
    return next((line for line in lines if fold(line.text("label")) == fold(name)), None)


def offered(viewer: Viewer[PlanState]) -> list[OwnBox]:
    """Those of the form that the plan goes into, and those that the contract asks for."""
    form = school_forms.chosen(viewer).get(viewer.state.kind)
    places = form.mapping.own_boxes if form else []
    boxes = [OwnBox(place.name, tuple(place.headers)) for place in places]
    boxes += [OwnBox(each.field) for each in viewer.cached(conditions) if each.is_own_box]
    first: dict[str, OwnBox] = {}
    for box in boxes:
        first.setdefault(fold(box.name), box)
    return list(first.values())


def blank(viewer: Viewer[PlanState]) -> list[OwnBox]:
    return [box for box in offered(viewer) if line_of(viewer.state, box.name) is None]


def conditions(viewer: Viewer[PlanState]) -> list[Condition]:
    return Contract.active_conditions()
