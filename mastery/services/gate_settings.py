"""What a module's gate settings come to: whether they make sense, and the odds of passing."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from handrail.actions import Fault
from mastery.engine import bank_check
from mastery.engine.questions import DIMENSIONS
from mastery.models import Module


def faults(module: Module) -> Iterator[Fault]:
    rule = module.gate_rule
    if not rule.overall and rule.size % len(DIMENSIONS):
        reason = _("%(size)d questions do not split into four equal parts.") % {"size": rule.size}
        remedy = _("Give a multiple of 4, or use one overall pass mark.")
        yield Fault(rule="gate_size", reason=reason, remedy=remedy, field="size")
    elif rule.pass_mark > rule.part_size:
        reason = _("Nobody could reach that pass mark.")
        remedy = _("The valid range is 1 to %(last)d.") % {"last": rule.part_size}
        yield Fault(rule="pass_mark", reason=reason, remedy=remedy, field="pass_mark")
    if module.marked_by == "exam" and not module.has_exam:
        reason = _("A module with no exam cannot take its mark from one.")
        remedy = _("Offer the exam, or take the mark from the best sitting.")
        yield Fault(rule="no_exam", reason=reason, remedy=remedy, field="marked_by")


def odds(module: Module) -> bank_check.Gate:
    """By the settings on this instance, which need not be saved."""
    items = [
        bank_check.Item(row.pk, "", row.item, row.dimension, row.pool)
        for row in module.questions.filter(cancelled=False, pool="gate").defer("imported")
    ]
    bank = bank_check.Bank(module.title, module.sittings, items, module.gate_rule)
    return bank_check.gate_odds(bank)


def sentences(module: Module, found: bank_check.Gate) -> list[str]:
    counts = {"enough": found.sittings, "sittings": module.sittings}
    if not found.sittings:
        return [_("Nobody can sit this gate: the module has too few gate questions for it.")]
    short = _("The module has gate questions for only %(enough)d of its %(sittings)d sittings.")
    chances = _(
        "A blind guesser passes %(guesser)s of the time, and someone who knows 90%% passes "
        "%(knower)s of the time."
    ) % {"guesser": bank_check.percent(found.guesser), "knower": bank_check.percent(found.knows_90)}
    lines = [short % counts, chances] if found.sittings < module.sittings else [chances]
    if found.size > module.gate_size:
        draw = _(
            "Each learner gets their own draw of %(size)d from the gate's %(pool)d questions. "
            "For all to get the same ones, keep only %(size)d in the gate."
        )
        lines.append(draw % {"size": module.gate_size, "pool": found.size})
    return lines
