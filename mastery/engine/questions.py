"""The kinds of question, with their keys. `presentation` makes what a learner may see.

Texts are Markdown (see `markup`), except the answers that a learner types. A question with
`variables` is a template: `{{formula}}` in its texts becomes a number in each variant.
"""

import keyword
import random
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from handrail.i18n import gettext as _
from mastery.engine import formulas, markup

Dimension = Literal["recall", "connections", "application", "transfer"]
Pool = Literal["practice", "gate", "exam"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
POOLS: tuple[Pool, ...] = get_args(Pool)
GAP = re.compile(r"\[\[(\d{1,3})\]\]")
DRAWS = 50
_BY_LETTER = re.compile(
    r"(?i)(?:(?:both|either|neither|only|options?|answers?|choices?) ){0,2}\(?[a-j]\)?"
    r"(?:(?:,? (?:and|or|nor|&|y|et|und|и) |, ?)\(?[a-j]\)?){1,9}"
    r"(?: only| (?:are|is) (?:both )?(?:correct|true|right))?\.?"
)

Values = Mapping[str, Decimal]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Option(Part):
    """An option to pick, or a text to type. A wrong one may name the misconception behind it."""

    text: str
    right: bool = False
    misconception: str = ""
    feedback: str = ""
    """The author's comment. It may give the key away, so show it only when the key may be shown."""
    pinned: bool = False
    """It stays last in every shuffle, as "None of the above" must."""


class Choice(Part):
    """`single` and `truefalse` take any one right option; `multi` takes exactly the right set."""

    type: Literal["single", "multi", "truefalse"] = "single"
    options: tuple[Option, ...]
    shuffle: bool = True
    """False keeps the author's order."""

    @property
    def lettered(self) -> bool:
        """An option names others by letter, as "Both A and B" does, so they stay in order."""
        texts = [markup.plain(each.text).upper() for each in self.options]
        if any(re.fullmatch(r"\W*[A-J]\W*", text) for text in texts):
            return False  # The letters are the options themselves, as with blood groups.
        return any(
            ord(max(re.findall(r"\b[A-J]\b", text))) - ord("A") < place
            for place, text in enumerate(texts)
            if _BY_LETTER.fullmatch(text)
        )

    @property
    def in_order(self) -> bool:
        return not self.shuffle or self.lettered

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need_distinct([option.text for option in self.options], _("options"))
        _need(any(option.right for option in self.options), _("No option is marked as right."))
        all_right = all(option.right for option in self.options)
        _need(self.type == "multi" or not all_right, _("Every option is marked as right."))
        return self


class Short(Part):
    """A typed word or phrase. The first answer that matches decides."""

    type: Literal["short"] = "short"
    options: tuple[Option, ...]
    case_sensitive: bool = False
    wildcards: bool = False
    """`*` in an answer stands for any text, and `\\*` for a star."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        keys = [option.text for option in self.options if option.right]
        _need(bool(keys) and all(keys), _("It has no right answer."))
        anything = self.wildcards and not all(key.strip("* ") for key in keys)
        _need(not anything, _("Its key is *, so any answer would be right."))
        return self


class Number(Part):
    value: str
    """A number, or a formula in the question's variables."""
    tolerance: Decimal = Field(default=Decimal(0), ge=0)
    percent: bool = False
    """The tolerance is a percentage of `value`, never of the learner's answer."""
    right: bool = True
    misconception: str = ""
    feedback: str = ""


class Numeric(Part):
    type: Literal["numeric"] = "numeric"
    options: tuple[Number, ...]
    unit: str = ""
    """A bare number is taken in this unit; any other unit of the same kind is converted."""
    unit_required: bool = False
    """The unit is not shown, and a bare number is wrong."""
    other_units: dict[str, Annotated[Decimal, Field(gt=0)]] = {}
    """The author's own units, each with how many of it make one `unit`."""
    first_match: bool = False
    """The first answer that matches decides, as in Moodle. Otherwise any right one does."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need(any(option.right for option in self.options), _("It has no right answer."))
        _need(bool(self.unit) or not self.unit_required, _("It requires a unit, but names none."))
        return self


class Pair(Part):
    prompt: str
    match: str


class Matching(Part):
    type: Literal["matching"] = "matching"
    pairs: tuple[Pair, ...]
    """Prompts that read the same may take each other's matches."""
    extras: tuple[Option, ...] = ()
    """Options that match no prompt."""

    @property
    def matches(self) -> list[str]:
        texts = [*(pair.match for pair in self.pairs), *(extra.text for extra in self.extras)]
        return list(dict.fromkeys(texts))

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need(bool(self.pairs) and all(pair.prompt for pair in self.pairs), _("It lacks a prompt."))
        _need_distinct(self.matches, _("matches"))
        return self


class Ordering(Part):
    type: Literal["ordering"] = "ordering"
    steps: tuple[str, ...]
    """In the right order."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need_distinct(list(self.steps), _("steps"))
        return self


Gap = Choice | Short | Numeric


class Cloze(Part):
    """The stem marks its gaps as [[1]], [[2]] and so on. All must be right."""

    type: Literal["cloze"] = "cloze"
    gaps: tuple[Annotated[Gap, Field(discriminator="type")], ...]

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need(bool(self.gaps), _("It has no gaps."))
        _need(all(gap.type != "multi" for gap in self.gaps), _("A gap takes only one answer."))
        return self


Body = Gap | Matching | Ordering | Cloze


class Variable(Part):
    """Drawn from `low`, `low + step` … `high`, or from `among` if that is given."""

    name: str
    low: Decimal = Decimal(0)
    high: Decimal = Decimal(0)
    step: Decimal = Decimal(1)
    among: tuple[Decimal, ...] = ()
    paired: bool = False
    """The paired variables are the columns of one table, and a variant takes one whole row."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        usable = self.name.isidentifier() and not keyword.iskeyword(self.name)
        _need(
            usable,
            _("“%(name)s” cannot name a variable: use letters and digits.") % {"name": self.name},
        )
        _need(
            self.low <= self.high and self.step > 0,
            _("The range of %(name)s is empty.") % {"name": self.name},
        )
        return self

    def draw(self, chance: random.Random) -> Decimal:
        if self.among:
            return chance.choice(self.among)
        return self.low + self.step * chance.randint(0, int((self.high - self.low) / self.step))


class Question(Part):
    format: Literal[1] = 1
    stem: str
    body: Annotated[Body, Field(discriminator="type")]
    variables: tuple[Variable, ...] = ()
    hints: tuple[str, ...] = ()
    """Gentlest first."""
    misconception: str = ""
    """What a miss is put down to when the answer given names no misconception of its own."""
    explanation: str = ""
    """The worked answer. It holds the key, so show it only when the key may be shown."""
    option_ids: dict[int, dict[str, str]] = Field(default={}, exclude_if=lambda ids: not ids)
    """The ids of options that have been reworded. See `identity`."""

    @property
    def type(self) -> str:
        return self.body.type

    @property
    def parts(self) -> tuple[Body, ...]:
        """A cloze question's gaps, or any other question's body."""
        return self.body.gaps if isinstance(self.body, Cloze) else (self.body,)

    def wrong_options(self) -> Iterator[Option | Number]:
        for part in self.parts:
            if isinstance(part, Matching):
                yield from part.extras
            elif isinstance(part, Gap):
                yield from (option for option in part.options if not option.right)

    def misconceptions(self) -> set[str]:
        """The slugs of all that a miss on this question can be put down to."""
        return {self.misconception, *(each.misconception for each in self.wrong_options())} - {""}

    def tagged_like(
        self, earlier: "Question", reworded: Mapping[str, str] | None = None
    ) -> "Question":
        """With the misconceptions and hints that a teacher gave an earlier import of it."""
        named = {_label(each): each.misconception for each in earlier.wrong_options()}
        named |= {new: named[old] for old, new in (reworded or {}).items() if old in named}
        content = self.model_dump()
        for part in content["body"].get("gaps", [content["body"]]):
            for option in (*part.get("options", ()), *part.get("extras", ())):
                if not option["right"] and not option["misconception"]:
                    option["misconception"] = named.get(option.get("text", option.get("value")), "")
        content["misconception"] = self.misconception or earlier.misconception
        content["hints"] = self.hints or earlier.hints
        return Question.model_validate(content)

    def draw(self, seed: str) -> Values:
        """A template's numbers. A draw that breaks a formula or repeats an option is redone."""
        chance = random.Random(f"numbers:{seed}")
        for _attempt in range(DRAWS):
            values = {each.name: each.draw(chance) for each in self.variables if not each.paired}
            if columns := [each for each in self.variables if each.paired]:
                row = chance.randrange(len(columns[0].among))
                values |= {each.name: each.among[row] for each in columns}
            try:
                self._try(values)
            except formulas.BadFormula as error:
                fault = error
            else:
                return values
        raise fault

    def _try(self, values: Values) -> None:
        for text in (self.stem, self.explanation, *self.hints):
            formulas.fill(text, values)
        for part in self.parts:
            if isinstance(part, Numeric):
                for option in part.options:
                    formulas.evaluate(option.value, values)
            for texts in _lists_of(part):
                if len({formulas.fill(text, values) for text in texts}) < len(set(texts)):
                    raise formulas.BadFormula(_("Two of its options always come out the same."))

    @model_validator(mode="after")
    def _check(self) -> Self:
        _need(bool(self.stem), _("It has no question text."))
        if isinstance(self.body, Cloze):
            count = len(self.body.gaps)
            marked = sorted(int(number) for number in GAP.findall(self.stem))
            _need(
                marked == [*range(1, count + 1)],
                _("Mark each gap once, [[1]] to [[%(count)s]].") % {"count": count},
            )
        lengths = {len(each.among) for each in self.variables if each.paired}
        _need(
            len(lengths) < 2 and all(lengths), _("Its paired variables need lists of one length.")
        )
        self.draw("check")
        return self


def _label(option: Option | Number) -> str:
    return option.text if isinstance(option, Option) else option.value


def _lists_of(part: Body) -> list[list[str]]:
    match part:
        case Choice() | Short():
            return [[option.text for option in part.options]]
        case Matching():
            return [[pair.prompt for pair in part.pairs], part.matches]
        case Ordering():
            return [list(part.steps)]
    return []


def _need(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _need_distinct(texts: list[str], what: str) -> None:
    _need(len(texts) > 1, _("It needs at least two different %(what)s.") % {"what": what})
    _need(all(texts), _("One of its %(what)s is empty.") % {"what": what})
    repeated = next((text for text in texts if texts.count(text) > 1), "")
    _need(
        not repeated,
        _("Two of its %(what)s read “%(repeated)s”.") % {"what": what, "repeated": repeated},
    )


def reason(error: ValueError) -> str:
    """Why a question could not be built, as a sentence for its author."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    message = _("Its %(part)s cannot be used: %(fault)s.")
    return message % {"part": first["loc"][-1], "fault": first["msg"].lower()}
