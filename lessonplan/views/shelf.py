"""Lesson plans on the home page."""

from django.utils.translation import gettext_lazy as _

from handrail.pages.shelf import Shelf
from lessonplan.workbench import lessonplan

SHELF = Shelf(
    lessonplan,
    losses=[_("Its comments, and its exported files on this site. Copies of it stay.")],
)
