"""The learner model as text. `get_learner_state` and the page's "Your model" both show this."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Viewer, untrusted
from mastery.engine import labels, review, timetable
from mastery.engine.practice import Practice, Try
from mastery.engine.questions import Dimension
from mastery.engine.record import Paper, Record
from mastery.models import Module, Note
from mastery.services.context import RecordContext
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery

MAX_LISTED = 20


@dataclass(frozen=True)
class Line:
    text: str
    quoted: str = ""
    """What a person or their coach wrote."""
    id: str = ""
    """What a tool calls the thing that the line is about. No page shows it."""

    def __str__(self) -> str:
        text = f"{self.text} ({self.id})" if self.id else self.text
        return f"{text} {untrusted(self.quoted)}" if self.quoted else text


def sections(context: RecordContext, listed: int | None = MAX_LISTED) -> dict[str, list[Line]]:
    """With so many of the latest practice questions, or with None all of them."""
    found = {
        _("Where you are"): [*map(Line, gate_lines(context)), *_intentions(context)],
        _("Misconceptions"): list(_misconceptions(context, topics=False)),
        _("Topics with misses"): list(_misconceptions(context, topics=True)),
        _("Coaching notes"): [
            Line(f"{note.at:%Y-%m-%d}:", note.text)
            for note in reversed(context.notes(Note.Kind.COACHING))
        ],
        _("The teacher's rulings"): [
            Line(f"{note.at:%Y-%m-%d}: {_(note.about)}", note.text)
            for note in context.notes(Note.Kind.RULING)
        ],
        _("Teach-back"): [*_unscored(context), *_scored(context)],
        _("Evidence"): [Line(each) for each in _evidence(context, listed)],
    }
    return {title: lines for title, lines in found.items() if lines}


def gate_lines(context: RecordContext) -> list[str]:
    """Where the gate stands, and the ledger of what each dimension lacks."""
    done = context.module.pk in context.record.completed
    return [
        where(context) + "." + (" " + _("It is complete, and so is the course.") if done else ""),
        verdict(context),
        *filter(None, [dates(context), untagged_notice(context.syllabus, context.module)]),
        *_ledger_lines(context),
    ]


def _ledger_lines(context: RecordContext) -> list[str]:
    """Before the first sitting, dimensions that stand alike share a line."""
    alike: dict[str, list[Dimension]] = {}
    ledger = {line.dimension: line for line in context.ledger}
    for dimension, line in ledger.items():
        standing = line.sentence("") if line.score is None else dimension
        alike.setdefault(standing, []).append(dimension)
    return [
        ledger[group[0]].sentence(", ".join(context.dimensions[each] for each in group))
        for group in alike.values()
    ]


def _outline(viewer: Viewer[Record]) -> list[str]:
    context = RecordContext(viewer)
    return [] if context.is_sealed or not context.is_ready else gate_lines(context)


mastery.outline = _outline


def where(context: RecordContext) -> str:
    modules = context.syllabus.modules
    return _("Module %(number)d of %(total)d: %(title)s") % {
        "number": modules.index(context.module) + 1,
        "total": len(modules),
        "title": context.module.title,
    }


def verdict(context: RecordContext) -> str:
    if context.record.decisions(context.module.pk).opened_by_teacher:
        return _("The gate is open, by the teacher's ruling.")
    if context.gate == "open":
        return _("The gate is open.")
    if context.gate == "held":
        return _("Not yet: the interview has held the gate for the teacher.")
    rule = _(
        "Not yet: the gate is shut until one sitting scores %(needed)d or more in every dimension."
    )
    if context.is_untagged:
        rule = _(
            "Not yet: the gate is shut until one sitting scores %(needed)d or more in every part."
        )
    if context.module.gate_rule.overall:
        rule = _("Not yet: the gate is shut until one sitting has %(needed)d of %(size)d right.")
    left = _("Sittings left: %(count)d.") % {"count": context.sittings_left}
    terms = context.module.gate_rule
    return f"{rule % {'needed': terms.pass_mark, 'size': terms.size}} {left}"


def dates(context: RecordContext) -> str:
    own = context.syllabus.timetable
    return timetable.sentence(own.window(context.module.pk), own.zone)


def untagged_notice(syllabus: Syllabus, module: Module) -> str:
    """What the gate's parts are, where they are not dimensions."""
    if not syllabus.is_untagged(module):
        return ""
    if syllabus.by_topic(module) and not module.pass_overall:
        return _(
            "This bank does not say what skill each question tests, so the gate goes by topic. "
            "Each part of a sitting draws on the topics that it is named after."
        )
    if syllabus.by_topic(module):
        return ""
    return _(
        "This bank does not say what each question tests. A sitting's four parts are only groups "
        "of questions, and say nothing of a learner's strengths."
    )


def paper_line(context: RecordContext, paper: Paper) -> str:
    kind = labels.paper(paper.kind)
    if paper.void:
        return _("%(kind)s, voided. It used no attempt.") % {"kind": kind}
    if paper.ended is None:
        return _("%(kind)s, under way.") % {"kind": kind}
    if paper.lost_its_marks:
        return _("%(kind)s, whose marks the learner erased.") % {"kind": kind}
    if not paper.counts:
        return _("%(kind)s, set aside. It still counts as an attempt.") % {"kind": kind}
    if paper.kind == "exam" or paper.rule.overall:
        return f"{kind}: {labels.points(paper.points, len(paper.items))}."
    names = context.syllabus.dimensions(context.syllabus.module(paper.module) or context.module)
    return f"{kind}: {', '.join(f'{names[name]} {n}' for name, n in paper.scores.items())}."


