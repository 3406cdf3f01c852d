"""Finding what a person named, whatever the letter case, accents and spacing."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Invalid, nearest
from planner.engine.catalogue import RETAKE, Catalogue, Course, Track, first_take, is_placeholder
from planner.formats.codes import squash as squash_code

MAX_ECHO_LENGTH = 60
LIGATURES = str.maketrans({"&": "and", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"})


def squash(name: str) -> str:
    """The same for "NUM-201" and "num 201", and for "Algèbre" and "algebre"."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return squash_code(unicodedata.normalize("NFC", unaccented).translate(LIGATURES))


def find_course(catalogue: Catalogue, name: str, field: str = "course") -> Course:
    if name.casefold().endswith(RETAKE):
        return find_course(catalogue, name[: -len(RETAKE)], field).retake()
    titles = {code: course.title for code, course in catalogue.courses.items()}
    return catalogue.courses[find(name, titles, "course", pgettext("planner", "course"), field)]


def find_size(catalogue: Catalogue, code: str, credits: float) -> str:
    """The code of the course when it is taken for so many credits."""
    sizes = {catalogue.load(size): size for size in catalogue.sizes(code)}
    if credits not in sizes:
        words = {"code": first_take(code), "credits": credits}
        reason = _("%(code)s cannot be taken for %(credits)g credits.") % words
        remedy = _("It allows: %s.") % ", ".join(f"{size:g}" for size in sizes)
        raise Invalid.of("credits_range", reason, remedy, field="credits")
    return sizes[credits]


def find_track(catalogue: Catalogue, name: str) -> Track:
    names = {code: track.name for code, track in catalogue.tracks.items()}
    return catalogue.tracks[find(name, names, "track", _("track"))]


def find(name: str, titles: Mapping[str, str], kind: str, noun: str, field: str = "") -> str:
    """The one code that `name` means, from {code: title}. A code wins over a title."""
    if name in titles:
        return name
    wanted = squash(name)
    found = [code for code in titles if squash(code) == wanted] or [
        code
        for code, title in titles.items()
        if wanted in (squash(title), squash(code + title), squash(title + code))
    ]
    if len(found) == 1:
        return found[0]
    words = {"noun": noun, "name": name[:MAX_ECHO_LENGTH]}
    if found:
        reason = _("More than one %(noun)s is called “%(name)s”.") % words
        remedy = _("Give the code of one: %(names)s.") % {"names": _labels(found[:8], titles)}
        raise Invalid.of(f"ambiguous_{kind}", reason, remedy, field=field or kind)
    reason = _("There is no %(noun)s “%(name)s”.") % words
    near = _labels(nearest_codes(name, titles), titles) or _("none")
    remedy = _("The nearest are: %(names)s.") % {"names": near}
    raise Invalid.of(f"unknown_{kind}", reason, remedy, field=field or kind)


def nearest_codes(name: str, titles: Mapping[str, str]) -> list[str]:
    """Those whose code or title holds the name, and then those that look most like it."""
    wanted = squash(name)
    codes = {squash(title): code for code, title in titles.items()}
    codes |= {squash(code): code for code in titles}
    holding = sorted((key for key in codes if wanted and wanted in key), key=len)
    keys = holding if len(holding) >= 3 else holding + nearest(wanted, codes)
    return list(dict.fromkeys(codes[key] for key in keys))[:3]


def _labels(codes: Sequence[str], titles: Mapping[str, str]) -> str:
    return ", ".join(code if titles[code] == code else f"{code} ({titles[code]})" for code in codes)


def matching_courses(catalogue: Catalogue, query: str) -> list[Course]:
    """The courses whose code or title holds every word, those that match by code first."""
    words, whole = [squash(word) for word in query.split()], squash(query)
    found = [
        course
        for course in catalogue.courses.values()
        for text in [squash(course.code + course.title)]
        if all(word in text for word in words) and first_take(course.code) == course.code
        if query or not is_placeholder(course.code)
    ]
    return sorted(found, key=lambda c: (not squash(c.code).startswith(whole), c.code))
