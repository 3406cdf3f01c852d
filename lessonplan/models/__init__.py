from lessonplan.models.comments import Comment
from lessonplan.models.contract import Condition, Contract
from lessonplan.models.files import Export, FormChoice, SchoolForm
from lessonplan.models.pictures import Picture
from lessonplan.models.standards import Standard
from lessonplan.models.submissions import Reviewer, Submission
from lessonplan.models.templates import Template, TemplateLine
from lessonplan.models.units import Unit, UnitExport, UnitLesson
from lessonplan.models.weeks import Week, WeekForm
