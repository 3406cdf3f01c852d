"""Whether a module's gate is open, what it lacks, and whether a sitting may begin."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from handrail.i18n import gettext as _
from mastery.engine import labels
from mastery.engine.archive import PRACTICE_FIRST
from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.questions import DIMENSIONS, Dimension
from mastery.engine.record import Paper, Record, Scores
from mastery.engine.selection import Candidate, parts, shortage, unseen

EXAMS = 3

Status = Literal["shut", "open", "held"]


class Line(BaseModel):
    """One dimension's line in the ledger."""

    dimension: Dimension
    score: int | None
    """From the deciding sitting. None before the first."""
    out_of: int
    needed: int | None
    """None where the gate has one overall mark."""
    lacks: int
    """With one overall mark, how much of the shortfall this dimension's misses could make up."""
    practised: int
    clean: int

    @property
    def level(self) -> int:
        return _level(self.score or 0, self.out_of, met=not self.lacks)

    @property
    def pips(self) -> range:
        return range(self.out_of)

    def sentence(self, label: str) -> str:
        score = _("no sitting yet")
        if self.score is not None:
            score = labels.out_of(self.score, self.out_of)
        lacks = _("needs %(lacks)d more right in one sitting") if self.lacks else _("enough")
        lacks = f", {lacks % dict(self)}" if self.needed else ""
        practice = _("practice %(clean)d of %(practised)d right unaided")
        practice = practice if self.practised else _("no practice yet")
        return f"{label}: {score}{lacks}; {practice % dict(self)}."


@dataclass(frozen=True)
class Obstacle:
    """Why no sitting can begin now."""

    rule: Literal["no_sittings_left", "too_few_items", "too_soon", "not_open", "past_due"]
    reason: str
    remedy: str

    @property
    def needs_teacher(self) -> bool:
        return self.rule not in ("too_soon", "not_open")


def levels(sitting: Paper) -> Scores:
    """Each dimension on a teach-back's scale, on which 3 of 4 means that the pass mark was met."""
    found, rule = {}, sitting.rule
    for dimension, score in sitting.scores.items():
        met = sitting.passed if rule.overall else score >= rule.pass_mark
        found[dimension] = _level(score, sitting.sizes[dimension], met=met)
    return found


def _level(score: int, out_of: int, *, met: bool) -> int:
    level = STANDARD.part_size * score // (out_of or 1)
    return max(level, STANDARD.pass_mark) if met else min(level, STANDARD.pass_mark - 1)


def deciding_sitting(record: Record, module: int) -> Paper | None:
    """The sitting that passed, or else the latest. Scores from two sittings are never mixed."""
    sittings = record.marked("sitting", module)
    passed = [sitting for sitting in sittings if sitting.passed]
    return (passed or sittings)[-1] if sittings else None


def status(record: Record, module: int) -> Status:
    decisions, sitting = record.decisions(module), deciding_sitting(record, module)
    if decisions.opened_by_teacher:
        return "open"
    if decisions.held:
        return "held"
    return "open" if sitting and sitting.passed else "shut"


def ledger(record: Record, module: int, rule: Rule = STANDARD) -> list[Line]:
    """`rule` is the module's. Once there is a sitting, the lines are in that sitting's terms."""
    sitting = deciding_sitting(record, module)
    rule = sitting.rule if sitting else rule
    lines = []
    for dimension in DIMENSIONS:
        score = sitting.scores[dimension] if sitting else None
        out_of, lacks = rule.part_size, rule.pass_mark - (score or 0)
        if rule.overall:
            out_of = sitting.sizes[dimension] if sitting else 0
            lacks = min(out_of - (score or 0), rule.pass_mark - (sitting.total if sitting else 0))
        effort = record.effort(module, dimension)
        lines.append(
            Line(
                dimension=dimension,
                score=score,
                out_of=out_of,
                needed=None if rule.overall else rule.pass_mark,
                lacks=max(0, lacks),
                practised=effort.practised,
                clean=effort.clean,
            )
        )
    return lines


