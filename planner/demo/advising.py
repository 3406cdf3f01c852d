"""Demo data: an adviser with 200 invented students, one of them the demo's own transfer student.

The others share a few plans, whose rows are written in bulk so that the site starts quickly. A test
checks those plans against the rules. Their risks are found by the usual background job.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions import Event
from handrail.actions.run import perform_or_raise
from handrail.history.access import documents_of
from handrail.history.models import Document, Member, Origin, StoredEvent
from planner import events, models
from planner.demo.college import BOTH, COLLEGE, CONSENT, DEGREE, TRANSCRIPT
from planner.services import assigning, catalogues
from planner.services.context import PlanContext
from planner.state import PlanState
from planner.workbench import planner

TITLE = "Transfer to Example College (demo data)"
Facts = Sequence[Event[PlanState]]


@dataclass(frozen=True)
class Cohort:
    """Students with one plan. Each term is its codes, and those before `now` are passed."""

    size: int
    tracks: str
    now: int
    terms: tuple[str, ...]
    more: Facts = ()


_CS = (
    "CS 101, MATH 151, ENGL 101, HIST 110",
    "CS 102, MATH 152, PHIL 120, PSYC 101, STAT 200",
    "CS 201, MATH 210, ENGL 201, BIOL 101",
    "CS 230, CS 301, MATH 240, SOC 101",
    "CS 320, CS 401, MATH 310, ECON 101",
)
_ECON = (
    "ECON 101, MATH 151, ENGL 101, HIST 110, SOC 101",
    "ECON 102, STAT 200, PHIL 120, GEOL 101, PSYC 101",
    "ECON 201, ENGL 201, MATH 152, BIOL 101",
    "ECON 310, ECON 320, MATH 210, PHYS 151",
)
_CONSENT = events.PermissionSet(course="CS 360", condition=CONSENT, given=True)
COHORTS = (
    Cohort(3, "CS", 4, _ECON[:3]),  # They changed to Computer Science a term too late.
    Cohort(5, "CS", 3, _ECON[:3]),  # These can still begin it, but only now.
    Cohort(4, "ECON", 2, (*_ECON[:2], "ECON 310, ENGL 201")),  # As if a prerequisite were new.
    Cohort(2, "CS", 3, (*_CS[:3], "CS 230, CS 301, CS 360"), [_CONSENT]),
    Cohort(12, "CS", 3, (*_ECON[:2], "CS 101, ENGL 201, MATH 210, BIOL 101", "CS 102, MATH 152")),
    Cohort(18, "", 1, _ECON[:2]),
    Cohort(85, "CS MATH", 3, _CS),
    Cohort(70, "ECON", 3, _ECON),
)
TRANSFER = Cohort(1, "CS MATH", 2, ())
"""The demo student's plan, before their transcript is imported."""
_FIRST = "Al Bao Cam Dev Eli Femi Gus Hana Ivo Jo Kai Lena Mina Noor Omar Pia Quin Rosa Sam Tia"
_LAST = "Example Sample Invented Demo Madeup Fictive Notional Placeholder Pretend Specimen"


def seed(student: User, adviser: User) -> None:
    """Safe to run again."""
    if not (plan := documents_of(student, planner.name).filter(title=TITLE).first()):
        plan = _store(student, adviser)
    if plan.version == 1:
        context = PlanContext.of(planner.open(student, plan.pk))
        text = TRANSCRIPT.format(first=context.plan.term_name(context.catalogue, 1))
        perform_or_raise(student, plan, "import_transcript", text=text)
    if not plan.submissions.exists():
        perform_or_raise(student, plan, "submit_plan")


@transaction.atomic
def _store(student: User, adviser: User) -> Document:
    edition = catalogues.store(COLLEGE)
    edition.only_if_chosen = True
    edition.save()
    others = _accounts(sum(cohort.size for cohort in COHORTS))
    assigning.assign({each.pk: [adviser.pk] for each in [student, *others]})
    plans: list[Document] = []
    for cohort in COHORTS:
        owners = others[len(plans) :][: cohort.size]
        plans += _plans(owners, "My plan (demo data)", list(_facts(edition, cohort)))
    _submit(plans[::7], others[::7], adviser)
    return _plans([student], TITLE, list(_facts(edition, TRANSFER)))[0]


def _accounts(count: int) -> list[User]:
    names = list(product(_LAST.split(), _FIRST.split()))[:count]
    users = [
        User(
            username=f"demo-{first}-{last}".lower(),
            first_name=first,
            last_name=last,
            password=password,
            is_demo=True,
        )
        for (last, first), password in zip(names, cycle([make_password(None)]))
    ]
    User.objects.bulk_create(users)
    Group.objects.get(name="student").user_set.add(*users)
    return users


def _facts(edition: models.Catalogue, cohort: Cohort) -> Iterator[Event[PlanState]]:
    yield events.CatalogueChosen(catalogue=edition.pk, name=str(edition))
    yield _start(edition, cohort.now)
    for code in cohort.tracks.split():
        yield events.TrackDeclared(track=code, name=COLLEGE.tracks[code].name)
    yield from cohort.more
    grades = cycle(["A", "B+", "B", "A-", "B-"])
    for term, codes in enumerate(cohort.terms, 1):
        for code in codes.split(", "):
            if term < cohort.now:
                yield events.ResultRecorded(
                    course=code, term=term, result="completed", grade=next(grades)
                )
            else:
                yield events.CourseAdded(course=code, term=term)


def _start(edition: models.Catalogue, now: int) -> events.PlanSet:
    """The latest start with which that term is the current one today."""
    this_year = timezone.localdate().year
    for year, season in product(range(this_year + 1, this_year - now - 1, -1), BOTH):
        state = PlanState(start=season, start_year=year)
        if PlanContext.on(edition, state).plan.first_open_term > now:
            break
        start = events.PlanSet(degree=DEGREE.code, start=season, start_year=year)
    return start


def _plans(owners: Sequence[User], title: str, facts: Facts) -> list[Document]:
    """For each owner, a plan whose one version holds these facts."""
    stream, state, now = planner.stream, PlanState(), timezone.now()

    def rows(owner: User, document: Document | None = None) -> Iterator[StoredEvent]:
        for position, (fact, payload) in enumerate(zip(facts, payloads, strict=True)):
            yield StoredEvent(
                document=document,
                version=1,
                position=position,
                kind=fact.kind,
                schema_version=fact.schema_version,
                payload=payload,
                author_id=owner.pk,
                origin=Origin.PAGE,
                at=now,
            )

    payloads = [fact.model_dump_json() for fact in facts]
    for row in rows(owners[0]):
        stream.apply(row, state)
    cache = {"cached_state": state.model_dump_json(), "cached_shape": stream.shape}
    documents = Document.objects.bulk_create(
        Document(workbench=planner.name, title=title, version=1, **cache) for _owner in owners
    )
    pairs = list(zip(owners, documents, strict=True))
    members = (Member(user=user, document=plan, role=planner.owner_role) for user, plan in pairs)
    Member.objects.bulk_create(members)
    StoredEvent.objects.bulk_create(row for pair in pairs for row in rows(*pair))
    return documents


def _submit(plans: Sequence[Document], students: Sequence[User], adviser: User) -> None:
    """The first few wait for review, and the rest are approved."""
    rows = [
        models.PlanSubmission(document=plan, student=student, version=1)
        for plan, student in zip(plans, students, strict=True)
    ]
    for row in rows[4:]:
        row.status = models.PlanSubmission.Status.APPROVED
        row.adviser, row.decided_at = adviser, row.submitted_at
    models.PlanSubmission.objects.bulk_create(rows)
