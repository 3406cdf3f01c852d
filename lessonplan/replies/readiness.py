"""Whether a plan meets the school's conditions for export, and what to do next if not."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from handrail.actions import Fault, Next, Refusal, Viewer
from lessonplan.engine import contract
from lessonplan.engine.contract import Gap
from lessonplan.engine.record import Kind, LessonPlan
from lessonplan.models import labels
from lessonplan.services import editing, form_boxes
from lessonplan.state import PlanState


class WorkOrder(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)

    ready: bool
    required_capability: Literal["standard_enriched", "teacher_input"] | None
    next_action: Literal["REQUEST_STANDARD_ENRICHMENT", "ASK_TEACHER", "EXPORT_HWPX_PREVIEW"]
    unmet: list[str]
    questions: list[str]
    """Questions for the teacher, once enrichment has nothing more to give."""


@dataclass(frozen=True)
class Readiness:
    viewer: Viewer[PlanState]
    plan: LessonPlan
    gaps: Sequence[Gap]

    @property
    def enrichable(self) -> list[Gap]:
        return [
            gap
            for gap in self.gaps
            if gap.condition.enrich
            and gap.condition.counts_lines
            and not editing.is_the_units(self.viewer, gap.condition.section)
            and gap.condition.section not in self.viewer.state.locked
        ]

    @property
    def attempt(self) -> list[str]:
        """A fingerprint of the gaps and of what sources match on, to avoid enriching twice."""
        plan = self.plan
        basis = repr([plan.subject, plan.unit, plan.topic, *map(str, plan.standards)])
        digest = sha256(basis.encode()).hexdigest()[:12]
        return [f"{g.condition.needs}:{g.condition.minimum}:{digest}" for g in self.enrichable]

    @property
    def worth_enriching(self) -> bool:
        return not set(self.attempt) <= set(self.viewer.state.enriched_for)

    @property
    def order(self) -> WorkOrder:
        order = WorkOrder(
            ready=not self.gaps,
            required_capability=None,
            next_action="EXPORT_HWPX_PREVIEW",
            unmet=[self.sentence(gap) for gap in self.gaps],
            questions=[],
        )
        if self.worth_enriching:
            order.required_capability = "standard_enriched"
            order.next_action = "REQUEST_STANDARD_ENRICHMENT"
        elif self.gaps:
            order.required_capability, order.next_action = "teacher_input", "ASK_TEACHER"
            order.questions = [_question(gap) for gap in self.gaps]
        return order

    @property
    def message(self) -> str:
        if not self.gaps:
            return _("The plan meets the school's conditions, and can be exported.")
        lines = [_("Not ready to export. Conditions unmet: %(count)d.") % {"count": len(self.gaps)}]
        return "\n".join([*lines, *(f"- {self.sentence(gap)}" for gap in self.gaps)])

    @property
    def text(self) -> str:
        """The message, and what an agent should ask the teacher."""
        lines = [self.message]
        if questions := self.order.questions:
            lines.append(_("No source has these. Do not make them up. Ask the teacher:"))
            lines += [f"- {question}" for question in questions]
        return "\n".join(lines)

    @property
    def next(self) -> list[Next]:
        if not self.gaps:
            steps = [Next(tool="export_hwpx_preview", why=_("Make the file, and preview it."))]
        elif self.worth_enriching:
            why = _("Fill what is unmet from named sources.")
            steps = [Next(tool="request_standard_enrichment", why=why)]
        else:
            steps = [step for gap in self.gaps for step in self._steps(gap)]
        tools = {tool.name for tool in self.viewer.tools()}
        return [step for step in steps if step.tool in tools]

    def sentence(self, gap: Gap) -> str:
        condition = gap.condition
        names = _names(gap) | {"period": self.plan.period_minutes}
        if condition.sentence:
            return condition.sentence
        if condition.needs == contract.REVIEWED:
            return _("Changes that have not been reviewed: %(found)d.") % names
        if condition.needs in (contract.MINUTES_EQUAL, contract.MINUTES_WITHIN):
            return _("Activities take %(found)d minutes, but the period is %(period)d.") % names
        if gap.stages and condition.minimum == 1:
            return _("There is no activity in these stages: %(stages)s.") % names
        if gap.stages:
            return _("These stages need at least %(minimum)d activities: %(stages)s.") % names
        if condition.section == "header" or condition.is_own_box:
            return _("%(field)s is blank.") % names
        if gap.rows:
            return _("%(section)s: %(field)s is blank in number %(rows)s.") % names
        if condition.minimum == 1:
            return _("%(section)s: it is empty.") % names
        return _("%(section)s: at least %(minimum)d are needed, and it has %(found)d.") % names

    def _steps(self, gap: Gap) -> list[Next]:
        """The calls that take the teacher's answer."""
        condition, section = gap.condition, gap.condition.section
        why = _("Ask the teacher, and add their answer to these arguments: %(question)s")
        why %= {"question": _question(gap)}
        if condition.needs == contract.REVIEWED:
            return [Next(tool="check_export_readiness", why=_("Once the teacher has reviewed."))]
        if section in self.viewer.state.locked:
            why = _("Only if the teacher wants this locked section changed.")
            return [Next(tool="unlock_section", arguments={"section": section}, why=why)]
        if editing.is_the_units(self.viewer, section, condition.field):
            return [Next(tool="write_unit", why=why)]
        if condition.is_own_box:
            return [Next(tool="fill_form_box", arguments={"box": condition.field}, why=why)]
        if section == "header":
            return [Next(tool="set_lesson_meta", why=why)]
        index = {"index": gap.rows[0]} if gap.rows else {}
        if section != "activities":
            arguments = {"section": section, **(index or {"append": True})}
            return [Next(tool="update_section", arguments=arguments, why=why)]
        if not condition.counts_lines:
            return [Next(tool="update_activity", arguments=index, why=why)]
        stages = gap.stages or ["development"]
        return [Next(tool="add_activity", arguments={"stage": s}, why=why) for s in stages]


