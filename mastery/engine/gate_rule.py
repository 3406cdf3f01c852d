"""What a sitting holds, and what passes it."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from handrail.i18n import gettext as _
from mastery.engine.questions import DIMENSIONS, Dimension

MAX_SIZE = 100

T = TypeVar("T")


class Rule(BaseModel):
    """The defaults are also the rule of every stored sitting that names none."""

    model_config = ConfigDict(frozen=True)

    size: int = 16
    pass_mark: int = 3
    """The right answers that each part needs."""
    overall: bool = False
    """The sitting is one part, drawn from the whole pool. Otherwise each dimension is a part."""

    @property
    def part_size(self) -> int:
        return self.size if self.overall else self.size // len(DIMENSIONS)

    def parts(self, items: Iterable[T], dimension: Callable[[T], str]) -> list[list[T]]:
        """The items, in order, split into the groups from which a sitting's parts are drawn."""
        found = list(items)
        if self.overall:
            return [found]
        return [[each for each in found if dimension(each) == name] for name in DIMENSIONS]

    def passes(self, scores: Mapping[Dimension, int]) -> bool:
        """A high score in one part never makes up for another."""
        return (sum if self.overall else min)(scores.values()) >= self.pass_mark

    def as_overall(self) -> "Rule":
        """The same share of right answers, wherever they fall."""
        mark = self.pass_mark * (self.size // self.part_size)
        return Rule(size=self.size, pass_mark=mark, overall=True)

    def sentence(self) -> str:
        text = _("%(size)d questions, passed with %(mark)d of %(part)d in each of four parts.")
        if self.overall:
            text = _("%(size)d questions, passed with %(mark)d right.")
        return text % {"size": self.size, "mark": self.pass_mark, "part": self.part_size}


STANDARD = Rule()
