"""The end-of-module debrief: scenes read off the record, and the check on their narration."""

import re
from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from handrail.i18n import gettext as _
from handrail.i18n import ngettext
from mastery.engine import labels, review
from mastery.engine.archive import Entry
from mastery.engine.gate_rule import STANDARD
from mastery.engine.questions import DIMENSIONS
from mastery.engine.record import TOPIC_PREFIX, Paper, Record, Scores
from mastery.engine.similarity import quotes, words

MISCONCEPTIONS_SHOWN = 3

_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {
    **{word: str(number) for number, word in enumerate(_SPELLED) if word != "one"},
    "twice": "2",
}
_FLAWLESS = re.compile(
    r"\b(perfect\w*|flawless\w*|full marks|no (mistakes|errors|misses)|never (missed|slipped|wrong)"
    r"|(every\w*( \w+)?|all( \w+)?) (right|correct\w*)|without a( single)? (mistake|error|miss))\b"
)
_SUCCESS = re.compile(
    r"(?<!not )(?<!yet )(?<!to be )\b(repaired|fixed|mastered|overc[oa]me|conquered|passed|aced)\b"
)


class Scene(BaseModel):
    """One thing that the record shows. The page always shows `fact` beside the narration."""

    id: str
    title: str
    fact: str
    success: bool = False
    flawless: bool = False
    scores: Scores | None = None
    misconception: str | None = None


def scenes(
    record: Record, module: int, names: Mapping[str, str], parts: labels.Labels
) -> list[Scene]:
    """The scenes in their default order. `names` gives each misconception's name."""
    entries = [each for each in review.misconceptions(record).values() if module in each.modules]
    commonest = sorted(entries, key=lambda each: -each.fired)[:MISCONCEPTIONS_SHOWN]
    sittings = record.marked("sitting", module)
    found = [
        *_practice(record, module),
        *(_misconception(each, names) for each in commonest),
        *(_sitting(number, each, parts) for number, each in enumerate(sittings, 1)),
        *map(_exam, record.marked("exam", module)[-1:]),
    ]
    if record.decisions(module).opened_by_teacher:
        found.append(
            Scene(id="teacher", title=_("The gate"), fact=_("Your teacher opened the gate."))
        )
    if entries:
        due = min(each.due for each in entries)
        fact = _("Your next spaced review is due on %(day)s.") % {"day": due.date().isoformat()}
        found.append(Scene(id="ahead", title=_("What comes next"), fact=fact))
    return found


def unsupported(narration: str, scene: Scene, names: Mapping[str, str]) -> Iterator[str]:
    """The claims in a narration that its scene does not bear out.

    It checks figures, named misconceptions, and English words for success and perfection. Other
    prose gets through, which is why the page shows the fact beside it.
    """
    plain = words(narration)
    if extra := _figures(plain) - _figures(words(f"{scene.title} {scene.fact}")):
        yield _("gives the figure %(figures)s") % {"figures": ", ".join(sorted(extra))}
    for key, name in names.items():
        if key != scene.misconception and quotes(name, plain) and not quotes(name, scene.title):
            yield _("names a misconception that the scene is not about")
            break
    if not scene.flawless and (found := _FLAWLESS.search(plain)):
        yield _("says “%(words)s”") % {"words": found[0]}
    if not scene.success and (found := _SUCCESS.search(plain)):
        yield _("says “%(words)s”") % {"words": found[0]}


def _figures(plain: str) -> set[str]:
    return {
        _NUMBERS.get(each, each) for each in plain.split() if each.isdigit() or each in _NUMBERS
    }


def _practice(record: Record, module: int) -> Iterator[Scene]:
    efforts = [record.effort(module, each) for each in DIMENSIONS]
    if total := sum(each.practised for each in efforts):
        clean = sum(each.clean for each in efforts)
        fact = _("In practice you got %(right)d of %(total)d right at the first try, unaided.")
        fact %= {"right": clean, "total": total}
        yield Scene(id="practice", title=_("Practice"), fact=fact, flawless=clean == total)


def _misconception(entry: Entry, names: Mapping[str, str]) -> Scene:
    key = entry.misconception
    shown = ngettext(
        "This misconception showed %(times)d time.",
        "This misconception showed %(times)d times.",
        entry.fired,
    )
    if key.startswith(TOPIC_PREFIX):
        shown = _("Questions that you missed here: %(times)d.")
    since = (
        _("You have since answered a question on it rightly, unaided.")
        if entry.repaired
        else _("It is not yet repaired.")
    )
    return Scene(
        id=f"{'repaired' if entry.repaired else 'unrepaired'}:{key}",
        title=names.get(key, key),
        fact=f"{shown % {'times': entry.fired}} {since}",
        success=entry.repaired,
        misconception=key,
    )


def _sitting(number: int, sitting: Paper, parts: labels.Labels) -> Scene:
    passed = sitting.passed
    scores = ", ".join(f"{parts[name]} {score}" for name, score in sitting.scores.items())
    fact = _("%(scores)s, each out of %(most)d: not yet a pass.")
    if passed:
        fact = _("%(scores)s, each out of %(most)d: a pass.")
    if sitting.rule.overall:
        scores = labels.out_of(sitting.total, len(sitting.items))
        fact = _("%(scores)s: a pass.") if passed else _("%(scores)s: not yet a pass.")
    return Scene(
        id=f"{'passed' if passed else 'missed'}:sitting-{number}",
        title=_("Sitting %(number)d") % {"number": number},
        fact=fact % {"scores": scores, "most": sitting.rule.part_size},
        success=passed,
        flawless=sitting.total == len(sitting.items),
        scores=sitting.scores if sitting.rule == STANDARD else None,
    )


def _exam(exam: Paper) -> Scene:
    percent = round(100 * exam.total / len(exam.items))
    fact = _("You got %(right)d of %(total)d right (%(percent)d%%).")
    fact %= {"right": exam.total, "total": len(exam.items), "percent": percent}
    return Scene(
        id="exam",
        title=_("The exam"),
        fact=f"{fact} {labels.part_credit(exam)}".strip(),
        success=exam.total == len(exam.items),
        flawless=exam.total == len(exam.items),
    )
