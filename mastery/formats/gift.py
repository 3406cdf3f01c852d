"""GIFT, Moodle's text format. Where Moodle would silently misread a file, this says so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from handrail.i18n import gettext as _
from mastery.engine.formulas import show
from mastery.engine.questions import Body, Matching, Number, Numeric, Option, Pair, Question
from mastery.formats import richtext
from mastery.formats.entries import (
    BLANK,
    DESCRIPTION,
    ESSAY,
    Entry,
    ParsedBank,
    between,
    category_of,
    choice,
    decimal,
    earns_all,
    first_match,
    true_false,
    typed_answers,
)

# While the syntax is read, each escaped character stands as one that Unicode never assigns.
_HIDDEN = {f"\\{sign}": chr(0xFDD0 + n) for n, sign in enumerate("\\:#={}~n")}
_RESTORED = {ord(hidden): escape[1].replace("n", "\n") for escape, hidden in _HIDDEN.items()}
ANSWERS_OPEN = re.compile(r"\{\s*(?:[=~#]|(?i:t|f|true|false)\s*[#}]|\}|$)")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_ARROW = re.compile("->|[–—]>|→|\uf0e0")  # Word autocorrects the first into the others.
_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d+)?)%")


@dataclass
class _Block:
    line: int
    lines: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_open(self) -> bool:
        return self.text.count("{") > self.text.count("}")

    @property
    def is_category(self) -> bool:
        return self.lines[0].upper().startswith("$CATEGORY:")


def read_gift(text: str, name: str) -> ParsedBank:
    parsed = ParsedBank("GIFT")
    category = ""
    hidden = re.sub(r"\\[\\:#={}~n]", lambda escape: _HIDDEN[escape[0]], text)
    for block in _joined(_paragraphs(hidden)):
        if block.is_category:
            category = category_of(_restore(block.text.partition(":")[2]))
            parsed.categories.append(category)
            continue
        with parsed.entry(name, line=block.line, category=category) as entry:
            entry.take_tags(block.tags)
            entry.question = _question(block.text, entry)
    return parsed


def _paragraphs(text: str) -> Iterator[_Block]:
    """Runs of lines, cut also where an author left out the blank line between two questions."""
    lines = [line.strip().strip("\u200b") for line in text.split("\n")]
    block, tags = _Block(0), list[str]()
    for index, line in enumerate(lines):
        if line.startswith("//"):
            tags += re.findall(r"\[tag:([^\]]+)\]", _restore(line))
            continue
        if block.lines and (not line or _starts_another(block, lines, index)):
            yield block
            block = _Block(0)
        if line and not block.lines:
            block, tags = _Block(index + 1, tags=tags), []
        if line:
            block.lines.append(line)
    if block.lines:
        yield block


def _starts_another(block: _Block, lines: Sequence[str], index: int) -> bool:
    if block.is_category or re.match(r"(?i)\$CATEGORY:|::.*::", lines[index]):
        return True
    if "}" not in block.lines[-1] or block.is_open or not ANSWERS_OPEN.search(block.text):
        return False
    ahead = "\n".join(lines[index : index + 30]).partition("\n\n")[0]
    return bool(ANSWERS_OPEN.search(ahead))


def _joined(blocks: Iterator[_Block]) -> list[_Block]:
    """Put back together a question that blank lines have cut up."""
    joined: list[_Block] = []
    for block in blocks:
        if joined and not joined[-1].is_category and _continues(joined[-1], block):
            joined[-1].lines += block.lines
        else:
            joined.append(block)
    return joined


def _continues(before: _Block, block: _Block) -> bool:
    if block.is_category or block.text.startswith("::"):
        return False
    if before.is_open:
        return block.text[0] in "=~#}" or "}" in block.text.partition("{")[0]
    only_title = re.fullmatch(r"::.*::", before.text)
    return "{" not in before.text and bool(only_title or block.text[0] in "{=~")


def _restore(text: str) -> str:
    return text.translate(_RESTORED).strip()


@dataclass
class _Texts:
    """Turns a question's texts into Markdown. Each may name its format, or take the stem's."""

    entry: Entry
    format: str

    def __call__(self, text: str) -> str:
        named = _FORMAT.match(text)
        text = _restore(text[named.end() :] if named else text)
        match named[1] if named else self.format:
            case "html":
                return richtext.from_html(text, self.entry)
            case "markdown":
                return richtext.from_markdown(text, self.entry)
            case "plain":
                return richtext.from_text(text)
        return richtext.from_either(text, self.entry)


def _question(text: str, entry: Entry) -> Question:
    if title := re.match(r"(?s)::(.*?)::", text):
        entry.name, text = _restore(title[1]), text[title.end() :]
    before, answers, after = _cut(text, entry)
    named = _FORMAT.match(before)
    texts = _Texts(entry, named[1] if named else "moodle")
    answers, _mark, explanation = answers.partition("####")
    stem = texts(f"{before}{BLANK}{after}" if after.strip() else before)
    return Question(
        stem=stem or richtext.from_text(entry.name),
        body=_body(answers.strip(), texts),
        explanation=texts(explanation),
    )


def _cut(text: str, entry: Entry) -> tuple[str, str, str]:
    """The text before, inside and after the braces."""
    if found := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", text):
        return found[1], found[2], found[3]
    if text.count("{") != text.count("}"):
        raise ValueError(
            _("A brace is never closed or opened. Write one in the text as \\{ or \\}.")
        )
    if "{" in text:
        raise ValueError(
            _("It has several pairs of braces. Write those in the text as \\{ and \\}.")
        )
    bare = re.fullmatch(r"(?s)(.+?)((?:\n[=~][^\n]*){2,})", text)
    if not bare or "\n~" not in bare[2]:
        advice = _("If it is a question, put its answers between { and }.")
        raise ValueError(f"{_(DESCRIPTION)} {advice}")
    entry.warn(_("Its options have no braces round them. They were read as if they had."))
    return bare[1], bare[2], ""


def _body(answers: str, texts: _Texts) -> Body:
    entry = texts.entry
    if not answers:
        raise ValueError(_(ESSAY))
    if answers.startswith("#"):
        return _numeric(answers[1:], texts)
    word, *feedback = (part.strip() for part in answers.split("#"))
    if word.upper() in ("T", "TRUE", "F", "FALSE"):
        if not word.isupper():
            entry.warn(
                _("{%(word)s} was read as true or false. Moodle needs it in capitals.")
                % {"word": word}
            )
        return true_false(word[0] in "Tt", *map(texts, feedback[:2]))
    if "~" not in answers and "=" in answers and _ARROW.search(answers):
        return _matching(answers, texts)
    read = _answers(answers, texts)
    if "~" not in answers:
        typed = (each.option(_restore(each.text), earns_all(each.weight, entry)) for each in read)
        return typed_answers(typed)
    weighed = sum(each.weight > 0 for each in read) > 1 or any(each.weight < 0 for each in read)
    multi = weighed and not any(each.sign == "=" for each in read)
    if sum(each.sign == "=" and each.weight > 0 for each in read) > 1:
        entry.warn(_("Several options are right. If an = belongs to an option's text, write \\=."))
    rights = [each.weight > 0 if multi else earns_all(each.weight, entry) for each in read]
    shown = [each.option(texts(each.text), right) for each, right in zip(read, rights, strict=True)]
    return choice(shown, entry, multi=multi)


@dataclass
class _Answer:
    sign: str
    weight: Decimal
    text: str
    feedback: str

    def option(self, text: str, right: bool) -> Option:
        return Option(text=text, right=right, feedback=self.feedback)


def _split(answers: str, entry: Entry) -> list[str]:
    """At each = and ~. With an answer to a line, one inside a line is the author's own text."""
    lines = re.split(r"\n(?=[=~])", answers.strip())
    pieces = [piece for piece in re.split("(?=[=~])", answers) if piece.strip()]
    keyed = any(re.match(r"=|~\s*%\d", line) for line in lines)
    if 1 < len(lines) < len(pieces) and keyed and not any(" ~" in line for line in lines):
        entry.warn(_("An = or ~ inside an answer was read as text. Moodle needs \\= and \\~."))
        return lines
    return pieces


