"""Questions written in Markdown: Handrail's own format, which can say all that a question holds.

    ## beam-3
    tags: application, gate, moments
    let: F = 10..50 step 5; d = 2, 3, 4

    What moment does {{F}} N make at {{d}} m?

    answer: numeric N·m
    - [x] F*d ± 1%
    - [ ] F/d ± 1% {#divides}
    hint: Which distance counts?

A question's form uses the same lines for answers and variables.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from handrail.i18n import gettext as _
from mastery.engine import questions as q
from mastery.engine.formulas import PLAIN_NUMBER, show
from mastery.formats.entries import Entry, ParsedBank, decimal
from mastery.formats.richtext import Files, from_markdown, no_files

TYPES = ("single", "multi", "truefalse", "short", "numeric", "matching", "ordering")
OPTION = re.compile(r"[-*] \[([ xX]?)\] ?(.*)")
_STEP = re.compile(r"\d+[.)] (.*)")
_SETTING = re.compile(r"(tags|let|hint|miss|explanation): *(.*)")
_MARK = re.compile(r"(?<!\s)\s*+\{(?:#([\w-]+)|(pinned))\}$")


def read_markdown(text: str, name: str, files: Files = no_files) -> ParsedBank:
    parsed = ParsedBank("Markdown")
    for line, heading, body in sections(text, "## "):
        with parsed.entry(name, heading, line=line) as entry:
            entry.name_is_id = True
            entry.question = _question(from_markdown(body, entry, files), entry)
    return parsed


def sections(text: str, mark: str) -> Iterator[tuple[int, str, str]]:
    """Each heading of this level, with its line number and the text under it."""
    lines = text.split("\n")
    starts = [n for n, line, is_code in _lines(text) if line.startswith(mark) and not is_code]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield start + 1, lines[start][len(mark) :].strip(), "\n".join(lines[start + 1 : end])


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    in_code = False
    for number, line in enumerate(text.split("\n")):
        in_code ^= line.startswith("```")
        yield number, line, in_code


def _question(text: str, entry: Entry) -> q.Question:
    stem: list[str] = []
    answers: list[str] = []
    settings: dict[str, list[str]] = {
        key: [] for key in ("tags", "let", "hint", "miss", "explanation")
    }
    for _number, line, is_code in _lines(text):
        if not is_code and (setting := _SETTING.fullmatch(line)):
            settings[setting[1]].append(setting[2].strip())
        elif answers or (not is_code and (line.startswith("answer:") or OPTION.match(line))):
            answers.append(line)
        else:
            stem.append(line)
    for tag in filter(None, map(str.strip, ",".join(settings["tags"]).split(","))):
        kind = "dimension" if tag in q.DIMENSIONS else "pool" if tag in q.POOLS else "concept"
        if getattr(entry.tags, kind):
            raise ValueError(
                _("Its tags name more than one %(kind)s. Check “%(tag)s”.")
                % {"kind": kind, "tag": tag}
            )
        setattr(entry.tags, kind, tag)
    return q.Question(
        stem="\n".join(stem),
        body=read_answers("\n".join(answers), entry),
        variables=read_variables("\n".join(settings["let"])),
        hints=tuple(settings["hint"]),
        misconception="".join(settings["miss"][-1:]),
        explanation="\n\n".join(settings["explanation"]),
    )


@dataclass
class _Line:
    right: bool
    text: str
    feedback: str = ""

    def option(self) -> q.Option:
        text, marks = self.text.strip(), dict[str, Any]()
        while found := _MARK.search(text):
            marks |= {"misconception": found[1]} if found[1] else {"pinned": True}
            text = text[: found.start()]
        return q.Option(text=text, right=self.right, feedback=self.feedback, **marks)


def read_answers(text: str, entry: Entry) -> q.Body:
    """One block of answers, or one for each [[gap]] of the stem."""
    blocks = [block for block in re.split(r"(?m)^(?=answer:)", text) if block.strip()]
    parts = [_part(block, entry) for block in blocks]
    if not parts:
        raise ValueError(_("It has no answers. Write each as “- [x] right” or “- [ ] wrong”."))
    if len(parts) == 1 and not blocks[0].startswith("answer: gap"):
        return parts[0]
    gaps = [part for part in parts if isinstance(part, q.Gap)]
    if len(gaps) < len(parts):
        raise ValueError(_("A gap is a choice, a short text or a number."))
    return q.Cloze(gaps=tuple(gaps))


def _part(block: str, entry: Entry) -> q.Body:
    head = re.match(r"answer: *(?:gap\b *)?(\w*) *(.*)\n?", block)
    kind, extra = (head[1], head[2].strip()) if head else ("", "")
    lines = _answer_lines(block[head.end() :] if head else block)
    options = tuple(line.option() for line in lines)
    kind = kind or ("multi" if sum(line.right for line in lines) > 1 else "single")
    match kind:
        case "single" | "multi" | "truefalse":
            return q.Choice.model_validate(
                {"type": kind, "options": options, "shuffle": "in order" not in extra}
            )
        case "short":
            exact, wild = "case-sensitive" in extra, "wildcards" in extra
            return q.Short(options=options, case_sensitive=exact, wildcards=wild)
        case "numeric":
            return _numeric(options, extra, entry)
        case "matching":
            pairs = tuple(read_pair(option.text) for option in options if option.right)
            return q.Matching(pairs=pairs, extras=tuple(each for each in options if not each.right))
        case "ordering":
            return q.Ordering(steps=tuple(option.text for option in options))
    raise ValueError(
        _("“%(kind)s” is not a type of answer. They are: %(names)s.")
        % {"kind": kind, "names": ", ".join(TYPES)}
    )


def _answer_lines(block: str) -> list[_Line]:
    lines: list[_Line] = []
    for line in block.strip("\n").split("\n"):
        if found := OPTION.match(line):
            lines.append(_Line(found[1].lower() == "x", found[2]))
        elif found := _STEP.match(line):
            lines.append(_Line(True, found[1]))
        elif lines and line.startswith("  >"):
            lines[-1].feedback += line[4:] + "\n"
        elif lines and (line.startswith("  ") or not line.strip()):
            lines[-1].text += "\n" + line[2:]
        elif line.strip():
            raise ValueError(
                _("“%(text)s” is no answer. Start it with “- [x]” or “- [ ]”.")
                % {"text": line[:60]}
            )
    return lines


def read_pair(text: str) -> q.Pair:
    prompt, arrow, match = text.rpartition(" -> ")
    if not arrow:
        raise ValueError(_("Write “%(text)s” as “prompt -> match”.") % {"text": text[:60]})
    return q.Pair(prompt=prompt, match=match)


def _numeric(options: Sequence[q.Option], extra: str, entry: Entry) -> q.Numeric:
    unit, *others = (part.strip() for part in extra.split(";"))
    named = (
        other.partition("=") for other in others if other not in ("", "required", "first match")
    )
    return q.Numeric(
        options=tuple(read_number(option, entry) for option in options),
        unit=unit,
        unit_required="required" in others,
        first_match="first match" in others,
        other_units={name.strip(): decimal(count, entry) for name, _sign, count in named},
    )


def read_number(option: q.Option, entry: Entry) -> q.Number:
    """From an option whose text is "9.81", "9.81 ± 0.05" or "m*g +- 1%"."""
    value, margin, *_rest = [*re.split(r"±|\+/?-", option.text, maxsplit=1), "0"]
    if re.fullmatch(r"[-−–+]?[\d.,\s]+", value) and not PLAIN_NUMBER.fullmatch(value.strip()):
        value = show(decimal(value, entry, margin))
    return q.Number(
        value=value,
        tolerance=decimal(margin.strip().removesuffix("%"), entry),
        percent=margin.strip().endswith("%"),
        **option.model_dump(include={"right", "misconception", "feedback"}),
    )


def read_variables(text: str) -> tuple[q.Variable, ...]:
    """From "a = 1..9; b = 0.5..2 step 0.25; c = 3, 4, 12; d = 4, 3, 5 paired"."""
    return tuple(_variable(part.strip()) for part in re.split("[;\n]", text) if part.strip())


def _variable(text: str) -> q.Variable:
    name, _sign, values = (part.strip() for part in text.partition("="))
    number = f"({PLAIN_NUMBER.pattern})"
    if found := re.fullmatch(
        rf"{number} *\.\. *{number}(?: +step +{number})?", values.replace("..", " .. ")
    ):
        low, high, step = (Decimal(each or 1) for each in found.groups())
        return q.Variable(name=name, low=low, high=high, step=step)
    among = [value.strip() for value in values.removesuffix("paired").split(",")]
    if not all(PLAIN_NUMBER.fullmatch(value) for value in among):
        message = _("Write “%(text)s” as “a = 1..9”, “a = 1..9 step 0.5” or “a = 2, 3, 5”.")
        raise ValueError(message % {"text": text})
    return q.Variable(name=name, among=tuple(map(Decimal, among)), paired=values.endswith("paired"))


def write_variables(variables: Sequence[q.Variable]) -> str:
    def values(each: q.Variable) -> str:
        among = ", ".join(map(show, each.among)) + " paired" * each.paired
        return among or f"{show(each.low)}..{show(each.high)} step {show(each.step)}"

    return "\n".join(f"{variable.name} = {values(variable)}" for variable in variables)


def write_answers(body: q.Body, gap: str = "") -> str:
    """What `read_answers` reads back as the same body."""
    extra = ""
    match body:
        case q.Cloze():
            return "\n\n".join(write_answers(each, "gap ") for each in body.gaps)
        case q.Ordering():
            lines = [f"{n}. {_hang(step)}" for n, step in enumerate(body.steps, 1)]
        case q.Matching():
            lines = [f"- [x] {_hang(f'{pair.prompt} -> {pair.match}')}" for pair in body.pairs]
            lines += map(_write_option, body.extras)
        case _:
            lines = [_write_option(option) for option in body.options]
    if isinstance(body, q.Choice) and not body.shuffle:
        extra = "in order"
    if isinstance(body, q.Short):
        extra = " ".join(["case-sensitive"] * body.case_sensitive + ["wildcards"] * body.wildcards)
    if isinstance(body, q.Numeric):
        others = [f"{name} = {show(count)}" for name, count in body.other_units.items()]
        flags = ["required"] * body.unit_required + ["first match"] * body.first_match
        extra = "; ".join([body.unit, *flags, *others])
    return "\n".join([f"answer: {gap}{body.type} {extra}".strip(), *lines])


def _write_option(option: q.Option | q.Number) -> str:
    if isinstance(option, q.Number):
        margin = f" ± {show(option.tolerance)}{'%' * option.percent}"
        text = option.value + margin * bool(option.tolerance)
    else:
        text = _hang(option.text) + " {pinned}" * option.pinned
    text += f" {{#{option.misconception}}}" * bool(option.misconception)
    feedback = "".join(f"\n  > {line}" for line in option.feedback.splitlines())
    return f"- [{'x' if option.right else ' '}] {text}{feedback}"


def _hang(text: str) -> str:
    return textwrap.indent(text, "  ").lstrip()


def write_hints(hints: Sequence[str]) -> str:
    return "\n".join(map(_hang, hints))


def read_hints(text: str) -> tuple[str, ...]:
    """One to a line. An indented line continues the hint above it."""
    hints = re.split(r"\n(?=\S)", text)
    return tuple(hint.replace("\n  ", "\n") for hint in hints if hint.strip())
