"""Moodle XML."""

import html
import re
from collections.abc import Callable
from decimal import Decimal
from xml.etree.ElementTree import Element

from handrail.files import Problem
from mastery.engine.formulas import show
from mastery.engine.questions import (
    GAP,
    Body,
    Cloze,
    Gap,
    Matching,
    Number,
    Numeric,
    Option,
    Ordering,
    Pair,
    Question,
    Short,
    Variable,
)
from mastery.formats import richtext
from mastery.formats.reading import (
    DESCRIPTION,
    ESSAY,
    Entry,
    Reading,
    category_of,
    choice,
    decimal,
    earns_all,
    true_false,
)
from mastery.formats.xmltree import fragments, parse_fragment, words

_EMBEDDED = re.compile(r"(?s)\{\d*:([A-Z_]+):((?:\\.|[^\\}])*)\}")
_WILDCARD = re.compile(r"\{([A-Za-z]\w*)\}")
_TYPED = ("SHORTANSWER", "SA", "MW")
_TYPED_EXACTLY = ("SHORTANSWER_C", "SAC", "MWC")


def read_moodle(text: str, name: str) -> Reading:
    reading = Reading("Moodle XML")
    category = ""
    for line, source in fragments(text, "question"):
        where = f"{name}, line {line}"
        if re.match(r"<question\s+type\s*=\s*.category", source):
            try:
                category = category_of(words(parse_fragment(source), "category"))
                reading.categories.append(category)
            except ValueError as error:
                reading.problems.append(Problem(where, f"A category was left out. {error}"))
            continue
        with reading.entry(where, category=category) as entry:
            entry.question = _Source(parse_fragment(source), entry).question()
    return reading


