"""Drafting questions: one at a time, a whole bank, or the tags of many."""

from copy import copy
from typing import Annotated, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, untrusted
from handrail.files import UnusableFile
from handrail.transports.uploads import read_upload
from mastery.actions.authoring import common
from mastery.actions.authoring.common import Drafted, Id, RequiredId, course_action
from mastery.engine import giveaways, grading
from mastery.engine import questions as q
from mastery.engine.record import Record
from mastery.formats import markdown
from mastery.formats.detect import read_questions
from mastery.formats.entries import Entry
from mastery.models import Question
from mastery.replies.bank import listed, question_line
from mastery.services import bank_drafts, drafts
from mastery.services.edition import Edition, Unfit

MAX_TAGGED = 100
MAX_BANK_LENGTH = 500_000
MAX_BANK_QUESTIONS = 300
NAMED = 5

Text = Annotated[str, Field(max_length=10_000)]
DimensionTag = Annotated[q.Dimension | None, Field(description="What it tests.")]
PoolTag = Annotated[q.Pool | None, Field(description="Where it is used.")]
ConceptTag = Annotated[Id | None, Field(description="Its concept's id.")]
MissTag = Annotated[
    Id | None, Field(description="The id of the misconception behind a miss that names no other.")
]


class OptionDraft(Input):
    text: Annotated[Text, Field(description="Markdown.")]
    right: Annotated[bool, Field(description="Whether it is a key.")] = False
    misconception: Annotated[Id | None, Field(description="The belief behind it, by id.")] = None
    feedback: Annotated[Text | None, Field(description="For a learner who chose it.")] = None


class QuestionDraft(Input):
    question: Annotated[
        Id | None,
        Field(description="The id of the one to edit: what is left out stays. Omit it to add one."),
    ] = None
    module: Annotated[Id | None, Field(description="Its module's id, if there are several.")] = None
    stem: Annotated[Text | None, Field(description="Markdown, with maths as $x^2$.")] = None
    options: Annotated[
        list[OptionDraft] | None,
        Field(max_length=12, description="All those of a choice question."),
    ] = None
    answers: Annotated[
        Text | None,
        Field(
            description="In place of options, lines such as `answer: numeric kg` and `- [x] 9.8 ± "
            "1%`. Also short, matching (`- [x] a -> b`) and ordering (`1. first`)."
        ),
    ] = None
    variables: Annotated[
        Text | None, Field(description="For fresh numbers: `m = 2..9`. The stem shows it as {{m}}.")
    ] = None
    hints: Annotated[
        list[Text] | None, Field(max_length=6, description="Gentlest first, and never the key.")
    ] = None
    explanation: Annotated[Text | None, Field(description="The worked answer.")] = None
    misconception: MissTag = None
    dimension: DimensionTag = None
    pool: PoolTag = None
    concept: ConceptTag = None
    cancelled: Annotated[bool | None, Field(description="True takes it out of use.")] = None


class Tags(Input):
    question: Annotated[RequiredId, Field(description="Its id.")]
    dimension: DimensionTag = None
    pool: PoolTag = None
    concept: ConceptTag = None
    misconception: MissTag = None
    module: Annotated[Id | None, Field(description="The module to move it to.")] = None


class Tagging(Input):
    tags: Annotated[
        list[Tags],
        Field(min_length=1, max_length=MAX_TAGGED, description="What is left out stays as it is."),
    ]


class BankDraft(Input):
    module: Annotated[Id | None, Field(description="Its module's id, if there are several.")] = None
    text: Annotated[
        str,
        Field(max_length=MAX_BANK_LENGTH, description="GIFT, Aiken, Moodle XML, CSV or Markdown."),
    ]


@course_action(gettext_lazy("Draft a question"), writes=True)
def draft_question(call: Call[Record], args: QuestionDraft) -> Answer[Drafted]:
    """Draft a new question, or a change to one: its stem, answers, hints, feedback or tags."""
    edition = common.edition_of(call)
    module = args.module or (None if args.question else common.only_module(edition))
    needed = {"module": module, "stem": args.stem, "options": args.options or args.answers}
    lacking = [] if args.question else common.missing(**needed)
    common.require(edition, *lacking, **common.given(args, "question", "module", "concept"))
    key = args.question or drafts.new_key(edition, "question")
    row = copy(edition.parts["question"].get(key)) or Question()
    known = row.item.misconceptions() if row.content else set()
    row.item = item = _edited(row.item if row.content else None, args)
    common.require(edition, misconception=sorted(item.misconceptions() - known))
    _refuse_giveaways(item if args.hints else None)
    values = {} if args.question else {"module": module, "pool": "practice", "tagged": False}
    values |= _tag_values(args) | common.given(args, "cancelled") | {"content": row.content}
    common.write(edition, "question", key, values)
    return common.drafted(call, edition, [key], question_line(listed(edition, key)))


