"""Registering a learning platform, and undoing a sign-in that was connected by mistake."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.admin_parts import NoAdding, NoChanging
from mastery.models import LtiIdentity, LtiPlatform
from mastery.services.lti import platforms

# Keys and marks cross the network only under TLS. A host is also safe to put in a header.
_ADDRESS = re.compile(
    r"(https://[a-z0-9.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?([/?]\S*)?", re.IGNORECASE
)


class PlatformForm(forms.ModelForm[LtiPlatform]):
    class Meta:
        widgets = {name: forms.Textarea({"rows": 2}) for name in ("deployments", "addresses")}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for name in ("issuer", "login_url", "token_url", "keys_url", "addresses"):
            text = given.get(name, "")
            urls = text.split() if name == "addresses" else filter(None, [text])
            if not all(map(_ADDRESS.fullmatch, urls)):
                self.add_error(name, _("Give a whole address that begins with https://."))
        return given


@admin.register(LtiPlatform)
class PlatformAdmin(admin.ModelAdmin[LtiPlatform]):
    form = PlatformForm
    list_display = ["name", "issuer", "client_id", "enabled"]
    readonly_fields = ["our_login", "our_launch", "our_keys"]
    fieldsets = [
        (gettext_lazy("Give these to the platform"), {"fields": [*readonly_fields]}),
        (
            gettext_lazy("Copy these from the platform"),
            {
                "fields": [
                    "issuer",
                    "client_id",
                    "deployments",
                    "keys_url",
                    "token_url",
                    "login_url",
                ]
            },
        ),
        (None, {"fields": ["name", "addresses", "audience", "enabled"]}),
    ]

    @admin.display(description=gettext_lazy("Initiate login URL"))
    def our_login(self, platform: LtiPlatform) -> str:
        return platforms.address("login")

    @admin.display(description=gettext_lazy("Tool, redirection and deep linking URL"))
    def our_launch(self, platform: LtiPlatform) -> str:
        return platforms.address("launch")

    @admin.display(description=gettext_lazy("Public keyset"))
    def our_keys(self, platform: LtiPlatform) -> str:
        return platforms.address("jwks")


@admin.register(LtiIdentity)
class IdentityAdmin(NoAdding, NoChanging, admin.ModelAdmin[LtiIdentity]):
    list_display = ["user", "platform", "subject"]
    list_filter = ["platform"]
    search_fields = ["user__username", "subject"]
