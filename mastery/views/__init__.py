"""Importing this declares the record's page, and what keeps pages current."""

from mastery.views import document, live
