"""What the exporters share. A question that a format cannot hold is listed and left out."""

import re
from dataclasses import asdict, dataclass
from decimal import Decimal

from handrail.files import Problem
from handrail.i18n import gettext as _
from mastery.engine import formulas, markup
from mastery.engine.formulas import show
from mastery.engine.questions import Choice, Gap, Number, Numeric, Option, Short
from mastery.formats.entries import Entry


@dataclass(frozen=True)
class Export:
    text: str
    written: int
    left_out: list[Problem]


def tags_of(entry: Entry) -> list[str]:
    return [f"{kind}:{value}" for kind, value in asdict(entry.tags).items() if value]


def weights(body: Gap) -> list[str]:
    """Percentages. In a multiple choice, wrong options cost marks, so ticking all earns none."""
    if body.type != "multi":
        return ["100" if option.right else "0" for option in body.options]
    rights = sum(option.right for option in body.options)
    shares = iter(_shares(rights))
    cost = _share(min(max(1, len(body.options) - rights), 10))
    return [next(shares) if option.right else f"-{cost}" for option in body.options]


def _shares(count: int) -> list[str]:
    """They add up to 100. Of the grades that Moodle allows, the least are 10% and 5%."""
    if count > 20:
        raise ValueError(_("Moodle cannot share the marks among more than 20 right options."))
    if count > 10:
        return ["10"] * (20 - count) + ["5"] * (2 * count - 20)
    return [_share(count)] * count


def _share(count: int) -> str:
    return show(Decimal(f"{100 / count:.5f}"))


def in_moodles_order(body: Numeric) -> Numeric:
    """Moodle stops at the first answer that matches, so a right one must not follow a wrong one."""
    if body.first_match:
        return body
    options = sorted(body.options, key=lambda option: not option.right)
    return body.model_copy(update={"options": tuple(options)})


def margin_of(number: Number) -> str:
    scale = abs(formulas.evaluate(number.value, {})) / 100 if number.percent else 1
    return show(number.tolerance * scale)


def typed_text(body: Short, option: Option) -> str:
    return option.text if body.wildcards else option.text.replace("*", r"\*")


def truth_of(body: Choice) -> bool | None:
    """Its key, if it is a true-or-false question in those very words."""
    rights = {option.text.lower(): option.right for option in body.options}
    return rights["true"] if body.type == "truefalse" and set(rights) == {"true", "false"} else None


def as_html(text: str) -> str:
    page = markup.portable(text)
    return page[3:-4] if page.count("<p>") == 1 and re.fullmatch("(?s)<p>.*</p>", page) else page
