"""A registrar's table of tracks and degrees: one row for each of their requirements."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from handrail.files import BadValue, Column, Problem, Row, Table, UnusableFile, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.catalogue import Degree, Group, Maximum, Track, is_pattern
from planner.engine.rules import AllOf, Rule, join
from planner.formats import cells
from planner.formats.codes import Codes, squash
from planner.formats.requisites import parse_requisites

COLUMNS = (
    Column("track", "track code", "major", "specialisation", "specialization", required=True),
    Column("courses", "course list", "from", required=True),
    Column("name", "track name"),
    Column("kind", "type"),
    Column("group", "requirement", "title"),
    Column("credits", "credits needed"),
    Column("count", "choose", "number of courses", "how many"),
    Column("shared", "double counting"),
    Column("maximum", "max credits", "at most"),
    Column("requires", "rule"),
    Column("allows", "allowed tracks"),
    Column("terms", "length"),
)


@dataclass
class _Draft:
    code: str
    name: str = ""
    kind: str = ""
    total: float = 0
    term_count: int = 0
    groups: list[Group] = field(default_factory=list)
    maximums: list[Maximum] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    allows: list[str] = field(default_factory=list)


def read_tracks(
    tables: Sequence[Table], codes: Codes, problems: list[Problem]
) -> tuple[dict[str, Track], dict[str, Degree]]:
    drafts: dict[str, _Draft] = {}
    faults: list[Problem] = []
    for table in tables:
        problems += [*table.skipped, *cells.unread_columns(table)]
        draft = None
        for row in table.rows:
            # An empty cell continues the track above, as merged cells do.
            if code := plain(row["track"]):
                draft = drafts.setdefault(squash(code), _Draft(code))
            with cells.collecting_faults(faults, row):
                if draft is None:
                    raise BadValue(_("The track is empty: give its code."))
                _add(draft, row, codes, problems)
    if faults:
        raise UnusableFile.because(faults)
    spelling = {key: draft.code for key, draft in drafts.items()}
    return (
        {d.code: _track(d) for d in drafts.values() if d.kind != "degree"},
        {d.code: _degree(d, spelling) for d in drafts.values() if d.kind == "degree"},
    )


def _add(draft: _Draft, row: Row, codes: Codes, problems: list[Problem]) -> None:
    draft.name = draft.name or " ".join(row["name"].split())
    draft.kind = draft.kind or plain(row["kind"]).casefold()
    draft.term_count = cells.count_in(row, "terms", 40) or draft.term_count
    draft.allows += split_list(row["allows"])
    parsed = parse_requisites(row["requires"], codes)
    if parsed.rule and draft.kind == "degree":
        raise BadValue(
            _("A degree takes no rule in the column requires: list its courses instead.")
        )
    draft.rules += filter(None, [parsed.rule])
    problems += (Problem(row.where, f"{draft.code}: {doubt}") for doubt in parsed.doubts)

    title, slots = plain(row["group"]), cells.slot_list(row["courses"], codes)
    credits, most = cells.credits_in(row, "credits"), cells.credits_in(row, "maximum")
    count = cells.count_in(row, "count", 200)
    if not slots:
        if count or most is not None or (credits and draft.kind != "degree"):
            raise BadValue(_("The column courses is empty: list the courses that count."))
        draft.total = credits or draft.total
        return
    if most is not None:
        draft.maximums.append(Maximum(title, most, cells.code_list(row["courses"], codes)))
    if credits or count or most is None:
        draft.groups.append(group_of(title, slots, credits, count, bool(row.yes_no("shared"))))


def group_of(
    title: str,
    slots: tuple[tuple[str, ...], ...],
    credits: float | None,
    count: int | None,
    shared: bool = False,
) -> Group:
    """A list with neither number is required in full."""
    if not credits and not count:
        if any(is_pattern(name) for slot in slots for name in slot):
            raise BadValue(_("A list with a pattern needs a number of credits or of courses."))
        count = len(slots)
    return Group(title, credits or 0, slots, count or 0, shared)


def _track(draft: _Draft) -> Track:
    return Track(
        draft.code,
        draft.name or draft.code,
        tuple(draft.groups),
        draft.kind or "major",
        maximums=tuple(draft.maximums),
        requires=join(AllOf, draft.rules) if draft.rules else None,
    )


def _degree(draft: _Draft, spelling: dict[str, str]) -> Degree:
    return Degree(
        draft.code,
        draft.name or draft.code,
        draft.total,
        tuple(draft.groups),
        tuple(draft.maximums),
        tuple(spelling.get(squash(code), code) for code in draft.allows),
        term_count=draft.term_count,
    )
