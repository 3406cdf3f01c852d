"""Numbers and units as people type them. Pint only converts: it misreads 1,5 and −5."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import Any

MAX_UNITS_LENGTH = 200
CURRENCIES = "$€£¥₩₹₽₺₪"
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ]+")
_VULGAR_FRACTION = re.compile("(?<=\\d)(?=[¼-¾⅐-⅞])|(?<=\\d)(?=[⁰¹²³⁴-⁹]+[⁄/][₀-₉])")
_DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|[.,]?\d[\d.,]*"
_POWER = r"\(?(?P<power>[-+]?\d{1,3})(?![\d.,]?\d)\)?"
_TIMES_TEN = r"(?:[eE] ?|[xX×*·⋅] ?10 ?(?:\^|\*\*) ?)"
_UNIT_AFTER = rf" ?(?P<unit>(?:[^\W\d]|[°%{CURRENCIES}]).*)?"
_MIXED = re.compile(rf"(?P<whole>\d+) (?P<above>\d+) ?/ ?(?P<below>\d+){_UNIT_AFTER}")
_FRACTION = re.compile(rf"(?P<above>{_DIGITS}) ?/ ?(?P<below>{_DIGITS}){_UNIT_AFTER}")
_TEN_TO_THE = re.compile(rf"10 ?(?:\^|\*\*) ?{_POWER}{_UNIT_AFTER}")
_DECIMAL = re.compile(rf"(?P<digits>{_DIGITS})(?: ?{_TIMES_TEN}{_POWER})?{_UNIT_AFTER}")
_UNIT = re.compile(r"(?:(?:[^\W\d]|[°%])++(?:\^-?\d|\d)?[ */]{0,3}){1,6}")


def read_quantity(text: str, decimal_comma: bool = False) -> tuple[Decimal, str] | None:
    """The number and its unit, or None if the text is no such thing. A currency may come first.

    A lone comma is a decimal mark, unless it sets off thousands as in 1,500. With `decimal_comma`
    it always is.
    """
    start = re.match(rf"([-+]?) ?(?:([{CURRENCIES}]) ?([-+]?))?(.*)", _tidy(text))
    if not start or (start[1] and start[3]):
        return None
    try:
        number, unit = _unsigned(start[4], decimal_comma)
    except (ArithmeticError, ValueError):
        return None
    if start[2] and unit:
        return None
    return number.copy_negate() if "-" in (start[1], start[3]) else number, start[2] or unit


def has_decimal_comma(text: str) -> bool:
    """Whether some number in the text has a comma that cannot set off thousands."""
    return bool(re.search(r"(?<![\d.,(\[])(?:\d+,(?:\d\d?|\d{4,})|0,\d+)(?![\d)\]]|,\d)", text))


def spell_out(text: str) -> str:
    """NFKC, but 10² becomes 10^2 and 1½ becomes 1 1/2, where NFKC alone joins their digits."""
    text = _VULGAR_FRACTION.sub(" ", text)
    text = re.sub(rf"{_SUPERSCRIPT.pattern}+(?![⁄/][₀-₉])", r"^\g<0>", text)
    text = re.sub(r"(?<=\d)(?=[₀-₉])", "_", text)
    return unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-")


def _unsigned(text: str, decimal_comma: bool) -> tuple[Decimal, str]:
    if (found := _MIXED.fullmatch(text)) and int(found["above"]) < int(found["below"]):
        number = _rounded(int(found["whole"]) + Decimal(found["above"]) / int(found["below"]))
    elif found := _FRACTION.fullmatch(text):
        above, below = (Decimal(_digits(found[e], decimal_comma)) for e in ("above", "below"))
        number = _rounded(above / below)
    elif found := _TEN_TO_THE.fullmatch(text):
        number = Decimal(f"1e{found['power']}")
    elif found := _DECIMAL.fullmatch(text):
        number = Decimal(f"{_digits(found['digits'], decimal_comma)}e{found['power'] or 0}")
    else:
        raise ValueError(text)
    return number, found["unit"] or ""


def _rounded(number: Decimal | float) -> Decimal:
    return Decimal(f"{number:.12g}")


def _tidy(text: str) -> str:
    return " ".join(re.sub("[–—‐]", "-", spell_out(text)).replace("’", "'").split())


def _digits(text: str, decimal_comma: bool) -> str:
    text = re.sub("[ ']", "", text)
    if decimal_comma and re.fullmatch(r"\d+,\d+", text):
        return text.replace(",", ".")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?|[1-9]\d?(,\d\d)+,\d{3}(\.\d*)?", text):
        return text.replace(",", "")
    if re.fullmatch(r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", text):
        return text.replace(".", "").replace(",", ".")
    return text.replace(",", ".")


def is_unit(unit: str) -> bool:
    """Whether it is one that `convert` knows."""
    return _by_pint(Decimal(1), _spelled(unit), _spelled(unit)) is not None


def convert(number: Decimal, given: str, wanted: str) -> Decimal | None:
    """None if `given` is not a unit of the same kind as `wanted`."""
    given, wanted = _spelled(given), _spelled(wanted)
    return number if given == wanted else _by_pint(number, given, wanted)


def _by_pint(number: Decimal, given: str, wanted: str) -> Decimal | None:
    if not (_UNIT.fullmatch(given) and _UNIT.fullmatch(wanted)):
        return None
    if len(given + wanted) > MAX_UNITS_LENGTH:  # Pint's time grows with the square of a name.
        return None
    try:
        converted = _registry().Quantity(float(number), given).to(wanted).magnitude
    except Exception:  # Pint's parser raises errors of many unrelated classes.
        return None
    return _rounded(converted)


def _spelled(unit: str) -> str:
    unit = re.sub(r"[·⋅×.]|(?<=\w)-(?=[^\W\d])", "*", _tidy(unit).rstrip("."))
    unit = re.sub(r"\b([kM]?N) ?(mm|cm|m)\b", r"\1*\2", unit)
    unit = re.sub(r"(?<=[a-z])([23])\b", r"^\1", unit)
    return re.sub(r"° ?([CF])", r"deg\1", unit).replace("°", "degree")


@cache
def _registry() -> Any:
    import pint  # It takes a good part of a second, and most answers never need it.

    return pint.UnitRegistry()
