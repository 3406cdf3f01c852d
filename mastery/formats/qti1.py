"""QTI 1.2, as Canvas, D2L Brightspace, Blackboard and the tools that feed them write it."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from mastery.engine import markup
from mastery.engine import questions as q
from mastery.engine.formulas import show
from mastery.formats import qti1_formulas, richtext
from mastery.formats.entries import (
    BLANK,
    DESCRIPTION,
    ESSAY,
    Entry,
    ParsedBank,
    between,
    choice,
    decimal,
    with_miss_feedback,
)
from mastery.formats.qti1_scoring import Scoring, ident
from mastery.formats.xmltree import fragments, parse_fragment, tags, words

_TYPED = {"response_str", "response_num"}
_RESPONSES = {"response_lid", "response_grp", "response_xy", *_TYPED}
_UPLOAD = gettext_noop("It asks for a file, which only a person can mark.")
_OPINION = gettext_noop("It asks for an opinion, so it has no key.")
_POINTING = gettext_noop("It is answered by pointing or dragging, which has no counterpart here.")
_UNMARKABLE = {
    **dict.fromkeys(("essay_question", "long answer", "essay", "short response"), _(ESSAY)),
    **dict.fromkeys(("text_only_question", "presentation only"), _(DESCRIPTION)),
    **dict.fromkeys(("file_upload_question", "file upload"), _UPLOAD),
    **dict.fromkeys(("opinion scale", "likert"), _OPINION),
    "hot spot": _POINTING,
}
_TYPE_FIELDS = ("question_type", "qmd_questiontype", "cc_profile")
_PLACE = "\ufdd0"  # Never assigned by Unicode. It holds a typed answer's place in the stem.


def read_qti1(text: str, name: str, files: richtext.Files = richtext.no_files) -> ParsedBank:
    parsed = ParsedBank("QTI 1.2")
    for (line, source), category in zip(fragments(text, "item"), _categories(text), strict=True):
        with parsed.entry(name, line=line, category=category) as entry:
            entry.question = _Item(parse_fragment(source), entry, files).question()
    for line, source in fragments(text, "sourcebank_ref"):
        message = _(
            "A group draws from the bank %(bank)s. "
            "If its questions are missing, export that bank too."
        )
        parsed.warn(name, message % {"bank": re.sub("<[^>]*>", "", source).strip()}, line=line)
    for line, source in fragments(text, "presentation_material"):
        if re.search(r"<mat(?:text|_formattedtext)\b[^<>]*(?<!/)>\s*(?!</)\S", source):
            message = _("The text above a group of questions was left out. Check if they need it.")
            parsed.warn(name, message, line=line)
    return parsed


def _categories(text: str) -> Iterator[str]:
    """Each item's bank and sections. Canvas's sections only group questions to draw among."""
    holders = "assessment|objectbank" + "|section" * (">question_type<" not in text)
    path: list[str] = []
    for tag in tags(text, f"item|{holders}"):
        if tag["name"] == "item":
            if not tag["closing"]:
                yield "/".join(filter(None, path))
        elif tag["closing"]:
            del path[-1:]
        elif not tag[0].endswith("/>"):
            title = re.search(r"""\stitle\s*=\s*(["'])(.*?)\1""", tag[0])
            path.append(html.unescape(title[2]).strip() if title else "")


class _Item:
    def __init__(self, root: Element, entry: Entry, files: richtext.Files) -> None:
        self.root, self.entry, self.files = root, entry, files
        entry.name = root.get("title", "")
        fields = {
            words(f, "fieldlabel"): words(f, "fieldentry")
            for f in root.iterfind(".//fieldlabel/..")
        }
        labels = (*map(fields.get, _TYPE_FIELDS), words(root, ".//bbmd_questiontype"))
        self.label = next(filter(None, labels), "").lower()
        self.responses = [element for element in root.iter() if element.tag in _RESPONSES]
        self.scoring = Scoring(root, self.responses, entry)
        self.notes = {each.get("ident", ""): each for each in root.iter("itemfeedback")}

    def question(self) -> q.Question:
        if self.label in _UNMARKABLE:
            raise ValueError(_(_UNMARKABLE[self.label]))
        if not self.responses:
            raise ValueError(_(DESCRIPTION))
        general = ("general_fb", self.root.get("label", ""), "solution")
        notes = {
            "explanation": self.feedback(general),
            "hints": tuple(filter(None, map(self.rich, self.root.iter("hintmaterial")))),
        }
        on_miss = self.feedback(["general_incorrect_fb", "incorrect"])
        return with_miss_feedback(self.asked().model_copy(update=notes), on_miss)

    def asked(self) -> q.Question:
        page = self.root.find(".//flow[@class='QUESTION_BLOCK']")
        marked = self.rich(self.root.find("presentation") if page is None else page)
        stem = marked.replace(_PLACE, "").strip()
        if (formula := self.root.find(".//calculated")) is not None:
            return qti1_formulas.calculated(stem, formula, self.entry)
        if self.root.find(".//respcond_extension/formula") is not None:
            return qti1_formulas.arithmetic(stem, self.root, self.entry)
        if self.label in ("matching_question", "matching"):
            return q.Question(stem=stem, body=self.matching())
        blanks = [f"[{ident(each).removeprefix('response_')}]" for each in self.responses]
        if all(blank in stem for blank in blanks):
            for number, blank in enumerate(blanks, 1):
                stem = stem.replace(blank, f"\0{number}\1", 1)
            return self.cloze(stem.replace("\0", "[[").replace("\1", "]]"))
        joined = re.sub(rf"\s*{_PLACE}\s*", f" {_PLACE} ", marked).strip()
        joined = re.sub(rf"{_PLACE} (?=[.,;:!?](?:\s|$))", _PLACE, joined)
        if len(self.responses) == 1:
            in_text = not marked.endswith(_PLACE) or self.label == "fill in the blanks"
            stem = joined.replace(_PLACE, BLANK) if in_text else stem
            [response] = self.responses
            return q.Question(stem=stem or self.rich(response), body=self.single(response))
        if not all(each.tag in _TYPED for each in self.responses):
            return q.Question(stem=stem, body=self.matching())
        if self.label in ("short answer", "multi-short answer"):
            self.entry.warn(_("Its answers must be typed in the order in which the file has them."))
        joined += f" {_PLACE}" * (len(self.responses) - joined.count(_PLACE))
        for number in range(1, len(self.responses) + 1):
            joined = joined.replace(_PLACE, f"[[{number}]]", 1)
        return self.cloze(joined)

    def cloze(self, stem: str) -> q.Question:
        return q.Question(stem=stem, body=q.Cloze(gaps=tuple(map(self.blank, self.responses))))

    def rich(self, element: Element | None) -> str:
        """The material inside, leaving out that of the responses and options within."""
        return "\n\n".join(filter(None, map(self.material, () if element is None else element)))

    def material(self, element: Element) -> str:
        tag, kind = element.tag, element.get("texttype", element.get("type", "")).lower()
        if tag in ("mattext", "matemtext", "mat_formattedtext"):
            if len(element):
                return richtext.from_tree(element, self.entry, self.files)
            if kind in ("text/plain", "plain_text"):
                return richtext.from_text(element.text or "")
            convert = richtext.from_html if "html" in kind else richtext.from_either
            return convert(element.text or "", self.entry, self.files)
        if tag in ("matimage", "matapplication") and (element.get("uri") or words(element)):
            address = element.get("uri") or f"data:,{words(element)}"
            return richtext.image(address, "", self.entry, self.files)
        if tag in ("mataudio", "matvideo", "matapplet"):
            self.entry.lose(_(richtext.MEDIA_LOST))
        if tag in _RESPONSES or tag.startswith("render_"):
            return _PLACE * (tag in _TYPED)
        return self.rich(element)

    def feedback(self, names: Iterable[str]) -> str:
        texts = (self.rich(self.notes.get(name)) for name in names if name)
        return "\n\n".join(dict.fromkeys(filter(None, texts)))

    def options(self, response: Element) -> list[q.Option]:
        keys, labels = self.scoring.keys(response), response.findall(".//response_label")
        return [
            q.Option(
                text=self.rich(label),
                right=ident(label) in keys,
                feedback=self.feedback(
                    [f"{ident(label)}_fb", ident(label), *self.scoring.feedback_names(label)]
                ),
                pinned=label.get("rshuffle") == "No" and label is labels[-1],
            )
            for label in labels
        ]

    def single(self, response: Element) -> q.Body:
        if response.tag in _TYPED:
            return self.typed(response)
        if response.find(".//render_choice") is None:
            raise ValueError(_(_POINTING))
        if response.get("rcardinality") == "Ordered":
            return self.ordering(response)
        multi = response.get("rcardinality") == "Multiple" or self.label == "multiple answer"
        if multi and set(self.scoring.keys(response)) - self.scoring.names(response):
            raise ValueError(_("Its key names an option that it does not have."))
        body = choice(self.options(response), self.entry, multi=multi, shuffle=_shuffles(response))
        if re.search("true.false|either/or", self.label):
            return body.model_copy(update={"type": "truefalse"})
        return body

    def ordering(self, response: Element) -> q.Ordering:
        """D2L gives each step its place; the others list the steps in order."""
        steps = {ident(each): self.rich(each) for each in response.iter("response_label")}
        tests = self.scoring.right_tests(response)
        if all(test.get("respident") in steps for test in tests):
            order = [t.attrib["respident"] for t in sorted(tests, key=lambda t: int(words(t)))]
        else:
            order = [*map(words, tests)]
        return q.Ordering(steps=tuple(steps[key] for key in order))

    def typed(self, response: Element) -> q.Gap:
        conditions = self.scoring.right(response)
        if not conditions:
            is_essay = not self.label or "essay" in self.label
            raise ValueError(_(ESSAY) if is_essay else _("It has no key."))
        box = response.find(".//render_fib")
        kind = "" if box is None else box.get("fibtype", "")
        if response.tag == "response_num" or kind in ("Decimal", "Integer", "Scientific"):
            numbers = (self.numbers(self.scoring.tests(each, response)) for each in conditions)
            return q.Numeric(options=tuple(number for each in numbers for number in each))
        tests = self.scoring.right_tests(response)
        if any(test.get("setmatch") == "Matches" for test in tests) or any(
            words(each, ".//answer_is_regexp") == "yes" for each in conditions
        ):
            raise ValueError(_("Its key is a regular expression, which has no counterpart here."))
        wildcards = any(test.tag != "varequal" for test in tests)
        keys = dict.fromkeys(_pattern(test) if wildcards else words(test) for test in tests)
        return q.Short(
            options=tuple(q.Option(text=key, right=True) for key in keys),
            case_sensitive=any(test.get("case", "").lower() == "yes" for test in tests),
            wildcards=wildcards,
        )

    def numbers(self, tests: list[Element]) -> list[q.Number]:
        values = [(test.tag, decimal(words(test), self.entry)) for test in tests]
        lows = [value for tag, value in values if tag in ("vargte", "vargt")]
        highs = [value for tag, value in values if tag in ("varlte", "varlt")]
        if len(lows) != len(highs):
            raise ValueError(_("Its right answers have no upper or no lower bound."))
        ranges = list(zip(lows, highs, strict=True))
        exact = [
            v for tag, v in values if tag == "varequal" and not any(a <= v <= b for a, b in ranges)
        ]
        return [*(between(*ends) for ends in ranges), *(q.Number(value=show(v)) for v in exact)]

    def blank(self, response: Element) -> q.Gap:
        if response.tag != "response_lid":
            return self.typed(response)
        options = self.options(response)
        # Canvas lists a typed blank's spellings as options, and scores only the first.
        spellings = len({option.text.casefold() for option in options}) == 1
        if self.label == "fill_in_multiple_blanks_question" or spellings:
            texts = dict.fromkeys(markup.plain(option.text) for option in options if option.text)
            return q.Short(options=tuple(q.Option(text=text, right=True) for text in texts))
        return choice(options, self.entry, shuffle=_shuffles(response))

    def matching(self) -> q.Matching:
        pairs, offered = [], list[str]()
        for prompt, texts, response in map(self.matching_row, self.responses):
            offered += texts
            keys = self.scoring.keys(response)
            labels = zip(response.iter("response_label"), texts, strict=True)
            matches = {text for label, text in labels if ident(label) in keys}
            if prompt and len(matches) != 1:
                message = _("“%(prompt)s” has no right match, or has several.")
                raise ValueError(message % {"prompt": markup.plain(prompt)[:60]})
            if prompt:
                pairs.append(q.Pair(prompt=prompt, match=matches.pop()))
        used = {"", *(pair.match for pair in pairs)}
        extras = dict.fromkeys(text for text in offered if text not in used)
        return q.Matching(pairs=tuple(pairs), extras=tuple(q.Option(text=text) for text in extras))

    def matching_row(self, response: Element) -> tuple[str, list[str], Element]:
        """Blackboard puts a prompt beside its response, and the matches in a block of their own."""
        matches = self.root.find(".//flow[@class='RIGHT_MATCH_BLOCK']")
        if matches is None:
            return self.rich(response), [*map(self.rich, response.iter("response_label"))], response
        row = next(flow for flow in self.root.iter() if response in list(flow))
        return self.rich(row), [*map(self.rich, matches)], response


def _shuffles(response: Element) -> bool:
    """Canvas does not say, since it is a setting of the quiz."""
    return all(each.get("shuffle", "").lower() != "no" for each in response.iter("render_choice"))


def _pattern(test: Element) -> str:
    text = words(test).replace("*", r"\*")
    return text if test.tag == "varequal" else f"*{text}*"
