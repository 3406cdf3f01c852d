"""OAuth clients registering themselves. Anyone may, so each address may store only so much."""

from http import HTTPStatus
from typing import Annotated, Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from oauth2_provider import views
from pydantic import BaseModel, Field, ValidationError

from handrail.transports import rates

MAX_BYTES = 16 * 2**10
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class _Stored(BaseModel):
    """The fields that the toolkit stores as they come."""

    client_name: Text = ""
    redirect_uris: list[Text] = []


def _screened(view: Any, method: str) -> Any:
    @csrf_exempt
    def screened(request: HttpRequest, **parts: str) -> Any:
        if request.method != method:
            return view(request, **parts)
        try:
            rates.registrations.spend(request.META.get("REMOTE_ADDR"))
        except rates.TooOften as refusal:
            error = {"error": "temporarily_unavailable", "error_description": refusal.reply().text}
            headers = {"Retry-After": refusal.seconds}
            return JsonResponse(error, status=refusal.http_status, headers=headers)
        if fault := _fault(request):
            error = {"error": "invalid_client_metadata", "error_description": fault}
            return JsonResponse(error, status=HTTPStatus.BAD_REQUEST)
        return view(request, **parts)

    return screened


def _fault(request: HttpRequest) -> str:
    if request.content_type == "multipart/form-data" or len(request.body) > MAX_BYTES:
        return f"Send JSON of at most {MAX_BYTES} bytes."
    try:
        _Stored.model_validate_json(request.body)
    except ValidationError as error:
        return " ".join([*map(str, error.errors()[0]["loc"]), error.errors()[0]["msg"]])
    return ""


register = _screened(views.DynamicClientRegistrationView.as_view(), "POST")
manage = _screened(views.DynamicClientRegistrationManagementView.as_view(), "PUT")
