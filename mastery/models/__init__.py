from mastery.models.bank import Concept, Course, Image, Lesson, Misconception, Module, Question
from mastery.models.classes import Classroom, Enrolment, Note, Seat, Serving
from mastery.models.drafts import Draft
from mastery.models.lti import (
    LtiCourse,
    LtiIdentity,
    LtiKey,
    LtiLink,
    LtiMember,
    LtiPlatform,
    LtiScore,
)
from mastery.models.paper_reviews import PaperReview
from mastery.models.schedule import ClassReport, Extension, ModuleDates, Regrade
