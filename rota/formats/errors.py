"""Validation errors as sentences."""

from pydantic import ValidationError

FAULTS_SHOWN = 5


def first_faults(error: ValidationError) -> str:
    sentences = []
    for fault in error.errors()[:FAULTS_SHOWN]:
        where = ".".join(str(part)[:40] for part in fault["loc"])
        what = fault["msg"].removeprefix("Value error, ").rstrip(".")
        sentences.append(f"{where}: {what}." if where else f"{what}.")
    return " ".join(sentences)
