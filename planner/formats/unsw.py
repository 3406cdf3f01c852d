"""The UNSW handbook, as the Circles project's JSON files hold it."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from handrail.files import Problem, UnusableFile, decode, detect_encoding, parse_json
from handrail.i18n import gettext as _
from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.rules import AllOf, AnyOf, Assumed, Rule, from_json, join, leaves, named_codes
from planner.formats.codes import Codes
from planner.formats.parsed import Files, ParsedCatalogue
from planner.formats.requisites import parse_requisites
from planner.formats.unsw_programs import Program, degree_of

COURSES, CONDITIONS, TRACKS = "courses.json", "conditions.json", "specialisations.json"
PROGRAMS = "programs.json"
MARKER_KEYS = {
    COURSES: "raw_requirements",
    CONDITIONS: "original",
    TRACKS: "curriculum",
    PROGRAMS: "components",
}
CALENDAR = ("T1", "T2", "T3")
TERM_NAMES = {"Term 1": "T1", "Term 2": "T2", "Term 3": "T3"}
CODE = re.compile(r"[A-Z]{4}\d{4}")
PREFIX = re.compile(r"[A-Z]{4}\d{0,3}")


class _Course(BaseModel):
    title: str
    credits: NonNegativeInt = Field(alias="UOC")
    terms: list[str]
    exclusions: dict[str, object] = {}
    equivalents: dict[str, object] = {}
    raw_requirements: str = ""


class _Condition(BaseModel):
    original: str
    tree: dict[str, Any] | None = None


class _Group(BaseModel):
    title: str
    credits_to_complete: NonNegativeInt
    courses: dict[str, object]


class _Track(BaseModel):
    name: str
    type: str
    curriculum: list[_Group]


Entry = TypeVar("Entry", bound=BaseModel)


def read_handbook(given: Files, encoding: str | None = None) -> ParsedCatalogue:
    """The files may come in any order. Those that are not part of the handbook are ignored."""
    encodings = {
        name: encoding or detect_encoding(data, name)
        for name, data in given.items()
        if name.lower().endswith(".json")
    }
    files = _find(given, encodings)
    lacks = {
        CONDITIONS: _("This file was not given, so rules are read from text."),
        TRACKS: _("This file was not given, so there are no tracks."),
    }
    problems = [Problem(name, text) for name, text in lacks.items() if name not in files]
    conditions = _entries(files, CONDITIONS, _Condition)
    entries = _entries(files, COURSES, _Course)
    codes = Codes({code: _plain(entry.title) for code, entry in entries.items()})
    courses = {
        code: _course(code, entry, conditions.get(code), codes, problems)
        for code, entry in entries.items()
    }
    for course in courses.values():
        problems += (Problem(course.code, text) for text in _doubts(course, courses))
    tracks = {
        code: _track(code, entry, courses, problems)
        for code, entry in _entries(files, TRACKS, _Track).items()
    }
    degrees = {
        code: degree_of(code, entry, courses, tracks)
        for code, entry in _entries(files, PROGRAMS, Program).items()
    }
    problems += (
        Problem(
            _("Program %s") % code,
            _("%(count)s of its rules stand as conditions.") % {"count": len(degree.assumed)},
        )
        for code, degree in degrees.items()
        if degree.assumed
    )
    catalogue = Catalogue(
        "UNSW",
        courses,
        tracks,
        CALENDAR,
        credit_cap=18,
        term_count=9,
        filler_credits=6,
        degrees=degrees,
        summer="T0",
        summer_cap=12,
    )
    return ParsedCatalogue(catalogue, tuple(problems), encodings=encodings)


def _find(given: Files, encodings: dict[str, str]) -> dict[str, tuple[str, object]]:
    found: dict[str, tuple[str, object]] = {}
    for name, data in given.items():
        content = _load(name, data, encodings[name]) if name in encodings else None
        kind = name if name in MARKER_KEYS else _kind(content)
        if kind and found.setdefault(kind, (name, content))[1] != content:
            sentence = _("%(found)s and %(name)s both look like %(kind)s. Give only one.")
            raise UnusableFile(sentence % {"found": found[kind][0], "name": name, "kind": kind})
    if COURSES not in found:
        text = _(
            "No list of courses is in %(given)s. Give %(courses)s, %(conditions)s and "
            "%(tracks)s, or the folder that holds them."
        ) % {
            "given": ", ".join(given) or _("that folder"),
            "courses": COURSES,
            "conditions": CONDITIONS,
            "tracks": TRACKS,
        }
        raise UnusableFile(text)
    return found


def _load(name: str, data: bytes, encoding: str) -> object:
    text = decode(data, name, encoding=encoding)
    try:
        return parse_json(text)
    except (ValueError, RecursionError) as error:
        sentence = _("%(name)s is not valid JSON (%(error)s). Export it again.")
        raise UnusableFile(sentence % {"name": name, "error": error}) from error


def _kind(content: object) -> str | None:
    """Which file this is, for one that was renamed."""
    first = next(iter(content.values()), None) if isinstance(content, dict) else None
    keys = first if isinstance(first, dict) else {}
    return next((name for name, key in MARKER_KEYS.items() if key in keys), None)


def _entries(
    files: dict[str, tuple[str, object]], name: str, shape: type[Entry]
) -> dict[str, Entry]:
    if name not in files:
        return {}
    path, content = files[name]
    if not isinstance(content, dict) or (name == COURSES and not content):
        sentence = _("%(path)s should hold an object with an entry per code. Export it again.")
        raise UnusableFile(sentence % {"path": path})
    adapter, entries = TypeAdapter(shape), {}
    for code, entry in content.items():
        try:
            entries[code] = adapter.validate_python(entry)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, [code, *first["loc"]]))
            sentence = _("%(path)s, at %(where)s: %(msg)s. Correct that entry.")
            text = sentence % {"path": path, "where": where, "msg": first["msg"]}
            raise UnusableFile(text) from error
    return entries


def _course(
    code: str, entry: _Course, condition: _Condition | None, codes: Codes, problems: list[Problem]
) -> Course:
    text = _plain(condition.original if condition else entry.raw_requirements)
    requires: Rule | None = Assumed(text) if text else None
    if condition and condition.tree:
        try:
            requires = from_json(_translate(condition.tree))
        except ValueError:
            requires = Assumed(text or json.dumps(condition.tree))
        if _is_anothers(requires, text):
            doubt = _(
                "Its parsed rule seems to be another course's. Check it against this: %(text)s"
            ) % {"text": text}
            problems.append(Problem(code, doubt))
    else:
        requires = parse_requisites(text, codes, course=code).rule
        if condition:
            requires = _unconfirmed(requires, text)
    is_unparsed = requires == Assumed(text) or (condition and not condition.tree)
    if is_unparsed and any(type(leaf) is Assumed for leaf in leaves(requires)):
        sentence = _('Its rule was not wholly understood, and is a condition: "%(text)s"')
        problems.append(Problem(code, sentence % {"text": text}))
    if prose := entry.exclusions.get("leftover_plaintext"):
        sentence = _('An exclusion is in prose, and is not applied: "%(prose)s"')
        problems.append(Problem(code, sentence % {"prose": prose}))
    return Course(
        code,
        _plain(entry.title),
        entry.credits,
        tuple(dict.fromkeys(TERM_NAMES.get(term, term) for term in entry.terms)),
        requires,
        excludes=tuple(c for c in entry.exclusions if CODE.fullmatch(c) and c != code),
        equivalents=tuple(c for c in entry.equivalents if CODE.fullmatch(c) and c != code),
        requires_text=text,
    )


def _unconfirmed(rule: Rule | None, text: str) -> Rule | None:
    """Our reading of a rule that the handbook's files leave unparsed.

    Plans must meet it, unless the published text is recorded as met. So it closes no track until a
    registrar strikes that alternative out.
    """
    parts = rule.parts if isinstance(rule, AllOf) else [rule] if rule else []
    unknown = [p for p in parts if all(isinstance(leaf, Assumed) for leaf in leaves(p))]
    if not (read := [part for part in parts if part not in unknown]):
        return rule
    return join(AllOf, [join(AnyOf, [join(AllOf, read), Assumed(text)]), *unknown])


def _is_anothers(rule: Rule | None, text: str) -> bool:
    """Whether the text and the rule each name several courses, and have none in common."""
    written, parsed = set(CODE.findall(text)), set(named_codes(rule))
    return min(len(written), len(parsed)) > 1 and written.isdisjoint(parsed)


def _plain(markup: str) -> str:
    """One line of text. PostgreSQL cannot store a NUL."""
    return " ".join(html.unescape(re.sub(r"<br\s*/?>|\x00", " ", markup)).split())


def _translate(tree: object) -> object:
    """Circles' tree as ours. What a plan cannot tell becomes an assumption, in words."""
    match tree:
        case {"all": [*parts]}:
            return {"all": list(map(_translate, parts))}
        case {"any": [*parts]}:
            return {"any": list(map(_translate, parts))}
        case {"enrolled_in": program}:
            return {"programs": [str(program)], "text": f"enrolment in {program}"}
        case {"average": mark, "from": [*sources]}:
            return {"assumed": f"an average mark of {mark} in {_sources(sources)}"}
        case {"average": mark}:
            return {"assumed": f"an average mark of {mark}"}
        case {"credits": amount, "from": [*sources]}:
            if all(PREFIX.fullmatch(str(s)) or CODE.fullmatch(str(s)) for s in sources):
                patterns = [s if CODE.fullmatch(s) else f"{s}*" for s in sources]
                return {"credits": amount, "from": patterns}
            # Free electives have no level or faculty, so only the total can be checked.
            assumed = f"{amount} of the credits are in {_sources(sources)}"
            return {"all": [{"credits": amount}, {"assumed": assumed}]}
    return tree


