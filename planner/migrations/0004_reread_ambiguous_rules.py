"""Release 0.1.0 stored what it could not read, or could read in two ways, as text that was met.

Such a rule is read again from its published text, as an import now reads it. Where that is not
safe, an ambiguous part such as "A or B and C" still gains what every reading of it requires.
"""

import re
from typing import Any
from uuid import uuid4

from django.db import migrations

from planner.engine import rules
from planner.formats.codes import Codes
from planner.formats.phrases import Timing
from planner.formats.requisites import parse_requisites

CONCURRENT = re.compile(r"(?i)\bco[- ]?(re)?req|concurrent|same term")


def _parts(rule: rules.Rule) -> tuple[rules.Rule, ...]:
    return rule.parts if isinstance(rule, rules.AllOf) else (rule,)


def _timing(text: str, published: str | None) -> Timing:
    """Unless the text is known to be a prerequisite, its courses may share the term."""
    if published is None:  # A track's rule.
        return "before"
    is_prerequisite = text in published and not re.search(r"(?i)\bco[- ]?(re)?req", published)
    return "before" if is_prerequisite else "alongside"


def _reread(rule: rules.Rule, codes: Codes, published: str | None) -> rules.Rule:
    parts = []
    for part in _parts(rule):
        if isinstance(part, rules.Assumed):
            parsed = parse_requisites(part.text, codes, _timing(part.text, published))
            if parsed.faulty and parsed.rule and part in rules.leaves(parsed.rule):
                part = parsed.rule
        parts.append(part)
    reread = rules.join(rules.AllOf, parts)
    return rule if set(rules.leaves(reread)) == set(rules.leaves(rule)) else reread


def _from_published(course: Any, old: rules.Rule, codes: Codes) -> dict[str, Any] | None:
    """The course's new fields, or None if it has no unread words or would lose a requirement."""
    published = course.requires_text

    def is_elsewhere(leaf: rules.Leaf) -> bool:
        """Release 0.1.0 did not keep the text of the corequisite columns."""
        if isinstance(leaf, rules.Corequisite):
            return not CONCURRENT.search(published)
        return isinstance(leaf, rules.Assumed) and leaf.text not in published

    others = [part for part in _parts(old) if any(map(is_elsewhere, rules.leaves(part)))]
    own = {leaf for part in _parts(old) if part not in others for leaf in rules.leaves(part)}
    if not any(isinstance(leaf, rules.Assumed) for leaf in own):
        return None
    parsed = parse_requisites(published, codes, course=course.code)
    for leaf in own - set(rules.leaves(parsed.rule)):
        is_named = isinstance(leaf, rules.Requisite) and leaf.code in rules.named_codes(parsed.rule)
        if not (is_named or isinstance(leaf, rules.Assumed)):
            return None
    parts = [*filter(None, [parsed.rule]), *(_reread(part, codes, published) for part in others)]
    return {
        "requires": rules.to_json(rules.join(rules.AllOf, parts)) if parts else None,
        "excludes": list(dict.fromkeys([*course.excludes, *parsed.excludes])),
    }


def _edited(apps: Any) -> set[str]:
    """The ids of the courses that an admin added, or whose rule or published text they changed."""
    log = apps.get_model("admin", "LogEntry").objects
    entries = log.filter(content_type__app_label="planner", content_type__model="course")
    return {
        pk
        for pk, message in entries.values_list("object_id", "change_message")
        if re.search(r"(?i)added|require", message)
    }


def reread_rules(apps: Any, schema_editor: Any) -> None:
    edited = _edited(apps)
    for edition in apps.get_model("planner", "Catalogue").objects.all():
        codes = Codes(
            dict(edition.courses.values_list("code", "title")),
            edition.courses.values_list("requires_text", flat=True),
        )
        # UNSW's rules come from its handbook's own parse, which our reading must not replace.
        is_handbook = list(edition.calendar) == ["T1", "T2", "T3"] and all(
            re.fullmatch(r"[A-Z]{4}\d{4}", code) for code in codes.titles
        )
        for row in [*edition.courses.all(), *edition.tracks.all()]:
            if (old := rules.from_json(row.requires)) is None:
                continue
            published = getattr(row, "requires_text", None)
            fields = None
            if published and not is_handbook and str(row.pk) not in edited:
                fields = _from_published(row, old, codes)
            if fields is None and (new := _reread(old, codes, published)) != old:
                fields = {"requires": rules.to_json(new)}
            if fields and any(getattr(row, name) != value for name, value in fields.items()):
                type(row).objects.filter(pk=row.pk).update(**fields)
                edition.revision = uuid4()  # Results of earlier searches no longer hold.
                edition.save(update_fields=["revision"])


class Migration(migrations.Migration):
    dependencies = [("admin", "0001_initial"), ("planner", "0003_reviews_are_jobs")]
    operations = [migrations.RunPython(reread_rules, migrations.RunPython.noop)]
