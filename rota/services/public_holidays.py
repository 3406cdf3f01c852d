"""Public holidays, from the `holidays` library. A region is a code such as KR or GB-SCT."""

import re
from datetime import date, timedelta
from functools import cache

from django.utils.translation import get_language

from rota.engine.entities import Period, Premiums
from rota.state import RotaState


@cache
def regions() -> dict[str, str]:
    """Each code, with its name in English."""
    import holidays  # Slow to import, and most rotas never need it.
    from holidays.registry import COUNTRIES

    found = {}
    for class_name, code, *_aliases in COUNTRIES.values():
        found[code] = country = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", class_name)
        calendar = getattr(holidays, class_name)
        names = {part: name for name, part in reversed(calendar.subdivisions_aliases.items())}
        for part in calendar.subdivisions:
            found[f"{code}-{part}"] = f"{country}: {names.get(part, part)}"
    return found


def around(state: RotaState, period: Period) -> dict[date, str]:
    """Those of the rota's region, from a week before the period to a week after it."""
    margin = timedelta(days=7)
    return _between(state.holiday_region, period.start - margin, period.following().start + margin)


def premiums_for(state: RotaState, period: Period) -> Premiums:
    """With the dates written out, so that a receipt does not depend on the library's version."""
    if not state.holiday_region:
        return state.premiums
    days = sorted({*state.premiums.holidays, *around(state, period)})
    return state.premiums.model_copy(update={"holidays": tuple(days)})


def _between(region: str | None, first: date, last: date) -> dict[date, str]:
    """With their names, in the reader's language where the library has it."""
    years = range(first.year, last.year + 1) if region else ()
    named = (each for year in years for each in _of_year(region, year, get_language()).items())
    return {day: name for day, name in sorted(named) if first <= day <= last}


@cache
def _of_year(region: str, year: int, language: str | None) -> dict[date, str]:
    from holidays import country_holidays

    country, _dash, part = region.partition("-")
    spoken = "ko" if language == "ko" and country == "KR" else "en_US"
    return dict(country_holidays(country, part or None, years=year, language=spoken))
