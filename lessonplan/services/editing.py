"""Changing a plan's lines. Every action writes through here, so locks and provenance hold."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import TypeVar, cast

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from handrail.actions import Call, Invalid, Next, Refusal, Viewer
from handrail.history.models import Origin
from lessonplan import events
from lessonplan.engine import blocks
from lessonplan.engine.record import Kind, Stage
from lessonplan.engine.sections import (
    FIELDS,
    FREE_TEXT,
    FROM_THE_UNIT,
    Row,
    Section,
    holds_markdown,
)
from lessonplan.engine.text import clean
from lessonplan.models import UnitLesson, labels
from lessonplan.services import pictures
from lessonplan.state import Cell, Line, PlanState, Provenance

T = TypeVar("T")

MAX_LINES = 400


def tidy(text: str) -> str:
    return clean(text).strip()


def _as_stored(section: Section, text: str) -> str:
    """Free text keeps its indent, and the blank lines that leave room for an answer."""
    if section in FREE_TEXT:
        return clean(text).rstrip(" \t")
    return tidy(text) if section in ("header", "standards") else blocks.trimmed(clean(text))


def _require_pictures(
    call: Call[PlanState], section: Section, values: Row, mark: Provenance
) -> None:
    texts = [text for f, text in values.items() if mark.markdown and holds_markdown(section, f)]
    keys = {key for text in texts for key in blocks.picture_keys(text)}
    is_foreign = (
        mark.by == "tool" and not mark.source and any(map(blocks.has_foreign_picture, texts))
    )
    if is_foreign or (keys and not keys <= pictures.keys_of(call.document)):
        reason = _("That picture is not one of this plan's.")
        remedy = _("A picture is added on the plan's page, by pasting it or with Insert a picture.")
        raise Invalid.of("picture", reason, remedy)


def excerpt(line: Line) -> events.Excerpt | None:
    return events.Excerpt.of(line.values, foreign=line.is_foreign)


def caller_provenance(call: Call[PlanState]) -> Provenance:
    by_hand = call.log.origin == Origin.PAGE
    return Provenance(by="hand" if by_hand else "tool", pending=not by_hand, markdown=True)


def require_unlocked(state: PlanState, section: Section) -> None:
    if section in state.locked:
        name = {"section": labels.SECTIONS[section]}
        raise Refusal.of(
            "locked",
            _("%(section)s: the teacher has locked this section.") % name,
            _("Leave it as it is, or unlock it first, which needs their approval."),
            message=_("%(section)s is locked. Unlock it to change it.") % name,
        )


def in_a_unit(viewer: Viewer[PlanState]) -> bool:
    return UnitLesson.objects.filter(plan=viewer.document).exists()


def is_the_units(viewer: Viewer[PlanState], section: Section, field: str = "") -> bool:
    """Whether the plan's unit writes this, so that it cannot be changed in the plan."""
    in_header = section == "header" and field in FROM_THE_UNIT
    return (in_header or section in ("standards", "unit_schedule")) and viewer.cached(in_a_unit)


def _require_writable(call: Call[PlanState], section: Section, field: str = "") -> None:
    require_unlocked(call.state, section)
    if is_the_units(call, section, field):
        name = {"box": labels.box(section, field or "text")}
        raise Refusal.of(
            "unit",
            _("%(box)s comes from the unit's schedule.") % name,
            _("Change it there, with write_unit."),
            message=_("%(box)s comes from the unit's schedule. Press Unit to change it.") % name,
            next=[Next(tool="read_unit")],
        )


def next_id(call: Call[PlanState]) -> int:
    """Ids include the version so that none is reused after an undo: a late save could hit it."""
    return max(call.state.last_id, call.document.version * 10_000) + 1


def line_at(state: PlanState, section: Section, index: int) -> Line:
    return numbered(state.lines(section), index, labels.SECTIONS[section], rule="index")


def numbered(items: Sequence[T], index: int, where: StrOrPromise, *, rule: str) -> T:
    """The item with that number, counted from 1. Otherwise the refusal gives the valid range."""
    if 1 <= index <= len(items):
        return items[index - 1]
    names = {"section": where, "index": index, "last": len(items)}
    remedy = _("The valid range is 1 to %(last)d.") % names if items else _("It is empty.")
    reason = _("%(section)s: there is no number %(index)d.") % names
    raise Invalid.of(rule, reason, remedy)


def line_with_id(state: PlanState, id: int) -> tuple[Section, Line]:
    for section, line in state.every_line():
        if line.id == id:
            return section, line
    reason, remedy = _("That line is no longer in the plan."), _("Add its text as a new line.")
    raise Invalid.of("line", reason, remedy)


def add(
    call: Call[PlanState],
    section: Section,
    row: Row,
    *,
    mark: Provenance | None = None,
    before: Line | None = None,
) -> Line | None:
    """A row with no text is a blank line in free text, and elsewhere adds nothing."""
    _require_writable(call, section)
    values = _values(section, row)
    if not values and section not in FREE_TEXT:
        return None
    if len(call.state.lines(section)) >= MAX_LINES:
        reason = _("A section holds at most %(most)d lines.") % {"most": MAX_LINES}
        raise Refusal.of("size", reason, _("Remove or join some."))
    mark = mark or caller_provenance(call)
    _require_pictures(call, section, values, mark)
    stage = cast(Stage, row.get("stage") or "development") if section == "activities" else None
    id = next_id(call)
    call.record(
        events.LineAdded(
            section=section,
            line=id,
            values=values or {"text": ""},
            mark=mark,
            stage=stage,
            before=before.id if before else None,
        )
    )
    return call.state.line(section, id)


