"""The planner's tools. Importing them declares them, in the order in which they are listed."""

# ruff: noqa: I001
from planner.actions import status, search, closes, compare, requirement, audit, routes, ways
from planner.actions import courses, results, transcript, record
from planner.actions import terms, protect, history, catalogue, share, preview
from planner.actions import submit, caseload, decisions
from planner.actions import declare, permission
from planner.replies.course_names import in_words
from planner.replies.outline import outline
from planner.services import handles
from planner.workbench import planner

planner.outline = lambda viewer: outline(viewer.state)
planner.display = lambda viewer, text: in_words(handles.display(viewer, text))
planner.people = handles.people
