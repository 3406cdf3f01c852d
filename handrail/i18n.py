"""Translation for engines and formats, which may not import Django.

Messages stay in English until the site plugs in Django's translator, which it does as it starts.
"""

import sys
from collections.abc import Callable
from gettext import NullTranslations, translation
from pathlib import Path
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


_translator: Translator = NullTranslations()
_language: Callable[[], str | None] = str


def use(translator: Translator, language: Callable[[], str | None] = str) -> None:
    global _translator, _language
    _translator, _language = translator, language


def language() -> str:
    return _language() or "en"


def use_catalogues(language: str) -> None:
    """For a process with no Django: translate by the catalogues of the packages it has imported."""
    chain = NullTranslations()
    for name, module in list(sys.modules.items()):
        for folder in () if "." in name else getattr(module, "__path__", ()):
            locale = Path(folder, "locale")
            if locale.is_dir():
                chain.add_fallback(translation("django", locale, [language], fallback=True))
    use(chain)


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translator.ngettext(singular, plural, count)


def gettext_noop(message: str) -> str:
    """Mark a constant for the catalogue. Pass it through `gettext` where it is shown."""
    return message
