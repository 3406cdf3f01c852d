"""Release 0.1.0 stored an ambiguous rule, such as "A or B and C", as text that counts as met.

This adds what every reading of such a text requires, as an import now does. The text is kept.
"""

import re
from typing import Any
from uuid import uuid4

from django.db import migrations

from planner.engine import rules
from planner.formats.codes import Codes
from planner.formats.grammar import Timing, join
from planner.formats.requisites import parse_requisites


def _timing(text: str, published: str | None) -> Timing:
    """Unless the text is known to be a prerequisite, its courses may share the term."""
    if published is None:  # A track's rule.
        return "before"
    is_prerequisite = text in published and not re.search(r"(?i)\bco[- ]?(re)?req", published)
    return "before" if is_prerequisite else "alongside"


def _reread(rule: rules.Rule, codes: Codes, published: str | None) -> rules.Rule:
    parts = []
    for part in rule.parts if isinstance(rule, rules.AllOf) else [rule]:
        if isinstance(part, rules.Assumed):
            parsed = parse_requisites(part.text, codes, _timing(part.text, published))
            if parsed.faulty and parsed.rule and part in rules.leaves(parsed.rule):
                part = parsed.rule
        parts.append(part)
    reread = join(rules.AllOf, parts)
    return rule if set(rules.leaves(reread)) == set(rules.leaves(rule)) else reread


def reread_rules(apps: Any, schema_editor: Any) -> None:
    for edition in apps.get_model("planner", "Catalogue").objects.all():
        codes = Codes(dict(edition.courses.values_list("code", "title")))
        for row in [*edition.courses.all(), *edition.tracks.all()]:
            if (old := rules.from_json(row.requires)) is None:
                continue
            if (new := _reread(old, codes, getattr(row, "requires_text", None))) != old:
                row.requires = rules.to_json(new)
                row.save(update_fields=["requires"])
                edition.revision = uuid4()  # Results of earlier searches no longer hold.
                edition.save(update_fields=["revision"])


class Migration(migrations.Migration):
    dependencies = [("planner", "0003_reviews_are_jobs")]
    operations = [migrations.RunPython(reread_rules, migrations.RunPython.noop)]
