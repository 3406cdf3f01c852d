"""Reading filled lesson plans back out of a file, however many it holds."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from lessonplan.engine import blocks
from lessonplan.engine.record import STAGES, Activity, Criterion, LessonPlan, Session, Standard
from lessonplan.engine.sections import FREE_TEXT, SECTIONS, pictures_in
from lessonplan.engine.text import clean
from lessonplan.formats import builtin_form, errors, layout, package
from lessonplan.formats.field_text import DETAILED_ONLY, lines, turns_in
from lessonplan.formats.forms import built_in, labels, ticks
from lessonplan.formats.forms.detection import (
    PlaceFinder,
    continuation_lines,
    is_further_competency_list,
    paragraphs_under,
)
from lessonplan.formats.forms.mapping import Box, Table
from lessonplan.formats.forms.minutes import minutes_in
from lessonplan.formats.forms.table_reader import TableReader
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.click_fields import click_fields
from lessonplan.formats.owpml.grid import Grid, cells_around
from lessonplan.formats.owpml.paragraphs import HP, Element, objects_in, text_of
from lessonplan.formats.owpml.reading import MarkdownReader

MAX_PLANS = 60


@dataclass
class Lesson:
    plan: LessonPlan
    left_out: list[str]
    """The text in its part of the file that belongs to no field."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """Those that the plan shows, by key."""
    pictures_left_out: int = 0
    """How many others that part has, which belong to no field or cannot be read."""


class _File:
    """A file that is ready to be searched for labels."""

    def __init__(self, content: bytes) -> None:
        document = package.open_document(content)
        body = package.body_of(document)  # which checks its size
        sections = body.sections
        is_built_in = bool(built_in.tables_named(sections[0], builtin_form.FACTS))
        self.reader = MarkdownReader(document, body.styles, built_in=is_built_in)
        self.details: dict[str, Any] = {}
        self.sections: dict[Element, str] = {}
        """The text that has been read already, by its heading."""
        self.picture_holders = [
            next(picture.iterancestors(f"{HP}p"))
            for section in sections
            for picture in section.iter(f"{HP}pic")
        ]
        for section in sections:
            if is_built_in:
                built_in.free_headings(section)
                built_in.join_long_boxes(section)
            for table in built_in.tables_named(section, layout.TYPED):
                self.reader.detach(table)
            if is_built_in:
                self.details |= {"kind": "detailed"} if built_in.is_detailed(section) else {}
                self.details |= built_in.take_front_matter(section)
                self.sections |= built_in.take_sections(section, self.reader)
            for thing in list(_in_free_text(section)):
                self.reader.detach(thing)
        self.finder = PlaceFinder(package.body_of(document))
        self.reader.apart = self.finder.tables


def _in_free_text(section: Element) -> Iterator[Element]:
    """The pictures, and the tables without labels, under a heading such as 학생 실태."""
    is_free = False
    for paragraph in section.iterfind(f"{HP}p"):
        if named := labels.meaning(text_of(paragraph)):
            is_free = named.field in FREE_TEXT
        for thing in objects_in(paragraph) if is_free else ():
            cells = Grid(thing).cells if thing.tag == f"{HP}tbl" else []
            if any(labels.meaning(cell.text) for cell in cells):
                is_free = False
            elif len(cells) > 1 or thing.tag == f"{HP}pic":
                yield thing


def read_plans(content: bytes) -> list[Lesson]:
    file = _File(content)
    finder, body = file.finder, file.finder.body
    parts = [_LessonReader(file)]
    for place in finder.places:
        if place.guess and parts[-1].is_over_at(place.guess):
            parts.append(_LessonReader(file))
        parts[-1].read(place)
    filled = [part for part in parts if part.is_filled]
    if not filled:
        raise errors.unusable(errors.NO_PLANS)
    if len(filled) > MAX_PLANS:
        raise errors.unusable(errors.TOO_LARGE)

    starts = [_start(body, earlier.last, later.first) for earlier, later in pairwise(filled)]
    filled[0].values |= file.details
    holders = Counter(file.picture_holders)
    lessons = [Lesson(part.plan(), []) for part in filled]
    for address, paragraph in enumerate(body.paragraphs):
        lesson = lessons[bisect_right(starts, address)]
        lesson.pictures_left_out += holders[paragraph]
        lesson.left_out += _unclaimed(finder, paragraph)
    for part in parts:
        lesson = lessons[bisect_right(starts, part.first)]
        lesson.left_out += part.left_out if part.is_filled else part.texts + part.left_out
    for lesson in lessons:
        lesson.left_out = list(dict.fromkeys(map(blocks.plain, lesson.left_out)))
        shown = pictures_in(lesson.plan)
        lesson.pictures = {key: data for key, data in file.reader.pictures.items() if key in shown}
        lesson.pictures_left_out = max(0, lesson.pictures_left_out - len(shown))
    return lessons


@dataclass
class _LessonReader:
    """The places of one lesson, as they are read."""

    file: _File
    values: dict[str, Any] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)
    texts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    minutes: int = 0
    first: int = 0
    last: int = 0
    """The addresses of its first and last places."""

    @property
    def is_filled(self) -> bool:
        return bool(self.values.get("activities") or self.values.get("objectives"))

    def is_over_at(self, name: str) -> bool:
        """A label that comes again, after the activities, opens the next lesson."""
        return name in self.seen and bool(self.seen & {"activities", STAGES[-1]})

    def read(self, place: Box | Table) -> None:
        self.first = self.first if self.seen else place.address
        self.last = place.address if place.guess else self.last
        self.seen.add(place.guess)
        if isinstance(place, Table):
            self._read_table(place)
        elif text := _text_in(self.file, place):
            name = "competencies" if is_further_competency_list(place) else place.guess
            if place.kind == "ticks" and name == "competencies":
                text = lines(*self.values.pop(name, []), text)
            self._read_text(name, place.label, text)

    def plan(self) -> LessonPlan:
        plan = LessonPlan(**self.values)
        plan.activities.sort(key=lambda activity: STAGES.index(activity.stage))
        if "period_minutes" not in self.values and self.minutes:
            plan.period_minutes = self.minutes
        if any(getattr(plan, name) for name in DETAILED_ONLY):
            plan.kind = "detailed"
        return plan

    def _read_text(self, name: str, label: str, text: str) -> None:
        kept = _keep(self.values, name, text)
        (self.texts if kept else self.left_out).append(f"{label}: {text}")

    def _read_table(self, table: Table) -> None:
        grid = self.file.finder.body.grid(table.address)
        items: Sequence[Activity | Criterion | Session] | None
        if (items := built_in.rows_of(grid, self.file.reader)) is not None:
            self.values.setdefault(table.guess, []).extend(items)
            return
        reader = TableReader(grid, table, self.file.reader)
        if table.guess == "activities":
            items = reader.activities(self.values.get("period_minutes"))
        else:
            items = reader.sessions() if table.guess == "unit_schedule" else reader.criteria()
        self.values.setdefault(table.guess, []).extend(items)
        self.texts += [text for item in items if (text := item.content)]
        for name, text in reader.boxes:
            if name == "materials":  # Each activity may list its own.
                text = lines(*dict.fromkeys([*self.values.pop(name, []), *text.splitlines()]))
            self._read_text(name, table.label, text)
        self.left_out += reader.left_out
        self.minutes += reader.minutes


def _start(body: Body, earlier: int, first: int) -> int:
    """Where a lesson begins, given its first place and the last place of the one before.

    That is at a new page between them, or else straight after the earlier one's table.
    """
    holder = [body.paragraphs[earlier], *body.paragraphs[earlier].iterancestors(f"{HP}p")][-1]
    between = range(body.address(list(holder.iter(f"{HP}p"))[-1]) + 1, first + 1)
    breaks = (at for at in between if body.paragraphs[at].get("pageBreak") == "1")
    return next(breaks, min(between.start, first))


def _unclaimed(finder: PlaceFinder, paragraph: Element) -> list[str]:
    if paragraph in finder.taken or next(cells_around(paragraph), None) in finder.taken:
        return []
    text = clean(text_of(paragraph)).strip()
    is_label = labels.meaning(text) or text.endswith(builtin_form.PARTS["lesson"])
    return [] if labels.is_blank(text) or is_label else [text]


def _text_in(file: _File, box: Box) -> str:
    """Markdown, if its field holds that."""
    body, read = file.finder.body, file.reader.text
    is_markdown = box.guess in (*STAGES, *SECTIONS) and box.guess != "standards"
    paragraph = body.paragraphs[box.address]
    line = text_of(paragraph)
    match box.kind:
        case "cell":
            cell = body.cell(box.address)
            text = read(cell.paragraphs) if is_markdown else cell.whole_text(file.finder.tables)
        case "ticks":
            text = lines(*ticks.ticked(body.cell(box.address)))
        case "line":
            blank = next(blank for blank in labels.blanks_in(line) if blank.label == box.label)
            more = continuation_lines(paragraph, box.guess) if blank.end == len(line) else []
            text = lines(line[blank.start : blank.end], *map(text_of, more))
            text = blocks.escape(text, but_lists=True) if is_markdown else text
        case "section":
            text = file.sections.get(paragraph) or read(paragraphs_under(paragraph))
            text = text if is_markdown else blocks.plain(text)
        case "click":
            text = next(each.text for each in click_fields(paragraph) if each.name == box.label)
            text = blocks.escape(text, but_lists=True) if is_markdown else text
        case "title":
            text = line[slice(*labels.subject_in(line) or (0, 0))].strip()
            text = "실과" if text == "실" else text
    return "" if labels.is_blank(text) else clean(text).strip()


def _keep(values: dict[str, Any], name: str, text: str) -> bool:
    """Put a box's text in its field. False if there is no such field, or it has another value."""
    items = [blocks.trimmed(line) for line in blocks.lines_of(text) if line.strip()]
    value: object
    if name in (*STAGES, "activities"):
        stage = name if name in STAGES else "development"
        activity = Activity.model_validate({"stage": stage})
        activity.set_turns(turns_in(text))
        values.setdefault("activities", []).append(activity)
        return True
    if name == "period_minutes":
        value = minutes_in(text)
    elif name == "standards":
        value = _standards(items)
    elif name in ("evaluation", "unit_evaluation", "unit_schedule"):
        value = [{"content": item} for item in items]
    elif name in FREE_TEXT:
        value = [line.rstrip() for line in blocks.lines_of(text)]
    elif name:
        value = " ".join(items) if LessonPlan.model_fields[name].annotation is str else items
    else:
        return False
    return bool(value) and values.setdefault(name, value) == value


def _standards(items: list[str]) -> list[Standard]:
    found: list[Standard] = []
    for item in items:
        if coded := re.match(r"\W*?\[(\d[^\]]{3,30})\]\s*(.*)", item):
            found.append(Standard(code=coded[1].strip(), text=coded[2]))
        elif found and found[-1].code and not found[-1].text.endswith("."):
            found[-1].text = f"{found[-1].text} {item}".strip()
        else:
            found.append(Standard(text=item))
    return found
