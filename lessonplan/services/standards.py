"""Finding achievement standards in the school's list, and seeing which a teacher has covered."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Invalid
from handrail.history.models import Document
from lessonplan.engine import record
from lessonplan.engine.standards import bands_of, key, names_a_grade, split_code
from lessonplan.engine.text import clean
from lessonplan.models import Standard
from lessonplan.services.library import plans_of

_START_OF_A_CODE = re.compile(r"\d{1,2}(?!학년)[가-힣]{1,8}\d+")


@dataclass(frozen=True)
class SearchResult:
    standards: Sequence[Standard]
    unknown_code: str = ""


def in_order() -> QuerySet[Standard]:
    return Standard.objects.order_by(F("band").asc(nulls_last=True), "pk")


def search(query: str = "", subject: str = "", grade: str = "") -> SearchResult:
    """`query` is a code, the start of one, or words. A whole code needs no other filter."""
    query = clean(query)
    code = split_code(query)[0]
    codes = [each for each in (key(code), key(query)) if each]
    if exact := list(in_order().filter(code_key__in=codes)):
        return SearchResult([each for each in exact if key(subject) in each.course_key] or exact)
    rows = _of_grade(in_order(), grade)
    if subject:
        rows = rows.filter(course_key__contains=key(subject))
    if code or _START_OF_A_CODE.fullmatch(key(query)):
        if starting := list(rows.filter(code_key__startswith=key(query))):
            return SearchResult(starting)
        if code:
            return SearchResult([], unknown_code=code)
    for word in query.split():
        if names_a_grade(word):
            rows = _of_grade(rows, word)
        else:
            rows = rows.filter(words__contains=key(word))
    return SearchResult(sorted(rows, key=lambda each: key(query) not in each.words))


def _of_grade(rows: QuerySet[Standard], grade: str) -> QuerySet[Standard]:
    if not grade.strip():
        return rows
    if bands := bands_of(grade):
        return rows.filter(band__in=bands)
    remedy = _("Write it as in 초4, 중2, 고1 or 4학년, or as a year from 1 to 12.")
    raise Invalid.of("grade", _("That grade cannot be read."), remedy)


def not_in_our_list(code: str) -> str:
    return _(
        "[%(code)s] is not in our list. The list is not complete, so the code may well be right. "
        "Its text must be copied from the curriculum."
    ) % {"code": code}


def doubt(code: str) -> str:
    text = _("[%(code)s]: our text may be damaged. Check it against the curriculum.")
    return text % {"code": code}


def resolve(line: str, subject: str) -> tuple[dict[str, str], str]:
    """A line such as "[4과10-02]" as a plan's row, and what there is to say about it.

    Text after the code is kept as given, unless it only says which course is meant.
    """
    code, rest = split_code(clean(line))
    if not code and (own := list(in_order().filter(code_key=key(line))[:1])):
        code, rest = own[0].code, ""
    if not code:
        return {"text": rest}, ""
    listed = list(in_order().filter(code_key=key(code)))
    if not listed:
        if rest:
            note = _("[%(code)s] is not in our list, and was kept as given.")
        else:
            note = _("[%(code)s] is not in our list. It may well be right, but needs its text.")
        return {"code": code, "text": rest}, note % {"code": code}
    meant = [each for each in listed if key(rest) in _ways_to_name(each)]
    if not meant:
        note = _("[%(code)s]: the text differs from our list's, and was kept as given.")
        return {"code": listed[0].code, "text": rest}, note % {"code": code}
    if len(meant) > 1:
        meant = [each for each in meant if key(subject) in each.course_key.split()] or meant
    if len(meant) > 1 and len({each.text for each in meant}) > 1:
        choices = "; ".join(f"[{each.code}] {each.course} {each.edition}" for each in meant)
        reason = _("[%(code)s] names more than one standard.") % {"code": code}
        remedy = _("Give one of: %(names)s.") % {"names": choices}
        raise Invalid.of("which_standard", reason, remedy)
    return meant[0].row, doubt(meant[0].code) if meant[0].doubtful else ""


def _ways_to_name(standard: Standard) -> set[str]:
    course, edition = standard.course, standard.edition
    return {key(way) for way in ("", standard.text, course, edition, f"{course} {edition}")}


class Coverage:
    """Which of a teacher's own plans name which standard."""

    def __init__(self, user: User) -> None:
        self.uses: defaultdict[str, list[tuple[record.Standard, Document]]] = defaultdict(list)
        for entry in plans_of(user):
            for standard in entry.plan.standards:
                if standard.code:
                    self.uses[key(standard.code)].append((standard, entry.document))

    def plans(self, listed: Standard) -> list[Document]:
        uses = self.uses.get(listed.code_key, [])
        return list(dict.fromkeys(plan for used, plan in uses if _is(used, listed)))

    def courses(self) -> list[list[Standard]]:
        """The whole list of each course and band that the teacher has begun."""
        named = in_order().filter(code_key__in=self.uses)
        begun = dict.fromkeys((s.course, s.band, s.edition) for s in named if self.plans(s))
        return [list(in_order().filter(course=c, band=b, edition=e)) for c, b, e in begun]

    def unlisted(self) -> list[tuple[record.Standard, Document]]:
        named = list(Standard.objects.filter(code_key__in=self.uses))
        uses = (use for uses in self.uses.values() for use in uses)
        return [use for use in uses if not any(_is(use[0], listed) for listed in named)]


def _is(used: record.Standard, listed: Standard) -> bool:
    """Editions reuse codes, so one that was typed or imported must also have the list's text."""
    if key(used.code) != listed.code_key:
        return False
    if used.edition:
        return (used.course, used.edition) == (listed.course, listed.edition)
    return key(used.text) in ("", key(listed.text))
