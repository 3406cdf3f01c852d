"""Which place in a form takes which part of a plan. It is stored, so keep old fields readable."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel

from lessonplan.engine.sections import FIELDS

BoxKind = Literal[
    "cell",  # a table cell beside or under its label
    "ticks",  # a cell of check boxes
    "line",  # what follows "label:" in a paragraph
    "section",  # the paragraphs under a heading
    "title",  # the subject's name in "○○과 교수·학습 과정안"
]

EMPTIED = "emptied"
"""In place of a field: the place takes nothing, and its sample text is removed."""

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

    def repeated(self) -> dict[str, list[int]]:
        """The fields that several places ask for, with those places. The teacher chooses."""
        asking = defaultdict(list)
        for index, place in enumerate(self.places):
            if place.guess and place.kind != "title":
                asking[place.guess].append(index)
        return {field: places for field, places in asking.items() if len(places) > 1}
