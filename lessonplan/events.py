"""What can happen to a lesson plan."""

from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Event, Stamp, untrusted
from lessonplan.engine.record import Kind, Stage
from lessonplan.engine.sections import FROM_THE_UNIT, Row, Section
from lessonplan.engine.typed_text import carries_on
from lessonplan.models import labels
from lessonplan.state import HEADER, Cell, Line, PlanState, Provenance, Setting
from lessonplan.workbench import lessonplan

EXCERPT_CHARACTERS = 30


class Excerpt(BaseModel, frozen=True):
    """The start of a line, as the history quotes it. Events store it."""

    text: str
    foreign: bool = False

    @classmethod
    def of(cls, values: Row, *, foreign: bool) -> "Excerpt | None":
        main = values.get("text") or values.get("content") or " ".join(values.values())
        text = " ".join(main.split())
        if len(text) > EXCERPT_CHARACTERS:
            text = text[:EXCERPT_CHARACTERS] + "…"
        return cls(text=text, foreign=foreign) if text else None

    def __str__(self) -> str:
        return f"“{untrusted(self.text) if self.foreign else self.text}”"


class InSection(Event[PlanState]):
    section: Section

    @property
    def names(self) -> dict[str, Any]:
        return {"section": labels.SECTIONS[self.section]}


class OnLine(InSection):
    line: int
    excerpt: Excerpt | None = None
    """How the line began, for an event that holds none of its text."""

    def quoting(self, sentence: str) -> str:
        return f"{sentence} {self.excerpt}" if self.excerpt else sentence

    def target(self, state: PlanState) -> Line:
        return state.line(self.section, self.line)


def _cell(text: str, mark: Provenance, stamp: Stamp) -> Cell:
    return Cell(text=text, mark=mark, author_id=stamp.author_id, origin=stamp.origin, at=stamp.at)


@lessonplan.event
class LineAdded(OnLine):
    kind = "line_added"
    values: dict[str, str]
    mark: Provenance
    stage: Stage | None = None
    before: int | None = None

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        cells = {field: _cell(text, self.mark, stamp) for field, text in self.values.items()}
        line = Line(id=self.line, stage=self.stage, cells=cells)
        state.insert(self.section, line, self.before)
        state.last_id = max(state.last_id, self.line)

    def describe(self) -> str:
        by = {"by": labels.WRITERS[self.mark.by]}
        excerpt = Excerpt.of(self.values, foreign=self.mark.is_foreign)
        if excerpt is None:
            return _("%(section)s: added a line (%(by)s).") % (self.names | by)
        return _("%(section)s: added %(text)s (%(by)s).") % (self.names | by | {"text": excerpt})


@lessonplan.event
class FieldWritten(OnLine):
    kind = "field_written"
    typed = True
    field: str
    text: str
    mark: Provenance
    contested: bool = False
    """The writer had not seen what was there, so that is kept as a conflicting edit."""

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        line = self.target(state)
        cell = _cell(self.text, self.mark, stamp)
        if old := line.cells.get(self.field):
            rivals = [*old.rivals, old.as_edit()] if self.contested else old.rivals
            cell.rivals = [rival for rival in rivals if rival.text != self.text]
            if self.mark.pending:
                cell.before = old.before if old.mark.pending else old.as_edit()
        line.cells[self.field] = cell
        line.removed = None

    def describe(self) -> str:
        excerpt = Excerpt.of({self.field: self.text}, foreign=self.mark.is_foreign)
        box = labels.box(self.section, self.field)
        names = {"box": box, "text": excerpt, "by": labels.WRITERS[self.mark.by]}
        if excerpt is None:
            return _("%(box)s: cleared (%(by)s).") % names
        return _("%(box)s: wrote %(text)s (%(by)s).") % names

    def continues(self, earlier: Event[Any]) -> bool:
        if self.contested or not isinstance(earlier, FieldWritten):
            return False
        same_box = (earlier.line, earlier.field) == (self.line, self.field)
        return same_box and carries_on(earlier.text, self.text)


@lessonplan.event
class LineRemoved(OnLine):
    kind = "line_removed"
    mark: Provenance

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        self.target(state).removed = self.mark

    def describe(self) -> str:
        by = {"by": labels.WRITERS[self.mark.by]}
        return self.quoting(_("%(section)s: removed a line (%(by)s).") % (self.names | by))


@lessonplan.event
class LineMoved(OnLine):
    kind = "line_moved"
    stage: Stage | None = None
    before: int | None = None
    pending: bool = False

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        line = self.target(state)
        note = state.remember_place if self.pending else state.forget_place
        note(self.section, line)
        state.move(self.section, line, self.stage, self.before)

    def describe(self) -> str:
        return self.quoting(_("%(section)s: moved a line.") % self.names)


