"""The site roles."""

from django.utils.translation import gettext_lazy as _

ADMIN = "admin"
ADVISER = "adviser"
ROLES = {
    "student": _("Student"),
    ADVISER: _("Adviser"),
    "manager": _("Manager"),
    "staff": _("Staff"),
    "teacher": _("Teacher"),
    ADMIN: _("Admin"),
}
