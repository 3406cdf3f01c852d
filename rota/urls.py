from django.urls import path

from rota import downloads, views

urlpatterns = [
    path("<int:id>/", views.page),
    path("<int:id>/private/", views.switch_private, name="rota_private"),
    path("<int:id>/export/<str:name>", downloads.export, name="rota_export"),
    path("calendar/<slug:secret>.ics", downloads.feed, name="rota_feed"),
]
