"""What the shared package, and the libraries that it uses, hold about a person."""

from handrail.personal.declaration import Rows
from handrail.personal.unlinked_mentions import unused_invitations

_OAUTH = ("RefreshToken", "AccessToken", "IDToken", "Grant", "DeviceGrant", "Application")
ROWS = [
    Rows("history.CallRecord", "user", "document action arguments origin status created_at"),
    Rows("history.Member", "user", "document role"),
    Rows("approvals.Approval", "call__user", "call status given_by answered_at"),
    Rows("approvals.Batch", "user", "document status answered_at"),
    Rows("approvals.ProofRule", "user", "needs"),
    Rows("approvals.Passkey", "user", "name created_at"),
    Rows("assistant.Turn", "user", "document transcript draft status created_at"),
    Rows("assistant.Assistant", "user", "allowance day sent"),
    Rows("agents.Connection", "user", "name level workbenches created_at expires_at revoked_at"),
    Rows("accounts.Invitation", unused_invitations, ""),
    Rows("accounts.Invitation", "accepted_by", "note site_role member_role accepted_at"),
    Rows("accounts.Invitation", "created_by", ""),
    Rows("accounts.User_groups", "user", "group__name"),
    Rows("accounts.User_user_permissions", "user", "permission__codename"),
    Rows("account.EmailAddress", "user", "email verified"),
    Rows("socialaccount.SocialAccount", "user", "provider uid extra_data last_login date_joined"),
    Rows("admin.LogEntry", "user", "action_time action_flag content_type__model"),
    *(Rows(f"oauth2_provider.{name}", "user", "") for name in _OAUTH),
]

ACCOUNT = (
    "username first_name last_name email language is_active date_joined last_login agent_seen_at"
)
