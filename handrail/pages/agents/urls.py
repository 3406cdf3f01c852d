from django.urls import include, path
from oauth2_provider import urls as toolkit
from oauth2_provider.views import RevokeTokenView, TokenView

from handrail.pages.agents import consent, discovery, registration, views

_RESOURCE = ".well-known/oauth-protected-resource"
_resource_metadata = discovery.ResourceMetadata.as_view()

# Of the toolkit's routes, only those of the authorization-code flow and its discovery.
_oauth = [
    *(route for route in toolkit.metadata_urlpatterns if "oauth-server" in route.name),
    path(_RESOURCE, _resource_metadata, name="oauth-resource-metadata"),
    path(
        f"{_RESOURCE}/<path:resource_path>", _resource_metadata, name="oauth-resource-metadata-path"
    ),
    path("oauth/authorize/", consent.Consent.as_view(), name="authorize"),
    path("oauth/token/", TokenView.as_view(), name="token"),
    path("oauth/revoke/", RevokeTokenView.as_view(), name="revoke-token"),
    path("oauth/register/", registration.register, name="dcr-register"),
    path("oauth/register/<str:client_id>/", registration.manage, name="dcr-register-management"),
]

urlpatterns = [
    path("accounts/agents/", views.agents, name="agents"),
    path("accounts/agents/<int:pk>/revoke/", views.revoke, name="agent_revoke"),
    path("", include((_oauth, toolkit.app_name))),
]
