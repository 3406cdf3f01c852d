from allauth.account import views as allauth
from django.urls import include, path

from handrail.pages.accounts import first_admin, invitation, language, members, oidc
from handrail.pages.accounts.password_links import ChoosePassword
from handrail.pages.accounts.sign_in import SignIn
from handrail.pages.approvals import security
from handrail.pages.personal.your_data import your_data

_MEMBERS = "<slug:app>/<int:id>/members/"

urlpatterns = [
    path("accounts/login/", SignIn.as_view(), name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path(
        "accounts/password/set/",
        security.first_password,
        name="account_set_password",
    ),
    path("accounts/confirm/", security.confirm_presence, name="confirm_presence"),
    path("accounts/password/<uidb64>/<token>/", ChoosePassword.as_view(), name="choose_password"),
    path("accounts/setup/<secret>/", first_admin.page, name="first_admin"),
    path("accounts/data/", your_data, name="your_data"),
    path("accounts/reset/", include("handrail.pages.accounts.password_reset")),
    path("accounts/oidc/", oidc.start, name="oidc_start"),
    path("accounts/oidc/confirm/", oidc.confirm, name="oidc_confirm"),
    path(
        "accounts/oidc/callback/",
        oidc.callback,
        {"provider_id": oidc.PROVIDER},
        name="openid_connect_callback",
    ),
    path("accounts/language/", language.switch, name="language"),
    path("accounts/join/<slug:secret>/", invitation.join, name="invitation"),
    path(_MEMBERS, members.members, name="members"),
    path(_MEMBERS + "<int:member>/remove/", members.remove, name="member_remove"),
    path(_MEMBERS + "invitations/<int:invitation>/revoke/", members.revoke, name="member_revoke"),
]
