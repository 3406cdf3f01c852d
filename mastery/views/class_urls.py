"""The routes under one class."""

from django.urls import path

from mastery.views import class_people, class_questions, class_settings, classes, downloads
from mastery.views.lti import status

urlpatterns = [
    path("", classes.progress, name="class"),
    path("try/", classes.try_out, name="try"),
    path("marks.csv", downloads.marks, name="marks"),
    path("marks-canvas.csv", downloads.marks, {"layout": "canvas"}, name="marks_for_canvas"),
    path("marks-moodle.csv", downloads.marks, {"layout": "moodle"}, name="marks_for_moodle"),
    path("questions/", class_questions.questions, name="questions"),
    path("questions/<int:question>/", class_questions.question, name="class_question"),
    path("questions/<int:question>/cancel/", class_questions.cancel, name="cancel"),
    path("same/<int:serving>/<int:place>/", class_questions.same_option, name="same"),
    path("regrade/", class_questions.regrade, name="regrade"),
    path("modules/", class_settings.modules, name="class_modules"),
    path("modules/odds/", class_settings.odds, name="gate_odds"),
    path("settings/", class_settings.settings, name="class_settings"),
    path("platform/", status.status, name="platform"),
    path("people/", class_people.people, name="people"),
    path("people/roster/", class_people.roster, name="roster"),
    path("people/email/", class_people.email, name="email_invitations"),
    path("people/<int:enrolment>/", class_people.learner, name="learner"),
    path("people/<int:invitation>/revoke/", class_people.revoke, name="revoke"),
    path("people/<int:enrolment>/remove/", class_people.remove, name="remove"),
]
