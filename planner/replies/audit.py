"""The wording of an audit. Its first page says whether the plan is complete, and what is short."""

from collections.abc import Mapping
from dataclasses import asdict

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from planner.engine.answers import Status
from planner.engine.audit import Audit, Requirement
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.services.context import PlanContext
from planner.services.payloads import Detail
from planner.services.stages import Stage, by_stage, credits_by_stage, stage_names

MAX_TITLE_CHARACTERS = 50


def audit_head(names: str, status: Status, detail: Detail) -> str:
    words, audit = {"track": names, "status": wording.status_words()[status]}, detail.audit
    if audit and audit.complete:
        claim = _("The plan completes %(track)s.") % words
        return only_if(claim, audit.assumed)
    if audit and audit.problems:
        return _("%(track)s is not complete: a course that it depends on breaks a rule.") % words
    if status == Status.OPEN and (reach := detail.together) and reach.assumed:
        claim = _("%(track)s is not complete, and is open.") % words
        return only_if(claim, reach.assumed, unproved=reach.unproved)
    return _("%(track)s is not complete. %(status)s.") % words


def audit_lines(
    context: PlanContext, detail: Detail, stages: Mapping[str, Stage], used: int
) -> list[str]:
    """`used` is the length of the head. An audit of several pages begins with a summary."""
    if (audit := detail.audit) is None:
        return []
    names, totals = stage_names(), credits_by_stage(context, stages)
    credits = "; ".join(f"{names[stage]} {total:g}" for stage, total in totals.items())
    first = [_("Credits: %s.") % credits]
    if detail.deadline:
        first.append(_("Last safe moment: %(text)s.") % {"text": detail.deadline.text})
    rest = [
        *map(wording.clip, audit.problems),
        *(_line(audit, each, stages) for each in audit.requirements),
        *filter(None, [sharing_line(context, audit)]),
        *wording.full_list(_("In none of its groups"), audit.unused),
        *wording.assumed([*audit.assumed, *(detail.together.assumed if detail.together else ())]),
    ]
    if used + len("\n".join(first + rest)) > wording.PAGE_CHARACTERS:
        short = [_brief(audit, each) for each in audit.requirements if not each.met]
        counts = {"met": len(audit.requirements) - len(short), "all": len(audit.requirements)}
        first.append(_("Requirements met: %(met)d of %(all)d.") % counts)
        first += wording.full_list(_("Still short"), short)
    return first + rest


def sharing_line(context: PlanContext, audit: Audit) -> str:
    if not audit.tracks[1:]:
        return ""
    catalogue = context.catalogue
    text = _("Counted in more than one track: %s.") % (
        wording.short_list(audit.shared) or _("none")
    )
    if catalogue.degree and (limit := catalogue.degree.max_shared_credits) is not None:
        used = sum(catalogue.credits(c) for c in audit.shared if c not in context.plan.exempt)
        sentence = _("That is %(used)g of the %(limit)g credits that may be shared.")
        text += " " + sentence % {"used": used, "limit": limit}
    return text


def _title(audit: Audit, each: Requirement, title: str) -> str:
    return f"{each.part}, {title}" if audit.tracks[1:] and each.part else title


def _brief(audit: Audit, each: Requirement) -> str:
    title = _title(audit, each, each.title[:MAX_TITLE_CHARACTERS])
    return title if each.unit == "rule" else f"{title} ({each.have:g}/{each.need:g})"


def _line(audit: Audit, each: Requirement, stages: Mapping[str, Stage]) -> str:
    words = {
        **asdict(each),
        "title": _title(audit, each, each.title),
        "short": each.need - each.have,
    }
    if each.unit == "rule":
        return wording.clip((_("Met: %(title)s.") if each.met else _("Unmet: %(title)s.")) % words)
    words["unit"] = _("credits") if each.unit == "credits" else pgettext("planner", "courses")
    met = _("%(title)s: met, %(have)g of %(need)g %(unit)s.")
    short = _("%(title)s: %(have)g of %(need)g %(unit)s, %(short)g short.")
    parts = [(met if each.met else short) % words]
    for stage, codes in by_stage(each.courses, stages).items():
        parts.append(f"{stage_names()[stage]}: {wording.short_list(codes, 120)}.")
    if each.options:
        sentence = _("Choose from: %(codes)s.")
        parts.append(sentence % {"codes": wording.short_list(each.options, 120)})
    return " ".join(parts)