def _answers(answers: str, texts: _Texts) -> list[_Answer]:
    read = []
    for piece in _split(answers, texts.entry):
        sign, text = (piece[0], piece[1:]) if piece[0] in "=~" else ("=", piece)
        weight = Decimal(100 if sign == "=" else 0)
        if found := _WEIGHT.match(text):
            weight, text = Decimal(found[1].replace(",", ".")), text[found.end() :]
        if re.match(r"[^#]*\b[A-G]#(?:\s|$)", text):
            texts.entry.warn(_("The # of a name such as C# was read as text. Moodle needs \\#."))
            text = text.replace("#", _HIDDEN[r"\#"], 1)
        text, _mark, feedback = text.partition("#")
        read.append(_Answer(sign, weight, text, texts(feedback)))
    return read


def _matching(answers: str, texts: _Texts) -> Matching:
    pairs, extras = [], []
    for piece in _split(answers, texts.entry):
        prompt, *match = _ARROW.split(piece.removeprefix("="), maxsplit=1)
        if not match:
            raise ValueError(
                _("“%(text)s” has no -> between its two sides.") % {"text": _restore(piece)[:60]}
            )
        if shown := texts(prompt):
            pairs.append(Pair(prompt=shown, match=richtext.from_text(_restore(match[0]))))
        else:
            extras.append(Option(text=richtext.from_text(_restore(match[0]))))
    return Matching(pairs=tuple(pairs), extras=tuple(extras))


def _numeric(answers: str, texts: _Texts) -> Numeric:
    entry, options = texts.entry, []
    for answer in _answers(answers, texts):
        if answer.text.strip() in ("", "*") and answer.weight <= 0:
            continue
        low, *high = re.split(r"\.\.|…", answer.text, maxsplit=1)
        if high:
            number = between(decimal(low, entry, high[0]), decimal(high[0], entry, low))
        else:
            value, _colon, margin = answer.text.partition(":")
            tolerance = abs(decimal(margin.strip().removesuffix("%") or "0", entry))
            number = Number(
                value=show(decimal(value, entry, margin)),
                tolerance=tolerance,
                percent="%" in margin,
            )
        marks = {"right": earns_all(answer.weight, entry), "feedback": answer.feedback}
        options.append(number.model_copy(update=marks))
    return first_match(options)
