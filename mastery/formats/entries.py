"""What every importer returns: the questions that it read, and a reason for each one skipped."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from handrail.files import Problem
from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from mastery.engine import grading, markup, quantities
from mastery.engine import questions as q
from mastery.engine.formulas import PLAIN_NUMBER, show
from mastery.engine.tagging import Tags

ESSAY = gettext_noop("It is an essay, which only a person can mark.")
DESCRIPTION = gettext_noop("It is a description, with nothing to answer.")
PART_CREDIT = gettext_noop("An answer with part credit counts as wrong here.")
BLANK = "_____"
MAX_IMAGE_BYTES = 5 * 2**20
_IMAGE_TYPES = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8": "image/gif",
    rb"(?s)RIFF....WEBP": "image/webp",
    rb"(?s)(\xef\xbb\xbf)?\s*(<[?!].{0,2000}?)?<svg\b": "image/svg+xml",
}


@dataclass
class Entry:
    """One question of a file, filled in as it is read."""

    where: str
    name: str = ""
    category: str = ""
    tags: Tags = field(default_factory=Tags)
    question: q.Question = field(init=False)
    images: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    name_is_id: bool = False
    """Its name alone identifies it, so a later import may reword it."""
    incomplete: bool = False
    """It lost a picture or the like, so it may be unanswerable: it is kept out of the gate."""

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def lose(self, loss: str) -> None:
        self.incomplete = True
        self.warn(loss + " " + _("Check that the question can be answered without it."))

    def embed_images(self, text: str) -> str:
        """The text with each of its pictures in place of that picture's address."""

        def data_url(address: re.Match[str]) -> str:
            data = self.images.get(address[1], b"")
            return f"data:{image_type(data)};base64,{b64encode(data).decode()}"

        return markup.IMAGE.sub(data_url, text)

    def keep_image(self, data: bytes | None, name: str) -> str:
        """The address at which it will be shown, or "" if it cannot be."""
        if data is None:
            self.lose(_("The image %(name)s is not in the file.") % {"name": name[:80]})
        elif not image_type(data) or len(data) > MAX_IMAGE_BYTES:
            message = _("%(name)s was left out: use a PNG, JPEG, GIF, WebP or SVG of up to 5 MB.")
            self.lose(message % {"name": name[:80]})
        else:
            self.images[digest_of(data)] = data
            return markup.IMAGES + digest_of(data)
        return ""

    def take_tags(self, words: Iterable[str]) -> None:
        """From another program's tags: `gate`, `dimension:recall`, `concept:Moments`."""
        for word in words:
            kind, _colon, value = (part.strip() for part in word.rpartition(":"))
            if kind == "concept":
                self.tags.concept = value
            elif kind in ("", "dimension") and value.lower() in q.DIMENSIONS:
                self.tags.dimension = value.lower()
            elif kind == "pool" and value.lower() in q.POOLS:
                self.tags.pool = value.lower()

    def as_json(self) -> dict[str, Any]:
        body = self.question.body
        details: dict[str, Any] = {"key": [markup.plain(key) for key in grading.key(self.question)]}
        if isinstance(body, q.Choice):
            details["options"] = [markup.plain(option.text) for option in body.options]
        elif isinstance(body, q.Short):
            details["key"] = grading.key(self.question)
        elif isinstance(body, q.Numeric):
            right = [option for option in body.options if option.right]
            details["key"] = [option.value for option in right]
            details["tolerances"] = [show(each.tolerance) + "%" * each.percent for each in right]
            details["unit"] = body.unit
        return {
            "type": body.type,
            "stem": markup.plain(self.question.stem),
            **details,
            "name": self.name,
            "category": self.category,
            "where": self.where,
        }


@dataclass
class ParsedBank:
    format: str = ""
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """One for each question that was not imported."""
    problems: list[Problem] = field(default_factory=list)
    """Doubts about what was imported, and faults of the file itself."""
    categories: list[str] = field(default_factory=list)
    misconceptions: dict[str, str] = field(default_factory=dict)
    """The name of each slug, where the file spells misconceptions out."""
    file: str = ""
    encoding: str = ""
    """How its bytes were read as text. A workbook has none."""

    @contextmanager
    def entry(
        self, where: str, name: str = "", category: str = "", *, line: int = 0
    ) -> Iterator[Entry]:
        """Read one question inside this. If that raises, it alone is skipped, with the reason."""
        where = place(where, line)
        entry = Entry(where, name, category)
        try:
            yield entry
            grading.check_answerable(entry.question)
            _doubt_keys(entry)
        except ValueError as error:
            self.skipped.append(Problem(where, q.reason(error)))
        except (ArithmeticError, LookupError, RecursionError, TypeError, AttributeError):
            self.skipped.append(Problem(where, _("Part of it is missing or malformed.")))
        else:
            self.entries.append(entry)
            self.problems += [Problem(where, text) for text in entry.warnings]

    def warn(self, where: str, text: str, *, line: int = 0) -> None:
        self.problems.append(Problem(place(where, line), text))

    def extend(self, other: "ParsedBank") -> None:
        self.format = self.format or other.format
        self.encoding = self.encoding or other.encoding
        self.entries += other.entries
        self.skipped += other.skipped
        self.problems += other.problems
        self.categories += other.categories
        self.misconceptions |= other.misconceptions

    def as_json(self) -> dict[str, Any]:
        return {
            "format": self.format,
            "encoding": self.encoding,
            "questions": [entry.as_json() for entry in self.entries],
            "categories": self.categories,
            "skipped": [problem.as_json() for problem in self.skipped],
            "problems": [problem.as_json() for problem in self.problems],
        }


