"""What a course still lacks, in the order in which to do it, each with the call that does it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from mastery.engine import anchors, bank_check, presentation
from mastery.engine.questions import DIMENSIONS, POOLS
from mastery.models import Module, Question
from mastery.services import banks
from mastery.services.edition import Edition

BATCH = 6
"""How many questions one step tags, so that their text fits in a reply."""


class Step(BaseModel):
    rule: str
    where: str
    text: str
    serious: bool = False
    """The course fails the check until it is done. The others make it coach better."""
    tool: str
    arguments: dict[str, Any] = {}
    write: list[str] = []
    """The arguments for the caller to add. `tags.x` is `x` in each of `tags`."""
    questions: list[str] = []
    """The ids of those to read first."""
    choices: list[str] = []
    """Ids that the last of `write` could take, the likeliest first."""


class WorkOrder:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        known = edition.anchors()
        beliefs = edition.parts["misconception"]
        self.repaired = {slug: each.anchor in known for slug, each in beliefs.items()}
        self.reports = {each.slug: self._check(each) for each in edition.modules}

    @property
    def passes(self) -> bool:
        return bool(self.reports) and all(report.passes for report in self.reports.values())

    @property
    def gates(self) -> list[bank_check.Gate]:
        return [gate for report in self.reports.values() for gate in report.gates]

    def steps(self) -> list[Step]:
        """Faults and hints come first, since a gate works without dimensions.

        Those are chosen before a working gate is topped up, since choosing them unbalances it.
        """
        if not (modules := self.edition.modules):
            text, where = _("It has no module yet."), self.edition.course.title
            first = Step(rule="no_module", where=where, text=text, tool="draft_module")
            return [first.model_copy(update={"serious": True, "write": ["title"]})]
        stages = (
            *(self._lesson, self._faults, self._hints, self._dimensions),
            *(self._top_up, self._pools, self._misconceptions),
        )
        found = [step for stage in stages for module in modules for step in stage(module)]
        return [*found, *self._anchors()]

    def _check(self, module: Module) -> bank_check.Report:
        rows = self.edition.questions(module).values()
        return bank_check.check([banks.bank_of(module, dict(enumerate(rows)))], self.repaired)

    def _lesson(self, module: Module) -> Iterator[Step]:
        if not self.edition.lessons(module):
            yield Step(
                rule="no_lesson",
                where=module.title,
                text=_("It has no lesson, so a coach has nothing to teach from. Add your notes."),
                tool="draft_lesson",
                arguments={"module": module.slug},
                write=["title", "text"],
            )

    def _dimensions(self, module: Module) -> Iterator[Step]:
        if keys := [key for key, row in self.edition.questions(module).items() if not row.tagged]:
            text = bank_check.untagged_advice(len(keys))
            yield _tagging("untagged", module, text, keys, "dimension", DIMENSIONS)

    def _faults(self, module: Module) -> Iterator[Step]:
        return self._mend(module, [e for e in self.reports[module.slug].findings if e.serious])

    def _top_up(self, module: Module) -> Iterator[Step]:
        advice = (each for each in self.reports[module.slug].findings if not each.serious)
        return self._mend(module, [each for each in advice if each.rule == "too_few_items"])

    def _mend(self, module: Module, findings: Sequence[bank_check.Finding]) -> Iterator[Step]:
        rows = self.edition.questions(module)
        keys = list(rows)
        for finding in findings:
            place = finding.example if finding.question is None else finding.question
            call = _mending(finding.rule, module, rows, "" if place is None else keys[place])
            yield Step(
                rule=finding.rule,
                where=finding.where,
                text=finding.text,
                serious=finding.serious,
                **call,
            )

    def _pools(self, module: Module) -> Iterator[Step]:
        filled = {row.pool for row in self.edition.questions(module).values()}
        texts = {"practice": _("It has no practice questions.")}
        if module.has_exam:
            texts["exam"] = _("It has no exam questions.")
        for pool in (each for each in POOLS if each in texts.keys() - filled):
            call = _new_question({"module": module.slug, "pool": pool}, "dimension")
            yield Step(rule="empty_pool", where=module.title, text=texts[pool], **call)

    def _hints(self, module: Module) -> Iterator[Step]:
        rows = self.edition.questions(module)
        if keys := [key for key, row in rows.items() if lacks(row, "hints")]:
            text = _("Practice questions with no hint: %s.") % len(keys)
            yield Step(rule="no_hint", where=module.title, text=text, **_edit(keys[0], "hints"))

    def _misconceptions(self, module: Module) -> Iterator[Step]:
        rows = self.edition.questions(module)
        if not (keys := [key for key, row in rows.items() if lacks(row, "misconception")]):
            return
        text = _("Questions with a wrong option that names no misconception: %s.") % len(keys)
        if known := list(self.repaired):
            yield _tagging("no_misconception", module, text, keys, "misconception", known)
            return
        call: dict[str, Any] = {"tool": "draft_misconception", "write": ["name", "contrast"]}
        yield Step(
            rule="no_misconception", where=module.title, text=text, questions=keys[:3], **call
        )

    def _anchors(self) -> Iterator[Step]:
        known = self.edition.anchors()
        texts = {
            "misconception": _("No lesson paragraph repairs this misconception."),
            "concept": _("No lesson paragraph teaches this concept."),
        }
        for kind, text in texts.items() if known else ():
            for slug, row in self.edition.parts[kind].items():
                if row.anchor not in known:
                    yield Step(
                        rule="no_anchor",
                        where=row.name,
                        text=text,
                        tool=f"draft_{kind}",
                        arguments={kind: slug},
                        write=["anchor"],
                        choices=[e.anchor for e in anchors.likeliest(row.name, [*known.values()])],
                    )


def lacks(row: Question, what: str) -> bool:
    """`what` is dimension, hints or misconception. Only practice gives hints."""
    item = row.item
    if what == "misconception":
        return not item.misconception and any(not e.misconception for e in item.wrong_options())
    return not row.tagged if what == "dimension" else row.pool == "practice" and not item.hints


def _mending(rule: str, module: Module, rows: dict[str, Question], key: str) -> dict[str, Any]:
    gate = {key: row for key, row in rows.items() if row.pool == "gate"}
    if rule == "guessable":
        easiest = max(gate, key=lambda key: presentation.guess_chance(gate[key].item))
        arguments = {"tags": [{"question": easiest, "pool": "practice"}]}
        return {"tool": "tag_questions", "arguments": arguments, "questions": [easiest]}
    if rule == "repeated":
        return _edit(key) | {"arguments": {"question": key, "cancelled": True}}
    if key:
        return _edit(key, "hints" if rule == "hint_gives_key" else "options")
    # A template fills any number of places.
    have = Counter(row.dimension for row in gate.values())
    endless = {row.dimension for row in gate.values() if row.item.variables}
    shortest = min(DIMENSIONS, key=lambda each: (each in endless, have[each]))
    return _new_question({"module": module.slug, "pool": "gate", "dimension": shortest})


def _edit(key: str, *write: str) -> dict[str, Any]:
    arguments = {"question": key}
    return {"tool": "draft_question", "arguments": arguments, "write": write, "questions": [key]}


def _new_question(arguments: dict[str, str], *write: str) -> dict[str, Any]:
    return {"tool": "draft_question", "arguments": arguments, "write": ["stem", "options", *write]}


def _tagging(
    rule: str, module: Module, text: str, keys: list[str], field: str, choices: Sequence[str]
) -> Step:
    return Step(
        rule=rule,
        where=module.title,
        text=text,
        tool="tag_questions",
        arguments={"tags": [{"question": key} for key in keys[:BATCH]]},
        write=[f"tags.{field}"],
        questions=keys[:BATCH],
        choices=list(choices),
    )
