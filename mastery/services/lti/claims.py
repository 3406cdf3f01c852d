"""The parts of a platform's messages that the site uses."""

from typing import Annotated, Any, Final

from pydantic import AfterValidator, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from mastery.models.lti import MAX_URL_LENGTH

_CORE = "https://purl.imsglobal.org/spec/lti/claim/"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"

Id = Annotated[str, Field(pattern=r"^[^\x00]{1,255}$")]
Url = Annotated[str, Field(pattern=r"^https?://[^\s\x00]+$", max_length=MAX_URL_LENGTH)]
OptionalUrl = Annotated[Url | None, BeforeValidator(lambda url: url or None)]
Text = Annotated[
    str,
    BeforeValidator(lambda text: text or ""),
    AfterValidator(lambda text: " ".join(text.replace("\0", "").split())[:100]),
]
# PHP writes an empty object as [].
Settings = Annotated[dict[str, Any], BeforeValidator(lambda given: given or {})]


class Claim(BaseModel):
    model_config = ConfigDict(populate_by_name=True, coerce_numbers_to_str=True)


class Person(Claim):
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""
    student_id: Text = Field("", validation_alias="lis_person_sourcedid")
    roles: list[str]

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()[:100]

    @property
    def teaches(self) -> bool:
        """Only roles in this course count. Canvas calls an assistant an instructor too."""
        is_assistant = f"{_MEMBERSHIP}/Instructor#TeachingAssistant" in self.roles
        return self._has("Instructor") and not is_assistant

    @property
    def learns(self) -> bool:
        return self._has("Learner") and not self._has("Instructor")

    def _has(self, role: str) -> bool:
        return role in self.roles or f"{_MEMBERSHIP}#{role}" in self.roles


class Member(Person):
    user_id: Id
    status: str = "Active"


class Named(Claim):
    id: Id
    title: Text = ""


class Gradebook(Claim):
    scope: list[str] = []
    lineitem: OptionalUrl = None


class Roster(Claim):
    context_memberships_url: OptionalUrl = None


class DeepLinking(Claim):
    deep_link_return_url: Url
    data: Any = None


class Launch(Person):
    iss: Id
    aud: Annotated[
        list[Id],
        BeforeValidator(lambda aud: aud if isinstance(aud, list) else [aud]),
        Field(min_length=1),
    ]
    azp: Id | None = None
    sub: Id
    nonce: Id
    student_id: Text = Field("", validation_alias=AliasPath(_CORE + "lis", "person_sourcedid"))
    roles: list[str] = Field(alias=_CORE + "roles")
    message_type: str = Field(alias=_CORE + "message_type")
    deployment: Id = Field(alias=_CORE + "deployment_id")
    context: Named | None = Field(None, alias=_CORE + "context")
    resource: Named | None = Field(None, alias=_CORE + "resource_link")
    custom: Settings = Field({}, alias=_CORE + "custom")
    presentation: Settings = Field({}, alias=_CORE + "launch_presentation")
    gradebook: Gradebook | None = Field(
        None, alias="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
    )
    roster: Roster | None = Field(
        None, alias="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
    )
    deep_linking: DeepLinking | None = Field(
        None, alias="https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
    )

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"

    @property
    def line_item(self) -> str:
        """The gradebook column to which the site may send marks, if there is one."""
        book = self.gradebook
        return book.lineitem or "" if book and SCORE_SCOPE in book.scope else ""
