"""What the places and columns of a school's form are called."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from lessonplan.models import labels

BUILT_IN = _("Built-in form")
FIELDS: dict[str, StrOrPromise] = {**labels.FIELDS, **labels.STAGES, **labels.SECTIONS}
PARTS: dict[str, StrOrPromise] = {
    **labels.FIELDS,
    "materials": labels.SECTIONS["materials"],
    "levels": _("All three levels"),
}


def unplaced(values: list[dict[str, str]]) -> list[tuple[StrOrPromise, str]]:
    """The label and the text of each stored value for which a form had no box."""
    return [(FIELDS[value["field"]], value["text"]) for value in values]
