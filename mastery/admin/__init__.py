"""For admins. Teachers work on a course's and a class's own pages."""

from mastery.admin import classes, courses, lti
