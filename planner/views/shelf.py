"""Plans on the home page."""

from django.utils.translation import gettext_lazy as _

from handrail.pages.shelf import Shelf
from planner.workbench import planner

SHELF = Shelf(
    planner, losses=[_("Links that you have shared hold their own copy, and keep working.")]
)
