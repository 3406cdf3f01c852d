"""Telling which kind of catalogue some files hold, and reading them as one."""

from collections.abc import Sequence
from dataclasses import replace

from handrail.files import (
    Column,
    Problem,
    Sheet,
    Table,
    UnusableFile,
    find_table,
    has_table,
    read_sheets,
)
from handrail.i18n import gettext as _
from planner.engine.catalogue import Catalogue
from planner.engine.health import findings
from planner.formats import course_table, track_table
from planner.formats.analytics import is_analytics, read_analytics
from planner.formats.parsed import Files, ParsedCatalogue
from planner.formats.unsw import read_handbook


def read_catalogue(
    files: Files,
    base: Catalogue | None = None,
    calendar: tuple[str, ...] = (),
    encoding: str | None = None,
) -> ParsedCatalogue:
    """What the files hold. `base` is the stored catalogue that they will update, if any."""
    if not files:
        raise UnusableFile(_("There is no CSV, XLSX or JSON file to read. Check the folder."))
    if any(name.lower().endswith(".json") for name in files):
        if tables := [name for name in files if name.lower().endswith((".csv", ".tsv", ".xlsx"))]:
            sentence = _("%(tables)s cannot be read with JSON files: import it by itself.")
            raise UnusableFile(sentence % {"tables": tables[0]})
        return read_handbook(files, encoding)
    books = {name: read_sheets(data, name, encoding=encoding) for name, data in files.items()}
    encodings = {name: s.encoding for name, sheets in books.items() for s in sheets if s.encoding}
    for name, sheets in books.items():
        if curriculum := next(filter(is_analytics, sheets), None):
            if len(files) > 1:
                sentence = _("%(name)s is a whole curriculum: import it by itself.")
                raise UnusableFile(sentence % {"name": name})
            return replace(read_analytics(curriculum), encodings=encodings)
    return replace(_read_tables(list(books.values()), base, calendar), encodings=encodings)


def _read_tables(
    books: Sequence[list[Sheet]], base: Catalogue | None, calendar: tuple[str, ...]
) -> ParsedCatalogue:
    of_courses: list[Table] = []
    of_tracks: list[Table] = []
    for sheets in books:
        tracks = _tables(sheets, track_table.COLUMNS)
        rest = [sheet for sheet in sheets if sheet.name not in {table.name for table in tracks}]
        courses = _tables(rest, course_table.COLUMNS)
        of_tracks += tracks
        # With neither, let the search for the usual table say what is missing.
        of_courses += courses if courses or tracks else [find_table(sheets, course_table.COLUMNS)]

    reader = course_table.CourseTables(of_courses, base, calendar)
    read, problems = reader.read(), reader.problems
    listed, degrees = track_table.read_tracks(of_tracks, reader.codes, problems)
    read = replace(read, tracks={**read.tracks, **listed}, degrees=degrees)
    whole = replace(read, courses={**base.courses, **read.courses}) if base else read
    found = [
        f for f in findings(whole) if f.subject in read.courses or f.subject not in whole.courses
    ]
    # A track that nobody can finish is the gravest problem, so it comes first.
    first = [Problem(f.subject, f.text) for f in found if f.kind == "impossible_track"]
    problems += (
        Problem(reader.places.get(f.subject, f.subject), f.text)
        for f in found
        if f.kind != "impossible_track"
    )
    return ParsedCatalogue(read, (*first, *problems))


def _tables(sheets: Sequence[Sheet], columns: Sequence[Column]) -> list[Table]:
    """One from each sheet that has the columns. A text file may give several sheets."""
    named = (
        [s for s in sheets if s.name == name] for name in dict.fromkeys(s.name for s in sheets)
    )
    return [find_table(readings, columns) for readings in named if has_table(readings, columns)]
