"""A class's marks as tables: in full, and as Canvas and Moodle import them."""

from collections.abc import Callable, Iterator

from django.utils.translation import gettext as _

from handrail.files.writing import Value
from mastery.engine import gate
from mastery.engine.questions import DIMENSIONS
from mastery.models import Module, Note
from mastery.services import marks, roll
from mastery.services.gradebook import Gradebook, Learner, erasure

Rows = Iterator[list[Value]]

MOODLE_KEYS = {"student_id": "ID number", "login": "Username", "email": "Email address"}
MARKED_BY = {"gate": "best sitting", "exam": "best exam"}
NO_GRADE = "-"
MISSING = "missing"
"""Moodle's import stops at a learner whom it cannot find, but skips the look-up for a blank."""


def in_full(gradebook: Gradebook) -> Rows:
    """A header, then a row for each learner and module. Those with no record come last."""
    header: list[Value] = [
        *("name", "username", "module", "gate", *DIMENSIONS, "sittings"),
        *("exam_first", "exam_best", "exam_out_of", "exams", "override", "note"),
    ]
    yield [*header, "mark_percent", "student_id", "email", "section"]
    classroom, modules = gradebook.classroom, gradebook.syllabus.modules
    rulings = Note.objects.filter(kind="ruling", document__enrolment__classroom=classroom)
    reasons = {(e.document_id, e.module): f"{_(e.about)} {e.text}" for e in rulings}
    cells = {
        (learner.enrolment.pk, module.pk): [
            *_scores(learner, module),
            reasons.get((learner.document.pk, module.pk), ""),
            _note(learner, module),
            _percent(learner, module),
        ]
        for learner in gradebook.learners()
        for module in modules
    }
    for each in roll.expected(classroom):
        for module in modules:
            own = cells.get((each.pk, module.pk)) if each.status == "joined" else None
            row = [each.name, each.username, module.title, *(own or [each.status])]
            row += [""] * (len(header) + 1 - len(row))
            yield [*row, each.student_id, each.email, each.section]


def for_canvas(gradebook: Gradebook) -> Rows:
    """Canvas finds a learner by SIS User ID, then by SIS Login ID, and then by name."""
    titles = _titles(gradebook)
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    yield ["Points Possible", "", "", "", "", *[100] * len(titles)]
    for each, percents in _percents(gradebook):
        yield [each.name, "", each.student_id, each.login or each.email, each.section, *percents]


def for_moodle(gradebook: Gradebook) -> Rows:
    """It has only those columns to match by that somebody in the class has a value for."""
    rows = list(_percents(gradebook))
    fields = [name for name in MOODLE_KEYS if any(getattr(each, name) for each, _marks in rows)]
    fields = fields or ["student_id"]
    yield ["Full name", *(MOODLE_KEYS[name] for name in fields), "Group", *_titles(gradebook)]
    for each, percents in rows:
        keys = [getattr(each, name) or MISSING for name in fields]
        yield [each.name, *keys, each.section, *(NO_GRADE if p is None else p for p in percents)]


LAYOUTS: dict[str, Callable[[Gradebook], Rows]] = {"canvas": for_canvas, "moodle": for_moodle}


def _titles(gradebook: Gradebook) -> list[str]:
    """Canvas tells columns apart by title, and takes "(12)" at the end for an assignment's id."""
    titles = [f"{e.title} ({MARKED_BY[e.marked_by]})" for e in gradebook.syllabus.modules]
    folded = [each.casefold() for each in titles]
    return [f"{n}. {e}" if folded.count(e.casefold()) > 1 else e for n, e in enumerate(titles, 1)]


def _percents(gradebook: Gradebook) -> Iterator[tuple[roll.Entry, list[float | None]]]:
    modules = gradebook.syllabus.modules
    found = {e.enrolment.pk: [_percent(e, m) for m in modules] for e in gradebook.learners()}
    listed = set()
    for each in roll.expected(gradebook.classroom):
        key = each.student_id or each.login or each.email
        if each.status == "joined" and each.pk in found:
            yield each, found[each.pk]
        elif not key or key not in listed:  # A second row would blank the marks of the first.
            yield each, [None] * len(modules)
        listed.add(key)


def _percent(learner: Learner, module: Module) -> float | None:
    score = marks.mark(learner.record, module)
    return _plain(score.percent) if score else None


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def _note(learner: Learner, module: Module) -> str:
    """What a reader of the scores needs to know."""
    notes = [erasure(learner.record, module)]
    if learner.syllabus.is_untagged(module):
        notes.append(_("The four scores are of parts 1 to 4: the bank has no dimensions."))
    return " ".join(filter(None, notes))


def _scores(learner: Learner, module: Module) -> list[Value]:
    record = learner.record
    taken, exams = record.taken("exam", module.pk), record.marked("exam", module.pk)
    best = marks.best(record, "exam", module.pk)
    return [
        learner.status(module),
        *(line.score if line.needed else None for line in gate.ledger(record, module.pk)),
        len(record.taken("sitting", module.pk)),
        # An erased first exam stays the first, or erasing would buy another.
        _plain(exams[0].points) if exams and exams[0] is taken[0] else "",
        *((_plain(best.points), best.out_of) if best else ("", "")),
        len(taken),
    ]
