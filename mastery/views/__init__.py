"""Importing this declares the record's page."""

from mastery.views import document
