"""Loading a catalogue's rows as the engine's catalogue, and storing one as rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, OuterRef, Subquery
from django.utils.translation import gettext as _

from handrail.actions import Viewer
from planner import models
from planner.engine import rules
from planner.engine.catalogue import (
    Catalogue,
    Course,
    Degree,
    Group,
    Maximum,
    Meeting,
    TermDates,
    Track,
    Years,
)
from planner.engine.credits import exact
from planner.engine.grades import Grade
from planner.state import PlanState

T = TypeVar("T")
Values = dict[str, Any]

SETTINGS = (
    *("calendar", "credit_cap", "term_count", "filler_credits", "use_equivalents"),
    *("summer", "summer_cap", "overload_credits"),
    *("grades", "pass_mark", "retake_policy", "residency", "standing_credits", "term_dates"),
)
PARTS: dict[str, type] = {"groups": Group, "maximums": Maximum, "meetings": Meeting, "years": Years}


def editions(viewer: Viewer[PlanState]) -> list[models.Catalogue]:
    """The site's catalogues. They are few, so one query serves a whole call or page."""
    return viewer.cached(_all_editions)


def _all_editions(viewer: Viewer[PlanState]) -> list[models.Catalogue]:
    return list(models.Catalogue.objects.all())


def edition_of(viewer: Viewer[PlanState]) -> models.Catalogue | None:
    """The plan's own catalogue. A plan that has chosen none uses the site's only usual one."""
    chosen = viewer.state.catalogue
    found = [e for e in editions(viewer) if (e.pk == chosen if chosen else not e.only_if_chosen)]
    return found[0] if len(found) == 1 else None


def other_editions(viewer: Viewer[PlanState]) -> list[models.Catalogue]:
    own = edition_of(viewer)
    return [each for each in editions(viewer) if each != own]


def ever_named(label: str) -> list[models.Catalogue]:
    """The catalogues that have or once had this name and edition, the oldest first."""
    rows = models.Catalogue.objects.order_by("pk")
    return [each for each in rows if label == str(each) or label in each.former_names]


def renamed(name: str, edition: str, courses: Collection[str]) -> models.Catalogue | None:
    """The catalogue that once had this name, if none has it now and it has most of the courses."""
    if models.Catalogue.objects.filter(name=name, edition=edition).exists():
        return None
    for each in reversed(ever_named(f"{name} {edition}".strip())):
        held = set(each.courses.values_list("code", flat=True))
        if 2 * len(held.intersection(courses)) >= min(len(held), len(courses)):
            return each
    return None


def mended(edition: models.Catalogue) -> dict[str, str]:
    """Each course whose rule a registrar wrote, with the published text that it stands for."""
    rows = edition.courses.exclude(mended_text=None).values_list("code", "mended_text")
    return {code: text or "" for code, text in rows}


@transaction.atomic
def copy(source: models.Catalogue, edition: str) -> models.Catalogue:
    """A new edition with the same entries, whose mended rules stay mended."""
    row = store(load(source), name=source.name, edition=edition, quarters=source.quarters)
    original = source.courses.filter(code=OuterRef("code")).values("mended_text")
    row.courses.update(mended_text=Subquery(original))
    return row


def load(edition: models.Catalogue) -> Catalogue:
    """The engine's catalogue. Each process reads the rows once for each revision."""
    return _load(edition, edition.revision)


@lru_cache(maxsize=4)
def _load(edition: models.Catalogue, revision: UUID) -> Catalogue:
    return build(snapshot(edition))


def snapshot(edition: models.Catalogue) -> Values:
    """The rows as they are now, as values that JSON can hold."""
    return {
        "name": str(edition),
        **{name: getattr(edition, name) for name in SETTINGS},
        "courses": list(edition.courses.order_by("pk").values()),
        "tracks": _with_parts(edition, "track", edition.tracks.order_by("pk").values()),
        "degrees": _with_parts(edition, "degree", edition.degrees.order_by("pk").values()),
    }


def _with_parts(edition: models.Catalogue, owner: str, rows: Iterable[Any]) -> list[Values]:
    parts: dict[tuple[str, int], list[Values]] = defaultdict(list)
    mine = {f"{owner}__catalogue": edition}
    for name, found in (("groups", models.Group.objects), ("maximums", models.Maximum.objects)):
        for part in map(dict[str, Any], found.filter(**mine).values()):
            parts[name, part[f"{owner}_id"]].append(part)
    return [row | {n: parts[n, row["id"]] for n in ("groups", "maximums")} for row in rows]


