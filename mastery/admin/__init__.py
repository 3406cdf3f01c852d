"""What an admin does with courses and classes. Teachers write a course on its own pages."""

from handrail.accounts.roles import let_edit
from mastery.admin import classes, courses, lti
from mastery.models import Classroom

let_edit("teacher", Classroom)
