"""Files in the teacher's words."""

import re
from pathlib import PurePosixPath

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from lessonplan.engine.text import clean
from lessonplan.formats.archive import MAX_MEGABYTES
from lessonplan.formats.errors import Code, UnusableFile
from lessonplan.models import labels

BUILT_IN = _("Built-in form")
FIELDS: dict[str, StrOrPromise] = {**labels.FIELDS, **labels.STAGES, **labels.SECTIONS}
PARTS: dict[str, StrOrPromise] = {
    **labels.FIELDS,
    "materials": labels.SECTIONS["materials"],
    "levels": _("All three levels"),
}

_PROBLEMS: dict[Code, StrOrPromise] = {
    "empty": _("%(name)s is empty. Save it again, and upload the new file."),
    "too_large": _(
        "%(name)s is too large: the limit is %(most)d MB, and some dozens of pages. Remove large "
        "pictures and the pages that are not needed."
    ),
    "not_hangul": _("%(name)s is not an HWPX or HWP file. Save it as HWPX in Hancom Office."),
    "too_old": _("%(name)s is in an older Hangul format. Save it as HWPX in Hancom Office."),
    "damaged": _("%(name)s is damaged. Open it in Hancom Office, and save it under a new name."),
    "protected": _(
        "%(name)s has a password, or is protected for distribution. Remove the protection in "
        "Hancom Office, and save it again."
    ),
    "not_a_form": _(
        "%(name)s does not look like a lesson plan form: it has no table of activities, and too "
        "few boxes such as objectives or topic. Check that it is the right file."
    ),
    "no_plans": _(
        "No filled lesson plan was found in %(name)s. If it is a blank form, upload it under "
        "School forms."
    ),
}


def problem(error: UnusableFile, name: str) -> str:
    return str(_PROBLEMS[error.code]) % {"name": name, "most": MAX_MEGABYTES}


def file_name(text: str) -> str:
    """Composed, and without what Windows refuses in a name. It fits any file system's 255 bytes."""
    return " ".join(re.sub(r'[\\/:*?"<>|]', "-", clean(text)).split())[:70].strip(". ")


def stem(name: str) -> str:
    return file_name(PurePosixPath(name).stem)
