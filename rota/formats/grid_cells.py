"""What a cell of a names-by-days sheet says: shifts by code or by time, a day off, or leave."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypeAlias

from handrail.files import BadValue, is_blank, plain
from handrail.i18n import gettext as _
from rota.engine.entities import Shift

Away: TypeAlias = Literal["off", "leave"]
DAY = 24 * 60
AWAY: dict[str, Away] = {
    **dict.fromkeys(("off", "day off", "d/o", "do", "rd", "rest", "rest day", "closed"), "off"),
    **dict.fromkeys(("휴무", "오프", "ignore"), "off"),
    **dict.fromkeys(("al", "a/l", "leave", "annual leave", "hol", "hols", "holiday"), "leave"),
    **dict.fromkeys(("vacation", "pto", "연차", "휴가"), "leave"),
    **dict.fromkeys(("absent", "sick", "off sick", "mat leave", "maternity", "병가"), "leave"),
}
_TIME = r"([0-9]{1,2})(?:[:.h]?([0-5][0-9]))?(?::00)? ?(?:([ap])\.?m?\.?(?![a-z]))?"
RANGE = re.compile(rf"(?i)(?<![\w:.-]){_TIME} ?(?:-|~|to|till?) ?{_TIME}(?![\d:]|-\d)")
PARTS = re.compile(r"(?i)[,;&+]|(?<!\b[a-z])/|/(?![a-z]\b)| and ")
SHIFT_WORD = re.compile(r"(?i)early|late|mid|night|(long )?day|open|close|twilight|ld|[a-z]")
NOTE = "note"


@dataclass(frozen=True)
class Work:
    start: dt.time
    end: dt.time
    shift: str = ""
    """The name of a shift or a code, unless the cell gave only times."""
    label: str = ""
    """Words beside it, which may be a role."""


Meaning: TypeAlias = list[Work] | Away


def code_key(text: str) -> str:
    return re.sub(r" ?- ?", "-", re.sub("[–—−]", "-", plain(text)).casefold())


def minutes(time: dt.time) -> int:
    return time.hour * 60 + time.minute


class Cells:
    """Reads cells, and keeps what it had to assume and what it must ask."""

    def __init__(self, shifts: Sequence[Shift], answers: Mapping[str, str], notes: str) -> None:
        self.shifts = {code_key(each.id): each for each in shifts}
        self.answers = {code_key(code): means for code, means in answers.items()}
        self.notes = re.sub("[–—−]", "-", notes)
        self.understood: dict[str, Meaning] = {}
        self.unknown: dict[str, str] = {}
        """Each code, as first written, with what it may mean."""
        self._read: dict[str, Meaning] = {}

    def read(self, cell: str) -> Meaning:
        if (key := code_key(cell)) not in self._read:
            self._read[key] = self._cell(re.sub("[–—−]", "-", cell))
        return self._read[key]

    def _cell(self, cell: str) -> Meaning:
        if is_blank(cell) and code_key(cell) not in self.answers:
            return "off"
        if whole := self._code(cell):
            return whole
        found: list[Work] = []
        away: list[Away] = []
        parts = re.split(PARTS, re.sub(r"(?<=\d) (?=\d[\d:.]*-\d)", ",", cell))
        for part in filter(None, map(str.strip, parts)):
            meaning = self._part(part, found[-1] if found else None)
            if isinstance(meaning, list):
                found += meaning
            elif meaning:
                away.append(meaning)
        if found and set(away) - {"off"}:  # Half a day's leave cannot be kept.
            self._ask(cell)
        return found or (away[0] if away else "off")

    def _part(self, part: str, before: Work | None) -> Meaning | None:
        if meaning := self._code(part) or self._joined(part):
            return meaning
        if times := RANGE.search(part):
            label = _tidy(part.replace(times[0], " "))
            if away := AWAY.get(code_key(label)):
                self._ask(part, away)
                return None
            work = self._code(times[0].strip()) or self._times(times, before)
            if not isinstance(work, list):
                return work
            if code_key(label) in self.shifts or SHIFT_WORD.fullmatch(label):
                return [replace(each, shift=label) for each in work]
            return [replace(each, label=self._label(label)) for each in work]
        code, _space, label = part.replace("(", " (").partition(" ")
        if label and isinstance(work := self._code(code) or self._joined(code), list):
            if away := AWAY.get(code_key(_tidy(label))):
                self._ask(part, away)
                return None
            return [replace(each, label=self._label(_tidy(label))) for each in work]
        self._ask(code if label.strip().startswith("(") else part)
        return None

    def _joined(self, code: str) -> list[Work] | None:
        """Two shifts, as in L/D. If they overlap, it is a code of its own, such as a long day."""
        parts = [self._code(part) for part in code.split("/")] if "/" in code else []
        found = [work for part in parts if isinstance(part, list) for work in part]
        if not found or len(found) != len(parts) or not _in_turn(found):
            return None
        self.understood.setdefault(code, found)
        return found

    def _label(self, label: str) -> str:
        means = self.answers.get(code_key(label), label)
        return "" if code_key(means) in (NOTE, "메모") else means

    def _times(self, found: re.Match[str], before: Work | None) -> list[Work] | None:
        text, options = found[0].strip(), readings(found, before)
        if len(options) != 1:
            self._ask(text)
            return None
        if text.replace(" ", "") != f"{options[0].start:%H:%M}-{options[0].end:%H:%M}":
            self.understood.setdefault(text, options)
        return options

    def _code(self, code: str) -> Meaning | None:
        """The manager's answer, or else the sheet's own key, a shift's name or a common word."""
        key = code_key(code)
        if key in self.answers:
            meaning: Meaning | None = self._answer(code, self.answers[key])
        elif RANGE.search(code) and key not in self.shifts:
            return None
        else:
            meaning = self._in_key(code) or self._shift(key) or AWAY.get(key)
        if meaning and key not in map(code_key, self.understood):
            self.understood[code] = meaning
        return meaning

    def _shift(self, key: str) -> list[Work] | None:
        shift = self.shifts.get(key)
        return [Work(shift.start, shift.end, shift.id)] if shift else None

    def _answer(self, code: str, means: str) -> Meaning:
        if meaning := self._shift(code_key(means)) or AWAY.get(code_key(means)):
            return meaning
        parts = [code_key(each) for each in re.split(r"(?i)[,;&+/]| and ", means)]
        found: list[Work] = []
        for part in parts:
            found += self._answer_part(part, found[-1] if found else None)
        if len(found) == len(parts) == 1:
            return [replace(found[0], shift=found[0].shift or _as_name(code))]
        if len(found) == len(parts) and _in_turn(found):
            return found
        text = _(
            '"%(text)s" does not say what %(code)s means. Give times such as 07:00-15:00, the '
            "name of a shift, two of those that do not overlap, off or leave."
        )
        raise BadValue(text % {"text": means, "code": code})

    def _answer_part(self, part: str, before: Work | None) -> list[Work]:
        """A shift, some times, or another code that has been explained by one of those."""
        means = code_key(self.answers.get(part, part))
        if shift := self._shift(part) or self._shift(means):
            return shift
        times = RANGE.fullmatch(means)
        if times and len(options := readings(times, before)) == 1:
            return [replace(options[0], shift="" if means == part else _as_name(part))]
        return []

    def _in_key(self, code: str) -> Meaning | None:
        """As in "E = Early (07:00-15:00)" or "X: off"."""
        pattern = rf"(?i)(?<![\w/]){re.escape(code)}(?![\w/]) *([=:-]?) *([^\n,;=|]*)"
        for sign, rest in re.findall(pattern, self.notes):
            times = RANGE.search(rest)
            words = rest[: times.start()] if times else rest
            if sign and (away := AWAY.get(code_key(_tidy(words)))):
                return away
            options = readings(times) if times and _describes(code, words) else []
            if len(options) == 1 and code_key(code) not in AWAY:
                return [replace(options[0], shift=_as_name(code))]
        return None

    def _ask(self, code: str, suggestion: str = "") -> None:
        if code_key(code) not in map(code_key, self.unknown):
            self.unknown[code] = self._likely(code) or suggestion

    def _likely(self, code: str) -> str:
        """The one shift that it abbreviates, or that each of its parts does."""
        for parts in ([code.replace("/", "")], code.split("/")):
            alike = [[s for s in self.shifts.values() if _abbreviates(p, s.id)] for p in parts]
            found = [each[0] for each in alike if len(each) == 1]
            if len(found) == len(parts) and _in_turn([Work(s.start, s.end) for s in found]):
                return ", ".join(each.id for each in found)
        return ""


