"""Blackboard's older pool format, which publishers' test banks still use."""

from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from mastery.engine.questions import Body, Matching, Option, Ordering, Pair, Question, Short
from mastery.formats import richtext
from mastery.formats.entries import ESSAY, Entry, ParsedBank, choice, with_miss_feedback
from mastery.formats.xmltree import fragments, parse_fragment, words


def read_pool(text: str, name: str, files: richtext.Files = richtext.no_files) -> ParsedBank:
    parsed = ParsedBank("Blackboard")
    for line, source in fragments(text, r"QUESTION_[A-Z]+"):
        with parsed.entry(name, line=line) as entry:
            entry.question = _Source(parse_fragment(source), entry, files).question()
    return parsed


class _Source:
    def __init__(self, root: Element, entry: Entry, files: richtext.Files) -> None:
        self.root, self.entry, self.files = root, entry, files

    def question(self) -> Question:
        body = self.body(self.root.tag.removeprefix("question_"))
        feedback = words(self.root, "gradable/feedback_when_incorrect")
        question = Question(stem=self.rich(self.root.findall("body")[0]), body=body)
        return with_miss_feedback(question, richtext.from_either(feedback, self.entry, self.files))

    def rich(self, holder: Element) -> str:
        text = richtext.from_either(words(holder, "text"), self.entry, self.files)
        for image in holder.iterfind("image[@value]"):
            if address := image.attrib["value"]:
                text += "\n\n" + richtext.image(address, "", self.entry, self.files)
        return text

    def texts(self, tag: str) -> dict[str | None, str]:
        return {each.get("id"): self.rich(each) for each in self.root.findall(tag)}

    def body(self, kind: str) -> Body:
        answers = self.texts("answer")
        links = [(e.get("answer_id"), e.get("choice_id")) for e in self.root.iter("correctanswer")]
        keys = [answer for answer, _match in links]
        match kind:
            case "multiplechoice" | "multipleanswer" | "truefalse":
                options = [Option(text=text, right=key in keys) for key, text in answers.items()]
                body = choice(options, self.entry, multi=kind == "multipleanswer")
                return body.model_copy(update={"type": kind}) if kind == "truefalse" else body
            case "fillinblank":
                typed = (words(each, "text") for each in self.root.findall("answer"))
                return Short(options=tuple(Option(text=text, right=True) for text in typed))
            case "order":
                return Ordering(steps=tuple(answers[key] for key in keys))
            case "match":
                matches = self.texts("choice")
                pairs = tuple(Pair(prompt=answers[a], match=matches[b]) for a, b in links)
                spare = [t for t in matches.values() if all(t != pair.match for pair in pairs)]
                return Matching(pairs=pairs, extras=tuple(Option(text=text) for text in spare))
            case "essay":
                raise ValueError(_(ESSAY))
        raise ValueError(
            _("The question type “%(type)s” has no counterpart here.") % {"type": kind}
        )