def _sources(patterns: list[object]) -> str:
    words = " or ".join(map(str, patterns)).replace("....", "level ")
    return re.sub(r"\b[FS] ", "", words) + " courses"


def _doubts(course: Course, courses: dict[str, Course]) -> Iterator[str]:
    if not set(course.terms) & set(CALENDAR):
        runs = (
            _("runs only in %(terms)s") % {"terms": ", ".join(course.terms)}
            if course.terms
            else _("has no term")
        )
        yield _("It %(runs)s, so it cannot be planned.") % {"runs": runs}
    if absent := [code for code in named_codes(course.requires) if code not in courses]:
        sentence = _("Its rule names %(absent)s, which the catalogue does not have.")
        yield sentence % {"absent": ", ".join(absent)}


def _track(code: str, entry: _Track, courses: dict[str, Course], problems: list[Problem]) -> Track:
    groups, assumed = [], []
    for group in entry.curriculum:
        where, credits = f"{code}, {group.title}", group.credits_to_complete
        keys = [key.split(" or ") for key in group.courses]
        named = [name for key in keys for name in key if not PREFIX.fullmatch(name)]
        if not credits:
            problems.append(Problem(where, _("This group asks for no credits, and is left out.")))
        elif not keys or not all(map(CODE.fullmatch, named)):
            assumed.append(f"{group.title}: {credits} credits of {', '.join(group.courses)}")
            problems.append(Problem(where, _("Its list was not read, and is a condition.")))
        else:
            groups.append(Group(_plain(group.title), credits, _slots(keys, courses)))
            if absent := [name for name in named if name not in courses]:
                sentence = _("It lists %(absent)s, which the catalogue does not have.")
                text = sentence % {"absent": ", ".join(absent)}
                problems.append(Problem(where, text))
    return Track(code, _plain(entry.name), tuple(groups), entry.type, tuple(assumed))


def _slots(keys: list[list[str]], courses: dict[str, Course]) -> tuple[tuple[str, ...], ...]:
    """A key such as "A or B" is one slot; a prefix is a slot for each course it matches."""
    slots: list[tuple[str, ...]] = []
    for key in keys:
        if len(key) == 1 and PREFIX.fullmatch(key[0]):
            slots += ((code,) for code in sorted(courses) if code.startswith(key[0]))
        else:
            slots.append(tuple(code for code in key if code in courses))
    return tuple(dict.fromkeys(filter(None, slots)))
