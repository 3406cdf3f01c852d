"""The reasons for refusing a Hangul file. The page puts the file's name before the message."""

from handrail.files import UnusableFile
from handrail.i18n import gettext, gettext_noop

MAX_MEGABYTES = 24

EMPTY = gettext_noop("The file is empty. Save it again, and upload the new file.")
TOO_LARGE = gettext_noop(
    "The file is too large: the limit is %(most)d MB, and some dozens of pages. Remove large "
    "pictures and the pages that are not needed."
)
NOT_HANGUL = gettext_noop("This is not an HWPX or HWP file. Save it as HWPX in Hancom Office.")
TOO_OLD = gettext_noop("The file is in an older Hangul format. Save it as HWPX in Hancom Office.")
DAMAGED = gettext_noop(
    "The file is damaged. Open it in Hancom Office, and save it under a new name."
)
PROTECTED = gettext_noop(
    "The file has a password, or is protected for distribution. Remove the protection in "
    "Hancom Office, and save it again."
)
NOT_A_FORM = gettext_noop(
    "This does not look like a lesson plan form: it has no table of activities, and too few "
    "boxes such as objectives or topic. Check that it is the right file."
)
SEVERAL_LESSONS = gettext_noop(
    "The form holds several lessons, and the others would be in every file that you export. "
    "Delete all but one in Hancom Office, and upload it again. To make plans of them, use Import "
    "plans."
)
NO_PLANS = gettext_noop(
    "No filled lesson plan was found. If the file is a blank form, upload it under School forms."
)


def unusable(reason: str) -> UnusableFile:
    return UnusableFile(gettext(reason) % {"most": MAX_MEGABYTES})