def _in_turn(works: Sequence[Work]) -> bool:
    """Whether each ends before the next begins."""
    spans = sorted((minutes(e.start), (minutes(e.end) - minutes(e.start)) % DAY) for e in works)
    return all(start + length <= later for (start, length), (later, _length) in pairwise(spans))


def _tidy(label: str) -> str:
    return " ".join(re.sub(r"[()\[\]@]", " ", label).split()).strip(" -:")


def _as_name(code: str) -> str:
    return code if len(code) <= 40 and not re.match(r"\d+\D", code) else ""


def _abbreviates(code: str, name: str) -> bool:
    initials = "".join(word[0] for word in name.casefold().split())
    return code.casefold() == initials or name.casefold().startswith(code.casefold())


def _describes(code: str, words: str) -> bool:
    """Whether the words between a code and some times only spell it out."""
    return not _tidy(words) or _abbreviates(code[0], _tidy(words))


def readings(found: re.Match[str], before: Work | None = None) -> list[Work]:
    """The likely readings of two times. Where there are two, as for 6-11, someone must choose."""
    start, end = found.groups("")[:3], found.groups("")[3:]
    starts, ends = _clock(*start), _clock(*end)
    if re.fullmatch(r"1[0-2]:\d\d ?- ?1[0-2]:\d\d", found[0].strip()) and start < end:
        starts = [int(start[0]) * 60 + int(start[1])]
    if len(starts) == 1 and not start[2] and not end[2] and ends:
        # Beside a time on the 24-hour clock the other is on it too, unless that is absurd.
        literal = (int(end[0]) * 60 + int(end[1] or 0)) % DAY
        ends = [literal] if 0 < (literal - starts[0]) % DAY <= 16 * 60 else ends
    elif len(ends) == 1 and not start[2] and not end[2] and starts:
        literal = (int(start[0]) * 60 + int(start[1] or 0)) % DAY
        starts = [literal] if 0 < (ends[0] - literal) % DAY <= 14 * 60 else starts
    pairs = [(a, b) for a in starts for b in ends if a != b]
    if len(pairs) > 1:
        pairs = _likeliest(pairs, before)
    return [Work(dt.time(*divmod(a, 60)), dt.time(*divmod(b, 60))) for a, b in pairs]


def _likeliest(pairs: Iterable[tuple[int, int]], before: Work | None) -> list[tuple[int, int]]:
    lengths = {(a, b): (b - a) % DAY for a, b in pairs}
    shortest = min((each for each in lengths.values() if each > 90), default=0)
    found = [pair for pair, length in lengths.items() if length == shortest]
    if len(found) < 2:
        return found
    morning, evening = sorted(found)
    if morning[0] < 6 * 60 or (before and morning[0] < minutes(before.end) <= evening[0]):
        return [evening]
    return found if morning[0] < 8 * 60 and morning[1] <= 12 * 60 else [morning]


def _clock(hours: str, mins: str, half: str) -> list[int]:
    """The minutes after midnight that it could be."""
    hour, minute = int(hours), int(mins or 0)
    if hour > 24:
        return []
    if hour > 12 or (hours.startswith("0") and not half):
        return [hour % 24 * 60 + minute]
    halves = [12 * (half.lower() == "p")] if half else [0, 12]
    return [(hour % 12 + each) * 60 + minute for each in halves]
