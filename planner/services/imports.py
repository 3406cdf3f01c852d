"""Importing a catalogue: reading it beside what is stored, trying it, and saving it."""

from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.files import Problem, UnusableFile
from handrail.transports.uploads import read_upload
from planner import models
from planner.formats.importing import read_catalogue
from planner.formats.parsed import Files, ParsedCatalogue
from planner.formats.requisites import parse_requisites
from planner.services import catalogues, unread


class Target(BaseModel):
    """Which catalogue the files are for, and the settings that they cannot give."""

    name: str = ""
    edition: str = ""
    calendar: list[str] = []
    term_count: int | None = None
    credit_cap: int | None = None
    encoding: str | None = None

    @property
    def settings(self) -> dict[str, object]:
        given = self.model_dump(exclude={"name", "edition", "encoding"})
        return {name: value for name, value in given.items() if value}


@dataclass(frozen=True)
class Import:
    parsed: ParsedCatalogue
    target: Target
    stored: models.Catalogue | None
    outdated: tuple[str, ...] = ()
    """The courses whose mended rule is replaced, since their published text has changed."""

    @transaction.atomic
    def save(self) -> models.Catalogue:
        parsed, target = self.parsed, self.target
        try:
            row = catalogues.store(
                parsed.catalogue, name=target.name, edition=target.edition, quarters=parsed.quarters
            )
            for name, value in target.settings.items():
                setattr(row, name, value)
            row.clean_fields()
            row.courses.filter(code__in=self.outdated).update(mended_text=None)
        except ValidationError as error:
            sentence = _("Nothing was saved. %(messages)s")
            raise UnusableFile(sentence % {"messages": " ".join(error.messages)}) from error
        row.save()
        return row

    @transaction.atomic
    def trial(self) -> catalogues.Values:
        """A snapshot of what saving would give."""
        proposed = catalogues.snapshot(self.save())
        transaction.set_rollback(True)
        return proposed


def read(files: Files, target: Target) -> ParsedCatalogue:
    """The files by themselves. It needs no database."""
    return _with_settings(
        read_catalogue(files, None, tuple(target.calendar), target.encoding), target
    )


def _with_settings(parsed: ParsedCatalogue, target: Target) -> ParsedCatalogue:
    catalogue = parsed.catalogue
    catalogue = replace(
        catalogue,
        term_count=target.term_count or catalogue.term_count,
        credit_cap=target.credit_cap or catalogue.credit_cap,
    )
    return replace(parsed, catalogue=catalogue)


def prepare(files: Files, target: Target, alone: ParsedCatalogue | None = None) -> Import:
    """Read the files, with the codes and terms of the catalogue that they will update."""
    options = tuple(target.calendar), target.encoding
    parsed = alone or _with_settings(read_upload(read_catalogue, files, None, *options), target)
    target = target.model_copy(update={"name": target.name or parsed.catalogue.name})
    if moved := catalogues.renamed(target.name, target.edition, parsed.catalogue.courses):
        target = target.model_copy(update={"name": moved.name, "edition": moved.edition})
    stored = models.Catalogue.objects.filter(name=target.name, edition=target.edition).first()
    if stored:
        parsed = read_upload(read_catalogue, files, catalogues.load(stored), *options)
        return _keeping_mends(Import(parsed, target, stored), stored)
    if not parsed.catalogue.courses:
        sentence = _(
            "These files hold no courses, and there is no catalogue “%(name)s” to add "
            "to. Import them with the courses, or give that catalogue's name and "
            "edition."
        )
        raise UnusableFile(sentence % {"name": target.name})
    return Import(parsed, target, stored)


def _keeping_mends(prepared: Import, stored: models.Catalogue) -> Import:
    """A rule that a registrar wrote stays for as long as the published text does."""
    parsed, before = prepared.parsed, catalogues.load(stored).courses
    courses, outdated, problems = dict(parsed.catalogue.courses), [], []
    codes, settled = unread.codes_of(catalogues.load(stored)), set[str]()
    for code, text in catalogues.mended(stored).items():
        if code not in courses:
            continue
        if courses[code].requires_text in (text, before[code].requires_text):
            courses[code] = replace(courses[code], requires=before[code].requires)
            doubts = parse_requisites(courses[code].requires_text, codes, course=code).doubts
            settled.update(f"{code}: {doubt}" for doubt in doubts)
            problems.append(Problem(code, _("It keeps the rule that was mended here.")))
        else:
            outdated.append(code)
            sentence = _("Its published text has changed, and replaces the rule mended here.")
            problems.insert(0, Problem(code, sentence))
    catalogue = replace(parsed.catalogue, courses=courses)
    problems += (problem for problem in parsed.problems if problem.text not in settled)
    parsed = replace(parsed, catalogue=catalogue, problems=tuple(problems))
    return replace(prepared, parsed=parsed, outdated=tuple(outdated))
