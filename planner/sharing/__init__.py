"""Copying a plan: exactly, from what the site has stored, or step by step from an old link."""
