"""Which place in a form takes which part of a plan. It is stored, so keep old fields readable."""

from bisect import insort
from collections import defaultdict
from itertools import count
from typing import Literal

from pydantic import BaseModel

from lessonplan.engine.record import STAGES
from lessonplan.engine.sections import FIELDS
from lessonplan.engine.text import fold

BoxKind = Literal[
    "cell",  # a table cell beside or under its label
    "ticks",  # a cell of check boxes
    "line",  # what follows "label:" in a paragraph
    "section",  # the paragraphs under a heading
    "title",  # the subject's name in "○○과 교수·학습 과정안"
    "click",  # the click-here fields (누름틀) of one name in a paragraph
    "rows",  # the blank rows of a table that only this form has
    "text",  # a paragraph of the lesson that the form was filled with
]

EMPTIED = "emptied"
"""In place of a field: the place takes nothing, and its sample text is removed."""

OWN = "form_boxes"
"""In place of a field: the place takes the plan's box of the same name."""
MAX_NAME_LENGTH = 60

PARTS = {
    "activities": ("stage", *FIELDS["activities"], "materials", "lesson_number"),
    "evaluation": FIELDS["evaluation"],
    "unit_evaluation": FIELDS["evaluation"],
    "unit_schedule": FIELDS["unit_schedule"],
}
"""What the columns of each kind of table can take."""


class Place(BaseModel):
    address: int
    label: str
    guess: str = ""
    """The field that the label suggests."""
    field: str = ""
    """The field that it takes; blank leaves the place as it is."""


class Box(Place):
    kind: BoxKind
    name: str = ""
    """What the plan calls it, if it is a box of the form's own."""
    headers: list[str] = []
    row_span: tuple[int, int] = (0, 0)
    """If it is a table, its columns' names, and where its rows start and stop."""

    @property
    def rows(self) -> range:
        return range(*self.row_span)


class Column(BaseModel):
    start: int
    stop: int
    label: str
    part: str = ""


class Table(Place):
    """Rows under a header, one or more for each activity, criterion or session."""

    kind: Literal["table"] = "table"
    header_row: int
    first_row: int
    stop_row: int
    columns: list[Column]

    @property
    def rows(self) -> range:
        return range(self.header_row, self.stop_row)

    def column(self, part: str) -> Column | None:
        return next((column for column in self.columns if column.part == part), None)


class Unplaced(BaseModel):
    """A value that found no box."""

    field: str
    text: str


class Mapping(BaseModel):
    version: Literal[1] = 1
    places: list[Box | Table]
    """In the order of the document."""

    @property
    def own_boxes(self) -> list[Box]:
        return [place for place in self.places if isinstance(place, Box) and place.field == OWN]

    @property
    def has_several_lessons(self) -> bool:
        """One lesson may have two tables of activities, but then nothing else comes twice."""
        repeated, flows = set(self.repeated()), {"activities", *STAGES}
        return bool(repeated & flows and repeated & {"topic", "objectives", "lesson_number"})

    def add(self, box: Box) -> None:
        insort(self.places, box, key=lambda place: place.address)

    def name_boxes(self) -> None:
        """Name each box after its label. Click-here fields of one name share it, and no others."""
        boxes = [place for place in self.places if isinstance(place, Box)]
        used = {fold(box.name) for box in boxes}
        for box in sorted(boxes, key=lambda box: box.field != OWN):
            label = box.label[: MAX_NAME_LENGTH - 4]
            names = (f"{label} {n}" if n > 1 else label for n in count(1))
            free = (n for n in names if fold(n) and (box.kind == "click" or fold(n) not in used))
            box.name = box.name or next(free)
            used.add(fold(box.name))

    def repeated(self) -> dict[str, list[int]]:
        """The fields that several places ask for, with those places. The teacher chooses."""
        asking = defaultdict(list)
        for index, place in enumerate(self.places):
            if place.guess and place.kind not in ("title", "click"):
                asking[place.guess].append(index)
        return {field: places for field, places in asking.items() if len(places) > 1}