def focus_names(context: RecordContext) -> list[str]:
    focus, concepts = context.record.focus, context.syllabus.concepts.values()
    names = [labels.topic(each.name) for each in concepts if each.slug == focus.concept]
    return [*names, context.dimensions[focus.dimension]] if focus.dimension else names


def _misconceptions(context: RecordContext, *, topics: bool) -> Iterator[Line]:
    entries = review.misconceptions(context.record).values()
    for each in sorted(entries, key=lambda each: -each.fired):
        belief = context.syllabus.belief(each.misconception)
        if belief.is_topic == topics:
            text = _("%(name)s: shown %(times)d×, %(state)s, review on %(day)s.") % {
                "name": belief.name,
                "times": each.fired,
                "state": _("repaired") if each.repaired else _("not yet repaired"),
                "day": each.due.date(),
            }
            yield Line(text, id=belief.id)


def _intentions(context: RecordContext) -> Iterator[Line]:
    if aim := context.aim:
        yield Line(_("Aim:"), aim.text)
    if chosen := focus_names(context):
        yield Line(_("Practice focuses on: %(names)s.") % {"names": ", ".join(chosen)})
    if drill := context.record.drill:
        yield Line(_("Questions left in the drill: %(count)d.") % {"count": len(drill)})


def _unscored(context: RecordContext) -> Iterator[Line]:
    said = {note.about: note.text for note in context.notes(Note.Kind.EXPLAINED, context.module)}
    for dimension, name in labels.dimensions().items():
        if dimension in said:
            text = _("%(name)s, not yet scored. The learner typed:") % {"name": name}
            yield Line(text, said[dimension])


def _scored(context: RecordContext) -> Iterator[Line]:
    interview = context.record.decisions(context.module.pk).interview
    if interview is None:
        return
    yield Line(f"{interview.at:%Y-%m-%d}: {labels.outcome(interview.outcome)}.")
    said = {note.about: note for note in context.notes(Note.Kind.TEACH_BACK, context.module)}
    for dimension, given in interview.given.items():
        text = _("%(name)s: scored %(given)d, kept %(kept)d. The learner said:") % {
            "name": labels.dimensions()[dimension],
            "given": given,
            "kept": interview.kept[dimension],
        }
        yield Line(text, said[dimension].text)
        yield Line(_("Judged against:"), said[dimension].quote)


def _evidence(context: RecordContext, listed: int | None) -> list[str]:
    record = context.record
    papers = [(each.started, paper_line(context, each)) for each in record.papers]
    latest = list(islice((each for each in record.practice_backwards() if each.tries), listed))
    practice = [(each.at, _practice(context, each)) for each in reversed(latest)]
    newest_first = sorted([*papers, *practice], key=lambda pair: pair[0], reverse=True)
    lines = [f"{at:%Y-%m-%d}: {text}" for at, text in newest_first]
    if earlier := record.answered - len(latest):
        text = _("Earlier practice questions, which the learner's export lists: %(count)d.")
        lines.append(text % {"count": earlier})
    return lines


def _practice(context: RecordContext, practice: Practice) -> str:
    went = _(", then ").join(_try(context, each) for each in practice.tries)
    what = _("Practice question %(number)d") % {"number": practice.serving}
    what = ", ".join(filter(None, [what, context.dimension_of(practice)]))
    went = went if practice.is_evidence else _("cancelled by the teacher")
    return f"{what}: {went}."


def _try(context: RecordContext, attempt: Try) -> str:
    text = labels.outcome("right" if attempt.right else "missed")
    if attempt.misconception:
        text += f" ({context.syllabus.belief(attempt.misconception).name})"
    if attempt.hinted:
        text = _("%(outcome)s after a hint") % {"outcome": text}
    return text if attempt.sure else _("%(outcome)s, unsure") % {"outcome": text}


class Review(BaseModel, frozen=True):
    misconception: str
    name: str
    due: datetime
    is_due: bool
    link: str | None

    def __str__(self) -> str:
        when = _("due now") if self.is_due else _("due on %(day)s") % {"day": self.due.date()}
        return f"{self.name} ({self.misconception}): {when}. {self.link or ''}"


def model_lines(context: RecordContext) -> list[str]:
    return [
        str(line) if place else f"{title}\n{line}"
        for title, lines in sections(context).items()
        for place, line in enumerate(lines)
    ]


def reviews(context: RecordContext) -> list[Review]:
    found = []
    for entry in review.schedule(context.record):
        belief = context.syllabus.belief(entry.misconception)
        link = context.syllabus.link(belief.anchor) if belief.anchor else None
        is_due = entry.due <= context.viewer.now
        found.append(
            Review(
                misconception=belief.id, name=belief.name, due=entry.due, is_due=is_due, link=link
            )
        )
    return found


def short_exam_notice(syllabus: Syllabus, module: Module) -> str:
    """What to say of an exam that the module's own exam questions cannot fill."""
    if not module.has_exam:
        return ""
    size, borrowed = syllabus.exam_size(module)
    text = _(
        "The bank has too few exam questions, so %(borrowed)d of the exam's %(size)d come from "
        "the gate and practice, and may have been seen before."
    )
    return text % {"borrowed": borrowed, "size": size} if borrowed else ""
