"""`{% load rota %}`: names for handles, and the wording that pages share with replies."""

from collections.abc import Mapping
from datetime import date

from django import template

from handrail.files import ENCODINGS
from rota.engine.entities import WEEKDAYS
from rota.engine.wording import date_name, every, number, weekday
from rota.formats import wording
from rota.services import time_off

register = template.Library()
register.filter("named", wording.named)
register.filter("period", wording.period)
register.filter("times", wording.times)
register.filter("figure", number)
register.filter("weekday", weekday)
register.filter("when", time_off.when)


@register.filter
def day(value: date | str) -> str:
    return date_name(date.fromisoformat(str(value)))


@register.filter
def at(mapping: Mapping[object, object], key: object) -> object:
    return mapping.get(key)


@register.simple_tag
def encodings() -> list[tuple[str, str]]:
    return list(ENCODINGS.items())


@register.simple_tag
def week_starts() -> list[tuple[str, str]]:
    return [(day, every(day)) for day in WEEKDAYS]
