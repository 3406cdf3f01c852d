"""A person's data: what each workbench holds of it, exporting it, and erasing it."""

from handrail.personal.declaration import Holdings, Refused, Rows, heir_for

__all__ = ["Holdings", "Refused", "Rows", "heir_for"]
