"""Pages, downloads and forms. Importing this package declares the plan's page."""

from lessonplan.views import document
