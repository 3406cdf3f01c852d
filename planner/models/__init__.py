from planner.models.advising import Advisee, Assessment, Grant, PlanSubmission
from planner.models.catalogues import CREDITS, Catalogue, Review, validate_requirement
from planner.models.entries import Award, Course, Degree, Entry, Group, Maximum, Part, Track
from planner.models.sharing import ShareLink, new_token
