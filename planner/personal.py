"""What the planner holds about a person. A plan is its student's own."""

from django.db.models import Q

from handrail.personal import PersonalData, Rows
from planner.services import caseloads
from planner.workbench import planner

PERSONAL_DATA = PersonalData(
    workbench=planner,
    rows=[
        Rows("planner.Review", "user", "kind created_at"),
        Rows("planner.ShareLink", "user", "title version results created_at"),
        Rows(
            "planner.Advisee",
            lambda user: Q(student=user) | Q(adviser=user),
            "adviser student",
        ),
        Rows("planner.Grant", "student", "course waives condition granted created_at"),
        Rows("planner.PlanSubmission", "student", "version status submitted_at decided_at note"),
    ],
    dependent="Assessment",
    hand_over=lambda user, successor: caseloads.forget(user),
    impersonal="Catalogue Course Track Degree Group Maximum",
)
