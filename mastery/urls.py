from django.urls import include, path

from mastery.views import classes, document, downloads, images, joining, opening
from mastery.views.lti import status
from mastery.views.lti import urls as lti

app_name = "mastery"
site_urlpatterns = lti.urlpatterns

urlpatterns = [
    path("new/", classes.new_class, name="new_class"),
    path("<int:id>/", opening.open_document),
    path("courses/", include("mastery.views.authoring.urls")),
    path("images/<slug:digest>", images.image),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("concepts/<str:course>/<str:name>/", document.concept, name="concept"),
    path("classes/<int:pk>/", classes.progress, name="class"),
    path("classes/<int:pk>/marks.csv", downloads.marks, name="marks"),
    path("classes/<int:pk>/questions/", classes.questions, name="questions"),
    path("classes/<int:pk>/questions/<int:question>/cancel/", classes.cancel, name="cancel"),
    path("classes/<int:pk>/same/<int:serving>/<int:place>/", classes.same_option, name="same"),
    path("classes/<int:pk>/regrade/", classes.regrade, name="regrade"),
    path("classes/<int:pk>/people/", classes.people, name="people"),
    path("classes/<int:pk>/people/<int:invitation>/revoke/", classes.revoke, name="revoke"),
    path("classes/<int:pk>/people/<int:enrolment>/remove/", classes.remove, name="remove"),
    path("classes/<int:pk>/platform/", status.status, name="platform"),
    path("classes/<int:pk>/try/", classes.try_out, name="try"),
]
