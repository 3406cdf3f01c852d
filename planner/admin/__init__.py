"""The registrar's pages. Everything is typed as plain text."""

from planner.admin import advising, editions, entries
