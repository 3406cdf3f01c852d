"""Translation for engines and formats, which may not import Django.

Messages stay in English until the site plugs in Django's translator, which it does as it starts.
"""

from gettext import NullTranslations
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


_translator: Translator = NullTranslations()


def use(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translator.ngettext(singular, plural, count)


def gettext_noop(message: str) -> str:
    """Mark a constant for the catalogue. Pass it through `gettext` where it is shown."""
    return message
