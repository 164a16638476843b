from django.urls import path

from research.web.administration import accounts, limits, log, runs

_ACCOUNT = "admin/accounts/<int:account_id>/"

urlpatterns = [
    path("accounts/limits/", limits.own, name="own_limits"),
    path("admin/", accounts.listing, name="admin_accounts"),
    path(_ACCOUNT, accounts.page, name="admin_account"),
    path(f"{_ACCOUNT}delete/", accounts.delete, name="delete_account"),
    path(f"{_ACCOUNT}limits/", limits.of_person, name="person_limits"),
    path("admin/limits/", limits.defaults, name="admin_limits"),
    path("admin/limits/teams/<int:limited_id>/", limits.of_team, name="team_limits"),
    path("admin/log/", log.listing, name="admin_log"),
    path("admin/runs/", runs.listing, name="admin_runs"),
    path("admin/runs/<uuid:run_id>/stop/", runs.stop, name="stop_run"),
]
