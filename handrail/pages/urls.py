"""The shared pages, and each workbench's own under its name."""

from django.urls import URLPattern, URLResolver, include, path

from handrail.actions import workbenches
from handrail.pages import archive_views, document, home
from handrail.pages.approvals import approval, batch, security
from handrail.pages.assistant.views import assistant


def _own_routes() -> list[URLResolver]:
    routes = []
    for workbench in workbenches():
        workbench.module("views")  # Importing it declares the workbench's page.
        if urls := workbench.module("urls"):
            routes.append(path(f"{workbench.name}/", include(urls)))
            # For addresses that a standard, or another system's settings, puts at the site's root.
            routes.append(path("", include(getattr(urls, "site_urlpatterns", []))))
    return routes


urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("documents/", archive_views.organise, name="organise_documents"),
    path("documents/delete/", archive_views.delete, name="delete_documents"),
    path("approvals/<int:pk>/", approval.approval, name="approval"),
    path("proposals/<int:pk>/", batch.batch_page, name="batch"),
    path("accounts/approvals/", security.settings_page, name="approval_settings"),
    path("accounts/passkeys/", security.add_passkey, name="passkey_add"),
    path("accounts/passkeys/challenge/", security.challenge, name="passkey_challenge"),
    path("accounts/passkeys/<int:pk>/remove/", security.remove_passkey, name="passkey_remove"),
    *_own_routes(),
    path("<slug:app>/new/", home.new_document, name="new_document"),
    path("<slug:app>/<int:id>/", document.page, name="document"),
    path("<slug:app>/<int:id>/live", document.live, name="live"),
    path("<slug:app>/<int:id>/assistant", assistant, name="assistant"),
    path("<slug:app>/<int:id>/inspect/<slug:tool>", document.inspect, name="inspect"),
]
