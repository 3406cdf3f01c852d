"""The teacher's pages for courses and their banks."""

from handrail.accounts.roles import let_edit
from mastery.admin import classes, courses, lti, questions
from mastery.models import Classroom, Concept, Course, Lesson, Misconception, Module, Question

let_edit("teacher", Classroom, Course, Module, Lesson, Concept, Misconception, Question)