def _doubt_keys(entry: Entry) -> None:
    """Two right numbers far apart are sometimes meant, and often a wrong one marked as right."""
    for part in entry.question.parts:
        keys = [e for e in part.options if e.right] if isinstance(part, q.Numeric) else []
        spans = [_span(each) for each in keys if PLAIN_NUMBER.fullmatch(each.value)]
        if spans and max(low for low, _high in spans) > min(high for _low, high in spans):
            text = _("Each of these counts as right: %(keys)s. Check that you meant that.")
            entry.warn(text % {"keys": "; ".join(each.value for each in keys)})


def _span(number: q.Number) -> tuple[Decimal, Decimal]:
    value = Decimal(number.value)
    margin = abs(value) * number.tolerance / 100 if number.percent else number.tolerance
    return value - margin, value + margin


def place(file: str, line: int) -> str:
    return _("%(file)s, line %(line)s") % {"file": file, "line": line} if line else file


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def image_type(data: bytes) -> str:
    return next((kind for start, kind in _IMAGE_TYPES.items() if re.match(start, data)), "")


def slug_of(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:80].strip("-")


def choice(
    options: Sequence[q.Option], entry: Entry, *, multi: bool = False, shuffle: bool = True
) -> q.Choice:
    """A choice question, without the empty and repeated options that real banks have."""
    merged: dict[str, q.Option] = {}
    for option in options:
        if not option.text and not option.right:
            continue
        if option.text in merged:
            entry.warn(
                _("The option “%(text)s” is repeated. One was kept.")
                % {"text": markup.plain(option.text)}
            )
        if option.text not in merged or option.right:
            merged[option.text] = option
    body = q.Choice(
        type="multi" if multi else "single", options=tuple(merged.values()), shuffle=shuffle
    )
    if body.lettered and len(merged) < len(options):
        entry.lose(_("Its options refer to each other by letter, and one was empty or repeated."))
    return body


def with_miss_feedback(question: q.Question, text: str) -> q.Question:
    """Keep what another program shows after any wrong answer, without showing it as the key's."""
    body = question.body
    if not text:
        return question
    if not isinstance(body, q.Choice):
        note = _("After a wrong answer: %(text)s") % {"text": text}
        explanation = f"{question.explanation}\n\n{note}".strip()
        return question.model_copy(update={"explanation": explanation})
    options = tuple(
        each if each.right or each.feedback else each.model_copy(update={"feedback": text})
        for each in body.options
    )
    return question.model_copy(update={"body": body.model_copy(update={"options": options})})


def typed_answers(options: Iterable[q.Option], *, case_sensitive: bool = False) -> q.Short:
    """As Moodle takes them: a star stands for any text."""
    kept = tuple(option for option in options if option.right or option.text != "*")
    wildcards = any("*" in option.text for option in kept)
    return q.Short(options=kept, case_sensitive=case_sensitive, wildcards=wildcards)


def first_match(options: Sequence[q.Number]) -> q.Numeric:
    """As Moodle takes them: a wrong answer listed before a right one is an exception to it."""
    rights = [option.right for option in options]
    return q.Numeric(options=tuple(options), first_match=rights != sorted(rights, reverse=True))


def true_false(truth: bool, if_wrong: str = "", if_right: str = "") -> q.Choice:
    options = (
        q.Option(
            text=str(value), right=value == truth, feedback=[if_wrong, if_right][value == truth]
        )
        for value in (True, False)
    )
    return q.Choice(type="truefalse", options=tuple(options))


def earns_all(percent: Decimal, entry: Entry) -> bool:
    """Whether an answer of this weight is right, where only one answer is given."""
    if 0 < percent < 99:
        entry.warn(_(PART_CREDIT))
    return percent >= 99


def decimal(text: str, entry: Entry, beside: str = "") -> Decimal:
    """An author's number. A decimal comma is read as such, and the author is told.

    3,142 is in the thousands, unless a number `beside` it, such as 0,001, has a decimal comma.
    """
    text = text.strip()
    if PLAIN_NUMBER.fullmatch(text):
        return Decimal(text)
    quantity = quantities.read_quantity(text, quantities.has_decimal_comma(beside))
    if quantity is None or quantity[1]:
        raise ValueError(_("“%(text)s” is not a number.") % {"text": text})
    if "," in text:
        entry.warn(
            _("“%(text)s” was read as %(number)s.") % {"text": text, "number": show(quantity[0])}
        )
    return quantity[0]


def between(low: Decimal, high: Decimal) -> q.Number:
    """A range as a midpoint and tolerance, without the float noise of 9.180000000000001."""
    low, high = sorted(Decimal(f"{bound:.14g}") for bound in (low, high))
    return q.Number(value=show((low + high) / 2), tolerance=(high - low) / 2)


def category_of(path: str) -> str:
    """Moodle's path, without the levels that only Moodle needs."""
    return re.sub(r"^(\$\w+\$(/|$))?(top(/|$))?", "", path.strip())
