"""QTI 2 and 3, which differ in how they spell their names. A file holds one item."""

from decimal import ROUND_HALF_UP, Decimal
from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from mastery.engine import questions as q
from mastery.engine.formulas import show
from mastery.formats import richtext
from mastery.formats.entries import (
    BLANK,
    DESCRIPTION,
    ESSAY,
    PART_CREDIT,
    Entry,
    ParsedBank,
    choice,
    decimal,
)
from mastery.formats.xmltree import parse, words

_INLINE = {"textentryinteraction", "inlinechoiceinteraction"}
_FEEDBACK = {"feedbackinline", "feedbackblock", "modalfeedback"}
_NO_ANSWER = {"mediainteraction", "endattemptinteraction"}


def read_qti2(text: str, name: str, files: richtext.Files = richtext.no_files) -> ParsedBank:
    parsed = ParsedBank("QTI 3" if "<qti-" in text else "QTI 2")
    with parsed.entry(name) as entry:
        entry.question = _Item(parse(text), entry, files).question()
    return parsed


class _Item:
    def __init__(self, root: Element, entry: Entry, files: richtext.Files) -> None:
        self.root, self.entry, self.files = root, entry, files
        entry.name = root.get("title", "")
        self.declared = {each.get("identifier"): each for each in root.iter("responsedeclaration")}

    def question(self) -> q.Question:
        page = self.root.findall("itembody")[0]
        if any(words(each) for each in self.root.iter() if each.tag in _FEEDBACK):
            self.entry.warn(_("Its feedback was left out, since it may give the key away."))
        for element in page.iter():
            hidden = element.tag == "rubricblock" and "candidate" not in element.get("view", "")
            if hidden or element.tag.startswith("feedback"):  # They would give the key away.
                _replace(element, "")
        asked = [
            e for e in page.iter() if e.tag.endswith("interaction") and e.tag not in _NO_ANSWER
        ]
        if self.root.find("templatedeclaration") is not None:
            raise ValueError(_("It draws its values by QTI's template rules, which are not read."))
        if self.root.find("assessmentstimulusref") is not None:
            self.entry.lose(_("A shared reading passage was left out."))
        body = self.body(asked)
        return q.Question(stem=self.rich(page), body=body)

    def rich(self, element: Element) -> str:
        return richtext.from_tree(element, self.entry, self.files)

    def body(self, asked: list[Element]) -> q.Body:
        """It also takes the interactions out of the page, which leaves the stem."""
        if not asked:
            raise ValueError(_(DESCRIPTION))
        if any(each.tag in ("extendedtextinteraction", "uploadinteraction") for each in asked):
            raise ValueError(_(ESSAY))
        first = asked[0]
        if len(asked) > 1 or first.tag == "inlinechoiceinteraction":
            return q.Cloze(gaps=tuple(self.gap(each, n) for n, each in enumerate(asked, 1)))
        if first.tag == "gapmatchinteraction":
            return self.gap_match(first)
        body = self.whole(first)
        _replace(first, BLANK if first.tag in _INLINE else "")
        return body

    def whole(self, asked: Element) -> q.Body:
        match asked.tag:
            case "choiceinteraction" | "inlinechoiceinteraction":
                return self.choice(asked)
            case "textentryinteraction" | "sliderinteraction":
                return self.typed(asked)
            case "orderinteraction":
                texts = self.texts(asked, "simplechoice")
                return q.Ordering(steps=tuple(texts[key] for key in self.keys(asked)))
            case "matchinteraction":
                return self.matching(asked)
        kind = asked.tag.removesuffix("interaction")
        raise ValueError(_("QTI's %(kind)s interaction has no counterpart here.") % {"kind": kind})

    def gap(self, asked: Element, number: int) -> q.Gap:
        body = self.whole(asked)
        if not isinstance(body, q.Gap) or body.type == "multi":
            raise ValueError(_("It has several parts, and one of them cannot be a gap. Split it."))
        _replace(asked, f"[[{number}]]")
        return body

    def declaration(self, asked: Element) -> Element:
        return self.declared[asked.get("responseidentifier")]

    def keys(self, asked: Element) -> list[str]:
        """The correct response, and whatever the mapping marks as highly."""
        declaration = self.declaration(asked)
        keys = [words(value) for value in declaration.findall("correctresponse/value")]
        marks = {
            e.get("mapkey", ""): Decimal(e.get("mappedvalue", 0))
            for e in declaration.iter("mapentry")
        }
        if declaration.get("cardinality") == "single":
            keys += [key for key, mark in marks.items() if 0 < mark == max(marks.values())]
            if any(mark > 0 and key not in keys for key, mark in marks.items()):
                self.entry.warn(_(PART_CREDIT))
        elif not keys:
            keys = [key for key, mark in marks.items() if mark > 0]
        if not keys:
            raise ValueError(_("It declares no correct response."))
        return list(dict.fromkeys(keys))

    def texts(self, parent: Element, tag: str) -> dict[str, str]:
        return {each.get("identifier", ""): self.rich(each) for each in parent.iter(tag)}

    def choice(self, asked: Element) -> q.Gap:
        keys = self.keys(asked)
        offered = [*asked.iter("simplechoice"), *asked.iter("inlinechoice")]
        options = [
            q.Option(
                text=self.rich(e),
                right=e.get("identifier") in keys,
                pinned=e.get("fixed") == "true",
            )
            for e in offered
        ]
        multi = self.declaration(asked).get("cardinality") == "multiple"
        shuffle = asked.get("shuffle") not in ("false", "0")
        return choice(options, self.entry, multi=multi, shuffle=shuffle)

    def typed(self, asked: Element) -> q.Gap:
        keys, declaration = self.keys(asked), self.declaration(asked)
        if declaration.get("basetype") in ("float", "integer"):
            return q.Numeric(options=tuple(self.number(key, asked) for key in keys))
        options = tuple(q.Option(text=key, right=True) for key in keys)
        return q.Short(options=options, case_sensitive=self.minds_case(declaration, keys))

    def minds_case(self, declaration: Element, keys: list[str]) -> bool:
        entries = list(declaration.iter("mapentry"))
        # A spelling that differs only in case, and earns less, shows that case matters.
        lesser = {each.get("mapkey", "") for each in entries} - set(keys)
        if {each.casefold() for each in lesser} & {key.casefold() for key in keys}:
            return True
        if rules := [*entries, *self.root.iter("stringmatch")]:
            return any(each.get("casesensitive") in ("true", "1") for each in rules)
        # QTI's `match`, which its usual template applies, compares exactly.
        templates = (each.get("template", "") for each in self.root.iter("responseprocessing"))
        return self.root.find(".//match") is not None or "match_correct" in "".join(templates)

    def number(self, key: str, asked: Element) -> q.Number:
        value = show(decimal(key, self.entry))
        for test in self.root.iter("equal"):
            named = {each.get("identifier") for each in test}
            if asked.get("responseidentifier") in named and test.get("tolerance"):
                tolerance, *above = (
                    decimal(e, self.entry) for e in test.attrib["tolerance"].split()
                )
                if above not in ([], [tolerance]):
                    self.entry.warn(
                        _("It has one tolerance below and another above. The first is used.")
                    )
                return q.Number(
                    value=value,
                    tolerance=tolerance,
                    percent=test.get("tolerancemode") == "relative",
                )
        for test in self.root.iter("equalrounded"):
            if asked.get("responseidentifier") in {each.get("identifier") for each in test}:
                return _rounding_to(Decimal(value), test)
        return q.Number(value=value)

    def matching(self, asked: Element) -> q.Matching:
        left, right = (
            self.texts(side, "simpleassociablechoice") for side in asked.iter("simplematchset")
        )
        links = [key.split() for key in self.keys(asked)]
        if len({source for source, _target in links}) < len(links):
            raise ValueError(_("One of its prompts has several matches, and here each has one."))
        used = {target for _source, target in links}
        return q.Matching(
            pairs=tuple(q.Pair(prompt=left[a], match=right[b]) for a, b in links),
            extras=tuple(q.Option(text=text) for key, text in right.items() if key not in used),
        )

    def gap_match(self, asked: Element) -> q.Cloze:
        texts = self.texts(asked, "gaptext")
        links = [key.split() for key in self.keys(asked)]
        gaps = []
        for number, gap in enumerate(list(asked.iter("gap")), 1):
            name = gap.get("identifier")
            options = [
                q.Option(text=text, right=[key, name] in links) for key, text in texts.items()
            ]
            gaps.append(choice(options, self.entry))
            _replace(gap, f"[[{number}]]")
        for word in asked.iter("gaptext"):
            _replace(word, "")
        return q.Cloze(gaps=tuple(gaps))


def _rounding_to(key: Decimal, test: Element) -> q.Number:
    """The numbers that round to the same figures as the key."""
    places = int(test.attrib["figures"])
    if test.get("roundingmode") != "decimalPlaces":
        places -= key.adjusted() + 1
    step = Decimal(1).scaleb(-places)
    return q.Number(value=show(key.quantize(step, ROUND_HALF_UP)), tolerance=step / 2)


def _replace(element: Element, text: str) -> None:
    """Leave only its prompt, followed by this text."""
    prompts = element.findall("prompt")
    element[:] = prompts
    element.tag, element.text = "span", "" if prompts else text
    if prompts:
        prompts[-1].tail = text
