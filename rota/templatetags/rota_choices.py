"""What the forms' lists offer, as values and labels."""

from django import template

from handrail.files import ENCODINGS
from rota.engine.entities import WEEKDAYS
from rota.engine.wording import every

register = template.Library()


@register.simple_tag
def encodings() -> list[tuple[str, str]]:
    return list(ENCODINGS.items())


@register.simple_tag
def week_starts() -> list[tuple[str, str]]:
    return [(day, every(day)) for day in WEEKDAYS]