def assess(viewer: Viewer[PlanState], kind: Kind | None = None) -> Readiness:
    """Check the plan as its own kind, or as the kind that is given."""
    plan = viewer.state.record()
    plan.kind = kind or plan.kind
    conditions, unreviewed = (
        viewer.cached(form_boxes.conditions),
        viewer.state.unreviewed_in(plan.kind),
    )
    return Readiness(viewer, plan, contract.gaps(plan, conditions, unreviewed))


def ready_plan(viewer: Viewer[PlanState], kind: Kind | None = None) -> LessonPlan:
    """The plan to export. One that is not ready is refused, with the work order as `data`."""
    readiness = assess(viewer, kind)
    if not readiness.gaps:
        return readiness.plan
    order = readiness.order
    remedies = order.questions or [_("Enrich the plan, or write it in.")] * len(order.unmet)
    faults = (
        Fault(rule=f"contract.{gap.condition.needs}", reason=reason, remedy=remedy, message=reason)
        for gap, reason, remedy in zip(readiness.gaps, order.unmet, remedies, strict=True)
    )
    raise Refusal(*faults, data=order, next=readiness.next)


def _names(gap: Gap) -> dict[str, object]:
    condition = gap.condition
    return {
        "section": labels.SECTIONS[condition.section],
        "field": condition.field
        if condition.is_own_box
        else labels.FIELDS.get(condition.field, ""),
        "minimum": condition.minimum,
        "found": gap.found,
        "missing": condition.minimum - gap.found,
        "stages": ", ".join(str(labels.STAGES[stage]) for stage in gap.stages),
        "rows": ", ".join(map(str, gap.rows[:10])),
    }


def _question(gap: Gap) -> str:
    condition, names = gap.condition, _names(gap)
    if condition.needs == contract.REVIEWED:
        return _("Will you keep or revert the marked lines on the page?")
    if gap.stages:
        return _("What will the class do in these stages: %(stages)s?") % names
    if condition.field:
        return _("%(section)s: what should %(field)s say?") % names
    if condition.counts_lines:
        return _("%(section)s: what would you add? Lines still needed: %(missing)d.") % names
    return _("How many minutes should each activity take?")
