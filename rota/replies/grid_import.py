"""What the preview of a names-by-days sheet says."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from rota.engine.entities import Times
from rota.engine.wording import n_days, n_shifts
from rota.formats import wording
from rota.formats.grid_cells import Meaning
from rota.formats.grid_plan import GridPlan, Member
from rota.formats.import_notes import how_it_was_read
from rota.formats.staff import name_key


def question(plan: GridPlan) -> list[str]:
    text = _("These are not counted yet. Say what they mean, and preview again: %(codes)s.")
    codes = ", ".join(f'"{code[:40]}"' for code in list(plan.cells.unknown)[:40])
    return ([text % {"codes": codes}] if codes else []) + plan.jobs.question()


def understood(plan: GridPlan) -> list[str]:
    meanings = [f"{code} = {_meaning(each)}" for code, each in plan.cells.understood.items()]
    own = sum(each.times is not None for each in plan.duties)
    facts = (
        (_("Read as: %(list)s."), "; ".join(meanings)),
        (_("New shifts, with no break: %(list)s."), "; ".join(map(wording.shift, plan.new_shifts))),
        (
            _("Kept with their own times and no break, on the nearest shift: %(list)s."),
            own and n_shifts(own),
        ),
        (_("Also read, for whoever has none on record: %(list)s."), ", ".join(plan.detail_columns)),
        (_("Words that were not read: %(list)s."), "; ".join(sorted(plan.unread_labels))),
    )
    return [text % {"list": items} for text, items in facts if items]


def _meaning(meaning: Meaning) -> str:
    if isinstance(meaning, list):
        return " + ".join(wording.times(Times(start=e.start, end=e.end)) for e in meaning)
    return _("a day off") if meaning == "off" else _("leave or illness")


def members(plan: GridPlan, known: Collection[str]) -> list[str]:
    update, add = _("Update %(person)s"), _("Add %(person)s")
    return [
        (update if name_key(each.name) in known else add) % {"person": _member(each)}
        for each in plan.members
    ]


def _member(each: Member) -> str:
    facts = [n_shifts(len(each.duties)), *each.skills]
    if away := len(each.leave):
        facts.append(_("%(days)s away") % {"days": n_days(away)})
    return f"{each.name}: {', '.join(facts)}"


def left_out(plan: GridPlan) -> list[str]:
    problems = wording.truncated([*map(str, (*plan.sheet.left_out, *plan.remarks))], 6000)
    unused = [each for each in plan.sheet.unused if each not in plan.detail_columns]
    return [*problems, *how_it_was_read(unused, plan.sheet.encoding)]
