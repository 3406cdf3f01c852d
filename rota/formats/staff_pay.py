"""Pay in a table of staff: someone's usual rate, and their rate in each role."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from decimal import Decimal

from handrail.files import BadValue, Row, Sheet, is_blank, parse_number, split_list
from handrail.files.tables import HEADER_WITHIN
from handrail.files.values import Numeral
from handrail.i18n import gettext as _
from rota.formats.skills import skill_key

MAX_PAY = 1_000_000
CURRENCY = re.compile(r"(?i)[£$€¥₩원]|\b(gbp|usd|eur|krw)\b|(/|per )\s*(h|hr|hour)$")
NOT_HOURLY = re.compile(r"(?i)(/|per |a )\s*(yr|year|annum|mo|month|wk|week|day)$")
_PAY = r"(?:hourly )?(?:pay rate|pay|rate|wage|시급)"
HEADING = re.compile(rf"(?i){_PAY}(?: as| for|:| -)? (.+)|(.+?) {_PAY}")
BRACKETED = re.compile(rf"(?i){_PAY} ?\((.+)\)")
_AMOUNT = r"[£$€¥₩]?\d[\d.,]*(?: ?[€원])?(?: ?/ ?(?:hour|hr|h))?"
ROLE_FIRST = re.compile(rf"(.*?\w) ?[:= ] ?\(?({_AMOUNT})\)?")
ROLE_LAST = re.compile(rf"({_AMOUNT}) (?:as )?\(?(.+?)\)?")


def with_roles_unbracketed(sheet: Sheet) -> Sheet:
    """In "Pay (cook)" the brackets hold a role, and not a unit to ignore."""
    top = sheet.rows[:HEADER_WITHIN]
    if not any(BRACKETED.fullmatch(cell) for _line, cells in top for cell in cells):
        return sheet
    words = {skill_key(e) for _line, row in sheet.rows for cell in row for e in split_list(cell)}

    def heading(cell: str) -> str:
        found = BRACKETED.fullmatch(cell)
        return f"Pay as {found[1]}" if found and skill_key(found[1]) in words else cell

    rows = ((line, tuple(map(heading, cells))) for line, cells in top)
    return replace(sheet, rows=(*rows, *sheet.rows[HEADER_WITHIN:]))


def rate_columns(headings: Iterable[str], skills: Collection[str]) -> dict[str, str]:
    """Those such as "Cook rate" or "Pay as cook", each with its skill."""
    known = {skill_key(each): each for each in skills}
    found = ((each, HEADING.fullmatch(re.sub(r" ?\(.*", "", each))) for each in headings)
    keys = ((heading, skill_key(match[1] or match[2])) for heading, match in found if match)
    return {heading: known[key] for heading, key in keys if key in known}


def read_pay(
    row: Row, name: str, columns: dict[str, str], skills: Collection[str], remarks: list[str]
) -> tuple[Decimal | None, dict[str, Decimal]]:
    """The usual pay, and the pay by role. Adds to `remarks` what it cannot keep."""
    known = {skill_key(each): each for each in skills}
    cells = {skill: row.others[heading] for heading, skill in columns.items()}
    rates = {skill: _rate(cell) for skill, cell in cells.items() if not is_blank(cell)}
    if in_usual := _by_role(row["hourly pay"], known):
        return None, rates | in_usual
    if not is_blank(cell := row["pay by role"]):
        if not (listed := _by_role(cell, known)):
            text = _("%(name)s's pay by role is not kept. Write it like cook: 14.50; server: 12.")
            remarks.append(text % {"name": name})
        rates |= listed
    return _usual(row, name, remarks), rates


def _by_role(cell: str, known: dict[str, str]) -> dict[str, Decimal]:
    """Empty unless each of its parts is a known skill with a rate."""
    rates = {}
    for part in split_list(re.sub(r", |,(?=\D)| / ", ";", cell), ";|\n"):
        if (found := ROLE_FIRST.fullmatch(part)) and skill_key(found[1]) in known:
            rates[known[skill_key(found[1])]] = _rate(found[2])
        elif (found := ROLE_LAST.fullmatch(part)) and skill_key(found[2]) in known:
            rates[known[skill_key(found[2])]] = _rate(found[1])
        else:
            return {}
    return rates


def _rate(text: str, whole_cell: str = "") -> Decimal:
    # Won and yen have no fractions, so their comma marks thousands.
    decimal = "." if re.search(r"(?i)[¥₩원]|krw", whole_cell or text) else None
    bare = text if isinstance(text, Numeral) else CURRENCY.sub("", text)
    return _money(parse_number(bare, decimal=decimal))


def _money(value: float) -> Decimal:
    if not 0 <= value <= MAX_PAY:
        text = _("%(value)s in the column %(column)s is not between 0 and %(limit)s.")
        raise BadValue(text % {"value": f"{value:g}", "column": "pay", "limit": f"{MAX_PAY:,}"})
    return Decimal(f"{value:.2f}")


def _usual(row: Row, name: str, remarks: list[str]) -> Decimal | None:
    cell = row["hourly pay"]
    if NOT_HOURLY.search(cell):
        text = _("%(name)s's pay is not by the hour, so it is not kept.")
        remarks.append(text % {"name": name})
        return None
    parts = split_list(re.sub(r"[,/] *(?=[£$€¥₩])", ";", cell), ";|\n")
    if isinstance(cell, Numeral) or (len(parts) < 2 and not CURRENCY.search(cell)):
        pay = row.number("hourly pay")
        return None if pay is None else _money(pay)
    rates = {_rate(part, cell) for part in parts if not is_blank(CURRENCY.sub("", part))}
    if len(rates) > 1:
        text = _("%(name)s has several rates of pay. Only the highest is kept.")
        remarks.append(text % {"name": name})
    return max(rates, default=None)
