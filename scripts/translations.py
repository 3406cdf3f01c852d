"""Bring the Korean catalogues up to date with the source, and compile them.

    uv run python -m scripts.translations [PACKAGE…]

It lists the messages that have no Korean yet. Write those in the .po files and run it again.
"""

import io
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("handrail", "lessonplan", "mastery", "planner", "rota")
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    **{f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")},
    "gettext_noop": None,
}
HEADER = """msgid ""
msgstr ""
"Language: ko\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"
"Project-Id-Version: handrail\\n"
"POT-Creation-Date: 2026-12-25 00:00+0000\\n"
"PO-Revision-Date: 2026-12-25 00:00+0000\\n"

"""


@dataclass(frozen=True)
class Translated:
    """A package with a catalogue. A template that is in no app's folder is `handrail`'s."""

    package: str

    @property
    def po(self) -> Path:
        return ROOT / self.package / "locale" / "ko" / "LC_MESSAGES" / "django.po"

    def sources(self) -> Iterator[Path]:
        yield from sorted((ROOT / self.package).rglob("*.py"))
        for path in sorted((ROOT / "templates").rglob("*.*")):
            folders = path.relative_to(ROOT / "templates").parts
            owner = next((f for f in folders if f in PACKAGES), "handrail")
            if owner == self.package:
                yield path

    def catalogue(self) -> Catalog:
        """Every message that the source has now, with whatever Korean there is for it."""
        known = read_po(io.StringIO(self.po.read_text() if self.po.exists() else HEADER))
        current = read_po(io.StringIO(HEADER))
        for path in self.sources():
            for id, context in _messages(path):
                old = known.get(id, context)
                where = [(str(path.relative_to(ROOT)), 0)]
                current.add(id, old.string if old else None, where, context=context)
        return current


TRANSLATED = [Translated(package) for package in PACKAGES]


def _messages(path: Path) -> Iterator[tuple[str | tuple[str, ...], str | None]]:
    text = path.read_text()
    if path.suffix != ".py":
        # What comes back is Python only in part, and its indentation means nothing.
        text = "\n".join(line.strip() for line in templatize(text).splitlines())
    for _line, id, _comments, context in extract("python", io.BytesIO(text.encode()), KEYWORDS):
        yield id, context


def lacking(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and not "".join(each.string or "")]


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main() -> int:
    missing = 0
    for each in [Translated(name) for name in sys.argv[1:]] or TRANSLATED:
        catalogue, body = each.catalogue(), io.BytesIO()
        write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
        each.po.parent.mkdir(parents=True, exist_ok=True)
        each.po.write_text(HEADER + body.getvalue().decode().rstrip() + "\n")
        each.po.with_suffix(".mo").write_bytes(compiled(catalogue))
        for message in lacking(catalogue):
            print(f"{each.package}: no Korean for {message.id!r}")
            missing += 1
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
