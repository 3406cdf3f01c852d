"""A parsed bank as drafts: its new questions, and the concepts and misconceptions they name."""

from typing import Any

from mastery.engine.question_matching import visible_text
from mastery.engine.tagging import Tags, assign_tags
from mastery.formats.entries import Entry, ParsedBank, slug_of
from mastery.models import Module
from mastery.services import banks, dealing, drafts
from mastery.services.edition import Edition, Kind

Change = tuple[Kind, str, dict[str, Any]]


def plan(edition: Edition, module: Module, parsed: ParsedBank) -> list[Change]:
    """In the order in which they can be written. Only the pictures are stored."""
    known = {visible_text(row.item) for row in edition.parts["question"].values()}
    entries = [each for each in parsed.entries if visible_text(each.question) not in known]
    tags = _dealt(edition, module, entries)
    slugs = {row.name: slug for slug, row in edition.parts["concept"].items()}
    named: dict[tuple[Kind, str], str] = {}
    questions: list[Change] = []
    for entry, dealt in zip(entries, tags, strict=True):
        banks.store_images(entry.images)
        topic = banks.concept_name(entry)
        concept = slugs.get(topic) or slug_of(topic)
        named["concept", concept] = topic
        for slug in sorted(entry.question.misconceptions()):
            named["misconception", slug] = banks.misconception_name(parsed, slug)
        values = {
            "module": module.slug,
            "content": entry.question.model_dump(mode="json"),
            "name": entry.name[:200],
            "category": entry.category[-300:],
            "concept": concept or None,
            "dimension": dealt.dimension,
            "tagged": bool(entry.tags.dimension),
            "pool": dealt.pool,
            "dealt_pool": "" if entry.tags.pool or entry.incomplete else dealt.pool,
        }
        questions.append(("question", drafts.new_key(edition, "question"), values))
    new: list[Change] = [
        (kind, slug, {"name": name[:200]})
        for (kind, slug), name in named.items()
        if slug and slug not in edition.parts[kind]
    ]
    return [*new, *questions]


def _dealt(edition: Edition, module: Module, entries: list[Entry]) -> list[Tags]:
    tags = [
        Tags(e.tags.dimension, e.tags.pool or "practice" * e.incomplete, banks.concept_name(e))
        for e in entries
    ]
    rows = edition.questions(module).values()
    present = [Tags(row.dimension, row.pool, str(row.concept or "")) for row in rows]
    if tags:
        assign_tags(tags, present, dealing.demand_of(module))
    return tags
