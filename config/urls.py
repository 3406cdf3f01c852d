from django.contrib import admin
from django.urls import include, path

from handrail.server.health import healthz
from handrail.server.metrics import metrics
from handrail.server.streams.response import events
from handrail.transports.api import build_api

urlpatterns = [
    path("healthz", healthz),
    path("metrics", metrics),
    path("events", events, name="events"),
    path("", include("handrail.pages.accounts.urls")),
    path("", include("handrail.pages.agents.urls")),
    path("admin/", admin.site.urls),
    path("api/", build_api().urls),
    path("", include("handrail.pages.urls")),
]

handler500 = "handrail.db.outages.server_error"
