"""Requirement trees: what a course asks of the terms before it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from handrail.i18n import gettext as _
from handrail.i18n import ngettext


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Rule", ...]

    @property
    def count(self) -> int:
        return len(self.parts)


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Rule", ...]

    @property
    def count(self) -> int:
        return 1


@dataclass(frozen=True)
class AtLeast:
    count: int
    parts: tuple["Rule", ...]


@dataclass(frozen=True)
class Prerequisite:
    """The course, in an earlier term. A minimum mark or grade is assumed until it is known."""

    code: str
    min_mark: int | str | None = None

    def in_time(self, taken: int, term: int) -> bool:
        return taken < term


@dataclass(frozen=True)
class Corequisite:
    """The course, in the same term or earlier; if strict, in the very same term."""

    code: str
    strict: bool = False

    def in_time(self, taken: int, term: int) -> bool:
        # Credit from before the plan, in term 0, cannot be taken again alongside.
        return taken in (0, term) if self.strict else taken <= term


@dataclass(frozen=True)
class Credits:
    """Credits from earlier terms: of any course, or of those matching a pattern in `among`.

    A pattern is a code, in which `*` stands for any characters and `?` for one; or `@` and
    the name of an attribute.
    """

    amount: float
    among: tuple[str, ...] = ()

    def worth(self, credits: float) -> float:
        return credits


@dataclass(frozen=True)
class Residency(Credits):
    """Credits earned here, and not by transfer. `resolve` makes it from the catalogue's setting."""


@dataclass(frozen=True)
class Standing(Credits):
    """What `resolve` makes of a `Year` in a catalogue whose standing goes by credits."""

    year: int = 0


@dataclass(frozen=True)
class CourseCount:
    """A number of courses from earlier terms that match a pattern in `among`."""

    amount: int
    among: tuple[str, ...]

    def worth(self, credits: float) -> float:
        return 1


@dataclass(frozen=True)
class Year:
    """Standing by time: this year of the plan, or a later one. Standing by credit is `Credits`."""

    year: int


@dataclass(frozen=True)
class Assumed:
    """A condition that cannot be read or known, in its original words."""

    text: str


@dataclass(frozen=True)
class Permission(Assumed):
    """Somebody's consent, such as the instructor's, which is asked for course by course."""


@dataclass(frozen=True)
class InProgram(Assumed):
    """A limit to the students of one of some degrees or tracks.

    `programs` holds codes or names as the text gives them, which the catalogue may not know.
    """

    programs: tuple[str, ...] = ()


Branch: TypeAlias = AllOf | AnyOf | AtLeast
Requisite: TypeAlias = Prerequisite | Corequisite
Tally: TypeAlias = Credits | CourseCount
Leaf: TypeAlias = Requisite | Tally | Year | Assumed
Rule: TypeAlias = Branch | Leaf


def leaves(rule: Rule | None) -> Iterator[Leaf]:
    if isinstance(rule, Branch):
        for part in rule.parts:
            yield from leaves(part)
    elif rule is not None:
        yield rule


def join(kind: type[AllOf] | type[AnyOf], parts: Sequence[Rule]) -> Rule:
    flat = (each for part in parts for each in (part.parts if isinstance(part, kind) else [part]))
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else kind(distinct)


def rewrite(rule: Rule, change: Callable[[Leaf], Rule | None]) -> Rule | None:
    """The rule with each leaf changed. A leaf that becomes None is struck out of its list."""
    if not isinstance(rule, Branch):
        return change(rule)
    parts = [new for part in rule.parts if (new := rewrite(part, change))]
    if not parts:
        return None
    if isinstance(rule, AtLeast):
        return AtLeast(min(rule.count, len(parts)), tuple(parts))
    return join(type(rule), parts)


def named_codes(rule: Rule | None) -> list[str]:
    return list(dict.fromkeys(leaf.code for leaf in leaves(rule) if isinstance(leaf, Requisite)))


def given(rule: Rule | None, texts: Collection[str]) -> Rule | None:
    """What is left of the rule once the conditions with these texts are met."""
    if isinstance(rule, Assumed):
        return None if rule.text in texts else rule
    if not isinstance(rule, Branch):
        return rule
    left = tuple(filter(None, (given(part, texts) for part in rule.parts)))
    return some_of(rule.count - (len(rule.parts) - len(left)), left)


def some_of(count: int, parts: tuple[Rule, ...]) -> Rule | None:
    """The simplest rule that asks for so many of the parts."""
    if count <= 0:
        return None
    if count == len(parts):
        return parts[0] if count == 1 else AllOf(parts)
    return AnyOf(parts) if count == 1 else AtLeast(count, parts)


def alternatives(rule: Rule | None) -> list[Assumed]:
    """The conditions that are offered in place of something else, as in "A or consent"."""
    if not isinstance(rule, Branch):
        return []
    if rule.count < len(rule.parts):
        return [leaf for leaf in leaves(rule) if isinstance(leaf, Assumed)]
    return [leaf for part in rule.parts for leaf in alternatives(part)]


