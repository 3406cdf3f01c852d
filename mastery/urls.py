from django.urls import include, path

from mastery.views import class_urls, classes, document, images, joining, opening, reminders
from mastery.views.lti import urls as lti

app_name = "mastery"
site_urlpatterns = lti.urlpatterns

urlpatterns = [
    path("new/", classes.new_class, name="new_class"),
    path("<int:id>/", opening.open_document),
    path("courses/", include("mastery.views.authoring.urls")),
    path("images/<slug:digest>", images.image),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("classes/<int:pk>/", include(class_urls)),
    path("calendar/<slug:secret>.ics", reminders.feed, name="feed"),
    path("reminders/<str:token>/", reminders.unsubscribe, name="unsubscribe"),
    path("concepts/<str:course>/<str:name>/", document.concept, name="concept"),
]