def _values(section: Section, row: Row) -> dict[str, str]:
    return {f: text for f in FIELDS[section] if (text := _as_stored(section, row.get(f, "")))}


def write(
    call: Call[PlanState],
    section: Section,
    line: Line,
    values: Row,
    *,
    mark: Provenance | None = None,
    base: str | None = None,
) -> None:
    """`base` is the text that the writer started from, where that is known."""
    mark = mark or caller_provenance(call)
    for field, given in values.items():
        text, old = _as_stored(section, given), line.cells.get(field)
        if text == line.text(field):
            continue
        _require_writable(call, section, field)
        _require_pictures(call, section, {field: text}, mark)
        began = None if base is None else _as_stored(section, base)
        contested = old is not None and bool(old.text) and _conflicts(call, old, began)
        call.record(
            events.FieldWritten(
                section=section,
                line=line.id,
                field=field,
                text=text,
                mark=mark,
                contested=contested,
            )
        )


def write_turn(
    call: Call[PlanState], line: Line, field: str, turn: int, text: str, base: str
) -> None:
    """Write one side of one turn. An edit of another turn is no conflict."""

    def one_turn(typed: str) -> str:
        return blocks.trimmed(blocks.as_one_turn(clean(typed)))

    shown = [*line.turns(field), *[""] * (turn + 1)][turn]
    if one_turn(text) == one_turn(shown):
        return
    turns = blocks.split_turns(line.markdown(field))
    turns += [""] * (turn + 1 - len(turns))
    turns[turn] = one_turn(text)
    seen = line.text(field) if one_turn(base) == one_turn(shown) else ""
    write(call, "activities", line, {field: blocks.join_turns(turns)}, base=seen)


def _conflicts(call: Call[PlanState], old: Cell, base: str | None) -> bool:
    if base is not None:
        return base != old.text
    # Replacing reviewed text is no conflict, since reverting the edit restores that text.
    return old.mark.pending and not _is_callers_draft(call, old)


def _is_callers_draft(call: Call[PlanState], cell: Cell) -> bool:
    same_writer = (cell.author_id, cell.origin) == (call.user.pk, call.log.origin)
    return cell.mark.pending and (same_writer or cell.mark.by == "enrichment")


def remove(call: Call[PlanState], section: Section, line: Line) -> None:
    """A tool's removal waits for review, unless it takes back only what the tool itself added."""
    _require_writable(call, section)
    mark, cells = caller_provenance(call), line.cells.values()
    if all(_is_callers_draft(call, cell) and not (cell.before or cell.rivals) for cell in cells):
        mark = Provenance(by=mark.by)
    call.record(events.LineRemoved(section=section, line=line.id, mark=mark, excerpt=excerpt(line)))


def move(
    call: Call[PlanState], section: Section, line: Line, stage: Stage | None, before: Line | None
) -> None:
    _require_writable(call, section)
    call.record(
        events.LineMoved(
            section=section,
            line=line.id,
            stage=stage,
            before=before.id if before else None,
            pending=caller_provenance(call).pending and not line.is_draft,
            excerpt=excerpt(line),
        )
    )


def choose_kind(call: Call[PlanState], kind: Kind) -> None:
    call.record(events.KindChosen(chosen=kind, pending=caller_provenance(call).pending))


def rename(call: Call[PlanState], title: str) -> None:
    call.record(
        events.Renamed(old=call.document.title, new=title, pending=caller_provenance(call).pending)
    )
    save_title(call, title)


def save_title(call: Call[PlanState], title: str) -> None:
    call.document.title = title
    call.document.save(update_fields=["title"])


def rewrite(call: Call[PlanState], section: Section, line: Line, row: Row) -> None:
    write(call, section, line, {field: row.get(field, "") for field in FIELDS[section]})


def replace(call: Call[PlanState], section: Section, rows: Sequence[Row]) -> None:
    """Make the section hold `rows`. A line whose text stays keeps its writer, even if it moves."""
    old = call.state.lines(section)
    spare = list(old)
    kept: list[Line | None] = []
    for row in rows:
        values = _values(section, row)
        kept.append(next((line for line in spare if line.values == values), None))
        spare = [line for line in spare if line is not kept[-1]]
    changed = [n for n, line in enumerate(kept) if line is None]
    for n, line in zip_longest(changed, spare):
        if n is None:
            remove(call, section, line)
        elif line is None:
            kept[n] = add(call, section, rows[n])
        else:
            rewrite(call, section, line, rows[n])
            kept[n] = line
    _arrange(call, section, [line for line in kept if line])


def _arrange(call: Call[PlanState], section: Section, wanted: list[Line]) -> None:
    now = [line.id for line in call.state.lines(section)]
    matcher = SequenceMatcher(a=now, b=[line.id for line in wanted], autojunk=False)
    in_place = {id for a, _b, size in matcher.get_matching_blocks() for id in now[a : a + size]}
    following = None
    for line in reversed(wanted):
        if line.id not in in_place:
            move(call, section, line, line.stage, following)
        following = line
