"""A served question as the fields of a form. It is given nothing that holds a key."""

import re
from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from mastery.engine import markup
from mastery.engine.presentation import Variant, VariantGap, VariantOption

_TAG_OR_GAP = re.compile(r'<(?:[^>"]|"[^"]*")*>|\[\[(\d{1,3})\]\]')


def html(text: str) -> SafeString:
    return mark_safe(markup.render(text))


def inline(text: str) -> SafeString:
    return mark_safe(markup.render_inline(text))


@dataclass(frozen=True)
class Option:
    id: str
    html: SafeString
    plain: str


@dataclass(frozen=True)
class Fields:
    served: Variant

    @property
    def options(self) -> list[Option]:
        return [_option(each) for each in self.served.options]

    @property
    def prompts(self) -> list[SafeString]:
        return [inline(each) for each in self.served.prompts]

    @property
    def needs_legend(self) -> bool:
        """A menu cannot show maths or a picture, so such options are listed beside it."""
        return any("<math" in each.html or "<img" in each.html for each in self.options)

    @property
    def stem(self) -> SafeString:
        gaps = {str(n + 1): _gap(n, gap) for n, gap in enumerate(self.served.gaps)}
        page = _TAG_OR_GAP.sub(lambda found: gaps.pop(found[1], found[0]), html(self.served.stem))
        # A gap inside maths or a link has no place in the text, and goes after it.
        return mark_safe(page + "".join(gaps.values()))


def _option(shown: VariantOption) -> Option:
    letter = f"{shown.letter}. " if shown.letter else ""
    text = format_html("{}{}", letter, inline(shown.text))
    return Option(shown.id, text, letter + markup.plain(shown.text))


def _gap(index: int, gap: VariantGap) -> SafeString:
    label = _("Gap %(number)d") % {"number": index + 1}
    named = format_html('name="answer.{}" aria-label="{}" required', index, label)
    if not gap.options:
        return format_html('<input {} size="12" autocomplete="off"> {}', named, gap.unit)
    pairs = ((each.id, _option(each).plain) for each in gap.options)
    options = format_html_join("", '<option value="{}">{}</option>', pairs)
    return format_html('<select {}><option value=""></option>{}</select>', named, options)
