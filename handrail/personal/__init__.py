"""A person's data: what each workbench holds of it, exporting it, and erasing it."""

from handrail.personal.declaration import PersonalData, Refused, Rows, successor_for
