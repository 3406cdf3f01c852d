"""Importing this declares the record's page."""

from mastery.views import document

__all__ = ["document"]
