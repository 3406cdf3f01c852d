from django.urls import path

from lessonplan.views import (
    document,
    downloads,
    importing,
    library,
    pictures,
    school_forms,
    submissions,
    units,
    weeks,
)

urlpatterns = [
    path("", library.plans, name="lessonplan_plans"),
    path("coverage/", library.coverage, name="lessonplan_coverage"),
    path("<int:id>/standards", document.find_standards, name="lessonplan_standards"),
    path("<int:id>/pictures/", pictures.add_picture, name="lessonplan_add_picture"),
    path("<int:id>/pictures/<slug:key>", pictures.picture, name="lessonplan_picture"),
    path("forms/", school_forms.forms, name="lessonplan_forms"),
    path("forms/<int:pk>/", school_forms.form, name="lessonplan_form"),
    path("forms/<int:pk>/styles", school_forms.form_styles, name="lessonplan_form_styles"),
    path("forms/<int:pk>/delete", school_forms.delete_form, name="lessonplan_form_delete"),
    path("submissions/", submissions.inbox, name="lessonplan_submissions"),
    path("submissions/<int:pk>/", submissions.submission, name="lessonplan_submission"),
    path("submissions/<int:pk>/styles", submissions.styles, name="lessonplan_submission_styles"),
    path("submissions/<int:pk>.hwpx", submissions.submitted_file, name="lessonplan_submitted_file"),
    path(
        "submissions/<int:pk>/signed.<slug:format>",
        submissions.signed_file,
        name="lessonplan_signed_file",
    ),
    path("units/", units.unit_list, name="lessonplan_units"),
    path("units/<int:pk>.hwpx", units.download, name="lessonplan_unit_download"),
    path("<int:id>/unit/", units.unit, name="lessonplan_unit"),
    path("weeks/", weeks.week_list, name="lessonplan_weeks"),
    path("weeks/<int:pk>/", weeks.week, name="lessonplan_week"),
    path("weeks/<int:pk>.hwpx", weeks.download, name="lessonplan_week_download"),
    path("import/", importing.import_plans, name="lessonplan_import"),
    path("<int:id>/files/<int:pk>.<slug:format>", downloads.download, name="lessonplan_download"),
    path("<int:id>/files/<int:pk>/", downloads.preview, name="lessonplan_preview"),
    path("<int:id>/files/<int:pk>/styles", downloads.preview_styles, name="lessonplan_styles"),
]
