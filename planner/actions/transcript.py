"""Importing a transcript. It names the student, so neither tool keeps it in the call log."""

from base64 import b64decode
from dataclasses import replace
from itertools import groupby
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, PageNumber, Refusal
from handrail.files import UnusableFile
from planner.actions.arguments import read_action, write_action
from planner.actions.writes import conclude_fact, pin_edition
from planner.formats.transcript import MAX_BYTES, Transcript, read_transcript
from planner.replies import wording
from planner.replies.record import headline, result_word
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.record import Record, record_of
from planner.services.transcripts import Draft, draft_of
from planner.state import PlanState


class Upload(Input):
    text: Annotated[
        str, Field(max_length=MAX_BYTES, description="The transcript as text, or a table as CSV.")
    ] = ""
    file: Annotated[
        str,
        Field(
            description="Or a CSV, XLSX or text file, in base64.",
            json_schema_extra={"contentEncoding": "base64"},
        ),
    ] = ""
    encoding: Annotated[
        str | None,
        Field(max_length=40, description="The file's, such as cp949. Omit to detect it."),
    ] = None


class PagedUpload(Upload):
    page: PageNumber = 1


class Preview(BaseModel):
    record: Record
    """As it would be after the import."""
    courses: int
    left: list[str]
    notes: list[str]
    encoding: str


@read_action(gettext_lazy("Preview a transcript"), roles=["owner"], private=True)
def preview_transcript(call: Call[PlanState], args: PagedUpload) -> Answer[Preview]:
    """Say what importing a transcript would record and what it would leave out, and save nothing.
    It reads a table with the columns term, code and grade, or text copied from a student portal."""
    context = PlanContext.of(call)
    transcript = _read(context, args)
    draft = draft_of(context, transcript)
    record = record_of(replace(context, plan=draft.plan, state=draft.state))
    encoding = transcript.encoding if args.file else ""
    left = list(map(str, draft.left))
    head = " ".join([_("Nothing is saved yet."), _counts(draft), headline(record)])
    lines = [*left, *draft.notes, *_terms(draft), *_unused(transcript, encoding)]
    step = Next(tool="import_transcript", why=_("With the same input, once the student agrees."))
    return Answer(
        wording.paged(head, lines, args.page),
        Preview(
            record=record, courses=len(draft.read), left=left, notes=draft.notes, encoding=encoding
        ),
        [step] if draft.events else [],
        message="\n".join([head, *lines]),
    )


@write_action(gettext_lazy("Import a transcript"), roles=["owner"], private=True)
def import_transcript(call: Call[PlanState], args: Upload) -> Answer[PlanChange]:
    """Record a transcript's courses, grades and transfer credit, as preview_transcript shows them.
    No prerequisite, cap or protection refuses it; the reply says what it closed. One undo reverses
    it, and importing it again changes nothing."""
    was = PlanContext.of(call)
    draft = draft_of(was, _read(was, args))
    left = [_("Left out: %s") % wording.short_list(list(map(str, draft.left)), 400)]
    if draft.left and not (
        draft.read or draft.state.transfer_credits != was.state.transfer_credits
    ):
        reason, remedy = _("No course of it could be read."), left[0]
        raise Refusal.of("transcript", reason, remedy)
    if draft.events:
        pin_edition(call, was)
        call.record(*draft.events)
    lines = [_counts(draft), headline(record_of(PlanContext.of(call)))]
    lines += [wording.clip(" ".join(draft.notes))] if draft.notes else []
    lines += [] if draft.events else [_("The plan had all of them already.")]
    return conclude_fact(call, was, lines + (left if draft.left else []))


def _read(context: PlanContext, args: Upload) -> Transcript:
    def invalid(reason: str) -> Invalid:
        remedy, field = _("Then try again."), "file" if args.file else "text"
        return Invalid.of("transcript", reason, remedy, field=field)

    if bool(args.file) == bool(args.text.strip()):
        raise invalid(_("Either paste a transcript or choose a file."))
    try:
        data = b64decode(args.file, validate=True) if args.file else args.text.encode()
    except ValueError:
        raise invalid(_("The file did not arrive as base64.")) from None
    try:
        encoding = args.encoding if args.file else "utf-8"
        return read_transcript(data, _("The transcript"), context.catalogue, encoding=encoding)
    except UnusableFile as error:
        raise invalid(str(error)) from None


def _counts(draft: Draft) -> str:
    words = {"read": len(draft.read), "left": len(draft.left)}
    return _("Courses read: %(read)d. Left out: %(left)d.") % words


def _terms(draft: Draft) -> list[str]:
    lines, plan = [], draft.plan
    for term, made in groupby(sorted(draft.read), key=lambda each: each.term):
        words = {"number": term, "name": plan.term_name(draft.catalogue, term)}
        heading = _("Term %(number)d (%(name)s)") % words if term else _("Transfer credit")
        entries = [
            f"{each.course} ({', '.join(filter(None, [result_word(each.result), each.grade]))})"
            for each in made
        ]
        lines += wording.full_list(heading, entries)
    return lines


def _unused(transcript: Transcript, encoding: str) -> list[str]:
    facts = [
        (_("Columns that were not used: %s."), wording.short_list(transcript.other_columns)),
        (_("Lines with neither a term nor a course: %s."), transcript.other_lines),
        (_("The file was read as %s."), encoding),
    ]
    return [sentence % value for sentence, value in facts if value]
