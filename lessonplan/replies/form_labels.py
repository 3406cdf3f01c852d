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
