"""Korean text as it is stored, and as it is compared."""

import re
import unicodedata

_LINE_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
# Unicode counts the last two as letters, but people type them for the middle dot.
_NOT_A_WORD = re.compile(r"[\W_\u318d\u119e]+")


def clean(text: str) -> str:
    """Composed Hangul, one kind of line break, and no character that XML cannot hold.

    NFC and not NFKC, which would turn Ⅰ into I and ① into 1.
    """
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", _LINE_BREAKS.sub("\n", text)))


def fold(text: str) -> str:
    """The text for comparison: normalised, in lower case, with no spaces or punctuation."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text)).casefold()


def file_name(text: str) -> str:
    """The text as a name that Windows accepts, and that fits any file system's 255 bytes."""
    return " ".join(re.sub(r'[\\/:*?"<>|]', "-", clean(text)).split())[:70].strip(". ")
