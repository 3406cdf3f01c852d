from mastery.models.bank import Concept, Course, Image, Lesson, Misconception, Module, Question
from mastery.models.classes import Classroom, Enrolment, Note, Seat, Serving
from mastery.models.schedule import ClassReport, Extension, ModuleDates, Regrade
