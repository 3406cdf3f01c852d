"""The planner's tools. Importing them declares them, in the order in which they are listed."""

# ruff: noqa: I001
from planner.actions import status, search, closes, compare, requirement, audit, routes, ways
from planner.actions import courses, results, transcript, record
from planner.actions import terms, protect, history, catalogue, share, preview
from planner.actions import submit, caseload, decisions
from planner.actions import declare, permission
from planner.replies import course_names, outline