def build(values: Values) -> Catalogue:
    """The engine's catalogue, from a snapshot."""
    return Catalogue(
        name=values["name"],
        courses={row["code"]: _entry(Course, row) for row in values["courses"]},
        tracks={row["code"]: _entry(Track, row) for row in values["tracks"]},
        degrees={row["code"]: _entry(Degree, row) for row in values["degrees"]},
        **{name: _value(name, values[name]) for name in SETTINGS if name in values},
    )


def _entry(kind: type[T], row: Values) -> T:
    """The engine's types and the models name their fields alike."""
    names = kind.__annotations__.keys() & row.keys()
    return kind(**{name: _value(name, row[name]) for name in names})


def _value(name: str, value: Any) -> Any:
    if row := {"grades": Grade, "term_dates": TermDates}.get(name):
        return tuple(row(*item) for item in value)
    if name in PARTS:
        return tuple(_entry(PARTS[name], part) for part in value)
    if name == "requires":
        return rules.from_json(value)
    if isinstance(value, list):
        return tuple(_value("", item) for item in value)
    return exact(value) if isinstance(value, float) else value


def _columns(entry: Course | Track | Degree | Group | Maximum) -> Values:
    values = {field.name: getattr(entry, field.name) for field in fields(entry)}
    if "requires" in values:
        values["requires"] = rules.to_json(values["requires"])
    for name in values.keys() & {"meetings", "years"}:
        values[name] = list(map(asdict, values[name]))
    return {name: value for name, value in values.items() if name not in ("groups", "maximums")}


@transaction.atomic
def store(
    catalogue: Catalogue, *, name: str = "", edition: str = "", quarters: bool = False
) -> models.Catalogue:
    """Add a catalogue, or update the entries of the one with this name and edition.

    What only the stored one has is kept, and so are its calendar and caps: they may be a
    registrar's own work.
    """
    name = name or catalogue.name
    settings = {setting: getattr(catalogue, setting) for setting in SETTINGS}
    settings |= {"calendar": list(catalogue.calendar), "quarters": quarters}
    draft = models.Catalogue(name=name, edition=edition, **settings)
    _check(draft, "name", "edition", "credit_cap", "term_count", "summer")
    locked = models.Catalogue.objects.select_for_update()
    row, _made = locked.get_or_create(name=name, edition=edition, defaults=settings)
    _store_courses(row, catalogue.courses.values())
    for track in catalogue.tracks.values():
        _store_award(models.Track, row, track)
    for degree in catalogue.degrees.values():
        _store_award(models.Degree, row, degree)
    row.save(update_fields=["revision"])
    return row


def _store_courses(edition: models.Catalogue, courses: Iterable[Course]) -> None:
    rows = [models.Course(catalogue=edition, **_columns(course)) for course in courses]
    for row in rows:
        _check(row, "code", "title", "credits")
    models.Course.objects.bulk_create(
        rows,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["catalogue", "code"],
        update_fields=[field.name for field in fields(Course) if field.name != "code"],
    )


def _store_award(
    model: type[models.Track | models.Degree], edition: models.Catalogue, award: Track | Degree
) -> None:
    columns = _columns(award)
    if columns.get("max_shared_credits", 0) is None:
        del columns["max_shared_credits"]  # No file gives it, so it is the registrar's own.
    _check(model(**columns), "code", "name", "kind", "credits")
    row, new = model.objects.update_or_create(catalogue=edition, code=award.code, defaults=columns)
    if not new:
        row.groups.all().delete()
        row.maximums.all().delete()
    owner = {str(model._meta.model_name): row}
    groups = [models.Group(**owner, **_columns(group)) for group in award.groups]
    maximums = [models.Maximum(**owner, **_columns(maximum)) for maximum in award.maximums]
    for part in (*groups, *maximums):
        _check(part, "title", "credits")
    models.Group.objects.bulk_create(groups)
    models.Maximum.objects.bulk_create(maximums)


def _check(row: Model, *fields: str) -> None:
    """Name what the database would refuse. SQLite alone would let an overlong text through."""
    try:
        row.clean_fields(exclude={field.name for field in row._meta.fields} - set(fields))
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        words = {"field": field, "entry": str(row)[:80], "problem": messages[0]}
        raise ValidationError(_("The %(field)s of “%(entry)s”: %(problem)s") % words) from None
