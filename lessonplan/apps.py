from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class LessonPlanConfig(AppConfig):
    name = "lessonplan"
    verbose_name = _("Lesson plans")
