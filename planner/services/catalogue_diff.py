"""How two states of a catalogue differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from django.db.models import ForeignObjectRel, Model
from django.utils.translation import gettext as _

from planner import models
from planner.engine.catalogue import Catalogue, Course, Degree, Track
from planner.services.catalogues import SETTINGS

WORDING = {"title", "name", "requires_text"}


@dataclass(frozen=True)
class Change:
    kind: str
    """course, track, degree or setting."""
    code: str
    what: str
    """added, removed or changed."""
    parts: tuple[str, ...] = ()
    values: Mapping[str, str] = field(default_factory=dict)
    """The old and the new value of each part that is a number or a text."""

    @property
    def may_break(self) -> bool:
        return self.what != "added" and not (self.parts and set(self.parts) <= WORDING)

    def __str__(self) -> str:
        """In the labels of the admin pages."""
        if self.kind == "setting":
            return _("Changed: setting %s") % _label(models.Catalogue, self.code)
        model = {"course": models.Course, "track": models.Track, "degree": models.Degree}[self.kind]
        what = {"added": _("Added"), "removed": _("Removed"), "changed": _("Changed")}[self.what]
        parts = ", ".join(_label(model, name) + self.values.get(name, "") for name in self.parts)
        return f"{what}: {model._meta.verbose_name} {self.code}" + (f" ({parts})" if parts else "")


def _label(model: type[Model], name: str) -> str:
    field = model._meta.get_field(name)
    if isinstance(field, ForeignObjectRel):
        return str(field.related_model._meta.verbose_name_plural)
    return str(getattr(field, "verbose_name", name))


def changes(before: Catalogue, after: Catalogue) -> list[Change]:
    return [
        *(
            Change("setting", name, "changed")
            for name in SETTINGS
            if getattr(before, name) != getattr(after, name)
        ),
        *_of("course", before.courses, after.courses),
        *_of("track", before.tracks, after.tracks),
        *_of("degree", before.degrees, after.degrees),
    ]


def _of(
    kind: str,
    before: Mapping[str, Course | Track | Degree],
    after: Mapping[str, Course | Track | Degree],
) -> list[Change]:
    found = [Change(kind, code, "removed") for code in before if code not in after]
    for code, new in after.items():
        if (old := before.get(code)) is None:
            found.append(Change(kind, code, "added"))
        elif old != new:
            pairs = {f.name: (getattr(old, f.name), getattr(new, f.name)) for f in fields(new)}
            pairs = {name: (a, b) for name, (a, b) in pairs.items() if a != b}
            values = {
                n: f": {a} → {b}" for n, (a, b) in pairs.items() if isinstance(b, str | int | float)
            }
            found.append(Change(kind, code, "changed", tuple(pairs), values))
    return found
