"""Telling open pages of changes, through the database, so that every set-up does it alike."""
