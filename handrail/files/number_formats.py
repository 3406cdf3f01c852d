"""A stored number as its cell shows it, by the cell's number format (ECMA-376, 18.8.31)."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
DIGITS = re.compile(
    r"(?P<whole>[#0?,]*[#0?]|(?=\.[#0?]))(?:\.(?P<places>[#0?]*))?(?:[Ee][+-](?P<power>0+))?"
)
FRACTION = re.compile(r"(?P<whole>[#0]+ )?[#0?]+/(?P<under>[#?]+|[1-9]\d*)")


def show(value: float, number_format: str) -> str:
    """Such as 25%, 007, $1,200.50 or 1 1/2. A format that is not understood shows the number."""
    general = f"{value:.15g}"
    # Literals may hold any character, so they are masked while the format is taken apart.
    masked = LITERAL.sub(lambda found: "_" * len(found[0]), number_format)
    first, *others = re.finditer(r"[^;]+|^", masked)
    signed = value < 0 and bool(others)
    section = others[0] if signed else first
    number = abs(Decimal(general)) * 100 ** section[0].count("%")
    if found := FRACTION.search(masked, *section.span()):
        digits = _fraction(Fraction(number), found)
    elif found := DIGITS.search(masked, *section.span()):
        digits = _decimal(number, found)
    else:
        return general
    before = number_format[section.start() : found.start()]
    after = number_format[found.end() : section.end()]
    if re.search(r"[#0?,]|\[[<>=]", masked[found.end() : section.end()]) or "[<" in before:
        return general
    text = (_literals(before) + digits + _literals(after)).strip()
    # Where only a colour tells a negative number, the text needs the sign.
    return text if value >= 0 or (signed and re.search("[-(−]", text)) else f"-{text}"


def _literals(text: str) -> str:
    return LITERAL.sub(lambda found: found[1] or found[2] or found[3] or "", text)


def _decimal(number: Decimal, pattern: re.Match[str]) -> str:
    places = pattern["places"] or ""
    with localcontext(rounding=ROUND_HALF_UP):
        if pattern["power"]:
            mantissa, power = f"{number:.{len(places)}E}".split("E")
            return f"{mantissa}E{int(power) if number else 0:+0{len(pattern['power']) + 1}}"
        grouping = "," if "," in pattern["whole"] else ""
        whole, _, decimals = f"{number:{grouping}.{len(places)}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(places.rfind("0") + 1, "0")
    return whole.zfill(pattern["whole"].count("0")) + (f".{decimals}" if decimals else "")


def _fraction(number: Fraction, pattern: re.Match[str]) -> str:
    if pattern["under"].isdigit():
        under = int(pattern["under"])
        over = int(number * under + Fraction(1, 2))
    else:
        over, under = number.limit_denominator(10 ** len(pattern["under"]) - 1).as_integer_ratio()
    if not pattern["whole"]:
        return f"{over}/{under}"
    whole, over = divmod(over, under)
    return f"{whole or ''} {over}/{under}".strip() if over else str(whole)