class _Source:
    """One <question>."""

    def __init__(self, root: Element, entry: Entry) -> None:
        self.root, self.entry = root, entry
        self.kind = root.get("type", "")
        self.files = {file.get("name"): words(file) for file in root.iter("file")}
        self.gaps: list[Gap] = []
        self.variables = {
            words(each, "name"): _variable(each) for each in root.iter("dataset_definition")
        }
        entry.name = words(root, "name")
        entry.take_tags(words(tag) for tag in root.iter("tag"))

    def question(self) -> Question:
        mark = {"cloze": self.embedded, "multianswer": self.embedded}.get(self.kind, self.templated)
        stem = self.rich(self.root.find("questiontext"), mark)
        if old_image := words(self.root, "image_base64"):
            shown = self.entry.keep_image(
                richtext.from_base64(old_image), words(self.root, "image")
            )
            stem += f"\n\n![]({shown})" if shown else ""
        if self.kind in ("gapselect", "ddwtos"):
            stem = GAP.sub(self.selection, stem)
        return Question(
            body=self.body(),
            stem=stem,
            variables=tuple(self.variables.values()),
            hints=tuple(filter(None, map(self.rich, self.root.findall("hint")))),
            explanation=self.rich(self.root.find("generalfeedback")),
        )

    def body(self) -> Body:
        answers = self.root.findall("answer")
        match self.kind:
            case "multichoice" | "calculatedmulti" | "multichoiceset" | "oumultiresponse":
                return self.choice(answers)
            case "truefalse":
                return self.true_false(answers)
            case "shortanswer":
                typed = [self.option(answer, words(answer, "text")) for answer in answers]
                return _short(typed, words(self.root, "usecase") == "1")
            case "numerical" | "calculated" | "calculatedsimple":
                return self.numeric(answers)
            case "matching" | "match" | "ddmatch":
                return self.matching()
            case "ordering":
                answers.sort(key=_fraction)
                return Ordering(steps=tuple(map(self.rich, answers)))
            case "cloze" | "multianswer" | "gapselect" | "ddwtos":
                return Cloze(gaps=tuple(self.gaps))
        unknown = f"Moodle's question type “{self.kind}” has no counterpart here."
        raise ValueError({"essay": ESSAY, "description": DESCRIPTION}.get(self.kind, unknown))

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

    def templated(self, text: str) -> str:
        """Moodle's {a} and {={a}*2} as {{a}} and {{a*2}}."""
        if not self.variables:
            return text

        def placeholder(found: re.Match[str]) -> str:
            if found[1]:
                return "{{" + _WILDCARD.sub(r"\1", found[1]) + "}}"
            return "{" + found[0] + "}" if found[2] in self.variables else found[0]

        return re.sub(rf"\{{=((?:[^{{}}]|\{{\w+\}})+)\}}|{_WILDCARD.pattern}", placeholder, text)

    def option(self, answer: Element, text: str, multi: bool = False) -> Option:
        right = _fraction(answer) > 0 if multi else earns_all(_fraction(answer), self.entry)
        return Option(text=text, right=right, feedback=self.rich(answer.find("feedback")))

    def choice(self, answers: list[Element]) -> Body:
        multi = words(self.root, "single").lower() in ("false", "0")
        multi = multi or self.kind in ("multichoiceset", "oumultiresponse")
        options = [self.option(answer, self.rich(answer), multi) for answer in answers]
        return choice(options, self.entry, multi=multi)

    def true_false(self, answers: list[Element]) -> Body:
        if len(answers) != 2 or (_fraction(answers[0]) > 0) == (_fraction(answers[1]) > 0):
            raise ValueError("It needs two answers, of which one is right.")
        wrong, right = sorted(answers, key=_fraction)
        word = words(right, "text").lower()
        truth = word == "true" if word in ("true", "false") else right is answers[0]
        return true_false(truth, *(self.rich(each.find("feedback")) for each in (wrong, right)))

    def numeric(self, answers: list[Element]) -> Numeric:
        units = {
            words(unit, "unit_name"): decimal(words(unit, "multiplier") or "1", self.entry)
            for unit in self.root.iter("unit")
        }
        own = next((name for name, count in units.items() if count == 1), "")
        return Numeric(
            options=tuple(self.number(each) for each in answers if words(each, "text") != "*"),
            unit=own,
            unit_required=bool(own) and words(self.root, "unitgradingtype") in ("1", "2"),
            other_units={name: count for name, count in units.items() if name != own},
        )

    def number(self, answer: Element) -> Number:
        text = words(answer, "text") or (answer.text or "")
        tolerance = abs(decimal(words(answer, "tolerance") or "0", self.entry))
        relative = words(answer, "tolerancetype") in ("1", "3")
        return Number(
            value=_WILDCARD.sub(r"\1", text) if self.variables else show(decimal(text, self.entry)),
            tolerance=tolerance * 100 if relative else tolerance,
            percent=relative,
            right=earns_all(_fraction(answer), self.entry),
            feedback=self.rich(answer.find("feedback")),
        )

    def matching(self) -> Matching:
        rows = [
            (self.rich(row), self.rich(row.find("answer"))) for row in self.root.iter("subquestion")
        ]
        return Matching(
            pairs=tuple(Pair(prompt=prompt, match=match) for prompt, match in rows if prompt),
            extras=tuple(Option(text=match) for prompt, match in rows if match and not prompt),
        )

    def selection(self, mark: re.Match[str]) -> str:
        """In these types, [[3]] is a gap whose answer is the third option."""
        boxes = [*self.root.iter("selectoption"), *self.root.iter("dragbox")]
        right = boxes[int(mark[1]) - 1]
        group = [box for box in boxes if words(box, "group") == words(right, "group")]
        options = [Option(text=self.rich(box), right=box is right) for box in group]
        self.gaps.append(choice(options, self.entry))
        return f"[[{len(self.gaps)}]]"

    def embedded(self, text: str) -> str:
        """Take each {1:TYPE:answers} out of the stem, since it holds the key."""

        def take(found: re.Match[str]) -> str:
            self.gaps.append(self.gap(found[1], re.split(r"(?<!\\)~", found[2])))
            return f"[[{len(self.gaps)}]]"

        text = _EMBEDDED.sub(take, text)
        if broken := re.search(r"\{\d*:[A-Za-z_]+", text):
            raise ValueError(f"The gap that starts “{broken[0]}” is not complete.")
        return text

    def gap(self, kind: str, answers: list[str]) -> Gap:
        options = [self.gap_option(answer.strip()) for answer in answers if answer.strip()]
        if kind in _TYPED + _TYPED_EXACTLY:
            return _short(options, kind in _TYPED_EXACTLY)
        if kind in ("NUMERICAL", "NM"):
            numbers = (self.gap_number(option) for option in options if option.text != "*")
            return Numeric(options=tuple(numbers))
        if not kind.startswith(("MULTICHOICE", "MC")):
            raise ValueError(f"A gap of the type {kind} has no counterpart here.")
        shown = [
            o.model_copy(update={"text": richtext.from_either(o.text, self.entry)}) for o in options
        ]
        return choice(shown, self.entry)

    def gap_option(self, answer: str) -> Option:
        weight = re.match(r"=|%(-?[\d.]+)%", answer)
        text, *feedback = re.split(r"(?<!\\)#", answer[weight.end() if weight else 0 :], maxsplit=1)
        return Option(
            text=html.unescape(re.sub(r'\\([}#~/"\\])', r"\1", text)),
            right=earns_all(Decimal(weight[1] or 100) if weight else Decimal(0), self.entry),
            feedback=richtext.from_either("".join(feedback), self.entry),
        )

    def gap_number(self, option: Option) -> Number:
        value, _, margin = option.text.partition(":")
        return Number(
            value=show(decimal(value, self.entry)),
            tolerance=decimal(margin or "0", self.entry),
            right=option.right,
            feedback=option.feedback,
        )


def _source_of(element: Element) -> str:
    """A <text>'s HTML, also where the author forgot to wrap it in CDATA."""
    inner = "".join(
        f"<{child.tag}{''.join(f' {k}={html.escape(v)!r}' for k, v in child.items())}>"
        f"{_source_of(child)}</{child.tag}>{child.tail or ''}"
        for child in element
    )
    return (element.text or "") + inner


def _fraction(answer: Element) -> Decimal:
    return Decimal(answer.get("fraction") or 0)


def _short(options: list[Option], case_sensitive: bool) -> Short:
    kept = tuple(option for option in options if option.right or option.text != "*")
    wildcards = any("*" in option.text for option in kept)
    return Short(options=kept, case_sensitive=case_sensitive, wildcards=wildcards)


def _variable(definition: Element) -> Variable:
    """Moodle draws only from the values listed, so they come before the range."""
    name = words(definition, "name")
    listed = [Decimal(words(item, "value")) for item in definition.iter("dataset_item")]
    if listed:
        return Variable(name=name, among=tuple(dict.fromkeys(listed)))
    low, high = (Decimal(words(definition, end)) for end in ("minimum", "maximum"))
    step = Decimal(1).scaleb(-int(words(definition, "decimals") or 0))
    return Variable(name=name, low=low, high=high, step=step)
