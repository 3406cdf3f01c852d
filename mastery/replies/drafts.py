"""A draft as the teacher reads it: each thing that it changes, before and after."""

from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from mastery.engine import identity, markup, questions
from mastery.formats import markdown
from mastery.models import Draft, Lesson, Question
from mastery.models.bank import DIMENSIONS, POOLS
from mastery.replies.bank import excerpt
from mastery.services.edition import MODELS, Edition, Part

_UNSHOWN = {"slug", "tagged", "content", "dimension", "dealt_pool"}


@dataclass(frozen=True)
class Difference:
    """Both sides are Markdown."""

    label: str
    before: str
    after: str


def title(edition: Edition, draft: Draft) -> str:
    row = edition.parts[draft.kind].get(draft.key)
    content = draft.after.get("content") or getattr(row, "content", {})
    name = (
        content.get("stem") or draft.after.get("title") or draft.after.get("name") or str(row or "")
    )
    name = getattr(row, "title", name)
    kind = capfirst(MODELS[draft.kind]._meta.verbose_name)
    return f"{kind}: {excerpt(name, 90)}" if name else str(kind)


def summary(edition: Edition, draft: Draft) -> str:
    """One line: what it is a draft of, and for an edit, the start of each thing that is new."""
    changed = [] if draft.is_new else differences(edition, draft)
    news = [f"{each.label}: {excerpt(each.after, 120) or '–'}" for each in changed]
    return " — ".join([title(edition, draft), *news])


def differences(edition: Edition, draft: Draft) -> list[Difference]:
    """For a draft that the edition includes."""
    row, stored = edition.parts[draft.kind][draft.key], edition.stored[draft.kind].get(draft.key)
    after = _facts(edition, row, draft)
    before = _facts(edition, stored, draft) if stored else {}
    return [
        Difference(label, before.get(label, ""), text)
        for label, text in after.items()
        if text != before.get(label, "")
    ]


def regrade_notes(earlier: Question, later: Question) -> list[str]:
    """What an edit means for the learners who have answered the question."""
    changed = (earlier.item.body, earlier.cancelled) != (later.item.body, later.cancelled)
    if not (changed and earlier.servings.exists()):
        return []
    chose = _("Those who chose “%(old)s” count as having chosen “%(new)s”.")
    reworded = identity.rewordings(earlier.item, later.item)
    return [
        _("Learners have been served it. To change their marks, regrade the class."),
        *(chose % {"old": old, "new": new} for old, new in reworded),
    ]


def _facts(edition: Edition, row: Part, draft: Draft) -> dict[str, str]:
    facts = question_facts(edition, row) if isinstance(row, Question) else {}
    for field in row._meta.fields:
        if field.name in draft.after.keys() - _UNSHOWN:
            facts[str(capfirst(field.verbose_name))] = _shown(edition, row, field.name)
    return facts


def _shown(edition: Edition, row: Part, name: str) -> str:
    value = getattr(row, name)
    if name == "body" and isinstance(row, Lesson):
        return "\n\n".join(each.text for each in row.paragraphs())
    if name == "anchor":
        return found.text if (found := edition.anchors().get(value)) else ""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if name == "pool":
        return str(POOLS[value])
    return (
        "" if value is None else str(getattr(value, "title", value) if name == "module" else value)
    )


def question_facts(edition: Edition, row: Question) -> dict[str, str]:
    item = row.item
    names = {slug: each.name for slug, each in edition.parts["misconception"].items()}
    return {
        _("Stem"): item.stem,
        _("Answers"): "\n\n".join(_answers(part, names) for part in item.parts),
        _("Variables"): markdown.write_variables(item.variables),
        _("Hints"): "\n".join(_item(each) for each in item.hints),
        _("Misconception"): names.get(item.misconception, item.misconception),
        _("Explanation"): item.explanation,
        _("Dimension"): str(DIMENSIONS[row.dimension]) if row.tagged else "",
    }


def _answers(body: questions.Body, names: dict[str, str]) -> str:
    if not isinstance(body, questions.Choice):
        return f"````\n{markdown.write_answers(body)}\n````"
    lines = []
    for each in body.options:
        notes = [names.get(each.misconception, each.misconception), markup.plain(each.feedback)]
        text = f"**{_('Key:')}** {each.text}" if each.right else each.text
        lines.append(_item(" — ".join(filter(None, [text, *notes]))))
    rules = [_("Several are to be ticked.")] * (body.type == "multi")
    rules += [_("They are not shuffled.")] * body.in_order
    return "\n".join([*lines, "", *rules]).strip()


def _item(text: str) -> str:
    return "- " + text.replace("\n", "\n  ")
