from django.urls import path

from mastery.views.authoring import bulk, editing, notes, pages, uploads

urlpatterns = [
    path("new/", editing.new_course, name="new_course"),
    path("import/", uploads.upload, name="import_course"),
    path("<int:pk>/", pages.overview, name="course"),
    path("<int:pk>/questions/", pages.questions, name="bank"),
    path("<int:pk>/concepts/", pages.concepts, name="concepts"),
    path("<int:pk>/drafts/", pages.drafts, name="drafts"),
    path("<int:pk>/check/", pages.check, name="check"),
    path("<int:pk>/settings/", editing.course_settings, name="course_settings"),
    path("<int:pk>/import/", uploads.upload, name="import_bank"),
    path("<int:pk>/notes/", notes.upload, name="import_notes"),
    path("<int:pk>/questions/tag/", bulk.tag, name="tag"),
    path("<int:pk>/questions/export/", bulk.export, name="export_bank"),
    path("<int:pk>/drafts/<int:draft>/", editing.edit_draft, name="edit_draft"),
    path("<int:pk>/<slug:kind>/new/", editing.edit_part, name="new_part"),
    path("<int:pk>/<slug:kind>/<int:part>/", editing.edit_part, name="edit_part"),
    path("<int:pk>/<slug:kind>/<int:part>/delete/", editing.delete_part, name="delete_part"),
]
