"""The wording of results."""
