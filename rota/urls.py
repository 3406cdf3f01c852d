from django.urls import path

from rota.views import document, downloads

urlpatterns = [
    path("<int:id>/", document.page),
    path("<int:id>/private/", document.switch_private, name="rota_private"),
    path("<int:id>/export/<str:name>", downloads.export, name="rota_export"),
    path("calendar/<slug:secret>.ics", downloads.feed, name="rota_feed"),
]