def sittings_left(
    record: Record, module: int, pool: Sequence[Candidate], cap: int, rule: Rule
) -> int:
    """Those that the learner is allowed and that the bank can fill."""
    allowed = _allowed(record, module, cap)
    if shortage(record, pool, rule, repeats=True):
        return 0
    fillable = _fillable(record, pool, allowed, rule)
    return min(allowed, fillable + _repeats_left(record, module, pool))


def will_repeat_items(record: Record, module: int, pool: Sequence[Candidate], rule: Rule) -> bool:
    """A sitting that the teacher added goes ahead even if the unseen items have run out."""
    return shortage(record, pool, rule, repeats=False) and _repeats_left(record, module, pool) > 0


def _allowed(record: Record, module: int, cap: int) -> int:
    allowed = cap + record.decisions(module).extra_sittings
    return max(0, allowed - len(record.taken("sitting", module)))


def _fillable(record: Record, pool: Sequence[Candidate], most: int, rule: Rule) -> int:
    """How many sittings of unseen items are certain. A template can be served at each of them."""
    counts = [most]
    for part in parts(unseen(record, pool), rule):
        if sum(each.template for each in part) < rule.part_size:
            counts.append(len(part) // rule.part_size)
    return min(counts)


def _repeats_left(record: Record, module: int, pool: Sequence[Candidate]) -> int:
    """Each sitting that the teacher added or voided lets one sitting repeat items."""
    templates = {each.question for each in pool if each.template}
    own = {item.question for paper in record.begun("sitting", module) for item in paper.items}
    own -= templates
    seen = set(record.times_practised(own))
    left = record.decisions(module).extra_sittings
    for paper in record.papers:
        served = {item.question for item in paper.items} & own
        if (paper.kind, paper.module) == ("sitting", module):
            left += paper.void - bool(served & seen)
        seen |= served
    return max(0, left)


def obstacle(
    record: Record,
    module: int,
    pool: Sequence[Candidate],
    now: datetime,
    *,
    cap: int,
    gap: timedelta,
    rule: Rule = STANDARD,
) -> Obstacle | None:
    ask = _("The teacher sees this, and can allow another sitting or open the gate.")
    if not _allowed(record, module, cap):
        return Obstacle("no_sittings_left", _("Every sitting for this gate has been used."), ask)
    if shortage(record, pool, rule, repeats=True):
        reason = _("The bank has too few gate questions for a sitting.")
        remedy = _("The teacher sees this, and can add some or open the gate.")
        return Obstacle("too_few_items", reason, remedy)
    if not sittings_left(record, module, pool, cap, rule):
        reason = _("The bank has too few unseen gate questions for another sitting.")
        return Obstacle("too_few_items", reason, ask)
    if minutes := minutes_to_wait(record, module, now, gap):
        reason = _("Sittings are spaced, and the next can begin in %(minutes)d min.")
        return Obstacle("too_soon", reason % {"minutes": minutes}, _("Practise until then."))
    return None


def minutes_to_wait(record: Record, module: int, now: datetime, gap: timedelta) -> int:
    """Until the next sitting may begin, rounded up."""
    ends = [each.ended for each in record.taken("sitting", module) if each.ended]
    if not ends or record.decisions(module).without_waiting:
        return 0
    return max(0, -((now - ends[-1] - gap) // timedelta(minutes=1)))


def unpractised(record: Record, module: int, pool: Sequence[Candidate]) -> list[Dimension]:
    """The dimensions to practise before a sitting is advised: after one, those that fell short."""
    sitting = deciding_sitting(record, module)

    def solved_since(dimension: Dimension) -> int:
        times = record.effort(module, dimension).solved_at
        return sum(not sitting or at > sitting.started for at in times)

    return [
        line.dimension
        for line in ledger(record, module)
        if line.lacks
        and solved_since(line.dimension)
        < min(PRACTICE_FIRST, sum(each.dimension == line.dimension for each in pool))
    ]
