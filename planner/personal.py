"""What the planner holds about a person. A plan is its student's own."""

from handrail.personal import PersonalData, Rows
from planner.workbench import planner

PERSONAL_DATA = PersonalData(
    workbench=planner,
    rows=[
        Rows("planner.Review", "user", "kind created_at"),
        Rows("planner.ShareLink", "user", "title version results created_at"),
    ],
    impersonal="Catalogue Course Track Degree Group Maximum",
)
