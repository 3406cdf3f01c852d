"""Aiken: a stem, lettered options and a line such as "ANSWER: B"."""

import re
from collections.abc import Sequence

from handrail.i18n import gettext as _
from mastery.engine.questions import Option, Question
from mastery.formats.entries import Entry, ParsedBank, choice, place
from mastery.formats.richtext import from_text

ANSWER = re.compile(r"(?im)^[^\S\n]*(?:correct )?answer[^\S\n]*[:：][^\S\n]*(.*)$")
_OPTION = re.compile(r"\(?([A-Za-z])[.)]\s*(.*)")
# A Russian keyboard's letters that look like Latin ones.
_LOOKALIKES = str.maketrans("АВСЕ", "ABCE")

Lines = list[tuple[int, str]]


def read_aiken(text: str, name: str) -> ParsedBank:
    parsed = ParsedBank("Aiken")
    for lines in _questions(text):
        where = place(name, lines[0][0])
        if (_OPTION.match(lines[0][1]) and len(lines) < 3) or ANSWER.match(lines[0][1]):
            parsed.warn(where, _("This line belongs to no question."))
            continue
        with parsed.entry(where) as entry:
            entry.question = _question([line for _number, line in lines], entry)
    return parsed


def _questions(text: str) -> list[Lines]:
    """One ends at its ANSWER line or, lacking that, where the next stem follows its options."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    found: list[Lines] = [[]]
    has_options = False
    for index, (number, line) in enumerate(lines):
        following = lines[index + 1][1] if index + 1 < len(lines) else ""
        if has_options and _letter(following) == "A" and not ANSWER.match(line):
            found.append([])
        has_options = bool(found[-1]) and (has_options or _letter(line) == "A")
        found[-1].append((number, line))
        if ANSWER.match(line):
            found.append([])
            has_options = False
    return [question for question in found if question]


def _letter(line: str) -> str:
    option = _OPTION.match(line.translate(_LOOKALIKES))
    return option[1].upper() if option else ""


def _options_from(lines: Sequence[str]) -> int:
    """The place of option A, or 0. The first line is the stem, even if it is "E. coli is a:"."""
    return next((n for n, line in enumerate(lines) if n and _letter(line) == "A"), 0)


def _question(lines: list[str], entry: Entry) -> Question:
    answer, start = ANSWER.match(lines[-1]), _options_from(lines)
    if not start:
        raise ValueError(_("It has no options. Start them with “A.” or “A)”, one to a line."))
    if not answer:
        raise ValueError(_("It has no line such as “ANSWER: B” after its options."))
    options: dict[str, str] = {}
    for line in lines[start:-1]:
        if _letter(line) in options:
            raise ValueError(
                _("Two of its options have the letter %(letter)s.") % {"letter": _letter(line)}
            )
        if _letter(line):
            options[_letter(line)] = re.sub(r"^\(?.[.)]\s*", "", line)
        else:
            options[next(reversed(options))] += f" {line}"
    written = re.sub(r"^(\w)[.)].*", r"\1", answer[1].translate(_LOOKALIKES).upper())
    keys = set(re.split(r"\W+", written.strip())) - {"AND", ""}
    if not keys or not keys <= set(options):
        raise ValueError(
            _("Its answer, “%(answer)s”, is not one of %(names)s.")
            % {"answer": answer[1], "names": ", ".join(options)}
        )
    read = [Option(text=from_text(text), right=letter in keys) for letter, text in options.items()]
    stem = from_text("\n".join(lines[:start]))
    return Question(stem=stem, body=choice(read, entry, multi=len(keys) > 1))
