"""Moodle XML."""

import html
import re
from collections.abc import Callable
from decimal import Decimal
from difflib import SequenceMatcher
from functools import partial
from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from mastery.engine import questions as q
from mastery.engine.formulas import show
from mastery.formats import richtext
from mastery.formats.entries import (
    DESCRIPTION,
    ESSAY,
    Entry,
    ParsedBank,
    category_of,
    choice,
    decimal,
    earns_all,
    first_match,
    place,
    true_false,
    typed_answers,
    with_miss_feedback,
)
from mastery.formats.moodle_gaps import take_gaps
from mastery.formats.xmltree import fragments, parse_fragment, words

_WILDCARD = re.compile(r"\{([A-Za-z]\w*)\}")


def read_moodle(text: str, name: str) -> ParsedBank:
    parsed = ParsedBank("Moodle XML")
    category = ""
    for line, source in fragments(text, "question"):
        where = place(name, line)
        if re.match(r"<question\s+type\s*=\s*.category", source):
            try:
                category = category_of(words(parse_fragment(source), "category"))
                parsed.categories.append(category)
            except ValueError as error:
                parsed.warn(where, _("A category was left out. %(error)s") % {"error": error})
            continue
        with parsed.entry(where, category=category) as entry:
            entry.question = _Source(parse_fragment(source), entry).question()
    return parsed


class _Source:
    """One <question>."""

    def __init__(self, root: Element, entry: Entry) -> None:
        self.root, self.entry = root, entry
        self.kind = root.get("type", "")
        self.files = {file.get("name"): words(file) for file in root.iter("file")}
        self.gaps: list[q.Gap] = []
        self.variables = _variables(root)
        entry.name = words(root, "name")
        entry.take_tags(words(tag) for tag in root.iter("tag"))

    def question(self) -> q.Question:
        mark = {"cloze": self.embedded, "multianswer": self.embedded}.get(self.kind, self.templated)
        stem = self.rich(self.root.find("questiontext"), mark)
        if old_image := words(self.root, "image_base64"):
            shown = self.entry.keep_image(
                richtext.from_base64(old_image), words(self.root, "image")
            )
            stem += f"\n\n![]({shown})" if shown else ""
        if self.kind in ("gapselect", "ddwtos"):
            stem = q.GAP.sub(self.selection, stem)
        question = q.Question(
            body=self.body(),
            stem=stem,
            variables=tuple(self.variables.values()),
            hints=tuple(filter(None, map(self.rich, self.root.findall("hint")))),
            explanation=self.rich(self.root.find("generalfeedback")),
        )
        return with_miss_feedback(question, self.miss_feedback())

    def body(self) -> q.Body:
        answers = self.root.findall("answer")
        match self.kind:
            case "multichoice" | "calculatedmulti" | "multichoiceset" | "oumultiresponse":
                return self.choice(answers)
            case "truefalse":
                return self.true_false(answers)
            case "shortanswer":
                typed = [self.option(answer, words(answer, "text")) for answer in answers]
                return typed_answers(typed, case_sensitive=words(self.root, "usecase") == "1")
            case "numerical" | "calculated" | "calculatedsimple":
                return self.numeric(answers)
            case "matching" | "match" | "ddmatch":
                return self.matching()
            case "ordering":
                if words(self.root, "selecttype") not in ("", "ALL", "0"):
                    self.entry.warn(_("Moodle shows only some of its steps. Here all are shown."))
                answers.sort(key=_fraction)
                return q.Ordering(steps=tuple(map(self.rich, answers)))
            case "cloze" | "multianswer" | "gapselect" | "ddwtos":
                return q.Cloze(gaps=tuple(self.gaps))
        unknown = _("The question type “%(type)s” has no counterpart here.") % {"type": self.kind}
        known = {"essay": _(ESSAY), "description": _(DESCRIPTION)}
        raise ValueError(known.get(self.kind, unknown))

    def rich(self, element: Element | None, mark: Callable[[str], str] | None = None) -> str:
        inner = None if element is None else element.find("text")
        if element is None or inner is None:
            return richtext.from_text(words(element))
        text = (mark or self.templated)(_source_of(inner))
        match element.get("format"):
            case "html":
                return richtext.from_html(text, self.entry, self.file)
            case "markdown":
                return richtext.from_markdown(text, self.entry, self.file)
            case "plain_text":
                return richtext.from_text(text)
        return richtext.from_either(text, self.entry, self.file)

    def file(self, address: str) -> bytes | None:
        found = self.files.get(address.rpartition("/")[2])
        return None if found is None else richtext.from_base64(found)

    def templated(self, text: str, answer: Element | None = None) -> str:
        """Moodle's {a} and {={a}*2} as {{a}} and {{a*2}}, to the digits that an `answer` sets."""
        if not self.variables:
            return text

        def placeholder(found: re.Match[str]) -> str:
            if found[1]:
                return "{{" + _rounded(_WILDCARD.sub(r"\1", found[1]), answer) + "}}"
            return "{" + found[0] + "}" if found[2] in self.variables else found[0]

        return re.sub(rf"\{{=((?:[^{{}}]|\{{\w+\}})+)\}}|{_WILDCARD.pattern}", placeholder, text)

    def option(self, answer: Element, text: str, multi: bool = False) -> q.Option:
        right = _fraction(answer) > 0 if multi else earns_all(_fraction(answer), self.entry)
        return q.Option(text=text, right=right, feedback=self.rich(answer.find("feedback")))

    def miss_feedback(self) -> str:
        right, wrong = (self.rich(self.root.find(f"{e}feedback")) for e in ("correct", "incorrect"))
        # Moodle's stock pair, "Your answer is correct" and "incorrect", in whichever language.
        is_stock = len(wrong) < 50 and SequenceMatcher(None, right, wrong).ratio() > 0.8
        others = (each for each in self.root.findall("answer") if words(each, "text") == "*")
        texts = [wrong * (not is_stock), *(self.rich(each.find("feedback")) for each in others)]
        return "\n\n".join(filter(None, texts))

    def shuffles(self) -> bool:
        return words(self.root, "shuffleanswers").lower() not in ("false", "0")

    def choice(self, answers: list[Element]) -> q.Body:
        multi = words(self.root, "single").lower() in ("false", "0")
        multi = multi or self.kind in ("multichoiceset", "oumultiresponse")
        texts = (self.rich(each, partial(self.templated, answer=each)) for each in answers)
        options = [self.option(*each, multi) for each in zip(answers, texts, strict=True)]
        return choice(options, self.entry, multi=multi, shuffle=self.shuffles())

    def true_false(self, answers: list[Element]) -> q.Body:
        if len(answers) != 2 or (_fraction(answers[0]) > 0) == (_fraction(answers[1]) > 0):
            raise ValueError(_("It needs two answers, of which one is right."))
        wrong, right = sorted(answers, key=_fraction)
        word = words(right, "text").lower()
        truth = word == "true" if word in ("true", "false") else right is answers[0]
        return true_false(truth, *(self.rich(each.find("feedback")) for each in (wrong, right)))

    def numeric(self, answers: list[Element]) -> q.Numeric:
        units = {
            words(unit, "unit_name"): decimal(words(unit, "multiplier") or "1", self.entry)
            for unit in self.root.iter("unit")
        }
        own = next((name for name, count in units.items() if count == 1), "")
        if any(words(each, "text") == "*" and _fraction(each) >= 99 for each in answers):
            raise ValueError(_("Its key is *, so any answer would be right."))
        graded = words(self.root, "unitgradingtype") in ("1", "2")
        body = first_match([self.number(each) for each in answers if words(each, "text") != "*"])
        return q.Numeric(
            options=body.options,
            first_match=body.first_match,
            unit=own,
            unit_required=bool(own) and graded,
            other_units={name: count for name, count in units.items() if name != own},
        )

    def number(self, answer: Element) -> q.Number:
        text, margin = words(answer, "text") or (answer.text or ""), words(answer, "tolerance")
        tolerance = abs(decimal(margin or "0", self.entry))
        kind = words(answer, "tolerancetype")
        if kind == "3":
            self.entry.warn(_("Its geometric tolerance was read as a percentage either way."))
        relative = kind in ("1", "3")
        value = _WILDCARD.sub(r"\1", text)
        return q.Number(
            value=value if self.variables else show(decimal(text, self.entry, margin)),
            tolerance=tolerance * 100 if relative else tolerance,
            percent=relative,
            right=earns_all(_fraction(answer), self.entry),
            feedback=self.rich(answer.find("feedback")),
        )

    def matching(self) -> q.Matching:
        rows = [
            (self.rich(row), self.rich(row.find("answer"))) for row in self.root.iter("subquestion")
        ]
        return q.Matching(
            pairs=tuple(q.Pair(prompt=prompt, match=match) for prompt, match in rows if prompt),
            extras=tuple(q.Option(text=match) for prompt, match in rows if match and not prompt),
        )

    def selection(self, mark: re.Match[str]) -> str:
        """In these types, [[3]] is a gap whose answer is the third option."""
        boxes = [*self.root.iter("selectoption"), *self.root.iter("dragbox")]
        right = boxes[int(mark[1]) - 1]
        group = [box for box in boxes if words(box, "group") == words(right, "group")]
        options = [q.Option(text=self.rich(box), right=box is right) for box in group]
        return self.keep(choice(options, self.entry, shuffle=self.shuffles()))

    def embedded(self, text: str) -> str:
        return take_gaps(text, self.entry, self.keep)

    def keep(self, gap: q.Gap) -> str:
        self.gaps.append(gap)
        return f"[[{len(self.gaps)}]]"


