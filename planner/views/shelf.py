"""Plans on the home page."""

from django.utils.translation import gettext_lazy as _

from handrail.pages.shelf import Shelf
from planner.workbench import planner

SHELF = Shelf(
    planner, losses=[_("Its share links stop working. Copies that others have made are kept.")]
)
