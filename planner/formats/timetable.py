"""Terms and weekly classes, as a registrar types them."""

import re
from collections.abc import Iterable, Sequence

from handrail.files import BadValue, is_blank, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.catalogue import Meeting
from planner.formats.codes import squash

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SEASONS = (
    *("fall", "autumn", "michaelmas", "winter", "hilary", "lent"),
    *("spring", "easter", "trinity"),
)
EVERY_TERM = {"all", "any", "both", "every", "allterms", "anyterm", "everyterm", "always", "매학기"}
NO_TERM = {"never", "notoffered", "tba", "tbd"}
SOME_YEARS = re.compile(
    r"\b(?:(?:offered|in|of|only) )*(?:odd|even|alternat\w+|every (?:other|second))"
    r"(?:[ -]numbered)?"
    r"(?:[ -]years?)?(?: only)?\b|\b(?:(?:(?:first|last) offered|discontinued after|starting"
    r"|beginning|from|until|through|to|in) )*(?:19|20)\d\d(?:[-/]\d+)?\b"
    r"|\b(?:biennial|occasional|irregular)(?:ly)?\b|\b(?:on demand|as needed|varies)\b"
    r"|격년|[홀짝]수 ?(?:해|년도?)",
    re.IGNORECASE,
)
NOTE = re.compile(r"[(\[][^()\[\]]*[)\]]|\bonly\b", re.IGNORECASE)
MEETING = re.compile(
    r"(?:(?P<term>.+?): )?(?P<days>[A-Za-z/& ]+) "
    r"(?P<start>\d[\d:. apm]*?) ?(?:[-–]|to) ?(?P<end>.+)",
    re.IGNORECASE,
)


def term_names(text: str) -> list[str]:
    """The names in "Fall, Spring", "T1 T3" or "1 and 2". Notes like "(odd years)" are left out."""
    if SOME_YEARS.search(text) or NOTE.search(text):
        bare = SOME_YEARS.sub("", NOTE.sub("", text))
        text = re.sub(r"\s[-–:]+(?=\s*(?:[,;]|$))", "", bare).strip(" ,;:-–") or "all"
    text = re.sub(r"(?i)(?<!\s)\s++(?:and|or)\s+|(?<=\d)\.0\b|\.$", ";", text)
    names: list[str] = []
    for item in split_list(text, ",;|/&+\n"):
        words = item.split()
        spaced = all(re.fullmatch(r"[A-Za-z]?\d", w) or w.casefold() in SEASONS for w in words)
        names += words if spaced else [item]
    # "Semester 1 and 2"
    stem = re.fullmatch(r"(\D+)\d", names[0]) if names else None
    named = (stem[1] + name if stem and name.isdigit() else name for name in names)
    return [name for name in named if squash(name) not in NO_TERM]


def is_summer(name: str) -> bool:
    return bool(re.search(r"summer|여름|^t0$", name.casefold()))


def is_season(name: str) -> bool:
    return any(word in name.casefold() for word in SEASONS)


def calendar_of(names: Iterable[str]) -> tuple[str, ...]:
    """A year's terms in order: by their number or their season, or else as they were met."""
    found = [name for name in dict.fromkeys(names) if not is_summer(name)]
    numbered = [re.fullmatch(r"(\D*)([1-9])(\D*)", name) for name in found]
    if found and all(numbered) and len(forms := {(m[1], m[3]) for m in numbered if m}) == 1:
        [(before, after)] = forms
        last = max(2, *(int(match[2]) for match in numbered if match))
        return tuple(f"{before}{number}{after}" for number in range(1, last + 1))

    def season(name: str) -> int:
        return next((n for n, word in enumerate(SEASONS) if word in name.casefold()), len(SEASONS))

    return tuple(sorted(found, key=season)) or ("Fall", "Spring")


def parse_meetings(text: str, terms: Sequence[str] = ()) -> tuple[Meeting, ...]:
    """From "Mon 9:00-10:30; Tue/Thu 14-16; Spring: Fri 9-11"."""
    meetings = []
    spelling = {squash(term): term for term in terms}
    for item in [] if is_blank(text) else split_list(text, ";,\n"):
        found = MEETING.fullmatch(plain(item))
        days = [_day(word) for word in re.findall("[A-Za-z]+", found["days"])] if found else []
        start, end = (_minutes(found["start"]), _minutes(found["end"])) if found else (-1, -1)
        if not found or -1 in days or not 0 <= start < end <= 24 * 60:
            sentence = _('"%(item)s" is not a class time: write it like Mon 14:00-15:30.')
            raise BadValue(sentence % {"item": item})
        term = found["term"] or ""
        meetings += [Meeting(day, start, end, spelling.get(squash(term), term)) for day in days]
    return tuple(meetings)


def _day(word: str) -> int:
    days = [n for n, day in enumerate(DAYS) if day.casefold().startswith(word.casefold())]
    return days[0] if len(days) == 1 else -1


def _minutes(text: str) -> int:
    found = re.fullmatch(r"(\d\d?)(?:[:.]([0-5]\d))? ?([ap]m)?", text.strip().casefold())
    if not found:
        return -1
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1])
    return 60 * hour + int(found[2] or 0)


def write_meetings(meetings: Iterable[Meeting]) -> str:
    return "; ".join(
        (f"{m.term}: " if m.term else "")
        + f"{DAYS[m.day][:3]} {m.start // 60}:{m.start % 60:02}-{m.end // 60}:{m.end % 60:02}"
        for m in meetings
    )
