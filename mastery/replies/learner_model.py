"""The learner model in words. `get_learner_state` and the page's "Your model" both show this."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from handrail.actions import untrusted
from mastery.engine import gate, labels, review
from mastery.engine.odds import NEEDED
from mastery.engine.record import Paper, Practice, Try
from mastery.models import Note
from mastery.services.context import Desk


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


def sections(desk: Desk) -> dict[str, list[Line]]:
    found = {
        _("Where you are"): [*map(Line, gate_lines(desk)), *_intentions(desk)],
        _("Misconceptions"): list(_misconceptions(desk, stand_ins=False)),
        _("Topics with misses"): list(_misconceptions(desk, stand_ins=True)),
        _("Coaching notes"): [
            Line(f"{note.at:%Y-%m-%d}:", note.text)
            for note in reversed(desk.noted(Note.Kind.COACHING))
        ],
        _("The teacher's rulings"): [
            Line(f"{note.at:%Y-%m-%d}: {_(note.about)}", note.text)
            for note in desk.noted(Note.Kind.RULING)
        ],
        _("Teach-back"): [*_unscored(desk), *_scored(desk)],
        _("Evidence"): [Line(each) for each in _evidence(desk)],
    }
    return {title: lines for title, lines in found.items() if lines}


def gate_lines(desk: Desk) -> list[str]:
    """Where the gate stands, and the ledger of what each dimension lacks."""
    names, ledger = desk.syllabus.dimensions(desk.module), gate.ledger(desk.record, desk.module.pk)
    done = desk.module.pk in desk.record.completed
    return [
        where(desk) + "." + (" " + _("It is complete, and so is the course.") if done else ""),
        verdict(desk),
        *([dealt_notice()] if desk.is_dealt else []),
        *(line.sentence(names[line.dimension]) for line in ledger),
    ]


def where(desk: Desk) -> str:
    modules = desk.syllabus.modules
    return _("Module %(number)d of %(total)d: %(title)s") % {
        "number": modules.index(desk.module) + 1,
        "total": len(modules),
        "title": desk.module.title,
    }


def verdict(desk: Desk) -> str:
    if desk.record.standing(desk.module.pk).opened_by_teacher:
        return _("The gate is open, by the teacher's ruling.")
    if desk.gate == "open":
        return _("The gate is open.")
    if desk.gate == "held":
        return _("Not yet: the interview has held the gate for the teacher.")
    rule = _(
        "Not yet: the gate is shut until one sitting scores %(needed)d or more in every dimension."
    )
    if desk.is_dealt:
        rule = _(
            "Not yet: the gate is shut until one sitting scores %(needed)d or more in every part."
        )
    left = _("Sittings left: %(count)d.") % {"count": desk.sittings_left}
    return f"{rule % {'needed': NEEDED}} {left}"


def dealt_notice() -> str:
    return _(
        "This bank does not say what each question tests. A sitting's four parts are only groups "
        "of questions, and say nothing of a learner's strengths."
    )


def paper_line(desk: Desk, paper: Paper) -> str:
    kind = labels.paper(paper.kind)
    if paper.void:
        return _("%(kind)s, voided. It used no attempt.") % {"kind": kind}
    if paper.ended is None:
        return _("%(kind)s, under way.") % {"kind": kind}
    if paper.lost_its_marks:
        return _("%(kind)s, whose marks the learner erased.") % {"kind": kind}
    if not paper.counts:
        return _("%(kind)s, set aside. It still counts as an attempt.") % {"kind": kind}
    module = next((each for each in desk.syllabus.modules if each.pk == paper.module), desk.module)
    if paper.kind == "exam":
        return f"{kind}: {labels.out_of(paper.total, len(paper.items))}."
    names = desk.syllabus.dimensions(module)
    return f"{kind}: {', '.join(f'{names[name]} {n}' for name, n in paper.scores.items())}."


def focus_names(desk: Desk) -> list[str]:
    focus, concepts = desk.record.focus, desk.syllabus.concepts.values()
    names = [labels.topic(each.name) for each in concepts if each.slug == focus.concept]
    dimensions = desk.syllabus.dimensions(desk.module)
    return [*names, dimensions[focus.dimension]] if focus.dimension else names


def _misconceptions(desk: Desk, *, stand_ins: bool) -> Iterator[Line]:
    for each in sorted(review.misconceptions(desk.record).values(), key=lambda each: -each.fired):
        belief = desk.syllabus.belief(each.misconception)
        if belief.is_stand_in == stand_ins:
            text = _("%(name)s: shown %(times)d×, %(state)s, review on %(day)s.") % {
                "name": belief.name,
                "times": each.fired,
                "state": _("repaired") if each.repaired else _("not yet repaired"),
                "day": each.due.date(),
            }
            yield Line(text, id=belief.id)


def _intentions(desk: Desk) -> Iterator[Line]:
    if aim := desk.aim:
        yield Line(_("Aim:"), aim.text)
    if chosen := focus_names(desk):
        yield Line(_("Practice focuses on: %(names)s.") % {"names": ", ".join(chosen)})
    if drill := desk.record.drill:
        yield Line(_("Questions left in the drill: %(count)d.") % {"count": len(drill)})


def _unscored(desk: Desk) -> Iterator[Line]:
    said = {note.about: note.text for note in desk.noted(Note.Kind.EXPLAINED, desk.module)}
    for dimension, name in labels.dimensions().items():
        if dimension in said:
            text = _("%(name)s, not yet scored. The learner typed:") % {"name": name}
            yield Line(text, said[dimension])


def _scored(desk: Desk) -> Iterator[Line]:
    interview = desk.record.standing(desk.module.pk).interview
    if interview is None:
        return
    yield Line(f"{interview.at:%Y-%m-%d}: {labels.outcome(interview.outcome)}.")
    said = {note.about: note for note in desk.noted(Note.Kind.TEACH_BACK, desk.module)}
    for dimension, given in interview.given.items():
        text = _("%(name)s: scored %(given)d, kept %(kept)d. The learner said:") % {
            "name": labels.dimensions()[dimension],
            "given": given,
            "kept": interview.kept[dimension],
        }
        yield Line(text, said[dimension].text)
        yield Line(_("Judged against:"), said[dimension].quote)


def _evidence(desk: Desk) -> list[str]:
    papers = [(each.started, paper_line(desk, each)) for each in desk.record.papers]
    practice = [(each.at, _practice(desk, each)) for each in desk.record.practice if each.tries]
    newest_first = sorted([*papers, *practice], key=lambda pair: pair[0], reverse=True)
    return [f"{at:%Y-%m-%d}: {text}" for at, text in newest_first]


def _practice(desk: Desk, practice: Practice) -> str:
    went = _(", then ").join(_try(desk, each) for each in practice.tries)
    what = _("Practice question %(number)d") % {"number": practice.serving}
    what = ", ".join(filter(None, [what, desk.dimension_of(practice)]))
    went = went if practice.is_evidence else _("cancelled by the teacher")
    return f"{what}: {went}."


def _try(desk: Desk, attempt: Try) -> str:
    text = labels.outcome("right" if attempt.right else "missed")
    if attempt.misconception:
        text += f" ({desk.syllabus.belief(attempt.misconception).name})"
    if attempt.hinted:
        text = _("%(outcome)s after a hint") % {"outcome": text}
    return text if attempt.sure else _("%(outcome)s, unsure") % {"outcome": text}