def describe(rule: Rule, *, nested: bool = False) -> str:
    """The rule in words, such as "A and (B or C)"."""
    match rule:
        case Prerequisite(code, str(grade)) if grade:
            return _("%(code)s with a grade of %(grade)s or better") % {
                "code": code,
                "grade": grade,
            }
        case Prerequisite(code, mark):
            return (
                _("%(code)s with a mark of %(mark)s") % {"code": code, "mark": mark}
                if mark
                else code
            )
        case Corequisite(code, strict):
            return (
                _("%(code)s in the same term") % {"code": code}
                if strict
                else _("%(code)s in the same term or earlier") % {"code": code}
            )
        case Residency(amount):
            return _("%g credits earned here") % amount
        case Standing(amount, year=year):
            sentence = _("year %(year)s standing (%(amount)g credits)")
            return sentence % {"year": year, "amount": amount}
        case Credits(amount, among):
            courses = ", ".join(among)
            return (
                _("%(amount)g credits from %(courses)s") % {"amount": amount, "courses": courses}
                if among
                else _("%g credits") % amount
            )
        case CourseCount(count, among):
            text = ngettext(
                "%(count)d course from %(courses)s", "%(count)d courses from %(courses)s", count
            )
            return text % {"count": count, "courses": ", ".join(among)}
        case Year(year):
            return _("year %(year)s standing") % {"year": year}
        case Permission(text) | InProgram(text):
            return f'"{text}"'
        case Assumed(text):
            return _('"%s" (not checked)') % text
    if len(rule.parts) == rule.count == 1:
        return describe(rule.parts[0], nested=nested)
    parts = [describe(part, nested=True) for part in rule.parts]
    if isinstance(rule, AtLeast):
        return _("%(count)d of (%(parts)s)") % {"count": rule.count, "parts": ", ".join(parts)}
    word = _("and") if isinstance(rule, AllOf) else _("or")
    words = f" {word} ".join(parts)
    return f"({words})" if nested else words


def to_json(rule: Rule | None) -> dict[str, Any] | None:
    """The tree as it is stored and exported."""
    match rule:
        case None:
            return None
        case AllOf(parts):
            return {"all": [to_json(part) for part in parts]}
        case AnyOf(parts):
            return {"any": [to_json(part) for part in parts]}
        case AtLeast(count, parts):
            return {"at_least": count, "of": [to_json(part) for part in parts]}
        case Prerequisite(code, mark):
            return {"course": code, "min_mark": mark} if mark else {"course": code}
        case Corequisite(code, strict):
            return {"coreq": code, "strict": True} if strict else {"coreq": code}
        case Credits(amount, among):
            return {"credits": amount, "from": list(among)} if among else {"credits": amount}
        case CourseCount(count, among):
            return {"courses": count, "from": list(among)}
        case Year(year):
            return {"year": year}
        case Permission(text):
            return {"permission": text}
        case InProgram(text, programs):
            return {"programs": list(programs), "text": text}
        case Assumed(text):
            return {"assumed": text}


def from_json(tree: object) -> Rule | None:
    """The reverse of `to_json`. A ValueError names the part that is no rule."""
    return None if tree is None else _read(tree)


def _read(tree: object) -> Rule:
    rule = _recognise(tree)
    # Writing it back catches stray keys, which would otherwise be dropped in silence.
    defaults = {"strict": False, "from": [], "min_mark": None}
    if rule and isinstance(tree, dict):
        written = to_json(rule) or {}
        if all(key in written or (key, value) in defaults.items() for key, value in tree.items()):
            return rule
    raise ValueError(
        f'{tree!r:.80} is not a requirement. Write {{"course": code}}, {{"coreq": code}}, '
        '{"all": [...]}, {"any": [...]}, {"at_least": n, "of": [...]}, '
        '{"credits": n, "from": [patterns]}, {"courses": n, "from": [patterns]}, {"year": n}, '
        '{"permission": text}, {"programs": [codes], "text": text} or {"assumed": text}.'
    )


def _recognise(tree: object) -> Rule | None:
    match tree:
        case {"credits": bool()} | {"at_least": bool()} | {"min_mark": bool()}:
            return None
        case {"courses": bool()} | {"year": bool()}:
            return None
        case {"all": [*parts]} if parts:
            return AllOf(tuple(map(_read, parts)))
        case {"any": [*parts]} if parts:
            return AnyOf(tuple(map(_read, parts)))
        case {"at_least": int(count), "of": [*parts]} if 0 < count <= len(parts):
            return AtLeast(count, tuple(map(_read, parts)))
        case {"course": str(code), "min_mark": int(mark) | str(mark)} if code:
            return Prerequisite(code, mark)
        case {"course": str(code)} if code:
            return Prerequisite(code)
        case {"coreq": str(code), **rest} if code:
            return Corequisite(code, rest.get("strict") is True)
        case {"credits": int(amount) | float(amount), "from": [*among]} if all(
            type(p) is str for p in among
        ):
            return Credits(amount, tuple(among)) if amount >= 0 else None
        case {"credits": int(amount) | float(amount)} if amount >= 0:
            return Credits(amount)
        case {"courses": int(amount), "from": [*among]} if all(type(p) is str for p in among):
            return CourseCount(amount, tuple(among)) if amount > 0 and among else None
        case {"year": int(year)} if year > 0:
            return Year(year)
        case {"permission": str(text)}:
            return Permission(text)
        case {"programs": [*names], "text": str(text)} if all(type(n) is str for n in names):
            return InProgram(text, tuple(names))
        case {"assumed": str(text)}:
            return Assumed(text)
    return None
