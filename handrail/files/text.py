"""Reading a file, and turning its bytes into text."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import chardet

from handrail.files.problems import UnusableFile
from handrail.i18n import gettext as _

MAX_BYTES = 20 * 2**20

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European (Windows-1252)",
    "macintosh": "Western European (Mac)",
    "windows-1250": "Central European (Windows-1250)",
    "iso-8859-2": "Central European (ISO-8859-2)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1254": "Türkçe (Windows-1254)",
    "windows-1253": "Ελληνικά (Windows-1253)",
    "windows-1251": "Кириллица (Windows-1251)",
    "koi8-r": "Кириллица (KOI8-R)",
    "windows-1255": "עברית (Windows-1255)",
    "windows-1256": "العربية (Windows-1256)",
    "windows-1258": "Tiếng Việt (Windows-1258)",
    "cp874": "ไทย (Windows-874)",
    "cp949": "한국어 (CP949)",
    "cp932": "日本語 (Shift JIS)",
    "gb18030": "简体中文 (GB18030)",
    "big5": "繁體中文 (Big5)",
}
"""What a preview offers in place of the detected encoding. Commands take any that Python has."""
DETECTED = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "cp866", "euc-jp")
"""Left to choose among all that it knows, chardet gives short files to rare code pages."""

CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufeff]")
ESCAPES = re.compile(r"(?i)(?P<sound>\\\\|\\ud[89ab]..\\ud[c-f]..)|\\u0000|\\ud[89a-f]..")


def read_bytes(path: Path, *, limit: int = MAX_BYTES) -> bytes:
    """The file's contents, or `UnusableFile` if it is missing, unreadable or over the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UnusableFile(
            _("%(path)s cannot be read: %(cause)s.") % {"path": path, "cause": error.strerror}
        ) from error
    check_size(data, path.name, limit)
    return data


def check_size(data: bytes, name: str, limit: int = MAX_BYTES) -> None:
    if len(data) > limit:
        message = _("%(name)s is larger than %(size)s MB: split it into parts.")
        raise UnusableFile(message % {"name": name, "size": f"{limit / 2**20:g}"})


def detect_encoding(data: bytes, name: str) -> str:
    """The likeliest encoding. A preview shows it, since a short file can fit several."""
    encoding = chardet.detect(
        data, include_encodings=DETECTED, prefer_superset=False, max_bytes=MAX_BYTES
    )["encoding"]
    if encoding is None:
        raise UnusableFile(_("%(name)s is not text: save it as UTF-8 text.") % {"name": name})
    return encoding


def decode(data: bytes, name: str = "The file", *, encoding: str | None = None) -> str:
    """The text, in NFC, with `\\n` line ends and no control characters or byte-order mark."""
    encoding = encoding or detect_encoding(data, name)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        message = _("There is no encoding called %(encoding)s.")
        raise UnusableFile(message % {"encoding": encoding}) from error
    except UnicodeError as error:
        message = _("%(name)s is not valid %(encoding)s text: choose another encoding.")
        raise UnusableFile(message % {"name": name, "encoding": encoding}) from error
    return unicodedata.normalize("NFC", re.sub(r"\r\r?\n|\r", "\n", CONTROLS.sub("", text)))


def parse_json(text: str) -> Any:
    """As `json.loads`, but what no database can store, such as half an emoji, becomes U+FFFD."""
    return json.loads(ESCAPES.sub(lambda found: found["sound"] or "\ufffd", text))
