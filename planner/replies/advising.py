"""Risks, submissions and demand, in words for an adviser and for their agent alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from planner.engine.answers import Status
from planner.engine.check import listed, violations
from planner.models import PlanSubmission
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.replies.outline import outline
from planner.services.caseloads import Student
from planner.services.context import PlanContext
from planner.services.demand import Demand
from planner.services.risk import Findings, Risk, TrackRisk
from planner.services.submissions import PlanReview
from planner.state import PlanState


def risk_labels() -> dict[Risk, str]:
    return {
        Risk.CLOSED: _("Declared track closed"),
        Risk.DUE: _("Must act this term"),
        Risk.BROKEN: _("Plan broken"),
        Risk.UNKNOWN: _("Not known"),
        Risk.CONDITIONAL: _("Open on conditions"),
        Risk.NO_PLAN: _("No plan"),
        Risk.UNDECLARED: _("Nothing declared"),
        Risk.NONE: _("On track"),
    }


def reasons(student: Student) -> list[str]:
    """A row that is not current says so first."""
    found = student.plan.findings if student.plan else None
    if student.plan and found is None:
        return [_("Not checked yet.")]
    notes = [] if student.current else [_("Not current: it is being checked again.")]
    return [*notes, *_reasons(found)] if found else []


def _reasons(found: Findings) -> Iterator[str]:
    yield from (_("%(name)s is no longer offered.") % {"name": name} for name in found.dropped)
    yield from filter(None, map(_track_reason, found.tracks))
    if found.closed_together:
        yield _("The declared tracks cannot all be finished together.")
    if found.broken:
        yield _("These break a rule: %(codes)s.") % {"codes": wording.short_list(found.broken)}
    if found.what_ifs:
        yield _("What-ifs that are not granted: %(count)d.") % {"count": found.what_ifs}
    if not found.complete:
        yield _("The check did not finish. It is tried again tomorrow.")


def _track_reason(track: TrackRisk) -> str:
    words = {"name": track.name, "courses": listed(track.due_courses) if track.due_courses else ""}
    if track.status is Status.CLOSED:
        return _("%(name)s is closed.") % words
    if track.status is Status.IMPOSSIBLE:
        return _("%(name)s cannot be finished even from an empty plan.") % words
    if track.due and track.due_courses:
        return _("%(name)s closes unless %(courses)s is added this term.") % words
    if track.due:
        return _("%(name)s closes unless one of its courses is added this term.") % words
    if track.conditions and track.unproved:
        return only_if(
            _("%(track)s is open.") % {"track": track.name}, track.conditions, unproved=True
        )
    if track.conditions:
        words["conditions"] = wording.short_list(track.conditions)
        return _("%(name)s is open only if: %(conditions)s") % words
    return ""


def approval_label(student: Student) -> str:
    plan = student.plan
    if plan is None or plan.submission_status is None:
        return _("Not submitted")
    if plan.submission_status == PlanSubmission.Status.APPROVED:
        return (
            _("Plan approved")
            if plan.version == plan.submitted_version
            else _("Approved, then edited")
        )
    return _("Waits for review") if student.is_waiting else _("Sent back")


def submission_lines(review: PlanReview) -> list[str]:
    """The latest submission, after the approval that still stands if that is an earlier one."""
    shown = dict.fromkeys(filter(None, [review.approved, review.latest]))
    return [_submission(each) for each in shown] or [_("This plan has not been submitted.")]


def _submission(row: PlanSubmission) -> str:
    sentences: dict[str, str] = {
        PlanSubmission.Status.WAITING: _("Version %(version)d waits for review, since %(day)s."),
        PlanSubmission.Status.APPROVED: _("Version %(version)d was approved on %(day)s."),
        PlanSubmission.Status.RETURNED: _("Version %(version)d was sent back on %(day)s."),
    }
    day = timezone.localdate(row.decided_at or row.submitted_at)
    return sentences[row.status] % {"version": row.version, "day": day.isoformat()}


@dataclass(frozen=True)
class Changes:
    """How a plan differs from one of its earlier versions."""

    version: int
    removed: list[str]
    added: list[str]

    @property
    def heading(self) -> str:
        if self.removed or self.added:
            return _("Changes since version %(version)d:") % {"version": self.version}
        return _("Nothing has changed since version %(version)d.") % {"version": self.version}

    def lines(self) -> list[str]:
        return [
            self.heading,
            *(_("No longer: %(fact)s") % {"fact": fact} for fact in self.removed),
            *(_("Now: %(fact)s") % {"fact": fact} for fact in self.added),
        ]


def changes_since(review: PlanReview, earlier: PlanSubmission, now: PlanState) -> Changes:
    before = review.state_at(earlier)
    old, new = outline(before), outline(now)
    added = [line for line in new if line not in old]
    if before.catalogue != now.catalogue:
        added.insert(0, _("The plan follows another catalogue."))
    return Changes(earlier.version, [line for line in old if line not in new], added)


def later_changes(review: PlanReview) -> list[Changes]:
    """Against the approved version, and against one that waits if the plan has moved on from it."""
    found = [changes_since(review, review.approved, review.state)] if review.approved else []
    if review.waiting and review.waiting.version != review.document.version:
        found.append(changes_since(review, review.waiting, review.state))
    return found


def broken_rules(review: PlanReview, state: PlanState) -> list[str]:
    if review.edition is None:
        return []
    context = PlanContext.on(review.edition, state)
    found = violations(context.catalogue, context.plan).values()
    return list(dict.fromkeys(fault.reason for faults in found for fault in faults))


def waiver_lines(review: PlanReview) -> list[str]:
    return [
        *(_("Granted: %(what)s.") % {"what": each.label} for each in review.granted),
        *(_("Only a what-if: %(what)s.") % {"what": each.label} for each in review.what_ifs()),
    ]


def demand_notes(demand: Demand) -> list[str]:
    notes = [_("Students counted, with one plan each: %(students)d.")]
    if demand.not_current:
        notes.append(_("Plans that are not current, and are being checked: %(not_current)d."))
    if demand.unsettled:
        notes.append(_("Checks that did not finish, so more may lose a track: %(unsettled)d."))
    return [note % dict(demand) for note in notes]
