from allauth.account.urls import urlpatterns as allauth_patterns
from django.urls import include, path

from research.web.accounts import house, joining, language, sso, teams, tokens
from research.web.accounts.passwords import only_with_passwords

# Not allauth's page for changing an address: addresses are not verified, so anyone could take a colleague's.
_ALLAUTH_PAGES = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_signup",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}
_TEAM = "teams/<int:team_id>/"

urlpatterns = [
    path("accounts/", include([only_with_passwords(page) for page in allauth_patterns if page.name in _ALLAUTH_PAGES])),
    path("accounts/sso/", sso.start, name="sso"),
    path("accounts/sso/callback/", sso.callback, name="sso_callback"),
    path("accounts/tokens/", tokens.listing, name="api_tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path("language/", language.choose, name="set_language"),
    path("join/<slug:secret>/", joining.join, name="invitation"),
    path("invitations/", teams.invite_without_team, name="invite"),
    path("invitations/policy/", teams.choose_inviters, name="choose_inviters"),
    path("invitations/<int:invitation_id>/withdraw/", teams.withdraw_without_team, name="withdraw_invitation"),
    path("teams/", teams.listing, name="teams"),
    path(_TEAM, teams.page, name="team"),
    path(f"{_TEAM}rename/", teams.rename, name="rename_team"),
    path(f"{_TEAM}delete/", teams.delete, name="delete_team"),
    path(f"{_TEAM}outlines/", house.outline, name="new_outline"),
    path(f"{_TEAM}outlines/<int:outline_id>/", house.outline, name="outline"),
    path(f"{_TEAM}outlines/<int:outline_id>/delete/", house.delete_outline, name="delete_outline"),
    path(f"{_TEAM}template/", house.download_template, name="word_template"),
    path(f"{_TEAM}template/upload/", house.upload_template, name="upload_word_template"),
    path(f"{_TEAM}template/delete/", house.delete_template, name="delete_word_template"),
    path(f"{_TEAM}leave/", teams.leave, name="leave_team"),
    path(f"{_TEAM}invitations/", teams.invite, name="invite_to_team"),
    path(f"{_TEAM}invitations/<int:invitation_id>/withdraw/", teams.withdraw, name="withdraw_team_invitation"),
    path(f"{_TEAM}members/<int:member_id>/role/", teams.set_role, name="set_role"),
    path(f"{_TEAM}members/<int:member_id>/remove/", teams.remove, name="remove_member"),
]
