"""What a cell of a names-by-days sheet says: shifts by code or by time, a day off, or leave."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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
        self.understood: dict[str, Work | Away] = {}
        self.unknown: dict[str, str] = {}
        """Each code, as first written, with what it may mean."""
        self._read: dict[str, list[Work] | Away] = {}

    def read(self, cell: str) -> list[Work] | Away:
        if (key := code_key(cell)) not in self._read:
            self._read[key] = self._cell(re.sub("[–—−]", "-", cell))
        return self._read[key]

    def _cell(self, cell: str) -> list[Work] | Away:
        if is_blank(cell) and code_key(cell) not in self.answers:
            return "off"
        if whole := self._code(cell):
            return whole if isinstance(whole, str) else [whole]
        found: list[Work] = []
        away: list[Away] = []
        parts = re.split(PARTS, re.sub(r"(?<=\d) (?=\d[\d:.]*-\d)", ",", cell))
        for part in filter(None, map(str.strip, parts)):
            meaning = self._part(part, found[-1] if found else None)
            if isinstance(meaning, Work):
                found.append(meaning)
            elif meaning:
                away.append(meaning)
        if found and set(away) - {"off"}:  # Half a day's leave cannot be kept.
            self._ask(cell)
        return found or (away[0] if away else "off")

    def _part(self, part: str, before: Work | None) -> Work | Away | None:
        if meaning := self._code(part):
            return meaning
        if times := RANGE.search(part):
            label = _tidy(part.replace(times[0], " "))
            if away := AWAY.get(code_key(label)):
                self._ask(part, away)
                return None
            work = self._code(times[0].strip()) or self._times(times, before)
            if not isinstance(work, Work):
                return work
            if code_key(label) in self.shifts or SHIFT_WORD.fullmatch(label):
                return replace(work, shift=label)
            return replace(work, label=self._label(label))
        code, _space, label = part.replace("(", " (").partition(" ")
        if label and isinstance(work := self._code(code), Work):
            if away := AWAY.get(code_key(_tidy(label))):
                self._ask(part, away)
                return None
            return replace(work, label=self._label(_tidy(label)))
        self._ask(code if label.strip().startswith("(") else part)
        return None

    def _label(self, label: str) -> str:
        means = self.answers.get(code_key(label), label)
        return "" if code_key(means) in (NOTE, "메모") else means

    def _times(self, found: re.Match[str], before: Work | None) -> Work | None:
        text, options = found[0].strip(), readings(found, before)
        if len(options) != 1:
            self._ask(text)
            return None
        if text.replace(" ", "") != f"{options[0].start:%H:%M}-{options[0].end:%H:%M}":
            self.understood.setdefault(text, options[0])
        return options[0]

    def _code(self, code: str) -> Work | Away | None:
        """The manager's answer, or else the sheet's own key, a shift's name or a common word."""
        key = code_key(code)
        if key in self.answers:
            meaning: Work | Away | None = self._answer(code, self.answers[key])
        elif RANGE.search(code) and key not in self.shifts:
            return None
        else:
            meaning = self._in_key(code) or self._shift(key) or AWAY.get(key)
        if meaning and key not in map(code_key, self.understood):
            self.understood[code] = meaning
        return meaning

    def _shift(self, key: str) -> Work | None:
        shift = self.shifts.get(key)
        return Work(shift.start, shift.end, shift.id) if shift else None

    def _answer(self, code: str, means: str) -> Work | Away:
        if meaning := self._shift(code_key(means)) or AWAY.get(code_key(means)):
            return meaning
        times = RANGE.fullmatch(code_key(means))
        if times and len(options := readings(times)) == 1:
            return replace(options[0], shift=_as_name(code))
        text = _(
            '"%(text)s" does not say what %(code)s means. Give times such as 07:00-15:00, the '
            "name of a shift, off or leave."
        )
        raise BadValue(text % {"text": means, "code": code})

    def _in_key(self, code: str) -> Work | Away | None:
        """As in "E = Early (07:00-15:00)" or "X: off"."""
        pattern = rf"(?i)(?<![\w/]){re.escape(code)}(?![\w/]) *([=:-]?) *([^\n,;=|]*)"
        for sign, rest in re.findall(pattern, self.notes):
            times = RANGE.search(rest)
            words = rest[: times.start()] if times else rest
            if sign and (away := AWAY.get(code_key(_tidy(words)))):
                return away
            options = readings(times) if times and _describes(code, words) else []
            if len(options) == 1 and code_key(code) not in AWAY:
                return replace(options[0], shift=_as_name(code))
        return None

    def _ask(self, code: str, suggestion: str = "") -> None:
        if code_key(code) not in map(code_key, self.unknown):
            alike = [each.id for each in self.shifts.values() if _abbreviates(code, each.id)]
            self.unknown[code] = alike[0] if len(alike) == 1 else suggestion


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
