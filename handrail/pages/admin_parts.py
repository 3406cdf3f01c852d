"""What the pages of the admin site share."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from handrail.files import ENCODINGS


class NoAdding:
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class NoChanging:
    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class NoDeleting:
    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class EncodingForm(forms.Form):
    encoding = forms.TypedChoiceField(
        label=_("Encoding"),
        choices={"": _("Detect it"), **ENCODINGS},
        required=False,
        empty_value=None,
    )


def admin_page(
    request: HttpRequest, model: type[Model], name: str, title: str, **context: Any
) -> HttpResponse:
    """Render `admin/<app>/<name>.html`, which extends admin/page.html, under the model's list."""
    context |= admin.site.each_context(request) | {"title": title, "opts": model._meta}
    return TemplateResponse(request, f"admin/{model._meta.app_label}/{name}.html", context)