def _source_of(element: Element) -> str:
    """A <text>'s HTML, also where the author forgot to wrap it in CDATA."""
    inner = "".join(
        f"<{child.tag}{''.join(f' {k}={html.escape(v)!r}' for k, v in child.items())}>"
        f"{_source_of(child)}</{child.tag}>{child.tail or ''}"
        for child in element
    )
    return (element.text or "") + inner


def _rounded(formula: str, answer: Element | None) -> str:
    digits = words(answer, "correctanswerlength")
    function = "sigfig" if words(answer, "correctanswerformat") == "2" else "round"
    return f"{function}({formula}, {int(digits)})" if digits else formula


def _fraction(answer: Element) -> Decimal:
    return Decimal(answer.get("fraction") or 0)


def _variables(root: Element) -> dict[str, q.Variable]:
    """Moodle draws only from the values listed, and takes the same row of every list."""
    definitions = {words(each, "name"): each for each in root.iter("dataset_definition")}
    columns = {name: _values(each) for name, each in definitions.items()}
    rows = min((len(values) for values in columns.values() if values), default=0)
    return {
        name: q.Variable(name=name, among=tuple(values[:rows]), paired=len(columns) > 1)
        if values
        else _range(name, definitions[name])
        for name, values in columns.items()
    }


def _values(definition: Element) -> list[Decimal]:
    items = sorted(definition.iter("dataset_item"), key=lambda e: int(words(e, "number") or 0))
    return [Decimal(words(item, "value")) for item in items]


def _range(name: str, definition: Element) -> q.Variable:
    low, high = (Decimal(words(definition, end)) for end in ("minimum", "maximum"))
    step = Decimal(1).scaleb(-int(words(definition, "decimals") or 0))
    return q.Variable(name=name, low=low, high=high, step=step)