@lessonplan.event
class LineKept(OnLine):
    kind = "line_kept"
    fields: list[str]

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        line, settled = self.target(state), {"pending": False}
        if line.removed:
            line.removed = line.removed.model_copy(update=settled)
        if line.moved:
            state.forget_place(self.section, line)
        for field in self.fields:
            cell = line.cells[field]
            cell.mark, cell.before = cell.mark.model_copy(update=settled), None

    def describe(self) -> str:
        return self.quoting(_("%(section)s: reviewed a change, and kept it.") % self.names)


@lessonplan.event
class LineReverted(OnLine):
    kind = "line_reverted"
    fields: list[str]
    """Empty when only a removal or a move is reverted."""

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        line = self.target(state)
        line.removed = None
        state.revert_move(self.section, line)
        for field in self.fields:
            cell = line.cells.pop(field)
            if earlier := cell.before or (cell.rivals.pop() if cell.rivals else None):
                line.cells[field] = Cell(**dict(earlier), rivals=cell.rivals)
        if not line.cells and line.id != HEADER:
            line.removed = Provenance(by="hand")

    def describe(self) -> str:
        return self.quoting(_("%(section)s: reviewed a change, and reverted it.") % self.names)


@lessonplan.event
class RivalSettled(OnLine):
    kind = "rival_settled"
    field: str
    rival: int
    wins: bool

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        cells = self.target(state).cells
        rivals = cells[self.field].rivals
        rival = rivals.pop(self.rival)
        if self.wins:
            rival.mark = rival.mark.model_copy(update={"pending": False})
            cells[self.field] = Cell(**dict(rival), rivals=rivals)

    def describe(self) -> str:
        return _("%(section)s: chose between two edits.") % self.names


@lessonplan.event
class SectionLocked(InSection):
    kind = "section_locked"

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.locked.append(self.section)

    def describe(self) -> str:
        return _("%(section)s: locked.") % self.names


@lessonplan.event
class SectionUnlocked(InSection):
    kind = "section_unlocked"

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.locked.remove(self.section)

    def describe(self) -> str:
        return _("%(section)s: unlocked.") % self.names


class SettingChanged(Event[PlanState]):
    pending: bool = False

    def note(self, state: PlanState, setting: Setting, old: str, new: str) -> None:
        if not self.pending or state.settings_before.setdefault(setting, old) == new:
            state.settings_before.pop(setting, None)


@lessonplan.event
class Renamed(SettingChanged):
    kind = "renamed"
    typed = True
    old: str
    new: str

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        self.note(state, "title", self.old, self.new)
        state.titles = (state.titles[0] if state.titles else self.old, self.new)

    def describe(self) -> str:
        return _("The plan is now called “%(title)s”.") % {"title": self.new}

    def continues(self, earlier: Event[Any]) -> bool:
        return isinstance(earlier, Renamed) and carries_on(earlier.new, self.new)


@lessonplan.event
class KindChosen(SettingChanged):
    kind = "kind_chosen"
    chosen: Kind

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        self.note(state, "kind", state.kind, self.chosen)
        state.kind = self.chosen

    def describe(self) -> str:
        return _("Kind of plan: %(kind)s.") % {"kind": labels.KINDS[self.chosen]}


@lessonplan.event
class ScheduleFollowed(Event[PlanState]):
    """What a unit gives its lesson replaces what was there, with any edits that waited."""

    kind = "schedule_followed"
    rows: dict[Section, list[dict[str, str]]]
    mark: Provenance
    first_line: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        id = self.first_line
        for section, rows in self.rows.items():
            cells = [{f: _cell(text, self.mark, stamp) for f, text in r.items()} for r in rows]
            if section == "header":
                kept = {f: cell for f, cell in state.header.cells.items() if f not in FROM_THE_UNIT}
                state.header.cells = kept | cells[0]
                continue
            state.sections[section] = [Line(id=n, cells=each) for n, each in enumerate(cells, id)]
            state.order_before.pop(section, None)
            id += len(rows)
        state.last_id = max(state.last_id, id)

    def describe(self) -> str:
        return _("Took its number, topic, standards and pages from the unit's schedule.")


@lessonplan.event
class EnrichmentTried(Event[PlanState]):
    kind = "enrichment_tried"
    gaps: list[str]

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.enriched_for = self.gaps

    def describe(self) -> str:
        return _("Looked for sources for what the plan lacks.")