@course_action(gettext_lazy("Tag questions"), writes=True)
def tag_questions(call: Call[Record], args: Tagging) -> Answer[Drafted]:
    """Draft the dimension, pool, concept, misconception or module of many questions at once."""
    edition = common.edition_of(call)
    kinds = ("question", "module", "concept", "misconception")
    common.require(edition, **{kind: [getattr(e, kind) for e in args.tags] for kind in kinds})
    if bare := [e.question for e in args.tags if len(e.model_dump(exclude_none=True)) == 1]:
        reason = _("No tag is given for: %(names)s.") % {"names": ", ".join(bare[:NAMED])}
        remedy = _("Add a dimension, a pool, a concept, a misconception or a module to each.")
        raise Invalid.of("missing", reason, remedy, field="tags")
    for each in args.tags:
        values = _tag_values(each)
        if each.misconception is not None:
            item = edition.parts["question"][each.question].item
            changed = item.model_copy(update={"misconception": each.misconception})
            values["content"] = changed.model_dump(mode="json")
        common.write(edition, "question", each.question, values)
    keys = list(dict.fromkeys(each.question for each in args.tags))
    return common.drafted(call, edition, keys, _tagged(edition, len(keys)))


@course_action(gettext_lazy("Draft a bank"), writes=True)
def draft_bank(call: Call[Record], args: BankDraft) -> Answer[Drafted]:
    """Draft many new questions from the text of a question bank. Those that the course has
    already are left out. The teacher imports larger banks, and zip files, on the page."""
    edition = common.edition_of(call)
    slug = args.module or common.only_module(edition)
    common.require(edition, *common.missing(module=slug), module=slug)
    remedy = _("Send at most %(count)d questions.") % {"count": MAX_BANK_QUESTIONS}
    try:
        parsed = read_upload(read_questions, args.text.encode(), "text", encoding="utf-8")
        if len(parsed.entries) > MAX_BANK_QUESTIONS:
            raise Invalid.of("too_many", _("The bank is too large."), remedy, field="text")
        planned = bank_drafts.plan(edition, edition.parts["module"][slug or ""], parsed)
    except (UnusableFile, Unfit) as error:
        remedy = _("Mend that, and call again.")
        raise Invalid.of("unreadable", str(error), remedy, field="text") from error
    for kind, key, values in planned:
        common.write(edition, kind, key, values)
    keys = [key for kind, key, _values in planned if kind == "question"]
    counts = {"format": parsed.format, "new": len(keys), "known": len(parsed.entries) - len(keys)}
    counts |= {"skipped": len(parsed.skipped), "doubts": len(parsed.problems)}
    head = _(
        "Read as %(format)s: %(new)d drafted, %(known)d already there, %(skipped)d skipped, "
        "%(doubts)d to check."
    )
    problems = [*parsed.skipped, *parsed.problems][:NAMED]
    lines = [untrusted(f"{each.where}: {each.text}"[:200]) for each in problems]
    return common.drafted(call, edition, keys, "\n".join([head % counts, *lines]))


def _tag_values(args: Tags | QuestionDraft) -> dict[str, Any]:
    values = {name: each for name, each in common.given(args, "module", "pool").items() if each}
    if args.dimension:
        values |= {"dimension": args.dimension, "tagged": True}
    if args.concept is not None:
        values["concept"] = args.concept or None
    return values


def _tagged(edition: Edition, count: int) -> str:
    left = sum(not (e.tagged or e.cancelled) for e in edition.parts["question"].values())
    text = _("Questions tagged: %(count)d. Still without a dimension: %(left)d.")
    return text % {"count": count, "left": left}


def _edited(earlier: q.Question | None, args: QuestionDraft) -> q.Question:
    fields = dict(earlier or ()) | common.given(
        args, "stem", "hints", "explanation", "misconception"
    )
    try:
        if args.options is not None and args.answers is not None:
            raise ValueError(_("Give `options` or `answers`, and not both."))
        if args.options is not None:
            fields["body"] = _choice(args.options, earlier.body if earlier else None)
        if args.answers is not None:
            fields["body"] = markdown.read_answers(args.answers, Entry(""))
        if args.variables is not None:
            fields["variables"] = markdown.read_variables(args.variables)
        item = q.Question(**fields)
        grading.check_answerable(item)
    except (ValueError, ArithmeticError) as error:
        reason = q.reason(error) if isinstance(error, ValueError) else _("A number is too large.")
        raise Invalid.of("question", reason, _("Mend that, and call again.")) from error
    return item


def _choice(given: list[OptionDraft], earlier: q.Body | None) -> q.Choice:
    """An option that reads as before keeps what the call does not mention, such as its feedback."""
    old = earlier if isinstance(earlier, q.Choice) else None
    kept = {each.text: dict(each) for each in old.options} if old else {}
    options = tuple(
        q.Option(**kept.get(each.text.strip(), {}) | each.model_dump(exclude_none=True))
        for each in given
    )
    keys = sum(each.right for each in options)
    if old and keys == sum(each.right for each in old.options):
        kind = "single" if old.type == "truefalse" and len(options) > 2 else old.type
    else:
        kind = "multi" if keys > 1 or (old and old.type == "multi") else "single"
    return q.Choice(type=kind, options=options, shuffle=old.shuffle if old else True)


def _refuse_giveaways(item: q.Question | None) -> None:
    for fault in giveaways.hints_with_the_key(item) if item else ():
        remedy = _("Point to the idea, and leave the answer to the learner.")
        raise Invalid.of("hint_gives_key", fault, remedy, field="hints")
